"""Integrals and series of a template, in floats and for a whole batch at once. Only a proof confirms what they show.

Integrals use the double exponential rule of Takahasi and Mori, which copes with a singularity at an end.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .graph import Graph, Node
from .program import Program
from .templates import Template

_STEP = 1 / 16
_GRID = np.arange(-64, 65) * _STEP
_SPREAD = np.pi * np.sinh(_GRID)  # the logit of a point's place in an interval, or the log of its distance on a ray
_RATE = np.pi * np.cosh(_GRID) * _STEP
_TERMS = 128  # of a series, before its tail is taken for an integral
_FAR = 1e6
_SLOWEST = 1.02  # exponent of decay that counts as summable


class Endless:
    """The value of a node. It is called with the ends, and then with what the body needs beside its argument."""

    def __init__(self, op: str, body: Template, ends: int) -> None:
        self.op, self.ends, [self.argument] = op, ends, body.arguments
        self.result = body.graph.lift(body.parts[0])
        moving = {self.argument, *body.moving}
        needed = [self.result, *(arg for node in body.moving for arg in node.args)]
        self.inputs = tuple(dict.fromkeys(node for node in needed if node not in moving and node.op != "number"))
        self._program = Program()
        self._program.seen |= {*self.inputs}
        self._program.include([self.result])
        self.cost = self._program.cost * 60

    def __call__(self, *values: Any) -> Any:
        ends, rest = values[: self.ends], values[self.ends :]
        shape = np.broadcast_shapes(*map(np.shape, values))

        def column(points: Any) -> Any:
            return np.reshape(points, (-1, *[1] * len(shape)))

        def body(x: Any) -> Any:
            found = self._program.run([(self.argument, x), *zip(self.inputs, rest, strict=True)])[self.result]
            return found + np.zeros((len(x), *shape))

        def along_ray(start: Any, stride: float = 1) -> Any:
            distance = np.exp(column(_SPREAD))
            x = start + distance if stride == 1 else start + stride * np.round(distance / stride)
            return _total(body(x) * distance * column(_RATE))

        if self.op == "integral":
            low, high = ends
            part, rest_part = (1 / (1 + np.exp(side * column(_SPREAD))) for side in (-1, 1))
            x = np.where(part < 0.5, low + (high - low) * part, high - (high - low) * rest_part)
            is_inside = (x != low) & (x != high)
            return _total(np.where(is_inside, body(x), 0) * (high - low) * part * rest_part * column(_RATE))
        if self.op == "integral_from":
            return along_ray(ends[0])
        sizes = abs(body(column([_FAR, _FAR + 1, 2 * _FAR, 2 * _FAR + 1]))).reshape(2, 2, *shape).max(axis=1)
        early = body(ends[0] + column(np.arange(_TERMS)))
        decay = np.where(sizes[1] < 1e-200, 9, np.log2(sizes[0] / sizes[1]))
        decay = np.where(np.isnan(decay) & (abs(early[-1]) > abs(early[-9])), -9, decay)
        decay = np.where(np.isnan(decay) & (abs(early[-1]) < 1e-9), 9, decay)  # a factorial has overflowed
        if self.op == "summable":
            return decay - _SLOWEST + 0 * early[:4].sum(axis=0)
        tail = np.nan_to_num(sum(along_ray(ends[0] + _TERMS + parity, 2) for parity in (0, 1)) / 2)
        return np.where(decay > _SLOWEST, early.sum(axis=0) + tail + early[-2:].mean(axis=0) / 4, np.nan)

    def exactly(self, _: Sequence[Any]) -> None:
        return None


def _total(terms: Any) -> Any:
    """Undefined where the ends still count, as the integral then diverges. Far out, an overflow counts as nothing."""
    is_far = (abs(_GRID) > 1.3).reshape(-1, *[1] * (terms.ndim - 1))
    has_faded = np.nan_to_num(abs(terms[[len(terms) // 2 - 20, len(terms) // 2 + 20]]), nan=np.inf).max(axis=0) < np.inf
    terms = np.where(is_far & has_faded & ~np.isfinite(terms), 0, terms)
    edges = abs(terms[[0, -1]]).max(axis=0)
    return np.where(edges <= 1e-4 * abs(terms).sum(axis=0), terms.sum(axis=0), np.nan)


def endless_node(graph: Graph, op: str, body: Template, ends: Sequence[Any]) -> Node:
    value = Endless(op, body, len(ends))
    node = graph.node("series", (*map(graph.lift, ends), *value.inputs), value)
    node.is_partial = True
    return node
