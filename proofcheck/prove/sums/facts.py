"""What is evident about one sum or product, and about several with the same terms."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import FALSE, ONE, Term, all_of, equal, make, number
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import axiom, by_contradiction, conclude, under
from ..engine.instances import Slot, slots
from ..engine.linear import linear
from ..engine.rows import Lemma
from ..engine.scope import memoised
from ..engine.shapes import atoms, constant, is_index_comparison
from ..logic.ranges import (
    INDEX,
    Series,
    emptiness,
    for_each_index,
    in_terms_of,
    nonnegative_sum,
    reflected,
    series,
    shifted,
    split,
    throughout,
    within,
    zero_sum,
)

MAX_RELATED = 24  # sums that are compared in pairs


def series_facts(context: Context, atom: Term) -> list[Theorem]:
    while context.parent and all(_names_other_index(context.parent, fact, atom) for fact in context.added):
        context = context.parent
    return context.remember(("series", atom), lambda: list(_series_facts(context, series(atom))))


def _names_other_index(context: Context, fact: Theorem, atom: Term) -> bool:
    """Whether the fact only bounds a new index, of which the atom is free."""
    new = (name for name in fact.conclusion.free - atom.free if name not in context.by_atom)
    return is_index_comparison(fact.conclusion) and any(new)


def _series_facts(context: Context, whole: Series) -> Iterator[Theorem]:
    if empty := context.quick(whole.high < whole.low):
        yield conclude(equal(whole.term, whole.unit), emptiness(whole), empty)
    elif whole.op == "product":
        yield from _product_sign(context, whole)
    elif whole.at(INDEX) is ONE:
        yield from _count(context, whole)
    elif whole.term.sort != VECTOR:
        yield from _sum_sign(context, whole)


def _count(context: Context, whole: Series) -> Iterator[Theorem]:
    law, counted = Lemma("count").at(whole.low, whole.high), equal(whole.term, whole.length)
    if proper := context.quick(whole.length >= 0):
        yield conclude(counted, law, proper)
    elif weaker := context.quick((whole.length >= 0) | (whole.high < whole.low)):
        cases = ((whole.length >= 0) & counted) | ((whole.high < whole.low) & equal(whole.term, 0))
        yield conclude(cases, law, emptiness(whole), weaker)
        yield from _sum_sign(context, whole)


def _sum_sign(context: Context, whole: Series) -> Iterator[Theorem]:
    for signed in (whole, whole.of(lambda t: -whole.body(t))):
        if weak := nonnegative_sum(context, signed, Context.quick):
            if strict := _positive_sum(context, signed) or _positive_by_weights(context, signed):
                yield strict
                return
            yield weak


def _positive_sum(context: Context, whole: Series) -> Theorem | None:
    """That a sum of nonnegative terms is positive, as its first or its last is."""
    low, high = whole.low, whole.high
    if not context.quick(low <= high):
        return None
    for end, cut, rest in ((low, low, whole.over(low + 1, high)), (high, high - 1, whole.over(low, high - 1))):
        if positive := context.quick(whole.at(end) > 0):
            parts, others = split(context, whole, cut), nonnegative_sum(context, rest, Context.quick)
            if parts and others:
                return linear(normal(whole.term > 0), [positive, parts, others])
    return None


def _positive_by_weights(context: Context, whole: Series) -> Theorem | None:
    """That a weighted sum of positive terms is positive, as the sum of its weights is given to be."""
    for total in context.by_atom:
        if total.op != "sum" or total.args[1:] != (whole.low, whole.high) or total.sort == VECTOR:
            continue
        weights = series(total)
        if weights.at(INDEX) is whole.at(INDEX) or weights.at(INDEX) not in atoms(whole.at(INDEX)):
            continue
        t, inside = within(context, whole.low, whole.high)
        term, weight = whole.at(t), weights.at(t)
        heavy = context.quick(total > 0)
        strict = heavy and inside.assume(weight > 0).quick(term > 0)
        signs = strict and inside.quick((term >= 0) & (weight >= 0))
        if heavy and strict and signs:
            claim = all_of(term >= 0, weight >= 0, (term > 0) | (weight <= 0))
            each = for_each_index(t, whole.low, whole.high, claim, conclude(claim, signs, under(strict, weight > 0)))
            rule = Lemma("positive_together").at(whole.low, whole.high, whole.body, weights.body)
            empty = conclude(equal(total, 0), emptiness(weights), assume(whole.high < whole.low))
            absurd = linear(FALSE, [heavy, empty])
            nonempty = absurd and by_contradiction(normal(whole.high >= whole.low), absurd)
            proper = nonempty and linear(normal(whole.length >= 0), [nonempty])
            return proper and conclude(whole.term > 0, rule, each, heavy, proper)
    return None


def _product_sign(context: Context, whole: Series) -> Iterator[Theorem]:
    for op, name in (("lt", "positive_product"), ("le", "nonnegative_product")):
        signed = in_terms_of(make(op, 0, whole.body(INDEX)), INDEX)
        each = throughout(context, signed, whole.low, whole.high, Context.quick)
        if each:
            yield conclude(make(op, 0, whole.term), Lemma(name).at(whole.body, whole.low, whole.high), each)
            return


def _with_one_end_shared(context: Context, one: Series, other: Series) -> list[Theorem]:
    for whole, part in ((one, other), (other, one)):
        if whole != part and (cut := split(context, whole, part.high if one.low is other.low else part.low - 1)):
            return [cut]
    return []


def _overlap(context: Context, one: Series, other: Series) -> list[Theorem]:
    """Equations between two sums, or two products, of the same terms."""
    if one.low is other.low or one.high is other.high:
        return _with_one_end_shared(context, one, other._replace(body=one.body))
    for between in (one.over(one.low, other.high), one.over(other.low, one.high)):
        if (first := _overlap(context, one, between)) and (second := _overlap(context, between, other)):
            return first + second
    return []


@memoised()
def _offset(one: Term, other: Term) -> Term | None:
    """A k for which one(t - k) has the monomial other(t)."""
    mine, theirs = normal(one(INDEX)), normal(other(INDEX))
    if mine.free != theirs.free and not (slots(mine) and slots(theirs)):
        return None
    gaps = [
        normal(index - partner)
        for place, index in slots(mine)
        for same, partner in slots(theirs)
        if place == same and index.sort == INT == partner.sort
    ]
    [monomial] = expand(theirs)
    for k in dict.fromkeys(gaps or map(number, (1, -1, 2, -2))):
        if INDEX not in k.free and constant(k) != 0 and monomial in expand(one(INDEX - k)):
            return k
    return None


def _related(context: Context, one: Series, other: Series) -> Iterator[Theorem]:
    if one.body is other.body:
        yield from _overlap(context, one, other)
    elif one.op == "sum" and one.body.sort == other.body.sort:
        if k := _offset(one.body, other.body):
            moved, same = shifted(one, k)
            yield same
            yield from _overlap(context, other.over(moved.low, moved.high), other)
        elif one.at(one.low + other.high - INDEX) is other.at(INDEX):
            mirrored, same = reflected(one)
            moved, still = shifted(mirrored, one.low + other.high)
            yield from (same, still, *_overlap(context, other.over(moved.low, moved.high), other))


def _terms_present(context: Context, whole: Series, present: set[Term], indices: Sequence[Term]) -> Iterator[Theorem]:
    """The whole around each of its terms that is also mentioned alone."""
    for k in indices:
        if present.issuperset(atoms(whole.at(k))) and (before := split(context, whole, k - 1)):
            rest = whole.over(k, whole.high)
            if after := split(context, rest, k):
                yield from (before, after)


def _along(atom: Term) -> Iterator[Theorem]:
    """An inner product with a sum of vectors is a sum of inner products."""
    for total, other in dict.fromkeys([atom.args, atom.args[::-1]]):
        if total.op == "sum":
            yield axiom("sum_inner", *total.args, other)


def _double_along(context: Context, outer: Series) -> Iterator[Theorem]:
    """A double sum of inner products is the inner product of two sums."""
    if outer.op != "sum" or (row := outer.at(INDEX)).op != "sum":
        return
    t, inside = within(context, outer.low, outer.high)
    s, _ = within(inside, *row.args[1:])
    cell = series(outer.at(t)).at(s)
    if cell.op != "inner" or INDEX in (row.args[1] + row.args[2]).free:
        return
    orders = ((u, v) for u, v in (cell.args, cell.args[::-1]) if s not in u.free and t not in v.free)
    if not (found := next(orders, None)):
        return
    u, v = found
    left, right = outer.of(in_terms_of(u, t)), series(row).of(in_terms_of(v, s))
    difference = outer.of(lambda k: make("inner", left.body(k), right.term) - outer.body(k))
    if same := zero_sum(context, difference, lambda *_: axiom("sum_inner", *right[1:], u)):
        yield from (same, axiom("sum_inner", *left[1:], normal(right.term)))


def _indices_of(whole: Series, cells: Sequence[Slot]) -> list[Term]:
    """The indices at which a term has one of these cells."""
    inside = [(place, index) for place, index in slots(whole.at(INDEX)) if INDEX in index.free]
    indices = (
        normal(INDEX + k - index)
        for place, index in inside
        for same, k in cells
        if place == same and k.sort == INT == index.sort
    )
    return [k for k in dict.fromkeys(indices) if INDEX not in k.free and k.sort == INT]


def _pulled_out(vectors: Series, numbers: Series) -> Iterator[Theorem]:
    """A sum of inner products with a fixed vector, where the sum of their other sides is present."""
    if vectors.term.sort == VECTOR != numbers.term.sort and vectors[2:] == numbers[2:]:
        term = numbers.at(INDEX)
        for fixed in (side for atom in atoms(term) if atom.op == "inner" for side in atom.args):
            if INDEX not in fixed.free and normal(make("inner", vectors.at(INDEX), fixed)) is term:
                yield axiom("sum_inner", *vectors[1:], fixed)


def range_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    found = [series(atom) for atom in present if atom.op in ("sum", "product")][:MAX_RELATED]
    if not found:
        return
    for one, other in combinations(found, 2):
        budget.check(20)
        if one.op == other.op:
            yield from _related(context, one, other)
    cells = [slot for atom in present if atom.op not in ("sum", "product") for slot in slots(atom)]
    for whole in found:
        is_alone = not any(other.body is whole.body and other != whole for other in found)
        if series_facts(context, whole.term) and (is_alone or effort):
            yield from _terms_present(context, whole, set(present), _indices_of(whole, cells))
    for atom in present:
        if atom.op == "inner":
            yield from _along(atom)
    for whole in found:
        yield from _double_along(context, whole)
    for vectors, numbers in permutations(found, 2):
        yield from _pulled_out(vectors, numbers)
