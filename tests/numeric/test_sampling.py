"""Sampled models meet their formulas, break false guesses, and never break true ones."""

import pytest

from proofcheck.kernel.sorts import BOOL, FUNCTION, INT, OUTCOME, REAL, VECTOR
from proofcheck.kernel.statement import holds
from proofcheck.kernel.terms import OMEGA, bind, equal, make, variable
from proofcheck.language.notation import parse
from proofcheck.numeric.sampling import MODELS, Samples

LET = {"N": "int", "a": "seq", "b": "seq", "f": "function", "u": "vector", "v": "vector"}
LET |= {"X": "random", "Y": "random", "Z": "random_seq", "F": "filtration", "K": "set"}

# Givens, what follows from them, and what does not.
CASES = {
    "bounds": ("0 < x < y; y <= 1/1000", "x*y < 1e-6", "2*x < y"),
    "large bound": ("x >= 10**9", "x > 0", "x < 10**9 + 10**4"),
    "equation": ("x > 0; y > 1; y**2 - y == x", "(y - 1/2)**2 == x + 1/4", "y < x"),
    "recurrence": (
        "N >= 2; b[0] > 0; forall(b[j] == sqrt(b[j - 1]**2 + a[j]**2), (j, 1, N))",
        "b[N]**2 == b[0]**2 + Sum(a[j]**2, (j, 1, N))",
        "b[N] <= b[1]",
    ),
    "endless range": ("forall(a[j + 1] <= a[j], (j, 1, oo))", "a[99] <= a[1]", "forall(a[j] >= a[1], (j, 3, oo))"),
    "function": ("convex(f); smooth(f, L); minimizer(f, u)", "norm(grad(f, v)) <= L*norm(v - u)", "f(v) <= f(u)"),
    "bounded set": (
        "forall(implies(member(p, K), norm(p) <= R), (p, vector)); member(u, K)",
        "norm(u) <= R",
        "norm(u) <= R/2",
    ),
    "variance": ("", "E(X)**2 <= E(X**2)", "E(X**2) <= E(X)**2"),
    "centred noise": ("E(X) == 0", "E((X + c)**2) == E(X**2) + c**2", "E(X**2) == 0"),
    "conditional variance": ("", "E(E(X, given=F[0])) == E(X)", "E(X**2, given=F[0]) == E(X, given=F[0])**2"),
    "known factor": (
        "measurable(Y, F[0])",
        "E(X*Y, given=F[0]) == Y*E(X, given=F[0])",
        "E(X*Y, given=F[0]) == X*Y",
    ),
    "martingale differences": (
        "forall(measurable(Z[j], F[j]) and E(Z[j], given=F[j - 1]) == 0, (j, 1, 3))",
        "E(Z[1]*Z[2]) == 0",
        "E(Z[1]**2 + Z[2]**2) == 0",
    ),
}


def read(text):
    return holds(parse(text, LET))


def samples_of(givens, **options):
    return Samples([read(given) for given in givens.split(";") if given], **options)


@pytest.mark.parametrize("name", CASES)
def test_models_tell_what_follows_from_what_does_not(name):
    givens, true, false = CASES[name]
    samples = samples_of(givens)
    assert len(list(samples)) >= 10
    assert all(samples.values(read(true)))
    assert not all(samples.values(read(false)))


@pytest.mark.parametrize("givens", ["x**2 < 0", "E(X**2) < E(X)**2 - 1", "forall(f(p) >= 0, (p, vector))"])
def test_formulas_that_are_not_met_have_no_models(givens):
    assert not list(samples_of(givens))


def test_models_continue_those_of_the_parent():
    samples = samples_of("y > x", parent=samples_of("x > 5"))
    assert list(samples.values(read("y > 5"))) == [True] * MODELS


def test_an_interrupted_search_goes_on_to_the_same_models():
    calls = iter(range(10**6))

    def spend(_):
        if next(calls) == 50:
            raise TimeoutError

    samples, x = samples_of("1 < x < y < 2", spend=spend), variable("x")
    with pytest.raises(TimeoutError):
        list(samples)
    assert list(samples.values(x)) == list(samples_of("1 < x < y < 2").values(x))


U, V, T = variable("u", VECTOR), variable("v", VECTOR), variable("t", INT)
MAPS = {
    "to reals": variable("h", (VECTOR, REAL)),
    "random operators": lambda x: make("norm", variable("G", (INT, (OUTCOME, (VECTOR, VECTOR))))(T, OMEGA, x)),
    "sets": lambda x: make("if", variable("C", (VECTOR, BOOL))(x), 1, 0),
    "random functions": lambda x: make("value", variable("f", (OUTCOME, FUNCTION))(OMEGA), x),
    "of maps": lambda x: variable("D", ((VECTOR, REAL), (VECTOR, REAL)))(variable("h", (VECTOR, REAL)), x),
}


@pytest.mark.parametrize("name", MAPS)
def test_a_map_agrees_at_equal_points_and_nowhere_else(name):
    h = MAPS[name]
    assert list(Samples([equal(3 * U, V)]).values(equal(h(U), h(V / 3)))) == [True] * MODELS
    assert not all(Samples([]).values(equal(h(U), h(V))))


def test_a_map_is_made_to_meet_the_givens():
    h, x = MAPS["to reals"], variable("x", (INT, VECTOR))
    samples = Samples([bind("forall_in", T, h(x(T + 1)) <= h(x(T)) - 1, 0, 4)])
    assert set(samples.values(h(x(5)) <= h(x(0)) - 5)) == {True}
    assert not all(samples.values(h(x(1)) >= h(x(0)) - 2))


def test_moving_a_point_does_not_break_what_was_said_of_a_map():
    h = MAPS["to reals"]
    givens = [h(U) >= 1, make("norm", U) >= 2 + make("norm", V), h(U) + h(V) <= 0, h(U) * h(V) >= -9]
    samples = None
    for given in givens:
        samples = Samples([given], parent=samples)
    assert [set(samples.values(given)) for given in givens] == [{True}] * 4
