"""Goals that follow from switches and piecewise definitions by cases, with linear arithmetic in each.

Nothing is asked of the sign prover, so a long list of recurrences costs little.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..kernel.normal import expand, negate
from ..kernel.polynomial import as_term
from ..kernel.rules import Theorem, assume, deduce
from ..kernel.sorts import INT, REAL
from ..kernel.terms import FALSE, Term, any_of, subterms
from . import budget
from .context import Context
from .derive import axiom, by_cases, by_contradiction, conclude, trichotomy
from .equations import Definition, solutions, unfold_theorem
from .instances import candidates, conjuncts, instance, slots
from .linear import linear
from .shapes import comparison, is_index_comparison, occurrences

GENERATIONS = (2, 3)  # of instances, at each effort
MAX_FACTS = 150

Literals = dict[Term, Theorem]


@lru_cache(maxsize=5_000)
def _has_switch(formula: Term) -> bool:
    """Whether something is defined piecewise, or depends on whether an equation holds."""
    for part in subterms(formula):
        options = [option for option in part.args if not is_index_comparison(option)] if part.op == "or" else []
        if part.op == "if" or (len(options) > 1 and any(option.op in ("eq", "not") for option in options)):
            return True
    return False


def _relevant(context: Context, denial: Theorem, effort: int) -> list[Theorem]:
    """The denial of the goal, the facts at hand, instances for their cells, and what piecewise atoms mean."""
    found = {denial.conclusion: denial}
    newest = [denial, *context.facts("or", "eq", "not", "le", "lt")]
    for _ in range(GENERATIONS[effort]):
        found |= {fact.conclusion: fact for fact in newest}
        places = list(dict.fromkeys(slot for fact in newest for slot in slots(fact.conclusion)))
        newest = [
            instance(universal, value)
            for universal in context.facts("forall")
            for value in candidates(universal.conclusion, places)
        ]
        if len(found.keys() | {fact.conclusion for fact in newest}) > MAX_FACTS:
            newest = []
    found |= {fact.conclusion: fact for fact in newest}
    piecewise = dict.fromkeys(atom for formula in found for atom in occurrences(formula, "if", "abs"))
    return [*found.values(), *(axiom(atom.op, *atom.args) for atom in piecewise if atom.sort in (INT, REAL))]


def _propagate(literals: Literals, pending: Iterable[Theorem]) -> list[Theorem]:
    """Add to the literals all that the theorems force by logic alone. The disjunctions that stay open are returned."""
    choices, count = list(pending), -1
    while count < len(literals):
        count, waiting, choices = len(literals), choices[::-1], []
        while waiting and FALSE not in literals:
            fact = waiting.pop()
            formula = fact.conclusion
            if formula.op == "and":
                waiting += conjuncts(fact)[::-1]
            elif formula.op != "or":
                literals.setdefault(formula, fact)
                if denial := literals.get(negate(formula)):
                    literals[FALSE] = deduce(FALSE, [fact, denial])
            elif not any(part in literals for part in formula.args):
                if denials := [literals[no] for part in formula.args if (no := negate(part)) in literals]:
                    rest = any_of(*(part for part in formula.args if negate(part) not in literals))
                    waiting.append(deduce(rest, [fact, *denials]))
                else:
                    choices.append(fact)
    return choices


@lru_cache(maxsize=20_000)
def _with_values(fact: Theorem, values: tuple[Definition, ...]) -> Theorem:
    return unfold_theorem(fact, values)


def _linearly_absurd(literals: Literals) -> Theorem | None:
    """A factor that is known to be a number, such as a switch, is replaced by that number."""
    facts = [fact for formula, fact in literals.items() if comparison(formula)]
    values = [
        Definition(atom, value, fact)
        for fact in facts
        if fact.conclusion.op == "eq"
        for atom, value in solutions(fact.conclusion)
        if value.op == "number"
    ]
    for fact in facts[:] if values else ():
        side = as_term((comparison(fact.conclusion) or ("", {}))[1])
        factors = {base for monomial in expand(side) if sum(n for _, n in monomial) > 1 for base, _ in monomial}
        if known := tuple(value for value in values if value.atom in factors):
            facts.append(_with_values(fact, known))
    return next((fact for fact in facts if fact.conclusion is FALSE), None) or linear(FALSE, facts)


@lru_cache(maxsize=5_000)
def _above_or_below(unequal: Theorem) -> Theorem:
    side = unequal.conclusion.args[0].args[0]
    return conclude((side > 0) | (side < 0), trichotomy(side), unequal)


def _refute(literals: Literals, facts: Sequence[Theorem]) -> Theorem | None:
    budget.check()
    choices = _propagate(literals, facts)
    if absurdity := literals.get(FALSE) or _linearly_absurd(literals):
        return absurdity
    unequal = [
        _above_or_below(fact) for formula, fact in literals.items() if formula.op == "not" and comparison(formula)
    ]
    undecided = [fact for fact in unequal if not any(part in literals for part in fact.conclusion.args)]
    choice = next(iter([*choices, *undecided]), None)
    if choice is None:
        return None
    branches, rest = [], [other for other in choices if other is not choice]
    for case in choice.conclusion.args:
        branch = _refute(dict(literals), [assume(case), *rest])
        if branch is None or case not in branch.hypotheses:
            return branch
        branches.append((case, branch))
    return by_cases(FALSE, branches, choice)


def by_casework(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not (goal is FALSE or comparison(goal)):
        return None
    if not any(map(_has_switch, [goal, *(fact.conclusion for fact in context.facts("or", "eq", "forall"))])):
        return None
    absurdity = _refute({}, _relevant(context, assume(negate(goal)), effort))
    return by_contradiction(goal, absurdity) if absurdity else None
