"""The Euclidean space R^dimension, for any dimension of at least 1."""

from collections.abc import Callable
from typing import Any

from flint import fmpq

from ..axioms import Sum, coordinate, inner, norm
from ..evaluation import Bound, Evaluator, of_values
from ..exact import Undecided
from ..printing import ATOM, Printer, Text, spelled
from ..sorts import INT, REAL, VECTOR, takes
from ..terms import DIMENSION, ORIGIN, Term, equal
from ..theory import Theory

theory = Theory("vectors")


def _length(at: Evaluator, x: tuple[Any, ...]) -> Any:
    return at.compute("abs", x[0]) if len(x) == 1 else at.compute("sqrt", at.inner(x, x))


def _entry(at: Evaluator, term: Term, bound: Bound) -> Any:
    index = at.integer(term.args[1], bound)
    if not 1 <= index <= at.point.dimension:
        raise Undecided("coordinate has no value at a point")
    return at.value(term.args[0], bound)[index - 1]


def _subscript(show: Printer, term: Term) -> Text:
    whole, index = map(show, term.args)
    is_cell = term.args[0].op == "apply" and whole.endswith("]")
    return f"{whole}[{index}]" if is_cell else f"coordinate({whole}, {index})", ATOM


theory.constant(ORIGIN, value=of_values(lambda at: at.point.default(VECTOR)), written=spelled("0"))
theory.constant(DIMENSION, value=of_values(lambda at: fmpq(at.point.dimension)))
theory.operation(
    "inner", takes(VECTOR, VECTOR, gives=REAL), value=of_values(lambda at, u, v: at.inner(u, v)), is_borel=True
)
theory.operation("norm", takes(VECTOR, gives=REAL), value=of_values(_length), is_borel=True)
theory.operation("coordinate", takes(VECTOR, INT, gives=REAL), value=_entry, written=_subscript, is_borel=True)


_AXIOMS: dict[str, Callable[..., Term]] = {
    "inner_definite": lambda u: equal(u, ORIGIN) | (inner(u, u) > 0),
    "norm": lambda u: (norm(u) >= 0) & equal(norm(u) * norm(u), inner(u, u)),
    "coordinates": lambda u, v: (
        (DIMENSION >= 1) & equal(inner(u, v), Sum(lambda i: coordinate(u, i) * coordinate(v, i), 1, DIMENSION))
    ),
    "sum_inner": lambda us, m, n, v: equal(inner(Sum(us, m, n), v), Sum(lambda t: inner(us(t), v), m, n)),
}
theory.axioms(_AXIOMS)
