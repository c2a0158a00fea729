"""Two further looks before a claim is called tested: mpmath on the tightest samples, and Hypothesis for new ones."""

from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import clock
from ..numeric.operations import Table, operations
from .choices import Choices
from .evidence import Evidence
from .graph import Node, reachable
from .sampler import Sampler

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

DIGITS = 60


def _may_fail(evidence: Evidence, sampler: Sampler, choices: Choices) -> bool:
    """Whether mpmath finds the conclusion anything but clearly true at a sample."""
    from mpmath import mp

    evidence.work += 8 * sampler.program.cost
    batch = sampler.run(choices)
    values: dict[Node, Any] = {}
    table: Table = operations(mp) | {
        "not": lambda x: -x,
        "if": lambda test, yes, no: yes if test > 0 else no,
        **dict.fromkeys(("le", "lt"), lambda gap, *terms: gap / (mp.fsum(terms, absolute=True) or 1)),
        "eq": lambda gap, *terms: -abs(gap),
        **dict.fromkeys(("and", "every"), min),
        "or": max,
    }
    with mp.workdps(DIGITS):
        for node in reachable([sampler.goal]):
            args = [values[arg] for arg in node.args]
            if node.op == "number":
                values[node] = mp.mpf(int(node.value.p)) / int(node.value.q)
            elif node.op in ("unknown", "call", "undefined"):
                values[node] = mp.mpf(float(batch.rows([node])[0, 0]))
            elif any(not isinstance(arg, mp.mpf) or not abs(arg) < 1e300 for arg in args):
                return True
            else:
                try:
                    values[node] = table[node.op](*args)
                except ZeroDivisionError:
                    return True
        return not values[sampler.goal] > mp.mpf(10) ** (10 - DIGITS)


def recheck_tightest(evidence: Evidence, limit: float) -> None:
    for _, sampler, choices in evidence.tightest:
        clock.check()
        if evidence.work < limit and not evidence.is_refuted and _may_fail(evidence, sampler, choices):
            evidence.check_sample(sampler, choices)


class _Enough(BaseException):
    """Ends a run of Hypothesis, which would take an ordinary exception for a failure to shrink."""


def drawn_samples(samplers: list[Sampler]) -> "SearchStrategy[tuple[Sampler, Choices]]":
    """A Hypothesis strategy for one of the samplers, with one sample for it."""
    from hypothesis import strategies as st

    numbers = st.integers(-20, 20).map(float) | st.floats(-10, 10) | st.floats(-1e12, 1e12, allow_subnormal=False)

    def choices(drawn: list[tuple[float, bool]]) -> Choices:
        return Choices(np.array([[number] for number, _ in drawn]), np.array([[mode] for _, mode in drawn]))

    def cases(sampler: Sampler) -> "SearchStrategy[tuple[Sampler, Choices]]":
        size = len(sampler.plan.order)
        drawn = st.lists(st.tuples(numbers, st.booleans()), min_size=size, max_size=size)
        return st.tuples(st.just(sampler), drawn.map(choices))

    return st.one_of(*map(cases, samplers))


def run_property_test(test: Callable[..., None], examples: int) -> None:
    """Run a test under `given` with a fixed seed, no shrinking and no health checks, and leave no files behind."""
    from hypothesis import HealthCheck, Phase, settings
    from hypothesis.configuration import set_hypothesis_home_dir

    plain = settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            plain(test)()
        finally:
            set_hypothesis_home_dir(None)


def draw_structured(evidence: Evidence, samplers: list[Sampler], limit: float) -> None:
    samplers = [sampler for sampler in samplers if 0 < len(sampler.plan.order) <= 40][:8]
    if not samplers or evidence.is_refuted or evidence.work >= limit:
        return
    from unittest.mock import patch

    from hypothesis import given, seed
    from hypothesis.internal.conjecture.providers import HypothesisProvider

    @seed(0)
    @given(drawn_samples(samplers))
    def attempt(case: tuple[Sampler, Choices]) -> None:
        sampler, choices = case
        batch = sampler.run(choices)
        evidence.count(sampler, batch)
        evidence.work += 3000 + 300 * len(sampler.plan.order)
        if batch.is_met[0] and not evidence.pursue_violations(sampler, batch) and _may_fail(evidence, sampler, choices):
            evidence.check_sample(sampler, choices)
        if evidence.is_refuted or evidence.work >= limit or clock.remaining() < 0:
            raise _Enough

    # Hypothesis mixes in constants from whichever modules are loaded, and has no setting against that.
    without_constants = patch.object(HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None, create=True)
    with suppress(_Enough), without_constants:
        run_property_test(attempt, 300)
    clock.check()
