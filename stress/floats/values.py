"""Sets, functions, operators and norms on the line and the plane, and comparisons that rounding cannot have decided.

Entries are small binary fractions, so that most ties are exact.
"""

from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

Array = Any  # of floats
NEAR = 1e-6


class Unclear(Exception):
    """Floats cannot tell."""


class Undefined(Exception):
    pass


def sign(x: float, slack: float = 0) -> int:
    """With slack, not even an exact 0 is believed."""
    if not abs(x) < 1e9 or (abs(x) < max(slack, NEAR) and (x or slack)):
        raise Unclear
    return int(x > 0) - int(x < 0)


def same(x: Array, y: Array) -> bool:
    return not sign(np.abs(x - y).max())


def det(M: Array) -> float:
    return float(M[0, 0] if len(M) == 1 else M[0, 0] * M[1, 1] - M[0, 1] * M[1, 0])


def is_definite(M: Array, least: int = 0) -> bool:
    """Semidefinite for 0, and definite for 1."""
    return same(M, M.T) and all(sign(x) >= least for x in (*np.diag(M), det(M)))


@dataclass(frozen=True)
class Box:
    low: Array
    high: Array

    def project(self, u: Array) -> Array:
        return np.clip(u, self.low, self.high)

    def member(self, u: Array) -> bool:
        return all(sign(x) >= 0 for x in (*(u - self.low), *(self.high - u)))


@dataclass(frozen=True)
class Ball:
    centre: Array

    def project(self, u: Array) -> Array:
        return self.centre + (u - self.centre) / max(1, np.linalg.norm(u - self.centre))

    def member(self, u: Array) -> bool:
        return sign((u - self.centre) @ (u - self.centre) - 1) <= 0


@dataclass(frozen=True)
class Separable:
    """The sum of bend*x**2/2 + tilt*x + kink*abs(x) over the coordinates x. It has kinks only if it is convex."""

    bend: Array
    tilt: Array
    kink: Array

    def __call__(self, u: Array) -> float:
        return float((self.bend * u**2 / 2 + self.tilt * u + self.kink * abs(u)).sum())

    def grad(self, u: Array) -> Array:
        return self.bend * u + self.tilt

    def prox(self, step: float, u: Array, within: Box | Ball | None = None) -> Array:
        if sign(step) <= 0:
            raise Undefined
        if isinstance(within, Ball):
            raise Unclear
        if within:
            return within.project(self.prox(step, u))
        moved = u - step * self.tilt
        return np.sign(moved) * np.maximum(abs(moved) - step * self.kink, 0) / (1 + step * self.bend)

    def subgradient(self, u: Array, g: Array) -> bool:
        rest = g - self.grad(u) - self.kink * np.array([*map(sign, u + 0 * self.bend)])
        return all(sign(x) <= 0 for x in abs(rest) - self.kink * (u == 0))

    def minimizer(self, u: Array, within: Box | Ball | None = None) -> bool:
        if within is None:
            return self.convex() and self.subgradient(u, 0)
        if not self.convex():
            raise Unclear
        return same(self.prox(1, u, within), u)

    def convex(self) -> bool:
        return self.strongly_convex(0)

    def strongly_convex(self, mu: float) -> bool:
        return sign(min(self.bend) - mu) >= 0

    def smooth(self, L: float) -> bool:
        return sign(L - max(abs(self.bend))) >= 0

    def lipschitz(self, G: float) -> bool:
        return not self.bend.any() and sign(G - np.linalg.norm(abs(self.tilt) + self.kink)) >= 0


@dataclass(frozen=True)
class Affine:
    matrix: Array
    shift: Array

    def __call__(self, u: Array) -> Array:
        return self.matrix @ (u + 0 * self.shift) + self.shift

    def _exceeds(self, form: Array) -> bool:
        return is_definite((self.matrix + self.matrix.T) / 2 - form)

    def monotone(self) -> bool:
        return self.strongly_monotone(0)

    def strongly_monotone(self, mu: float) -> bool:
        return self._exceeds(mu * np.eye(len(self.shift)))

    def cocoercive(self, c: float) -> bool:
        return self._exceeds(c * self.matrix.T @ self.matrix)

    def lipschitz(self, L: float) -> bool:
        return sign(L) >= 0 and is_definite(L * L * np.eye(len(self.shift)) - self.matrix.T @ self.matrix)


@dataclass(frozen=True)
class Norm:
    scales: Array
    order: float

    def __call__(self, u: Array) -> float:
        return float(np.linalg.norm(u * self.scales, self.order))

    def dual(self, u: Array) -> float:
        return float(np.linalg.norm(u / self.scales, {1: np.inf, 2: 2, np.inf: 1}[self.order]))


def draw(kind: str, size: int, random: Random) -> Any:
    def vector(*entries: float) -> Array:
        return np.array(random.choices(entries or (-2, -1, 0, 0, 0.5, 1, 1), k=size), float)

    match kind:
        case "real":
            return random.choice([-2, -1, -0.5, 0, 0, 0.25, 0.5, 0.75, 1, 1, 2, 3])
        case "int":
            return random.choice([-1, 0, 1, 1, 2, 2, 3, 4])
        case "vector":
            return random.choice([vector(), vector(), vector(0.25, 0.5, 0.75, 0, 1)])
        case "matrix":
            M, u = np.array([vector() for _ in range(size)]), vector()
            return random.choice([M, M, M + M.T, M.T @ M, np.outer(u, u)])
        case "set":
            return random.choice([Box(low := vector(), low + vector(0, 1, 4)), Ball(vector())])
        case "function":
            return Separable(vector(-1, 0, 0, 1, 2), vector(), vector(0))
        case "convex_function":
            return Separable(vector(0, 0, 1), vector(-1, 0, 0), vector(0, 1, 2))
        case "operator":
            return Affine(draw("matrix", size, random), vector())
        case "norm":
            return Norm(vector(0.5, 1, 4), random.choice([1, 2, np.inf]))
    raise Unclear
