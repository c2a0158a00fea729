"""A value for every variable of a statement."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq

from . import exact
from .exact import Expression, Number, Undecided
from .families import FAMILIES, SORTS, Simple
from .formulas import Formula
from .sorts import FIELD, FUNCTION, INT, MATRIX, NORM, OPERATOR, OUTCOME, REAL, REAL_FUNCTION, VECTOR, Sort
from .terms import ZERO, Term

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


@dataclass
class Point:
    """Unlisted cells are 0. A field gives each outcome the number of its block, so an unlisted one is trivial."""

    cells: dict[Cell, Any] = field(default_factory=dict)
    dimension: int = 1
    probabilities: Vector = (exact.ONE,)
    tables: dict[Term, list[Row]] = field(default_factory=dict)  # of f, or of f[1], f[2], ...
    beyond: dict[Term, str] = field(default_factory=dict)  # how a sequence goes on after its last listed index
    formulas: dict[Term, Formula] = field(default_factory=dict)  # in place of a table, or of a sequence's cells

    def default(self, sort: Sort) -> Any:
        if sort in (INT, REAL):
            return exact.ZERO
        if sort in (VECTOR, FIELD):
            return (exact.ZERO,) * self.dimension if sort == VECTOR else (0,) * len(self.probabilities)
        if sort == MATRIX:
            return (self.default(VECTOR),) * self.dimension
        if sort in (OPERATOR, REAL_FUNCTION):
            return Formula((), (ZERO,) * self._size(sort[1]))
        if sort == NORM:
            return Simple("l1", ((exact.ONE,) * self.dimension,))
        if sort in SORTS:
            family = next(name for name, (own, _) in FAMILIES.items() if own == sort)
            return Simple(family, tuple(map(self.default, FAMILIES[family][1])))
        raise Undecided(f"a point holds no value of sort {sort}")

    def _size(self, sort: Sort) -> int:
        return self.dimension if sort == VECTOR else 1

    def _is_map(self, value: Any, sort: Sort) -> bool:
        domain, image = (VECTOR, REAL) if sort == FUNCTION else (sort[0], sort[1])
        if not isinstance(value, Formula) or not {domain, image} <= {INT, REAL, VECTOR}:
            return False
        entries = [REAL if side == VECTOR else side for side in (domain, image)]
        is_complete = sort != FUNCTION or len(value.names) == self.dimension  # or its gradient would be too short
        return is_complete and value.is_map(entries[0], self._size(domain), entries[1], self._size(image))

    def _fits(self, value: Any, sort: Sort) -> bool:
        if sort in (OPERATOR, REAL_FUNCTION):
            return self._is_map(value, sort)
        if sort in SORTS:
            if not isinstance(value, Simple) or value.family not in FAMILIES:
                return False
            own, sorts = FAMILIES[value.family]
            return own == sort and len(value.parameters) == len(sorts) and all(map(self._fits, value.parameters, sorts))
        if sort in (VECTOR, MATRIX, FIELD):
            if not isinstance(value, tuple) or len(value) != len(self.default(sort)):
                return False
            entry = REAL if sort == VECTOR else VECTOR
            return all(isinstance(part, int) if sort == FIELD else self._fits(part, entry) for part in value)
        is_number = sort in (INT, REAL) and isinstance(value, fmpq | Expression)
        return is_number and (sort == REAL or (isinstance(value, fmpq) and value.q == 1))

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
            and all(name.sort == FUNCTION or (name.op == "variable" and name.sort[0] == INT) for name in self.formulas)
            and all(self._is_map(formula, name.sort) for name, formula in self.formulas.items())
            and self.formulas.keys().isdisjoint([*self.tables, *self.listed()])
        )

    def listed(self) -> dict[Term, range]:
        """For each sequence, from its lowest listed first index to its highest."""
        found: dict[Term, list[int]] = {}
        for variable, indices in self.cells:
            if layout(variable)[0]:
                found.setdefault(variable, []).append(indices[0])
        return {variable: range(min(indices), max(indices) + 1) for variable, indices in found.items()}
