"""Terms without variables, by ball arithmetic."""

from flint import arb, ctx, fmpq

from ...kernel.balls import rational
from ...kernel.boxes import LEAF, ball, certain, enclosure
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term, equal
from ..engine.context import Context
from ..engine.scope import memoised

PRECISIONS = (64, 256, 2_048, 16_384)
BITS = 20  # of the rational bounds on a constant: enough for most claims, and kind to linear programs
MAX_MAGNITUDE = 2_000  # bits


@memoised()
def closed_formula(formula: Term) -> Theorem | None:
    formula = normal(formula)
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            if certain(formula, {}):
                return enclosure(formula, [], [LEAF], 0, precision)
            if certain(negate(formula), {}):
                break
    return None


def by_evaluation(context: Context, goal: Term, effort: int) -> Theorem | None:
    return None if goal.free else closed_formula(goal)


def _rounded(value: arb, bits: int = BITS) -> tuple[fmpq, fmpq] | None:
    """Short rationals strictly below and above a ball."""
    if not value.is_finite():
        return None
    mantissa, exponent = value.abs_upper().man_exp()
    magnitude = int(exponent) + int(mantissa).bit_length()
    if abs(magnitude) > MAX_MAGNITUDE:
        return None
    step = fmpq(2) ** (magnitude - bits)
    return step * ((rational(value.lower()) / step).ceil() - 1), step * ((rational(value.upper()) / step).floor() + 1)


def rational_bounds(term: Term, bits: int = BITS) -> tuple[fmpq, fmpq] | None:
    """Short rationals strictly below and above a term without variables."""
    with ctx.workprec(PRECISIONS[1]):
        return _rounded(ball(normal(term), {}), bits)


@memoised()
def _enclosed(atom: Term) -> list[Theorem]:
    for precision in PRECISIONS if atom.op == "floor" else ():
        with ctx.workprec(precision):
            value = ball(atom, {})
            if value.is_finite() and value.is_exact() and _rounded(value):
                return [enclosure(equal(atom, rational(value)), [], [LEAF], 0, precision)]
    ends = rational_bounds(atom)
    return list(filter(None, map(closed_formula, (atom > ends[0], atom < ends[1])))) if ends else []


def constant_facts(context: Context, atom: Term) -> list[Theorem]:
    return [] if atom.free else _enclosed(atom)
