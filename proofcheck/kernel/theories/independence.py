"""Independence of two random variables, and an index that is drawn uniformly. Both are defined."""

from functools import partial, reduce
from itertools import product
from typing import Any

from flint import fmpq

from .. import exact
from ..axioms import binder, every_in, independent, measurable
from ..evaluation import Bound, Evaluator, where_defined
from ..printing import ATOM, Printer, Text
from ..sorts import FIELD, INT, MATRIX, OUTCOME, REAL, VECTOR
from ..terms import EVENTS, TRUE, Term, all_of, equal
from ..theory import Row, Theory
from .measure import at_outcomes, integrand, over_outcomes

theory = Theory("independence")

_IMAGES = (REAL, VECTOR, MATRIX)


def _is_independent_of(X: Term, Y: Term) -> Term:
    """Of a sigma-algebra that knows Y, such as the one that Y generates."""
    return binder("exists", FIELD, "F")(lambda F: measurable(Y, F) & independent(X, F))


def _are_independent(X: Term, Y: Term) -> Term:
    """Either half implies the other, which is thus had without a proof."""
    return _is_independent_of(X, Y) & _is_independent_of(Y, X)


def _are_variables(*arguments: Term) -> Term:
    return all_of(*(measurable(X, EVENTS) for X in arguments if X.sort != FIELD))


def _level_sets(at: Evaluator, variable: Term, bound: Bound) -> list[tuple[Any, ...]]:
    """For each outcome, the indicator of those that have the same value, or are in the same block."""
    values = [*map(fmpq, at.value(variable, bound))] if variable.sort == FIELD else at_outcomes(at, variable, bound)
    return [tuple(at.choose(at.equal(x, y), lambda: exact.ONE, lambda: exact.ZERO) for y in values) for x in values]


def _factorises(at: Evaluator, term: Term, bound: Bound) -> Any:
    def chance(*events: tuple[Any, ...]) -> Any:
        return at.total(reduce(partial(at.arithmetic, "mul"), events, at.point.probabilities))

    pairs = product(*[_level_sets(at, arg, bound) for arg in term.args])
    return at.connect("every", (at.equal(chance(A, B), at.arithmetic("mul", chance(A), chance(B))) for A, B in pairs))


def _written(show: Printer, term: Term) -> Text:
    return f"independent({', '.join(integrand(show, x) if x.op == 'lambda' else show(x) for x in term.args)})", ATOM


_define = partial(
    theory.define, name="independent", domain=_are_variables, value=_factorises, written=_written, is_binder=True
)
for _first in _IMAGES:
    _define(f"independent_{_first}_field", [(OUTCOME, _first), FIELD], independent)
    for _second in _IMAGES:
        _define(f"independent_{_first}_{_second}", [(OUTCOME, _first), (OUTCOME, _second)], _are_independent)


def _is_uniform(index: Term, m: Term, n: Term) -> Term:
    chance = binder("probability", OUTCOME)
    return (m <= n) & every_in(lambda k: equal((n - m + 1) * chance(lambda w: equal(index(w), k)), 1), m, n)


theory.define(
    "uniform_on",
    [(OUTCOME, INT), INT, INT],
    _is_uniform,
    is_atom=True,
    **(over_outcomes("uniform_on", where_defined) | Row(domain=lambda *_: TRUE)),
)
