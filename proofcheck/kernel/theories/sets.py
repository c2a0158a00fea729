"""Nonempty closed convex sets. That each vector has a nearest point in one says that it is nonempty and closed."""

from collections.abc import Callable
from functools import partial

from ..axioms import every_vector, inner, value
from ..sorts import BOOL, FUNCTION, SET, VECTOR, takes
from ..terms import Term, all_of, implies, make
from ..theory import Theory

theory = Theory("sets")

member, project = partial(make, "member"), partial(make, "project")

theory.operation("member", takes(VECTOR, SET, gives=BOOL), name="member", is_borel=True)
theory.operation("project", takes(SET, VECTOR, gives=VECTOR), name="project", is_borel=True)


def is_least_on(height: Callable[[Term], Term], u: Term, K: Term) -> Term:
    return member(u, K) & every_vector(lambda v: implies(member(v, K), height(u) <= height(v)))


_class = partial(theory.define, is_atom=True)
_class("minimizer_on", [FUNCTION, VECTOR, SET], lambda f, u, K: is_least_on(partial(value, f), u, K), name="minimizer")
_class("normal_cone", [SET, VECTOR, VECTOR], lambda K, u, g: is_least_on(lambda v: -inner(g, v), u, K))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "convex_set": lambda K, u, v, c: implies(
        all_of(member(u, K), member(v, K), c >= 0, c <= 1), member(u + c * (v - u), K)
    ),
    "projection": lambda K, u: is_least_on(lambda v: inner(v - u, v - u), project(K, u), K),
}
theory.axioms(_AXIOMS)
