"""Nodes that depend on arguments: their values at other nodes, their derivatives, and their formulas."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import fmpq

from ..kernel.exact import HALF, ONE, TWO, ZERO, Undecided
from ..kernel.formulas import Formula
from ..kernel.point import Point
from ..kernel.sorts import Sort
from ..kernel.symbolic import Symbolic, as_term
from ..kernel.terms import variable
from .graph import CONNECTIVES, RELATIONS, Graph, Node, reachable, scalar


def new_argument(graph: Graph) -> Node:
    return graph.node("unknown", (), ("argument", len(graph.nodes)))


def _dependents(roots: Sequence[Any], arguments: Sequence[Node]) -> list[Node]:
    """The nodes between the arguments and the roots, arguments first and themselves left out."""
    first, found = min(node.serial for node in arguments), dict.fromkeys(arguments)
    for node in reachable([x for x in roots if isinstance(x, Node)], through=lambda node: node.serial >= first):
        if any(arg in found for arg in node.args):
            found[node] = None
    return list(found)[len(arguments) :]


def _as_truth(x: Any) -> Any:
    return bool(x > 0) if isinstance(x, fmpq) else x


def _if(graph: Graph, test: Any, yes: Any, no: Any) -> Any:
    if isinstance(test, Node) and yes is not no:
        return graph.node("if", (test, graph.lift(yes), graph.lift(no)))
    return yes if _as_truth(test) else no


def _rebuilt(graph: Graph, node: Node, args: list[Any]) -> Any:
    """The node with other arguments."""
    match node.op:
        case op if op in RELATIONS and isinstance(args[0], fmpq):
            return graph.relation(op, ZERO, args[0])
        case op if op in CONNECTIVES:
            return graph.connect(op, map(_as_truth, args), node.value)
        case "not":
            return graph.negate(_as_truth(args[0]))
        case "if":
            return _if(graph, *args)
        case op if op in (*RELATIONS, "when", "call"):
            return graph.node(op, tuple(map(graph.lift, args)), node.value)
    return graph.compute(node.op, *args)


def _slope(graph: Graph, node: Node, slopes: list[Any]) -> Any:
    """By the chain rule. At a kink it is the rate of change in the direction that the arguments move."""
    do, x, y, dx, dy = graph.compute, scalar(node.args[0]), scalar(node.args[-1]), slopes[0], slopes[-1]

    def by_sign(z: Any, above: Any, below: Any, at_zero: Any) -> Any:
        lower = _if(graph, graph.relation("lt", z, ZERO), below, at_zero)
        return _if(graph, graph.relation("lt", ZERO, z), above, lower)

    def times(a: Any, b: Any) -> Any:
        return ZERO if a == ZERO or b == ZERO else do("mul", a, b)

    match node.op:
        case "add" | "neg":
            return do(node.op, *slopes)
        case "mul":
            return do("add", times(dx, y), times(x, dy))
        case "div":
            return do("div", graph.minus(dx, times(node, dy)), y)
        case "pow" if y == TWO:
            return times(times(TWO, x), dx)
        case "pow" if isinstance(y, fmpq):
            return times(do("mul", y, do("pow", x, y - 1)), dx)
        case "pow":
            return times(node, do("add", times(dy, do("log", x)), times(y, do("div", dx, x))))
        case "sqrt":
            return do("div", times(HALF, dx), node)
        case "exp" | "log":
            return times(node, dx) if node.op == "exp" else do("div", dx, x)
        case "sin" | "cos":
            return times(do("cos", x) if node.op == "sin" else do("neg", do("sin", x)), dx)
        case "tanh":
            return times(graph.minus(ONE, do("pow", node, TWO)), dx)
        case "abs":
            return by_sign(x, dx, do("neg", dx), do("abs", dx))
        case "max" | "min":
            return by_sign(graph.minus(x, y), *((dx, dy) if node.op == "max" else (dy, dx)), do(node.op, dx, dy))
        case "if":
            return _if(graph, node.args[0], *slopes[1:])
        case op if op in (*RELATIONS, *CONNECTIVES, "not", "floor", "ceiling"):
            return ZERO
    raise Undecided(f"search has no derivative of {node.op}")


@dataclass(frozen=True, eq=False)
class Template:
    """Stands for the kernel's `Formula` while its parameters are unknown."""

    graph: Graph
    arguments: tuple[Node, ...]
    parts: tuple[Any, ...]

    @cached_property
    def moving(self) -> list[Node]:
        return _dependents(self.parts, self.arguments)

    def __call__(self, x: Sequence[Any]) -> tuple[Any, ...]:
        done: dict[Any, Any] = dict(zip(self.arguments, x, strict=True))
        for node in self.moving:
            done[node] = _rebuilt(self.graph, node, [done.get(arg, scalar(arg)) for arg in node.args])
        return tuple(done.get(part, part) if isinstance(part, Node) else part for part in self.parts)

    def along(self, axis: int, side: fmpq = ONE) -> "Template":
        """The rates of change as one argument rises, or falls."""
        slopes: dict[Any, Any] = {self.arguments[axis]: side}
        for node in _dependents(self.parts, [self.arguments[axis]]):
            slopes[node] = _slope(self.graph, node, [slopes.get(arg, ZERO) for arg in node.args])
        rates = tuple(slopes.get(part, ZERO) if isinstance(part, Node) else ZERO for part in self.parts)
        return Template(self.graph, self.arguments, rates)

    @cached_property
    def gradient(self) -> "Template":
        return Template(self.graph, self.arguments, tuple(self.along(i).parts[0] for i in range(len(self.arguments))))

    def kinks(self, axis: int) -> Iterator[Any]:
        """Where on an axis it bends or jumps, if what it tests there is affine."""
        graph, count = self.graph, len(self.arguments)
        tests = {node.args[0] for node in self.moving if node.op == "if"}
        for node in _dependents(self.parts, [self.arguments[axis]]):
            if node.op in ("abs", "max", "min") or (node in tests and node.op in RELATIONS):
                gap = graph.minus(*map(scalar, node.args)) if node.op in ("max", "min") else scalar(node.args[0])
                line = Template(graph, self.arguments, (gap,))
                if not any(x.op in ("max", "min", "if") for x in line.moving):
                    [start], [rise] = line([ZERO] * count), line.along(axis)([ONE] * count)
                    safe = _if(graph, graph.relation("eq", rise, ZERO), ONE, rise)
                    root = graph.compute("div", graph.compute("neg", start), safe)
                    if rise != ZERO:
                        yield root

    def formula(self, domain: Sort, exactly: Callable[[Any], Any]) -> Formula:
        """With exact values for all that does not depend on the arguments."""
        at, names = Symbolic(Point()), tuple(variable(f"x{i}", domain) for i in range(len(self.arguments)))
        done: dict[Any, Any] = dict(zip(self.arguments, names, strict=True))

        def read(x: Any) -> Any:
            return done[x] if isinstance(x, Node) and x in done else exactly(x)

        for node in self.moving:
            if node.op in RELATIONS:
                left, right = _sides(node.args[0], done)
                done[node] = at.relation(node.op, read(left), read(right))
            elif node.op in CONNECTIVES:
                done[node] = at.connect(node.op, [_as_truth(read(arg)) for arg in node.args])
            elif node.op == "not":
                done[node] = at.negate(done[node.args[0]])
            elif node.op == "if":
                test, yes, no = map(read, node.args)
                done[node] = yes if yes == no else at.choose(_as_truth(test), lambda x=yes: x, lambda x=no: x)  # type: ignore[misc]
            elif node.op == "call":
                raise Undecided("what is computed by a call has no formula")
            else:
                done[node] = at.compute(node.op, *map(read, node.args))
        return Formula(names, tuple(as_term(read(part)) for part in self.parts))


def _sides(gap: Node, moving: Mapping[Any, Any]) -> tuple[Any, Any]:
    """Of a comparison, as they were before one was taken from the other."""
    if gap.op == "add" and gap.args[1].op == "neg" and gap.args[1] in moving:
        return gap.args[1].args[0], gap.args[0]
    return ZERO, gap
