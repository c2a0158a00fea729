"""Jensen's inequality: a convex function at a weighted mean of points is at most the mean of its values."""

from ...kernel import polynomial as poly
from ...kernel.axioms import Sum
from ...kernel.normal import components, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, ZERO, Term, abstract, equal, make, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL
from ..engine.equations import unfold, unfolding
from ..engine.rows import LIBRARY
from ..engine.scope import fresh
from ..engine.shapes import atoms, relation
from ..logic.ranges import throughout
from .classes import classes
from .norms import vector_definitions
from .potentials import by_potential
from .surroundings import VALUES


def at_mean(context: Context, atom: Term) -> tuple[Term, Theorem] | None:
    """If the atom is a convex function at a mean of points: the mean of its values, and that this is no less."""
    (f, point), known = atom.args, vector_definitions(context)
    parts = components(unfold(point, known))
    if len(parts) != 1 or next(iter(parts)).op != "sum":
        return None
    function = classes(context, [atom]).get(f)
    if atom.op == "value" and not function:
        return None
    [(whole, coefficient)] = parts.items()
    t, (body, low, high), share = fresh("t", INT), whole.args, poly.as_term(coefficient)
    [(vector, weight)] = components(body(t)).items()
    w, x = abstract(t, poly.as_term(weight)), abstract(t, vector)
    premises = [
        function.convexity(context) if function else TRIVIAL,
        throughout(context, lambda s: w(s) >= 0, low, high, Context.quick),
        context.quick(share >= 0),
        context.prove(equal(1, share * Sum(w, low, high)), 0),
    ]
    if not all(premises):
        return None
    row = LIBRARY.row("jensen_sums" if function else "jensen_convex_sums")
    proof = row.applied([f, w, x, low, high, share], [*filter(None, premises)])
    bound = share * Sum(lambda t: w(t) * make(atom.op, f, x(t)), low, high)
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
