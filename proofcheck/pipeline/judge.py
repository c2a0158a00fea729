"""One claim's way to its verdict. Search only assumes earlier steps and cited claims; here they are accounted for."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

from ..kernel.certificate import Json, Proved, write_certificate, write_claim
from ..kernel.printing import text
from ..kernel.statement import Statement
from ..kernel.terms import FALSE
from ..language.problem import VERDICTS, Problem, Step, declaring
from ..prove import Citation, Hints
from ..report.reading import assumptions, remarks
from ..report.result import FALSE_VERDICTS, Result, StepResult
from .cache import Cache
from .search import Search
from .tasks import Finding, Replay, Task

_MIN_REPLAY_SECONDS = 10.0
_SAMPLING_SHARE = 0.1  # of the time limit, for a step whose proof leans on something unproved


@dataclass(frozen=True, eq=False)
class Certified:
    """An entry that the kernel has replayed, with the entries that it cites."""

    proved: Proved
    entry: Json
    cited: tuple[Certified, ...]

    def certificate(self) -> Json:
        positions: dict[Certified, int] = {}
        pending = [self]
        while pending:
            missing = [lemma for lemma in pending[-1].cited if lemma not in positions]
            if missing:
                pending += reversed(missing)
            else:
                positions.setdefault(pending.pop(), len(positions))
        return write_certificate(
            [claim.entry | {"cites": [positions[lemma] for lemma in claim.cited]} for claim in positions]
        )


@dataclass(frozen=True)
class Judgement:
    result: Result
    certified: Certified | None  # what a claim that cites this one may rest on


@dataclass(eq=False)
class _Line:
    """A step or the conclusion, while it is being judged."""

    number: int
    step: Step
    offered: list[_Line]  # the earlier steps that were not false
    task: Search
    found: Finding
    gap: str | None = None  # an unproved step or claim that its proof leans on
    trust: str | None = None

    @property
    def used_steps(self) -> list[_Line]:
        return [self.offered[i] for i in sorted(self.found.proof.steps)] if self.found.proof else []

    @property
    def used_claims(self) -> list[Problem]:
        return [self.step.using[i].problem for i in sorted(self.found.proof.citations)] if self.found.proof else []

    @property
    def closed(self) -> bool:
        return self.found.proof is not None and self.gap is None and self.found.falsity is None


# A judge yields a task to get its `Finding`, or a claim to get its `Judgement`.
Request = Task | Problem


class Judge:
    def __init__(self, problem: Problem, timeout: float, cache: Cache | None = None) -> None:
        self.problem, self.timeout, self.cache = problem, timeout, cache
        self.lines: list[_Line] = []
        self.lemmas: dict[Problem, Judgement] = {}
        self.replay_seconds = 0.0

    def run(self) -> Generator[Request, Any, Judgement]:
        for step in self.problem.steps:
            yield from self._search(step, test_givens=False)
        yield from self._search(self.problem.conclusion, test_givens=not self._point_is_known())
        for line in self.lines:
            yield from self._account_for(line)
        certified = yield from self._certify()
        contradiction = yield from self._certify_contradiction()
        result = self._result(certified, contradiction)
        return Judgement(result, certified if all(line.trust for line in self.lines) else None)

    def _point_is_known(self) -> bool:
        return any(line.found.givens_satisfiable for line in self.lines)

    def _search(self, step: Step, *, test_givens: bool) -> Generator[Request, Any, None]:
        offered = [line for line in self.lines if line.found.falsity is None]
        hints = Hints(
            steps=tuple(line.step.show for line in offered),
            citations=tuple(Citation(use.problem.statement, use.values) for use in step.using),
            induction=step.induction,
            cases=step.cases,
            witnesses=step.witnesses,
        )
        statement = replace(self.problem.statement, show=step.show)
        task = Search(statement, hints, self.timeout, self.problem.witness, self.cache, test_givens=test_givens)
        found: Finding = yield task
        self.lines.append(line := _Line(len(self.lines) + 1, step, offered, task, found))
        if found.worker_lost and found.seconds < self.timeout and not (found.proof or found.falsity):
            yield from self._sample(line, self.timeout - found.seconds)

    def _account_for(self, line: _Line) -> Generator[Request, Any, None]:
        for lemma in line.used_claims:
            self.lemmas[lemma] = judgement = yield lemma
            if judgement.certified is None:
                line.gap = f"the claim {lemma.name}, which is {judgement.result.verdict}"
        for earlier in line.used_steps:
            if not earlier.closed:
                line.gap = f"step {earlier.number}, which is not proved"
        if line.gap and not line.found.falsity:  # the early proof cut the search for a counterexample short
            yield from self._sample(line, self.timeout * _SAMPLING_SHARE)

    def _sample(self, line: _Line, seconds: float) -> Generator[Request, Any, None]:
        """Search further for a counterexample alone."""
        found: Finding = yield replace(line.task, seconds=seconds, prove=False, test_givens=False)
        line.found.falsity = found.falsity
        line.found.givens_satisfiable |= found.givens_satisfiable
        line.found.seconds += found.seconds
        if found.samples > line.found.samples:
            line.found.samples, line.found.smallest_slack = found.samples, found.smallest_slack

    def _replay(
        self, entry: Json, cited: tuple[Certified, ...], lines: list[_Line]
    ) -> Generator[Request, Any, Certified | None]:
        seconds = max(_MIN_REPLAY_SECONDS, self.timeout) * len(lines)
        found: Finding = yield Replay(entry, tuple(lemma.proved for lemma in cited), seconds)
        self.replay_seconds += found.seconds
        for line in lines:
            line.found.troubles += found.troubles
        return Certified(found.proved, entry, cited) if found.proved else None

    def _certify(self) -> Generator[Request, Any, Certified | None]:
        """Replay all lines whose proofs are complete as one entry, which concludes the last of them."""
        closed = [line for line in self.lines if line.closed]
        proofs = [(line.step.show, line.found.proof.rows) for line in closed if line.found.proof]
        if not proofs:
            return None
        *steps, (show, rows) = proofs
        statement = declaring(replace(self.problem.statement, show=show), [step for step, _ in steps])
        lemmas = dict.fromkeys(self.lemmas[lemma].certified for line in closed for lemma in line.used_claims)
        entry = write_claim(self.problem.name, statement, rows, steps)
        certified = yield from self._replay(entry, tuple(filter(None, lemmas)), closed)
        if certified is None or certified.proved.statement != statement:
            return None
        for line in closed:
            inherited = [earlier.trust for earlier in line.used_steps]
            inherited += [cited.proved.trust for lemma in line.used_claims if (cited := self.lemmas[lemma].certified)]
            on_solver = (line.found.proof and line.found.proof.on_solver) or "solver" in inherited
            line.trust = "solver" if on_solver else "certificate"
        return certified

    def _certify_contradiction(self) -> Generator[Request, Any, Certified | None]:
        proof = self.lines[-1].found.contradiction
        if proof is None:
            return None
        entry = write_claim(self.problem.name, Statement(self.problem.statement.given, FALSE), proof.rows)
        return (yield from self._replay(entry, (), self.lines[-1:]))

    def _result(self, certified: Certified | None, contradiction: Certified | None) -> Result:
        problem = self.problem
        *steps, conclusion = outcomes = [_outcome(line) for line in self.lines]
        worst = min(outcomes, key=lambda outcome: VERDICTS.index(outcome.verdict))
        evidence = certified if worst.verdict == "proved" else None
        if contradiction and worst.verdict not in FALSE_VERDICTS:
            worst, evidence = StepResult(verdict="vacuous"), contradiction
        contradictory = evidence is not None and evidence.proved.statement.show is FALSE
        own: dict[str, Any] = {
            "trust": evidence and evidence.proved.trust,
            "seconds": round(sum(line.found.seconds for line in self.lines) + self.replay_seconds, 4),
            "show": conclusion.show,
            "location": problem.location,
        }
        return Result(
            **(vars(worst) | own),
            name=problem.name,
            problem=problem,
            expect=problem.expect,
            statement=problem.lines,
            givens_satisfiable=False if contradictory else self._point_is_known() or None,
            assumes=assumptions(problem.statement),
            cites=tuple(lemma.name for lemma in self.lemmas),
            remarks=remarks(problem.statement),
            steps=tuple(steps),
            conclusion=conclusion if steps else None,
            failed_step=next((i for i, step in enumerate(steps, 1) if step.verdict in FALSE_VERDICTS), None),
            source=problem.source,
            origin=problem.origin,
            note=problem.note,
            _certificate=evidence.certificate if evidence else None,
        )


def _outcome(line: _Line) -> StepResult:
    found = line.found
    about: dict[str, Any] = {
        "seconds": round(found.seconds, 4),
        "show": line.step.written or text(line.step.show),
        "location": line.step.location,
    }
    if found.falsity:
        return StepResult(**vars(found.falsity), **about)
    if line.trust:
        return StepResult(verdict="proved", trust=line.trust, **about)
    return StepResult(
        verdict="tested" if found.samples else "unknown",
        samples=found.samples,
        smallest_slack=found.smallest_slack,
        remaining=found.remaining,
        reason=f"it follows from {line.gap}" if line.gap else "; ".join(found.troubles) or None,
        **about,
    )
