"""A short look for a counterexample. Its length is counted in work, so a busy machine finds the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..kernel.statement import Statement
from ..pipeline.obligations import search_proof
from ..pipeline.tasks import Finding
from ..refute import Refuter

# Most counterexamples are found in a few milliseconds, and a look that finds none takes all of its time.
GLANCE, LOOK = 0.03, 0.25  # nominal seconds
_SLICE = 0.005
_OVERRUN = 5.0  # seconds that a worker may go on for, since a new one costs more than most overruns


@dataclass(frozen=True)
class Probe:
    statement: Statement
    effort: float

    @property
    def seconds(self) -> float:
        return 4 * self.effort + _OVERRUN

    def run(self) -> Iterator[Finding]:
        try:
            yield self._search()
        except Exception as error:  # a fault in the search costs only this look
            yield Finding(troubles=[repr(error)], work=self.effort)

    def _search(self) -> Finding:
        """In slices, to tell the work that finds a counterexample from the work that simplifies it."""
        refuter = Refuter(self.statement, prove=search_proof)
        while (spent := refuter.work) < self.effort and not refuter.exhausted:
            if falsity := refuter.search(_SLICE):
                return Finding(falsity=falsity, work=spent + _SLICE)
        return Finding(work=spent + _SLICE)
