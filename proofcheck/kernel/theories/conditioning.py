"""Conditional expectation, and independence of a sigma-algebra.

`conditional` is the conditional expectation of any variable whose norm has an almost surely finite one
(`conditionally_integrable`), and is 0 otherwise.
"""

from collections.abc import Callable
from typing import Any

from ..axioms import E, binder, dot, finite_given, given, independent, integrable, measurable, size, sure
from ..evaluation import Bound, Evaluator
from ..printing import ATOM, Printer, Text
from ..sorts import BOOL, FIELD, OUTCOME
from ..terms import EVENTS, Term, all_of, equal, implies, make
from ..theory import Theory
from .expectation import has_values, integral, of_a_variable
from .measure import integrand, over_outcomes

theory = Theory("conditioning")


def _mean_on_block(at: Evaluator, term: Term, bound: Bound) -> Any:
    variable, field, outcome = term.args
    blocks = at.value(field, bound)
    block = [i for i in at.domain(term, bound) if blocks[i] == blocks[at.integer(outcome, bound)]]
    weight = at.total(at.point.probabilities[i] for i in block)
    return at.arithmetic("div", integral(at, variable, block, bound), weight)


def _given(show: Printer, term: Term) -> Text:
    variable, field, outcome = term.args
    mean = f"E({integrand(show, variable)}, given={show(field)})"
    return mean if show.is_unnamed(outcome) else f"{mean}.at({show(outcome)})", ATOM


theory.operation(
    "conditionally_integrable",
    of_a_variable(FIELD, gives=BOOL),
    **over_outcomes("conditionally_integrable", has_values),
)
theory.operation(
    "conditional",
    of_a_variable(FIELD, OUTCOME),
    domain=lambda X, F, _: make("conditionally_integrable", X, F),
    value=_mean_on_block,
    written=_given,
    called=("E",),
    is_binder=True,
)


def _is_function_of(Y: Term, X: Term) -> Term:
    return binder("forall", FIELD)(lambda G: implies(measurable(X, G), measurable(Y, G)))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "conditional_measurable": lambda X, F: measurable(lambda w: given(X, F, w), F),
    "conditional_known": lambda X, F: implies(
        measurable(X, F), finite_given(X, F) & sure(lambda w: equal(given(X, F, w), X(w)))
    ),
    "conditional_sum": lambda X, Y, F: implies(
        finite_given(X, F) & finite_given(Y, F),
        finite_given(lambda w: X(w) + Y(w), F)
        & sure(lambda w: equal(given(lambda o: X(o) + Y(o), F, w), given(X, F, w) + given(Y, F, w))),
    ),
    "conditional_pull_out": lambda X, Y, F: implies(
        measurable(X, F) & finite_given(Y, F),
        finite_given(lambda w: dot(X(w), Y(w)), F)
        & sure(lambda w: equal(given(lambda o: dot(X(o), Y(o)), F, w), dot(X(w), given(Y, F, w)))),
    ),
    "conditional_version": lambda X, Y, F: implies(
        finite_given(X, F) & sure(lambda w: equal(X(w), Y(w))),
        finite_given(Y, F) & sure(lambda w: equal(given(X, F, w), given(Y, F, w))),
    ),
    "conditional_nonnegative": lambda R, F: implies(sure(lambda w: R(w) >= 0), sure(lambda w: given(R, F, w) >= 0)),
    "conditional_dominated": lambda X, R, F: implies(
        all_of(measurable(X, EVENTS), finite_given(R, F), sure(lambda w: size(X(w)) <= R(w))), finite_given(X, F)
    ),
    "conditional_size": lambda X, F: implies(
        finite_given(X, F), measurable(X, EVENTS) & finite_given(lambda w: size(X(w)), F)
    ),
    "tower": lambda X, F: implies(
        integrable(X),
        all_of(finite_given(X, F), integrable(lambda w: given(X, F, w)), equal(E(lambda w: given(X, F, w)), E(X))),
    ),
    "tower_nonnegative": lambda R, F: implies(
        all_of(finite_given(R, F), sure(lambda w: R(w) >= 0), integrable(lambda w: given(R, F, w))), integrable(R)
    ),
    "independence": lambda X, Y, F: implies(
        all_of(measurable(X, EVENTS), independent(X, F), _is_function_of(Y, X), integrable(Y)),
        sure(lambda w: equal(given(Y, F, w), E(Y))),
    ),
}
theory.axioms(_AXIOMS)
