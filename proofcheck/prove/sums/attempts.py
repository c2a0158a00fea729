"""Hand a subgoal to the other techniques, unless it is evidently false or beyond them."""

from contextlib import suppress
from itertools import islice

from ...kernel.errors import LimitError
from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import DIMENSION, ONE, Term, is_natural, substitute, subterms
from ..analysis.relaxation import by_calculus
from ..engine import budget
from ..engine.context import Context
from ..engine.instances import approach
from ..engine.plausibility import has_samples, plausible
from ..engine.shapes import atoms, comparison, occurrences, whole_subterms
from ..engine.signs import sign
from ..logic.connectives import settled
from ..logic.ranges import INDEX, Attempt, series
from .facts import range_facts

SECONDS = (0.3, 0.9, 2.5, 8.0)  # for one subgoal, at each effort
CALCULUS = 1.2  # times as long, for its first turn
SCALE = 9  # by which an isolated sum is varied, to see whether a goal depends on its size


def handed_over(context: Context) -> dict[Term, int]:
    """The goals that come from a plan, and so need no other, with the greatest effort spent on each in vain."""
    return context.remember("handed over", dict)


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
        (shape := comparison(fact.conclusion)) and len(shape[1]) > 1
        for holder, facts in context.by_atom.items()
        if atom in whole_subterms(holder)
        for fact in facts
    )


def _has_vector_facts(context: Context, goal: Term, ranges: list[Term]) -> bool:
    """Whether sums may be tied to inner products: through a sum of vectors, or through coordinates."""
    given = [part for fact in context.facts("eq") for part in occurrences(fact.conclusion, "sum")]
    over_coordinates = any(atom.args[2] is DIMENSION for atom in ranges) and occurrences(goal, "inner", "norm")
    return bool(over_coordinates) or any(atom.sort == VECTOR for atom in (*ranges, *given))


def isolated_sums(context: Context, goal: Term) -> list[Term]:
    """The sums and products in the goal of which the other techniques would learn at most the sign."""
    ranges = occurrences(goal, "sum", "product")
    if not ranges or _has_vector_facts(context, goal, ranges):
        return []
    mentioned = context.remember("summands", lambda: _summands(context))
    ranges = [
        atom
        for atom in ranges
        if not _is_compared(context, atom) and atom.args[0] not in mentioned and series(atom).at(INDEX) is not ONE
    ]
    if not ranges:
        return []
    others = [atom for holder in context.by_atom for atom in occurrences(holder, "sum", "product")]
    related = _related(context, [*occurrences(goal, "sum", "product"), *others])
    return [atom for atom in ranges if atom not in related and atom.sort != INT]


def _related(context: Context, present: list[Term]) -> set[Term]:
    return {atom for fact in range_facts(context, list(dict.fromkeys(present)), 0) for atom in atoms(fact.conclusion)}


def within_reach(context: Context, goal: Term) -> bool:
    """Whether the goal seems true, and to stay so whatever the size of the sums that nothing is known of."""
    if not plausible(context, goal):
        return False
    for atom in isolated_sums(context, goal):
        if not plausible(context, substitute(goal, {atom: SCALE * atom})):
            return False
        if not plausible(context, substitute(goal, {atom: atom / SCALE})):
            present = [*(part for part in whole_subterms(goal) if isinstance(part.sort, str)), *context.by_atom]
            if atom not in _related(context, present):  # a term that is present keeps its sum from shrinking
                return False
    return True


def _by_calculus(context: Context, goal: Term, effort: int) -> Theorem | None:
    """On logarithms and exponentials, the polynomial provers would use up a subgoal's time before calculus began."""
    if not comparison(goal) or not any(atom.op in ("log", "exp") for atom in atoms(goal)):
        return None
    ranges = occurrences(goal, "sum", "product")
    if ranges and (not effort or not set(ranges).isdisjoint(atoms(goal))):
        return None  # they know more of these, unless they have failed and each lies inside a function
    approach(context, goal)
    with suppress(LimitError):
        proof = context.quick(goal) or by_calculus(context, goal, effort)
        return proof and context.keep(proof)
    return None


def directly(effort: int) -> Attempt:
    def attempt(context: Context, goal: Term) -> Theorem | None:
        goal = normal(goal)
        if known := context.lookup(goal):
            return known
        context = settled(context)
        spent = handed_over(context)
        if spent.get(goal, -1) >= effort or not within_reach(context, goal):
            return None
        spent.setdefault(goal, -1)
        early = budget.within(CALCULUS * SECONDS[effort], lambda: _by_calculus(context, goal, effort))
        proof = early or budget.within(SECONDS[effort], lambda: context.prove(goal, effort))
        spent[goal] = effort
        return proof

    return attempt


def with_signs(context: Context, goal: Term) -> Context:
    """The context, and the signs that the goal's constant bases and denominators seem to have, if not evident."""
    parts = [part for part in subterms(goal) if part.args and not part.args[0].loose]
    inverted = {part.args[0] for part in subterms(goal) if part.op == "inv"}
    strict = [part.args[0] for part in parts if part.op in ("inv", "log") or (part.op == "pow" and part in inverted)]
    weak = [part.args[0] for part in parts if part.op == "pow" and not is_natural(part.args[1])]
    for base in dict.fromkeys([*strict, *weak]):
        if not occurrences(base, "sum", "product") and not sign(context, base) and has_samples(context):
            found = (
                directly(0)(context, claim) for claim in ((base > 0, base < 0) if base in strict else (base >= 0,))
            )
            context = context.extend(*islice(filter(None, found), 1))
    return context
