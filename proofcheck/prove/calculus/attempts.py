"""Ways to attempt a subgoal, and to remember the attempt."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import ZERO, Term, equal
from ..algebra.arithmetic import by_refutation
from ..algebra.refutation import by_cheap_means
from ..analysis.canonical import rewriting
from ..analysis.fractions import identity
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.equations import unfolding
from ..logic.connectives import settled
from ..logic.ranges import Attempt

F = TypeVar("F", bound=Callable[..., Any])
V = TypeVar("V")

arithmetic = by_refutation(by_cheap_means)  # which takes a series or an integral as it stands


def once(compute: F) -> F:
    """Remember the answer in the context, which comes first. A call that needs its own answer gets None."""

    @wraps(compute)
    def remembered(context: Context, *arguments: Any, **named: Any) -> Any:
        arguments = (*arguments, *named.values())  # which are always the last, and in order
        cell = context.remember((compute, arguments), list[Any])
        if not cell:
            budget.check(100)
            cell.append(None)
            try:
                cell[0] = compute(context, *arguments)
            except BaseException:
                cell.clear()
                raise
        return cell[0]

    return cast(F, remembered)


def first(attempts: Iterable[V | None]) -> V | None:
    return next(filter(None, attempts), None)


def proved(context: Context, goal: Term, effort: int) -> Theorem | None:
    return context.quick(goal) or settled(context).prove(goal, effort)


def attempt_at(effort: int) -> Attempt:
    return partial(proved, effort=effort)


def proved_equal(context: Context, left: Term, right: Term, effort: int) -> Theorem | None:
    """left == right, first by the laws of fractions, powers and logarithms."""
    if found := identity(context, left, right):
        return found
    canonical, steps = rewriting(context, left - right)
    if steps and (zero := identity(context, canonical, ZERO)):
        return combine(equal(left, right), zero, unfolding(normal(left - right), steps))
    return proved(context, equal(left, right), effort)
