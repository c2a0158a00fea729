"""The mean of a minimum or a maximum, against the means of its terms and of their sums."""

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms import every_in
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import EXTREMA, VECTOR
from ...kernel.terms import Term
from ..engine.context import Context
from ..engine.shapes import occurrences
from ..logic.outcomes import almost_surely, is_random, outside, pointwise, surely
from ..logic.ranges import Series, series, throughout
from ..sums.attainment import has_bounds, with_bounds
from ..sums.averages import Bound, against_sums, bound_of
from ..sums.extrema import direction
from ..sums.polynomials import eliminating
from .integrability import linearised
from .integration import integral_of, integrate
from .means import PLAIN, mean_in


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


def by_means_of_terms(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt") or context is not outside(context) or is_random(goal) or has_bounds(context, goal):
        return None
    integrands = (mean_in(atom)[1] for atom in occurrences(goal, "expectation"))
    extrema = [series(term) for term in integrands if term.op in EXTREMA and not any(map(is_random, term.args[1:]))]
    for whole in extrema:
        if proof := _by_sum_of_means(context, goal, whole, effort):
            return proof
    facts = [fact for whole in extrema for fact in _against_means_of_sums(context, goal, whole)]
    bounds = [bound for whole in extrema if (bound := _against_each_mean(context, whole))]
    return with_bounds(context.extend(*facts), goal, bounds, effort) if facts or bounds else None
