"""Both sides of a failed comparison as one number of the counterexample is varied, by the kernel's evaluator."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from flint import fmpq

from ...kernel import exact
from ...kernel.confirm import check_point, false_comparison, with_finite_history
from ...kernel.errors import KernelError
from ...kernel.evaluation import Place
from ...kernel.point import Cell, Point, layout
from ...kernel.printing import is_turned
from ...kernel.sorts import INT, REAL
from ...kernel.statement import Statement, surely
from ...kernel.tails import EndlessEvaluator
from ...kernel.terms import OMEGA, Term
from ...language.errors import InputError
from ...refute.witness import read_witness

_MAX_CANDIDATES = 8
_MAX_ZOOM = 10  # each makes the window four times narrower
_MAX_SECONDS = 2.0  # for one counterexample
_COARSE, _FINE = 6, 60  # samples on each side of the point: to choose the variable, and to draw it


class Sample(NamedTuple):
    x: float
    left: float  # NaN where it has no value
    right: float
    meets_givens: bool  # this and the next are true only if the kernel confirms them
    refutes: bool


@dataclass(frozen=True)
class Sweep:
    name: str
    is_integer: bool
    at: Sample  # the counterexample
    samples: list[Sample]

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """Whether it is worth drawing, whether it shows where the claim starts to fail, and how much is allowed."""
        allowed = [s for s in self.samples if s.meets_givens and math.isfinite(s.left - s.right)]
        varies = len({(s.left, s.right) for s in allowed}) > 1
        fits_floats = abs(self.at.x) < (1e12 if self.is_integer else 1e300)
        return varies and fits_floats, not all(s.refutes for s in allowed), len(allowed)

    @property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest value of a side where the givens hold."""
        heights = [y for s in self.samples if s.meets_givens for y in (s.left, s.right) if math.isfinite(y)]
        return min(heights), max(heights)

    @property
    def hides_the_gap(self) -> bool:
        """Whether the sides differ at the counterexample by too little to see."""
        low, high = self.extent
        return 0 < abs(self.at.left - self.at.right) < 0.02 * (high - low)


def _float(value: Any) -> float:
    return float(exact.ball(value).mid())


class _Surroundings:
    def __init__(self, statement: Statement, point: Point) -> None:
        self.statement, self.point, self.deadline = statement, point, time.process_time() + _MAX_SECONDS
        place = Place()
        self.comparison, values = false_comparison(
            EndlessEvaluator(statement, point), surely(statement.show), (), place
        )
        self.is_numeric = bool(values) and not isinstance(values[0], tuple)
        self.indices: dict[Cell, fmpq] = {}  # of the quantifiers around the comparison
        for name in self.comparison.free - set(statement.variables):
            label = "outcome" if name is OMEGA else name.value[0].partition("#")[0]
            found = [index for known, index in place if known == label]
            self.is_numeric &= len(found) == 1
            self.indices[name, ()] = fmpq(sum(found) - (name is OMEGA))

    def candidates(self) -> list[Cell]:
        def is_number(name: Term) -> bool:
            return name in self.comparison.free and layout(name)[1:] in ((False, REAL), (False, INT))

        cells = [cell for cell in self.point.cells if self.is_numeric and is_number(cell[0])]
        return sorted(cells, key=lambda cell: (len(cell[1]), cell[0].value[0], cell[1]))[:_MAX_CANDIDATES]

    def sweep(self, cell: Cell, count: int, zoom: int = 0) -> Sweep:
        (variable, at), centre = cell, self.point.cells[cell]
        is_integer = layout(variable)[2] == INT
        samples = [self._sample(cell, x) for x in _around(centre, is_integer, count, zoom)]
        name = variable.value[0].partition("#")[0] + (str(list(at)) if at else "")
        return Sweep(name, is_integer, self._sample(cell, centre), samples)

    def _sample(self, cell: Cell, x: Any) -> Sample:
        if time.process_time() > self.deadline:
            raise TimeoutError
        point = replace(self.point, cells=self.point.cells | {cell: x})
        checked = check_point(self.statement, point)
        refutes = checked.failure is not None and checked.failure.verdict == "refuted"
        left, right = self._sides(replace(point, cells=point.cells | self.indices))
        return Sample(_float(x), left, right, checked.meets_givens, refutes)

    def _sides(self, point: Point) -> Iterator[float]:
        sides = (self.comparison.args[0] if self.comparison.op == "not" else self.comparison).args
        for side in sides[::-1] if is_turned(self.comparison) else sides:
            try:
                value = exact.ball(EndlessEvaluator(self.statement, point).value(side))
            except KernelError:
                yield math.nan
            else:
                middle = float(value.mid())
                is_accurate = abs(middle) < 1e300 and float(value.rad()) <= 1e-9 * abs(middle) + 1e-30
                yield middle if is_accurate else math.nan


def _around(centre: Any, is_integer: bool, count: int, zoom: int) -> list[Any]:
    if is_integer:
        reach = min(count, 10)
        return [centre + offset for offset in range(-reach, reach + 1)]
    size = abs(_float(centre))
    step = fmpq(2) ** ((math.ceil(math.log2(1.25 * size)) if size else 0) - 2 * zoom) / count
    return [exact.compute("add", centre, offset * step) for offset in range(-count, count + 1)]


def best_sweep(statement: Statement, counterexample: Mapping[str, Any]) -> Sweep | None:
    """None if no number can move within the givens and change a side, or if evaluation is too slow."""
    statement, best = with_finite_history(statement), None
    try:
        point = read_witness(statement, counterexample)
        failure = check_point(statement, point).failure
        if failure is None or failure.verdict != "refuted":
            return None
        near = _Surroundings(statement, point)
        sweeps = {cell: near.sweep(cell, _COARSE) for cell in near.candidates()}
        cell = max(sweeps, key=lambda cell: sweeps[cell].merit, default=None)
        if cell is None or not sweeps[cell].merit[0] or math.isnan(sweeps[cell].at.left - sweeps[cell].at.right):
            return None
        best, zoom = sweeps[cell], 0  # each sweep will do if there is no time for the next
        while best.hides_the_gap and not best.is_integer and zoom < _MAX_ZOOM:
            zoom += 1
            best = near.sweep(cell, _COARSE, zoom)
        best = near.sweep(cell, _FINE, zoom)
    except (KernelError, InputError, TimeoutError, OverflowError):
        pass
    return best
