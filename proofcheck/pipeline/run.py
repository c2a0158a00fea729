"""Checking many claims at once, each of them once."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..language.errors import InputError, located
from ..language.problem import Problem
from ..report.result import Result
from .workers import Pool, single_threaded_libraries

with single_threaded_libraries():
    from ..refute.witness import read_witness
    from .cache import Cache
    from .judge import Judge, Judgement, Request

# Workers load these before their first claim, in a run with at least so many claims and steps. A short run is
# faster if it loads only what it turns out to need.
_WORTH_LOADING = {"highspy": 3, "clarabel": 3, "scipy.sparse": 3, "z3": 3, "scipy.optimize": 20, "hypothesis": 20}
_MAX_TIMEOUT = 1e6


def results(
    problems: Sequence[Problem],
    *,
    timeout: float,
    jobs: int | None = None,
    cache: Path | None = None,
    progress: Callable[[int, Sequence[str]], None] = lambda done, running: None,
) -> Generator[tuple[Problem, Result], None, None]:
    """Each claim with its result, as it is finished. Closing the generator ends the workers."""
    if not 0 < timeout <= _MAX_TIMEOUT or (jobs is not None and jobs < 1):
        raise InputError(f"the timeout must be between 0 and {_MAX_TIMEOUT:.0f} seconds, and jobs at least 1")
    for problem in problems:
        if problem.witness is not None:
            with located(problem.location):
                read_witness(problem.statement, problem.witness)
    wanted, unstarted = set(problems), deque(problems)
    judges: dict[Problem, Generator[Request, Any, Judgement]] = {}
    judged: dict[Problem, Judgement] = {}
    waiting: dict[Problem, list[Problem]] = {}
    ready: deque[tuple[Problem, Any]] = deque()  # claims that can go on, each with what it asked for

    def start(problem: Problem) -> None:
        if problem not in judges:
            judges[problem] = Judge(problem, timeout, Cache(cache) if cache else None).run()
            ready.append((problem, None))

    def advance(problem: Problem, answer: Any) -> Iterator[tuple[Problem, Result]]:
        try:
            request = judges[problem].send(answer)
        except StopIteration as end:
            judged[problem] = end.value
            ready.extend((other, end.value) for other in waiting.pop(problem, []))
            if problem in wanted:
                wanted.remove(problem)
                yield problem, end.value.result
            return
        if not isinstance(request, Problem):
            pool.submit(request, problem)
        elif request in judged:
            ready.appendleft((problem, judged[request]))
        else:
            waiting.setdefault(request, []).append(problem)
            start(request)

    size = sum(1 + len(problem.steps) for problem in problems)
    preload = [Judge.__module__, *(module for module, least in _WORTH_LOADING.items() if size >= least)]
    with Pool(jobs or _processors(), preload) as pool:
        while ready or unstarted or pool.busy:
            if pool.has_room and ready:
                yield from advance(*ready.popleft())
            elif pool.has_room and unstarted:
                start(unstarted.popleft())
            else:
                progress(len(problems) - len(wanted), [worker.owner.name for worker in pool.busy])
                ready.extend(pool.collect())


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
