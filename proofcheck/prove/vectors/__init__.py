"""Inner products, norms and classes of functions."""

from ..search import Technique, Toolbox
from .classes import class_facts, value_facts
from .norms import inner_facts, norm_facts, size_facts, vector_equation
from .squares import by_completing_squares

TOOLS = Toolbox(
    techniques=[Technique(vector_equation, rank=10, nesting=2)],
    atom_facts={"norm": [norm_facts], "inner": [inner_facts], "value": [value_facts]},
    joint_facts=[class_facts, size_facts],
    side_conditions={"le": by_completing_squares, "lt": by_completing_squares},
)
