"""Expectations, and the measurability and integrability that they need."""

import pytest
from proving import statement_of, trust

KINDS = {"X": "random", "Y": "random", "g": "random_vector", "u": "vector", "f": "function", "F": "field_seq"}
KINDS |= {"Z": "random_seq", "T": "int"}


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        ("", "E(X + 2*Y) - E(X) == 2*E(Y) + 0*E(X)"),
        ("X >= 0; c > 0", "P(X >= 2*c) <= E(X)/(2*c)"),
        ("X > 0", "E(X) > 0"),
        ("X > 0", "E(log(X)) <= log(E(X))"),
        ("", "E(X*Y)**2 <= E(X**2)*E(Y**2)"),
        ("E(X**4) <= 16", "E(X**2) <= 4"),
        ("0 <= X <= 3", "E(X**2) <= 3*E(X)"),
        ("X == 0 or X == 2; E(X) == 1", "E(X**3) == 4"),
        ("1 <= X <= c", "c > 0"),
        ("E(g) == u", "E(norm(g)**2) >= norm(u)**2"),
        ("convex(f); E(g) == u", "f(u) <= E(f(g))"),
        ("abs(X) <= 1", "abs(E(X**3)) <= E(X**2)"),
        ("P(X > 0) == 1/4", "E(Piecewise((3, X > 0), (-1, True))) == 0"),
        ("forall(E(Z[t]) <= 1, (t, 1, T)); T >= 1", "E(Sum(Z[t], (t, 1, T))) <= T"),
        ("E(X, given=F[0]) == 0; measurable(Y, F[0])", "E(X*Y) == 0"),
        ("E(X, given=F[0]) == 0; measurable(Y, F[0])", "E((X + 1)*Y, given=F[0]) == Y"),
        ("0 <= c <= 1", "E(Piecewise((2, uniform(1) < c), (0, True)), given=history(0)) == 2*c"),
    ],
)
def test_proves(givens, show):
    assert trust(statement_of(givens, show, **KINDS)) == "certificate"


@pytest.mark.parametrize(
    ("givens", "integrand"),
    [
        ("abs(X) <= c; integrable(Y)", "X*Y"),
        ("integrable(X**2); integrable(Y**2)", "X*Y + X"),
        ("integrable(norm(g - u)**2); smooth(f, c)", "f(g)"),
        ("X >= 0; integrable(X)", "sqrt(1 + X) + 1/(1 + X)"),
        ("X >= 0; E(X, given=F[0]) <= c", "X"),
    ],
)
def test_finds_a_mean_finite(givens, integrand):
    assert trust(statement_of(givens, f"integrable({integrand})", finite=False, **KINDS)) == "certificate"


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        ("integrable(X)", "abs(E(X)) == E(abs(X))"),  # a case split at one outcome is never integrated
        ("integrable(X)", "integrable(X**2)"),
        ("X > 0; integrable(X)", "integrable(1/X)"),
        ("E(X, given=F[0]) == 0", "E(X) == 0"),  # which need not exist
        ("E(X, given=F[0]) == 0; abs(X) <= 1; abs(Y) <= 1", "E(X*Y) == 0"),  # Y is not known at F[0]
        ("measurable(X, F[1])", "measurable(X, F[0])"),
    ],
)
def test_does_not_prove(givens, show):
    assert trust(statement_of(givens, show, finite=False, **KINDS), seconds=0.7) is None
