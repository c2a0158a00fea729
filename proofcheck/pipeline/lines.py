"""The steps and the conclusion of a claim, while they are being judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..kernel.printing import text
from ..kernel.terms import Term, subterms
from ..kernel.theories import in_order
from ..language.problem import Problem, Step
from ..prove import Citation, Hints
from ..report.result import StepResult
from .tasks import Finding

_LATEST, _ALIKE = 6, 6  # earlier steps, for a first attempt


@dataclass(eq=False)
class Line:
    number: int
    step: Step
    found: Finding
    offered: Sequence[Line] = ()  # the earlier steps that its search could use
    search: str = ""  # its identity, for the cache
    gap: str | None = None  # an unproved step or claim that its proof leans on
    trust: str | None = None
    theories: frozenset[str] = frozenset()  # on which its verdict rests

    @property
    def used_steps(self) -> list[Line]:
        return [self.offered[i] for i in sorted(self.found.proof.steps)] if self.found.proof else []

    @property
    def used_claims(self) -> list[Problem]:
        return [self.step.using[i].problem for i in sorted(self.found.proof.citations)] if self.found.proof else []

    @property
    def closed(self) -> bool:
        return self.found.proof is not None and self.gap is None and self.found.falsity is None

    def outcome(self) -> StepResult:
        found = self.found
        about: dict[str, Any] = {
            "seconds": round(found.seconds, 4),
            "show": self.step.written or text(self.step.show),
            "location": self.step.location,
            "theories": in_order(self.theories),
        }
        if found.falsity:
            return StepResult(**vars(found.falsity), **about)
        if self.trust:
            return StepResult(verdict="proved", trust=self.trust, **about)
        return StepResult(
            verdict="tested" if found.samples else "unknown",
            samples=found.samples,
            smallest_slack=found.smallest_slack,
            remaining=found.remaining,
            cut_short=found.cut_short,
            reason=f"it follows from {self.gap}" if self.gap else "; ".join(found.troubles) or None,
            **about,
        )


def hints_of(step: Step, offered: Sequence[Line] = ()) -> Hints:
    return Hints(
        steps=tuple(line.step.show for line in offered),
        citations=tuple(Citation(use.problem.statement, use.values) for use in step.using),
        induction=step.induction,
        cases=step.cases,
        witnesses=step.witnesses,
    )


@lru_cache(maxsize=4096)
def _parts(formula: Term) -> frozenset[Term]:
    return frozenset(part for part in subterms(formula) if part.free)


def likeliest(earlier: Sequence[Line], show: Term) -> Sequence[Line]:
    """Of many earlier steps, the latest and those that have the most in common with this one."""
    if len(earlier) <= 2 * (_LATEST + _ALIKE):
        return earlier
    parts = _parts(show)
    older = sorted(earlier[:-_LATEST], key=lambda line: len(parts & _parts(line.step.show)))
    return sorted([*older[-_ALIKE:], *earlier[-_LATEST:]], key=lambda line: line.number)
