"""The simple sets, convex functions and norms that a point can hold, and their operations in closed form.

A form takes the parameters of each family in its key, and then the other arguments of the operation.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from .axioms import Sum, absolute, binder, coordinate, every_in, inner, norm
from .formulas import with_bound
from .sorts import CONVEX, INT, MATRIX, NORM, REAL, SET, VECTOR, Sort
from .terms import DIMENSION, ORIGIN, TRUE, Operand, Term, all_of, equal, fresh, make


@dataclass(frozen=True)
class Simple:
    family: str
    parameters: tuple[Any, ...]


FAMILIES: dict[str, tuple[Sort, tuple[Sort, ...]]] = {  # the sort of a member, and those of its parameters
    "box": (SET, (VECTOR, VECTOR)),
    "orthant": (SET, (VECTOR,)),
    "ball": (SET, (VECTOR, REAL)),
    "half_space": (SET, (VECTOR, REAL)),
    # level plus, for each coordinate x, a*(x - c)**2/2 + b*x + w*abs(x - c). The parameters are a, b, w, c and level.
    "kinked": (CONVEX, (VECTOR, VECTOR, VECTOR, VECTOR, REAL)),
    "radial": (CONVEX, (REAL, VECTOR, REAL, REAL)),  # a*norm(x)**2/2 + inner(b, x) + w*norm(x) + level
    # Of the vector with each coordinate times its weight.
    "l1": (NORM, (VECTOR,)),
    "loo": (NORM, (VECTOR,)),
    "ellipsoid": (NORM, (MATRIX,)),  # the root of a positive definite quadratic form
}
SORTS = (SET, CONVEX, NORM)
VALID = "valid"  # in place of an operation: that the parameters give a member of the sort


def _at(formula: Callable[..., Term], vectors: Sequence[Term]) -> Callable[[Term], Term]:
    return lambda i: formula(*(coordinate(u, i) for u in vectors))


def _every(formula: Callable[..., Term], *vectors: Term) -> Term:
    return every_in(_at(formula, vectors), 1, DIMENSION)


def _sum(formula: Callable[..., Term], *vectors: Term) -> Term:
    return Sum(_at(formula, vectors), 1, DIMENSION)


def _vector(formula: Callable[..., Term], *vectors: Term) -> Term:
    return binder("vector", INT)(_at(formula, vectors))


def _max(x: Operand, y: Operand) -> Term:
    return make("max", x, y)


def _clipped(low: Term, high: Term, x: Term) -> Term:
    return make("min", _max(x, low), high)


def _weighted(M: Term, u: Term) -> Term:
    return make("sqrt", inner(u, make("matrix_vector", M, u)))


def _kinked(a: Term, b: Term, w: Term, c: Term, x: Term) -> Term:
    return a / 2 * (x - c) ** 2 + b * x + w * absolute(x - c)


def _is_slope(a: Term, b: Term, w: Term, c: Term, x: Term, g: Term) -> Term:
    """That g lies between the derivatives from the left and from the right."""
    smooth = a * (x - c) + b
    return (smooth + w * make("if", x > c, 1, -1) <= g) & (g <= smooth + w * make("if", x < c, -1, 1))


def _prox(a: Term, b: Term, w: Term, c: Term, _: Term, step: Term, u: Term) -> Term:
    def shrunk(a: Term, w: Term, z: Term) -> Term:
        return (z - _clipped(-step * w, step * w, z)) / (1 + step * a)

    return c + _vector(shrunk, a, w, u - c - step * b)


def _is_radial_slope(a: Term, b: Term, w: Term, _: Term, u: Term, g: Term) -> Term:
    """The subgradients of the norm are the unit ball at the origin, and u/norm(u) elsewhere."""
    rest, is_origin = g - a * u - b, equal(u, ORIGIN)
    return equal(norm(u) * rest, w * u) & (make("if", is_origin, inner(rest, rest), 0) <= w**2)


def _radial_prox(a: Term, b: Term, w: Term, _: Term, step: Term, u: Term) -> Term:
    """What is left of z after its projection on the ball of radius step*w, scaled down for the curvature."""
    z = u - step * b
    return make("if", norm(z) <= step * w, 0, 1 - step * w / norm(z)) / (1 + step * a) * z


FORMS: dict[tuple[str, ...], Callable[..., Term]] = {
    (VALID, "box"): lambda low, high: _every(Term.__le__, low, high),
    ("member", "box"): lambda low, high, u: _every(lambda a, b, x: (x >= a) & (x <= b), low, high, u),
    ("project", "box"): lambda low, high, u: _vector(_clipped, low, high, u),
    (VALID, "orthant"): lambda _: TRUE,
    ("member", "orthant"): lambda low, u: _every(Term.__le__, low, u),
    ("project", "orthant"): lambda low, u: _vector(_max, u, low),
    (VALID, "ball"): lambda _, r: r > 0,
    ("member", "ball"): lambda c, r, u: inner(u - c, u - c) <= r**2,
    ("project", "ball"): lambda c, r, u: c + r / _max(r, norm(u - c)) * (u - c),
    (VALID, "half_space"): lambda a, _: inner(a, a) > 0,
    ("member", "half_space"): lambda a, b, u: inner(a, u) <= b,
    ("project", "half_space"): lambda a, b, u: u - _max(inner(a, u) - b, 0) / inner(a, a) * a,
    (VALID, "kinked"): lambda a, b, w, c, _: _every(lambda a, w: (a >= 0) & (w >= 0), a, w),
    ("convex_value", "kinked"): lambda a, b, w, c, level, u: _sum(_kinked, a, b, w, c, u) + level,
    ("subgradient", "kinked"): lambda a, b, w, c, _, u, g: _every(_is_slope, a, b, w, c, u, g),
    ("convex_minimizer", "kinked"): lambda a, b, w, c, _, u: _every(_is_slope, a, b, w, c, u, ORIGIN),
    ("convex_strongly", "kinked"): lambda a, b, w, c, _, mu: _every(lambda a: mu <= a, a),
    ("convex_lipschitz", "kinked"): lambda a, b, w, c, _, G: all_of(
        equal(a, ORIGIN), norm(w + _vector(absolute, b)) <= G
    ),
    ("prox", "kinked"): _prox,
    # On a line, a convex function is least over an interval at the point nearest to where it is least of all.
    ("prox_on", "kinked", "box"): lambda *p: _vector(_clipped, *p[5:7], _prox(*p[:5], *p[7:])),
    ("prox_on", "kinked", "orthant"): lambda *p: _vector(_max, p[5], _prox(*p[:5], *p[6:])),
    (VALID, "radial"): lambda a, b, w, _: (a >= 0) & (w >= 0),
    ("convex_value", "radial"): lambda a, b, w, level, u: a / 2 * inner(u, u) + inner(b, u) + w * norm(u) + level,
    ("subgradient", "radial"): _is_radial_slope,
    ("convex_minimizer", "radial"): lambda a, b, w, level, u: _is_radial_slope(a, b, w, level, u, ORIGIN),
    ("convex_strongly", "radial"): lambda a, b, w, _, mu: mu <= a,  # along a ray the norm is linear
    ("convex_lipschitz", "radial"): lambda a, b, w, _, G: equal(a, 0) & (norm(b) + w <= G),
    ("prox", "radial"): _radial_prox,
    **{(VALID, family): lambda w: _every(lambda w: w > 0, w) for family in ("l1", "loo")},
    ("general_norm", "l1"): lambda w, u: _sum(lambda w, x: w * absolute(x), w, u),
    ("dual_norm", "l1"): lambda w, u: make("norm_oo", _vector(Term.__truediv__, u, w)),
    ("general_norm", "loo"): lambda w, u: make("norm_oo", _vector(Term.__mul__, w, u)),
    ("dual_norm", "loo"): lambda w, u: _sum(lambda w, x: absolute(x) / w, w, u),
    (VALID, "ellipsoid"): lambda M: make("pd", M),
    ("general_norm", "ellipsoid"): _weighted,
    ("dual_norm", "ellipsoid"): lambda M, u: _weighted(make("matrix_inverse", M), u),
}
WITH_FORMS = frozenset(key[0] for key in FORMS)


@cache
def form(key: tuple[str, ...], others: tuple[Sort, ...]) -> Term:
    """With its arguments as bound variables, the first one innermost."""
    names = [fresh("x", sort) for sort in (*(sort for family in key[1:] for sort in FAMILIES[family][1]), *others)]
    return with_bound(names, FORMS[key](*names))
