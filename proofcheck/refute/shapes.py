"""The finite choices that turn a statement into one about finitely many numbers, smallest first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from flint import fmpq

from ..kernel.errors import KernelError
from ..kernel.evaluation import Evaluator
from ..kernel.point import Point, layout
from ..kernel.sorts import FIELD, FOLDS, FUNCTION, INT, MATRIX, REAL, VECTOR
from ..kernel.statement import Statement
from ..kernel.tails import recurrences
from ..kernel.terms import Term, ordered, subterms
from .candidates import VARIANTS
from .needs import needs_of

TABLE = 0  # in place of a number of pieces: the function is only its values and gradients at the points used
_SMALL = (1, 2, 0, 3, 4, 5, 6, 7, -1, 8, 10, -2, -5)
_LONG = (8, 12, 20, 32, 64, 150, 400, 1000, 3000, 10_000, 30_000, 100_000, 250_000)
# Operations whose arguments must be known integers: all of them, and all but the first.
_COUNTED = ("factorial", "binomial")
_INDEXED = (*FOLDS, "forall_in", "forall_from", "coordinate", "uniform_on", "matrix_power")
_MAX_TRIED = 5000


@dataclass(frozen=True)
class Shape:
    sizes: tuple[tuple[Term, int], ...]  # of the variables that ranges and indices depend on
    dimension: int
    outcomes: int
    pieces: int  # of a piecewise quadratic function
    lag: int  # the last index at which a filtration is trivial
    reach: int  # the least index up to which a sequence without end is free
    comes_to_rest: int  # whether what recurrences define ends constant, and every other sequence ends at zero
    variant: int  # which of the families its sets, norms and maps are from


def _integer_arguments(term: Term) -> tuple[Term, ...]:
    if term.op in _INDEXED or (term.op == "apply" and term.args[0].sort[0] == INT):
        return term.args[1:]
    return term.args if term.op in _COUNTED else ()


class Shapes:
    def __init__(self, statement: Statement) -> None:
        parts = list(subterms(*statement.formulas))
        used = {name for x in parts for arg in _integer_arguments(x) for name in arg.free}
        self.names = ordered({name for name in used if name.sort in (INT, REAL)})
        self.givens = [x for given in statement.given for x in (given.args if given.op == "and" else [given])]
        uniforms = [x for x in parts if x.op == "uniform_on"]
        self.givens += [x.args[1] <= x.args[2] for x in uniforms if not x.loose]
        layouts = [layout(name) for name in statement.variables]
        sorts, has_random = {sort for _, _, sort in layouts}, any(is_random for _, is_random, _ in layouts)
        has_vectors = any(x.op == "dimension" or x.sort in (VECTOR, MATRIX) for x in parts)
        outcomes: tuple[int, ...] = (2, 4, 8) if FIELD in sorts else (2, 3, 1, 4, 6) if has_random else (1,)
        needs = needs_of(statement)
        if needs.has_product:
            outcomes = (1, 2) if needs.has_uniform else (4, 8, 2)  # `merging` multiplies the former as indices need
        # A value that is repeated puts off those after it: another family is likelier to help than a third dimension.
        dimensions = (1, 2, 2, 2, 3, 4) if needs.has_families else (1, 2, 3, 4, 5, 6)
        tabled = {name for name in statement.variables if layout(name)[2] == FUNCTION} - needs.functions
        has_choice_of_space = needs.has_product and (not needs.has_uniform or len(uniforms) > 1 or uniforms[0].loose)
        self.axes = [  # the values to try for each size, and then for each further field of a `Shape`
            *map(self._values, self.names),
            dimensions if has_vectors else (1,),
            outcomes,
            (2, TABLE, 3, 1) if tabled else (1,),
            (0, 1, -1)[: 2 + needs.has_product] if FIELD in sorts else (0,),
            (1, 4, 12, 40) if any(x.op == "forall_from" for x in parts) and not needs.sequences else (1,),
            (FIELD in sorts, FIELD not in sorts) if recurrences(statement) else (False,),
            VARIANTS if needs.has_families else VARIANTS[:2] if has_choice_of_space else (0,),
        ]

    def _allows(self, sizes: dict[Term, int]) -> bool:
        at = Evaluator(Point({(name, ()): fmpq(value) for name, value in sizes.items()}))
        at.steps_left = 1000
        for given in self.givens:
            try:
                if given.free and given.free <= sizes.keys() and not at.value(given):
                    return False
            except KernelError:
                continue
        return True

    def _values(self, name: Term) -> tuple[int, ...]:
        """Small ones, and those near the constants that the givens compare the name with."""
        constants = []
        for given in (given for given in self.givens if given.free == {name}):
            for part in (x for x in subterms(given) if not x.free and not x.loose and x.sort in (INT, REAL)):
                try:
                    at = Evaluator(Point())
                    constants.append(int(at.compute("floor", at.value(part)).p))
                except KernelError:
                    continue
        near = sorted({value + step for value in constants for step in (-1, 0, 1, 2, 3)}, key=abs)
        return tuple(islice((x for x in dict.fromkeys([*_SMALL, *near, *_LONG]) if self._allows({name: x})), 12))

    def _shape(self, values: list[int]) -> Shape:
        return Shape(tuple(zip(self.names, values, strict=False)), *values[len(self.names) :])

    def small(self) -> Iterator[Shape]:
        def choices(axes: list[tuple[int, ...]], total: int) -> Iterator[list[int]]:
            """A value from each axis, such that their positions add up to the total."""
            if not axes:
                if total == 0:
                    yield []
                return
            for i, value in enumerate(axes[-1][: total + 1]):
                yield from ([*rest, value] for rest in choices(axes[:-1], total - i))

        totals = range(sum(len(axis) - 1 for axis in self.axes) + 1)
        candidates = (self._shape(values) for total in totals for values in choices(self.axes, total))
        return (shape for shape in islice(candidates, _MAX_TRIED) if self._allows(dict(shape.sizes)))

    def growing(self) -> list[Iterator[Shape]]:
        """Ever longer ranges: of each name alone, of all together, and in step with the dimension."""
        first = next(self.small(), None)
        if first is None or not self.names:
            return []

        def longer(names: list[Term], lengths: tuple[int, ...]) -> Iterator[Shape]:
            for length in lengths:
                for others in range(3):  # stay as they are, or are 2, or grow too
                    sizes = {name: length if name in names else (x, 2, length)[others] for name, x in first.sizes}
                    if self._allows(sizes):
                        yield replace(first, sizes=tuple(sizes.items()))
                        break

        found = [longer([name], _LONG) for name in self.names]
        if len(self.names) > 1:
            found.append(longer(self.names, (3, 5, *_LONG)))
        has_functions = first.pieces > 1
        if has_functions:
            found.append(replace(shape, pieces=3) for shape in longer(self.names, (4, 6, 9, 14)))
        if len(self.axes[len(self.names)]) > 1:
            pieces = TABLE if has_functions else 1
            found.append(
                replace(shape, dimension=max(size for _, size in shape.sizes) + has_functions, pieces=pieces)
                for shape in longer(self.names, (2, 3, 4, 5, 6, 7, 10, 17, 26))
            )
        return found
