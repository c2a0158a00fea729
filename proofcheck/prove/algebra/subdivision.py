"""Refutation by cutting space into cones, until on each one some constraint is false term by term.

A cone is where some linear forms in 1 and the generators are nonnegative. It is cut by comparing two of them. In one
generator that is root isolation by continued fractions; in several, it begins by putting them in order. The cuts
reach every rational point, so an inequality may be tight there.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel.rules import Theorem
from ..engine import budget
from .system import Constraint, Exponents, Product, System, terms_of

MAX_CONES = (24, 120, 500, 2_000)  # at each effort
MAX_TERMS = (2_000, 12_000, 50_000, 150_000)  # in all cones together
MAX_DEPTH = 90
MAX_FACTORS = 24  # in a product, beyond which it is quicker to check with a square


class _Cone(NamedTuple):
    forms: Sequence[fmpq_mpoly]  # each constraint, made homogeneous, in the walls
    rays: Sequence[Sequence[int]]  # the edge opposite each wall; its first coordinate is the value of 1


class _Leaf(NamedTuple):
    position: int  # of the constraint that fails
    direction: int
    slack: fmpq
    rest: fmpq_mpoly  # direction * constraint + slack + rest == 0


class _Cut(NamedTuple):
    pair: tuple[int, int]
    sides: Sequence["_Cut | _Leaf"]  # where the first wall is at least the second, and where it is less


class _Abandoned(Exception):
    pass


def _is_positive(row: Exponents, strict: Sequence[bool]) -> bool:
    return all(known or not count for known, count in zip(strict, row, strict=True))


class _Subdivision:
    def __init__(self, system: System, used: Sequence[int], effort: int) -> None:
        self.system, self.used, self.allowance = system, used, MAX_CONES[effort]
        self.room = MAX_TERMS[effort]
        self.constraints = [c for c in system.compound if c.kind != "ne"]
        self.ring = fmpq_mpoly_ctx.get(("w", len(used) + 1), "lex")

    def _homogeneous(self, constraint: Constraint) -> fmpq_mpoly:
        degree = int(constraint.polynomial.total_degree())
        return self.ring.from_dict(
            {(degree - sum(row), *(row[i] for i in self.used)): c for row, c in constraint.terms}
        )

    def _finite(self, cone: _Cone) -> list[fmpq_mpoly]:
        """The walls that 1 is made of."""
        return [wall for ray, wall in zip(cone.rays, self.ring.gens(), strict=True) if ray[0]]

    def _leaf(self, cone: _Cone, strict: Sequence[bool]) -> _Leaf | None:
        for position, (constraint, form) in enumerate(zip(self.constraints, cone.forms, strict=True)):
            for direction in (1, -1) if constraint.kind == "eq" else (1,):
                rest = -direction * form
                if any(c < 0 for c in rest.coeffs()) or (rest.is_zero() and constraint.kind != "lt"):
                    continue
                if constraint.kind == "lt" or any(_is_positive(row, strict) for row in rest.monoms()):
                    return _Leaf(position, direction, fmpq(0), rest)
                if not all(
                    rest[tuple(rest.total_degree() * e for e in wall.monoms()[0])] for wall in self._finite(cone)
                ):
                    continue
                one = sum(ray[0] * wall for ray, wall in zip(cone.rays, self.ring.gens(), strict=True))
                one **= rest.total_degree()
                if slack := min(rest[row] / c for row, c in terms_of(one)):
                    return _Leaf(position, direction, slack, rest - slack * one)
        return None

    def _has_solution_on_a_ray(self, cone: _Cone) -> bool:
        for k in range(len(cone.rays)):
            values = (form[tuple(form.total_degree() * (j == k) for j in range(len(cone.rays)))] for form in cone.forms)
            if all(value > 0 and c.kind != "eq" for value, c in zip(values, self.constraints, strict=True)):
                return True
        return False

    def _widest(self, cone: _Cone) -> tuple[int, int] | None:
        """The two walls to compare: those that a constraint compares, else the ends of the longest edge."""
        for form in cone.forms:
            if form.total_degree() == 1 and len(form) == 2 and form.coefficient(0) * form.coefficient(1) < 0:
                first, second = (row.index(1) for row, _ in terms_of(form))
                return first, second
        active = [k for k in range(len(cone.rays)) if any(form.degrees()[k] > 0 for form in cone.forms)]

        def length(pair: tuple[int, int]) -> tuple[fmpq, int]:
            u, v = (cone.rays[k] for k in pair)
            distance = sum(abs(a * sum(v) - b * sum(u)) for a, b in zip(u, v, strict=True))
            return fmpq(distance, sum(u) * sum(v)), min(pair)

        return max(combinations(active, 2), key=length, default=None)

    def _search(self, cone: _Cone, strict: Sequence[bool], depth: int) -> _Cut | _Leaf:
        budget.check(120)
        if leaf := self._leaf(cone, strict):
            return leaf
        self.allowance -= 1
        pair = self._widest(cone)
        if self.allowance < 0 or depth > MAX_DEPTH or pair is None or self._has_solution_on_a_ray(cone):
            raise _Abandoned
        self.room -= sum(map(len, cone.forms))
        if self.room < 0:
            raise _Abandoned
        sides = []
        for larger, smaller in (pair, pair[::-1]):
            walls, rays, known = list(self.ring.gens()), list(cone.rays), list(strict)
            walls[larger] += walls[smaller]
            rays[smaller] = [a + b for a, b in zip(rays[smaller], rays[larger], strict=True)]
            known[larger] = larger != pair[0]
            sides.append(self._search(_Cone([form.compose(*walls) for form in cone.forms], rays), known, depth + 1))
        return _Cut(pair, sides)

    def _products(self, leaf: _Leaf, walls: Sequence[Constraint]) -> Iterator[Product]:
        def product(row: Exponents, weight: fmpq) -> Product:
            powers = [(wall, count) for wall, count in zip(walls, row, strict=True) if wall.degrees]
            if sum(row) <= MAX_FACTORS or row == strict:
                return Product(weight, [wall for wall, count in powers for _ in range(count)])
            root = prod((wall.polynomial ** (count // 2) for wall, count in powers), start=walls[0].polynomial ** 0)
            return Product(weight, [wall for wall, count in powers if count % 2], root)

        terms = terms_of(leaf.rest)
        strict = next((row for row, _ in terms if _is_positive(row, [w.kind == "lt" for w in walls])), None)
        yield Product(fmpq(leaf.direction), [self.constraints[leaf.position]])
        yield from (product(row, c) for row, c in terms)
        yield from [Product(leaf.slack)] if leaf.slack else []

    def _proof(self, tree: _Cut | _Leaf, walls: Sequence[Constraint]) -> Theorem | None:
        budget.check(300)
        if isinstance(tree, _Leaf):
            return self.system.refutation(self._products(tree, walls))
        first, second = tree.pair

        def side(_: System, case: Constraint) -> Theorem | None:
            replaced = first if case.kind == "le" else second
            return self._proof(
                tree.sides[replaced != first], [case if k == replaced else w for k, w in enumerate(walls)]
            )

        return self.system.split(walls[first].polynomial - walls[second].polynomial, side)

    def refutation(self) -> Theorem | None:
        one = self.system.evident(self.system.ring.constant(1))
        walls = [one, *(self.system.signs[i] for i in self.used)]
        rays = [[int(j == k) for j in range(len(walls))] for k in range(len(walls))]
        cone = _Cone([self._homogeneous(constraint) for constraint in self.constraints], rays)
        try:
            tree = self._search(cone, [wall.kind == "lt" for wall in walls], 0)
        except _Abandoned:
            return None
        return self._proof(tree, walls)


def by_subdivision(system: System, effort: int) -> Theorem | None:
    unsigned = [i for i in system.used if i not in system.signs]
    if not 0 < len(system.used) <= 3 + min(effort, 2) or len(unsigned) > 1 + effort:
        return None
    if not unsigned:
        return _Subdivision(system, system.used, effort).refutation()
    i = unsigned[0]

    def side(extended: System, case: Constraint) -> Theorem | None:
        return by_subdivision(extended if case.kind == "le" else extended.reflected(i), effort)

    return system.split(system.ring.gen(i), side)
