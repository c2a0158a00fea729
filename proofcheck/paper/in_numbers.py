"""A step with a sequence of numbers for each norm, inner product, value and mean in it.

"Add the two bounds" and "sum over t" need no more, and the searches are far quicker without the vectors.
"""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.sorts import BOOL, INT, OUTCOME, REAL
from ..kernel.terms import DIMENSION, Term, make, number, subterms
from .letters import as_cell, rewritten
from .parts import MEANS, NORMS, OVER_OUTCOMES
from .proving import prove
from .testing import is_false

_NUMBERS = (BOOL, INT, REAL, OUTCOME)
_WHOLES = (*OVER_OUTCOMES, "integrable")


def _is_numeric(term: Term) -> bool:
    sort = term.sort
    while isinstance(sort, tuple) and sort[0] in (INT, OUTCOME):
        sort = sort[1]
    return sort in _NUMBERS and term is not DIMENSION


def _is_quantity(term: Term) -> bool:
    parts = subterms(term) if term.op == "apply" else term.args
    return term.sort in (BOOL, REAL) and (term.op in _WHOLES or not all(map(_is_numeric, parts)))


def _is_size(term: Term) -> bool:
    """Whether it is a norm, a square, or the mean of one."""
    if term.op in MEANS:
        return _is_size(term.args[0].args[0])
    return term.op in NORMS or (term.op == "pow" and term.args[1] is number(2))


def _lettered(term: Term) -> Term | None:
    if not _is_quantity(term):
        return None
    if _is_size(term):
        return make("abs", as_cell(term))
    is_whole = _is_quantity(normal(term)) or (term.sort == BOOL and term.op != "almost_surely")
    return as_cell(term) if is_whole else rewritten(normal(term), _lettered)


@lru_cache(maxsize=20_000)
def in_numbers(formula: Term) -> Term | None:
    """A formula of which this one is an instance."""
    try:
        return rewritten(formula, _lettered)
    except KernelError:
        return None


def _general(given: Sequence[Term]) -> dict[Term, Term]:
    return {found: formula for formula in given if (found := in_numbers(formula)) is not None}


def is_false_in_numbers(goal: Term, given: Sequence[Term]) -> bool:
    """Also where there is nothing to put a letter for."""
    show, general = in_numbers(goal), _general(given)
    return show is None or (show is goal and [*general] == [*given]) or is_false(show, [*general])


def prove_in_numbers(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    show, general = in_numbers(goal), _general(given)
    used, spent = (None, 0.0) if show is None else prove(show, [*general], work)
    return used and [general[x] for x in used], spent
