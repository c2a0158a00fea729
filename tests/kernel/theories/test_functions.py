"""The axioms and definitions of functions, on quadratics, whose classes are known from their curvatures."""

from random import Random
from types import SimpleNamespace

import pytest

from proofcheck.kernel import rules
from proofcheck.kernel.definitions import DEFINITIONS
from proofcheck.kernel.normal import normal
from proofcheck.kernel.terms import make, variable

from ..finite_model import Model
from .models import axioms_of, check_axiom, is_broken, models, without_premise


@pytest.mark.parametrize("name", axioms_of("functions"))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("name", ["descent", "stationary"])
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


@pytest.mark.parametrize(
    "formula",
    [
        "implies(grad(f, u) == 0, minimizer(f, u))",
        "implies(smooth(f, c), f(v) <= f(u) + inner(grad(f, u), v - u) + c/4*norm(v - u)**2)",
    ],
)
def test_the_models_notice_a_near_miss(formula):
    assert is_broken(formula)


F, C, U, V = variable("f", "function"), variable("c"), variable("u", "vector"), variable("v", "vector")


@pytest.mark.parametrize(
    ("height", "slope", "expected"),
    [
        (lambda u: abs(u) ** 1.5, lambda u: u and 1.5 * u / abs(u) ** 0.5, True),  # with no second derivative
        (lambda u: u.real**2 * u.imag + u.real, lambda u: complex(2 * u.real * u.imag + 1, u.real**2), True),
        (lambda u: u.real, lambda _: 0.8 + 0j, False),
        (abs, lambda u: u and u / abs(u), False),
        (lambda u: -abs(u), lambda u: u and -u / abs(u), False),
        (lambda u: u and u.real * u.imag / abs(u), lambda _: 0j, False),  # with both partial derivatives
    ],
)
def test_differentiable_tells_a_gradient_from_what_is_none(height, slope, expected):
    model = Model(Random(0))
    model.domains["real"] = (1, 0.01, 0.0001)
    model.domains["vector"] = [0.1**k * turn for k in range(7) for turn in (1, -1, 1j, 1 + 1j, 1 - 1j)]
    model.values = {F: SimpleNamespace(value=height, grad=slope), U: 0j, C: 0.1}
    assert model(rules.axiom("differentiable", F, U, C).conclusion) == expected
    model.values[C] = 0
    assert model(rules.axiom("differentiable", F, U, C).conclusion)


@pytest.mark.parametrize(
    "term",
    [
        make("convex", F),
        make("strongly_convex", F, C),
        make("smooth", F, C),
        make("minimizer", F, U),
        make("lipschitz", F, C),
    ],
    ids=str,
)
def test_a_class_is_what_its_definition_says(term):
    answers = set()
    for model in models(40):
        model.domains["vector"] += [20 * u for u in model.vectors]  # where a parabola is steeper than any c
        assert model(DEFINITIONS[term.op].meaning(*term.args)) == model(term)
        assert model(rules.definition(term.op, *term.args).conclusion)
        answers.add(model(term))
    assert answers == {False, True}


def test_a_bregman_divergence_is_the_gap_to_the_tangent_at_its_second_point():
    model = Model(Random(0))
    quartic = SimpleNamespace(value=lambda u: u.real**4, grad=lambda u: 4 * u**3)
    model.values = {F: quartic, U: 2 + 0j, V: 1 + 0j}
    assert model(normal(make("bregman", F, U, V))) == 16 - 1 - 4
