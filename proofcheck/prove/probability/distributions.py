"""The distribution of a random integer on a finite range, as it is stated."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.definitions import DEFINITIONS
from ...kernel.normal import normal
from ...kernel.rules import Theorem, definition
from ...kernel.sorts import INT
from ...kernel.terms import EVENTS, ONE, ZERO, Term, bind, equal, make
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import range_ends
from ..engine.monomials import slope
from ..engine.shapes import literals, mentions, whole_subterms
from ..logic.outcomes import W, pointwise
from .citing import by_row
from .general_facts import at_all_indices
from .means import PLAIN, Mean
from .measurability import nearby, random_indices


class Distribution(NamedTuple):
    """The index lies from `low` to `high`, and is each integer `value` of these with this `chance`."""

    index: Term
    low: Term
    high: Term
    value: Term  # a variable
    chance: Term

    @property
    def hit(self) -> Term:
        return normal(make("if", equal(self.index, self.value), ONE, ZERO))


def _stated_in(formula: Term, mean: Mean, index: Term, value: Term) -> Distribution | None:
    if formula.args[0].value[1] != INT or not mentions(formula, "if"):
        return None
    lows, highs = range_ends(formula)
    atom = mean.of(make("if", equal(index, value), ONE, ZERO))
    for literal in literals(normal(formula.args[0](value))) if len(lows) == len(highs) == 1 else ():
        if (
            literal.op == "eq"
            and atom in whole_subterms(literal)
            and (rate := slope(literal.args[0], atom)) is not None
        ):
            chance = normal((rate * atom - literal.args[0]) / rate)
            return Distribution(index, lows[0], highs[0], value, chance)
    return None


def distribution(context: Context, mean: Mean, index: Term) -> Distribution | None:
    value, where = context.variable("value", INT, "j"), context if mean == PLAIN else pointwise(context)
    found = (_stated_in(fact.conclusion, mean, index, value) for fact in nearby(where, index, "forall"))
    return next(filter(None, found), None)


def _may_state_one(formula: Term) -> bool:
    has_draw = any(isinstance(name.sort, tuple) and INT in (name.sort[1], name.sort[1][-1]) for name in formula.free)
    return has_draw and (
        mentions(formula, "uniform_on") or (mentions(formula, "if") and mentions(formula, "expectation"))
    )


def _range(context: Context, fact: Theorem, _: Term | None) -> Iterator[Theorem]:
    formula = fact.conclusion
    if formula.op == "uniform_on":
        meaning = definition("uniform_on", *formula.args)
        informed = context.extend(conclude(make("and", *_meaning(formula)), meaning, fact))
        if found := by_row(informed, "uniform_draw", normal(formula.args[0](W)), *formula.args[1:], EVENTS):
            yield found
            yield conclude(formula.args[1] <= formula.args[2], meaning, fact)
    elif formula.op == "forall":
        value = context.variable("value", INT, "j")
        means = (part for part in whole_subterms(normal(formula.args[0](value))) if part.op == "expectation")
        for index in dict.fromkeys(x for atom in means for x in random_indices(normal(atom.args[0](W)))):
            if law := _stated_in(formula, PLAIN, index, value):
                whole = context.prove(equal(bind("sum", value, PLAIN.of(law.hit), law.low, law.high), 1), 0)
                found = whole and by_row(context.extend(whole), "drawn_in_range", index, law.low, law.high, EVENTS)
                yield from [found] if found else []


def _meaning(formula: Term) -> tuple[Term, ...]:
    return DEFINITIONS["uniform_on"].meaning(*formula.args).args


def with_ranges_of_draws(context: Context) -> Context:
    """The context, and that an index almost surely lies in the range that has all its probability."""
    return context.extend(*at_all_indices(context, _may_state_one, _range))
