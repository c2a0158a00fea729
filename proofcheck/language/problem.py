"""A claim once it has been read: kernel terms, hints, and where each came from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ..kernel.printing import statement_lines
from ..kernel.sorts import is_random
from ..kernel.statement import Statement
from ..kernel.terms import OMEGA, Term, equal, ordered
from .errors import Location

VERDICTS = ("refuted", "undefined", "vacuous", "unknown", "tested", "proved")  # from worst to best
CLAIMS_OF_MODULE = "__claims__"  # the global in which a Python module collects the claims that it makes


def declaring(statement: Statement, steps: Iterable[Term]) -> Statement:
    """The statement, also mentioning the random variables that only its steps do, so that they count as measurable."""
    others = frozenset().union(*(step.free for step in steps)) - {OMEGA, *statement.variables}
    mentions = [equal(name, name) for name in ordered(others) if is_random(name.sort)]
    return replace(statement, finite=(*statement.finite, *mentions))


@dataclass(frozen=True)
class Use:
    """A cited claim, with values for any of its variables."""

    problem: Problem
    values: tuple[tuple[Term, Term], ...] = ()


@dataclass(frozen=True)
class Step:
    """One thing to show, with what its author says about how."""

    show: Term
    location: Location | None = None
    using: tuple[Use, ...] = ()
    induction: Term | None = None
    cases: tuple[Term, ...] = ()
    witnesses: tuple[Term, ...] = ()
    written: str | None = None  # with definitions by name, if it has any


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    statement: Statement
    conclusion: Step
    steps: tuple[Step, ...] = ()
    location: Location | None = None
    expect: str = "proved"
    witness: dict[str, Any] | None = None
    constant: str | None = None
    source: str | None = None
    note: str | None = None
    origin: str | None = None  # "stated" in the source, or "reconstructed"
    written: tuple[str, ...] = ()  # the statement with definitions by name, if it has any

    @property
    def lines(self) -> tuple[str, ...]:
        """The statement as it was understood."""
        return self.written or tuple(statement_lines(replace(self.statement, finite=())))
