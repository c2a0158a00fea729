"""Refutations that are sums of products of constraints, monomials and squared binomials, found by linear programming.

The products are generated backwards from the goal: each is there to cancel a monomial of an earlier one.
"""

from itertools import combinations

from flint import fmpq

from ...kernel.rules import Theorem
from ..engine import budget
from .pool import MAX_DEGREE, Need, Pool
from .programming import cancelling_weights
from .system import System

MAX_COLUMNS = (400, 2_000, 8_000, 20_000)  # at each effort
MAX_TERMS = 600  # in a constraint
CELLS_PER_COLUMN = 12  # on average


def _add_binomial(pool: Pool, left: int, right: int, positive: bool, goal: dict[int, fmpq]) -> None:
    common = pool.pack(tuple(map(min, pool.unpack(left), pool.unpack(right))))
    ratios = {fmpq(1)}
    if cross := goal.get((left + right) >> 1):
        if left in goal:
            ratios.add(abs(cross / goal[left]) / 2)
        if right in goal:
            ratios.add(abs(2 * goal[right] / cross))
    for ratio in sorted(ratios):
        root = {(left - common) >> 1: fmpq(1), (right - common) >> 1: ratio if positive else -ratio}
        pool.add_column(pool.add_base([], pool.polynomial(root)), common)


def _add_binomials(pool: Pool, goal: dict[int, fmpq], limit: int) -> None:
    """Squares m * (a - c*b)**2, for two monomials whose geometric mean is a third that needs cancelling."""
    classes: dict[int, list[int]] = {}
    for monomial in list(pool.monomials)[:limit]:
        if pool.is_nonnegative(monomial):
            classes.setdefault(monomial & pool.odd, []).append(monomial)
    for members in classes.values():
        budget.check(len(members) ** 2 / 2)
        for left, right in combinations(members, 2):
            for positive in (False, True):
                is_needed = ((left + right) >> 1, positive) in pool.needs
                if is_needed and len(pool.columns) < 8 * limit + len(pool.monomials):
                    _add_binomial(pool, left, right, positive, goal)


def _refutation(pool: Pool) -> Theorem | None:
    keys = [*pool.columns, *((pool.one, monomial) for monomial in pool.monomials if pool.is_nonnegative(monomial))]
    weights = cancelling_weights([(pool.kind(base, by), pool.bases[base].times(by)) for base, by in keys])
    return pool.system.refutation(pool.product(*keys[j], w) for j, w in weights.items()) if weights else None


def by_products(system: System, effort: int) -> Theorem | None:
    if any(c.polynomial.total_degree() >= MAX_DEGREE or len(c.polynomial) > MAX_TERMS for c in system.constraints):
        return None
    pool, limit = Pool(system), MAX_COLUMNS[effort]
    lengths = [len(constraint.polynomial) for constraint in pool.singles]
    limit = min(limit, 4 * limit * CELLS_PER_COLUMN // max([1, *lengths]))
    pool.offer(pool.singles.values())
    for constraint in pool.goals:
        pool.add_column(pool.singles[constraint], 0)
    goal = pool.bases[pool.singles[pool.goals[0]]].cells if pool.goals else {}
    for stage in range(2 + min(effort, 2)):
        for factors in pool.multiples(stage + 1) if stage else ():
            budget.check(10)
            base = pool.add_base(factors)
            if sum(factor.is_goal for factor in factors) < 2:
                pool.offer([base])
            if stage == 1 and any(factor in pool.goals for factor in factors):
                pool.add_column(base, 0)
        done: set[Need] = set()
        for _ in range(3 + effort):
            pool.grow(len(pool.columns) + limit // 2, done)
            if len(pool.columns) > limit * (stage + 1) // 2:
                break
        _add_binomials(pool, goal, limit // 8)
        if found := _refutation(pool):
            return found
    return None
