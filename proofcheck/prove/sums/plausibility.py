"""Try a guess at a few points that meet the context's assumptions, before any time is spent on proving it.

This only prunes the search. Where no point is found, every guess is plausible.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import cycle, islice
from math import inf
from random import Random
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, OUTCOME
from ...kernel.terms import FALSE, TRUE, Term, equal, ordered, subterms
from .. import budget
from ..context import Context
from ..scope import memoised
from ..shapes import is_index_comparison, parts
from ..vectors.universals import as_class
from .floats import Key, Unknown, Value, World, compiled, gap, index_range, opened, quadratic

WORLDS = 40
ENOUGH = 6  # of them, to rule out most wrong guesses
MAX_EVALUATIONS = 6_000  # of comparisons, in finding the points of one context
SMALL_INTEGER, LARGE_INTEGER = 7, 150

READS = 8  # of variables and cells, that count as one evaluation
PRECISION = 1e-13  # to which assumptions are met, well within the tolerance for guesses

_FAILURES = (ArithmeticError, ValueError)


class _Check(NamedTuple):
    """One comparison, at fixed values of the indices bound around it."""

    op: str
    distance: Value
    indices: dict[Key, float]


class _Sample:
    """A world with the checks that it has passed, which any later change must keep."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.passed: dict[Key, tuple[_Check, ...]] = {}
        self.frozen: frozenset[Key] = frozenset()  # integers on which ranges and cells depend
        self.evaluations = 0

    def copy(self, seed: int) -> _Sample:
        other = copy(self)
        other.world, other.passed, other.evaluations = copy(self.world), dict(self.passed), 0
        other.world.values, other.world.sorts = dict(self.world.values), dict(self.world.sorts)
        other.world.random = Random(seed)
        return other

    def _distance(self, check: _Check) -> float:
        self.world.values.update(check.indices)
        distance = self.world.run(check.distance)
        self.evaluations += 1 + len(self.world.reads) // READS
        return distance

    def _holds(self, check: _Check) -> bool:
        distance = self._distance(check)
        return {"le": distance >= 0, "lt": distance > 0, "eq": distance == 0, "ne": distance != 0}[check.op]

    def _checks(self, formula: Term, indices: dict[Key, float]) -> Iterator[_Check]:
        world = self.world
        world.values.update(indices)
        match formula.op:
            case "and":
                for part in formula.args:
                    yield from self._checks(part, indices)
            case "or":
                guards, rest = _guarded(formula)
                if not any(world.run(compiled(guard)) for guard in guards):
                    true = (part for part in rest if len(rest) > 1 and world.run(compiled(part)))
                    yield from self._checks(next(true, rest[0]), indices)
            case "forall" | "almost_surely" if opened(formula)[0].sort in (INT, OUTCOME):
                name, body = opened(formula)
                for index in list(index_range(world, formula)) if name.sort == INT else [0]:
                    yield from self._checks(normal(body), {**indices, (name,): index})
            case "forall" if found := _written_out(formula):
                yield from self._checks(found.conclusion, indices)
            case "le" | "lt" | "eq" if isinstance(formula.args[0].sort, str):
                yield _Check(formula.op, gap(formula, PRECISION), indices)
            case "not" if formula.args[0].op == "eq":
                yield _Check("ne", gap(formula.args[0], PRECISION), indices)
            case "convex" | "strongly_convex" | "smooth" | "minimizer":
                yield from self._checks(_of_quadratic(formula), indices)
            case _ if not world.run(compiled(formula)):
                raise Unknown

    def _boundary(self, check: _Check, key: Key) -> float | None:
        """A value of the key at which the comparison is tight, by the secant method."""
        values = self.world.values
        x, height = values[key], self._distance(check)
        following = x + 1
        for _ in range(12):
            values[key] = following
            new = self._distance(check)
            if new == 0:
                return following
            if new == height:
                return None
            x, height, following = following, new, following - new * (following - x) / (new - height)
        return None

    def _proposals(self, check: _Check, key: Key) -> Iterator[float]:
        world, sort = self.world, self.world.sorts[key]
        boundary = self._boundary(check, key) if check.op != "ne" else None
        if boundary is not None:
            boundary = round(boundary) if sort == INT else boundary
            if check.op == "eq" or (check.op == "le" and len(key) > 1 and world.random.random() < 0.4):
                yield boundary
        for scale in () if check.op == "eq" else (1, 1, 0.1, 0.01):
            yield world.draw(sort)
            if boundary is not None:
                step = world.draw(sort) * (1 if sort == INT else scale)
                yield from (boundary + step, boundary - step)
        if boundary is not None:
            yield boundary

    def _repair(self, check: _Check, keys: Sequence[Key]) -> bool:
        values = self.world.values
        for key in keys:
            before = values[key]
            with suppress(*_FAILURES):
                for proposal in self._proposals(check, key):
                    values[key] = proposal
                    if self._holds(check) and all(map(self._holds, reversed(self.passed.get(key, ())))):
                        return True
            values[key] = before
        return False

    def _keys(self, check: _Check) -> list[Key]:
        self._distance(check)
        return [key for key in dict.fromkeys(self.world.reads) if key in self.world.sorts]

    def _meet(self, check: _Check, keys: Sequence[Key], integers: bool) -> None:
        budget.check(10)
        world = self.world
        free = [key for key in keys if (integers and key not in self.frozen) or world.sorts[key] != INT]
        free.sort(key=lambda key: (-_lateness(key), len(self.passed.get(key, ())) + world.random.random()))
        if not self._holds(check):
            if not self._repair(check, free[:4]):
                raise Unknown
        elif check.op == "le" and free and len(free[0]) > 1 and world.random.random() < 0.3:
            self._repair(check._replace(op="eq"), free[:1])  # guesses mostly fail where the givens are tight
        for key in keys:
            self.passed[key] = (*self.passed.get(key, ()), check)

    def assume(self, formulas: Sequence[Term]) -> None:
        """Meet the formulas one comparison at a time: first those of integers, then by their latest cell."""
        self.world.last_index, self.world.totals = inf, None
        for formula in filter(is_index_comparison, formulas):
            for check in self._checks(formula, {}):
                self._meet(check, self._keys(check), True)
        others = [formula for formula in formulas if not is_index_comparison(formula)]
        self.frozen |= {(name,) for formula in others for name in formula.free if name.sort == INT}
        checks = [(check, self._keys(check)) for formula in others for check in self._checks(formula, {})]
        checks.sort(key=lambda pair: _turn(pair[1]))
        for check, keys in checks:
            self._meet(check, keys, False)
        self.world.last_index, self.world.totals = self.world.last_seen, {}


@memoised()
def _guarded(disjunction: Term) -> tuple[list[Term], list[Term]]:
    guards = [part for part in disjunction.args if is_index_comparison(part)]
    return guards, [part for part in disjunction.args if part not in guards] or [FALSE]


@memoised(1_000)
def _written_out(formula: Term) -> Theorem | None:
    return as_class(assume(normal(formula)))


def _lateness(key: Key) -> float:
    return sum(key[1:]) if len(key) > 1 else -inf


def _turn(keys: Sequence[Key]) -> tuple[float, int, int]:
    """A comparison waits for those that settle all but one of its latest cells."""
    times = [_lateness(key) for key in keys] or [0]
    return max(times), times.count(max(times)), len(times)


def _of_quadratic(formula: Term) -> Term:
    f, *rest = formula.args
    curvature, vertex, _ = quadratic(f)
    if formula.op == "minimizer":
        return normal((curvature >= 0) & equal(rest[0], vertex))
    if formula.op == "smooth":
        return normal((curvature <= rest[0]) & (-curvature <= rest[0]))
    return normal(curvature >= (rest[0] if rest else 0))


def _samples(context: Context | None) -> list[_Sample]:
    if context is None:
        return [_Sample(World(seed)) for seed in range(WORLDS)]
    return context.remember("samples", lambda: _extended(context))


def _extended(context: Context) -> list[_Sample]:
    earlier, new = (
        _samples(context.parent),
        context.hypotheses - (context.parent.hypotheses if context.parent else set()),
    )
    formulas = [part for formula in ordered(new) for part in parts("and", formula) if part is not TRUE]
    if not formulas:
        return earlier
    has_cells = any(part.op == "apply" for part in subterms(*context.hypotheses))
    evaluations = 0
    found: list[_Sample] = []
    for seed, parent in enumerate(islice(cycle(earlier), 4 * WORLDS)):
        budget.check(45)
        sample = parent.copy(seed + 1_000 * len(context.known))
        sample.world.largest = SMALL_INTEGER if has_cells or seed % 3 else LARGE_INTEGER
        with suppress(*_FAILURES):
            sample.assume(formulas)
            found.append(sample)
        evaluations += sample.evaluations
        if len(found) == WORLDS or evaluations > (MAX_EVALUATIONS if found else MAX_EVALUATIONS / 3):
            break
    return found


def plausible(context: Context, formula: Term) -> bool:
    """False if the formula fails at a point that meets the assumptions."""
    formula = normal(formula)
    if formula in (TRUE, FALSE):
        return formula is TRUE or not _samples(context)

    def holds(world: World) -> bool:
        budget.check()
        with suppress(*_FAILURES):
            return bool(world.run(compiled(formula)))
        return True

    budget.check(24 + formula.size / 1.5)
    return context.remember(("plausible", formula), lambda: all(holds(s.world) for s in _samples(context)))


def has_samples(context: Context) -> bool:
    return len(_samples(context)) >= ENOUGH
