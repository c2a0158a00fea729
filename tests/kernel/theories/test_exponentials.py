"""The axioms of `exp` and `log`, also where the logarithm is undefined."""

import math

import pytest

from proofcheck.kernel.normal import normal
from proofcheck.kernel.terms import make, variable

from .models import axioms_of, check_axiom, is_broken, models, without_premise


@pytest.mark.parametrize("name", axioms_of("exponentials"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("name", ["power"])
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


@pytest.mark.parametrize("formula", ["exp(x) > 1 + x", "exp(log(x)) == x", "exp(x*y) == exp(x)*exp(y)"])
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


@pytest.mark.parametrize(("name", "function"), [("sinh", math.sinh), ("cosh", math.cosh), ("tanh", math.tanh)])
def test_a_defined_function_is_the_usual_one(name, function):
    x = variable("x")
    for model in models(30):
        assert model(normal(make(name, x))) == pytest.approx(function(model(x)))
