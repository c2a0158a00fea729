"""The proofs that the kernel asks for at a point. They are dear, so they get no more work than the search has had."""

from collections.abc import Callable

from ..kernel.certificate import Json
from ..kernel.statement import Statement

ProofSearch = Callable[[Statement, float], tuple[Json | None, float]]  # for so many nominal seconds; with those used

_FIRST, _MOST = 0.1, 1.0  # nominal seconds for one proof


class Proofs:
    def __init__(self, search: ProofSearch, looks_false: Callable[[Statement], tuple[bool, float]]) -> None:
        self.search, self.looks_false = search, looks_false
        self.found: dict[Statement, Json | None] = {}
        self.tried: dict[Statement, float] = {}  # with the seconds that were not enough
        self.spent = self.wasted = 0.0

    def __call__(self, statement: Statement, searched: float) -> Json | None:
        """After so many nominal seconds of search."""
        if statement in self.found:
            return self.found[statement]
        seconds = min(_FIRST + searched, _MOST)
        if self.wasted > _FIRST + 2 * searched or seconds < 2 * self.tried.get(statement, 0):
            return None
        is_false, spent = (False, 0.0) if statement in self.tried else self.looks_false(statement)
        self.spent += spent
        if is_false:
            self.found[statement] = None
            return None
        proof, spent = self.search(statement, seconds)
        self.spent += spent
        if proof is None:
            self.tried[statement], self.wasted = seconds, self.wasted + spent
        else:
            self.found[statement] = proof
        return proof
