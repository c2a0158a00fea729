"""The searches for a proof and for a counterexample of one statement, taking turns on growing budgets."""

import itertools
import math
import os
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..kernel.confirm import Confirmed
from ..kernel.printing import text
from ..kernel.statement import Statement
from ..kernel.terms import FALSE
from ..prove import Hints, Prover
from ..refute import Refuter
from .cache import Cache
from .proposal import proposal
from .tasks import Finding, Proof

_REPORTING_TIME = 0.03  # the share of the limit that is kept back for writing out a proof


@dataclass(frozen=True)
class Search:
    statement: Statement
    hints: Hints
    seconds: float
    witness: dict[str, Any] | None = None
    cache: Cache | None = None
    prove: bool = True
    test_givens: bool = False  # whether to look for a contradiction among givens that no known point meets

    def run(self) -> Iterator[Finding]:
        return _Turns(self).run()


class _Turns:
    def __init__(self, task: Search) -> None:
        self.task, self.found = task, Finding()
        self.started, self.started_cpu = time.monotonic(), time.process_time()
        self.contradiction = Statement(task.statement.given, FALSE)
        self.finished: set[Callable[[float], None]] = set() if task.prove else {self.prove}

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.task.statement, self.task.hints)

    @cached_property
    def contradiction_prover(self) -> Prover:
        return Prover(self.contradiction, Hints())

    @cached_property
    def refuter(self) -> Refuter:
        statement = self.task.statement
        return Refuter(replace(statement, given=(*statement.given, *self.task.hints.steps)), self.task.witness)

    def run(self) -> Iterator[Finding]:
        found = self.found
        for turn, seconds in self.schedule():
            if {self.prove, self.refute} <= self.finished and turn != self.cross_check:
                continue
            if not self.take(turn, seconds):
                break
            if found.proof or found.falsity or found.contradiction:
                break
            yield found
        yield found
        if found.proof and self.task.statement.show is not FALSE:
            # A proof that rests on contradictory givens is about as hard to find as the contradiction.
            effort = 0.2 + 2 * (time.process_time() - self.started_cpu)
            for turn, seconds in ((self.contradict, 0.05), (self.refute, 0.1), (self.contradict, effort)):
                if self.doubts_givens() and self.take(turn, seconds):
                    yield found

    def schedule(self) -> Iterator[tuple[Callable[[float], None], float]]:
        """Each turn with its CPU seconds. The cross-check comes before the last long search, which may be cut off."""
        scale = min(1.0, self.task.seconds / 10)
        yield self.refute, 0.02
        for turn, seconds in (
            *((self.prove, 0.5), (self.refute, 0.5), (self.contradict, 0.3)),
            *((self.prove, 2.5), (self.refute, 1.5), (self.cross_check, 0.3), (self.contradict, 1.0)),
        ):
            yield turn, seconds * scale
        for doubling in itertools.count():
            if {self.prove, self.refute} <= self.finished:
                return
            yield self.prove, 5.0 * 2 ** min(doubling, 20)
            yield self.refute, 2.0 * 2 ** min(doubling, 20)

    def take(self, turn: Callable[[float], None], seconds: float) -> bool:
        """Run one turn. False if there is no time left."""
        elapsed = time.monotonic() - self.started
        left = self.task.seconds * (1 - _REPORTING_TIME) - elapsed
        if left < 0.01:
            return False
        share = (time.process_time() - self.started_cpu) / elapsed if elapsed > 0.5 else 1.0  # of a busy processor
        if turn not in self.finished:
            with self.surviving(turn):
                turn(min(seconds, left * min(share, 1.0)))
        return True

    @contextmanager
    def surviving(self, turn: Callable[[float], None]) -> Iterator[None]:
        """A fault in one search leaves the others their turns."""
        try:
            yield
        except Exception as error:
            if os.environ.get("PROOFCHECK_DEBUG"):
                traceback.print_exc()
            self.finished.add(turn)
            self.found.troubles.append(f"the search ({turn.__name__}) failed with {type(error).__name__}: {error}")

    def doubts_givens(self) -> bool:
        found = self.found
        settled = found.givens_satisfiable or found.contradiction or found.falsity
        return self.task.test_givens and bool(self.contradiction.given) and not settled

    def prove(self, seconds: float) -> None:
        self.found.proof = self.proof_of(self.task.statement, self.task.hints, self.prover, seconds)
        self.found.remaining = None if self.found.proof else text(self.prover.remaining)
        if self.prover.exhausted:
            self.finished.add(self.prove)

    def contradict(self, seconds: float) -> None:
        if self.doubts_givens() and self.task.statement.show is not FALSE:
            self.found.contradiction = self.proof_of(self.contradiction, Hints(), self.contradiction_prover, seconds)

    def proof_of(self, statement: Statement, hints: Hints, prover: Prover, seconds: float) -> Proof | None:
        cache = self.task.cache
        proof = cache.recall(statement, hints) if cache else None
        if proof is None and (theorem := prover.search(seconds)):
            proof = proposal(theorem, statement, hints)
            if cache:
                cache.keep(statement, proof)
        return proof

    def refute(self, seconds: float) -> None:
        self.record(self.refuter.search(seconds))
        if self.refuter.exhausted:
            self.finished.add(self.refute)

    def cross_check(self, seconds: float) -> None:
        if self.found.samples:
            self.record(self.refuter.cross_check(seconds))

    def record(self, confirmed: Confirmed | None) -> None:
        found, refuter = self.found, self.refuter
        slack = refuter.smallest_slack
        found.samples = int(refuter.samples)
        found.smallest_slack = float(slack) if slack is not None and math.isfinite(slack) else None
        found.givens_satisfiable = bool(refuter.givens_satisfiable) or confirmed is not None
        if confirmed is not None:
            found.falsity = confirmed
