"""One claim's way to its verdict. Search only assumes earlier steps and cited claims; here they are accounted for."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..kernel.statement import Statement
from ..kernel.terms import FALSE
from ..language.problem import VERDICTS, Problem, Step, declaring
from ..prove import Citation, Hints
from ..report.reading import assumptions, remarks
from ..report.result import FALSE_VERDICTS, Result, StepResult
from .cache import Cache, Record, fingerprint, label
from .certifying import Certified, Entry, Replay
from .examples import fault_of_example
from .lines import Line, likeliest
from .search import Search
from .tasks import Finding, Proof, Task

_MIN_REPLAY_SECONDS = 10.0
_BRIEF_SHARE = 0.1  # of the work: to prove from the likeliest steps, or to sample after a proof with a gap


@dataclass(frozen=True)
class Judgement:
    result: Result
    certified: Certified | None  # what a claim that cites this one may rest on


# A judge yields a task to get its `Finding`, or a claim to get its `Judgement`.
Request = Task | Problem


def _finding(task: Task) -> Generator[Request, Any, Finding]:
    found: Finding = yield task
    found.cut_short |= found.worker_lost and found.seconds >= task.seconds
    return found


class Judge:
    def __init__(self, problem: Problem, timeout: float, cache: Cache | None = None) -> None:
        self.problem, self.timeout, self.cache = problem, timeout, cache
        self.record = cache.recall(problem) if cache else Record()
        self.lines: list[Line] = []
        self.lemmas: dict[Problem, Judgement] = {}
        self.replay_seconds = 0.0
        self.example_fault: str | None = None

    def run(self) -> Generator[Request, Any, Judgement]:
        self.example_fault = yield from fault_of_example(self.problem, self.timeout)
        if self.cache and not self.example_fault and (judgement := (yield from self._as_before())):
            return judgement
        self.lines, self.lemmas = [], {}
        for step in self.problem.steps:
            yield from self._search(step, test_givens=False)
        yield from self._search(self.problem.conclusion, test_givens=not self._point_is_known())
        for line in self.lines:
            yield from self._account_for(line)
        certified = yield from self._certify()
        contradiction = yield from self._certify_contradiction()
        result = self._result(certified, contradiction)
        if self.cache and (record := self._record(result)).proofs:
            self.cache.keep(self.problem, record)
        return Judgement(result, certified if all(line.trust for line in self.lines) else None)

    def _as_before(self) -> Generator[Request, Any, Judgement | None]:
        """An unchanged claim takes one replay and no search, if the kernel confirms all that the cache says of it."""
        record, steps = self.record, (*self.problem.steps, self.problem.conclusion)
        if record.certified != fingerprint(self.problem, self.timeout):
            return None
        for number, step in enumerate(steps, 1):
            cited = frozenset(i for i, use in enumerate(step.using) if use.problem.name in record.cites)
            proof = Proof(record.proofs.get(label(step.show), ""), citations=cited)
            self.lines.append(line := Line(number, step, Finding(proof)))
            for lemma in line.used_claims:
                self.lemmas[lemma] = yield lemma
        if not all(judgement.certified for judgement in self.lemmas.values()):
            return None
        certified = yield from self._certify(record.example)
        if not certified or certified.proved.trust != "certificate":  # anyone can write down a solver's word
            return None
        if record.example is not None and not self._point_is_known():
            return None
        return Judgement(self._result(certified, None), certified)

    def _record(self, result: Result) -> Record:
        found = [(line.step.show, line.found.proof) for line in reversed(self.lines)]
        found.insert(0, (FALSE, self.lines[-1].found.contradiction))
        proofs = {label(show): proof.rows for show, proof in found if proof and not proof.on_solver}
        if (result.verdict, result.trust) != ("proved", "certificate") or result.cut_short:
            return Record(proofs)
        example = next((line.found.example for line in self.lines if line.found.givens_satisfiable), None)
        return Record(proofs, fingerprint(self.problem, self.timeout), result.cites, example)

    def _point_is_known(self) -> bool:
        by_example = self.problem.example is not None and not self.example_fault
        return by_example or any(line.found.givens_satisfiable for line in self.lines)

    def _task(self, step: Step, offered: Sequence[Line], share: float = 1.0) -> Search:
        hints = Hints(
            steps=tuple(line.step.show for line in offered),
            citations=tuple(Citation(use.problem.statement, use.values) for use in step.using),
            induction=step.induction,
            cases=step.cases,
            witnesses=step.witnesses,
        )
        proofs = self.record.proofs
        recalled = {show: proofs[label(show)] for show in (step.show, FALSE) if label(show) in proofs}
        statement = replace(self.problem.statement, show=step.show)
        return Search(statement, hints, self.timeout, self.problem.witness, recalled, share=share)

    def _search(self, step: Step, *, test_givens: bool) -> Generator[Request, Any, None]:
        """Each step on offer slows a search, so in a long derivation a few are tried alone first."""
        usable = self._usable(len(self.lines))
        offered, found = likeliest(usable, step.show), Finding()
        if len(offered) < len(usable):
            brief = self._task(step, offered, _BRIEF_SHARE)
            found = yield from _finding(replace(brief, refute=False, test_givens=test_givens))
        if not found.proof:
            offered, spent = usable, found.seconds
            found = yield from _finding(replace(self._task(step, usable), test_givens=test_givens, elapsed=spent))
            found.seconds += spent
        self.lines.append(line := Line(len(self.lines) + 1, step, found, offered))
        if found.worker_lost and not found.cut_short and not (found.proof or found.falsity):
            yield from self._sample(line, _BRIEF_SHARE)

    def _usable(self, count: int) -> list[Line]:
        """Those of the first so many lines that are not false."""
        return [line for line in self.lines[:count] if line.found.falsity is None]

    def _account_for(self, line: Line) -> Generator[Request, Any, None]:
        for lemma in line.used_claims:
            self.lemmas[lemma] = judgement = yield lemma
            if judgement.certified is None:
                line.gap = f"the claim {lemma.name}, which is {judgement.result.verdict}"
                line.found.cut_short |= judgement.result.cut_short
        for earlier in line.used_steps:
            if not earlier.closed:
                line.gap = f"step {earlier.number}, which is not proved"
                line.found.cut_short |= earlier.found.cut_short
        if line.gap and not line.found.falsity:  # the early proof cut the search for a counterexample short
            yield from self._sample(line, _BRIEF_SHARE)

    def _sample(self, line: Line, share: float) -> Generator[Request, Any, None]:
        """Search further for a counterexample alone."""
        found = yield from _finding(replace(self._task(line.step, self._usable(line.number - 1), share), prove=False))
        line.found.cut_short |= found.cut_short
        line.found.falsity = found.falsity
        line.found.givens_satisfiable |= found.givens_satisfiable
        line.found.seconds += found.seconds
        if found.samples > line.found.samples:
            line.found.samples, line.found.smallest_slack = found.samples, found.smallest_slack

    def _replay(
        self, entry: Entry, cited: tuple[Certified, ...], lines: list[Line], example: dict[str, Any] | None = None
    ) -> Generator[Request, Any, Certified | None]:
        seconds = max(_MIN_REPLAY_SECONDS, self.timeout) * len(lines)
        found = yield from _finding(Replay(entry, tuple(lemma.proved for lemma in cited), seconds, example))
        self.replay_seconds += found.seconds
        for line in lines:
            line.found.troubles += found.troubles
            line.found.cut_short |= found.cut_short
            line.found.givens_satisfiable |= found.givens_satisfiable
        return Certified(found.proved, entry, cited) if found.proved else None

    def _certify(self, example: dict[str, Any] | None = None) -> Generator[Request, Any, Certified | None]:
        """Replay all lines whose proofs are complete as one entry, which concludes the last of them."""
        closed = [line for line in self.lines if line.closed]
        if not closed:
            return None
        *steps, show = (line.step.show for line in closed)
        statement = declaring(replace(self.problem.statement, show=show), steps)
        proofs = tuple(line.found.proof.rows for line in closed if line.found.proof)
        lemmas = dict.fromkeys(self.lemmas[lemma].certified for line in closed for lemma in line.used_claims)
        entry = Entry(self.problem.name, statement, tuple(steps), proofs)
        certified = yield from self._replay(entry, tuple(filter(None, lemmas)), closed, example)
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
        entry = Entry(self.problem.name, Statement(self.problem.statement.given, FALSE), (), (proof.rows,))
        return (yield from self._replay(entry, (), self.lines[-1:]))

    def _result(self, certified: Certified | None, contradiction: Certified | None) -> Result:
        problem = self.problem
        *steps, conclusion = outcomes = [line.outcome() for line in self.lines]
        worst = min(outcomes, key=lambda outcome: VERDICTS.index(outcome.verdict))
        evidence = certified if worst.verdict == "proved" else None
        if contradiction and worst.verdict not in FALSE_VERDICTS:
            worst, evidence = StepResult(verdict="vacuous"), contradiction
        contradictory = evidence is not None and evidence.proved.statement.show is FALSE
        may_be_vacuous = worst.verdict == "proved" and not contradictory and not self._point_is_known()
        is_cut_short = any(each.cut_short for each in outcomes) or (may_be_vacuous and self.lines[-1].found.cut_short)
        own: dict[str, Any] = {
            "cut_short": is_cut_short,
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
            remarks=(*problem.remarks, *remarks(problem.statement), *filter(None, [self.example_fault])),
            steps=tuple(steps),
            conclusion=conclusion if steps else None,
            failed_step=next((i for i, step in enumerate(steps, 1) if step.verdict in FALSE_VERDICTS), None),
            source=problem.source,
            origin=problem.origin,
            note=problem.note,
            _certificate=evidence.certificate if evidence else None,
        )
