"""Comparisons, by contradiction: gather facts, refute them as polynomials in their atoms, or distinguish cases."""

from collections.abc import Callable, Iterator

from ..kernel.normal import negate, normal
from ..kernel.polynomial import as_term
from ..kernel.rules import Theorem, assume
from ..kernel.terms import FALSE, Term
from . import budget
from .context import Context
from .derive import antisymmetry, by_cases, by_contradiction, conclude, trichotomy
from .linear import linear
from .saturation import Gathered, gather
from .search import Method
from .shapes import atoms, comparison, literals

MAX_SPLITS = (4, 6, 8, 10)  # nested case distinctions, at each effort

Refutation = Callable[[Gathered, int], Theorem | None]  # False, from the gathered comparisons at an effort


def _choices(context: Context, found: Gathered, effort: int) -> Iterator[Theorem]:
    """The disjunctions worth splitting, the most promising first."""
    present = found.generation.keys()
    for formula, theorem in found.choices.items():
        if any(comparison(literal) for literal in literals(formula)) and not present.isdisjoint(atoms(formula)):
            yield theorem
    for formula, theorem in found.comparisons.items() if effort else ():
        match comparison(formula):
            case "ne", p if not context.quick(as_term(p) > 0) and not context.quick(as_term(p) < 0):
                yield conclude((as_term(p) > 0) | (as_term(p) < 0), trichotomy(as_term(p)), theorem)


def contradiction(
    context: Context, focus: tuple[Theorem, ...], refute: Refutation, effort: int, splits: int
) -> Theorem | None:
    budget.check()
    if absurdity := context.lookup(FALSE):
        return absurdity
    found = context.remember(
        ("gathered", *(t.conclusion for t in focus), effort), lambda: gather(context, focus, effort)
    )
    if absurdity := found.absurdity or linear(FALSE, [*found.comparisons.values()]):
        return absurdity
    choice = next(_choices(context, found, effort), None) if splits else None
    if choice is None:
        return refute(found, effort)
    if splits == MAX_SPLITS[effort] and (
        absurdity := budget.within(budget.remaining() / 3, lambda: refute(found, effort))
    ):
        return absurdity
    branches = []
    for case in choice.conclusion.args:
        branch = contradiction(context.assume(case), (*focus, assume(case)), refute, effort, splits - 1)
        if branch is None or case not in branch.hypotheses:
            return branch
        branches.append((case, branch))
    return by_cases(FALSE, branches, choice)


def by_refutation(refute: Refutation) -> Method:
    """The technique that proves comparisons, and False, with this way of refuting polynomial constraints."""

    def method(context: Context, goal: Term, effort: int) -> Theorem | None:
        if goal is FALSE:
            return contradiction(context, (), refute, effort, MAX_SPLITS[effort])
        if not comparison(goal):
            return None
        # The negation stays out of the context, whose memory of signs then serves every goal.
        absurdity = contradiction(context, (assume(negate(goal)),), refute, effort, MAX_SPLITS[effort])
        return by_contradiction(goal, absurdity) if absurdity else None

    return method


def both_directions(context: Context, goal: Term, effort: int) -> Theorem | None:
    """An equation as two inequalities, and a disequation as one."""
    match comparison(goal):
        case "eq", p:
            term = as_term(p)
            above = context.prove(term >= 0, effort)
            below = above and context.prove(term <= 0, effort)
            return antisymmetry(term, above, below) if above and below else None
        case "ne", p:
            term = as_term(p)
            strict = context.prove(term > 0, effort) or context.prove(term < 0, effort)
            return linear(normal(goal), [strict]) if strict else None
    return None
