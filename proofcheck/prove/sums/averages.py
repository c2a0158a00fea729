"""What bounds each term of a range bounds their weighted means, as the best iterate is no worse than the average."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, Term, equal, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, conclude, replace
from ..engine.instances import instances, range_ends
from ..engine.monomials import coefficients
from ..engine.plausibility import has_samples, plausible
from ..engine.shapes import atoms, comparison, is_index_comparison, occurrences, parts, root_degree
from ..logic.ranges import INDEX, Series, in_terms_of, nonnegative_sum, series, summation, within
from ..vectors.laws import statements
from ..vectors.potentials import by_some_potential
from ..vectors.surroundings import VALUES
from .convexity import sums_at_hand
from .extrema import bounds_each_term, direction
from .moves import by_squares
from .polynomials import constant_slope, is_nested, kind_and_gap, subtracting, tidied


class Bound(NamedTuple):
    """That `atom` is at least each of the terms (direction 1), or at most each (-1)."""

    atom: Term
    direction: int
    terms: Series
    theorem: Theorem


def bound_of(extremum: Series) -> Bound:
    return Bound(extremum.term, direction(extremum), extremum, bounds_each_term(extremum))


class Weighting(NamedTuple):
    weights: Series
    power: int  # of the terms whose mean is taken


def _varying(term: Term) -> list[Term]:
    """Of each monomial, the part that moves with the index."""
    moving = (monomial_term(tuple(factor for factor in key if INDEX in factor[0].free)) for key in expand(term))
    return [part for part in dict.fromkeys(moving) if part is not ONE and part.sort != VECTOR]


def _powers(bound: Bound) -> tuple[int, ...]:
    return (1, 2) if len(expand(bound.terms.at(INDEX))) == 1 else (1,)


def _cofactors(bound: Bound, term: Term, over: Series) -> Iterator[Weighting]:
    """The weights with which the bounded terms, or their squares, occur in `term`."""
    for whole in _varying(term):
        [key] = expand(whole)
        for power in _powers(bound):
            for part in _varying(bound.terms.at(INDEX) ** power):
                [needed] = map(dict, expand(part))
                if all(dict(key).get(base, 0) >= count for base, count in needed.items()):
                    rest = tuple((base, left) for base, count in key if (left := count - needed.get(base, 0)))
                    yield Weighting(series(normal(over.of(in_terms_of(monomial_term(rest), INDEX)).term)), power)


def _weighted(context: Context, bound: Bound, weighting: Weighting) -> Theorem | None:
    """The bound times the total weight, against the weighted sum."""
    weights, power = weighting
    t, _ = within(context, weights.low, weights.high)
    atom, term = bound.atom, bound.terms.at(t)

    def one_term(inside: Context, goal: Term) -> Theorem | None:
        covered = inside.quick((bound.terms.low <= t) & (t <= bound.terms.high))
        signs = [inside.quick(factor >= 0) for factor in (weights.at(t), atom + term)[:power]]
        if not (covered and all(signs)):
            return None
        here = conclude(bound.direction * (atom - term) >= 0, at(bound.theorem, t), covered)
        return combine(goal, [here, *filter(None, signs)])

    gaps = weights.of(lambda s: bound.direction * weights.body(s) * (atom**power - bound.terms.body(s) ** power))
    fact = nonnegative_sum(context, gaps, one_term)
    total = _total(context, weights)
    if fact and total is not normal(weights.term) and (counted := context.quick(equal(weights.term, total))):
        return replace(fact, normal(weights.term), total, counted)
    return fact


def _total(context: Context, weights: Series) -> Term:
    is_count = weights.at(INDEX) is ONE and context.quick(weights.length >= 0)
    return normal(weights.length if is_count else weights.term)


def against_sums(context: Context, bound: Bound, sums: Iterable[Term]) -> list[Theorem]:
    """The bound against those of the sums whose terms are weighted multiples of its own."""
    found = (weighting for atom in sums for weighting in _cofactors(bound, series(atom).at(INDEX), series(atom)))
    return [fact for weighting in dict.fromkeys(found) if (fact := _weighted(context, bound, weighting))]


def _guesses(context: Context, goal: Term, bound: Bound) -> Iterator[Weighting]:
    """Weights whose total is in the goal, or that a given inequality puts on the terms, and equal weights."""
    terms = bound.terms
    totals = [series(atom) for atom in occurrences(goal, "sum") if atom.sort != VECTOR]
    equal_weights = series(normal(summation(lambda _: 1, terms.low, terms.high).term))
    yield from (Weighting(weights, power) for weights in (*totals, equal_weights) for power in _powers(bound))
    t, inside = within(context, terms.low, terms.high)
    for fact in instances(inside, terms.at(t)):
        if comparison(fact.conclusion) and bound.atom not in occurrences(fact.conclusion, bound.atom.op):
            yield from _cofactors(bound, substitute(kind_and_gap(fact.conclusion)[1], {t: INDEX}), terms)


def _by_mean(context: Context, goal: Term, bound: Bound, weighting: Weighting, effort: int) -> Theorem | None:
    by_power = coefficients(expand(goal.args[1]), bound.atom)
    if set(by_power) - {0} != {weighting.power} or not (fact := _weighted(context, bound, weighting)):
        return None
    weight = bound.direction * as_term(by_power[weighting.power])
    reduction = subtracting(context, goal, fact.conclusion, _total(context, weighting.weights), weight)
    if not reduction or not plausible(context, reduction.goal):
        return None
    # The plans for sums know little of operators and proximal steps.
    proof = by_some_potential(context, reduction.goal, effort) if statements(context) else None
    proof = proof or context.prove(reduction.goal, effort)
    return proof and reduction.back(proof, fact)


def _given_bounds(context: Context, goal: Term) -> Iterator[Bound]:
    """Givens that put one cell or value of the goal below, or above, each term of a range."""
    own = [atom for atom in atoms(goal) if atom.op in ("apply", *VALUES)]
    for fact in context.facts("forall"):
        lows, highs = range_ends(fact.conclusion)
        body = parts("or", normal(fact.conclusion.args[0](INDEX))) if len(lows) == len(highs) == 1 else ()
        claims = [part for part in body if not is_index_comparison(part)]
        if len(claims) != 1 or claims[0].op != "le" or INDEX not in claims[0].free:
            continue
        gap = claims[0].args[1]
        for atom in own:
            if weight := constant_slope(gap, atom):
                terms = summation(in_terms_of(atom - gap / weight, INDEX), lows[0], highs[0])
                yield Bound(atom, 1 if weight > 0 else -1, terms, fact)


def by_given_bound(context: Context, goal: Term, effort: int) -> Theorem | None:
    """As for a best iterate that the givens name, without a minimum."""
    if goal.op not in ("le", "lt") or not sums_at_hand(context, goal):
        return None
    bounds = (bound for bound in _given_bounds(context, goal) if has_samples(context))
    return next(filter(None, (by_averaging(context, goal, bound, effort) for bound in bounds)), None)


def _squared(goal: Term, bound: Bound) -> tuple[Term, Term] | None:
    """The sides of a goal that bounds a minimum by something with a square root in it."""
    weight = constant_slope(goal.args[1], bound.atom)
    if goal.op != "le" or bound.direction == 1 or weight >= 0:
        return None
    limit = normal(bound.atom - goal.args[1] / weight)
    return (bound.atom, limit) if any(root_degree(atom) == 2 for atom in occurrences(limit, "pow")) else None


def by_averaging(context: Context, goal: Term, bound: Bound, effort: int) -> Theorem | None:
    """The goal, from what it becomes with a weighted mean of the terms in place of their bound."""
    if goal.op not in ("le", "lt") or is_nested(goal.args[1], bound.atom):
        return None
    weightings = list(dict.fromkeys(_guesses(context, goal, bound)))

    def with_some_weights(target: Term) -> Theorem | None:
        return next(filter(None, (_by_mean(context, target, bound, each, effort) for each in weightings)), None)

    if (ends := _squared(goal, bound)) and (squares := with_some_weights(normal(ends[0] ** 2 <= tidied(ends[1] ** 2)))):
        return by_squares(context, *ends, squares)
    return with_some_weights(goal)
