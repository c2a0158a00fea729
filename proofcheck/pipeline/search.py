"""The searches for a proof and for a counterexample of one statement, taking turns on growing budgets."""

import itertools
import json
import math
import os
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from .. import clock
from ..kernel.certificate import replay_proof
from ..kernel.confirm import Confirmed
from ..kernel.errors import KernelError
from ..kernel.printing import text
from ..kernel.rules import Theorem
from ..kernel.statement import Statement
from ..kernel.terms import FALSE, Term
from ..prove import Hints, Prover
from ..prove.search import MAX_EFFORT
from ..refute import Refuter
from .proposal import proposal
from .tasks import Finding, Proof

_REPORTING_TIME = 0.03  # the share of the limit that is kept back for writing out a proof
_WORK_SHARE = 0.5  # nominal seconds for each second of the limit, so that a slower machine still gets through them
_LEAST_TURN = 0.001
_SHORT = 40  # operations in the givens


@dataclass(frozen=True)
class Search:
    statement: Statement
    hints: Hints
    timeout: float  # which also sets how much work is done
    witness: dict[str, Any] | None = None
    recalled: Mapping[Term, str] = field(default_factory=dict)  # what once were proofs of these conclusions
    prove: bool = True
    refute: bool = True
    test_givens: bool = False  # whether to look for a contradiction among givens that no known point meets
    share: float = 1.0  # of that work
    elapsed: float = 0.0  # of the time limit, in earlier tasks

    @property
    def work(self) -> float:
        return self.timeout * _WORK_SHARE * self.share

    @property
    def seconds(self) -> float:
        return max(self.timeout - self.elapsed, self.timeout / 10)

    def run(self) -> Iterator[Finding]:
        turns = _Turns(self)
        with clock.stopping_after(self.seconds * (1 - _REPORTING_TIME)) as stop:
            yield from turns.run()
        if stop.has_interfered:
            yield replace(turns.found, cut_short=True)


class _Turns:
    def __init__(self, task: Search) -> None:
        self.task, self.found = task, Finding()
        self.contradiction = Statement(task.statement.given, FALSE)
        self.finished: set[Callable[[float], None]] = set() if task.prove else {self.prove}
        self.recalled = dict(task.recalled)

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
            if self.is_exhausted() and turn != self.cross_check:
                continue
            if not self.task.refute and turn != self.prove:
                continue
            if not self.take(turn, seconds) or found.proof or found.falsity or found.contradiction:
                break
            yield found
        yield found
        if found.proof and self.task.statement.show is not FALSE:
            for turn, seconds in self.schedule_after_proof():
                if self.doubts_givens() and self.take(turn, seconds):
                    yield found

    def is_exhausted(self) -> bool:
        return self.prove in self.finished and (self.refute in self.finished or not self.task.refute)

    def schedule(self) -> Iterator[tuple[Callable[[float], None], float]]:
        """Each turn with its nominal seconds. The cross-check comes before the long search that uses up the rest."""
        scale, hints = min(1.0, self.task.timeout * self.task.share / 10), self.task.hints
        if hints != Hints() or self.task.statement.show in self.recalled:  # such a statement is likely to be true
            yield from ((self.prove, 0.8 * scale), (self.refute, 0.04), (self.prove, 1.0 * scale))
        else:
            yield from ((self.refute, 0.003), (self.prove, 0.05 * scale))
            yield from ((self.refute, 0.02), (self.prove, 0.5 * scale))
        for turn, seconds in (
            *((self.refute, 0.5), (self.contradict, 0.3)),
            *((self.prove, 2.5), (self.refute, 1.5), (self.cross_check, 0.3), (self.contradict, 1.0)),
        ):
            yield turn, seconds * scale
        for doubling in itertools.count():
            if self.is_exhausted():
                return
            yield self.prove, 5.0 * 2 ** min(doubling, 20)
            yield self.refute, 2.0 * 2 ** min(doubling, 20)

    def schedule_after_proof(self) -> Iterator[tuple[Callable[[float], None], float]]:
        """Turns to find a point that meets the givens, or a contradiction among them."""
        spent = self.found.work
        yield self.exemplify, 0.01
        if not self.doubts_givens():
            return
        yield self.glance_at_givens, 0.02 if self.is_worth_doubting() else 0.005
        if self.doubts_givens() and self.is_worth_doubting():
            yield self.exemplify, 0.02
            if not self.found.samples:
                # A proof that rests on contradictory givens is about as hard to find as the contradiction.
                yield self.exemplify, 0.05
                yield self.examine_givens, 0.1 + spent

    def is_worth_doubting(self) -> bool:
        """Long givens that cannot be sampled at all, such as a construction from `uniform`, give no reason to."""
        is_short = sum(given.size for given in self.task.statement.given) < _SHORT
        return is_short or (self.refute not in self.finished and self.refuter.attempts > 0)

    def take(self, turn: Callable[[float], None], seconds: float) -> bool:
        """Run one turn. False if the work that is allowed has been done."""
        left = self.task.work - self.found.work
        if left < _LEAST_TURN:
            return False
        if turn not in self.finished:
            with self.surviving(turn):
                turn(min(seconds, left))
        return True

    @contextmanager
    def counting(self, search: Prover | Refuter) -> Iterator[None]:
        before = search.work
        yield
        self.found.work += search.work - before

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
        with self.counting(self.prover):
            self.found.proof = self.proof_of(self.task.statement, self.task.hints, partial(self.prover.search, seconds))
        self.found.remaining = None if self.found.proof else text(self.prover.remaining)
        if self.prover.exhausted:
            self.finished.add(self.prove)

    def contradict(self, seconds: float, up_to: int = MAX_EFFORT) -> None:
        if self.doubts_givens() and self.task.statement.show is not FALSE:
            search = partial(self.contradiction_prover.search, seconds, up_to)
            with self.counting(self.contradiction_prover):
                self.found.contradiction = self.proof_of(self.contradiction, Hints(), search)

    def glance_at_givens(self, seconds: float) -> None:
        glance = partial(Prover(self.contradiction, Hints()).glance, seconds)
        self.found.contradiction = self.proof_of(self.contradiction, Hints(), glance)

    def examine_givens(self, seconds: float) -> None:
        self.contradict(seconds, up_to=1)  # short of Z3, which is slow to start

    def proof_of(self, statement: Statement, hints: Hints, search: Callable[[], Theorem | None]) -> Proof | None:
        with suppress(KernelError, RecursionError, ValueError):
            if rows := self.recalled.pop(statement.show, None):
                theorem, on_solver = replay_proof(json.loads(rows))
                if not on_solver:  # anyone can write down a solver's word
                    return proposal(theorem, statement, hints)
        found = search()
        return proposal(found, statement, hints) if found else None

    def exemplify(self, seconds: float) -> None:
        limit = self.found.work + seconds
        while self.doubts_givens() and self.refute not in self.finished and self.found.work < limit:
            self.refute(0.001)

    def refute(self, seconds: float) -> None:
        with self.counting(self.refuter):
            self.record(self.refuter.search(seconds))
        if self.refuter.exhausted:
            self.finished.add(self.refute)

    def cross_check(self, seconds: float) -> None:
        if self.found.samples:
            with self.counting(self.refuter):
                self.record(self.refuter.cross_check(seconds))

    def record(self, confirmed: Confirmed | None) -> None:
        found, refuter = self.found, self.refuter
        slack = refuter.smallest_slack
        found.samples = int(refuter.samples)
        found.smallest_slack = float(slack) if slack is not None and math.isfinite(slack) else None
        found.givens_satisfiable = bool(refuter.givens_satisfiable) or confirmed is not None
        found.example = found.example or refuter.example
        if confirmed is not None:
            found.falsity = confirmed
