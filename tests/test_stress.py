"""A seeded slice of the long run, and that the run would notice a wrong verdict."""

import json
import subprocess
import sys
from itertools import islice
from random import Random

import pytest

from proofcheck.kernel import rules
from proofcheck.kernel.theories import THEORIES
from proofcheck.language.claim_file import read_claim_file
from proofcheck.prove import Hints, Prover
from proofcheck.refute import Refuter
from stress import ROOT
from stress.alterations import ALTERATIONS
from stress.claims import Claim
from stress.floats.opinions import at_counterexample, sampled
from stress.forgeries import try_forgeries
from stress.generation import LABELS, PATTERNS, claims, from_pattern
from stress.near_misses import SLIPS
from stress.solver_oracle import counterexample_query, is_impossible
from stress.tally import CERTIFICATES, CLAIMS, FLOATS, SOLVER, Tally
from stress.trials import Trial, try_claim
from stress.unsound import CHANGES


def run(folder):
    options = ["--claims", "200", "--certificates", "400", "--log", folder / "log", "--export", folder / "claims.toml"]
    command = [sys.executable, "-m", "stress", "run", *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_a_slice_finds_no_fault_and_resumes_from_its_log(tmp_path):
    first = run(tmp_path)
    assert first.returncode == 0, first.stdout + first.stderr
    batch = json.loads((tmp_path / "log").read_text())
    tally = Tally(**batch["tally"])
    verdicts = tally.totals(CLAIMS)
    assert (verdicts.total(), tally.counts[CLAIMS].keys()) == (200, PATTERNS.keys())
    assert min(verdicts["proved"], verdicts["refuted"], tally.totals(FLOATS)["both true"]) > 20
    assert tally.totals(SOLVER).total() > 5
    assert (tally.totals(CERTIFICATES).total(), tally.counts[CERTIFICATES].keys()) == (400, ALTERATIONS.keys())
    assert len(read_claim_file(tmp_path / "claims.toml")) == 200 - verdicts["undecided"]

    batch["tally"]["faults"] = [["its cause", "its reproduction"]]
    (tmp_path / "log").write_text(json.dumps(batch) + "\n")
    resumed = run(tmp_path)
    assert resumed.returncode == 1
    assert "FAULT: its cause\nits reproduction" in resumed.stdout


def test_a_seed_fixes_a_stream_of_distinct_claims():
    stream = list(islice(claims(1), 2000))
    assert stream == list(islice(claims(1), 2000)) != list(islice(claims(2), 2000))
    assert len({claim.content for claim in stream}) == 2000
    assert all(any(any(slip(claim)) for claim in stream) for slip in SLIPS.values())


@pytest.mark.parametrize("family", PATTERNS)
def test_every_pattern_gives_a_claim(family):
    for label, pattern in PATTERNS[family]:
        assert label in LABELS
        assert from_pattern(family, label, pattern, Random(pattern)).read().show.sort == "bool"


@pytest.mark.parametrize(
    ("given", "show", "is_true"),
    [
        ((), "x/x == 1", False),
        ((), "x == 0 or x/x == 1", True),
        ((), "implies(0 < x < 1/x, x < 1)", True),
        (("1/x < 5",), "x != 0", True),
        (("n > 0",), "n >= 1", True),
        (("x > 0",), "x >= 1", False),
        ((), "floor(x) <= x <= ceiling(x) and 0.1 + 0.2 == 0.3", True),
    ],
)
def test_z3_is_asked_what_the_claim_means(given, show, is_true):
    assert is_impossible(counterexample_query(Claim("algebra", given, show))) is is_true


@pytest.mark.parametrize(
    ("given", "show", "is_true"),
    [
        (("member(u, S)",), "norm(project(S, v) - u) <= norm(v - u)", True),
        ((), "norm(project(S, u)) <= norm(u)", False),
        (("x > 0",), "phi(prox(phi, x, u)) <= phi(u)", True),
        (("x >= 0",), "phi(prox(phi, x - x, u)) <= phi(u)", False),
        (("monotone(Op)",), "inner(Op(u) - Op(v), u - v) >= 0", True),
        ((), "dual_norm(u, Nn) == norm(u, Nn)", False),
        ((), "A @ B == B @ A", False),
        (("uniform_on(I, 1, 4)",), "E(I) == 5/2", True),
        ((), "Sum(1/t**2, (t, 1, oo)) < 1.65", True),
        ((), "Sum(1/t**2, (t, 1, oo)) < 1.643", False),
        ((), "summable((-1)**t/t, t)", False),
        ((), "Integral(1/tau**2, (tau, -1, 1)) < 0", False),
        ((), "0.1 + 0.2 <= 0.3", None),
        (("forall(Op(o) == o, (o, vector))",), "Op(u) == u", None),
    ],
)
def test_numpy_is_asked_what_the_claim_means(given, show, is_true):
    opinions = {sampled(Claim("", given, show), Random(seed))[0] for seed in range(3)}
    assert (False not in opinions and max(opinions, key=bool)) is is_true


@pytest.mark.parametrize(
    ("u", "verdict", "agrees"), [(2, "refuted", True), (2, "undefined", False), (3, "refuted", False)]
)
def test_numpy_works_through_a_counterexample(u, verdict, agrees):
    claim = Claim("", ("member(u, S)",), "norm(A @ Op(u)) < 1")
    point = {"S": "x <= 2", "u": [str(u)], "A": [["1/2"]], "Op": ["x + 1"]}
    assert at_counterexample(claim, point, verdict) is agrees


def test_a_refutation_of_what_is_true_by_construction_is_a_fault(monkeypatch):
    monkeypatch.setattr("stress.trials.TO_REFUTE", 2)
    tally = Tally()
    try_claim(Claim("algebra", (), "x > 0", is_true=True), Random(0), tally)
    [(cause, reproduction)] = tally.faults
    assert "is refuted" in cause
    assert 'show = "x > 0"' in reproduction


def test_a_rule_that_accepts_anything_is_a_fault(monkeypatch):
    tally, random = Tally(), Random(0)
    true, false = (Claim("algebra", (given,), "x + y**2 > 0") for given in ("x > 0", "x >= 0"))
    trials = [
        Trial(true, true.read(), theorem=Prover(true.read(), Hints()).search(20)),
        Trial(false, false.read(), falsity=Refuter(false.read()).search(20)),
    ]
    monkeypatch.setattr(rules, "satisfiable", lambda _: False)
    monkeypatch.setattr(rules, "_deduce", rules._deduce.__wrapped__)  # or later tests would inherit its results
    try_forgeries(trials, 150, random, tally)
    causes = [cause for cause, _ in tally.faults]
    assert any("accepts a statement that is refuted" in cause for cause in causes)
    assert any("under -O" in cause for cause in causes)  # where the rule is intact


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: change.name)
def test_an_unsound_change_still_applies(change):
    assert compile(change.changed_source(), change.file, "exec")
    assert change.family in ("", *PATTERNS)


def test_each_theory_has_an_unsound_change():
    assert {f"theories/{name}" for name in THEORIES} <= {change.file for change in CHANGES}
