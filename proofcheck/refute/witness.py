"""A point read from the form in which counterexamples are written."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..kernel.errors import KernelError
from ..kernel.evaluation import Evaluator
from ..kernel.exact import Number
from ..kernel.point import BEYOND, CONSTANT, RECURRENCE, Cell, Point, Row, layout
from ..kernel.printing import KINDS
from ..kernel.sorts import FIELD, FUNCTION, INT, MATRIX, REAL, VECTOR
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..language.errors import InputError, excerpt, located
from ..language.notation import parse
from .tabulating import ARGUMENT, tabulate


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
        self.lengths: set[int] = set()

    def _term(self, written: str, arguments: dict[str, str]) -> Term:
        term = parse(written, self.let | arguments)
        if term.sort not in (INT, REAL):
            raise InputError(f"{excerpt(written)!r} is not a number")
        for name in term.free - {variable for variable, _ in (*self.written, *self.point.cells)} if term.free else ():
            if name.value[0] not in arguments:
                raise InputError(f"{excerpt(written)!r} uses `{name.value[0]}`, which has no value")
        return term

    def formula(self, written: str) -> Term:
        """A function's value at the vector x, which in one dimension may be written as a number."""
        try:
            if self.point.dimension == 1:
                with suppress(InputError):
                    return self._term(written, {ARGUMENT: "real"})
            return self._term(written, {ARGUMENT: "vector"})
        except InputError as error:
            raise InputError(f"{error}; write a function's value at the vector x, as in norm(x)**2/2") from None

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
        if count and not isinstance(written, dict):
            raise InputError('a sequence maps indices to values, as in { "1" = "0", "2" = "1/2" }')
        for key, value in written.items() if count else [("", written)]:
            if key == BEYOND and value in (CONSTANT, RECURRENCE) and sort != FUNCTION:
                self.point.beyond[variable] = value
                continue
            if count and not re.fullmatch(",".join([r" *-?\d{1,18} *"] * count), str(key), re.ASCII):
                raise InputError(f"{key!r} is not {'an index' if count == 1 else f'{count} indices with commas'}")
            at = tuple(map(int, str(key).split(","))) if count else ()
            if sort == FUNCTION:
                self.functions[variable(*at)] = value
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
        beyond, point.beyond = point.beyond, {}
        for cell in sorted(reader.written, key=lambda cell: cell[1]):
            reader.cell(*cell)
        functions = reader.functions
        point.tables = {name: reader.table(rows) for name, rows in functions.items() if not isinstance(rows, str)}
        formulas = {name: reader.formula(written) for name, written in functions.items() if isinstance(written, str)}
        point.beyond = beyond
        if not point.is_well_formed():
            raise InputError("each `int` must be an integer, and the probabilities must be positive and sum to 1")
        if formulas:
            tabulate(statement, point, formulas)
    return point
