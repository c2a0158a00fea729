"""The laws of sin and cos."""

from ...kernel.axioms import cos, sin
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, PI, Term, equal
from ..context import Context
from ..derive import axiom, by_identity, conclude
from ..shapes import relation
from .constants import closed_formula
from .laws import certainly, combine, law, unit

RIGHT = PI / 2


def pythagoras(x: Term) -> Theorem:
    return axiom("cos_difference", x, x)


def sin_sum(x: Term, y: Term) -> Theorem:
    return axiom("sin_sum", x, y)


def cos_even(x: Term) -> Theorem:
    return axiom("cos_difference", 0, x)


def _sin_right() -> Theorem:
    return conclude(equal(sin(RIGHT), 1), axiom("sin_sign", 0))


def _cos_right() -> Theorem:
    square = combine(cos(RIGHT) ** 2 <= 0, pythagoras(RIGHT), [_sin_right(), sin(RIGHT) + 1])
    relations = [relation("ne", cos(RIGHT)), cos(RIGHT) ** 2 <= 0]
    return by_identity(equal(cos(RIGHT), 0), relations, [(ONE, ONE, [0]), (ONE, ONE, [1])], [square])


@law(lambda x: [])
def within_unit(known: Context, x: Term) -> Theorem:
    s, c = sin(x), cos(x)
    bounds = s <= 1, s >= -1, c <= 1, c >= -1
    each = [combine(bound, pythagoras(x), [s], [c], [s - 1], [s + 1], [c - 1], [c + 1]) for bound in bounds]
    return conclude(bounds[0] & bounds[1] & bounds[2] & bounds[3], *each)


@law(lambda x: [x > 0, x < PI])
def sin_positive(known: Context, x: Term) -> Theorem:
    return conclude(sin(x) > 0, axiom("sin_sign", x), *known.known.values())


@law(lambda x: [])
def sin_quarter_turn(known: Context, x: Term) -> Theorem:
    return combine(equal(sin(x + RIGHT), cos(x)), sin_sum(x, RIGHT), [_cos_right(), sin(x)], [_sin_right(), cos(x)])


@law(lambda x: [])
def cos_quarter_turn(known: Context, x: Term) -> Theorem:
    s, c = sin(PI), cos(PI)
    vanishes = combine(equal(s, 0), sin_sum(RIGHT, RIGHT), [_cos_right(), sin(RIGHT)])
    nonzero = unit(known.extend(certainly(closed_formula(c < 1))), c - 1)
    turned = combine(equal(c, -1), [pythagoras(PI), 1 / (c - 1)], [vanishes, s / (c - 1)], [nonzero, c + 1])
    facts = sin_quarter_turn.sure(known, x + RIGHT), sin_sum(x, PI), [vanishes, cos(x)], [turned, sin(x)]
    return combine(equal(cos(x + RIGHT), -sin(x)), *facts)


@law(lambda x: [])
def sin_odd(known: Context, x: Term) -> Theorem:
    facts = axiom("cos_difference", RIGHT, -x), [_cos_right(), cos(-x)], [_sin_right(), sin(-x)]
    return combine(equal(sin(-x), -sin(x)), cos_quarter_turn.sure(known, x), *facts)


@law(lambda x, y: [])
def cos_sum(known: Context, x: Term, y: Term) -> Theorem:
    facts = axiom("cos_difference", x, -y), [cos_even(y), cos(x)], [sin_odd.sure(known, y), sin(x)]
    return combine(equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y)), *facts)
