"""Means along a random process: products with what is known, and sums that grow by one term at a time."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.axioms import dot
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, Term, all_of, ordered, substitute, total
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.equations import Definition, refold, unfold, unfolding
from ..engine.instances import instances
from ..engine.shapes import atoms, gap_of, occurrences, relation
from ..logic.connectives import settled
from ..logic.induction import from_some_start, up_to
from ..logic.outcomes import almost_surely, is_random, outside, pointwise
from ..logic.ranges import at_effort, in_terms_of, series, within
from ..sums.unrolling import unrolled
from .general_facts import together
from .integrability import factored_exponentials, linearised
from .integration import integrate
from .means import PLAIN, mean_in
from .measurability import nearby
from .reading import cells, is_outside, outer_means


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
    return proof and together(refold(goal, known, proof), *finite)


def _has_fair_terms(context: Context, whole: Term) -> bool:
    """Whether a conditional mean is given of just the cells that the sum adds up."""
    t, inside = within(context, *whole.args[1:])
    term = series(whole).at(t)
    stated = (fact.conclusion for fact in instances(pointwise(inside), term))
    integrands = (mean_in(atom)[1] for formula in stated for atom in occurrences(formula, "conditional"))
    return any(set(cells(integrand)) & set(cells(term)) for integrand in integrands)


def by_adding_terms(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The mean of a function of a sum, as of a martingale, by induction together with its finiteness."""
    if goal.op not in ("le", "lt", "eq") or not is_outside(context, goal):
        return None
    integrands = {mean: mean_in(mean)[1] for mean in outer_means(goal)}
    sums = [part for term in integrands.values() if term.op != "sum" for part in occurrences(term, "sum", "product")]
    name = next((name for whole in sums for name in ordered(whole.args[2].free) if name.sort == INT), None)
    if name is None or not any(map(partial(_has_fair_terms, context), sums)):
        return None
    groups = {mean: PLAIN.separate(context, term) for mean, term in integrands.items() if name in mean.free}
    values = {
        mean: total(*(c if m is ONE else c * PLAIN.of(m) for m, c in own.items())) for mean, own in groups.items()
    }
    linear = normal(substitute(goal, values))
    whole = all_of(linear, *(PLAIN.finite(m) for own in groups.values() for m in own if name in m.free))

    def step(inner: Context, n: Term) -> Theorem | None:
        return _step(settled(inner), normal(substitute(linear, {name: n + 1})), n, effort)

    def onward(inner: Context, start: Term) -> Theorem | None:
        proof = up_to(inner, in_terms_of(whole, name), start, name, at_effort(effort), step)
        if not proof:
            return None
        parts = {mean: linearised(inner.extend(proof), PLAIN, integrands[mean], inside=False) for mean in groups}
        known = [Definition(mean, part.value, part.equation) for mean, part in parts.items() if part]
        return refold(goal, known, conclude(linear, proof)) if unfold(goal, known) is linear else None

    return from_some_start(context, goal, name, effort, onward)
