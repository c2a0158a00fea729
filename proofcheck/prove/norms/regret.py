"""Regret bounds, and rates for the best or the mean iterate: add up what each step achieves."""

from collections.abc import Iterator

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import Term, ordered, substitute
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL
from ..engine.instances import approach, instances
from ..engine.plausibility import plausible
from ..engine.rows import LIBRARY
from ..engine.scope import function
from ..engine.shapes import atoms, comparison, gap_of, mentions, occurrences, whole_subterms
from ..logic.ranges import at_effort, for_each_index, in_terms_of, series
from ..matching.triggers import Instance
from ..sums.averages import against_sums, bound_of
from ..sums.polynomials import eliminating, tidied
from ..vectors.jensen import at_mean
from ..vectors.laws import laws, statements
from ..vectors.norms import squares_in_order
from ..vectors.surroundings import VALUES
from .entries import is_about_vectors
from .gauges import is_over_coordinates
from .progress import Progress, progress


def _bound_by(fact: Term, term: Term) -> Term | None:
    """The bound with no vector or cell in it that a comparison puts on the term."""
    if fact.op not in ("le", "lt", "eq") or not comparison(fact) or not (own := expand(term)):
        return None
    key = max(own, key=len)
    rate = expand(gap_of(fact)).get(key, 0) / own[key]
    bound = normal(term - gap_of(fact) / rate) if rate < 0 or (rate and fact.op == "eq") else term
    return None if is_about_vectors(bound) or mentions(bound, "apply") else bound


def _ceiling(context: Context, term: Term, size: Term) -> tuple[Term, Theorem] | None:
    """A bound that is given for the term, or for the norm of whose square it is a multiple."""
    approach(context, term)
    near = instances(context, term)
    facts = [*context.facts("le", "lt", "eq"), *near, *laws(context, [term], [*statements(context), *near])]
    for fact in facts:
        if bound := _bound_by(fact.conclusion, term):
            return bound, combine(term <= bound, fact)
        level = _bound_by(fact.conclusion, size)
        if level and (squares := squares_in_order(context, size, level, fact)):
            weight = tidied(term / (size * size))
            if not is_about_vectors(weight) and (signed := context.quick(weight >= 0)):
                return weight * level**2, combine(term <= weight * level**2, [squares, signed])
    return None


def _gap(step: Progress, goal: Term) -> Term:
    """That of a convex function, if the goal is about its values, and else the linear one."""
    ranges = (series(atom).at(step.t) for atom in occurrences(goal, "sum", "minimum") if atom.sort == REAL)
    heights = (x for term in ranges for x in atoms(term) if x.op in (*VALUES, "apply") and x.args[1].sort == VECTOR)
    height = next((x for x in heights if step.t in x.args[1].free), None)
    points = [name for name in ordered(step.linear.free) if name.sort == VECTOR]
    return height - substitute(height, {height.args[1]: points[0]}) if height and points else step.linear


def _each_step(step: Progress, goal: Term, gap: Term) -> tuple[Term, Theorem] | None:
    """The lemma about this gap, at all times, with a bound for its error unless the goal adds those up."""
    t, inside, eta, error = step.t, step.inside, step.eta, normal(step.error)
    reasons: list[Factors] = [step.lemma]
    summed = {x for whole in occurrences(goal, "sum") for x in whole_subterms(series(whole).at(t)) if t in x.free}
    if t in error.free and summed.isdisjoint(atoms(error)):
        if not (found := _ceiling(inside, error, normal(step.size))):
            return None
        error, reasons = found[0], [*reasons, [found[1], eta]]
    if gap is not step.linear:
        signed = inside.quick(eta >= 0)
        if not signed or not (below := inside.prove(gap <= step.linear, 0)):
            return None
        reasons.append([below, signed])
    claim = eta * gap <= step.potential - substitute(step.potential, {t: t + 1}) + eta**2 * error
    return error, for_each_index(t, step.low, step.high, claim, combine(claim, *reasons))


def _totals(context: Context, step: Progress, goal: Term, gap: Term, error: Term) -> Iterator[Instance]:
    """The rows that bound the sum of the gaps: weighted by the step sizes, or not."""
    terms = [function(INT, in_terms_of(term, step.t)) for term in (gap, error, step.eta, step.potential)]
    first, distance = (normal(substitute(term, {step.t: step.low})) for term in (step.potential, step.distance))
    is_named = set(atoms(first)) <= set(whole_subterms(goal))
    if start := (first, TRIVIAL) if is_named else _ceiling(context, first, distance):
        yield Instance(LIBRARY.row("weighted_regret"), (*terms, normal(start[0]), step.low, step.high))
    if step.t in step.eta.free and (always := _ceiling(step.inside, normal(step.potential), normal(step.distance))):
        yield Instance(LIBRARY.row("regret"), (*terms, normal(always[0]), step.low, step.high))


def _by_total(context: Context, goal: Term, total: Instance, effort: int) -> Theorem | None:
    """Cancel the sum of the losses, if need be after it has taken the place of their minimum."""
    fact = normal(total.conclusion)
    sums = [atom for atom in atoms(fact) if atom.op == "sum" and is_about_vectors(atom)]
    if losses := [atom for atom in sums if atom in atoms(goal)]:
        reduction = eliminating(context, goal, fact, losses[0])
        if not reduction or not plausible(context, reduction.goal):
            return None
        proof = context.prove(reduction.goal, effort)
        known = proof and total.prove(context, at_effort(effort))
        return proof and known and reduction.back(proof, known)
    for best in (atom for atom in atoms(goal) if atom.op == "minimum" and not is_over_coordinates(atom)):
        for link in against_sums(context, bound_of(series(best)), sums):
            reduction = eliminating(context, goal, link.conclusion, best)
            if reduction and (proof := _by_total(context, reduction.goal, total, effort)):
                return reduction.back(proof, link)
    return None


def by_regret(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt") or not any(map(is_about_vectors, occurrences(goal, "sum", "minimum"))):
        return None
    for atom in (atom for atom in atoms(goal) if atom.op in VALUES):
        if (mean := at_mean(context, atom)) and (reduction := eliminating(context, goal, mean[1].conclusion, atom)):
            proof = by_regret(context, reduction.goal, effort)
            return proof and reduction.back(proof, mean[1])
    for step in progress(context, goal):
        if each := _each_step(step, goal, gap := _gap(step, goal)):
            informed = context.extend(each[1], *step.ends)
            proofs = (_by_total(informed, goal, x, effort) for x in _totals(informed, step, goal, gap, each[0]))
            if proof := next(filter(None, proofs), None):
                return proof
    return None
