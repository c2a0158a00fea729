"""The benchmarks measure the right work and score it rightly. How fast anything is, is not tested."""

import json
import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest

import lemmas
from benchmarks import paper, simulations, workloads
from benchmarks.__main__ import main
from benchmarks.bench import Bench, MeasurementError
from benchmarks.figures import Figure, rounded
from benchmarks.peers import by_hypothesis, by_sympy, by_z3, contest
from benchmarks.peers.contest import US, Attempt, Question
from benchmarks.peers.encoding import Unsupported
from benchmarks.peers.scores import BEST, Scores
from lemmas.simulation.algorithms import run
from proofcheck import check_all, read_claim

LET = {"T": "int", "a": "seq", "u": "vector", "v": "vector", "f": "function", "X": "random"}


def statement(show, *given):
    return read_claim("claim", let=LET, given=list(given), show=show).statement


def test_the_peers_command(tmp_path):
    workloads.write(tmp_path / "easy.toml", workloads.claims(4, seed=1))
    without_cvc5 = "import sys, runpy; sys.modules['cvc5'] = None; runpy.run_module('benchmarks', run_name='__main__')"
    arguments = ["peers", tmp_path, "--peer=z3", "--peer=cvc5", "--jobs=1", "--json", tmp_path / "out.json"]
    command = [sys.executable, "-c", without_cvc5, *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert "skipping cvc5" in done.stderr
    assert "| proofcheck | 4 of 4 | 0 |" in done.stdout
    claims = json.loads((tmp_path / "out.json").read_text())["claims"]
    assert [claim["attempts"]["z3"]["outcome"] for claim in claims] == ["decided"] * 3 + ["unsupported"]


def test_the_speed_command(tmp_path, capsys):
    assert main(["speed", "simulations", "--scale=0.002", "--json", str(tmp_path / "out.json")]) in (0, 1)
    assert "| at least 50 |" in capsys.readouterr().out
    figures = json.loads((tmp_path / "out.json").read_text())["figures"]
    assert [figure["unit"] for figure in figures] == ["times", "times", "times", "MB"]


def test_bad_input_is_named(tmp_path, capsys):
    assert main(["peers", str(tmp_path / "missing.toml")]) == 2
    assert "missing.toml" in capsys.readouterr().err
    assert main(["speed", "--json", str(tmp_path / "claims.toml")]) == 2


def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(MeasurementError, match="status 1:\nbroken"):
        Bench(tmp_path).python("-c", "raise SystemExit('broken')")


def test_generated_claims_get_the_verdicts_that_they_expect(tmp_path):
    tables = [*workloads.claims(8, seed=2), workloads.chain(2, seed=2), workloads.recurrence(2, seed=2)]
    file = workloads.write(tmp_path / "claims.toml", tables)
    assert len(tomllib.loads(file.read_text())["claim"]) == 10
    assert [str(result) for result in check_all(file, timeout=60, jobs=1) if not result] == []


def test_the_lemma_to_edit_is_there(tmp_path):
    file = Path(shutil.copy(Path(lemmas.__file__).with_name(paper.EDITED_FILE), tmp_path))
    paper.edit(tmp_path)
    assert paper.AFTER in file.read_text(encoding="utf-8")


@pytest.mark.parametrize(("experiment_for", "loop"), simulations.CASES.values(), ids=simulations.CASES)
def test_the_plain_loops_take_the_paths_of_the_simulations(experiment_for, loop):
    experiment, random = experiment_for(200), Random(3)
    *_, last = run(experiment.algorithm, experiment.problem, (np.array([random.random()]) for _ in range(200)))
    assert loop(experiment, 200, Random(3)) == pytest.approx(list(last.average[:, 0]), rel=1e-9)


@pytest.mark.parametrize(
    ("peer", "answer", "show", "given"),
    [
        (by_z3, True, "sqrt(x*y) <= (x + y)/2", ["x >= 0", "y >= 0"]),
        (by_z3, True, "x**(-3/2) <= 1/8", ["x >= 4"]),
        (by_z3, False, "0*(1/x) == 0", []),
        (by_z3, True, "T**2 >= T", []),
        (by_z3, True, "ceiling(x) - floor(x) <= 1", []),
        (by_z3, True, "Sum(Sum(a[s], (s, 1, t)), (t, 1, 2)) == 2*a[1] + a[2]", []),
        (by_z3, True, "a[2] <= 1", ["forall(a[t] <= 1, (t, 1, T))", "T >= 2"]),
        (by_sympy, True, "Sum(t, (t, 1, T)) == T*(T + 1)/2", ["T >= 1"]),
        (by_sympy, True, "Integral(exp(-x*s), (s, 0, oo)) == 1/x", ["x > 0"]),
        (by_sympy, True, "summable(1/t**2, t) and Sum(1/2**t, (t, 1, oo)) == 1", []),
        (by_sympy, False, "x**2 >= x", ["x > 0"]),
        (by_hypothesis, False, "norm(u) <= norm(v)", ["u == 3*v"]),
        (by_hypothesis, False, "E(X**2) <= E(X)**2", []),
        (by_hypothesis, False, "log(x) <= x", []),
        (by_hypothesis, False, "f(v) <= f(u) + inner(grad(f, u), v - u)", ["convex(f)"]),
        (by_hypothesis, None, "f(v) >= f(u) + inner(grad(f, u), v - u)", ["convex(f)"]),
        (by_hypothesis, None, "sqrt(x)**2 - x == 0", ["x >= 0"]),
    ],
)
def test_claims_reach_the_peers_with_their_meaning(peer, answer, show, given, monkeypatch):
    monkeypatch.setattr(by_hypothesis, "EXAMPLES", 40)
    assert peer.decide(statement(show, *given)) is answer


@pytest.mark.parametrize(
    ("answer", "show", "given"),
    [
        (True, "norm(prox(h, 2, u) - prox(h, 2, v)) <= norm(u - v)", []),
        (False, "2*norm(prox(h, 2, u) - prox(h, 2, v)) <= norm(u - v)", []),
        (None, "norm(prox(h, c, u) - prox(h, c, v)) <= norm(u - v)", ["c > 0"]),
        (False, "inner(A(u) - A(v), u - v) >= 0", ["lipschitz(A, c)", "c > 0"]),
    ],
)
def test_pepit_establishes_only_a_claim_without_parameters(answer, show, given):
    by_pepit = pytest.importorskip("benchmarks.peers.by_pepit")
    let = {"h": "convex_function", "A": "operator", "u": "vector", "v": "vector"}
    assert by_pepit.decide(read_claim("c", let=let, given=given, show=show).statement) is answer


def stand_in(claim):
    """A peer that does what the claim's variable is called."""
    match claim.variables[0].value[0]:
        case "spin":
            while True:
                pass
        case "refuse":
            raise Unsupported
        case "crash":
            raise MemoryError
        case name:
            return {"yes": True, "no": False}.get(name)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_every_ending_of_an_attempt_is_told_apart():
    endings = {"yes": "decided", "no": "wrong", "shrug": "gave up", "spin": "timeout"}
    endings |= {"refuse": "unsupported", "crash": "error"}
    asked = [Question(name, "family", statement(f"{name} > 0"), True) for name in endings]
    found = contest.attempts_by(stand_in, asked, limit=0.2, jobs=2)
    assert {question.name: attempt.outcome for question, attempt in found.items()} == endings


def test_scores_count_a_wrong_answer_as_undecided():
    asked = [Question(name, "family", statement("x > 0"), True) for name in ("first", "second")]
    attempts = [
        {US: Attempt("decided", 3), "z3": Attempt("decided", 2), "sympy": Attempt("decided", 1)},
        {US: Attempt("decided", 1), "z3": Attempt("timeout", 10), "sympy": Attempt("wrong", 0.5)},
    ]
    scores = Scores(asked, attempts, limit=10)
    assert [(scores.score(name).decided, scores.score(name).wrong) for name in (US, "sympy")] == [(2, 0), (1, 1)]
    assert (scores.score(BEST).par2, scores.ratio()) == (10.5, 2 / 10.5)
    assert scores.tables()[-1].endswith("| first | family | true | sympy | 1 | 3 |")


def test_a_sample_keeps_the_proportions():
    claim = statement("x > 0")
    population = [Question(str(i), "small" if i < 20 else "large", claim, i % 2 == 0) for i in range(100)]
    drawn = contest.sample(population, 10, seed=5)
    assert drawn == contest.sample(population, 10, seed=5) != contest.sample(population, 10, seed=6)
    assert sorted(Counter((question.family, question.is_true) for question in drawn).values()) == [1, 1, 4, 4]


def test_a_figure_is_shown_beside_its_target():
    assert Figure("steps", 12.34, "times", most=12).row()[1:4] == ["12.3 times", "at most 12", "**missed**"]
    assert [rounded(value) for value in (0, 0.001234, 100, 1234567)] == ["0", "0.00123", "100", "1,230,000"]
