"""Switches and piecewise definitions, decided by cases."""

import pytest
from proving import statement_of

from proofcheck.kernel.normal import normal
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.search import Search, Toolbox
from proofcheck.prove.logic.casework import by_casework

LET = {"on": "seq", "s": "seq", "v": "seq", "g": "seq", "t": "int", "T": "int", "x": "real", "y": "real"}
SWITCH = "T >= 1; forall(on[t] == Piecewise((on[t - 1], s[t] == 1), (0, True)), (t, 1, oo))"
GATED = f"{SWITCH}; forall(g[t] == on[t - 1]*s[t]*v[t], (t, 1, oo))"


def decided(givens, show):
    """Casework alone, with no other technique to fall back on."""
    statement = statement_of(givens, show, **LET)
    context = Context(Search(Toolbox())).assume(*statement.hypotheses)
    theorem = by_casework(context, normal(statement.goal), 0)
    return theorem is not None and theorem.hypotheses <= context.hypotheses


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        (SWITCH, "implies(on[T] == 1, on[T - 1] == 1 and s[T] == 1)"),
        (SWITCH, "implies(on[T - 1] == 0, on[T + 1] == 0)"),
        (GATED, "implies(on[T] == 1, g[T] == v[T])"),
        ("x == 1 or x == -1; y == 2*x", "abs(y) == 2"),
    ],
)
def test_proved(givens, show):
    assert decided(givens, show)


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        (SWITCH, "implies(on[T - 1] == 1, on[T] == 1)"),
        (SWITCH, "implies(on[T - 1] == 1, on[T - 2] == 1)"),
        (GATED, "implies(on[T - 1] == 1, g[T] == v[T])"),
    ],
)
def test_false_claims_are_left_alone(givens, show):
    assert not decided(givens, show)
