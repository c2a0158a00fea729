"""An equation in one integer, whose real solutions fall between whole numbers."""

from itertools import pairwise

from flint import arb

from ...kernel import balls
from ...kernel.boxes import ball
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import FALSE, Term
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.shapes import atoms, comparison
from ..engine.splitting import each_case
from .relaxation import leaves

REACH = 64  # of the integers at which the sign is looked up


def _unsolvable(context: Context, equation: Term, effort: int) -> Theorem | None:
    """That the equation fails, on either side of the one place where its sides change order."""
    gap, goal = equation.args[0], negate(equation)
    if not comparison(equation) or leaves(gap) != gap.free or [name.sort for name in gap.free] != [INT]:
        return None
    [n] = gap.free
    if all(atom is n for atom in atoms(gap)):
        return None
    signs = [(k, balls.sign(ball(gap, {n: arb(k)}))) for k in range(-REACH, REACH)]
    crossings = [k for (k, here), (_, there) in pairwise(signs) if here and there and here != there]
    if len(crossings) != 1:
        return None
    below = normal(n <= crossings[0])
    return each_case(goal, (below, ~below), lambda case: Context(context.search).assume(case).prove(goal, effort))


def by_crossing(context: Context, goal: Term, effort: int) -> Theorem | None:
    if context.search.depth > 1:
        return None
    if goal.op == "not" and goal.args[0].op == "eq":
        return _unsolvable(context, goal.args[0], effort)
    for fact in context.facts("eq") if goal is FALSE else ():
        if never := _unsolvable(context, fact.conclusion, effort):
            return conclude(FALSE, never, fact)
    return None
