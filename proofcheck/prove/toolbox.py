"""Everything that the search can do. To add a technique, add a row to the table of its area."""

from . import algebra, analysis, logic, operations, probability, sums, vectors
from .arithmetic import both_directions
from .casework import by_casework
from .choice import by_choice
from .congruence import by_changed_parts, by_equal_integrand
from .denial import by_denial
from .eventually import eventually
from .orders import by_hidden_constant
from .search import Technique, Toolbox
from .triggers import by_close_rows, by_general_given, by_one_row, by_other_rows

_CORE = Toolbox(
    structure={"and": logic.conjunction, "or": logic.disjunction, "forall": logic.universal},
    techniques=[
        Technique(by_casework, rank=-1, efforts=[1]),
        Technique(by_general_given, rank=9),
        Technique(by_one_row, rank=11, share=3),
        Technique(by_close_rows, rank=11, share=4),
        Technique(by_other_rows, rank=38, share=4),
        Technique(by_changed_parts, rank=36, nesting=3, share=4),
        Technique(by_equal_integrand, rank=40),
        Technique(both_directions, rank=40, nesting=3),
        Technique(by_denial, rank=42, efforts=(0, 1, 2), share=6),
        Technique(by_choice, rank=45),
        Technique(by_hidden_constant, rank=44, share=6),
        Technique(eventually, rank=45, nesting=2, share=2),
        Technique(logic.existential, rank=50, nesting=3),
        Technique(logic.induction, rank=50),
    ],
    atom_facts={
        "inv": [operations.inverse_facts],
        "pow": [operations.root_facts],
        "floor": [operations.floor_facts],
        **{op: [operations.piecewise_facts] for op in ("abs", "min", "max", "if")},
    },
)

# Joint facts are gathered in this order, and each area sees the atoms that those before it brought in.
TOOLS = _CORE | algebra.TOOLS | probability.TOOLS | analysis.TOOLS | vectors.TOOLS | sums.TOOLS
