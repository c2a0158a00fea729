"""A point read from the form in which counterexamples are written."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..kernel.errors import KernelError
from ..kernel.evaluation import Evaluator
from ..kernel.exact import Number
from ..kernel.families import SORTS
from ..kernel.formulas import Formula
from ..kernel.point import BEYOND, CONSTANT, RECURRENCE, Cell, Point, Row, layout
from ..kernel.printing import KINDS
from ..kernel.sorts import (
    BOOL,
    CONVEX,
    FIELD,
    FUNCTION,
    INT,
    MATRIX,
    NORM,
    OPERATOR,
    REAL,
    REAL_FUNCTION,
    SET,
    VECTOR,
    Sort,
    fits,
)
from ..kernel.statement import Statement
from ..kernel.symbolic import Symbolic, as_term
from ..kernel.terms import Term
from ..kernel.terms import variable as named
from ..kernel.writing import ARGUMENT, INDEX
from ..language.errors import InputError, excerpt, located
from ..language.notation import parse
from .fitting import fitted
from .needs import needs_of
from .tabulating import tabulate

_SHAPES: dict[Sort, str] = {
    SET: "a box, an orthant, a ball or a half-space, such as norm(x) <= 1",
    CONVEX: "a sum over the coordinates of a parabola and one kink, such as norm(x, 1), or the same in norm(x)",
    NORM: "a weighted norm of order 1 or oo, or the root of a quadratic form",
}
_BY_FORMULA = (*SORTS, OPERATOR, REAL_FUNCTION)


class _Reader(Evaluator):
    """A value may name other cells, which are then read first."""

    def __init__(self, statement: Statement) -> None:
        super().__init__(Point())
        self.let = {
            name.value[0]: kind
            for name in statement.variables
            for kind, sort in KINDS.items()
            if sort == ((INT, layout(name)[2]) if layout(name)[0] else name.sort) and not layout(name)[1]
        }
        self.written: dict[Cell, Any] = {}
        self.functions: dict[Term, Any] = {}
        self.maps: dict[Cell, Any] = {}  # what is written as a formula, apart from functions
        self.beyond: dict[Term, str] = {}  # kept from the point until all its cells are read
        self.lengths: set[int] = set()

    def _term(self, written: str, arguments: dict[str, str], sort: Sort = REAL) -> Term:
        # Only what it may mention: a paper's statement also has names that no claim could declare.
        let = {name: kind for name, kind in self.let.items() if name in written or not written.isascii()}
        term = parse(written, let | arguments)
        if not fits(term.sort, sort):
            wanted = {REAL: "number", BOOL: "condition"}.get(str(sort), sort)
            raise InputError(f"{excerpt(written)!r} is not a {wanted}")
        # Most values are plain numbers, and listing the cells for each would take quadratic time.
        for name in term.free and term.free - {variable for variable, _ in (*self.written, *self.point.cells)}:
            if name.value[0] not in arguments:
                raise InputError(f"{excerpt(written)!r} uses `{name.value[0]}`, which has no value")
        return term

    def formula(self, written: str, sort: Sort = REAL) -> Term:
        """A value at the vector x, which in one dimension may be written as a number."""
        try:
            if self.point.dimension == 1:
                with suppress(InputError):
                    return self._term(written, {ARGUMENT: "real"}, REAL if sort == VECTOR else sort)
            return self._term(written, {ARGUMENT: "vector"}, sort)
        except InputError as error:
            raise InputError(f"{error}; write a function's value at the vector x, as in norm(x)**2/2") from None

    def map(self, written: Any, sort: Sort) -> Any:
        """A set, a norm, or a map of any kind."""
        domain, image = sort if isinstance(sort, tuple) else (VECTOR, BOOL if sort == SET else REAL)
        texts = written if isinstance(written, list) and image == VECTOR else [written]
        if not all(isinstance(text, str) for text in texts):
            raise InputError(f"{excerpt(repr(written))} is not a formula in quotes")
        each = REAL if texts is written else image
        argument = {INDEX: "int"} if domain == INT else {ARGUMENT: "real"}
        terms = [self.formula(text, each) if domain == VECTOR else self._term(text, argument, each) for text in texts]
        count = self.point.dimension if domain == VECTOR else 1
        names, at = tuple(named(f"x{i}", INT if domain == INT else REAL) for i in range(count)), Symbolic(self.point)
        at.known |= {named(INDEX, INT) if domain == INT else named(ARGUMENT): names[0]}
        at.known |= {named(ARGUMENT, VECTOR): names} if domain == VECTOR else {}
        try:
            values = [at.value(term) for term in terms]
            formula = Formula(names, tuple(map(as_term, values[0] if terms[0].sort == VECTOR else values)))
            return fitted(Evaluator(self.point), formula, sort) if sort in SORTS else formula
        except KernelError:
            wanted = _SHAPES.get(sort, "a formula with a value")
            raise InputError(f"{excerpt(str(written))!r} is not {wanted}") from None

    def find_dimension(self) -> None:
        """Where no vector shows it, the formulas do."""
        found = [1]
        maps = [(variable, written) for (variable, _), written in self.maps.items()]
        for variable, written in [*maps, *self.functions.items()]:
            found += map(int, re.findall(rf"coordinate\({ARGUMENT}, *(\d\d?)\)", str(written), re.ASCII))
            found += [len(written)] if isinstance(written, list) and variable.sort != FUNCTION else []
        self.point.dimension = max(self.lengths or found)

    def number(self, written: Any) -> Number:
        if type(written) not in (str, int):
            raise InputError(f'{excerpt(repr(written))} is not a number in quotes, such as "1/3"')
        term = self._term(str(written), {})
        try:
            found: Number = self.value(term)
        except KernelError:
            raise InputError(f"{excerpt(str(written))!r} has no value") from None
        return found

    def vector(self, written: Any) -> tuple[Number, ...]:
        self.lengths.add(len(_list(written, "a vector")))
        if len(self.lengths) > 1:
            raise InputError("the vectors differ in length")
        self.point.dimension = len(written)
        return tuple(map(self.number, written))

    def matrix(self, written: Any) -> tuple[tuple[Number, ...], ...]:
        rows = tuple(map(self.vector, _list(written, "a matrix")))
        if len(rows) != self.point.dimension:
            raise InputError("a matrix has as many rows as columns")
        return rows

    def cell(self, variable: Term, indices: tuple[int, ...]) -> Any:
        if (variable, indices) in self.written:
            written, sort = self.written.pop((variable, indices)), layout(variable)[2]
            if sort == FIELD:
                labels = _list(written, "a sigma-algebra")
                self.point.cells[variable, indices] = tuple(map(labels.index, labels))
            else:
                read = self.vector if sort == VECTOR else self.matrix if sort == MATRIX else self.number
                self.point.cells[variable, indices] = read(written)
        return super().cell(variable, indices)

    def table(self, written: Any) -> list[Row]:
        if not isinstance(written, list) or any(not isinstance(x, dict) or x.keys() != {*Row._fields} for x in written):
            raise InputError("a function is a formula in x, or a list of rows, each with `x`, `value` and `grad`")
        return [Row(self.vector(row["x"]), self.number(row["value"]), self.vector(row["grad"])) for row in written]

    def note(self, variable: Term, written: Any) -> None:
        count, is_random, sort = layout(variable)
        is_formula = isinstance(written, str | list if sort == VECTOR else str)
        if is_formula and written and variable.sort in ((INT, INT), (INT, REAL), (INT, VECTOR)):
            self.maps[variable, ()] = written
            return
        if count and not isinstance(written, dict):
            raise InputError('a sequence maps indices to values, as in { "1" = "0", "2" = "1/2" }')
        for key, value in written.items() if count else [("", written)]:
            if key == BEYOND and value in (CONSTANT, RECURRENCE) and sort != FUNCTION:
                self.beyond[variable] = value
                continue
            if count and not re.fullmatch(",".join([r" *-?\d{1,18} *"] * count), str(key), re.ASCII):
                raise InputError(f"{key!r} is not {'an index' if count == 1 else f'{count} indices with commas'}")
            at = tuple(map(int, str(key).split(","))) if count else ()
            if sort == FUNCTION:
                self.functions[variable(*at)] = value
            elif sort in _BY_FORMULA:
                self.maps[variable, at] = value
            elif not is_random:
                self.written[variable, at] = value
            elif len(_list(value, "a random variable")) == len(self.point.probabilities):
                self.written |= {(variable, (*at, outcome)): part for outcome, part in enumerate(value)}
            else:
                raise InputError("a random variable needs one value for each entry of `probabilities`")


def _list(written: Any, what: str) -> list[Any]:
    if not isinstance(written, list) or not written:
        raise InputError(f"{what} is a list, and not an empty one")
    return written


def read_witness(statement: Statement, witness: Mapping[str, Any], key: str = "witness") -> Point:
    """Raises `InputError` if the witness is malformed. Names that the statement does not use are passed over."""
    reader = _Reader(statement)
    point, names = reader.point, {name: name.value[0] for name in statement.variables if name.value[0] in witness}
    with located(None, f"in `{key}`: "):
        if "probabilities" in witness and "probabilities" not in names.values():
            point.probabilities = tuple(map(reader.number, _list(witness["probabilities"], "`probabilities`")))
        for variable in names:
            reader.note(variable, witness[names[variable]])
        for cell in sorted(reader.written, key=lambda cell: cell[1]):
            reader.cell(*cell)
        functions = reader.functions
        point.tables = {name: reader.table(rows) for name, rows in functions.items() if not isinstance(rows, str)}
        reader.find_dimension()
        for (variable, at), written in reader.maps.items():
            if layout(variable)[2] in _BY_FORMULA:
                point.cells[variable, at] = reader.map(written, layout(variable)[2])
            else:
                point.formulas[variable] = reader.map(written, variable.sort)
        formulas = {}
        for name, written in ((name, written) for name, written in functions.items() if isinstance(written, str)):
            if name.free & needs_of(statement).functions:
                point.formulas[name] = reader.map(written, FUNCTION)
            else:
                formulas[name] = reader.formula(written)
        point.beyond = reader.beyond
        if not point.is_well_formed():
            raise InputError(
                "each `int` must be an integer, an operator needs a formula for each coordinate, "
                "and the probabilities must be positive and sum to 1"
            )
        if formulas:
            tabulate(statement, point, formulas)
    return point
