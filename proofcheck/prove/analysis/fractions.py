"""Terms as quotients of polynomials, in which inverses and roots obey their defining equations."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.axioms import cos
from ...kernel.normal import expand, normal, without_squared_sizes
from ...kernel.polynomial import Polynomial, as_term
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, TRUE, Term, equal, make, number, times
from ..algebra.operations import unit
from ..engine import budget
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, conclude
from ..engine.linear import linear
from ..engine.monomials import coefficients
from ..engine.rows import Lemma
from ..engine.shapes import atoms, root_degree
from ..engine.signs import product_sign, sign
from .trigonometry import pythagoras

MAX_FACTORED = 400  # monomials
MAX_SIDE_CONDITION = 6  # monomials

_CANCEL = {"le": Lemma("cancel"), "lt": Lemma("cancel_strictly")}


class Cleared(NamedTuple):
    """A term equals the numerator over the product of the denominators, by a linear combination of the reasons."""

    numerator: Polynomial
    denominators: Counter[Term]
    reasons: list[Factors]

    @property
    def term(self) -> Term:
        return times(as_term(self.numerator), *((1 / base) ** count for base, count in self.denominators.items()))


class Quotient(NamedTuple):
    """A number times integer powers of irreducible polynomials."""

    coefficient: fmpq
    powers: dict[Term, int]

    @property
    def term(self) -> Term:
        return times(number(self.coefficient), *(base**count for base, count in self.powers.items()))


def _lowered(context: Context, atom: Term) -> tuple[int, Term, Theorem] | None:
    """n, a simpler term that the n-th power of the atom equals, and why."""
    if atom.op == "sin":
        return 2, 1 - cos(atom.args[0]) ** 2, pythagoras(atom.args[0])
    degree = root_degree(atom)
    if degree and (allowed := context.quick(atom.args[0] >= 0)):
        meaning = conclude(equal(atom**degree, atom.args[0]), axiom("root", atom.args[0], degree), allowed)
        return degree, atom.args[0], meaning
    return None


def _is_multiplied_out(base: Term, count: int) -> bool:
    """Whether the normal form expands this power. One that it keeps as an atom cancels no inverse."""
    return count <= 2 or base**count not in atoms(base**count)


def _cleared(context: Context, term: Term, lowering: bool) -> Cleared:
    p, outside, denominators, done = expand(term), ONE, Counter[Term](), set[Term]()
    reasons: list[Factors] = []
    while rest := [atom for atom in poly.atoms(p) if atom not in done and atom.op in ("inv", "pow", "sin")]:
        budget.check(15 * len(p))
        done.add(atom := max(rest, key=lambda atom: atom.depth))
        parts, base = coefficients(p, atom), atom.args[0]
        top = max(parts)
        if atom.op == "inv" and _is_multiplied_out(base, top - min(parts)) and context.quick(~equal(base, 0)):
            cleared = poly.add(poly.multiply(c, expand(base ** (top - k))) for k, c in parts.items())
            quotient = poly.add(
                poly.multiply(c, expand(atom**k * (atom * base) ** j)) for k, c in parts.items() for j in range(top - k)
            )
            reasons.append([unit(context, base), outside * as_term(quotient)])
            p, outside = without_squared_sizes(cleared), outside * atom**top
            denominators[base] += top
        elif lowering and top > 1 and (rule := _lowered(context, atom)):
            n, value, meaning = rule
            quotient = poly.add(
                poly.multiply(c, expand(atom ** (k - n * (j + 1)) * value**j))
                for k, c in parts.items()
                for j in range(k // n)
            )
            reasons.append([meaning, outside * as_term(quotient)])
            p = expand(as_term(p) - as_term(quotient) * (atom**n - value))
    return Cleared(p, denominators, reasons)


def cleared(context: Context, term: Term, always_lower: bool = False) -> Cleared:
    """The term over one denominator. Powers of roots and sines are lowered where that makes it no longer."""

    def shortest() -> Cleared:
        low = _cleared(context, term, lowering=True)
        if always_lower or len(low.reasons) == len(low.denominators) or not low.numerator:
            return low
        return min(low, _cleared(context, term, lowering=False), key=lambda option: len(option.numerator))

    return context.remember(("cleared", normal(term), always_lower), shortest)


def fraction(context: Context, term: Term, always_lower: bool = False) -> Quotient:
    budget.charge(150 + 1.5 * term.size)
    numerator, denominators, _ = cleared(context, term, always_lower)
    if len(numerator) > MAX_FACTORED:
        return Quotient(fmpq(1), {normal(term): 1})
    coefficient, factors = poly.factors(numerator)
    powers = Counter({as_term(factor): count for factor, count in factors})
    for denominator, count in denominators.items():
        degree, may_factor = root_degree(denominator), any(atom.op == "inv" for atom in atoms(denominator))
        if always_lower and degree and not count % degree and context.quick(denominator.args[0] > 0):
            denominator, count, may_factor = denominator.args[0], count // degree, True
        if may_factor:
            inner = fraction(context, denominator, always_lower)
            if inner.coefficient and all(context.quick(~equal(base, 0)) for base in inner.powers):
                coefficient /= inner.coefficient**count
                powers.subtract({base: count * power for base, power in inner.powers.items()})
                continue
        powers[denominator] -= count
    return Quotient(coefficient, {base: count for base, count in powers.items() if count and coefficient})


def identity(context: Context, left: Term, right: Term) -> Theorem | None:
    """left == right, if they are the same quotient."""
    if not expand(left - right):
        return TRIVIAL
    numerator, _, reasons = cleared(context, left - right)
    return None if numerator else combine(equal(left, right), *reasons)


def from_signs(context: Context, op: str, gap: Term, parts: Sequence[tuple[Term, int]] = ()) -> Theorem | None:
    """That `gap` is nonnegative ("le") or positive ("lt"), from evident signs over a common denominator.

    The parts are the factors of the numerator, which by default is taken whole.
    """
    numerator, denominators, reasons = quotient = cleared(context, gap)
    top, below = as_term(numerator), [(1 / base, count) for base, count in denominators.items()]
    factors = [*(parts or ([(top, 1)] if any(numerator) else [])), *below]
    whole = normal(make(op, 0, quotient.term))
    product = product_sign(context, factors) if factors and whole is not TRUE else None
    proof = TRIVIAL if whole is TRUE else product and linear(whole, [product])
    return proof and combine(make(op, 0, gap), proof, *reasons)


def by_common_denominator(context: Context, goal: Term) -> Theorem | None:
    """A side condition such as 1 - 1/x > 0."""
    gap = goal.args[1]
    if not 1 < len(expand(gap)) <= MAX_SIDE_CONDITION or not any(atom.op == "inv" for atom in atoms(gap)):
        return None
    return from_signs(context, goal.op, gap) if cleared(context, gap).denominators else None


def divided(context: Context, fact: Theorem, factor: Term, quotient: Term) -> Theorem | None:
    """0 <= quotient from the fact 0 <= factor * quotient, where the factor is evidently positive. Likewise for <."""
    op, gap = fact.conclusion.op, fact.conclusion.args[1]
    if normal(make(op, 0, quotient)) is fact.conclusion:
        return fact
    numerator, _, reasons = cleared(context, gap - factor * quotient)
    if numerator:
        return None
    product = combine(make(op, 0, factor * quotient), fact, *reasons)
    return _CANCEL[op](context.extend(product), factor, quotient)


def without_denominators(context: Context, equation: Theorem) -> Theorem:
    gap = equation.conclusion.args[0]
    numerator, denominators, _ = cleared(context, gap)
    below = times(*(base**count for base, count in denominators.items()))
    remainder, _, reasons = cleared(context, gap * below - as_term(numerator))
    if remainder or not denominators:
        return equation
    return combine(equal(as_term(numerator), 0), [equation, below], *reasons)


def without_signed_factors(context: Context, fact: Theorem) -> Theorem:
    """An inequality, divided by those of its factors that are evidently positive or negative."""
    whole = fraction(context, fact.conclusion.args[1])
    direction, signed, rest = 1, [], []
    for base, count in whole.powers.items():
        if (known := sign(context, base)) and known.kind == "lt":
            direction *= known.direction ** abs(count)
            signed.append((base, count) if count > 0 else (normal(1 / base), -count))
        else:
            rest.append(base**count)
    positive = product_sign(context, signed) if signed else None
    if not positive:
        return fact
    factor = times(number(direction), *(base**count for base, count in signed))
    return divided(context.extend(positive), fact, factor, times(number(direction * whole.coefficient), *rest)) or fact
