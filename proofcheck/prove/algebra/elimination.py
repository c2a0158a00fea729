"""Remove generators: clear denominators, solve equations, and trade bounded generators for nonnegative ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import comb, prod

from ...kernel.polynomial import UNIT
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import REAL
from ...kernel.terms import Term, equal, number
from ..engine import budget
from ..engine.derive import TRIVIAL, congruence
from ..engine.scope import fresh
from .integers import rounded
from .operations import inverse_cancels
from .relevance import without_idle
from .simplify import positivity, strict_sign, tidied
from .system import Constraint, Product, Slack, System, coefficients

MAX_TERMS = 3_000  # in a constraint after a substitution
MANY = 10  # constraints, among which most are likely to be irrelevant
MAX_GROWTH = 40  # terms that one substitution may then add
MAX_INVERTED = 200  # degree of a generator that is replaced by a quotient


def _substituted(system: System, constraint: Constraint, equation: Constraint, i: int, slope: Constraint) -> Constraint:
    """The constraint without generator i, multiplied through by the slope: positive ("lt") or nonzero ("ne")."""
    p, (offset, actual) = constraint.polynomial, coefficients(equation.polynomial, i)
    c, value = slope.polynomial, -offset if actual == slope.polynomial else offset
    degree = constraint.degrees[i]
    degree += degree % 2 if slope.kind == "ne" else 0
    result = sum((part * value**k * c ** (degree - k) for k, part in enumerate(coefficients(p, i))), p * 0)
    powers = [slope] * (degree // 2 if slope.kind == "ne" else degree)

    def identity(negated: Constraint) -> list[Product]:
        scaled = c**degree * p
        multiple = (scaled - result) / equation.polynomial
        if constraint.kind == "eq":
            return [
                Product(UNIT, [negated]),
                Product(-result * c**degree, [constraint]),
                Product(result * multiple, [equation]),
            ]
        if constraint.kind == "ne":
            return [
                Product(UNIT, [constraint, *powers, *powers]),
                Product(-scaled, [negated]),
                Product(-scaled * multiple, [equation]),
            ]
        return [Product(UNIT, [negated]), Product(UNIT, [constraint, *powers]), Product(-multiple, [equation])]

    return system.derived(constraint.kind, result, identity, constraint)


def _slope(system: System, equation: Constraint, i: int) -> Constraint | None:
    """That the coefficient of generator i in the equation, or its negative, is positive or at least nonzero."""
    c = equation.polynomial.derivative(i)
    if signed := strict_sign(system, c):
        return signed[1]
    return next((known for known in system.constraints if known.kind == "ne" and known.polynomial in (c, -c)), None)


def _solved(system: System, equation: Constraint, i: int) -> System | None:
    """The system without generator i, in which the equation is linear; None unless its coefficient is nonzero."""
    budget.check(200)
    if equation.degrees.get(i) != 1 or not (slope := _slope(system, equation, i)):
        return None
    others = [constraint for constraint in system.constraints if constraint is not equation]
    length = len({row for part in coefficients(equation.polynomial, i) for row in part.monoms()})
    if any(comb(c.degrees.get(i, 0) + length - 1, length - 1) > 2 * MAX_TERMS for c in others):
        return None
    new = {c: _substituted(system, c, equation, i, slope) for c in others if i in c.degrees}
    if any(len(constraint.polynomial) > MAX_TERMS for constraint in new.values()):
        return None
    growth = sum(len(after.polynomial) - len(before.polynomial) for before, after in new.items())
    if len(system.compound) > MANY and growth > MAX_GROWTH:
        return None
    return tidied(system.having(new.get(constraint, constraint) for constraint in others), set(new.values()))


def _repeatedly(system: System, step: Callable[[System], Iterator[System | None]]) -> System:
    while following := next(filter(None, step(system)), None):
        system = following
    return system


def _meant_to_be_solved(system: System) -> Iterator[System | None]:
    """Inverses, the outermost first, and the atoms that equations between vectors determine."""
    atoms = system.generators
    options = [(c, c.solves) for c in system.constraints if c.kind == "eq" and c.solves is not None]
    for equation, i in sorted(options, key=lambda option: (atoms[option[1]].op != "inner", -atoms[option[1]].depth)):
        yield _solved(system, equation, i)


def without_denominators(system: System) -> System:
    return without_idle(rounded(tidied(_repeatedly(system, _meant_to_be_solved))))


def _cost(system: System, equation: Constraint, i: int) -> tuple[object, ...]:
    slope = equation.polynomial.derivative(i)
    others = [c for c in system.constraints if c is not equation and i in c.degrees]
    value = slope * system.ring.gen(i) - equation.polynomial
    keeps_sign = i not in system.signs or any(
        system.evident_kind(d * value) and system.evident_kind(d * slope) for d in (1, -1)
    )
    is_piece = system.generators[i].op in ("abs", "min", "max", "if") and slope.is_constant()
    return (
        not is_piece,
        not keeps_sign,
        len(slope),
        slope.total_degree(),
        max((c.degrees[i] for c in others), default=0),
        len(others),
    )


def _linear_equations(system: System) -> Iterator[System | None]:
    options = [
        (equation, i)
        for equation in system.constraints
        if equation.kind == "eq"
        for i, degree in equation.degrees.items()
        # Inner products stay, as squares of vectors are made of them.
        if degree == 1 and (system.generators[i].op != "inner" or not _has_cross_products(system))
    ]
    for equation, i in sorted(options, key=lambda option: _cost(system, *option)):
        yield _solved(system, equation, i)


def _has_cross_products(system: System) -> bool:
    """Whether the inner product of two different vectors occurs."""
    present = (system.generators[i] for constraint in system.constraints for i in constraint.degrees)
    return any(term.op == "inner" and term.args[0] is not term.args[1] for term in present)


def without_equations(system: System) -> System:
    """Solve every equation that is linear in some generator."""
    return without_idle(rounded(_repeatedly(system, _linear_equations)))


def _with_slack(system: System, bound: Constraint, i: int, *divisors: Constraint) -> System | None:
    """Replace generator i by a new one that stands for `bound`, over the positive divisor if there is one."""
    if len(system.generators) == system.ring.nvars():
        return None
    name, slack = fresh("s", REAL), system.ring.gen(len(system.generators))
    generators = (*system.generators, name)
    p = prod((divisor.polynomial for divisor in divisors), start=slack) - bound.polynomial

    def witness() -> tuple[Term, Theorem]:
        if not divisors:
            return bound.term, TRIVIAL
        d = divisors[0].term
        unit = inverse_cancels(d, divisors[0].theorem)
        return bound.term / d, congruence(lambda one: one * bound.term, d / d, number(1), unit)

    equation: Constraint = Constraint("eq", p, generators, lambda: assume(equal(equation.term, 0)))
    system = replace(system, generators=generators, slacks=(*system.slacks, Slack(name, equation, witness)))
    sign = system.derived(
        bound.kind,
        slack,
        lambda negated: [Product(UNIT, [negated, *divisors]), Product(UNIT, [bound]), Product(UNIT, [equation])],
    )
    return _solved(system.having([*system.constraints, sign, equation]), equation, i)


def _bounds(system: System) -> Iterator[System | None]:
    """Use up one inequality that bounds a generator: x >= a becomes x = a + s, and 0 < x <= a becomes x = a/(1 + s)."""
    signs, vectors = set(system.signs.values()), _has_cross_products(system)
    bounds = [c for c in system.constraints if c.kind in ("le", "lt") and c not in signs and not c.is_goal]
    numbers = {i for c in system.constraints if c.kind == "eq" and len(c.degrees) == 1 for i in c.degrees}
    options = [
        (bound, i, coefficients(bound.polynomial, i))
        for bound in sorted(bounds, key=lambda bound: (len(bound.polynomial), bound.polynomial.total_degree()))
        for i, degree in bound.degrees.items()
        if degree == 1 and i not in numbers and not (vectors and system.generators[i].op == "inner")
    ]
    for bound, i, (offset, slope) in options:
        if i not in system.signs or (system.evident_kind(-offset) and system.evident_kind(slope)):
            yield _with_slack(system, bound, i)
    for bound, i, (offset, slope) in options:
        if max(c.degrees.get(i, 0) for c in system.constraints) > MAX_INVERTED:
            continue
        if i in system.signs and system.evident_kind(offset) and positivity(system, -slope, factorise=False):
            if system.signs[i].kind == "lt":
                yield _with_slack(system, bound, i, system.signs[i])
            elif bound.kind == "lt":
                yield _with_slack(system, system.signs[i], i, bound)


def in_slack_variables(system: System) -> System:
    """The system in variables that range over the whole positive orthant, as far as that can be done."""
    return system if len(system.compound) > 2 * MANY else without_idle(_repeatedly(system, _bounds))
