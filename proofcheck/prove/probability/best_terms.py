"""The mean of a minimum or a maximum, against the means of its terms and of their sums."""

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms import every_in, log
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import EXTREMA, REAL, VECTOR
from ...kernel.terms import EVENTS, ONE, TRUE, Term
from ..engine.context import Context
from ..engine.derive import for_all, under
from ..engine.shapes import mentions, occurrences
from ..logic.outcomes import almost_surely, is_random, outside, pointwise, surely
from ..logic.ranges import Series, for_each_index, series, throughout, within
from ..sums.attainment import has_bounds, with_bounds
from ..sums.averages import Bound, against_sums, bound_of
from ..sums.extrema import direction
from ..sums.polynomials import eliminating
from .chernoff import among_numbers
from .citing import by_row
from .cumulants import Increment
from .integrability import linearised
from .integration import integral_of, integrate
from .means import PLAIN, mean_in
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
    term, s = whole.at(t), context.variable("rate", REAL, "s", is_index=False)
    core = term.args[0] if term.op == "abs" else term
    for sides in zip(
        *(
            Increment(inside, PLAIN, normal(x), s).cumulants()
            for x in {core: 0, -core: 0}
            if core is not term or x is core
        ),
        strict=False,
    ):
        rate, exponent, guard = sides[0].rate, sides[0].exponent, normal(sides[0].rate > 0)
        within_guard = inside.assume(guard) if rate is s else inside
        if (
            t in exponent.free
            or not all(facts := [x.proof(within_guard) for x in sides if x.guard is TRUE])
            or not facts
        ):
            continue
        if core is not term:
            facts = [
                by_row(within_guard.extend(*filter(None, facts)), "generating_of_size", core, rate, exponent, EVENTS)
            ]
            exponent += log(2 * ONE)
        each = (for_each_index(t, whole.low, whole.high, x.conclusion, x) for x in facts if x)
        bound = by_row(context.extend(*each), "mean_of_maximum", term, rate, exponent, whole.low, whole.high, index=t)
        if bound and rate is s:
            values = PLAIN.of(whole.term) - sides[0].drift, cancelled(2 * sides[0].weight * sides[0].variance / s**2)
            general = for_all(under(bound, guard), s)
            bound = by_row(
                context.extend(general), "best_rate", *values, exponent - sides[0].exponent + log(whole.length)
            )
        yield from [bound] if bound else []


def by_means_of_terms(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt") or context is not outside(context) or is_random(goal) or has_bounds(context, goal):
        return None
    integrands = (mean_in(atom)[1] for atom in occurrences(goal, "expectation"))
    extrema = [series(term) for term in integrands if term.op in EXTREMA and not any(map(is_random, term.args[1:]))]
    for whole in extrema:
        for fact in _by_generating_function(context, whole) if whole.op == "maximum" and mentions(goal, "log") else ():
            if (reduction := eliminating(context, goal, fact.conclusion, PLAIN.of(whole.term))) and (
                rest := among_numbers(context, reduction.goal).prove(reduction.goal, effort + 1)
            ):
                return reduction.back(rest, fact)
        if proof := _by_sum_of_means(context, goal, whole, effort):
            return proof
    facts = [fact for whole in extrema for fact in _against_means_of_sums(context, goal, whole)]
    bounds = [bound for whole in extrema if (bound := _against_each_mean(context, whole))]
    return with_bounds(context.extend(*facts), goal, bounds, effort) if facts or bounds else None
