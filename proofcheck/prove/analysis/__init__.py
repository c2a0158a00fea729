"""Exponentials, logarithms, real powers and trigonometric functions."""

from ..search import Technique, Toolbox
from . import facts, relaxation
from .constants import by_evaluation, constant_facts
from .crossings import by_crossing
from .fractions import by_common_denominator
from .large_powers import by_smaller_exponent
from .limits import by_growth
from .parity import parity_facts, period_facts

TOOLS = Toolbox(
    techniques=[
        Technique(by_evaluation, rank=5, efforts=[0]),
        Technique(by_crossing, rank=14, efforts=[0, 1], share=2),
        Technique(by_smaller_exponent, rank=14),
        Technique(relaxation.by_calculus_first, rank=15, share=3),
        Technique(relaxation.by_calculus_later, rank=30, share=0.7),
        Technique(by_growth, rank=44, share=3),
        Technique(relaxation.by_calculus_of_roots, rank=70, efforts=[1, 2, 3]),
    ],
    atom_facts={
        "exp": [facts.exp_facts, constant_facts],
        "log": [facts.log_facts, constant_facts],
        "pow": [facts.power_facts, parity_facts, constant_facts],
        **{op: [facts.wave_facts, period_facts, constant_facts] for op in ("sin", "cos")},
        **{op: [constant_facts] for op in ("pi", "floor")},
    },
    joint_facts=[facts.joint_facts],
    side_conditions={"le": by_common_denominator, "lt": by_common_denominator},
)
