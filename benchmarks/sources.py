"""A copy of someone's paper, its step lines, and the changes that are made to it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from proofcheck.language.document.outline import Block, Display, Heading, Item, Word
from proofcheck.language.document.reading import read_outline
from proofcheck.language.document.uploads import project_of

LINES_PER_SLIP = 12

_SIGN = r"=|<|>|\\[lg]e(?:q(?:slant)?)?(?![A-Za-z])"
_END_OF_FORMULA = re.compile(r"(?<!\\)%|\\(?:label|tag|text|mbox|forall|end|nonumber|\\|\])|\$")
_SLIPS: dict[str, tuple[str, Callable[[str], str]]] = {  # each with what it replaces, on the right of a relation
    "sign": (r"(?<=[\w)}|\]] )[+-](?= ?[\\\w(])", lambda old: "+-"[old == "+"]),
    "constant": (
        r"(?:(?<=[\s+(-])|(?<=\}\{)|(?<=frac\{))[2-8](?![\d.]|\s?(?:pt|e[mx]|[cm]m))",
        lambda x: str(int(x) + 1),
    ),
    "index": (r"(?<=[_^]\{[ijknt]) ?[+-] ?1(?=\})", lambda _: ""),
    "square": (r"\^(?:2|\{2\})", lambda _: ""),
}
_REFERENCE = re.compile(r"(\\(?:label|[A-Za-z]*ref\*?)\s*\{)([^{}#]*)(?=\})")


@dataclass(frozen=True)
class Line:
    """A line of a display in a proof or an appendix, with at least one comparison."""

    file: str  # within the copy
    number: int
    display: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


def _displays(items: Sequence[Item], is_proof: bool) -> Iterator[Display]:
    for item in items:
        if isinstance(item, Heading) and item.level <= 3:
            is_proof = item.is_in_appendix or not {Word("Proof"), Word("Proofs")}.isdisjoint(item.title)
        elif isinstance(item, Display) and is_proof:
            yield item
        elif isinstance(item, Block):
            yield from _displays(item.body, item.role == "proof" or (is_proof and item.role == "list"))


def with_slip(text: str, random: Random) -> tuple[str, str] | None:
    """The kind of a slip, and a line with it."""
    if not (sign := re.search(rf"(?:^|(?<=[\s&]))(?:{_SIGN})", text)):
        return None
    end = found.start() if (found := _END_OF_FORMULA.search(text, sign.end())) else len(text)
    edits = {
        kind: [(x.span(), change(x[0])) for x in re.compile(pattern).finditer(text, sign.end(), end)]
        for kind, (pattern, change) in _SLIPS.items()
    }
    if sign[0].startswith("\\"):
        edits["direction"] = [(sign.span(), r"\ge " if sign[0].startswith(r"\l") else r"\le ")]
    if not (kinds := [kind for kind in edits if edits[kind]]):
        return None
    (first, last), new = random.choice(edits[kind := random.choice(kinds)])
    return kind, text[:first] + new + text[last:]


class Copy:
    """The files that a paper loads, in a folder of their own."""

    def __init__(self, target: Path, main: str | None, folder: Path) -> None:
        project = project_of(target, main)
        outline = read_outline(project, with_comments=False)
        root = os.path.commonpath([os.path.abspath(file.parent) for file in outline.files])
        self.folder, self._main = folder, os.path.relpath(project.main, root)
        self._texts = {os.path.relpath(file, root): project.read(file) for file in outline.files}
        relations = (
            Line(os.path.relpath(relation.location.file, root), relation.location.line or 0, number)
            for number, display in enumerate(_displays(outline.items, False))
            for chain in display.chains
            for relation in chain.relations
            if re.fullmatch(_SIGN, relation.sign)
        )
        self.lines = [*{str(line): line for line in relations}.values()]

    def write(self, changes: dict[Line, str] | None = None) -> Path:
        """Gives the main file."""
        texts = {name: text.split("\n") for name, text in self._texts.items()}
        for line, text in (changes or {}).items():
            texts[line.file][line.number - 1] = text
        self._save({name: "\n".join(rows) for name, rows in texts.items()})
        return self.folder / self._main

    def _save(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")

    def slips(self, random: Random) -> dict[Line, tuple[str, str]]:
        """One in each stretch of lines, whatever their verdicts, and no two in a display."""
        texts = {name: text.split("\n") for name, text in self._texts.items()}
        planted: dict[Line, tuple[str, str]] = {}
        for start in range(0, len(self.lines), LINES_PER_SLIP):
            taken = {line.display for line in planted}
            free = [line for line in self.lines[start : start + LINES_PER_SLIP] if line.display not in taken]
            for line in random.sample(free, len(free)):
                if slip := with_slip(texts[line.file][line.number - 1], random):
                    planted[line] = slip
                    break
        return planted

    def write_repeated(self, times: int) -> Path:
        """Its body so many times, each with labels of its own."""
        preamble, begin, body = self._texts[self._main].rpartition("\\begin{document}")
        texts, beside = self._texts | {self._main: body.partition("\\end{document}")[0]}, Path(self._main).parent
        imports = []
        for number in range(times):

            def relabelled(found: re.Match[str], number: int = number) -> str:
                return found[1] + ",".join(f"{label.strip()}-{number}" for label in found[2].split(","))

            self._save({f"copy{number}/{name}": _REFERENCE.sub(relabelled, text) for name, text in texts.items()})
            folder = Path(os.path.relpath(f"copy{number}" / beside, beside)).as_posix()
            imports.append(f"\\import{{{folder}/}}{{{Path(self._main).name}}}\n")
        self._save(self._texts | {self._main: f"{preamble}{begin}\n{''.join(imports)}\\end{{document}}\n"})
        return self.folder / self._main
