"""Nodes on numpy batches. NaN is undefined, and a truth is a margin in [-1, 1] that is positive where it holds."""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from ..numeric.operations import Table, operations
from .graph import RELATIONS, Node, reachable

Floats = NDArray[np.float64]

TIE = 0.987654321  # the size of the margin where floats cannot tell the sides apart; a tie is no lead to follow
TOLERANCE = 1e-11
_ROUNDOFF = 2.0**-48


def as_float(x: fmpq) -> np.float64:
    return np.float64(int(x.p) / int(x.q) if x.height_bits() < 1000 else float(arb(x)))


def _finite(x: Any) -> Any:
    return x + (x - x)


def _power(x: Any, y: Any) -> Any:
    return _finite(x**y) + 0 * (x + y)


def scale(terms: Iterable[Any]) -> Any:
    """What the gap of a relation is measured against."""
    sizes = list(map(abs, terms))
    return reduce(np.add, sizes) + (1e-300 if len(sizes) > 1 else 1.0)


def _margin(op: str, gap: Any, *terms: Any, error: Any = 0.0) -> Any:
    margin = gap / scale(terms)
    is_tie = abs(margin) <= (TOLERANCE if len(terms) > 1 else 0.0)
    if np.ndim(error) or error:
        is_tie = is_tie | (abs(gap) <= error)
    return np.where(is_tie, -TIE if op == "lt" else TIE, -abs(margin) if op == "eq" else margin)


def _and(*margins: Any) -> Any:
    return reduce(lambda a, b: np.where(a < 0, np.fmin(a, b), np.minimum(a, b)), margins)


OPERATIONS: Table = operations(
    np,
    div=lambda x, y: _finite(x / y),
    inv=lambda x: _finite(1 / x),
    log=lambda x: _finite(np.log(x)),
    pow=_power,
    min=np.minimum,
    max=np.maximum,
    pi=lambda: np.float64(np.pi),  # Python's own floats would raise where these give NaN
) | {
    **{op: partial(_margin, op) for op in RELATIONS},
    "undefined": lambda: np.float64(np.nan),
    "when": lambda test, x: np.where(test > 0, x, np.nan),
    "if": lambda test, yes, no: np.where(test > 0, yes, no) + 0 * test,
    "not": np.negative,
    "every": lambda *margins: reduce(np.minimum, margins),
    "and": _and,
    "or": lambda *margins: -_and(*(-margin for margin in margins)),
}


def _operation(node: Node) -> Callable[..., Any]:
    if node.op in ("pow", "div") and node.args[1].op == "number" and node.args[1].value > 0:
        return np.divide if node.op == "div" else np.power
    return node.value if node.op == "call" else OPERATIONS[node.op]


class Program:
    """Instructions in order. The value of an unknown is an input, or the work of an instruction added for it."""

    def __init__(self, roots: Iterable[Node] = ()) -> None:
        self.seen: set[Node] = set()
        self.constants: dict[Node, Any] = {}
        self.instructions: list[tuple[Node, Callable[..., Any], tuple[Node, ...]]] = []
        self.cost = 20.0  # roughly microseconds a run
        self.include(roots)

    def include(self, roots: Iterable[Node]) -> None:
        constants = self.constants
        with np.errstate(all="ignore"):
            for node in reachable(roots, self.seen):
                self.seen.add(node)
                if node.op == "number":
                    constants[node] = as_float(node.value)
                elif node.op == "unknown":
                    continue
                elif all(arg in constants for arg in node.args):
                    constants[node] = _operation(node)(*[constants[arg] for arg in node.args])
                else:
                    cost = node.value.cost if node.op == "call" else 12 if node.op in RELATIONS else 2
                    self.add(node, _operation(node), node.args, cost)

    def add(self, node: Node, operation: Callable[..., Any], args: tuple[Node, ...], cost: float) -> None:
        self.instructions.append((node, operation, args))
        self.cost += cost

    def run(self, inputs: Iterable[tuple[Node, Any]]) -> dict[Node, Any]:
        values = self.constants | dict(inputs)
        read = values.__getitem__
        with np.errstate(all="ignore"):
            for node, operation, args in self.instructions:
                values[node] = operation(*map(read, args))
        return values


def recheck(roots: list[Node], values: dict[Node, Any]) -> None:
    """Redo the truths among `values`, taking as a tie every gap that rounding errors could explain."""
    errors: dict[Node, Any] = {}
    with np.errstate(all="ignore"):
        for node in reachable(roots):
            args, noise = [values[arg] for arg in node.args], [errors[arg] for arg in node.args]
            errors[node] = abs(values[node]) * _ROUNDOFF
            if node.op in RELATIONS:
                values[node] = _margin(node.op, *args, error=noise[0])
            elif node.op in ("and", "or", "not", "every"):
                values[node] = OPERATIONS[node.op](*args)
            elif node.op in ("add", "neg", "abs", "min", "max"):
                errors[node] = errors[node] + sum(noise)
            elif node.op == "mul":
                errors[node] = errors[node] + noise[0] * (abs(args[1]) + noise[1]) + noise[1] * abs(args[0])
            elif node.op not in ("if", "call", "floor", "ceiling"):
                for i, arg in enumerate(node.args):
                    if arg.op != "number":
                        moved = _operation(node)(*args[:i], args[i] + noise[i], *args[i + 1 :])
                        errors[node] = errors[node] + np.fmax(abs(moved - values[node]), 0)
