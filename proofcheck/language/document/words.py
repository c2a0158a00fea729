"""Running text as words."""

import re
import unicodedata
from functools import lru_cache

from .outline import Word

_ABBREVIATIONS = (
    r"cf|eqs?|eqns?|ineq|thms?|resp|lem|props?|cor|defs?|defn|figs?|secs?|sect|algs?|app|asm|ass|assump|al|vs|approx"
    r"|prob|ch|chap|pp|refs?|viz|wlog|iid|const"
)
_WORD = re.compile(
    rf"(?:[^\W\d_]\.){{2,}}|(?:[^\W\d_]\.)+[^\W\d_]\b|(?i:{_ABBREVIATIONS})\.(?!\.)|\d+(?:\.\d+)+|[A-Z](?:\.\d+)+"
    r"|[^\W_]+(?:'[^\W_]+)?|\S"
)
ACCENTS = {r"\"": "\u0308", r"\'": "\u0301", r"\`": "\u0300", r"\^": "\u0302", r"\~": "\u0303", r"\v": "\u030c"}
ACCENTS |= {r"\c": "\u0327", r"\H": "\u030b", r"\=": "\u0304", r"\.": "\u0307", r"\u": "\u0306"}
CHARACTERS = {
    **dict.fromkeys(("~", "&", "\\ ", r"\,", r"\;", r"\:", r"\quad", r"\qquad", "\\\\", r"\newline", r"\hfill"), " "),
    **dict.fromkeys(("{", "}", r"\-", r"\/", r"\@", r"\!", "`"), ""),
    **{rf"\{sign}": sign for sign in "%&#_"},
    **{
        r"\L": "Ł",
        r"\l": "ł",
        r"\o": "ø",
        r"\O": "Ø",
        r"\ss": "ß",
        r"\i": "i",
        r"\S": "§",
        "\u2019": "'",
        "\u2013": "-",
    },
    **{r"\ie": " i.e. ", r"\eg": " e.g. ", r"\textendash": "-", r"\nobreakdash": "", r"\hyp": "-"},
}
_word = lru_cache(maxsize=10_000)(Word)


def words(text: str) -> list[Word]:
    text = unicodedata.normalize("NFC", text).replace("''", "").replace("---", "\N{EM DASH}").replace("--", "-")
    return [_word(found) for found in _WORD.findall(text)]
