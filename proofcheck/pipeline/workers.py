"""Worker processes that are reused, and killed when a task hangs or grows: solvers ignore their own limits."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any

import psutil

from ..interrupts import interrupts_held, interrupts_raised
from ..language.errors import InputError
from ..limits import MAX_MEMORY, ONE_THREAD
from ..watchdog import MEMORY_EXCEEDED, memory
from .serving import OUT_OF_MEMORY, serve
from .tasks import Finding, Task

_RETIREMENT = 600 * 10**6  # bytes, mostly of caches, at which a worker is replaced between tasks
_LIBRARIES = 100 * 10**6  # bytes that a worker is charged when it is ready, whatever it has inherited
_MAX_FORKED = 400 * 10**6  # bytes that a worker may inherit, and so come to copy
_STARTING = 120.0  # seconds for a worker to load its libraries
_GRACE = 0.25  # seconds past its limit before a task is killed
_POLL = 0.1

_shared_state = threading.RLock()  # for what the pools of several threads have in common


def solvers_for(searches: int) -> tuple[str, ...]:
    """To load before the first task. A short run is faster if it loads only what it turns out to need."""
    return ("highspy", "clarabel", "scipy.sparse", "z3") if searches >= 3 else ()


@contextmanager
def _free_to_start() -> Iterator[None]:
    """Hides the user's script, which a spawned process would run again, and that this may be a daemon.

    One of those, as in a `multiprocessing.Pool`, may have no children, lest they outlive it. Ours do not.
    """
    process = multiprocessing.current_process()
    with _shared_state:
        main, is_daemon = sys.modules["__main__"], process.daemon
        sys.modules["__main__"], process.daemon = ModuleType("__main__"), False
        try:
            yield
        finally:
            sys.modules["__main__"], process.daemon = main, is_daemon


def _can_fork() -> bool:
    """Forking is much faster, but safe only on Linux in a process with one thread. It also copies the memory,
    and the libraries as they were set up, which in a user's process is for several threads."""
    if sys.platform != "linux" or not ONE_THREAD.items() <= os.environ.items():
        return False
    return psutil.Process().num_threads() == 1 and memory() < _MAX_FORKED


def _start_method() -> str:
    method = os.environ.get("PROOFCHECK_START_METHOD") or ("fork" if _can_fork() else "spawn")
    if method not in (known := multiprocessing.get_all_start_methods()):
        raise InputError(f"PROOFCHECK_START_METHOD must be one of {', '.join(known)}")
    return method


def _cause_of_death(status: int) -> str:
    if status == OUT_OF_MEMORY:
        return MEMORY_EXCEEDED
    if status == -signal.SIGABRT:
        return "the worker crashed (aborted, as a library does when it runs out of memory)"
    return f"the worker crashed ({signal.strsignal(-status) if status < 0 else f'status {status}'})"


class Worker:
    """One process, as its parent sees it."""

    def __init__(self, preload: Sequence[str], running: list[Worker]) -> None:
        """It enters itself in `running` as it starts, so that no interrupt can leave it behind."""
        context: Any = multiprocessing.get_context(_start_method())
        self.is_spawned = context.get_start_method() != "fork"
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, preload), daemon=True)
        with _free_to_start():
            if not self.is_spawned:  # import once, for this worker and all later ones
                with interrupts_held():
                    for module in preload:
                        import_module(module)
            elif sys.platform != "win32":
                resource_tracker.ensure_running()  # as spawning would, which lets interrupts through again
            with interrupts_held():  # Ctrl-C is for the parent, which ends its workers
                self.process.start()
                running.append(self)
        theirs.close()
        self.ready, self.alive = False, True
        self._inherited = 0  # bytes
        self.task: Task | None = None
        self.owner: Any = None
        self._finding, self._started = Finding(), time.monotonic()

    def give(self, task: Task, owner: Any) -> None:
        self.task, self.owner, self._finding = task, owner, Finding()
        if self.ready:
            self._send()

    def _send(self) -> None:
        self._started = time.monotonic()
        with suppress(ConnectionError):  # the next poll finds that the process has died
            self.connection.send(self.task)

    def poll(self) -> Finding | None:
        """What the task found, once it has ended in any way."""
        try:
            while self.connection.poll():
                message = self.connection.recv()
                if not self.ready:
                    self.ready, self._inherited = True, max(0, memory(self.process.pid) - _LIBRARIES)
                    self._send()
                elif message is None:
                    finding = self._finish()
                    if self.own_memory() > _RETIREMENT:
                        self.kill()
                    return finding
                else:
                    self._finding = message
        except (EOFError, OSError):
            self.process.join(1)
            return self._abandon(_cause_of_death(self.process.exitcode or 0))
        elapsed = time.monotonic() - self._started
        if not self.ready:
            return self._abandon(f"the worker did not start within {_STARTING:g} s") if elapsed > _STARTING else None
        if self.task and elapsed > self.task.seconds + _GRACE:
            return self._abandon(f"the work was stopped at the time limit of {self.task.seconds:g} s")
        if elapsed > _POLL and self.own_memory() > MAX_MEMORY:
            return self._abandon(MEMORY_EXCEEDED)
        return None

    def own_memory(self) -> int:
        return memory(self.process.pid) - self._inherited

    def _finish(self) -> Finding:
        self.task = None
        self._finding.seconds = time.monotonic() - self._started if self.ready else 0.0
        return self._finding

    def _abandon(self, why: str) -> Finding:
        self._finding.troubles.append(why)
        self._finding.worker_lost = True
        finding = self._finish()
        self.kill()
        return finding

    def kill(self) -> None:
        self.alive = False
        self.process.kill()
        self.process.join()
        self.connection.close()


# Spawning takes longer than most claims, so one idle worker is kept for the next call from a notebook or a test.
_spare: dict[tuple[object, ...], Worker] = {}


def _surroundings() -> tuple[object, ...]:
    """What a worker takes from its parent, and must not have changed if it is to be used again."""
    return os.getpid(), os.getcwd(), *sys.path


class Pool:
    """Up to `size` workers, started as they are needed."""

    def __init__(self, size: int, preload: Sequence[str] = ()) -> None:
        self._size, self._preload = size, preload
        self._workers: list[Worker] = []
        self._interrupts = interrupts_raised()

    def __enter__(self) -> Pool:
        self._interrupts.__enter__()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._interrupts.__exit__(None, None, None)
        for worker in self._workers:
            with _shared_state:
                if error is None and worker.is_spawned and not worker.task and not _spare:
                    _spare[_surroundings()] = worker
                else:
                    worker.kill()

    def _new_worker(self) -> Worker:
        with suppress(KeyError):
            surroundings, spare = _spare.popitem()
            if surroundings == _surroundings() and spare.process.is_alive() and _start_method() != "fork":
                self._workers.append(spare)
                return spare
            if surroundings[0] == os.getpid():
                spare.kill()
        return Worker(self._preload, self._workers)

    @property
    def busy(self) -> list[Worker]:
        return [worker for worker in self._workers if worker.task]

    @property
    def has_room(self) -> bool:
        return len(self.busy) < self._size

    def submit(self, task: Task, owner: Any) -> None:
        worker = next((worker for worker in self._workers if not worker.task), None) or self._new_worker()
        worker.give(task, owner)

    def collect(self) -> list[tuple[Any, Finding]]:
        """Wait a moment, and return the owner and the finding of each task that has ended."""
        wait([worker.connection for worker in self.busy], _POLL)
        ended = [(worker.owner, finding) for worker in self.busy if (finding := worker.poll()) is not None]
        self._workers = [worker for worker in self._workers if worker.alive]
        return ended
