"""The axioms of integrals and derivatives, on functions with jumps, kinks, poles and tails."""

import pytest

from proofcheck import InputError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.statement import defined
from proofcheck.language.notation import parse

from ..calculus_model import FUNCTIONS, CalculusModel, check
from .models import axioms_of, instances

LET = {"phi": "real_function", "psi": "real_function"}


@pytest.mark.parametrize("name", axioms_of("integrals", but=["mean_value"]))
def test_an_axiom_is_true(name):
    check(next(instances(name)), map(CalculusModel, range(50)))


def test_the_mean_value_theorem():
    """A parabola has its mean slope at the midpoint, which is on the grid. A kink or a jump has it nowhere."""
    models = [*map(CalculusModel, range(60))]
    for model in models:
        model.functions, model.witnesses = FUNCTIONS[:5], model.domains
    formula = next(instances("mean_value"))
    check(formula, models)
    assert not all(model(formula.args[1]) for model in models if model(formula.args[0].args[0]))


@pytest.mark.parametrize(
    "formula",
    [
        "implies(has_integral(phi(s), (s, x, y)), has_integral(phi(s) + psi(s), (s, x, y)))",
        "implies(has_integral(phi(s), (s, x, y)), has_integral(phi(s)**2, (s, x, y)))",
        "implies(has_integral(phi(s), (s, x, y)), has_integral(phi(s), (s, x, z)))",
        "implies(has_integral(phi(s), (s, x, oo)), has_integral(phi(s), (s, z, oo)))",
        "implies(has_integral(phi(s), (s, x, y)), Integral(abs(phi(s)), (s, x, y)) >= 0)",
        "implies(x <= y and has_integral(phi(s), (s, x, y)), Integral(1 + abs(phi(s)), (s, x, y)) > 0)",
        "implies(has_integral(phi(s), (s, x, y)), Integral(phi(s), (s, y, x)) == Integral(phi(s), (s, x, y)))",
        "Integral(phi(s), (s, y, x)) == -Integral(phi(s), (s, x, y))",
        "tends_to(Integral(phi(s), (s, t, oo)), t, 0)",
        "implies(0 <= x < y, has_integral(1/s, (s, x, y)))",
        "implies(c >= 0, has_integral(exp(-c*s**2), (s, 0, oo)))",
        "implies(c > 0, Integral(exp(-c*s**2), (s, 0, oo)) == sqrt(pi/c))",
        "implies(has_derivative(phi(x), x) and phi(x) == psi(x), Derivative(phi(x), x) == Derivative(psi(x), x))",
        "implies(forall(phi(x) <= phi(s), (s, real)), has_derivative(phi(x), x))",
    ],
)
def test_the_models_notice_a_near_miss(formula):
    term = parse(formula, LET)
    assert not all(CalculusModel(seed)(term) for seed in range(300))


@pytest.mark.parametrize(
    ("term", "needed"),
    [
        (
            "Integral(log(s), (s, x, y))",
            "forall(implies(x < s < y or y < s < x, s > 0), (s, real)) and has_integral(log(s), (s, x, y))",
        ),
        ("has_integral(1/s, (s, x, oo))", "forall(implies(x < s, s != 0), (s, real))"),
        (
            "Derivative(sqrt(x), x)",
            "x >= 0 and exists(r > 0 and forall(implies(abs(s - x) < r, s >= 0), (s, real)), (r, real))"
            " and has_derivative(sqrt(x), x)",
        ),
    ],
)
def test_what_it_takes_to_be_defined(term, needed):
    assert normal(defined(parse(term))) is normal(parse(needed))


@pytest.mark.parametrize(
    ("term", "cause"), [("Derivative(x**3, (x, 2))", "could be the order"), ("Derivative(y, x)", "does not mention")]
)
def test_a_derivative_that_could_be_misread_is_refused(term, cause):
    with pytest.raises(InputError, match=cause):
        parse(term)
