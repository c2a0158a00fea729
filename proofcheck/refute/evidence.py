"""What the search has seen so far, and the way from a promising sample to the kernel."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from ..kernel.certificate import Json
from ..kernel.confirm import Confirmed, check_point
from ..kernel.errors import KernelError
from ..kernel.exact import ONE, Number, identity
from ..kernel.point import Point
from ..kernel.printing import text
from ..kernel.statement import Statement
from ..kernel.terms import TRUE
from .choices import Choices
from .needs import needs_of
from .plan import Plan
from .proofs import BRIEF, LONGEST, USUAL, Proofs
from .rounding import exact_values, held_limits, rational, recognised
from .sampler import Batch, Sampler
from .shrinking import shrink, simplest

SMALL = 1500  # the size of an instance whose exact evaluation is cheap
SECOND = 2_000_000  # of work, in a nominal second
_KEPT = 12  # tightest samples


def length(found: Confirmed) -> int:
    """The characters in the values of a counterexample."""

    def count(value: Any) -> int:
        parts = value.values() if isinstance(value, dict) else value
        return len(value) if isinstance(value, str) else sum(map(count, parts))

    return count(found.counterexample)


def _preference(found: Confirmed) -> tuple[bool, int]:
    return found.verdict != "refuted", length(found)


class Evidence:
    def __init__(self, statement: Statement, simplify: bool = True, proofs: Proofs | None = None) -> None:
        self.statement, self.simplify, self.proofs = statement, simplify, proofs
        self.needs_proofs = proofs is not None and needs_of(statement).has_obligations
        self.found: Confirmed | None = None
        self.example: Point | None = None  # the first that the kernel confirmed to meet the givens
        self.has_violation = False  # in floats, confirmed or not
        self.samples = 0  # that met the givens, in floats
        self.lead: tuple[Sampler, Choices] | None = None  # the sample behind the last refutation
        self.postponed: list[tuple[int, Point]] = []  # likely failures that lack a proof, by the length of its goal
        self._tried: set[tuple[object, ...]] = set()
        self.smallest_slack: float | None = None
        self.tightest: list[tuple[float, Sampler, Choices]] = []
        self.work = 0.0  # counted and not measured, so that runs repeat

    @property
    def is_refuted(self) -> bool:
        return self.found is not None and self.found.verdict == "refuted"

    @property
    def searched(self) -> float:
        """The work that did not go into proofs."""
        return self.work - SECOND * (self.proofs.spent if self.proofs else 0)

    def _prove(self, seconds: float, missing: list[Statement], statement: Statement) -> Json | None:
        """The statement is added to `missing` if more time might prove it."""
        if self.proofs is None:
            return None
        before = self.proofs.spent
        proof = self.proofs(statement, seconds, self.searched / SECOND)
        self.work += (self.proofs.spent - before) * SECOND
        if statement not in self.proofs.found:
            missing.append(statement)
        return proof

    def retry(self) -> None:
        """Visit again the point, of those where a proof ran out of time, at which that proof had least to show."""
        self.postponed.sort(key=itemgetter(0))
        self.check(self.postponed.pop(0)[1], seconds=LONGEST)

    def check(self, point: Point, may_fail: bool = True, seconds: float = USUAL) -> bool:
        """Whether the kernel confirms a failure at least as bad as any before. Proofs are kept for likely ones."""
        missing: list[Statement] = []
        checked = check_point(self.statement, point, partial(self._prove, seconds, missing) if may_fail else None)
        if missing and checked.failure is None and seconds < LONGEST:
            self.postponed.append((len(text(missing[0].show)), point))
        if not checked.meets_givens and not may_fail and self.example is None and self.needs_proofs:
            checked = check_point(replace(self.statement, show=TRUE), point, partial(self._prove, BRIEF, []))
        if checked.meets_givens and self.example is None:
            self.example = point
        if checked.failure is None:
            return False
        self.found = min(checked.failure, self.found or checked.failure, key=_preference)
        return self.found.verdict == checked.failure.verdict

    def check_values(
        self, plan: Plan, wanted: Sequence[Number], held: Sequence[Sequence[bool]], digits: int, may_fail: bool = True
    ) -> bool:
        self.work += 300 + 25 * plan.instance.work + 8 * plan.instance.call_steps
        try:
            values, instance = exact_values(plan, wanted, held, digits), plan.instance
            is_exact = (digits or self.needs_proofs) and not instance.has_estimates
            if is_exact and values.of(instance.graph.lift(instance.goal)) == ONE:
                if digits:  # the decimals have lost the failure
                    return False
                may_fail = False
            return self.check(instance.as_point(values), may_fail)
        except KernelError:
            return False

    def check_sample(
        self, sampler: Sampler, choices: Choices, digits: Sequence[int] = (0,), tolerance: float = 0
    ) -> bool:
        """With a tolerance, the values are first moved to simple numbers that near."""
        batch, plan = sampler.run(choices), sampler.plan
        values = sampler.values(batch)[:, 0].tolist()
        if not all(map(math.isfinite, values)):
            return False
        held = [
            held_limits(limits, value, batch.rows(limits.nodes)[:, 0])
            for limits, value in zip(plan.limits, values, strict=True)
        ]
        wanted = [recognised(x, tolerance) if tolerance else rational(x) for x in values]
        may_fail = not plan.instance.has_estimates or bool(batch.is_met[0] and not batch.margin[0] > 0)
        key = (plan.instance.shape, *plan.order[-1:], tuple(digits), *map(identity, wanted))
        if key in self._tried:
            return False
        if not any(map(any, held)):  # digits matter mostly to a value that sits on a limit
            digits = sorted({digits[0], digits[-1]}, reverse=True)
        if any(self.check_values(plan, wanted, held, n, may_fail) for n in digits):
            self.lead = (sampler, choices) if self.is_refuted else None
            return True
        self._tried.add(key)
        return False

    def count(self, sampler: Sampler, batch: Batch) -> None:
        self.work += batch.effort * (150 + sampler.program.cost + 6 * len(sampler.plan.order))
        usable = batch.is_met & ~np.isnan(batch.margin)
        if usable.any():
            self.samples += int(usable.sum())
            slack = max(float(np.where(batch.is_tie, 0, batch.margin)[usable].min()), 0.0)
            self.smallest_slack = slack if self.smallest_slack is None else min(slack, self.smallest_slack)

    def keep_tightest(self, sampler: Sampler, batch: Batch) -> None:
        column = batch.best
        if batch.is_met[column] and sampler.plan.instance.size < SMALL:
            self.tightest.append((float(batch.fitness[column]), sampler, batch.sample(column)))
            self.tightest = sorted(self.tightest, key=itemgetter(0))[:_KEPT]

    def pursue_violations(self, sampler: Sampler, batch: Batch) -> bool:
        """Whether the batch holds violations that rounding errors do not explain, be they confirmed or not."""
        if not batch.is_violated.any():
            return False
        self.work += 5 * sampler.program.cost
        batch = sampler.run(batch.choices.columns(np.flatnonzero(batch.is_violated)), is_careful=True)
        if not batch.is_violated.any():
            return False
        self.has_violation = True
        clearest = batch.sample(batch.best)
        [choices] = simplest(sampler, batch, batch.is_violated)
        size = sampler.plan.instance.size
        if size >= SMALL / 4 or self.needs_proofs:  # unrounded values would make the exact check slow
            waiting = len(self.postponed)
            is_confirmed = self._check_shrunk(sampler, choices, (2, 4, 8, 0) if size < 2 * SMALL else (8, 0))
            if not is_confirmed and len(self.postponed) == waiting:
                self.check_sample(sampler, clearest, (12, 0) if size < SMALL else (12,))
            return True
        for candidate, digits in ((choices, (0,)), (clearest, (12, 0))):
            if self.check_sample(sampler, candidate, digits):
                if self.simplify:
                    self._check_shrunk(sampler, candidate, (2, 4, 8, 0))
                break
        return True

    def _check_shrunk(self, sampler: Sampler, choices: Choices, digits: Sequence[int]) -> bool:
        self.work += 20 * sampler.program.cost
        return self.check_sample(sampler, shrink(sampler, choices, attrgetter("is_violated")), digits)

    def pursue_undefined(self, sampler: Sampler, batch: Batch) -> None:
        for choices in simplest(sampler, batch, batch.is_undefined) if self.found is None else ():
            if self.needs_proofs or self.check_sample(sampler, choices):
                self.check_sample(sampler, shrink(sampler, choices, attrgetter("is_undefined")))
