"""Limits of means: dominated convergence, and events that almost surely happen as their failure grows unlikely."""

from collections.abc import Iterator

from ...kernel.axioms import size
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT, REAL
from ...kernel.terms import EVENTS, ONE, Term, abstract, equal, make, substitute, total
from ..calculus.limits import tending
from ..calculus.sequences import T
from ..engine.context import Context
from ..engine.derive import at, axiom, by_contradiction, conclude, under
from ..engine.instances import instances
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.shapes import atoms, bound_sort, comparison, literals, mentions, occurrences
from ..logic.connectives import unpacked
from ..logic.eventually import for_all_large, late_part
from ..logic.outcomes import W, as_function, at_outcome, integrated, outside, pointwise, sure, surely
from .general_facts import together
from .means import PLAIN, mean_in
from .measurability import measurable


def _vanishes(term: Term, t: Term) -> Term:
    return tending(substitute(term, {t: T}))


def _means_within_margins(claim: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """Each (mean, margin) such that the claim says that the size of a mean that depends on t is at most the margin."""
    for literal in literals(claim):
        for atom in atoms(literal) if literal.op == "le" else ():
            if atom.op == "abs" and atom.args[0].op == "expectation" and t in atom.free:
                slope = expand(literal.args[1]).get(((atom, 1),), 0)
                if slope < 0 and t not in (margin := normal(atom - literal.args[1] / slope)).free:
                    yield atom.args[0], margin


def _stated_bounds(context: Context, term: Term, t: Term) -> Iterator[Term]:
    """Guesses at a bound on the size of the term that is the same for every t."""
    for fact in instances(pointwise(context), term):
        kind, p = comparison(fact.conclusion) or ("", {})
        for side in (size(term), term) if kind in ("le", "lt") else ():
            for monomial, coefficient in expand(side).items():
                if p.get(monomial, 0) * coefficient < 0:
                    bound = normal(side - as_term(p) * (coefficient / p[monomial]))
                    if t not in bound.free:
                        yield bound
    yield ONE


def _converging_mean(context: Context, term: Term, t: Term, effort: int) -> list[Theorem]:
    """That the means of the term are finite and tend to 0, if it tends to 0 almost surely below an integrable bound."""
    inside = context.assume(t >= 1)
    variable = inside.quick(measurable(term, EVENTS))
    limit = variable and context.prove(sure(_vanishes(term, t)), effort)
    if not (variable and limit):
        return []
    for bound in dict.fromkeys(_stated_bounds(inside, term, t)):
        finite = context.quick(PLAIN.finite(bound))
        if finite and (below := surely(inside, size(term) <= bound, effort)):
            each = together(variable, below)
            rule = axiom("dominated_convergence", abstract(t, as_function(term)), as_function(bound))
            return [
                generalise(under(PLAIN.dominated(term, bound, variable, finite, below), t >= 1), t),
                conclude(_vanishes(PLAIN.of(term), t), rule, finite, generalise(under(each, t >= 1), t), limit),
            ]
    return []


def dominated_convergence(context: Context, goal: Term, effort: int) -> Theorem | None:
    """That a mean is within a positive margin of 0 for all large t."""
    if goal.op != "exists" or W in goal.free or not mentions(goal, "expectation"):
        return None
    context = outside(context)
    t = context.variable("limit", INT)
    claim = late_part(goal, t)
    for mean, margin in _means_within_margins(claim, t) if claim is not None else ():
        if mean_in(mean)[1] in _vanishing_means(context, t):
            continue  # its limit is known already
        positive = context.quick(margin > 0)
        if positive and (found := _converging_mean(context, mean_in(mean)[1], t, effort)):
            finite, limit = found
            return for_all_large(context, goal, [finite, positive, at(limit, margin)], effort)
    return None


def _vanishing_means(context: Context, t: Term) -> dict[Term, Theorem]:
    """The variables whose means are stated to be within every margin of 0 for large t, each with that statement."""
    found = {}
    for fact in context.facts("forall"):
        if bound_sort(fact.conclusion) == REAL:
            for part in literals(normal(fact.conclusion.args[0](fresh("c", REAL)))):
                claim = late_part(part, t)
                for mean in occurrences(claim, "expectation") if claim is not None else ():
                    found[mean_in(mean)[1]] = fact
    return found


def _below_every_margin(context: Context, chance: Term, below: Theorem, limit: Theorem, effort: int) -> Theorem | None:
    """That a number is at most 0, as it lies below every term, from the first on, of a sequence that tends to 0."""
    denial = context.assume(chance > 0).extend(at(limit, chance / 2))

    def absurdity(named: Context) -> Theorem | None:
        late = total(ONE, *(size(n) for n in named.witnesses.values() if n.sort == INT))
        return named.extend(at(below, late)).prove(chance <= 0, effort)

    proof = unpacked(denial, absurdity)
    return by_contradiction(chance <= 0, proof) if proof else None


def failure_has_no_chance(context: Context, goal: Term, effort: int) -> Theorem | None:
    """That almost surely something exists, since the indicator of failure lies below variables whose means vanish."""
    if goal.op != "almost_surely" or (event := normal(goal.args[0](W))).op != "exists":
        return None
    context = outside(context)
    t, failure = context.variable("limit", INT), normal(make("if", event, 0, 1))
    vanishing = _vanishing_means(context, t)
    if not vanishing or not (variable := context.quick(measurable(failure, EVENTS))):
        return None
    meaning = Lemma("failure_indicator").at(event, 0)
    nonnegative, bounded = (integrated(conclude(part, meaning)) for part in (failure >= 0, size(failure) <= 1))
    finite = PLAIN.dominated(failure, ONE, variable, axiom("mean_constant", ONE), bounded)
    chance, inside = PLAIN.of(failure), context.extend(finite).assume(t >= 1)
    for term, limit in vanishing.items():
        if not (premise := surely(inside, (term >= 0) & (event | (term >= 1)), effort)):
            continue
        rule = Lemma("failure_indicator").at(event, term)
        cover = integrated(conclude(failure <= term, rule, at_outcome(premise)), premise)
        below = inside.extend(cover).prove(chance <= PLAIN.of(term), effort)
        if below and (null := _below_every_margin(context, chance, generalise(under(below, t >= 1), t), limit, effort)):
            rule = axiom("mean_zero", as_function(failure))
            zero = conclude(sure(normal(equal(failure, 0))), rule, finite, nonnegative, null)
            return integrated(conclude(event, meaning, at_outcome(zero)), zero)
    return None
