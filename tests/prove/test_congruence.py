"""Steps that change one part of a formula."""

import pytest
from proving import context_of, statement_of, trust

from proofcheck.kernel.normal import normal
from proofcheck.prove.analysis.congruence import by_changed_parts

LET = {"T": "int", "a": "seq", "b": "seq", "x": "vector_seq", "g": "vector_seq", "X": "random", "Y": "random"}
GROWING = "T >= 1; b[0] > 0; forall(b[t] == b[t-1] + a[t]**2, (t, 1, T))"
HARMONIC = "Sum(1/t, (t, 1, T))"


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        (GROWING, "log(b[T]) - log(b[0]) == log(1 + Sum(a[t]**2, (t, 1, T))/b[0])"),
        ("y >= 0; c > 0", "log(1 + y/c**2) <= 2*log(1 + sqrt(y)/c)"),
        ("T >= 1; c >= 0", f"c*sqrt({HARMONIC}) <= c*sqrt(1 + log(T))"),
        (
            "forall(x[t+1] == x[t] - g[t], (t, 1, T))",
            "norm(Sum(x[t+1] - x[t], (t, 1, T))) == norm(Sum(g[t], (t, 1, T)))",
        ),
    ],
)
def test_the_changed_part_is_found(givens, show):
    statement = statement_of(givens, show, **LET)
    context = context_of(statement)
    theorem = by_changed_parts(context, normal(statement.show), 1)
    assert theorem.conclusion is normal(statement.show)
    assert theorem.hypotheses <= context.hypotheses


def test_a_negative_factor_turns_the_step_round():
    statement = statement_of("T >= 1; c < 0", f"c*sqrt({HARMONIC}) <= c*sqrt(1 + log(T))", **LET)
    assert by_changed_parts(context_of(statement), normal(statement.show), 0) is None


def test_an_integrand_in_another_form_has_a_finite_mean():
    statement = statement_of("Y > 0; E(X) <= 1", "integrable(X/sqrt(Y)*sqrt(Y))", finite=False, **LET)
    assert trust(statement) == "certificate"
