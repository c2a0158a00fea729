"""The mean of a random number or vector. It is 0 if the variable is not integrable."""

from collections.abc import Callable, Iterable
from typing import Any

from ..axioms import E, absolute, dot, every_from, integrable, measurable, size, sure
from ..evaluation import Bound, Evaluator
from ..printing import LAMBDA
from ..sorts import BOOL, MATRIX, OUTCOME, REAL, VECTOR, Signature, Sort, one_of, takes
from ..statement import CONDITIONALLY
from ..terms import EVENTS, Term, all_of, equal, implies, make
from ..theory import Row, Theory
from .measure import at_outcomes, over_outcomes
from .series import tends_to

theory = Theory("expectation")


def of_a_variable(*rest: Sort, gives: Sort | None = None) -> Signature:
    """A random number, vector or matrix comes first. The result has the sort of its values, unless `gives` says."""
    return one_of(*(takes((OUTCOME, image), *rest, gives=gives or image) for image in (REAL, VECTOR, MATRIX)))


def integral(at: Evaluator, variable: Term, outcomes: Iterable[int], bound: Bound) -> Any:
    values = at_outcomes(at, variable, bound)
    return at.total(at.arithmetic("mul", at.point.probabilities[i], values[i]) for i in outcomes)


def _mean(at: Evaluator, term: Term, bound: Bound) -> Any:
    return integral(at, term.args[0], at.domain(term, bound), bound)


def has_values(at: Evaluator, term: Term, bound: Bound) -> bool:
    """With finitely many outcomes, a variable that is defined is integrable."""
    return bool(at_outcomes(at, term.args[0], bound))


theory.operation("integrable", of_a_variable(gives=BOOL), **over_outcomes("integrable", has_values))
theory.operation(
    "expectation", of_a_variable(), **(over_outcomes("E", _mean) | Row(domain=lambda X: make("integrable", X)))
)
theory.define(
    "probability",
    [(OUTCOME, BOOL)],
    lambda A: E(lambda w: make("if", A(w), 1, 0)),
    **(over_outcomes("P", _mean) | Row(domain=lambda A: make("measurable", A, EVENTS))),
)
# It marks a formula of `Statement.finite`, of which only the plain means are otherwise taken to be finite.
theory.define(CONDITIONALLY, [BOOL], lambda p: p, name="", written=lambda show, term: (show(term.args[0]), LAMBDA))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "mean_constant": lambda fixed: integrable(lambda _: fixed) & equal(E(lambda _: fixed), fixed),
    "mean_sum": lambda X, Y: implies(
        integrable(X) & integrable(Y), integrable(lambda w: X(w) + Y(w)) & equal(E(lambda w: X(w) + Y(w)), E(X) + E(Y))
    ),
    "mean_pull_out": lambda fixed, X: implies(
        integrable(X),
        integrable(lambda w: dot(fixed, X(w))) & equal(E(lambda w: dot(fixed, X(w))), dot(fixed, E(X))),
    ),
    "mean_version": lambda X, Y: implies(
        integrable(X) & sure(lambda w: equal(X(w), Y(w))), integrable(Y) & equal(E(X), E(Y))
    ),
    "mean_nonnegative": lambda R: implies(sure(lambda w: R(w) >= 0), E(R) >= 0),
    "mean_zero": lambda R: implies(
        all_of(integrable(R), sure(lambda w: R(w) >= 0), E(R) <= 0), sure(lambda w: equal(R(w), 0))
    ),
    "mean_size": lambda X: implies(integrable(X), measurable(X, EVENTS) & integrable(lambda w: size(X(w)))),
    "mean_dominated": lambda X, R: implies(
        all_of(measurable(X, EVENTS), integrable(R), sure(lambda w: size(X(w)) <= R(w))), integrable(X)
    ),
    "dominated_convergence": lambda Rs, R: implies(
        all_of(
            integrable(R),
            every_from(lambda t: measurable(Rs(t), EVENTS) & sure(lambda w: absolute(Rs(t, w)) <= R(w)), 1),
            sure(lambda w: tends_to(lambda t: Rs(t, w), 0)),
        ),
        tends_to(lambda t: E(Rs(t)), 0),
    ),
}
theory.axioms(_AXIOMS)
