"""Factorials and binomial coefficients, against Python's."""

import math
from itertools import product

import pytest

from proofcheck.kernel.definitions import defining_formula
from proofcheck.kernel.evaluation import Evaluator, Undefined
from proofcheck.kernel.normal import normal
from proofcheck.kernel.point import Point
from proofcheck.kernel.statement import defined
from proofcheck.kernel.terms import FALSE, TRUE, equal, make, number

from .models import axioms_of


def test_there_is_no_axiom():
    assert not axioms_of("counting")


def test_values():
    for n, k in product(range(7), range(-2, 9)):
        ways, term = math.comb(n, k) if k >= 0 else 0, make("binomial", n, k)
        assert Evaluator(Point()).value(term) == ways
        assert normal(defining_formula("binomial", term.args)) is normal(equal(term, ways))
        assert normal(make("factorial", n)) is number(math.factorial(n))
        assert normal(defined(term)) is TRUE


@pytest.mark.parametrize("term", [make("factorial", -1), make("binomial", -1, 0), make("binomial", -1, -2)], ids=str)
def test_a_negative_count_is_undefined(term):
    assert normal(defined(term)) is FALSE
    with pytest.raises(Undefined):
        Evaluator(Point()).value(term)
