"""Convex functions from vectors to the reals, differentiable or not, with their subgradients and proximal maps.

With a set as the last argument, an operation is about the function that is h on the set and infinite outside it.
"""

from collections.abc import Callable
from functools import partial

from ..axioms import absolute, binder, every_pair, every_vector, inner, norm
from ..sorts import CONVEX, REAL, SET, VECTOR, takes
from ..terms import Term, implies, make
from ..theory import Theory
from .functions import as_call
from .sets import is_least_on

theory = Theory("nonsmooth")

height, prox, prox_on = (partial(make, op) for op in ("convex_value", "prox", "prox_on"))
least_subgradient = partial(make, "least_subgradient")

theory.operation("convex_value", takes(CONVEX, VECTOR, gives=REAL), written=as_call, is_borel=True)
# The subgradient of least norm is a pointwise limit of continuous maps, the gradients of Moreau's envelopes.
theory.operation("least_subgradient", takes(CONVEX, VECTOR, gives=VECTOR), name="least_subgradient", is_borel=True)
for _op, _set in (("prox", ()), ("prox_on", (SET,))):
    theory.operation(
        _op, takes(CONVEX, REAL, VECTOR, *_set, gives=VECTOR), name="prox", domain=lambda h, c, *_: c > 0, is_borel=True
    )


def _is_below_chord(h: Term, mu: Term, u: Term, v: Term, c: Term) -> Term:
    chord = (1 - c) * height(h, u) + c * height(h, v)
    return implies(
        (c >= 0) & (c <= 1), height(h, u + c * (v - u)) <= chord - mu * c * (1 - c) * inner(v - u, v - u) / 2
    )


def _is_least(height: Callable[[Term], Term], u: Term) -> Term:
    return every_vector(lambda v: height(u) <= height(v))


def _tilted(h: Term, g: Term) -> Callable[[Term], Term]:
    return lambda v: height(h, v) - inner(g, v)


def _proximal(h: Term, c: Term, u: Term) -> Callable[[Term], Term]:
    return lambda v: 2 * c * height(h, v) + inner(v - u, v - u)


_class = partial(theory.define, is_atom=True)
_class("subgradient", [CONVEX, VECTOR, VECTOR], lambda h, u, g: _is_least(_tilted(h, g), u))
_class(
    "subgradient_on",
    [CONVEX, VECTOR, VECTOR, SET],
    lambda h, u, g, K: is_least_on(_tilted(h, g), u, K),
    name="subgradient",
)
_class(
    "convex_lipschitz",
    [CONVEX, REAL],
    lambda h, G: every_pair(lambda u, v: absolute(height(h, u) - height(h, v)) <= G * norm(u - v)),
    name="lipschitz",
)
_class(
    "convex_strongly",
    [CONVEX, REAL],
    lambda h, mu: every_pair(lambda u, v: binder("forall", REAL, "c")(partial(_is_below_chord, h, mu, u, v))),
    name="strongly_convex",
)
_class("convex_minimizer", [CONVEX, VECTOR], lambda h, u: _is_least(partial(height, h), u), name="minimizer")
_class(
    "convex_minimizer_on",
    [CONVEX, VECTOR, SET],
    lambda h, u, K: is_least_on(partial(height, h), u, K),
    name="minimizer",
)

_AXIOMS: dict[str, Callable[..., Term]] = {
    "least_subgradient": lambda h, u: make("subgradient", h, u, least_subgradient(h, u)),
    "prox": lambda h, c, u: implies(c > 0, _is_least(_proximal(h, c, u), prox(h, c, u))),
    "prox_on": lambda h, c, u, K: implies(c > 0, is_least_on(_proximal(h, c, u), prox_on(h, c, u, K), K)),
}
theory.axioms(_AXIOMS)
