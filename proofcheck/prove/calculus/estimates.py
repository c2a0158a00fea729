"""Numerical bounds on a series or an integral without variables: a head that is computed, and a bound on the tail."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from flint import arb, fmpq

from ...kernel.balls import at_precision, rational
from ...kernel.boxes import ball
from ...kernel.integration import PRECISION, panel, quadrature
from ...kernel.normal import MAX_UNROLLED, normal
from ...kernel.rules import Theorem
from ...kernel.terms import ZERO, Term, number
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import conclude
from .asymptotics import leading
from .attempts import arithmetic, attempt_at
from .integrals import existence
from .intervals import cut, joined
from .sequences import T, is_explicit
from .series import restarted
from .termwise import closed_form
from .totals import Total, Value, added, itself, nonnegative, nothing

MAX_PANELS = (24, 80, 250, 250)  # at each effort
REACH = (8, 32, 256, 1024)  # where the tail of an integral starts
HEADS = (1, 3, 6, 6)  # blocks of terms that are added up
MAX_START = 1e100  # of a tail, which is sampled in floats
SAMPLES = (0, 0.25, 0.5, 1, 2, 4, 8, 30, 1000)  # how far into the tail its size is looked at


def _rounded(x: arb, side: int) -> Term:
    """A short number just above (1) or below (-1) the ball."""
    end = rational(x.upper() if side > 0 else x.lower())
    step = fmpq(2) ** (int(end.p.bit_length() - end.q.bit_length()) - 40)
    return number(step * ((end / step).floor() + 1 if side > 0 else (end / step).ceil() - 1))


def _computed(whole: Total, s: Term, effort: int) -> Theorem | None:
    """By halving the panel whose error is greatest."""
    term, cuts = whole.at(s), [*whole.ends]
    with at_precision(PRECISION):
        parts = [panel(term, s, *cuts)]
        while len(parts) < MAX_PANELS[effort] and not sum(parts, arb(0)).rad() < 1e-10:
            budget.check(60 * term.size)
            i = max(range(len(parts)), key=lambda i: float(parts[i].rad()))
            middle = (ball(cuts[i], {}) + ball(cuts[i + 1], {})) / 2
            if not middle.is_finite():
                return None
            cuts.insert(i + 1, number(rational(middle)))
            parts[i : i + 1] = [panel(term, s, *pair) for pair in pairwise(cuts[i : i + 3])]
        found = sum(parts, arb(0))
        return quadrature(term, s, cuts, _rounded(found, -1), _rounded(found, 1)) if found.is_finite() else None


def _tail(context: Context, known: Value, effort: int) -> Iterator[Theorem | None]:
    """Bounds by its sign, and by multiples of a total in closed form that decays about as fast."""
    whole = known.total
    s, start = whole.name(context), whole.ends[0]
    order = leading(whole.at(T))
    power = max(order[1], fmpq(-3)) if order and not whole.is_series else fmpq(-2)
    model = whole.of(lambda x: 1 / (x - 1) - 1 / x if whole.is_series else x**power)
    with at_precision(PRECISION):
        points = [arb(int(float(ball(start, {})) * (1 + far))) for far in SAMPLES]
        ratios = [ball(normal(whole.at(s) / model.at(s)), {s: point}) for point in points]
        if not all(x.is_finite() for x in ratios) or not (own := closed_form(context, model, effort)):
            return
        sizes = {side: max(ratios, key=lambda x: side * float(x)) for side in (1, -1)}
        scales = {
            side: _rounded(x * 1.02 + side * 2.0**-40, side) if side * x > 0 else ZERO for side, x in sizes.items()
        }
    for side, scale in scales.items():
        gap = added(normal(side * scale), own, added(number(-side), known, nothing(whole)))
        if sign := nonnegative(context, gap.total, gap.existence, attempt_at(effort)):
            yield combine(gap.value >= 0, sign, gap.equation)


def _bounds(context: Context, whole: Total, effort: int) -> Iterator[Theorem | None]:
    s = whole.name(context)
    if not whole.is_endless:
        yield _computed(whole, s, effort)
    elif not abs(ball(whole.ends[0], {})) < MAX_START:
        return
    elif whole.is_series and (small := context.prove(whole.exists, effort)):
        known: Value | None = itself(whole, small)
        for _ in range(HEADS[effort]):
            known = known and restarted(context, known, normal(known.total.ends[0] + MAX_UNROLLED))
        if known:
            yield known.equation
            yield from _tail(context, itself(known.total, known.existence), effort)
    elif not whole.is_series and (small := existence(context, whole, effort)):
        with at_precision(PRECISION):
            point = number(max(REACH[effort], 2 * int(float(ball(whole.ends[0], {}))) + 2))
        if halves := cut(context, whole, small, point):
            head, tail = whole.over(whole.ends[0], point), whole.over(point)
            yield joined(itself(head, halves), itself(tail, halves)).equation
            yield _computed(head, s, effort)
            yield from _tail(context, itself(tail, conclude(tail.exists, halves)), effort)


def by_estimates(context: Context, goal: Term, totals: Sequence[Total], effort: int) -> Theorem | None:
    if any(whole.term.free or not is_explicit(whole.at(T)) for whole in totals) or context.search.depth > 2:
        return None
    informed = context.extend(*(found for whole in totals for found in _bounds(context, whole, effort) if found))
    return None if informed is context else informed.quick(goal) or arithmetic(informed, goal, effort)
