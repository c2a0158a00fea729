"""The rules that look inside an integrand or a derivative: what they conclude is true in a model with poles."""

from contextlib import suppress
from itertools import product

import pytest
from flint import fmpq

from proofcheck.kernel.calculus import derivative, differentiated
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.integration import continuous, dominated, fundamental, quadrature
from proofcheck.kernel.terms import ONE, ZERO, number, substitute, variable
from proofcheck.language.notation import parse

from .calculus_model import CalculusModel

s, MODEL = variable("s"), CalculusModel(0)
MODEL.witnesses["real"] = MODEL.domains["real"]  # in normal form, a premise about all reals is an `exists`
LET = {"phi": "real_function", "A": "operator", "u": "vector"}
TERMS = [*map(parse, ["s**3", "1/s", "log(abs(s))", "sqrt(s)", "abs(s)", "s**(-1/2)", "exp(-s)", "max(s, 0)**2"])]
ENDS = [[*map(number, ends)] for ends in [(-1, 1), (0, 1), (2, 0), (-1, 0), (1, 2), (1, 1)]]


def applied(theorems):
    """How many have their premises met. The conclusion proper comes last."""
    for theorem in theorems:
        assert MODEL(theorem.conclusion), theorem.arguments
    return sum(not any(map(MODEL, theorem.conclusion.args[:-1])) for theorem in theorems)


@pytest.mark.parametrize("primitive", [*TERMS, parse("-1/s")], ids=str)  # the last rises on both sides of its pole
def test_the_fundamental_theorem(primitive):
    slope, theorems = derivative(primitive, s).slope, []
    for ends in [*ENDS, [ONE], [ZERO]]:
        values = [*(substitute(primitive, {s: end}) for end in ends), ZERO][:2]
        theorems += [fundamental(primitive, term, s, ends, values) for term in (slope, slope + 1)]
        theorems.append(fundamental(primitive, slope, s, ends, [values[0], values[1] + 1]))
    assert applied(theorems)


def test_what_is_continuous_up_to_the_ends_has_an_integral():
    assert applied([continuous(term, s, *ends) for term, ends in product(TERMS, ENDS)]) > 20


def test_what_is_dominated_has_an_integral():
    bounds = [*map(parse, ["8", "1/abs(s)", "abs(s)**(-1/2)"])]
    assert applied([dominated(term, bound, s, ends) for term, bound, ends in product(TERMS, bounds, ENDS[:3])]) > 10


def test_any_function_must_be_shown_measurable():
    theorem = dominated(parse("sin(phi(s))", LET), ONE, s, ENDS[1])
    assert "has_integral(phi(" in str(theorem.conclusion)


def test_the_chain_rule_holds_where_it_says():
    theorems = [differentiated(term, s) for term in TERMS]
    for point in (-1, 0, 2):
        model = CalculusModel(0)
        model.values[s] = point
        assert all(model(theorem.conclusion) for theorem in theorems)


@pytest.mark.parametrize("term", [*TERMS, parse("exp(3*s)")], ids=str)
def test_a_quadrature_accepts_only_true_bounds(term):
    theorems = []
    for low, high in ENDS[:5]:
        cuts = [low + (high - low) * fmpq(k, 8) for k in range(9)]
        value = fmpq(round(MODEL(parse(f"Integral({term}, (s, {low}, {high}))")) * 10**9), 10**9)
        for least, most in [(-(10**9), 10**9), (-(10**9), -3), (3, 10**9)]:
            with suppress(KernelError):
                theorems.append(quadrature(term, s, cuts, *(number(value + fmpq(x, 10**8)) for x in (least, most))))
    assert theorems
    assert all(MODEL(theorem.conclusion) for theorem in theorems)


@pytest.mark.parametrize(
    ("rule", "arguments"),
    [
        (fundamental, (s, ONE, s, [ZERO, s], [ZERO, s])),
        (fundamental, (s, ONE, s, [ZERO, ONE, ONE], [ZERO, ONE])),
        (fundamental, (parse("floor(s)"), ZERO, s, ENDS[1], [ZERO, ONE])),
        (continuous, (parse("indicator(s > 0)"), s, ZERO, ONE)),
        (continuous, (parse("norm(A(s*u))", LET), s, ZERO, ONE)),
        (dominated, (parse("sin(norm(A(s*u)))", LET), ONE, s, ENDS[1])),
        (quadrature, (parse("1/s"), s, ENDS[0], number(-9), number(9))),
        (quadrature, (parse("s*y"), s, ENDS[1], number(-9), number(9))),
        (quadrature, (s, s, [ZERO, variable("y")], number(-9), number(9))),
    ],
)
def test_a_rule_refuses(rule, arguments):
    with pytest.raises(KernelError):
        rule(*arguments)
