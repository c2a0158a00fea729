"""One claim's way to its verdict. Search only assumes earlier steps and cited claims; here they are accounted for."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..kernel.operations import theories_in
from ..kernel.sorts import is_random
from ..kernel.statement import Statement, finiteness
from ..kernel.terms import FALSE, TRUE, Term
from ..kernel.theories import in_order
from ..language.problem import VERDICTS, Problem, Step, declaring
from ..prove import Hints
from ..report.reading import assumptions, remarks
from ..report.result import FALSE_VERDICTS, Result, StepResult
from .cache import Cache, Record, fingerprint, identity, label
from .certifying import Certified, Entry, Replay
from .examples import fault_of_example
from .lines import Line, hints_of, likeliest
from .ranges import not_empty
from .search import Search, Survey
from .tasks import Finding, Proof, Task

_MIN_REPLAY_SECONDS = 10.0
_BRIEF_SHARE = 0.1  # of the work: to prove from the likeliest steps, or to sample after a proof with a gap
_NO_POINT, _WITH_RANGES = "no point is known to meet the givens", " with the ranges not empty"


@dataclass(frozen=True)
class Judgement:
    result: Result
    certified: Certified | None  # what a claim that cites this one may rest on


# A judge yields a task to get its `Finding`, or a claim to get its `Judgement`.
Request = Task | Problem


def finding(task: Task) -> Generator[Request, Any, Finding]:
    found: Finding = yield task
    found.cut_short |= found.worker_lost and found.seconds >= task.seconds
    return found


def _adds_hypotheses(finite: Term) -> bool:
    return finiteness(finite) is not TRUE or any(is_random(name.sort) for name in finite.free)


class Judge:
    def __init__(self, problem: Problem, timeout: float, cache: Cache | None = None) -> None:
        self.problem, self.timeout, self.cache = problem, timeout, cache
        self.record = cache.recall(problem) if cache else Record()
        self.lines: list[Line] = []
        self.lemmas: dict[Problem, Judgement] = {}
        self.givens = Line(0, Step(FALSE), Finding())  # the search for a point or a contradiction
        # Without the idle ones, so that an edit of the conclusion leaves the searches of the steps as they were.
        self.finite = tuple(filter(_adds_hypotheses, problem.statement.finite))
        self.conditions = not_empty(problem.statement)
        self.replay_seconds = self.work = 0.0
        self.example_fault: str | None = None

    def run(self) -> Generator[Request, Any, Judgement]:
        self.example_fault = yield from fault_of_example(self.problem, self.timeout)
        if self.cache and not self.example_fault and (judgement := (yield from self._as_before())):
            return judgement
        self.lines, self.lemmas, self.givens.found = [], {}, Finding()
        for step in self.problem.steps:
            yield from self._search(step, test_givens=False)
        yield from self._search(self.problem.conclusion, test_givens=not self._has_point())
        for line in self.lines:
            yield from self._account_for(line)
        yield from self._examine_givens()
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
        if record.example is not None and not self._has_point():
            return None
        return Judgement(self._result(certified, None), certified)

    def _record(self, result: Result) -> Record:
        kept: dict[str, tuple[str, str]] = {}
        for line in (*self.lines, self.givens):
            if (proof := line.found.proof) and not proof.on_solver:
                kept.setdefault(label(line.step.show), (proof.rows, line.search))
        record = Record(
            {show: rows for show, (rows, _) in kept.items()}, searches=tuple(search for _, search in kept.values())
        )
        example = self.givens.found.example
        is_unwritten = self.givens.found.givens_satisfiable and example is None
        if (result.verdict, result.trust) != ("proved", "certificate") or result.cut_short or is_unwritten:
            return record
        return replace(record, certified=fingerprint(self.problem, self.timeout), cites=result.cites, example=example)

    def _has_point(self) -> bool:
        """Whether the kernel has confirmed a point that meets the givens, with the ranges not empty."""
        by_example = self.problem.example is not None and not self.example_fault
        return (
            by_example or self.givens.found.givens_satisfiable or not (self.problem.statement.given or self.conditions)
        )

    def _task(self, step: Step, offered: Sequence[Line], share: float = 1.0) -> Search:
        statement = Statement(self.problem.statement.given, step.show, self.finite)
        return Search(statement, hints_of(step, offered), self.timeout, self.problem.witness, share=share)

    def _carry_out(self, task: Search, line: Line) -> Generator[Request, Any, None]:
        line.search, spent = identity(task) if self.cache else "", line.found.seconds
        recalled = self.record.proofs.get(label(line.step.show)) if line.search in self.record.searches else None
        line.found = yield from finding(replace(task, recalled=recalled, elapsed=spent))
        self.work += line.found.work
        if line.found.proof:  # what was sampled on the way is dropped, as a recalled proof comes without it
            line.found = Finding(line.found.proof, seconds=line.found.seconds)
        line.found.seconds += spent

    def _search(self, step: Step, *, test_givens: bool) -> Generator[Request, Any, None]:
        """Each step on offer slows a search, so in a long derivation a few are tried alone first."""
        usable = self._usable(len(self.lines))
        line = Line(len(self.lines) + 1, step, Finding(), likeliest(usable, step.show))
        if len(line.offered) < len(usable):
            yield from self._carry_out(replace(self._task(step, line.offered, _BRIEF_SHARE), refute=False), line)
        if not line.found.proof:
            line.offered = usable
            yield from self._carry_out(replace(self._task(step, usable), test_givens=test_givens), line)
        self.lines.append(line)
        if (found := line.found).worker_lost and not found.cut_short and not found.falsity:
            yield from self._sample(line, _BRIEF_SHARE)

    def _examine_givens(self) -> Generator[Request, Any, None]:
        """Anything follows from contradictory givens, so a proof needs a point that meets them."""
        conclusion, statement = self.lines[-1], Statement(self.problem.statement.given, FALSE)
        self.givens.found.proof = conclusion.found.contradiction
        is_false = any(line.found.falsity for line in self.lines)
        if conclusion.found.proof and conclusion.step.show is not FALSE and not is_false and not self._has_point():
            survey = Survey(statement, Hints(), self.timeout, self.problem.witness, conditions=self.conditions)
            yield from self._carry_out(survey, self.givens)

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
        if line.found.falsity:
            line.theories = theories_in(*self.problem.statement.given, line.step.show)

    def _sample(self, line: Line, share: float) -> Generator[Request, Any, None]:
        """Search further for a counterexample alone."""
        found = yield from finding(replace(self._task(line.step, self._usable(line.number - 1), share), prove=False))
        line.found.cut_short |= found.cut_short
        line.found.falsity = found.falsity
        line.found.givens_satisfiable |= found.givens_satisfiable
        line.found.seconds += found.seconds
        self.work += found.work
        if found.samples > line.found.samples:
            line.found.samples, line.found.smallest_slack = found.samples, found.smallest_slack

    def _replay(
        self, entry: Entry, cited: tuple[Certified, ...], lines: list[Line], example: dict[str, Any] | None = None
    ) -> Generator[Request, Any, Certified | None]:
        seconds = max(_MIN_REPLAY_SECONDS, self.timeout) * len(lines)
        found = yield from finding(Replay(entry, tuple(lemma.proved for lemma in cited), seconds, example))
        self.replay_seconds += found.seconds
        self.givens.found.givens_satisfiable |= found.givens_satisfiable
        for line in lines:
            line.found.troubles += found.troubles
            line.found.cut_short |= found.cut_short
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
        for line, theories in zip(closed, certified.proved.theories_by_proof, strict=True):
            line.theories = theories
            inherited = [earlier.trust for earlier in line.used_steps]
            inherited += [cited.proved.trust for lemma in line.used_claims if (cited := self.lemmas[lemma].certified)]
            on_solver = (line.found.proof and line.found.proof.on_solver) or "solver" in inherited
            line.trust = "solver" if on_solver else "certificate"
        return certified

    def _certify_contradiction(self) -> Generator[Request, Any, Certified | None]:
        proof = self.givens.found.proof
        if proof is None:
            return None
        statement = Statement(self.problem.statement.given, FALSE)
        entry = Entry(self.problem.name, statement, (), (proof.rows,))
        return (yield from self._replay(entry, (), [self.givens]))

    def _result(self, certified: Certified | None, contradiction: Certified | None) -> Result:
        problem = self.problem
        *steps, conclusion = outcomes = [line.outcome() for line in self.lines]
        worst = min(outcomes, key=lambda outcome: VERDICTS.index(outcome.verdict))
        evidence = certified if worst.verdict == "proved" else None
        if contradiction and worst.verdict not in FALSE_VERDICTS:
            worst = StepResult(verdict="vacuous")
            evidence = contradiction
        contradictory = evidence is not None and evidence.proved.statement.show is FALSE
        is_satisfiable = self._has_point() or any(line.found.givens_satisfiable for line in self.lines)
        may_be_vacuous = worst.verdict == "proved" and not contradictory and not is_satisfiable
        is_cut_short = any(each.cut_short for each in outcomes) or (may_be_vacuous and self.givens.found.cut_short)
        own: dict[str, Any] = {
            "cut_short": is_cut_short,
            "trust": evidence and evidence.proved.trust,
            "theories": in_order(evidence.proved.theories) if evidence else worst.theories,
            "seconds": round(sum(line.found.seconds for line in (*self.lines, self.givens)) + self.replay_seconds, 4),
            "show": conclusion.show,
            "location": problem.location,
        }
        return Result(
            **(vars(worst) | own),
            name=problem.name,
            problem=problem,
            expect=problem.expect,
            statement=problem.lines,
            givens_satisfiable=False if contradictory else is_satisfiable or None,
            caveat=(_NO_POINT + _WITH_RANGES * bool(self.conditions)) if may_be_vacuous else None,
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
