"""What a worker process does: it runs one task after another, and ends with its parent."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

import psutil

from ..limits import prepare_process
from .tasks import Task

OUT_OF_MEMORY = 12  # an exit status
_MAX_ALLOCATED = 830 * 10**6  # further bytes that Linux grants a worker once it is ready: it can grow between two polls


def _limit_allocations() -> None:
    if sys.platform == "linux":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        limit = psutil.Process().memory_info().data + _MAX_ALLOCATED
        if allowed == resource.RLIM_INFINITY or allowed > limit:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, ceiling))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def serve(connection: Connection, preload: Sequence[str]) -> None:
    """Sends None when it is ready, and again after the findings of each task."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prepare_process()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _run_tasks(connection, preload)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _run_tasks(connection: Connection, preload: Sequence[str]) -> None:
    with open(os.devnull, "w") as nowhere, suppress(EOFError, ConnectionError):
        os.dup2(nowhere.fileno(), 1)  # solvers print
        sys.stdout = nowhere
        for module in preload:
            import_module(module)
        gc.freeze()
        _limit_allocations()
        connection.send(None)
        while True:
            task: Task = connection.recv()
            # If the parent is killed, this ends a task that hangs in a library and lets no other thread run.
            faulthandler.dump_traceback_later(task.seconds + 5, exit=True, file=nowhere)
            for finding in task.run():
                connection.send(finding)
            faulthandler.cancel_dump_traceback_later()
            connection.send(None)
            gc.collect()
            gc.freeze()


# CPython keeps frames in 16 kB blocks, and maps and unmaps one each time that a recursion crosses a block's end. A
# frame of just over 1 MB gets a block of 2 MB, whose other half then holds all the frames that the tasks need.
_run_tasks.__code__ = _run_tasks.__code__.replace(co_stacksize=2**17)
