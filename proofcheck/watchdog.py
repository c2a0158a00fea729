"""Caps on the work that is not done in a worker, for input that gets past the limits on size and nesting."""

import math
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType

import psutil

from .language.errors import InputError
from .limits import MAX_MEMORY

MEMORY_EXCEEDED = f"the work was stopped at the memory limit of {MAX_MEMORY // 10**6} MB"

_TICK = 0.05  # seconds of processor time between two looks
_UNWINDING = 1.0  # seconds before an error that was swallowed is raised again


def memory(process: int | None = None) -> int:
    """The resident bytes of a process, by default this one; 0 if it has ended."""
    try:
        return psutil.Process(process).memory_info().rss
    except psutil.Error:
        return 0


@dataclass(eq=False)
class _Watch:
    seconds: float
    started: float
    memory_at_start: int
    excess: str | None = None

    def look(self) -> None:
        if time.process_time() - self.started > self.seconds:
            self.excess = f"reading was stopped at the time limit of {self.seconds:g} s"
        elif memory() - self.memory_at_start > MAX_MEMORY:
            self.excess = MEMORY_EXCEEDED


_watches: list[_Watch] = []


def _tick(_: int, frame: FrameType | None) -> None:
    if frame and frame.f_globals.get("__name__") == "weakref":  # whose callbacks would print the error and drop it
        return
    for watch in _watches:
        watch.look()
        if watch.excess:
            signal.setitimer(signal.ITIMER_PROF, _UNWINDING, _TICK)
            raise InputError(watch.excess)


@contextmanager
def _ticking() -> Iterator[None]:
    """A profiler or an outer watch may be using the timer."""
    if any(signal.getitimer(signal.ITIMER_PROF)):
        yield
        return
    before = signal.signal(signal.SIGPROF, _tick)
    signal.setitimer(signal.ITIMER_PROF, _TICK, _TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before or signal.SIG_DFL)


@contextmanager
def watched(seconds: float = math.inf) -> Iterator[None]:
    """Raises `InputError` from within the block if it takes more processor time, or adds `MAX_MEMORY`."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():  # no timer reaches these
        yield
        return
    watch = _Watch(seconds, time.process_time(), memory())
    with _ticking():
        _watches.append(watch)
        try:
            yield
        finally:
            _watches.remove(watch)
    if watch.excess:  # the block caught the error, and what it made of that cannot be trusted
        raise InputError(watch.excess)
