"""Sets, convex functions, operators and first-order conditions."""

import re

import pytest
from proving import statement_of, trust

KINDS = {"K": "set", "f": "function", "H": "function", "h": "convex_function", "r": "convex_function", "M": "matrix"}
KINDS |= dict.fromkeys("ABCR", "operator") | dict.fromkeys("XY", "random_vector") | dict.fromkeys("Tn", "int")
KINDS |= dict.fromkeys(("u", "v", "w", "p", "q", "x", "y", "g", "s", "xp", "xs"), "vector")


def claim(givens, show):
    """A name with an index is a sequence of its kind."""
    indexed = re.findall(r"(\w+)\[", f"{givens} {show}")
    kinds = KINDS | {name: f"{KINDS[name]}_seq" if name in KINDS else "seq" for name in indexed}
    return statement_of(givens, show, **kinds)


TRUE = {
    "gradient of a quadratic": (
        "forall(f(v) == inner(v, M @ v)/2 - inner(g, v), (v, vector))",
        "grad(f, x) == (M @ x + transpose(M) @ x)/2 - g",
    ),
    "gradient of a finite sum": (
        "n >= 1; forall(f(v) == Sum(H[i](v), (i, 1, n))/n, (v, vector))",
        "grad(f, x) == Sum(grad(H[i], x), (i, 1, n))/n",
    ),
    "gradient of a square": ("forall(H(v) == f(v)**2, (v, vector))", "grad(H, x) == 2*f(x)*grad(f, x)"),
    "mirror step": (
        "member(xp, K); member(u, K); forall(implies(member(v, K), eta*inner(g, xp) + bregman(f, xp, x) <= "
        "eta*inner(g, v) + bregman(f, v, x)), (v, vector))",
        "eta*inner(g, xp - u) <= bregman(f, u, x) - bregman(f, u, xp) - bregman(f, xp, x)",
    ),
    "implicit step": (
        "eta > 0; forall(f(xp) + norm(xp - x)**2/(2*eta) <= f(v) + norm(v - x)**2/(2*eta), (v, vector))",
        "xp == x - eta*grad(f, xp)",
    ),
    "composite minimizer": ("forall(f(xs) + h(xs) <= f(v) + h(v), (v, vector))", "subgradient(h, xs, -grad(f, xs))"),
    "lasso minimizer": (
        "lam >= 0; forall(f(xs) + lam*norm(xs, 1) <= f(v) + lam*norm(v, 1), (v, vector))",
        "inner(grad(f, xs), u - xs) + lam*norm(u, 1) - lam*norm(xs, 1) >= 0",
    ),
    "minimizer on a ball": (
        "D > 0; norm(u) >= D; forall(implies(member(v, K), norm(v) <= D) and implies(norm(v) <= D, member(v, K)), "
        "(v, vector))",
        "project(K, u) == D*u/norm(u)",
    ),
    "Lipschitz function": ("lipschitz(f, G)", "norm(grad(f, x)) <= G"),
    "strongly convex is convex": ("mu >= 0; strongly_convex(f, mu)", "convex(f)"),
    "distance to a set": ("", "abs(norm(u - project(K, u)) - norm(v - project(K, v))) <= norm(u - v)"),
    "Frank-Wolfe stays feasible": (
        "T >= 0; member(x[0], K); forall(member(s[t], K) and x[t+1] == x[t] + 2/(t + 2)*(s[t] - x[t]), (t, 0, T - 1))",
        "member(x[T], K)",
    ),
    "projection on a half-space": (
        "norm(g) > 0; inner(g, u) >= b; forall(implies(member(v, K), inner(g, v) <= b), (v, vector)); "
        "forall(implies(inner(g, v) <= b, member(v, K)), (v, vector))",
        "project(K, u) == u - (inner(g, u) - b)/norm(g)**2*g",
    ),
    "prox of a squared norm": (
        "eta > 0; lam >= 0; forall(h(v) == lam*norm(v)**2/2, (v, vector))",
        "prox(h, eta, u) == u/(1 + eta*lam)",
    ),
    "prox of a tilted function": (
        "eta > 0; forall(r(v) == h(v) + inner(g, v), (v, vector))",
        "prox(r, eta, u) == prox(h, eta, u - eta*g)",
    ),
    "prox with a set": (
        "eta > 0; member(u, K); p == prox(h, eta, x, K)",
        "h(p) - h(u) <= (norm(x - u)**2 - norm(p - u)**2 - norm(p - x)**2)/(2*eta)",
    ),
    "normal cone": ("normal_cone(K, p, u - p)", "p == project(K, u)"),
    "between two points": ("0 <= a <= 1", "h(a*u + (1 - a)*v) <= a*h(u) + (1 - a)*h(v)"),
    "Lipschitz values": ("lipschitz(h, G)", "h(u) - h(v) <= G*norm(u - v)"),
    "strongly monotone subgradients": (
        "strongly_convex(h, mu); subgradient(h, u, p); subgradient(h, v, q)",
        "inner(p - q, u - v) >= mu*norm(u - v)**2",
    ),
    "Douglas-Rachford step": (
        "eta > 0; x == prox(h, eta, u); y == prox(r, eta, 2*x - u); p == prox(h, eta, v); q == prox(r, eta, 2*p - v)",
        "norm(u + y - x - (v + q - p))**2 <= inner(u + y - x - (v + q - p), u - v)",
    ),
    "composition": ("lipschitz(A, L); lipschitz(B, c); forall(C(v) == A(B(v)), (v, vector))", "lipschitz(C, L*c)"),
    "proximal point with varying steps": (
        "T >= 1; minimizer(h, xs); forall(eta[t] > 0 and x[t] == prox(h, eta[t], x[t-1]), (t, 1, T))",
        "h(x[T]) - h(xs) <= norm(x[0] - xs)**2/(2*Sum(eta[t], (t, 1, T)))",
    ),
    "proximal gradient rate": (
        "T >= 1; eta > 0; eta*L <= 1; convex(f); smooth(f, L); forall(f(xs) + h(xs) <= f(v) + h(v), (v, vector)); "
        "forall(x[t+1] == prox(h, eta, x[t] - eta*grad(f, x[t])), (t, 0, T - 1))",
        "f(x[T]) + h(x[T]) - f(xs) - h(xs) <= norm(x[0] - xs)**2/(2*eta*T)",
    ),
    "Halpern rate": (
        "T >= 1; lipschitz(R, 1); R(xs) == xs; forall(x[t+1] == x[0]/(t + 2) + (t + 1)/(t + 2)*R(x[t]), (t, 0, T - 1))",
        "norm(R(x[T]) - x[T]) <= 2*norm(x[0] - xs)/(T + 1)",
    ),
    "projected stochastic step": (
        "eta > 0; member(xs, K); subgradient(h, x, E(X)); E(norm(X)**2) <= G**2; Y == project(K, x - eta*X)",
        "E(norm(Y - xs)**2) <= norm(x - xs)**2 - 2*eta*(h(x) - h(xs)) + eta**2*G**2",
    ),
    "value at a mean": ("", "h(E(X)) <= E(h(X))"),
    "mean of a member": ("member(X, K); integrable(X)", "member(E(X), K)"),
    "step set by the gap": (
        "T >= 1; minimizer(h, xs); forall(subgradient(h, x[t], g[t]) and 0 < norm(g[t]) <= G, (t, 0, T - 1)); "
        "forall(x[t+1] == x[t] + (h(xs) - h(x[t]))*g[t]/inner(g[t], g[t]), (t, 0, T - 1)); G >= 0",
        "Min(h(x[t]), (t, 0, T - 1)) <= h(xs) + G*norm(xs - x[0])/sqrt(T)",
    ),
}

FALSE = {
    "a least point outside the set": (
        "member(u, K); forall(implies(member(v, K), f(xs) <= f(v)), (v, vector))",
        "inner(grad(f, xs), u - xs) >= 0",
    ),
    "a set that is not convex": (
        "norm(xs) >= 1; norm(u) >= 1; forall(implies(norm(v) >= 1, norm(xs - p)**2 <= norm(v - p)**2), (v, vector))",
        "inner(xs - p, u - xs) >= 0",
    ),
    "a concave term": (
        "forall(f(xs) - h(xs) <= f(v) - h(v), (v, vector))",
        "inner(grad(f, xs), u - xs) >= h(u) - h(xs)",
    ),
    "a point beyond a segment": ("member(u, K); member(v, K)", "member(2*u - v, K)"),
    "a prox with a set is not short": ("c > 0; lipschitz(h, G)", "norm(prox(h, c, u, K) - u) <= c*G"),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    assert trust(claim(*TRUE[name])) == "certificate"


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_is_not(name):
    assert trust(claim(*FALSE[name]), 0.1) is None
