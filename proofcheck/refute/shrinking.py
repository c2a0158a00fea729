"""Simpler numbers that fail in the same way."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .choices import Choices
from .graph import reachable
from .program import Floats
from .rounding import ON_LIMIT
from .sampler import Batch, Sampler

Failing = Callable[[Batch], NDArray[np.bool_]]

MAX_WORK = 120_000
_FAR = 1e300  # a plain choice that is clipped to its limit
_NICE = [0, 1, -1, 2, -2, 3, 1 / 2, -3, 4, -1 / 2, 5, 10, -4, 1 / 4, 1 / 3, 3 / 2, 2 / 3, 3 / 4, 6, 8, 1 / 10]
_NICE += [-5, 9, 25, -10, -1 / 4, -1 / 3, -3 / 2, 20, 9 / 10, 100, 1 / 100, -100, 1000, 1 / 1000, 1e4, 1e-4, 1e6, 1e-6]
_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10)


def _rounded(values: Floats, digits: int) -> Floats:
    with np.errstate(all="ignore"):
        unit = 10 ** (np.floor(np.log10(abs(values))) + 1 - digits)
        return np.where(unit > 0, np.round(values / unit) * unit, values)


def _complexity(values: Floats) -> Floats:
    """For each column, roughly how hard its numbers are to work with by hand."""
    with np.errstate(all="ignore"):
        size = abs(values) + (values == 0)
        decades = np.log10(size)
        mantissa = size / 10 ** np.floor(decades + 1e-12)
        digits = sum(_is_fractional(mantissa * 10**places) * 1.5 for places in range(7))
        digits = np.where(_is_fractional(size * 12) | (size < 0.05) | (size > 20), digits, np.minimum(digits, 1))
        cost = digits + abs(decades) * 1.5 + _is_fractional(size) * 0.5 + (values < 0) * 0.3 + (values != 0) * 0.2
    return np.fmin(cost, 1e3).sum(axis=0)  # type: ignore[no-any-return]


def _is_fractional(x: Floats) -> NDArray[np.bool_]:
    return abs(x - np.round(x)) > 1e-13 * x


def simplest(sampler: Sampler, batch: Batch, among: NDArray[np.bool_], count: int = 1) -> list[Choices]:
    """Up to so many of those samples, no two equally simple."""
    columns = np.flatnonzero(among)
    if not len(columns):
        return []
    _, first = np.unique(_complexity(sampler.values(batch)[:, columns]), return_index=True)
    return [batch.sample(column) for column in columns[first[:count]]]


def _candidates(value: float) -> list[float]:
    near = [float(f"{value:.{digits}g}") for digits in _DIGITS]
    last_places = [(x, 10 ** (np.floor(np.log10(abs(x))) - i)) for i, x in enumerate(near[:5]) if x]
    others = [x + step * unit for x, unit in last_places for step in (0, 1, -1)]
    fraction = float(Fraction(value).limit_denominator(24))
    squares = [float(f"{abs(value) ** 0.5:.{digits}g}") ** 2 for digits in (1, 2, 3)]
    return [*_NICE, *squares, *others[:3], fraction, *others[3:], *near[5:]]


def _as_plain(sampler: Sampler, batch: Batch) -> tuple[Floats, Floats]:
    """The values of a sample, and plain choices for it under which what sits on a moving limit follows that limit."""
    values = sampler.values(batch)[:, 0]
    numbers = values.copy()
    for row, limits in enumerate(sampler.plan.limits):
        if len(limits.roots) > 1:
            numbers[row] = batch.choices.numbers[row, 0]
        for far, side in ((-_FAR, limits.lows), (_FAR, limits.highs)) if not limits.roots else ():
            edges = [batch.nodes[node] for node, is_open in side if not is_open and node.op != "number"]
            if any(np.all(abs(values[row] - edge) <= ON_LIMIT * abs(edge)) for edge in edges):
                numbers[row] = far
    return values, numbers


class _Shrinker:
    def __init__(self, sampler: Sampler, choices: Choices, fails: Failing) -> None:
        self.sampler, self.fails = sampler, fails
        self.values, self.numbers = _as_plain(sampler, sampler.run(choices))
        # Square roots that come out whole spare both the reader and the kernel.
        self.roots = [node for node in reachable([*sampler.parts, sampler.goal]) if node.op == "sqrt"][:4]
        self.runs_left = max(MAX_WORK // (sampler.program.cost + 150), 4)

    def adopt(self, trials: Floats) -> bool:
        """Move to the simplest of the trials that fail, if any does."""
        self.runs_left -= 1
        batch = self.sampler.run(Choices.plain(trials))
        works = np.flatnonzero(self.fails(batch))
        found = self.sampler.values(batch)[:, works]
        roots = batch.rows(self.roots)[:, works]
        for rank in np.argsort(_complexity(found) + _complexity(roots), kind="stable")[:6]:
            is_clear = not abs(batch.margin[works[rank]]) < 1e-6 and abs(found[:, rank]).max() < 1e5
            if is_clear or self.fails(self.sampler.run(batch.sample(works[rank]), is_careful=True))[0]:
                self.numbers, self.values = trials[:, works[rank]], found[:, rank]
                return True
        return False

    def vary(self, rows: list[int], alternatives: list[Any]) -> None:
        trials = np.repeat(self.numbers[:, None], len(alternatives) + 1, axis=1)
        trials[rows, 1:] = np.array(alternatives).T
        if self.runs_left > 0:
            self.adopt(trials)

    def rescale(self, rows: list[int]) -> None:
        """Scale and round several numbers at once, since a homogeneous claim lets no one of them move far alone."""
        rows = [row for row in rows if 0 < abs(self.numbers[row]) < _FAR]
        if len(rows) > 1:
            numbers = self.numbers[rows]
            sizes = np.quantile(abs(numbers), [0, 0.5, 1], method="nearest")
            scaled = [numbers * factor for factor in (1, -1, *(top / size for size in sizes for top in (1, 4)))]
            shortened = [_rounded(x, digits) for digits in (1, 2, 3, 5, 8) for x in scaled]
            self.vary(rows, [*map(np.round, scaled), *shortened])


def shrink(sampler: Sampler, choices: Choices, fails: Failing) -> Choices:
    """Of one failing sample."""
    state, order = _Shrinker(sampler, choices, fails), sampler.plan.order
    free = [row for row, limits in enumerate(sampler.plan.limits) if not limits.roots]
    if not free or not state.adopt(np.array([state.numbers, state.values]).T):
        return choices
    groups: dict[str, list[int]] = {}
    for row in free:
        groups.setdefault(order[row].value.name, []).append(row)
    lengths = [row for row in free if order[row].value.part[:1] in (("",), ("knot",))]
    for _ in range(3):
        before = state.values
        state.rescale(free)
        state.rescale(lengths)
        for rows in (rows for rows in groups.values() if len(rows) > 1):
            state.vary(rows, [[value] * len(rows) for value in _NICE[:12]])
            state.rescale(rows)
        for row in sorted(free, key=lambda row: len(groups[order[row].value.name])):
            if 0 < abs(state.values[row]) < _FAR and state.runs_left > 0:
                state.vary([row], [[value] for value in _candidates(state.values[row])])
        if np.array_equal(before, state.values):
            break
    return Choices.plain(state.numbers[:, None])
