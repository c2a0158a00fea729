"""A goal that is nonlinear in means, or rests on givens about means, as the integral of one pointwise inequality.

The inequality is the goal's Lagrangian: its tangent in each mean, less a multiple of each given. Any multipliers are
sound. Those tried are the ones that a tight bound must have.
"""

from collections.abc import Iterator, Mapping
from functools import partial, reduce
from itertools import islice
from typing import NamedTuple

from ...kernel.axioms import dot, zero_like
from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import FALSE, TRUE, ZERO, Term, equal, is_natural, ordered, substitute
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, axiom, by_cases, conclude, congruence
from ..engine.shapes import atoms, gap_of, occurrences, whole_subterms
from ..logic.outcomes import almost_surely, as_function, is_random, is_single_step, outside, pointwise, sure, surely
from .integration import as_one_mean, integral_of
from .means import PLAIN, Linear, mean_in
from .plain import PlainClaim, plainly
from .ranges import centre_of, lower_end
from .reading import cells, outer_means
from .slopes import cancelled, gradient

MAX_CANDIDATES = 4


class Lagrangian(NamedTuple):
    """Variables whose means add up to at most the goal's gap, as the reasons show linearly."""

    parts: tuple[Linear, ...]
    reasons: tuple[Theorem, ...] = ()

    @property
    def term(self) -> Term:
        return normal(sum((part.term for part in self.parts), ZERO))

    def plus(self, other: "Lagrangian | None") -> "Lagrangian":
        return Lagrangian(self.parts + other.parts, self.reasons + other.reasons) if other else self


def _deviation(context: Context, factor: Term, variable: Term, centre: Term, same: Theorem) -> Lagrangian | None:
    """factor * (variable - centre), whose mean is zero: the theorem says that the centre is the variable's mean."""
    if factor is zero_like(factor) or not (finite := context.quick(PLAIN.finite(variable))):
        return None
    parts = PLAIN.scaled(factor, TRIVIAL, PLAIN.itself(variable, finite)), PLAIN.constant(-dot(factor, centre), TRIVIAL)
    return Lagrangian(parts, (congruence(partial(dot, factor), PLAIN.of(variable), centre, same),))


def _is_smooth(context: Context, term: Term) -> bool:
    return term.op != "pow" or is_natural(term.args[1]) or bool(context.quick(term.args[0] > 0))


def _tangent(context: Context, gap: Term) -> Lagrangian:
    whole = Lagrangian((PLAIN.constant(gap, TRIVIAL),))
    for mean in outer_means(gap):
        slope = gradient(gap, mean, partial(_is_smooth, context))
        whole = whole.plus(_deviation(context, slope, mean_in(mean)[1], mean, TRIVIAL))
    return whole


def _on_means(context: Context) -> list[tuple[Term, Theorem]]:
    """The givens about means, each with the number or vector that it compares with zero."""
    sides = ((gap_of(fact.conclusion), fact) for fact in context.facts("le", "eq"))
    return [(side, fact) for side, fact in sides if outer_means(side)]


def _priced(context: Context, slack: Term, given: Theorem, price: Term) -> Lagrangian | None:
    if price is ZERO or not (linear := as_one_mean(context, PLAIN, slack)):
        return None
    factor = price if given.conclusion.op == "eq" else context.quick(price >= 0) or plainly(context, price >= 0)
    if not factor:
        return None
    return Lagrangian((PLAIN.scaled(normal(-price), TRIVIAL, linear),), (combine(price * slack >= 0, [given, factor]),))


def _rates(context: Context, gap: Term) -> Iterator[tuple[Term, Theorem, Term, Term]]:
    """For each given `E(X) <= h(c)` or `E(X) == h(c)`: its slack, itself, and the slopes of the gap and of h in c.

    Givens that depend on the same c share the gap's slope equally.
    """
    givens = [(slack, fact) for slack, fact in _on_means(context) if slack.sort != VECTOR]
    for slack, fact in givens:
        options = []
        for name in (name for name in ordered(slack.free & gap.free) if name.sort == REAL):
            if (own := gradient(slack, name)) is not ZERO:
                sharing = sum(gradient(other, name) is not ZERO for other, _ in givens)
                options.append((normal(gradient(gap, name, partial(_is_smooth, context)) / sharing), own))
        if moving := [(slope, own) for slope, own in options if slope is not ZERO]:
            yield slack, fact, *min(moving, key=lambda pair: len(whole_subterms(cancelled(pair[0] / pair[1]))))


def _priced_givens(context: Context, gap: Term) -> Iterator[Lagrangian | None]:
    """Each given at the rate at which the gap grows with it."""
    for slack, fact, slope, own in _rates(context, gap):
        yield _priced(context, slack, fact, cancelled(slope / own))
    for slack, _ in _on_means(context):
        for variable in (mean_in(mean)[1] for mean in outer_means(slack) if slack.sort == VECTOR):
            centre, same = centre_of(context, variable)
            if centre.op == "variable":
                yield _deviation(context, gradient(gap, centre, partial(_is_smooth, context)), variable, centre, same)


def _flat_at(context: Context, whole: Lagrangian, point: Mapping[Term, Term]) -> Lagrangian:
    """A bound that is tight at a point has no linear part there."""
    term = whole.term
    for cell in point:
        slope = normal(substitute(-gradient(term, cell), point))
        whole = whole.plus(_deviation(context, slope, cell, *centre_of(context, cell)))
    return whole


def _about_a_value(context: Context, whole: Lagrangian, point: Mapping[Term, Term]) -> Lagrangian:
    """The variance of h(X) is at most its mean square distance from h(point)."""
    term = whole.term
    for mean in outer_means(term):
        if (variable := mean_in(mean)[1]) not in point:
            slope = normal(substitute(gradient(term, mean), point))
            whole = whole.plus(_deviation(context, slope, variable, mean, TRIVIAL))
    return whole


def _tight_at_edges(context: Context, whole: Lagrangian) -> Iterator[Lagrangian]:
    """A tail bound that is tight is attained by a variable with mass at the edge of the event."""
    term = whole.term
    for test in (atom.args[0] for atom in occurrences(term, "if") if atom.args[0].op in ("le", "lt")):
        for cell in (cell for cell in cells(test) if cells(term) == [cell] and cell.sort != VECTOR):
            slope, (centre, same) = gradient(test.args[1], cell), centre_of(context, cell)
            if slope is ZERO or is_random(slope):
                continue
            edge = normal(-substitute(test.args[1], {cell: ZERO}) / slope)
            for truth in (TRUE, FALSE):
                height = substitute(substitute(term, {test: truth}), {cell: edge})
                if part := _deviation(context, cancelled(height / (centre - edge)), cell, centre, same):
                    yield whole.plus(part)


def _lagrangians(context: Context, gap: Term) -> Iterator[Lagrangian]:
    tangent = _tangent(context, gap)
    priced = reduce(Lagrangian.plus, _priced_givens(context, gap), tangent)
    yield from (tangent, priced)
    centres = {cell: centre_of(context, cell)[0] for cell in cells(priced.term) if cell.sort != INT}
    origin = {cell: zero_like(cell) for cell in centres}
    yield from (_flat_at(context, whole, point) for point in (centres, origin) for whole in (priced, tangent))
    yield from _tight_at_edges(context, priced)
    yield from (_about_a_value(context, priced, point) for point in (centres, origin))


def _candidates(context: Context, gap: Term) -> list[tuple[Lagrangian, PlainClaim]]:
    inner, distinct = pointwise(context), {whole.term: whole for whole in _lagrangians(context, gap)}
    claims = [(whole, PlainClaim(inner, term >= 0)) for term, whole in distinct.items()]
    plausible = [(whole, claim) for whole, claim in claims if claim.is_plausible()]
    return sorted(plausible, key=lambda pair: len(expand(pair[0].term)))[:MAX_CANDIDATES]


def _must_divide(term: Term, divisor: Term) -> bool:
    return not {*atoms(cancelled(term / divisor))}.isdisjoint(atoms(1 / divisor))


def _degenerate(context: Context, gap: Term) -> Term | None:
    """Something nonnegative that a multiplier would be divided by, and that may be zero."""
    moving = {atom for slack, _ in _on_means(context) for atom in atoms(slack)}
    powers = (atom for atom in atoms(gap) if not _is_smooth(context, atom))
    bases = [atom.args[0] for atom in powers if outer_means(atom) or not moving.isdisjoint(atoms(atom.args[0]))]
    factors = (atom for base in bases if len(expand(base)) == 1 for atom in atoms(base))
    divisors = [own for _, _, slope, own in _rates(context, gap) if _must_divide(slope, own)]
    undecided = (x for x in (*factors, *bases, *divisors) if not context.quick(x > 0) and not context.quick(x <= 0))
    return next((term for term in undecided if term in bases or context.quick(term >= 0)), None)


def _vanishing(context: Context, gap: Term) -> Iterator[Theorem]:
    """A variable whose mean is at its lower bound is almost surely at that bound."""
    for mean in outer_means(gap, *(slack for slack, _ in _on_means(context))):
        low = lower_end(context, mean_in(mean)[1])
        if not (linear := low and as_one_mean(context, PLAIN, mean - low)):
            continue
        term, sign = linear.term, surely(context, linear.term >= 0, 0)
        if sign and (least := plainly(context, linear.value <= 0)):
            null, rule = combine(PLAIN.of(term) <= 0, least, linear.equation), axiom("mean_zero", as_function(term))
            zero = conclude(sure(normal(equal(term, 0))), rule, null, sign, linear.finite)
            guesses = (equal(x, value) for x in cells(term) for value in (zero_like(x), centre_of(context, x)[0]))
            fixed = filter(None, (surely(context.extend(zero), guess, 0) for guess in guesses))
            yield from (least, zero, *islice(fixed, 1))


def _at_every_outcome(context: Context, goal: Term, effort: int) -> Theorem | None:
    """With no screening by samples, whose rounding errors a root magnifies where its base is zero."""
    linear = as_one_mean(context, PLAIN, goal.args[1])
    if not linear or not (sign := PlainClaim(pointwise(context), linear.term >= 0).proof(effort)):
        return None
    return combine(goal, integral_of(linear, almost_surely(context, sign)))


def _off_and_on_boundary(context: Context, goal: Term, term: Term, effort: int) -> Theorem | None:
    positive = normal(term > 0)
    if not (inside := by_multipliers(context.assume(positive), goal, effort)):
        return None
    flat = context.assume(negate(positive))
    flat = flat.extend(*flat.remember(("vanishing", goal), lambda: list(_vanishing(flat, goal.args[1]))))
    edge = by_multipliers(flat, goal, effort) or flat.prove(goal, effort) or _at_every_outcome(flat, goal, effort)
    return by_cases(goal, [(positive, inside), (negate(positive), edge)]) if edge else None


def by_multipliers(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op != "le" or not is_single_step(context, goal):
        return None
    context, gap = outside(context), goal.args[1]
    if (term := _degenerate(context, gap)) is not None:
        return _off_and_on_boundary(context, goal, term, effort)
    candidates = context.remember(("lagrangians", gap), lambda: _candidates(context, gap))
    for position, (whole, claim) in enumerate(candidates):
        share = budget.remaining() / min(len(candidates) - position, 2)
        if sign := budget.within(share, partial(claim.proof, effort)):
            integral = integral_of(PLAIN.total(whole.parts), almost_surely(context, sign))
            return combine(goal, integral, *whole.reasons)
    return None
