"""Which monomials the squares of a Positivstellensatz are made of.

A basis element is named by its square, which may be any nonnegative monomial: x*y**2 stands for sqrt(x)*y where
x >= 0. So one table, of the multipliers of each product of constraints, describes a whole semidefinite program.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count

from flint import fmpq

from .. import budget
from .pool import BITS, Need, Pool
from .symmetry import Symmetries
from .system import Constraint, System

Multipliers = dict[int, list[int]]  # for each base of a pool

MAX_ENUMERATED = 4_000  # monomials


Plan = tuple[Pool, Symmetries, Multipliers]


class _Dense:
    """All monomials up to a degree. Algebraic numbers such as sqrt(2) do not count towards it."""

    def __init__(self, pool: Pool, symmetries: Symmetries) -> None:
        self.pool, self.symmetries = pool, symmetries
        equations = [c for c in pool.singles if c.kind == "eq"]
        self.numbers = {i: degree for c in equations if len(c.degrees) == 1 for i, degree in c.degrees.items()}
        self.reducible = [2 * pool.pack(max((row for row, _ in c.terms), key=self.degree)) for c in equations]
        self.bases = [pool.one, *pool.singles.values()]
        self.pairs = [
            pool.add_base(pair) for pair in pool.multiples(2) if pair[0] is not pair[1] and not self._has_goal(pair)
        ]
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

    def multipliers(self, lift: int, extra: int) -> Multipliers | None:
        """The goal is multiplied by degree `lift`, and the other summands may go `extra` above that."""
        pool, grade = self.pool, self.symmetries.grade
        singles = list(pool.singles.values())
        degree = max(self.shapes[base][0] for base in singles) + lift + extra
        signed = any(i in pool.system.signs and i not in self.numbers for i in pool.used)
        degree += degree % 2 if not signed and all(self.shapes[b][0] % 2 == 0 for b in singles[1:]) else 0
        tops = [max(column) for column in zip(*(pool.unpack(self.shapes[base][1]) for base in singles), strict=True)]
        caps = [top + lift + extra + (len(singles) > 1) for top in tops]
        caps = [cap + cap % 2 * (i not in pool.system.signs) for i, cap in enumerate(caps)]
        for i, order in self.numbers.items():
            caps[i] = 2 * order - 1 + tops[i] * bool(lift)
        squares = self._monomials(degree, caps, True)
        has_equations = any(c.kind == "eq" for c in pool.singles)
        plain = self._monomials(degree - 1 + bool(self.numbers), caps, False) if has_equations else []
        if squares is None or plain is None:
            return None
        ceiling, found = pool.pack(tuple(caps)), {}
        for base in self.bases + self.pairs:
            budget.check()
            own, multiple = self.shapes[base]
            is_goal = self._has_goal(pool.bases[base].factors)
            room = lift if is_goal else degree - own
            options = plain if pool.bases[base].kind == "eq" else squares
            found[base] = [m for m, total in options if total <= room and pool.divides(m + multiple, ceiling)]
            if is_goal and not lift:
                found[base] = [0]
        if len(pool.goals) > 1:
            return found
        goal = pool.singles[pool.goals[0]]
        highest = [m for m in found[goal] if self.degree(pool.unpack(m)) >= lift] or found[goal]
        samples = {base: next(iter(pool.bases[base].cells), 0) for base in found}
        wanted = {(grade(m + samples[goal]), 0) for m in highest}
        return {
            base: [
                m for m in options if (grade(m + samples[base]), self.symmetries.parity(m + samples[base])) in wanted
            ]
            for base, options in found.items()
        }


def dense_programs(system: System) -> Iterator[Plan]:
    """Programs of growing degree, as long as their monomials can be listed."""
    pool = Pool(system)
    symmetries = Symmetries(pool)
    dense, last = _Dense(pool, symmetries), []
    for level in count():
        for lift, extra in ((0, level), (level, 0)) if len(pool.singles) > 1 else ((level, 0),):
            multipliers = dense.multipliers(lift, extra)
            if multipliers is None or level > 6:
                return
            if multipliers not in last:
                last.append(multipliers)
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
        budget.check()
        between = (
            (left + right) >> 1 for block in symmetries.blocks(corners) for left, right in combinations(block[:60], 2)
        )
        multipliers[pool.one] = list({*corners, *filter(pool.is_nonnegative, between)})
        yield pool, symmetries, multipliers
