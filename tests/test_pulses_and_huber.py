"""Theorems 3.1 and 3.8 assume nothing of their processes, and their conditions on the parameters can be met."""

import pytest
from sympy import Eq, Rational, oo

from lemmas import appendix_a, appendix_a_times, appendix_c
from lemmas.setting import D, L, T, b0, eta, sigma
from proofcheck import Claim, all_of, check, forall


def verdict_at(values, conditions, also=()):
    given = [*(Eq(name, value) for name, value in values.items()), *also]
    return check(Claim("admissible", given=given, show=all_of(*conditions))).verdict


@pytest.mark.parametrize(
    ("theorem", "names"),
    [
        (appendix_a.theorem_3_1, "L D sigma eta b0 a lam r"),
        (appendix_a.theorem_3_1_explicit, "L D sigma eta b0 a lam"),
        (appendix_c.theorem_3_8, "L sigma eta b0 a R T"),
    ],
    ids=["3.1", "3.1 explicit", "3.8"],
)
def test_only_parameters_are_free(theorem, names):
    statement = theorem.problem.statement
    assert {name.value[0] for name in statement.variables} == set(names.split())
    assert not statement.finite


@pytest.mark.parametrize(("size", "verdict"), [(Rational(1, 2), "proved"), (Rational(2, 3), "refuted")])
def test_a_concrete_pulse(size, verdict):
    values = {L: 1, D: 1, sigma: 1, eta: 2, b0: 1, appendix_a.lam: Rational(1, 2), appendix_a.a: size}
    assert verdict_at(values, appendix_a.theorem_3_1_explicit.given) == verdict


def test_a_concrete_rate():
    rate = forall(Eq(appendix_a_times.r[T], 1 / T), (T, 1, oo))
    assert verdict_at({}, appendix_a_times.vanishing, [rate]) == "proved"


@pytest.mark.parametrize(("start", "verdict"), [(Rational(1, 4), "proved"), (Rational(1, 5), "refuted")])
def test_a_concrete_horizon(start, verdict):
    values = {L: 1, sigma: 1, eta: 1, b0: 1, T: 4, appendix_c.a: Rational(1, 4), appendix_c.R: start}
    assert verdict_at(values, appendix_c.theorem_3_8.given) == verdict
