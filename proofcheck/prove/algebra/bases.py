"""Which monomials the squares of a Positivstellensatz are made of.

A basis element is named by its square, which may be any nonnegative monomial: x*y**2 stands for sqrt(x)*y where
x >= 0. So one table, of the multipliers of each product of constraints, describes a whole semidefinite program.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count

from flint import fmpq

from ..engine import budget
from .pool import BITS, Need, Pool
from .symmetry import Symmetries
from .system import Constraint, System

MAX_ENUMERATED = 4_000  # monomials
MAX_LEVEL = 6  # by which the degree of a dense program is raised

Multipliers = dict[int, list[int]]  # for each base of a pool
Plan = tuple[Pool, Symmetries, Multipliers]


class _Dense:
    """All monomials up to a degree. Algebraic numbers such as sqrt(2) do not count towards it."""

    def __init__(self, pool: Pool, symmetries: Symmetries) -> None:
        self.pool, self.symmetries = pool, symmetries
        equations = [c for c in pool.singles if c.kind == "eq"]
        self.numbers = {i: degree for c in equations if len(c.degrees) == 1 for i, degree in c.degrees.items()}
        # The equations make it needless for a basis element to be a multiple of their leading monomials.
        self.reducible = [2 * pool.pack(max((row for row, _ in c.terms), key=self.degree)) for c in equations]
        for first, second in pool.multiples(2):
            if first is not second and not self._has_goal([first, second]):
                pool.add_base([first, second])
        self.shapes = [self._shape(base.cells) for base in pool.bases]

    def _has_goal(self, factors: Sequence[Constraint]) -> bool:
        return len(self.pool.goals) == 1 and self.pool.goals[0] in factors

    def degree(self, row: Sequence[int]) -> int:
        return sum(row) - sum(row[i] for i in self.numbers)

    def _shape(self, cells: dict[int, fmpq]) -> tuple[int, int]:
        """The total degree, and the least common multiple of the monomials."""
        rows = [self.pool.unpack(monomial) for monomial in cells or [0]]
        return max(map(self.degree, rows)), self.pool.pack(tuple(map(max, zip(*rows, strict=True))))

    def _monomials(self, degree: int, caps: Sequence[int], squares: bool) -> list[tuple[int, int]] | None:
        """Each (monomial, degree) within the limits, or only the squares of basis elements; None if too many."""
        found = [(0, 0)]
        for place, i in enumerate(self.pool.used):
            step, weight = 2 if squares and i not in self.pool.system.signs else 1, i not in self.numbers
            found = [
                (monomial + (exponent << BITS * place), total + weight * exponent)
                for monomial, total in found
                for exponent in range(0, (min(caps[i], degree - total) if weight else caps[i]) + 1, step)
            ]
            if len(found) > MAX_ENUMERATED:
                return None
        return [
            entry for entry in found if not squares or not any(self.pool.divides(r, entry[0]) for r in self.reducible)
        ]

    def _limits(self, lift: int, extra: int) -> tuple[int, list[int]]:
        """On the total degree of the summands, and on their degree in each generator."""
        pool, signs = self.pool, self.pool.system.signs
        degrees, multiples = zip(*(self.shapes[base] for base in pool.singles.values()), strict=True)
        degree = max(degrees) + lift + extra
        if all(i not in signs or i in self.numbers for i in pool.used) and not any(d % 2 for d in degrees[1:]):
            degree += degree % 2  # nothing could cancel a term of odd degree at the top
        tops = [max(column) for column in zip(*map(pool.unpack, multiples), strict=True)]
        caps = [top + lift + extra + (len(degrees) > 1) for top in tops]
        caps = [cap if i in signs else cap + cap % 2 for i, cap in enumerate(caps)]
        for i, order in self.numbers.items():
            caps[i] = 2 * order - 1 + (tops[i] if lift else 0)
        return degree, caps

    def _like_the_goal(self, found: Multipliers, lift: int) -> Multipliers:
        """Only the summands that scale, and change sign, as the highest multiples of the goal do."""
        pool, grade, parity = self.pool, self.symmetries.grade, self.symmetries.parity
        goal = pool.singles[pool.goals[0]]
        highest = [m for m in found[goal] if self.degree(pool.unpack(m)) >= lift] or found[goal]
        term = {base: next(iter(pool.bases[base].cells), 0) for base in found}
        wanted = {grade(m + term[goal]) for m in highest}
        return {
            base: [m for m in options if grade(m + term[base]) in wanted and not parity(m + term[base])]
            for base, options in found.items()
        }

    def multipliers(self, lift: int, extra: int) -> Multipliers | None:
        """The goal is multiplied by degree `lift`, and the other summands may go `extra` above that."""
        pool, (degree, caps) = self.pool, self._limits(lift, extra)
        squares = self._monomials(degree, caps, squares=True)
        plain = self._monomials(degree - 1 + bool(self.numbers), caps, squares=False) if self.reducible else []
        if squares is None or plain is None:
            return None
        ceiling, found = pool.pack(tuple(caps)), {}
        for base, (own, multiple) in enumerate(self.shapes):
            budget.check(60)
            is_goal = self._has_goal(pool.bases[base].factors)
            room = lift if is_goal else degree - own
            options = plain if pool.bases[base].kind == "eq" else squares
            fitting = [m for m, total in options if total <= room and pool.divides(m + multiple, ceiling)]
            found[base] = [0] if is_goal and not lift else fitting
        return found if len(pool.goals) > 1 else self._like_the_goal(found, lift)


def dense_programs(system: System) -> Iterator[Plan]:
    """Programs of growing degree, as long as their monomials can be listed."""
    pool = Pool(system)
    symmetries = Symmetries(pool)
    dense, seen = _Dense(pool, symmetries), []
    for level in count():
        for lift, extra in ((0, level), (level, 0)) if len(pool.singles) > 1 else ((level, 0),):
            multipliers = dense.multipliers(lift, extra)
            if multipliers is None or level > MAX_LEVEL:
                return
            if multipliers not in seen:
                seen.append(multipliers)
                yield pool, symmetries, multipliers


def sparse_programs(system: System) -> Iterator[Plan]:
    """Programs whose monomials are those that cancel the goal's, those that cancel theirs, and so on."""
    pool = Pool(system)
    symmetries = Symmetries(pool)
    pool.offer(pool.singles.values())
    for goal in pool.goals:
        pool.add_column(pool.singles[goal], 0)
    done: set[Need] = set()
    for level in range(4):
        before = len(pool.columns)
        if level == 2:
            pool.offer(
                [pool.add_base(pair) for pair in pool.multiples(2) if not pair[0].is_goal or not pair[1].is_goal]
            )
            done.clear()
        pool.needs |= {(monomial, True): None for monomial in pool.monomials if level}
        pool.grow(40 * 3**level, done)
        if level and len(pool.columns) == before:
            continue
        multipliers: Multipliers = {}
        for base, multiplier in pool.columns:
            multipliers.setdefault(base, []).append(multiplier)
        corners = [monomial for monomial in pool.monomials if pool.is_nonnegative(monomial)]
        budget.check(len(corners) ** 2 / 50)
        between = (
            (left + right) >> 1 for block in symmetries.blocks(corners) for left, right in combinations(block[:60], 2)
        )
        multipliers[pool.one] = list({*corners, *filter(pool.is_nonnegative, between)})
        yield pool, symmetries, multipliers
