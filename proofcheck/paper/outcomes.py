"""A step about random variables, at one outcome."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.sorts import OUTCOME, Sort, is_random
from ..kernel.terms import OMEGA, Term, function, substitute, subterms, variable

_OVER_OUTCOMES = ("expectation", "conditional", "probability", "measurable", "almost_surely")


def _fixed_sort(sort: Sort) -> Sort:
    return sort[1] if sort[0] == OUTCOME else (sort[0], _fixed_sort(sort[1]))


@lru_cache(maxsize=5_000)
def _fixed(name: Term) -> Term:
    """A random variable that takes the same value at every outcome."""

    def lifted(value: Term, sort: Sort) -> Term:
        return function(sort[0], lambda x: value if sort[0] == OUTCOME else lifted(value(x), sort[1]))

    return lifted(variable(name.value[0], _fixed_sort(name.sort)), name.sort)


def at_one_outcome(formulas: Sequence[Term]) -> list[Term]:
    """Where nothing is averaged, a step holds outcome by outcome, and the search need not know what is random."""
    if any(part.op in _OVER_OUTCOMES for part in subterms(*formulas)):
        return list(formulas)
    fixed = {name: _fixed(name) for formula in formulas for name in formula.free if is_random(name.sort)}
    return [substitute(formula, fixed) if OMEGA in formula.free else formula for formula in formulas]
