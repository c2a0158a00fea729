"""Write a goal as one sum over the coordinates, exchanging that sum with those over time, and argue term by term."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.axioms import Sum, coordinate, floor, inner
from ...kernel.definitions import DEFINITIONS
from ...kernel.normal import expand, normal
from ...kernel.polynomial import Polynomial, as_term, monomial_term
from ...kernel.rules import Theorem, definition
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import DIMENSION, ONE, ZERO, Term, equal, number, substitute, times, total
from ..algebra.operations import inverse_cancels
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, conclude
from ..engine.instances import conjuncts, instances
from ..engine.monomials import grouped
from ..engine.plausibility import has_samples, plausible
from ..engine.rows import Lemma
from ..engine.scope import function
from ..engine.shapes import atoms, relation, root_degree
from ..engine.splitting import each_part
from ..logic.ranges import Attempt, at_effort, in_terms_of, nonnegative_sum, series, summation, throughout, within
from ..sums.polynomials import lowered, needs_upper_bound
from ..vectors.coordinates import has_a_coordinate, is_sum_over_coordinates
from .entries import with_equal_terms
from .gauges import as_size, is_over_coordinates


class Split(NamedTuple):
    """A term is the sum of `summand` over the coordinates, plus `rest`, by a linear combination of the `reasons`."""

    summand: Term
    rest: Term
    reasons: list[Factors]


def _over(i: Term, summand: Term) -> Term:
    return Sum(in_terms_of(summand, i), 1, DIMENSION)


def _exchanged(context: Context, atom: Term, i: Term) -> Split | None:
    whole = series(atom)
    t, inside = within(context, whole.low, whole.high)
    each = _split(inside, whole.at(t), i)
    if each.summand is ZERO:
        return None
    term = _over(i, each.summand) + each.rest
    same = with_equal_terms(context, whole, t, term, combine(equal(whole.body(t), term), TRIVIAL, *each.reasons))
    grid = function(INT, lambda s: function(REAL, lambda j: substitute(each.summand, {t: s, i: floor(j)})))
    law = Lemma("exchanged_sums").at(grid, whole.low, whole.high, 1, DIMENSION)
    summand, rest = (whole.of(in_terms_of(part, t)).term for part in each[:2])
    return same and Split(summand, rest, [same.theorem, law])


def _of_atom(context: Context, atom: Term, i: Term) -> Split | None:
    if atom.op == "inner":
        u, v = atom.args
        return Split(coordinate(u, i) * coordinate(v, i), ZERO, [axiom("coordinates", u, v)])
    if atom is DIMENSION:
        return Split(ONE, ZERO, [Lemma("count").sure(context, ONE, DIMENSION)])
    if atom.op in ("kl", "entropy"):
        meaning = _split(context, DEFINITIONS[atom.op].meaning(*atom.args), i)
        return meaning._replace(reasons=[*meaning.reasons, definition(atom.op, *atom.args)])
    if atom.op != "sum" or atom.sort == VECTOR:
        return None
    return Split(atom.args[0](i), ZERO, []) if is_over_coordinates(atom) else _exchanged(context, atom, i)


def _times(reason: Factors, weight: Term) -> list[Factors]:
    if isinstance(reason, Theorem):
        return [[part, weight] for part in conjuncts(reason) if part.conclusion.op == "eq"]
    return [[*reason, weight]]


def _split(context: Context, term: Term, i: Term) -> Split:
    """In each monomial one factor is taken apart, the dimension only if there is no other."""
    summands, rest, reasons = [], [], list[Factors]()
    for monomial, coefficient in expand(term).items():
        for atom, _ in sorted(monomial, key=lambda factor: factor[0] is DIMENSION):
            if found := _of_atom(context, atom, i):
                weight = monomial_term(lowered(monomial, atom), coefficient)
                summands.append(weight * found.summand)
                rest.append(weight * found.rest)
                reasons += [scaled for reason in found.reasons for scaled in _times(reason, weight)]
                break
        else:
            rest.append(monomial_term(monomial, coefficient))
    return Split(normal(total(ZERO, *summands)), normal(total(ZERO, *rest)), reasons)


def _shares(context: Context, goal: Term, i: Term) -> Iterator[Split]:
    """Ways to write 1 as a sum over the coordinates: by a given distribution, or in equal parts."""
    for fact in (*context.facts("eq"), *instances(context, goal)):
        if fact.conclusion.op == "eq" and fact.conclusion.args[0].sort == REAL:
            found = _split(context, fact.conclusion.args[0], i)
            if found.rest.op == "number" and found.rest is not ZERO and found.summand is not ZERO:
                yield Split(found.summand / -found.rest, ZERO, [fact, *found.reasons])
    cancelled = inverse_cancels(DIMENSION, has_a_coordinate())
    yield Split(1 / DIMENSION, ZERO, [[Lemma("count").sure(context, ONE, DIMENSION), 1 / DIMENSION], cancelled])


def _gathered(context: Context, summand: Term, i: Term) -> Term:
    """The sum over i, with inner products for the sums that are those."""
    parts = []
    for moving, weight in grouped(expand(summand), lambda atom: i in atom.free).items():
        factors = [atom for atom, count in moving for _ in range(count)]
        match factors:
            case [u, v] if u.op == v.op == "coordinate" and u.args[1] is v.args[1] is i:
                part = inner(u.args[0], v.args[0])
            case [atom] if atom.op == "sum" and all(i not in end.free for end in atom.args[1:]):
                t, inside = within(context, *atom.args[1:])
                part = series(atom).of(in_terms_of(_gathered(inside, atom.args[0](t), i), t)).term
            case _:
                part = _over(i, monomial_term(moving)) if moving else DIMENSION
        parts.append(as_term(weight) * part)
    return normal(total(ZERO, *parts))


def by_roots_of_summands(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A sum of square roots by Cauchy and Schwarz, after which the radicands add up to norms."""
    i = context.variable("summand", INT)
    for atom in filter(is_sum_over_coordinates, atoms(goal)):
        root = series(atom).at(i)
        if root_degree(root) != 2 or not needs_upper_bound(context, goal, atom):
            continue
        radicand = root.args[0]
        whole = _gathered(context, radicand, i)
        each = throughout(context, in_terms_of(radicand >= 0, i), ONE, DIMENSION, at_effort(effort))
        bound = (DIMENSION * whole) ** fmpq(1, 2)
        if each and (rest := context.prove(substitute(goal, {atom: bound}), effort)):
            same = combine(equal(_over(i, radicand), whole), TRIVIAL, *_split(context, whole, i).reasons)
            law = Lemma("sum_of_roots").at(function(INT, in_terms_of(radicand, i)), whole)
            return context.extend(conclude(atom <= bound, law, each, same), rest).prove(goal, effort)
    return None


def _two_factors(context: Context, p: Polynomial, i: Term) -> tuple[Term, Term] | None:
    """The polynomial as a product of two sums over the coordinates."""
    constant_factor, found = poly.factors(p)
    factors = [as_term(factor) for factor, count in found for _ in range(count)]
    sums = [x for x in factors if (parts := _split(context, x, i)).rest is ZERO and parts.summand is not ZERO]
    if len(sums) != 2:
        return None
    weight = times(number(constant_factor), *(x for x in factors if x not in sums))
    is_signed = plausible(context, sums[1] >= 0) and (next(iter(expand(sums[1]).values())) > 0 or has_samples(context))
    side = 1 if is_signed else -1
    return normal(side * weight * sums[0]), normal(side * sums[1])


def by_cauchy_schwarz(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """The square of one sum against the product of two, whose terms are compared."""
    i, p = context.variable("summand", INT), expand(goal.args[1])
    for monomial, c in p.items() if goal.op == "le" and len(p) > 1 else ():
        if c < 0 and len(monomial) == 1 and monomial[0][1] == 2:
            others = {other: weight / -c for other, weight in p.items() if other != monomial}
            if not (factors := _two_factors(context, others, i)):
                continue
            terms = (*factors, monomial[0][0])
            X, Y, Z = parts = [_split(context, term, i) for term in terms]
            claim = in_terms_of((X.summand >= 0) & (Y.summand >= 0) & (Z.summand**2 <= X.summand * Y.summand), i)

            def each(inside: Context, formula: Term) -> Theorem | None:
                return each_part(formula, partial(attempt, inside)) if formula.op == "and" else attempt(inside, formula)

            if Z.rest is ZERO and (premise := throughout(context, claim, ONE, DIMENSION, each)):
                same = [
                    combine(equal(_over(i, x.summand), term), TRIVIAL, *x.reasons)
                    for x, term in zip(parts, terms, strict=True)
                ]
                bodies = (function(INT, in_terms_of(x.summand, i)) for x in parts)
                return conclude(goal, Lemma("cauchy_schwarz_of_coordinates").at(*bodies, *terms), premise, *same)
    return None


def by_summands(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """What is not a sum over the coordinates has the right sign, or else is shared among them."""
    i = context.variable("summand", INT)
    summand, rest, reasons = _split(context, goal.args[1], i)
    if summand is ZERO:
        return None

    def summed(term: Term) -> Theorem | None:
        return nonnegative_sum(context, summation(in_terms_of(term, i), ONE, DIMENSION), attempt)

    left = context.quick(relation(goal.op, rest))
    if not left and any(map(as_size, atoms(rest))) and plausible(context, relation(goal.op, rest)):
        left = context.prove(relation(goal.op, rest), 0) if len(expand(rest)) > 1 else None
    if left and (proof := summed(summand)):
        return combine(goal, proof, left, *reasons)
    for share in _shares(context, goal, i) if rest is not ZERO and goal.op == "le" else ():
        if proof := summed(summand + share.summand * rest):
            return combine(goal, proof, *reasons, *(x for reason in share.reasons for x in _times(reason, rest)))
    return None
