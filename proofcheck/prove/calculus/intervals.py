"""Derived rules for an integral: turning, joining and cutting its interval, and continuity on it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...kernel.axioms import absolute
from ...kernel.errors import KernelError
from ...kernel.integration import continuity, continuous
from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.terms import ONE, Term, abstract, all_of, make, number
from ..analysis.growth import Growth
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, under, with_witness
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import occurrences
from ..logic.ranges import Attempt
from .primitives import NeedsCases
from .totals import Total, Value, itself, total_of, valued


def in_order(context: Context, x: Term, y: Term, effort: int) -> Theorem | None:
    """x <= y, or None if y <= x. Raises `NeedsCases` if neither is known."""
    if (found := context.quick(x <= y)) or context.quick(y <= x):
        return found
    if plausible(context, x <= y) and (found := context.prove(x <= y, effort)):
        return found
    if plausible(context, y <= x) and context.prove(y <= x, effort):
        return None
    raise NeedsCases(x <= y)


def reversal(known: Value) -> Value:
    whole = known.total.over(*known.total.ends[::-1])
    step = conclude(whole.equals(-known.total.term), known.total.law("reversed", whole.body), known.theorem)
    return valued(whole, -known.value, step, known.theorem)


def joined(one: Value, other: Value) -> Value:
    """Over two intervals, of which the second starts where the first ends."""
    whole = one.total.over(one.total.ends[0], *other.total.ends[1:])
    law = axiom(f"{whole.op}_joined", whole.body, *one.total.ends, *other.total.ends[1:])
    step = conclude(whole.equals(one.total.term + other.total.term), law, one.theorem, other.theorem)
    return valued(whole, one.value + other.value, step, one.theorem, other.theorem)


def cut(context: Context, whole: Total, existence: Theorem, point: Term) -> Theorem | None:
    """That the integrals up to a point of the interval and from there on exist."""
    low, *high = whole.ends
    if not (inside := context.quick(all_of(low <= point, *(point <= end for end in high)))):
        return None
    law = axiom(f"{whole.op}_parts", whole.body, low, point, *high)
    return conclude(whole.over(low, point).exists & whole.over(point, *high).exists, law, existence, inside)


def known_integrals(context: Context) -> list[Value]:
    return [itself(total_of(fact.conclusion), fact) for fact in context.facts("has_integral", "has_integral_from")]


def from_known(context: Context, whole: Total) -> Iterator[Theorem | None]:
    """That it exists, as it does on an interval that holds this one, or on two that make it up."""
    alike = [known for known in known_integrals(context) if known.total.body is whole.body]
    alike += [reversal(known) for known in alike if not known.total.is_endless]
    for known in alike:
        if known.total == whole:
            yield known.existence
        elif len(known.total.ends) <= len(whole.ends):
            onward = known.total.over(whole.ends[0], *known.total.ends[1:])
            if (halves := cut(context, known.total, known.existence, whole.ends[0])) and onward != whole:
                halves = cut(context, onward, halves, whole.ends[1])
            yield halves and conclude(whole.exists, halves)
        for other in alike if known.total.ends[0] is whole.ends[0] and not known.total.is_endless else ():
            if other.total.ends == (known.total.ends[1], *whole.ends[1:]):
                yield joined(known, other).existence


def size_of(whole: Total, existence: Theorem, weight: Term = ONE) -> Theorem:
    """That a multiple of the integrand's size has an integral too."""
    law = Lemma(f"{whole.op}_of_size").at(whole.body, weight, *whole.ends)
    return conclude(whole.of(lambda x: weight * absolute(whole.body(x))).exists, law, existence)


def _regular(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    """A condition for continuity, which may ask for some constant of smoothness."""
    known = [
        with_witness(some, fact.conclusion.args[1], fact)
        for some in occurrences(goal, "exists")
        for fact in context.facts("smooth")
        if normal(some.args[0](fact.conclusion.args[1])) is fact.conclusion
    ]
    return attempt(context.extend(*known), goal)


def if_continuous(context: Context, whole: Total, attempt: Attempt) -> Theorem | None:
    s = whole.name(context)
    with suppress(KernelError):
        if not whole.is_endless:
            holds, proofs = abstract(s, continuity(whole.at(s), s)), []
            for end in map(holds, whole.ends):
                if not plausible(context, end) or not (proof := _regular(context, normal(end), attempt)):
                    return None
                proofs.append(proof)
            inside = whole.throughout(context, holds, partial(_regular, attempt=attempt))
            return inside and conclude(whole.exists, continuous(whole.at(s), s, *whole.ends), inside, *proofs)
    return None


class Beyond(NamedTuple):
    context: Context  # in which the point is known to lie in the interval, and to be at least 2
    point: Term
    at: Callable[[Term], Theorem]  # that the claim holds at a value past the point


def beyond(context: Context, whole: Total, claim: Term) -> Beyond | None:
    """An explicit comparison in the variable of an endless integral, from some point on."""
    s, low = whole.name(context), whole.ends[0]
    growth = Growth(context, s)
    if not (proof := growth.prove(claim)):
        return None
    levels, point, orders = [*dict.fromkeys(growth.thresholds)], low, []
    for level in (*levels, number(2)):
        law, larger = Lemma("max_cases").at(point, level), normal(make("max", point, level))
        orders += [conclude(larger >= x, law) for x in (point, level)]
        point = larger
    late = (combine(s >= x, assume(s > point), *orders) for x in levels)
    onward = conclude(claim, under(proof, *(s >= x for x in levels)), *late)
    every = generalise(under(onward, s > point), s)
    informed = context.extend(combine(point >= low, *orders), combine(point >= 2, *orders))
    return Beyond(informed, point, partial(at, every))
