"""The best value of a named constant, between one at which a claim is proved and one at which it is refuted."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..kernel.sorts import REAL
from ..kernel.terms import Term
from ..language.errors import InputError
from ..language.problem import Problem
from ..pipeline.run import Inquiry
from ..report.terminal import CUT_SHORT, assignments
from .allowance import Allowance
from .answers import Answer, labelled
from .guessing import Value, rational
from .probing import GLANCE, LOOK
from .trials import Trials

_MAGNITUDES = [Fraction(n) for n in (1, 10, 1000, 10**6, 10**12)]


@dataclass(frozen=True)
class Bracket(Answer):
    """The claim is proved at `holds_at` and refuted at `fails_at`. A side that is not established is None."""

    constant: str
    holds_at: str | None = None
    fails_at: str | None = None
    trust: str | None = None
    counterexample: dict[str, Any] | None = None  # at `fails_at`
    outcome: str = "open"  # or "tight" (within 0.01%), "every value" (proved), "no value" (of all tried)
    seconds: float = 0.0
    cut_short: bool = False  # by the clock

    @property
    def is_settled(self) -> bool:
        return self.outcome != "open"

    def lines(self) -> list[str]:
        sides = labelled(("holds at", self.holds_at), ("fails at", self.fails_at))
        summary = {
            "every value": f"every value of {self.constant} works",
            "no value": f"no value of {self.constant} works, of those tried from -1e12 to 1e12",
        }.get(self.outcome, f"{self.constant} {', and '.join(sides) or 'is undecided at every value tried'}")
        point = [f"    at      {assignments(self.counterexample)}"] if self.counterexample else []
        title = f"{self.outcome:11} {self.name}: {summary}  ({self.seconds:.2f} s)"
        return [title + CUT_SHORT * self.cut_short, *point]


def constant_of(problem: Problem) -> Term:
    names = [name for name in problem.statement.variables if name.value == (problem.constant, REAL)]
    if not names:
        raise InputError(f"the constant of {problem.name} must be one of its real variables", problem.location)
    return names[0]


def _find_both_sides(trials: Trials, effort: float) -> Inquiry[Value | None]:
    """Probe outwards until one value is refuted and another is not, and return the latter."""
    hope = None
    for size in (Fraction(0), *(sign * size for size in _MAGNITUDES for sign in (1, -1))):
        if (value := rational(size)) not in trials.refuted and not (yield from trials.refutes(value, effort)):
            hope = hope or value
        if hope and trials.fails:
            break
    return hope


def _outcome(trials: Trials) -> Inquiry[str]:
    """Glances are enough for most claims. If they refute nothing, or miss that a value fails, longer looks follow."""
    for effort in (GLANCE, LOOK):
        hope = yield from _find_both_sides(trials, effort)
        if hope is None:
            return "no value"
        if trials.fails:
            yield from trials.close_in(hope, effort)
            if not trials.has_passed(hope):
                break
            continue
        seconds = max(trials.left / (30 if effort == GLANCE else 2), 0.5)
        result = yield from trials.allowance.judge(replace(trials.problem, witness=None), seconds)
        if result.verdict == "proved":
            trials.trust = result.trust
            return "every value"
        if effort == LOOK:
            yield from trials.decide(hope, trials.left)
    return "tight" if trials.is_tight else "open"


def best_constant(problem: Problem, seconds: float) -> Inquiry[Bracket]:
    trials = Trials(problem, constant_of(problem), allowance := Allowance(seconds))
    outcome = yield from _outcome(trials)
    return Bracket(
        problem.name,
        str(problem.constant),
        holds_at=trials.holds.text if trials.holds else None,
        fails_at=trials.fails.text if trials.fails else None,
        trust=trials.trust,
        counterexample=trials.counterexample,
        outcome=outcome,
        seconds=round(allowance.elapsed, 4),
        cut_short=allowance.cut_short and outcome == "open",
    )
