"""Random choices for a batch of samples, one column each, and their mutations.

A choice is a number and a mode. A plain choice is the value itself, clipped to its limits. A relative one is a distance
from the lower limit or, if its sign is negative and there are two, from the upper: zero sits on the limit.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .graph import Node
from .program import Floats

_SIMPLE = np.array([0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 0.5, 0.5])
_FRACTIONS = np.array([0, 1, 2, 3, 5, 7, 10, 100, 1000, 1 / 2, 1 / 3, 2 / 3, 1 / 4, 3 / 4, 3 / 2, 0.1, 0.01, 0.001])
_GRID = np.array([top / bottom for top in range(7) for bottom in (1, 1, 2, 3, 4)])
_GRID = np.hstack([_GRID, np.sqrt([2, 3, 1 / 2]), np.exp([1, -1]), np.log(2), np.pi, np.pi / 2])
_DECADES = np.array([0, 0, 0.5, 0.5, 1.5, 1.5, 3, 6, 12])  # the first two styles draw from the lists above


def _groups(unknowns: list[Node]) -> dict[object, list[int]]:
    members: dict[object, list[int]] = {}
    for row in sorted(range(len(unknowns)), key=lambda row: unknowns[row].value.at):
        members.setdefault((unknowns[row].value.name, unknowns[row].value.part), []).append(row)
    return members


def _chosen(picks: NDArray[np.intp], options: list[Any]) -> NDArray[Any]:
    """As np.choose, which is slow."""
    result: NDArray[Any] = options[0]
    for number, option in enumerate(options[1:], 1):
        result = np.where(picks == number, option, result)
    return result


@dataclass
class Choices:
    numbers: Floats  # a row for each unknown
    is_relative: NDArray[np.bool_]

    def columns(self, chosen: NDArray[np.intp] | list[int]) -> "Choices":
        return Choices(self.numbers[:, chosen], self.is_relative[:, chosen])

    def repeated(self, count: int) -> "Choices":
        return Choices(self.numbers.repeat(count, axis=1), self.is_relative.repeat(count, axis=1))

    def beside(self, other: "Choices") -> "Choices":
        return Choices(np.hstack([self.numbers, other.numbers]), np.hstack([self.is_relative, other.is_relative]))

    def carried(self, old: list[Node], new: list[Node]) -> "Choices":
        """The same choices for an instance of another shape: sequences are stretched, or cut or continued."""
        sources, targets = _groups(old), _groups(new)
        rows = np.full((2, len(new)), -1)
        for group in targets.keys() & sources.keys():
            source, places = np.array(sources[group]), np.arange(len(targets[group]))
            rows[0, targets[group]] = source[places * len(source) // len(places)]
            rows[1, targets[group]] = source[np.minimum(places, len(source) - 1)]
        numbers = np.hstack([np.where(row[:, None] < 0, 0.0, self.numbers[row]) for row in rows])
        return Choices(numbers, np.hstack([self.is_relative[row] for row in rows]))

    @staticmethod
    def plain(values: Floats) -> "Choices":
        return Choices(values, np.zeros(values.shape, dtype=bool))


class Mutations(NamedTuple):
    """Changes that do not depend on the choices that they are made to."""

    factor: Floats
    shift: Floats  # relative to the size of the choice
    is_replaced: NDArray[np.bool_]
    numbers: Floats
    is_relative: NDArray[np.bool_]

    def rolled(self, columns: int) -> "Mutations":
        return Mutations._make(np.roll(part, columns, axis=1) for part in self)

    def children(self, parents: Choices) -> Choices:
        scaled, size = parents.numbers * self.factor, abs(parents.numbers)
        moved = scaled + self.shift * (size + np.minimum(size.mean(axis=0), 1) + 1e-9)
        return Choices(
            np.where(self.is_replaced, self.numbers, np.where(self.shift == 0, scaled, moved)),  # -0.0 stays so
            np.where(self.is_replaced, self.is_relative, parents.is_relative),
        )


class Distribution:
    """The cells of one sequence form a group, and often follow one pattern."""

    def __init__(self, unknowns: list[Node], constants: list[float], rng: np.random.Generator, is_tame: bool) -> None:
        self.decades = np.minimum(_DECADES, 1) if is_tame else _DECADES
        self.rng, self.fractions = rng, np.concatenate([_FRACTIONS, constants])
        members = _groups(unknowns)
        self.group = np.zeros(len(unknowns), dtype=np.intp)
        self.position, self.length = np.zeros((2, len(unknowns), 1))
        for group, rows in enumerate(members.values()):
            self.group[rows], self.position[rows, 0], self.length[rows] = group, range(len(rows)), len(rows)
        self.groups = len(members)
        parts = [unknown.value.part for unknown in unknowns]
        self.coordinate = np.array([part[1] if isinstance(part, tuple) else -1 for part in parts]).reshape(-1, 1)
        self.is_curvature = np.array([part[:1] == ("curvature",) for part in parts], dtype=bool).reshape(-1, 1)

    def _numbers(self, rows: int, style: NDArray[np.int64], negative: Floats) -> Floats:
        rng, size = self.rng, (rows, len(style))
        chance = rng.random((3, *size))
        style = np.where((chance[0] < 0.25) & (style > 0), (chance[0] * 4 * len(_DECADES)).astype(int), style)
        sizes = 10 ** (self.decades[style] * (2 * chance[1] - 1))
        for listed, values in enumerate((_SIMPLE, self.fractions)):
            sizes = np.where(style == listed, values[(chance[1] * len(values)).astype(int)], sizes)
        signed: Floats = np.where(chance[2] < negative, -sizes, sizes)
        return signed

    def _by_group(self, width: int) -> Floats:
        chances: Floats = self.rng.random((self.groups, width))[self.group]
        return chances

    def draw(self, width: int) -> Choices:
        rng, rows = self.rng, len(self.group)
        style = np.maximum(np.arange(width) % (len(_DECADES) + 1) - 1, 0)
        negative = np.array([0.05, 0.3, 0.5])[rng.integers(3, size=width)]
        numbers = self._numbers(rows, style, negative)
        if self.groups < rows:
            a, b = (self._numbers(self.groups, style, negative)[self.group] for _ in range(2))
            numbers = self._patterns(numbers, a, b)
        is_relative = self._by_group(width) < rng.random(width) * 1.2
        chance = np.where(rng.random(width) < 0.6, self._by_group(width), rng.random((rows, width)))
        on_limit = is_relative & (chance < rng.random(width) * 0.7)
        numbers = np.where(on_limit, np.copysign(0.0, numbers) * np.where(self._by_group(width) < 0.3, -1, 1), numbers)
        extreme = self.is_curvature & (rng.random(width) < 0.8)
        numbers = np.where(extreme, np.copysign(0.0, rng.random((rows, width)) - 0.5), numbers)
        return Choices(numbers, is_relative | extreme)

    def _patterns(self, independent: Floats, a: Floats, b: Floats) -> Floats:
        width, t, length = independent.shape[1], self.position, self.length
        where, rate = self._by_group(width), self._by_group(width)
        cut = np.floor(np.clip(where * 1.6 - 0.3, 0, 0.999) * length)
        turns = np.where(t % 2 == 0, 1.0, -1.0)
        geometric = a * 2.0 ** np.clip((rate - 0.5) * t * np.where(where < 0.5, 4, 20 / length), -200, 200)
        patterns = [
            independent,
            independent,
            a,
            a,
            a,
            np.where(t == cut, a, 0.0),
            np.where(t == cut, a, b),
            np.where(t <= cut, a, b),
            np.where(t % 2 == 0, a, b),
            a * turns,
            geometric,
            geometric * turns,
            a * (t + 1) ** (np.round(rate * 6) / 2 - 2),
            np.where(t % (self.coordinate.max() + 1 or 3) == self.coordinate.clip(0), abs(a), 0.0),
        ]
        chosen = np.where(self.rng.random(width) < 0.3, self.rng.random(width), self._by_group(width))
        return _chosen((chosen * len(patterns)).astype(int), patterns)

    def grid(self, width: int) -> Choices:
        """Simple numbers of both signs, which meet the isolated points at which claims tend to fail."""
        numbers = self.rng.choice(_GRID, (len(self.group), width))
        return Choices.plain(np.where(self.rng.random(numbers.shape) < 0.4, -numbers, numbers))

    def mutations(self, fresh: Choices) -> Mutations:
        """One for each column of a draw."""
        rng, (rows, width) = self.rng, fresh.numbers.shape
        chance, pivot = rng.random((5, width)), rng.integers(rows, size=width)
        group = np.where(chance[4] < 0.5, self.group[pivot], rng.integers(self.groups, size=width))
        one_group = self.group[:, None] == group
        scopes = [np.arange(rows)[:, None] == pivot, one_group, rng.random((rows, width)) < chance[1], True]
        changed = _chosen(np.searchsorted([0.35, 0.65, 0.85], chance[0]), scopes)
        step = 10 ** (0.6 - 3.6 * chance[2] ** 1.5)
        noise = step * np.where(chance[1] < 0.5, self._by_group(width) * 2 - 1, rng.standard_normal((rows, width)))
        tilt = noise[pivot, np.arange(width)] * np.where(one_group, np.log1p(self.position) - 1, 1)
        move = np.searchsorted([0.42, 0.64, 0.74, 0.86, 0.95], chance[3])
        scaled, shifted, tilted, redrawn, on_limit, negated = (changed & (move == kind) for kind in range(6))
        return Mutations(
            np.where(negated, -1, np.exp(noise * scaled + tilt * tilted)),
            noise * shifted,
            redrawn | on_limit,
            np.where(redrawn, fresh.numbers, np.copysign(0.0, fresh.numbers * noise)),
            fresh.is_relative | on_limit,
        )
