"""Simpler numbers that fail in the same way."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from .floats import Floats
from .genes import Genes
from .rounding import ON_LIMIT
from .sampler import Batch, Sampler

Failing = Callable[[Batch], NDArray[np.bool_]]

MAX_WORK = 120_000
_FAR = 1e300  # a plain gene that is clipped to its limit
_NICE = [0, 1, -1, 2, -2, 3, 1 / 2, -3, 4, -1 / 2, 5, 10, -4, 1 / 4, 1 / 3, 3 / 2, 2 / 3, 3 / 4, 6, 8, 1 / 10]
_NICE += [-5, -10, -1 / 4, -1 / 3, -3 / 2, 20, 9 / 10, 100, 1 / 100, -100, 1000, 1 / 1000, 1e4, 1e-4, 1e6, 1e-6]
_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10)


def rounded(values: Floats, digits: int) -> Floats:
    with np.errstate(all="ignore"):
        unit = 10 ** (np.floor(np.log10(abs(values))) + 1 - digits)
        return np.where(unit > 0, np.round(values / unit) * unit, values)


def awkwardness(values: Floats) -> Floats:
    """For each column, roughly how many characters its numbers take."""
    with np.errstate(all="ignore"):
        size = abs(np.log10(abs(values) + (values == 0))) * 2 + (values < 0) * 0.3 + (values != 0) * 0.2
        sixtieths = values * 60
        size = size + (values != np.round(values)) + 8 * (abs(sixtieths - np.round(sixtieths)) > 1e-9)
    return np.fmin(size, 1e3).sum(axis=0)  # type: ignore[no-any-return]


def _choices(value: float) -> list[float]:
    """Simplest first, and the value itself last."""
    near = [float(f"{value:.{digits}g}") for digits in _DIGITS]
    others = [
        x + step * 10 ** (np.floor(np.log10(abs(x))) - i) for i, x in enumerate(near[:5]) if x for step in (0, 1, -1)
    ]
    fraction = float(Fraction(value).limit_denominator(24))
    return [*_NICE, *others[:3], fraction, *others[3:], *near[5:], value]


def _as_plain(sampler: Sampler, batch: Batch) -> tuple[Floats, Floats]:
    """The values of a sample, and plain genes for it under which what sits on a moving limit follows that limit."""
    values = sampler.values(batch)[:, 0]
    numbers = values.copy()
    for row, limits in enumerate(sampler.plan.limits):
        if len(limits.roots) > 1:
            numbers[row] = batch.genes.numbers[row, 0]
        for far, side in ((-_FAR, limits.lows), (_FAR, limits.highs)) if not limits.roots else ():
            edges = [batch.nodes[node] for node, is_open in side if not is_open and node.op != "number"]
            if any(np.all(abs(values[row] - edge) <= ON_LIMIT * abs(edge)) for edge in edges):
                numbers[row] = far
    return values, numbers


def shrink(sampler: Sampler, genes: Genes, fails: Failing) -> Genes:
    """Of one failing sample."""
    values, numbers = _as_plain(sampler, sampler.run(genes))
    free = [row for row, limits in enumerate(sampler.plan.limits) if not limits.roots]
    runs_left = max(MAX_WORK // (sampler.program.cost + 100), 3)

    def adopt(trials: Floats, by_looks: bool = False) -> bool:
        nonlocal numbers, values, runs_left
        runs_left -= 1
        batch = sampler.run(Genes.plain(trials), is_careful=by_looks)
        works = np.flatnonzero(fails(batch))
        if len(works):
            found = sampler.values(batch)
            best = works[np.argmin(awkwardness(found[:, works]))] if by_looks else works[0]
            numbers, values = trials[:, best], found[:, best]
        return len(works) > 0

    def together(rows: list[int], factors: list[float]) -> Floats:
        """Those rows scaled and rounded at once, since homogeneous claims let no one of them move far alone."""
        moved = np.zeros(len(numbers), dtype=bool)
        moved[rows] = abs(numbers[rows]) < _FAR
        tries = [rounded(numbers * factor, digits) for digits in _DIGITS for factor in factors]
        return np.where(moved[:, None], np.array([*tries, numbers]).T, numbers[:, None])

    def by_looks(rows: list[int]) -> bool:
        sizes = abs(values[rows][values[rows] != 0])
        return adopt(
            together(rows, [1, *(1 / np.quantile(sizes, [0, 0.5, 1], method="nearest") if len(sizes) else ())]), True
        )

    if not free or not adopt(np.array([numbers, values]).T):
        return genes
    groups: dict[str, list[int]] = {}
    for row in free:
        groups.setdefault(sampler.plan.order[row].value.name, []).append(row)
    for _ in range(3):
        before = values
        by_looks(free)
        for rows in (rows for rows in groups.values() if len(rows) > 1 and runs_left > 0):
            trials = np.repeat(numbers[:, None], 12, axis=1)
            trials[rows] = _NICE[:12]
            if not adopt(trials):
                by_looks(rows)
        for row in sorted(free, key=lambda row: len(groups[sampler.plan.order[row].value.name])):
            if runs_left > 0 and values[row] != 0:
                choices = _NICE[:8] if abs(numbers[row]) == _FAR else _choices(values[row])
                trials = np.repeat(numbers[:, None], len(choices), axis=1)
                trials[row] = choices
                adopt(trials)
        if runs_left <= 0 or np.array_equal(before, values):
            break
    return Genes.plain(numbers[:, None])
