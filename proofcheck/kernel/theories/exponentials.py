"""`exp`, `log`, powers with any real exponent, and the hyperbolic functions."""

from collections.abc import Callable
from functools import partial

from flint import arb

from .. import balls, exact
from ..axioms import exp, log
from ..sorts import REAL, takes
from ..terms import TRUE, Term, equal, implies
from ..theory import Theory

theory = Theory("exponentials")


theory.operation("exp", takes(REAL, gives=REAL), exact=exact.exp, ball=balls.monotone(arb.exp), is_borel=True)
theory.operation("log", takes(REAL, gives=REAL), domain=lambda x: x > 0, exact=exact.log, ball=balls.log, is_borel=True)


def _hyperbolic(op: str, meaning: Callable[[Term], Term], ball: Callable[[arb], arb]) -> None:
    """What their meanings divide by is never 0."""
    theory.define(op, [REAL], meaning, domain=lambda _: TRUE, exact=partial(exact.hyperbolic, op), ball=ball)


_hyperbolic("sinh", lambda x: (exp(x) - 1 / exp(x)) / 2, balls.monotone(arb.sinh))
_hyperbolic("tanh", lambda x: 1 - 2 / (exp(x) ** 2 + 1), balls.monotone(arb.tanh))
_hyperbolic(
    "cosh", lambda x: (exp(x) + 1 / exp(x)) / 2, lambda x: balls.between(x.abs_lower().cosh(), x.abs_upper().cosh())
)


_AXIOMS: dict[str, Callable[..., Term]] = {
    "exp_sum": lambda x, y: equal(exp(x + y), exp(x) * exp(y)) & (exp(x) > 0),
    "exp_tangent": lambda x: equal(x, 0) | (exp(x) > 1 + x),
    "log": lambda x: implies(x > 0, equal(exp(log(x)), x)) & equal(log(exp(x)), x),
    "power": lambda x, y: implies(x > 0, equal(x**y, exp(y * log(x)))),
}
theory.axioms(_AXIOMS)
