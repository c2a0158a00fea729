"""Hand a subgoal to the other techniques, unless it is evidently false or beyond them."""

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, Term, substitute, subterms
from ..context import Context
from ..logic import settled
from ..shapes import atoms, comparison, occurrences, whole_subterms
from .facts import range_facts
from .plausibility import plausible
from .ranges import INDEX, Attempt, series

SCALES = (fmpq(1, 9), fmpq(9))


def handed_over(context: Context) -> set[Term]:
    """The goals for which no plan is to be made again, as they come from one."""
    return context.remember("handed over", set)


def _summands(context: Context) -> set[Term]:
    """Of the ranges that the context's general facts compare with anything but zero."""
    compared = (
        part
        for part in subterms(*(fact.conclusion for fact in context.facts("forall", "or")))
        if part.op in ("le", "lt", "eq")
        and any(len(expand(side)) > 1 for side in part.args if isinstance(side.sort, str))
    )
    return {part.args[0] for part in subterms(*compared) if part.op in ("sum", "product")}


def _is_compared(context: Context, atom: Term) -> bool:
    """Whether more than its sign is given."""
    return any(
        len(comparison(fact.conclusion)[1]) > 1
        for holder, facts in context.by_atom.items()
        if atom in whole_subterms(holder)
        for fact in facts
    )


def strangers(context: Context, goal: Term) -> list[Term]:
    """The sums and products in the goal of which the other techniques would learn at most the sign."""
    ranges = occurrences(goal, "sum", "product")
    if not ranges or any(atom.sort == VECTOR for atom in ranges):
        return []
    mentioned = context.remember("summands", lambda: _summands(context))
    ranges = [
        atom
        for atom in ranges
        if not _is_compared(context, atom) and atom.args[0] not in mentioned and series(atom).at(INDEX) is not ONE
    ]
    if not ranges:
        return []
    present = [*(part for part in whole_subterms(goal) if isinstance(part.sort, str)), *context.by_atom]
    related = {
        atom for fact in range_facts(context, list(dict.fromkeys(present)), 0) for atom in atoms(fact.conclusion)
    }
    return [atom for atom in ranges if atom not in related and atom.sort != INT]


def within_reach(context: Context, goal: Term) -> bool:
    """Whether the goal seems true, and to stay so whatever the size of the sums that nothing is known of."""
    return plausible(context, goal) and all(
        plausible(context, substitute(goal, {atom: scale * atom}))
        for atom in strangers(context, goal)
        for scale in SCALES
    )


def directly(effort: int) -> Attempt:
    def attempt(context: Context, goal: Term) -> Theorem | None:
        goal = normal(goal)
        if known := context.lookup(goal):
            return known
        context = settled(context)
        if not within_reach(context, goal):
            return None
        handed_over(context).add(goal)
        return context.prove(goal, effort)

    return attempt
