"""The axioms of measure, with null outcomes and with variables that are not measurable."""

import pytest

from proofcheck.kernel import axioms
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.terms import variable

from .models import axioms_of, check_axiom, is_broken, random_term, without_premise


@pytest.mark.parametrize("name", axioms_of("measure"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize(
    "name", ["sure_consequence", "measurable_subfield", "measurable_version", "measurable_sum", "measurable_countable"]
)
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


@pytest.mark.parametrize("formula", ["almost_surely(X > 0) or almost_surely(X <= 0)"])
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


@pytest.mark.parametrize("formula", ["X", "uniform(1)", "forall(X < c, (c, real))", "Sum(a[t], (t, 1, floor(X)))"])
def test_only_a_borel_operation_is_measurable_by_its_arguments(formula):
    with pytest.raises(KernelError):
        axioms.instance("measurable_borel", (random_term(formula), variable("F", "field")))
