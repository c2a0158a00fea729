"""Examples show that givens can be met, and the kernel accepts none for givens that cannot."""

from dataclasses import replace

import pytest
from sympy import Abs, Sum, false, oo

import proofcheck as pc
from proofcheck import Claim, E, Eq, Example, InputError, Setting, all_of, exists, forall, has_solution
from proofcheck.kernel.certificate import Proved
from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.satisfiable import left_to_meet
from proofcheck.kernel.sorts import OUTCOME
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import OMEGA, TRUE, Term, equal, function, make
from proofcheck.pipeline.run import answers, verdict
from proofcheck.refute.witness import read_witness

c, y, z = pc.reals("c y z")
t, T = pc.integers("t T")
a, w = pc.sequence("a"), pc.random_sequence("w")
X = pc.random_variable("X")
every_t, anything = (t, 1, oo), c**2 >= 0
tossed = pc.piecewise((c, pc.uniform[t] < 0.5), (-c, True))
walk = [Eq(w[0], 0), forall(Eq(w[t], w[t - 1] + tossed), every_t)]


def statement(given=(), show=anything, *, finite=False):
    return Claim("any", given=given, show=show, assume_finite=finite).problem.statement


def lemma(show, given=(), **details):
    """Each of these is true."""
    return Proved("lemma", statement(given, show, **details), "certificate")


def is_met(claim, lemmas, point):
    try:
        left = left_to_meet(claim, lemmas)
    except KernelError:
        return False
    return check_point(left, read_witness(left, point)).meets_givens


def test_conclusions_are_traded_for_givens():
    short = forall(Abs(w[t] - w[t - 1]) <= c, every_t)
    both = forall(all_of(Abs(w[t] - w[t - 1]) <= c, Abs(w[t]) <= c * t), every_t)
    lemmas = [lemma(has_solution(walk, w)), lemma(both, [walk, c > 0])]
    claim = statement([short, walk[0], T >= 2])
    assert set(left_to_meet(claim, lemmas).given) == set(statement([c > 0, T >= 2]).given)
    assert is_met(claim, lemmas, {"c": 1, "T": 2})
    assert not is_met(claim, lemmas, {"c": -1, "T": 2})


def test_an_existence_is_a_given_too():
    late = pc.eventually(a[t] > 0, t)
    assert is_met(statement([late]), [lemma(has_solution(late, a))], {})


ONES = {"c": 1, "y": 1, "z": 1}
UNSATISFIABLE = {
    "another given is about what was chosen": ([y > 1, y <= 1], [lemma(exists(y > 1, y))]),
    "two claims choose one name": ([y > 1, y < 0], [lemma(exists(y > 1, y)), lemma(exists(y < 0, y))]),
    "a later claim asks more of it": ([y > 1, y < 1], [lemma(exists(y > 1, y)), lemma(y < 1, [y < 0])]),
    "a claim's givens fail": ([c < 0, c > 0], [lemma(c < -1, [c < -2]), lemma(c < 0, [c < -1])]),
    "a claim needs its own conclusion": ([y**2 < -c**2], [lemma(y**2 < -c**2, [y**2 < -c**2])]),
    "a witness varies with the outcome": (
        [pc.almost_surely(all_of(y >= pc.uniform[1], y <= pc.uniform[1]))],
        [lemma(pc.almost_surely(exists(all_of(y >= pc.uniform[1], y <= pc.uniform[1]), y)))],
    ),
    "one side of a disjunction": ([y**2 < -c**2], [lemma(pc.any_of(y**2 < -c**2, y**2 >= -c**2))]),
    "one side of it at each index": (
        [forall(a[t] ** 2 < 0, every_t)], [lemma(forall(pc.any_of(a[t] ** 2 < 0, a[t] ** 2 >= 0), every_t))],
    ),
    "what an implication concludes": ([y**2 < -c**2], [lemma(pc.implies(y**2 < -c**2, y**2 < -c**2))]),
    "an empty range": ([y**2 < -c**2], [lemma(forall(all_of(y**2 < -c**2, a[t] > 0), (t, 1, 0)))]),
    "a shorter range": ([forall(1 / t > 0, (t, 0, oo))], [lemma(forall(all_of(1 / t > 0, t > 0), every_t))]),
    "a mean is assumed finite": ([E(1 / pc.uniform[1]) >= 0], [lemma(E(1 / pc.uniform[1]) >= 0, finite=True)]),
}  # fmt: skip


@pytest.mark.parametrize("case", UNSATISFIABLE)
def test_no_trade_meets_what_cannot_be_met(case):
    given, lemmas = UNSATISFIABLE[case]
    assert not is_met(statement(given), lemmas, ONES)


def test_a_chosen_name_is_new_to_the_conclusion():
    """Some number exceeds y, and its binder is called y too."""
    above = statement(show=exists(z > y, z)).show
    show = make("exists", Term("lambda", above.args[0].args, ("y", "real")))
    captured = Statement((show.args[0](*show.free),), TRUE)
    assert not is_met(captured, [Proved("lemma", Statement((), show), "certificate")], ONES)


def test_an_outcome_is_never_chosen():
    """That something happens at some outcome does not make it almost sure."""
    [low] = statement([pc.uniform[1] < 0.5]).given
    body = statement(show=pc.almost_surely(pc.uniform[1] < 0.5)).show.args[0].args
    show = make("exists", Term("lambda", body, (OMEGA.value[0], OUTCOME)))
    assert not is_met(Statement((low,), TRUE), [Proved("lemma", Statement((), show), "certificate")], {})


def test_two_outcomes_are_not_taken_for_one():
    def differs(outcome):
        return ~equal(make("uniform", 1, outcome), make("uniform", 1, OMEGA))

    distinct = Proved("lemma", Statement((), make("almost_surely", function(OUTCOME, differs))), "certificate")
    assert not is_met(Statement((differs(OMEGA),), TRUE), [distinct], {})


def test_a_chosen_random_variable_must_be_measurable():
    claim = statement([X > 0])
    assert is_met(claim, [lemma(has_solution(X > 0, X))], {})
    with pytest.raises(KernelError, match="`X` is measurable"):
        left_to_meet(claim, [lemma(exists(X > 0, X))])
    with pytest.raises(KernelError, match="`w` is measurable"):
        left_to_meet(statement(walk), [lemma(exists(all_of(*walk, pc.measurable(w[0], pc.history[0])), w))])


def test_the_claims_own_finite_means_must_be_met():
    assert not is_met(statement(show=E(1 / pc.uniform[1]) >= 0, finite=True), [], {})


def test_a_solvers_word_is_not_enough():
    with pytest.raises(KernelError, match="solver"):
        left_to_meet(statement([y > 1]), [replace(lemma(exists(y > 1, y)), trust="solver")])


@pytest.fixture(scope="module")
def results():
    run = Example({"c": "1/2", "T": 3})
    walking = Setting([c > 0], example=run)
    walking.claim("exists", show=has_solution(walk, w))
    short = walking.claim("short", given=walk, show=forall(w[t] <= w[t - 1] + c, every_t))
    wrong = Claim("wrong", show=has_solution(y**2 < -(c**2), y))
    claims = [
        walking.claim("later", given=short.show, show=w[1] <= w[0] + c),
        walking.claim("more", given=[walk, w[1] > 0], show=Eq(w[0], 0)),
        walking.claim("fails", given=[c > 1], show=c > 0),
        walking.claim("empty", given=walk, show=Sum(w[t] ** 2, (t, 4, T)) >= 0),
        walking.claim("contradictory", given=[c < 0], show=c > 1),
        Claim("unproved", given=[y**2 < -(c**2)], show=false, example=Example(using=wrong)),
    ]
    return {result.name: result for result in pc.check_all(claims, timeout=2, jobs=1)}


def test_an_endless_random_run_meets_the_givens(results):
    later = results["later"]
    assert (later.verdict, later.givens_satisfiable, later.cites) == ("proved", True, ())
    assert not any("example" in remark for remark in later.remarks)


@pytest.mark.parametrize(
    ("name", "outcome", "is_met", "remark"),
    [
        ("more", "proved", None, "chooses `w`, and no claim concludes `w[1] > 0`"),
        ("fails", "proved", True, "does not meet `c > 1`"),
        ("empty", "proved", None, "does not meet `T >= 4`"),
        ("contradictory", "vacuous", False, "does not meet `c < 0`"),
        ("unproved", "proved", False, "needs the claim wrong"),
    ],
)
def test_a_failed_example_is_reported_and_the_search_goes_on(results, name, outcome, is_met, remark):
    result = results[name]
    assert (result.verdict, result.givens_satisfiable) == (outcome, is_met)
    assert remark in str(result)


def test_the_cache_keeps_no_example(tmp_path):
    tied = forall(Eq(w[t], c * pc.uniform[t]), every_t)
    shown = Claim("shown", show=has_solution(tied, w))
    good, bad = Example({"c": 1}, using=shown), Example({"c": -1}, using=shown)
    for example, is_met in ((good, True), (good, True), (bad, None), (good, True), (None, None)):
        problem = Claim("uses", given=[c > 0, tied], show=c >= 0, example=example).problem
        [(_, result)] = answers([problem], verdict, timeout=1, jobs=1, cache=tmp_path)
        assert (result.verdict, result.givens_satisfiable) == ("proved", is_met)


@pytest.mark.parametrize(
    ("make_example", "cause"),
    [
        (lambda: {"c": 1}, "takes an Example"),
        (lambda: Example({c: 1}), "maps names to values"),
        (lambda: Example(using=[c > 0]), "takes claims"),
        (lambda: Example(using=Claim("square", show=c**2 >= 0).at(c=1)), "without `at`"),
        (lambda: Example({"c": [1, 2]}), "in `example`: .* is not a number"),
    ],
)
def test_bad_input_names_its_line(make_example, cause):
    with pytest.raises(InputError, match=rf"test_examples.py:\d+: .*{cause}"):
        pc.check(Claim("bad", given=[c > 0], show=c >= 0, example=make_example()), jobs=1)
