"""The probability simplex, the entropy and the Kullback-Leibler divergence, with 0 log 0 = 0. There is no axiom."""

from collections.abc import Callable
from typing import Any

from ..axioms import Sum, coordinate, every_in, log
from ..definitions import conservative
from ..evaluation import Bound, Evaluator
from ..sorts import VECTOR
from ..terms import DIMENSION, Term, all_of, equal, make
from ..theory import Theory

theory = Theory("simplex")

theory.define(
    "simplex",
    [VECTOR],
    lambda p: (
        every_in(lambda i: coordinate(p, i) >= 0, 1, DIMENSION)
        & equal(Sum(lambda i: coordinate(p, i), 1, DIMENSION), 1)
    ),
)


def _weighted(op: str, count: int, term: Callable[..., Term], condition: Callable[..., Term]) -> None:
    """A sum of p[i]*term, defined where each coordinate meets the condition. A term of weight 0 is not evaluated."""

    def over_coordinates(fold: Callable[..., Term], body: Callable[..., Term]) -> Callable[..., Term]:
        return lambda *vectors: fold(lambda i: body(*(coordinate(u, i) for u in vectors)), 1, DIMENSION)

    meaning = over_coordinates(Sum, lambda p, *others: p * term(p, *others))
    guarded = over_coordinates(Sum, lambda p, *others: make("if", p > 0, p * term(p, *others), 0))
    domain = over_coordinates(every_in, condition)
    # As lambdas, which can be applied under a binder.
    is_defined, total = (conservative(op, [VECTOR] * count, formula).meaning for formula in (domain, guarded))

    def value(at: Evaluator, whole: Term, bound: Bound) -> Any:
        inside = at.value(is_defined(*whole.args), bound)
        return at.choose(inside, lambda: at.value(total(*whole.args), bound), lambda: at.undefined(whole))

    theory.define(op, [VECTOR] * count, meaning, is_atom=True, is_borel=True, domain=domain, value=value)


_weighted("entropy", 1, lambda p: -log(p), lambda p: p >= 0)
_weighted("kl", 2, lambda p, q: log(p) - log(q), lambda p, q: all_of(p >= 0, q >= 0, (p <= 0) | (q > 0)))
