"""Rows about random variables, applied at terms that are written at the outcome."""

from collections.abc import Callable
from typing import TypeVar

from ...kernel.rules import Theorem
from ...kernel.sorts import INT, Sort, is_random
from ...kernel.terms import Operand, Term, abstract
from ..engine.context import Context
from ..engine.derive import as_terms
from ..engine.rows import LIBRARY
from ..engine.scope import current
from ..engine.search import QUICK
from ..logic.outcomes import as_function
from ..logic.ranges import at_effort
from ..matching.triggers import Instance
from .means import Mean

T = TypeVar("T")


def _as_value(term: Term, sort: Sort, index: Term | None) -> Term:
    if isinstance(sort, tuple) and sort[0] == INT and index is not None:
        return abstract(index, _as_value(term, sort[1], None))
    return as_function(term) if is_random(sort) else term


def by_row(context: Context, name: str, *values: Operand, index: Term | None = None, effort: int = 0) -> Theorem | None:
    """The row's conclusion, if its premises are proved. For a sequence, give its term at the variable `index`."""
    if name not in LIBRARY.index:  # as while the library is being built
        return None
    row = LIBRARY.row(name)
    terms = (_as_value(term, own.sort, index) for own, term in zip(row.variables, as_terms(values), strict=True))
    return Instance(row, tuple(terms)).prove(context, Context.quick if effort == QUICK else at_effort(effort))


def by_variant(context: Context, name: str, mean: Mean, *values: Operand, index: Term | None = None) -> Theorem | None:
    """`by_row`, for a row that has one variant for plain means and one for conditional means."""
    if mean.field is None:
        return by_row(context, f"{name}_means", *values, index=index)
    return by_row(context, f"{name}_conditional_means", *values, mean.field, index=index)


def unless_open(purpose: str, attempt: Callable[[], T | None]) -> T | None:
    """The premises of a row are searched for, and that may lead back to the row."""
    pending = current().memory.setdefault("open purposes", set())
    if purpose in pending:
        return None
    pending.add(purpose)
    try:
        return attempt()
    finally:
        pending.remove(purpose)
