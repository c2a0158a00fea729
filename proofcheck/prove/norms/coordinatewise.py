"""The order in which a goal about norms or coordinates is tried."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..algebra.arithmetic import by_refutation, where_all_is_known
from ..algebra.refutation import by_cheap_means
from ..engine import budget
from ..engine.context import Context
from ..engine.search import Method
from ..engine.shapes import atoms, mentions, operations
from ..vectors.closed_forms import by_closed_form
from .bounding import by_largest_exponent, by_norm_of_sum, by_vanishing_norm
from .entries import is_about_vectors
from .entropy import runs, with_entropy
from .formulas import formula_facts
from .gauges import as_size, has_coordinates, is_about_norms, sums_over_time
from .reducing import at_coordinates, at_the_largest
from .regret import by_regret
from .steepest import by_steepest_direction
from .telescoping import by_telescoping, has_mirror_map

DIRECT_SECONDS = (0.15, 0.6, 1.5, 4.0)  # for the inequalities of norms alone, at each effort


def _by_inequalities(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Where each sum is a norm, it is best not taken apart."""
    present = atoms(goal)
    if not any(map(as_size, present)) or any(atom.op in ("sum", "maximum") and not as_size(atom) for atom in present):
        return None
    formula_facts(context, list(filter(None, map(as_size, present))), present)  # with a budget of their own
    return _by_algebra(context, goal, effort)


def _against_the_best(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The regret against the best coordinate is that against any one."""
    is_regret = goal.op in ("le", "lt") and runs(context)
    return at_the_largest(context, goal, lambda inside, rest: by_regret(inside, rest, effort)) if is_regret else None


def _by_algebra(context: Context, goal: Term, effort: int) -> Theorem | None:
    refutation = partial(by_refutation(by_cheap_means), context, goal, effort)
    return context.quick(goal) or budget.within(DIRECT_SECONDS[effort], refutation)


def _by_what_is_stated(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Sums about which earlier steps say enough are not taken apart either."""
    directly = where_all_is_known(by_refutation(by_cheap_means))
    return None if effort else budget.within(DIRECT_SECONDS[0], lambda: directly(context, goal, 0))


def _has_own_terms(formula: Term) -> bool:
    """Whether it has terms that the later techniques know little of."""
    own = ("vector", "maximum", "general_norm", "dual_norm", "kl", "entropy")
    return is_about_norms(formula) and not operations(formula).isdisjoint(own)


def _methods(goal: Term, formulas: Sequence[Term]) -> Iterator[Method]:
    yield from (by_vanishing_norm, by_norm_of_sum, by_largest_exponent)
    yield from (by_regret, _against_the_best, by_telescoping)
    if not any(map(has_coordinates, formulas)):
        if not sums_over_time(goal):
            yield _by_algebra
    elif mentions(goal, "vector"):
        yield from (at_coordinates, _by_inequalities)
    else:
        yield from (_by_inequalities, at_coordinates)
    yield lambda context, goal, effort: by_steepest_direction(context, goal, partial(_by_algebra, effort=effort))


def coordinate_by_coordinate(context: Context, goal: Term, effort: int) -> Theorem | None:
    formulas = (goal, *context.hypotheses)
    if not is_about_vectors(goal):
        return None
    if mentions(goal, "vector") and (proof := by_closed_form(context, goal, effort)):
        return proof
    if not any(map(is_about_norms, formulas)):
        proof = by_regret(context, goal, effort) if context.search.depth == 1 else None
        is_mirrored = not proof and goal.op == "le" and has_mirror_map(context, goal)
        return by_telescoping(context, goal, effort) if is_mirrored else proof
    informed = with_entropy(context, goal)
    methods = [_by_what_is_stated if informed is context else _by_algebra, *_methods(goal, formulas)]
    is_eager = not effort and context.search.depth == 1 and any(map(_has_own_terms, formulas))
    found = (method(informed, goal, level) for level in range(effort, effort + 1 + is_eager) for method in methods)
    return next(filter(None, found), None)
