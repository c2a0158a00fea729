"""Classes of maps from vectors to vectors. Each is defined, so there is no axiom."""

from collections.abc import Callable
from functools import partial

from ..axioms import every_pair, inner, norm
from ..sorts import OPERATOR, REAL
from ..terms import Term
from ..theory import Theory

theory = Theory("operators")


def _of_differences(A: Term, formula: Callable[[Term, Term], Term]) -> Term:
    """That it holds of the difference of any two points, and of that of their images."""
    return every_pair(lambda u, v: formula(u - v, A(u) - A(v)))


_class = partial(theory.define, is_atom=True)
_class("monotone", [OPERATOR], lambda A: _of_differences(A, lambda x, y: inner(y, x) >= 0))
_class(
    "strongly_monotone",
    [OPERATOR, REAL],
    lambda A, mu: _of_differences(A, lambda x, y: inner(y, x) >= mu * inner(x, x)),
)
_class("cocoercive", [OPERATOR, REAL], lambda A, c: _of_differences(A, lambda x, y: inner(y, x) >= c * inner(y, y)))
_class(
    "operator_lipschitz",
    [OPERATOR, REAL],
    lambda A, L: _of_differences(A, lambda x, y: norm(y) <= L * norm(x)),
    name="lipschitz",
)
