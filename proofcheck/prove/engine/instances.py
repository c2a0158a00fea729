"""Instances of universal facts at the terms that a goal mentions."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial

from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem, deduce, generalise, instantiate
from ...kernel.sorts import BOOL, INT, OUTCOME, fits
from ...kernel.terms import ONE, TRUE, ZERO, Term, any_of, ordered, substitute, subterms
from . import budget
from .context import Context
from .derive import under
from .scope import fresh, memoised
from .shapes import bound_sort, comparison, constant, is_index_comparison, mentions, parts, whole_subterms

MAX_DISTANCE = 2

Slot = tuple[Hashable, Term]  # a place that takes an argument, such as the first index of b, and the argument there


def _slots(term: Term) -> Iterator[Slot]:
    match term.op, term.args:
        case "apply", (head, argument) if argument.sort != OUTCOME:
            depth = 0
            while head.op == "apply":
                head, depth = head.args[0], depth + 1
            yield (head, depth), argument
        case "value" | "grad" | "convex_value", (function, point):
            yield function, point
        case "coordinate", (_, index):
            yield "coordinate", index
        case "uniform" | "history", (index, *_):
            yield term.op, index
        case "sum" | "product", (body, low, high) if not body.loose:
            yield (body, "from"), low
            yield (body, "to"), high
        case "pow", (base, exponent) if exponent.op != "number" and not base.loose:
            yield (base, "power"), exponent


def slots(term: Term) -> list[Slot]:
    found: list[Slot] | None = term.memo.get("slots")
    if found is None:
        every = (slot for part in subterms(term) for slot in _slots(part) if not slot[1].loose)
        found = term.memo["slots"] = list(dict.fromkeys(every))
    return found


@memoised()
def _triggers(universal: Term) -> dict[Hashable, list[tuple[Term, Term]]]:
    """For each slot in which the variable occurs as slope * variable + offset: that slope and offset."""
    name = fresh("t", bound_sort(universal))
    found: dict[Hashable, list[tuple[Term, Term]]] = {}
    for place, argument in slots(normal(universal.args[0](name))):
        if argument is name:
            found.setdefault(place, []).append((ONE, normal(0 * name)))
        elif name in argument.free and name.sort == INT == argument.sort:
            offset = normal(substitute(argument, {name: ZERO}))
            slope = normal(substitute(argument, {name: ONE}) - offset)
            if constant(slope) in (1, -1) and not expand(argument - offset - slope * name):
                found.setdefault(place, []).append((slope, offset))
    return found


@memoised()
def range_ends(universal: Term) -> tuple[list[Term], list[Term]]:
    """The least and the greatest values that the guards of a statement about all integers allow."""
    lows: list[Term] = []
    highs: list[Term] = []
    if bound_sort(universal) == INT:
        name = fresh("t", INT)
        for guard in parts("or", normal(universal.args[0](name))):
            if guard.op == "le" and is_index_comparison(guard):
                inside = negate(guard).args[1]
                if name not in (low := normal(name - inside)).free:
                    lows.append(low)
                elif name not in (high := normal(name + inside)).free:
                    highs.append(high)
    return lows, highs


def candidates(universal: Term, places: Iterable[Slot]) -> list[Term]:
    """Values at which the universal formula says something about one of these places."""
    sort, triggers = bound_sort(universal), _triggers(universal)
    values = [
        _solution(slope, offset, argument) if sort == INT else argument
        for place, argument in places
        if place in triggers
        for slope, offset in triggers[place]
    ]
    return [value for value in dict.fromkeys(values) if fits(value.sort, sort)] if values else values


@memoised(20_000)
def _solution(slope: Term, offset: Term, argument: Term) -> Term:
    return normal(slope * (argument - offset))


def guesses(universal: Term, term: Term) -> list[Term]:
    """Values to try if nothing triggers the formula: the ends of its range, and the term's variables."""
    sort = bound_sort(universal)
    lows, highs = range_ends(universal)
    names = [] if _triggers(universal) else [part for part in whole_subterms(term) if part.op == "variable"]
    return [*lows, *highs, *(name for name in names if name.sort == sort != BOOL)]


@memoised(20_000)
def instance(universal: Theorem, value: Term) -> Theorem:
    return instantiate(universal, value)


def resolve(context: Context, theorem: Theorem) -> Theorem | None:
    """Strike from a disjunction the parts that are evidently false. None if a guard shows that it says nothing."""
    if theorem.conclusion.op != "or":
        return None if theorem.conclusion is TRUE else theorem
    open_parts, excluded, last = list(theorem.conclusion.args), [], theorem.conclusion.args[-1]
    for part in sorted(open_parts, key=lambda part: not is_index_comparison(part)):
        if len(open_parts) == 1:
            break
        is_guard, is_conclusion = is_index_comparison(part), part is last and not comparison(part)
        if not is_guard and (is_conclusion or any(map(is_index_comparison, open_parts))):
            continue
        if refutation := context.quick(negate(part)):
            excluded.append(refutation)
            open_parts.remove(part)
        elif is_guard and context.quick(part):
            return None
    return deduce(any_of(*open_parts), [theorem, *excluded]) if excluded else theorem


def conjuncts(theorem: Theorem) -> list[Theorem]:
    if theorem.conclusion.op != "and":
        return [theorem]
    return [deduce(part, [theorem]) for part in theorem.conclusion.args]


def consequences(context: Context, theorem: Theorem, term: Term) -> Iterator[Theorem]:
    """The theorem split into conjuncts, with guards resolved and inner quantifiers instantiated for `term`."""
    budget.charge(17 + min(theorem.conclusion.size, 1000) / 2)
    for part in conjuncts(theorem):
        resolved = resolve(context, part)
        if resolved is None:
            continue
        if resolved.conclusion.op == "and":
            yield from consequences(context, resolved, term)
            continue
        yield resolved
        if resolved.conclusion.op == "forall":
            yield from instances_of(context, resolved, candidates(resolved.conclusion, slots(term)), term)


def instances_of(context: Context, universal: Theorem, values: Iterable[Term], term: Term) -> Iterator[Theorem]:
    for value in values:
        budget.charge(15)
        theorem = instance(universal, value)
        key = ("instance", theorem, term if mentions(theorem.conclusion, "forall") else None)
        yield from context.remember(key, partial(list, consequences(context, theorem, term)))


def instances(context: Context, term: Term) -> list[Theorem]:
    """What the context's universal facts say about the cells, points and ranges in `term`.

    A recurrence at one index mentions the next, so indices that are too far from those of any goal trigger nothing.
    """
    distance = context.search.distance
    near = [slot for slot in slots(term) if distance.setdefault(slot[1], 0) < MAX_DISTANCE]
    if not near:
        return []
    key = ("instances", term, len(near))
    return context.remember(key, lambda: _instances(context, term, near))


def _instances(context: Context, term: Term, near: list[Slot]) -> list[Theorem]:
    budget.charge(2 * len(context.facts("forall")))
    distance = context.search.distance
    farther = 1 + max(distance[argument] for _, argument in near)
    found: list[Theorem] = []
    for universal in context.facts("forall"):
        values = candidates(universal.conclusion, near)
        for value in values:
            for _, argument in slots(instance(universal, value).conclusion):
                distance.setdefault(argument, farther)
        found += instances_of(context, universal, values, term)
    return found


def learn(context: Context, theorem: Theorem) -> Theorem:
    """Keep a costly theorem for other indices too, if it assumes of its own only that they lie in some range."""
    indices = {name for _, index in slots(theorem.conclusion) if index.sort == INT for name in index.free}
    for name in ordered(indices):
        guards = [hypothesis for hypothesis in ordered(theorem.hypotheses) if name in hypothesis.free]
        if name.sort == INT and all(map(is_index_comparison, guards)):
            context.search.learnt.append(generalise(under(theorem, *guards), name))
    return theorem


def recall(context: Context, goal: Term) -> Theorem | None:
    """The goal as an instance of something that `learn` has kept."""
    for universal in context.search.learnt:
        if universal.conclusion.op == "forall" and universal.hypotheses <= context.hypotheses:
            for value in candidates(universal.conclusion, slots(goal)):
                theorem = instance(universal, value)
                found = resolve(context, theorem) if goal in parts("or", theorem.conclusion) else None
                if found and found.conclusion is goal:
                    return found
    return None


def approach(context: Context, formula: Term) -> None:
    """Let the indices and points of a goal trigger instances."""
    context.search.distance.update((argument, 0) for _, argument in slots(formula))
