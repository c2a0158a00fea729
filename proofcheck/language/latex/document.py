"""An author's .tex file: the statements that its labels stand for, and its macros."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from ..errors import InputError
from .chains import Chain, Row, chains, check_ranges, conjunction
from .layout import Layout
from .macros import expand
from .pieces import pieces, written
from .scanner import DISPLAYS, Environment, Scanner

__all__ = ["Display", "Document", "Row"]


@dataclass(frozen=True)
class Display:
    links: tuple[Row, ...]  # each link of a chain, or each separate statement
    whole: Row  # the relation between the ends of a chain, or the conjunction of separate statements


class Document:
    def __init__(self, path: Path) -> None:
        self._path, self._scanner = path, Scanner(path)

    def display(self, label: str) -> Display:
        """The statement on the labelled row. Of a chain, that is all links up to and including the row."""
        label = label.strip()
        environment = self._environment(label)
        layout = Layout(environment)
        found = chains(layout.lines)
        if not found or label not in layout.labels:
            raise InputError(f"the label `{label}` is not on a formula", self._scanner.labels[label][0][0])
        selected, last_number = _selection(layout, found, label)
        for chain in selected:
            check_ranges(chain, found)
        read = [chain.read(last_number) for chain in selected]
        return Display(tuple(link for links, _ in read for link in links), conjunction([whole for _, whole in read]))

    def expanded(self, statement: str) -> str:
        """A statement from a claim file, with the document's macros written out."""
        parts = list(pieces(statement, str(self._path)))
        macros = self._scanner.constant_macros
        # The reader of statements refuses a %, which here would hide the rest, and explains stray escapes.
        if "%" in statement or not any(part.text in macros for part in parts):
            return statement
        try:
            return written(expand(parts, macros))
        except InputError as error:
            raise InputError(error.cause) from None  # its place is in the claim file

    def _environment(self, label: str) -> Environment:
        match self._scanner.labels.get(label, []):
            case []:
                close = get_close_matches(label, self._scanner.labels, n=1)
                raise InputError(
                    f"{self._path} has no label `{label}`" + "".join(f"; did you mean `{x}`?" for x in close)
                )
            case [(location, None)]:
                raise InputError(f"`{label}` is not the label of a display ({', '.join(DISPLAYS)})", location)
            case [(_, Environment() as environment)]:
                if not environment.is_closed:
                    raise InputError(f"this `{environment.name}` never ends", environment.start.location)
                return environment
            case places:
                raise InputError(f"the label `{label}` is already used at {places[0][0]}", places[1][0])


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
