"""A mean is taken to be finite, except by a conclusion that speaks of finiteness."""

import pytest

from proofcheck import Claim, E, check, exists, random_variable, read_claim, real
from proofcheck.kernel.statement import finiteness
from proofcheck.kernel.terms import TRUE
from proofcheck.language.one_liner import read_one_liner

LET = {"Y": "random", "Z": "random_seq", "t": "int", "T": "int"}


@pytest.mark.parametrize(
    ("show", "is_assumed"),
    [
        ("E(Y)**2 <= E(Y**2)", True),
        ("forall(E(Z[t]**2) >= 0, (t, 1, oo))", True),
        ("exists(E(Z[t]) <= 1, (t, 1, T))", True),
        ("E(Y**2) >= 0 and exists(c > 0, (c, real))", True),
        ("implies(exists(E(Y) <= c, (c, real)), E(Y**2) >= 0)", True),
        ("exists(E(Y**4) <= K, (K, real))", False),
        ("exists(E(Y**4) <= t, (t, 1, oo))", False),
        ("not forall(E(Y**4) > K, (K, real))", False),
        ("implies(forall(E(Y**4) > K, (K, real)), False)", False),
        ("indicator(exists(E(Y**4) <= K, (K, real))) == 1", False),
        ("E(Y**4) >= 0 and exists(E(Y**2) <= K, (K, real))", False),
        ("integrable(Y**2) and E(Y**4) >= 0", False),
        ("big_o(E(Y**2)/t, t, 1/t)", False),
        ("tends_to(E(Y**2)/t, t, 0)", False),
        ("eventually(E(Y**2) <= t, t)", False),
        ("summable(E(Y**2)/2**t, t)", False),
        ("has_integral(s*E(Y**2), (s, 0, 1))", False),
        ("Sum(E(Y**2)/2**t, (t, 1, oo)) == E(Y**2)", True),
        (r"$\exists K \in \mathbb{R}: \mathbb{E}[Y^4] \le K$", False),
    ],
)
def test_what_a_conclusion_may_assume(show, is_assumed):
    assert bool(read_claim("c", let=LET, show=show).statement.finite) == is_assumed


def test_every_way_in_has_the_same_rule():
    Y, K = random_variable("Y"), real("K")
    typed = read_one_liner("exists(E(Y**4) <= K, (K, real))", [], [], ["Y:random"])
    assert typed.statement.finite == Claim("c", show=exists(E(Y**4) <= K, K)).problem.statement.finite == ()


@pytest.mark.parametrize(("given", "is_proved"), [("E(Y**2) <= 3", False), ("E(Y**4) <= 3", True)])
def test_a_moment_is_bounded_only_if_the_givens_make_it_finite(given, is_proved):
    claim = read_claim("c", let=LET, given=[given], show="exists(E(Y**4) <= K, (K, real))", choose=["E(Y**4)"])
    result = check(claim, timeout=30 if is_proved else 1)
    assert (result.verdict == "proved", len(result.assumes)) == (is_proved, 1)


def test_a_conditional_mean_in_the_conclusion_is_assumed_finite_and_listed():
    let = {"Y": "random", "F": "filtration"}
    result = check(read_claim("c", let=let, show="E(Y**4, given=F[0]) >= 0"))
    assert (result.verdict, result.assumes) == ("proved", ("E(Y**4, given=F[0]) is finite",))
    bounded = read_claim("c", let=let, show="exists(E(Y**4, given=F[0]) <= K, (K, real))").statement
    assert all(finiteness(formula) is TRUE for formula in bounded.finite)
