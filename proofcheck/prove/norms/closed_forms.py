"""That a prox, a projection or another argmin is a given vector: that one does better by its distance from it."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import inner
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term, all_of
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, axiom, certainly, conclude
from ..engine.equations import solutions
from ..engine.instances import conjuncts, instances, resolve
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.shapes import is_vector_equation, mentions, parts, whole_subterms
from ..engine.spelled_out import is_about_all
from ..logic.connectives import settled
from .least import asserted
from .reducing import at_coordinates

_AXIOMS = {"prox": "prox", "prox_on": "prox_on", "project": "projection"}


def _optimality(context: Context, point: Term) -> Iterator[Theorem]:
    """Statements about all vectors that compare them with the point."""
    if point.op in _AXIOMS and (meaning := resolve(context, axiom(_AXIOMS[point.op], *point.args))):
        yield from conjuncts(meaning)
    for fact in (*context.facts("forall"), *instances(context, point)):
        if point in whole_subterms(fact.conclusion):
            yield fact


def _about_both(context: Context, known: Sequence[Theorem], points: Sequence[Term]) -> Context:
    """With what the givens say of both points, such as what it is to lie in a set."""
    general = [x for x in context.facts("forall") if is_about_all(x.conclusion) and mentions(x.conclusion, "member")]
    return settled(context.extend(*known, *(at(fact, point) for fact in general for point in points)))


def by_doing_better(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not is_vector_equation(goal) or not mentions(goal, "vector"):
        return None
    for point, other in solutions(goal):
        known = list(_optimality(context, point)) if point.op != "vector" else []
        informed = _about_both(context, known, (point, other))
        for fact in (fact for fact in known if is_about_all(fact.conclusion)):
            here = at(fact, other)
            claim, square = asserted(here.conclusion), normal(inner(point, point))
            rate = slope(claim.args[1], square) if claim.op == "le" else None
            if not rate or not (curved := informed.quick(rate < 0)):
                continue
            guards = [negate(part) for part in parts("or", here.conclusion)[:-1]]
            distance = inner(point - other, point - other)
            met = _admitted(informed, all_of(*guards), effort)
            if better := met and at_coordinates(informed, normal(claim.args[1] <= rate * distance), effort):
                close = combine(-rate * distance <= 0, better, conclude(claim, here, certainly(met)))
                vanishes = Lemma("cancel").at(-rate, -distance)
                return conclude(goal, axiom("inner_definite", goal.args[0]), vanishes, close, curved)
    return None


def _admitted(context: Context, guard: Term, effort: int) -> Theorem | None:
    """The guard, perhaps as the conclusion of a known implication."""
    for fact in context.facts("or"):
        *premises, conclusion = fact.conclusion.args
        if conclusion is normal(guard) and (met := context.prove(all_of(*map(negate, premises)), effort)):
            return conclude(guard, fact, met)
    return context.prove(guard, effort)
