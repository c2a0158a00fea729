"""Powers of sums that are too large for the normal form to write out."""

from ...kernel.normal import expand
from ...kernel.rules import Theorem
from ...kernel.terms import Term, is_natural, substitute
from ..engine.context import Context
from ..engine.linear import linear
from ..engine.rows import Lemma
from ..engine.shapes import occurrences

MAX_DEGREE = 8  # of a power that stands in for a larger one

exponent_monotone = Lemma("exponent_monotone")


def _unexpanded_powers(formula: Term) -> list[Term]:
    return [atom for atom in occurrences(formula, "pow") if is_natural(atom.args[1]) and atom.args[0].op == "add"]


def by_smaller_exponent(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A large power of a base from 1 up is at least the power that has the degree of the rest of the goal."""
    large = _unexpanded_powers(goal) if goal.op in ("le", "lt") else []
    if len(large) != 1:
        return None
    [atom], p = large, expand(goal.args[1])
    degree = max(sum(count for _, count in monomial) for monomial in p)
    if degree > MAX_DEGREE or p.get(((atom, 1),), 0) <= 0:
        return None
    base, exponent = atom.args
    at_least_one = context.prove(base >= 1, 0)
    order = at_least_one and exponent_monotone(context.extend(at_least_one), base, degree, exponent)
    smaller = order and context.prove(substitute(goal, {atom: base**degree}), effort)
    return linear(goal, [order, smaller]) if order and smaller else None
