"""The laws of sin and cos."""

from flint import fmpq

from ...kernel.axioms import cos, sin
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, PI, Term, equal, number
from ..combination import Factors, combine
from ..context import Context
from ..derive import axiom, by_identity, certainly, conclude
from ..shapes import relation
from .constants import closed_formula
from .laws import below_by_squares, law, unit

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
    facts: list[Factors] = [
        sin_quarter_turn.sure(known, x + RIGHT),
        sin_sum(x, PI),
        [vanishes, cos(x)],
        [turned, sin(x)],
    ]
    return combine(equal(cos(x + RIGHT), -sin(x)), *facts)


@law(lambda x: [])
def sin_odd(known: Context, x: Term) -> Theorem:
    facts: list[Factors] = [axiom("cos_difference", RIGHT, -x), [_cos_right(), cos(-x)], [_sin_right(), sin(-x)]]
    return combine(equal(sin(-x), -sin(x)), cos_quarter_turn.sure(known, x), *facts)


@law(lambda x, y: [])
def cos_sum(known: Context, x: Term, y: Term) -> Theorem:
    facts: list[Factors] = [axiom("cos_difference", x, -y), [cos_even(y), cos(x)], [sin_odd.sure(known, y), sin(x)]]
    return combine(equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y)), *facts)


@law(lambda x: [])
def complement(known: Context, x: Term) -> Theorem:
    return combine(equal(cos(x), sin(RIGHT - x)), sin_quarter_turn.sure(known, -x), cos_even(x))


def _from_square(known: Context, x: Term, square: fmpq, *reasons: Factors) -> Theorem:
    """That a constant is the root of a number, given that its square is that number."""
    root = number(square) ** fmpq(1, 2)
    meaning = conclude(equal(root * root, square), axiom("root", square, 2))
    signs = [certainly(closed_formula(term >= 0)) for term in (x, root)]
    known = known.extend(*signs, *(combine(a * a <= b * b, meaning, *reasons) for a, b in ((x, root), (root, x))))
    return combine(equal(x, root), *(below_by_squares["le"].sure(known, a, b) for a, b in ((x, root), (root, x))))


@law(lambda: [])
def _sin_sixth(known: Context) -> Theorem:
    c = cos(PI / 6)
    nonzero = unit(known.extend(certainly(closed_formula(c > 0))), c)
    doubled: list[Factors] = [[sin_sum(PI / 6, PI / 6), 1 / c], [complement.sure(known, PI / 6), 1 / c]]
    return combine(equal(sin(PI / 6), fmpq(1, 2)), *doubled, nonzero, [nonzero, sin(PI / 6)])


@law(lambda: [])
def _sin_quarter(known: Context) -> Theorem:
    s, c = sin(PI / 4), cos(PI / 4)
    return _from_square(known, s, fmpq(1, 2), pythagoras(PI / 4), [complement.sure(known, PI / 4), s + c])


@law(lambda: [])
def _sin_third(known: Context) -> Theorem:
    s, half = sin(PI / 3), sin(PI / 6)
    squares: list[Factors] = [
        [complement.sure(known, PI / 6), s + cos(PI / 6)],
        [_sin_sixth.sure(known), half + fmpq(1, 2)],
    ]
    return _from_square(known, s, fmpq(3, 4), pythagoras(PI / 6), *squares)


# By the fraction of pi: the value of its sine, and the law that says so.
KNOWN_SINES = {
    6: (number(fmpq(1, 2)), _sin_sixth),
    4: (number(fmpq(1, 2)) ** fmpq(1, 2), _sin_quarter),
    3: (number(fmpq(3, 4)) ** fmpq(1, 2), _sin_third),
}
