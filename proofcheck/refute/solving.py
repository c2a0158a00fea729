"""What a relation says about one unknown, where that has a closed form: bounds, roots, or an excluded interval."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from flint import fmpq

from ..kernel.exact import ONE, TWO, ZERO
from .graph import Graph, Node, Scalar, reachable, scalar

Coefficients = list[Scalar]  # lowest degree first


class Constraint(NamedTuple):
    op: str  # 0 <= gap, 0 < gap or 0 == gap
    gap: Node


@dataclass
class Limits:
    """A limit that is undefined at a sample does not bind there."""

    lows: list[tuple[Node, bool]] = field(default_factory=list)  # with whether the limit is strict
    highs: list[tuple[Node, bool]] = field(default_factory=list)
    holes: list[tuple[Node, Node]] = field(default_factory=list)
    roots: list[Node] = field(default_factory=list)

    @property
    def nodes(self) -> list[Node]:
        return [*(x for x, _ in self.lows + self.highs), *(x for hole in self.holes for x in hole), *self.roots]


class _Form(NamedTuple):
    """A quotient of polynomials in `base`, which holds the unknown."""

    base: Node | None
    top: Coefficients
    bottom: Coefficients


class Solver:
    """Collects the limits on one unknown, and what they demand of the unknowns drawn before it."""

    def __init__(self, graph: Graph, unknown: Node, mentions: Callable[[Node], bool]) -> None:
        self.graph, self.unknown, self.mentions = graph, unknown, mentions
        self.limits, self.demands, self.work = Limits(), list[Constraint](), 0

    def solve(self, op: str, gap: Scalar, depth: int = 0) -> None:
        if not isinstance(gap, Node) or depth > 6 or not self.mentions(gap):
            return
        for expands_powers in (False, True):
            base, top, bottom = self._form(gap, expands_powers)
            top = top if op == "eq" else self._times(top, bottom)
            if base is not None and len(top) in (2, 3) and self._is_invertible(base):
                (self._linear if len(top) == 2 else self._quadratic)(op, base, top, depth)
                return

    def substitute(self, gap: Node, value: Node) -> Scalar:
        done: dict[Node, Scalar] = {self.unknown: scalar(value)}
        for node in self._parts(gap):
            args = [done.get(arg, scalar(arg)) for arg in node.args]
            if node.op in ("add", "mul", "neg", "div", "pow"):
                done[node] = self.graph.compute(node.op, *args)
            elif node is not self.unknown:
                done[node] = self.graph.node(node.op, tuple(map(self.graph.lift, args)), node.value)
        return done[gap]

    def _parts(self, gap: Node) -> list[Node]:
        parts = reachable([gap], through=self.mentions)
        self.work += len(parts)
        return parts

    def _plus(self, p: Coefficients, q: Coefficients) -> Coefficients:
        return [self.graph.compute("add", a, b) for a, b in zip_longest(p, q, fillvalue=ZERO)]

    def _times(self, p: Coefficients, q: Coefficients) -> Coefficients:
        result: Coefficients = [ZERO] * (len(p) + len(q) - 1)
        for i, a in enumerate(p):
            for j, b in enumerate(q):
                if a is not ZERO and b is not ZERO:
                    result[i + j] = self.graph.compute("add", result[i + j], self.graph.compute("mul", a, b))
        return result

    def _form(self, gap: Node, expands_powers: bool) -> _Form:
        forms: dict[Node, _Form] = {}
        for node in self._parts(gap):
            args = [forms.get(arg) or _Form(None, [scalar(arg)], [ONE]) for arg in node.args]
            bases = {arg.base for arg in args} - {None}
            is_square = node.op == "pow" and expands_powers and node.args[1].value == TWO
            form = _Form(node, [ZERO, ONE], [ONE])
            if len(bases) == 1 and (is_square or node.op in ("add", "neg", "mul", "div")):
                top, bottom = self._combine("mul" if is_square else node.op, args[0], args[0 if is_square else -1])
                while len(top) > 1 and top[-1] == ZERO:
                    top.pop()
                if len(top) <= 3 and len(bottom) <= 3:
                    form = _Form(bases.pop(), top, bottom)
            forms[node] = form
        return forms[gap]

    def _combine(self, op: str, x: _Form, y: _Form) -> tuple[Coefficients, Coefficients]:
        if op == "neg":
            return [self.graph.compute("neg", a) for a in x.top], x.bottom
        if op == "add":
            top = self._plus(self._times(x.top, y.bottom), self._times(y.top, x.bottom))
            return top, self._times(x.bottom, y.bottom)
        if op == "div" and y.base is None:
            return [a if a is ZERO else self.graph.compute("div", a, y.top[0]) for a in x.top], x.bottom
        top, bottom = (y.top, y.bottom) if op == "mul" else (y.bottom, y.top)
        return self._times(x.top, top), self._times(x.bottom, bottom)

    def _is_invertible(self, base: Node) -> bool:
        if base.op == "pow":
            return sum(map(self.mentions, base.args)) == 1
        return base.op in ("unknown", "sqrt", "abs", "exp", "log", "min", "max")

    def _linear(self, op: str, base: Node, coefficients: Coefficients, depth: int) -> None:
        graph, (constant, slope) = self.graph, coefficients
        root = graph.compute("div", graph.compute("neg", constant), slope)
        if op == "eq":
            self._bound(op, base, root, 0, depth)
        else:
            self._bound(op, base, graph.when(slope, root), 1, depth)
            self._bound(op, base, graph.when(graph.compute("neg", slope), root), -1, depth)

    def _quadratic(self, op: str, base: Node, coefficients: Coefficients, depth: int) -> None:
        graph, compute, (c, b, a) = self.graph, self.graph.compute, coefficients
        middle = compute("div", b, compute("mul", a, -TWO)) if b != ZERO else ZERO
        square = graph.minus(compute("mul", middle, middle), compute("div", c, a))
        radius = compute("sqrt", square)
        low, high = graph.minus(middle, radius), compute("add", middle, radius)
        if op == "eq" or (isinstance(a, fmpq) and a < 0):
            self._demand(square)
        if op == "eq":
            self._bound(op, base, high, 0, depth)
            self._bound(op, base, low, 0, depth)
            return
        self._bound(op, base, graph.when(compute("neg", a), low), 1, depth)
        self._bound(op, base, graph.when(compute("neg", a), high), -1, depth)
        if base is self.unknown and (left := graph.when(a, low)) is not None:
            self.limits.holes.append((graph.lift(left), graph.lift(high)))

    def _demand(self, gap: Scalar) -> None:
        if isinstance(gap, Node):
            self.demands.append(Constraint("le", gap))

    def _bound(self, op: str, base: Node, limit: Scalar | None, side: int, depth: int) -> None:
        """That `base` is above (1), below (-1) or at (0) a limit."""
        graph, compute = self.graph, self.graph.compute
        if limit is None:
            return
        if base is self.unknown:
            if side:
                (self.limits.lows if side > 0 else self.limits.highs).append((graph.lift(limit), op == "lt"))
            else:
                self.limits.roots.append(graph.lift(limit))
            return

        def bound(x: Scalar, to: Scalar | None, direction: int = side) -> None:
            if to is not None:
                self.solve(op, graph.minus(x, to) if direction >= 0 else graph.minus(to, x), depth + 1)

        x, exponent = scalar(base.args[0]), scalar(base.args[-1])
        is_even = base.op == "pow" and isinstance(exponent, fmpq) and exponent > 0 and exponent.p % 2 == 0
        if side <= 0 and (is_even or base.op in ("sqrt", "abs")):
            self._demand(limit)
        if base.op == "abs" or is_even:
            size = limit if base.op == "abs" else compute("pow", limit, compute("div", ONE, exponent))
            if side <= 0:
                bound(x, size)
                bound(x, compute("neg", size), -side)
            elif size != ZERO:
                self._outside(op, x, size, depth)
        elif base.op == "sqrt":
            square = compute("mul", limit, limit)
            bound(x, graph.when(limit, square) if side > 0 and limit != ZERO else square)
        elif base.op in ("exp", "log"):
            bound(x, compute("log" if base.op == "exp" else "exp", limit))
        elif base.op in ("min", "max"):
            for arg in base.args if side == 0 or (side > 0) == (base.op == "min") else ():
                bound(arg, limit)
        elif isinstance(exponent, Node) and self.mentions(exponent):
            bound(compute("mul", exponent, compute("log", x)), compute("log", limit))
        elif isinstance(exponent, fmpq) and exponent != 0:
            bound(x, compute("pow", limit, 1 / exponent), side if exponent > 0 else -side)

    def _outside(self, op: str, x: Scalar, size: Scalar, depth: int) -> None:
        """That abs(x) is at least `size`, as a quadratic."""
        if isinstance(x, Node) and (square := self.graph.when(size, self.graph.compute("mul", size, size))) is not None:
            base, top, bottom = self._form(x, True)
            if base is self.unknown and len(top) == 2 and bottom == [ONE]:
                self._quadratic(op, base, self._plus(self._times(top, top), [self.graph.compute("neg", square)]), depth)
