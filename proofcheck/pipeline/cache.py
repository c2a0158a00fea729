"""Proofs from earlier runs. They are replayed like any other, so a stale or edited cache can only cost time."""

import json
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from ..certificates import write_atomically
from ..kernel.certificate import replay_proof
from ..kernel.encoding import write_statement
from ..kernel.errors import KernelError
from ..kernel.statement import Statement
from ..prove import Hints
from .proposal import proposal
from .tasks import Proof


@dataclass(frozen=True)
class Cache:
    """One proof for each statement. It stays usable for as long as the steps and claims that it uses are on offer."""

    folder: Path

    def _file(self, statement: Statement) -> Path:
        key = write_statement(Statement(statement.given, statement.show))  # so a step outlives an edited conclusion
        return self.folder / f"{sha256(json.dumps(key).encode()).hexdigest()[:32]}.json"

    def recall(self, statement: Statement, hints: Hints) -> Proof | None:
        with suppress(KernelError, OSError, RecursionError, ValueError):
            theorem, on_solver = replay_proof(json.loads(self._file(statement).read_bytes()))
            if not on_solver:  # anyone can write down a solver's word
                return proposal(theorem, statement, hints)
        return None

    def keep(self, statement: Statement, proof: Proof) -> None:
        with suppress(OSError):  # a read-only folder is no reason to fail
            if not self.folder.exists():
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
            write_atomically(self._file(statement), proof.rows)
