"""Nested limits on work, which is counted and not measured, so that a search goes the same way on every run.

A limit is in nominal seconds, and a charge in nominal microseconds: about what the work takes on a quiet laptop.
A charge must depend only on what the search asks for, and never on whether some cache has the answer.
"""

from collections.abc import Callable
from math import inf
from typing import TypeVar

from ... import clock

T = TypeVar("T")

SECOND = 1_000_000

_spent = 0  # a whole number, so that its size does not affect rounding
_limits = [inf]


class OutOfWork(Exception):
    pass


def spent() -> int:
    """A reading, in nominal microseconds, of which only differences mean anything."""
    return _spent


def remaining() -> float:
    return (_limits[-1] - _spent) / SECOND


def charge(work: float) -> None:
    """Count work at a place where the search cannot be interrupted."""
    global _spent
    _spent += int(work)


def check(work: float = 0) -> None:
    """Count work, and stop at the limit. Call this in every loop that can run long."""
    global _spent
    _spent += int(work)
    if _spent > _limits[-1]:
        raise OutOfWork
    clock.check()


def within(seconds: float, attempt: Callable[[], T | None]) -> T | None:
    """The attempt's result, or None if it takes more work. An enclosing limit still raises."""
    _limits.append(_limits[-1] if seconds >= remaining() else _spent + int(seconds * SECOND))
    try:
        return attempt()
    except OutOfWork:
        pass
    finally:
        _limits.pop()
    check()
    return None


def free(work: Callable[[], T]) -> T:
    """Do work whose result is kept. It is not counted, or the first search to need it would pay for the others."""
    global _spent
    before = _spent
    _limits.append(inf)
    try:
        return work()
    finally:
        _limits.pop()
        _spent = before
