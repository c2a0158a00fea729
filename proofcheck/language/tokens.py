"""Typed text to a Python syntax tree. Names and numbers are set aside first, so Python gives no meaning to either."""

import ast
import re
import unicodedata

from flint import fmpq, fmpz

from .errors import InputError, excerpt

MAX_LENGTH = 100_000  # characters in one statement
MAX_DIGITS = 10_000  # in one number, and the size of its exponent
MAX_NAME = 200  # characters

_TYPED = str.maketrans(
    {"^": "**", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "∞": " oo ", "∧": " and ", "∨": " or "}
    | {"¬": " not ", "−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "÷": "/"}
)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<sign>\*\*|[<>=!]=|[-+*/@<>=(),\[\]]|(?:and|or|not)\b)
    |(?P<name>[^\W\d]\w*)
    |(?P<other>\S)""",
    re.VERBOSE,
)
_ADVICE = {
    **dict.fromkeys("$\\", "to write LaTeX, put the whole statement between $ signs"),
    "|": "write abs(x), norm(u), `or`, or E(X, given=F[t])",
    "&": "write `and`",
    "~": "write `not`",
    "√": "write sqrt(x)",
    **dict.fromkeys("{}", "group with ( ) and index with [ ]"),
}
_NOT_IN_NAMES = {
    "<fraction>": "write a fraction as 1/2",
    "<super>": "write a power as x**n",
    "<sub>": "write an index as a[t]",
}


def spelled(name: str) -> str:
    """A name with its Greek letters and subscript digits written out."""

    def letter(character: str) -> str:
        match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
            case ["GREEK", "SMALL", "LETTER", word]:
                return word.lower()
            case ["GREEK", "CAPITAL", "LETTER", word]:
                return word.capitalize()
        return character

    if len(name) > MAX_NAME:
        raise InputError(f"the name `{excerpt(name, 20)}` has more than {MAX_NAME} characters")
    for character in name:  # read as part of a name, these would silently make another claim
        form = unicodedata.decomposition(character).partition(" ")[0]
        if form in _NOT_IN_NAMES and not (form == "<sub>" and character.isdigit()):
            raise InputError(f"cannot read {character!r} in `{excerpt(name)}`: {_NOT_IN_NAMES[form]}")
    if name.isascii():
        return name
    written = "".join(map(letter, unicodedata.normalize("NFKC", name)))
    if not re.fullmatch(r"[^\W\d]\w*", written) or not written.isidentifier() or written in ("and", "or", "not"):
        raise InputError(f"cannot read `{excerpt(name)}` as a name")
    return written


def _exact(literal: str) -> fmpq:
    digits, _, exponent = literal.lower().partition("e")
    if len(literal) > MAX_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise InputError(f"the number {excerpt(literal, 20)} has more than {MAX_DIGITS} digits")
    whole, _, decimals = digits.partition(".")
    return fmpq(fmpz(whole + decimals)) * fmpq(10) ** (int(exponent or 0) - len(decimals))


def syntax_tree(text: str) -> tuple[ast.expr, dict[str, str | fmpq]]:
    """The tree, and the name or number that each of its identifiers stands for."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a statement is limited to {MAX_LENGTH} characters")
    text = _SUPERSCRIPTS.sub(lambda found: f"^({unicodedata.normalize('NFKC', found[0])})", text).translate(_TYPED)
    leaves: dict[str, str | fmpq] = {}
    tokens, pieces = list(_TOKEN.finditer(text)), []
    for previous, token in zip([None, *tokens], tokens, strict=False):
        piece = token[0]
        if token.lastgroup == "other":
            raise InputError(f"cannot read {piece!r}" + (f": {_ADVICE[piece]}" if piece in _ADVICE else ""))
        if piece == "=" and not (previous and previous[0] == "given"):
            raise InputError("write == for an equation, and <= or >= for an inequality")
        if token.lastgroup != "sign":
            if previous and (previous.lastgroup != "sign" or previous[0] in ")]"):
                raise InputError(f"an operator such as * is missing between `{previous[0]}` and `{piece}`")
            piece = f"_{len(leaves)}"
            leaves[piece] = _exact(token[0]) if token.lastgroup == "number" else spelled(token[0])
        pieces.append(piece)
    if not pieces:
        raise InputError("the statement is empty")
    try:
        return ast.parse(" ".join(pieces), mode="eval").body, leaves
    except SyntaxError as error:
        before = " ".join(pieces)[: (error.offset or 0) - 1].count(" ") if error.offset else len(tokens)
        place = f"at `{excerpt(text[tokens[before].start() :], 30)}`" if before < len(tokens) else "at the end"
        raise InputError(f"{error.msg.partition('.')[0]} {place}") from None
    except (MemoryError, RecursionError):  # how Python's parser reports its own limits
        raise InputError("this is too long or nested too deeply") from None
