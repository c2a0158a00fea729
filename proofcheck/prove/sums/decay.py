"""Bounds on a sum whose terms have a geometric factor, which may alternate, and no closed form."""

from collections.abc import Iterator
from functools import partial

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, Term, equal, substitute
from ..algebra.operations import unit
from ..analysis.laws import power_step
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, constant
from ..logic.ranges import INDEX, Attempt, Body, Series, in_terms_of, series, within
from .antidifferences import earlier, powers
from .estimates import Estimate, by_attempt, by_larger_terms, loosened
from .laws import telescoped, telescoped_bound
from .recurrences import mentions_cells

_concave_mean = Lemma("concave_mean")


def _by_mean_lag(context: Context, whole: Series, geometric: Term, x: Term, p: Term, scale: Term) -> Iterator[Estimate]:
    """For scale * r**t * x**p with 0 < |p| < 1: the terms to come lie on average 1 / (1 - r) indices ahead."""
    t, inside = within(context, whole.low, whole.high)
    r, exponent = geometric.args
    y, is_falling = 1 / (1 - r), bool(context.quick(p < 0))
    q = normal(p + 1) if is_falling else p
    to_come = ((x + y) ** q - x**q) / q if is_falling else y * (x + y) ** q
    potential = in_terms_of(-scale * r * geometric * to_come, t)

    def step(attempt: Attempt, inner: Context, goal: Term) -> Theorem | None:
        mean, stepped = _concave_mean(inner, x, r, q), power_step(inner, r, exponent - 1)
        weight = inner.quick(scale * geometric * (1 / q if is_falling else y) >= 0)
        if not (mean and stepped and weight):
            return None
        before: Factors = [stepped, scale * earlier(to_come, t)]
        if not is_falling:
            return combine(goal, [mean, weight], before, [unit(inner, 1 - r), whole.at(t)])
        gained = attempt(inner, normal(scale * geometric * (x**q - (x - 1) ** q) / q >= whole.at(t)))
        return gained and combine(goal, [mean, weight], before, gained)

    def prove(attempt: Attempt) -> Theorem | None:
        return telescoped(context, whole, potential, 0, partial(step, attempt))

    if inside.quick(x >= 0) and plausible(context, whole.term <= (bound := telescoped_bound(whole, potential, 0))):
        yield from loosened(context, whole, Estimate(bound, prove, 0.7), normal(-potential(whole.low - 1)))


def _of_powers(context: Context, whole: Series, geometric: Term) -> Iterator[Estimate]:
    t, _ = within(context, whole.low, whole.high)
    term, r = whole.at(t), geometric.args[0]
    if not (rest := slope(term, geometric)):
        return
    scale, exponents = powers(rest, t)
    if len(exponents) == 1:
        [(x, p)] = exponents.items()
        if slope(x, t) is ONE and context.quick((p > -1) & (p < 1) & ~equal(p, 0)):
            yield from _by_mean_lag(context, whole, geometric, normal(x), p, scale)
    for atom in atoms(rest):
        if atom.op == "pow" and t in atom.args[0].free and 0 < (constant(p := atom.args[1]) or 0) < 1:
            tangent = (1 - p + p * atom.args[0] * (1 - r)) / (1 - r) ** p  # where most of the weight lies
            yield from by_larger_terms(context, whole, normal(substitute(term, {atom: tangent})), 1)


def _alternating(context: Context, whole: Series, sign_at: Body) -> Iterator[Estimate]:
    """Leibniz's bound, for sizes that fall: the partial sums swing ever less far."""
    t, inside = within(context, whole.low + 1, whole.high)
    signs = normal(sign_at(t))
    if not (size := slope(whole.at(t), signs)) or not context.quick(whole.length >= 1):
        return
    drop = earlier(size, t) - size
    direction = 1 if plausible(inside, drop >= 0) else -1
    potential = in_terms_of((signs - direction) * size / 2, t)

    def step(attempt: Attempt, inner: Context, goal: Term) -> Theorem | None:
        falling = attempt(inner, normal(direction * drop >= 0))
        flipped = power_step(inner, signs.args[0], signs.args[1] - 1)
        bounded = falling and attempt(inner, normal(1 + direction * signs >= 0))
        return falling and flipped and bounded and combine(goal, [falling, bounded], [flipped, earlier(size, t)])

    def prove(attempt: Attempt) -> Theorem | None:
        return telescoped(context, whole, potential, 1, partial(step, attempt))

    if plausible(inside, direction * drop >= 0):
        estimate = Estimate(telescoped_bound(whole, potential, 1), prove, 0.5)
        yield from loosened(context, whole, estimate, normal(estimate.bound - potential(whole.high)))
        yield estimate


def _of_memory(context: Context, whole: Series, memory: Term) -> Iterator[Estimate]:
    """Under falling weights, each entry of a fading memory counts at most 1 / (1 - r) times as much as when new."""
    t, _ = within(context, whole.low, whole.high)
    past, weight = series(memory), slope(whole.at(t), memory)
    if not weight or t not in weight.free or past.high is not t or not mentions_cells(memory):
        return
    for atom in atoms(past.at(INDEX)):
        if atom.op == "pow" and atom.args[1] is normal(t - INDEX) and {t, INDEX}.isdisjoint((r := atom.args[0]).free):
            bound = normal(whole.of(in_terms_of(weight * past.at(t), t)).term / (1 - r))
            if plausible(context, claim := normal(whole.term <= bound)):
                yield Estimate(bound, partial(by_attempt, context, claim), 0.5)


def decay_estimates(context: Context, whole: Series) -> Iterator[Estimate]:
    """For a sum whose term is a monomial."""
    t, _ = within(context, whole.low, whole.high)
    term = whole.at(t)
    for atom in atoms(term):
        if atom.op == "sum":
            yield from _of_memory(context, whole, atom)
        elif (
            atom.op == "pow"
            and t not in (r := atom.args[0]).free
            and atom.args[1].sort == INT
            and slope(atom.args[1], t) is ONE
        ):
            if constant(r) == -1:
                yield from _alternating(context, whole, in_terms_of(atom, t))
            elif not mentions_cells(term) and context.quick((r > 0) & (r < 1)):
                yield from _of_powers(context, whole, atom)
