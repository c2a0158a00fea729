"""The axioms and definitions of sets, on intervals, boxes and discs."""

import pytest

from proofcheck.kernel.definitions import DEFINITIONS
from proofcheck.language.notation import parse

from ..convex_model import LET, Box, ConvexModel, check_axiom, check_definition, is_broken
from ..finite_model import Quadratic
from .models import axioms_of


@pytest.mark.parametrize("name", axioms_of("sets"))
def test_an_axiom_is_true(name):
    check_axiom(name, 2_000 if name == "convex_set" else 40)  # few models have two members


@pytest.mark.parametrize(
    "formula",
    [
        "implies(member(u, K) and member(v, K) and c >= 0, member(u + c*(v - u), K))",
        "implies(member(u, K) and member(v, K) and c <= 1, member(u + c*(v - u), K))",
        "implies(member(u, K) and 0 <= c <= 1, member(u + c*(v - u), K))",
        "implies(member(u, K) and member(v, K), member(u + v, K))",
        "forall(norm(project(K, u) - u) <= norm(v - u), (v, vector))",
        "forall(implies(member(v, K), norm(project(K, u) - u) < norm(v - u)), (v, vector))",
        "forall(implies(member(v, K), norm(project(K, u) - g) <= norm(v - g)), (v, vector))",
    ],
)
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


def test_the_normal_cone_is_what_projects_back():
    check_definition("normal_cone(K, u, g)", 80)


@pytest.mark.parametrize(
    ("curvature", "point", "expected"),
    [(1, 1, True), (1, 0, False), (1, 2, False), (-1, 2, True), (-1, 1, False), (-1, 3, False), (0, 3, False)],
)
def test_a_minimizer_on_a_set_is_a_member_and_is_least_throughout_it(curvature, point, expected):
    term, model = parse("minimizer(f, u, K)", LET), ConvexModel(0)
    values = Quadratic((curvature, 0), 0j), complex(point), Box(1 + 0j, 2 + 0j)
    model.values = dict(zip(term.args, values, strict=True))
    assert model.holds(DEFINITIONS[term.op].meaning(*term.args)) == expected
