"""A value for every variable of a statement, and how it is written down."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq

from . import exact
from .exact import Expression, Number, Undecided
from .printing import text
from .sorts import FIELD, FUNCTION, INT, MATRIX, OUTCOME, REAL, VECTOR, Sort
from .terms import Term, number

MAX_BRIEF = 40  # characters
MAX_REPEATED = 120  # a longer value is named by its cell where another cell uses it
MAX_WRITTEN = 200_000
BEYOND, CONSTANT, RECURRENCE = "...", "constant", "recurrence"

Vector = tuple[Number, ...]
Cell = tuple[Term, tuple[int, ...]]  # a variable and its indices; an outcome is the last index


class Row(NamedTuple):
    x: Vector
    value: Number
    grad: Vector


def layout(variable: Term) -> tuple[int, bool, Sort]:
    """How many indices a variable takes, whether it is random, and the sort of one cell."""
    sort, indices = variable.sort, 0
    while isinstance(sort, tuple) and sort[0] == INT:
        sort, indices = sort[1], indices + 1
    return (indices, True, sort[1]) if isinstance(sort, tuple) and sort[0] == OUTCOME else (indices, False, sort)


def _indices(function: Term) -> tuple[int, ...]:
    return (*_indices(function.args[0]), int(function.args[1].value)) if function.args else ()


@dataclass
class Point:
    """Unlisted cells are 0. A field gives each outcome the number of its block, so an unlisted one is trivial."""

    cells: dict[Cell, Any] = field(default_factory=dict)
    dimension: int = 1
    probabilities: Vector = (exact.ONE,)
    tables: dict[Term, list[Row]] = field(default_factory=dict)  # of f, or of f[1], f[2], ...
    beyond: dict[Term, str] = field(default_factory=dict)  # how a sequence goes on after its last listed index

    def default(self, sort: Sort) -> Any:
        if sort in (INT, REAL):
            return exact.ZERO
        if sort in (VECTOR, FIELD):
            return (exact.ZERO,) * self.dimension if sort == VECTOR else (0,) * len(self.probabilities)
        if sort == MATRIX:
            return (self.default(VECTOR),) * self.dimension
        raise Undecided(f"a point holds no value of sort {sort}")

    def _fits(self, value: Any, sort: Sort) -> bool:
        if sort in (VECTOR, MATRIX, FIELD):
            if not isinstance(value, tuple) or len(value) != len(self.default(sort)):
                return False
            entry = REAL if sort == VECTOR else VECTOR
            return all(isinstance(part, int) if sort == FIELD else self._fits(part, entry) for part in value)
        return isinstance(value, fmpq) and value.q == 1 if sort == INT else isinstance(value, fmpq | Expression)

    def is_well_formed(self) -> bool:
        total: Number = exact.ZERO
        for probability in self.probabilities:
            total = exact.compute("add", total, probability)
        values = [(value, layout(variable)[2]) for (variable, _), value in self.cells.items()]
        for row in (row for rows in self.tables.values() for row in rows):
            values += zip(row, (VECTOR, REAL, VECTOR), strict=True)
        return (
            self.dimension >= 1
            and all(exact.sign(probability) > 0 for probability in self.probabilities)
            and exact.compare(total, exact.ONE) == 0
            and all(self._fits(value, sort) for value, sort in values)
        )

    def listed(self) -> dict[Term, range]:
        """For each sequence, from its lowest listed first index to its highest."""
        found: dict[Term, list[int]] = {}
        for variable, indices in self.cells:
            if layout(variable)[0]:
                found.setdefault(variable, []).append(indices[0])
        return {variable: range(min(indices), max(indices) + 1) for variable, indices in found.items()}

    def as_json(self, variables: list[Term]) -> dict[str, Any]:
        write = _Writer(self)
        found: dict[str, Any] = {}
        for variable in sorted(variables, key=lambda variable: (layout(variable)[0], variable.value[0])):
            count, is_random, sort = layout(variable)
            if is_random or sort == FIELD:
                found["probabilities"] = write(self.probabilities)
            entries: dict[str, Any] = {}
            if sort == FUNCTION:
                tables = {_indices(name): rows for name, rows in self.tables.items() if variable in name.free}
                for at in sorted(tables):
                    rows = [dict(zip(Row._fields, map(write, row), strict=True)) for row in tables[at]]
                    entries[",".join(map(str, at))] = rows
                found[variable.value[0]] = entries if count else entries.get("", [])
                continue
            for at in sorted({at[:count] for name, at in self.cells if name is variable}) if count else [()]:
                places = [(*at, outcome) for outcome in range(len(self.probabilities))] if is_random else [at]
                written = [write(self.cells.get((variable, p), self.default(sort)), (variable, p)) for p in places]
                entries[",".join(map(str, at))] = written if is_random else written[0]
            if variable in self.beyond:
                entries[BEYOND] = self.beyond[variable]
            found[variable.value[0]] = entries if count else entries[""]
        return found


_SUM, _PRODUCT, _POWER, _ATOM = range(4)


class _Writer:
    """Exact values in the notation of claim files. A recurrence would double in length each step without names."""

    def __init__(self, point: Point) -> None:
        self.owners: dict[Expression, tuple[Cell, str]] = {}
        self.texts: dict[Expression, tuple[str, int]] = {}
        for (variable, at), value in point.cells.items():
            if not layout(variable)[1]:
                name = variable.value[0] + (str(list(at)) if at else "")
                is_vector = isinstance(value, tuple)
                for i, part in enumerate(value if is_vector else [value], 1):
                    if isinstance(part, Expression):
                        self.owners.setdefault(
                            part, ((variable, at), f"coordinate({name}, {i})" if is_vector else name)
                        )

    def __call__(self, value: Any, cell: Cell | None = None) -> Any:
        if isinstance(value, tuple):
            return [self(part, cell) for part in value]
        if isinstance(value, int):
            return str(value)
        for part in exact.parts([value], lambda part: part not in self.texts):
            self.texts[part] = self._text(part)
            if len(self.texts[part][0]) > MAX_WRITTEN:
                raise Undecided("a value is too long to write down")
        is_own = isinstance(value, Expression) and value in self.owners and self.owners[value][0] == cell
        return self.texts[value][0] if is_own else self._at(value, _SUM)

    def _at(self, x: Number, level: int) -> str:
        if isinstance(x, fmpq):
            written = text(number(x))
            own = _SUM if x < 0 else _PRODUCT if "/" in written else _ATOM
        else:
            written, own = self.texts[x]
            if len(written) > MAX_REPEATED and x in self.owners:
                return self.owners[x][1]
        return written if own >= level else f"({written})"

    def _text(self, x: Expression) -> tuple[str, int]:
        match x.op, x.args:
            case "add", (a, b):
                negative = b < 0 if isinstance(b, fmpq) else b.op == "neg"
                right = f"- {self._at(exact.compute('neg', b), _PRODUCT)}" if negative else f"+ {self._at(b, _PRODUCT)}"
                return f"{self._at(a, _SUM)} {right}", _SUM
            case "neg", (a,):
                return f"-{self._at(a, _PRODUCT)}", _SUM
            case "mul" | "div", (a, b):
                return f"{self._at(a, _PRODUCT)}{'*' if x.op == 'mul' else '/'}{self._at(b, _POWER)}", _PRODUCT
            case "pow", (a, fmpq() as b) if b == exact.HALF:
                return f"sqrt({self._at(a, _SUM)})", _ATOM
            case "pow", (a, b):
                return f"{self._at(a, _ATOM)}**{self._at(b, _ATOM)}", _POWER
        return f"{x.op}({self._at(x.args[0], _SUM)})" if x.args else x.op, _ATOM


def brief(value: Any, digits: int = 10) -> str:
    """A value for a reader: exact if that is short, else "about" a decimal."""
    if isinstance(value, tuple):
        return f"[{', '.join(brief(part, digits) for part in value)}]"
    written = _Writer(Point())(value) if len(exact.parts([value])) <= 6 else ""
    if isinstance(value, fmpq) and len(written) <= MAX_BRIEF:
        return str(written)
    decimal = exact.ball(value, max(exact.PRECISIONS[0], 8 * digits)).str(digits, radius=False)
    return f"{written} (about {decimal})" if 0 < len(written) <= MAX_BRIEF else f"about {decimal}"
