"""A paper as its page shows it: the outline, with each step at the line that states it."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, dropwhile

from ...language.document.outline import Block, Brace, Break, Chain, Display, Heading, Inline, Item, Label, Word
from ...language.errors import Location
from ..paper import PaperResult, PaperStep
from .prose import Prose

WORST_FIRST = ("suspect", "conditional", "dismissed", "unchecked", "proved", "assumed")

_ALWAYS_SHOWN = ("result", "assumption", "definition", "algorithm", "proof")
_STOPS = tuple(map(Word, ".,;"))


@dataclass(eq=False)
class Text:
    items: list[Item]
    is_item: bool = False
    starts_paragraph: bool = False
    anchor: str = ""


@dataclass(eq=False)
class Line:
    """One relation of a display, or a formula of the text that is a step."""

    location: Location
    right: str  # with its sign
    steps: list[PaperStep] = field(default_factory=list)
    left: str = ""  # the side that starts its chain
    starts_chain: bool = True
    lead: Sequence[Item] = ()
    notes: Sequence[Item] = ()
    braces: Sequence[Brace] = ()
    anchor: str = ""

    @property
    def latex(self) -> str:
        """With the side before it, wherever that stands."""
        return self.steps[0].latex

    @property
    def verdict(self) -> str:
        found = {step.verdict for step in self.steps}
        return next((verdict for verdict in WORST_FIRST if verdict in found), "")


@dataclass(eq=False)
class Section:
    """A heading, or a block with what it holds."""

    head: Block | Heading
    body: list[Part] = field(default_factory=list)
    anchor: str = ""

    @property
    def name(self) -> str:
        return self.head.full_name if isinstance(self.head, Block) else ""


Part = Text | Line | Section | None  # None stands where text is left out


def _needs_line(step: PaperStep) -> bool:
    """A range or a definition can stay in its sentence, unless it is a comment that assumes it."""
    return step.verdict != "assumed" or bool(step.uses)


def _places(part: Part) -> list[Location]:
    match part:
        case Text(items):
            return [item.location for item in items if isinstance(item, Inline)]
        case Line():
            return [part.location, *(brace.location for brace in part.braces)]
        case Section(head):
            return [head.location]
    return []


def _walk(parts: Iterable[Part]) -> Iterator[Text | Line | Section]:
    for part in filter(None, parts):
        yield part
        yield from _walk(part.body) if isinstance(part, Section) else ()


class Manuscript:
    """`prefix` keeps its anchors apart from those of other papers on the page."""

    def __init__(self, paper: PaperResult, prefix: str) -> None:
        self.paper, self.prefix = paper, prefix
        items = paper.outline.items if paper.outline else ()
        self._files = [str(file) for file in paper.outline.files] if paper.outline else [paper.file]
        self._folder = os.path.dirname(self._files[0]) or os.curdir
        self.name = os.path.basename(paper.file)
        self.prose = Prose(items)
        self._used = {use.location for step in paper.steps for use in step.uses if not use.is_comment}
        self._unplaced: dict[Location, list[PaperStep]] = defaultdict(list)
        for step in paper.steps:
            self._unplaced[step.location].append(step)
        self.parts = self._abridged(items)
        others = (step for step in chain(*self._unplaced.values()) if _needs_line(step))
        self.others = [Line(step.location, step.latex, [step]) for step in others]  # such as those of a title
        shown = list(_walk([*self.parts, *self.others]))
        self.lines = [part for part in shown if isinstance(part, Line)]
        self._line_numbers: dict[str, list[int]] = defaultdict(list)
        for number, part in enumerate(shown, 1):
            part.anchor = f"{prefix}-{number}"
        for part in sorted(shown, key=lambda part: not isinstance(part, Line)):
            for place in _places(part):
                self.prose.anchors.setdefault(place, part.anchor)
        for place in sorted(self.prose.anchors, key=lambda place: place.line or 0):
            self._line_numbers[place.file].append(place.line or 0)
        self._sections = {part.head.location: part for part in reversed(shown) if isinstance(part, Section)}

    def anchor(self, place: Location) -> str:
        """Of what stands on that line, or else on the last one before it."""
        numbers = self._line_numbers[place.file]
        count = bisect_right(numbers, place.line or 0)
        return self.prose.anchors[Location(place.file, numbers[count - 1])] if count else ""

    def file(self, place: Location) -> str:
        """From the folder of the main file, so that the page does not say where its author keeps the paper."""
        return os.path.relpath(place.file, self._folder)

    def short(self, place: Location) -> str:
        return str(Location(self.file(place), place.line))

    def sentence(self, text: str) -> str:
        """With the files that it names made short."""
        for file in self._files:
            text = text.replace(str(Location(file)), self.file(Location(file)))
        return text

    def heading(self, place: Location) -> str:
        """The anchor of the block that begins there."""
        return self._sections[place].anchor if place in self._sections else self.anchor(place)

    def _abridged(self, items: Sequence[Item]) -> list[Part]:
        """Outside results and proofs, a paragraph is shown if it has a step, or something that a step uses."""
        kept: list[Part] = []
        headings: list[Heading] = []  # that await something to stand over
        proving: Heading | None = None
        for paragraph in _paragraphs(items):
            if isinstance(heading := paragraph[0], Heading):
                headings = [*(x for x in headings if x.level < heading.level), heading]
                if proving is None or heading.level <= proving.level:
                    proving = heading if Word("Proof") in heading.title else None
                continue
            parts = list(self._parts(paragraph))
            if proving or any(map(self._matters, _walk(parts))):
                kept += [*map(Section, headings), *parts]
                headings = []
            elif parts and kept and kept[-1] is not None and not headings:
                kept.append(None)
        return kept

    def _matters(self, part: Part) -> bool:
        if isinstance(part, Section) and isinstance(part.head, Block) and part.head.role in _ALWAYS_SHOWN:
            return True
        return (isinstance(part, Line) and bool(part.steps)) or not self._used.isdisjoint(_places(part))

    def _parts(self, items: Sequence[Item]) -> Iterator[Part]:
        parts: list[Part] = []
        text = Text([], starts_paragraph=True)
        for item in items:
            match item:
                case Break():
                    found: list[Part] = []
                case Heading():
                    found = [Section(item)]
                case Block() if item.name != "Footnote":
                    found = [Section(item, list(self._parts(item.body)))]
                case Display():
                    found = list(self._display(item))
                case Inline() if line := self._inline(item):
                    found = [line]
                case Label():
                    continue
                case _:
                    is_stop = item in _STOPS and not text.items and parts and isinstance(parts[-1], Line)
                    text.items += [] if is_stop else [item]
                    continue
            parts += [*[text] * bool(text.items), *found]
            text = Text([], item == Break("item"), item == Break("paragraph"))
        yield from [*parts, *[text] * bool(text.items)]

    def _inline(self, formula: Inline) -> Line | None:
        steps = self._unplaced[formula.location]
        own = [step for step in steps if step.latex == formula.latex]
        if not any(map(_needs_line, own)):
            return None
        steps[:] = (step for step in steps if step.latex != formula.latex)
        return Line(formula.location, formula.latex, own)

    def _display(self, display: Display) -> Iterator[Line]:
        lines = [line for each in display.chains for line in self._chain(each, display.location)]
        for line in lines[-1:]:
            line.braces = display.braces
        for line in lines:
            yield line
            asides = (item for item in (*line.lead, *line.notes) if isinstance(item, Inline))
            yield from filter(None, map(self._inline, asides))

    def _chain(self, each: Chain, start: Location) -> Iterator[Line]:
        words = [*dropwhile(_STOPS.__contains__, each.lead)]
        if not each.relations:
            yield Line(start, each.sides[0].latex, lead=words, notes=each.after)
        for index, relation in enumerate(each.relations):
            left, right = each.sides[index].latex, f"{relation.sign} {each.sides[index + 1].latex}"
            steps = self._unplaced[relation.location]
            # A display that starts with a relation takes its left side from the one before.
            fitting = (x for x in steps if x.latex == f"{left} {right}" or (not left and x.latex.endswith(right)))
            own = [steps.pop(steps.index(step))] if (step := next(fitting, None)) else []
            lead, notes = () if index else words, (*relation.above, *relation.after)
            yield Line(relation.location, right, own, each.sides[0].latex, not index, lead, notes)


def _paragraphs(items: Sequence[Item]) -> Iterator[list[Item]]:
    """A heading and a block are each one of their own."""
    paragraph: list[Item] = []
    for item in items:
        is_apart = isinstance(item, Heading) or (isinstance(item, Block) and item.name != "Footnote")
        if is_apart or item == Break("paragraph"):
            yield from filter(None, (paragraph, [item] * is_apart))
            paragraph = []
        else:
            paragraph.append(item)
    yield from filter(None, [paragraph])
