"""Refute polynomial constraints whose indeterminates are atoms."""

from ..arithmetic import by_refutation, where_all_is_known
from ..search import Technique, Toolbox
from .ends import by_range_ends
from .facts import doubtful_inverses
from .floors import by_residues, related_floors
from .refutation import by_all_means, by_cheap_means
from .solver import by_solver

TOOLS = Toolbox(
    techniques=[
        Technique(by_refutation(by_cheap_means), rank=20, nesting=3),
        Technique(where_all_is_known(by_refutation(by_cheap_means)), rank=11, efforts=[0], share=0.6),
        Technique(by_residues, rank=19, nesting=2),
        Technique(by_range_ends, rank=21, efforts=(0, 1)),
        Technique(by_refutation(by_all_means), rank=60, efforts=(1, 2, 3), nesting=2, share=0.9),
        Technique(by_solver, rank=90, efforts=(2, 3), share=0.4, is_certified=False),
    ],
    joint_facts=[doubtful_inverses, related_floors],
)
