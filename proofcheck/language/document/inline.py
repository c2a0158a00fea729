"""A statement in a claim file, which may have been copied from a display with all its decoration."""

import re

from ..errors import InputError, Location
from .chains import checked, text_of, without_reason
from .expander import expand
from .layout import DECORATIONS
from .pieces import Piece, pieces, visible
from .signs import COLUMN, GAP, RELATIONS, TAB

_ARRANGED = re.compile(r"&|\\\\|\\(?:left|right)\s*\.|[^_^]\{\s*(?:[-+<>=]|\\[lg]eq?)\s*\}|\\text\{\s*(?:\(|by\b)")


def _parts_formulas(row: list[Piece]) -> bool:
    texts = [part.text for part in visible(row)]
    neighbours = ({*texts[index - 1 : index + 2]} for index in range(1, len(texts) - 1) if texts[index] == TAB)
    return any(symbols.isdisjoint({*RELATIONS, "+", "-", COLUMN, GAP}) for symbols in neighbours)


def undecorated(formula: str) -> str:
    parts = pieces(formula, "")
    if "%" in formula or not (_ARRANGED.search(formula) or any(part.text in DECORATIONS for part in parts)):
        return formula  # so that an error can count its characters; the lexer refuses a %
    try:
        layout = checked("equation", expand(parts, {}), Piece("$", Location("")))
        rows = [without_reason(line.parts, 0) for line in layout.lines]
    except InputError as error:
        raise InputError(error.cause) from None  # its place is in the claim file
    if any(_parts_formulas(row) for row in rows):
        raise InputError("an & parts two formulas here; put a comma or a relation beside it")
    return r" \\ ".join(filter(None, map(text_of, rows)))
