"""Exponentials, logarithms, real powers and trigonometric functions."""

from ..search import Technique, Toolbox
from . import facts
from .constants import by_evaluation, constant_facts

TOOLS = Toolbox(
    techniques=[Technique(by_evaluation, rank=5, efforts=[0])],
    atom_facts={
        "exp": [facts.exp_facts, constant_facts],
        "log": [facts.log_facts, constant_facts],
        "pow": [facts.power_facts, constant_facts],
        **{op: [facts.wave_facts, constant_facts] for op in ("sin", "cos")},
        **{op: [constant_facts] for op in ("pi", "floor")},
    },
    joint_facts=[facts.joint_facts],
)
