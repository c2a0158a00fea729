"""The axioms of conditional means, in finite spaces and with heavy tails, and independence in every small space."""

from itertools import product
from random import Random

import pytest

from proofcheck.kernel import axioms
from proofcheck.kernel.terms import variable

from ..finite_model import Model
from .heavy_tails import HeavyTails, check_with_heavy_tails
from .models import axioms_of, check_axiom, instances, is_broken, without_premise


@pytest.mark.parametrize("name", axioms_of("conditioning", but=["independence"]))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("name", ["tower", "conditional_known", "conditional_pull_out"])
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


@pytest.mark.parametrize("formula", ["almost_surely(E(X, given=F[1]) == E(X))"])
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


@pytest.mark.parametrize(
    "name", axioms_of("conditioning", but=["conditional_measurable", "conditional_nonnegative", "independence"])
)
def test_an_axiom_is_true_with_heavy_tails(name):
    check_with_heavy_tails(name)


@pytest.mark.parametrize("name", ["tower", "tower_nonnegative"])
def test_tails_that_cancel_within_each_block_still_have_no_mean(name):
    model, formula = HeavyTails(Random(0)), next(instances(name))
    pairs = tuple(w // 2 for w in model.possible)
    model.values = {free: pairs if free.sort == "field" else lambda w: (-2.0) ** w for free in formula.free}
    assert model(formula)


PARTITIONS = sorted({tuple(map(labels.index, labels)) for labels in product(range(4), repeat=4)})


@pytest.mark.parametrize(("sort", "values"), [("real", (0, 1, 2)), ("vector", (0, 1, 1j))])
def test_independence_is_true_on_four_outcomes(sort, values):
    X, Y, F = variable("X", ("outcome", sort)), variable("Y", ("outcome", "real")), variable("F", "field")
    formula, random, applied = axioms.instance("independence", (X, Y, F)), Random(0), 0
    for weights, field in product([(1, 1, 1, 1), (1, 2, 2, 4), (1, 0, 2, 3)], [*PARTITIONS, *[(0, 0, 2, 2)] * 15]):
        model = Model(random)
        model.size, model.weights, model.finest = 2, weights, (0, 1, 2, 3)
        model.possible = [w for w, weight in enumerate(weights) if weight]
        model.domains = {"real": (0, 1, 2), "vector": (1, 1j, 1 + 2j), "field": PARTITIONS, "outcome": range(4)}
        xs = random.choice([random.choices(values, k=4), random.choices(values, k=2) * 2])
        ys = random.choice([random.choices(range(3), k=4), [abs(x + 1) for x in xs]])
        model.values = {X: xs.__getitem__, Y: ys.__getitem__, F: field}
        assert model(formula), (weights, field, xs, ys)
        applied += model(formula.args[0]) and len(set(ys)) > 1 and len(set(field)) > 1
    assert applied > 3
