"""Independence of a sigma-algebra: what the search draws from it."""

import pytest
from proving import statement_of, trust

LET = {"X": "random", "Z": "random", "U": "random_vector", "xi": "random_seq", "x": "random_seq", "F": "field_seq"}
LET |= {"g": "random_vector_seq", "v": "vector", "t": "int", "T": "int"}


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        ("independent(X, F[t]); E(X) == 0", "E(X, given=F[t]) == 0"),
        ("independent(X, F[t])", "P(X <= 1, given=F[t]) == P(X <= 1)"),
        ("independent(X, F[t]); E(exp(2*X)) <= 3", "E(exp(2*X), given=F[t]) <= 3"),
        ("independent(X, F[t]); measurable(Z, F[t]); E(X) == 0; E(X**2) <= 1; E(Z**2) <= 4", "E((Z + X)**2) <= 5"),
        ("independent(U, F[t]); E(U) == v; E(norm(U)**2) <= 1", "E(U, given=F[t]) == v"),
        (
            "T >= 1; forall(independent(xi[t], F[t - 1]) and E(xi[t]) == 0 and E(xi[t]**4) <= 3, (t, 1, oo))",
            "E(xi[T]**4 + xi[T], given=F[T - 1]) <= 3",
        ),
        (
            "forall(independent(g[t], F[t - 1]) and E(norm(g[t])**2) <= G**2, (t, 1, T))",
            "forall(E(norm(g[t])**2, given=F[t - 1]) <= G**2, (t, 1, T))",
        ),
    ],
)
def test_conditional_means_are_plain_ones(givens, show):
    assert trust(statement_of(givens, show, **LET)) == "certificate"


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        ("independent(X, F[t]); E(X) == 0", "E(X, given=F[t + 1]) == 0"),
        ("independent(X, F[t]); E(X*Z) == 0", "E(X*Z, given=F[t]) == 0"),
        ("independent(X**2, F[t]); E(X) == 0", "E(X, given=F[t]) == 0"),
    ],
)
def test_no_more_follows(givens, show):
    assert trust(statement_of(givens, show, **LET), seconds=0.2) is None
