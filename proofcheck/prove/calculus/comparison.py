"""Comparisons with series or integrals in them: put in closed forms, or bounds."""

from collections.abc import Callable, Iterator, Sequence

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term, substitute
from ..engine.context import Context
from ..engine.derive import transported
from ..engine.shapes import atoms, comparison, occurrences
from ..engine.splitting import both_ways, each_case
from ..logic.connectives import settled
from .attempts import arithmetic, first, proved
from .divergence import absence
from .estimates import by_estimates
from .integrals import existence
from .primitives import NeedsCases
from .staircases import by_integral, by_partial_sum, by_sums
from .termwise import closed_form, termwise
from .totals import EXISTS, Total, Value, total_of

MAX_CASES = 3  # nested


def _in_cases(
    context: Context, goal: Term, prove: Callable[[Context], Theorem | None], depth: int = 0
) -> Theorem | None:
    """Where a closed form depends on a condition, distinguish its cases."""
    try:
        return prove(context)
    except NeedsCases as needed:
        if depth == MAX_CASES or context.lookup(needed.case) or context.lookup(negate(needed.case)):
            return None
        cases = needed.case, ~needed.case
    return each_case(goal, cases, lambda case: _in_cases(settled(context.assume(case)), goal, prove, depth + 1))


def by_integrability(context: Context, goal: Term, effort: int) -> Theorem | None:
    claim = negate(goal) if goal.op == "not" else goal
    if claim.op not in ("has_integral", "has_integral_from"):
        return None
    method = existence if claim is goal else absence
    return _in_cases(context, goal, lambda inner: method(inner, total_of(claim), effort))


def _with_values(context: Context, goal: Term, values: Sequence[Value], effort: int) -> Theorem | None:
    if not values:
        return proved(context, goal, effort)
    own, *rest = values
    if own.total.term not in occurrences(goal, own.total.op):
        return _with_values(context, goal, rest, effort)
    proof = _with_values(context, normal(substitute(goal, {own.total.term: own.value})), rest, effort)
    return proof and transported(goal, own.total.term, own.value, own.equation, proof)


def _ways(context: Context, goal: Term, totals: Sequence[Total], effort: int) -> Iterator[Theorem | None]:
    has_sums = bool(occurrences(goal, "sum")) or len({whole.is_series for whole in totals}) > 1
    for whole in (x for x in totals if not x.is_series) if has_sums and goal.op in ("le", "lt") else ():
        yield from by_sums(context, goal, whole, effort)
    if values := [found for whole in totals if (found := closed_form(context, whole, effort))]:
        yield _with_values(context, goal, values, effort)
        return
    if has_sums or len(totals) > 1:
        yield arithmetic(context, goal, 0)
    if goal.op == "eq":
        yield both_ways(goal.args[0], lambda side: context.prove(side, effort))
    elif goal.op in ("le", "lt"):
        for atom in [x for x in atoms(goal) if x.op == "abs" and occurrences(x, *EXISTS)][:1]:
            sides = [normal(substitute(goal, {atom: side * atom.args[0]})) for side in (1, -1)]
            if (one := context.prove(sides[0], effort)) and (other := context.prove(sides[1], effort)):
                yield arithmetic(context.extend(one, other), goal, effort)
        yield by_estimates(context, goal, totals, effort)
        for whole in (x for x in totals if x.is_series):
            yield by_integral(context, goal, whole, effort) if len(totals) == 1 else None
            yield from by_partial_sum(context, goal, whole, effort)
        yield termwise(context, goal, effort)


def by_totals(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not comparison(goal) or not (totals := [*map(total_of, occurrences(goal, *EXISTS))]):
        return None
    return _in_cases(context, goal, lambda inner: first(_ways(inner, goal, totals, effort)))
