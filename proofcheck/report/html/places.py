"""Where claims are: in the paper, which groups them, and in their files."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from ...language.errors import Location
from .graph import Node

if TYPE_CHECKING:
    from ..result import Result

_NOUNS = ("Theorem", "Proposition", "Corollary", "Lemma", "Definition", "Assumption", "Chapter", "Section", "Appendix")
_PLACE = re.compile(rf"\b({'|'.join(_NOUNS)})\s+((?:[A-Z]|\d+)(?:\.?\d+)*)\b|^\(([A-Z]|\d+)\.\d+[a-z]?\)")


def shortened(location: Location | None) -> str:
    """A page is sent to others, so a file goes by its path in its package or in the working folder, or by its name."""
    if location is None:
        return ""
    file = PurePath(os.path.abspath(location.file))
    roots = (PurePath(os.path.abspath(root)) for root in ("", *sys.path))
    paths = (file.relative_to(root) for root in roots if root.name and file.is_relative_to(root))
    return str(Location(str(min(paths, key=lambda path: len(path.parts), default=file.name)), location.line))


def _place(result: Result) -> tuple[tuple[int, list[str]], str]:
    """A key that sorts results first, each kind by its numbers; and the title."""
    if found := _PLACE.search(result.source or ""):
        noun, number = found[1] or ("Appendix" if found[3].isalpha() else "Section"), found[2] or found[3]
        parts = [part.rjust(9, "0" if part.isdigit() else "A") for part in re.findall(r"\d+|[A-Z]", number)]
        return (_NOUNS.index(noun), parts), f"{noun} {number}"
    location = result.tex_line or result.location
    return (len(_NOUNS), []), shortened(Location(location.file)) if location else "Others"


def groups(nodes: Sequence[Node]) -> dict[str, list[Node]]:
    """By the first result or section that a claim's `source` names. The other claims follow, by file."""
    found: dict[str, list[Node]] = {}
    placed = [(*_place(node.result), node) for node in nodes if node.result is not None]
    for _, title, node in sorted(placed, key=lambda entry: entry[0]):
        found.setdefault(title, []).append(node)
    return found
