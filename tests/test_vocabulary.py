import inspect

import pytest
import sympy
from sympy import (
    Abs,
    Eq,
    IndexedBase,
    Max,
    Ne,
    Or,
    Piecewise,
    Product,
    Rational,
    Sum,
    Symbol,
    exp,
    floor,
    log,
    oo,
    sqrt,
)

import proofcheck as pc
from proofcheck import Claim, E, InputError, P, Setting, forall
from proofcheck.kernel.normal import normal
from proofcheck.kernel.printing import text
from proofcheck.language.notation import parse

x, y = pc.reals("x y")
s, t, T = pc.integers("s t T")
u, f, a = pc.vector("u"), pc.function("f"), pc.sequence("a")
X, g, F = pc.random_variable("X"), pc.random_vector_sequence("g"), pc.filtration("F")
LET = {"T": "int", "u": "vector", "f": "function", "a": "seq", "X": "random", "g": "random_vector_seq"}
LET |= {"F": "filtration"}
gap = pc.define("gap", f(g[t]) - f(u), t)


def shown(statement):
    return Claim("c", show=statement).problem.statement


@pytest.mark.parametrize(
    ("statement", "source"),
    [
        (x / (2 * y) - 1 / sqrt(x) <= 0.1, "x/(2*y) - 1/sqrt(x) <= 0.1"),
        (Max(x, y) ** y > Abs(exp(x)) - floor(x), "max(x, y)**y > abs(exp(x)) - floor(x)"),
        (Sum(a[s, t], (s, 1, t), (t, 1, T)) >= 0, "Sum(Sum(a[s, t], (s, 1, t)), (t, 1, T)) >= 0"),
        (Ne(Product(IndexedBase("a")[x], (x, 1, T)), 0), "Product(a[t], (t, 1, T)) != 0"),
        (Eq(pc.grad(f, u), 0) & pc.smooth(f, x), "grad(f, u) == 0 and smooth(f, x)"),
        (forall(Eq(E(g[t], given=F[t - 1]), u), (t, 1, oo)), "forall(E(g[t], given=F[t-1]) == u, (t, 1, oo))"),
        (Sum(g[T][s], (s, 1, pc.dimension)) <= P(X > 0), "Sum(g[T][i], (i, 1, dimension())) <= P(X > 0)"),
        (pc.exists(forall(f(u) >= x, u), x), "exists(forall(f(u) >= x, u), (x, real))"),
        (pc.independent(X, F[1]), "forall(almost_surely(P(X <= c, given=F[1]) == P(X <= c)), (c, real))"),
        (
            pc.tends_to(a[t], t, x),
            "forall(implies(c > 0, exists(forall(abs(a[t] - x) <= c, (t, n, oo)), (n, int))), (c, real))",
        ),
        (
            pc.big_o(a[t], t, 1 / t),
            "exists(c > 0 and exists(forall(abs(a[t]) <= c/t, (t, n, oo)), (n, int)), (c, real))",
        ),
        (
            pc.big_omega(a[t], t, 1 / t),
            "exists(c > 0 and exists(forall(a[t] >= c/t, (t, n, oo)), (n, int)), (c, real))",
        ),
        (Sum(E(gap(s + 1)), (s, 1, T)) >= 0, "Sum(E(f(g[s + 1]) - f(u)), (s, 1, T)) >= 0"),
        (
            Sum(E(Piecewise((X, t < X), (0, True))), (t, 1, T)) >= 0,
            "Sum(E(Piecewise((X, X > t), (0, True))), (t, 1, T)) >= 0",
        ),
        (Or(log(x) > 0, x <= 0), "log(x) > 0 or x <= 0"),
        (pc.any_of(log(x) > 0, x <= 0), "log(x) > 0 or x <= 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_sympy_and_text_mean_the_same(statement, source):
    assert normal(shown(statement).show) is normal(parse(source, LET))


@pytest.mark.parametrize(
    ("assumptions", "givens"),
    [
        ({"positive": True}, ["z > 0"]),
        ({"negative": False}, ["z >= 0"]),
        ({"nonzero": True}, ["z != 0"]),
        ({"odd": True, "nonpositive": True}, ["z < 0", "z == 2*floor(z/2) + 1"]),
        ({"real": True}, []),
    ],
)
def test_assumptions_become_givens(assumptions, givens):
    assert [text(given) for given in shown(Symbol("z", **assumptions) <= x).given] == givens


def test_declarations_of_sequences_become_givens():
    assert text(shown(IndexedBase("c", positive=True)[T] <= x).given[0]) == "forall(c[t] > 0, (t, int))"
    assert text(shown(pc.measurable(X, F[1])).given[0]) == "forall(subfield(F[t - 1], F[t]), (t, int))"


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (x == y, "write Eq"),
        ("x > 0", "expected a sympy expression"),
        (x <= 1 / 3, "rounded"),
        (Symbol("x", positive=True) <= x, "two symbols with one name"),
        (Symbol("T") <= T, "two symbols with one name"),
        (Symbol("p", prime=True) <= x, "prime"),
        (Eq(x, x * sympy.zoo, evaluate=False), "not a real number"),
        (sympy.gamma(x) > 0, "not in the vocabulary"),
        (E(x) > 0, "not random"),
        (a[x] > 0, "not known to be an integer"),
        (u + x > 0, "does not apply"),
        (
            sympy.piecewise_fold(Sum(x * Sum(Piecewise((1, s < t), (0, True)), (s, 1, T)), (t, 1, T))) >= 0,
            "moved a Piecewise",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_statements_are_refused_at_their_line(statement, cause):
    with pytest.raises(InputError, match=cause) as error:
        shown(statement)
    assert error.value.location.file == __file__


def test_substitution_respects_bound_names():
    assert text(shown(forall(a[t] >= x, (t, 1, t)).subs({t: 3, x: y})).show) == "forall(y <= a[t], (t, 1, 3))"
    with pytest.raises(InputError, match="capture"):
        forall(a[t] >= x, (t, 1, T)).subs(x, t)


def test_a_definition_is_printed_by_name_and_does_not_capture_its_argument():
    total = pc.define("total", Sum(a[s], (s, 1, t)) / t, t)
    claim = Claim("c", show=total(s) <= Rational(1, 2))
    assert "where   total[t] := Sum(a[s], (s, 1, t))/t" in str(claim)
    assert "show    total[s] <= 1/2" in str(claim)
    assert text(claim.problem.statement.show) == "Sum(a[s_1], (s_1, 1, s))/s <= 1/2"


def test_a_chain_becomes_steps_and_a_conclusion():
    lemma = Claim("lemma", show=x * a[1] <= x)
    line = inspect.currentframe().f_lineno
    claim = Setting([x > 0]).derive(
        "chain",
        E(X) * x,
        pc.equals(y, using=lemma.at(x=2 * y, a=lambda k: a[k + 1])),
        pc.less_than(1, by=pc.cases(y > 0)),
        pc.at_most(2),
        given=[y < 1],
    )
    steps, statement = claim.problem.steps, claim.problem.statement
    assert [text(step.show) for step in steps] == ["E(X)*x == y", "y < 1", "1 <= 2"]
    assert [step.location.line - line for step in steps] == [4, 5, 6]
    assert (text(statement.show), len(statement.given), statement.finite) == ("E(X)*x < 2", 2, ())
    assert {text(name): text(value) for name, value in steps[0].using[0].values} == {
        "x": "2*y",
        "a": "(t, int) -> a[t + 1]",
    }
    assert [text(case) for case in steps[1].cases] == ["y > 0"]


def test_a_chain_cannot_turn_round():
    with pytest.raises(InputError, match="same way"):
        pc.chain(x, pc.at_most(y), pc.at_least(1))


def test_witnesses_take_the_kind_of_their_quantifier():
    claim = Claim("c", show=pc.exists(pc.exists(a[1] > pc.norm(u), u), a), by=pc.choose(lambda k: k, 0))
    assert [witness.sort for witness in claim.problem.conclusion.witnesses] == [("int", "int"), "vector"]


def test_citing_an_unknown_variable_is_refused():
    with pytest.raises(InputError, match="no variable `z`"):
        Claim("lemma", show=x**2 >= 0).at(z=1)


def test_every_public_name_loads():
    assert all(getattr(pc, name) is not None for name in pc.__all__)
