"""LaTeX to tokens. Spacing and sizes end here. What is not known becomes a token that says so."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..tokens import spelled
from .refusal import Refusal
from .symbols import (
    FAMILIES,
    FONT_SWITCHES,
    FONTS,
    GREEK,
    LAYOUT,
    NAMED_OPERATORS,
    PHRASES,
    SYMBOLS,
    TEXT_FONTS,
    WORD_FONTS,
)

ENDS_OPERAND = frozenset(
    {"NAME", "WORD", "DIGIT", "CLOSE", "_RBRACE", "MARK", "PRIME", "SET", "INFINITY", "_END", "UNKNOWN", "FACTORIAL"}
)
STARTS_OPERAND = frozenset(
    {"NAME", "WORD", "DIGIT", "OPEN", "BAR", "_LBRACE", "OPERATOR", "FRAC", "SQRT", "ACCENT", "FENCE", "CASES"}
    | {"UNKNOWN"}
)
BARE = "bare"  # the font of a word that was typed as a run of italic letters

_SYMBOL = r"\\(?:norm|abs|floor|ceil)\*|\\not=|\\[A-Za-z]+|\\.|[<>:]=|=:|\.\.\.|\S"
_LEXEME = re.compile(
    rf"""(?P<gap>\\hspace\*?\{{[\d.\s]+(?:cm|em|in)\}})
    |(?P<skip>\s+|\\\s|\\(?:label|tag|hspace)\*?\{{[^{{}}]*\}})
    |\\(?P<side>begin|end)\s*\{{(?P<environment>[A-Za-z]+)\*?\}}(?:(?<=array\}})\s*\{{[lcr|@\s]*\}})?
    |(?P<set>\\mathbb\s*(?:\{{\s*[RZN]\s*\}}|[RZN])|\{{\s*\\mathbb\s*(?:\{{[RZN]\}}|[RZN])\s*\}})
    |(?P<transpose>(?<=[\^{{])\\(?:math|text)(?:sf|rm)(?:\s*\{{T\}}|\s+T)|(?<=\{{)\\(?:sf|rm)\s+T(?=\}}))
    |(?P<argument>\\?arg\s*(?:\\[,!]\s*)?\\?(?:min|max)(?![A-Za-z]))
    |\\math(?:bf|bb)\s*\{{(?P<bold>Pr|Var|Cov)\}}
    |\{{\s*\\(?:rm|sf|tt|sc|it)\s+(?P<roman>[A-Za-z]{{2,}})\s*\}}
    |\\(?P<font>{"|".join(sorted(TEXT_FONTS | WORD_FONTS))})\*?\s*\{{(?P<text>(?:[A-Za-z\s.,:~]|\\[ ,;])*)\}}
    |\\(?:text|mbox)\s*\{{(?P<lead>[A-Za-z\s,]*)\$(?P<nested>[^$]*)\$\s*\}}
    |\\(?:text|mbox)\s*\{{\s*\\(?:boldmath|bf)\s*\{{?\s*\$(?P<heavy>[^$]*)\$\s*\}}?\s*\}}
    |(?P<upright>\\text(?:up|rm|normal)(?=\s*\{{\s*\\textbf))
    |(?P<wrapper>\\textbf(?=\s*\{{\s*(?:\d\}}|\\)))
    |(?P<prose>\\(?:{"|".join(sorted(TEXT_FONTS))})\*?\s*\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})
    |\\(?P<size>left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])\s*(?P<sized>\\[A-Za-z]+|\\.|\S)
    |(?P<exponent>[0-9][eE][-+]?[0-9])
    |(?P<digit>\.?[0-9])
    |(?P<letters>[A-Za-z]+)
    |(?P<symbol>{_SYMBOL})""",
    re.VERBOSE | re.DOTALL,
)
# The scripts of a set, as in \mathbb{R}^d and \mathbb{Z}_{\ge 0}, are not formulas.
_SET_SCRIPT = re.compile(r"\s*[_^]\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|[^\s{}\\])")
_ESCAPES = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r"}
_SIDES = {"left": "OPEN", "right": "CLOSE", "middle": "LINK", "l": "OPEN", "r": "CLOSE", "m": "LINK"}
COMMANDS = frozenset({*SYMBOLS, *(f"\\{name}" for name in (*FAMILIES, "right"))})

IsWord = Callable[[str], bool]  # whether letters side by side are one word, and no product


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    at: int
    font: str = ""


def refuse_toml_escapes(source: str) -> None:
    for found in re.finditer(r"([\b\t\n\f\r])([A-Za-z]+)", source):
        if (command := f"\\{_ESCAPES[found[1]]}{found[2]}") in COMMANDS:
            raise Refusal(
                found.start(), f"the backslash of {command} was read as an escape; use single quotes: '$...$'"
            )


def _symbol(written: str, at: int) -> Token:
    if written in SYMBOLS:
        return Token(*SYMBOLS[written], at)
    if written in (".", ";"):
        return Token("STOP", written, at)
    if written[0] == "\\" and written[1:] in FONTS:
        return Token("FONT", written[1:], at)
    if written.isalpha() and spelled(written) in GREEK:
        return Token("NAME", spelled(written), at)
    return Token("UNKNOWN", written, at)


def _sized(size: str, written: str, at: int) -> Token:
    side = _SIDES.get(size) or _SIDES.get(size[-1])
    if written in ("<", ">"):
        return Token("OPEN" if written == "<" else "CLOSE", "inner", at)
    kind, value = SYMBOLS.get(written, ("", ""))
    if kind == "BAR" and side is None:
        return Token("BAR", value, at, size)  # only bars of one size are a pair
    if kind == "BAR" and side:
        return Token(side, value if side != "LINK" else "given" if value == "abs" else "parallel", at)
    if kind in ("OPEN", "CLOSE") or written in ("/", r"\mid"):
        return Token(kind, value, at)
    raise Refusal(at, f"\\{size} must be followed by a visible bracket or bar")


def _text(written: str, at: int, font: str = "") -> Iterator[Token]:
    words = " ".join(re.sub(r"~|\\.", " ", written).split())
    if words.startswith(","):
        yield Token("LINK", ",", at)
        words = words[1:].strip()
    if words.lower().rstrip(",") in PHRASES or words == "otherwise.":
        yield Token(*PHRASES.get(words.lower().rstrip(","), PHRASES["otherwise"]), at)
    elif words == ".":
        yield Token("STOP", words, at)
    elif words in NAMED_OPERATORS:
        yield Token("OPERATOR", NAMED_OPERATORS[words], at)
    elif (joined := words.replace(" ", "")) in ("argmin", "argmax"):
        yield Token("OPERATOR", joined, at)
    elif words.isalpha() and (words == written or len(words) == 1):
        yield Token("NAME", words, at, font) if len(words) == 1 else Token("WORD", words, at)
    elif words:
        yield Token("UNKNOWN", rf"\text{{{words}}}", at)


def _scan(source: str, start: int, end: int, is_word: IsWord) -> Iterator[Token]:
    position = start
    while found := _LEXEME.match(source, position, end):
        at, position, written = found.start(), found.end(), found[found.lastgroup or 0]
        match found.lastgroup:
            case "symbol" if written not in LAYOUT:
                yield _symbol(written, at)
            case "letters" if (
                len(written) > 1 and not source.endswith(("_", "^", "_{", "^{"), 0, at) and is_word(written)
            ):
                yield Token("WORD", written, at, BARE)
            case "letters":
                yield from (Token("NAME", letter, at + offset) for offset, letter in enumerate(written))
            case "digit":
                yield Token("DIGIT", written, at)
            case "set":
                name = written.strip("} ")[-1]
                while script := _SET_SCRIPT.match(source, position, end):
                    name, position = name + re.sub(r"[\s{}]|(?<=\\ge)q(slant)?", "", script[0]), script.end()
                yield Token("SET", name, at)
            case "environment":
                name = "cases" if written.endswith("cases") else written
                yield Token("CASES" if found["side"] == "begin" else "_END", name, at)
            case "gap":
                yield Token("GAP", "", at)
            case "transpose":
                yield Token("MARK", "top", at)
            case "argument":
                yield Token("OPERATOR", f"arg{written[-3:]}", at)
            case "text" | "roman" | "bold":
                yield from _text(written, at, FAMILIES.get(found["font"] or "", ""))
            case "nested":
                yield from _text(found["lead"], at)
                yield from _scan(source, *found.span("nested"), is_word)
            case "heavy":
                yield from (Token("FONT", "bm", at), Token("_LBRACE", "{", at))
                yield from (*_scan(source, *found.span("heavy"), is_word), Token("_RBRACE", "}", at))
            case "wrapper":
                yield Token("FONT", "bm", at)
            case "prose":
                yield Token("UNKNOWN", "".join(written.split()), at)
            case "sized":
                yield _sized(found["size"], written, at)
            case "exponent":
                raise Refusal(at, r"this could be a power of ten or Euler's number; write 10^{-9} or 2 \cdot e - 1")


def _with_fonts(found: Iterator[Token]) -> Iterator[Token]:
    r"""Each letter with its font. That of \mathbf{x_t} is not meant for the index."""
    groups, coming = [""], None  # the font of each open group, and of the next argument
    for token in found:
        font = groups[-1] if coming is None else coming
        if token.kind == "FONT":
            family = FAMILIES[token.text]
            font = font + family if font == "bf" != family else family
            groups[-1], coming = (font, None) if token.text in FONT_SWITCHES else (groups[-1], font)
            continue
        if token.kind == "_LBRACE":
            groups.append(font)
        elif token.kind == "_RBRACE" and len(groups) > 1:
            groups.pop()
        elif token.kind in ("NAME", "DIGIT"):
            token.font = font if "bf" in font else token.font or font
        coming = "" if token.kind in ("SUB", "SUP") else coming if token.kind == "ACCENT" else None
        yield token


def _in_context(token: Token, before: list[Token], after: Token | None, is_word: IsWord) -> Token | None:
    """The tokens whose role depends on their neighbours."""
    kinds = [earlier.kind for earlier in before[-2:]]
    last, following = kinds[-1] if kinds else "", after.kind if after is not None else ""
    is_script = last in ("SUB", "SUP")
    starts_script = kinds in (["SUB", "_LBRACE"], ["SUP", "_LBRACE"])
    is_whole_script = is_script or (starts_script and following == "_RBRACE")
    match token.kind, token.text:
        case "OPERATOR", "min" | "max" | "inf" | "sup" if is_whole_script and "SUP" in kinds:
            return replace(token, kind="MARK")
        case "WORD", word if is_whole_script and "SUP" in kinds and not is_word(word):  # as in f^{\text{low}}
            return replace(token, kind="MARK")
        case "TIMES", "*" if is_script or starts_script:
            return Token("MARK", "s", token.at)
        case "SIGN", "+" | "-" if is_whole_script and (token.text == "+" or following not in ("DIGIT", "NAME")):
            return Token("MARK", "plus" if token.text == "+" else "minus", token.at)
        case "RELATION", "independent" if is_whole_script:
            return Token("MARK", "perp", token.at)
        case "GAP", _:  # a wide space between two formulas separates them, as a comma would
            is_signed = after is not None and after.text == "-"
            separates = last in (*ENDS_OPERAND, "BAR") and (following in STARTS_OPERAND or is_signed)
            return Token("LINK", ",", token.at) if separates else None
        case "LINK" | "STOP", "," | "." | ";" if following in ("_COLUMN", "_ROW", "_END"):
            return None
        case "STOP", _:
            return replace(token, kind="LINK" if token.text == ";" else "UNKNOWN")
        case "SURELY", _:
            return Token("LINK", "surely", token.at)
        case "NAME", "e" | "d" if token.font == "rm":
            return replace(token, font="")
    return token


def tokens(source: str, is_word: IsWord) -> list[Token]:
    """The tokens between the $ signs."""
    found = list(_with_fonts(_scan(source, 1, len(source) - 1, is_word)))
    # Every statement holds almost surely, so saying so adds nothing.
    while found and (found[-1].kind in ("STOP", "GAP", "SURELY") or found[-1].text == ","):
        found.pop()
    result: list[Token] = []
    for token, after in zip(found, [*found[1:], None], strict=False):
        if (kept := _in_context(token, result, after, is_word)) is not None:
            result.append(kept)
    return _with_leading_range_ended(result)


def _with_leading_range_ended(found: list[Token]) -> list[Token]:
    """A set ends the range of a leading quantifier, comma or no comma: \\forall t \\in [T] \\; a_t > 0."""
    start = next((index for index, token in enumerate(found) if token.kind == "RELATION"), None)
    if start is None or found[0].text not in ("forall", "exists") or found[start].text != "in":
        return found
    depth = 0
    for index in range(start + 1, len(found) - 1):
        depth += (found[index].kind == "OPEN") - (found[index].kind == "CLOSE")
        if depth == 0:
            comma = [Token("LINK", ",", found[index].at)] if found[index + 1].kind in STARTS_OPERAND else []
            return [*found[: index + 1], *comma, *found[index + 1 :]]
    return found
