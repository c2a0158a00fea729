"""The proofs that the kernel asks for at a point. They are dear, so they get little more work than the search."""

from collections.abc import Callable

from ..kernel.certificate import Json
from ..kernel.statement import Statement

ProofSearch = Callable[[Statement, float], tuple[Json | None, float]]  # for so many nominal seconds; with those used

# Nominal seconds for one proof: at a point that only meets the givens, at a likely failure, and on a second visit.
BRIEF, USUAL, LONGEST = 0.1, 0.35, 1.0


class Proofs:
    def __init__(self, search: ProofSearch, looks_false: Callable[[Statement], tuple[bool, float]]) -> None:
        self.search, self.looks_false = search, looks_false
        self.found: dict[Statement, Json | None] = {}  # None where more time would not help
        self.tried: dict[Statement, float] = {}  # with the seconds that were not enough
        self.spent = self.wasted = 0.0

    def __call__(self, statement: Statement, seconds: float, searched: float) -> Json | None:
        """In so many nominal seconds, after so many of search."""
        if statement in self.found:
            return self.found[statement]
        is_overspent = self.wasted > seconds + searched and seconds < LONGEST
        if is_overspent or seconds <= self.tried.get(statement, 0):
            return None
        is_false, spent = (False, 0.0) if statement in self.tried else self.looks_false(statement)
        self.spent += spent
        if is_false:
            self.found[statement] = None
            return None
        proof, spent = self.search(statement, seconds)
        self.spent += spent
        self.wasted += spent if proof is None else 0
        if proof is None and spent > seconds / 2:
            self.tried[statement] = seconds
        else:
            self.found[statement] = proof
        return proof
