import random
from math import isqrt

import pytest
from flint import fmpq

from proofcheck.kernel import exact
from proofcheck.kernel.evaluation import Evaluator, Undefined
from proofcheck.kernel.point import Point
from proofcheck.language.notation import parse
from proofcheck.refute.surds import tidy


def value(text):
    return Evaluator(Point()).value(parse(text))


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(2)*sqrt(3) == sqrt(6)",
        "sqrt(5 + 2*sqrt(6)) == sqrt(2) + sqrt(3)",
        "1/(sqrt(7) - 2) == (sqrt(7) + 2)/3",
        "(5**(1/3) + 1)*(5**(2/3) - 5**(1/3) + 1) == 6",
        "log(exp(3)) == 3 and exp(log(3)) == 3",
        "(pi + 1)**2 - pi**2 == 2*pi + 1",
        "log(81)/log(3) == 4 and floor(log(3**30 - 1)/log(3)) == 29",
        "sin(pi) == 0 and cos(2*pi/3) == -1/2 and sin(-3*pi/4)**2 == 1/2 and sin(-pi/3) < 0",
        "floor(sqrt(3)*sqrt(12)) == 6 and ceiling(sqrt(10**40 + 1)) == 10**20 + 1",
        "sqrt(2) + sqrt(3) != sqrt(5 + 2*sqrt(6)) + 1e-100",
        "sqrt(6) != -sqrt(2)*sqrt(3)",
        "log(10/21) == log(2) + log(5) - log(3) - log(7) and log(15) != log(3) + log(5) + 1e-400",
        "exp(1/2)*exp(3/2) == exp(2) and exp(pi - sqrt(2))*exp(sqrt(2)) == exp(pi)",
        "sin(2)**2 + cos(2)**2 == 1 and cos(2) == -sqrt(1 - sin(2)**2) and cos(2) != sqrt(1 - sin(2)**2)",
        "cosh(3) + sinh(3) == exp(3) and tanh(pi)*cosh(pi) == sinh(pi)",
        "0**0 == 1 and (-2)**(sqrt(3)*sqrt(3)) == -8 and (-2)**(-1) == -1/2",
        "9**9**9 > 10**100",
    ],
)
def test_true_facts_about_constants(text):
    assert value(text) is True


@pytest.mark.parametrize(
    "text",
    ["1/(sqrt(8) - 2*sqrt(2))", "0*log(0)", "sqrt(1 - sqrt(2))", "(-8)**(1/3)", "0**(-1)", "(1/0)**0", "(-1)**pi"],
)
def test_undefined_constants(text):
    with pytest.raises(Undefined):
        value(text)


def test_an_identity_out_of_reach_is_undecided_and_never_false():
    with pytest.raises(exact.Undecided):
        value("sin(2) == 2*sin(1)*cos(1)")


def test_a_gap_too_small_for_any_ball_is_not_zero():
    with pytest.raises(exact.Undecided):
        value("sqrt(2)*sqrt(3) == sqrt(6) + exp(-10**6)")


@pytest.mark.parametrize(
    ("left", "right"),
    [("sqrt(6)", "sqrt(2)*sqrt(3)"), ("sqrt(5 + 2*sqrt(6))", "(sqrt(2) + sqrt(3))"), ("sqrt(8)", "2*sqrt(2)")],
)
def test_algebra_keeps_the_signs_of_roots_where_a_ball_cannot_see_them(left, right):
    for digits in (50, 100):
        tiny = f"(sqrt(2) - {isqrt(2 * 100**digits)}/10**{digits})"
        assert value(f"{tiny}*({left} + {right}) > 0") is True


@pytest.mark.parametrize("gap", ["1/3", "1e-20", "1e-60"])
def test_a_number_beside_a_special_one_is_not_taken_for_it(gap):
    for k in range(-3, 4):
        assert value(f"floor({k} - {gap}*sqrt(2)) == {k - 1} and floor({k} + {gap}*sqrt(2)) == {k}") is True
    for angle in ("0", "pi/6", "-pi/4", "pi/3"):
        assert value(f"sin({angle} - {gap}) < sin({angle}) < sin({angle} + {gap})") is True


def test_tidying_a_surd_keeps_its_value():
    rng, root = random.Random(0), exact.compute("sqrt", fmpq(7))
    for _ in range(50):
        x = root
        for _ in range(6):
            other = exact.compute("add", root, fmpq(rng.randint(-5, 5), 3))
            x = exact.compute(rng.choice(["add", "mul", "div"]), x, other)
        assert len(exact.parts([tidy(x)])) <= 5
        assert exact.compare(tidy(x), x) == 0
        assert exact.compare(exact.compute("add", tidy(x), fmpq(1, 10**60)), x) == 1
