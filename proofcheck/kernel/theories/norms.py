"""Norms other than the Euclidean one, their duals, and vectors given by their coordinates."""

from collections.abc import Callable
from functools import partial

from ..axioms import Max, Sum, absolute, binder, coordinate, every_in, inner
from ..evaluation import where_defined
from ..printing import ATOM, Form, Printer, Text
from ..sorts import INT, NORM, REAL, VECTOR, takes
from ..terms import DIMENSION, ORIGIN, TRUE, Term, equal, implies, make
from ..theory import Theory

theory = Theory("norms")

length, dual = partial(make, "general_norm"), partial(make, "dual_norm")
_vector = binder("vector", INT, "i")


def _by_coordinates(show: Printer, term: Term) -> Text:
    name, inside = show.open(term.args[0])
    return f"Vector({inside}, {name})", ATOM


def _of_order(order: str) -> Form:
    return lambda show, term: (f"norm({show(term.args[0])}, {order})", ATOM)


def _sizes(u: Term) -> Callable[[Term], Term]:
    return lambda i: absolute(coordinate(u, i))


theory.operation(
    "vector",
    takes((INT, REAL), gives=VECTOR),
    reach=lambda i: (i >= 1) & (i <= DIMENSION),
    value=lambda at, term, bound: tuple(at.each(term.args[0], range(1, at.point.dimension + 1), bound)),
    written=_by_coordinates,
    called=("Vector",),
    is_binder=True,
)
theory.operation("general_norm", takes(VECTOR, NORM, gives=REAL), name="norm", is_borel=True)
theory.operation("dual_norm", takes(VECTOR, NORM, gives=REAL), name="dual_norm", is_borel=True)

theory.define("norm_1", [VECTOR], lambda u: Sum(_sizes(u), 1, DIMENSION), written=_of_order("1"), called=("norm",))
theory.define(
    "norm_oo",
    [VECTOR],
    lambda u: Max(_sizes(u), 1, DIMENSION),
    domain=lambda _: TRUE,  # there is a coordinate
    written=_of_order("oo"),
    called=("norm",),
)
theory.define(
    "norm_p",
    [VECTOR, REAL],
    lambda u, p: Sum(lambda i: _sizes(u)(i) ** p, 1, DIMENSION) ** (1 / p),
    name="norm",
    domain=lambda _, p: p >= 1,
    value=where_defined,
)
theory.define("vector_sign", [VECTOR], lambda u: _vector(lambda i: make("sign", coordinate(u, i))), name="sign")


_AXIOMS: dict[str, Callable[..., Term]] = {
    "vector": lambda r: every_in(lambda i: equal(coordinate(_vector(r), i), r(i)), 1, DIMENSION),
    "norm_triangle": lambda N, u, v: length(u + v, N) <= length(u, N) + length(v, N),
    "norm_scaled": lambda N, c, u: equal(length(c * u, N), absolute(c) * length(u, N)),
    "norm_definite": lambda N, u: equal(u, ORIGIN) | (length(u, N) > 0),
    "dual_norm": lambda N, u, v: implies(length(v, N) <= 1, inner(u, v) <= dual(u, N)),
    "dual_norm_attained": lambda N, u: binder("exists", VECTOR, "v")(
        lambda v: (length(v, N) <= 1) & equal(inner(u, v), dual(u, N))
    ),
}
theory.axioms(_AXIOMS)
