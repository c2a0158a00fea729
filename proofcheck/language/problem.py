"""A claim once it has been read: kernel terms, hints, and where each came from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..kernel.printing import Printer, statement_lines
from ..kernel.sorts import Sort, is_random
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


def lines_by_name(statement: Statement, shown: Statement, definitions: Mapping[Term, Term]) -> tuple[str, ...]:
    """The lines of a statement, as it is `shown` with its definitions unexpanded."""
    declarations = [line for line in statement_lines(statement)[:1] if statement.variables]
    where = [f"where   {(show := Printer(pair))(pair[0])} := {show(pair[1])}" for pair in definitions.items()]
    return (*declarations, *where, *statement_lines(shown)[bool(shown.variables) :])


def existentials(formula: Term, asserted: bool = True) -> Iterator[Sort]:
    """The sort of each variable whose existence the formula asserts, from left to right."""
    if formula.op in ("forall", "forall_in", "forall_from", "exists", "almost_surely"):
        body = formula.args[0]
        if formula.op != "almost_surely" and (formula.op == "exists") == asserted:
            yield body.value[1]
        yield from existentials(body.args[0], asserted)
    elif formula.op in ("and", "or", "not", "implies"):
        for position, part in enumerate(formula.args):
            yield from existentials(part, asserted != (formula.op in ("not", "implies") and position == 0))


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
class Exhibit:
    """An example as it stood when a claim was made: a point, and claims that may supply what it cannot list."""

    point: dict[str, Any]
    lemmas: tuple[Problem, ...] = field(default=(), repr=False)
    location: Location | None = None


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
    remarks: tuple[str, ...] = ()  # on how it was read, beyond what its statement shows
    written: tuple[str, ...] = ()  # the statement with definitions by name, if it has any
    example: Exhibit | None = None

    def _repr_html_(self) -> str:
        from ..report.html import statement_fragment  # which ordinary runs need not load

        return statement_fragment(self)

    @property
    def lines(self) -> tuple[str, ...]:
        """The statement as it was understood."""
        return self.written or tuple(statement_lines(replace(self.statement, finite=())))
