"""The enclosure and monotonicity rules: against mpmath on random terms, and what they must refuse."""

import json
import random

import mpmath
import pytest
from flint import ctx, fmpq

from proofcheck.kernel.balls import rational
from proofcheck.kernel.boxes import LEAF, ball, balls_of, enclosure, taylor
from proofcheck.kernel.calculus import derivative, increasing
from proofcheck.kernel.certificate import replay_proof, write_proof
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.sorts import INT, REAL
from proofcheck.kernel.terms import FALSE, ONE, TRUE, ZERO, bind, implies, make, number, substitute, variable
from proofcheck.language.notation import parse

x, y = variable("x"), variable("y")
SMOOTH = ("add", "mul", "inv", "exp", "log", "sin", "cos", "sqrt", "square", "pow")
ROUGH = (*SMOOTH, "abs", "max", "floor")


def real(value):
    return mpmath.mpf(int(value.p)) / int(value.q)


def power(base, exponent):
    if exponent == int(exponent):
        return base ** int(exponent) if base or exponent >= 0 else 0
    return base**exponent if base > 0 else 0


MODEL = {
    "add": lambda *parts: mpmath.fsum(parts),
    "mul": lambda *parts: mpmath.fprod(parts),
    "inv": lambda a: 1 / a if a else 0,
    "log": lambda a: mpmath.log(a) if a > 0 else 0,
    "pow": power,
    **{op: getattr(mpmath, op) for op in ("exp", "sin", "cos", "floor")},
    **{"abs": abs, "max": max, "le": lambda a, b: a <= b, "lt": lambda a, b: a < b, "eq": lambda a, b: a == b},
    **{"not": lambda p: not p, "and": lambda *p: all(p), "or": lambda *p: any(p)},
    **{"true": lambda: True, "false": lambda: False},
}


def evaluate(term, point):
    if term.op in ("number", "variable"):
        return real(term.value) if term.op == "number" else point[term]
    return MODEL[term.op](*(evaluate(arg, point) for arg in term.args))


def random_term(rng, ops, depth=3):
    if depth == 0:
        return rng.choice([x, x, y, number(fmpq(rng.randint(-4, 6), 2))])
    op, first = rng.choice(ops), random_term(rng, ops, depth - 1)
    if op in ("add", "mul", "max", "pow"):
        return make(op, first, random_term(rng, ops, 0 if op == "pow" else depth - 1))
    return first * first if op == "square" else make(op, make("sin", first) if op == "exp" and depth > 1 else first)


def random_box(rng):
    lows = {name: fmpq(rng.randint(-40, 60), 20) for name in (x, y)}
    return {name: (low, low + fmpq(rng.randint(0, 8), rng.choice([4, 64]))) for name, low in lows.items()}


def points_of(rng, box):
    for share in (0, 1, *(fmpq(rng.randint(1, 996), 997) for _ in range(4))):
        yield {name: real(low + (high - low) * rng.choice([share, 1 - share])) for name, (low, high) in box.items()}


def sides_of(box):
    return [(name, number(low), number(high)) for name, (low, high) in box.items()]


@pytest.fixture(autouse=True)
def precise():
    with mpmath.workdps(60), ctx.workprec(80):
        yield


@pytest.mark.parametrize("order", [0, 1, 3, 7])
def test_enclosures_hold_the_values(order):
    rng, finite = random.Random(order), 0
    for _ in range(300):
        term, box = normal(random_term(rng, ROUGH)), random_box(rng)
        found = taylor(term, box, order) if order else ball(term, balls_of(box))
        if found.is_finite():
            finite += 1
            low, high = real(rational(found.lower())) - 1e-45, real(rational(found.upper())) + 1e-45
            assert all(low <= evaluate(term, point) <= high for point in points_of(rng, box)), (term, box)
    assert finite > 100


def test_what_the_enclosure_rule_accepts_is_true():
    rng, accepted = random.Random(11), 0
    for _ in range(300):
        term, box = normal(random_term(rng, ROUGH, 2)), random_box(rng)
        formula = normal(term < fmpq(rng.randint(-10, 30), 7))
        try:
            enclosure(formula, sides_of(box), [0, LEAF, 1, LEAF, LEAF], 2, 64)
        except KernelError:
            continue
        accepted += 1
        assert all(evaluate(formula, point) for point in points_of(rng, box)), (formula, box)
    assert accepted > 60


def test_derivatives_match_difference_quotients_where_they_are_said_to_exist():
    rng, compared, step = random.Random(5), 0, mpmath.mpf(10) ** -20
    for _ in range(400):
        term = normal(random_term(rng, SMOOTH))
        slope, smooth, closed = derivative(term, x)
        point = {name: mpmath.mpf(rng.uniform(-2, 3)) for name in (x, y)}
        if evaluate(normal(smooth), point):
            compared += 1
            left, right = (evaluate(term, {**point, x: point[x] + side * step}) for side in (-1, 1))
            assert evaluate(normal(closed), point)
            assert mpmath.almosteq((right - left) / (2 * step), evaluate(slope, point), 1e-15, 1e-15), term
    assert compared > 200


def test_a_taylor_form_sees_cancellation():
    formula, sides = parse("exp(x) - 1 - x < 0.00006"), sides_of({x: (fmpq(-1, 100), fmpq(1, 100))})
    assert not enclosure(formula, sides, [LEAF], 3, 64).hypotheses
    with pytest.raises(KernelError):
        enclosure(formula, sides, [LEAF], 0, 64)


UNIT = [(x, ZERO, ONE)]


@pytest.mark.parametrize(
    ("text", "sides", "cuts", "order"),
    [
        ("x < 3/4", UNIT, [0, LEAF], 0),  # the upper half is left out
        ("x < 2", UNIT, [], 0),
        ("x < 2", UNIT, [LEAF, LEAF], 0),
        ("x < 2", UNIT, [1, LEAF, LEAF], 0),
        ("x < 2", UNIT, [-2], 0),
        ("x < 2", UNIT, [LEAF], 10),
        ("x < 2", [(x, ONE, ZERO)], [LEAF], 0),
        ("x < 2", [(x, y, ONE)], [LEAF], 0),
        ("x + y < 9", UNIT, [LEAF], 3),
        ("x > 0", UNIT, [LEAF], 3),
        ("x == 1/2", UNIT, [LEAF], 3),
        ("x != 1/2", UNIT, [LEAF], 3),
        ("1/x >= 1/2", UNIT, [LEAF], 3),  # 1/0 is 0
        ("log(x) < 1/10", [(x, number(-1), number(2))], [LEAF], 3),
        ("abs(x - 1/4) - x < 0", UNIT, [LEAF], 3),  # linear around the midpoint only
        ("floor(x + 1/4) < 1", UNIT, [LEAF], 3),
        ("exp(1) == 2.718281828459045235360287", [], [LEAF], 0),
    ],
)
def test_the_enclosure_rule_refuses(text, sides, cuts, order):
    with pytest.raises(KernelError):
        enclosure(parse(text), sides, cuts, order, 64)


@pytest.mark.parametrize(
    ("term", "inside", "at_end"),
    [
        (1 / x, FALSE, FALSE),
        (make("log", x), FALSE, FALSE),
        (make("sqrt", x), FALSE, TRUE),
        (x ** fmpq(-1, 2), FALSE, FALSE),
        (x**x, FALSE, FALSE),
        (make("abs", x), FALSE, TRUE),
        (make("max", x, 0) ** 2, TRUE, TRUE),
        (make("sqrt", x) + make("log", x), FALSE, FALSE),
        (x**3 + make("exp", x), TRUE, TRUE),
    ],
)
def test_conditions_at_zero(term, inside, at_end):
    _, smooth, closed = derivative(term, x)
    assert [normal(substitute(condition, {x: ZERO})) for condition in (smooth, closed)] == [inside, at_end]


def test_the_monotonicity_rule_states_its_premises():
    z = variable("z")
    premises = bind("forall", z, implies((y < z) & (z < 2), (z > 0) & (1 / z > 0)))
    expected = implies((y < 2) & (y > 0) & premises, make("log", y) < make("log", 2))
    theorem = increasing(make("log", z), z, y, number(2), "lt")
    assert theorem.conclusion is normal(expected)
    assert replay_proof(json.loads(json.dumps(write_proof(theorem))))[0].conclusion is theorem.conclusion


@pytest.mark.parametrize(
    "arguments",
    [
        (make("floor", x), x, ZERO, ONE, "le"),
        (make("if", x > 0, 1, 0), x, ZERO, ONE, "le"),
        (variable("A", ("vector", REAL))(x * variable("u", "vector")), x, ZERO, ONE, "le"),
        (variable("f", (REAL, (REAL, REAL)))(x, x), x, ZERO, ONE, "le"),
        (x, x, ZERO, x, "le"),
        (x, x, ZERO, ONE, "eq"),
        (x, x + 1, ZERO, ONE, "le"),
        (x > 0, x, ZERO, ONE, "le"),
        (variable("n", INT), variable("n", INT), ZERO, ONE, "le"),
    ],
)
def test_the_monotonicity_rule_refuses(arguments):
    with pytest.raises(KernelError):
        increasing(*arguments)
