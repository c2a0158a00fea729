"""A paper as it is typeset, in reading order. Macros are written out, and nothing has a meaning yet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..errors import Location
from .pieces import Comment

Role = Literal[
    "result",  # a theorem, lemma, proposition, corollary, claim or fact
    "assumption",
    "definition",
    "proof",
    "algorithm",
    "branch",  # of an `if` in an algorithm
    "remark",  # also an example, a conjecture, a question, or a theorem-like environment of no known kind
    "list",
    "aside",  # the abstract, a footnote, a figure or a table
]

_SIGNS = {r"\forall": "∀", r"\exists": "∃", r"\implies": "⟹", r"\iff": "⟺"}


@dataclass(frozen=True)
class Word:
    r"""A word, a number or one punctuation mark. In a display also `\forall`, `\exists`, `\iff` or `\implies`."""

    text: str

    @property
    def shown(self) -> str:
        return _SIGNS.get(self.text, self.text)


@dataclass(frozen=True)
class Inline:
    """A formula in running text, or among the words of a display."""

    latex: str
    location: Location
    fault: str | None = None  # why its text cannot be relied on


@dataclass(frozen=True)
class Reference:
    labels: tuple[str, ...]
    is_span: bool = False  # from the first label to the second


@dataclass(frozen=True)
class Citation:
    """Of another work."""


@dataclass(frozen=True)
class Label:
    """Outside a display."""

    name: str


@dataclass(frozen=True)
class Break:
    kind: Literal["paragraph", "item", "line"]  # a line is one of an algorithm


@dataclass(frozen=True)
class Heading:
    level: int  # 0 for a chapter, 1 for a section, and so on to 4 for a paragraph
    title: tuple[Item, ...]
    location: Location
    is_in_appendix: bool = False


@dataclass(frozen=True)
class Block:
    role: Role
    name: str  # as it is printed, such as "Lemma"
    number: str  # such as "3.2"; empty if it has none
    title: tuple[Item, ...]
    body: tuple[Item, ...]
    location: Location
    end: Location | None = field(default=None, compare=False)

    @property
    def full_name(self) -> str:
        return f"{self.name} {self.number}".strip()


@dataclass(frozen=True)
class Relation:
    sign: str  # in LaTeX, and ":=" or "=:" for every way of writing "is by definition"
    location: Location
    above: tuple[Item, ...] = ()  # what is set over or under the sign
    after: tuple[Item, ...] = ()  # the reasons, ranges, conditions and tags on the rows of its right side
    labels: tuple[str, ...] = ()  # of those rows


@dataclass(frozen=True)
class Side:
    latex: str  # without layout; empty where a display starts with a relation
    fault: str | None = None  # why its text cannot be relied on


@dataclass(frozen=True)
class Chain:
    """Sides with a relation between each two. A formula with no relation is one side."""

    sides: tuple[Side, ...]
    relations: tuple[Relation, ...]
    lead: tuple[Item, ...] = ()  # what stands between it and the chain before, or the start of the display
    starts_row: bool = True
    after: tuple[Item, ...] = ()  # what follows a formula that has no relation


@dataclass(frozen=True)
class Brace:
    r"""A part of a formula with a note, as in \underbrace{part}_{note}."""

    part: str
    note: str
    location: Location


@dataclass(frozen=True)
class Display:
    chains: tuple[Chain, ...]
    location: Location
    labels: tuple[str, ...] = ()  # all that it holds
    braces: tuple[Brace, ...] = ()
    ends_sentence: bool = False


Item = Word | Inline | Reference | Citation | Label | Break | Heading | Block | Display


def blocks(items: Iterable[Item]) -> Iterator[Block]:
    """Each before those that it holds."""
    for item in items:
        if isinstance(item, Block):
            yield item
            yield from blocks(item.body)


@dataclass(frozen=True)
class Outline:
    items: tuple[Item, ...]
    files: tuple[Path, ...]  # that were read, as the locations name them
    notices: tuple[tuple[Location, str], ...] = ()  # on what was not read, and could matter
    comments: Mapping[Comment, tuple[Item, ...]] = field(default_factory=dict)  # to proofcheck, each with its words
    displays: tuple[tuple[Location, Location], ...] = ()  # where each begins and ends
    loaded_at: Mapping[str, Location] = field(default_factory=dict)  # by file
    start: Location | None = None  # of the document, after its preamble
