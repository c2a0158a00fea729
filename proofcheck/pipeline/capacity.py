"""How many workers this machine has room for."""

import os

from ..language.errors import InputError

_MAX_TIMEOUT = 1e6


def worker_count(timeout: float, jobs: int | None) -> int:
    """By default one for each processor. Raises `InputError` if a limit that the user gave makes no sense."""
    if not 0 < timeout <= _MAX_TIMEOUT or (jobs is not None and jobs < 1):
        raise InputError(f"the timeout must be between 0 and {_MAX_TIMEOUT:.0f} seconds, and jobs at least 1")
    return jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
