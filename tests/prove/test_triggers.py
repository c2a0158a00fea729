"""Rows are found without hints, however a goal words them."""

import pytest
from proving import statement_of, trust

LET = dict.fromkeys("Tk", "int") | dict.fromkeys("ab", "seq") | dict.fromkeys("XY", "random") | {"F": "field_seq"}
LET |= {"f": "function", "u": "vector", "v": "vector", "g": "random_vector", "G": "random_vector", "Z": "random_seq"}

REWORDED = {
    "inverse squares from 0": ("T >= 0", "Sum(1/(t + 1)**2, (t, 0, T)) <= pi**2/6"),
    "inverse squares against a decimal": ("T >= 1", "Sum(1/t**2, (t, 1, T)) <= 1.645"),
    "Hoelder for means": (
        "p > 1; q > 1; 1/p + 1/q == 1",
        "E(abs(X*Y)) <= E(abs(X)**p)**(1/p)*E(abs(Y)**q)**(1/q)",
    ),
    "Hoelder by thirds": (
        "forall(a[t] >= 0 and b[t] >= 0, (t, 1, T))",
        "Sum(a[t]**(1/3)*b[t]**(2/3), (t, 1, T)) <= Sum(a[t], (t, 1, T))**(1/3)*Sum(b[t], (t, 1, T))**(2/3)",
    ),
    "Hoeffding given the past": (
        "l <= X <= h; E(X, given=F[k]) == 0",
        "E(exp(s*X), given=F[k]) <= exp(s**2*(h - l)**2/8)",
    ),
    "Hoeffding about the mean": ("0 <= X <= 1", "E(exp(s*(X - E(X)))) <= exp(s**2/8)"),
    "Cauchy-Schwarz given the past": (
        "integrable(X**2); integrable(Y**2)",
        "E(X*Y, given=F[0])**2 <= E(X**2, given=F[0])*E(Y**2, given=F[0])",
    ),
    "Jensen given the past": (
        "convex(f); integrable(g); integrable(f(g))",
        "f(E(g, given=F[k])) <= E(f(g), given=F[k])",
    ),
    "Lyapunov": ("0 < p < q", "E(abs(X)**p)**(1/p) <= E(abs(X)**q)**(1/q)"),
    "descent given the past": (
        "smooth(f, L); measurable(G, F[0]); E(g, given=F[0]) == grad(f, G); E(norm(g)**2, given=F[0]) <= c",
        "E(f(G - h*g), given=F[0]) <= f(G) - h*norm(grad(f, G))**2 + L*h**2/2*E(norm(g)**2, given=F[0])",
    ),
    "distance from a stationary point": (
        "c > 0; strongly_convex(f, c); grad(f, u) == 0",
        "c**2*norm(u - v)**2 <= norm(grad(f, v))**2",
    ),
    "means of the terms of a sum": ("Sum(Z[t], (t, 0, T)) >= 0", "Sum(E(Z[t]), (t, 0, T)) >= 0"),
}


@pytest.mark.parametrize("name", REWORDED)
def test_is_certified(name):
    assert trust(statement_of(*REWORDED[name], **LET), seconds=2) == "certificate"
