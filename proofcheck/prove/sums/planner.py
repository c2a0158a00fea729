"""Replace a goal's sums by bounds on them, one at a time, until what is left can be proved.

Each replacement is first tried at sample points, and is proved only once the goal that it leaves has been.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, Term, subterms
from .. import budget
from ..context import Context
from ..logic import settled
from ..shapes import occurrences, relation
from ..signs import sign
from .attempts import directly, handed_over, strangers, within_reach
from .estimates import Estimate, closed_form, estimates
from .horizon import Attempts, horizons, on_horizon
from .plausibility import has_samples, plausible
from .polynomials import eliminating, is_nested, put, sides, slope, subtracting
from .ranges import Series, series
from .telescoping import telescopes
from .termwise import by_terms, ranges_of, recombined

MAX_DEPTH = 3  # of plans for the subgoals of plans
MAX_GOALS = (12, 40, 120, 300)  # that one plan visits, at each effort


class _Move(NamedTuple):
    goal: Term
    back: Callable[[Theorem], Theorem | None]  # from its proof to that of the goal before
    loss: float


def _size(goal: Term) -> float:
    return sum(1 + atom.depth / 10 for atom in subterms(goal) if atom.op in ("sum", "product"))


def _direction(context: Context, p: Term, atom: Term) -> int:
    """1 if the number seems to fall as the atom grows, -1 if it seems to rise, else 0."""
    if not is_nested(p, atom) and (coefficient := slope(p, atom)) and (known := sign(context, coefficient)):
        return -known.direction
    larger = put(p, atom, atom + fmpq(1, 1_000))
    return plausible(context, larger <= p) - plausible(context, larger >= p)


def _horizons(context: Context, goal: Term) -> list[Term]:
    return [name for name in horizons(context, goal) if not name.value[0].startswith("n#")]


def _applies(context: Context, goal: Term) -> bool:
    return goal.op in ("le", "lt", "eq") and bool(occurrences(goal, "sum", "product") or _horizons(context, goal))


@dataclass(frozen=True)
class _Planner:
    effort: int
    depth: int = 0

    def subgoal(self, context: Context, goal: Term) -> Theorem | None:
        goal, context = normal(goal), settled(context)
        if not plausible(context, goal):
            return None
        if self.depth + 1 >= MAX_DEPTH or not _applies(context, goal):
            return directly(self.effort)(context, goal)
        return (
            directly(0)(context, goal)
            or replace(self, depth=self.depth + 1).solve(context, goal)
            or directly(self.effort)(context, goal)
        )

    def _by_induction(self, context: Context, goal: Term, plain: bool) -> Theorem | None:
        attempts = Attempts(self.effort, self.subgoal)
        found = (on_horizon(context, goal, name, attempts, plain) for name in _horizons(context, goal)[:2])
        return next(filter(None, found), None)

    def _finish(self, context: Context, goal: Term, original: bool) -> Theorem | None:
        if not _applies(context, goal):
            return directly(self.effort)(context, goal)
        if not original and (proof := directly(0)(context, goal)):
            return proof
        if proof := by_terms(context, goal, self.subgoal):
            return proof
        if not original and (proof := directly(self.effort)(context, goal)):
            return proof
        return self._by_induction(context, goal, plain=True)

    def _replacing(self, context: Context, goal: Term, atom: Term, direction: int, estimate: Estimate) -> _Move | None:
        kind, p = sides(goal)
        fact = normal(direction * atom <= estimate.bound)
        reduction = None if is_nested(p, atom) else eliminating(context, goal, fact, atom)
        following = reduction.goal if reduction else normal(relation(kind, put(p, atom, direction * estimate.bound)))

        def back(proof: Theorem) -> Theorem | None:
            if not (known := estimate.prove(self.subgoal)):
                return None
            if reduction:
                return reduction.back(proof, known)
            return directly(max(self.effort, 1))(context.extend(known, proof), goal)

        return _Move(following, back, estimate.loss)

    def _subtracting(self, context: Context, goal: Term, whole: Series, estimate: Estimate) -> _Move | None:
        reduction = subtracting(context, goal, normal(whole.term <= estimate.bound), ONE, ONE)
        return reduction and _Move(
            reduction.goal,
            lambda proof: reduction.back(proof, known) if (known := estimate.prove(self.subgoal)) else None,
            estimate.loss,
        )

    def _moves(self, context: Context, goal: Term) -> Iterator[_Move | None]:
        kind, p = sides(goal)
        if kind not in ("le", "lt"):
            return
        targets = []
        for atom in occurrences(goal, "sum"):
            if atom.sort != VECTOR and (direction := _direction(context, p, atom)):
                whole = series(atom)
                targets.append((atom, direction, whole.of(lambda t, w=whole, d=direction: d * w.body(t))))  # type: ignore[misc]
        for atom, direction, whole in targets:
            for estimate in closed_form(context, whole):
                yield self._replacing(context, goal, atom, direction, estimate)
                if whole.at(whole.low).op == "number":
                    return
        for low, high in ranges_of(expand(p)):
            whole, _ = recombined(expand(-p), low, high)
            for estimate in telescopes(context, whole):
                yield self._subtracting(context, goal, whole, estimate)
        for atom, direction, whole in targets:
            for estimate in estimates(context, whole):
                yield self._replacing(context, goal, atom, direction, estimate)

    def solve(self, context: Context, goal: Term) -> Theorem | None:
        order, seen = count(), {goal}
        pending: list[tuple[float, int, float, Term, tuple[_Move, ...]]] = [(0, next(order), 0, goal, ())]
        for visit in range(MAX_GOALS[self.effort] if has_samples(context) else 4 * self.effort + 1):
            if not pending:
                break
            budget.check()
            _, _, loss, current, path = heappop(pending)
            proof = self._finish(context, current, original=not path)
            if not path and not proof:
                proof = self._by_induction(context, goal, plain=False)
            if proof:
                for move in reversed(path):
                    proof = proof and move.back(proof)
                if proof:
                    return proof
                continue
            for move in self._moves(context, current):
                budget.check()
                if move and move.goal not in seen and plausible(context, move.goal):
                    seen.add(move.goal)
                    spent = loss + move.loss
                    heappush(pending, (spent + 2 * _size(move.goal), next(order), spent, move.goal, (*path, move)))
        return None


def _plan(context: Context, goal: Term, effort: int) -> Theorem | None:
    planner = _Planner(effort)
    return planner.solve(context, goal) if plausible(context, goal) else None


def at_once(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Plan before the polynomial provers have their turn, if they would fail or already have."""
    if goal in handed_over(context) or not _applies(context, goal):
        return None
    return _plan(context, goal, effort) if effort or _is_for_planning(context, goal) else None


def afterwards(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal in handed_over(context) or not _applies(context, goal) or _is_for_planning(context, goal):
        return None
    return _plan(context, goal, effort)


def _is_for_planning(context: Context, goal: Term) -> bool:
    return bool(strangers(context, goal)) and not within_reach(context, goal)
