"""Assumptions that have no environment, and only start with words such as "Assumption 2." or "(A1)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..language.document.outline import Block, Break, Display, Heading, Inline, Item, Word

_HEAD = re.compile(
    r"(?:Assumption (?:\( )?(?P<long>[A-Z]?\d[\d.]*) (?:\) )?|(?P<short>[AH]\d) )(?:\( [^()]* \) )?[.:-] "
    r"|\( (?P<bracketed>[AH]\d) \) (?=[A-Z:$])"
)
_COMMENTS = ("This", "These", "Note", "Notice", "Such", "It", "Assumption", "Assumptions", "Hence", "Thus", "Therefore")
_LONGEST_HEAD = 20  # items


def _number(items: Sequence[Item], start: int) -> str:
    if start and not (isinstance(items[start - 1], Break | Heading) or items[start - 1] == Word(":")):
        return ""
    head = items[start : start + _LONGEST_HEAD]
    found = _HEAD.match("".join(f"{item.text} " if isinstance(item, Word) else "$ " for item in head))
    return found[found.lastgroup or 0].rstrip(".") if found else ""


def _end(items: Sequence[Item], start: int) -> int:
    """That of the paragraph, or where it starts to comment on the assumption."""
    has_formula = False
    for index in range(start + 1, len(items)):
        item, before = items[index], items[index - 1]
        is_continued = index + 1 < len(items) and isinstance(items[index + 1], Display)
        is_comment = isinstance(item, Word) and item.text in _COMMENTS and has_formula
        if isinstance(item, Block | Heading) or (isinstance(item, Break) and not is_continued):
            return index
        if is_comment and (before == Word(".") or isinstance(before, Display)):
            return index
        has_formula |= isinstance(item, Inline | Display)
    return len(items)


def with_assumptions(items: Sequence[Item]) -> Iterator[Item]:
    """Running text, with a block for each."""
    index = 0
    while index < len(items):
        item, number = items[index], _number(items, index)
        body = tuple(items[index : _end(items, index)]) if number else ()
        if places := [x.location for x in body if isinstance(x, Inline | Display)]:
            yield Block("assumption", "Assumption", number, (), body, places[0])
            index += len(body)
            continue
        if isinstance(item, Block) and item.role == "list":
            item = replace(item, body=(*with_assumptions(item.body),))
        yield item
        index += 1
