"""A short look for a counterexample. Its length is counted in work, so a busy machine finds the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..kernel.statement import Statement
from ..pipeline.run import Inquiry
from ..pipeline.tasks import Finding
from ..refute import Refuter

# Most counterexamples are found in a few milliseconds, and a look that finds none takes all of its time.
GLANCE, LOOK = 0.03, 0.25  # nominal seconds
_SLICE = 0.005
_OVERRUN = 2.0  # seconds that a worker may go on for, since a new one costs more than most overruns


@dataclass
class _Timed(Finding):
    effort: float = 0.0  # nominal seconds until the counterexample was found


@dataclass(frozen=True)
class _Probe:
    statement: Statement
    effort: float
    seconds: float

    def run(self) -> Iterator[Finding]:
        try:
            yield self._search()
        except Exception as error:  # a fault in the search costs only this look
            yield Finding(troubles=[repr(error)])

    def _search(self) -> Finding:
        """In slices, to tell the work that finds a counterexample from the work that simplifies it."""
        refuter = Refuter(self.statement)
        while (spent := refuter.work) < self.effort and not refuter.exhausted:
            if falsity := refuter.search(_SLICE):
                return _Timed(falsity=falsity, effort=spent + _SLICE)
        return Finding()


def probe(statement: Statement, effort: float, left: float) -> Inquiry[tuple[dict[str, Any], float] | None]:
    """A counterexample that the kernel has confirmed, with the nominal seconds that it took. `left` is wall time."""
    found = yield _Probe(statement, min(effort, max(left, GLANCE)), max(min(4 * effort + _OVERRUN, left), LOOK))
    return (found.falsity.counterexample, found.effort) if found.falsity else None
