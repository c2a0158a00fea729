"""A .tex file as TeX sees it: commands and single characters, each with its line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import InputError, Location

_STRETCH = re.compile(
    r"""(?P<plain>(?:[^\\%\n]++|\\def\\(?:url|href)|\\(?!begin|verb|url|href).)++)
    |(?P<hidden>%.*(?:\n[ \t]*+(?!\n))?
        |\\begin\s*\{(?P<environment>comment|[vV]erbatim\*?|lstlisting|minted|filecontents\*?)\}
            (?s:.*?)(?:\\end\s*\{(?P=environment)\}|\Z)
        |\\verb\*?(?P<fence>[^A-Za-z\s*]).{0,500}?(?P=fence)
        |\\(?:url|href)\{[^{}\n]*\})
    |(?P<paragraph>\n[ \t]*\n\s*)
    |\n[ \t]*|\\[A-Za-z@]+|\\\n?""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"\\[A-Za-z@]+|\\.|.")
_SPACES = re.compile(r"\s+")
_ADDRESSED = re.compile(r"%++\s*+proof[- ]?check(?:\s*+:|(?=\s++(?:assume|dismiss|\$)))(.*)", re.IGNORECASE)

FAULT = "\0"  # stands where something could not be read, and is followed by the cause
UNDECODED = "\N{REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class Comment(Location):
    """The place of a comment to proofcheck. As a location, it shows that a fact is not the paper's own."""

    text: str = ""
    about: Location | None = None  # a line of the paper, or else all of it

    @property
    def is_dismissal(self) -> bool:
        return re.match(r"dismiss\b", self.text, re.IGNORECASE) is not None


class Piece(NamedTuple):
    text: str
    location: Location
    depth: int = 0  # how many macros deep it was produced
    is_original: bool = False  # a command that \let saved from later redefinition
    inside: Sequence["Piece"] = ()  # the body of a display, the words of a \text, or the note on a relation

    def saying(self, text: str, inside: Sequence["Piece"] = ()) -> "Piece":
        return Piece(text, self.location, self.depth, False, inside)

    def braced(self, inside: Iterable["Piece"]) -> list["Piece"]:
        return [self.saying("{"), *inside, self.saying("}")]

    def fault(self, cause: str) -> "Piece":
        return self.saying(FAULT + cause)


def pieces(text: str, file: str) -> list[Piece]:
    """Without comments and verbatim text. An empty line is a \\par, and a comment to proofcheck a space."""
    line, location, new = 1, Location(file, 1), tuple.__new__  # which is twice as fast as Piece(...)
    parts: list[Piece] = []
    for found in _STRETCH.finditer(text.replace(FAULT, UNDECODED)):
        stretch = found[0]
        if found["paragraph"]:
            parts.append(Piece(r"\par", location))
        elif found["hidden"] is None:
            parts += [new(Piece, (x, location, 0, False, ())) for x in _TOKEN.findall(_SPACES.sub(" ", stretch))]
        elif addressed := _ADDRESSED.match(stretch.partition("\n")[0]):
            parts.append(Piece(" ", Comment(file, line, addressed[1].strip())))
        if "\n" in stretch:
            line += stretch.count("\n")
            location = Location(file, line)
    return parts


def written(parts: Iterable[Piece]) -> str:
    texts: list[str] = []
    last = " "
    for part in parts:
        text = part.text
        if last[0] == "\\" and last[-1].isalpha() and text[0].isalpha():
            texts.append(" ")
        if not text == last == " " and text[0] != FAULT:
            texts.append(last := text)
    return "".join(texts)


def visible(parts: Iterable[Piece]) -> list[Piece]:
    return [part for part in parts if part.text != " "]


def first_fault(parts: Iterable[Piece]) -> InputError | None:
    for part in parts:
        if part.text[0] == FAULT:
            return InputError(part.text[1:], part.location)
        if part.text == UNDECODED:
            return InputError("a character here is not UTF-8; save the file as UTF-8", part.location)
        if part.inside and (error := first_fault(part.inside)):
            return error
    return None


def environment_name(part: Piece) -> str:
    """Once macros are expanded, \\begin{name} is one piece, and so is \\end{name}."""
    return part.text.partition("{")[2][:-1] if part.text.startswith((r"\begin{", r"\end{")) else ""


class Stream:
    """Pieces to be read, in front of which a macro can put its definition."""

    def __init__(self, parts: Iterable[Piece]) -> None:
        self._rest = list(parts)[::-1]
        self.searched = 0  # pieces that were looked through in vain

    def __iter__(self) -> Iterator[Piece]:
        rest = self._rest
        while rest:
            yield rest.pop()

    def __len__(self) -> int:
        return len(self._rest)

    def push(self, parts: Sequence[Piece]) -> None:
        self._rest += reversed(parts)

    def peek(self, *, past_spaces: bool = True) -> str:
        for part in reversed(self._rest):
            if part.text != " " or not past_spaces:
                return part.text
        return ""

    def ahead(self) -> Iterator[Piece]:
        """What is yet to be read, without reading it."""
        return reversed(self._rest)

    def read(self, count: int) -> list[Piece]:
        start = max(len(self._rest) - count, 0)
        parts = self._rest[start:][::-1]
        del self._rest[start:]
        return parts

    def take(self, text: str) -> bool:
        """Pass over `text` if it comes next."""
        return self.peek() == text and any(part.text == text for part in self)

    def token(self, command: Piece) -> Piece:
        while self._rest:
            if (part := self._rest.pop()).text != " ":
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

    def until(self, end: str, start: Piece, opening: str = "{") -> list[Piece]:
        """Up to the next `end` outside braces that closes no other `opening`. If there is none, nothing is read."""
        depth = count = nested = 0
        for count, part in enumerate(reversed(self._rest)):
            text = part.text
            if text == end and depth == 0:
                if not nested:
                    return self.read(count + 1)[:-1]
                nested -= 1
            elif text == "{":
                depth += 1
            elif text == "}" and (depth := depth - 1) < 0:
                break
            elif text == opening and depth == 0:
                nested += 1
        self.searched += count
        raise InputError(f"the `{start.text}` here is never followed by its `{end}`", start.location)
