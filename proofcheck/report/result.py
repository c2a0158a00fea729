"""What checking a claim finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..kernel.certificate import Json
from ..language.errors import Location, excerpt
from ..language.problem import Problem
from .explanation import explanation
from .terminal import describe

FALSE_VERDICTS = ("refuted", "undefined")
OPEN_VERDICTS = ("unknown", "tested")

_ALWAYS_SHOWN = ("trust", "counterexample", "givens_satisfiable", "assumes", "failed_step")


@dataclass(frozen=True, kw_only=True)
class StepResult:
    """The verdict on one statement, with its evidence."""

    verdict: str
    trust: str | None = None  # of a proof: "certificate" or "solver"
    theories: tuple[str, ...] = ()  # of the kernel, on which the proof or the counterexample rests
    seconds: float = 0.0
    show: str = ""
    location: Location | None = None
    counterexample: dict[str, Any] | None = None
    comparison: str | None = None  # the one that fails there
    sides: tuple[str, ...] = ()  # the values of its left and right side
    undefined: str | None = None  # the part that is undefined there
    where: str = ""  # at which index or outcome
    samples: int | None = None  # points that met the givens
    smallest_slack: float | None = None
    remaining: str | None = None  # what a proof still has to show
    reason: str | None = None  # why there is no proof, if not for lack of finding one; or what a contradiction needs
    cut_short: bool = False  # by the clock, so that a faster or quieter machine may give another verdict

    def to_json(self) -> Json:
        def plain(value: Any) -> Any:
            if isinstance(value, tuple):
                return [plain(part) for part in value]
            if isinstance(value, Location):
                return vars(value)
            return value.to_json() if isinstance(value, StepResult) else value

        values = {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.compare}
        return {
            key: plain(value) for key, value in values.items() if key in _ALWAYS_SHOWN or value not in (None, (), "")
        }


@dataclass(frozen=True, kw_only=True)
class Result(StepResult):
    """The verdict on a claim. For a derivation it is the worst among `steps` and `conclusion`."""

    name: str
    expect: str = "proved"
    statement: tuple[str, ...] = ()  # the claim as it was understood, line by line
    givens_satisfiable: bool | None = None
    caveat: str | None = None  # of a proof that may rest on contradictory givens
    assumes: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    steps: tuple[StepResult, ...] = ()
    conclusion: StepResult | None = None
    failed_step: int | None = None
    source: str | None = None
    origin: str | None = None
    note: str | None = None
    problem: Problem | None = field(default=None, compare=False, repr=False)  # what was checked
    _certificate: Callable[[], Json] | None = field(default=None, compare=False, repr=False)

    @property
    def certificate(self) -> Json | None:
        """The proof of a `proved` or `vacuous` claim, with those of the claims that it cites."""
        return self._certificate() if self._certificate else None

    @property
    def show_location(self) -> Location | None:
        """Where its conclusion is written, which may be in a .tex file."""
        return self.problem.conclusion.location if self.problem else None

    @property
    def tex_line(self) -> Location | None:
        """The same, if that is not in the file of the claim."""
        place = self.show_location
        return place if place and self.location and place.file != self.location.file else None

    def findings(self) -> list[tuple[Location, str]]:
        """The lines that keep it from the verdict that it expects, each with a message."""
        if self.as_expected or self.location is None:
            return []
        title = f"{self.verdict}, in {self.name}"
        if self.expect != "proved" or self.verdict == "vacuous":
            return [(self.location, f"{title}: expected {self.expect}")]
        last = self.conclusion or replace(self, location=self.show_location)
        faulty = [line for line in (*self.steps, last) if line.verdict == self.verdict] or [last]
        return [(line.location or self.location, f"{title}: {excerpt(line.show, 200)}") for line in faulty]

    def explain(self) -> list[str]:
        """The proof as lines that a reader can follow; none if there is no proof."""
        certificate = self.certificate
        return explanation(certificate) if certificate else []

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expect

    def __bool__(self) -> bool:
        """So that `assert check(claim)` cannot pass for a claim that is only tested."""
        return self.as_expected

    def __str__(self) -> str:
        return "\n".join(describe(self))

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """For IPython, which shows a list of results as text."""
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from .html import fragment  # which ordinary runs need not load

        return fragment(self)

    def to_json(self) -> Json:
        place = self.show_location
        return {"name": self.name} | super().to_json() | ({"show_location": vars(place)} if place else {})


def exit_status(results: Iterable[Result]) -> int:
    surprises = {result.verdict for result in results if not result.as_expected}
    return 1 if surprises - set(OPEN_VERDICTS) else 3 if surprises else 0
