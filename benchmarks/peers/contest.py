"""Putting the same bare statements to proofcheck and to each peer."""

import gc
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from random import Random

from proofcheck import check_all, read_claim
from proofcheck.kernel.statement import Statement
from proofcheck.language.problem import Problem, Step
from proofcheck.language.sources import load
from proofcheck.limits import use_one_thread

from .encoding import Unsupported

US = "proofcheck"

# Each peer with the answers that it can give. It is not run on a claim that needs another.
PEERS = {
    "z3": (True, False),
    "cvc5": (True, False),
    "sympy": (True, False),
    "triples": (True,),
    "hypothesis": (False,),
    "pepit": (True, False),
}

_TRUTH = {"proved": True, "vacuous": True, "refuted": False, "undefined": False}
_EASY = {"int": "m**2 + n**2 >= m*n", "vector": "norm(m)**2 + norm(n)**2 >= inner(m, n)"}
_PEER_MEMORY = 4 * 2**30
_STALL = 60  # times the limit on CPU time, after which a peer that uses none is ended too

Decide = Callable[[Statement], bool | None]


@dataclass(frozen=True)
class Question:
    name: str
    family: str  # the name of its file
    statement: Statement
    is_true: bool


@dataclass(frozen=True)
class Attempt:
    outcome: str  # "decided", "wrong", "gave up", "timeout", "unsupported" or "error"
    seconds: float = 0.0
    detail: str = ""


Attempts = dict[str, Attempt]  # at one question, by entrant


def questions(targets: Sequence[Path]) -> list[Question]:
    """The claims that `expect` labels true or false."""
    return [
        Question(claim.name, Path(claim.location.file).stem if claim.location else "", claim.statement, truth)
        for claim in load(targets)
        if (truth := _TRUTH.get(claim.expect)) is not None
    ]


def sample(population: list[Question], size: int, seed: int) -> list[Question]:
    """A random sample, with each family's true and false claims in their proportions."""
    if size >= len(population):
        return population
    random = Random(seed)
    grouped = sorted(population, key=lambda question: (question.family, question.is_true, random.random()))
    offset = random.random()
    return [grouped[int((position + offset) * len(grouped) / size)] for position in range(size)]


def _marked(question: Question, answer: bool | None, seconds: float, limit: float) -> Attempt:
    if answer is not None and answer != question.is_true:
        return Attempt("wrong", seconds)
    return Attempt("timeout" if seconds > limit else "gave up" if answer is None else "decided", seconds)


def _our_attempts(asked: list[Question], limit: float, jobs: int) -> Iterator[Attempt]:
    bare = [Problem(question.name, question.statement, Step(question.statement.show)) for question in asked]
    for question, result in zip(asked, check_all(bare, timeout=limit, jobs=jobs), strict=True):
        yield _marked(question, _TRUTH.get(result.verdict), result.seconds, limit)


def _ready(peer: str) -> Decide:
    """The peer after an easy claim, so that what it loads on first use is not timed."""
    use_one_thread()
    decide: Decide = import_module(f".by_{peer}", __package__).decide
    for kind, show in _EASY.items():
        with suppress(Unsupported):
            decide(read_claim("warm-up", let={"m": kind, "n": kind}, show=show).statement)
    return decide


def _attempt(decide: Decide, question: Question, limit: float, parent: Connection) -> None:
    """In a process of its own, which the timers' signals kill even inside a solver."""
    with open(os.devnull, "w") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    if sys.platform == "linux" and resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (_PEER_MEMORY, _PEER_MEMORY))
    for number in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, limit)
    signal.setitimer(signal.ITIMER_REAL, _STALL * limit)
    gc.freeze()  # what is inherited is not the peer's to collect
    started = time.thread_time()  # the clock of the whole process is coarse while a timer runs on it
    try:
        attempt = _marked(question, decide(question.statement), time.thread_time() - started, limit)
    except Unsupported:
        attempt = Attempt("unsupported")
    except Exception as error:
        attempt = Attempt("error", time.thread_time() - started, f"{type(error).__name__}: {error}"[:200])
    parent.send(attempt)


def _ending(process: BaseProcess, connection: Connection, limit: float) -> Attempt:
    with connection:
        process.join()
        try:
            attempt: Attempt = connection.recv()
        except EOFError:
            is_late = process.exitcode in (-signal.SIGPROF, -signal.SIGALRM)
            return Attempt("timeout", limit) if is_late else Attempt("error", detail=f"status {process.exitcode}")
    return attempt


def attempts_by(decide: Decide, asked: list[Question], limit: float, jobs: int) -> dict[Question, Attempt]:
    context, unstarted, found = multiprocessing.get_context("fork"), deque(asked), {}
    running: dict[Connection, tuple[BaseProcess, Question]] = {}
    while unstarted or running:
        while unstarted and len(running) < jobs:
            question, (ours, theirs) = unstarted.popleft(), context.Pipe(duplex=False)
            with theirs:
                process = context.Process(target=_attempt, args=(decide, question, limit, theirs), daemon=True)
                process.start()
            running[ours] = process, question
        ended = wait(list(running))
        for connection in [connection for connection in running if connection in ended]:
            finished, question = running.pop(connection)
            found[question] = _ending(finished, connection, limit)
    return found


def hold(
    asked: list[Question], peers: Sequence[str], limit: float, jobs: int, note: Callable[[str], None]
) -> list[Attempts]:
    """Every entrant's attempt at each question."""
    note(f"running {US}")
    table = [{US: attempt} for attempt in _our_attempts(asked, limit, jobs)]
    for peer in peers:
        try:
            decide = _ready(peer)
        except ImportError as error:
            note(f"skipping {peer}: {error}. The extra `benchmark` installs it")
            continue
        note(f"running {peer}")
        found = attempts_by(decide, [question for question in asked if question.is_true in PEERS[peer]], limit, jobs)
        for question, attempts in zip(asked, table, strict=True):
            attempts[peer] = found.get(question, Attempt("unsupported"))
    return table
