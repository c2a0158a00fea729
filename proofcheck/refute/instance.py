"""A statement at one shape: the kernel's own walk over it, with unknowns in place of values."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from flint import fmpq

from ..kernel import exact, interpolation, tails
from ..kernel.evaluation import Bound, Evaluator
from ..kernel.exact import HALF, ONE, ZERO, Undecided
from ..kernel.point import CONSTANT, RECURRENCE, Cell, Point, Row, layout
from ..kernel.sorts import FIELD, FUNCTION, INT, MATRIX, REAL, VECTOR
from ..kernel.statement import Statement, surely
from ..kernel.terms import Term, subterms
from . import long_ranges
from .graph import ExactValues, Graph, Node, Scalar, Truth, reachable, scalar
from .needs import needs_of
from .shapes import TABLE, Shape
from .surds import tidy

MAX_STEPS = 60_000
WEIGHTS, SCALARS, FUNCTIONS, CELLS = range(4)  # the stages at which unknowns are drawn


@dataclass(frozen=True)
class Unknown:
    name: str
    part: Any  # a coordinate, or which parameter of a function; with `name`, it makes a group that is drawn together
    at: tuple[int, ...]
    stage: int
    is_integer: bool = False


def name_of(function: Term) -> str:
    return f"{name_of(function.args[0])}[{function.args[1].value}]" if function.args else str(function.value[0])


class Instance(Evaluator):
    """Raises `Undecided` if the statement cannot be evaluated at this shape."""

    radix = 2  # of a filtration's tree
    has_estimates = False  # whether some of its nodes have values only in floats

    def __init__(self, statement: Statement, shape: Shape, aliases: Mapping[Unknown, Unknown]) -> None:
        super().__init__(Point(dimension=shape.dimension))
        self.statement, self.shape, self.graph, self.steps_left = statement, shape, Graph(), MAX_STEPS
        self.aliases, self.needs = aliases, needs_of(statement)
        self.unknowns: dict[Node, None] = {}
        self.cells: dict[Cell, Any] = {(name, ()): fmpq(size) for name, size in shape.sizes}
        self.rows: dict[Term, dict[Any, Row]] = {}
        self.curvatures: dict[Term, dict[Node, None]] = {}
        self.hazards: list[tuple[str, Any, Any]] = []  # relations under which something is undefined
        self.givens: list[Truth] = []
        self.call_steps = 0  # of the work that `call` nodes hide
        self._prepare()
        for given in self.needs.givens:
            truth = self.value(surely(given))  # which may add conditions on parameters to the givens
            self.givens.append(truth)
            if truth is False:
                break
        self.hazards.clear()
        self.known.clear()
        self.goal: Truth = False in self.givens or self.value(surely(statement.show))
        for function in dict.fromkeys([*self.rows, *(name for _, name, _ in self.classes)]):
            self._constrain(function)
        self.is_empty = False in self.givens
        self.work = MAX_STEPS - self.steps_left + len(self.graph.nodes)
        self.size = self.work + self.call_steps

    def _weights(self) -> list[Any]:
        weights = [self._unknown("", "weight", (i,), WEIGHTS) for i in range(self.shape.outcomes)]
        self.givens += [self.relation("lt", ZERO, weight) for weight in weights]
        return weights

    def _prepare(self) -> None:
        if self.shape.outcomes > 1:
            weights = self._weights()
            self.point.probabilities = self.arithmetic("div", tuple(weights), self.total(weights))
        parts = list(subterms(*self.statement.formulas))
        self.minimizers = {x.args[0]: x.args[1] for x in reversed(parts) if x.op == "minimizer" and not x.loose}
        endless = [x for x in parts if x.op in ("forall_from", "forall") and x.args[0].sort[0] == INT]
        self.rules = tails.recurrences(self.statement) if endless else {}
        sequences = {name for x in endless for name in x.free if layout(name)[0] and layout(name)[2] != FUNCTION}
        self.steady = sequences - self.rules.keys()
        self.vanishing: set[Term] = set()
        if self.shape.comes_to_rest:
            self.vanishing = {name for name in self.steady if layout(name)[2] != FIELD}
            self.steady, self.rules = self.steady | self.rules.keys(), {}
        # Steady sequences are constant from here.
        self.last = max([self.shape.reach, *(size + 1 for _, size in self.shape.sizes)])

    def _unknown(self, name: str, part: Any, at: tuple[int, ...], stage: int, is_integer: bool = False) -> Node:
        unknown = Unknown(name, part, at, stage, is_integer)
        while unknown in self.aliases:
            unknown = self.aliases[unknown]
        node = self.graph.node("unknown", (), unknown)
        self.unknowns[node] = None
        return node

    def _vector(self, name: str, part: Any, at: tuple[int, ...], stage: int) -> tuple[Node, ...]:
        return tuple(self._unknown(name, (part, i), at, stage) for i in range(self.shape.dimension))

    def compute(self, op: str, *scalars: Any) -> Any:
        result = self.graph.compute(op, *scalars)
        if op in ("div", "inv", "log", "sqrt", "pow") and type(risky := scalars[op == "div"]) is Node:
            exponent = scalars[-1] if op == "pow" and type(scalars[-1]) is fmpq else None
            if op != "sqrt" and (exponent is None or exponent < 0):
                self.hazards.append(("eq", risky, ZERO))
            if op not in ("div", "inv") and (exponent is None or exponent.q > 1):
                self.hazards.append(("lt", risky, ZERO))
        return result

    def relation(self, op: str, x: Any, y: Any) -> Truth:
        return self.graph.relation(op, x, y)

    def connect(self, op: str, truths: Iterable[Any]) -> Truth:
        return self.graph.connect(op, truths)

    def negate(self, truth: Any) -> Truth:
        return self.graph.negate(truth)

    def choose(self, truth: Any, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        if isinstance(truth, bool):
            return yes() if truth else no()

        def pick(a: Any, b: Any) -> Any:
            if isinstance(a, tuple):
                return tuple(map(pick, a, b))
            return self.graph.node("if", (truth, self.graph.lift(a), self.graph.lift(b)))

        return pick(yes(), no())

    def integer(self, term: Term, bound: Bound) -> int:
        value = self.value(term, bound)
        if type(value) is Node:
            value = ExactValues().of(value)
        if type(value) is not fmpq or value.q != 1:
            raise Undecided("an index depends on an unknown")
        return int(value.p)

    def endless(self, formula: Term, bound: Bound) -> Truth:
        first = self.integer(formula.args[1], bound) if formula.op == "forall_from" else -tails.MARGIN
        return self.connect("every", self.each(formula.args[0], range(first, self.last + tails.MARGIN), bound))

    def undefined(self, term: Term) -> Any:
        zero = self.point.default(term.sort) if term.sort in (VECTOR, MATRIX) else ZERO
        return self.arithmetic("add", zero, self.graph.node("undefined"))

    def accumulate(self, term: Term, bound: Bound) -> Any:
        indices = self.domain(term, bound)
        if indices.stop - indices.start < long_ranges.MIN_LENGTH or not long_ranges.is_of_plain_numbers(term):
            return super().accumulate(term, bound)
        long = long_ranges.LongRange(term, indices)
        self.call_steps += long.steps
        return self.graph.node("call", tuple(self.graph.lift(self.value(name)) for name in long.variables), long)

    def cell(self, variable: Term, indices: tuple[int, ...]) -> Any:
        if variable in self.vanishing and indices[0] >= self.last:
            return self.point.default(layout(variable)[2])
        if variable in self.steady:
            indices = (min(indices[0], self.last), *indices[1:])
        found = self.cells.get((variable, indices))
        if found is None:
            found = self.cells[variable, indices] = self._new_cell(variable, indices)
        return found

    def _new_cell(self, variable: Term, indices: tuple[int, ...]) -> Any:
        name, sort, stage = variable.value[0], layout(variable)[2], CELLS if indices else SCALARS
        if sort == FIELD:  # each step splits every block
            blocks = self.radix ** min(max(indices[0] - self.shape.lag, 0), 8) if indices else 1 + self.shape.lag
            outcomes = self.shape.outcomes
            return tuple(i * min(blocks, outcomes) // outcomes for i in range(outcomes))
        if sort == VECTOR:
            return self._vector(name, "", indices, stage)
        if sort == MATRIX:
            return tuple(self._vector(name, row, indices, stage) for row in range(self.shape.dimension))
        if sort in (INT, REAL):
            return self._unknown(name, "", indices, stage, sort == INT)
        raise Undecided(f"search has no values of sort {sort}")

    def row(self, function: Term, x: tuple[Any, ...]) -> Row:
        rows, key = self.rows.setdefault(function, {}), tuple(map(exact.identity, x))
        if key not in rows:
            name, at = name_of(function), (len(rows),)
            if self.shape.pieces == TABLE:
                grad = self._vector(name, "grad", at, FUNCTIONS)
                rows[key] = Row(x, self._unknown(name, "value", at, FUNCTIONS), grad)  # type: ignore[arg-type]
            else:
                rows[key] = self._piecewise_quadratic(function, x)
        return rows[key]

    def _piecewise_quadratic(self, function: Term, x: tuple[Any, ...]) -> Row:
        """A sum of functions of one coordinate each, whose curvature changes at knots on both sides of a centre."""
        name, centre = name_of(function), self.minimizers.get(function)
        value: Any = self._unknown(name, "level", (), FUNCTIONS)
        if centre is None:
            grad: list[Any] = list(self._vector(name, "tilt", (), FUNCTIONS))
            offsets, value = x, self.total([value, self.inner(tuple(grad), x)])
        else:
            grad, offsets = [ZERO] * len(x), self.minus(x, self.value(centre))
        pieces, compute = self.shape.pieces, self.graph.compute
        for i, offset in enumerate(offsets):
            for side in (1, -1) if pieces > 1 else (1,):
                rest, slope = compute("max", compute("mul", offset, fmpq(side)), ZERO) if pieces > 1 else offset, ZERO
                for piece in range(pieces):
                    at = (piece + pieces * (side < 0 and pieces > 2),)  # few pieces are mirrored
                    curvature = self._unknown(name, ("curvature", i), at, FUNCTIONS)
                    self.curvatures.setdefault(function, {})[curvature] = None
                    length = rest
                    if piece < pieces - 1:
                        length = compute("min", rest, compute("abs", self._unknown(name, ("knot", i), at, FUNCTIONS)))
                        rest = self.minus(rest, length)
                    rise = compute("mul", curvature, length)
                    mean_slope = self.total([slope, compute("mul", HALF, rise)])
                    value = compute("add", value, compute("mul", mean_slope, length))
                    slope = compute("add", slope, rise)
                grad[i] = compute("add", grad[i], compute("mul", slope, fmpq(side)))
        return Row(x, value, tuple(grad))

    def _constrain(self, function: Term) -> None:
        lowest = [self.row(name, x) for op, name, x in self.classes if op == "minimizer" and name is function]
        is_centred = self.shape.pieces != TABLE and function in self.minimizers
        self.givens += [self.equal(row.grad, self.point.default(VECTOR)) for row in lowest[is_centred:]]
        rows = list(self.rows.get(function, {}).values())
        if self.shape.pieces == TABLE or not rows:
            self.givens += map(self._first_alternative, interpolation.conditions(self, function, rows))
            return
        self.givens += interpolation.slopes(self, function, rows)
        self._limit_curvatures(function, self.curvatures[function], has_minimizer=bool(lowest))

    def _limit_curvatures(self, function: Term, curvatures: Iterable[Any], has_minimizer: bool = False) -> None:
        low, high = interpolation.curvatures(self, function)
        for curvature in curvatures:
            limits = [(low, curvature), (curvature, high), (ZERO if has_minimizer else None, curvature)]
            self.givens += [self.relation("le", x, y) for x, y in limits if x is not None and y is not None]

    def _first_alternative(self, truth: Truth) -> Truth:
        """In an interpolation condition, the other one covers only degenerate tables."""
        if isinstance(truth, bool) or truth.op not in ("and", "or"):
            return truth
        return truth.args[0] if truth.op == "or" else self.connect("and", map(self._first_alternative, truth.args))

    def hazard_relations(self) -> list[Node]:
        """Relations at which the conclusion may be undefined, or may fail by equality alone."""
        goal = reachable([self.graph.lift(self.goal)]) if self.goal is not True else []
        negated = {arg for node in goal if node.op == "not" for arg in node.args}
        edges = [x for x in goal if x.op == "lt" or (x.op in ("le", "eq") and x in negated)]
        found = [self.relation(*hazard) for hazard in self.hazards[:40]]
        found += [self.graph.node("eq", edge.args) for edge in edges[:40]]
        return [node for node in dict.fromkeys(found) if isinstance(node, Node)]

    def _exactly(self, x: Any, values: ExactValues) -> Any:
        if isinstance(x, int):  # the label of a block of outcomes
            return x
        if isinstance(x, tuple):
            return tuple(self._exactly(part, values) for part in x)
        found = values.of(scalar(x) if isinstance(x, Node) else x)
        if found is None:
            raise Undecided("a value is undefined")
        return found if x in self.unknowns else tidy(found)

    def as_point(self, values: ExactValues) -> Point:
        exactly = partial(self._exactly, values=values)
        point = Point({cell: exactly(x) for cell, x in self.cells.items()}, self.shape.dimension)
        point.probabilities = exactly(self.point.probabilities) if self.shape.outcomes > 1 else (ONE,)
        for function, rows in self.rows.items():
            reached = [row for row in rows.values() if all(values.of(cast("Scalar", x)) is not None for x in row.x)]
            table = [Row(*exactly(row)) for row in reached]
            point.tables[function] = list({tuple(map(exact.identity, row.x)): row for row in table}.values())
        trivial = [cell for cell, x in point.cells.items() if layout(cell[0])[2] == FIELD and not any(x)]
        for cell in trivial:
            del point.cells[cell]
        point.beyond = dict.fromkeys(self.rules, RECURRENCE)
        for (name, at), value in point.cells.items():
            if name in self.steady and at[0] == self.last and value != point.default(layout(name)[2]):
                point.beyond[name] = CONSTANT
        return point
