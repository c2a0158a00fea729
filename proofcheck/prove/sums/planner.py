"""Replace a goal's sums by bounds on them, one at a time, until what is left can be proved.

Each replacement is first tried at sample points, and is proved only once the goal that it leaves has been.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from heapq import heappop, heappush
from itertools import count

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ZERO, Term, equal, ordered, substitute, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import by_cases, conclude, transported, under
from ..engine.plausibility import has_samples, plausible
from ..engine.scope import memoised
from ..engine.shapes import atoms, occurrences, root_degree
from ..engine.splitting import each_part
from ..logic.connectives import settled
from ..logic.induction import lower_bounds
from ..logic.ranges import INDEX, series
from .antidifferences import exact
from .attempts import SECONDS, directly, handed_over, isolated_sums, with_signs, within_reach
from .cells import accumulated
from .estimates import HEAD
from .horizon import Attempts, horizons, on_horizon
from .moves import Move, moves
from .polynomials import kind_and_gap
from .recurrences import recursive_cells
from .termwise import by_terms

MAX_DEPTH = 3  # of plans for the subgoals of plans
MAX_TASKS = (40, 120, 300, 900)  # that one plan takes up, at each effort
BLIND_TASKS = (6, 14, 24, 40)  # the same, where no sample point rules out the useless ones
# How much later than its moves a goal's other tasks come, on the scale of a move's loss.
STRENGTHENING, FINISHING, RESISTING = 0.6, 1.2, 1.4


def _size(goal: Term) -> float:
    """How far the goal is from one without sums, on the scale of a move's loss."""
    sizes: dict[object, float] = {}
    for atom in (atom for atom in subterms(goal) if atom.op in ("sum", "product")):
        # Sums of the same cells with different weights are mostly parts of one.
        cells = frozenset(part for part in subterms(atom.args[0]) if part.op == "apply")
        size = 2 + atom.depth / 5 if cells else 0.5 if _has_closed_form(atom) else 1.5
        sizes[(cells, *atom.args[1:]) if cells else atom] = size
    return sum(sizes.values())


@memoised()
def _has_closed_form(atom: Term) -> bool:
    return atom.op == "sum" and not atom.loose and atom.sort != VECTOR and bool(exact(series(atom).at(INDEX), INDEX))


def _horizons(context: Context, goal: Term) -> list[Term]:
    """Not the variable of an induction under way, nor the end of a range whose index is in the goal."""
    is_index = context.search.is_index
    indices = [name for name in ordered(goal.free) if name.sort == INT and is_index.get(name)]
    return [
        name
        for name in horizons(context, goal)
        if is_index.get(name, True) and not any(t is not name and context.quick(t <= name) for t in indices)
    ]


def _is_entangled(context: Context, goal: Term) -> bool:
    """Whether a power of a sum is multiplied by another power that moves with the horizon."""
    names = set(_horizons(context, goal))
    for monomial in expand(kind_and_gap(goal)[1]):
        moving = [atom for atom, _ in monomial if occurrences(atom, "pow") and atom.op != "sum" and names & atom.free]
        if len(moving) > 1 and any(occurrences(atom, "sum") for atom in moving):
            return True
    return False


def _hides_a_sum(context: Context, goal: Term) -> bool:
    """Whether a recursive cell is compared with the logarithm of a sum, or is itself the root of one."""
    sums = occurrences(goal, "sum")
    if any(occurrences(atom, "sum") for atom in occurrences(goal, "log")):
        return any(any(recursive_cells(context, term)) for term in (goal, *(series(atom).at(INDEX) for atom in sums)))
    closed = (found.bound for cell in atoms(goal) if cell.op == "apply" for found in accumulated(context, cell, 1))
    return not sums and any(map(root_degree, closed))


def _resists_induction(context: Context, goal: Term) -> bool:
    sums = occurrences(goal, "sum")
    only_counts = bool(sums) and all(atom.sort == INT and _has_closed_form(atom) for atom in sums)
    return only_counts or _is_entangled(context, goal) or _hides_a_sum(context, goal)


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
        if self.depth + 1 >= MAX_DEPTH or not (_applies(context, goal) and occurrences(goal, "sum", "product")):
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
        if goal.op == "and":
            return each_part(goal, partial(self.subgoal, context))
        if not (_applies(context, goal) and (original or occurrences(goal, "sum", "product"))):
            return directly(self.effort)(context, goal)
        if not original and (proof := directly(0)(context, goal)):
            return proof
        if proof := by_terms(context, goal, self.subgoal):
            return proof
        if not original and (proof := directly(self.effort)(context, goal)):
            return proof
        if goal.op == "eq" and not self.effort and any(root_degree(x) and occurrences(x, "sum") for x in atoms(goal)):
            return None  # its square goes first
        return self._by_induction(context, goal, plain=True)

    def solve(self, context: Context, goal: Term) -> Theorem | None:
        order, seen = count(), {goal}
        pending: list[tuple[float, int, tuple[Move, ...], Callable[[], Theorem | None] | None]] = []

        def reach(path: tuple[Move, ...]) -> None:
            """Queue the tasks for a goal. None stands for listing its moves, which is far cheaper than a proof."""
            current = path[-1].goal if path else goal
            cost = sum(move.loss for move in path) + _size(current)
            waits = FINISHING * bool(occurrences(current, "sum", "product"))
            if not path:
                waits = RESISTING if _resists_induction(context, goal) else -cost
            tasks = [(waits, partial(self._finish, context, current, not path)), (0, None)]
            if not path:
                tasks.append((max(STRENGTHENING, waits), partial(self._by_induction, context, goal, False)))
            for delay, task in tasks:
                heappush(pending, (cost + delay, next(order), path, task))

        reach(())
        for _ in range(MAX_TASKS[self.effort] if has_samples(context) else BLIND_TASKS[self.effort]):
            if not pending:
                break
            budget.check(100)
            _, _, path, task = heappop(pending)
            if task is None:
                current = path[-1].goal if path else goal
                for move in context.remember(("moves", current), partial(_plausible_moves, context, current)):
                    if move.goal not in seen:
                        seen.add(move.goal)
                        reach((*path, move))
            elif proof := task():
                for move in reversed(path):
                    proof = proof and move.back(proof, self.subgoal)
                if proof:
                    return proof
        return None


def _plausible_moves(context: Context, goal: Term) -> list[Move]:
    return sorted((move for move in moves(context, goal) if plausible(context, move.goal)), key=lambda move: move.loss)


def _after_first_values(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A numerical bound may be too tight for any argument at the first few horizons, which are simply evaluated."""
    [name, *others] = goal.free or [ZERO]
    starts = lower_bounds(context, name) if not others and occurrences(goal, "sum", "product") else []
    if not starts or starts[0].op != "number" or (early := HEAD[-1] - int(starts[0].value)) <= 0:
        return None
    late = normal(name >= starts[0] + early)
    if not (proof := _Planner(effort).solve(settled(context.assume(late)), goal)):
        return None
    branches = [(late, proof)]
    for value in (normal(starts[0] + k) for k in range(early)):
        here = context.assume(name >= value, name <= value)
        same, evaluated = here.quick(equal(name, value)), directly(effort)(context, substitute(goal, {name: value}))
        if not (same and evaluated):
            return None
        case = (name >= value) & (name <= value)
        at_value = under(transported(goal, name, value, same, evaluated), *case.args)
        branches.append((case, conclude(goal, at_value, assume(case))))
    reached = context.quick(name >= starts[0])
    return reached and by_cases(goal, branches, reached)


def _plan(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Every plan gets a short try before any gets a long one."""
    if not plausible(context, goal):
        return None
    context = with_signs(context, goal)
    if evident := context.quick(goal):
        return evident
    for level in range(effort + 1):
        if proof := _Planner(level).solve(context, goal):
            return proof
    return _after_first_values(context, goal, 0) if effort else None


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
    exponents = (atom.args[1] for atom in occurrences(goal, "pow") if atom not in context.by_atom)
    moving = {name for cell in recursive_cells(context, goal) for name in cell.position.free}
    if any(not moving.isdisjoint(exponent.free) for exponent in exponents):
        return True  # a linear rate
    return bool(isolated_sums(context, goal)) and not within_reach(context, goal)
