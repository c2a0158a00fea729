"""Search finds each kind of failure, writes it so that it reads back, and leaves true claims alone."""

import pytest

from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.statement import Statement
from proofcheck.language.notation import Reader
from proofcheck.pipeline.obligations import search_proof
from proofcheck.refute import Refuter
from proofcheck.refute.witness import read_witness

LET = {
    **dict.fromkeys(("T", "n"), "int"),
    **dict.fromkeys(("a", "b"), "seq"),
    **dict.fromkeys(("u", "v", "w"), "vector"),
    **dict.fromkeys(("G", "B"), "random_seq"),
    "g": "vector_seq",
    "f": "function",
    "X": "random",
    "K": "set",
    "h": "convex_function",
    "N": "norm",
    "A": "operator",
    "phi": "real_function",
}
SMOOTH = "L > 0; convex(f); smooth(f, L); minimizer(f, w)"


def claim(given, show):
    reader = Reader(LET)
    return Statement(tuple(reader.statement(part) for part in given.split(";") if part), reader.statement(show))


FALSE = {
    "at one irrational point": ("", "x**4 - 2*x**3 - x**2 + 2*x + 1 > 0"),
    "at a multiple of pi": ("0 < x < 3", "sin(x) + cos(x) < sqrt(2)"),
    "in another period": ("cos(x) == -1; x > 0", "x < 4"),
    "beyond the floats": ("x > 0", "log(x) > -900"),
    "at the root of a cubic": ("", "x**3 + x != 1"),
    "by a hair": ("", "49*x**2 - 14*x + 1 >= 1e-40"),
    "on a surface": ("x + y + z == 0; x**2 + y**2 + z**2 == 6", "x*y*z < 2"),
    "for a real function": ("phi(0) == 0; phi(1) == 1", "phi(2) == 2"),
    "far out": ("x >= 3", "log(log(x)) <= 4"),
    "after thousands of terms": ("T >= 1", "Sum(1/t, (t, 1, T)) <= 8.2"),
    "late in a recurrence": ("T >= 1; a[1] == 1/2; forall(a[t+1] == a[t] - a[t]**2, (t, 1, T))", "T*a[T] <= 0.95"),
    "in dimension four": (
        "forall(norm(g[t]) <= 1, (t, 1, T)); forall(forall(inner(g[s], g[t]) == 0, (s, 1, t - 1)), (t, 1, T))",
        "norm(Sum(g[t], (t, 1, T)))**2 <= 3",
    ),
    "through a rare outcome": ("E(X) == 0; E(X**2) == 1", "E(X**4) <= 1000"),
    "for a worst-case function": (f"{SMOOTH}; v == u - grad(f, u)/L", "f(v) - f(w) <= 0.166*L*norm(u - w)**2"),
    "for a nonconvex table": (
        "smooth(f, 1); v == u - grad(f, u); norm(grad(f, v)) >= 1; norm(grad(f, u)) >= 1",
        "f(u) - f(v) >= 0.76",
    ),
    "under a recurrence without end": (
        "T >= 1; b[0] > 0; forall(b[t] == sqrt(b[t-1]**2 + a[t]**2), (t, 1, oo))",
        "Sum(a[t]**2/b[t-1], (t, 1, T)) <= 2*b[T]",
    ),
    "when a random step size leaves a conditional mean": (
        "T >= 1; B[0] == 1; forall(measurable(G[t], history[t]) and E(G[t], given=history[t-1]) == 0, (t, 1, oo));"
        "forall(B[t] == sqrt(B[t-1]**2 + G[t]**2), (t, 1, oo))",
        "E(G[T]/B[T], given=history[T-1]) == 0",
    ),
}

TRUE = {
    "tight everywhere": ("x > 0; y > 0", "(sqrt(x) + sqrt(y))**2 == x + y + 2*sqrt(x*y)"),
    "lost in rounding": ("x >= 1e20", "sqrt(x + 1) > sqrt(x)"),
    "overflowing": ("x >= 800", "exp(x + 1)/exp(x) < 3"),
    "tight for a function": (f"{SMOOTH}; v == u - grad(f, u)/L", "f(v) - f(w) <= L*norm(u - w)**2/6"),
    "tight in a mean": ("X >= 0; x > 0", "P(X >= x) <= E(X)/x"),
    "guarded": ("", "x <= 0 or log(x) <= x - 1"),
}


@pytest.mark.parametrize("kind", FALSE)
def test_a_false_claim_is_refuted_and_its_counterexample_reads_back(kind):
    statement = claim(*FALSE[kind])
    found = Refuter(statement).search(30)
    assert found.verdict == "refuted"
    assert Refuter(statement, found.counterexample).search(0).verdict == "refuted"


@pytest.mark.parametrize("kind", TRUE)
def test_a_true_claim_only_gathers_samples(kind):
    statement = claim(*TRUE[kind])
    refuter = Refuter(statement)
    assert refuter.search(0.1) is None
    assert refuter.cross_check(0.1) is None
    assert refuter.givens_satisfiable
    assert check_point(statement, read_witness(statement, refuter.example)).meets_givens


@pytest.mark.parametrize(
    ("show", "name", "formula"),
    [
        ("member(u, K)", "K", "norm(x) <= 4.9"),
        ("member(u, K)", "K", "abs(coordinate(x, 1)) <= 3 and abs(coordinate(x, 2) - 1) <= 2"),
        ("member(u, K)", "K", "coordinate(x, 1) >= 4 and coordinate(x, 2) >= 1"),
        ("h(u) != 5", "h", "norm(x)"),
        ("norm(u, N)**2 != 37", "N", "sqrt(norm(x)**2 + coordinate(x, 1)*coordinate(x, 2))"),
    ],
)
def test_a_witness_gives_a_member_of_a_family_by_its_formula(show, name, formula):
    assert Refuter(claim("", show), {name: formula, "u": ["3", "4"]}).search(0).verdict == "refuted"


def test_an_operator_may_jump():
    given = "forall(A(p) == 0 or A(p) == p, (p, vector)); A(u) == u; norm(u) > 0"
    found = Refuter(claim(given, "A(v) == v"), prove=search_proof).search(5)
    assert "Piecewise" in found.counterexample["A"][0]


def test_samples_are_built_to_meet_equations():
    refuter = Refuter(claim("x**2 + y**2 == 3; z*x == 1", "x*y <= 2"))
    assert refuter.search(0.05) is None
    assert refuter.samples > 50
    assert 0 < refuter.smallest_slack < 0.5


def test_an_undefined_point_is_found_at_an_irrational_pole():
    found = Refuter(claim("x > 0", "1/(x**2 - 5)**2 > 0")).search(30)
    assert (found.verdict, found.counterexample) == ("undefined", {"x": "sqrt(5)"})


def test_refuted_is_preferred_to_undefined():
    assert Refuter(claim("", "1/x > 0")).search(30).verdict == "refuted"


def test_numbers_and_lengths_are_shrunk():
    found = Refuter(claim("forall(0 <= a[t] <= 1, (t, 1, T))", "Sum(a[t], (t, 1, T)) <= 10")).search(30)
    assert found.counterexample["T"] == "11"
    assert all(len(value) <= 3 for value in found.counterexample["a"].values())


def test_a_search_in_slices_finds_what_one_long_search_does():
    statement = claim("T >= 1; 0 < x < 1", "Sum(x**t, (t, 1, T)) <= 30")
    sliced = Refuter(statement)
    while (found := sliced.search(0.001)) is None:
        assert not sliced.exhausted
    assert found == Refuter(statement).search(30)


@pytest.mark.parametrize("show", ["Sup(-y**2, (y, real)) <= x", "E(uniform[1]) == x"])
def test_what_cannot_be_evaluated_gives_no_samples(show):
    refuter = Refuter(claim("", show))
    assert refuter.search(30) is None
    assert (refuter.exhausted, refuter.samples, refuter.givens_satisfiable) == (True, 0, None)


def test_contradictory_givens_are_never_met():
    refuter = Refuter(claim("x + y >= 1 + 1e-30; x + y <= 1", "x == y"))
    assert refuter.search(0.1) is None
    assert (refuter.givens_satisfiable, refuter.example) == (None, None)
    assert refuter.work > 0


@pytest.mark.parametrize(
    ("given", "show", "names"),
    [
        ("x > 0", "forall(y**2 + 1 >= x*y, (y, real))", "x y"),
        ("x == 1", "implies(x > 0, forall(forall(x + y > 0, (y, real)), (x, real)))", "x x_1 y"),
        ("", "forall(norm(p + u) >= norm(u), (p, vector))", "p u"),
        ("L > 0; smooth(f, L); forall(norm(grad(f, p)) <= L, (p, vector))", "L >= 1", "L f"),
        ("minimizer(f, w); forall(f(p) > 2, (p, vector))", "x > 0", "f w x"),
    ],
)
def test_a_quantifier_over_reals_or_vectors_need_not_stop_a_refutation(given, show, names):
    found = Refuter(claim(given, show), prove=search_proof).search(5)
    assert (found.verdict, sorted(found.counterexample)) == ("refuted", names.split())


@pytest.mark.parametrize(
    "given",
    [
        "convex(f); exists(x < 1 and not convex(f) and forall(not smooth(f, y), (y, real)), (x, real))",
        "forall(y < 1 or smooth(f, y), (y, real))",
        "forall(y != 1 or forall(f(p) == y*norm(p)**2, (p, vector)), (y, real))",
    ],
)
def test_what_is_said_of_a_function_may_depend_on_a_quantified_number(given):
    refuter = Refuter(claim(given, "f(u) <= f(u) + x**2"))
    assert refuter.search(0.01) is None
    assert refuter.work > 0


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("x == 0", "forall(x**2 + y**2 >= 2*x*y, (y, real))"),
        ("", "implies(forall(y**2 >= x, (y, real)), x <= 0)"),
        ("forall(y**2 >= x, (y, real))", "x <= 0"),
        ("forall(f(p) >= x, (p, vector)); f(u) <= 1", "x <= 1"),
        ("forall(f(p/x) >= 0, (p, vector))", "x != 0"),
        ("forall(f(p) + 0/norm(p) >= 0, (p, vector))", "False"),
        ("forall(f(p) >= 0, (p, vector)); f(u/x) >= 0", "x != 0"),
        ("forall(f(p) >= 0, (p, vector)); smooth(f, L)", "L >= 0"),
        ("forall(f(p) <= 1, (p, vector)); strongly_convex(f, m)", "m <= 0"),
        ("not forall(f(p) >= 0, (p, vector)); convex(f); minimizer(f, w); f(w) == x", "x < 0"),
    ],
)
def test_a_special_case_of_a_true_claim_is_true(given, show):
    assert Refuter(claim(given, show), prove=search_proof).search(0.05) is None
