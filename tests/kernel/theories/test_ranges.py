"""The axioms of ranges, however their ends lie."""

import pytest

from .models import axioms_of, check_axiom, is_broken, without_premise


@pytest.mark.parametrize("name", axioms_of("ranges"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("name", ["sum_empty", "sum_split", "sum_nonnegative", "product_empty", "product_split"])
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


@pytest.mark.parametrize(
    "formula",
    ["Sum(a[t], (t, m, n)) == Sum(a[t + 1], (t, m + 1, n + 1))", "exists(Min(a[t], (t, m, n)) == a[s], (s, m, n))"],
)
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)
