"""Take expectations of a bound on one step of a process, to be summed or unrolled, and show that they are finite."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.normal import components, expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import FOLDS, INT, REAL, VECTOR
from ...kernel.terms import EVENTS, ONE, ZERO, Term, all_of, bind, equal, make, ordered, substitute, subterms, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, conclude
from ..engine.equations import solutions
from ..engine.instances import conjuncts, instance, range_ends, resolve
from ..engine.scope import fresh
from ..engine.shapes import atoms, mentions, operations
from ..logic.induction import induct
from ..logic.outcomes import as_function, at_outcome, is_random, pointwise, sure, surely
from ..logic.ranges import within
from ..sums.polynomials import eliminating
from ..sums.recurrences import recurrences
from ..vectors.surroundings import VALUES
from .citing import by_row
from .envelopes import without_losses
from .general_facts import over_range
from .integrability import linearised
from .integration import integrate, sign_facts
from .means import PLAIN, Linear, Mean, mean_in
from .reading import addends, cells, is_outside, outer_means
from .sequences import as_sequences
from .slopes import cancelled
from .stated import bound_from, conditioning_fields, gaps
from .unfolding import unfoldings


class Step(NamedTuple):
    """Almost surely, the term's conditional mean at the index t is at most the bound."""

    t: Term
    term: Term
    mean: Mean
    bound: Term

    def at(self, index: Term) -> "Step":
        def moved(term: Term) -> Term:
            return normal(substitute(term, {self.t: index}))

        return Step(index, moved(self.term), Mean(self.mean.field and moved(self.mean.field)), moved(self.bound))

    @property
    def claim(self) -> Term:
        return sure(normal(self.mean.of(self.term) <= self.bound))


def _share(context: Context, whole: Term, part: Term) -> Term:
    """The coefficient with which the whole holds the part, by the first monomial that they have in common."""
    ours, theirs = PLAIN.separate(context, whole), PLAIN.separate(context, part)
    return next((cancelled(ours[x] / theirs[x]) for x in theirs if x is not ONE and x in ours), ZERO)


def _stated_steps(inside: Context, fact: Theorem, t: Term) -> Iterator[Step]:
    here = resolve(inside, instance(fact, t))
    for gap in gaps([at_outcome(part).conclusion for part in conjuncts(here)] if here else []):
        given = [atom for atom in atoms(gap) if atom.op == "conditional"]
        if len(given) == 1 and (bound := bound_from(gap, given[0])) is not None:
            mean, term = mean_in(given[0])
            if _share(inside, bound, normal(substitute(term, {t: t - 1}))) is not ZERO:
                yield Step(t, term, mean, bound)


def _terms_at(term: Term, t: Term, length: Term) -> Term:
    """What each step adds to a total, with random variables for their means."""
    parts = []
    for piece in addends(term):
        sums = {x: x.args[0](t) for x in atoms(piece) if x.op == "sum"}
        parts.append(normal(substitute(piece, sums) if sums else piece / length))
    each = cancelled(total(*parts))
    return normal(substitute(each, {x: mean_in(x)[1] for x in outer_means(each)}))


def _guessed_steps(inside: Context, fact: Theorem, t: Term, low: Term, high: Term, gap: Term) -> Iterator[Step]:
    """The step that would give the goal's gap. Its potential is what the goal says of the start of an iteration."""
    here = resolve(inside, instance(fact, t))
    updates = (x for part in (conjuncts(here) if here else ()) if (x := at_outcome(part).conclusion).op == "eq")
    for new, _ in (x for update in updates for x in solutions(update)[:1] if cells(x[0]) == [x[0]]):
        old = normal(substitute(new, {t: t - 1}))
        first = normal(substitute(old, {t: low}))
        start = next((x for x, _ in unfoldings(inside, PLAIN, first) if x.op == "variable" and x in gap.free), None)
        if start is None or start.sort != VECTOR:
            continue
        key = next(key for key in expand(gap) if start in monomial_term(key).free)
        weight = monomial_term(tuple(factor for factor in key if start not in factor[0].free))
        scaled = addends(cancelled(gap / weight))
        potential = total(*(x for x in scaled if x.free.isdisjoint(weight.free | high.free) and not _is_summed(x)))
        rest = cancelled(gap - weight * potential)
        before, after = (normal(substitute(potential, {start: x})) for x in (old, new))
        if weight.op == "pow" and weight.args[1].sort == INT:
            rate, floor = weight.args[0], normal(substitute(rest, dict.fromkeys(outer_means(rest), ZERO)))
            bound = rate * before + cancelled((1 - rate) * floor)
        else:
            bound = before + _terms_at(cancelled(rest / weight), t, normal(high - low + 1))
        fields = (x for value, _ in unfoldings(inside, PLAIN, new) for x in conditioning_fields(inside, value))
        yield from [Step(t, after, Mean(field), normal(bound)) for field in fields if t in field.free][:1]


def _is_summed(term: Term) -> bool:
    return mentions(term, "sum") or mentions(term, "expectation")


def _finite(context: Context, step: Step) -> Theorem | None:
    """That the term and its bound have finite means, as the bound has without what only lowers it."""
    least = {fact.conclusion.args[0]: fact.conclusion.args[1] for fact in context.facts("minimizer")}
    lowest = {x: make(x.op, f, least[f]) for x in atoms(step.bound) if x.op == "value" and (f := x.args[0]) in least}
    bounds = without_losses(pointwise(context), step.bound), normal(substitute(step.bound, lowest)), step.bound
    for larger in dict.fromkeys(bounds):
        if finite := _finite_part(context, step, larger):
            values = step.term, step.bound, larger, step.mean.field or EVENTS, EVENTS
            if proof := by_row(context.extend(finite.finite), "finite_by_bound", *values):
                return proof
    return None


def _finite_part(context: Context, step: Step, bound: Term) -> Linear | None:
    """The mean of a bound, in which the term of the step before stays whole."""
    before = normal(substitute(step.term, {name: name - 1 for name in step.t.free}))
    rate, finite = _share(context, bound, before), context.quick(PLAIN.finite(before))
    rest = finite and linearised(context, PLAIN, normal(bound - rate * before), inside=False)
    return finite and rest and PLAIN.added(PLAIN.scaled(rate, TRIVIAL, PLAIN.itself(before, finite)), rest)


def _always_finite(context: Context, steps: Sequence[Step], low: Term, high: Term) -> Theorem | None:
    def claim(k: Term) -> Term:
        return all_of(*(PLAIN.finite(step.at(k).term) for step in steps))

    def onward(inner: Context, n: Term) -> Theorem | None:
        each = [inner.quick(PLAIN.finite(x.term)) or _finite(inner, x) for x in (step.at(n + 1) for step in steps)]
        return conclude(claim(n + 1), *filter(None, each)) if all(each) else None

    return induct(context, claim, normal(low - 1), high, Context.quick, onward)


def _finite_losses(inside: Context, step: Step) -> Iterator[Theorem]:
    groups = PLAIN.separate(inside, step.bound)
    for monomial in (x for x in groups if x is not ONE):
        if not (finite := inside.quick(PLAIN.finite(monomial))) and (whole := _finite(inside, step)):
            rest = step.bound - groups[monomial] * monomial
            finite = by_row(inside.extend(whole), "finite_factor", monomial, rest, groups[monomial])
        if finite:
            yield conclude(PLAIN.finite(monomial), finite)


def _integrated(inside: Context, step: Step) -> Theorem | None:
    bound, finite = _finite_part(inside, step, step.bound), inside.quick(PLAIN.finite(step.term))
    if not (bound and finite and (below := surely(inside, step.mean.of(step.term) <= step.bound, 0))):
        return None
    given, tower = step.mean.of(step.term), axiom("tower", as_function(step.term), step.mean.field or EVENTS)
    same = conclude(equal(PLAIN.of(given), PLAIN.of(step.term)), tower, finite)
    part = PLAIN.scaled(-ONE, TRIVIAL, PLAIN.itself(given, conclude(PLAIN.finite(given), tower, finite)))
    room = PLAIN.added(bound, part)
    return combine(PLAIN.of(step.term) <= bound.value, PLAIN.nonnegative(room.term, below), room.equation, same)


def _sign_and_value(context: Context, term: Term) -> Iterator[Theorem]:
    """The sign of a mean, and its value where the term is almost surely fixed."""
    if sign := surely(context, term >= 0, 0):
        yield PLAIN.nonnegative(term, sign)
    for value, _ in unfoldings(context, PLAIN, term):
        if not is_random(value):
            yield from filter(None, [integrate(context, normal(equal(PLAIN.of(term), value)), 0)])
            return


def _above_averages(goal: Term) -> dict[Term, Term]:
    """For the mean of a function at an average of points, the bound of Jensen's inequality."""
    found = {}
    for mean in outer_means(goal):
        term = mean_in(mean)[1]
        for atom in (x for x in atoms(term) if x.op in VALUES and len(components(x.args[1])) == 1):
            [(whole, share)] = components(atom.args[1]).items()
            if whole.op == "sum" and not is_random(rest := normal(term - atom)):
                t = fresh("t", INT)
                [(point, weight)] = components(whole.args[0](t)).items()
                each = as_term(weight) * PLAIN.of(make(atom.op, atom.args[0], point))
                found[mean] = normal(as_term(share) * bind("sum", t, each, *whole.args[1:]) + rest)
    return found


def _about_goal(context: Context, term: Term, kept: Sequence[Term]) -> Iterator[Theorem]:
    """The means in a term by linearity, under sums and extrema too, but for those of the kept sequences."""
    for mean in (x for x in outer_means(term) if x.sort == REAL):
        if _without_indices(mean) not in map(_without_indices, kept):
            linear = linearised(context, *mean_in(mean))
            if linear and linear.value is not mean:
                yield from (linear.equation, *_about_goal(context, linear.value, kept))
    for whole in (x for x in atoms(term) if x.op in FOLDS and mentions(x, "expectation")):
        body, low, high = whole.args
        t, inside = within(context, low, high)
        for fact in _about_goal(inside, normal(body(t)), kept):
            yield over_range(t, low, high, fact)


def _without_indices(term: Term) -> set[Term]:
    return {name for name in term.free if name.sort != INT}


def _with_finite_means(context: Context, steps: Sequence[Step], low: Term, high: Term) -> Context | None:
    if not (finite := _always_finite(context, steps, low, high)):
        return None
    context, t = context.extend(finite), steps[0].t
    for step in steps:
        losses = _finite_losses(context.assume(t >= low, t <= high), step)
        context = context.extend(*(over_range(t, low, high, x) for x in losses))
    return context


def _by_steps(given: Context, goal: Term, steps: Sequence[Step], low: Term, high: Term, effort: int) -> Theorem | None:
    if not (context := _with_finite_means(given, steps, low, high)):
        return None
    if goal.op == "integrable":
        return context.quick(goal)
    t, general, particular = steps[0].t, list[Theorem](), list[Theorem]()
    for step in steps:
        inside = context.assume(t >= low, t <= high)
        each = [*filter(None, [_integrated(inside, step)]), *_sign_and_value(inside, step.term)]
        each += [fact for mean in outer_means(*(x.conclusion for x in each[:1])) for fact in sign_facts(inside, mean)]
        general += [over_range(t, low, high, x) for x in each]
        particular += _sign_and_value(context, step.at(low - 1).term)
    for mean, bound in _above_averages(goal).items():
        jensen = integrate(context, normal(mean <= bound), 0)
        if jensen and (reduction := eliminating(context, goal, jensen.conclusion, mean)):
            rest = _from_means(context, reduction.goal, steps, [*general, *particular], effort)
            return rest and reduction.back(rest, jensen)
    return _from_means(context, goal, steps, [*general, *particular], effort)


def _from_means(
    context: Context, goal: Term, steps: Sequence[Step], facts: Sequence[Theorem], effort: int
) -> Theorem | None:
    about_means = (x for x in context.facts("forall", "le", "lt", "eq") if mentions(x.conclusion, "expectation"))
    givens = (x for x in about_means if operations(x.conclusion).isdisjoint({"almost_surely", "integrable"}))
    linear = _about_goal(context, goal, [step.term for step in steps])
    return as_sequences(context, goal, [*facts, *linear, *givens], max(effort, 1))


def by_taking_expectations(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt", "integrable") or not is_outside(context, goal):
        return None
    means = (part for part in subterms(goal) if part.op in ("expectation", "integrable"))
    sequences = {x for mean in means for x in mean.free if x.sort[0] == INT}
    if (horizon := next((name for name in ordered(goal.free) if name.sort == INT), None)) is None:
        return None
    facts = dict.fromkeys(each.fact for found in recurrences(context).values() for each in found)
    ranges: dict[tuple[Term, Term], list[Theorem]] = {}
    for fact in (x for x in facts if sequences & x.conclusion.free):
        lows, highs = range_ends(fact.conclusion)
        ends = [x.args[2] for x in subterms(goal) if x.op in FOLDS and not x.args[2].loose]
        ranges.setdefault((lows[0], (highs or ends or [horizon])[0]), []).append(fact)
    for (low, high), own in ranges.items():
        t, inside = within(context, low, high)
        if steps := [step for fact in own for step in _stated_steps(inside, fact, t)]:
            if proof := _by_steps(context, goal, steps, low, high, effort):
                return proof
            continue
        if goal.op == "integrable":
            continue
        gap = normal(substitute(goal.args[1], _above_averages(goal)))
        for step in (step for fact in own for step in _guessed_steps(inside, fact, t, low, high, gap)):
            if (finite := inside.quick(step.mean.finite(step.term))) and (one := inside.prove(step.claim, 1)):
                informed = context.extend(*(over_range(t, low, high, x) for x in (finite, one)))
                return _by_steps(informed, goal, [step], low, high, effort)
    return None
