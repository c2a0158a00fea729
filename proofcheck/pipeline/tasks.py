"""The work that is sent to a worker process, and what comes back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from ..kernel.certificate import Json, Proved, replay_claim
from ..kernel.confirm import Confirmed
from ..kernel.errors import KernelError


@dataclass(frozen=True)
class Proof:
    """A proof that search proposes, and what it leans on. It counts once it has been replayed."""

    rows: Json
    steps: frozenset[int]  # positions among the steps and citations that the search was offered
    citations: frozenset[int]
    on_solver: bool


@dataclass
class Finding:
    """All that a task has learnt so far."""

    proof: Proof | None = None
    contradiction: Proof | None = None  # of the givens
    proved: Proved | None = None  # by the kernel's replay
    falsity: Confirmed | None = None  # by the kernel's evaluation
    givens_satisfiable: bool = False
    samples: int = 0
    smallest_slack: float | None = None
    remaining: str | None = None
    troubles: list[str] = field(default_factory=list)
    worker_lost: bool = False
    seconds: float = 0.0


class Task(Protocol):
    @property
    def seconds(self) -> float:
        """The limit on wall-clock time."""

    def run(self) -> Iterator[Finding]:
        """Report after each stage, so that little is lost if the worker has to be killed."""


@dataclass(frozen=True)
class Replay:
    entry: Json
    cited: tuple[Proved, ...]
    seconds: float

    def run(self) -> Iterator[Finding]:
        try:
            yield Finding(proved=replay_claim(self.entry, self.cited))
        except KernelError as error:
            yield Finding(troubles=[f"the kernel rejected the proof that was found: {error}"])
