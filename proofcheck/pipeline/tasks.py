"""The work that is sent to a worker process, and what comes back."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from multiprocessing.reduction import ForkingPickler
from typing import Any, Protocol

from ..kernel.certificate import Proved
from ..kernel.confirm import Confirmed
from ..kernel.statement import Statement


@dataclass(frozen=True)
class Proof:
    """A proof that search proposes, and what it leans on. It counts once it has been replayed."""

    rows: str  # as JSON
    steps: frozenset[int] = frozenset()  # positions among the steps and citations that the search was offered
    citations: frozenset[int] = frozenset()
    on_solver: bool = False


@dataclass
class Finding:
    """All that a task has learnt so far."""

    proof: Proof | None = None
    contradiction: Proof | None = None  # of the givens
    proved: Proved | None = None  # by the kernel's replay
    falsity: Confirmed | None = None  # by the kernel's evaluation
    givens_satisfiable: bool = False
    example: dict[str, Any] | None = None  # the point that shows it
    samples: int = 0
    smallest_slack: float | None = None
    remaining: str | None = None
    troubles: list[str] = field(default_factory=list)
    worker_lost: bool = False
    cut_short: bool = False  # by the clock, before all the work that was allowed had been done
    work: float = 0.0  # nominal seconds
    seconds: float = 0.0


class Task(Protocol):
    @property
    def seconds(self) -> float:
        """The limit on wall-clock time."""

    def run(self) -> Iterator[Finding]:
        """Report after each stage, so that little is lost if the worker has to be killed."""


# A statement travels with every task that cites it. It is packed once, and arrives as the object that it was before,
# with the hypotheses and closure that were worked out then.
@lru_cache(maxsize=1024)
def _packed(statement: Statement) -> bytes:
    return pickle.dumps((statement.given, statement.show, statement.finite))


@lru_cache(maxsize=1024)
def _unpacked(packed: bytes) -> Statement:
    return Statement(*pickle.loads(packed))


ForkingPickler.register(Statement, lambda statement: (_unpacked, (_packed(statement),)))
