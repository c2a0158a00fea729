"""The searches for a proof and for a counterexample of one statement, taking turns on growing budgets."""

import itertools
import json
import math
import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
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
from ..refute import Refuter
from .obligations import search_proof
from .proposal import proposal
from .tasks import Finding, Proof
from .vacuity import absurdity_proposal, absurdity_prover

_REPORTING_TIME = 0.03  # the share of the limit that is kept back for writing out a proof
WORK_SHARE = 0.5  # nominal seconds for each second of the limit, so that a slower machine still gets through them
_LEAST_TURN = 0.001


@dataclass(frozen=True)
class Search:
    statement: Statement
    hints: Hints
    timeout: float  # which also sets how much work is done
    witness: dict[str, Any] | None = None
    recalled: str | None = None  # the proof that this very search found in an earlier run
    prove: bool = True
    refute: bool = True
    test_givens: bool = False  # whether to look for a contradiction among givens that no known point meets
    share: float = 1.0  # of that work
    elapsed: float = 0.0  # of the time limit, in earlier tasks

    @property
    def work(self) -> float:
        return self.timeout * WORK_SHARE * self.share

    @property
    def seconds(self) -> float:
        return max(self.timeout - self.elapsed, self.timeout / 10)

    def run(self) -> Iterator[Finding]:
        if proof := self._replayed():
            yield Finding(proof)
            return
        turns = self._turns()
        with clock.stopping_after(self.seconds * (1 - _REPORTING_TIME)) as stop:
            yield from turns.run()
        if stop.has_interfered:
            yield replace(turns.found, cut_short=True)

    def _turns(self) -> "_Turns":
        return _Turns(self)

    def propose(self, theorem: Theorem) -> Proof:
        return proposal(theorem, self.statement, self.hints)

    def _replayed(self) -> Proof | None:
        with suppress(KernelError, RecursionError, ValueError):
            if self.recalled:
                theorem, on_solver = replay_proof(json.loads(self.recalled))
                if not on_solver:  # anyone can write down a solver's word
                    return self.propose(theorem)
        return None


@dataclass(frozen=True)
class Survey(Search):
    """A search for contradictory givens. It ends at the first point that meets them and the conditions."""

    conditions: tuple[Term, ...] = ()

    def _turns(self) -> "_Turns":
        return _SurveyTurns(self)

    def propose(self, theorem: Theorem) -> Proof:
        return absurdity_proposal(theorem, self.statement.given)


class _Turns:
    def __init__(self, task: Search) -> None:
        self.task, self.found = task, Finding()
        self.finished: set[Callable[[float], None]] = set() if task.prove else {self.prove}

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.task.statement, self.task.hints)

    @cached_property
    def contradiction_prover(self) -> Prover:
        return absurdity_prover(self.task.statement.given)

    @cached_property
    def refuter(self) -> Refuter:
        statement = self.task.statement
        return Refuter(
            replace(statement, given=(*statement.given, *self.task.hints.steps)), self.task.witness, prove=search_proof
        )

    def run(self) -> Iterator[Finding]:
        found = self.found
        for turn, seconds in self.schedule():
            if self.is_exhausted() and turn not in (self.cross_check, self.contradict):
                continue
            if not self.task.refute and turn != self.prove:
                continue
            if not self.take(turn, seconds) or self.is_settled():
                break
            yield found
        yield found

    def is_settled(self) -> bool:
        return bool(self.found.proof or self.found.falsity or self.found.contradiction)

    def is_exhausted(self) -> bool:
        return self.prove in self.finished and (self.refute in self.finished or not self.task.refute)

    def schedule(self) -> Iterator[tuple[Callable[[float], None], float]]:
        """Each turn with its nominal seconds. The cross-check comes before the long search that uses up the rest."""
        scale, hints = min(1.0, self.task.timeout * self.task.share / 10), self.task.hints
        if hints != Hints():  # such a statement is likely to be true
            yield from ((self.prove, 0.8 * scale), (self.refute, 0.04), (self.prove, 1.0 * scale))
        else:
            yield from ((self.refute, 0.002), (self.prove, 0.05 * scale))
            yield from ((self.refute, 0.015), (self.prove, 0.5 * scale))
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

    def prove(self, seconds: float) -> None:
        with self.counting(self.prover):
            theorem = self.prover.search(seconds)
        self.found.proof = self.task.propose(theorem) if theorem else None
        self.found.remaining = None if theorem else text(self.prover.remaining)
        if self.prover.exhausted:
            self.finished.add(self.prove)

    def contradict(self, seconds: float) -> None:
        statement = self.task.statement
        if (
            self.task.test_givens
            and statement.given
            and statement.show is not FALSE
            and not self.found.givens_satisfiable
        ):
            with self.counting(self.contradiction_prover):
                theorem = self.contradiction_prover.search(seconds)
            self.found.contradiction = absurdity_proposal(theorem, statement.given) if theorem else None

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


class _SurveyTurns(_Turns):
    task: Survey

    @cached_property
    def prover(self) -> Prover:
        return self.contradiction_prover

    @cached_property
    def refuter(self) -> Refuter:
        statement = Statement((*self.task.statement.given, *self.task.conditions), FALSE)
        return Refuter(statement, self.task.witness, simplify=False, prove=search_proof)

    def schedule(self) -> Iterator[tuple[Callable[[float], None], float]]:
        yield self.refute, 0.05  # most givens can be met
        yield from super().schedule()

    def is_settled(self) -> bool:
        return self.found.givens_satisfiable or super().is_settled()
