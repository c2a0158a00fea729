"""Tells an environment that only arranges the rows of a display from one that is part of a formula."""

from collections.abc import Sequence
from itertools import islice

from .expander import TEXTS
from .pieces import Piece, Stream
from .runs import has_relation, outermost
from .signs import ARROWS, BLANKS, OPERATORS, RELATIONS

INNER = ("split", "aligned", "alignedat", "gathered", "multlined")
CASES = ("cases", "dcases", "cases*", "dcases*", "rcases")
GRIDS = ("array", "matrix", "IEEEeqnarraybox")


def contents(stream: Stream) -> tuple[list[Piece], list[str]]:
    """What an environment holds, and the symbols that follow it."""
    depth, inside, ahead = 0, [], stream.ahead()
    for part in ahead:
        depth += part.text.startswith(r"\begin{") - part.text.startswith(r"\end{")
        if depth < 0:
            break
        inside.append(part)
    stream.searched += len(inside)
    return inside, [part.text for part in islice(ahead, 12) if part.text not in BLANKS]


def has_one_brace(name: str, before: list[str], after: list[str]) -> bool:
    r"""Whether it stands between \left\{ and \right., as cases do."""
    is_opened = before in ([r"\left", r"\{"], [r"\left", r"\lbrace"])
    return name in (*INNER, *GRIDS) and is_opened and after[:2] == [r"\right", "."]


def stands_alone(before: str, after: list[str], *, starts_row: bool) -> bool:
    """Whether it is no operand of what is around it."""
    following = after[2 * (after[:1] == [r"\right"]) :][:1]
    is_after_break = before in (",", ":", ";", ".") or before in ARROWS or before.partition("{")[0] in TEXTS
    return (starts_row or is_after_break) and (RELATIONS | OPERATORS).isdisjoint([before, *following])


def holds_rows(name: str, inside: Sequence[Piece], *, is_braced: bool, is_alone: bool) -> bool:
    """Whether its rows are rows of the display, and not the entries of a matrix or the cases of a value."""
    if is_braced or name in CASES:
        return is_alone and _starts_with_statement(inside)
    return name in INNER or (name in GRIDS and is_alone and has_relation(inside))


def _starts_with_statement(grid: Sequence[Piece]) -> bool:
    """The cases of a value have their relations further to the right."""
    texts = [text for text in outermost(grid) if text not in BLANKS and text != "}" and text != "{"]
    texts = texts[texts[:1] == ["&"] :]
    first = texts[: texts.index("&") + 2] if "&" in texts else texts
    return not RELATIONS.isdisjoint(first) or ":" in first or not {r"\min", r"\max"}.isdisjoint(first[:2])
