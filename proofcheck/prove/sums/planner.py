"""Replace a goal's sums by bounds on them, one at a time, until what is left can be proved.

Each replacement is first tried at sample points, and is proved only once the goal that it leaves has been.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from heapq import heappop, heappush
from itertools import count

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import Term, subterms
from .. import budget
from ..context import Context
from ..logic import settled
from ..shapes import atoms, occurrences, root_degree
from .attempts import SECONDS, directly, handed_over, strangers, with_signs, within_reach
from .horizon import Attempts, horizons, on_horizon
from .moves import Move, moves
from .plausibility import has_samples, plausible
from .termwise import by_equal_shares, by_terms

MAX_DEPTH = 3  # of plans for the subgoals of plans
STRENGTHENING = 0.6  # its place among the moves, as a loss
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
            or budget.within(2 * SECONDS[self.effort], lambda: replace(self, depth=self.depth + 1).solve(context, goal))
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
        if (
            goal.op == "eq"
            and not self.effort
            and any(root_degree(atom) and occurrences(atom, "sum") for atom in atoms(goal))
        ):
            return None  # its square goes first
        return self._by_induction(context, goal, plain=True) or by_equal_shares(context, goal, self.subgoal)

    def solve(self, context: Context, goal: Term) -> Theorem | None:
        order, seen = count(), {goal}
        pending: list[tuple[float, int, tuple[Move, ...] | None]] = [(0, next(order), ())]
        for _ in range(MAX_GOALS[self.effort] if has_samples(context) else 1 + 4 * self.effort):
            if not pending:
                break
            budget.check()
            path = heappop(pending)[2]
            if path is None:
                if proof := self._by_induction(context, goal, plain=False):
                    return proof
                continue
            current = path[-1].goal if path else goal
            if proof := self._finish(context, current, original=not path):
                for move in reversed(path):
                    proof = proof and move.back(proof, self.subgoal)
                if proof:
                    return proof
                continue
            if not path:
                heappush(pending, (2 * _size(goal) + STRENGTHENING, next(order), None))
            for move in context.remember(("moves", current), partial(_plausible_moves, context, current)):
                if move.goal not in seen:
                    seen.add(move.goal)
                    cost = sum(each.loss for each in (*path, move)) + 2 * _size(move.goal)
                    heappush(pending, (cost, next(order), (*path, move)))
        return None


def _plausible_moves(context: Context, goal: Term) -> list[Move]:
    found = moves(context, goal)
    return sorted((move for move in found if plausible(context, move.goal)), key=lambda move: move.loss)


def _plan(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Every plan gets a short try before any gets a long one."""
    if not plausible(context, goal):
        return None
    context = with_signs(context, goal)
    found = (_Planner(level).solve(context, goal) for level in range(effort + 1))
    return context.quick(goal) or next(filter(None, found), None)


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
