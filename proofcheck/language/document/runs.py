"""Questions about a run of pieces, and small rewritings of one, for the layout of a formula."""

import re
from collections.abc import Iterator, Sequence

from ..errors import InputError
from .pieces import Piece, Stream
from .signs import CLOSING, GAP, OPENING, RELATIONS, SIZES

SIZES_OF_TYPE = ("tiny", "scriptsize", "footnotesize", "small", "normalsize", "large", "Large")
STYLES = frozenset(f"\\{name}" for name in (*SIZES_OF_TYPE, "displaystyle", "textstyle", "scriptstyle", "color"))
_FACES = (r"\normalfont", r"\rmfamily", r"\sffamily", r"\upshape", r"\itshape", r"\selectfont")
LENGTH = r"\s*([-+]?[\d.\s]*)(pt|em|ex|mm|cm|in|mu|\\jot|\\[a-z]*skip[a-z]*|\\[a-z]*(?:width|sep))"


def outermost(parts: Sequence[Piece]) -> Iterator[str]:
    depth, previous = 0, ""
    for text in (part.text for part in parts):
        depth -= text == "}" or text in CLOSING
        if depth == 0 and previous not in ("_", "^") and previous not in SIZES:
            yield text
        depth += text == "{" or text in OPENING
        previous = text


def has_relation(parts: Sequence[Piece]) -> bool:
    return not RELATIONS.isdisjoint(outermost(parts))


def is_one_command(parts: list[Piece]) -> bool:
    """With one argument."""
    return {*outermost(parts[1:])} == {"{", "}"} and len([*outermost(parts[1:])]) == 2


def is_one_formula(parts: list[Piece]) -> bool:
    stream = Stream(parts[1:])
    try:
        stream.until("$", parts[0])
    except InputError:
        return False
    return not stream


def unstyled(words: list[Piece]) -> list[Piece]:
    """Without sizes and colours, and the braces around all that is left."""
    kept, stream = [], Stream(words)
    for part in stream:
        if part.text in (r"\color", r"\textcolor"):
            stream.optional(part), stream.argument(part)
        elif part.text not in STYLES and part.text not in _FACES:
            kept.append(part)
        elif stream.peek(past_spaces=False) == " ":
            stream.read(1)
    return kept[1:-1] if kept and kept[0].text == "{" and is_one_command([kept[0], *kept]) else kept


def space(command: Piece, length: str) -> list[Piece]:
    """Nothing, a thin space, or a gap."""
    found = re.fullmatch(LENGTH, length)
    if length.lstrip().startswith("-"):
        return []
    if found and re.fullmatch(r"\d+\.?\d*|\.\d+", number := found[1].strip()):
        points = float(number) * {"pt": 1, "mu": 0.55, "mm": 2.8, "ex": 4.3, "em": 10, "cm": 28}.get(found[2], 72)
        if points < 5:
            return [command.saying(r"\," if points < 2.5 else r"\;")]
    return [command.saying(GAP)]


def with_frac(inside: list[Piece]) -> list[Piece]:
    r"""What stands in braces, with a \over b written as \frac{a}{b}."""
    depth = 0
    for index, part in enumerate(inside):
        depth += (part.text in ("{", r"\left")) - (part.text in ("}", r"\right"))
        if depth == 0 and part.text in (r"\over", r"\choose"):
            name = r"\frac" if part.text == r"\over" else r"\binom"
            return [part.saying(name), *part.braced(inside[:index]), *part.braced(inside[index + 1 :])]
    return inside
