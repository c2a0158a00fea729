"""The axioms of numbers at zero, at negative numbers and at fractions."""

import math

import pytest

from proofcheck.kernel.normal import normal
from proofcheck.kernel.terms import make, variable

from .models import axioms_of, check_axiom, is_broken, models, without_premise


@pytest.mark.parametrize("name", axioms_of("numbers"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("name", ["power_of_zero", "power_step", "root"])
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


@pytest.mark.parametrize(
    "formula", ["x*(1/x) == 1", "floor(x) < x", "abs(x) == x", "2*max(x, y) == x + y - abs(x - y)"]
)
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


@pytest.mark.parametrize(("name", "function"), [("ceiling", math.ceil), ("sqrt", lambda x: math.sqrt(max(x, 0)))])
def test_a_defined_function_is_the_usual_one(name, function):
    x = variable("x")
    for model in models(30):
        assert model(normal(make(name, x))) == pytest.approx(function(model(x)))
