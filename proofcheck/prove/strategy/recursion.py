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


def _packed(values: Sequence[Term]) -> Term:
    """A state: the one value, or a sequence that lists them."""

    def listed(j: Term) -> Term:
        result = values[-1]
        for position in reversed(range(len(values) - 1)):
            result = make("if", equal(j, position), values[position], result)
        return result

    return values[0] if len(values) == 1 else function(INT, listed)


def _step(rules: Sequence[_Recurrence]) -> Term | None:
    """The state after a round, as a function of how many were done and of the state before. None if sorts clash."""
    is_alone = len(rules) == 1
    state, count = fresh("state", rules[0].cell.sort if is_alone else (INT, REAL)), fresh("k", INT)
    cells = {rule.at(_ROUND - 1): state if is_alone else state(position) for position, rule in enumerate(rules)}
    if not all(fits(new.sort, old.sort) for old, new in cells.items()):
        return None
    for rule in rules:
        cells[rule.cell] = substitute(rule.value, cells)
    following = substitute(_packed([cells[rule.cell] for rule in rules]), {_ROUND: rules[0].first + count})
    return abstract(count, abstract(state, following)) if fits(following.sort, state.sort) else None


class _Iteration:
    """All the recurrences as one `iterate`, from which each sequence is read off."""

    def __init__(self, rules: Sequence[_Recurrence], starts: Sequence[Term], step: Term) -> None:
        self.rules, self.starts, self.step = rules, starts, step
        self.first, self.start = rules[0].first, normal(_packed(starts))
        self.witnesses = {rule.name: function(INT, partial(self._cell, i)) for i, rule in enumerate(rules)}

    def _entry(self, position: int, state: Term) -> Term:
        return state if len(self.rules) == 1 else state(position)

    def _state(self, rounds: Term) -> Term:
        return make("iterate", self.start, self.step, rounds)

    def _cell(self, position: int, index: Term) -> Term:
        rule = self.rules[position]
        value = self._entry(position, self._state(index - rule.offset - self.first + 1))
        return abstract(W, value) if rule.cell.args[1].sort == OUTCOME else value

    def _same_entry(self, position: int, old: Term, new: Term, *premises: Theorem) -> Theorem:
        return congruence(partial(self._entry, position), old, new, conclude(equal(old, new), *premises))

    def properties(self) -> tuple[Term, Theorem]:
        """That each sequence has its starting value until the first round, and then meets its recurrence.

        The formula is about the names, and the theorem about the witnesses.
        """
        first, start, step = self.first, self.start, self.step
        done, early, late = normal(_ROUND - first), first > _ROUND, first <= _ROUND
        after, following = self._state(done + 1), step(done, self._state(done))
        known: list[Definition] = []
        claims: list[Term] = []
        proofs: list[Theorem] = []
        for position, (rule, initial) in enumerate(zip(self.rules, self.starts, strict=True)):
            cell, value = (normal(substitute(side, self.witnesses)) for side in (rule.cell, rule.value))
            stepped = axiom("iterate_step", start, step, done)
            computed = self._same_entry(position, after, following, stepped, assume(late))
            result = normal(self._entry(position, following))
            is_cell = function(VECTOR if cell.sort == VECTOR else REAL, partial(equal, cell))
            same = axiom("substitution", result, value, is_cell)
            equation = conclude(equal(cell, value), same, computed, unfolding(value, known))
            known.append(Definition(cell, result, computed))
            unmoved = axiom("iterate_start", start, step, done + 1)
            began = self._same_entry(position, after, start, unmoved, assume(early))
            claims += [
                equal(rule.at(first - 1), initial),
                bind("forall", _ROUND, implies(early, equal(rule.cell, initial))),
                bind("forall_from", _ROUND, equal(rule.cell, rule.value), first),
            ]
            until, onward = generalise(under(began, early), _ROUND), generalise(under(equation, late), _ROUND)
            proofs += map(integrated, (at(until, first - 1), until, onward))
        body = sure(normal(all_of(*claims)))
        return body, conclude(substitute(body, self.witnesses), *proofs)


def construct(names: Sequence[Term], formula: Term) -> Theorem | None:
    """That there are sequences, under these names, that meet the recurrences and starting values in the formula."""
    if not (rules := _recurrences(names, formula)) or (step := _step(rules)) is None:
        return None
    stated = {
        cell: value for since, cell, value in _equations(formula) if since is None and value.free.isdisjoint(names)
    }
    starts = [stated.get(rule.at(rule.first - 1), ORIGIN if rule.cell.sort == VECTOR else ZERO) for rule in rules]
    iteration = _Iteration(rules, starts, step)
    witnesses = iteration.witnesses
    if not all(fits(value.sort, name.sort) and value.free.isdisjoint(names) for name, value in witnesses.items()):
        return None
    body, proof = iteration.properties()
    return with_witnesses(names, body, witnesses, proof)


def measurability(context: Context, names: Sequence[Term], formula: Term, effort: int) -> list[Theorem]:
    """That the constructed sequences, of which the context knows the recurrences, consist of random variables."""
    rules = [rule for rule in _recurrences(names, formula) or () if is_random(rule.cell)]
    if not rules:
        return []
    first = rules[0].first
    claim = function(INT, lambda n: all_of(*(measurable(rule.at(n), EVENTS) for rule in rules)))
    onward = induction(context, normal(make("forall_from", claim, first - 1)), effort)
    if not onward:
        return []
    n, found = fresh("t", INT), []
    for rule in rules:
        round_ = n - rule.offset
        goal, later = measurable(rule.at(round_), EVENTS), normal(round_ >= first)
        if early := context.assume(negate(later)).quick(goal):
            late = conclude(goal, at(onward, round_), combine(round_ >= first - 1, assume(later)))
            found.append(generalise(by_cases(goal, [(later, late), (negate(later), early)]), n))
    return found


def with_witnesses(names: Sequence[Term], body: Term, values: Mapping[Term, Term], proof: Theorem) -> Theorem:
    """That there are values of the names that meet the body, from a proof of it at these values."""
    for position in reversed(range(len(names))):
        goal = normal(substitute(_exists(names[position:], body), {name: values[name] for name in names[:position]}))
        proof = with_witness(goal, values[names[position]], proof) if goal.op == "exists" else proof
    return proof
