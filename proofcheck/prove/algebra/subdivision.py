"""Refutation by cutting space into cones, until on each one some constraint is false term by term.

A cone is where some linear forms in 1 and the generators are nonnegative. It is cut by comparing two of them. In one
generator that is root isolation by continued fractions; in several, it begins by putting them in order. The cuts
reach every rational point, so an inequality may be tight there.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel.rules import Theorem
from .. import budget
from .system import Constraint, Exponents, Product, System, terms_of

MAX_CONES = (24, 120, 500, 2_000)  # at each effort
MAX_TERMS = (600, 4_000, 20_000, 40_000)  # of a dense form of the system's degree
MAX_DEPTH = 90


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


class _Subdivision:
    def __init__(self, system: System, used: Sequence[int], effort: int) -> None:
        self.system, self.used, self.allowance = system, used, MAX_CONES[effort]
        self.constraints = [c for c in system.compound if c.kind != "ne"]
        self.ring = fmpq_mpoly_ctx.get(("w", len(used) + 1), "lex")

    def _homogeneous(self, constraint: Constraint) -> fmpq_mpoly:
        degree = int(constraint.polynomial.total_degree())
        return self.ring.from_dict(
            {(degree - sum(row), *(row[i] for i in self.used)): c for row, c in constraint.terms}
        )

    def _leaf(self, cone: _Cone, strict: Sequence[bool]) -> _Leaf | None:
        for position, (constraint, form) in enumerate(zip(self.constraints, cone.forms, strict=True)):
            for direction in (1, -1) if constraint.kind == "eq" else (1,):
                rest = -direction * form
                if any(c < 0 for c in rest.coeffs()) or (rest.is_zero() and constraint.kind != "lt"):
                    continue
                if constraint.kind == "lt" or any(
                    all(known or not count for known, count in zip(strict, row, strict=True)) for row in rest.monoms()
                ):
                    return _Leaf(position, direction, fmpq(0), rest)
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
        """The two walls to compare: the longest edge, among the walls in which the constraints differ."""
        active = [k for k in range(len(cone.rays)) if any(form.degrees()[k] > 0 for form in cone.forms)]

        def length(pair: tuple[int, int]) -> tuple[fmpq, int]:
            u, v = (cone.rays[k] for k in pair)
            return sum(abs(fmpq(a, sum(u)) - fmpq(b, sum(v))) for a, b in zip(u, v, strict=True)), min(pair)

        return max(combinations(active, 2), key=length, default=None)

    def _search(self, cone: _Cone, strict: Sequence[bool], depth: int) -> _Cut | _Leaf:
        budget.check()
        if leaf := self._leaf(cone, strict):
            return leaf
        self.allowance -= 1
        pair = self._widest(cone)
        if self.allowance < 0 or depth > MAX_DEPTH or pair is None or self._has_solution_on_a_ray(cone):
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
        def factors(row: Exponents) -> list[Constraint]:
            return [wall for wall, count in zip(walls, row, strict=True) if wall.degrees for _ in range(count)]

        yield Product(fmpq(leaf.direction), [self.constraints[leaf.position]])
        yield from (Product(c, factors(row)) for row, c in terms_of(leaf.rest))
        yield from [Product(leaf.slack)] if leaf.slack else []

    def _proof(self, tree: _Cut | _Leaf, walls: Sequence[Constraint]) -> Theorem | None:
        budget.check()
        if isinstance(tree, _Leaf):
            return self.system.refutation(self._products(tree, walls))
        first, second = tree.pair

        def side(case: Constraint) -> Theorem | None:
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


def _size(system: System) -> int:
    degree = max((int(c.polynomial.total_degree()) for c in system.compound), default=0)
    is_homogeneous = all(len({sum(row) for row, _ in c.terms}) == 1 for c in system.compound)
    return comb(degree + len(system.used) - is_homogeneous, degree)


def by_subdivision(system: System, effort: int) -> Theorem | None:
    unsigned = [i for i in system.used if i not in system.signs]
    if (
        not 0 < len(system.used) <= 3 + min(effort, 2)
        or len(unsigned) > 1 + effort
        or _size(system) > MAX_TERMS[effort]
    ):
        return None
    if not unsigned:
        return _Subdivision(system, system.used, effort).refutation()
    i = unsigned[0]

    def side(case: Constraint) -> Theorem | None:
        extended = system.having([*system.constraints, case])
        return by_subdivision(extended if case.kind == "le" else extended.reflected(i), effort)

    return system.split(system.ring.gen(i), side)
