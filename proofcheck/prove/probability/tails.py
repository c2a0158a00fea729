"""A bound on a probability. It is shared among the events that cover the given one, until a known inequality fits."""

from collections.abc import Iterator

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term, all_of, any_of, bind, substitute, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.equations import Definition, refold, unfold
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, mentions, occurrences
from ..logic.outcomes import is_random
from .chernoff import tail_of_a_sum, tail_of_a_variable
from .citing import by_row
from .events import Cover, Event, alternatives, as_existence, chance, is_random_inequality, read
from .general_facts import over_range
from .integrability import linearised
from .maximal import by_maximal_inequality, reaching
from .means import mean_in
from .reading import is_indicator, is_outside
from .sequences import among_numbers
from .slopes import cancelled
from .stated import bound_from, gaps, stated


def _is_chance(atom: Term) -> bool:
    return atom.op == "expectation" and is_indicator(mean_in(atom)[1])


def _stated_chances(context: Context, formula: Term) -> Iterator[Term]:
    """The bounds that are given on the probability of this event, or of one about the same variables."""
    own = {atom for atom in atoms(formula) if is_random(atom)}
    for gap in gaps(stated(context, chance(formula))):
        for atom in filter(_is_chance, atoms(gap)):
            event = mean_in(atom)[1].args[0]
            if event in (formula, negate(formula)) or (own and own == set(filter(is_random, atoms(event)))):
                found = bound_from(gap, atom), bound_from(gap, 1 - atom)
                yield from (bound for bound in found if bound is not None)


def _by_smaller_event(context: Context, goal: Term, formula: Term) -> Theorem | None:
    """Where a given bounds the probability of another event that implies this one."""
    given = (atom for fact in context.facts("le", "lt", "eq") for atom in atoms(fact.conclusion) if _is_chance(atom))
    for other in (mean_in(atom)[1].args[0] for atom in dict.fromkeys(given)):
        for small, large in () if other is formula else ((other, formula), (formula, other)):
            informed = context.assume(chance(small) <= chance(large))
            if informed.quick(goal) and (fact := by_row(context, "smaller_event", small, large)):
                return context.extend(fact).quick(goal)
    return None


def _one_of(context: Context, formula: Term, cover: Cover, allowance: Term, effort: int) -> Theorem | None:
    events = list(cover.events)
    shares = {event: next(_stated_chances(context, event), None) for event in events}
    shares |= {event: chance(event) for event in events if chance(event) in atoms(allowance)}
    unshared = [event for event in events if shares[event] is None]
    left = allowance - total(*(share for share in shares.values() if share is not None))
    facts = []
    for event in events:
        share = shares[event] or normal(left / len(unshared))
        if not (fact := _at_most(context, event, share, effort)):
            return None
        facts.append(fact)
    if not (covered := cover.proof()):
        return None
    informed, whole = context.extend(covered), formula
    for i, event in enumerate(events[:-1] or events):
        rest = normal(any_of(*events[i + 1 :]))
        law = ("either_event", whole, event, rest) if len(events) > 1 else ("smaller_event", whole, event)
        if not (fact := by_row(informed, *law)):
            return None
        facts, whole = [*facts, fact], rest
    return context.extend(*facts).prove(chance(formula) <= allowance, 0)


def _shares(context: Context, event: Event, time: Term, high: Term, allowance: Term) -> Iterator[Term]:
    """Guesses at how much of the allowance each time needs."""
    formula = normal(all_of(*event.conditions))
    sums = {x: x.args[0](time) for x in atoms(allowance) if x.op == "sum" and x.args[1:] == (event.low, high)}
    if sums:
        yield normal(substitute(allowance, sums))
    yield from _stated_chances(context, formula)
    sides = 1 + (alternatives(context, formula) is not None)
    logs = (x for x in occurrences(formula, "log") if time in x.free and not is_random(x))
    yield from (cancelled(sides / x.args[0]) for x in logs)
    yield cancelled(allowance / (high - event.low + 1))


def _by_union(context: Context, formula: Term, allowance: Term, effort: int) -> Theorem | None:
    event = read(context, formula)
    t, low, high = event.time, event.low, event.high
    if t is None or high is None:
        return None
    inside, each = context.assume(*event.guards), event._replace(time=None).formula
    for share in dict.fromkeys(_shares(inside, event, t, high, allowance)):
        enough = normal(bind("sum", t, share, low, high) <= allowance)
        numbers = among_numbers(context, enough)
        if plausible(numbers, enough) and (one := _at_most(inside, each, share, effort)):
            informed = context.extend(over_range(t, low, high, one))
            added = numbers.prove(enough, effort + 1) or context.prove(enough, effort)
            union = added and by_row(informed, "union_bound", formula, each, share, low, high, index=t)
            if added and union:
                return combine(chance(formula) <= allowance, union, added)
    return None


def _by_moment(context: Context, formula: Term, allowance: Term, effort: int) -> Theorem | None:
    """The inequalities of Markov and Chebyshev, where the moment takes some finding."""
    if not is_random_inequality(formula) or mentions(allowance, "exp"):
        return None
    variable, level = reaching(context, formula)
    for power in (2, 1) if variable.op in ("abs", "norm") else (1, 2):
        moment, edge = normal(variable**power), normal(level**power)
        if proof := by_row(context, "tail_by_mean", formula, moment, edge, allowance, effort=effort):
            return proof
    return None


def _is_exponential(formula: Term, allowance: Term) -> bool:
    return mentions(allowance, "exp") or mentions(formula, "log")


def _by_inequality(context: Context, formula: Term, allowance: Term, effort: int) -> Theorem | None:
    if cover := as_existence(context, formula):
        return _one_of(context, formula, cover, allowance, effort)
    is_exponential = _is_exponential(formula, allowance)
    if not is_exponential and (proof := by_maximal_inequality(context, formula, allowance, effort)):
        return proof
    if not is_exponential and (proof := _by_moment(context, formula, allowance, effort)):
        return proof
    if (cover := alternatives(context, formula)) and (proof := _one_of(context, formula, cover, allowance, effort)):
        return proof
    for method in (tail_of_a_sum, tail_of_a_variable, _by_union):
        if proof := method(context, formula, allowance, effort):
            return proof
    return by_maximal_inequality(context, formula, allowance, effort) if is_exponential else None


def _at_most(context: Context, formula: Term, allowance: Term, effort: int) -> Theorem | None:
    """That the probability of the event is at most the allowance."""
    goal = normal(chance(formula) <= allowance)
    if next(_stated_chances(context, formula), None) is not None:
        informed = context.extend(*filter(None, [by_row(context, "opposite_event", formula)]))
        if proof := informed.quick(goal) or informed.prove(goal, effort):
            return proof
    found = context.quick(goal) or _by_inequality(context, formula, allowance, effort)
    is_simple = formula.op in ("le", "lt") and not (_is_exponential(formula, allowance) or mentions(formula, "maximum"))
    return found or (context.prove(goal, max(effort, 1)) if is_simple else None)


def by_tail_bound(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt") or not is_outside(context, goal):
        return None
    chances = [atom for atom in atoms(goal) if _is_chance(atom)]
    if len(chances) == 1 and (proof := _by_smaller_event(context, goal, mean_in(chances[0])[1].args[0])):
        return proof
    is_intricate = context.facts("forall") or mentions(goal, "exp") or mentions(goal, "log")
    if not chances or not (is_intricate or mentions(chances[0], "exists")):
        return None
    centres = [x for x in occurrences(chances[0].args[0], "expectation") if mentions(x, "sum")]
    known = [Definition(x, y.value, y.equation) for x in centres if (y := linearised(context, *mean_in(x)))]
    if (simpler := unfold(goal, known)) is not goal:
        proof = by_tail_bound(context, simpler, effort)
        return proof and refold(goal, known, proof)
    atom = max(chances, key=lambda atom: atom.size)
    weight, formula = slope(goal.args[1], atom), mean_in(atom)[1].args[0]
    if weight is None:
        return None
    edge = cancelled(atom - goal.args[1] / weight)
    if context.quick(weight <= 0):
        facts = [_by_inequality(context, formula, edge, effort)]
    else:
        facts = [_by_inequality(context, negate(formula), normal(1 - edge), effort)]
        facts += [by_row(context, "opposite_event", formula)] if facts[0] else []
    return context.extend(*filter(None, facts)).prove(goal, effort) if all(facts) else None
