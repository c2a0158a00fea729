"""For each constant of a claim, whether it is tight; for each given, whether it is needed."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

from ..kernel.printing import text
from ..kernel.statement import Statement
from ..kernel.terms import Term, variable
from ..language.finiteness import assumed_finite
from ..language.problem import Problem, Step
from ..pipeline.run import Inquiry, verdict
from ..report.result import FALSE_VERDICTS
from ..report.terminal import CUT_SHORT, assignments
from .allowance import Allowance
from .answers import Answer, labelled
from .guessing import rational
from .places import Place, places
from .probing import GLANCE, LOOK
from .trials import TOLERANCE, Trials

_MOVED = variable("#constant")
_FACTORS = [Fraction(n) for n in (2, 100, 10**6)]


@dataclass(frozen=True)
class ConstantFinding:
    step: str  # "step 2", "the conclusion", or "" in a claim without steps
    value: str
    term: str  # in which it stands
    status: str  # "tight", "slack" or "undecided", within its step
    holds_at: str | None = None  # another value at which the step is proved
    fails_at: str | None = None
    counterexample: dict[str, Any] | None = None

    def __str__(self) -> str:
        facts = labelled(("could be", self.holds_at), ("fails at", self.fails_at))
        place = f"the {self.value}" + (f" in {self.term}" if self.term != self.value else "")
        place = f"{self.step}: {place}" if self.step else place
        return f"{self.status:9} {place}" + (f"; {', '.join(facts)}" if facts else "")


@dataclass(frozen=True)
class GivenFinding:
    given: str
    status: str  # "needed", "unused" or "undecided"
    counterexample: dict[str, Any] | None = None  # to the claim without it

    def __str__(self) -> str:
        without = f"; without it: {assignments(self.counterexample)}" if self.counterexample is not None else ""
        return f"{self.status:9} given {self.given}{without}"


@dataclass(frozen=True)
class Audit(Answer):
    verdict: str  # of the claim as it stands. Only a proved one is audited
    constants: tuple[ConstantFinding, ...] = ()
    givens: tuple[GivenFinding, ...] = ()
    cut_short: bool = False  # by the clock, so that some finding may be weaker than on a quieter machine

    @property
    def is_settled(self) -> bool:
        return self.verdict == "proved"

    def lines(self) -> list[str]:
        title = f"{self.verdict:9} {self.name}" + ("" if self.is_settled else ": only a proved claim is audited")
        return [title + CUT_SHORT * self.cut_short, *(f"    {finding}" for finding in (*self.constants, *self.givens))]


def _alone(problem: Problem, earlier: list[Step], step: Step, show: Term) -> Problem:
    """One line of a derivation as a claim, with another statement. The lines before it are given."""
    old = problem.statement
    statement = Statement((*old.given, *(line.show for line in earlier)), show, (*old.finite, *assumed_finite(show)))
    return replace(problem, statement=statement, steps=(), conclusion=replace(step, show=show, written=None))


def _find_failure(trials: Trials, value: Fraction) -> Inquiry[None]:
    """Look for a value that fails: first just beside the one written, then ever further off."""
    near = [value * (1 + side * Fraction(TOLERANCE / 2).limit_denominator(10**6)) for side in (-1, 1)]
    far = [other for factor in _FACTORS for other in (value / factor, value * factor)]
    for effort, other in product((GLANCE, LOOK), (*near, *far, Fraction(0), -value, -value * _FACTORS[-1])):
        if trials.left > trials.allowance.seconds / 2 and (yield from trials.refutes(rational(other), effort)):
            return


def _examine_constant(problem: Problem, label: str, place: Place, allowance: Allowance) -> Inquiry[ConstantFinding]:
    value = Fraction(int(place.value.p), int(place.value.q))
    written = rational(value)
    trials = Trials(problem, _MOVED, allowance, holds=written)
    yield from _find_failure(trials, value)
    if trials.fails:
        yield from trials.close_in(written, GLANCE)
    else:  # no counterexample says which way is harder, so both are tried
        for other in (value / 2, value * 2):
            if (yield from trials.decide(rational(other), trials.left / 2)) != "proved":
                trials.holds = written
                break
    moved = trials.holds.text if trials.holds and trials.holds != written else None
    status = "slack" if moved else "tight" if trials.is_tight else "undecided"
    fails = trials.fails.text if trials.fails else None
    return ConstantFinding(label, str(value), text(place.term), status, moved, fails, trials.counterexample)


def _examine_given(problem: Problem, position: int, allowance: Allowance) -> Inquiry[GivenFinding]:
    given = problem.statement.given
    statement = replace(problem.statement, given=given[:position] + given[position + 1 :])
    if problem.steps and (found := (yield from allowance.probe(statement, 4 * LOOK))):  # which spares all the steps
        return GivenFinding(text(given[position]), "needed", found[0])
    without = replace(problem, statement=statement, witness=None, written=())
    result = yield from allowance.judge(without, allowance.seconds)
    conclusion = result.conclusion or result
    if conclusion.verdict in FALSE_VERDICTS:
        return GivenFinding(text(given[position]), "needed", conclusion.counterexample)
    return GivenFinding(text(given[position]), "unused" if result.verdict == "proved" else "undecided")


def examine(problem: Problem, seconds: float, givens: bool = True, only: str = "") -> Inquiry[Audit]:
    """`seconds` is for each constant and each given."""
    result = yield from verdict(problem)
    if result.verdict != "proved":
        return Audit(problem.name, result.verdict, cut_short=result.cut_short)
    allowances: list[Allowance] = []
    lines, constants, needs = [*problem.steps, problem.conclusion], [], []
    for position, line in enumerate(lines):
        label = f"step {position + 1}" if line is not problem.conclusion else "the conclusion" if position else ""
        for place in (place for place in places(line.show) if only in text(place.term)):
            moved = _alone(problem, lines[:position], line, place.moved(_MOVED))
            allowances.append(Allowance(seconds))
            constants.append((yield from _examine_constant(moved, label, place, allowances[-1])))
    for position in range(len(problem.statement.given) if givens else 0):
        allowances.append(Allowance(seconds))
        needs.append((yield from _examine_given(problem, position, allowances[-1])))
    is_cut_short = any(allowance.cut_short for allowance in allowances)
    return Audit(problem.name, result.verdict, tuple(constants), tuple(needs), is_cut_short)
