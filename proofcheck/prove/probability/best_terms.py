"""The mean of a minimum or a maximum, against the means of its terms and of their sums."""

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms import every_in, log
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import EXTREMA, VECTOR
from ...kernel.terms import EVENTS, ONE, TRUE, Term
from ..engine.context import Context
from ..engine.derive import for_all, under
from ..engine.shapes import mentions, occurrences
from ..logic.outcomes import almost_surely, is_random, pointwise, surely
from ..logic.ranges import Series, series, throughout, within
from ..sums.attainment import has_bounds, with_bounds
from ..sums.averages import Bound, against_sums, bound_of
from ..sums.extrema import direction
from ..sums.polynomials import eliminating
from .citing import by_row
from .cumulants import Increment, general_rate
from .general_facts import over_range
from .integrability import linearised
from .integration import integral_of, integrate
from .means import PLAIN, mean_in
from .reading import is_outside
from .sequences import among_numbers
from .slopes import cancelled


def _means_of_terms(whole: Series) -> Series:
    return whole.of(lambda t: PLAIN.of(whole.body(t)))


def _against_each_mean(context: Context, whole: Series) -> Bound | None:
    atom, means, side = PLAIN.of(whole.term), _means_of_terms(whole), direction(whole)
    each = throughout(
        context, lambda t: side * (atom - means.body(t)) >= 0, whole.low, whole.high, partial(integrate, effort=0)
    )
    return Bound(atom, side, means, each) if each else None


def _against_means_of_sums(context: Context, goal: Term, whole: Series) -> Iterator[Theorem]:
    """Only the sums need have finite means, not their terms."""
    formulas = (goal, *(fact.conclusion for fact in context.facts("le", "lt", "eq")))
    integrands = (mean_in(atom)[1] for formula in formulas for atom in occurrences(formula, "expectation"))
    sums = [atom for term in integrands for atom in occurrences(term, "sum") if atom.sort != VECTOR]
    for fact in against_sums(pointwise(context), bound_of(whole), sums):
        if fact.conclusion.op == "le" and (linear := linearised(context, PLAIN, fact.conclusion.args[1], inside=False)):
            yield integral_of(linear, almost_surely(context, fact))


def _by_sum_of_means(context: Context, goal: Term, whole: Series, effort: int) -> Theorem | None:
    """The greatest of nonnegative terms is at most their sum."""
    atom = PLAIN.of(whole.term)
    fact = normal(atom <= _means_of_terms(whole).term)
    if whole.op != "maximum" or not (reduction := eliminating(context, goal, fact, atom)):
        return None
    if not surely(context, every_in(lambda t: whole.body(t) >= 0, whole.low, whole.high), 0):
        return None
    proof = context.prove(reduction.goal, effort)
    known = proof and integrate(context, fact, effort)
    return proof and known and reduction.back(proof, known)


def _by_generating_function(context: Context, whole: Series) -> Iterator[Theorem]:
    """The mean of the greatest of n light-tailed terms grows as log(n), or its root."""
    t, inside = within(context, whole.low, whole.high)
    term, s = whole.at(t), general_rate(context)
    sides = [term.args[0], normal(-term.args[0])] if term.op == "abs" else [term]
    for cumulants in zip(*(Increment(inside, PLAIN, side, s).cumulants() for side in sides), strict=False):
        first = cumulants[0]
        rate, exponent, positive = first.rate, first.exponent, normal(first.rate > 0)
        if t in exponent.free:
            continue
        guarded = inside.assume(positive) if rate is s else inside
        facts = [cumulant.proof(guarded) for cumulant in cumulants if cumulant.guard is TRUE]
        if not (facts and all(facts)):
            continue
        if term.op == "abs":
            informed = guarded.extend(*filter(None, facts))
            facts = [by_row(informed, "generating_of_size", sides[0], rate, exponent, EVENTS)]
            exponent += log(2 * ONE)
        each = (over_range(t, whole.low, whole.high, fact) for fact in facts if fact)
        bound = by_row(context.extend(*each), "mean_of_maximum", term, rate, exponent, whole.low, whole.high, index=t)
        if bound and rate is s:
            excess, variance = PLAIN.of(whole.term) - first.drift, cancelled(2 * first.weight * first.variance / s**2)
            informed = context.extend(for_all(under(bound, positive), s))
            bound = by_row(informed, "best_rate", excess, variance, exponent - first.exponent + log(whole.length))
        if bound:
            yield bound


def by_means_of_terms(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt") or not is_outside(context, goal) or has_bounds(context, goal):
        return None
    integrands = (mean_in(atom)[1] for atom in occurrences(goal, "expectation"))
    extrema = [series(term) for term in integrands if term.op in EXTREMA and not any(map(is_random, term.args[1:]))]
    for whole in extrema:
        for fact in _by_generating_function(context, whole) if whole.op == "maximum" and mentions(goal, "log") else ():
            reduction = eliminating(context, goal, fact.conclusion, PLAIN.of(whole.term))
            if reduction and (rest := among_numbers(context, reduction.goal).prove(reduction.goal, effort + 1)):
                return reduction.back(rest, fact)
        if proof := _by_sum_of_means(context, goal, whole, effort):
            return proof
    facts = [fact for whole in extrema for fact in _against_means_of_sums(context, goal, whole)]
    bounds = [bound for whole in extrema if (bound := _against_each_mean(context, whole))]
    return with_bounds(context.extend(*facts), goal, bounds, effort) if facts or bounds else None
