"""Inner products, norms, classes of functions, and rates of first-order methods."""

import re

import pytest
from proving import statement_of, trust

CONVEX = "L > 0; convex(f); smooth(f, L); minimizer(f, xs);"
STRONG = "0 < mu <= L; strongly_convex(f, mu); smooth(f, L); minimizer(f, xs);"
DESCENT = "forall(x[t + 1] == x[t] - eta*grad(f, x[t]), (t, 0, T - 1));"


def claim(givens, show):
    """The letters u, v, x, y, z, g and xs are vectors, or sequences of them where they have an index."""
    text, kinds = f"{givens} {show}", {"f": "function", "h": "function", "T": "int", "i": "int"}
    for name in ("u", "v", "x", "y", "z", "g", "xs"):
        kinds[name] = "vector_seq" if re.search(rf"\b{name}\[", text) else "vector"
    return statement_of(givens, show, **kinds)


TRUE = {
    "root of a distance": ("", "sqrt(b**2 + norm(u - v)**2) >= 0"),
    "nonzero distance": ("u != v", "1/norm(u - v)**2 > 0"),
    "weighted product": ("c > 0", "4*inner(u, v - z) <= c*norm(u)**2 + 4*norm(v - z)**2/c"),
    "product of bounded vectors": ("norm(g) <= 2; norm(x - y) <= D", "inner(g, y - x) <= 2*D"),
    "squared product": ("", "inner(g, x - y)**2 <= norm(g)**2*norm(x - y)**2"),
    "mixture": ("0 <= c <= 1; z == c*u + (1 - c)*v", "norm(z - y) <= c*norm(u - y) + (1 - c)*norm(v - y)"),
    "clipping": ("c > 0", "norm(c*g/max(c, norm(g))) <= c"),
    "equal vectors": ("inner(u - v, u) <= 0; inner(v - u, v) <= 0", "u == v"),
    "one minimizer": ("mu > 0; strongly_convex(f, mu); minimizer(f, x); minimizer(f, y)", "x == y"),
    "flat point": ("convex(f); norm(grad(f, x)) == 0", "f(x) <= f(y)"),
    "gradient by gap, L = 0 too": ("smooth(f, L); minimizer(f, xs)", "norm(grad(f, x))**2 <= 2*L*(f(x) - f(xs))"),
    "co-coercive, L = 0 too": (
        "convex(f); smooth(f, L)",
        "norm(grad(f, x) - grad(f, y))**2 <= L*inner(grad(f, x) - grad(f, y), x - y)",
    ),
    "proximal step towards a composite optimum": (
        "convex(f); smooth(f, 1); convex(h); grad(f, z) == -grad(h, z); y == x - grad(f, x)/2 - grad(h, y)/2",
        "norm(y - z) <= norm(x - z)",
    ),
    "sign of an eliminated parameter": (
        "L > 0; eta == 1/L; inner(g, u) >= eta*norm(g)**2",
        "norm(g)**2 <= L**2*norm(u)**2",
    ),
    "smoothness written out": (
        "forall(forall(norm(grad(f, u) - grad(f, v)) <= L*norm(u - v), (u, vector)), (v, vector))",
        "f(y) <= f(x) + inner(grad(f, x), y - x) + L*norm(y - x)**2/2",
    ),
    "Lipschitz values": (
        "forall(forall(abs(f(u) - f(v)) <= c*norm(u - v), (u, vector)), (v, vector))",
        "f(y) <= f(x) + c*norm(x - y)",
    ),
    "event of a norm": ("c > 0", "indicator(norm(u - v) >= c/2) == indicator(norm(u - v)**2 >= c**2/4)"),
    "chord": ("convex(f); 0 <= c <= 1", "f(c*x + (1 - c)*y) <= c*f(x) + (1 - c)*f(y)"),
    "sharp decrease, mu = L too": (
        STRONG + "y == x - grad(f, x)/L",
        "f(y) - f(xs) <= (1 - mu/L)**2*(f(x) - f(xs))",
    ),
    "contraction by cases": (
        STRONG + "eta > 0; y == x - eta*grad(f, x)",
        "norm(y - xs) <= max(abs(1 - eta*L), abs(1 - eta*mu))*norm(x - xs)",
    ),
    "irrational step": (CONVEX + "y == x - sqrt(2)*grad(f, x)/L", "f(y) - f(xs) <= L*norm(x - xs)**2/(2 + 4*sqrt(2))"),
    "adaptive step": (
        STRONG + "norm(grad(f, x)) > 0; eta == 2*(f(x) - f(xs))/norm(grad(f, x))**2",
        "norm(x - eta*grad(f, x) - xs)**2 <= (1 - mu/L)*norm(x - xs)**2",
    ),
    "linear rate": (
        STRONG + "T >= 0; 0 < eta <= 1/L;" + DESCENT,
        "norm(x[T] - xs)**2 <= (1 - eta*mu)**T*norm(x[0] - xs)**2",
    ),
    "rate by a potential": (
        CONVEX + "T >= 1; 0 < eta <= 1/L;" + DESCENT,
        "f(x[T]) - f(xs) <= norm(x[0] - xs)**2/(2*eta*T)",
    ),
    "implicit steps": (
        "convex(f); minimizer(f, xs); eta > 0; T >= 1; forall(x[t] == x[t - 1] - eta*grad(f, x[t]), (t, 1, T))",
        "f(x[T]) - f(xs) <= norm(x[0] - xs)**2/(4*eta*T)",
    ),
    "acceleration": (
        CONVEX + "T >= 1; z[0] == x[0]; forall(y[t] == (t*x[t] + 2*z[t])/(t + 2) and x[t + 1] == y[t] - grad(f, y[t])/L"
        " and z[t + 1] == z[t] - (t + 1)*grad(f, y[t])/(2*L), (t, 0, T - 1))",
        "f(x[T]) - f(xs) <= 2*L*norm(x[0] - xs)**2/(T*(T + 1))",
    ),
    "rate at the mean": (
        CONVEX + "T >= 1; eta == 1/L;" + DESCENT,
        "f(Sum(x[t], (t, 1, T))/T) - f(xs) <= L*norm(x[0] - xs)**2/(2*T)",
    ),
    "coordinate": ("1 <= i <= dimension(); norm(u - v) <= D", "abs(coordinate(u, i) - coordinate(v, i)) <= D"),
    "sum of coordinates": ("", "Sum(coordinate(u - v, k)**2, (k, 1, dimension())) == norm(u - v)**2"),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_is_certified(name):
    assert trust(claim(*TRUE[name])) == "certificate"
