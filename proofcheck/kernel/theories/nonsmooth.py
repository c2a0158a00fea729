"""Convex functions from vectors to the reals, differentiable or not, with their subgradients and proximal maps."""

from collections.abc import Callable
from functools import partial

from ..axioms import absolute, binder, every_pair, every_vector, inner, norm
from ..sorts import CONVEX, REAL, SET, VECTOR, takes
from ..terms import Term, implies, make
from ..theory import Theory
from .functions import as_call
from .sets import is_least_on

theory = Theory("nonsmooth")

height, prox = partial(make, "convex_value"), partial(make, "prox")

theory.operation("convex_value", takes(CONVEX, VECTOR, gives=REAL), written=as_call, is_borel=True)
theory.operation(
    "prox", takes(CONVEX, REAL, VECTOR, gives=VECTOR), name="prox", domain=lambda h, c, u: c > 0, is_borel=True
)


def _is_below_chord(h: Term, mu: Term | int, u: Term, v: Term, c: Term) -> Term:
    chord = (1 - c) * height(h, u) + c * height(h, v)
    return implies(
        (c >= 0) & (c <= 1), height(h, u + c * (v - u)) <= chord - mu * c * (1 - c) * inner(v - u, v - u) / 2
    )


theory.define(
    "subgradient",
    [CONVEX, VECTOR, VECTOR],
    lambda h, u, g: every_vector(lambda v: height(h, u) + inner(g, v - u) <= height(h, v)),
)
theory.define(
    "convex_lipschitz",
    [CONVEX, REAL],
    lambda h, G: every_pair(lambda u, v: absolute(height(h, u) - height(h, v)) <= G * norm(u - v)),
    name="lipschitz",
)
theory.define(
    "convex_strongly",
    [CONVEX, REAL],
    lambda h, mu: every_pair(lambda u, v: binder("forall", REAL, "c")(partial(_is_below_chord, h, mu, u, v))),
    name="strongly_convex",
    is_atom=True,
)
theory.define(
    "convex_minimizer",
    [CONVEX, VECTOR],
    lambda h, u: every_vector(lambda v: height(h, u) <= height(h, v)),
    name="minimizer",
)
theory.define(
    "convex_minimizer_on",
    [CONVEX, VECTOR, SET],
    lambda h, u, K: is_least_on(partial(height, h), u, K),
    name="minimizer",
)


def _proximal(h: Term, c: Term, u: Term, v: Term) -> Term:
    return 2 * c * height(h, v) + inner(v - u, v - u)


_AXIOMS: dict[str, Callable[..., Term]] = {
    "subgradient_exists": lambda h, u: binder("exists", VECTOR, "g")(lambda g: make("subgradient", h, u, g)),
    "prox": lambda h, c, u, v: implies(c > 0, _proximal(h, c, u, prox(h, c, u)) <= _proximal(h, c, u, v)),
}
theory.axioms(_AXIOMS)
