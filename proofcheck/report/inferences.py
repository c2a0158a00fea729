"""How a paper's symbols and assumptions were read: as Python values, as JSON, and as lines for the terminal."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..language.errors import Location, excerpt
from .safe import printable

_MAX_LINE = 400


@dataclass(frozen=True)
class SymbolReading:
    name: str  # as steps show it, with a dot for each index
    location: Location  # of the first relation that has it
    kind: str  # in most of the paper
    random: bool
    positive: bool  # by convention
    other_kinds: dict[str, tuple[str, ...]]  # each with the results and sections where it is that
    comments: tuple[Location, ...]  # that correct it

    def __str__(self) -> str:
        said = ", ".join(["random " * self.random + self.kind, *["positive"] * self.positive])
        said += "".join(f"; {kind} in {excerpt(', '.join(parts))}" for kind, parts in self.other_kinds.items())
        said += f"; by the comment at {', '.join(map(str, self.comments))}" * bool(self.comments)
        return printable(f"{self.location}: {self.name}: {said}")


@dataclass(frozen=True)
class FactReading:
    location: Location
    role: str  # such as "assumption" or "definition"
    scope: str  # the results that have it
    show: str
    reason: str = ""  # why it is not used

    def __str__(self) -> str:
        said = f"not used, as {self.reason}" if self.reason else excerpt(self.show, _MAX_LINE)
        return printable(f"{self.location}: {self.role}{f', for {excerpt(self.scope)}' * bool(self.scope)}: {said}")


@dataclass(frozen=True)
class PaperReading:
    file: str
    symbols: tuple[SymbolReading, ...] = field(repr=False)
    facts: tuple[FactReading, ...] = field(repr=False)
    notices: tuple[tuple[Location, str], ...] = ()

    def to_json(self) -> dict[str, Any]:
        notices = [{"location": location, "text": text} for location, text in self.notices]
        text = json.dumps(
            vars(self) | {"notices": notices}, default=lambda x: str(x) if isinstance(x, Location) else vars(x)
        )
        return dict(json.loads(text))

    def _lines(self) -> Iterator[str]:
        yield from (printable(f"{location}: note: {text}") for location, text in self.notices)
        yield from map(str, (*self.symbols, *self.facts))
        yield printable(f"{self.file}: {len(self.symbols)} symbols, {sum(not x.reason for x in self.facts)} facts")

    def __str__(self) -> str:
        return "\n".join(self._lines())
