"""From the entries of a claim file to statements: references are looked up, and macros and notation written out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .errors import InputError, Location, excerpt, located

if TYPE_CHECKING:
    from .document.references import Display, Document
    from .document.rewriting import Rule

_LABEL = re.compile(r"\\(?:eq|c|C|auto)?ref\s*\{([^{}]*)\}")
_LINES = re.compile(r"([^$\\:]+\.tex):(\d{1,9})(?:\s*[-\N{EN DASH}]\s*(\d{1,9}))?")
_PASTED = re.compile(r"\\\[(.*)\\\]|(?:\$\$?\s*)?(\\begin\{(?!d?cases).*?)\s*\$*", re.DOTALL)
_INLINE = re.compile(r"\\\((.*)\\\)", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """Text under a key of a claim file."""

    key: str
    text: str
    location: Location

    @property
    def is_latex(self) -> bool:
        return self.text.lstrip().startswith("$")

    @property
    def context(self) -> str:
        """How an error in it begins."""
        return f"in {self.key} `{excerpt(' '.join(self.text.split()), 60)}`: "


@dataclass(frozen=True)
class Paper:
    """What the LaTeX of a claim is read against."""

    document: Document | None = None
    rules: Sequence[Rule] = ()

    def statements(self, entry: Entry) -> list[Entry]:
        """A display stands for its links, and in `show` then for what they say together."""
        with located(entry.location, entry.context):
            display = self._display(entry)
        if display is None:
            return [self.expression(entry)]
        ends = [display.whole] if entry.key == "show" and display.whole != display.links[-1] else []
        return [self._in_notation(Entry(entry.key, row.text, row.location)) for row in (*display.links, *ends)]

    def expression(self, entry: Entry) -> Entry:
        if inline := _INLINE.fullmatch(entry.text.strip()):
            entry = replace(entry, text=f"${inline[1]}$")
        with located(entry.location, entry.context):
            return self._in_notation(replace(entry, text=self._expanded(entry.text))) if entry.is_latex else entry

    def rule(self, pattern: str, replacement: str) -> Rule:
        from .document.rewriting import Rule  # most claims never need it

        return Rule(*(self._expanded(side.strip().strip("$")) for side in (pattern, replacement)))

    def _expanded(self, latex: str) -> str:
        return self.document.expanded(latex) if self.document else latex

    def _in_notation(self, entry: Entry) -> Entry:
        if not self.rules:
            return entry
        from .document.rewriting import rewritten

        with located(entry.location, entry.context):
            return replace(entry, text=rewritten(entry.text, self.rules))

    def _display(self, entry: Entry) -> Display | None:
        text = entry.text.strip()
        if body := _PASTED.fullmatch(text):
            from .document.references import pasted

            return pasted(body[1] or body[2] or "", entry.location, self.document)
        if not (reference := _LABEL.fullmatch(text) or _LINES.fullmatch(text)):
            return None
        if self.document is None:
            raise InputError('say which file this refers to, as in tex = "main.tex"')
        if reference.re is _LABEL:
            return self.document.display(reference[1])
        return self.document.lines(reference[1], int(reference[2]), int(reference[3] or reference[2]))
