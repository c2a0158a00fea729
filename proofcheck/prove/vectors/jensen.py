"""Jensen's inequality: a convex function at a weighted mean of points is at most the mean of its values."""

from ...kernel.axioms import Sum
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, ZERO, Term, make, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL
from ..engine.equations import unfold, unfolding
from ..engine.rows import LIBRARY
from ..engine.shapes import atoms, relation
from .classes import classes
from .membership import as_mean
from .norms import vector_definitions
from .potentials import by_potential
from .surroundings import VALUES


def at_mean(context: Context, atom: Term) -> tuple[Term, Theorem] | None:
    """If the atom is a convex function at a mean of points: the mean of its values, and that this is no less."""
    (f, point), known = atom.args, vector_definitions(context)
    if not (mean := as_mean(unfold(point, known))):
        return None
    function = classes(context, [atom]).get(f)
    if atom.op == "value" and not function:
        return None
    premises = [function.convexity(context) if function else TRIVIAL, *mean.premises(context)]
    if not all(premises):
        return None
    row = LIBRARY.row("jensen_sums" if function else "jensen_convex_sums")
    proof = row.applied([f, *mean], [*filter(None, premises)])
    bound = mean.share * Sum(lambda t: mean.weights(t) * make(atom.op, f, mean.points(t)), mean.low, mean.high)
    return bound, combine(atom <= bound, proof, unfolding(atom, known))


def by_jensen(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Bound the value at a mean by the mean of the values, if what is left is evident or a rate."""
    for atom in atoms(goal) if goal.op in ("le", "lt") else ():
        if atom.op in VALUES and (found := at_mean(context, atom)):
            (bound, jensen), p = found, goal.args[1]
            weight = normal(substitute(p, {atom: ZERO}) - substitute(p, {atom: ONE}))
            rest = normal(relation(goal.op, p - weight * (bound - atom)))
            signed = context.quick(weight >= 0) if atom not in atoms(rest) else None
            if signed and (proof := context.quick(rest) or by_potential(context, rest, effort)):
                return combine(goal, proof, [signed, jensen])
    return None
