"""Inner products, norms and classes of functions."""

from ..search import Technique, Toolbox
from .classes import class_facts, value_facts
from .coordinates import coordinate_facts, dimension_facts
from .estimation import afterwards, at_once
from .generalising import by_generalising
from .jensen import by_jensen
from .norms import inner_facts, norm_facts, size_facts, vector_equation
from .potentials import by_potential
from .squares import by_completing_squares
from .universals import at_pairs_of_points

TOOLS = Toolbox(
    techniques=[
        Technique(vector_equation, rank=10, nesting=2),
        Technique(at_once, rank=15, share=1.5),
        Technique(afterwards, rank=25, efforts=[0], share=1.5),
        Technique(by_potential, rank=14, share=6),
        Technique(by_generalising, rank=12, nesting=3, share=2),
        Technique(by_jensen, rank=13, share=6),
    ],
    atom_facts={"norm": [norm_facts], "inner": [inner_facts], "value": [value_facts], "dimension": [dimension_facts]},
    joint_facts=[class_facts, at_pairs_of_points, coordinate_facts, size_facts],
    side_conditions={"le": by_completing_squares, "lt": by_completing_squares},
)
