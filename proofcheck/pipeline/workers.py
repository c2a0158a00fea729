"""Worker processes that are reused, and killed when a task hangs or grows: solvers ignore their own limits."""

from __future__ import annotations

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any

from ..limits import GC_THRESHOLD, RECURSION_LIMIT
from .tasks import Finding, Task

MAX_MEMORY = 2**30  # bytes that a worker may add to what it started with
_RETIREMENT = 2**29  # bytes of caches, after which a worker is replaced between tasks
_GRACE = 0.25  # seconds past its limit before a task is killed
_POLL = 0.1
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"), "1"
)


@contextmanager
def single_threaded_libraries() -> Iterator[None]:
    """Numerical libraries read these variables when they are loaded."""
    before = {name: os.environ[name] for name in _ONE_THREAD if name in os.environ}
    os.environ.update(_ONE_THREAD)
    try:
        yield
    finally:
        for name in _ONE_THREAD:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def _without_main_module() -> Iterator[None]:
    """A spawned process would otherwise run the user's script again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _start_method() -> str:
    """Forking is much faster, but safe only on Linux in a process with one thread."""
    can_fork = sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return os.environ.get("PROOFCHECK_START_METHOD") or ("fork" if can_fork else "spawn")


def _serve(connection: Connection, preload: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers
    sys.setrecursionlimit(RECURSION_LIMIT)
    parent = multiprocessing.parent_process()
    with open(os.devnull, "w") as nowhere, suppress(EOFError, ConnectionError):
        os.dup2(nowhere.fileno(), 1)  # solvers print
        sys.stdout = nowhere
        for module in preload:
            import_module(module)
        gc.set_threshold(GC_THRESHOLD)
        gc.freeze()
        connection.send(None)
        while parent and wait([connection, parent.sentinel]) == [connection]:
            task: Task = connection.recv()
            # If the parent is killed, this ends a task that hangs.
            faulthandler.dump_traceback_later(task.seconds + 5, exit=True, file=nowhere)
            for finding in task.run():
                connection.send(finding)
            faulthandler.cancel_dump_traceback_later()
            connection.send(None)
            gc.collect()
            gc.freeze()


class Worker:
    """One process. It sends None when it is ready, and again at the end of each task."""

    def __init__(self, preload: Sequence[str]) -> None:
        context: Any = multiprocessing.get_context(_start_method())
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, preload), daemon=True)
        with single_threaded_libraries(), _without_main_module():
            if context.get_start_method() == "fork":  # import once, for this worker and all later ones
                for module in preload:
                    import_module(module)
            self.process.start()
        theirs.close()
        self.ready, self.alive = False, True
        self.task: Task | None = None
        self.owner: Any = None
        self._finding, self._started, self._memory_at_start = Finding(), 0.0, 0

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
                    self.ready, self._memory_at_start = True, self._memory()
                    self._send()
                elif message is None:
                    finding = self._finish()
                    if self._memory() - self._memory_at_start > _RETIREMENT:
                        self.kill()
                    return finding
                else:
                    self._finding = message
        except (EOFError, OSError):
            self.process.join(1)
            code = self.process.exitcode or 0
            return self._abandon(f"the worker crashed ({signal.strsignal(-code) if code < 0 else f'status {code}'})")
        if self.ready and self.task:
            elapsed = time.monotonic() - self._started
            if elapsed > self.task.seconds + _GRACE:
                return self._abandon(f"the work was stopped at the time limit of {self.task.seconds:g} s")
            if elapsed > _POLL and self._memory() - self._memory_at_start > MAX_MEMORY:
                return self._abandon(f"the work was stopped at the memory limit of {MAX_MEMORY >> 20} MB")
        return None

    def _memory(self) -> int:
        import psutil

        try:
            return psutil.Process(self.process.pid).memory_info().rss
        except psutil.Error:
            return 0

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


class Pool:
    """Up to `size` workers, started as they are needed."""

    def __init__(self, size: int, preload: Sequence[str] = ()) -> None:
        self._size, self._preload = size, preload
        self._workers: list[Worker] = []

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.kill()

    @property
    def busy(self) -> list[Worker]:
        return [worker for worker in self._workers if worker.task]

    @property
    def has_room(self) -> bool:
        return len(self.busy) < self._size

    def submit(self, task: Task, owner: Any) -> None:
        worker = next((worker for worker in self._workers if not worker.task), None)
        if worker is None:
            self._workers.append(worker := Worker(self._preload))
        worker.give(task, owner)

    def collect(self) -> list[tuple[Any, Finding]]:
        """Wait a moment, and return the owner and the finding of each task that has ended."""
        wait([worker.connection for worker in self.busy], _POLL)
        ended = [(worker.owner, finding) for worker in self.busy if (finding := worker.poll()) is not None]
        self._workers = [worker for worker in self._workers if worker.alive]
        return ended
