"""Chernoff's method: a tail of one variable, or of a sum at any time, from bounds on generating functions.

The proof is made for a general rate, and is then taken at the rate that suits the bound to be shown.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...kernel.axioms import exp, log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import REAL
from ...kernel.terms import ONE, ZERO, Term, all_of, make, ordered, substitute, total
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, conclude, for_all, under
from ..engine.monomials import grouped, slope
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, mentions, occurrences, parts
from ..logic.outcomes import is_random, sure
from .citing import by_row
from .cumulants import Cumulant, Increment, Proof, general_rate, generating_bound
from .events import Event, chance, happens, implication, read
from .general_facts import over_range
from .independence import as_plain_mean
from .means import PLAIN, Mean
from .reading import has_mean
from .sequences import among_numbers
from .slopes import cancelled
from .stated import bound_from, gaps, stated
from .walks import Walk, walks

NUMBERS_SECONDS = 0.6  # for the inequality that is left at one rate


def _shown(context: Context, formula: Term, effort: int) -> Theorem | None:
    numbers = among_numbers(context, formula)
    return budget.within(NUMBERS_SECONDS * (1 + 2 * effort), lambda: numbers.prove(formula, effort + 1))


@dataclass(frozen=True)
class Target:
    """A bound on a probability, as factor * exp(power)."""

    factor: Term
    power: Term

    @staticmethod
    def of(allowance: Term) -> "Target":
        powers = [atom for atom in atoms(allowance) if atom.op == "exp" and len(expand(allowance)) == 1]
        if not powers or (factor := slope(allowance, powers[0])) is None:
            return Target(allowance, ZERO)
        return Target(factor, powers[0].args[0])

    def inverse(self, level: Term) -> Term:
        """1 / factor, if possible as it is written under a logarithm of the level."""
        written = (atom.args[0] for atom in occurrences(level, "log"))
        return next((u for u in written if cancelled(u * self.factor) is ONE), cancelled(1 / self.factor))


@dataclass(frozen=True)
class Plan:
    """That on the event the sum of rate * term - exponent is at least rate * level - the sum of the costs."""

    cumulant: Cumulant
    level: Term
    costs: Sequence[tuple[Term, Term, Term]]  # (c, term, bound): c times the sum of such terms is at most c * bound
    guards: Sequence[Term]

    @property
    def exponent(self) -> Term:
        return normal(self.cumulant.rate * self.level - total(*(c * bound for c, _, bound in self.costs)))


def _rates(context: Context, plan: Plan, need: Term) -> Iterator[Term]:
    """The best rate for each kind of weight, and those that the claim suggests."""
    s, weight, b = plan.cumulant.rate, plan.cumulant.weight, plan.cumulant.scale
    if plan.cumulant.is_at_one_rate:
        yield s
        return
    powers = grouped(expand(plan.exponent), lambda atom: s in atom.free)
    excess = as_term(powers.get(((s, 1),), {}))
    spread = plan.costs[-1][2]
    if any(s in atom.free for atom in occurrences(weight, "exp")):
        excess = normal(plan.level - plan.costs[0][2])
        yield cancelled(log(cancelled(1 + b * excess / spread)) / b)
        return
    if spread is not ZERO:
        curvature = normal(substitute(cancelled(weight / s**2), {s: ZERO}))
        variance = normal(2 * curvature * spread)
        yield cancelled(excess / (variance + b * excess))
        if b is not ZERO:
            root = make("pow", cancelled(2 * need / variance), normal(ONE / 2))
            yield normal(root / (1 + b * root))
    ends = [end for guard in plan.guards for end in _largest_rates(guard, s)]
    if spread is not ZERO:
        yield from (normal(make("min", cancelled(excess / variance), end)) for end in ends)
    yield from ends
    for atom in occurrences(need, "log"):
        if (c := slope(excess, atom)) is not None:
            yield cancelled(1 / c)
    yield cancelled(need / excess)
    yield from (name for name in ordered(need.free | plan.level.free) if name.sort == REAL and context.quick(name >= 0))


def _largest_rates(guard: Term, s: Term) -> Iterator[Term]:
    for gap in gaps(parts("and", guard)):
        gap = normal(substitute(gap, {normal(make("abs", s)): s}))
        for shorter in (gap, cancelled(gap / s)):
            if (c := slope(shorter, s)) is not None and s not in c.free and shorter is not normal(c * s):
                yield cancelled(s - shorter / c)
                break


def _at_a_good_rate(context: Context, plan: Plan, allowance: Term, effort: int) -> tuple[Term, list[Theorem]] | None:
    """A rate, that it meets the guards, and that exp(-exponent) is then within the allowance."""
    target, s = Target.of(allowance), plan.cumulant.rate
    inverse = target.inverse(plan.level)
    need = normal(log(inverse) - target.power)
    for rate in dict.fromkeys(_rates(context, plan, need)):
        exponent, guards = (
            normal(substitute(x, {s: rate})) if rate is not s else x
            for x in (plan.exponent, normal(all_of(*plan.guards)))
        )
        needed = [guards, normal(exponent >= need), normal((inverse > 0) & (inverse * target.factor >= 1))]
        if not all(plausible(among_numbers(context, formula), formula) for formula in needed):
            continue
        proofs = []
        for formula in needed:
            if not (proof := _shown(context, formula, effort)):
                break
            proofs.append(proof)
        else:
            rule = Lemma("below_allowance").at(exponent, target.factor, target.power, inverse)
            return rate, [proofs[0], conclude(exp(-exponent) <= allowance, rule, *proofs)]
    return None


def _from_plan(
    context: Context, formula: Term, allowance: Term, plan: Plan, prove: Proof, effort: int
) -> Theorem | None:
    if not (found := _at_a_good_rate(context, plan, allowance, effort)):
        return None
    (rate, (guards, small)), s = found, plan.cumulant.rate
    if rate is s:
        general = prove(context.extend(guards))
        return general and combine(chance(formula) <= allowance, general, small)
    if not (general := prove(context.assume(*plan.guards))):
        return None
    bound = substitute(chance(formula) <= exp(-plan.exponent), {s: rate})
    taken = conclude(bound, at(for_all(under(general, *plan.guards), s), rate), guards)
    return combine(chance(formula) <= allowance, taken, small)


def _bound_of_sum(context: Context, walk: Walk, event: Event, term: Term, allowance: Term) -> Term | None:
    """A fixed bound on the sum of such terms, on the event."""
    whole = walk.sum_of(term, walk.last)
    is_in_claim = set(occurrences(whole, "sum")) & set(occurrences(allowance + walk.level, "sum"))
    if term is ZERO or (is_in_claim and not is_random(whole)):
        return walk.closed(whole)
    for gap in gaps([*event.conditions, *stated(context, whole)]):
        for own in (whole, walk.sum_of(term, walk.end)):
            scale = next((slope(own, atom) for atom in atoms(own) if atom.op == "sum"), None)
            bound = scale and bound_from(gap, cancelled(own / scale))
            if scale and bound and not is_random(bound) and not mentions(bound, "sum"):
                return normal(scale * bound)
    return None if is_random(whole) else walk.closed(whole)


def _plans(context: Context, walk: Walk, event: Event, cumulant: Cumulant, allowance: Term) -> Iterator[Plan]:
    """The drift and the variance are bounded apart, or else the drift pays for the variance."""
    s, drift, variance = cumulant.rate, cumulant.drift, cumulant.variance
    guards = cumulant.guards
    if walk.time in all_of(*guards, cumulant.weight >= 0).free:
        return
    bound = partial(_bound_of_sum, context, walk, event, allowance=allowance)
    for price in _prices(drift, variance, walk.time) if is_random(variance) or event.time is not None else ():
        own = cancelled(drift + price * variance)
        if (rest := bound(own)) is not None and normal(own - price * variance) is drift:
            net = normal(cumulant.weight - s * price)
            yield Plan(cumulant, walk.level, [(s, own, rest), (-net, -variance, ZERO)], [*guards, normal(net <= 0)])
    first, second = bound(drift), bound(variance)
    if first is not None and second is not None:
        yield Plan(cumulant, walk.level, [(s, drift, first), (cumulant.weight, variance, second)], guards)


def _prices(drift: Term, variance: Term, time: Term) -> Iterator[Term]:
    """The fixed c for which the drift is, or contains, -c * variance."""
    ours, theirs = (grouped(expand(x), lambda atom: is_random(atom) or time in atom.free) for x in (drift, variance))
    for monomial in [monomial for monomial in theirs if monomial in ours][:1]:
        yield cancelled(-as_term(ours[monomial]) / as_term(theirs[monomial]))


def _crossing(context: Context, formula: Term, walk: Walk, plan: Plan, effort: int) -> Theorem | None:
    """That the event implies that the compensated sum reaches the plan's exponent at some time."""
    k, s = walk.time, plan.cumulant.rate
    excess = s * walk.term - plan.cumulant.exponent
    t = context.variable("crossing", k.sort)
    reached = Event((normal(walk.sum_of(excess, t) >= plan.exponent),), t, normal(walk.first - 1), walk.last)

    def then(inner: Context) -> Theorem | None:
        inner = inner.extend(*walk.laws(inner))
        products = []
        savings = [(c, bound - walk.sum_of(term, walk.end)) for c, term, bound in plan.costs]
        for c, gap in [(s, walk.sum_of(walk.term, walk.end) - plan.level), *savings]:
            if not all(signs := [inner.prove(c >= 0, 1), inner.prove(gap >= 0, max(effort, 1))]):
                return None
            products.append(conclude(c * gap >= 0, Lemma("nonnegative_factors").at(c, gap), *filter(None, signs)))
        there = combine(walk.sum_of(excess, walk.end) >= plan.exponent, *products)
        return happens(inner, reached, walk.end, there)

    return implication(context, formula, then)


def _by_supermartingale(formula: Term, walk: Walk, plan: Plan, effort: int, context: Context) -> Theorem | None:
    k, cumulant = walk.time, plan.cumulant
    inside = walk.inside(context)
    if not (each := cumulant.proof(inside)):
        return None
    facts = [each]
    for _, term, _ in plan.costs:  # so that a sum of them grows with time
        if has_mean(term):
            facts += [*filter(None, (inside.prove(sure(normal(side * term >= 0)), 0) for side in (1, -1)))][:1]
    informed = context.extend(*(over_range(k, walk.first, walk.last, fact) for fact in facts))
    if not (crossing := _crossing(informed, formula, walk, plan, effort)):
        return None
    values = cumulant.rate * walk.term, cumulant.exponent, plan.exponent, walk.first, walk.last, walk.present
    return by_row(informed.extend(crossing), "exponential_crossing", formula, *values, index=k)


def _transferred(walk: Walk, cumulant: Cumulant) -> Cumulant:
    """A bound on the plain mean serves for the conditional one, where the term is independent of the past."""

    def proof(context: Context) -> Theorem | None:
        plain = cumulant.proof(context)
        same = plain and as_plain_mean(context.extend(plain), normal(exp(cumulant.rate * walk.term)), walk.past)
        claim = generating_bound(Mean(walk.past), cumulant.rate * walk.term, cumulant.exponent)
        return plain and same and context.extend(plain, same).prove(claim, 0)

    return replace(cumulant, proof=proof)


def _cumulants(context: Context, walk: Walk, formula: Term, allowance: Term) -> Iterator[Cumulant]:
    inside, rate = walk.inside(context), general_rate(context)
    present = walk.summed_in(read(context, formula), allowance, *stated(context, ONE))
    if walk.is_independent(inside):
        plain = Increment(inside, PLAIN, walk.term, rate, present)
        yield from (_transferred(walk, cumulant) for cumulant in plain.cumulants())
    yield from Increment(inside, Mean(walk.past), walk.term, rate, present).cumulants()


def tail_of_a_sum(context: Context, formula: Term, allowance: Term, effort: int) -> Theorem | None:
    """The inequalities of Hoeffding, Azuma, Bernstein, Bennett and Freedman, at one time or at all."""
    event = read(context, formula)
    for walk in walks(context, event):
        for cumulant in _cumulants(context, walk, formula, allowance):
            for plan in _plans(context, walk, event, cumulant, allowance):
                prove = partial(_by_supermartingale, formula, walk, plan, effort)
                if proof := _from_plan(context, formula, allowance, plan, prove, effort):
                    return proof
    return None


def _by_markov(formula: Term, term: Term, plan: Plan, context: Context) -> Theorem | None:
    s, exponent = plan.cumulant.rate, plan.cumulant.exponent

    def then(inner: Context) -> Theorem | None:
        return Lemma("nonnegative_factors")(inner, s, normal(term - plan.level))

    facts = plan.cumulant.proof(context), implication(context, formula, then)
    informed = context.extend(*filter(None, facts))
    return by_row(informed, "chernoff", formula, s * term, exponent, plan.exponent) if all(facts) else None


def tail_of_a_variable(context: Context, formula: Term, allowance: Term, effort: int) -> Theorem | None:
    if formula.op not in ("le", "lt"):
        return None
    groups, rate = PLAIN.separate(context, formula.args[1]), general_rate(context)
    level = normal(-groups.get(ONE, ZERO))
    term = normal(formula.args[1] + level)
    for cumulant in Increment(context, PLAIN, term, rate, occurrences(allowance + level, "expectation")).cumulants():
        costs = [(c, x, x) for c, x in ((cumulant.rate, cumulant.drift), (cumulant.weight, cumulant.variance))]
        plan = Plan(cumulant, level, costs, cumulant.guards)
        if proof := _from_plan(context, formula, allowance, plan, partial(_by_markov, formula, term, plan), effort):
            return proof
    return None
