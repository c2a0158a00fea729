"""Nodes that evaluate a template at many arguments at once, in floats. Only a proof confirms what they show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .graph import Node
from .program import TIE, Program
from .templates import Template

_POINTS = 48
_FACTORS = (0.5, 0.95, 1.05, 2, 5)
_NEGLIGIBLE = 1e-7  # of a margin


class Batched:
    """The value of a `call` node. It gets its own operands, and then what the body needs besides its arguments."""

    def __init__(self, body: Template, operands: Sequence[Any]) -> None:
        graph, self.arguments, self.count = body.graph, body.arguments, len(operands)
        self.result = graph.lift(body.parts[0])
        moving = {*self.arguments, *body.moving}
        needed = [self.result, *(arg for node in body.moving for arg in node.args)]
        self.inputs = tuple(dict.fromkeys(node for node in needed if node not in moving and node.op != "number"))
        self._program = Program()
        self._program.seen |= {*self.inputs}
        self._program.include([self.result])
        self.cost = self._program.cost
        self.node: Node = graph.node("call", (*map(graph.lift, operands), *self.inputs), self)

    def body(self, x: Sequence[Any], values: Sequence[Any]) -> Any:
        """With a row for each of the arguments' rows."""
        inputs = zip((*self.arguments, *self.inputs), (*x, *values[self.count :]), strict=True)
        return self._program.run(inputs)[self.result] + np.zeros((len(x[0]), *shape_of(values)))

    def exactly(self, _: Sequence[Any]) -> None:
        return None


def shape_of(values: Sequence[Any]) -> tuple[int, ...]:
    return np.broadcast_shapes(*map(np.shape, values))


class Scattered(Batched):
    """The least margin of a truth over scattered points. Its operands are the coordinates of some centres.

    Half of the points take their scale from the numbers in the truth, so that no kink can hide far out or close by.
    """

    def __init__(self, truth: Template, centres: Sequence[Sequence[Any]]) -> None:
        super().__init__(truth, [x for centre in centres for x in centre])
        random, size = np.random.default_rng(0), (len(self.arguments), _POINTS)
        self.cost *= 6
        self._offsets = random.normal(size=size) * 10 ** random.uniform(-2, 1.5, _POINTS)
        self._offsets[:, 1::2] = (random.choice(_FACTORS, size) * random.choice((-1, 1), size))[:, 1::2]
        # Each is a position among the values, after which come a 0 and a 1.
        self._scales = random.integers(len(self.node.args) or 1, size=size)
        self._scales[:, :: 2 if self.node.args else 1] = -1
        first = random.integers(-1, len(centres), size=_POINTS) * size[0]
        self._centres = np.where(first < 0, -2, first + np.arange(size[0])[:, None])

    def __call__(self, *values: Any) -> Any:
        numbers = np.array(np.broadcast_arrays(*values, 0.0, 1.0))
        offsets = self._offsets.reshape(*self._offsets.shape, *[1] * (numbers.ndim - 1))
        least = np.fmin.reduce(self.body(numbers[self._centres] + offsets * numbers[self._scales], values))
        return np.where(least < -_NEGLIGIBLE, least, TIE)  # an overflow counts for nothing
