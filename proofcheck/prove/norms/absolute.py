"""The absolute values that norms of order 1 and infinity leave in a goal about one coordinate."""

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term, equal, substitute
from ..engine.context import Context
from ..engine.derive import certainly
from ..engine.equations import Definition, refold, unfold, unfolding
from ..engine.plausibility import has_samples, plausible
from ..engine.shapes import atoms, comparison, mentions
from ..logic.ranges import Attempt, Series, series, within
from ..sums.attempts import directly
from ..sums.polynomials import needs_upper_bound
from ..sums.recurrences import recursive_cells
from .entries import with_equal_terms


def _without_signs(context: Context, whole: Series, effort: int) -> Definition | None:
    """The sum without the absolute values of numbers that keep their sign."""
    t, inside = within(context, whole.low, whole.high)
    term, steps = whole.at(t), []
    for size in (atom for atom in atoms(term) if atom.op == "abs"):
        for side in (size.args[0], -size.args[0]):
            if plausible(inside, side >= 0) and (signed := directly(effort)(inside, side >= 0)):
                steps.append(Definition(size, side, certainly(inside.extend(signed).prove(equal(size, side), 0))))
                break
    return with_equal_terms(context, whole, t, unfold(term, steps), unfolding(term, steps)) if steps else None


def by_signs(context: Context, goal: Term, effort: int, attempt: Attempt) -> Theorem | None:
    """The goal by `attempt`, in a form that the provers for sums and recurrences can take up."""
    if not comparison(goal) or not mentions(goal, "abs"):
        return attempt(context, goal)
    sums = (series(atom) for atom in atoms(goal) if atom.op == "sum" and has_samples(context))
    if steps := list(filter(None, (_without_signs(context, whole, effort) for whole in sums))):
        proof = attempt(context, unfold(goal, steps))
        return proof and refold(goal, steps, proof)
    for size in (atom for atom in atoms(goal) if atom.op == "abs" and goal.op in ("le", "lt")):
        [x] = size.args
        if (
            all(atom.op != "inv" or not mentions(atom, "apply") for atom in atoms(x))
            and any(recursive_cells(context, x))
            and needs_upper_bound(context, goal, size)
        ):
            above = attempt(context, normal(substitute(goal, {size: x})))
            below = above and attempt(context, normal(substitute(goal, {size: -x})))
            return above and below and context.extend(above, below).prove(goal, effort)
    return attempt(context, goal)
