"""How many workers this machine, or the container that it runs us in, has room for."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from ..language.errors import InputError
from ..limits import MAX_MEMORY, MAX_TIMEOUT

_MAX_ON_WINDOWS = 61  # it waits for at most 63 handles at once, and Python may need two
_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def worker_count(timeout: float, jobs: int | None) -> int:
    """By default as many as processors and memory allow. Raises `InputError` for a limit that makes no sense."""
    if not 0 < timeout <= MAX_TIMEOUT or (jobs is not None and jobs < 1):
        raise InputError(f"the timeout must be between 0 and {MAX_TIMEOUT:.0f} seconds, and jobs at least 1")
    count = jobs or max(1, min(_processors(), _memory() // MAX_MEMORY))
    return min(count, _MAX_ON_WINDOWS) if sys.platform == "win32" else count


def _processors() -> int:
    """A quota is rounded down: a worker on part of a processor would run into its time limit."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([visible, *quotas])


def _memory() -> int:
    limits = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min([psutil.virtual_memory().total, *limits])


def _limits(controller: str, *files: str) -> Iterator[int]:
    """What each control group that we are in allows: a number, or the ratio of two. Version 2 has no controllers."""
    for folder in _groups(controller):
        with suppress(OSError, ValueError):  # no limit is no file, "max" or -1
            amount, *period = (int(word) for file in files for word in (folder / file).read_text().split())
            if amount > 0:
                yield amount // math.prod(period)


def _groups(controller: str) -> Iterator[Path]:
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if controller in controllers.split(","):
                own = PurePosixPath(name.lstrip("/"))
                yield from (_GROUPS / controller / group for group in (own, *own.parents))
