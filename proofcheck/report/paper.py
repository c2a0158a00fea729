"""What was found in a paper: as Python values, as JSON, and as lines for the terminal."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..language.document.outline import Outline
from ..language.errors import Location, excerpt
from .safe import printable
from .terminal import assignments

VERDICTS = ("proved", "conditional", "suspect", "assumed", "unchecked")

_COLOURS = {"suspect": 31, "conditional": 33}
_MAX_LINE = 400
_MARKS = {"25a1": ".", "2016": "||", "27e6": "{", "27e7": "}", "27e8": "<", "27e9": ">"}


def legible(formula: str) -> str:
    """The printer escapes the marks in the name of an opaque term."""
    return re.sub(r"\\u(\w{4})", lambda found: _MARKS.get(found[1], found[0]), formula)


@dataclass(frozen=True)
class Use:
    location: Location
    show: str


@dataclass(frozen=True)
class PaperStep:
    """One relation of a display."""

    location: Location
    verdict: str
    show: str  # as it was understood, or in LaTeX if it was not
    within: str  # the result or the section
    reason: str = ""  # why it is suspect, assumed or unchecked
    read: bool = True
    uses: tuple[Use, ...] = ()
    conventions: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    repair: str | None = None
    counterexample: dict[str, Any] | None = None
    seconds: float = 0.0
    latex: str = field(default="", compare=False, repr=False)  # with macros written out

    def to_json(self) -> dict[str, Any]:
        found = {key: list(value) if isinstance(value, tuple) else value for key, value in vars(self).items() if value}
        found.pop("latex", None)
        found |= {"location": str(self.location), "read": self.read}
        if self.verdict in ("proved", "conditional"):
            found["conventions"] = list(self.conventions)
            found["uses"] = [{"location": str(use.location), "show": use.show} for use in self.uses]
        return found


@dataclass(frozen=True)
class LemmaResult:
    """A theorem, a lemma or the like, with the steps of its statement and its proof."""

    name: str
    location: Location
    proved: bool  # whether its statement follows, by steps that are all proved
    steps: tuple[PaperStep, ...] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "location": str(self.location), "proved": self.proved, "counts": counts(self.steps)}


@dataclass(frozen=True)
class PaperResult:
    file: str
    steps: tuple[PaperStep, ...] = field(repr=False)
    lemmas: tuple[LemmaResult, ...] = field(repr=False)
    notices: tuple[tuple[Location, str], ...] = ()  # on what was not read, and could matter
    outline: Outline | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "steps": [step.to_json() for step in self.steps],
            "lemmas": [lemma.to_json() for lemma in self.lemmas],
            "notices": [{"location": str(location), "text": text} for location, text in self.notices],
        }

    def __str__(self) -> str:
        return "\n".join(describe(self))


def counts(steps: Iterable[PaperStep]) -> dict[str, int]:
    found = Counter(step.verdict for step in steps)
    return {verdict: found[verdict] for verdict in VERDICTS if found[verdict]}


def paper_status(papers: Sequence[PaperResult]) -> int:
    found = counts(step for paper in papers for step in paper.steps)
    return 1 if "suspect" in found else 3 if found.keys() & {"conditional", "unchecked"} else 0


def _tally(steps: Iterable[PaperStep]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in counts(steps).items())


def _details(step: PaperStep) -> Iterator[str]:
    yield f"show    {excerpt(step.show, _MAX_LINE)}"
    yield from [f"because {step.reason}"] * bool(step.reason)
    yield from (f"needs   {need}" for need in step.needs)
    yield from [f"repair  {step.repair}"] * bool(step.repair)
    if step.counterexample is not None:
        yield f"at      {excerpt(assignments(step.counterexample), _MAX_LINE)}"
    yield from (f"uses    {use.location}: {excerpt(use.show, _MAX_LINE)}" for use in step.uses)


def describe_step(step: PaperStep, *, verbose: bool = False, colour: bool = False) -> Iterator[str]:
    is_coloured = colour and step.verdict in _COLOURS
    verdict = f"\x1b[{_COLOURS[step.verdict]}m{step.verdict}\x1b[0m" if is_coloured else step.verdict
    yield f"{printable(str(step.location))}: {verdict}, in {printable(excerpt(step.within))}"
    yield from (f"    {printable(line)}" for line in _details(step))
    yield from (f"    taking  {printable(excerpt(text, _MAX_LINE))}" for text in step.conventions if verbose)


def describe(
    paper: PaperResult, *, verbose: bool = False, colour: bool = False, printed: Collection[PaperStep] = ()
) -> Iterator[str]:
    """The suspect and the conditional steps, or all if verbose; then a count for each lemma."""
    yield from (printable(f"{location}: note: {text}") for location, text in paper.notices)
    for step in paper.steps if verbose else (x for verdict in _COLOURS for x in paper.steps if x.verdict == verdict):
        yield from () if step in printed else describe_step(step, verbose=verbose, colour=colour)
    rows = [(f"{x.name} ({x.location})", _tally(x.steps) + "; its statement follows" * x.proved) for x in paper.lemmas]
    width = min(48, max((len(name) for name, _ in rows), default=0))
    yield from (printable(f"{name:{width}}  {tally}") for name, tally in rows)
    yield printable(f"{paper.file}: {_tally(paper.steps) or 'no display has a relation'}")
