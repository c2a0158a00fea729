"""Tells the words and notes in a row of a display from the names and brackets of its formulas."""

import re
from collections.abc import Sequence

from .atoms import BLANK, Atom, latex, spelling
from .pieces import pieces
from .signs import GAP

# What follows these words is a condition, a range or a reason.
GOVERNING = re.compile(
    r"\b(?:for|forall|exists?|if|when|whenever|as|by|since|because|using|from|via|due|provided|given|unless|assuming"
    r"|suppose|on|under|in|over|at|prob(?:ability)?|w\.?p|whp|w\.h\.p|otherwise|else|until|of|to|some|all|any|every|each)\b"
)
# What follows these is a statement of its own.
INTRODUCING = re.compile(
    r"\b(?:where|with|and|or|land|lor|s\.\s?t|st|such|subject|so|hence|thus|then|therefore|i\.e|that|which|while|whereas"
    r"|but|implies|impliedby|iff|have|get|obtain|gives|yields|equivalently|also|let|here|minimi[sz]e|maximi[sz]e|find)\b"
)
_OTHER_WORDS = re.compile(r"(?:a\.s|a\.e|almost|i\.i\.d|resp|respectively|holds|is|are|see|cf|there|we)\b")
_BARE_WORDS = re.compile(
    r"s\.t\.?|a\.s\.?|i\.e\.?|w\.p\.?|w\.h\.p\.?|a\.e\.?|i\.i\.d\.?|where|for|and|with|when|otherwise|since|if|or|as|by"
)
_ORNAMENTS = (r"\square", r"\blacksquare", r"\Box", r"\triangleright", r"\blacktriangleright", r"\rhd")
_ACCENTS = (r"\hat", r"\bar", r"\tilde", r"\widehat", r"\overline", r"\widetilde")
_TAG = re.compile(r"\((?:[a-zA-Z]|[ivxIVX]+|[A-Z]?[\d.]+[a-z]?|(?:\*|\\star|\\ast|\\dagger|\\[a-z]+suit)+)\)")
SEPARATORS = ("words", "quantifier", "arrow", "note", "stop")
JOINING = ("operator", "relation")


def neighbour(row: Sequence[Atom], index: int, step: int) -> tuple[Atom, bool]:
    """The next atom that shows, and whether a gap lies before it."""
    is_apart = False
    while 0 <= (index := index + step) < len(row):
        if row[index].kind not in BLANK:
            return row[index], is_apart
        is_apart = is_apart or row[index].kind == "gap"
    return Atom("row", "", []), is_apart


def _is_connective(text: str) -> bool:
    text = text.lower().lstrip("([ ,.;")
    return bool(GOVERNING.match(text) or INTRODUCING.match(text) or _OTHER_WORDS.match(text))


def with_words(row: list[Atom]) -> list[Atom]:
    """With its prose, notes and full stops told from the names, brackets and points of its formulas."""
    row = _with_typed_words(row)
    if [atom.symbol for atom in row if atom.kind not in BLANK] == [r"\vdots"]:
        return [Atom("note", "(", [])]
    for index, atom in enumerate(row):
        if atom.symbol in _ORNAMENTS and _is_ornament(row, index):
            atom.kind, atom.parts = "gap", [atom.parts[0].saying(GAP)]
        elif atom.kind == "text":
            atom.kind = "words" if _is_prose(row, index) else "operand"
    for index, atom in enumerate(row):
        if atom.kind == "bracketed" and _is_note(row, index):
            atom.kind = "note"
        elif atom.kind == "stop":
            after, is_apart = neighbour(row, index, 1)
            if not is_apart and after.kind not in (*SEPARATORS, "row", "comma"):
                atom.kind = "operand"
    return row


def _is_ornament(row: list[Atom], index: int) -> bool:
    """As the box that ends a proof is, and the triangle before a comment."""
    (before, is_apart), (after, _) = neighbour(row, index, -1), neighbour(row, index, 1)
    return (is_apart or before.kind == "stop") and before.kind not in JOINING and after.kind in ("row", "text")


def _with_typed_words(row: list[Atom]) -> list[Atom]:
    r"""Such as s.t., \mathrm{for} and {\rm and}."""
    result: list[Atom] = []
    index = 0
    while index < len(row):
        atom, end = row[index], index + 1
        if atom.symbol in (r"\mathrm", r"\operatorname", r"\mathit", r"\mathsf", r"\rm"):
            end += end < len(row) and row[end].symbol == "{"
        elif len(atom.symbol) == 1 and (atom.symbol.isalpha() or atom.symbol == "."):
            while end < len(row) and len(row[end - 1].parts) == 1 and re.fullmatch(r"[a-zA-Z.]", row[end].symbol):
                end += 1
        run, index = row[index:end], end
        is_set = atom.symbol[:1] == "\\" or (atom.symbol == "{" and atom.parts[1:] and atom.parts[1].text == r"\rm")
        if len(run) == 1 and not (is_set and atom.symbol == "{"):
            result += run
            continue
        text, parts = spelling(run), [part for x in run for part in x.parts]
        is_spaced = all(at in (-1, len(row)) or row[at].kind in (*BLANK, "comma") for at in (end - len(run) - 1, end))
        is_bare = _BARE_WORDS.fullmatch(text.strip()) and (is_spaced or len(text.strip()) > 2)
        is_name = end < len(row) and (row[end].kind == "script" or (row[end].kind == "bracketed" and text.isalpha()))
        if not is_name and (is_bare or (is_set and _is_connective(text) and text.strip().islower())):
            location = parts[0].location
            inside = [part._replace(location=location) for part in pieces(text, "")]
            result.append(Atom("words", text, [parts[0].saying(rf"\text{{{text}}}", inside)]))
        elif (dots := text.find("..")) >= 0 and not is_set:
            result += [*run[:dots], Atom("operand", "...", parts[dots:])]
        else:
            result += run
    return result


def _is_prose(row: list[Atom], index: int) -> bool:
    text = spelling([row[index]]).removesuffix(" " * (row[index].parts[-1].text == " "))
    (before, is_after_gap), (after, is_before_gap) = neighbour(row, index, -1), neighbour(row, index, 1)
    word = text.strip()
    if after.kind == "script" or before.symbol in _ACCENTS:
        return False
    if _is_connective(text) and not (word.isupper() and len(word) < 4):
        is_name = word.isalpha() and text == word and not is_before_gap and not is_after_gap
        return not (is_name and (before.kind in JOINING or after.kind in ("relation", "bracketed")))
    if before.kind == "relation" or (before.kind == "operator" and not (is_after_gap and after.kind == "row")):
        return False
    if after.kind in JOINING:
        return is_before_gap and re.match(r"\(.*[a-z]{4}|.*:$", word) is not None
    if after.kind == "bracketed" and not is_before_gap and not text.endswith(" ") and " " not in word:
        return False
    is_apart = (is_after_gap or text.startswith(" ") or before.kind in ("comma", "words")) and before.kind != "row"
    is_alone = after.kind in ("row", "colon", "text", "stop", "comma") or is_before_gap or text.endswith(" ")
    return (
        " " in word
        or ("ref" in text and "\\" in text)
        or word[:1] in "(["
        or ((is_apart or before.kind == "row") and is_alone)
    )


def _is_note(row: list[Atom], index: int) -> bool:
    atom = row[index]
    (before, is_after_gap), (after, is_before_gap) = neighbour(row, index, -1), neighbour(row, index, 1)
    if atom.symbol not in ("(", "[") or after.kind == "script" or (before.kind in JOINING and not is_after_gap):
        return False
    first, _ = neighbour(atom.inner, -1, 1)
    is_remark = first.kind == "quantifier" or (first.kind == "text" and _is_connective(spelling([first])))
    is_apart = is_after_gap or before.kind in ("row", "comma", *SEPARATORS) or row[index - 1].kind == "space"
    if is_remark and (is_apart or (first.symbol != r"\exists" and before.symbol not in ("P", r"\Pr", "{"))):
        return before.kind != "relation"
    is_tag = _TAG.fullmatch(re.sub(r"\\left|\\right| ", "", spelling([atom]))) is not None
    if before.kind == "row" and after.kind != "row":
        return is_tag and (is_before_gap or after.kind == "colon") and after.kind not in JOINING
    if (
        not is_apart
        or before.kind in (*JOINING, "quantifier")
        or after.kind not in ("row", "comma", "text", *SEPARATORS)
    ):
        return False
    inner = with_words([Atom(x.kind, x.symbol, x.parts, x.inner) for x in atom.inner])
    has_words = any(x.kind == "words" for x in inner) or re.search(r"(?<![\\a-zA-Z{])[A-Za-z]{5}", latex(inner))
    has_relation = any(x.kind == "relation" for x in inner)
    is_far = is_after_gap or before.kind in ("comma", "note", "stop")
    return bool(has_words or (has_relation and (is_far or before.kind == "operand")) or (is_far and is_tag))
