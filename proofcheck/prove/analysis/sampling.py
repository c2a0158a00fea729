"""Points that meet a set of hypotheses. They only steer the search, by showing which subgoals are false."""

from collections.abc import Iterator, Sequence
from math import inf, isfinite
from random import Random

from flint import arb

from ...kernel.boxes import Values
from ...kernel.terms import Term
from .. import budget
from ..monomials import line
from .enclosing import ball, holds_at

PRECISION = 192
POINTS = 64
TRIES = 500

Line = tuple[Term, Term]  # (a, b) for the constraint a*x + b >= 0


def _interval(lines: Sequence[Line], point: Values) -> tuple[float, float]:
    low, high = -inf, inf
    for slope, offset in lines:
        if all(name in point for name in slope.free | offset.free):
            a = ball(slope, point)
            end = float(-ball(offset, point) / a)
            if isfinite(end):
                low, high = (max(low, end), high) if a > 0 else (low, min(high, end))
    return low, high


def _draw(random: Random, low: float, high: float) -> float:
    if isfinite(high - low):
        near = 10 ** -random.uniform(0.5, 4)
        return low + (high - low) * random.choice([near, 1 - near, random.random(), random.random(), random.random()])
    size: float = 10 ** random.choice([random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-3, 4)])
    if not isfinite(low) and not isfinite(high):
        return random.choice([size, -size])
    end = low if isfinite(low) else high
    size *= random.choice([1, abs(end) or 1])
    return low + size if isfinite(low) else high - size


def _grid(low: float, high: float) -> list[float]:
    if isfinite(high - low):
        near = [1e-6, 1e-4, 1e-3, 3e-3, 1e-2]
        shares = [*near, *((i + 0.503) / 36 for i in range(36)), *(1 - share for share in reversed(near))]
        return [low + (high - low) * share for share in shares]
    sizes = [1e-6, 1e-4, 1e-3, *(0.0101 * 1.25**i for i in range(36)), *(45 * 2.3**i for i in range(10)), 1e6, 1e9]
    around = [*(-size for size in reversed(sizes)), *sizes]
    if isfinite(low):
        return sorted({*(low + size * max(1, low) for size in sizes), *(x for x in around if low < -1 and x > low)})
    return [-x for x in reversed(_grid(-high, inf))] if isfinite(high) else around


def _candidates(lines: dict[Term, list[Line]]) -> Iterator[Values]:
    if len(lines) == 1:
        [(name, own)] = lines.items()
        yield from ({name: arb(x)} for x in _grid(*_interval(own, {})))
        return
    random, names = Random(0), list(lines)
    for _ in range(TRIES if names else 1):
        budget.check(7 * len(names))
        random.shuffle(names)
        point: Values = {}
        for name in names:
            low, high = _interval(lines[name], point)
            if not low < high:
                break
            point[name] = arb(_draw(random, low, high))
        else:
            yield point


def sample(hypotheses: Sequence[Term], names: Sequence[Term]) -> list[Values]:
    """With one variable, the points are in increasing order."""
    gaps = [formula.args[1] for formula in hypotheses if formula.op in ("le", "lt")]
    lines = {name: [found for gap in gaps if (found := line(gap, name))] for name in names}
    points: list[Values] = []
    for point in _candidates(lines):
        if all(holds_at(formula, point) for formula in hypotheses):
            points.append(point)
        if len(names) > 1 and len(points) == POINTS:
            break
    return points
