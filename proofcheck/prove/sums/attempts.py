"""Hand a subgoal to the other techniques, unless it is evidently false."""

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..context import Context
from ..logic import settled
from .plausibility import plausible
from .ranges import Attempt


def handed_over(context: Context) -> set[Term]:
    """The goals for which no plan is to be made again, as they come from one."""
    return context.remember("handed over", set)


def directly(effort: int) -> Attempt:
    def attempt(context: Context, goal: Term) -> Theorem | None:
        goal = normal(goal)
        if known := context.lookup(goal):
            return known
        if not plausible(context, goal):
            return None
        context = settled(context)
        handed_over(context).add(goal)
        return context.prove(goal, effort)

    return attempt
