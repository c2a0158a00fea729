"""Givens about whole ranges that contradict each other, where no cell is mentioned to say at which index."""

from ...kernel.rules import Theorem
from ...kernel.terms import FALSE, Term
from ..engine.context import Context
from ..engine.instances import instance, range_ends, resolve

MAX_UNIVERSALS = 6


def by_range_ends(context: Context, goal: Term, effort: int) -> Theorem | None:
    """False, from each quantified given at the first two indices of any range and at the last."""
    universals = context.facts("forall")
    if goal is not FALSE or context.search.depth > 1 or len(universals) > MAX_UNIVERSALS:
        return None
    ranges = {fact: ends for fact in universals if any(ends := range_ends(fact.conclusion))}
    indices = [index for lows, highs in ranges.values() for index in (*lows, *(low + 1 for low in lows), *highs)]
    found = (instance(fact, index) for fact in ranges for index in dict.fromkeys(indices))
    resolved = (resolve(context, fact) for fact in found)
    extended = context.extend(*filter(None, resolved))
    return None if extended is context else extended.prove(FALSE, effort)
