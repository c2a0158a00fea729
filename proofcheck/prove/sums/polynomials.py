"""Algebra on goals: tidy a guess, see how it depends on an atom, and use a fact to cancel that."""

from collections.abc import Callable, Set
from typing import NamedTuple

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.normal import expand, normal
from ...kernel.polynomial import Monomial, Polynomial, as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, TRUE, ZERO, Term, equal, substitute, times, total
from ..algebra.ring import Ring
from ..analysis.fractions import identity
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import Summand, by_identity
from ..engine.linear import linear
from ..engine.monomials import coefficients, grouped, slope, without_inverse_pairs
from ..engine.plausibility import has_samples, plausible
from ..engine.scope import memoised
from ..engine.shapes import atoms, comparison, constant, gap_of, opposite, relation, root_degree, whole_subterms
from ..engine.signs import product_sign, sign
from .attempts import directly

MAX_FACTORED = 30  # monomials


def lowered(monomial: Monomial, *factors: Term) -> Monomial:
    """The monomial, divided once by each of these atoms of it."""
    return tuple((base, left) for base, count in monomial if (left := count - (base in factors)))


def quotient(top: Term, bottom: Term) -> Term | None:
    """Of two polynomials, if it is one."""
    ring = Ring([*poly.atoms(expand(top)), *poly.atoms(expand(bottom))])
    whole, remainder = divmod(ring.of(expand(top)), ring.of(expand(bottom)))
    return normal(ring.term(whole)) if remainder.is_zero() else None


def _cancelled(monomial: Monomial) -> Term:
    factors = []
    for base, count in without_inverse_pairs(monomial).items():
        root, direction = (base.args[0], -1) if base.op == "inv" else (base, 1)
        if (degree := root_degree(root)) and count >= degree:
            factors.append(root.args[0] ** (direction * (count // degree)))
            count %= degree
        factors += [base] * count
    return times(*factors)


def _divided_out(p: Polynomial) -> Polynomial:
    """Cancel one polynomial denominator in the terms that have it, or in those that also share their other ones."""
    for atom in poly.atoms(p):
        if atom.op == "inv" and len(divisor := expand(atom.args[0])) > 1:
            own = set(poly.atoms(divisor))
            groups: dict[Monomial, Polynomial] = {}
            for monomial, coefficient in p.items():
                if atom in dict(monomial):
                    outside = tuple(factor for factor in monomial if factor[0] not in own)
                    groups.setdefault(outside, {})[tuple(f for f in monomial if f[0] in own)] = coefficient
            ring = Ring(poly.atoms(divisor))
            for outside, inside in groups.items():
                whole, remainder = divmod(ring.of(inside), ring.of(divisor))
                if remainder.is_zero():
                    removed = as_term(inside) * poly.monomial_term(outside)
                    return expand(as_term(p) - removed + ring.term(whole) * poly.monomial_term(lowered(outside, atom)))
    return p


def tidied(term: Term) -> Term:
    """The number with x/x cancelled and squared roots taken: a guess at an equal term, with no proof."""
    budget.check(50 * len(expand(term)) + len(expand(term)) ** 2 / 10)
    return _tidied(term)


@memoised()
def _tidied(term: Term) -> Term:
    p = expand(term)
    while True:
        if (following := _divided_out(p)) is p:
            following = expand(total(*(c * _cancelled(monomial) for monomial, c in p.items())))
        if following == p:
            return as_term(p)
        p = following


def put(term: Term, old: Term, new: Term) -> Term:
    """Substitute, where the new number need not be an integer even if the old one is."""
    if old.sort == new.sort or old.sort != INT:
        return normal(substitute(term, {old: new}))
    parts = coefficients(expand(term), old)
    return normal(total(*(as_term(coefficient) * new**power for power, coefficient in parts.items())))


def multiplied_out(term: Term, inverse: Term) -> tuple[Term, int]:
    """The number times the least power of a denominator that clears it, and that power."""
    parts = coefficients(expand(term), inverse)
    top = max(parts, default=0)
    return normal(total(*(as_term(part) * inverse.args[0] ** (top - k) for k, part in parts.items()))), top


def is_nested(term: Term, atom: Term) -> bool:
    return any(other is not atom and atom in whole_subterms(other) for other in atoms(term))


def power_in(monomial: Term, atom: Term) -> tuple[int, Term]:
    """The exponent of the atom, and the product of the other factors."""
    [(count, rest)] = coefficients(expand(monomial), atom).items()
    return count, as_term(rest)


def part_without(term: Term, names: Set[Term]) -> Term:
    """The monomials that mention none of the variables."""
    return as_term(grouped(expand(term), lambda atom: not names.isdisjoint(atom.free)).get((), {}))


def constant_slope(term: Term, atom: Term) -> fmpq:
    """The coefficient of an atom in which the term is linear, if it is a number, and else zero."""
    return constant(slope(term, atom) or ZERO) or fmpq(0)


def trend(context: Context, term: Term, atom: Term) -> int:
    """1 if the number seems to rise as the atom grows, -1 if it seems to fall, else 0."""
    if not is_nested(term, atom) and (coefficient := slope(term, atom)) and (known := sign(context, coefficient)):
        return known.direction
    larger = put(term, atom, atom + fmpq(1, 1_000))
    falls, rises = plausible(context, larger <= term), plausible(context, larger >= term)
    return rises - falls


def needs_upper_bound(context: Context, inequality: Term, atom: Term) -> bool:
    return trend(context, gap_of(inequality), atom) == -1


def kind_and_gap(formula: Term) -> tuple[str, Term]:
    """A normal comparison as its kind and the number that it compares with zero. That is 1 for other formulas."""
    shape = comparison(formula)
    return (shape[0], as_term(shape[1])) if shape else (formula.op, ONE)


class Reduction(NamedTuple):
    """A goal that suffices, with the way from its proof and the fact's to that of the original goal."""

    goal: Term
    back: Callable[[Theorem, Theorem], Theorem | None]


def subtracting(context: Context, goal: Term, fact: Term, scale: Term, weight: Term) -> Reduction | None:
    """The goal times a positive scale, less the fact times a weight that is nonnegative unless it is an equation."""
    (kind, p), (fact_kind, q) = kind_and_gap(goal), kind_and_gap(fact)
    if not {kind, fact_kind} <= {"le", "lt", "eq"} or (kind == "eq" and fact_kind != "eq"):
        return None
    scaling = sign(context, scale)
    if not scaling or scaling.kind != "lt":
        return None
    scale, weight = scaling.direction * scale, scaling.direction * weight
    strict = kind == fact_kind == "lt" and context.quick(weight > 0) is not None
    weighting = TRUE if fact_kind == "eq" else weight > 0 if strict else weight >= 0
    if not (context.quick(weighting) or (has_samples(context) and plausible(context, weighting))):
        return None
    remaining = relation("le" if strict else kind, scale * p - weight * q)

    def back(proof: Theorem, known: Theorem) -> Theorem | None:
        if not (weighted := directly(1)(context, weighting)):
            return None
        relations = [opposite(kind, p), scale > 0, relation(fact_kind, q), remaining]
        multiplier = -p if kind == "eq" else ONE  # the negation of an equation counts as a square
        summands: list[Summand] = [(ONE, ONE, [0, 1]), (multiplier, ONE, [3])]
        if fact_kind == "eq":
            summands.append((multiplier * weight, ONE, [2]))
        else:
            relations.append(weighting)
            summands.append((ONE, ONE, [2, 4]))
        return by_identity(goal, relations, summands, [scaling.theorem, weighted, proof, known])

    simpler = normal(relation(remaining.op, tidied(remaining.args[1])))
    if simpler is normal(remaining) or not plausible(context, equal(remaining.args[1], tidied(remaining.args[1]))):
        return Reduction(normal(remaining), back)

    def untidied(proof: Theorem, known: Theorem) -> Theorem | None:
        same = identity(context, remaining.args[1], tidied(remaining.args[1]))
        original = combine(remaining, proof, same) if same else directly(1)(context.extend(proof), remaining)
        return original and back(original, known)

    return Reduction(simpler, untidied)


def eliminating(context: Context, goal: Term, fact: Term, atom: Term) -> Reduction | None:
    """The goal without an atom in which, or in whose square, both it and the fact are linear."""
    wanted, available = slope(kind_and_gap(goal)[1], atom), slope(kind_and_gap(fact)[1], atom)
    if wanted is None and available is None and fact.op == "eq":
        wanted, available = slope(kind_and_gap(goal)[1], atom, 2), slope(kind_and_gap(fact)[1], atom, 2)
    if wanted is None or available is None:
        return None
    ring = Ring([*atoms(wanted), *atoms(available)])
    weight, scale = ring.of(expand(wanted)), ring.of(expand(available))
    common = weight.gcd(scale)
    return subtracting(context, goal, fact, ring.term(scale / common), ring.term(weight / common))


def by_factors(context: Context, goal: Term) -> Theorem | None:
    """A weak inequality, where it is a product of factors with evident signs and one that a given bounds."""
    kind, p = kind_and_gap(goal)
    if kind != "le" or len(expand(p)) > MAX_FACTORED:
        return None
    numerator, denominators = p, []
    for atom in atoms(p):
        if atom.op == "inv" and atom.args[0].op != "variable":  # givens are linear in quotients by a parameter
            numerator, power = multiplied_out(numerator, atom)
            denominators += [atom] * power
    factors = [(as_term(base), count) for base, count in poly.factors(expand(numerator))[1]]
    signed = product_sign(context, [*factors, *((atom, 1) for atom in denominators)]) if factors else None
    same = signed and identity(context, p, numerator * times(*denominators))
    return signed and same and linear(goal, [signed, same])
