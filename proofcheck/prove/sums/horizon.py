"""Goals about a horizon, by induction on it."""

from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import Term, ordered
from ..context import Context
from ..instances import slots
from .induction import by_induction


def horizons(goal: Term) -> list[Term]:
    indices = [index for _, index in slots(goal) if index.sort == INT]
    return ordered({name for index in indices for name in index.free if name.sort == INT})


def on_horizon(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt", "eq"):
        return None
    for name in horizons(goal):
        if "#" not in name.value[0] and (proof := by_induction(context, goal, name, effort)):
            return proof
    return None
