"""Remove roots by raising both sides of each inequality to a power."""

from collections.abc import Callable, Sequence
from math import comb, gcd
from typing import NamedTuple

from flint import fmpq_mpoly

from ...kernel.rules import Theorem
from ..engine import budget
from .relevance import relevant
from .simplify import ONE, evident_refutation, tidied
from .system import Constraint, Product, Refuter, System, coefficients

MAX_ROOTS = 5
MAX_TERMS = 100_000  # a bound on the terms of a power, before they are collected


class _Root(NamedTuple):
    generator: int
    degree: int
    equation: Constraint
    value: fmpq_mpoly  # of the generator to that degree


def _roots(system: System) -> list[_Root]:
    """The nonnegative generators with an equation x**n == value, the outermost first."""
    found = []
    for equation in (c for c in system.constraints if c.kind == "eq"):
        for i in sorted(equation.degrees, key=lambda i: -system.generators[i].depth):
            offset, *between, slope = coefficients(equation.polynomial, i)
            if i in system.signs and between and slope.is_constant() and not any(map(len, between)):
                found.append(_Root(i, len(between) + 1, equation, -offset / slope))
                break
    return sorted(found, key=lambda root: -system.generators[root.generator].depth)


def _lowered(system: System, constraint: Constraint, roots: Sequence[_Root]) -> Constraint:
    """The inequality with each power of a root that reaches its degree written out."""
    p, multiples = constraint.polynomial, []
    for root in roots:
        x, n = system.ring.gen(root.generator), root.degree
        parts = enumerate(coefficients(p, root.generator))
        lower = sum((part * x ** (k % n) * root.value ** (k // n) for k, part in parts), p * 0)
        if lower != p:
            multiples.append(Product((lower - p) / root.equation.polynomial, [root.equation]))
        p = lower
    if not multiples:
        return constraint
    return system.sum_of(constraint.kind, p, [Product(ONE, [constraint]), *multiples], constraint)


def _raised(system: System, gap: Constraint, small: Constraint, n: int) -> Constraint:
    """(small + gap)**n - small**n, where both are nonnegative."""
    p = (small.polynomial + gap.polynomial) ** n - small.polynomial**n
    terms = [Product(ONE * comb(n, k), [*[gap] * k, *[small] * (n - k)]) for k in range(1, n + 1)]
    return system.sum_of(gap.kind, p, terms, gap)


def _with_sign(
    system: System, p: fmpq_mpoly, then: Callable[[System, int, Constraint], Theorem | None]
) -> Theorem | None:
    """Go on with 0 <= p, or with 0 <= -p, or with each in turn."""
    for direction in (1, -1):
        if system.evident_kind(direction * p):
            return then(system, direction, system.evident(direction * p))
    return system.split(p, lambda inner, case: then(inner, 1 if case.kind == "le" else -1, case))


def _without(system: System, root: _Root, roots: Sequence[_Root], then: Refuter) -> Theorem | None:
    """Take the root out of one inequality after another."""
    budget.check(300)
    i, x = root.generator, system.ring.gen(root.generator)
    sign = system.signs[i]
    holders = [c for c in system.constraints if i in c.degrees and c not in (root.equation, sign) and c.kind != "ne"]
    if not holders:
        radicand = _lowered(system, _raised(system, sign, system.evident(x * 0), root.degree), [root])
        return then(relevant(tidied(system.having([*(c for c in system.constraints if i not in c.degrees), radicand]))))
    constraint = _lowered(system, holders[0], roots) if holders[0].kind != "eq" else holders[0]
    rest = system.having(c for c in system.constraints if c is not holders[0])
    powers = [(k, part) for k, part in enumerate(coefficients(constraint.polynomial, i)) if k and len(part)]
    if not powers:
        return _without(rest.having([*rest.constraints, constraint]), root, roots, then)
    if len(powers) > 1 or constraint.kind == "eq":
        return None
    [(k, slope)] = powers
    n, offset = root.degree // gcd(k, root.degree), constraint.polynomial - slope * x**k
    if max(len(offset), len(slope)) ** n > MAX_TERMS:
        return None

    def go_on(current: System, *new: Constraint) -> Theorem | None:
        return _without(current.having([*current.constraints, *new]), root, roots, then)

    def given_offset(current: System, direction: int, known: Constraint) -> Theorem | None:
        if direction > 0:  # the inequality then says next to nothing
            return go_on(current)
        return go_on(current, _lowered(current, _raised(current, constraint, known, n), roots))

    def given_slope(current: System, direction: int, known: Constraint) -> Theorem | None:
        if direction > 0:
            return _with_sign(current, -offset, lambda inner, side, case: given_offset(inner, -side, case))
        small = current.sum_of("le", -slope * x**k, [Product(ONE, [known, *[sign] * k])])
        large = current.sum_of(constraint.kind, offset, [Product(ONE, [constraint]), Product(ONE, [small])])
        return go_on(current, _lowered(current, _raised(current, constraint, small, n), roots), large)

    return _with_sign(rest, slope, given_slope)


def by_raising(system: System, then: Refuter) -> Theorem | None:
    """False, by `then` in each case that is left when the roots are gone. None if there are none."""
    if not 0 < len(_roots(system)) <= MAX_ROOTS:
        return None

    def step(current: System) -> Theorem | None:
        roots = _roots(current)
        return evident_refutation(current) or (_without(current, roots[0], roots, step) if roots else then(current))

    return step(system)
