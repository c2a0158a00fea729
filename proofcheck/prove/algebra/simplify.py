"""Make constraints smaller: divide out factors of known sign, and drop those that cannot matter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from math import prod

from flint import fmpq, fmpq_mpoly

from ...kernel.polynomial import UNIT
from ...kernel.rules import Theorem
from ..engine import budget
from .system import Constraint, Product, System, terms_of

MAX_FACTORED = 400  # monomials


def content(p: fmpq_mpoly) -> fmpq:
    return reduce(fmpq.gcd, p.coeffs(), fmpq(0)) or UNIT


def positivity(system: System, p: fmpq_mpoly, factorise: bool = True) -> Constraint | None:
    """0 < p, if that is evident term by term, is a constraint up to evident terms, or holds factor by factor."""
    if system.evident_kind(p) == "lt":
        return system.evident(p)
    cells = dict(terms_of(p))
    for known in system.constraints:
        if known.kind in ("le", "lt") and not known.is_goal and 0 < len(known.polynomial) <= len(cells) + 1:
            row, coefficient = known.telling_term
            ratio = cells.get(row, 0) / coefficient
            kind = system.evident_kind(rest := p - ratio * known.polynomial) if ratio > 0 else None
            if kind and "lt" in (kind, known.kind):
                return system.sum_of("lt", p, [Product(ratio, [known]), *system.evident_products(rest)])
    if not factorise or p.total_degree() < 2 or len(p) > MAX_FACTORED:
        return None
    lead, factors = p.factor()
    known_factors: list[Constraint] = []
    for factor, count in factors:
        if not (signed := strict_sign(system, factor, factorise=False)):
            return None
        lead *= signed[0] ** int(count)
        known_factors += [signed[1]] * int(count)
    if lead < 0:
        return None
    return system.sum_of("lt", p, [Product(lead, known_factors)])


def strict_sign(system: System, p: fmpq_mpoly, factorise: bool = True) -> tuple[int, Constraint] | None:
    """(direction, 0 < direction * p)."""
    for direction in (1, -1):
        if known := positivity(system, direction * p, factorise):
            return direction, known
    return None


def _divided(system: System, constraint: Constraint, powers: Sequence[Constraint]) -> Constraint:
    """The constraint divided by the product of these positive factors of it."""
    p, d = constraint.polynomial, prod((factor.polynomial for factor in powers), start=system.ring.constant(1))
    quotient = p / d

    def identity(negated: Constraint) -> list[Product]:
        if constraint.kind == "eq":
            return [Product(UNIT, [negated, *powers]), Product(-quotient, [constraint])]
        if constraint.kind == "ne":
            return [Product(UNIT, [constraint]), Product(-p * d, [negated])]
        return [Product(UNIT, [negated, *powers]), Product(UNIT, [constraint])]

    return system.derived(constraint.kind, quotient, identity, constraint)


def _without_square(system: System, constraint: Constraint, factor: fmpq_mpoly, count: int) -> list[Constraint]:
    """A strict inequality without an even power of a factor, and that the factor is not zero."""
    p, root = constraint.polynomial, factor ** (count // 2)
    given = Product(UNIT, [constraint])
    return [
        system.derived("lt", p / root**2, lambda negated: [Product(UNIT, [negated], root), given], constraint),
        system.derived("ne", factor, lambda negated: [Product(-p / factor, [negated]), given]),
    ]


def _without_factor(system: System, constraint: Constraint, g: fmpq_mpoly) -> list[Constraint] | None:
    """An inequality without a factor that is evidently nonnegative, and whatever else it takes to say the same."""
    quotient, given = constraint.polynomial / g, Product(UNIT, [constraint])
    if constraint.kind == "lt":
        rest = system.derived("lt", quotient, lambda negated: [*system.evident_products(g, negated), given], constraint)
        return [rest, system.derived("lt", g, lambda negated: [Product(UNIT, [negated, rest]), given])]
    if not system.evident_kind(g + quotient):
        return None

    def identity(negated: Constraint) -> list[Product]:  # as in (x - y)(x + y) >= 0: were x < y, then x + y > 0
        return [*system.evident_products(g + quotient, negated), Product(UNIT, [negated, negated]), given]

    return [system.derived("le", quotient, identity, constraint)]


def _root_of_zero(system: System, equation: Constraint, base: fmpq_mpoly) -> Constraint:
    """base == 0, where the equation has the same factors."""
    p, count = equation.polynomial, int(equation.polynomial.total_degree())
    return system.derived(
        "eq",
        base,
        lambda negated: [Product(UNIT, [negated] * count), Product(-(base ** (2 * count)) / p, [equation])],
        equation,
    )


def _is_plainly_irreducible(p: fmpq_mpoly) -> bool:
    """Whether it is m*x + r, where no generator of the monomial m divides r. Factoring is slow to see this."""
    linear = (i for i, degree in enumerate(p.degrees()) if degree == 1)
    return p.term_content().is_constant() and any(len(p.derivative(i)) == 1 for i in linear)


def _reduced(system: System, constraint: Constraint) -> list[Constraint]:
    """The constraint with coprime integer coefficients and without factors of known sign; then what these add."""
    budget.charge(13 * len(constraint.polynomial))
    p = constraint.polynomial
    if p.is_constant():
        return [constraint]
    if (common := content(p)) != 1:  # both have the same normal form, and so the same theorem
        constraint = replace(constraint, polynomial=p / common)
    if p.total_degree() < 2 or _is_plainly_irreducible(p):
        return [constraint]
    factors = (p if len(p) <= MAX_FACTORED else p.term_content()).factor()[1]
    if len(factors) == 1 and factors[0][1] == 1 and len(p) <= MAX_FACTORED:
        return [constraint]
    others, extra = system.having(other for other in system.constraints if other.polynomial != p), []
    signs = [(factor, int(count), strict_sign(others, factor, factorise=False)) for factor, count in factors]
    if positive := [signed[1] for _, count, signed in signs if signed for _ in range(count)]:
        constraint = _divided(system, constraint, positive)
    for factor, count in ((factor, count) for factor, count, signed in signs if not signed):
        if constraint.kind == "eq" and count > 1:
            constraint = _root_of_zero(system, constraint, constraint.polynomial / factor ** (count - 1))
        if constraint.kind == "lt" and count > 1:
            constraint, nonzero = _without_square(system, constraint, factor, count)
            count %= 2
            if not count:
                extra.append(nonzero)
        is_proper = constraint.polynomial.total_degree() > factor.total_degree()
        if count == 1 and constraint.kind in ("le", "lt") and is_proper:
            g = next((g for g in (factor, -factor) if system.evident_kind(g)), None)
            if g is not None and (parts := _without_factor(system, constraint, g)):
                constraint, extra = parts[0], extra + parts[1:]
    return [constraint, *extra]


def evident_refutation(system: System) -> Theorem | None:
    """False, if one constraint is false term by term."""
    for constraint in system.constraints:
        p, kind = constraint.polynomial, constraint.kind
        if kind == "ne":
            if p.is_zero():
                return system.refutation([Product(UNIT, [constraint])])
            continue
        for direction in (1, -1) if kind == "eq" else (1,):
            if (evident := system.evident_kind(-direction * p)) and "lt" in (evident, kind):
                return system.refutation(
                    [Product(fmpq(direction), [constraint]), *system.evident_products(-direction * p)]
                )
    return None


def _informative(system: System) -> Iterator[Constraint]:
    """The constraints without repeats, and without those that the generators' signs imply."""
    signs, seen = set(system.signs.values()), set()
    for constraint in sorted(system.constraints, key=lambda c: (not c.is_goal, c.kind != "lt", c not in signs)):
        p, kind = constraint.polynomial, constraint.kind
        key = str(-p if kind in ("eq", "ne") and len(p) and p.coefficient(0) < 0 else p)
        if (kind, key) in seen or (kind == "le" and ("lt", key) in seen) or (kind == "eq" and p.is_zero()):
            continue
        seen.add((kind, key))
        evident = system.evident_kind(p) if constraint not in signs and not constraint.is_goal else None
        if kind == "ne" and "lt" in (evident, system.evident_kind(-p)):
            continue
        if kind in ("eq", "ne") or evident not in ("lt", kind):
            yield constraint


def _sharpened(system: System, weak: Constraint, other: Constraint) -> Constraint | None:
    """What 0 <= p comes to beside 0 <= -p or p != 0."""
    p = weak.polynomial
    if other.kind == "le" and other.polynomial == -p:
        return system.derived("eq", p, lambda negated: [Product(UNIT, [negated]), Product(UNIT, [weak, other])])
    if other.kind == "ne" and other.polynomial in (p, -p):
        return system.derived("lt", p, lambda negated: [Product(UNIT, [other]), Product(UNIT, [weak, negated])], weak)
    return None


def tidied(system: System, changed: set[Constraint] | None = None) -> System:
    """The system with the changed constraints (or all) reduced, and the uninformative ones gone."""
    constraints: list[Constraint] = []
    for constraint in system.constraints:
        budget.check(28)
        constraints += _reduced(system, constraint) if changed is None or constraint in changed else [constraint]
    new = set(constraints) if changed is None else changed | set(constraints).difference(system.constraints)
    for weak, other in product([c for c in constraints if c.kind == "le" and c.degrees], tuple(constraints)):
        if (weak in new or other in new) and not other.is_goal and (sharp := _sharpened(system, weak, other)):
            constraints.append(sharp)
    result = system.having(_informative(system.having(constraints)))
    learnt = any(
        sign.kind == "lt" and (i not in system.signs or system.signs[i].kind == "le")
        for i, sign in result.signs.items()
    )
    return tidied(result) if learnt else result
