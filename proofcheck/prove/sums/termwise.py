"""Recombine a goal's sums into one, and argue term by term."""

from ...kernel import polynomial as poly
from ...kernel.normal import expand
from ...kernel.polynomial import Polynomial, as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.terms import Term, total
from ..context import Context
from ..shapes import comparison, is_vector_equation, relation
from .ranges import Attempt, Series, at_effort, nonnegative_sum, summation, zero_sum


def recombined(p: Polynomial, low: Term, high: Term) -> tuple[Series, Polynomial]:
    """`p` as one sum over this range, and the rest."""
    weighted, rest = [], {}
    for monomial, coefficient in p.items():
        sums = [base for base, _ in monomial if base.op == "sum" and base.args[1:] == (low, high)]
        if sums:
            chosen = max(sums, key=lambda atom: atom.depth)
            others = tuple((base, n - (base is chosen)) for base, n in monomial if n - (base is chosen))
            weighted.append((monomial_term(others, coefficient), chosen.args[0]))
        else:
            rest[monomial] = coefficient
    return summation(lambda t: total(*(weight * body(t) for weight, body in weighted)), low, high), rest


def ranges_of(p: Polynomial) -> list[tuple[Term, Term]]:
    return list(dict.fromkeys((atom.args[1], atom.args[2]) for atom in poly.atoms(p) if atom.op == "sum"))


def _spread(context: Context, kind: str, whole: Series, rest: Term, attempt: Attempt) -> Theorem | None:
    """Give each term an equal share of the rest."""
    if not context.quick(whole.count > 0):
        return None
    shared = whole.of(lambda t: whole.count * whole.body(t) + rest)
    return (zero_sum if kind == "eq" else nonnegative_sum)(context, shared, attempt)


def by_terms(context: Context, goal: Term, effort: int) -> Theorem | None:
    attempt = at_effort(effort)
    if is_vector_equation(goal):
        p = expand(goal.args[0])
        for low, high in ranges_of(p):
            whole, rest = recombined(p, low, high)
            if not rest:
                return zero_sum(context, whole, attempt)
        return None
    shape = comparison(goal)
    if not shape or shape[0] == "ne":
        return None
    kind, p = shape
    for low, high in ranges_of(p):
        whole, rest = recombined(p, low, high)
        remainder = as_term(rest)
        if context.quick(relation(kind, remainder)):
            summed = (zero_sum if kind == "eq" else nonnegative_sum)(context, whole, attempt)
            if summed and (proof := context.extend(summed).prove(goal, 0)):
                return proof
        if rest and kind != "lt" and (summed := _spread(context, kind, whole, remainder, attempt)):
            if proof := context.extend(summed).prove(goal, effort):
                return proof
    return None
