"""The minimum or the maximum over a range: it bounds each term, and it is one of them."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import EXTREMA, INT
from ...kernel.terms import ZERO, Term, equal, make
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, under, without_witness
from ..engine.instances import candidates, instances, slots
from ..engine.rows import Lemma
from ..engine.scope import function
from ..engine.shapes import comparison, occurrences, relation
from ..logic.ranges import INDEX, Attempt, Body, Series, in_terms_of, series, within

MAX_INDICES = 6  # at which one extremum is compared with its terms


def direction(whole: Series) -> int:
    return 1 if whole.op == "maximum" else -1


def _beyond(whole: Series, value: Term) -> Term:
    """That a maximum is at least the value, or a minimum at most."""
    return normal(direction(whole) * (whole.term - value) >= 0)


def _meaning(whole: Series) -> Theorem:
    return axiom(whole.op, whole.body, whole.low, whole.high)


def bounds_each_term(whole: Series) -> Theorem:
    each = function(INT, lambda t: _beyond(whole, whole.body(t)))
    return conclude(make("forall_in", each, whole.low, whole.high), _meaning(whole))


def _bounds_term(context: Context, whole: Series, index: Term) -> Theorem | None:
    inside = context.quick((whole.low <= index) & (index <= whole.high))
    return inside and conclude(_beyond(whole, whole.body(index)), at(bounds_each_term(whole), index), inside)


def from_each_term(
    context: Context, whole: Series, claim: Body, attempt: Attempt, *, is_known_equal: bool = False
) -> Theorem | None:
    """A claim about the extremum, from that about any term. The proof may be told that the two are equal."""
    if not (proper := context.quick(whole.low <= whole.high)):
        return None
    t, inside = within(context, whole.low, whole.high)
    same = equal(whole.term, whole.body(t))
    if not (proof := attempt(inside.assume(same) if is_known_equal else inside, normal(claim(whole.body(t))))):
        return None
    place = (whole.low <= t) & (t <= whole.high) & same
    existence = conclude(make("exists", function(INT, in_terms_of(place, t))), _meaning(whole), proper)
    moved = axiom("substitution", whole.body(t), whole.term, function(whole.term.sort, claim))
    there = under(proof, t >= whole.low, t <= whole.high, same)
    return without_witness(existence, t, conclude(claim(whole.term), moved, there, assume(place)))


def encloses(context: Context, whole: Series, part: Series) -> Theorem | None:
    """That an extremum is beyond that of the same terms over a part of its range."""

    def one_term(inside: Context, _: Term) -> Theorem | None:
        return _bounds_term(inside, whole, within(context, part.low, part.high)[0])

    return from_each_term(context, part, partial(_beyond, whole), one_term)


def split_extremum(context: Context, whole: Series, last: Term) -> Theorem | None:
    """The extremum from that up to `last` and that of the rest, if evidently neither is empty."""
    if not (inside := context.quick((whole.low <= last) & (last < whole.high))):
        return None
    joined = whole.join(whole.over(whole.low, last).term, whole.over(last + 1, whole.high).term)
    law = Lemma(f"split_{whole.op}").at(whole.low, normal(last), whole.high, whole.body)
    return conclude(equal(whole.term, joined), law, inside)


def extremum_facts(context: Context, atom: Term) -> list[Theorem]:
    return context.remember(("extremum", atom), lambda: list(filter(None, _facts(context, series(atom)))))


def _facts(context: Context, whole: Series) -> Iterator[Theorem | None]:
    """Its first and its last term, its sign, and the fixed bounds that are given for all of its terms."""
    if not occurrences(whole.at(INDEX), "abs", "min", "max", "if", *EXTREMA):  # each would bring cases of its own
        yield from (_bounds_term(context, whole, end) for end in (whole.low, whole.high))
    signs = (
        from_each_term(context, whole, partial(_compared, kind, side, ZERO), Context.quick)
        for side in (1, -1)
        for kind in ("lt", "le")
    )
    yield next(filter(None, signs), None)
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    varying = next((monomial for monomial in expand(term) if t in monomial_term(monomial).free), None)
    for fact in instances(inside, term) if varying else ():
        kind, q = comparison(fact.conclusion) or ("", {})
        if kind in ("le", "lt") and varying in q:
            weight = q[varying] / expand(term)[varying]
            limit = normal(term - fact.conclusion.args[1] / weight)
            if t not in limit.free and limit is not whole.term:
                claim = partial(_compared, kind, 1 if weight > 0 else -1, limit)
                yield from_each_term(context, whole, claim, Context.quick)


def bounds_at_indices(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """Each extremum against its terms at the indices present."""
    for whole in (series(atom) for atom in present if atom.op in EXTREMA):
        places = [slot for atom in present if atom is not whole.term for slot in slots(atom)]
        indices = candidates(bounds_each_term(whole).conclusion, places)
        yield from filter(None, (_bounds_term(context, whole, index) for index in indices[:MAX_INDICES]))


def _compared(kind: str, side: int, limit: Term, value: Term) -> Term:
    return relation(kind, side * (value - limit))
