"""The minimum and the maximum over a range, from reading to verdict."""

import pytest
from proving import statement_of, trust

import proofcheck as pc
from proofcheck.kernel.confirm import check_point
from proofcheck.language.errors import InputError
from proofcheck.language.notation import parse
from proofcheck.language.translate import Translator
from proofcheck.refute import Refuter
from proofcheck.refute.witness import read_witness

LET = {"N": "int", "k": "int", "a": "seq", "b": "seq", "v": "seq", "g": "seq", "X": "random_seq", "F": "field_seq"}
LEAST, MOST, TOTAL = (f"{name}(a[j], (j, 1, N))" for name in ("Min", "Max", "Sum"))
WEIGHTED = f"{LEAST} <= Sum(b[j]*a[j], (j, 1, N))/Sum(b[j], (j, 1, N))"


def claim(givens, show):
    return statement_of(f"N >= 1; {givens}", show, **LET)


TRUE = {
    "one term": ("1 <= k <= N", f"{LEAST} <= a[k]"),
    "weighted mean": ("forall(b[j] > 0, (j, 1, N))", WEIGHTED),
    "sum of squares": ("c >= 0; Sum(a[j]**2, (j, 1, N)) <= c", "Min(abs(a[j]), (j, 1, N)) <= sqrt(c/N)"),
    "best step of a descent": ("forall(v[j + 1] <= v[j] - a[j], (j, 1, N)); v[N + 1] >= 0", f"{LEAST} <= v[1]/N"),
    "best one given": (f"forall(a[k] <= a[j], (j, 1, N)); {TOTAL} <= c", "a[k] <= c/N"),
    "some index": (f"{TOTAL} <= c", "exists(a[j] <= c/N, (j, 1, N))"),
    "place of a given one": (f"{MOST} > c", "exists(a[j] > c, (j, 1, N))"),
    "scaling": ("c <= 0", f"Min(c*a[j], (j, 1, N)) == c*{MOST}"),
    "one more term": ("", f"Max(a[j], (j, 1, N + 1)) == max({MOST}, a[N + 1])"),
    "part of a given one": (f"N >= 2; {MOST} <= c", "Max(a[j], (j, 2, N)) <= c"),
    "running maximum": ("forall(a[j] > 0, (j, 1, N))", "Sum(a[j]/Max(a[i], (i, 1, j)), (j, 1, N)) <= N"),
    "recurrence": ("v[1] == a[1]; forall(v[j + 1] == (v[j] + a[j + 1])/2, (j, 1, N))", f"v[N] <= {MOST}"),
    "nested": ("k >= 1", "Max(g[i, j], (i, 1, k), (j, 1, N)) == Max(g[i, j], (j, 1, N), (i, 1, k))"),
    "measurable": ("forall(measurable(X[j], F[0]), (j, 1, N))", "measurable(Max(X[j], (j, 1, N)), F[0])"),
    "finite mean": ("forall(integrable(X[j]), (j, 1, N))", "integrable(Min(X[j], (j, 1, N)))"),
    "sum of means": ("Sum(E(X[j]), (j, 1, N)) <= c", "E(Min(X[j], (j, 1, N))) <= c/N"),
    "mean of a sum": ("E(Sum(X[j], (j, 1, N))) <= c", "E(Min(X[j], (j, 1, N))) <= c/N"),
    "mean of a maximum": ("forall(E(X[j]**2) <= c, (j, 1, N))", "E(Max(X[j]**2, (j, 1, N))) <= N*c"),
}

FALSE = {
    "weights of either sign": ("Sum(b[j], (j, 1, N)) > 0", WEIGHTED, "refuted"),
    "terms of either sign": ("", f"{MOST} <= {TOTAL}", "refuted"),
    "mean of a maximum": ("", "E(Max(X[j], (j, 1, N))) <= Max(E(X[j]), (j, 1, N))", "refuted"),
    "long range": ("", "Max(log(j), (j, 1, N)) <= 6", "refuted"),
    "empty range": ("", "Min(a[j]**2, (j, 2, N)) >= 0", "undefined"),
    "term that is not the least": ("", "Min(1/(j - 2)**2, (j, 1, N)) <= 1", "undefined"),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_is_certified(name):
    assert trust(claim(*TRUE[name])) == "certificate"


@pytest.mark.parametrize("name", FALSE)
def test_false_claim_has_a_counterexample_and_no_proof(name):
    *texts, verdict = FALSE[name]
    assert Refuter(claim(*texts)).search(20).verdict == verdict
    assert trust(claim(*texts), seconds=0.1) is None


def test_extrema_that_start_alike_keep_their_own_values():
    statement = claim("", "Sum(Max(a[i], (i, 1, j)), (j, 1, N)) <= Sum(Min(a[i], (i, 1, j)), (j, 1, N))")
    point = read_witness(statement, {"N": "3", "a": {"1": "-2", "2": "-1", "3": "-4"}})
    assert check_point(statement, point).failure.sides == ("-4", "-8")


def test_python_and_text_give_one_term():
    g, (i, j, N) = pc.sequence("g"), pc.integers("i j N")
    term = Translator().term(pc.maximum(pc.minimum(g[i, j], (i, 1, j)), (j, 1, N)))
    assert term is parse("Max(min(g[i, j], (i, 1, j)), (j, 1, N))", LET)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: pc.minimum(*pc.reals("x y")), "with a name and both bounds"),
        (lambda: parse("Min(a[j], (j, 1, oo))", LET), "only a sum of numbers can run to oo"),
        (lambda: parse("Max(j*u, (j, 1, 3))", {"u": "vector"}), "no maximum of"),
    ],
)
def test_a_bad_extremum_is_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()
