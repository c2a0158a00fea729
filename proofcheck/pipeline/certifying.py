"""From the proofs of a claim's lines to an entry that the kernel has replayed, and on to a certificate."""

from __future__ import annotations

import gc
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..kernel.certificate import Json, Proved, replay_claim, untrusted_shape, write_certificate, write_claim
from ..kernel.confirm import check_point, with_finite_history
from ..kernel.errors import KernelError
from ..kernel.specialising import special_case
from ..kernel.statement import Statement
from ..kernel.terms import TRUE, Term
from ..language.errors import InputError
from ..refute.witness import read_witness
from .obligations import prove
from .ranges import with_ranges_not_empty
from .tasks import Finding


@dataclass(frozen=True)
class Entry:
    name: str
    statement: Statement
    steps: tuple[Term, ...]
    proofs: tuple[str, ...]  # as JSON, for each step and then for the statement

    def as_json(self) -> Json:
        with untrusted_shape():
            *reasons, last = map(json.loads, self.proofs)
            return write_claim(self.name, self.statement, last, list(zip(self.steps, reasons, strict=True)))


@dataclass(frozen=True)
class Replay:
    entry: Entry
    cited: tuple[Proved, ...]
    seconds: float
    example: dict[str, Any] | None = None  # a point that is said to meet the givens, with the ranges not empty

    def run(self) -> Iterator[Finding]:
        try:
            proved = replay_claim(self.entry.as_json(), self.cited)
        except KernelError as error:
            yield Finding(troubles=[f"the kernel rejected the proof that was found: {error}"])
            return
        gc.freeze()  # all that replay builds stays in use, so a collection would search it in vain
        yield Finding(proved=proved, givens_satisfiable=self._example_meets_givens())

    def _example_meets_givens(self) -> bool:
        givens = special_case(Statement(with_ranges_not_empty(self.entry.statement).given, TRUE))
        with suppress(InputError, KernelError):
            if self.example is not None:
                return check_point(givens, read_witness(with_finite_history(givens), self.example), prove).meets_givens
        return False


@dataclass(frozen=True, eq=False)
class Certified:
    """An entry that the kernel has replayed, with the entries that it cites."""

    proved: Proved
    entry: Entry
    cited: tuple[Certified, ...]

    def certificate(self) -> Json:
        positions: dict[Certified, int] = {}
        pending = [self]
        while pending:
            missing = [lemma for lemma in pending[-1].cited if lemma not in positions]
            if missing:
                pending += reversed(missing)
            else:
                positions.setdefault(pending.pop(), len(positions))
        return write_certificate(
            [claim.entry.as_json() | {"cites": [positions[lemma] for lemma in claim.cited]} for claim in positions]
        )
