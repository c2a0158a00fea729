"""The axioms of `sin` and `cos`, at random angles and at the special ones."""

import math
from itertools import product
from random import Random

import pytest

from ..finite_model import Model
from .models import axioms_of, check_axiom, instances, is_broken


@pytest.mark.parametrize("name", axioms_of("trigonometry"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("formula", ["cos(x + y) == cos(x)*cos(y) + sin(x)*sin(y)", "implies(0 <= x < pi, sin(x) > 0)"])
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


@pytest.mark.parametrize("name", axioms_of("trigonometry"))
def test_an_axiom_is_true_all_around_the_circle(name):
    formula, model = next(instances(name)), Model(Random(0))
    for angles in product([k * math.pi / 6 for k in range(-7, 14)], repeat=len(formula.free)):
        model.values = dict(zip(formula.free, angles, strict=True))
        assert model(formula), model.values
