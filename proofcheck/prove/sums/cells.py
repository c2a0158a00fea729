"""Bounds on one cell of a sequence, from the givens that link it to those before."""

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import Term, equal, subterms
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import instances
from ..engine.monomials import coefficients, slope
from ..engine.plausibility import plausible
from ..engine.scope import function
from ..engine.shapes import occurrences
from ..logic.induction import up_to
from ..logic.ranges import Attempt, Body, Series, in_terms_of, summation, within, zero_sum
from .antidifferences import levels
from .attempts import directly
from .estimates import Estimate, lazily
from .horizon import Attempts, step
from .laws import telescope
from .polynomials import kind_and_gap, tidied
from .recurrences import recursive_cells


def _by_earlier_cells(context: Context, cell: Term, direction: int) -> Iterator[Estimate]:
    """A bound on a cell, or on its square, by a sum over the cells before it, as Gronwall's lemma has."""
    for fact in instances(context, cell):
        kind, q = kind_and_gap(fact.conclusion)
        parts = coefficients(expand(q), cell)
        if kind in ("le", "lt", "eq") and occurrences(q, "sum") and set(parts) in ({0, 1}, {0, 2}):
            value = tidied(-as_term(parts[0]) / as_term(parts[max(parts)])) ** fmpq(1, max(parts))
            bound = normal(direction * value)
            if plausible(context, direction * cell <= bound):
                yield Estimate(bound, lazily(partial(directly(1), context, direction * cell <= bound)), 0.5)


def _histories(context: Context, cell: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The cell's sequence, the index at which its recurrence starts, and its own index."""
    for found, sequence, index, recurrence in recursive_cells(context, cell):
        if found is cell and index.free and cell.sort != VECTOR:
            yield sequence, recurrence.first, index


def accumulated(context: Context, cell: Term, direction: int) -> Iterator[Estimate]:
    """A cell that adds up other terms, or whose square does."""
    for a, first, index in _histories(context, cell):
        t, inside = within(context, first + 1, index)
        for _, gain, n in levels(inside, normal(a(t)), t):
            if {normal(a(t)), normal(a(t - 1))}.isdisjoint(subterms(gain)):
                gains = summation(in_terms_of(gain, t), first + 1, index)
                bound = normal(direction * (a(first) ** n + gains.term) ** fmpq(1, n))
                level = function(INT, in_terms_of(a(t) ** n, t))
                yield Estimate(bound, partial(_by_gains, context, direction * cell <= bound, level, gains), 0)


def _by_gains(context: Context, goal: Term, level: Term, gains: Series, attempt: Attempt) -> Theorem | None:
    proper = context.quick(gains.length >= 0)
    same = proper and zero_sum(context, gains.of(lambda t: level(t) - level(t - 1) - gains.body(t)), attempt)
    if not (proper and same):
        return None
    steps, rise = gains.of(lambda t: level(t) - level(t - 1)), level(gains.high) - level(gains.low - 1)
    telescoped = conclude(equal(steps.term, rise), telescope(level, gains.low, gains.high), proper)
    return directly(0)(context.extend(combine(equal(rise, gains.term), telescoped, same)), goal)


def _by_fixed_rate(context: Context, cell: Term, direction: int) -> Iterator[Estimate]:
    """Unroll a[t] <= rate*a[t - 1] + offset, where the rate may depend on the horizon but not on t."""
    for a, first, index in _histories(context, cell):
        t, inside = within(context, first + 1, index)
        for fact in instances(inside, normal(a(t))):
            kind, q = kind_and_gap(fact.conclusion)
            new, old = (slope(q, normal(a(k))) for k in (t, t - 1))
            if kind not in ("le", "eq") or not (new and old):
                continue
            rate, offset = tidied(-old / new), tidied((new * a(t) + old * a(t - 1) - q) / new)
            if t not in rate.free | offset.free and not index.free.isdisjoint(rate.free):
                fixed = tidied(offset / (1 - rate))
                bound = in_terms_of(direction * (fixed + rate ** (t - first) * (a(first) - fixed)), t)
                claim = in_terms_of(direction * a(t) <= bound(t), t)
                if plausible(context, claim(index)):
                    yield Estimate(normal(bound(index)), partial(_at_each_index, context, claim, first, index), 0.5)


def _at_each_index(context: Context, claim: Body, first: Term, last: Term, attempt: Attempt) -> Theorem | None:
    """The claim at the last index, by an induction in which that stays fixed."""
    return up_to(context, claim, first, last, attempt, lambda inner, n: step(inner, claim, n, Attempts(0, attempt)))


def cell_estimates(context: Context, cell: Term, direction: int) -> Iterator[Estimate]:
    """Upper bounds on the cell times the direction."""
    for source in (_by_earlier_cells, accumulated, _by_fixed_rate):
        yield from source(context, cell, direction)
