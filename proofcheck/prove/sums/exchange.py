"""Equations that reorder a sum: exchange two summations, sum by parts, or pair each term with its mirror image."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import ZERO, Term, equal, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, constant
from ..logic.induction import up_to
from ..logic.ranges import Attempt, Series, in_terms_of, reflected, series, shifted, split, summation, within, zero_sum
from . import antidifferences
from .antidifferences import earlier
from .estimates import Estimate
from .polynomials import tidied
from .telescoping import in_two_parts

Grid = Callable[[Term, Term], Term]  # the term in a row and a column
LOSS = 0.7


def _exchanged(
    context: Context, grid: Grid, rows: Series, columns: Callable[[Term], tuple[Term, Term]], lag: Term | None
) -> tuple[Series, Callable[[], Theorem | None]]:
    """The double sum column by column. Row t holds `columns(t)`: the same in each row, or else up to t - lag."""

    def by_rows(n: Term) -> Series:
        return summation(lambda t: summation(lambda s: grid(t, s), *columns(t)).term, rows.low, n)

    def column(s: Term, n: Term) -> Series:
        return summation(lambda t: grid(t, s), rows.low if lag is None else s + lag, n)

    def by_columns(n: Term) -> Series:
        return summation(lambda s: column(s, n).term, *columns(n))

    def claim(n: Term) -> Term:
        return equal(by_rows(n).term, by_columns(n).term)

    def step(inner: Context, n: Term) -> Theorem | None:
        old = by_columns(n)
        s, _ = within(inner, old.low, old.high)
        growth = old.of(lambda j: column(j, n + 1).term - old.body(j) - grid(n + 1, j))
        facts = [
            inner.lookup(normal(claim(n))),
            split(inner, by_rows(n + 1), n),
            zero_sum(inner, growth, lambda inside, _: split(inside, column(s, n + 1), n)),
        ]
        if lag is not None:
            last_row = summation(lambda j: grid(n + 1, j), *columns(n + 1))
            facts += [split(inner, by_columns(n + 1), old.high), split(inner, last_row, old.high)]
        return combine(claim(n + 1), *filter(None, facts)) if all(facts) else None

    start = normal(rows.low - 1 if lag is None else columns(rows.low)[0] + lag - 1)
    return by_columns(rows.high), lambda: up_to(context, claim, start, rows.high, Context.quick, step)


def _as_estimate(whole: Series, other: Series, equation: Callable[[], Theorem | None]) -> Estimate:
    def prove(_: Attempt) -> Theorem | None:
        same = equation()
        return same and combine(whole.term <= other.term, same)

    return Estimate(normal(other.term), prove, LOSS)


def _exchanges(context: Context, whole: Series, t: Term, weight: Term, inner: Series) -> Iterator[Estimate]:
    def grid(row: Term, column: Term) -> Term:
        return substitute(weight, {t: row}) * substitute(inner.body, {t: row})(column)

    def columns(row: Term) -> tuple[Term, Term]:
        return substitute(inner.low, {t: row}), substitute(inner.high, {t: row})

    lag, lead = normal(t - inner.high), normal(inner.low - t)
    if t not in inner.low.free and t not in inner.high.free:
        yield _as_estimate(whole, *_exchanged(context, grid, whole, columns, None))
    elif t not in inner.low.free and t not in lag.free and constant(inner.low + lag - whole.low) in (0, 1):
        yield _as_estimate(whole, *_exchanged(context, grid, whole, columns, lag))
    elif t not in inner.high.free and t not in lead.free and normal(whole.high + lead) is inner.high:
        # The triangle above the diagonal is the one below it, read the other way.
        rows = summation(
            lambda s: summation(lambda r: grid(r, s), whole.low, s - lead).term, whole.low + lead, inner.high
        )
        _, equation = _exchanged(context, lambda s, r: grid(r, s), rows, lambda s: (whole.low, s - lead), lead)
        yield _as_estimate(whole, rows, equation)
    elif t not in lag.free and t not in lead.free:
        moved, same = shifted(inner, -t)
        window = whole.of(in_terms_of(weight * moved.term, t))
        difference = whole.of(lambda r: whole.body(r) - window.body(r))
        equation = partial(zero_sum, context, difference, lambda _, goal: combine(goal, [same, weight]))
        yield _as_estimate(whole, window, equation)


def _by_parts(context: Context, whole: Series, t: Term, weight: Term, running: Term) -> Iterator[Estimate]:
    """Abel's summation, where the weights have a sum in closed form."""
    gain = antidifferences.gain(running, t)
    if gain is ZERO or any(atom.op == "sum" for atom in atoms(gain)):
        return
    _, inside = within(context, whole.low, whole.high)
    for total in [antidifferences.exact(weight, t), *antidifferences.potentials(inside, weight, t, [])]:
        if total and plausible(inside, equal(total - earlier(total, t), weight)):
            for left, potential in (
                (-total * earlier(gain, t, -1), total * earlier(running, t, -1)),
                (-earlier(total, t) * gain, total * running),
            ):
                yield from in_two_parts(context, whole, t, tidied(left), potential)
            return


def _mirrored(context: Context, whole: Series, skipped: int) -> Iterator[Estimate]:
    """All the terms but the first so many cancel in pairs."""
    rest = whole.over(whole.low + skipped, whole.high)
    t, inside = within(context, rest.low, rest.high)
    pairs = rest.of(in_terms_of(rest.body(t) + rest.body(rest.low + rest.high - t), t))
    bound = normal(whole.over(whole.low, rest.low - 1).term)

    def prove(attempt: Attempt) -> Theorem | None:
        mirror, same = reflected(rest)
        head, cancelling = split(context, whole, rest.low - 1), zero_sum(context, pairs, attempt)
        still = shifted(mirror, rest.low + rest.high)[1]
        return head and cancelling and combine(whole.term <= bound, head, cancelling, same, still)

    if plausible(inside, equal(pairs.body(t), 0)):
        yield Estimate(bound, prove, 0)


def reorderings(context: Context, whole: Series) -> Iterator[Estimate]:
    t, _ = within(context, whole.low, whole.high)
    term = whole.at(t)
    for atom in atoms(term):
        if atom.op == "sum" and t in atom.free and (weight := slope(term, atom)):
            yield from _exchanges(context, whole, t, weight, series(atom))
            yield from _by_parts(context, whole, t, weight, atom)
    if any(atom.op in ("sin", "cos") for atom in atoms(term)):
        for skipped in (0, 1):
            yield from _mirrored(context, whole, skipped)
