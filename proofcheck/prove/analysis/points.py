"""Points that meet a set of hypotheses. They only steer the search, by showing which subgoals are false."""

from collections.abc import Sequence
from math import inf, isfinite

from flint import arb

from ...kernel.boxes import Values
from ...kernel.terms import Term, make
from ...numeric.sampling import Samples
from ..engine import budget
from ..engine.monomials import line
from .enclosing import ball, holds_at

PRECISION = 192


def _interval(hypotheses: Sequence[Term], name: Term) -> tuple[float, float]:
    low, high = -inf, inf
    for slope, offset in filter(None, (line(bound.args[1], name) for bound in hypotheses if bound.op in ("le", "lt"))):
        if isfinite(end := float(ball(-offset / slope, {}))):
            low, high = (max(low, end), high) if ball(slope, {}) > 0 else (low, min(high, end))
    return low, high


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


def interior_points(hypotheses: Sequence[Term], names: Sequence[Term]) -> list[Values]:
    """With one variable, they are a grid in increasing order."""
    points: list[Values]
    if not names:
        points = [{}]
    elif len(names) == 1:
        points = [{names[0]: arb(x)} for x in _grid(*_interval(hypotheses, names[0]))]
    elif any(formula.op == "eq" for formula in hypotheses):
        points = []
    else:
        strict = [make("lt", *formula.args) if formula.op == "le" else formula for formula in hypotheses]
        models = Samples(strict, budget.check)
        points = [{name: arb(model.read((name,), name.sort)) for name in names} for model in models]
    return [point for point in points if all(holds_at(formula, point) for formula in hypotheses)]
