"""The order in which a goal about norms or coordinates is tried."""

from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..algebra.arithmetic import by_refutation
from ..algebra.refutation import by_cheap_means
from ..engine import budget
from ..engine.context import Context
from ..engine.shapes import atoms, mentions
from .bounding import by_norm_of_sum, by_vanishing_norm
from .entries import is_about_vectors
from .entropy import runs, with_entropy
from .gauges import as_size, has_coordinates, is_about_norms
from .reducing import at_coordinates, at_the_largest
from .regret import by_regret
from .telescoping import by_first_iterate

DIRECT_SECONDS = (0.15, 0.6, 1.5, 4.0)  # for the inequalities of norms alone, at each effort


def _by_inequalities(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Where each sum is a norm, it is best not taken apart."""
    present = atoms(goal)
    if not any(map(as_size, present)) or any(atom.op in ("sum", "maximum") and not as_size(atom) for atom in present):
        return None
    return _by_algebra(context, goal, effort)


def _against_the_best(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The regret against the best coordinate is that against any one."""
    is_regret = goal.op in ("le", "lt") and runs(context)
    return at_the_largest(context, goal, lambda inside, rest: by_regret(inside, rest, effort)) if is_regret else None


def _by_algebra(context: Context, goal: Term, effort: int) -> Theorem | None:
    return context.quick(goal) or budget.within(
        DIRECT_SECONDS[effort], lambda: by_refutation(by_cheap_means)(context, goal, effort)
    )


def coordinate_by_coordinate(context: Context, goal: Term, effort: int) -> Theorem | None:
    formulas = (goal, *context.hypotheses)
    if not is_about_vectors(goal) or not any(map(is_about_norms, formulas)):
        return None
    informed = with_entropy(context, goal)
    methods = [by_vanishing_norm, by_norm_of_sum, by_regret, _against_the_best, by_first_iterate]
    if informed is not context:
        methods.insert(0, _by_algebra)
    if any(map(has_coordinates, formulas)):
        methods += (
            [at_coordinates, _by_inequalities] if mentions(goal, "vector") else [_by_inequalities, at_coordinates]
        )
    return next(filter(None, (method(informed, goal, effort) for method in methods)), None)
