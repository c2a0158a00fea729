"""Counterexample search. Nothing here is trusted: it proposes points, and the kernel confirms them."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..kernel.confirm import Confirmed
from ..kernel.statement import Statement
from .cross_check import draw_structured, recheck_tightest
from .evidence import Evidence
from .search import Search
from .witness import read_witness

__all__ = ["Refuter"]

_GRACE = 15_000  # of work: how long to look for a refutation once the claim is known to be undefined somewhere


class Refuter:
    """A search that can be resumed. The seed fixes the sequence of candidates; time only decides how far it gets."""

    def __init__(self, statement: Statement, witness: Mapping[str, Any] | None = None, seed: int = 0) -> None:
        """Raises `InputError` if the witness is malformed."""
        self._evidence = Evidence(statement)
        self._witness = None if witness is None else read_witness(statement, witness)
        self._search = Search(statement, self._evidence, seed)
        self.exhausted = False

    @property
    def givens_satisfiable(self) -> bool | None:
        """True once the kernel has confirmed a point that meets the givens."""
        return self._evidence.givens_satisfiable

    @property
    def samples(self) -> int:
        """How many samples met the givens."""
        return self._evidence.samples

    @property
    def smallest_slack(self) -> float | None:
        """The least room that a sample left in the conclusion, relative to the size of its terms."""
        return self._evidence.smallest_slack

    def search(self, seconds: float) -> Confirmed | None:
        """Go on for about this much CPU time."""
        evidence, deadline = self._evidence, time.process_time() + seconds
        if self._witness is not None:
            evidence.check(self._witness)
            self._witness = None
        with np.errstate(all="ignore"):
            while evidence.found is None and not self.exhausted and time.process_time() < deadline:
                self.exhausted = not self._search.advance()
            enough = evidence.work + _GRACE
            while evidence.found and not evidence.is_refuted and evidence.work < enough and self._search.advance():
                continue
        return evidence.found

    def cross_check(self, seconds: float) -> Confirmed | None:
        """Recheck the tightest samples with mpmath, and draw further ones with Hypothesis."""
        deadline = time.process_time() + seconds
        with np.errstate(all="ignore"):
            recheck_tightest(self._evidence, deadline)
            draw_structured(self._evidence, self._search.samplers, deadline)
        return self._evidence.found
