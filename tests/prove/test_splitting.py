"""A goal from its conjuncts, its cases or its two directions, and from linear combinations."""

import pytest

from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.rules import assume
from proofcheck.kernel.terms import equal, variable
from proofcheck.prove.engine.combination import combine
from proofcheck.prove.engine.linear import linear
from proofcheck.prove.engine.splitting import both_ways, each_case, each_part

x, y = variable("x"), variable("y")


def from_facts(*formulas):
    return lambda goal: linear(normal(goal), [assume(formula) for formula in formulas])


def test_cases_are_discharged():
    goal, givens = normal(y >= 0), (y >= x, y >= -x)
    proof = each_case(goal, (x >= 0, x < 0), lambda case: from_facts(case, *givens[: 1 + (case.op == "lt")])(goal))
    assert proof.conclusion is goal and proof.hypotheses == set(map(normal, givens))
    assert each_case(goal, (x >= 0, x < 0), lambda case: from_facts(case, y >= x)(goal)) is None


def test_a_proof_that_needs_no_case_spares_the_others():
    goal, cases = normal(y >= 0), iter((x >= 0, x < 0))
    assert each_case(goal, cases, lambda case: from_facts(case, y >= 1)(goal)).hypotheses == {normal(y >= 1)}
    assert next(cases) is (x < 0)


def test_every_part_and_both_directions_are_needed():
    goal = normal((x >= 0) & (y >= 0))
    assert each_part(goal, from_facts(x >= 1, y >= x)).conclusion is goal
    assert each_part(goal, from_facts(x >= 1)) is None
    assert both_ways(x, from_facts(x >= 0, x <= 0)).conclusion is normal(equal(x, 0))
    assert both_ways(x, from_facts(x >= 0)) is None


def test_a_combination_of_single_facts_rests_only_on_those_it_uses():
    assert combine(x >= 0, assume(x >= 1), assume(y >= 1)).hypotheses == {normal(x >= 1)}
    with pytest.raises(KernelError):
        combine(x >= 2, assume(x >= 1))
