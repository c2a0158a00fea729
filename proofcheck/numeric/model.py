"""A random interpretation of all variables, in floating point.

It is small, so that a single number is a value of each sort: vectors lie along the diagonal, and there are at most
two outcomes, so that a sigma-algebra is either trivial (0) or holds all events (1). A map is a table.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from itertools import repeat
from math import inf
from random import Random
from typing import Any

from ..kernel.sorts import BOOL, FIELD, INT, OUTCOME, Sort

Cell = tuple[Any, ...]  # a variable, and the arguments at which it is read
Value = Callable[["Model"], Any]

MAX_TERMS = 600  # of sums and ranges, in one evaluation


class NoValue(ArithmeticError):
    """The term has no value in the model, or none that can be found quickly."""


def indices(cell: Cell) -> Iterator[float]:
    """The integers among the arguments."""
    sort = cell[0].sort
    for argument in cell[1:]:
        domain, sort = sort
        if domain == INT:
            yield argument
        elif isinstance(argument, tuple):
            yield from indices(argument)


class Model:
    """Each cell is drawn when it is first read. `spend` is told of the work done, in nominal microseconds."""

    def __init__(self, seed: int, spend: Callable[[float], None]) -> None:
        self.random, self.spend = Random(seed), spend
        self.dimension = 1 + seed % 4
        chance = self.random.uniform(0.05, 0.95)
        self.probabilities = (chance, 1 - chance) if seed % 3 == 1 else (1.0,)
        self.first_informed = (1, -inf, 2, -inf)[seed // 3 % 4]  # the index at which filtrations stop being trivial
        self.is_wide = False  # whether to draw very large and very small numbers too
        self.values: dict[Cell, float] = {}
        self.sorts: dict[Cell, Sort] = {}
        self.last_visited = inf  # of the indices of an endless range
        self.last_index = inf  # at which a cell may be drawn
        self.totals: dict[Value, float] | None = None  # of sums and products, once no value will change
        # The state of one evaluation.
        self.bound: list[float] = []  # the values of the bound variables, innermost last
        self.reads: list[Cell] = []
        self.terms_left = MAX_TERMS

    def copy(self, seed: int) -> Model:
        other = copy(self)
        other.random, other.values, other.sorts = Random(seed), dict(self.values), dict(self.sorts)
        return other

    def draw(self, sort: Sort) -> float:
        random = self.random.random
        if sort == INT:
            return int((151.5 if self.is_wide else 8.5) ** random() ** 0.6) - (random() < 0.25)
        if sort in (BOOL, FIELD, OUTCOME):
            return int(random() * (2 if sort == BOOL else len(self.probabilities)))
        style, largest = random(), 5_000 if self.is_wide else 30
        size = random() if style < 1 / 3 else 1 - random() ** 3 if style < 2 / 3 else largest ** (2 * random() - 1)
        return size if random() < 0.7 else -size

    def read(self, cell: Cell, sort: Sort) -> float:
        self.reads.append(cell)
        value = self.values.get(cell)
        if value is None:
            if len(cell) > 1 and max(indices(cell), default=0) > self.last_index:
                raise NoValue
            value = self.values[cell] = self.draw(sort)
            self.sorts[cell] = sort
        return value

    def run(self, value: Value, bound: tuple[float, ...] = ()) -> Any:
        self.terms_left, self.reads, self.bound = MAX_TERMS, [], list(bound)
        try:
            return value(self)
        finally:
            self.spend(3 + 0.8 * len(self.reads))

    def at(self, body: Value, argument: float) -> Any:
        """The value of the body of a binder."""
        self.bound.append(argument)
        value = body(self)
        self.bound.pop()
        return value

    def each(self, body: Value, arguments: range) -> Iterator[Any]:
        self.terms_left -= max(arguments.stop - arguments.start, 0)
        if self.terms_left < 0:
            raise NoValue
        return map(self.at, repeat(body), arguments)

    @property
    def outcomes(self) -> range:
        return range(len(self.probabilities))
