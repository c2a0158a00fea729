"""Goals that follow from switches and piecewise definitions by cases, with linear arithmetic in each.

Nothing is asked of the sign prover, so a long list of recurrences costs little.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...kernel.normal import negate
from ...kernel.rules import Theorem, assume, deduce
from ...kernel.sorts import INT, REAL
from ...kernel.terms import FALSE, Term, any_of, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import axiom, by_contradiction, conclude, trichotomy
from ..engine.equations import Definition, solutions, unfold_theorem
from ..engine.instances import candidates, conjuncts, instance, slots
from ..engine.linear import linear
from ..engine.monomials import total_degree
from ..engine.scope import memoised
from ..engine.shapes import atoms, comparison, is_index_comparison, literals, occurrences
from ..engine.signs import is_sum_of_squares
from ..engine.splitting import each_case

GENERATIONS = (2, 3)  # of instances, at each effort
MAX_FACTS = 150

Literals = dict[Term, Theorem]


@memoised()
def _has_switch(formula: Term) -> bool:
    """Whether something is defined piecewise, or depends on whether an equation holds."""
    for part in subterms(formula):
        options = [option for option in part.args if not is_index_comparison(option)] if part.op == "or" else []
        if part.op == "if" or (len(options) > 1 and any(option.op in ("eq", "not") for option in options)):
            return True
    return False


def _widening(context: Context, denial: Theorem, generations: int) -> Iterator[list[Theorem]]:
    """The denial of the goal and the facts at hand, with ever more instances, and what their piecewise atoms mean."""
    found = {fact.conclusion: fact for fact in (denial, *context.facts("or", "eq", "not", "le", "lt"))}
    for generation in range(generations):
        count = len(found)
        places = list(dict.fromkeys(slot for formula in found for slot in slots(formula)))
        for universal in context.facts("forall"):
            for value in candidates(universal.conclusion, places):
                fact = instance(universal, value)
                found.setdefault(fact.conclusion, fact)
        if len(found) > MAX_FACTS or (generation and len(found) == count):
            return
        piecewise = dict.fromkeys(atom for formula in found for atom in occurrences(formula, "if", "abs"))
        yield [*found.values(), *(axiom(atom.op, *atom.args) for atom in piecewise if atom.sort in (INT, REAL))]


def _propagate(known: Literals, pending: Iterable[Theorem]) -> list[Theorem]:
    """Add to the literals all that the theorems force by logic alone. The disjunctions that stay open are returned."""
    choices, count = list(pending), -1
    while count < len(known):
        count, waiting, choices = len(known), choices[::-1], []
        while waiting and FALSE not in known:
            fact = waiting.pop()
            formula = fact.conclusion
            if formula.op == "and":
                waiting += conjuncts(fact)[::-1]
            elif formula.op != "or":
                known.setdefault(formula, fact)
                if denial := known.get(negate(formula)):
                    known[FALSE] = deduce(FALSE, [fact, denial])
            elif not any(part in known for part in formula.args):
                if denials := [known[no] for part in formula.args if (no := negate(part)) in known]:
                    rest = any_of(*(part for part in formula.args if negate(part) not in known))
                    waiting.append(deduce(rest, [fact, *denials]))
                else:
                    choices.append(fact)
    return choices


@memoised(20_000)
def _unfolded(fact: Theorem, values: tuple[Definition, ...]) -> Theorem:
    return unfold_theorem(fact, values)


def _with_values(fact: Theorem, values: Mapping[Term, Definition]) -> Theorem:
    return _unfolded(fact, tuple(values[atom] for atom in atoms(fact.conclusion) if atom in values))


def _values(equations: Sequence[Theorem]) -> dict[Term, Definition]:
    """The atoms that the equations, one after another, show to be numbers."""
    values: dict[Term, Definition] = {}
    count = -1
    while count < len(values):
        count = len(values)
        for fact in equations:
            if sum(atom not in values for atom in atoms(fact.conclusion)) == 1:
                simpler = _with_values(fact, values)
                for atom, value in solutions(simpler.conclusion) if simpler.conclusion.op == "eq" else ():
                    if value.op == "number":
                        values.setdefault(atom, Definition(atom, value, simpler))
    return values


def _linearly_absurd(known: Literals) -> Theorem | None:
    """A factor that is known to be a number, such as a switch, is replaced by that number."""
    shapes = {fact: shape for formula, fact in known.items() if (shape := comparison(formula))}
    nonlinear = [fact for fact, (_, p) in shapes.items() if any(total_degree(monomial) > 1 for monomial in p)]
    values = _values([fact for fact, (kind, _) in shapes.items() if kind == "eq"]) if nonlinear else {}
    facts = list(dict.fromkeys([*shapes, *(_with_values(fact, values) for fact in nonlinear)]))
    return next((fact for fact in facts if fact.conclusion is FALSE), None) or linear(FALSE, facts)


@memoised()
def above_or_below(unequal: Theorem) -> Theorem:
    """A disequation of numbers as two cases."""
    side = unequal.conclusion.args[0].args[0]
    return conclude((side > 0) | (side < 0), trichotomy(side), unequal)


def _refute(known: Literals, facts: Sequence[Theorem]) -> Theorem | None:
    budget.check(100 + 10 * len(facts))
    choices = _propagate(known, facts)
    if absurdity := known.get(FALSE) or _linearly_absurd(known):
        return absurdity
    unequal = [above_or_below(fact) for formula, fact in known.items() if formula.op == "not" and comparison(formula)]
    undecided = [fact for fact in unequal if not any(part in known for part in fact.conclusion.args)]
    if not (choices or undecided):
        return None
    choice = (choices or undecided)[0]
    rest = [other for other in choices if other is not choice]
    return each_case(FALSE, choice.conclusion.args, lambda case: _refute(dict(known), [assume(case), *rest]), choice)


def absurd_by_cases(facts: Sequence[Theorem]) -> Theorem | None:
    """False, by linear arithmetic in each case of the disjunctions among the facts."""
    return _refute({}, facts)


def by_casework(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op == "and" or not (goal is FALSE or all(map(comparison, literals(goal)))) or is_sum_of_squares(goal):
        return None
    if not any(map(_has_switch, [goal, *(fact.conclusion for fact in context.facts("or", "eq", "forall"))])):
        return None
    attempts = _widening(context, assume(negate(goal)), GENERATIONS[effort])
    absurdity = next(filter(None, (_refute(dict(context.known), facts) for facts in attempts)), None)
    return by_contradiction(goal, absurdity) if absurdity else None
