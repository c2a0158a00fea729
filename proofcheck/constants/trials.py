"""A claim at values of one constant: counterexamples close in on the edge, and a proof confirms it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from ..kernel.statement import Statement
from ..kernel.terms import Term, substitute
from ..language.notation import parse
from ..language.problem import Problem, Step
from ..pipeline.run import Inquiry
from ..report.result import FALSE_VERDICTS
from .allowance import Allowance
from .guessing import Value, exact_values, simplest_between
from .probing import LOOK

TOLERANCE = 1e-4  # relative width of a bracket that counts as tight
_PATIENCE = 4  # a look lasts this many times what the last counterexample took, since they get harder near the edge
_STRIDE = 0.4  # less than half way, since a value that fails is the cheaper one to try


def _with_value(problem: Problem, name: Term, value: Term) -> Problem:
    def put(term: Term) -> Term:
        return substitute(term, {name: value})

    def fixed(step: Step) -> Step:
        using = tuple(replace(use, values=tuple((old, put(new)) for old, new in use.values)) for use in step.using)
        cases, witnesses = tuple(map(put, step.cases)), tuple(map(put, step.witnesses))
        return replace(step, show=put(step.show), using=using, cases=cases, witnesses=witnesses, written=None)

    old = problem.statement
    statement = Statement(tuple(map(put, old.given)), put(old.show), tuple(map(put, old.finite)))
    steps, conclusion = tuple(map(fixed, problem.steps)), fixed(problem.conclusion)
    return replace(problem, statement=statement, steps=steps, conclusion=conclusion, witness=None, written=())


@dataclass
class Trials:
    """What is known of a claim at values of one constant, on a shared allowance."""

    problem: Problem
    name: Term
    allowance: Allowance
    holds: Value | None = None
    fails: Value | None = None
    trust: str | None = None
    counterexample: dict[str, Any] | None = None
    last_effort: float = 0.0  # the nominal seconds that the last look took to find its counterexample
    refuted: set[Value] = field(default_factory=set)
    unproved: set[Value] = field(default_factory=set)

    @property
    def left(self) -> float:
        return self.allowance.left

    @property
    def is_tight(self) -> bool:
        if not (self.holds and self.fails):
            return False
        return abs(self.holds.approximation - self.fails.approximation) <= 0.9 * TOLERANCE * _scale(self.holds)

    def _at(self, value: Value) -> Problem:
        return _with_value(self.problem, self.name, parse(value.text, {}))

    def has_passed(self, hope: Value) -> bool:
        """Whether a value that a look did not refute has turned out to be on the side that fails."""
        known = [value.approximation for value in self.refuted]
        return not self.holds and min(known) <= hope.approximation <= max(known)

    def _record_failure(self, value: Value, point: dict[str, Any] | None) -> None:
        self.fails, self.counterexample = value, point
        self.refuted.add(value)

    def refutes(self, value: Value, effort: float) -> Inquiry[bool]:
        if found := (yield from self.allowance.probe(self._at(value).statement, effort)):
            point, self.last_effort = found
            self._record_failure(value, point)
        return found is not None

    def decide(self, value: Value, seconds: float) -> Inquiry[str]:
        """Try both a proof and a counterexample. Contradictory givens prove nothing about a constant."""
        problem = self._at(value)
        result = yield from self.allowance.judge(problem, max(min(seconds, self.left), 0.5))
        conclusion = result.conclusion or result
        if result.verdict == "proved":
            self.holds, self.trust = value, result.trust
            return "proved"
        if conclusion.verdict in FALSE_VERDICTS and not result.failed_step:
            self._record_failure(value, conclusion.counterexample)
            return "refuted"
        self.unproved.add(value)
        return "open"

    def _narrow(self, hope: Value, effort: float) -> Inquiry[Value]:
        """Move `fails` towards a value that is not refuted, and return the nearest such value."""
        while self.fails and self.left > self.allowance.seconds / 3:
            bad, good = self.fails.approximation, hope.approximation
            if abs(good - bad) <= TOLERANCE / 5 * _scale(hope):
                break
            is_wide = bad * good > 0 and max(good / bad, bad / good) > 8
            middle = math.copysign((bad * good) ** 0.5, bad) if is_wide else bad + (good - bad) * _STRIDE
            guess = simplest_between(middle - min(abs(good - middle), abs(bad - middle)) / 4, middle)
            if not (yield from self.refutes(guess, max(effort, min(_PATIENCE * self.last_effort, 4 * LOOK)))):
                hope = guess
        return hope

    def close_in(self, far: Value, effort: float) -> Inquiry[None]:
        """From `fails` and a value on the other side that is not refuted, find the edge between them."""
        while self.fails and not self.is_tight and not self.has_passed(far) and self.left > 0.5:
            before = self.fails, self.holds
            hope = yield from self._narrow(self.holds or far, effort)
            yield from self._prove_near(self.fails.approximation, hope)
            if self.holds and not self.is_tight:
                edge, gap = self.holds.approximation, 0.8 * TOLERANCE * _scale(self.holds)
                gap *= 1 if self.fails.approximation > edge else -1
                yield from self.refutes(simplest_between(edge + gap / 2, edge + gap), self.left / 4)
            if (self.fails, self.holds) == before:
                return
            effort = max(3 * effort, LOOK)

    def _prove_near(self, bad: float, hope: Value) -> Inquiry[None]:
        """Try exact values at the edge, then ever looser ones, until one is proved or refuted."""
        unit = (1 if hope.approximation > bad else -1) * _scale(hope)

        def beyond(share: float) -> float:
            return bad + share * unit

        options = [*exact_values(bad, beyond(TOLERANCE / 2))[:2], *exact_values(bad, beyond(30 * TOLERANCE))[:1]]
        options += [simplest_between(beyond(share / 2), beyond(share)) for share in (0.8 * TOLERANCE, 0.01, 0.2, 2)]
        # A constant that is sharp only in a limit may lie well past the last counterexample that can be found.
        options[1:1] = exact_values(bad, beyond(0.15))[:1]
        for value in dict.fromkeys(options):
            is_inside = not self.holds or (self.holds.approximation - value.approximation) * unit > 0
            is_new = value not in self.unproved and value.approximation != bad
            if is_inside and is_new and self.left > 0.5 and (yield from self.decide(value, self.left / 3)) != "open":
                return


def _scale(value: Value) -> float:
    """A value that is as good as zero is bracketed absolutely."""
    return abs(value.approximation) if abs(value.approximation) > 1e-9 else 1.0
