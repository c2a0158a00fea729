"""Counterexample search. Nothing here is trusted: it proposes points, and the kernel confirms them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .. import clock
from ..kernel.confirm import Confirmed, with_finite_history
from ..kernel.exact import Undecided
from ..kernel.specialising import special_case
from ..kernel.statement import Statement
from ..kernel.writing import as_json
from .cross_check import draw_structured, recheck_tightest
from .evidence import SECOND, Evidence, length
from .proofs import Proofs, ProofSearch
from .search import Search
from .witness import read_witness

__all__ = ["Refuter"]

# Work spent after the first success: on a refutation if the claim is only undefined, and on a shorter counterexample.
_TO_REFUTE, _TO_REDUCE, _TO_SHORTEN = 15_000, 600_000, 150_000
_GLANCE = 0.003  # nominal seconds of sampling, before a proof is sought of what the kernel asks for
_SHORT = 60  # characters of values


def _looks_false(statement: Statement) -> tuple[bool, float]:
    """Whether floats break it, and the nominal seconds that this took."""
    evidence = Evidence(special_case(statement), simplify=False)
    search = Search(evidence.statement, evidence, 0)
    while not (evidence.has_violation or evidence.found) and evidence.work < _GLANCE * SECOND and search.advance():
        continue
    return evidence.has_violation or evidence.found is not None, evidence.work / SECOND


class Refuter:
    """A search that can be resumed. Seconds are nominal: they count work, so the same calls give the same results."""

    def __init__(
        self,
        statement: Statement,
        witness: Mapping[str, Any] | None = None,
        seed: int = 0,
        simplify: bool = True,
        prove: ProofSearch | None = None,
    ) -> None:
        """Raises `InputError` if the witness is malformed. Without `simplify`, the first point will do.

        Without `prove`, no point is confirmed that needs a proof, as a given about all vectors does.
        """
        statement = special_case(statement)
        self._evidence = Evidence(statement, simplify, Proofs(prove, _looks_false) if prove else None)
        statement = with_finite_history(statement)
        self._witness = None if witness is None else read_witness(statement, witness)
        self._search = Search(statement, self._evidence, seed)
        self.exhausted = False

    @property
    def givens_satisfiable(self) -> bool | None:
        """True once the kernel has confirmed a point that meets the givens."""
        return None if self._evidence.example is None else True

    @property
    def example(self) -> dict[str, Any] | None:
        """That point, written like a counterexample, unless it is too long to write."""
        if (point := self._evidence.example) is not None:
            with suppress(Undecided):
                return as_json(point, self._search.statement.variables)
        return None

    @property
    def samples(self) -> int:
        """How many samples met the givens."""
        return self._evidence.samples

    @property
    def smallest_slack(self) -> float | None:
        """The least room that a sample left in the conclusion, relative to the size of its terms."""
        return self._evidence.smallest_slack

    @property
    def work(self) -> float:
        """Nominal seconds so far."""
        return self._evidence.work / SECOND

    def search(self, seconds: float) -> Confirmed | None:
        """Go on for about this long. A counterexample is then simplified, which may take longer."""
        evidence, limit = self._evidence, self._evidence.work + seconds * SECOND
        if self._witness is not None:
            evidence.check(self._witness)
            self._witness = None
        is_known = evidence.found is not None
        with np.errstate(all="ignore"):
            while evidence.found is None and not self.exhausted and evidence.work < limit:
                clock.check()
                self.exhausted = not self._search.advance()
            if evidence.found is not None and not is_known and evidence.simplify:
                self._improve()
        return evidence.found

    def _improve(self) -> None:
        evidence, search = self._evidence, self._search
        start = evidence.work
        while not evidence.is_refuted and evidence.work < start + _TO_REFUTE and search.advance():
            continue
        for _ in search.reduce():
            if evidence.work > start + _TO_REDUCE:
                break
        start = evidence.work
        while evidence.found and length(evidence.found) > _SHORT and evidence.work < start + _TO_SHORTEN:
            if not search.resample():
                break

    def cross_check(self, seconds: float) -> Confirmed | None:
        """Recheck the tightest samples with mpmath, and draw further ones with Hypothesis."""
        limit = self._evidence.work + seconds * SECOND
        with np.errstate(all="ignore"):
            recheck_tightest(self._evidence, limit)
            draw_structured(self._evidence, self._search.samplers, limit)
        return self._evidence.found
