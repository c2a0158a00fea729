"""The operations of claims as the manual describes them, in floats, on finitely many outcomes."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy.integrate import quad

from .reading import compiled
from .values import NEAR, Array, Unclear, Undefined, det, is_definite, same, sign

APPROXIMATE = 1e-3  # the slack after a series or an integral
BLOCK = 100  # terms of a series, which is judged by the two blocks after the first
MAX_RANGE = 50

Body = Callable[[Any], Any]
Variable = Callable[[], Any]  # its value at the world's present outcome

_RELATIONS = {"Lt": (-1,), "LtE": (-1, 0), "Gt": (1,), "GtE": (0, 1), "Eq": (0,), "NotEq": (-1, 1)}
_METHODS = {"project", "grad", "prox", "subgradient", "minimizer", "convex", "strongly_convex", "smooth", "lipschitz"}
_METHODS |= {"monotone", "strongly_monotone", "cocoercive"}


def _needs(condition: bool, value: Callable[[], Any]) -> Any:
    if not condition:
        raise Undefined
    return value()


def _root(M: Array) -> Array:
    values, vectors = np.linalg.eigh(M)
    return vectors * np.sqrt([x * sign(x) for x in values]) @ vectors.T


def _integers(low: int, high: int) -> range:
    if high - low > MAX_RANGE:
        raise Unclear
    return range(low, high + 1)


def _divergence(p: Array, q: Array) -> float:
    is_defined = all(0 <= sign(x) <= sign(y) for x, y in zip(p, q, strict=True))
    return float(_needs(is_defined, lambda: sum(x * math.log(x / y) for x, y in zip(p, q, strict=True) if x)))


_PURE: dict[str, Callable[..., Any]] = {
    **{"abs": abs, "min": min, "max": max, "sin": math.sin, "cos": math.cos, "indicator": int},
    **{"transpose": np.transpose, "trace": np.trace, "outer": np.outer, "diag": np.diag, "det": det},
    "inner": lambda u, v: float(np.sum(u * v)),
    "frobenius": np.linalg.norm,
    "symmetric": lambda M: same(M, M.T),
    "psd": is_definite,
    "pd": lambda M: is_definite(M, 1),
    "inverse": lambda M: _needs(sign(det(M)) != 0, lambda: np.linalg.inv(M)),
    "lambda_min": lambda M: _needs(same(M, M.T), lambda: np.linalg.eigvalsh(M)[0]),
    "lambda_max": lambda M: _needs(same(M, M.T), lambda: np.linalg.eigvalsh(M)[-1]),
    "coordinate": lambda u, i: u[i - 1] if 1 <= i <= len(u) else 0,
    "member": lambda u, K: K.member(u),
    "dual_norm": lambda u, N: N.dual(u),
    "bregman": lambda f, u, v: f(u) - f(v) - f.grad(v) @ (u - v),
    "simplex": lambda p: all(sign(x) >= 0 for x in p) and not sign(sum(p) - 1),
    "entropy": lambda p: -_divergence(p, np.ones(len(p))),
    "kl": _divergence,
    "factorial": lambda n: _needs(n >= 0, lambda: math.factorial(n)),
    "binomial": lambda n, k: _needs(n >= 0, lambda: math.comb(n, k) if k >= 0 else 0),
    "Product over": lambda body, *ends: math.prod(map(body, _integers(*ends))),
    "Min over": lambda body, m, n: _needs(m <= n, lambda: min(map(body, _integers(m, n)))),
    "Max over": lambda body, m, n: _needs(m <= n, lambda: max(map(body, _integers(m, n)))),
    "forall over": lambda body, *ends: all([*map(body, _integers(*ends))]),
    "exists over": lambda body, *ends: any([*map(body, _integers(*ends))]),
}


class World:
    def __init__(self, size: int, probabilities: Sequence[float]) -> None:
        self.size, self.probabilities = size, probabilities
        self.outcome, self.slack = 0, 0.0

    def value(self, name: str, index: int | None = None) -> Any:
        raise NotImplementedError

    def holds(self, text: str) -> bool | None:
        """None if it is undefined."""
        try:
            with np.errstate(all="ignore"):
                return all(self._at_outcomes(lambda: compiled(text)(self)))
        except Undefined:
            return None
        except (OverflowError, ZeroDivisionError):
            raise Unclear from None

    def compare(self, relation: str, x: Any, y: Any) -> bool:
        gap = x - y
        return sign(np.abs(gap).max() if isinstance(gap, np.ndarray) else gap, self.slack) in _RELATIONS[relation]

    def call(self, word: str, *args: Any) -> Any:
        if word in _PURE:
            return _PURE[word](*args)
        if own := getattr(self, f"_{word.replace(' ', '_')}", None):
            return own(*args)
        if word in _METHODS:
            return getattr(args[0], word)(*args[1:])
        if word in ("sinh", "cosh") and abs(args[0]) > 10:  # their difference is lost in rounding
            raise Unclear
        if word in ("exp", "tanh", "sinh", "cosh"):
            self.slack = max(self.slack, NEAR * (abs(args[0]) > 5))  # a tie may be one of rounding from now on
            return getattr(math, word)(*args)
        if not callable(function := self.value(word)):
            raise Unclear
        return function(*args)

    def _Div(self, x: Any, y: float) -> Any:
        return _needs(sign(y, self.slack and NEAR) != 0, lambda: x / y)

    def _Pow(self, x: Any, y: Any) -> Any:
        if isinstance(x, np.ndarray):
            return _needs(y >= 0, lambda: np.linalg.matrix_power(x, y))
        self.slack = max(self.slack, NEAR * (abs(y) > 8))
        if isinstance(y, int) and y >= 0:
            return x**y if y < 8 else float(x) ** y
        side = sign(x, self.slack and NEAR)
        is_defined = side > 0 or (sign(y) >= 0 if side == 0 else not sign(y - round(y)))
        return _needs(is_defined, lambda: float(x) ** y)

    def _sqrt(self, x: Any) -> Any:
        return _needs(is_definite(x), lambda: _root(x)) if isinstance(x, np.ndarray) else self._Pow(x, 0.5)

    def _log(self, x: float) -> Any:
        return _needs(sign(x, self.slack) > 0, lambda: math.log(x))

    def _floor(self, x: float) -> int:
        return round(x) - (sign(x - round(x), self.slack) < 0)

    def _ceiling(self, x: float) -> int:
        return -self._floor(-x)

    def _sign(self, x: Any) -> Any:
        return np.array([*map(sign, x)]) if isinstance(x, np.ndarray) else sign(x, self.slack)

    def _norm(self, x: Array, which: Any = 2) -> Any:
        if callable(which):
            return which(x)
        return _needs(which > 1e9 or sign(which - 1) >= 0, lambda: np.linalg.norm(np.atleast_1d(x), which))

    def _dimension(self) -> int:
        return self.size

    def _identity(self) -> Array:
        return np.eye(self.size)

    def _Vector(self, body: Body) -> Array:
        return np.array([body(i + 1) for i in range(self.size)], float)

    def _series(self, body: Body, start: int) -> float | None:
        """None if it diverges. The blocks of a power of the index fall off geometrically."""
        terms = np.array([body(t) for t in range(start, 4 * BLOCK + 1)], float)
        early, late = terms[-3 * BLOCK : -2 * BLOCK], terms[-2 * BLOCK :]
        self.slack = APPROXIMATE
        if abs(late).sum() < 1e-9:
            return float(terms.sum())
        if abs(late[-1]) * 4 * BLOCK > max(abs(early[-1]) * 2 * BLOCK * (1 - 1e-9), NEAR):
            return None
        if not 0 < (ratio := late.sum() / early.sum()) < 0.55 or len({*np.sign(late)}) > 1:
            raise Unclear
        return float(terms.sum() + late.sum() * ratio / (1 - ratio))

    def _summable(self, body: Body) -> bool:
        return self._series(body, 1) is not None

    def _Sum_over(self, body: Body, low: int, high: Any) -> Any:
        if high < math.inf:
            return sum(map(body, _integers(low, high)))
        return _needs((total := self._series(body, low)) is not None, lambda: total)

    def _Integral_over(self, body: Body, low: float, high: float) -> float:
        for point in (k / 4 for k in range(-16, 17)):  # the likeliest poles
            if min(low, high) + NEAR < point < max(low, high) - NEAR:
                body(point)
        value, error, _, *complaint = quad(body, low, high, full_output=True, limit=20, epsabs=NEAR)
        self.slack = APPROXIMATE
        if complaint or error > 10 * NEAR:
            raise Unclear
        return float(value)

    def _at_outcomes(self, variable: Variable) -> list[Any]:
        outer, values = self.outcome, []
        try:
            for outcome in range(len(self.probabilities)):
                self.outcome = outcome
                values.append(variable())
        finally:
            self.outcome = outer
        return values

    def _E(self, variable: Variable) -> Any:
        return self._mean(self._at_outcomes(variable))

    _P = _E

    def _mean(self, values: Any) -> Any:
        return sum(p * x for p, x in zip(self.probabilities, values, strict=True))

    def _integrable(self, variable: Variable) -> bool:
        return bool(self._at_outcomes(variable))

    def _almost_surely(self, event: Variable) -> bool:
        return all(self._at_outcomes(event))

    def _uniform_on(self, index: Variable, low: int, high: int) -> bool:
        values, count = np.array(self._at_outcomes(index)), high - low + 1
        return count > 0 and all(not sign(count * self._mean(values == k) - 1) for k in _integers(low, high))

    def _independent(self, *variables: Variable) -> bool:
        columns = [self._at_outcomes(variable) for variable in variables]
        levels = [[np.array([self.compare("Eq", x, y) for y in values]) for x in values] for values in columns]
        return all(not sign(self._mean(A & B) - self._mean(A) * self._mean(B)) for A, B in product(*levels))
