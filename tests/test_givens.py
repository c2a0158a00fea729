"""Anything follows from contradictory givens, so a proof comes with a point that meets them, or says it has none."""

from dataclasses import replace

import pytest
from proving import judged, problem_of, really

from proofcheck.kernel.certificate import replay
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import FALSE
from proofcheck.pipeline.cache import Cache
from proofcheck.pipeline.search import Survey
from proofcheck.pipeline.tasks import Finding
from proofcheck.pipeline.vacuity import absurdity_prover

LET = {"f": "function", "n": "int", "k": "int", "a": "seq", "X": "random"} | dict.fromkeys("uvw", "vector")
EASY = "c**2 >= 0"
CONTRADICTORY = [
    "smooth(f, L); strongly_convex(f, m); m > L; norm(grad(f, u) - grad(f, v)) > 0",
    "smooth(f, 1); norm(u - v) <= 1; norm(grad(f, u) - grad(f, v)) >= 2",
    "convex(f); grad(f, u) == 0; f(v) < f(u)",
    "strongly_convex(f, 1); minimizer(f, u); minimizer(f, v); norm(u - v) >= 1",
    "norm(u) <= 1; norm(v) <= 2; inner(u, v) >= 3",
    "norm(u - v) < 1; norm(v - w) < 1; norm(u - w) >= 2",
    "x > 0; y > 0; x + y <= 2; x*y > 1",
    "x**4 + y**4 + 1 < 2*x*y - x**2*y**2",
    "x > 0; log(x) > x - 1",
    "exp(x) + exp(-x) < 2",
    "0 < q < 1; n >= 1; q**n >= 1",
    "2*n == 2*k + 1",
    "n >= 1; forall(a[t] >= 1, (t, 1, n)); Sum(a[t], (t, 1, n)) < n",
    "n >= 1; a[0] == 1; forall(a[t + 1] >= 2*a[t], (t, 0, oo)); a[n] <= 0",
    "E(X) == 2; E(X**2) <= 3",
    "X >= 0; E(X) <= 1; P(X >= 4) >= 1/2",
]


@pytest.mark.parametrize("givens", CONTRADICTORY)
def test_contradictory_givens_prove_nothing(givens):
    result = judged(problem_of(givens, EASY, **LET), really).result
    assert (result.verdict, result.givens_satisfiable, result.reason) == ("vacuous", False, None)
    assert replay(result.certificate)[-1].statement.given == result.problem.statement.given


ONLY_AT_THE_ORIGIN = [
    "smooth(f, 1); strongly_convex(f, 2)",
    "smooth(f, L); strongly_convex(f, m); m > L; minimizer(f, u)",
    "strongly_convex(f, 1/10); forall(norm(grad(f, p))**2 <= 100, (p, vector))",
    "0 < m < 1; strongly_convex(f, m); forall(norm(grad(f, p)) < 3*B, (p, vector))",
    "forall(norm(p) <= R, (p, vector))",
]


@pytest.mark.parametrize("givens", ONLY_AT_THE_ORIGIN)
def test_givens_that_only_the_zero_space_meets_are_contradictory(givens):
    problem = problem_of(givens, EASY, **LET)
    result = judged(problem, really).result
    assert (result.verdict, result.trust, result.givens_satisfiable) == ("vacuous", "certificate", False)
    assert replay(result.certificate)[-1].statement == Statement(problem.statement.given, FALSE)


@pytest.mark.parametrize("givens", ["smooth(f, 2); strongly_convex(f, 2)", "forall(inner(p, u) <= 1, (p, vector))"])
def test_givens_that_a_line_meets_are_not_contradicted(givens):
    theorem = absurdity_prover(problem_of(givens, EASY, **LET).statement.given).search(0.15)
    assert theorem is None


def briefly(task):
    return really(replace(task, share=0.01) if isinstance(task, Survey) else task)


@pytest.mark.parametrize(
    ("givens", "show", "caveat"),
    [
        ("x + exp(x) == 3", "x < 3", "no point is known to meet the givens"),
        ("forall(1 < a[t] < 0, (t, 1, n))", EASY, "no point is known to meet the givens with the ranges not empty"),
        ("n <= 0", "Sum(a[t], (t, 1, n)) == 0", "no point is known to meet the givens with the ranges not empty"),
        ("forall(0 < a[t] < 1, (t, 1, n))", EASY, None),
        ("x > 0", "Sum(a[t], (t, n + 1, n)) < x", None),
    ],
)
def test_a_proof_without_a_point_says_so_on_its_own_line_with_or_without_a_cache(givens, show, caveat, tmp_path):
    for _ in range(2):
        result = judged(problem_of(givens, show, **LET), briefly, Cache(tmp_path)).result
        assert (result.verdict, result.givens_satisfiable) == ("proved", None if caveat else True)
        assert result.to_json().get("caveat") == caveat
        assert str(result).splitlines()[0].partition("  but ")[2] == (caveat or "")


@pytest.mark.parametrize("is_survey", [False, True])
def test_a_verdict_that_the_clock_cut_short_says_so_and_is_not_kept(is_survey, tmp_path):
    def slowly(task):
        return Finding(cut_short=True) if isinstance(task, Survey) == is_survey else really(task)

    problem, cache = problem_of("x > 1; x**3 < x", EASY), Cache(tmp_path)
    result = judged(problem, slowly, cache).result
    assert (result.verdict, result.to_json()["cut_short"]) == ("proved" if is_survey else "unknown", True)
    assert str(result).splitlines()[0].endswith("cut short by the clock")
    result = judged(problem, really, cache).result
    assert (result.verdict, result.cut_short) == ("vacuous", False)
