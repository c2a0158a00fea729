"""Branch and bound: halve a box until ball arithmetic shows the goal, or rules out a hypothesis, on every part."""

from collections.abc import Iterator
from itertools import islice, product

from flint import arb, ctx, fmpq

from ...kernel.boxes import LEAF, Box, ball, balls_of, certain, enclosure, halves
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, deduce
from ...kernel.terms import Term, any_of, number, ordered
from ..engine import budget
from ..engine.combination import combine
from ..engine.derive import certainly
from ..engine.shapes import comparison, constant, gap_of, literals
from .constants import closed_formula, rational_bounds
from .region import Region

PRECISION = 100
ORDERS = (7, 3, 1)  # of the Taylor form, for one variable, two, and more
MAX_HALVINGS = 44  # of one side; beyond them the goal is taken to hold with equality somewhere
MAX_CORNERS = 32
END_BITS = 50
GUESSES = (0, 1, 2, 4, 16, 128)  # for the size of a variable that no hypothesis bounds outright
GUESS_SECONDS = 0.15

End = tuple[fmpq, Theorem]  # of a side of the box, and that the variable does not pass it


def _stated_ends(region: Region, name: Term, side: int) -> Iterator[End]:
    """Numbers c with side * (name - c) >= 0."""
    for bound in region.bounds(name):
        if bound.side == side and not bound.end.free:
            if (end := constant(bound.end)) is not None:
                yield end, combine(side * (name - end) >= 0, bound.theorem)
            elif ends := rational_bounds(bound.end, END_BITS):
                end = ends[side < 0]
                outward = certainly(closed_formula(side * (bound.end - end) >= 0))
                yield end, combine(side * (name - end) >= 0, bound.theorem, outward)


def _find_end(region: Region, name: Term, side: int) -> End | None:
    if stated := list(_stated_ends(region, name, side)):
        return max(stated, key=lambda end: side * end[0])
    others = {end for other in region.names for end, _ in _stated_ends(region, other, side)}
    guesses = sorted(others | {fmpq(-side * size) for size in GUESSES}, key=lambda end: -side * end)
    plausible = [end for end in guesses if region.plausible(side * (name - end) >= 0)]
    for end in plausible:
        if found := region.context.quick(side * (name - end) >= 0):
            return end, found
    if len(plausible) > 1:
        end = plausible[1 if region.points() else -1]  # the tightest guess may be just wrong
        found = budget.within(GUESS_SECONDS, lambda: region.context.prove(side * (name - end) >= 0, 0))
        return (end, found) if found else None
    return None


def _end(region: Region, name: Term, side: int) -> End | None:
    return region.context.remember(("end", name, side, region.workspace.effort), lambda: _find_end(region, name, side))


def _coordinate(formula: Term, box: Box, whole: Box) -> Term:
    """The side whose width seems to matter most, unless it is already much the narrowest."""
    share = {name: (high - low) / (whole[name][1] - whole[name][0] or 1) for name, (low, high) in box.items()}
    widest = max(box, key=lambda name: share[name])
    if len(box) == 1:
        return widest
    gaps = [gap_of(literal) for literal in literals(formula) if literal.op in ("le", "lt", "eq")]
    values, spread = balls_of(box), {}
    for name in box:
        if gaps and share[name] * 2**10 > share[widest]:
            radius = ball(gaps[0], {**values, name: values[name].mid()}).rad()
            spread[name] = float(radius) if radius.is_finite() else float("inf")
    return min(spread, key=lambda name: (spread[name], -share[name]), default=widest)


def _at(formula: Term, point: dict[Term, fmpq]) -> bool:
    return certain(formula, {}, 0, {name: arb(value) for name, value in point.items()})


def _cuts(formula: Term, whole: Box, order: int, most: int) -> list[int] | None:
    """Which side to halve at each node, depth first. It gives up at a point where the formula is tight or false."""
    strict = normal(any_of(*(part.args[1] > 0 if part.op == "le" else part for part in literals(formula))))
    corners = islice(product(*whole.values()), MAX_CORNERS)
    if not certain(formula, whole) and not all(_at(strict, dict(zip(whole, end, strict=True))) for end in corners):
        return None
    cuts, pending, names = list[int](), [whole], list(whole)
    while pending:
        budget.check(50 + 0.6 * formula.size * (1 + order) * len(whole))
        box = pending.pop()
        if certain(formula, box, order):
            cuts.append(LEAF)
            continue
        name = _coordinate(formula, box, whole)
        tiny = (box[name][1] - box[name][0]) * 2**MAX_HALVINGS <= whole[name][1] - whole[name][0]
        if tiny or len(cuts) > most or not _at(strict, {name: (low + high) / 2 for name, (low, high) in box.items()}):
            return None
        cuts.append(names.index(name))
        pending += reversed(halves(box, name))
    return cuts


def by_bisection(region: Region, goal: Term, most: int) -> Theorem | None:
    """The goal, on at most so many parts of a box around the region."""
    ends = {}
    for name in ordered(goal.free | region.names):
        if (low := _end(region, name, 1)) and (high := _end(region, name, -1)) and low[0] <= high[0]:
            ends[name] = low, high
        elif name in goal.free:
            return None
    box = {name: (low[0], high[0]) for name, (low, high) in ends.items()}
    stated = {bound.theorem.conclusion for name in box for bound in region.bounds(name) if bound.end.op == "number"}
    used = [fact for fact in region.facts if fact.conclusion.free <= box.keys() and fact.conclusion not in stated]
    used = [fact for fact in used if not (fact.conclusion.op == "not" and comparison(fact.conclusion))]
    formula = normal(any_of(goal, *(negate(fact.conclusion) for fact in used)))
    order = ORDERS[min(len(box), len(ORDERS)) - 1]
    with ctx.workprec(PRECISION):
        cuts = _cuts(formula, box, order, most) if box else None
    if cuts is None:
        return None
    sides = [(name, number(low), number(high)) for name, (low, high) in box.items()]
    inside = [theorem for pair in ends.values() for _, theorem in pair]
    return deduce(goal, [enclosure(formula, sides, cuts, order, PRECISION), *inside, *used])
