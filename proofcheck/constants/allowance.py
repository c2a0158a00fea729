"""The work that one question about a constant may take. As for a claim, the clock is only the outer stop."""

import time
from dataclasses import dataclass, field
from typing import Any

from ..kernel.statement import Statement
from ..language.problem import Problem
from ..pipeline.judge import Judge, finding
from ..pipeline.run import Inquiry
from ..pipeline.search import WORK_SHARE
from ..report.result import Result
from .probing import GLANCE, Probe


@dataclass
class Allowance:
    seconds: float
    work: float = 0.0  # nominal seconds so far
    cut_short: bool = False
    started: float = field(default_factory=time.monotonic)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def left(self) -> float:
        """As a time limit that allows the work that is left."""
        left = self.seconds - self.work / WORK_SHARE
        if left > 0 and self.elapsed > self.seconds:
            self.cut_short, left = True, 0
        return left

    def judge(self, problem: Problem, timeout: float) -> Inquiry[Result]:
        judge = Judge(problem, timeout)
        result = (yield from judge.run()).result
        self.work += judge.work
        self.cut_short |= result.cut_short
        return result

    def probe(self, statement: Statement, effort: float) -> Inquiry[tuple[dict[str, Any], float] | None]:
        """A counterexample that the kernel has confirmed, with the nominal seconds that it took to find."""
        found = yield from finding(Probe(statement, min(effort, max(self.left * WORK_SHARE, GLANCE))))
        self.work += found.work
        self.cut_short |= found.cut_short
        return (found.falsity.counterexample, found.work) if found.falsity else None
