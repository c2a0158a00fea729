"""Sets, convex functions and operators on the line, each with a few parameters.

A set is an interval, a convex function is a parabola with a kink at its vertex, and an operator is affine.
"""

from ..kernel.normal import expand, normal
from ..kernel.sorts import CONVEX, INT, OPERATOR, REAL, SET, VECTOR
from ..kernel.terms import ONE, Term, all_of, equal, function, make, subterms, variable

_MIDDLE, _RADIUS = variable("#middle", (SET, VECTOR)), variable("#radius", (SET, REAL))
_BEND, _KINK, _FLOOR = (variable(name, (CONVEX, REAL)) for name in ("#bend", "#kink", "#floor"))
_CORNER = variable("#corner", (CONVEX, VECTOR))
_GAIN, _SHIFT = (variable(name, (OPERATOR, REAL)) for name in ("#gain", "#shift"))
_ONES = make("vector", function(INT, lambda _: 1))
_PROBES = (0, 1, -1, 1_000, -1_000)  # multiples of the vector of ones
_GENTLE = 8  # by which slopes are divided, so that most meet a bound on them


def _clipped(u: Term, radius: Term) -> Term:
    return make("if", make("norm", u) <= radius, u, radius * u / make("norm", u))


def projection(K: Term, u: Term) -> Term:
    return _MIDDLE(K) + _clipped(u - _MIDDLE(K), make("abs", _RADIUS(K)))


def _bend(h: Term) -> Term:
    return make("max", _BEND(h), 0) / _GENTLE  # so that many have none


def _kink(h: Term) -> Term:
    return make("abs", _KINK(h)) / _GENTLE


def _slope(h: Term, u: Term) -> Term:
    offset = u - _CORNER(h)
    return (_bend(h) + _kink(h) / make("norm", offset)) * offset


def _prox(h: Term, c: Term, u: Term) -> Term:
    offset = u - _CORNER(h)
    return _CORNER(h) + (offset - _clipped(offset, c * _kink(h))) / (1 + c * _bend(h))


def _end(K: Term, side: int) -> Term:
    return _MIDDLE(K) + side * make("abs", _RADIUS(K)) / make("norm", _ONES) * _ONES


def _at_probes(body: Term) -> Term | None:
    """A statement about an affine operator, or a convex constraint on a set, that a few points decide."""
    v, parts = Term("bound", (), (0, VECTOR)), list(subterms(body))
    guards = [part for part in parts if part.op == "member" and part.args[0].op == "bound"]
    if any(part.op in ("value", "convex_value", "grad") and part.args[1].op == "bound" for part in parts):
        return None
    if not guards:
        is_affine = any(part.op == "apply" and part.args[0].sort == OPERATOR for part in parts)
        return all_of(*(body(k * _ONES) for k in _PROBES)) if is_affine else None
    K, square = guards[0].args[1], (normal(make("inner", v, v)), 1)
    gaps = (expand(part.args[1]) for part in parts if part.op == "le")
    may_fail_inside = any(square in monomial and c > 0 for gap in gaps for monomial, c in gap.items())
    return None if K.loose or may_fail_inside else all_of(body(_end(K, 1)), body(_end(K, -1)))


def on_the_line(term: Term) -> Term | None:
    """What one of their operations says of those parameters."""
    match term.op, term.args:
        case "forall", (body,) if body.value[1] == VECTOR:
            return _at_probes(body)
        case "member", (u, K):
            return make("norm", u - _MIDDLE(K)) <= make("abs", _RADIUS(K))
        case "project", (K, u):
            return projection(K, u)
        case "convex_value", (h, u):
            distance = make("norm", u - _CORNER(h))
            return _bend(h) * distance**2 / 2 + _kink(h) * distance + _FLOOR(h)
        case "least_subgradient", (h, u):
            return _slope(h, u)
        case "subgradient", (h, u, g):
            return equal(g, _slope(h, u)) | equal(u, _prox(h, ONE, u + g))
        case "subgradient_on", (h, u, g, K):
            return equal(u, projection(K, _prox(h, ONE, u + g)))
        case "normal_cone", (K, u, g):
            return equal(u, projection(K, u + g))
        case "prox", (h, c, u):
            return _prox(h, c, u)
        case "prox_on", (h, c, u, K):
            return projection(K, _prox(h, c, u))
        case "convex_lipschitz", (h, G):
            return all_of(_BEND(h) <= 0, _kink(h) <= G)
        case "convex_strongly", (h, mu):
            return mu <= _BEND(h) / _GENTLE
        case "convex_minimizer", (h, u):
            return equal(u, _CORNER(h))
        case "convex_minimizer_on", (h, u, K):
            return equal(u, projection(K, _CORNER(h)))
        case "apply", (A, u) if A.sort == OPERATOR:
            return _GAIN(A) * u + make("max", _SHIFT(A), 0) * _ONES  # so that many are linear
        case "monotone" | "strongly_monotone", (A, *mu):
            return _GAIN(A) >= (mu[0] if mu else 0)
        case "cocoercive", (A, c):
            return all_of(_GAIN(A) >= 0, c * _GAIN(A) <= 1)
        case "operator_lipschitz", (A, L):
            return all_of(_GAIN(A) <= L, -_GAIN(A) <= L)
    return None
