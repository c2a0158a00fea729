"""The classes of operators, on maps that turn, stretch and shift the plane."""

import pytest

from ..convex_model import check_definition, is_broken
from .models import axioms_of


def test_there_is_no_axiom():
    assert not axioms_of("operators")


@pytest.mark.parametrize("predicate", ["monotone(A)", "strongly_monotone(A, c)", "cocoercive(A, c)", "lipschitz(A, c)"])
def test_a_class_is_what_its_definition_says(predicate):
    check_definition(predicate, 24)


@pytest.mark.parametrize(
    "formula",
    [
        "implies(c > 0 and monotone(A) and lipschitz(A, c), cocoercive(A, 1/c))",
        "implies(cocoercive(A, c), strongly_monotone(A, c))",
        "implies(lipschitz(A, c), monotone(A))",
    ],
)
def test_the_models_tell_the_classes_apart(formula):
    assert is_broken(formula)
