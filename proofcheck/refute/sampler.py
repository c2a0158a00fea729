"""From choices to values that keep within their limits, and to how those values fare."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .choices import Choices
from .graph import Node
from .plan import Plan
from .program import TIE, Floats, Program, recheck
from .solving import Limits

UNMET = 2.0  # a fitness from here up is of a sample that does not meet the givens
_TAME = 500  # the factor by which a tame value may be further from 1 than the numbers in the statement
_ESTIMATED = 1e-4  # the relative error of an integral or a series


def _unless_undefined(value: Any, otherwise: Callable[[], Any]) -> Any:
    is_undefined = np.isnan(value)
    return np.where(is_undefined, otherwise(), value) if is_undefined.any() else value


def _within(low: Any, high: Any, choice: Floats) -> Any:
    """The value of a relative choice."""
    size = abs(choice)
    if low is None or high is None:
        value = high - size if low is None else low + size
    else:
        part = (high - low) * (size / (1 + size))
        value = np.where(np.signbit(choice), high - part, low + part)
        value = _unless_undefined(value, lambda: np.fmax(low + size, high - size))
    return _unless_undefined(value, lambda: choice)


def _tightest(pick: np.ufunc, limits: list[Any]) -> Any:
    return reduce(pick, limits) if limits else None


def _at_a_root(roots: list[Any], low: Any, high: Any, number: Floats) -> Any:
    """Of two that are within the limits, the sign of the choice picks one. Where there is none, the choice stands."""
    value = roots[0]
    if len(roots) > 1:
        low, high = (np.nan if x is None else x for x in (low, high))
        fits = [~(np.isnan(root) | (root < low) | (root > high)) for root in roots[:2]]
        value = np.where(fits[1] & (np.signbit(number) | ~fits[0]), roots[1], roots[0])
    return np.where(np.isnan(value), number, value)


def _place(limits: Limits, is_integer: bool, choice: tuple[Floats, Any], *values: Any) -> Any:
    """The value of an unknown, from its choice and the values of `limits.nodes`."""
    number, is_relative = choice
    rest = iter(values)
    lows, highs = ([(next(rest), is_open) for _, is_open in side] for side in (limits.lows, limits.highs))
    holes, roots = [(next(rest), next(rest)) for _ in limits.holes], list(rest)
    if is_integer:
        number = np.round(number)
        lows = [(np.floor(x + 1e-9) + 1 if is_open else np.ceil(x - 1e-9), False) for x, is_open in lows]
        highs = [(np.ceil(x - 1e-9) - 1 if is_open else np.floor(x + 1e-9), False) for x, is_open in highs]
    low, high = _tightest(np.fmax, [x for x, _ in lows]), _tightest(np.fmin, [x for x, _ in highs])
    if roots:
        value = _at_a_root(roots, low, high, number)
        return np.round(value) if is_integer else value
    for left, right in holes:
        low, high = (np.nan if x is None else x for x in (low, high))
        goes_up = np.where(is_relative, ~np.signbit(number), number > (left + right) / 2)
        goes_up = (goes_up & ~(right > high)) | (left < low)
        low = np.where(goes_up & ~np.isnan(left), np.fmax(low, right), low)
        high = np.where(goes_up, high, np.fmin(high, left))
    if low is None and high is None:
        return number
    value = number if low is None else np.fmax(number, low)
    value = np.where(is_relative, _within(low, high, number), value if high is None else np.fmin(value, high))
    touches = [value <= x for x, is_open in lows if is_open] + [value >= x for x, is_open in highs if is_open]
    if touches and (is_touching := reduce(np.logical_or, touches)).any():
        value = np.where(is_touching, _within(low, high, number + (number == 0)), value)
    return np.round(value) if is_integer else value


def _rows(values: dict[Node, Any], nodes: list[Node], width: int) -> Floats:
    rows = np.empty((len(nodes), width))
    for row, node in enumerate(nodes):
        rows[row] = values[node]
    return rows


@dataclass
class Batch:
    choices: Choices
    nodes: dict[Node, Any]
    shortfall: Floats  # zero where the givens are met
    margin: Floats  # of the conclusion

    @property
    def effort(self) -> float:
        """What it costs, against a batch of the usual width. Most of that goes into calling numpy at all."""
        return max(1.0, 0.7 + len(self.margin) / 640)

    @property
    def best(self) -> int:
        """The column that is nearest to a counterexample."""
        return int(np.argmin(self.fitness))

    def sample(self, column: int) -> Choices:
        return self.choices.columns([column])

    def rows(self, nodes: list[Node]) -> Floats:
        """A row of values for each node."""
        return _rows(self.nodes, nodes, len(self.margin))

    @cached_property
    def is_met(self) -> NDArray[np.bool_]:
        return self.shortfall == 0  # type: ignore[no-any-return]

    @cached_property
    def is_tie(self) -> NDArray[np.bool_]:
        return self.is_met & (abs(self.margin) == TIE)  # type: ignore[no-any-return]

    @property
    def is_violated(self) -> NDArray[np.bool_]:
        return self.is_met & (self.margin < 0) & (self.margin != -TIE)  # type: ignore[no-any-return]

    @property
    def is_undefined(self) -> NDArray[np.bool_]:
        return self.is_met & np.isnan(self.margin)

    @cached_property
    def fitness(self) -> Floats:
        """Lower is nearer to a counterexample."""
        return np.where(self.is_met, np.where(self.is_tie, 1, np.fmin(self.margin, 1.5)), UNMET + self.shortfall)


class Sampler:
    def __init__(self, plan: Plan) -> None:
        self.plan, instance = plan, plan.instance
        givens = [given for given in (*instance.givens, *plan.extra) if isinstance(given, Node)]
        self.goal = instance.graph.lift(instance.goal)
        # At extreme scales rounding hides where a given about all values fails, and no proof of it is to be had.
        self.is_tame = instance.needs.has_obligations and instance.needs.has_families and plan.variant % 4 != 3
        free = [x for x, limits in zip(plan.order, plan.limits, strict=True) if not limits.roots]
        self._tamed = free if self.is_tame else []
        self.program = Program()
        self._inputs = [Node("choice", (), None, -1) for _ in plan.order]
        for unknown, limits, choice in zip(plan.order, plan.limits, self._inputs, strict=True):
            self.program.include(limits.nodes)
            place = partial(_place, limits, unknown.value.is_integer)
            self.program.add(unknown, place, (choice, *limits.nodes), 4 + 14 * len(limits.nodes))
        self.parts = [part for given in givens for part in (given.args if given.op == "every" else [given])]
        self.program.include([*self.parts, self.goal])

    def run(self, choices: Choices, is_careful: bool = False) -> Batch:
        nodes = self.program.run(zip(self._inputs, zip(choices.numbers, choices.is_relative, strict=True), strict=True))
        if is_careful:
            recheck([*self.parts, self.goal], nodes)
        width = choices.numbers.shape[1]
        margins = _rows(nodes, [*self.parts, self.goal], width)
        if self.plan.instance.has_estimates:
            margins = np.where((margins < 0) & (margins > -_ESTIMATED), TIE, margins)
        shortfall = np.fmin(np.maximum(-margins[:-1], 0), 1.5).sum(axis=0)
        if self._tamed:
            sizes, most = abs(_rows(nodes, self._tamed, width)), _TAME * self.plan.instance.needs.scale
            shortfall += ((sizes > most) | ((sizes > 0) & (sizes < 1 / most))).any(axis=0)
        return Batch(choices, nodes, shortfall, margins[-1])

    def values(self, batch: Batch) -> Floats:
        return batch.rows(self.plan.order)
