"""An author's .tex file: the statements that its labels and lines stand for, and its macros."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from ..errors import InputError, Location
from .chains import Chain, Row, chains, check_ranges, checked, conjunction
from .environments import DISPLAYS
from .expander import expand
from .layout import Layout
from .pieces import Piece, pieces, written
from .project import Project
from .scanner import Scanner
from .typesetter import Environment

__all__ = ["Display", "Document", "Row", "pasted"]

_ENCLOSED = re.compile(rf"\\begin\{{(?P<name>(?:{'|'.join(DISPLAYS)})\*?)\}}(?P<body>.*)\\end\{{\1\}}", re.DOTALL)


@dataclass(frozen=True)
class Display:
    links: tuple[Row, ...]  # each link of a chain, or each separate statement
    whole: Row  # what they say together


class Document:
    def __init__(self, path: Path) -> None:
        self._path, self._scanner = path, Scanner(Project(path))
        for problem in self._scanner.problems:
            raise problem
        self.macros = self._scanner.constant_macros

    def display(self, label: str) -> Display:
        """The statement on the labelled row. Of a chain, that is all links up to and including the row."""
        label = label.strip()
        layout = _layout(self._environment(label))
        found = chains(layout.lines)
        if not found or label not in layout.labels:
            raise InputError(f"the label `{label}` is not on a formula", self._scanner.labels[label][0][0])
        selected, last_number = _selection(layout, found, label)
        return _together([_read(chain, found, chain.up_to_row(last_number)) for chain in selected])

    def lines(self, name: str, first: int, last: int) -> Display:
        """The links whose relations are on these lines, or all of a display that begins on the only one."""
        file, read = self._file(name), []
        for environment in self._scanner.displays:
            if environment.start.location.file != file or not environment.overlaps(first, last):
                continue
            is_whole = first == last == environment.start.location.line
            found = chains(_layout(environment).lines, asserts_rows=True)
            for chain in found:
                if span := range(len(chain.parts)) if is_whole else chain.on_lines(first, last):
                    read.append(_read(chain, found, span))
        if not read:
            raise InputError(f"no display has a relation here{self._next_display(Location(file, first))}")
        return Display(tuple(link for links, _ in read for link in links), read[-1][1])

    def expanded(self, statement: str) -> str:
        """A statement from a claim file, with the document's macros written out."""
        parts = pieces(statement, str(self._path))
        # The reader of statements refuses a %, which here would hide the rest, and explains stray escapes.
        if "%" in statement or not any(part.text in self.macros for part in parts):
            return statement
        try:
            return written(expand(parts, self.macros))
        except InputError as error:
            raise InputError(error.cause) from None  # its place is in the claim file

    def _file(self, name: str) -> str:
        """The file of the document whose path ends so."""
        exact = [file for file in self._scanner.files if file == self._path.parent / name]
        wanted = Path(name).parts
        match exact or [file for file in self._scanner.files if file.parts[-len(wanted) :] == wanted]:
            case []:
                raise InputError(f"{self._path} does not load a file `{name}`")
            case [file]:
                return str(file)
            case [first, second, *_] if first != second:
                raise InputError(f"`{name}` could be {first} or {second}; add its folder")
        raise InputError(f"`{name}` is loaded twice, so its lines could have two meanings")

    def _next_display(self, place: Location) -> str:
        starts = (environment.start.location for environment in self._scanner.displays)
        later = (start for start in starts if start.file == place.file and (start.line or 0) >= (place.line or 0))
        start = next(later, None)
        return f'; for the next display, write "{Path(start.file).name}:{start.line}"' if start else ""

    def _environment(self, label: str) -> Environment:
        match self._scanner.labels.get(label, []):
            case []:
                close = get_close_matches(label, self._scanner.labels, n=1)
                raise InputError(
                    f"{self._path} has no label `{label}`" + "".join(f"; did you mean `{x}`?" for x in close)
                )
            case [(location, None)]:
                raise InputError(f"`{label}` is not the label of a display{self._next_display(location)}", location)
            case [(_, Environment() as environment)]:
                return environment
            case places:
                raise InputError(f"the label `{label}` is already used at {places[0][0]}", places[1][0])


def pasted(text: str, location: Location, document: Document | None) -> Display:
    """All of a display that stands in the claim file itself."""
    enclosed = _ENCLOSED.fullmatch(text)
    name, body = enclosed.groups() if enclosed else ("displaymath", text)
    parts = [part._replace(location=location) for part in pieces(body, location.file)]
    macros = document.macros if document else {}
    found = chains(checked(name, expand(parts, macros), Piece(r"\begin", location)).lines)
    if not found:
        raise InputError("the statement is empty")
    return _together([_read(chain, found, range(len(chain.parts))) for chain in found])


def _layout(environment: Environment) -> Layout:
    return checked(environment.name, environment.body, environment.start)


def _read(chain: Chain, neighbours: list[Chain], span: range) -> tuple[list[Row], Row]:
    check_ranges(chain, neighbours)
    return chain.read(span)


def _together(read: list[tuple[list[Row], Row]]) -> Display:
    return Display(tuple(link for links, _ in read for link in links), conjunction([whole for _, whole in read]))


def _selection(layout: Layout, found: list[Chain], label: str) -> tuple[list[Chain], int]:
    """The statements that a label stands for, and the last row of them."""
    first = last = layout.labels[label]
    while last in layout.unnumbered:  # as in LaTeX, the label goes to the next number
        last += 1
    selected = [chain for chain in found if any(first <= number <= last for number in chain.numbers)]
    # A row that holds only a reason or a range belongs to the statement above it.
    selected = selected or [chain for chain in found if min(chain.numbers) < first][-1:] or found[:1]
    if label == layout.heading and sum(number in selected[-1].numbers for number in layout.labels.values()) <= 1:
        last = max(last, *selected[-1].numbers)
    return selected, last
