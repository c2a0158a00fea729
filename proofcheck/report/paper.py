"""What was found in a paper: as Python values, as JSON, and as lines for the terminal."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..language.document.outline import Outline
from ..language.document.pieces import Comment
from ..language.errors import Location, excerpt
from .safe import printable
from .terminal import assignments

VERDICTS = ("proved", "conditional", "suspect", "dismissed", "assumed", "unchecked")

_COLOURS = {"suspect": 31, "conditional": 33, "dismissed": 36}
_MAX_LINE = 400
_MARKS = {"25a1": ".", "2016": "||", "27e6": "{", "27e7": "}", "27e8": "<", "27e9": ">"}


def legible(formula: str) -> str:
    """The printer escapes the marks in the name of an opaque term. A point keeps alike names apart by a tag."""
    formula = re.sub(r"(?<=\w)#\w+", "", formula)
    return re.sub(r"\\u(\w{4})", lambda found: _MARKS.get(found[1], found[0]), formula)


@dataclass(frozen=True)
class Use:
    location: Location
    show: str

    @property
    def is_comment(self) -> bool:
        """Whether it is from a comment to proofcheck, and not from the paper's text."""
        return isinstance(self.location, Comment)

    def to_json(self) -> dict[str, Any]:
        return {"location": str(self.location), "show": self.show} | ({"comment": True} if self.is_comment else {})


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
    dismissal: Use | None = None  # the comment, and the reason that it gives

    def to_json(self) -> dict[str, Any]:
        found = {key: list(value) if isinstance(value, tuple) else value for key, value in vars(self).items() if value}
        found.pop("latex", None)
        found |= {"location": str(self.location), "read": self.read}
        if self.verdict in ("proved", "conditional") or self.uses:
            found["conventions"] = list(self.conventions)
            found["uses"] = [use.to_json() for use in self.uses]
        if self.dismissal:
            found["dismissal"] = {"location": str(self.dismissal.location), "reason": self.dismissal.show}
        return found


@dataclass(frozen=True)
class LemmaResult:
    """A theorem, a lemma or the like, with the steps of its statement and its proof."""

    name: str
    location: Location
    proved: bool  # whether its statement follows, by steps that are all proved
    steps: tuple[PaperStep, ...] = field(repr=False)
    given: tuple[Location, ...] = ()  # the comments that this rests on

    def to_json(self) -> dict[str, Any]:
        found = {"name": self.name, "location": str(self.location), "proved": self.proved, "counts": counts(self.steps)}
        return found | ({"given": [*map(str, self.given)]} if self.given else {})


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

    def to_html(self) -> str:
        from .html import paper_page  # which ordinary runs need not load

        return paper_page([self])

    def __str__(self) -> str:
        return "\n".join(describe(self))


def counts(steps: Iterable[PaperStep]) -> dict[str, int]:
    found = Counter(step.verdict for step in steps)
    return {verdict: found[verdict] for verdict in VERDICTS if found[verdict]}


def paper_status(papers: Sequence[PaperResult]) -> int:
    found = counts(step for paper in papers for step in paper.steps)
    return 1 if "suspect" in found else 3 if found.keys() & {"conditional", "dismissed", "unchecked"} else 0


def _tally(steps: Iterable[PaperStep]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in counts(steps).items())


def headline(step: PaperStep) -> str:
    """All that an editor shows of it at first."""
    advice = f"try {step.repair}" if step.repair else f"it needs {', '.join(step.needs)}" if step.needs else ""
    advice = step.dismissal.show if step.dismissal else advice or step.reason * (step.verdict == "suspect")
    return f"{step.verdict}, in {excerpt(step.within)}" + f": {excerpt(advice, 2 * 80)}" * bool(advice)


def details(step: PaperStep) -> Iterator[str]:
    yield f"show    {excerpt(step.show, _MAX_LINE)}"
    yield from [f"because {step.reason}"] * bool(step.reason)
    yield from (f"needs   {need}" for need in step.needs)
    yield from [f"repair  {step.repair}"] * bool(step.repair)
    if step.counterexample is not None:
        yield f"at      {excerpt(legible(assignments(step.counterexample)), _MAX_LINE)}"
    for use in step.uses:
        yield f"uses    {use.location}: {excerpt(use.show, _MAX_LINE)}" + "  (by a comment)" * use.is_comment
    if step.dismissal:
        yield f"by      {step.dismissal.location}: {excerpt(step.dismissal.show, _MAX_LINE)}"


def describe_step(step: PaperStep, *, verbose: bool = False, colour: bool = False) -> Iterator[str]:
    is_coloured = colour and step.verdict in _COLOURS
    verdict = f"\x1b[{_COLOURS[step.verdict]}m{step.verdict}\x1b[0m" if is_coloured else step.verdict
    yield f"{printable(str(step.location))}: {verdict}{printable(headline(step).removeprefix(step.verdict))}"
    yield from (f"    {printable(line)}" for line in details(step) if verbose or not step.dismissal)
    yield from (f"    taking  {printable(excerpt(text, _MAX_LINE))}" for text in step.conventions if verbose)


def _standing(lemma: LemmaResult) -> str:
    given = f", given the comment{'s' * (len(lemma.given) > 1)} at {', '.join(map(str, lemma.given))}"
    return _tally(lemma.steps) + "; its statement follows" * lemma.proved + given * bool(lemma.given)


def describe(
    paper: PaperResult, *, verbose: bool = False, colour: bool = False, printed: Collection[PaperStep] = ()
) -> Iterator[str]:
    """The alarms and the steps that a comment assumes, or all if verbose; then a count for each lemma."""
    yield from (printable(f"{location}: note: {text}") for location, text in paper.notices)
    shown = [step for verdict in _COLOURS for step in paper.steps if step.verdict == verdict]
    shown += [step for step in paper.steps if step.verdict == "assumed" and step.uses]
    for step in paper.steps if verbose else shown:
        yield from () if step in printed else describe_step(step, verbose=verbose, colour=colour)
    rows = [(f"{x.name} ({x.location})", _standing(x)) for x in paper.lemmas]
    width = min(48, max((len(name) for name, _ in rows), default=0))
    yield from (printable(f"{name:{width}}  {tally}") for name, tally in rows)
    yield printable(f"{paper.file}: {_tally(paper.steps) or 'no display has a relation'}")
