import json
from dataclasses import replace

import pytest
from proving import judged, really
from sympy import Eq, Rational, false, sqrt

from proofcheck import Claim, E, Setting, at_most, check, check_all, equals, random_variable, reals
from proofcheck.kernel.certificate import replay, write_proof
from proofcheck.kernel.rules import assume, solver
from proofcheck.pipeline.cache import Cache, Record, fingerprint, identity, label
from proofcheck.pipeline.search import Search
from proofcheck.pipeline.tasks import Finding, Proof
from proofcheck.prove import Hints, Prover
from proofcheck.report.result import exit_status

x, y = reals("x y")
X = random_variable("X")
positive = Setting([x > 0, y > 0])

square = Claim("square", show=2 * x * y <= x**2 + y**2)
wrong = Claim("wrong", show=3 * x * y <= x**2 + y**2)
CLAIMS = [
    square,
    wrong,
    Claim("pole", show=1 / x**2 >= 0),
    Claim("empty", given=[x > 1, x < 0], show=y > 0),
    Claim("empty and true", given=[x > 1, x < 0], show=x > 0),
    Claim("absurd", given=[x > 1, x < 0], show=false),
    Claim("mean", given=[X >= 1], show=E(X) >= 0),
    Claim("rare", show=(x - 12345) ** 2 >= 1, witness={"x": "12345"}),
    positive.derive("sound", 4 * x * y, equals((x + y) ** 2 - (x - y) ** 2), at_most((x + y) ** 2), using=square),
    positive.derive("slip", x * y, at_most(x**2 + y**2), at_most(x**2), at_most((x + y) ** 2)),
    Claim("leaning", given=[Eq(x, y)], show=3 * x * y <= x**2 + y**2, using=wrong),
]


@pytest.fixture(scope="module")
def results():
    return {result.name: result for result in check_all(CLAIMS, timeout=30, jobs=1)}


def test_verdicts(results):
    assert {name: (result.verdict, result.givens_satisfiable) for name, result in results.items()} == {
        "square": ("proved", True),
        "wrong": ("refuted", True),
        "pole": ("undefined", True),
        "empty": ("vacuous", False),
        "empty and true": ("vacuous", False),
        "absurd": ("proved", False),
        "mean": ("proved", True),
        "rare": ("refuted", True),
        "sound": ("proved", True),
        "slip": ("refuted", True),
        "leaning": ("refuted", True),
    }


def test_a_counterexample_is_exact_and_comes_with_both_sides(results):
    point, sides = results["wrong"].counterexample, results["wrong"].sides
    a, b = Rational(point["x"]), Rational(point["y"])
    assert Rational(sides[0]) == 3 * a * b > a**2 + b**2 == Rational(sides[1])
    assert results["rare"].counterexample == {"x": "12345"}
    assert (results["rare"].comparison, results["rare"].sides) == ("(x - 12345)**2 >= 1", ("0", "1"))


def test_a_false_step_is_named_and_is_not_used_later(results):
    slip = results["slip"]
    assert (slip.failed_step, [step.verdict for step in slip.steps]) == (2, ["proved", "refuted", "proved"])
    assert (slip.trust, slip.certificate) == (None, None)
    assert f"test_pipeline.py:{slip.steps[1].location.line}) is false" in str(slip)


def test_certificates_replay_to_the_claim(results):
    assert replay(results["sound"].certificate)[-1].statement == CLAIMS[8].problem.statement
    assert results["empty"].trust == "certificate"


def test_finite_expectations_are_listed(results):
    assert results["mean"].to_json()["assumes"] == ["E(X) is finite"]


def test_exit_status_and_truth_value(results):
    proved, refuted = results["square"], results["wrong"]
    tested = replace(proved, verdict="tested")
    assert [exit_status(some) for some in ([proved], [proved, tested], [tested, refuted])] == [0, 3, 1]
    assert exit_status([replace(refuted, expect="refuted")]) == 0
    assert exit_status([replace(proved, expect="refuted")]) == 1
    assert (bool(proved), bool(tested), bool(refuted)) == (True, False, False)


def test_check_gives_one_result():
    assert check(Claim("root", given=[x >= 0], show=sqrt(x) <= x)).verdict == "refuted"


def proposing(theorem, steps=(), citations=()):
    proof = Proof(json.dumps(write_proof(theorem)), frozenset(steps), frozenset(citations), theorem.rule == "solver")
    return Finding(proof=proof, samples=5)


def test_a_search_that_lies_gets_no_verdict():
    result = judged(wrong, lambda task: proposing(assume(task.statement.goal))).result
    assert (result.verdict, result.trust) == ("unknown", None)
    assert "kernel rejected" in result.reason


@pytest.mark.parametrize(("admitted", "verdict"), [(True, "tested"), (False, "unknown")])
def test_a_proof_from_an_unproved_step_is_at_best_tested(admitted, verdict):
    def search(task):
        if not task.hints.steps or not task.prove:
            return Finding(samples=7)
        return proposing(assume(task.statement.goal), steps=[0] * admitted)

    result = judged(Claim("c", steps=[x > 0], show=x > 0), search).result
    assert (result.verdict, result.conclusion.verdict, result.certificate) == (verdict, verdict, None)
    assert ("step 1" if admitted else "kernel rejected") in result.conclusion.reason


def test_trust_is_inherited_from_cited_claims():
    lemma = Claim("lemma", show=sqrt(2) + sqrt(3) < sqrt(10))
    claim = Claim("claim", show=lemma.show, using=lemma)

    def searching(for_lemma):
        return lambda task: proposing(assume(task.statement.goal), (), [0]) if task.hints.citations else for_lemma(task)

    on_solver = judged(claim, searching(lambda task: proposing(solver(task.statement.goal, "z3")))).result
    assert (on_solver.verdict, on_solver.trust) == ("proved", "solver")
    assert [proved.name for proved in replay(on_solver.certificate)] == ["lemma", "claim"]
    unproved = judged(claim, searching(lambda task: Finding())).result
    assert (unproved.verdict, unproved.reason) == ("tested", "it follows from the claim lemma, which is unknown")


def report(result):
    return result.verdict, result.trust, result.givens_satisfiable, result.cites, result.certificate


def test_an_unchanged_claim_is_replayed_and_not_searched(tmp_path):
    cache = Cache(tmp_path / "cache")
    claim = Claim("citing", given=[x > 1], steps=[x > 0], show=2 * x * y <= x**2 + y**2 + x, using=square)
    first = judged(claim, really, cache).result
    assert report(judged(claim, lambda _: pytest.fail("searched again"), cache).result) == report(first)
    assert report(first)[:3] == ("proved", "certificate", True)


def test_after_an_edit_only_the_changed_line_is_searched(tmp_path, monkeypatch):
    cache, searched, search = Cache(tmp_path), [], Prover.search
    judged(Claim("c", given=[x > 1], steps=[x**2 > x], show=x**2 > 1), really, cache)
    monkeypatch.setattr(
        Prover, "search", lambda self, *limits: searched.append(self.remaining) or search(self, *limits)
    )
    edited = Claim("c", given=[x > 1], steps=[x**2 > x], show=x**2 + y**2 > 1)
    assert judged(edited, really, cache).result.verdict == "proved"
    assert set(searched) == {edited.problem.statement.show}


def test_a_proof_is_not_recalled_for_a_search_that_might_not_find_it(tmp_path):
    cache = Cache(tmp_path)
    judged(Claim("c", given=[x > 1], show=x**2 > 1), really, cache)
    edited = Claim("c", given=[x > 1, y > 0], show=x**2 > 1)
    assert judged(edited, lambda task: really(replace(task, share=0)), cache).result.verdict == "unknown"


@pytest.mark.parametrize("forge", [assume, lambda goal: solver(goal, "z3"), None])
def test_an_edited_cache_gives_no_verdict(tmp_path, forge):
    cache, statement = Cache(tmp_path), wrong.problem.statement
    rows = proposing(forge(statement.goal)).proof.rows if forge else "{"
    search = identity(Search(statement, Hints(), 30))
    cache.keep(wrong.problem, Record({label(statement.show): rows}, fingerprint(wrong.problem, 30), searches=(search,)))
    assert judged(wrong, really, cache).result.verdict == "refuted"


def test_a_cached_point_is_confirmed_again(tmp_path):
    cache, empty = Cache(tmp_path), CLAIMS[4]
    judged(empty, really, cache)
    certified = fingerprint(empty.problem, 30)
    cache.keep(empty.problem, replace(cache.recall(empty.problem), certified=certified, example={"x": "2"}))
    assert report(judged(empty, really, cache).result)[:3] == ("vacuous", "certificate", False)


@pytest.mark.parametrize("content", [b"", b"{", b"[1, 2, 3, 4]", b'[["a"], "", [], null]', b"\xff"])
def test_a_damaged_cache_is_passed_over(tmp_path, content):
    judged(square, really, Cache(tmp_path))
    [file] = tmp_path.glob("*.jsonl")
    file.write_bytes(content)
    assert judged(square, really, Cache(tmp_path)).result.verdict == "proved"


def test_a_long_derivation_can_use_an_early_step():
    steps = [x * y <= (x**2 + y**2) / 2, *(x**2 + k >= 0 for k in range(1, 30))]

    def search(task):
        if not task.hints.steps or task.statement.show != claim.problem.statement.show:
            return really(task)
        offered = task.hints.steps[0] is claim.problem.steps[0].show
        return proposing(assume(task.statement.goal), steps=[0]) if offered and task.refute else Finding()

    claim = Claim("long", steps=steps, show=2 * x * y <= x**2 + y**2)
    assert judged(claim, search).result.verdict == "proved"


def test_the_counterexample_search_outlives_a_crash_in_proof_search():
    def search(task):
        return Finding(troubles=["crashed"], worker_lost=True) if task.prove else really(task)

    assert judged(wrong, search).result.verdict == "refuted"


def test_a_claim_that_is_not_proved_is_tested_on_samples(monkeypatch):
    monkeypatch.setattr(Prover, "search", lambda *_: 1 / 0)
    result = judged(square, lambda task: really(replace(task, share=0.03))).result
    assert (result.verdict, result.trust) == ("tested", None)
    assert result.samples > 0
    assert result.smallest_slack >= 0
    assert "ZeroDivisionError" in result.reason
