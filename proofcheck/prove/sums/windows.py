"""Sums over a sliding window that is cut off at the first index, as with delayed gradients."""

from collections.abc import Iterator

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, Term, equal
from ..combination import combine
from ..context import Context
from ..derive import by_cases, conclude, congruence
from ..shapes import atoms
from .estimates import Estimate
from .laws import count
from .plausibility import plausible
from .polynomials import slope
from .ranges import Attempt, Series, emptiness, in_terms_of, nonnegative_sum, series, shifted, split, within


def _as_difference(context: Context, window: Series, first: Term, start: Term) -> Theorem | None:
    """A sum from max(first, start) is the sum from `first` less its part before `start`."""
    running, before = window.over(first, window.high), window.over(first, start - 1)
    goal = equal(window.term, running.term - before.term)
    branches = []
    for case, low in ((start > first, start), (start <= first, first)):
        inner = context.assume(case)
        same = inner.quick(equal(window.low, low))
        if low is start:
            cut = split(inner, running, normal(start - 1))
        else:
            empty = inner.quick(before.high < first)
            cut = empty and conclude(equal(before.term, 0), emptiness(before), empty)
        if not (same and cut):
            return None
        moved = congruence(lambda end: window._replace(low=end).term, window.low, low, same)
        branches.append((case, combine(goal, moved, cut)))
    return by_cases(goal, branches)


def _grows(context: Context, running: Series, end: Term, weight: Term, attempt: Attempt) -> Theorem | None:
    """A sum of nonnegative terms is no smaller for ending at `end`, even if it was empty."""
    longer, proper = running.over(running.low, end), running.length >= 0
    goal, branches = weight * running.term <= weight * longer.term, []
    for case in (proper, ~proper):
        inner = context.assume(case)
        if case is proper:
            same, added = split(inner, longer, running.high), longer.over(running.high + 1, end)
        else:
            empty, added = inner.quick(running.high < running.low), longer
            same = empty and conclude(equal(running.term, 0), emptiness(running), empty)
        signed = same and nonnegative_sum(inner, added.of(lambda s: weight * running.body(s)), attempt)
        if not (same and signed):
            return None
        branches.append((case, combine(goal, [same, weight], signed)))
    return by_cases(goal, branches)


def _lagged(context: Context, levels: Series, lag: Term, below_last: Attempt, attempt: Attempt) -> Theorem | None:
    """The gains of a level over `lag` indices add up to at most `lag` times the last, if that is the largest."""
    low, high, last = levels.low, levels.high, levels.at(levels.high)
    longer, tail = levels.over(low - lag, high), levels.over(high - lag + 1, high)
    proper = context.quick(lag >= 0)
    delayed, same = shifted(levels.over(low - lag, high - lag), lag)
    facts = [
        split(context, longer, normal(low - 1)),
        split(context, longer, normal(high - lag)),
        nonnegative_sum(context, levels.over(low - lag, low - 1), attempt),
        nonnegative_sum(context, tail.of(lambda t: last - levels.body(t)), below_last),
    ]
    if not (proper and all(facts)):
        return None
    counted = conclude(equal(tail.of(lambda _: ONE).term, lag), count(tail.low, tail.high), proper)
    return combine(levels.term - delayed.term <= lag * last, *filter(None, facts), same, [counted, last])


def _clipped(context: Context, whole: Series, atom: Term, first: Term, start: Term) -> Iterator[Estimate]:
    t, _ = within(context, whole.low, whole.high)
    window, weight = series(atom), slope(whole.at(t), atom)
    width = normal(window.high - start + 1)
    if not weight or any(t in part.free for part in (weight, width, first, window.body, normal(start - t))):
        return
    levels = whole.of(in_terms_of(weight * window.over(first, window.high).term, t))
    gaps = whole.of(lambda s: levels.body(s) - levels.body(s - width) - whole.body(s))
    bound = normal(width * levels.at(whole.high))

    def one_window(inner: Context, goal: Term) -> Theorem | None:
        same = _as_difference(inner, window, first, start)
        return same and combine(goal, [same, weight])

    def prove(attempt: Attempt) -> Theorem | None:
        def below_last(inner: Context, goal: Term) -> Theorem | None:
            s, _ = within(context, normal(whole.high - width + 1), whole.high)
            end = in_terms_of(window.high, t)
            return _grows(inner, window.over(first, end(s)), normal(end(whole.high)), weight, attempt)

        each = nonnegative_sum(context, gaps, one_window)
        summed = each and _lagged(context, levels, width, below_last, attempt)
        return each and summed and combine(whole.term <= bound, each, summed)

    if plausible(context, whole.term <= bound):
        yield Estimate(bound, prove, 0.5)


def window_estimates(context: Context, whole: Series) -> Iterator[Estimate]:
    """No term lies in more windows than a window is wide."""
    t, _ = within(context, whole.low, whole.high)
    for atom in atoms(whole.at(t)):
        if atom.op == "sum" and (low := atom.args[1]).op == "max":
            first, start = sorted(low.args, key=lambda end: t in end.free)
            yield from _clipped(context, whole, atom, first, start)
