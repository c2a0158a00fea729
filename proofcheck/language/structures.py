"""The Python names for sets, nonsmooth functions, operators, general norms, matrices, series and suprema.

Sympy's own `Integral`, `Sum` to `oo`, `sqrt`, `sign`, `factorial` and `binomial` are read as they are.
"""

from functools import partial

from .nodes import Expression, binder, node

_condition = partial(node, condition=True)


def member(u: Expression, K: Expression) -> Expression:
    return _condition("member", u, K)


def project(K: Expression, u: Expression) -> Expression:
    """The point of K that is nearest to u."""
    return node("project", K, u)


def subgradient(h: Expression, u: Expression, g: Expression) -> Expression:
    """g is a subgradient of h at u."""
    return _condition("subgradient", h, u, g)


def prox(h: Expression, eta: Expression, u: Expression) -> Expression:
    """The v that minimizes h(v) + norm(v - u)**2/(2*eta). Undefined unless eta > 0."""
    return node("prox", h, eta, u)


def monotone(A: Expression) -> Expression:
    return _condition("monotone", A)


def strongly_monotone(A: Expression, mu: Expression) -> Expression:
    return _condition("strongly_monotone", A, mu)


def cocoercive(A: Expression, c: Expression) -> Expression:
    """inner(A(u) - A(v), u - v) >= c*norm(A(u) - A(v))**2, for all u and v."""
    return _condition("cocoercive", A, c)


def dual_norm(u: Expression, N: Expression) -> Expression:
    return node("dual_norm", u, N)


def Vector(entry: Expression, i: Expression) -> Expression:
    """The vector that has this entry at each coordinate i."""
    return binder("Vector", (i,), (entry,), condition=False)


def simplex(p: Expression) -> Expression:
    """The coordinates of p are nonnegative and add up to 1."""
    return _condition("simplex", p)


def entropy(p: Expression) -> Expression:
    """The sum of -p[i]*log(p[i]), with 0*log(0) = 0. Undefined if a coordinate is negative."""
    return node("entropy", p)


def kl(p: Expression, q: Expression) -> Expression:
    """The sum of p[i]*log(p[i]/q[i]). Undefined if a coordinate is negative, or if q[i] == 0 < p[i]."""
    return node("kl", p, q)


def identity() -> Expression:
    return node("identity")


def transpose(M: Expression) -> Expression:
    return node("transpose", M)


def inverse(M: Expression) -> Expression:
    return node("inverse", M)


def trace(M: Expression) -> Expression:
    return node("trace", M)


def det(M: Expression) -> Expression:
    return node("det", M)


def outer(u: Expression, v: Expression) -> Expression:
    return node("outer", u, v)


def diag(u: Expression) -> Expression:
    return node("diag", u)


def symmetric(M: Expression) -> Expression:
    return _condition("symmetric", M)


def psd(M: Expression) -> Expression:
    """Symmetric and positive semidefinite."""
    return _condition("psd", M)


def pd(M: Expression) -> Expression:
    """Symmetric and positive definite."""
    return _condition("pd", M)


def frobenius(M: Expression) -> Expression:
    return node("frobenius", M)


def lambda_min(M: Expression) -> Expression:
    return node("lambda_min", M)


def lambda_max(M: Expression) -> Expression:
    return node("lambda_max", M)


def summable(value: Expression, t: Expression) -> Expression:
    """The series from t = 1 converges absolutely."""
    return binder("summable", (t,), (value,), condition=True)


def supremum(value: Expression, x: Expression, *where: Expression) -> Expression:
    """Over all x that meet the conditions. Undefined if there is none, or no upper bound."""
    return binder("Sup", (x,), (value, *where), condition=False)


def infimum(value: Expression, x: Expression, *where: Expression) -> Expression:
    return binder("Inf", (x,), (value, *where), condition=False)
