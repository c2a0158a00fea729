"""Long ranges of a formula in the index, evaluated along the index too instead of being written out."""

from functools import reduce
from typing import Any

import numpy as np

from ..kernel import exact
from ..kernel.evaluation import Evaluator, Undefined
from ..kernel.exact import Number, Undecided
from ..kernel.point import Point
from ..kernel.sorts import FOLDS, INT, REAL
from ..kernel.terms import Term, ordered, subterms
from .graph import Graph
from .program import Program

MIN_LENGTH = 48
MAX_LENGTH = 300_000
_CHUNK = 200_000  # numbers in one array
_PLAIN = exact.OPERATIONS | {"number", "variable", "bound"}
_JOINS: dict[str, np.ufunc] = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


def is_of_plain_numbers(term: Term) -> bool:
    """Whether the body of a sum, a product or an extremum is a formula in its index and in numbers alone."""
    body = term.args[0].args[0]
    return not term.loose and all(x.op in _PLAIN and x.sort in (INT, REAL) for x in subterms(body))


class _Formula(Evaluator):
    """The kernel's walk, with an unknown for each variable."""

    def __init__(self) -> None:
        super().__init__(Point())
        self.graph = Graph()

    def compute(self, op: str, *scalars: Any) -> Any:
        return self.graph.compute(op, *scalars)

    def cell(self, variable: Term, indices: tuple[int, ...]) -> Any:
        return self.graph.node("unknown", (), variable)


class LongRange:
    """The value of a `call` node, whose arguments are the values of `variables`."""

    def __init__(self, term: Term, indices: range) -> None:
        if indices.stop - indices.start > MAX_LENGTH:
            raise Undecided("the range is too long to search")
        self.term, self.variables = term, ordered(term.free)
        formula, body = _Formula(), term.args[0].args[0]
        self._inputs = [formula.cell(name, ()) for name in (term, *self.variables)]  # the first is the index
        self._value = formula.graph.lift(formula.value(body, (self._inputs[0],)))
        self._program = Program([self._value])
        self._indices = indices.start + np.arange(len(indices), dtype=float)[:, None]
        self.steps = len(indices) * len(list(subterms(body)))
        self.cost = self.steps / 8

    def __call__(self, *arguments: Any) -> Any:
        join = _JOINS[FOLDS[self.term.op]]
        rows = max(1, _CHUNK // max(map(np.size, (0, *arguments))))
        chunks = (self._terms(self._indices[i : i + rows], arguments) for i in range(0, len(self._indices), rows))
        result = reduce(join, map(join.reduce, chunks))
        return result if any(map(np.ndim, arguments)) else result[0]

    def _terms(self, indices: Any, arguments: tuple[Any, ...]) -> Any:
        return self._program.run(zip(self._inputs, (indices, *arguments), strict=True))[self._value] + 0 * indices

    def exactly(self, arguments: list[Number]) -> Any:
        point = Point({(name, ()): value for name, value in zip(self.variables, arguments, strict=True)})
        try:
            return Evaluator(point).value(self.term)
        except Undefined:
            return None
