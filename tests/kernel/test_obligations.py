"""What evaluation leaves to a proof: the kernel asks for the right statement, and takes nothing else for it."""

import pytest

from proofcheck.kernel import rules
from proofcheck.kernel.certificate import write_proof
from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.normal import normal
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import TRUE
from proofcheck.language.notation import Reader, parse
from proofcheck.refute.witness import read_witness

LET = {"A": "operator", "f": "function", "u": "vector", "a": "seq", "K": "set", "phi": "real_function"}


def check(given, show, witness, prove):
    reader = Reader(LET)
    statement = Statement(tuple(map(reader.statement, given)), reader.statement(show))
    return check_point(statement, read_witness(statement, witness), prove)


@pytest.mark.parametrize(
    ("given", "show", "witness", "wanted"),
    [
        (["forall(phi(s) >= c, (s, real))"], "False", {"phi": "x**2", "c": "1"}, "forall(s**2 >= 1, (s, real))"),
        (["not forall(phi(s) >= 1, (s, real))"], "False", {"phi": "x**2"}, "exists(s**2 < 1, (s, real))"),
        ([], "exists(phi(s) < 0, (s, real))", {"phi": "x**2"}, "forall(s**2 >= 0, (s, real))"),
        ([], "not exists(phi(s) < 0, (s, real))", {"phi": "x**2"}, "exists(s**2 < 0, (s, real))"),
        (
            ["forall(1/phi(s) >= 0, (s, real))"],
            "False",
            {"phi": "x**2"},
            "forall(s**2 != 0, (s, real)) and forall(1/s**2 >= 0, (s, real))",
        ),
        (
            ["forall(inner(A(v), u) <= 1, (v, vector))"],
            "False",
            {"A": ["coordinate(x, 2)", "coordinate(x, 1)**2"], "u": ["2", "3"]},
            "forall(forall(2*y + 3*x**2 <= 1, (y, real)), (x, real))",
        ),
        (
            ["forall(forall(forall(phi(s) >= k - 2*t, (s, real)), (t, 1, 1)), (k, 5, 5))"],
            "False",
            {"phi": "x**2"},
            "forall(s**2 >= 3, (s, real))",
        ),
        (["summable(a[t], t)"], "False", {"a": "2*t"}, "summable(2*t, t)"),
    ],
)
def test_the_statement_that_is_asked_for(given, show, witness, wanted):
    asked = []
    assert check(given, show, witness, asked.append).failure is None
    assert normal(asked[-1].show) is normal(parse(wanted))


@pytest.mark.parametrize(
    "forged",
    [
        lambda statement: rules.assume(statement.goal),
        lambda statement: rules.solver(statement.goal, "z3"),
        lambda _: rules.deduce(TRUE, []),
    ],
)
def test_only_a_certificate_of_that_statement_will_do(forged):
    checked = check(["monotone(A)"], "False", {"A": ["-x"]}, lambda statement: write_proof(forged(statement)))
    assert not checked.meets_givens


@pytest.mark.parametrize(
    ("given", "witness"),
    [
        ("convex(f) and forall(f(v) - f(v) == 0, (v, vector))", {"f": "-x**2"}),
        ("forall(f(v) == 0, (v, vector))", {"f": [{"x": ["0"], "value": "0", "grad": ["0"]}]}),
        ("forall(f(v) == f(v), (v, vector))", {"f": "abs(x)"}),
        ("summable(a[t], t)", {"a": {"1": "1", "...": "constant"}}),
        ("minimizer(f, u, K)", {"f": [{"x": ["0"], "value": "0", "grad": ["-1"]}], "u": ["0"], "K": "x >= 0"}),
    ],
)
def test_without_a_proof_nothing_false_is_confirmed(given, witness):
    assert not check([given], "False", witness, None).meets_givens


def test_a_stationary_point_of_a_table_is_least_only_if_the_table_is_convex():
    rows = [{"x": [x], "value": value, "grad": ["0"]} for x, value in (("0", "0"), ("1", "-1"))]
    witness = {"u": ["0"], "K": "x >= 0"}
    assert check(["minimizer(f, u, K)"], "False", witness | {"f": rows[:1]}, None).meets_givens
    assert not check(["minimizer(f, u, K)"], "False", witness | {"f": rows}, None).meets_givens
