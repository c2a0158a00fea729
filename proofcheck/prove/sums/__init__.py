"""Sums, products and recurrences over a symbolic horizon."""

from ..search import Technique, Toolbox
from .facts import range_facts, series_facts
from .horizon import on_horizon
from .termwise import by_terms

TOOLS = Toolbox(
    techniques=[Technique(by_terms, rank=45, nesting=2), Technique(on_horizon, rank=50)],
    atom_facts={"sum": [series_facts], "product": [series_facts]},
    joint_facts=[range_facts],
)
