"""Bounds on a sum over time whose potential the goal shows: it is what the goal says of the first iterate."""

from ...kernel import polynomial as poly
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import DIMENSION, ZERO, Term, number, rebuild, times, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.rows import Lemma
from ..engine.scope import function
from ..engine.shapes import constant, mentions
from ..logic.ranges import at_effort, nonnegative_sum
from ..sums.termwise import ranges_of, recombined
from .entries import is_about_vectors
from .gauges import is_about_norms


def _later(term: Term, start: Term, t: Term) -> Term:
    """The term with each cell near index `start` moved to be as near to t."""
    is_cell = term.op == "apply" and term.args[1].sort == INT and not term.args[1].loose
    if is_cell and constant(term.args[1] - start) is not None:
        return term.args[0](term.args[1] - start + t)
    return rebuild(term, tuple(_later(arg, start, t) for arg in term.args)) if mentions(term, "apply") else term


def _quotient(term: Term, length: Term) -> Term:
    """Without dividing, if the length is a factor."""
    factor, found = poly.factors(expand(term)) if term is not ZERO else (0, [])
    kept = [as_term(part) ** (count - (as_term(part) is length)) for part, count in found]
    exact = normal(times(number(factor), *kept))
    return exact if normal(exact * length) is term else normal(term / length)


def by_first_iterate(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Each step pays for its term with the fall of the potential, and an equal share of the goal's constants."""
    ranges = [ends for ends in ranges_of(expand(goal.args[1])) if ends[1] is not DIMENSION] if goal.op == "le" else []
    if len(ranges) != 1 or not any(map(is_about_norms, (goal, *context.hypotheses))):
        return None
    [(low, high)] = ranges
    whole, rest = recombined(expand(goal.args[1]), low, high)
    first, shared = [], []
    for monomial, coefficient in rest.items():
        term = monomial_term(monomial, coefficient)
        if _later(term, low, low + 1) is not term:
            first.append(term)
        elif not is_about_vectors(term) and coefficient > 0:
            shared.append(term)
    if not first or not context.quick(whole.length >= 0):
        return None

    def potential(t: Term) -> Term:
        return _later(total(*first), low, t)

    share = _quotient(normal(total(ZERO, *shared)), normal(whole.length))
    left = as_term(rest) - potential(low) + potential(high + 1) - share * whole.length
    attempt = at_effort(effort)
    steps = whole.of(lambda t: whole.body(t) + potential(t) - potential(t + 1) + share)
    last = attempt(context, normal(left >= 0))
    summed = last and nonnegative_sum(context, steps, attempt)
    if not (summed and last):
        return None
    telescoped = Lemma("telescope").sure(context, function(INT, lambda t: potential(t + 1)), low, high)
    return combine(goal, summed, last, telescoped, [Lemma("count").sure(context, low, high), share])
