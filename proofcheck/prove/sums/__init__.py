"""Sums, products and recurrences over a symbolic horizon."""

from ..search import Technique, Toolbox
from .facts import range_facts, series_facts
from .invariants import invariant_facts, ordered_cells
from .planner import afterwards, at_once

TOOLS = Toolbox(
    techniques=[
        Technique(at_once, rank=15, nesting=2, share=3),
        Technique(afterwards, rank=35, efforts=[0], nesting=2, share=3),
    ],
    atom_facts={"sum": [series_facts], "product": [series_facts], "apply": [invariant_facts]},
    joint_facts=[range_facts, ordered_cells],
)
