"""The axioms of vectors on the line and in the plane."""

import pytest

from .models import axioms_of, check_axiom, is_broken


@pytest.mark.parametrize("name", axioms_of("vectors"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize(
    "formula", ["inner(u, u) > 0", "norm(u) == inner(u, u)", "inner(u, v) == coordinate(u, 1)*coordinate(v, 1)"]
)
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)
