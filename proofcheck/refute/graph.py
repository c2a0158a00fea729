"""Straight-line scalar expressions, shared wherever they are equal. Rational parts are folded exactly."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any, TypeAlias

from flint import fmpq

from ..kernel import exact
from ..kernel.exact import ONE, TWO, ZERO, Expression, Number, OutOfDomain

RELATIONS = ("le", "lt", "eq")  # of 0 and the first argument; the others are the terms that give it its scale
CONNECTIVES = ("and", "or", "every")
_FOLDED = frozenset({"add", "neg", "mul", "div", "inv", "abs", "min", "max", "floor", "ceiling", "pow", "sqrt"})
_PARTIAL = frozenset({"div", "inv", "sqrt", "log", "pow", "undefined"})
_MAX_FOLDED_BITS = 400
UNSOLVED = "unsolved"  # the value of a conjunction that samples are not built to meet


class Node:
    """`op` is one of the kernel's real operations, a relation, a connective, or one of these:

    `number` and `unknown`, which have a `value`; `undefined`; `if`; `when`, its second argument if its first is
    positive and else undefined; `call`, whose `value` computes it from its arguments. That value also has a `cost`,
    and a method `exactly`, which gives None if it works only in floats.
    """

    __slots__ = ("args", "is_partial", "op", "serial", "value")

    def __init__(self, op: str, args: tuple[Node, ...], value: Any, serial: int) -> None:
        self.op, self.args, self.value, self.serial = op, args, value, serial
        self.is_partial = op in _PARTIAL
        for arg in args:
            self.is_partial |= arg.is_partial


Scalar: TypeAlias = fmpq | Node
Truth: TypeAlias = bool | Node


def reachable(
    roots: Iterable[Node], known: Container[Node] = (), through: Callable[[Node], bool] | None = None
) -> list[Node]:
    """What the roots are computed from, themselves included, arguments first."""
    found: set[Node] = set()
    pending = list(roots)
    while pending:
        node = pending.pop()
        if node not in found and node not in known and (through is None or through(node)):
            found.add(node)
            pending += node.args
    return sorted(found, key=lambda node: node.serial)


def conjuncts(truth: Truth) -> Iterator[Node]:
    if isinstance(truth, bool):
        return
    if truth.op in ("and", "every"):
        for part in truth.args:
            yield from conjuncts(part)
    else:
        yield truth


def _is_square(x: Node) -> bool:
    return x.op == "pow" and x.args[1].value == TWO


def _is_sum_of_squares(x: Node) -> bool:
    while x.op == "add" and _is_square(x.args[1]):
        x = x.args[0]
    return _is_square(x)


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[Any, Node] = {}

    def node(self, op: str, args: tuple[Node, ...] = (), value: Any = None) -> Node:
        key = (op, args) if value is None else (op, args, exact.identity(value))
        found = self.nodes.get(key)
        if found is None:
            found = self.nodes[key] = Node(op, args, value, len(self.nodes))
        return found

    def lift(self, x: Scalar | bool) -> Node:
        if isinstance(x, Node):
            return x
        return self.node("number", (), (ONE if x else -ONE) if isinstance(x, bool) else x)

    def compute(self, op: str, *args: Any) -> Any:
        if args and type(args[0]) is fmpq and type(args[-1]) is fmpq:
            if op in _FOLDED:
                try:
                    value = exact.compute(op, *args)
                except OutOfDomain:
                    return self.node("undefined")
                if type(value) is fmpq and value.height_bits() <= _MAX_FOLDED_BITS:
                    return value
        elif args and (shorter := self._simplified(op, args[0], args[-1])) is not None:
            return shorter
        return self.node(op, tuple([arg if type(arg) is Node else self.node("number", (), arg) for arg in args]))

    def _simplified(self, op: str, x: Any, y: Any) -> Any:
        if type(x) is fmpq and op in ("add", "mul"):
            x, y = y, x
        if type(y) is fmpq:
            if y == (0 if op == "add" else 1) and op in ("add", "mul", "div", "pow"):
                return x
            if op == "mul" and y == 0 and not x.is_partial:
                return ZERO
            if op in ("mul", "div") and y == -1:
                return self.compute("neg", x)
            if op == "pow" and y == 2 and x.op in ("abs", "neg"):
                return self.compute("pow", x.args[0], y)
            if op == "pow" and y == 2 and x.op == "mul" and any(arg.op == "abs" for arg in x.args):
                return self.compute("mul", *(self.compute("pow", scalar(arg), y) for arg in x.args))
            if op == "pow" and y == 2 and x.op == "sqrt" and _is_sum_of_squares(x.args[0]):
                return x.args[0]
        elif op == "neg" and x.op == "neg":
            return x.args[0]
        elif op == "mul" and x is y:
            return self.compute("pow", x, TWO)
        return None

    def minus(self, x: Scalar, y: Scalar) -> Any:
        return self.compute("add", x, self.compute("neg", y))

    def when(self, test: Scalar, x: Scalar) -> Scalar | None:
        if isinstance(test, fmpq):
            return x if test > 0 else None
        return self.node("when", (test, self.lift(x)))

    def relation(self, op: str, x: Scalar, y: Scalar) -> Truth:
        gap = ZERO if x is y and not self.lift(x).is_partial else self.minus(y, x)
        if isinstance(gap, fmpq):
            return bool(gap == 0 if op == "eq" else gap > 0 if op == "lt" else gap >= 0)
        terms = [side for side in (x, y) if not (isinstance(side, fmpq) and side == 0)]
        for _ in range(3 if len(terms) == 1 else 1):
            terms = [part for term in terms for part in self._addends(term)]
        return self.node(op, (gap, *map(self.lift, terms)))

    @staticmethod
    def _addends(x: Scalar) -> tuple[Scalar, ...]:
        return x.args if isinstance(x, Node) and x.op in ("add", "neg") else (x,)

    def negate(self, truth: Truth) -> Truth:
        if isinstance(truth, bool):
            return not truth
        return truth.args[0] if truth.op == "not" else self.node("not", (truth,))

    def connect(self, op: str, truths: Iterable[Truth], mark: str | None = None) -> Truth:
        kept: dict[Node, None] = {}
        for truth in truths:
            if isinstance(truth, Node):
                kept[truth] = None
            elif truth == (op == "or"):
                if not any(node.is_partial for node in kept):
                    return truth
                kept[self.lift(truth)] = None
                break
        if not kept:
            return op != "or"
        return next(iter(kept)) if len(kept) == 1 and mark is None else self.node(op, tuple(kept), mark)


def scalar(node: Node) -> Scalar:
    return node.value if node.op == "number" else node


class ExactValues(dict[Node, Number | None]):
    """The values of nodes, once their unknowns have been given some. None is undefined."""

    def of(self, x: Scalar) -> Number | None:
        if isinstance(x, fmpq):
            return x
        for node in reachable([x], self):
            self[node] = self._compute(node, [self[arg] for arg in node.args])
        return self[x]

    @staticmethod
    def _compute(node: Node, args: list[Any]) -> Any:
        """A truth is 1 or -1."""
        match node.op:
            case "number":
                return node.value
            case "and" | "or":
                unit = ONE if node.op == "and" else -ONE
                return next((arg for arg in args if arg is None or arg != unit), unit)
            case "if" if args[0] is not None:
                return args[1] if args[0] > 0 else args[2]
            case op if op in ("undefined", "unknown") or not all(isinstance(arg, fmpq | Expression) for arg in args):
                return None
            case "when":
                return args[1] if exact.sign(args[0]) > 0 else None
            case "le" | "lt" | "eq":
                return ONE if exact.sign(args[0]) in {"le": (0, 1), "lt": (1,), "eq": (0,)}[node.op] else -ONE
            case "every" | "not":
                return min(args) if node.op == "every" else -args[0]
            case "call":
                return node.value.exactly(args)
        try:
            return exact.compute(node.op, *args)
        except OutOfDomain:
            return None
