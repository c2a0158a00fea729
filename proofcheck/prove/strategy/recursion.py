"""Sequences that are defined by recurrences exist: the witnesses are built with `iterate`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from graphlib import CycleError, TopologicalSorter

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT, OUTCOME, REAL, VECTOR, fits
from ...kernel.terms import (
    EVENTS,
    ORIGIN,
    ZERO,
    Term,
    abstract,
    all_of,
    bind,
    equal,
    implies,
    make,
    substitute,
    variable,
)
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, axiom, by_cases, conclude, congruence, under, with_witness
from ..engine.equations import Definition, unfolding
from ..engine.scope import fresh, function
from ..engine.shapes import constant, whole_subterms
from ..logic.connectives import induction
from ..logic.outcomes import W, integrated, is_random, sure
from ..probability.measurability import measurable

_ROUND = variable("round#", INT)


@dataclass(frozen=True)
class _Recurrence:
    """In each round from `first` on, `cell` of the sequence `name` becomes `value`."""

    name: Term
    first: Term
    offset: int
    cell: Term
    value: Term

    def at(self, round_: Term) -> Term:
        return normal(substitute(self.cell, {_ROUND: round_}))


def _equations(formula: Term, first: Term | None = None) -> Iterator[tuple[Term | None, Term, Term]]:
    """The equations that the formula asserts, each with the round from which it does, if it has rounds."""
    match formula.op, formula.args:
        case "and", conjuncts:
            for part in conjuncts:
                yield from _equations(part, first)
        case "almost_surely", (event,):
            yield from _equations(event(W), first)
        case "forall_from", (body, low) if first is None:
            yield from _equations(body(_ROUND), normal(low))
        case "eq", (left, right):
            yield first, normal(left), right


def _recurrences(names: Sequence[Term], formula: Term) -> list[_Recurrence] | None:
    """The first recurrence for each name, ordered so that each uses only those before it in the same round."""
    found: dict[Term, _Recurrence] = {}
    for first, cell, value in _equations(formula):
        indexed = cell.args[0] if cell.op == "apply" and cell.args[1] is W else cell
        if first is not None and indexed.op == "apply" and (name := indexed.args[0]) in names:
            offset = constant(indexed.args[1] - _ROUND)
            if offset is not None:
                found.setdefault(name, _Recurrence(name, first, int(offset.p), cell, normal(value)))
    rules = list(found.values())
    if len(rules) < len(names) or len({rule.first for rule in rules}) > 1:
        return None
    uses = {rule: [other for other in rules if other.cell in whole_subterms(rule.value)] for rule in rules}
    try:
        return list(TopologicalSorter(uses).static_order())
    except CycleError:
        return None


def _exists(names: Sequence[Term], formula: Term) -> Term:
    return normal(bind("exists", names[0], _exists(names[1:], formula))) if names else formula


def construct(names: Sequence[Term], formula: Term) -> Theorem | None:
    """That there are sequences, under these names, that meet the recurrences and starting values in the formula."""
    if not (rules := _recurrences(names, formula)):
        return None
    first, alone = rules[0].first, len(rules) == 1
    stated = {
        cell: value for since, cell, value in _equations(formula) if since is None and value.free.isdisjoint(names)
    }
    starts = [stated.get(rule.at(first - 1), ORIGIN if rule.cell.sort == VECTOR else ZERO) for rule in rules]

    def packed(values: Sequence[Term]) -> Term:
        """The state: the one value, or a sequence that lists them."""

        def listed(j: Term, position: int = 0) -> Term:
            last = position == len(values) - 1
            return (
                values[position] if last else make("if", equal(j, position), values[position], listed(j, position + 1))
            )

        return values[0] if alone else function(INT, listed)

    def entry(state: Term, position: int) -> Term:
        return state if alone else state(position)

    state, count = fresh("state", rules[0].cell.sort if alone else (INT, REAL)), fresh("k", INT)
    cells = {rule.at(_ROUND - 1): entry(state, position) for position, rule in enumerate(rules)}
    if not all(fits(new.sort, old.sort) for old, new in cells.items()):
        return None
    for rule in rules:
        cells[rule.cell] = substitute(rule.value, cells)
    following = substitute(packed([cells[rule.cell] for rule in rules]), {_ROUND: first + count})
    start, step = normal(packed(starts)), abstract(count, abstract(state, following))
    if not (step.free | start.free).isdisjoint(names) or not fits(following.sort, state.sort):
        return None

    def witness(position: int, rule: _Recurrence) -> Term:
        def cell(index: Term) -> Term:
            value = entry(make("iterate", start, step, index - rule.offset - first + 1), position)
            return abstract(W, value) if rule.cell.args[1].sort == OUTCOME else value

        return function(INT, cell)

    witnesses = {rule.name: witness(position, rule) for position, rule in enumerate(rules)}
    if not all(fits(value.sort, name.sort) for name, value in witnesses.items()):
        return None

    def by_axiom(position: int, old: Term, new: Term, *premises: Theorem) -> Theorem:
        return congruence(lambda whole: entry(whole, position), old, new, conclude(equal(old, new), *premises))

    done, inside = normal(_ROUND - first), assume(first <= _ROUND)
    before, after = make("iterate", start, step, done), make("iterate", start, step, done + 1)
    known: list[Definition] = []
    claims: list[Term] = []
    proofs: list[Theorem] = []
    for position, rule in enumerate(rules):
        cell, value = (normal(substitute(side, witnesses)) for side in (rule.cell, rule.value))
        computed = by_axiom(position, after, step(done, before), axiom("iterate_step", start, step, done), inside)
        result = normal(entry(step(done, before), position))
        same = axiom(
            "substitution", result, value, function(VECTOR if cell.sort == VECTOR else REAL, partial(equal, cell))
        )
        equation = conclude(equal(cell, value), same, computed, unfolding(value, known))
        known.append(Definition(cell, result, computed))
        early = assume(first > _ROUND)
        began = by_axiom(position, after, start, axiom("iterate_start", start, step, done + 1), early)
        claims += [
            equal(rule.at(first - 1), starts[position]),
            bind("forall", _ROUND, implies(first > _ROUND, equal(rule.cell, starts[position]))),
            bind("forall_from", _ROUND, equal(rule.cell, rule.value), first),
        ]
        until, onward = (
            generalise(under(*pair), _ROUND) for pair in ((began, first > _ROUND), (equation, first <= _ROUND))
        )
        proofs += map(integrated, (at(until, first - 1), until, onward))
    body = sure(normal(all_of(*claims)))
    return with_witnesses(names, body, witnesses, conclude(substitute(body, witnesses), *proofs))


def measurability(context: Context, names: Sequence[Term], formula: Term, effort: int) -> list[Theorem]:
    """That the constructed sequences, of which the context knows the recurrences, consist of random variables."""
    rules = [rule for rule in _recurrences(names, formula) or () if is_random(rule.cell)]
    if not rules:
        return []
    first = rules[0].first
    claim = function(INT, lambda n: all_of(*(measurable(rule.at(n), EVENTS) for rule in rules)))
    onward = induction(context, normal(make("forall_from", claim, first - 1)), effort)
    n, found = fresh("t", INT), []
    for rule in rules if onward else ():
        round_ = n - rule.offset
        goal, later = measurable(rule.at(round_), EVENTS), normal(round_ >= first)
        if onward and (early := context.assume(negate(later)).quick(goal)):
            late = conclude(goal, at(onward, round_), combine(round_ >= first - 1, assume(later)))
            found.append(generalise(by_cases(goal, [(later, late), (negate(later), early)]), n))
    return found


def with_witnesses(names: Sequence[Term], body: Term, values: Mapping[Term, Term], proof: Theorem) -> Theorem:
    """That there are values of the names that meet the body, from a proof of it at these values."""
    for position in reversed(range(len(names))):
        goal = normal(substitute(_exists(names[position:], body), {name: values[name] for name in names[:position]}))
        proof = with_witness(goal, values[names[position]], proof) if goal.op == "exists" else proof
    return proof
