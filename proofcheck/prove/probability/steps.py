"""The mean squared distance after a projection or a proximal step, by the distance before it.

Both maps are nonexpansive. The point of comparison is their image of itself, or of a step from it.
"""

from collections.abc import Iterator

from ...kernel import polynomial as poly
from ...kernel.axioms import grad, inner
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term, substitute
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.monomials import slope
from ..engine.shapes import atoms, is_vector_equation, mentions
from ..logic.outcomes import W, almost_surely, is_random, opened, outside, pointwise, sure, surely
from ..vectors.classes import classes
from ..vectors.estimation import by_estimation
from ..vectors.laws import STEPS, step_input
from .means import mean_in
from .reading import MEANS, value_in


def _distance(integrand: Term) -> tuple[Term, Term] | None:
    """(x, u), if it is the squared distance of the random vector x from a point that is not random."""
    for square in (atom for atom in atoms(integrand) if atom.op == "inner" and is_random(atom)):
        x = square.args[0]
        crossed = (atom for atom in atoms(integrand) if atom.op == "inner" and x in atom.args)
        for u in (side for atom in crossed for side in atom.args if not is_random(side)):
            if normal(inner(x - u, x - u)) is integrand:
                return x, u
    return None


def _steps(context: Context, x: Term) -> Iterator[Term]:
    stated = (fact.conclusion for fact in (*context.facts("eq"), *instances(context, x)))
    values = filter(None, (value_in(formula, x) for formula in filter(is_vector_equation, stated)))
    return (step for step in (x, *values) if step.op in STEPS)


def _preimages(context: Context, before: Term, u: Term) -> Iterator[Term]:
    """Points that the step may take to u. The one that uses the most of what is given comes first."""
    operators = (fact.conclusion.args[0] for fact in context.facts("strongly_monotone", "cocoercive"))
    slopes = [*(grad(f, u) for f in classes(context)), *(A(u) for A in operators)]
    lengths = (poly.as_term(c) for c in components(before).values() if poly.constant_value(c) != 1)
    yield from (u + length * each for length in lengths for each in slopes)
    yield u


def by_nonexpansive_step(context: Context, goal: Term, effort: int) -> Theorem | None:
    formula = goal if (inside := opened(goal)) is None else inside
    is_near = any(mentions(known, op) for known in (goal, *context.hypotheses) for op in STEPS)
    if formula.op != "le" or W in goal.free or not is_near:
        return None
    context, inner_context = outside(context), pointwise(context)
    for atom in (atom for atom in atoms(formula) if atom.op in MEANS):
        mean, integrand = mean_in(atom)
        x, u = _distance(integrand) or (None, None)
        weight = slope(formula.args[1], atom)
        if not (x and u and weight and inner_context.quick(weight <= 0)):
            continue
        for before in map(step_input, _steps(inner_context, x)):
            for other in _preimages(inner_context, before, u):
                larger = normal(inner(before - other, before - other))
                if not (closer := by_estimation(inner_context, normal(integrand <= larger), effort)):
                    continue
                informed = context.extend(almost_surely(context, closer))
                ordered = informed.prove(sure(normal(atom <= mean.of(larger))), effort)
                rest = ordered and context.prove(sure(normal(substitute(formula, {atom: mean.of(larger)}))), effort)
                if ordered and rest and (proof := surely(context.extend(ordered, rest), formula, 0)):
                    return proof
    return None
