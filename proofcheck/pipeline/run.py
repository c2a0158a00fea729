"""Checking many claims at once, each of them once."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ..language.errors import located
from ..language.problem import Problem
from ..limits import READING_SECONDS
from ..refute.witness import read_witness
from ..report.result import Result
from ..watchdog import watched
from .cache import Cache, identity
from .capacity import worker_count
from .judge import Judge, Judgement, Request
from .search import Survey
from .tasks import Finding
from .workers import Pool, solvers_for

T = TypeVar("T")

# Work on one claim: it yields a task to get its `Finding`, or a claim to get its `Judgement`.
Inquiry = Generator[Request, Any, T]
Progress = Callable[[int, Sequence[str]], None]


@dataclass(eq=False)
class _Job:
    problem: Problem
    work: Inquiry[Any]
    is_judge: bool  # rather than one of the inquiries that were asked for
    survey: str | None = None  # the identity of the one that it is waiting for


def verdict(problem: Problem) -> Inquiry[Result]:
    judgement: Judgement = yield problem
    return judgement.result


def answers(
    problems: Sequence[Problem],
    inquire: Callable[[Problem], Inquiry[T]],
    *,
    timeout: float,
    jobs: int | None = None,
    cache: Path | None = None,
    progress: Progress = lambda done, running: None,
) -> Generator[tuple[Problem, T], None, None]:
    """Each claim with what the inquiry finds, as it is finished. Closing the generator ends the workers."""
    workers = worker_count(timeout, jobs)
    for problem in problems:
        if problem.witness is not None:
            with located(problem.location), watched(READING_SECONDS):
                read_witness(problem.statement, problem.witness)
    unstarted, done = deque(dict.fromkeys(problems)), 0
    judged: dict[Problem, Judgement] = {}
    waiting: dict[Problem, list[_Job]] = {}  # for each claim that is being judged
    surveyed: dict[str, Finding] = {}  # many claims share their givens
    ready: deque[tuple[_Job, Any]] = deque()  # jobs that can go on, each with what it asked for

    def advance(job: _Job, answer: Any) -> Iterator[tuple[Problem, T]]:
        nonlocal done
        if job.survey and not (answer.cut_short or answer.worker_lost):
            surveyed[job.survey] = replace(answer, seconds=0.0)
        try:
            request = job.work.send(answer)
        except StopIteration as end:
            if job.is_judge:
                judged[job.problem] = end.value
                ready.extend((other, end.value) for other in waiting.pop(job.problem))
            else:
                done += 1
                yield job.problem, end.value
            return
        job.survey = identity(request) if isinstance(request, Survey) else None
        if job.survey and job.survey in surveyed:
            ready.appendleft((job, replace(surveyed[job.survey])))
        elif not isinstance(request, Problem):
            pool.submit(request, job)
        elif request in judged:
            ready.appendleft((job, judged[request]))
        else:
            if request not in waiting:
                judge = Judge(request, timeout, store)
                ready.append((_Job(request, judge.run(), is_judge=True), None))
            waiting.setdefault(request, []).append(job)

    store = Cache(cache) if cache else None
    size = sum(1 + len(problem.steps) for problem in problems if not (store and store.is_current(problem, timeout)))
    with Pool(workers, [Judge.__module__, *solvers_for(size)]) as pool:
        while ready or unstarted or pool.busy:
            if pool.has_room and ready:
                yield from advance(*ready.popleft())
            elif pool.has_room and unstarted:
                problem = unstarted.popleft()
                ready.append((_Job(problem, inquire(problem), is_judge=False), None))
            else:
                progress(done, [worker.owner.problem.name for worker in pool.busy])
                ready.extend(pool.collect())
