"""Nested limits on CPU time, so that a busy machine slows a search but does not change it."""

from collections.abc import Callable
from math import inf
from time import process_time
from typing import TypeVar

T = TypeVar("T")

_deadlines = [inf]


class OutOfTime(Exception):
    pass


def remaining() -> float:
    return _deadlines[-1] - process_time()


def check() -> None:
    """Call this in every loop that can run long."""
    if process_time() > _deadlines[-1]:
        raise OutOfTime


def within(seconds: float, attempt: Callable[[], T | None]) -> T | None:
    """The attempt's result, or None if it takes longer. An enclosing limit still raises."""
    _deadlines.append(min(_deadlines[-1], process_time() + seconds))
    try:
        return attempt()
    except OutOfTime:
        pass
    finally:
        _deadlines.pop()
    check()
    return None


def unlimited(work: Callable[[], T]) -> T:
    """Do work that is done once and kept, without charging it to the attempt that first needs it."""
    start = process_time()
    _deadlines.append(inf)
    try:
        return work()
    finally:
        _deadlines.pop()
        _deadlines[:] = [deadline + process_time() - start for deadline in _deadlines]
