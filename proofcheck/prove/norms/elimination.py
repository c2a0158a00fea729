"""Replace a function's values in a goal by what smoothness, convexity or a given says of them."""

from collections.abc import Iterator
from itertools import permutations

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.instances import conjuncts, instances
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, constant, relation
from ..logic.ranges import Attempt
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
    stated = [*context.facts("smooth", "strongly_convex", "convex"), *instances(context, goal)]
    for fact in stated:
        op, (f, *constants) = fact.conclusion.op, fact.conclusion.args or (goal,)
        for u, v in permutations([atom.args[1] for atom in values if atom.args[0] is f], 2):
            if op == "smooth":
                meaning = axiom("descent", f, *constants, u, v)
                yield from conjuncts(conclude(meaning.conclusion.args[-1], meaning, fact))
            elif op in ("convex", "strongly_convex"):
                curved = fact if constants else Lemma("convex_curvature").sure(context.extend(fact), f)
                yield Lemma("above_parabola").sure(context.extend(curved), *curved.conclusion.args, u, v)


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
        gap = formula.args[formula.op == "le"]
        wanted, offered = slope(goal.args[1], atom), slope(gap, atom)
        if wanted and offered and constant(offered):
            weight = normal(wanted / offered)
            rest = normal(relation(goal.op, goal.args[1] - weight * gap))
            if len(_values(rest)) <= len(values) and (
                factor := weight if formula.op == "eq" else context.quick(weight >= 0)
            ):
                options.append((rest, [fact, factor]))
    for rest, product in sorted(options, key=lambda option: len(_values(option[0]))):
        if plausible(context, rest) and (proof := without_values(context, rest, attempt, steps - 1)):
            return combine(goal, proof, product)
    return None
