"""A step about random variables, at one outcome."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.sorts import FUNCTION, OUTCOME, Sort, is_random
from ..kernel.terms import OMEGA, Term, function, substitute, subterms, variable
from .letters import as_cell, rewritten
from .parts import OVER_OUTCOMES


def _fixed_sort(sort: Sort) -> Sort:
    return sort[1] if sort[0] == OUTCOME else (sort[0], _fixed_sort(sort[1]))


@lru_cache(maxsize=5_000)
def _fixed(name: Term) -> Term:
    """A random variable that takes the same value at every outcome."""

    def lifted(value: Term, sort: Sort) -> Term:
        return function(sort[0], lambda x: value if sort[0] == OUTCOME else lifted(value(x), sort[1]))

    return lifted(variable(name.value[0], _fixed_sort(name.sort)), name.sort)


def _has_random_function(term: Term) -> bool:
    return any(part.sort == FUNCTION and OMEGA in part.free for part in term.args)


def _lettered(term: Term) -> Term | None:
    return as_cell(term) if _has_random_function(term) else None


@lru_cache(maxsize=5_000)
def _without_random_functions(formula: Term) -> Term:
    """The kernel cannot say that one is measurable. Its values and its classes get letters."""
    is_plain = all(part.sort != (OUTCOME, FUNCTION) for part in subterms(formula))
    return formula if is_plain else rewritten(formula, _lettered)


def have_averages(formulas: Sequence[Term]) -> bool:
    return any(part.op in OVER_OUTCOMES for part in subterms(*formulas))


def at_one_outcome(formulas: Sequence[Term], *, beside_averages: bool = False) -> list[Term]:
    """Where nothing is averaged, a step holds outcome by outcome, and the search need not know what is random."""
    if beside_averages or have_averages(formulas):
        return [_without_random_functions(formula) for formula in formulas]
    fixed = {name: _fixed(name) for formula in formulas for name in formula.free if is_random(name.sort)}
    return [substitute(formula, fixed) if OMEGA in formula.free else formula for formula in formulas]
