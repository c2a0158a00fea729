"""Facts about all indices: making them, and drawing consequences under their guards and quantifiers."""

from collections.abc import Callable, Iterable, Iterator

from ...kernel.normal import negate
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT
from ...kernel.terms import Term, all_of
from ..engine.context import Context
from ..engine.derive import at, conclude, under
from ..engine.instances import conjuncts
from ..engine.shapes import is_universal
from ..logic.ranges import for_each_index

Consequences = Callable[[Context, Theorem, Term | None], Iterable[Theorem]]  # also gets the innermost index


def together(*facts: Theorem) -> Theorem:
    return conclude(all_of(*(fact.conclusion for fact in facts)), *facts)


def over_range(t: Term, low: Term, high: Term, *facts: Theorem) -> Theorem:
    """The facts at every index of the range, in which they assume `t` to lie."""
    each = together(*facts)
    return for_each_index(t, low, high, each.conclusion, each)


def at_all_indices(context: Context, may_hold_one: Callable[[Term], bool], draw: Consequences) -> list[Theorem]:
    """The consequences of the facts of one kind, wherever those stand."""

    def within(inside: Context, fact: Theorem, index: Term | None) -> Iterator[Theorem]:
        formula = fact.conclusion
        if not may_hold_one(formula):
            return
        if formula.op == "and":
            for part in conjuncts(fact):
                yield from within(inside.extend(fact), part, index)
        elif formula.op == "or" and len(claims := [part for part in formula.args if may_hold_one(part)]) == 1:
            guards = [negate(part) for part in formula.args if part is not claims[0]]
            guarded = conclude(claims[0], fact, *map(assume, guards))
            yield from (under(law, *guards) for law in within(inside.assume(*guards), guarded, index))
        elif is_universal(formula, INT):
            yield from draw(inside, fact, index)
            t = inside.variable(("general", formula), INT)
            yield from (generalise(law, t) for law in within(inside, at(fact, t), t))
        else:
            yield from draw(inside, fact, index)

    facts = [fact for formula, fact in context.known.items() if formula.op != "and"]
    return [law for fact in facts for law in within(context, fact, None)]
