"""A point in the notation of claim files."""

from typing import Any

from flint import fmpq

from . import exact
from .exact import Expression, Number, Undecided
from .families import FAMILIES, Simple
from .formulas import Formula
from .normal import normal
from .point import BEYOND, Cell, Point, Row, layout
from .printing import text
from .sorts import CONVEX, FIELD, FUNCTION, INT, NORM, REAL_FUNCTION, SET, VECTOR, Sort
from .symbolic import Symbolic, as_term
from .terms import Term, make, number
from .terms import variable as named

MAX_BRIEF = 40  # characters
MAX_REPEATED = 120  # a longer value is named by its cell where another cell uses it
MAX_WRITTEN = 200_000
ARGUMENT, INDEX = "x", "t"  # in the formula of a map, and of a sequence
DESCRIBED_BY: dict[Sort, str] = {SET: "member", CONVEX: "convex_value", NORM: "general_norm"}


def _indices(function: Term) -> tuple[int, ...]:
    return (*_indices(function.args[0]), int(function.args[1].value)) if function.args else ()


def _as_formula(value: Simple | Formula, sort: Sort, dimension: int) -> str | list[str]:
    """What it gives at the argument, by the very evaluation that the point was checked with."""
    at = Symbolic(Point(dimension=dimension))
    if sort[0] == INT:
        x: tuple[Term, ...] = (named(INDEX, INT),)
    elif dimension == 1 or sort == REAL_FUNCTION:
        x = (named(ARGUMENT),)
    else:
        x = tuple(make("coordinate", named(ARGUMENT, VECTOR), i + 1) for i in range(dimension))
    if isinstance(value, Simple):
        return text(as_term(at.closed_form(DESCRIBED_BY[FAMILIES[value.family][0]], [value], (VECTOR, x))))
    parts = [min(text(part), text(normal(part)), key=len) for part in map(as_term, at.call(value, x))]
    return parts if sort[1] == VECTOR else parts[0]


def as_json(point: Point, variables: list[Term]) -> dict[str, Any]:
    write = _Writer(point)
    found: dict[str, Any] = {}
    for variable in sorted(variables, key=lambda variable: (layout(variable)[0], variable.value[0])):
        count, is_random, sort = layout(variable)
        if is_random or sort == FIELD:
            found["probabilities"] = write(point.probabilities)
        entries: dict[str, Any] = {}
        if sort == FUNCTION:
            for function in sorted((x for x in (*point.tables, *point.formulas) if variable in x.free), key=_indices):
                entries[",".join(map(str, _indices(function)))] = write.function(function)
            found[variable.value[0]] = entries if count else entries.get("", [])
            continue
        if variable in point.formulas:
            found[variable.value[0]] = _as_formula(point.formulas[variable], variable.sort, point.dimension)
            continue
        for at in sorted({at[:count] for name, at in point.cells if name is variable}) if count else [()]:
            places = [(*at, outcome) for outcome in range(len(point.probabilities))] if is_random else [at]
            written = [write(point.cells.get((variable, p), point.default(sort)), (variable, p)) for p in places]
            entries[",".join(map(str, at))] = written if is_random else written[0]
        if variable in point.beyond:
            entries[BEYOND] = point.beyond[variable]
        found[variable.value[0]] = entries if count else entries[""]
    return found


_SUM, _PRODUCT, _POWER, _ATOM = range(4)


class _Writer:
    """Exact values in the notation of claim files. A recurrence would double in length each step without names."""

    def __init__(self, point: Point) -> None:
        self.point = point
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

    def function(self, name: Term) -> Any:
        if name in self.point.formulas:
            return _as_formula(self.point.formulas[name], FUNCTION, self.point.dimension)
        return [dict(zip(Row._fields, map(self, row), strict=True)) for row in self.point.tables[name]]

    def __call__(self, value: Any, cell: Cell | None = None) -> Any:
        if cell and isinstance(value, Simple | Formula):
            return _as_formula(value, layout(cell[0])[2], self.point.dimension)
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
