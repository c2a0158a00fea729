"""Random models of a set of formulas, by local search.

The formulas are taken apart into comparisons. One that fails is repaired by moving a single cell, as little as the
comparisons before it allow: the critical move of Cai, Li and Zhang, "Local search for SMT on linear integer
arithmetic" (2022), with the boundary found by the secant method.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from math import inf
from typing import NamedTuple

from ..kernel.normal import normal
from ..kernel.sorts import INT, OUTCOME, REAL, VECTOR
from ..kernel.terms import FALSE, TRUE, Term, subterms
from .evaluation import NUMERIC, compares_integers, compiled, definition, gap, index_range, kept_on_term, parts, spread
from .model import MAX_TERMS, Cell, Model, NoValue, Value, indices

MODELS = 40
FEW_MODELS = 8  # beyond which more are worth half the work
MAX_EVALUATIONS = 6_000  # of comparisons, in finding the models of one set of formulas
READS = 8  # of cells, that count as one evaluation
PRECISION = 1e-13  # to which the formulas are met, well within the tolerance of an evaluation

_FAILURES = (ArithmeticError, ValueError)


class _Constraint(NamedTuple):
    """That a gap is >= 0 ("le"), > 0 ("lt"), == 0 ("eq") or != 0 ("ne"), at these values of the bound variables."""

    kind: str
    gap: Value
    bound: tuple[float, ...]

    def allows(self, gap: float) -> bool:
        return self.kind in ("le", "eq") if gap == 0 else self.kind == "ne" or (gap > 0 and self.kind != "eq")


@kept_on_term
def _precise_gap(formula: Term) -> Value:
    return spread(formula) if formula.op == "measurable" else gap(formula, PRECISION)


def _time(cell: Cell) -> float:
    return sum(found) if len(cell) > 1 and (found := [*indices(cell)]) else -inf


class _LocalSearch:
    """A model with the constraints that it meets, which any later move must keep."""

    def __init__(self, model: Model, met: dict[Cell, tuple[_Constraint, ...]], fixed: frozenset[Cell]) -> None:
        self.model, self.met = model, met
        self.fixed = fixed  # integers on which ranges and cells depend
        self.evaluations = 0

    def _gap(self, constraint: _Constraint) -> float:
        value: float = self.model.run(constraint.gap, constraint.bound)
        self.evaluations += 1 + len(self.model.reads) // READS
        return value

    def _holds(self, constraint: _Constraint) -> bool:
        return constraint.allows(self._gap(constraint))

    def _constraints(self, formula: Term, bound: tuple[float, ...] = ()) -> Iterator[_Constraint]:
        model = self.model
        match formula.op:
            case "and":
                for part in formula.args:
                    yield from self._constraints(part, bound)
            case "or":
                guards, rest = _guarded(formula)
                if not any(model.run(guard, bound) for guard in guards):
                    true = (part for part in rest if len(rest) > 1 and model.run(compiled(part), bound))
                    yield from self._constraints(next(true, rest[0]), bound)
            case "forall" | "almost_surely" if (sort := formula.args[0].value[1]) in (INT, OUTCOME):
                arguments = model.run(index_range(formula), bound) if sort == INT else model.outcomes
                if arguments.stop - arguments.start > MAX_TERMS:
                    raise NoValue
                for argument in arguments:
                    yield from self._constraints(formula.args[0].args[0], (*bound, argument))
            case "le" | "lt" | "eq" if formula.args[0].sort in NUMERIC:
                yield _Constraint(formula.op, _precise_gap(formula), bound)
            case "not" if formula.args[0].op == "eq" and formula.args[0].args[0].sort in NUMERIC:
                yield _Constraint("ne", _precise_gap(formula.args[0]), bound)
            case "measurable":
                if model.run(_precise_gap(formula), bound) or model.reads:
                    yield _Constraint("eq", _precise_gap(formula), bound)
            case _ if (meaning := definition(formula)) is not None:
                yield from self._constraints(meaning, bound)
            case _ if not model.run(compiled(formula), bound):
                raise NoValue

    def _boundary(self, constraint: _Constraint, cell: Cell) -> float | None:
        """A value of the cell at which the gap is zero."""
        values = self.model.values
        x, height = values[cell], self._gap(constraint)
        following = x + 1
        for _ in range(12):
            values[cell] = following
            new = self._gap(constraint)
            if new == 0:
                return following
            if new == height:
                return None
            x, height, following = following, new, following - new * (following - x) / (new - height)
        return None

    def _moves(self, constraint: _Constraint, cell: Cell) -> Iterator[float]:
        model, sort, kind = self.model, self.model.sorts[cell], constraint.kind
        boundary = self._boundary(constraint, cell) if kind != "ne" else None
        if boundary is not None:
            boundary = round(boundary) if sort == INT else boundary
            if kind == "le" and _time(cell) > -inf and model.random.random() < 0.4:
                yield boundary
        for scale in () if kind == "eq" else (abs(boundary or 1), 1, 0.1, 0.01):
            yield model.draw(sort)
            if boundary is not None:
                step = model.draw(sort) * (1 if sort == INT else scale)
                yield from (boundary + step, boundary - step)
        if boundary is not None:
            yield boundary

    def _repair(self, constraint: _Constraint, cells: Sequence[Cell]) -> bool:
        values = self.model.values
        for cell in cells:
            before = values[cell]
            with suppress(*_FAILURES):
                for move in self._moves(constraint, cell):
                    values[cell] = move
                    if self._holds(constraint) and all(map(self._holds, reversed(self.met.get(cell, ())))):
                        return True
            values[cell] = before
        return False

    def _cells(self, constraint: _Constraint) -> dict[Cell, float]:
        """The numbers that it reads, each with its time."""
        self._gap(constraint)
        return {cell: _time(cell) for cell in dict.fromkeys(self.model.reads) if self.model.sorts[cell] in NUMERIC}

    def _meet(self, constraint: _Constraint, cells: dict[Cell, float], moves_integers: bool) -> None:
        model, met, random = self.model, self.met, self.model.random.random
        model.spend(10)
        holds = self._holds(constraint)
        if not holds or (constraint.kind == "le" and random() < 0.3):
            free = [cell for cell in cells if model.sorts[cell] != INT or (moves_integers and cell not in self.fixed)]
            free.sort(key=lambda cell: (-cells[cell], len(met.get(cell, ())) + random()))
            if holds and free and cells[free[0]] > -inf:  # guesses mostly fail where the givens are tight
                self._repair(constraint._replace(kind="eq"), free[:1])
            elif not holds and not self._repair(constraint, free[:4]):
                raise NoValue
        for cell in cells:
            met[cell] = (*met.get(cell, ()), constraint)

    def assume(self, formulas: Sequence[Term], about_maps: Sequence[Term]) -> None:
        """First the comparisons of integers, which fix the ranges, and then the others in order of time.

        A move can change which cell of a map is read, so all formulas about maps are checked again at the end.
        """
        model = self.model
        model.last_index, model.totals = inf, None
        for formula in filter(compares_integers, formulas):
            for constraint in self._constraints(formula):
                self._meet(constraint, self._cells(constraint), True)
        others = [formula for formula in formulas if not compares_integers(formula)]
        self.fixed |= {(name,) for formula in others for name in formula.free if name.sort == INT}
        pending = [(each, self._cells(each)) for formula in others for each in self._constraints(formula)]
        for constraint, cells in sorted(pending, key=lambda pair: _turn([*pair[1].values()] or [0])):
            self._meet(constraint, self._cells(constraint) if about_maps else cells, False)
        if not all(model.run(compiled(formula)) for formula in about_maps):
            raise NoValue
        model.last_index, model.totals = model.last_visited, {}


@kept_on_term
def _guarded(disjunction: Term) -> tuple[list[Value], list[Term]]:
    guards = [compiled(part) for part in disjunction.args if compares_integers(part)]
    return guards, [part for part in disjunction.args if not compares_integers(part)] or [FALSE]


def _has_map(formula: Term) -> bool:
    return any(part.op == "apply" and part.args[1].sort in (REAL, VECTOR) for part in subterms(formula))


def _turn(times: Sequence[float]) -> tuple[float, int, int]:
    """A constraint waits for those that settle all but one of its latest cells."""
    return max(times), times.count(max(times)), len(times)


class Samples:
    """Up to `MODELS` models of some formulas, found as they are asked for. They are the same on every run.

    `spend` is told of the work done, in nominal microseconds. If it raises, the search can be taken up again.
    """

    def __init__(
        self, formulas: Iterable[Term], spend: Callable[[float], None] = lambda _: None, parent: Samples | None = None
    ) -> None:
        """The models of a parent are continued, and so meet its formulas too."""
        self._formulas = [part for formula in formulas for part in parts("and", normal(formula)) if part is not TRUE]
        self._spend, self._parent = spend, parent
        self._has_cells: bool = any(part.op == "apply" for part in subterms(*self._formulas))
        self._has_cells |= bool(parent and parent._has_cells)
        self._about_maps: list[Term] = [*(parent._about_maps if parent else ()), *filter(_has_map, self._formulas)]
        self._depth: int = parent._depth + 1 if parent else 0
        self._found: list[_LocalSearch] = []
        self._attempts = self._evaluations = 0

    def _start(self) -> _LocalSearch | None:
        seed, parent = self._attempts, self._parent
        if parent is None:
            return _LocalSearch(Model(seed, self._spend), {}, frozenset())
        if not parent._has(seed + 1) and not parent._found:
            return None
        earlier = parent._found[seed % len(parent._found)]
        return _LocalSearch(earlier.model.copy(seed + 1_000 * self._depth), dict(earlier.met), earlier.fixed)

    def _has(self, wanted: int) -> bool:
        while len(self._found) < min(wanted, MODELS) and self._attempts < 4 * MODELS:
            allowed = MAX_EVALUATIONS / (3 if not self._found else 1 if len(self._found) < FEW_MODELS else 2)
            if self._evaluations > allowed or not (search := self._start()):
                break
            self._spend(45)
            search.model.is_wide = not self._has_cells and self._attempts % 3 == 2
            with suppress(*_FAILURES):
                search.assume(self._formulas, self._about_maps)
                self._found.append(search)
            self._attempts, self._evaluations = self._attempts + 1, self._evaluations + search.evaluations
        return len(self._found) >= wanted

    def __iter__(self) -> Iterator[Model]:
        for position in count():
            if not self._has(position + 1):
                return
            yield self._found[position].model

    def values(self, term: Term, models: int = MODELS) -> Iterator[float]:
        """Of a number or a formula, in those of the first so many models that give it one."""
        for model in islice(self, models):
            with suppress(*_FAILURES):
                yield model.run(compiled(normal(term)))
