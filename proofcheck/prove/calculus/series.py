"""The sum of a series in closed form."""

from functools import partial

from ...kernel.axioms import exp
from ...kernel.normal import normal
from ...kernel.terms import ZERO, Term, make, number, substitute
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.rows import Lemma
from ..engine.shapes import occurrences
from ..sums.polynomials import tidied
from .asymptotics import ratio
from .attempts import once, proved_equal
from .limits import limit
from .primitives import remainder
from .sequences import T, by_row, later
from .totals import Total, Value, by_summands, combination, itself, valued, version


def shifted(known: Value, by: Term) -> Value:
    """The same series, whose term at t is the one at t + by."""
    whole, [start] = known.total, known.total.ends
    if normal(by) is ZERO:
        return known
    moved = whole.of(lambda t: whole.body(t + by)).over(start - by)
    law = Lemma("series_shifted").at(whole.body, start, by)
    return valued(moved, known.value, conclude(moved.equals(whole.term), law, known.theorem), known.theorem)


def restarted(context: Context, known: Value, start: Term) -> Value | None:
    """The same series from an earlier or a later start, if it is evident which."""
    whole, [old] = known.total.over(start), known.total.ends
    if whole == known.total:
        return known
    small = conclude(whole.exists, Lemma("summable_from_elsewhere").at(whole.body, start, old), known.theorem)
    for low, high, side in ((old, start, -1), (start, old, 1)):
        if split := Lemma("series_split")(context.extend(small, known.existence), whole.body, low, high):
            between = make("sum", whole.body, low, high - 1)
            return valued(whole, known.value + side * between, small, split, known.theorem)
    return None


def _telescoped(context: Context, whole: Total, effort: int) -> Value | None:
    if (rest := remainder(whole.at(T))) is None or not (small := context.prove(whole.exists, effort)):
        return None
    falls = whole.with_body(T, rest - later(rest))
    known = version(context, itself(whole, small), falls, partial(proved_equal, effort=effort))
    if not (known and (end := limit(context, rest, effort))):
        return None
    law = by_row("series_telescoped", [rest, whole.ends[0], end.value], known.existence, end.theorem)
    if not law:
        return None
    return valued(whole, substitute(rest, {T: whole.ends[0]}) - end.value, small, known.theorem, law)


def _exponential(context: Context, whole: Total, effort: int) -> Value | None:
    """Terms that are those of the exponential series, perhaps shifted or scaled, as their ratio suggests."""
    term, [start] = whole.at(T), whole.ends
    if not occurrences(term, "product") or (change := ratio(term)) is None:
        return None
    for k in map(number, (0, -1, 1, -2, 2)):
        if T not in (x := tidied(normal(change * (T + 1 + k)))).free:
            own = whole.with_body(T, x**T / make("factorial", T)).over(ZERO)
            known = shifted(Value(own, normal(exp(x)), axiom("exp_series", x)), k)
            weight = tidied(whole.at(-k) if k.value <= 0 else normal(whole.at(ZERO) / own.at(k)))
            late = start if context.quick(start >= -k) else normal(-k)
            if tail := restarted(context, known, late):
                scaled = combination(tail.total, [(weight, tail)])
                found = version(context, scaled, whole.over(late), partial(proved_equal, effort=effort))
                return found and restarted(context, found, start)
    return None


@once
def summed(context: Context, whole: Total, effort: int) -> Value | None:
    if T in whole.term.free:
        return None
    if found := _exponential(context, whole, effort) or _telescoped(context, whole, effort):
        return found
    return by_summands(context, whole, partial(summed, effort=effort))
