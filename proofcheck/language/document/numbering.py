"""The theorem-like environments that a paper declares, and the numbers that they and its sections are printed with."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from .environments import role_of
from .outline import Role
from .pieces import Piece, Stream, written

LEVELS = ("chapter", "section", "subsection", "subsubsection", "paragraph")
_REFERENCE = re.compile(r"\\[a-zA-Z]*ref\*?\{([^{}]*)\}")
COMMANDS = (
    *(r"\newtheorem", r"\spnewtheorem", r"\declaretheorem", r"\newmdtheoremenv", r"\newtcbtheorem", r"\newsiamthm"),
    *(r"\newsiamremark", r"\renewtheorem", r"\newshadedtheorem", r"\newaliascnt", r"\numberwithin", r"\counterwithin"),
    *(r"\setcounter", r"\addtocounter", r"\stepcounter", r"\refstepcounter"),
)


@dataclass(frozen=True)
class Theorem:
    role: Role
    name: str
    counter: str | None = None
    has_title_and_label: bool = False  # as two arguments
    restates: tuple[str, ...] = ()  # the labels that its name refers to


class Numbering:
    def __init__(self, macros: Container[str]) -> None:
        self.theorems: dict[str, Theorem] = {}
        self.is_in_appendix = False
        self._macros = macros
        self._counts: Counter[str] = Counter()
        self._unknown: set[str] = set()
        self._within = {"subsection": "section", "subsubsection": "subsection"}
        self._aliases: dict[str, str] = {}
        self._lettered = ""

    def command(self, piece: Piece, stream: Stream) -> None:
        is_starred, options = stream.take("*"), written(stream.optional(piece) or ())
        name = stream.name(piece)
        if piece.text == r"\newaliascnt":
            self._aliases[name] = stream.name(piece)
        elif piece.text.endswith("within"):
            self._within[name] = stream.name(piece)
        elif piece.text.endswith("stepcounter"):
            self.step(name)
        elif piece.text.endswith("counter"):
            if re.fullmatch(r"-?[0-9]{1,6}", value := stream.name(piece)):
                self._counts[name] = int(value) + self._counts[name] * (piece.text == r"\addtocounter")
            else:
                self._unknown.add(name)
        elif piece.text == r"\declaretheorem":
            options += "," + written(stream.optional(piece) or ())
            keys = {key: value.strip(" {}") for key, value in re.findall(r"(\w+) ?=([^,]*)", options)}
            title, shared, within = (
                next((keys[key] for key in group if key in keys), "")
                for group in (
                    ("name", "title", "heading"),
                    ("sibling", "numberlike", "sharenumber"),
                    ("parent", "within", "numberwithin"),
                )
            )
            self._declare(name, title or name.capitalize(), None if "numbered" in keys else shared or name, within)
        else:
            shared, title = written(stream.optional(piece) or ()).strip(), stream.name(piece)
            within = written(stream.optional(piece) or ()).strip()
            is_counted = not is_starred and "siam" not in piece.text and "tcb" not in piece.text
            self._declare(name, title, (shared or name) if is_counted else None, within, "tcb" in piece.text)

    def _declare(self, name: str, title: str, counter: str | None, within: str, has_arguments: bool = False) -> None:
        labels = tuple(_REFERENCE.findall(title))
        title = _REFERENCE.sub("", title)
        title = " ".join(re.sub(r"\\[a-zA-Z]+|\\.|[{}]", "", title.replace("~", " ")).split())
        words = (title, *title.split(), name)
        role = next((role for word in words if (role := role_of(word)) not in (None, "list", "aside")), None)
        self.theorems[name] = Theorem(role or "remark", title or name.capitalize(), counter, has_arguments, labels)
        if within:
            self._within[name] = within

    def start_appendix(self) -> None:
        self.is_in_appendix, self._lettered = True, "chapter" if self._counts["chapter"] else "section"
        self._counts[self._lettered] = 0

    def step(self, counter: str) -> str:
        """The next number, or nothing if it cannot be told."""
        counter = self._aliases.get(counter, counter)
        if counter == "chapter":
            self._within["section"] = "chapter"
        self._counts[counter] += 1
        for inner in self._within:
            if counter in self._path(inner)[:-1]:
                self._counts[inner] = 0
        path = self._path(counter)
        is_ours = counter in LEVELS or counter == "algorithm" or counter in self.theorems
        if not is_ours or any(name in self._unknown or rf"\the{name}" in self._macros for name in path):
            return ""
        counts = ((name, self._counts[name]) for name in path)
        return ".".join(chr(64 + n) if name == self._lettered and 0 < n < 27 else str(n) for name, n in counts)

    def _path(self, counter: str) -> list[str]:
        path = [counter]
        while (outer := self._within.get(path[0])) and len(path) < len(LEVELS) + 1:
            path.insert(0, outer)
        return path
