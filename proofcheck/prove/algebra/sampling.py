"""Look for a real solution of a system in floating point. Where there is one, no refutation need be tried."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq_mpoly
from numpy.typing import NDArray

from ..engine import budget
from .system import Constraint, System, coefficients

Array = NDArray[Any]

POPULATION, SURVIVORS = 96, 12
MARGIN = 1e-6  # by which, relative to its terms, an inequality must hold
CANCELLATION = 1e-3  # a value that is smaller than this, relative to its terms, is too inexact to compute with
HOPELESS = 40.0  # a natural logarithm of a ratio that is beyond the precision of floats
MAX_TERMS = 3_000


class _Polynomials:
    """Nonzero polynomials, evaluated in logarithms so that nothing overflows."""

    def __init__(self, polynomials: Sequence[fmpq_mpoly], used: Sequence[int]) -> None:
        values = [c for p in polynomials for c in p.coeffs()]
        rows = [[int(row[i]) for i in used] for p in polynomials for row in p.monoms()]
        self.exponents = np.array(rows, dtype=float).reshape(len(rows), len(used))
        self.sizes = np.array([log(abs(int(c.p))) - log(int(c.q)) for c in values])[:, None]
        self.negative = np.array([c < 0 for c in values])[:, None]
        self.lengths = [len(p) for p in polynomials]
        self.starts = np.cumsum([0, *self.lengths[:-1]])

    def parts(self, points: Array) -> tuple[Array, Array, Array]:
        """The sums of the positive and of the negative terms, and the logarithm of the unit that they are in."""
        logarithms = self.exponents @ np.log(np.abs(points) + 1e-300) + self.sizes
        unit = np.maximum.reduceat(logarithms, self.starts)
        terms = np.exp(np.maximum(logarithms - np.repeat(unit, self.lengths, axis=0), -HOPELESS))
        negative = ((self.exponents @ (points < 0)).astype(np.int64) + self.negative) & 1
        return (
            np.add.reduceat(terms * (1 - negative), self.starts),
            np.add.reduceat(terms * negative, self.starts),
            unit,
        )


class _Definition(NamedTuple):
    """An equation offset + slope * x**power == 0."""

    generator: int
    power: int
    sides: tuple[fmpq_mpoly, fmpq_mpoly]


def _definitions(system: System) -> list[_Definition] | None:
    """The equations solved one after another, each for a generator of its own."""
    equations, found = [c for c in system.constraints if c.kind == "eq" and c.degrees], []
    while equations:
        counts = Counter(i for equation in equations for i in equation.degrees)
        options = [(equation, i) for equation in equations for i in equation.degrees if counts[i] == 1]
        options.sort(
            key=lambda option: (-system.generators[option[1]].depth, len(option[0].polynomial.derivative(option[1])))
        )
        for equation, i in options:
            offset, *between, slope = coefficients(equation.polynomial, i)
            if len(offset) and not any(map(len, between)):
                found.append(_Definition(i, len(between) + 1, (offset, slope)))
                equations.remove(equation)
                break
        else:
            return None
    return found[::-1]


class Sampler:
    """Points that meet a system's equations and signs, and by how much they miss its other constraints."""

    def __init__(self, system: System, definitions: Sequence[_Definition]) -> None:
        self.used = system.used
        self.signed = np.array([i in system.signs for i in self.used])
        self.steps = [(self.used.index(i), power, _Polynomials(sides, self.used)) for i, power, sides in definitions]
        self.inequalities = [c for c in system.constraints if c.kind != "eq" and c.degrees]
        self.gaps = _Polynomials([c.polynomial for c in self.inequalities], self.used)
        self.two_sided = np.array([c.kind == "ne" for c in self.inequalities])[:, None]
        self._sources = {i: {i} for i in self.used}
        for i, _, sides in definitions:
            self._sources[i] = {k for p in sides for j in self.used if p.degrees()[j] > 0 for k in self._sources[j]}
        self._size = len(self.gaps.sizes) + sum(len(sides.sizes) for _, _, sides in self.steps)
        self.random = np.random.default_rng(0)

    def _completed(self, points: Array) -> Array:
        """Compute the dependent generators in place. Returns a penalty for the points where that fails."""
        points[self.signed] = np.abs(points[self.signed])
        penalty = np.zeros(points.shape[1])
        for place, power, sides in self.steps:
            above, below, unit = sides.parts(points)
            values = above - below
            size = (np.log(np.abs(values) + 1e-300) + unit) / power
            direction = -np.sign(values[0] * values[1])
            inexact = (np.abs(values) < CANCELLATION * (above + below)).any(axis=0) | (np.abs(size[0] - size[1]) > 200)
            penalty += HOPELESS * (inexact | ((direction < 0) & (power % 2 == 0)))
            branch = np.where(points[place] < 0, -1, 1) if power % 2 == 0 else direction
            points[place] = branch * np.exp(np.clip(size[0] - size[1], -200, 200))
        return penalty

    def misses(self, points: Array) -> Array:
        """A row for each inequality, and a last one for the equations. Zero means that it holds."""
        penalty = self._completed(points)
        above, below, _ = self.gaps.parts(points)
        ratio = np.log((above + 1e-18) / (below + 1e-18))
        return np.vstack([np.maximum(MARGIN - np.where(self.two_sided, np.abs(ratio), ratio), 0), penalty])

    def sources(self, constraint: Constraint) -> set[int]:
        """The independent generators that a constraint is computed from."""
        return {k for i in constraint.degrees for k in self._sources[i]}

    def violations(self, points: Array) -> dict[Constraint, float]:
        """The share of the points at which each inequality fails."""
        return dict(zip(self.inequalities, (self.misses(points) > 0).mean(axis=1), strict=False))

    def _scattered(self) -> Array:
        shape = (len(self.used), POPULATION)
        spread = self.random.choice([0.3, 1.0, 2.0, 4.0], POPULATION)
        signs = self.random.choice([1, 1, -1], shape)
        return np.asarray(signs * np.exp(spread * self.random.standard_normal(shape)))

    def _offspring(self, parents: Array) -> Array:
        shape = (len(self.used), POPULATION)
        first, second, third = (parents[:, picks] for picks in self.random.integers(SURVIVORS, size=(3, POPULATION)))
        chance = self.random.random(shape)
        noise = self.random.standard_normal(shape) * self.random.choice([0.03, 0.3, 1.0, 3.0], POPULATION)
        drift = (
            0.6 * np.log((np.abs(second) + 1e-9) / (np.abs(third) + 1e-9)) * self.random.integers(2, size=POPULATION)
        )
        children = first * np.exp(np.where(chance < 0.5, noise, 0) + drift) * np.where(chance > 0.93, -1, 1)
        children = np.where(chance < 0.04, self._scattered(), children)
        return np.hstack([parents, np.copysign(np.clip(np.abs(children), 1e-12, 1e12), children)])

    def search(self, rounds: int, ignored: Iterable[Constraint] = (), start: Array | None = None) -> Array:
        """The points found, as columns, that meet all the constraints but those ignored."""
        skipped = set(ignored)
        counted = np.array([*(c not in skipped for c in self.inequalities), True])
        points = self._scattered() if start is None else np.hstack([start, self._scattered()])
        for _ in range(rounds):
            budget.check(400 + 1.4 * self._size + 100 * len(self.steps))
            total = counted @ self.misses(points)
            if not total.all():
                return points[:, total == 0]
            points = self._offspring(points[:, np.argsort(total)[:SURVIVORS]])
        return points[:, :0]


def sampler(system: System) -> Sampler | None:
    """None if the equations cannot be solved one by one."""
    if sum(len(c.polynomial) for c in system.constraints) > MAX_TERMS:
        return None
    definitions = _definitions(system)
    if definitions is None or not any(c.kind != "eq" and c.degrees for c in system.constraints):
        return None
    return Sampler(system, definitions)


def has_solution(system: System, rounds: int) -> bool:
    points = sampler(system)
    return points is not None and points.search(rounds).size > 0
