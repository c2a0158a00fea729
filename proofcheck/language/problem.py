"""A claim once it has been read: kernel terms, hints, and where each came from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..kernel.statement import Statement
from ..kernel.terms import Term
from .errors import Location

VERDICTS = ("refuted", "undefined", "vacuous", "unknown", "tested", "proved")  # from worst to best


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
