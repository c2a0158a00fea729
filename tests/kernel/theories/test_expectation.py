"""The axioms of means, in finite spaces and with heavy tails."""

from random import Random

import pytest

from proofcheck.kernel import axioms
from proofcheck.kernel.terms import variable

from .heavy_tails import RANDOM, HeavyTails, check_with_heavy_tails
from .models import axioms_of, check_axiom, is_broken, without_premise


@pytest.mark.parametrize("name", axioms_of("expectation"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("name", ["mean_sum", "mean_zero", "mean_dominated", "mean_nonnegative"])
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


@pytest.mark.parametrize("formula", ["E(X*Y) == E(X)*E(Y)"])
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


@pytest.mark.parametrize("name", axioms_of("expectation", but=["mean_constant", "dominated_convergence"]))
def test_an_axiom_is_true_with_heavy_tails(name):
    check_with_heavy_tails(name)


def test_a_mass_that_escapes_is_not_dominated():
    model, spikes, bound = HeavyTails(Random(0)), variable("Rs", ("int", RANDOM)), variable("R", RANDOM)
    model.values = {spikes: lambda t: lambda w: 2.0**w * (w == t), bound: lambda w: 2.0**w}
    formula = axioms.instance("dominated_convergence", (spikes, bound))
    assert not model(formula.args[1])
    assert model(formula)
