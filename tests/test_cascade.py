"""Theorem 3.5 assumes only conditions on numbers, and they can be met."""

import pytest
from sympy import Eq, Rational

from lemmas.appendix_b import D, L, b0, eta, kappa, lam, p, r, rho, sigma, theorem_3_5
from proofcheck import Claim, all_of, check

CHOICE = {L: 1, D: 10, sigma: 1, eta: 13, b0: 1, rho: 5, r: Rational(13, 12), kappa: Rational(5, 12), p: Rational(1, 2)}


def test_nothing_is_assumed_of_the_process():
    statement = theorem_3_5.problem.statement
    assert {name.sort for name in statement.variables} == {"real"}
    assert not statement.finite


@pytest.mark.parametrize(("curvature", "verdict"), [(Rational(1, 24), "proved"), (Rational(1, 23), "refuted")])
def test_a_concrete_choice_of_parameters(curvature, verdict):
    values = [Eq(name, value) for name, value in {**CHOICE, lam: curvature}.items()]
    assert check(Claim("admissible", given=values, show=all_of(*theorem_3_5.given))).verdict == verdict
