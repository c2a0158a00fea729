"""A dual norm that is to be small is attained in some direction, along which the givens about all vectors apply."""

from collections.abc import Iterator

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import CONVEX, VECTOR
from ...kernel.terms import ORIGIN, Term, make, ordered
from ..engine.context import Context
from ..engine.derive import at, without_witness
from ..engine.shapes import atoms, occurrences
from ..engine.spelled_out import is_about_all
from ..logic.ranges import Attempt
from ..sums.polynomials import needs_upper_bound
from ..vectors.laws import STEPS, laws, statements
from ..vectors.optimality import as_argmin
from .gauges import as_size


def _anchors(context: Context, goal: Term) -> list[Term]:
    """The points at which something is said to be least."""
    stated = [fact.conclusion for fact in statements(context)]
    found = [formula.args[1] for formula in stated if formula.op in ("subgradient", "convex_minimizer")]
    found += [argmin.u for formula in stated if (argmin := as_argmin(formula))]
    found += [step for formula in (goal, *stated) for step in occurrences(formula, *STEPS)]
    return list(dict.fromkeys(found))[:2] or [ORIGIN]


def _along(context: Context, goal: Term, start: Term, end: Term) -> Iterator[Theorem]:
    """What is given of all vectors, at the two ends of a step."""
    stated = statements(context)
    functions = ordered({name for fact in stated for name in fact.conclusion.free if name.sort == CONVEX})
    values = [make("convex_value", h, point) for h in functions for point in (start, end)]
    yield from laws(context, [goal, *values, make("norm", end)], stated)
    for fact in context.facts("forall"):
        if is_about_all(fact.conclusion) and fact not in stated:
            yield at(here, start) if is_about_all((here := at(fact, end)).conclusion) else here


def by_steepest_direction(context: Context, goal: Term, attempt: Attempt) -> Theorem | None:
    if goal.op not in ("le", "lt") or not any(is_about_all(fact.conclusion) for fact in context.facts("forall")):
        return None
    for atom in atoms(goal):
        size = as_size(atom)
        if size and size.gauge.name not in ("general", "l2") and needs_upper_bound(context, goal, atom):
            existence = size.gauge.dual.row("attained", size.vector)
            s = context.variable(existence.conclusion, VECTOR, "s", is_index=False)
            named = context.naming(existence.conclusion, s)
            for start, end in ((x, x + side) for x in _anchors(context, goal) for side in (s, -s)):
                if proof := attempt(named.extend(*_along(named, goal, start, normal(end))), goal):
                    return without_witness(existence, s, proof)
    return None
