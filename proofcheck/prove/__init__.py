"""Proof search. Nothing here is trusted: it proposes, and the kernel's replay decides."""

from ..kernel.rules import Theorem
from ..kernel.statement import Statement
from ..kernel.terms import Term
from .hints import Citation, Hints

__all__ = ["Citation", "Hints", "Prover"]


class Prover:
    """A search for a proof of one statement. Each call to `search` goes on where the last one stopped."""

    def __init__(self, statement: Statement, hints: Hints) -> None:
        self.remaining: Term = statement.show  # what is still to show, after a search that failed
        self.exhausted = False  # whether more time would not help

    def search(self, seconds: float) -> Theorem | None:
        self.exhausted = True
        return None
