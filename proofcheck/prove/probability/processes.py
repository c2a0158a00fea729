"""Means along a random process: take expectations of its conditional givens, or add one term of a sum at a time."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.axioms import dot
from ...kernel.normal import normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, Term, all_of, equal, ordered, substitute, subterms, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, conclude, replace
from ..engine.equations import Definition, refold, unfold, unfolding
from ..engine.instances import conjuncts, instance, instances, range_ends, resolve
from ..engine.shapes import atoms, comparison, gap_of, mentions, occurrences, relation
from ..logic.connectives import settled
from ..logic.induction import from_some_start, induct, up_to
from ..logic.outcomes import almost_surely, at_outcome, integrated, is_random, outside, pointwise
from ..logic.ranges import at_effort, for_each_index, in_terms_of, series, within
from ..sums.planner import plan
from ..sums.recurrences import recurrences
from ..sums.unrolling import unrolled
from .integrability import factored_exponentials, linearised
from .integration import integral_of, integrate
from .means import PLAIN, mean_in
from .measurability import nearby
from .plain import cells, outer_means


def _factor_beside(term: Term, part: Term) -> Term | None:
    """What the monomial multiplies the part by."""
    if term.op == "inner" and part in term.args:
        return term.args[term.args[0] is part]
    rest = normal(substitute(term, {part: ONE})) if part.sort != VECTOR and part in atoms(term) else None
    return rest if rest is not None and normal(rest * part) is term else None


def tower_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """The mean of a product with what is known, where the other factor's conditional mean is given."""
    for atom in (atom for atom in present if atom.op == "expectation" and atom.sort != VECTOR):
        outer = outside(context)
        yield from outer.remember(("tower", atom), partial(_by_conditional_mean, outer, atom))


def _by_conditional_mean(context: Context, atom: Term) -> list[Theorem]:
    term, inner = mean_in(atom)[1], pointwise(context)
    if term.op not in ("mul", "inner"):
        return []
    for fact in (*nearby(inner, term, "eq"), *nearby(inner, term, "le")):
        formula = fact.conclusion
        gap = gap_of(formula)
        for given in (given for given in atoms(gap) if given.op == "conditional"):
            mean, part = mean_in(given)
            factor = _factor_beside(term, part)
            if factor is None or not is_random(factor) or not mean.known(context, factor):
                continue
            is_signed = formula.op == "eq" or (part.sort != VECTOR and inner.quick(factor >= 0))
            whole = is_signed and linearised(context, PLAIN, dot(factor, substitute(gap, {given: part})), inside=False)
            if whole and (proof := integrate(context, normal(relation(formula.op, whole.value)), 0)):
                return [proof]
    return []


def _always_finite(context: Context, term: Term, t: Term, low: Term, high: Term) -> Theorem | None:
    """That a term has a finite mean at each step, by induction from the step before the first."""

    def claim(k: Term) -> Term:
        return PLAIN.finite(substitute(term, {t: k}))

    return induct(context, claim, normal(low - 1), high, Context.quick, lambda inner, n: inner.quick(claim(n + 1)))


def _integrated(context: Context, fact: Theorem) -> Theorem | None:
    """An inequality that holds almost surely, with a plain mean for each random term and conditional mean."""
    gap = at_outcome(fact).conclusion.args[1]
    if not (linear := linearised(context, PLAIN, gap, inside=False)):
        return None
    proof = integral_of(linear, fact)
    for given in (atom for atom in atoms(gap) if atom.op == "conditional"):
        term = mean_in(given)[1]
        if not (finite := context.quick(PLAIN.finite(term))):
            return None
        same = conclude(equal(PLAIN.of(given), PLAIN.of(term)), axiom("tower", *given.args[:2]), finite)
        proof = replace(proof, PLAIN.of(given), PLAIN.of(term), same)
    return proof


def _conditional_bounds(context: Context, fact: Theorem, t: Term) -> Iterator[tuple[Term, Theorem]]:
    """What a general fact says almost surely of one conditional mean at step t, and that mean's integrand."""
    here = resolve(context, instance(fact, t))
    for part in conjuncts(here) if here else ():
        opened = at_outcome(part)
        kind, p = comparison(opened.conclusion) or ("", {})
        given = [atom for atom in atoms(opened.conclusion) if atom.op == "conditional"]
        for side in {"le": (1,), "eq": (1, -1)}.get(kind, ()) if len(given) == 1 else ():
            yield mean_in(given[0])[1], integrated(combine(side * as_term(p) >= 0, opened), part)


def _in_expectation(context: Context, fact: Theorem, goal: Term, horizon: Term) -> list[Theorem]:
    """A recurrence for a conditional mean as one for the goal's plain means, and the finiteness that this needs."""
    lows, highs = range_ends(fact.conclusion)
    if not lows:
        return []
    low, high = lows[0], highs[0] if highs else horizon
    t, inside = within(context, low, high)
    found: list[Theorem] = []
    for term, bound in _conditional_bounds(inside, fact, t):
        shifts = (substitute(term, {t: index}) for index in (low - 1, low))
        if not any(PLAIN.of(first) in outer_means(goal) or context.lookup(PLAIN.finite(first)) for first in shifts):
            continue
        if not inside.quick(PLAIN.finite(term)):
            found += filter(None, [_always_finite(context, term, t, low, high)])
        if proof := _integrated(inside.extend(*found), bound):
            found.append(for_each_index(t, low, high, proof.conclusion, proof))
    return found


def _is_about_means(context: Context, goal: Term) -> bool:
    return goal.op in ("le", "lt", "eq") and not is_random(goal) and context is outside(context)


def by_taking_expectations(context: Context, goal: Term, effort: int) -> Theorem | None:
    means = [part for part in subterms(goal) if part.op == "expectation"]
    horizon = next((name for name in ordered(goal.free) if name.sort == INT), None)
    if not (means and horizon and _is_about_means(context, goal)):
        return None
    sequences = {name for mean in means for name in mean.free if name.sort[0] == INT}
    facts: list[Theorem] = []
    for fact in dict.fromkeys(each.fact for found in recurrences(context).values() for each in found):
        if sequences & fact.conclusion.free and mentions(fact.conclusion, "conditional"):
            facts += context.remember(
                ("integrated", fact, goal), partial(_in_expectation, context, fact, goal, horizon)
            )
    informed = context.extend(*facts)
    return plan(informed, goal, effort) if informed is not context else None


def _one_term_less(context: Context, term: Term, n: Term) -> tuple[Term, Theorem]:
    """An integrand at n + 1 in terms of its sums up to n, and that the two are almost surely the same."""
    known = unrolled(pointwise(context), term, n)
    known += factored_exponentials(unfold(term, known), lambda part: not occurrences(part, "sum"))
    return unfold(term, known), almost_surely(context, unfolding(term, known))


def _step(context: Context, goal: Term, n: Term, effort: int) -> Theorem | None:
    finite, known = [], []
    for mean in (mean for mean in outer_means(goal) if n in mean.free):
        term = mean_in(mean)[1]
        value, same = _one_term_less(context, term, n)
        if not (part := linearised(context, PLAIN, value, inside=False)):
            return None
        whole = PLAIN.version(term, same, part)
        finite.append(whole.finite)
        known.append(Definition(mean, whole.value, whole.equation))
    simpler = unfold(goal, known)
    informed = context.extend(*tower_facts(context, atoms(simpler), effort))
    proof = informed.quick(simpler) or informed.prove(simpler, effort)
    return proof and conclude(all_of(goal, *(fact.conclusion for fact in finite)), refold(goal, known, proof), *finite)


def _has_fair_terms(context: Context, whole: Term) -> bool:
    """Whether a conditional mean is given of just the cells that the sum adds up."""
    t, inside = within(context, *whole.args[1:])
    term = series(whole).at(t)
    stated = (fact.conclusion for fact in instances(pointwise(inside), term))
    integrands = (mean_in(atom)[1] for formula in stated for atom in occurrences(formula, "conditional"))
    return any(set(cells(integrand)) & set(cells(term)) for integrand in integrands)


def by_adding_terms(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The mean of a function of a sum, as of a martingale, by induction together with its finiteness."""
    means = outer_means(goal)
    sums = [part for mean in means if (term := mean_in(mean)[1]).op != "sum" for part in occurrences(term, "sum")]
    name = next((name for whole in sums for name in ordered(whole.args[2].free) if name.sort == INT), None)
    if name is None or not _is_about_means(context, goal) or not all(map(partial(_has_fair_terms, context), sums)):
        return None
    groups = {mean: PLAIN.separate(context, mean_in(mean)[1]) for mean in means if name in mean.free}
    values = {
        mean: total(*(c if m is ONE else c * PLAIN.of(m) for m, c in own.items())) for mean, own in groups.items()
    }
    linear = normal(substitute(goal, values))
    whole = all_of(linear, *(PLAIN.finite(m) for own in groups.values() for m in own if name in m.free))

    def step(inner: Context, n: Term) -> Theorem | None:
        return _step(settled(inner), normal(substitute(linear, {name: n + 1})), n, effort)

    def onward(inner: Context, start: Term) -> Theorem | None:
        proof = up_to(inner, in_terms_of(whole, name), start, name, at_effort(effort), step)
        parts = {mean: linearised(inner.extend(proof), PLAIN, mean_in(mean)[1], False) for mean in groups if proof}
        known = [Definition(mean, part.value, part.equation) for mean, part in parts.items() if part]
        return refold(goal, known, conclude(linear, proof)) if proof and unfold(goal, known) is linear else None

    return from_some_start(context, goal, name, effort, onward)
