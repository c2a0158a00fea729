"""Integrals and series of a template, in floats and for a whole batch at once. Only a proof confirms what they show.

Integrals use the double exponential rule of Takahasi and Mori, which copes with a singularity at an end.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .batched import Batched, shape_of
from .templates import Template

_STEP = 1 / 16
_GRID = np.arange(-64, 65) * _STEP
_SPREAD = np.pi * np.sinh(_GRID)  # the logit of a point's place in an interval, or the log of its distance on a ray
_RATE = np.pi * np.cosh(_GRID) * _STEP
_TERMS = 128  # of a series, before its tail is taken for an integral
_FAR = 1e6
_REMOTE = np.array([1e30, 1e60])  # where a logarithm can be told from a small power
_SLOWEST = 1.02  # exponent of decay that counts as summable


class Endless(Batched):
    """An integral or a series, or the margin by which it exists. Its operands are the ends."""

    def __init__(self, op: str, body: Template, ends: Sequence[Any]) -> None:
        super().__init__(body, ends)
        self.op, self.cost, self.node.is_partial = op, 60 * self.cost, True

    def __call__(self, *values: Any) -> Any:
        found = self._value(self.op.removeprefix("has_"), values)
        return np.where(np.isnan(found), -1.0, 1.0) if self.op.startswith("has_") else found

    def _value(self, op: str, values: Sequence[Any]) -> Any:
        ends, shape = values[: self.count], shape_of(values)

        def column(points: Any) -> Any:
            return np.reshape(points, (-1, *[1] * len(shape)))

        def body(x: Any) -> Any:
            return self.body([x], values)

        def along_ray(start: Any, stride: float = 1) -> Any:
            distance = np.exp(column(_SPREAD))
            x = start + distance if stride == 1 else start + stride * np.round(distance / stride)
            return _total(body(x) * distance * column(_RATE))

        if op == "integral":
            low, high = ends
            part, rest_part = (1 / (1 + np.exp(side * column(_SPREAD))) for side in (-1, 1))
            x = np.where(part < 0.5, low + (high - low) * part, high - (high - low) * rest_part)
            is_inside = (x != low) & (x != high)
            return _total(np.where(is_inside, body(x), 0) * (high - low) * part * rest_part * column(_RATE))
        if op == "integral_from":
            return along_ray(ends[0])
        sizes = abs(body(column([_FAR, _FAR + 1, 2 * _FAR, 2 * _FAR + 1]))).reshape(2, 2, *shape).max(axis=1)
        early = body(ends[0] + column(np.arange(_TERMS)))
        decay = np.where(sizes[1] < 1e-200, 9, np.log2(sizes[0] / sizes[1]))
        decay = np.where(np.isnan(decay) & (abs(early[-1]) > abs(early[-9])), -9, decay)
        decay = np.where(np.isnan(decay) & (abs(early[-1]) < 1e-9), 9, decay)  # a factorial has overflowed
        bertrand = abs(body(column(_REMOTE))) * column(_REMOTE * np.log(_REMOTE))
        decay = np.where(bertrand[1] > 0.9 * bertrand[0], np.minimum(decay, 1), decay)
        if op == "summable":
            return decay - _SLOWEST + 0 * early[:4].sum(axis=0)
        tail = np.nan_to_num(sum(along_ray(ends[0] + _TERMS + parity, 2) for parity in (0, 1)) / 2)
        return np.where(decay > _SLOWEST, early.sum(axis=0) + tail + early[-2:].mean(axis=0) / 4, np.nan)


def _total(terms: Any) -> Any:
    """Undefined where the ends still count, as the integral then diverges. Far out, an overflow counts as nothing."""
    is_far = (abs(_GRID) > 1.3).reshape(-1, *[1] * (terms.ndim - 1))
    has_faded = np.nan_to_num(abs(terms[[len(terms) // 2 - 20, len(terms) // 2 + 20]]), nan=np.inf).max(axis=0) < np.inf
    terms = np.where(is_far & has_faded & ~np.isfinite(terms), 0, terms)
    edges = abs(terms[[0, -1]]).max(axis=0)
    return np.where(edges <= 1e-4 * abs(terms).sum(axis=0), terms.sum(axis=0), np.nan)


class Factorial:
    """The value of a `call` node, for the index of a series."""

    cost = 20

    def __call__(self, n: Any) -> Any:
        from scipy.special import gamma  # dear to import, and seldom needed

        return np.where(n < 0, np.nan, gamma(n + 1))

    def exactly(self, _: Sequence[Any]) -> None:
        return None
