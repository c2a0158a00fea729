"""A formula for a projection or a proximal step, which holds if it meets the step's inequality against any point."""

from ...kernel.normal import normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import SET, VECTOR
from ...kernel.terms import Term, any_of, substitute
from ..engine.context import Context
from ..engine.derive import at, conclude, under
from ..engine.equations import Definition, refold, solutions, unfold
from ..engine.instances import instances
from ..engine.rows import LIBRARY
from ..engine.shapes import is_vector_equation, occurrences
from ..engine.spelled_out import is_about_all
from ..logic.connectives import settled
from .laws import STEPS, is_statement
from .membership import member
from .norms import vector_definitions


def _at_any_point(context: Context, step: Term, inequality: Term, effort: int) -> Theorem | None:
    """The inequality, from what the givens say of any point in the step's place, and with their formulas put in."""
    v = context.variable(("any point", step), VECTOR, "v")
    guards = [member(v, K) for K in step.args if K.sort == SET]
    general = normal(substitute(inequality, {step: v}))
    stated = (fact for fact in context.facts("forall") if is_about_all(fact.conclusion))
    inside = settled(context.assume(*guards).extend(*(at(fact, v) for fact in stated if is_statement(fact.conclusion))))
    values = occurrences(general, "convex_value")
    formulas = [
        Definition(atom, formula, fact)
        for fact in instances(inside, general)
        for atom, formula in (solutions(fact.conclusion) if fact.conclusion.op == "eq" else ())
        if atom in values
    ]
    if not (proof := inside.prove(unfold(general, formulas), effort)):
        return None
    body = conclude(any_of(*(~guard for guard in guards), general), under(refold(general, formulas, proof), *guards))
    met = (context.quick(substitute(guard, {v: step})) for guard in guards)
    return conclude(inequality, at(generalise(body, v), step), *filter(None, met))


def by_closed_form(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not is_vector_equation(goal) or not any(is_statement(fact.conclusion) for fact in context.facts("forall")):
        return None
    known = vector_definitions(context)
    plain = unfold(goal, known)
    for step, formula in solutions(plain) if is_vector_equation(plain) else ():
        if step.op in STEPS and not occurrences(formula, *STEPS):
            row, values = LIBRARY.row(f"only_{step.op}"), [*step.args, formula]
            *conditions, inequality = (row.put(premise, values) for premise in row.premises)
            proofs = [context.prove(condition, effort) for condition in conditions]
            if all(proofs) and (proof := _at_any_point(context, step, inequality, effort)):
                return refold(goal, known, row.applied(values, [*filter(None, proofs), proof]))
    return None
