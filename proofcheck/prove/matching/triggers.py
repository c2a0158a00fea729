"""Use the library's rows, and the givens about all numbers or vectors, where they match a goal.

A row is tried where its triggers occur, as a quantified formula is in an SMT solver: see Detlefs, Nelson and Saxe,
"Simplify: a theorem prover for program checking" (2005).
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import BINDERS, BOOL, REAL, VECTOR, is_random
from ...kernel.terms import FALSE, TRUE, Term, all_of, any_of, substitute, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import at, conclude, under
from ..engine.instances import range_ends
from ..engine.linear import linear
from ..engine.plausibility import has_samples, plausible
from ..engine.rows import LIBRARY, Row
from ..engine.scope import fresh, memoised
from ..engine.shapes import (
    atoms,
    bound_sort,
    comparison,
    gap_of,
    occurrences,
    operations,
    parts,
    root_degree,
    whole_subterms,
)
from ..logic.outcomes import W, opened, pointwise
from ..logic.ranges import Attempt, at_effort, within
from .matcher import General, Values, apart_from, realigned, realigned_theorem, solutions_of

MAX_MATCHES = 24  # of one row with one goal
MAX_USED = 4  # instances, for one goal
MAX_GIVENS = 20  # that a linear step from a row may use
MAX_DEPTH = 2  # of open techniques, up to which rows are added as facts
MATCHING_SECONDS = 0.03  # for one row or given
BLIND_SECONDS = 0.08  # at first, for premises that no sample supports

_UNSAMPLED = {"integrable", "conditionally_integrable", "measurable"}
_UNKNOWNS = (*BINDERS, "inner", "pi")


class Instance(NamedTuple):
    row: Row
    values: tuple[Term, ...]

    @property
    def conclusion(self) -> Term:
        return _at_outcome(self.row.put(self.row.conclusion, self.values))

    @property
    def premises(self) -> list[Term]:
        return [self.row.put(premise, self.values) for premise in self.row.premises]

    def prove(self, context: Context, attempt: Attempt) -> Theorem | None:
        """The conclusion. A premise about a whole range is shown at an arbitrary index of it."""
        proofs = []
        for premise in self.premises:
            if not (proof := context.quick(premise) or _throughout(context, premise, attempt)):
                return None
            proofs.append(proof)
        return self.row.applied(self.values, proofs)


def _throughout(context: Context, premise: Term, attempt: Attempt) -> Theorem | None:
    lows, highs = range_ends(premise) if premise.op == "forall" else ([], [])
    if len(lows) != 1 or len(highs) != 1:
        return attempt(context, premise)
    t, inside = within(context, lows[0], highs[0])
    body = normal(premise.args[0](t))
    guards = normal(t < lows[0]), normal(t > highs[0])
    proof = attempt(inside, any_of(*(part for part in parts("or", body) if part not in guards)))
    return proof and generalise(conclude(body, under(proof, t >= lows[0], t <= highs[0])), t)


def _at_outcome(formula: Term) -> Term:
    """What an almost sure formula says of `W`. Any other stays as it is."""
    found = opened(formula)
    return formula if found is None else found


@memoised(1_000)
def _patterns(row: Row) -> tuple[list[Term], list[Term], Term]:
    """A row's variables, its triggers and its premises about numbers, under names that no goal has."""
    names, [condition, *triggers] = apart_from(row.variables, all_of(*filter(comparison, row.premises)), *row.triggers)
    return list(names.values()), triggers, condition


class _Surroundings:
    """Where a trigger after the first may occur: in the goal, or in a given without quantifiers."""

    def __init__(self, context: Context, goal: Term) -> None:
        known = pointwise(context).known
        self.facts = [formula for formula in known if formula.op not in ("forall", "exists", "or", "almost_surely")]
        self.terms = dict.fromkeys(part for formula in (goal, *self.facts) for part in whole_subterms(formula))
        budget.charge(len(self.terms))

    def matches(self, triggers: Sequence[Term], condition: Term, general: General, values: Values) -> Iterator[Values]:
        if normal(substitute(condition, values)) is FALSE:
            return
        if not triggers:
            yield values
            return
        trigger = normal(substitute(triggers[0], values))
        if general.isdisjoint(trigger.free):
            if trigger.sort == BOOL or all(atom in self.terms or not atom.free for atom in atoms(trigger)):
                yield from self.matches(triggers[1:], condition, general, values)
            return
        for pattern, target in self._places(trigger, general):
            for more in solutions_of(pattern, target, general, values):
                yield from self.matches(triggers[1:], condition, general, more)

    def _places(self, trigger: Term, general: General) -> Iterator[tuple[Term, Term]]:
        if trigger.op != "le":
            return ((trigger, term) for term in self.terms if term.op == trigger.op)
        fixed = {atom for atom in atoms(trigger) if general.isdisjoint(atom.free)}
        bounds = (fact for fact in self.facts if fact.op in ("le", "lt") and not fixed.isdisjoint(atoms(fact)))
        return ((trigger, normal(gap_of(fact) >= 0)) for fact in bounds)


def _around(context: Context, goal: Term) -> _Surroundings:
    return context.remember(("surroundings", goal), lambda: _Surroundings(context, goal))


def _matched(row: Row, terms: Sequence[Term], around: _Surroundings, found: list[Instance]) -> None:
    """Add to `found`, which keeps what is matched before the work runs out."""
    names, triggers, condition = _patterns(row)
    general, is_about_means = frozenset(names), any(is_random(name.sort) for name in names)
    firsts = (values for term in terms for values in solutions_of(triggers[0], term, general, {}))
    matches = (more for first in firsts for more in around.matches(triggers[1:], condition, general, first))
    for values in islice(matches, MAX_MATCHES):
        if general <= values.keys() and not (is_about_means and any(W in value.free for value in values.values())):
            found.append(Instance(row, tuple(values[name] for name in names)))


def is_possible(context: Context, instance: Instance) -> bool:
    """Whether the conclusion says something, and no premise fails at a sample point."""
    if instance.conclusion is TRUE:
        return False
    testable = (x for x in map(_at_outcome, instance.premises) if operations(x).isdisjoint(_UNSAMPLED))
    return all(plausible(pointwise(context) if W in x.free else context, x) for x in testable)


@memoised(20_000)
def _summand_shape(term: Term) -> frozenset[str]:
    """What a sum must have in common with a trigger. The matcher is slow to find that it does not."""
    moving = [part for part in subterms(*term.args[0].args) if part.loose] if term.op == "sum" else []
    shape = {"pow" if part.op == "inv" else part.op for part in moving} & {"pow", "sum"}
    return frozenset(shape | {"geometric" for part in moving if part.op == "pow" and part.args[1].loose})


def _instances(context: Context, goal: Term) -> list[Instance]:
    places: dict[Row, list[Term]] = {}
    for term in whole_subterms(goal):
        # The planner bounds the square root of a sum by Cauchy-Schwarz, with no search for exponents.
        is_planned = root_degree(term) == 2 and operations(term) & BINDERS == {"sum"}
        for name, needed in () if is_planned else LIBRARY.by_head.get(term.op, ()):
            if needed <= operations(term) and _summand_shape(LIBRARY.row(name).triggers[0]) <= _summand_shape(term):
                places.setdefault(LIBRARY.row(name), []).append(term)
        for row in context.search.rows:
            if row.triggers and row.triggers[0].op == term.op:
                places.setdefault(row, []).append(term)
    found: list[Instance] = []
    for row, terms in places.items():
        budget.within(MATCHING_SECONDS, partial(_matched, row, terms, _around(context, goal), found))
    return list(dict.fromkeys(found))


def triggered(context: Context, goal: Term) -> list[Instance]:
    """A goal at an outcome is left to the almost sure goal that it comes from."""
    if not comparison(formula := _at_outcome(goal)):
        return []
    found = context.remember(("rows", goal), lambda: _instances(context, formula))
    if W not in goal.free:
        return list(found)
    return [x for x in found if W not in x.conclusion.free or operations(x.conclusion).isdisjoint(BINDERS)]


def _proved(context: Context, instance: Instance, goal: Term, effort: int) -> Theorem | None:
    """The conclusion, with its sums over the goal's ranges."""
    theorem = instance.prove(context, at_effort(effort)) if is_possible(context, instance) else None
    return theorem and realigned_theorem(theorem, goal)


def by_one_row(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A goal that is a row's conclusion, or is weaker by a linear step."""
    formula = _at_outcome(goal)
    for instance in triggered(context, goal):
        conclusion = realigned(instance.conclusion, formula)
        step = linear(formula, [assume(conclusion), *pointwise(context).facts("le", "lt", "eq")[:MAX_GIVENS]])
        if step and conclusion in step.hypotheses and (fact := _proved(context, instance, formula, effort)):
            informed = context.extend(fact)
            return informed.quick(goal) or informed.prove(goal, effort)
    return None


def _by_rows(context: Context, goal: Term, effort: int, is_close: bool) -> Theorem | None:
    """The goal, with the conclusions of the rows that it triggers as further facts."""
    formula = _at_outcome(goal)
    instances = triggered(context, goal) if context.search.depth <= MAX_DEPTH else []

    def brings_nothing_new(instance: Instance) -> bool:
        if instance.row in context.search.rows:
            return False  # its likeliest instance is a fact already
        conclusion = realigned(instance.conclusion, formula)
        if any(root_degree(part) == 2 for part in occurrences(conclusion, "pow")) and W not in conclusion.free:
            return False  # the other techniques are at home with square roots of sums and of plain means
        raised = (part for part in occurrences(conclusion, "pow") if part.args[0].op in BINDERS)
        return all(part in _around(context, formula).terms for part in (*occurrences(conclusion, *_UNKNOWNS), *raised))

    chosen = (instance for instance in instances if brings_nothing_new(instance) == is_close)

    def proved(instance: Instance) -> Theorem | None:
        limit = budget.remaining() / 2 if effort or has_samples(context) else BLIND_SECONDS
        return budget.within(limit, partial(_proved, context, instance, formula, effort))

    informed = context.extend(*islice(filter(None, map(proved, chosen)), MAX_USED))
    return None if informed is context else informed.prove(goal, effort)


def by_close_rows(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Rows that speak only of the sums and means at hand, and of their powers, are likely to be meant."""
    return _by_rows(context, goal, effort, is_close=True)


def by_other_rows(context: Context, goal: Term, effort: int) -> Theorem | None:
    return _by_rows(context, goal, effort, is_close=False)


@memoised(1_000)
def _variables_and_body(universal: Term) -> tuple[list[Term], Term]:
    """The variables of a statement about all numbers or vectors, and what it says of them."""
    names: list[Term] = []
    while universal.op == "forall" and (names or bound_sort(universal) in (REAL, VECTOR)):
        names.append(fresh("z", bound_sort(universal)))
        universal = normal(universal.args[0](names[-1]))
    return names, universal


def by_general_given(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A goal that is an instance of a given, whatever the terms that its variables stand for."""
    if context.search.depth != 1 or not comparison(goal):
        return None
    for fact in context.facts("forall"):
        names, body = _variables_and_body(fact.conclusion)
        *exceptions, conclusion = parts("or", body)
        for part in parts("and", conclusion) if names else ():
            found = solutions_of(part, goal, frozenset(names), {}) if part.op == goal.op else iter(())
            values = budget.within(MATCHING_SECONDS / 3, partial(next, found, None))
            if values and len(values) == len(names):
                instance = at(fact, *(values[name] for name in names))
                if met := context.prove(substitute(all_of(*map(negate, exceptions)), values), effort):
                    known = conclude(substitute(part, values), instance, met)
                    return conclude(goal, realigned_theorem(known, goal))
    return None
