"""The value of a term at a point, exactly as the statement reads: nothing is simplified, and guards stop early."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from flint import fmpq

from . import exact
from .definitions import DEFINITIONS
from .errors import KernelError
from .exact import ONE, OutOfDomain, Undecided
from .families import FORMS, SORTS, WITH_FORMS, Simple, form
from .formulas import Formula
from .operations import OPERATIONS
from .point import CONSTANT, Point, Row, layout
from .sorts import BOOL, EXTREMA, FOLDS, FUNCTION, INT, OUTCOME, REAL, VECTOR, Sort
from .terms import OMEGA, TRUE, Term, fresh

MAX_STEPS = 1_000_000  # through ranges, at one point

Bound = tuple[Any, ...]  # the values of the bound variables, innermost first; an index or an outcome is an int
Place = list[tuple[str, int]]  # the same for a reader: ("t", 3), ("outcome", 1), outermost first
Value = Callable[["Evaluator", Term, Bound], Any]  # of an operation, as its theory gives it


class Undefined(KernelError):
    """Evaluation reached an operation outside its domain."""

    def __init__(self, term: Term) -> None:
        self.term, self.place = term, Place()

    def leave(self, function: Term, index: int) -> None:
        self.term = name_bound(function, self.term, index, self.place)


def name_bound(function: Term, term: Term, index: int, place: Place) -> Term:
    """A term from inside a lambda as seen from outside it, with the value of its variable noted in `place`."""
    name, sort = function.value
    place.insert(0, ("outcome", index + 1) if sort == OUTCOME else (name, index))
    variable = OMEGA if sort == OUTCOME else fresh(name, sort)
    return Term("lambda", (term,), function.value)(variable)


class Evaluator:
    """Random formulas must be under "almost surely". Search reuses this walk with other scalars and other truths."""

    def __init__(self, point: Point) -> None:
        self.point, self.listed = point, point.listed()
        self.steps_left = MAX_STEPS
        self.known: dict[Any, Any] = {}
        self.classes: list[tuple[str, Term, Any]] = []  # taken to be true; `interpolation` must bear them out
        self._rows: dict[Any, Row] = {}

    def compute(self, op: str, *scalars: Any) -> Any:
        return exact.compute(op, *scalars)

    def relation(self, op: str, x: Any, y: Any) -> Any:
        return exact.compare(x, y) in {"le": (-1, 0), "lt": (-1,), "eq": (0,)}[op]

    def connect(self, op: str, truths: Iterable[Any]) -> Any:
        """`and` or `or`, which stop early, or `every`, which needs all of its parts to be defined."""
        return any(truths) if op == "or" else all(truths if op == "and" else list(truths))

    def negate(self, truth: Any) -> Any:
        return not truth

    def choose(self, truth: Any, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        return yes() if truth else no()

    def endless(self, formula: Term, bound: Bound) -> Any:
        raise Undecided("a quantifier has no end")

    def undefined(self, term: Term) -> Any:
        raise Undefined(term)

    def cell(self, variable: Term, indices: tuple[int, ...]) -> Any:
        if variable in self.point.beyond and indices[0] >= self.listed[variable].stop:
            if self.point.beyond[variable] != CONSTANT:
                raise Undecided("a cell lies beyond those listed")
            indices = (self.listed[variable][-1], *indices[1:])
        found = self.point.cells.get((variable, indices))
        return self.point.default(layout(variable)[2]) if found is None else found

    def row(self, function: Term, x: tuple[Any, ...]) -> Row:
        if formula := self.point.formulas.get(function):
            return Row(x, self.call(formula, x)[0], self.call(formula.gradient, x))
        key = (function, *map(exact.identity, x))
        if key not in self._rows:
            found = next((row for row in self.point.tables.get(function, []) if self.equal(row.x, x)), None)
            if found is None:
                raise Undecided("a function is used at a point that its table does not list")
            self._rows[key] = found
        return self._rows[key]

    def call(self, formula: Formula, x: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(self._inside(body, x) for body in formula.bodies)

    def closed_form(self, op: str, simple: Sequence[Simple], *others: tuple[Sort, Any]) -> Any:
        """An operation on sets, convex functions or norms, and on other values, each with its sort."""
        if (key := (op, *(x.family for x in simple))) not in FORMS:
            raise Undecided(f"{op} has no closed form there")
        values = (*(value for x in simple for value in x.parameters), *(value for _, value in others))
        return self._inside(form(key, tuple(sort for sort, _ in others)), values)

    def _inside(self, body: Term, values: Bound) -> Any:
        """A fault in what the point holds is none of the statement."""
        try:
            return self.value(body, values)
        except Undefined:
            raise Undecided("the formula of a map is used where it is undefined") from None

    def belongs(self, op: str, function: Term, parameter: Any) -> Any:
        self.classes.append((op, function, parameter))
        return True

    def arithmetic(self, op: str, x: Any, y: Any) -> Any:
        """An operation on two numbers, vectors or matrices, entry by entry. A matrix is a tuple of its rows."""
        if type(x) is tuple:
            pairs = zip(x, y if type(y) is tuple else [y] * len(x), strict=True)
            return tuple([self.arithmetic(op, a, b) for a, b in pairs])
        return tuple([self.arithmetic(op, x, b) for b in y]) if type(y) is tuple else self.compute(op, x, y)

    def minus(self, x: Any, y: Any) -> Any:
        return self.arithmetic("add", x, self._negative(y))

    def _negative(self, x: Any) -> Any:
        return tuple([self._negative(a) for a in x]) if type(x) is tuple else self.compute("neg", x)

    def total(self, values: Iterable[Any]) -> Any:
        return reduce(partial(self.arithmetic, "add"), values)

    def inner(self, u: Any, v: Any) -> Any:
        return self.total(self.arithmetic("mul", u, v))

    def equal(self, x: Any, y: Any) -> Any:
        if type(x) is tuple:
            return self.connect("and", (self.equal(a, b) for a, b in zip(x, y, strict=True)))
        return self.relation("eq", x, y)

    def integer(self, term: Term, bound: Bound) -> int:
        value = self.value(term, bound)
        if type(value) is not fmpq or value.q != 1:
            raise Undecided("an index is not a known integer")
        return int(value.p)

    def function(self, term: Term, bound: Bound) -> Term:
        """What its table is listed under: a variable, with numbers for its indices."""
        if term.op == "apply" and term.args[0].sort[0] == INT:
            return self.function(term.args[0], bound)(self.integer(term.args[1], bound))
        if term.op != "variable":
            raise Undecided("only a variable or a cell of one is a function with a table")
        return term

    def each(self, function: Term, indices: range, bound: Bound) -> Iterator[Any]:
        """The values of a lambda."""
        self.spend(indices.stop - indices.start)
        for index in indices:
            try:
                yield self.value(function.args[0], (index, *bound))
            except Undefined as error:
                error.leave(function, index)
                raise

    def spend(self, steps: int) -> None:
        self.steps_left -= max(steps, 0)
        if self.steps_left < 0:
            raise Undecided("the ranges are too long to evaluate")

    def domain(self, binder: Term, bound: Bound) -> range:
        """What the variable of a finite binder runs over."""
        if binder.args[0].value[1] == OUTCOME:
            return range(len(self.point.probabilities))
        return range(self.integer(binder.args[1], bound), self.integer(binder.args[2], bound) + 1)

    def value(self, term: Term, bound: Bound = ()) -> Any:
        if term.op == "number":
            return term.value
        if term.op == "bound":
            found = bound[term.value[0]]
            return fmpq(found) if type(found) is int else found
        if term.loose and len(term.loose) == len(bound) and term.depth < 5:
            return self._compute(term, bound)  # cheap, and unlikely to be needed again
        key = self.key(term, bound)
        if key not in self.known:
            self.known[key] = self._compute(term, bound)
        return self.known[key]

    def key(self, term: Term, bound: Bound) -> Any:
        """Under which the value of the term is known."""
        return (term, *[bound[index] for index, _ in term.loose]) if term.loose else term

    def _compute(self, term: Term, bound: Bound) -> Any:
        op, args = term.op, term.args
        if op in exact.OPERATIONS:
            values = [self.value(arg, bound) for arg in args]
            try:
                if len(values) > 1:
                    return reduce(partial(self.arithmetic, op), values)
                return self._negative(values[0]) if op == "neg" else self.compute(op, *values)
            except OutOfDomain:
                raise Undefined(term) from None
        if op == "apply" and (args[0].sort[0] in (REAL, VECTOR) or args[0] in self.point.formulas):
            formula, x = self.point.formulas.get(args[0]) or self.value(args[0], bound), self.value(args[1], bound)
            image = self.call(formula, x if type(x) is tuple else (x,))
            return image if term.sort == VECTOR else image[0]
        if op in ("variable", "apply"):
            indices: list[int] = []
            while term.op == "apply" and term.args[0].sort[0] in (INT, OUTCOME):
                term, indices = term.args[0], [self.integer(term.args[1], bound), *indices]
            if term.op == "variable" and len(indices) == sum(layout(term)[:2]):
                return self.cell(term, tuple(indices))
            raise Undecided("only the cells of a variable have values")
        if op in WITH_FORMS:
            return self._of_simple(term, bound)
        if value := op in OPERATIONS and OPERATIONS[op].value:
            return value(self, term, bound)
        if op in DEFINITIONS:
            return self.meaning(term, bound)
        raise Undecided(f"{op} has no {'truth ' * (term.sort == BOOL)}value at a point")

    def _of_simple(self, term: Term, bound: Bound) -> Any:
        values = [(REAL if arg.sort == INT else arg.sort, self.value(arg, bound)) for arg in term.args]
        simple, others = [x for sort, x in values if sort in SORTS], [x for x in values if x[0] not in SORTS]
        domain = OPERATIONS[term.op].domain
        is_defined = self.value(domain(*term.args), bound) if domain else True
        return self.choose(is_defined, lambda: self.closed_form(term.op, simple, *others), lambda: self.undefined(term))

    def meaning(self, term: Term, bound: Bound) -> Any:
        """Each argument must be defined, also one that the meaning does not reach."""
        for arg in term.args:
            if arg.sort == FUNCTION:
                self.function(arg, bound)
            elif arg.op == "lambda" and arg.sort[0] == OUTCOME:
                list(self.each(arg, range(len(self.point.probabilities)), bound))
            elif arg.op != "variable":
                self.value(arg, bound)
        return self.value(DEFINITIONS[term.op].meaning(*term.args), bound)

    def accumulate(self, term: Term, bound: Bound) -> Any:
        """A sum, a product or an extremum. Those that start alike share their partial results."""
        op, function, indices = FOLDS[term.op], term.args[0], self.domain(term, bound)
        if not indices:
            return self.undefined(term) if term.op in EXTREMA else ONE if op == "mul" else self.point.default(term.sort)
        results = self.known.setdefault((op, indices.start, self.key(function, bound)), [])
        for part in self.each(function, range(indices.start + len(results), indices.stop), bound):
            results.append(self.arithmetic(op, results[-1], part) if results else part)
        return results[len(indices) - 1]


def where_defined(at: Evaluator, term: Term, bound: Bound) -> Any:
    """The value of a defined operation whose domain is narrower than that of its meaning."""
    domain = OPERATIONS[term.op].domain
    is_defined = at.value(domain(*term.args) if domain else TRUE, bound)
    return at.choose(is_defined, lambda: at.meaning(term, bound), lambda: at.undefined(term))


def of_values(operation: Callable[..., Any]) -> Value:
    """The value of an operation, from the evaluator and the values of all its arguments."""
    return lambda at, term, bound: operation(at, *[at.value(arg, bound) for arg in term.args])
