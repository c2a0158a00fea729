"""What the polynomial provers are told of series and integrals: their signs, and how one is made of others."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ZERO, Term
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import slots
from ..engine.rows import Lemma
from .attempts import first
from .intervals import cut, joined, reversal
from .sequences import T, later
from .series import restarted, shifted
from .totals import EXISTS, Total, Value, by_summands, itself, nonnegative, total_of

MAX_RELATED = 8


def _stated(context: Context, whole: Total) -> Value | None:
    has = context.lookup(whole.exists)
    return itself(whole, has) if has else None


def sign_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    if known := _stated(context, total_of(atom)):
        signs = (nonnegative(context, known.total, known.theorem, Context.quick, op) for op in ("lt", "le"))
        yield from filter(None, [first(signs)])


def _related_series(context: Context, one: Value, other: Total) -> Iterator[Value | None]:
    pairs = ((i, j) for place, i in slots(one.total.at(T)) for own, j in slots(other.at(T)) if own == place)
    for by in dict.fromkeys([ZERO, *(normal(j - i) for i, j in pairs if i.sort == j.sort == INT)]):
        if T not in by.free and later(one.total.at(T), by) is other.at(T):
            yield restarted(context, shifted(one, by), other.ends[0])


def _related_integrals(context: Context, one: Value, other: Value) -> Iterator[Value]:
    for x, y in ((one, other), (other, one)):
        for start in (x, reversal(x)) if not x.total.is_endless else ():
            for rest in [y] if y.total.is_endless else [y, reversal(y)]:
                if start.total == rest.total:
                    yield from (start, rest)
                elif start.total.ends[1] is rest.total.ends[0]:
                    yield joined(start, rest)
        low, middle = x.total.ends[0], y.total.ends[0]
        if x.total.is_endless and y.total.is_endless and (halves := cut(context, x.total, x.theorem, middle)):
            yield joined(itself(x.total.over(low, middle), halves), y)


def _partial_sums(context: Context, known: Value, finite: Term) -> Iterator[Theorem]:
    whole, (_, low, high) = known.total, finite.args
    for start in (low, normal(high + 1)):
        yield from _with_sign(context, restarted(context, known, start))
    if low is whole.ends[0] and (signs := whole.nonnegative_terms(context, Context.quick)):
        yield conclude(finite <= whole.term, Lemma("below_series").at(whole.body, low, high), known.theorem, signs)


def _with_sign(context: Context, found: Value | None) -> Iterator[Theorem]:
    if found:
        yield found.theorem
        yield from filter(None, [nonnegative(context, found.total, found.existence, Context.quick)])


def total_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    known = [*filter(None, (_stated(context, total_of(atom)) for atom in present if atom.op in EXISTS))][:MAX_RELATED]
    for one, other in combinations(known, 2):
        if one.total.is_series and other.total.is_series:
            yield from (x for own in _related_series(context, one, other.total) for x in _with_sign(context, own))
        elif one.total.body is other.total.body:
            yield from (x for own in _related_integrals(context, one, other) for x in _with_sign(context, own))
    for own in known:
        if apart := by_summands(context, own.total, _stated):
            yield apart.theorem
        for finite in (x for x in present if x.op == "sum" and own.total.is_series and x.args[0] is own.total.body):
            yield from _partial_sums(context, own, finite)
