"""Terms in floating point, in the simplest model: vectors along the diagonal, one outcome, quadratic functions."""

import math
import operator
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from ...floats import Table, operations
from ...kernel.sorts import FUNCTION, INT, OUTCOME, REAL, VECTOR, Sort
from ...kernel.terms import Term, variable
from .. import budget
from ..instances import range_ends
from ..scope import fresh, memoised
from ..shapes import gap_of, mentions, parts

Key = tuple[Any, ...]  # a variable, and the indices of its cell
Value = Callable[["World"], float]

TOLERANCE = 1e-9  # relative to the monomials compared
NOISE = 1e-14  # that a guess may be off by where all its monomials should vanish
WINDOW = 14  # indices at which a statement about an endless range is looked at
MAX_TERMS = 600  # of sums, in one evaluation


class Unknown(ArithmeticError):
    """The term has no value here, or none that can be found quickly."""


class World:
    """Values for variables and cells, drawn when they are first read."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.dimension = 1 + seed % 4
        self.values: dict[Key, float] = {}
        self.sorts: dict[Key, Sort] = {}  # of those that were drawn
        self.reads: list[Key] = []
        self.largest = 7  # integer to draw
        self.last_seen = math.inf  # of the indices of an endless range
        self.last_index = math.inf  # at which cells are known to meet the givens
        self.fuel = MAX_TERMS
        self.totals: dict[Term, float] | None = None  # of whole sums and products, once no value will change

    def draw(self, sort: Sort) -> float:
        if sort == INT:
            return int((self.largest + 1.5) ** self.random.random() ** 0.6) - self.random.choice((0, 0, 0, 1))
        size = self.random.choice(
            (self.random.random(), 1 - self.random.random() ** 3, 30 ** self.random.uniform(-1, 1))
        )
        return size if self.random.random() < 0.7 else -size

    def read(self, key: Key, sort: Sort) -> float:
        self.reads.append(key)
        if key not in self.values:
            if max(key[1:], default=0) > self.last_index:
                raise Unknown
            self.values[key], self.sorts[key] = self.draw(sort), sort
        return self.values[key]

    def run(self, value: Value) -> float:
        self.fuel, self.reads = MAX_TERMS, []
        try:
            return value(self)
        finally:
            budget.charge(3 + 0.8 * len(self.reads))

    def indices(self, name: Term, low: float, high: float) -> Iterator[int]:
        self.fuel -= max(0, round(high - low))
        if self.fuel < 0:
            raise Unknown
        for index in range(round(low), round(high) + 1):
            self.values[(name,)] = index
            yield index


def _power(x: float, y: float) -> float:
    if x > 0 or (y == int(y) and (x or y >= 0)):
        return float(x**y)
    return 0.0


_FUNCTIONS: Table = operations(  # total, as in the kernel's proofs
    math,
    inv=lambda x: 1 / x if x else 0.0,
    log=lambda x: math.log(x) if x > 0 else 0.0,
    floor=lambda x: math.floor(x + TOLERANCE),
    pow=_power,
) | {"if": lambda test, yes, no: yes if test else no, "norm": abs, "inner": operator.mul, "not": operator.not_}
_FOLDS: dict[str, Callable[..., float]] = {"sum": sum, "product": math.prod, "minimum": min, "maximum": max}
_CONSTANTS = {"origin": 0.0, "true": 1, "false": 0}
_BOUND = "bound index"
_ALWAYS_TRUE = ("measurable", "integrable", "conditionally_integrable", "subfield")


@memoised(2_000)
def opened(binder: Term) -> tuple[Term, Term]:
    """A name for the variable that the term binds, and its body with that name."""
    name = fresh(_BOUND, binder.args[0].value[1])
    return name, binder.args[0](name)


def _unknown(_: World) -> float:
    raise Unknown


@memoised(2_000)
def _ends(universal: Term) -> tuple[list[Value], list[Value]]:
    lows, highs = range_ends(universal)
    return [*map(compiled, lows)], [*map(compiled, highs)]


def index_range(world: World, universal: Term) -> Iterator[int]:
    """The indices that a statement about all integers speaks of, or the first few."""
    lows, highs = _ends(universal)
    low = max((end(world) for end in lows), default=-2)
    if not highs:
        world.last_seen = min(world.last_seen, low + WINDOW - 2)
    return world.indices(opened(universal)[0], low, min((end(world) for end in highs), default=low + WINDOW))


def _cell(term: Term) -> Value:
    head, indices = term, []
    while head.op == "apply":
        head, argument = head.args
        indices += [compiled(argument)] if argument.sort != OUTCOME else []
    if head.op != "variable":
        return _unknown
    sort = term.sort
    match indices:
        case []:
            return lambda world: world.read((head,), sort)
        case [index]:
            return lambda world: world.read((head, index(world)), sort)
    return lambda world: world.read((head, *[index(world) for index in indices]), sort)


def _applied(function: Callable[..., float], args: list[Value]) -> Value:
    """The usual numbers of arguments are written out, as this is the innermost loop."""
    match args:
        case [x]:
            return lambda world: function(x(world))
        case [x, y]:
            return lambda world: function(x(world), y(world))
    return lambda world: function(*[arg(world) for arg in args])


def _parameter(f: Term, name: str, sort: Sort) -> Term:
    if f.op == "apply" and f.args[1].sort == INT:
        return _parameter(f.args[0], name, (INT, sort))(f.args[1])
    return variable(f"{f.order.hex()}#{name}", sort)


def quadratic(f: Term) -> tuple[Term, Term, Term]:
    """Variables or cells for the curvature, the vertex and the least value of a function."""
    return _parameter(f, "curvature", REAL), _parameter(f, "vertex", VECTOR), _parameter(f, "height", REAL)


@memoised()
def gap(comparison: Term, tolerance: float = TOLERANCE) -> Value:
    """How far a normal comparison is from its boundary; exactly 0 within rounding."""
    side = gap_of(comparison)
    noise = 0 if comparison.op == "lt" or tolerance < TOLERANCE else NOISE
    monomials = [compiled(part) for part in parts("add", side)]

    def value(world: World) -> float:
        each = [monomial(world) for monomial in monomials]
        result = sum(each)
        if not math.isfinite(result):
            raise Unknown
        return 0.0 if abs(result) <= tolerance * sum(map(abs, each)) + noise else result

    return value


def _series(term: Term, name: Term, each: Value) -> Value:
    low, high = map(compiled, term.args[1:])
    is_whole = not any(name.value[0].startswith(_BOUND) for name in term.free)

    def value(world: World) -> float:
        totals = world.totals if is_whole and world.totals is not None else {}
        if term not in totals:
            totals[term] = math.nan  # stays so if there are too many terms
            cells = [each(world) for _ in world.indices(name, low(world), high(world))]
            totals[term] = _FOLDS[term.op](cells)
        if math.isnan(totals[term]):
            raise Unknown
        return totals[term]

    return value


def _binder(term: Term) -> Value:
    name, body = opened(term)
    each = compiled(body)
    if name.sort == OUTCOME:
        return each
    if term.op in _FOLDS:
        return _series(term, name, each)
    if term.op == "forall" and name.sort == INT:
        return lambda world: all(each(world) for _ in index_range(world, term))
    return _unknown


@memoised(20_000)
def compiled(term: Term) -> Value:
    """A normal term or formula as a function of the world."""
    op = term.op
    if op == "number" or op in _CONSTANTS or op in _ALWAYS_TRUE:
        if op == "number" and term.value.height_bits() > 900:
            return _unknown
        fixed = float(term.value) if op == "number" else _CONSTANTS.get(op, 1)
        return lambda _: fixed
    if op == "dimension":
        return lambda world: world.dimension
    if op == "coordinate":
        length = compiled(term.args[0])
        return lambda world: length(world) / math.sqrt(world.dimension)
    if op in ("variable", "apply"):
        return _cell(term)
    if op in ("le", "lt", "eq") and isinstance(term.args[0].sort, str):
        distance, test = gap(term), {"le": operator.ge, "lt": operator.gt, "eq": operator.eq}[op]
        if op == "lt" and mentions(term, "sum") and term.args[1].op == "add":
            test = operator.ge  # a series comes within rounding of its limit
        return lambda world: test(distance(world), 0)
    if op in ("value", "grad"):
        curvature, vertex, height = map(compiled, quadratic(term.args[0]))
        point = compiled(term.args[1])
        if op == "grad":
            return lambda world: curvature(world) * (point(world) - vertex(world))
        return lambda world: curvature(world) * (point(world) - vertex(world)) ** 2 / 2 + height(world)
    if term.args and term.args[0].op == "lambda":
        return _binder(term)
    if any(arg.op == "lambda" or arg.sort == FUNCTION for arg in term.args):
        return _unknown
    args = [compiled(arg) for arg in term.args]
    if op in ("and", "or"):
        connective = all if op == "and" else any
        return lambda world: connective(arg(world) for arg in args)
    if op in ("add", "mul") and len(args) > 2:
        fold = sum if op == "add" else math.prod
        return lambda world: fold([arg(world) for arg in args])
    return _applied(_FUNCTIONS[op], args) if op in _FUNCTIONS else _unknown
