"""Z3 on a budget of work."""

from time import monotonic
from typing import Any

from . import clock

_STEPS = 1_500_000  # of Z3's `rlimit`, in a nominal second
_PATIENCE = 20  # Z3 counts too little of its arithmetic on large numbers, so it is stopped at this many times its due


def answer(solver: Any, seconds: float) -> tuple[str, float]:
    """One of sat, unsat and unknown, within these nominal seconds, and how many of them were used."""
    allowed, started = min(_PATIENCE * max(seconds, 0.1), clock.remaining()), monotonic()
    solver.set(rlimit=max(1, int(seconds * _STEPS)), timeout=max(1, int(1000 * allowed) + 1))
    result = str(solver.check())
    if result != "unknown":
        return result, min(solver.statistics().get_key_value("rlimit count") / _STEPS, seconds)
    if monotonic() - started >= allowed:
        clock.note_interference()
    return result, seconds
