"""The outer stop. Searches are budgeted in work, which repeats from run to run; the clock only cuts them short."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from time import monotonic


class OutOfTime(BaseException):
    """Not an `Exception`, so that no search can take it for a failed attempt and go on."""


@dataclass
class Stop:
    deadline: float
    has_interfered: bool = False  # whether a faster machine might have found more


_stops = [Stop(inf)]


@contextmanager
def stopping_after(seconds: float) -> Iterator[Stop]:
    """Leave the block at the first `check` after these seconds of wall-clock time."""
    _stops.append(stop := Stop(min(monotonic() + seconds, _stops[-1].deadline)))
    try:
        with suppress(OutOfTime):
            yield stop
    finally:
        _stops.pop()


def remaining() -> float:
    return _stops[-1].deadline - monotonic()


def note_interference() -> None:
    _stops[-1].has_interfered = True


def check() -> None:
    if remaining() < 0:
        note_interference()
        raise OutOfTime
