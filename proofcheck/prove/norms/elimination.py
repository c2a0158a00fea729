"""Replace a function's values in a goal by what smoothness, convexity or a given says of them."""

from collections.abc import Iterator
from itertools import permutations

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, gap_of, relation
from ..logic.ranges import Attempt
from ..sums.polynomials import constant_slope
from ..vectors.classes import Grade, classes, points_of
from ..vectors.surroundings import VALUES
from .entries import is_about_vectors

MAX_STEPS = 3


def _values(formula: Term) -> list[Term]:
    return [atom for atom in atoms(formula) if atom.op in VALUES]


def _bounds(context: Context, goal: Term) -> Iterator[Theorem]:
    """The givens first. Smoothness comes before convexity, as it needs the gradient only where a step starts."""
    values = _values(goal)
    yield from (fact for atom in values for fact in context.by_atom.get(atom, ()))
    yield from instances(context, goal)
    for known in classes(context, values).values():
        yield from known.constants()
        facts = [fact for pair in permutations(points_of(known.f, values), 2) for fact in known.between(*pair)]
        yield from (fact.proof() for fact in reversed(facts) if fact.grade is not Grade.SHARP)


def without_values(context: Context, goal: Term, attempt: Attempt, steps: int = MAX_STEPS) -> Theorem | None:
    """The goal, by `attempt` on what is left when a multiple of some facts has cancelled all values of functions."""
    values = _values(goal) if goal.op in ("le", "lt") else []
    if not values:
        return attempt(context, goal)
    options, bounds = [], list(dict.fromkeys(_bounds(context, goal))) if steps else []
    context = context.extend(*(fact for fact in bounds if not is_about_vectors(fact.conclusion)))
    for fact in bounds:
        budget.check(100)
        formula = fact.conclusion
        if formula.op not in ("le", "eq") or not (atom := next((x for x in values if x in atoms(formula)), None)):
            continue
        wanted, offered = slope(goal.args[1], atom), constant_slope(gap_of(formula), atom)
        if wanted and offered:
            weight = normal(wanted / offered)
            rest = normal(relation(goal.op, goal.args[1] - weight * gap_of(formula)))
            if len(_values(rest)) > len(values):
                continue
            if factor := weight if formula.op == "eq" else context.quick(weight >= 0):
                options.append((rest, [fact, factor]))
    for rest, product in sorted(options, key=lambda option: len(_values(option[0]))):
        if plausible(context, rest) and (proof := without_values(context, rest, attempt, steps - 1)):
            return combine(goal, proof, product)
    return None
