"""The Python names for sets, nonsmooth functions, operators, general norms, matrices and calculus.

Sympy's own `Integral`, `Derivative`, `Sum` to `oo`, `sqrt`, `sign`, `factorial` and `binomial` are read as they are.
"""

from functools import partial

from .nodes import Expression, binder, node

_condition = partial(node, condition=True)


def member(u: Expression, K: Expression) -> Expression:
    return _condition("member", u, K)


def project(K: Expression, u: Expression) -> Expression:
    """The point of K that is nearest to u."""
    return node("project", K, u)


def normal_cone(K: Expression, u: Expression, g: Expression) -> Expression:
    """u is in K, and inner(g, v - u) <= 0 for every v in K."""
    return _condition("normal_cone", K, u, g)


def least_subgradient(h: Expression, u: Expression) -> Expression:
    return node("least_subgradient", h, u)


def subgradient(h: Expression, u: Expression, g: Expression) -> Expression:
    """g is a subgradient of h at u."""
    return _condition("subgradient", h, u, g)


def prox(h: Expression, eta: Expression, u: Expression, within: Expression = None) -> Expression:
    """The v, perhaps within a set, that minimizes h(v) + norm(v - u)**2/(2*eta). Undefined unless eta > 0."""
    return node("prox", h, eta, u, *([] if within is None else [within]))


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


def eigenvalue(M: Expression, k: Expression) -> Expression:
    """The k-th largest. Undefined unless M is symmetric and 1 <= k <= dimension."""
    return node("eigenvalue", M, k)


def eigenvector(M: Expression, k: Expression) -> Expression:
    """The one for `eigenvalue(M, k)`, in some orthonormal basis."""
    return node("eigenvector", M, k)


def _over(op: str, value: Expression, scope: Expression, *where: Expression, condition: bool) -> Expression:
    """The scope is a variable, or a tuple of one and its limits."""
    name, *limits = scope if isinstance(scope, tuple) and scope else (scope,)
    return binder(op, (name,), (value, *where), *limits, condition=condition)


def summable(value: Expression, t: Expression) -> Expression:
    """The series converges absolutely: from t = 1, or over `(t, start, oo)`."""
    return _over("summable", value, t, condition=True)


def has_integral(value: Expression, limits: Expression) -> Expression:
    """`Integral(value, limits)` exists."""
    return _over("has_integral", value, limits, condition=True)


def derivative(value: Expression, s: Expression, at: Expression = None) -> Expression:
    """With respect to s, at s or at another point. Undefined where there is none."""
    return _over("derivative", value, (s, s if at is None else at), condition=False)


def has_derivative(value: Expression, s: Expression, at: Expression = None) -> Expression:
    return _over("has_derivative", value, (s, s if at is None else at), condition=True)


def supremum(value: Expression, x: Expression, *where: Expression) -> Expression:
    """Over all x, or `(x, K)` for a set, that meet the conditions. Undefined if there is none, or no upper bound."""
    return _over("Sup", value, x, *where, condition=False)


def infimum(value: Expression, x: Expression, *where: Expression) -> Expression:
    return _over("Inf", value, x, *where, condition=False)
