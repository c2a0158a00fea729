"""Pieces of MathML that know how tightly they bind, so that brackets go wherever they are needed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup, escape

# OPEN is a product that ends in a big operator, whose scope would swallow a further factor.
QUANTIFIED, CONNECTED, NEGATED, RELATION, SUM, SIGNED, OPEN, PRODUCT, FACTOR, ATOM = range(10)

_MAX_UNBROKEN = 50  # characters between brackets
_SHORT = 12  # characters that are kept on one line
_NEW_LINE = "<mspace></mspace>"  # at the start of a piece


@dataclass(frozen=True)
class Box:
    pieces: tuple[str, ...]  # a line may break between them
    level: int = ATOM
    is_element: bool = False  # and so needs no mrow to hold it together

    def __str__(self) -> str:
        return self.pieces[0] if self.is_element else f"<mrow>{''.join(self.pieces)}</mrow>"

    @property
    def leaves(self) -> list[tuple[str, str]]:
        """The text and the tag of each."""
        return re.findall(r">([^<]+)</(\w+)>", str(self))

    @property
    def length(self) -> int:
        return sum(len(text) for text, _ in self.leaves)

    def at(self, level: int) -> "Box":
        """In brackets, unless it binds at least so tightly."""
        return self if self.level >= level else fenced("(", self, ")")

    def markup(self) -> Markup:
        """Browsers do not break lines inside a math element, so each piece gets its own."""
        pieces = (("<br>" if piece.startswith(_NEW_LINE) else "<wbr>", piece) for piece in self.pieces)
        written = "".join(f'{before}<math displaystyle="true">{piece}</math>' for before, piece in pieces)
        return Markup(written.removeprefix("<wbr>"))


def leaf(tag: str, text: str, attributes: str = "") -> Box:
    return Box((f"<{tag}{attributes}>{escape(text)}</{tag}>",), is_element=True)


def element(tag: str, *children: Box, level: int = ATOM) -> Box:
    return Box((f"<{tag}>{''.join(map(str, children))}</{tag}>",), level, is_element=True)


def operator(sign: str, form: str = "infix") -> str:
    return f'<mo form="{form}">{escape(sign)}</mo>'


def words(text: str) -> str:
    return leaf("mtext", text.replace(" ", "\N{NO-BREAK SPACE}")).pieces[0]


def row(*parts: Box | str, level: int = ATOM) -> Box:
    """Side by side. A line may break only where it may within a part."""
    pieces = [""]
    for part in parts:
        first, *rest = (part,) if isinstance(part, str) else part.pieces
        pieces[-1:] = [pieces[-1] + first, *rest]
    return Box(tuple(pieces), level)


def fenced(left: str, inside: Box, right: str) -> Box:
    """Brackets around something long let it break, and then cannot stretch."""
    may_break = left in "([" and len(inside.pieces) > 1 and inside.length > _MAX_UNBROKEN
    # A bracket that may stretch is drawn wide by some fonts even around one letter.
    is_tall = not may_break and any(tag in str(inside) for tag in ("<mfrac", "<munder", "<mtable", "<msqrt", "∫"))
    stretching = 'stretchy="true" symmetric="true"' if is_tall else 'stretchy="false"'
    fence = f'<mo {stretching} lspace="0" rspace="0">{{}}</mo>'
    whole = row(fence.format(left), inside, fence.format(right))
    return whole if may_break else Box((str(whole),), is_element=True)


def infix(left: Box, sign: str, right: Box, level: int) -> Box:
    """With a place to break the line before the sign."""
    return Box((*left.pieces, sign + right.pieces[0], *right.pieces[1:]), level)


def connected(parts: Sequence[Box], sign: str) -> Box:
    """Where statements are too long to take in together, each long one has its own line."""
    parts = [Box(("".join(part.pieces),), part.level) if part.length <= _SHORT else part for part in parts]
    is_long, whole = sum(part.length for part in parts) > 2 * _MAX_UNBROKEN, parts[0]
    for before, part in pairwise(parts):
        starts_line = is_long and max(before.length, part.length) > _MAX_UNBROKEN // 2
        whole = infix(whole, _NEW_LINE * starts_line + sign, part, CONNECTED)
    return whole


def listed(parts: Iterable[Box]) -> Box:
    return row(*[x for part in parts for x in (operator(","), part.at(CONNECTED))][1:])
