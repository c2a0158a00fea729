"""Replay accepts the certificates of the first format, and rejects hand-made ones that cheat."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck import check, read_claim
from proofcheck.cli import main
from proofcheck.kernel import rules
from proofcheck.kernel.certificate import replay, write_certificate, write_claim, write_proof
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.printing import statement_lines
from proofcheck.kernel.rules import Theorem
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import FALSE, OMEGA, TRUE, Term, abstract, number, variable

FIRST_FORMAT = Path(__file__).parents[1] / "certificates"  # never regenerated: they stand for files that users keep
SHOWN = {
    "growing_sum": "b[0] + T <= b[T]",
    "sine_on_an_interval": "x/2 <= sin(x)",
    "spread": "E(X)**2 <= E(X**2)",
    "weighted_product": "2*x*y <= c*x**2 + y**2/c",
}

x, n, u = variable("x"), variable("x", "int"), variable("u", "vector")
X = variable("X", ("outcome", "real"))(OMEGA)
LOOSE = Term("bound", (), (0, "real"))


def forged(rule, *arguments):
    return Theorem(frozenset(), FALSE, rule, arguments)


def certificate(given, show, theorem, steps=()):
    written = [(step, write_proof(reason)) for step, reason in steps]
    claim = write_claim("forged", Statement(tuple(given), show), write_proof(theorem), written)
    return json.loads(json.dumps(write_certificate([claim])))


GAP = (x <= 0) | (x >= 1)
CHEATS = {
    "a sure fact from one outcome": certificate([], X > 0, forged("generalise", rules.assume(X > 0), OMEGA)),
    "a step at one outcome": certificate([], X > 0, rules.assume(X > 0), [(X > 0, rules.assume(X > 0))]),
    "an integer of the same name": certificate([], GAP, rules.deduce((n <= 0) | (n >= 1), [])),
    "a given generalised": certificate([x > 0], FALSE, forged("generalise", rules.assume(x > 0), x)),
    "a step that assumes itself": certificate([], x > 0, rules.assume(x > 0), [(x > 0, rules.assume(x > 0))]),
    "a domain left out": certificate([], 0 / x >= 0, rules.deduce(0 / x >= 0, [])),
    "a term for a theorem": certificate([], FALSE, forged("deduce", FALSE, [FALSE])),
    "a theorem for a term": certificate([], TRUE, forged("assume", rules.assume(TRUE))),
    "a loose variable": certificate([], TRUE, forged("axiom", "inverse", LOOSE)),
    "a vector for a number": certificate([], TRUE, forged("axiom", "inverse", u)),
    "a real for an index": certificate([], TRUE, forged("axiom", "induction", abstract(x, GAP), number(0))),
    "a rule that is not one": certificate([], FALSE, forged("Theorem", [], FALSE, "assume", [])),
}


@pytest.mark.parametrize("name", SHOWN)
def test_a_certificate_of_the_first_format_replays(name):
    stored = json.loads((FIRST_FORMAT / f"{name}.json").read_bytes())
    proved = replay(stored)[-1]
    assert (stored["format"], proved.trust, str(proved.statement.show)) == (1, "certificate", SHOWN[name])


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_is_rejected(name):
    with pytest.raises(KernelError):
        replay(CHEATS[name])


def test_two_variables_of_one_name_are_printed_apart():
    [proved] = replay(certificate([n >= x], n >= x, rules.assume(n >= x)))
    assert statement_lines(proved.statement)[-1] in ("show    x <= x_1", "show    x_1 <= x")


def test_replay_is_the_same_without_assertions(tmp_path):
    for position, cheat in enumerate(CHEATS.values()):
        (tmp_path / f"{position}.json").write_text(json.dumps(cheat))
    command = [sys.executable, "-O", "-m", "proofcheck", "replay", tmp_path, FIRST_FORMAT]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert output.endswith(f"{len(SHOWN)} replayed, {len(CHEATS)} rejected\n")


def replay_command(tmp_path, capsys, stored):
    (tmp_path / "stored.json").write_text(json.dumps(stored))
    return main(["replay", str(tmp_path), "--jobs", "1"]), capsys.readouterr().out


@pytest.mark.parametrize(
    ("show", "first_word"),
    [
        (x * x < 0, "rejected"),
        (x * x >= x, "rejected"),
        (FALSE, "rejected"),
        (X > 0, "rejected"),
        (x * x + 1 >= 2 * x, "proved"),
        (n * n >= n, "proved"),
    ],
    ids=str,
)
def test_a_step_that_cites_the_solver_is_put_to_it_again(tmp_path, capsys, show, first_word):
    stored = certificate([], show, rules.solver(Statement((), show).goal, "z3"))
    status, output = replay_command(tmp_path, capsys, stored)
    assert (status, output.split()[0]) == (first_word == "rejected", first_word)


def test_a_false_lemma_on_the_solver_takes_down_the_claim_that_cites_it(tmp_path, capsys):
    lemma = write_claim("lemma", Statement((), FALSE), write_proof(rules.solver(FALSE, "z3")))
    use = write_claim("use", Statement((), x > 0), write_proof(rules.deduce(x > 0, [rules.assume(FALSE)])), cites=[0])
    assert replay_command(tmp_path, capsys, write_certificate([lemma, use]))[0] == 1


@pytest.mark.parametrize(("show", "verdict"), [("x > 5", "vacuous"), ("False", "proved")])
def test_replay_gives_the_verdict_that_check_gave(tmp_path, capsys, show, verdict):
    result = check(read_claim("c", given=["x > 1", "x < 0"], show=show))
    assert replay_command(tmp_path, capsys, result.certificate)[1].split()[0] == result.verdict == verdict


def test_a_proof_by_way_of_contradictory_givens_is_vacuous():
    absurd = rules.deduce(FALSE, [rules.assume(x > 0), rules.assume(x <= 0)])
    assert replay(certificate([x > 0, x <= 0], x > 5, rules.deduce(x > 5, [absurd])))[0].is_vacuous
