"""Rows that are applied by name, and telescoping."""

from collections.abc import Sequence

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ZERO, Term, equal, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import function
from ..logic.ranges import INDEX, Attempt, Body, Series, nonnegative_sum, split
from ..matching.triggers import Instance

telescope = Lemma("telescope").at


def by_row(context: Context, name: str, values: Sequence[Term], attempt: Attempt) -> Theorem | None:
    """A row's conclusion, where its premises may need more than `quick`, or speak of a whole range."""
    return Instance(LIBRARY.row(name), tuple(values)).prove(context, attempt) if name in LIBRARY.index else None


def telescoped_bound(whole: Series, potential: Body, skipped: int) -> Term:
    """The first few terms, and what the potential gains over the others."""
    head = total(ZERO, *(whole.at(whole.low + k) for k in range(skipped)))
    return normal(head + potential(whole.high) - potential(normal(whole.low + skipped - 1)))


def telescoped(context: Context, whole: Series, potential: Body, skipped: int, attempt: Attempt) -> Theorem | None:
    """That the sum is at most `telescoped_bound`, as each later term is at most the potential's gain."""
    rest = whole.over(whole.low + skipped, whole.high)
    proper, head = context.quick(rest.length >= 0), split(context, whole, rest.low - 1)
    if not (proper and head):
        return None
    gains = rest.of(lambda t: potential(t) - potential(t - 1))
    slack = nonnegative_sum(context, rest.of(lambda t: gains.body(t) - rest.body(t)), attempt)
    if not slack:
        return None
    facts = [head, slack]
    if gains.at(INDEX) is not ZERO:
        gained = equal(gains.term, potential(rest.high) - potential(rest.low - 1))
        facts.append(conclude(gained, telescope(function(INT, potential), rest.low, rest.high), proper))
    return combine(whole.term <= telescoped_bound(whole, potential, skipped), *facts)
