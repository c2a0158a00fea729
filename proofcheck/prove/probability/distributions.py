"""The distribution of a random integer on a finite range, as it is stated."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import EVENTS, Term, abstract, bind, equal
from ..engine.context import Context
from ..engine.derive import at, conclude
from ..engine.instances import range_ends, resolve
from ..engine.monomials import slope
from ..engine.shapes import bound_sort, literals, mentions, occurrences, parts
from ..logic.definitions import opened
from ..logic.outcomes import W, almost_surely, pointwise
from ..logic.ranges import Series, within, zero_sum
from .citing import by_row
from .general_facts import at_all_indices
from .means import PLAIN, Mean, mean_in
from .measurability import nearby, stated_ends
from .reading import indicator, random_indices


class Distribution(NamedTuple):
    """The `drawn` index lies from `low` to `high`, and is each integer `value` of these with this `chance`."""

    drawn: Term
    low: Term
    high: Term
    value: Term  # a variable
    chance: Term
    theorem: Theorem  # that says so, of a value that is assumed to lie in the range

    @property
    def hit(self) -> Term:
        return indicator(equal(self.drawn, self.value))

    def inside(self, context: Context) -> Context:
        return context.assume(self.value >= self.low, self.value <= self.high)


def _stated_in(context: Context, fact: Theorem, mean: Mean, index: Term) -> Distribution | None:
    """The fact is one of the context, or of its outcome."""
    formula = fact.conclusion
    if bound_sort(formula) != INT or not mentions(formula, "if"):
        return None
    lows, highs = range_ends(formula)
    if len(lows) != 1 or len(highs) != 1:
        return None
    value, inside = within(context, lows[0], highs[0])
    atom, here = mean.of(indicator(equal(index, value))), at(fact, value)
    for literal in literals(here.conclusion):
        rate = slope(literal.args[0], atom) if literal.op == "eq" and literal.args[0].sort != VECTOR else None
        if rate is None or not (resolved := resolve(inside, here)) or literal not in parts("and", resolved.conclusion):
            continue
        if rate.op == "number":
            stated = almost_surely(context, conclude(literal, resolved))
            return Distribution(index, lows[0], highs[0], value, normal(atom - literal.args[0] / rate), stated)
    return None


def distribution(context: Context, mean: Mean, index: Term) -> Distribution | None:
    facts = nearby(context if mean == PLAIN else pointwise(context), index, "forall")
    return next(filter(None, (_stated_in(context, fact, mean, index) for fact in facts)), None)


def _may_state_one(formula: Term) -> bool:
    has_draw = any(isinstance(name.sort, tuple) and INT in (name.sort[1], name.sort[1][-1]) for name in formula.free)
    has_chance = mentions(formula, "if") and mentions(formula, "expectation")
    return has_draw and (has_chance or mentions(formula, "uniform_on"))


def has_draws(context: Context) -> bool:
    return context.remember("has draws", lambda: any(map(_may_state_one, context.known)))


def _in_stated_range(context: Context, law: Distribution) -> Theorem | None:
    """That the index almost surely lies in the range, if its chances there add up to 1."""
    gap = Series("sum", abstract(law.value, PLAIN.of(law.hit) - law.chance), law.low, law.high)
    same = zero_sum(context, gap, lambda *_: law.theorem)
    total = bind("sum", law.value, PLAIN.of(law.hit), law.low, law.high)
    whole = same and context.extend(same).prove(equal(total, 1), 0)
    return whole and by_row(context.extend(whole), "drawn_in_range", law.drawn, law.low, law.high, EVENTS)


def _range(context: Context, fact: Theorem, _: Term | None) -> Iterator[Theorem]:
    formula = fact.conclusion
    if formula.op == "uniform_on":
        (drawn, low, high), meaning = formula.args, opened(fact)
        if found := by_row(context.extend(meaning), "uniform_draw", normal(drawn(W)), low, high, EVENTS):
            yield from (found, conclude(low <= high, meaning))
    elif formula.op == "forall":
        means = occurrences(normal(formula.args[0](context.variable("value", INT, "j"))), "expectation")
        for index in dict.fromkeys(x for atom in means for x in random_indices(mean_in(atom)[1])):
            if not stated_ends(context, index) and (law := _stated_in(context, fact, PLAIN, index)):
                yield from filter(None, [_in_stated_range(context, law)])


def with_ranges_of_draws(context: Context) -> Context:
    """The context, and that an index almost surely lies in the range that has all its probability."""
    laws = at_all_indices(context, _may_state_one, _range)
    # That a range is not empty mentions no cell, so nothing would trigger an instance of it.
    general = (law for law in laws if law.conclusion.op == "forall" and not mentions(law.conclusion, "apply"))
    firsts = [resolve(context, at(law, low)) for law in general for low in range_ends(law.conclusion)[0]]
    return context.extend(*laws, *filter(None, firsts))
