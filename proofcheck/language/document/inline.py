"""A statement in a claim file, which may have been copied from a display with all its decoration."""

import re

from ..errors import InputError, Location
from .chains import text_of, without_reason
from .layout import COLUMN, DECORATIONS, GAP, RELATIONS, TAB, Layout
from .pieces import Piece, pieces, visible
from .scanner import Environment

_ARRANGED = re.compile(r"&|\\\\|\\(?:left|right)\s*\.|[^_^]\{\s*(?:[-+<>=]|\\[lg]eq?)\s*\}|\\text\{\s*(?:\(|by\b)")


def _parts_formulas(row: list[Piece]) -> bool:
    texts = [part.text for part in visible(row)]
    neighbours = ({*texts[index - 1 : index + 2]} for index in range(1, len(texts) - 1) if texts[index] == TAB)
    return any(symbols.isdisjoint({*RELATIONS, "+", "-", COLUMN, GAP}) for symbols in neighbours)


def undecorated(formula: str) -> str:
    parts = list(pieces(formula, ""))
    if "%" in formula or not (_ARRANGED.search(formula) or any(part.text in DECORATIONS for part in parts)):
        return formula  # so that an error can count its characters; the lexer refuses a %
    try:
        layout = Layout(Environment("equation", Piece("$", Location("")), {}, parts, Location("")))
        rows = [without_reason(line.parts, 0) for line in layout.lines]
    except InputError as error:
        raise InputError(error.cause) from None  # its place is in the claim file
    if any(_parts_formulas(row) for row in rows):
        raise InputError("an & parts two formulas here; put a comma or a relation beside it")
    return r" \\ ".join(filter(None, map(text_of, rows)))
