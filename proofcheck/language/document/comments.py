"""The comments that are addressed to proofcheck, in the TeX files and in a file beside them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, Location, located
from .macros import Meaning
from .pieces import Comment, Piece, Stream, pieces
from .project import loaded_file
from .typesetter import Typesetter

MAX_COMMENTS = 1_000
MAX_LENGTH = 2_000  # characters in one

_PLACED = re.compile(r"(?P<file>[^$]+?\.\w+):(?P<line>\d{1,9})\s*:?\s*(?P<text>.*)")
_PREFIX = re.compile(r"(?:%\s*)?proofcheck\s*:\s*", re.IGNORECASE)


def in_source(parts: Sequence[Piece], text: str) -> list[Comment]:
    """One on a line of its own is about the next line, unless that is empty."""
    found = [part.location for part in parts if isinstance(part.location, Comment)] if "%" in text else []
    check_limits(found)
    lines = [line.strip() for line in text.split("\n")] if found else []
    code = [number for number, line in enumerate(lines, 1) if not line.startswith("%")]
    following = {
        skipped: after for before, after in zip([0, *code], code, strict=False) for skipped in range(before, after)
    }
    placed = []
    for comment in found:
        line = comment.line or 0
        if lines[line - 1].startswith("%") and line in following and lines[following[line] - 1]:
            line = following[line]
        placed.append(replace(comment, about=Location(comment.file, line)))
    return placed


def in_side_file(text: str, file: Path, loaded: Sequence[Path], lengths: Mapping[str, int]) -> Iterator[Comment]:
    """A line is FILE:LINE: and a comment, or just one that is about the whole paper."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or (line[0] in "%#" and not _PREFIX.match(line)):
            continue
        check_limits([comment := Comment(str(file), number, line)])
        if found := _PLACED.fullmatch(line):
            with located(comment):
                about = Location(str(loaded_file(found["file"], loaded)), int(found["line"]))
            if not 1 <= int(found["line"]) <= lengths[about.file]:
                raise InputError(f"{found['file']} has no line {found['line']}", comment)
            comment = replace(comment, text=found["text"], about=about)
        prefix = _PREFIX.match(comment.text)
        yield replace(comment, text=comment.text[prefix.end() if prefix else 0 :])


def check_limits(comments: Sequence[Comment]) -> None:
    for count, comment in enumerate(comments, 1):
        if count > MAX_COMMENTS or len(comment.text) > MAX_LENGTH:
            raise InputError(f"a paper is limited to {MAX_COMMENTS} comments of {MAX_LENGTH} characters", comment)


def reached(parts: Iterable[Piece]) -> set[tuple[str, int | None]]:
    r"""The lines of the comments that are in this output, and so not under \iffalse or in a definition."""
    found, pending = set(), [parts]
    while pending:
        for part in pending.pop():
            if part.inside:
                pending.append(part.inside)
            elif isinstance(part.location, Comment):
                found.add((part.location.file, part.location.line))
    return found


def typeset(comments: Iterable[Comment], macros: Mapping[str, Meaning]) -> Iterator[list[Piece]]:
    """The text of each, with the paper's macros written out."""
    typesetter = Typesetter()
    typesetter.macros |= macros
    for comment in comments:
        start = len(typesetter.output)
        text = "" if comment.is_dismissal else comment.text  # a reason is plain text
        typesetter.read(Stream([*(Piece(x.text, comment) for x in pieces(text, "")), Piece(r"\par", comment)]))
        yield typesetter.output[start:-1]
