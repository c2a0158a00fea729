"""Differentiable functions from vectors to the reals, and their classes. The axioms are the calculus that they need."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .. import exact
from ..axioms import absolute, binder, every_pair, every_vector, grad, inner, norm, value
from ..evaluation import Bound, Evaluator
from ..printing import ATOM, Printer, Text
from ..sorts import FUNCTION, REAL, VECTOR, takes
from ..terms import ORIGIN, Term, all_of, equal, implies, make
from ..theory import Theory

theory = Theory("functions")


def _from_table(at: Evaluator, term: Term, bound: Bound) -> Any:
    return getattr(at.row(at.function(term.args[0], bound), at.value(term.args[1], bound)), term.op)


def as_call(show: Printer, term: Term) -> Text:
    return f"{show.at(term.args[0], ATOM)}({show(term.args[1])})", ATOM


theory.operation("value", takes(FUNCTION, VECTOR, gives=REAL), value=_from_table, written=as_call, is_borel=True)
theory.operation("grad", takes(FUNCTION, VECTOR, gives=VECTOR), value=_from_table, is_borel=True)


def _by_interpolation(at: Evaluator, term: Term, bound: Bound) -> Any:
    """A table cannot show what holds at all vectors. So it is taken to hold, and `interpolation` must bear it out."""
    f, *parameter = term.args
    return at.belongs(term.op, at.function(f, bound), at.value(parameter[0], bound) if parameter else exact.ZERO)


def _bregman(f: Term, u: Term, v: Term) -> Term:
    return value(f, u) - value(f, v) - inner(grad(f, v), u - v)


theory.define("bregman", [FUNCTION, VECTOR, VECTOR], _bregman)
theory.define(
    "lipschitz",
    [FUNCTION, REAL],
    lambda f, G: every_pair(lambda u, v: absolute(value(f, u) - value(f, v)) <= G * norm(u - v)),
    value=_by_interpolation,
)

_class = partial(theory.define, is_atom=True, value=_by_interpolation)
_class("convex", [FUNCTION], lambda f: every_pair(lambda u, v: _bregman(f, v, u) >= 0))
_class(
    "strongly_convex",
    [FUNCTION, REAL],
    lambda f, mu: every_pair(lambda u, v: 2 * _bregman(f, v, u) >= mu * inner(v - u, v - u)),
)
_class(
    "smooth",
    [FUNCTION, REAL],
    lambda f, L: every_pair(lambda u, v: norm(grad(f, u) - grad(f, v)) <= L * norm(u - v)),
)
_class(
    "minimizer", [FUNCTION, VECTOR], lambda f, u: binder("forall", VECTOR, "v")(lambda v: value(f, u) <= value(f, v))
)


def _is_tangent(f: Term, u: Term, c: Term, radius: Term) -> Term:
    return every_vector(lambda v: implies(norm(v - u) <= radius, absolute(_bregman(f, v, u)) <= c * norm(v - u)))


# Fréchet's derivative, the fundamental theorem of calculus along a segment, and Fermat's rule.
_AXIOMS: dict[str, Callable[..., Term]] = {
    "differentiable": lambda f, u, c: implies(
        c > 0, binder("exists", REAL, "r")(lambda radius: (radius > 0) & _is_tangent(f, u, c, radius))
    ),
    "descent": lambda f, c, u, v: implies(
        make("smooth", f, c),
        all_of(c >= 0, *(2 * side * _bregman(f, v, u) <= c * inner(v - u, v - u) for side in (1, -1))),
    ),
    "stationary": lambda f, u: implies(make("minimizer", f, u), equal(grad(f, u), ORIGIN)),
}
theory.axioms(_AXIOMS)
