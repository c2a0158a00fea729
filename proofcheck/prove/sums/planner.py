"""Replace a goal's sums by bounds on them, one at a time, until what is left can be proved.

Each replacement is first tried at sample points, and is proved only once the goal that it leaves has been.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import Term, subterms
from .. import budget
from ..context import Context
from ..logic import settled
from ..shapes import occurrences
from .attempts import directly, handed_over, strangers, within_reach
from .horizon import Attempts, horizons, on_horizon
from .moves import Move, moves
from .plausibility import has_samples, plausible
from .termwise import by_equal_shares, by_terms

MAX_DEPTH = 3  # of plans for the subgoals of plans
MAX_GOALS = (12, 40, 120, 300)  # that one plan visits, at each effort


def _size(goal: Term) -> float:
    return sum(1 + atom.depth / 10 for atom in subterms(goal) if atom.op in ("sum", "product"))


def _horizons(context: Context, goal: Term) -> list[Term]:
    """Not the variable of an induction under way, nor the end of a range whose index is in the goal."""
    indices = [name for name in goal.free if name.sort == INT and name.value[0].startswith("t#")]
    return [
        name
        for name in horizons(context, goal)
        if not name.value[0].startswith("n#") and not any(t is not name and context.quick(t <= name) for t in indices)
    ]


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
        return self._by_induction(context, goal, plain=True) or by_equal_shares(context, goal, self.subgoal)

    def solve(self, context: Context, goal: Term) -> Theorem | None:
        order, seen = count(), {goal}
        pending: list[tuple[float, int, float, Term, tuple[Move, ...]]] = [(0, next(order), 0, goal, ())]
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
                    proof = proof and move.back(proof, self.subgoal)
                if proof:
                    return proof
                continue
            for move in moves(context, current):
                budget.check()
                if move.goal not in seen and plausible(context, move.goal):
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
