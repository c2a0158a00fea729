"""A formula for a projection, a proximal step or another argmin: it holds if it does better than any point."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import inner
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, all_of, any_of, equal, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, under
from ..engine.equations import Definition, refold, solutions, unfold
from ..engine.instances import conjuncts, instances, resolve
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.shapes import is_vector_equation, occurrences, parts
from ..engine.spelled_out import is_about_all
from ..logic.connectives import settled
from .laws import STEPS, is_statement
from .norms import vector_definitions
from .optimality import as_argmin

_AXIOMS = {"prox": "prox", "prox_on": "prox_on", "project": "projection"}


def _at_any_point(
    context: Context, step: Term, v: Term, guards: Sequence[Term], inequality: Term, effort: int
) -> Theorem | None:
    """The inequality, from what the givens say of any point in the step's place, and with their formulas put in."""
    general = normal(substitute(normal(inequality), {step: v}))
    stated = (fact for fact in context.facts("forall") if not as_argmin(fact.conclusion))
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


def _optimality(context: Context, point: Term) -> Iterator[Theorem]:
    """Statements about all vectors that compare them with the point."""
    if point.op in STEPS and (meaning := resolve(context, axiom(_AXIOMS[point.op], *point.args))):
        yield from (part for part in conjuncts(meaning) if is_about_all(part.conclusion))
    for fact in (*context.facts("forall"), *instances(context, point)):
        if (argmin := as_argmin(fact.conclusion)) and argmin.u is point:
            yield fact


def _does_better(context: Context, fact: Theorem, point: Term, other: Term, effort: int) -> Theorem | None:
    """That they are equal, as the other is better by a multiple of its squared distance."""
    v, gap = context.variable(("any point", point), VECTOR, "v"), point - other
    *outside, claim = parts("or", at(fact, v).conclusion)
    guards, margin = [*map(negate, outside)], substitute(parts("and", claim)[-1], {v: other}).args[1]
    rate = slope(margin, normal(inner(point, point)))
    if not rate or not (curved := context.quick(rate < 0)):
        return None
    met = context.prove(substitute(all_of(*guards), {v: other}), effort)
    if not (met and (better := _at_any_point(context, point, v, guards, margin <= rate * inner(gap, gap), effort))):
        return None
    close = combine(-rate * inner(gap, gap) <= 0, better, conclude(margin >= 0, at(fact, other), met))
    vanishes = Lemma("cancel").at(-rate, -inner(gap, gap))
    return conclude(equal(point, other), axiom("inner_definite", gap), vanishes, close, curved)


def by_closed_form(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not is_vector_equation(goal) or not any(is_statement(fact.conclusion) for fact in context.facts("forall")):
        return None
    known = vector_definitions(context)
    plain = unfold(goal, known)
    options = solutions(plain) if is_vector_equation(plain) else []
    for point, other in (option for option in options if not occurrences(option[1], *STEPS)):
        for fact in _optimality(context, point):
            if proof := _does_better(context, fact, point, other, effort):
                return refold(goal, known, proof)
    return None
