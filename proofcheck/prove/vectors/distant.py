"""A contradiction among givens about all vectors, which shows only between the origin and a point far from it."""

from collections.abc import Sequence

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import FALSE, ONE, ORIGIN, Term, total
from ..engine.context import Context
from ..engine.derive import at, without_witness
from ..engine.instances import conjuncts
from ..engine.rows import Lemma
from ..engine.shapes import comparison, gap_of, literals
from ..engine.spelled_out import is_about_all
from .classes import FunctionClass, Grade, classes


def _distance(context: Context, functions: Sequence[FunctionClass], facts: Sequence[Theorem], point: Term) -> Term:
    """Beyond twice each bound that the facts put on the point, or on the gradient of a strongly convex function."""
    gaps = (gap_of(part) for fact in facts for part in literals(fact.conclusion) if part.op in ("le", "lt"))
    parts = dict.fromkeys(monomial_term(*entry) for gap in gaps for entry in expand(gap).items())
    curvatures = (mu for known in functions for mu, _ in known.curvatures() if context.quick(mu > 0))
    return normal(total(ONE, *(2 + 2 * part**2 for part in parts if point not in part.free)) / next(curvatures, ONE))


def at_a_distant_point(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal is not FALSE or context.search.depth > 1:
        return None
    functions = list(classes(context).values())
    universals = [fact for fact in context.facts("forall") if is_about_all(fact.conclusion)]
    if not universals and not any(known.curved and known.smooth for known in functions):
        return None
    point = context.variable("distant", VECTOR, "v")
    there, here = ([part for fact in universals for part in conjuncts(at(fact, v))] for v in (point, ORIGIN))
    length = _distance(context, functions, there, point)
    if not (existence := Lemma("vector_of_length")(context, length)):
        return None
    pairs = ((point, ORIGIN), (ORIGIN, point))
    between = [fact for known in functions for pair in pairs for fact in known.between(*pair)]
    facts = [*there, *here, *(fact.proof() for fact in between if fact.grade is not Grade.SHARP)]
    far = context.naming(existence.conclusion, point).extend(*(fact for fact in facts if comparison(fact.conclusion)))
    absurdity = far.prove(FALSE, effort)
    return without_witness(existence, point, absurdity) if absurdity else None
