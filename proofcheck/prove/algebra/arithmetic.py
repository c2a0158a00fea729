"""Comparisons, by contradiction: gather facts, refute them as polynomials in their atoms, or distinguish cases."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ...kernel.normal import negate, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import BINDERS
from ...kernel.terms import FALSE, Term
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import by_contradiction, conclude
from ..engine.instances import instances
from ..engine.linear import linear
from ..engine.search import Method
from ..engine.shapes import atoms, comparison, is_index_comparison, literals
from ..engine.splitting import both_ways, each_case
from ..logic.casework import above_or_below, absurd_by_cases
from .saturation import Gathered, gather

MAX_SPLITS = (4, 6, 8, 10)  # nested case distinctions, at each effort
MANY_FACTS = 2  # with this many far from the goal, the rest are first tried alone

Refutation = Callable[[Gathered, int], Theorem | None]  # False, from the gathered comparisons at an effort


def _choices(context: Context, found: Gathered, effort: int) -> Iterator[Theorem]:
    """The disjunctions worth splitting, the most promising first."""
    present = found.generation.keys()
    # An instance that may lie outside its range comes last.
    for formula in sorted(found.choices, key=lambda choice: any(map(is_index_comparison, choice.args))):
        if any(comparison(literal) for literal in literals(formula)) and not present.isdisjoint(atoms(formula)):
            yield found.choices[formula]
    for formula, theorem in found.comparisons.items() if effort else ():
        match comparison(formula):
            case "ne", p if not context.quick(as_term(p) > 0) and not context.quick(as_term(p) < 0):
                yield above_or_below(theorem)


def _linear_absurdity(found: Gathered) -> Theorem | None:
    """Linear arithmetic cannot use a disequation, so a goal that is an equation is shown in both directions."""
    facts = [*found.comparisons.values()]
    if found.goal is not None and found.goal.op == "not" and found.goal in found.comparisons:
        gap = found.goal.args[0].args[0]
        if zero := both_ways(gap, lambda side: linear(normal(side), facts)):
            return conclude(FALSE, zero, found.comparisons[found.goal])
    return linear(FALSE, facts)


@dataclass(frozen=True)
class _Refuter:
    refute: Refutation
    effort: int
    narrow: bool  # whether to leave out the facts that bring in further atoms

    def gathered(self, context: Context, focus: tuple[Theorem, ...]) -> Gathered:
        key = ("gathered", *(theorem.conclusion for theorem in focus), self.effort, self.narrow)
        return context.remember(key, lambda: gather(context, focus, self.effort, narrow=self.narrow))

    def contradiction(self, context: Context, focus: tuple[Theorem, ...], depth: int = 0) -> Theorem | None:
        budget.check(50)
        if absurdity := context.lookup(FALSE):
            return absurdity
        found = self.gathered(context, focus)
        if absurdity := found.absurdity or _linear_absurdity(found):
            return absurdity
        refute = partial(self.refute, found, self.effort)
        choice = next(_choices(context, found, self.effort), None) if depth < MAX_SPLITS[self.effort] else None
        if choice is None:
            return refute()
        linearly = partial(absurd_by_cases, [*found.comparisons.values(), *_choices(context, found, 0)])
        # Each case below is gathered anew, which is slow. Linear arithmetic gives up at its first open case.
        for attempt, share in () if depth else ((linearly, 2 / 3), (refute, 1 / 3)):
            if absurdity := budget.within(share * budget.remaining(), attempt):
                return absurdity

        def in_case(case: Term) -> Theorem | None:
            # A case that is closed stays so for the next attempt, should this one run out of work.
            inside, assumed = context.assume(case), (*focus, assume(case))
            closed = inside.remember(("closed", *(theorem.conclusion for theorem in assumed)), list[Theorem])
            if not closed and (proof := self.contradiction(inside, assumed, depth + 1)):
                closed.append(proof)
            return closed[0] if closed else None

        return each_case(FALSE, choice.conclusion.args, in_case, choice)


def by_refutation(refute: Refutation) -> Method:
    """The technique that proves comparisons, and False, with this way of refuting polynomial constraints."""

    def method(context: Context, goal: Term, effort: int) -> Theorem | None:
        wide, narrow = _Refuter(refute, effort, narrow=False), _Refuter(refute, effort, narrow=True)
        if goal is FALSE:
            return wide.contradiction(context, ())
        if not comparison(goal):
            return None
        # The negation stays out of the context, whose memory of signs then serves every goal.
        focus = (assume(negate(goal)),)
        if not (left_out := narrow.gathered(context, focus).left_out) and not context.facts("forall"):
            absurdity = narrow.contradiction(context, focus)
        elif len(left_out) < MANY_FACTS:
            absurdity = wide.contradiction(context, focus)
        else:
            absurdity = budget.within(budget.remaining() / 2, lambda: narrow.contradiction(context, focus))
            absurdity = absurdity or wide.contradiction(context, focus)
        return by_contradiction(goal, absurdity) if absurdity else None

    return method


def _is_stated(context: Context, atom: Term) -> bool:
    return atom in context.by_atom or any(atom in atoms(fact.conclusion) for fact in instances(context, atom))


def where_all_is_known(method: Method) -> Method:
    """The method, for a main goal in whose atoms the facts at hand are stated. It then needs nothing cleverer."""

    def restricted(context: Context, goal: Term, effort: int) -> Theorem | None:
        compound = [atom for atom in atoms(goal) if atom.op in BINDERS] if comparison(goal) else []
        is_known = compound and context.search.depth == 1 and all(map(partial(_is_stated, context), compound))
        return method(context, goal, effort) if is_known else None

    return restricted


def both_directions(context: Context, goal: Term, effort: int) -> Theorem | None:
    """An equation as two inequalities, and a disequation as one."""
    match comparison(goal):
        case "eq", p:
            return both_ways(as_term(p), lambda side: context.prove(side, effort))
        case "ne", p:
            term = as_term(p)
            strict = context.prove(term > 0, effort) or context.prove(term < 0, effort)
            return linear(goal, [strict]) if strict else None
    return None
