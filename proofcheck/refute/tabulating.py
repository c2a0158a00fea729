"""A witness's function given as a formula, turned into the table that the kernel checks like any other."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..kernel import exact
from ..kernel.errors import KernelError
from ..kernel.evaluation import Evaluator
from ..kernel.exact import ONE, ZERO, Number
from ..kernel.interpolation import require_functions
from ..kernel.normal import normal
from ..kernel.point import Point, Row, Vector
from ..kernel.sorts import VECTOR
from ..kernel.statement import Statement, surely
from ..kernel.tails import EndlessEvaluator
from ..kernel.terms import Term, variable
from ..kernel.writing import ARGUMENT, brief
from ..language.errors import InputError
from ..language.notation import parse

# The partial derivatives of each normal operation on a and b. At a kink any will do, as the table is checked.
_PARTIALS = {
    "add": ("1", "1"),
    "mul": ("b", "a"),
    "inv": ("-1/a**2",),
    "pow": ("b*a**(b - 1)", "a**b*log(a)"),
    "sqrt": ("1/(2*sqrt(a))",),
    "exp": ("exp(a)",),
    "log": ("1/a",),
    "sin": ("cos(a)",),
    "cos": ("-sin(a)",),
    "abs": ("indicator(a > 0) - indicator(a < 0)",),
    "max": ("indicator(a >= b)", "indicator(a < b)"),
    "min": ("indicator(a <= b)", "indicator(a > b)"),
}
_parsed = cache(parse)


@dataclass(frozen=True)
class _Moving:
    """A number with a nonzero rate of change."""

    value: Number
    slope: Number


def _value(x: Any) -> Any:
    return x.value if isinstance(x, _Moving) else x


class _Differentiator(Evaluator):
    """Evaluates a formula while one coordinate of its argument moves."""

    def __init__(self, point: Point, x: Vector, axis: int) -> None:
        super().__init__(point)
        moving = tuple(_Moving(part, ONE) if i == axis else part for i, part in enumerate(x))
        self.known |= {variable(ARGUMENT, VECTOR): moving, variable(ARGUMENT): moving[0]}

    def relation(self, op: str, x: Any, y: Any) -> Any:
        return super().relation(op, _value(x), _value(y))

    def compute(self, op: str, *scalars: Any) -> Any:
        values, slope = list(map(_value, scalars)), ZERO
        at = Evaluator(Point({(variable(name), ()): x for name, x in zip("ab", values, strict=False)}))
        result = exact.compute(op, *values)
        for scalar, partial in zip(scalars, _PARTIALS.get(op, ()), strict=False):
            if isinstance(scalar, _Moving):
                slope = at.total([slope, exact.compute("mul", scalar.slope, at.value(_parsed(partial)))])
        return _Moving(result, slope) if exact.sign(slope) else result


class _Tabulator(EndlessEvaluator):
    """Adds a row wherever the statement uses a function that has a formula."""

    def __init__(self, statement: Statement, point: Point, formulas: Mapping[Term, Term]) -> None:
        self.formulas = {function: normal(formula) for function, formula in formulas.items()}
        super().__init__(statement, point)

    def row(self, function: Term, x: Vector) -> Row:
        rows = self.point.tables.setdefault(function, [])
        if function in self.formulas and not any(self.equal(row.x, x) for row in rows):
            try:
                found = [_Differentiator(self.point, x, axis).value(self.formulas[function]) for axis in range(len(x))]
            except KernelError:
                raise InputError(f"the formula for `{function}` has no value or no gradient at {brief(x)}") from None
            rows.append(Row(x, _value(found[0]), tuple(y.slope if isinstance(y, _Moving) else ZERO for y in found)))
        return super().row(function, x)


def tabulate(statement: Statement, point: Point, formulas: Mapping[Term, Term]) -> None:
    """Fill in the point's tables. A point that cannot be evaluated is left for the kernel to turn down."""
    with suppress(KernelError):
        at = _Tabulator(statement, point, formulas)
        with suppress(KernelError):  # an undefined conclusion still needs the rows of the minimizers
            for formula in (*statement.given, statement.show):
                at.value(surely(formula))
        require_functions(at)
