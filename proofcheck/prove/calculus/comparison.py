"""Comparisons with series or integrals in them: put in closed forms, or bound an integral by a sum."""

from collections.abc import Callable, Iterator, Sequence

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT
from ...kernel.terms import ONE, Term, abstract, bind, make, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, conclude, transported, under
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, comparison, occurrences
from ..engine.splitting import both_ways, each_case
from ..logic.connectives import settled
from .divergence import absence
from .estimates import by_estimates
from .integrals import existence, existing
from .primitives import NeedsCases
from .series import shifted
from .steps import arithmetic, first, proved
from .termwise import closed_form, termwise
from .totals import EXISTS, Total, Value, itself, negated, total_of

MAX_CASES = 3  # nested


def in_cases(
    context: Context, goal: Term, prove: Callable[[Context], Theorem | None], depth: int = 0
) -> Theorem | None:
    """Where a closed form depends on a condition, distinguish its cases."""
    try:
        return prove(context)
    except NeedsCases as needed:
        if depth == MAX_CASES or context.lookup(needed.case) or context.lookup(negate(needed.case)):
            return None
        cases = needed.case, ~needed.case
    return each_case(goal, cases, lambda case: in_cases(settled(context.assume(case)), goal, prove, depth + 1))


def by_integrability(context: Context, goal: Term, effort: int) -> Theorem | None:
    claim = negate(goal) if goal.op == "not" else goal
    if claim.op not in ("has_integral", "has_integral_from"):
        return None
    method = existence if claim is goal else absence
    return in_cases(context, goal, lambda inner: method(inner, total_of(claim), effort))


def _with_values(context: Context, goal: Term, values: Sequence[Value], effort: int) -> Theorem | None:
    if not values:
        return proved(context, goal, effort)
    own, *rest = values
    if own.total.term not in occurrences(goal, own.total.op):
        return _with_values(context, goal, rest, effort)
    proof = _with_values(context, normal(substitute(goal, {own.total.term: own.value})), rest, effort)
    return proof and transported(goal, own.total.term, own.value, own.equation, proof)


def _below_sum(context: Context, known: Value, k: int, effort: int) -> tuple[Term, list[Theorem]] | None:
    """The sum of the integrand's values at the left (0) or right (1) ends of the unit intervals, as an upper bound."""
    whole, (low, *high) = known.total, known.total.ends
    t = context.variable(("unit", whole.ends), INT)
    guards = [t >= low, *(t <= end - 1 for end in high)]
    inside, unit = context.assume(*guards), whole.over(t, t + 1)
    s, terms = unit.name(inside), Total("series", normal(abstract(t, whole.at(t + k))), (low,))
    claim = unit.at(s) <= terms.at(t)
    each = proved(unit.inside(inside), claim, effort) if plausible(unit.inside(inside), claim) else None
    premise = each and proved(context, low <= high[0] if high else terms.exists, effort)
    if not (each and premise):
        return None
    every = generalise(under(generalise(under(each, t < s, s < t + 1), s), *guards), t)
    law = Lemma(f"{whole.op}_below_sum").at(whole.body, terms.body, *whole.ends)
    above = make("sum", terms.body, low, high[0] - 1) if high else terms.term
    bound = conclude(whole.term <= above, law, every, premise, known.theorem)
    if high:
        moved = normal(bind("sum", t, whole.at(t), low + k, high[0] - 1 + k))
        return moved, [combine(whole.term <= moved, bound, axiom("sum_shift", terms.body, low, high[0] - 1, k))]
    same = shifted(itself(terms, premise), -k * ONE)
    return same.total.term, [combine(whole.term <= same.total.term, bound, same.equation), same.existence]


def _by_sums(context: Context, goal: Term, whole: Total, effort: int) -> Theorem | None:
    """An integral between integers, against a sum of its integrand's values."""
    weight = slope(goal.args[1], whole.term)
    if weight is None or any(end.sort != INT for end in whole.ends) or not (known := existing(context, whole, effort)):
        return None
    side = 1 if context.quick(weight <= 0) else -1
    signed = known if side > 0 else negated(known)
    for k in (0, 1)[::side]:
        if found := _below_sum(context, signed, k, effort):
            above, (bound, *others) = found
            informed = context.extend(*others)
            if proof := proved(informed, substitute(goal, {whole.term: side * above}), effort):
                return arithmetic(
                    informed.extend(proof, combine(side * whole.term <= above, bound, signed.equation)), goal, effort
                )
    return None


def _ways(context: Context, goal: Term, totals: Sequence[Total], effort: int) -> Iterator[Theorem | None]:
    has_sums = bool(occurrences(goal, "sum")) or len({whole.is_series for whole in totals}) > 1
    for whole in totals if has_sums and goal.op in ("le", "lt") else ():
        yield None if whole.is_series else _by_sums(context, goal, whole, effort)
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
        yield termwise(context, goal, effort)


def by_totals(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not comparison(goal) or not (totals := [*map(total_of, occurrences(goal, *EXISTS))]):
        return None
    return in_cases(context, goal, lambda inner: first(_ways(inner, goal, totals, effort)))
