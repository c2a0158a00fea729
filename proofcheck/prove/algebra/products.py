"""Refutations that are sums of products of constraints, monomials and squared binomials, found by linear programming.

The products are generated backwards from the goal: each is there to cancel a monomial of an earlier one.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from ...kernel.rules import Theorem
from .. import budget
from .programming import Column, cancelling_weights
from .system import Constraint, Exponents, Product, System, terms_of

BITS = 16  # a monomial is packed into one integer, so that multiplying is adding and dividing is subtracting
MAX_COLUMNS = (400, 2_000, 8_000, 20_000)  # at each effort
MAX_FACTOR_TERMS = 40


class _Base(NamedTuple):
    kind: str
    cells: dict[int, fmpq]
    factors: Sequence[Constraint]
    root: fmpq_mpoly | None = None


class _Pool:
    """Columns of the program: a base times a monomial."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.used = sorted({i for constraint in system.constraints for i in constraint.degrees})
        self.borrow = sum(1 << (BITS * (place + 1) - 1) for place in range(len(self.used)))
        self.odd = sum(1 << (BITS * place) for place in range(len(self.used)))
        self.unsigned = self._mask(lambda sign: sign is None)
        self.weak = self._mask(lambda sign: sign is None or sign.kind == "le")
        self.bases: list[_Base] = []
        self.cancellers: dict[tuple[int, bool], list[int]] = {}  # (monomial, is its coefficient positive) -> bases
        self.columns: dict[tuple[int, int], Column] = {}
        self.needs: dict[tuple[int, bool], None] = {}  # (monomial, should the coefficient be positive)
        self.monomials: dict[int, None] = {0: None}
        self.one = self.add_base([])

    def _mask(self, chosen: Callable[[Constraint | None], bool]) -> int:
        return sum(((1 << BITS) - 1) << (BITS * k) for k, i in enumerate(self.used) if chosen(self.system.signs.get(i)))

    def pack(self, row: Exponents) -> int:
        return sum(row[i] << (BITS * place) for place, i in enumerate(self.used))

    def unpack(self, monomial: int) -> Exponents:
        row = [0] * self.system.ring.nvars()
        for place, i in enumerate(self.used):
            row[i] = monomial >> (BITS * place) & ((1 << BITS) - 1)
        return tuple(row)

    def is_nonnegative(self, monomial: int) -> bool:
        return not monomial & self.unsigned & self.odd

    def add_base(self, factors: Sequence[Constraint], root: fmpq_mpoly | None = None) -> int:
        p = self.system.ring.constant(1) if root is None else root**2
        for factor in factors:
            p *= factor.polynomial ** (2 if factor.kind == "ne" else 1)
        kinds = {factor.kind for factor in factors}
        kind = "eq" if "eq" in kinds else "le" if "le" in kinds or root is not None else "lt"
        self.bases.append(_Base(kind, {self.pack(row): c for row, c in terms_of(p)}, factors, root))
        return len(self.bases) - 1

    def offer(self, base: int) -> None:
        """Let the base cancel monomials from now on."""
        for monomial, coefficient in self.bases[base].cells.items():
            for positive in (True, False) if self.bases[base].kind == "eq" else (coefficient > 0,):
                self.cancellers.setdefault((monomial, positive), []).append(base)

    def add_column(self, base: int, multiplier: int) -> None:
        kind, cells = self.bases[base][:2]
        if (base, multiplier) in self.columns or (kind != "eq" and not self.is_nonnegative(multiplier)):
            return
        shifted = {monomial + multiplier: coefficient for monomial, coefficient in cells.items()}
        self.columns[base, multiplier] = ("le" if kind == "lt" and multiplier & self.weak else kind), shifted
        for monomial, coefficient in shifted.items():
            self.monomials[monomial] = None
            if kind == "eq" or coefficient > 0:
                self.needs[monomial, False] = None
            if (kind == "eq" or coefficient < 0) and not self.is_nonnegative(monomial):
                self.needs[monomial, True] = None

    def grow(self, limit: int, done: set[tuple[int, bool]]) -> None:
        """Add a column for each way to cancel each monomial that still needs it."""
        for need in [need for need in self.needs if need not in done]:
            budget.check()
            if len(self.columns) > limit:
                return
            done.add(need)
            target = need[0] | self.borrow
            for (monomial, positive), bases in self.cancellers.items():
                if positive == need[1] and (target - monomial) & self.borrow == self.borrow:
                    for base in bases if monomial or not need[0] or len(bases) < 8 else ():
                        self.add_column(base, need[0] - monomial)

    def add_binomials(self, goal: dict[int, fmpq], limit: int) -> None:
        """Squares m * (a - c*b)**2, for two monomials whose geometric mean is a third that needs cancelling."""
        classes: dict[int, list[int]] = {}
        for monomial in list(self.monomials)[:limit]:
            if self.is_nonnegative(monomial):
                classes.setdefault(monomial & self.odd, []).append(monomial)
        for members in classes.values():
            for left, right in combinations(members, 2):
                middle = (left + right) >> 1
                for positive in (False, True):
                    if (middle, positive) in self.needs and len(self.columns) < 8 * limit + len(self.monomials):
                        self._add_binomial(left, right, positive, goal)

    def _add_binomial(self, left: int, right: int, positive: bool, goal: dict[int, fmpq]) -> None:
        common = self.pack(tuple(map(min, self.unpack(left), self.unpack(right))))
        a, b = (self.system.ring.from_dict({self.unpack((end - common) >> 1): 1}) for end in (left, right))
        ratios = {fmpq(1)}
        if cross := goal.get((left + right) >> 1):
            ratios |= {abs(cross / goal[left]) / 2} if left in goal else set()
            ratios |= {abs(2 * goal[right] / cross)} if right in goal else set()
        for ratio in sorted(ratios):
            self.add_column(self.add_base([], a + (ratio if positive else -ratio) * b), common)

    def refutation(self) -> Theorem | None:
        for monomial in list(self.monomials):
            if self.is_nonnegative(monomial):
                kind = "le" if monomial & self.weak else "lt"
                self.columns.setdefault((self.one, monomial), (kind, {monomial: fmpq(1)}))
        keys = list(self.columns)
        weights = cancelling_weights(list(self.columns.values()))
        return self.system.refutation(self._product(*keys[j], w) for j, w in weights.items()) if weights else None

    def _product(self, position: int, multiplier: int, weight: fmpq) -> Product:
        base, row = self.bases[position], self.unpack(multiplier)
        if base.kind == "eq":
            return Product(self.system.ring.from_dict({row: weight}), base.factors)
        product = self.system.monomial(row, weight, *base.factors)
        return product if base.root is None else replace(product, root=product.root * base.root)


def _multiples(compound: Sequence[Constraint], count: int) -> Iterator[Sequence[Constraint]]:
    small = [c for c in compound if c.kind in ("le", "lt") and len(c.polynomial) <= MAX_FACTOR_TERMS]
    for factors in combinations_with_replacement(small[: 24 // count], count):
        if count == 2 or sum(factor.is_goal for factor in factors) <= 1:
            yield factors


def by_products(system: System, effort: int) -> Theorem | None:
    if any(constraint.polynomial.total_degree() >= 1 << (BITS - 4) for constraint in system.constraints):
        return None
    pool, limit = _Pool(system), MAX_COLUMNS[effort]
    signs = set(system.signs.values())
    compound = [
        c for c in system.constraints if (c not in signs or c.is_goal) and (c.kind != "ne" or len(c.polynomial) < 6)
    ]
    singles = {constraint: pool.add_base([constraint]) for constraint in compound}
    goals = [constraint for constraint in compound if constraint.is_goal and constraint.kind != "ne"] or compound
    for base in singles.values():
        pool.offer(base)
    for constraint in goals:
        pool.add_column(singles[constraint], 0)
    goal = pool.bases[singles[goals[0]]].cells if goals else {}
    for stage in range(2 + min(effort, 2)):
        if stage:
            for factors in _multiples(compound, stage + 1):
                base = pool.add_base(factors)
                if sum(factor.is_goal for factor in factors) < 2:
                    pool.offer(base)
                if stage == 1 and any(factor in goals for factor in factors):
                    pool.add_column(base, 0)
        done: set[tuple[int, bool]] = set()
        for _ in range(3 + effort):
            pool.grow(len(pool.columns) + limit // 2, done)
            if len(pool.columns) > limit * (stage + 1) // 2:
                break
        pool.add_binomials(goal, limit // 8)
        if found := pool.refutation():
            return found
    return None
