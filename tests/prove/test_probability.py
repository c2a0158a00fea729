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
        ("T >= 1; forall(E(Z[t]**2) <= c, (t, 1, T))", "E(sqrt(Sum(Z[t]**2, (t, 1, T)))) <= sqrt(T*c)"),
        ("", "E(c*X + z) == c*E(X) + z"),
        ("measurable(Y, F[0]); E(exp(X), given=F[0]) <= 1", "E(exp(X + Y), given=F[0]) <= exp(Y)"),
        (
            "T >= 1; forall(measurable(Z[t], history(t)) and E(Z[t], given=history(t - 1)) == 0, (t, 1, T));"
            "forall(E(Z[t]**2) <= c, (t, 1, T))",
            "E((Sum(Z[t], (t, 1, T))/T)**2) <= c/T",
        ),
        (
            "T >= 1; integrable(Z[0]); forall(Z[t] >= 0, (t, 0, T));"
            "forall(E(Z[t + 1], given=F[t]) <= Z[t]/2 + 1, (t, 0, T - 1))",
            "E(Z[T]) <= E(Z[0])/2**T + 2",
        ),
        ("X <= inner(g, u); integrable(g); integrable(X)", "E(X, given=F[0]) <= inner(E(g, given=F[0]), u)"),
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
    ("givens", "show"),
    [
        pytest.param("E(X) == 1; E((X - 1)**2) <= r; r > 0", "P(X >= 3) <= r/(r + 4)", id="tight at an event's edge"),
        pytest.param(
            "c > 0; strongly_convex(f, c); E(g) == u", "2*E(f(g)) >= 2*f(u) + c*E(norm(g - u)**2)", id="centre"
        ),
        pytest.param("E(X) == 0; E(X**2) <= r**2; r >= 0", "E(min(X, 0)) >= -r/2", id="a bound that may be zero"),
        pytest.param("0 < r <= 1", "E(norm(g)**(2*r)) <= E(norm(g)**2)**r", id="a mean that may be zero"),
        pytest.param("", "E(abs(X)**2) - E(abs(X))**2 <= E(X**2) - E(X)**2", id="variances"),
        pytest.param("c > 0; u == E(g)", "norm(E(c*g/max(c, norm(g))) - u)**2 <= E(norm(g)**2)**2/c**2", id="bias"),
        pytest.param("-1 <= X <= 3; E(X) == 0", "E(exp(c*X)) <= exp(2*c**2)", id="Hoeffding"),
        pytest.param("X <= 0", "log(E(exp(X))) <= E(X) + E(X**2)/2", id="logarithm of a mean"),
        pytest.param("1 <= X <= c", "4*c*E(X)*E(1/X) <= (1 + c)**2", id="a range that may be a point"),
        pytest.param("", "E(exp(X))**2 <= E(exp(X + Y))*E(exp(X - Y))", id="Hoelder for exponentials"),
        pytest.param("P(X < 0) <= c; P(Y < 0) <= r", "P(X + Y >= 0) >= 1 - c - r", id="union bound"),
        pytest.param(
            "c > 0; smooth(f, c); minimizer(f, u); E(f(g)) <= f(u) + r",
            "E(norm(grad(f, g))) <= sqrt(3*c*r)",
            id="a root of a product that may be zero",
        ),
        pytest.param("X == 0 or X == 1", "E((X*c + (1 - X)*Y)**2) == c**2*E(X) + E((1 - X)*Y**2)", id="mixture"),
        pytest.param("r >= 2", "norm(E(g))**r <= E(norm(g)**r)", id="a power of the size of a mean"),
        pytest.param("r >= 1; E(norm(g)**r) <= c", "E(norm(g - u)**r) <= 2**(r - 1)*(c + norm(u)**r)", id="new centre"),
    ],
)
def test_proves_bounds_that_need_multipliers_or_several_steps(givens, show):
    assert trust(statement_of(givens, show, **KINDS)) == "certificate"


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        ("0 <= X <= 2*Y; E(Y, given=F[0]) <= c", "E(X, given=F[0]) <= 2*c"),
        ("c > 0; E(exp(X**2/c), given=F[0]) <= exp(2)", "E(X**2, given=F[0]) <= 2*c"),
    ],
)
def test_bounds_one_conditional_mean_by_another(givens, show):
    assert trust(statement_of(givens, show, finite=False, **KINDS)) == "certificate"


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
        ("E(X) == 0; E(X**2) <= 1", "P(X >= 1) <= 49/100"),
    ],
)
def test_does_not_prove(givens, show):
    assert trust(statement_of(givens, show, finite=False, **KINDS), seconds=0.7) is None


def test_a_case_of_an_event_need_not_be_random():
    statement = statement_of(
        "T >= 1; P(X > 0) <= r; forall(a[t] <= 1, (t, 1, T))",
        "P(X > 0 or exists(a[t] > c, (t, 1, T))) <= 2*r",
        a="seq",
        **KINDS,
    )
    assert trust(statement, seconds=0.05) is None
