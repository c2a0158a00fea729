"""Recombine a goal's sums into one, and argue term by term."""

from ...kernel import polynomial as poly
from ...kernel.normal import expand, normal
from ...kernel.polynomial import Polynomial, as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.plausibility import has_samples, plausible
from ..engine.shapes import is_vector_equation, relation
from ..logic.ranges import Attempt, Series, nonnegative_sum, summation, zero_sum
from .polynomials import kind_and_gap, lowered


def recombined(p: Polynomial, low: Term, high: Term) -> tuple[Series, Polynomial]:
    """`p` as one sum over this range, and the rest."""
    weighted, rest = [], {}
    for monomial, coefficient in p.items():
        sums = [base for base, _ in monomial if base.op == "sum" and base.args[1:] == (low, high)]
        if sums:
            chosen = max(sums, key=lambda atom: (atom.sort == VECTOR, atom.depth))
            weighted.append((monomial_term(lowered(monomial, chosen), coefficient), chosen.args[0]))
        else:
            rest[monomial] = coefficient
    return summation(lambda t: total(*(weight * body(t) for weight, body in weighted)), low, high), rest


def ranges_of(p: Polynomial) -> list[tuple[Term, Term]]:
    return list(dict.fromkeys((atom.args[1], atom.args[2]) for atom in poly.atoms(p) if atom.op == "sum"))


def by_terms(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    if is_vector_equation(goal):
        if not (ranges := ranges_of(p := expand(goal.args[0]))):
            return None
        whole, rest = recombined(p, *ranges[0])
        return None if rest else zero_sum(context, whole, attempt)
    kind, term = kind_and_gap(goal)
    summing = zero_sum if kind == "eq" else nonnegative_sum
    for low, high in ranges_of(expand(term)):
        whole, rest = recombined(expand(term), low, high)
        remainder = as_term(rest)
        if kind == "eq" and len(rest) == 1 and ranges_of(rest) and not has_samples(context):
            continue  # two sums are rarely equal by both being zero
        summed = summing(context, whole, attempt) if plausible(context, relation(kind, remainder)) else None
        if summed and (left := attempt(context, normal(relation(kind, remainder)))):
            return combine(goal, summed, left)
    return None
