"""The axioms and definitions of convex functions, on sums of parabolas, absolute values and linear functions."""

import pytest

from proofcheck.kernel.normal import normal
from proofcheck.kernel.statement import defined
from proofcheck.language.notation import parse

from ..convex_model import LET, check_axiom, check_definition, is_broken
from .models import axioms_of


@pytest.mark.parametrize("name", axioms_of("nonsmooth"))
def test_an_axiom_is_true(name):
    check_axiom(name)


def _is_least(point, weight, where="True"):
    height = f"{weight}*h(_) + norm(_ - u)**2"
    return f"forall(implies({where}, {height.replace('_', point)} <= {height.replace('_', 'v')}), (v, vector))"


@pytest.mark.parametrize(
    "formula",
    [
        _is_least("prox(h, c, u)", "2*c"),
        f"implies(c >= 0, {_is_least('prox(h, c, u)', '2*c')})",
        f"implies(c > 0, {_is_least('prox(h, c, u)', 'c')})",
        f"implies(c > 0, {_is_least('prox(h, c, u, K)', '2*c')})",
        f"implies(c > 0, {_is_least('prox(h, c, u, K)', 'c', 'member(v, K)')})",
        "implies(c > 0, prox(h, c, u, K) == project(K, prox(h, c, u)))",
        "implies(subgradient(h, u, g), g == least_subgradient(h, u))",
        "subgradient(h, u, least_subgradient(h, v))",
        "implies(subgradient(h, u, g, K), subgradient(h, u, g))",
    ],
)
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


@pytest.mark.parametrize(
    "predicate",
    ["subgradient(h, u, g)", "subgradient(h, u, g, K)", "minimizer(h, u)", "minimizer(h, u, K)"],
)
def test_a_predicate_of_a_point_is_what_its_definition_says(predicate):
    check_definition(predicate)


@pytest.mark.parametrize("predicate", ["lipschitz(h, c)", "strongly_convex(h, c)"])
def test_a_class_is_what_its_definition_says(predicate):
    check_definition(predicate, 16)


@pytest.mark.parametrize("step", ["prox(h, c, u)", "prox(h, c, u, K)"])
def test_a_proximal_step_needs_a_positive_length(step):
    assert normal(defined(parse(f"{step} == v", LET))) is normal(parse("c > 0", LET))
