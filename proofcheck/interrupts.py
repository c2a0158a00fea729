"""Ctrl-C in the command. It is an exception only while there are workers to end and results to print.

At other times it ends the process at once: raised inside an import, it can come out as any other error.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # an exit status


def _exit(*_: object) -> None:
    os._exit(INTERRUPTED)


def exit_on_interrupt() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a job in the background ignores it
        signal.signal(signal.SIGINT, _exit)


@contextmanager
def interrupts_raised() -> Iterator[None]:
    """Suspends `exit_on_interrupt`."""
    if signal.getsignal(signal.SIGINT) is not _exit:
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        exit_on_interrupt()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl-C arrives after the block. A process that starts in it never receives one."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
