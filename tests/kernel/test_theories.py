"""Each theory has its test, and a result lists all the theories that it rests on."""

from pathlib import Path

import pytest

from proofcheck import check, read_claim
from proofcheck.kernel import rules, theories
from proofcheck.kernel.axioms import exp
from proofcheck.kernel.calculus import increasing
from proofcheck.kernel.certificate import replay, write_certificate, write_claim, write_proof
from proofcheck.kernel.operations import OPERATIONS
from proofcheck.kernel.sorts import SIGNATURES
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import TRUE, number, variable
from proofcheck.report.terminal import describe

x, y, u = variable("x"), variable("y"), variable("u", "vector")
PLAIN = (x > 0) | (x <= 0)


def test_each_file_is_a_theory_with_a_test_of_its_own():
    files = {path.stem for path in Path(theories.__file__).parent.glob("[!_]*.py")}
    tested = {path.stem.removeprefix("test_") for path in (Path(__file__).parent / "theories").glob("test_*.py")}
    assert files == set(theories.THEORIES) == tested
    assert OPERATIONS.keys() == SIGNATURES.keys()


def by_way_of(*theorems):
    return write_proof(rules.deduce(PLAIN, theorems))


def beyond_arithmetic(found):
    return found - {"logic", "numbers"}


@pytest.mark.parametrize(
    ("theorems", "expected"),
    [
        ([], set()),
        ([rules.axiom("power", x, y)], {"exponentials"}),
        ([rules.axiom("coordinates", u, u)], {"vectors", "ranges"}),
        ([rules.axiom("sin_sign", x), rules.axiom("inverse", exp(x))], {"trigonometry", "exponentials"}),
        ([increasing(y**x, x, number(1), number(2), "le")], {"exponentials"}),
    ],
)
def test_a_proof_rests_on_more_than_its_statement_shows(theorems, expected):
    [proved] = replay(write_certificate([write_claim("c", Statement((), PLAIN), by_way_of(*theorems))]))
    assert beyond_arithmetic(proved.theories) == expected


def test_theories_pass_through_citations_and_steps():
    lemma = Statement((), PLAIN)
    cited = rules.instantiate(rules.assume(lemma.closure), x)
    steps = [(PLAIN, by_way_of(cited)), (TRUE, write_proof(rules.deduce(TRUE, [])))]
    claims = [
        write_claim("lemma", lemma, by_way_of(rules.axiom("sin_sign", x))),
        write_claim("use", lemma, write_proof(rules.assume(PLAIN)), steps, cites=[0]),
        write_claim("idle", lemma, by_way_of(), cites=[1]),
    ]
    _, use, idle = replay(write_certificate(claims))
    assert [*map(beyond_arithmetic, use.theories_by_proof)] == [{"trigonometry"}, set(), {"trigonometry"}]
    assert "trigonometry" in use.theories & idle.theories


def test_a_result_lists_them():
    result = check(read_claim("c", steps=["x**2 >= 0", "exp(x) > 0"], show="x**2 + 1 > 0"))
    assert result.theories == ("logic", "numbers", "exponentials")
    assert ["exponentials" in step.theories for step in result.steps] == [False, True]
    assert result.to_json()["theories"] == list(result.theories)
    line = "    uses    logic, numbers, exponentials"
    assert line in describe(result, verbose=True)
    assert line not in describe(result)


def test_a_counterexample_rests_on_the_operations_of_its_statement():
    result = check(read_claim("c", given=["sin(x) > 0"], show="x < 1"))
    assert (result.verdict, result.theories) == ("refuted", ("numbers", "trigonometry"))
