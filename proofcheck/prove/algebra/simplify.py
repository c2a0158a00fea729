"""Make constraints smaller: divide out factors of known sign, and drop those that cannot matter."""

from collections.abc import Iterator

from flint import fmpq, fmpq_mpoly

from ...kernel.rules import Theorem
from .. import budget
from .system import Constraint, Product, System

MAX_FACTORED = 400  # monomials
ONE = fmpq(1)


def content(p: fmpq_mpoly) -> fmpq:
    result = fmpq(0)
    for coefficient in p.coeffs():
        result = result.gcd(coefficient)
    return result or ONE


def positivity(system: System, p: fmpq_mpoly, factorise: bool = True) -> Constraint | None:
    """0 < p, if that is evident term by term, is a constraint up to evident terms, or holds factor by factor."""
    if system.evident_kind(p) == "lt":
        return system.evident(p)
    for known in system.constraints:
        if known.kind in ("le", "lt") and 0 < len(known.polynomial) <= len(p) + 1 and not known.is_goal:
            row, coefficient = next((term for term in known.terms if term[1] < 0 and any(term[0])), known.terms[0])
            ratio = p[row] / coefficient
            rest = p - ratio * known.polynomial
            if ratio > 0 and (kind := system.evident_kind(rest)) and "lt" in (kind, known.kind):
                products = [Product(ratio, [known]), *system.evident_products(rest)]
                return system.derived("lt", p, lambda negated, products=products: [Product(ONE, [negated]), *products])  # type: ignore[misc]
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
    return system.derived("lt", p, lambda negated: [Product(ONE, [negated]), Product(lead, known_factors)])


def strict_sign(system: System, p: fmpq_mpoly, factorise: bool = True) -> tuple[int, Constraint] | None:
    """(direction, 0 < direction * p)."""
    for direction in (1, -1):
        if known := positivity(system, direction * p, factorise):
            return direction, known
    return None


def divided(system: System, constraint: Constraint, positive: Constraint, count: int = 1) -> Constraint:
    """The constraint divided by a power of a positive factor of it."""
    p, d = constraint.polynomial, positive.polynomial**count
    quotient, powers = p / d, [positive] * count

    def identity(negated: Constraint) -> list[Product]:
        if constraint.kind == "eq":
            return [Product(ONE, [negated, *powers]), Product(-quotient, [constraint])]
        if constraint.kind == "ne":
            return [Product(ONE, [constraint]), Product(-p * d, [negated])]
        return [Product(ONE, [negated, *powers]), Product(ONE, [constraint])]

    return system.derived(constraint.kind, quotient, identity, constraint)


def _without_factor(system: System, constraint: Constraint, factor: fmpq_mpoly, count: int) -> Constraint | None:
    """The constraint without a factor that is nonnegative, where that loses nothing that matters."""
    p = constraint.polynomial
    if constraint.kind == "lt" and count > 1:
        root = factor ** (count // 2)
        return system.derived(
            "lt", p / root**2, lambda negated: [Product(ONE, [negated], root), Product(ONE, [constraint])], constraint
        )
    for direction in (1, -1) if count == 1 and constraint.kind in ("le", "lt") else ():
        g = direction * factor
        if not system.evident_kind(g):
            continue
        quotient = p / g
        if constraint.kind == "lt":
            return system.derived(
                "lt",
                quotient,
                lambda negated: [*system.evident_products(g, negated), Product(ONE, [constraint])],
                constraint,
            )
        if system.evident_kind(g + quotient):  # as in (x - y)(x + y) >= 0: were x < y, then x + y > 0
            return system.derived(
                "le",
                quotient,
                lambda negated: [
                    *system.evident_products(g + quotient, negated),
                    Product(ONE, [negated, negated]),
                    Product(ONE, [constraint]),
                ],
                constraint,
            )
    return None


def reduced(system: System, constraint: Constraint) -> Constraint:
    """The constraint with coprime integer coefficients, and without factors of known sign."""
    p = constraint.polynomial
    if p.is_constant():
        return constraint
    if (common := content(p)) != 1:
        unit = system.evident(p * 0 + common)
        constraint = divided(system, constraint, unit)
    if p.total_degree() < 2 or len(p) > MAX_FACTORED:
        return constraint
    factors = p.factor()[1]
    if len(factors) == 1 and factors[0][1] == 1:
        return constraint
    others = system.having(other for other in system.constraints if other.polynomial != p)
    for factor, count in factors:
        if signed := strict_sign(others, factor, factorise=False):
            constraint = divided(system, constraint, signed[1], int(count))
        elif constraint.polynomial.total_degree() > factor.total_degree():
            constraint = _without_factor(system, constraint, factor, int(count)) or constraint
    return constraint


def evident_refutation(system: System) -> Theorem | None:
    """False, if one constraint is false term by term."""
    for constraint in system.constraints:
        p, kind = constraint.polynomial, constraint.kind
        if kind == "ne":
            if p.is_zero():
                return system.refutation([Product(ONE, [constraint])])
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


def tidied(system: System, changed: set[Constraint] | None = None) -> System:
    """The system with the changed constraints (or all) reduced, and the uninformative ones gone."""
    constraints = list(system.constraints)
    for position, constraint in enumerate(constraints):
        budget.check()
        if changed is None or constraint in changed:
            constraints[position] = reduced(system, constraint)
    return system.having(_informative(system.having(constraints)))


def _linked(system: System, i: int) -> list[object]:
    """Inner products constrain each other through the vectors that they share."""
    term = system.generators[i]
    return [i, *term.args] if term.op == "inner" else [i]


def _is_escape(system: System, i: int, holders: list[Constraint]) -> bool:
    """Whether moving one generator far enough in one direction meets every constraint in which it occurs."""
    if system.generators[i].op == "inner" or any(c.is_goal or c.degrees[i] > 1 for c in holders):
        return False
    slopes = [c.polynomial.derivative(i) for c in holders]
    if any(c.kind == "eq" for c in holders):
        return len(holders) == 1 and strict_sign(system, slopes[0], factorise=False) is not None
    slopes = [slope for c, slope in zip(holders, slopes, strict=True) if c.kind != "ne"]
    return any(all(system.evident_kind(direction * slope) == "lt" for slope in slopes) for direction in (1, -1))


def relevant(system: System) -> System:
    """The system without constraints that can be met whatever the others say, or that are cut off from the goal."""
    constraints = list(system.constraints)
    while True:
        holders: dict[int, list[Constraint]] = {}
        for constraint in constraints:
            for i in constraint.degrees:
                holders.setdefault(i, []).append(constraint)
        idle = {c for i, holding in holders.items() if _is_escape(system, i, holding) for c in holding}
        if not idle:
            break
        constraints = [constraint for constraint in constraints if constraint not in idle]
    kept = {constraint for constraint in constraints if constraint.is_goal and constraint.degrees}
    if not kept:
        return system.having(constraints)
    while True:
        reached = {key for constraint in kept for i in constraint.degrees for key in _linked(system, i)}
        near = {c for c in constraints if any(key in reached for i in c.degrees for key in _linked(system, i))}
        if near == kept:
            return system.having(constraint for constraint in constraints if constraint in kept)
        kept = near
