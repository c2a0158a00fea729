"""A .tex file as TeX sees it: commands and single characters, each with its line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError, Location

_PIECE = re.compile(
    r"""(?P<hidden>%.*\n?[ \t]*
        |\\begin\s*\{(?P<environment>comment|[vV]erbatim\*?|lstlisting|minted|filecontents\*?)\}
            (?s:.*?)(?:\\end\s*\{(?P=environment)\}|\Z)
        |\\verb\*?(?P<fence>[^A-Za-z\s*]).*?(?P=fence)
        |(?<!\\def)\\(?:url|href)\{[^{}\n]*\})
    |(?P<space>\s+)
    |(?P<wide>\\\s)
    |\\[A-Za-z@]+|\\.|.""",
    re.VERBOSE,
)


class Piece(NamedTuple):
    text: str
    location: Location
    depth: int = 0  # how many macros deep it was produced
    is_original: bool = False  # a command that \let saved from later redefinition

    def saying(self, text: str) -> "Piece":
        return Piece(text, self.location, self.depth)

    def braced(self, inside: Iterable["Piece"]) -> list["Piece"]:
        return [self.saying("{"), *inside, self.saying("}")]


def pieces(text: str, file: str) -> Iterator[Piece]:
    """Without comments and verbatim text."""
    line, location = 1, Location(file, 1)
    for found in _PIECE.finditer(text):
        if found["hidden"] is None:
            yield Piece(" " if found["space"] else "\\ " if found["wide"] else found[0], location)
        if "\n" in found[0]:
            line += found[0].count("\n")
            location = Location(file, line)


def written(parts: Iterable[Piece]) -> str:
    texts: list[str] = []
    for text in (part.text for part in parts):
        last = texts[-1] if texts else " "
        if last[0] == "\\" and last[-1].isalpha() and text[0].isalpha():
            texts.append(" ")
        if not text == last == " ":
            texts.append(text)
    return "".join(texts)


def visible(parts: Iterable[Piece]) -> list[Piece]:
    return [part for part in parts if part.text != " "]


class Stream:
    """Pieces to be read, in front of which a macro can put its definition."""

    def __init__(self, parts: Iterable[Piece]) -> None:
        self._rest = list(parts)[::-1]

    def __iter__(self) -> Iterator[Piece]:
        while self._rest:
            yield self._rest.pop()

    def push(self, parts: Sequence[Piece]) -> None:
        self._rest += reversed(parts)

    def peek(self, *, past_spaces: bool = True) -> str:
        return next((part.text for part in self.ahead() if part.text != " " or not past_spaces), "")

    def ahead(self) -> Iterator[Piece]:
        """What is yet to be read, without reading it."""
        return reversed(self._rest)

    def take(self, text: str) -> bool:
        """Pass over `text` if it comes next."""
        return self.peek() == text and any(part.text == text for part in self)

    def token(self, command: Piece) -> Piece:
        for part in self:
            if part.text != " ":
                return part
        raise InputError(f"`{command.text}` lacks an argument", command.location)

    def argument(self, command: Piece) -> list[Piece]:
        if self.peek() in ("}", "&"):
            raise InputError(f"`{command.text}` lacks an argument", command.location)
        first = self.token(command)
        return self.until("}", first) if first.text == "{" else [first]

    def optional(self, command: Piece) -> list[Piece] | None:
        return self.until("]", command) if self.take("[") else None

    def name(self, command: Piece) -> str:
        return written(self.argument(command)).strip()

    def until(self, end: str, start: Piece) -> list[Piece]:
        """Up to the next `end` outside braces."""
        inside: list[Piece] = []
        depth = 0
        for part in self:
            if depth == 0 and part.text == end:
                return inside
            depth += (part.text == "{") - (part.text == "}")
            inside.append(part)
        raise InputError(f"the `{start.text}` here is never followed by its `{end}`", start.location)
