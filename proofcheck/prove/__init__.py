"""Proof search. Nothing here is trusted: it proposes, and the kernel's replay decides."""

from ..kernel.rules import Theorem
from ..kernel.statement import Statement
from .hints import Citation, Hints

__all__ = ["Citation", "Hints", "Unproved", "prove"]


class Unproved(Exception):
    """No proof was found. `remaining` is the formula at which the search stopped."""

    def __init__(self, remaining):
        self.remaining = remaining


def prove(statement: Statement, seconds: float, hints: Hints = Hints()) -> Theorem:
    raise Unproved(statement.show)
