"""The rows of a display as sequences of what stands outside all brackets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from .expander import TEXTS
from .layout import Line
from .pieces import Piece, written
from .signs import ARROWS, BARS, BLANKS, CLOSING, COLUMN, GAP, OPENING, OPERATORS, RELATIONS, SIZES, TAB

Kind = (
    Literal["operand", "script", "operator", "relation", "opening", "closing", "bar", "bracketed"]
    | Literal["comma", "colon", "stop", "gap", "tab", "space", "row", "text", "words", "quantifier", "arrow", "note"]
)
MAX_ATOMS = 1000
MAX_BRACKETS = 100
UNBALANCED = "the brackets of this side do not match"
UNCLEAR_GAP = "a space here could end a formula or stand within one"
UNCLEAR_ROW = "a row here could continue the one above or start a statement"

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(BLANKS, "space"),
    **dict.fromkeys(RELATIONS, "relation"),
    **dict.fromkeys(OPERATORS, "operator"),
    **dict.fromkeys(OPENING, "opening"),
    **dict.fromkeys(CLOSING, "closing"),
    **dict.fromkeys(BARS, "bar"),
    **dict.fromkeys(ARROWS, "arrow"),
    **dict.fromkeys((r"\forall", r"\exists", "∀", "∃", r"\because", r"\land", r"\lor"), "quantifier"),
    **{",": "comma", ";": "comma", ":": "colon", r"\colon": "colon", ".": "stop", "_": "script", "^": "script"},
    **{GAP: "gap", COLUMN: "gap", TAB: "tab", "'": "script"},
}
BLANK = ("gap", "tab", "space")
_WORD_FONTS = (r"\mathrm", r"\operatorname", r"\mathit", r"\mathbf", r"\mathsf")


@dataclass(slots=True)
class Atom:
    kind: Kind
    symbol: str  # its first, without a size
    parts: list[Piece]
    inner: list["Atom"] = field(default_factory=list)  # between its brackets
    fault: str | None = None


@dataclass
class Row:
    """Several lines, if a bracket spans them."""

    atoms: list[Atom]
    lines: list[Line]


def rows(lines: Sequence[Line], start: Piece) -> list[Row]:
    each = [atoms(line.parts) for line in lines]
    joined = _joined(each, start)
    if not _is_balanced(joined):
        each = [_with_item_label(line) for line in each]
        joined = _joined(each, start)
    if not _is_balanced(joined):  # then a bracket is not trusted to reach past a row that starts a step
        groups: list[list[list[Atom]]] = []
        for line in each:
            if not groups or _starts_step(line):
                groups.append([])
            groups[-1].append(line)
        found = [atom for group in groups for atom in bracketed(_joined(group, start))]
    else:
        found = bracketed(joined)
    result, remaining = [Row([], [])], iter(lines)
    for atom in found:
        result[-1].lines += [next(remaining) for _ in range(_line_ends(atom))]
        if atom.kind == "row":
            if len(result[-1].atoms) > MAX_ATOMS:
                result[-1].atoms = [_merged("operand", result[-1].atoms, f"a row is limited to {MAX_ATOMS} terms")]
            result[-1].atoms = _with_bars(result[-1].atoms)
            result.append(Row([], []))
        else:
            result[-1].atoms.append(atom)
    return result[:-1]


def _with_item_label(line: list[Atom]) -> list[Atom]:
    """The bracket of a) closes nothing."""
    shown = [index for index, atom in enumerate(line[:8]) if atom.kind not in BLANK]
    end = next((index for index in shown if line[index].symbol == ")"), -1) + 1
    if (
        0 < end < len(line)
        and line[end].kind in ("gap", "tab")
        and re.fullmatch(r"\s*(\w|[ivx]+)\)\s*", spelling(line[:end]))
    ):
        return [Atom("note", "(", line[end - 1].parts, line[shown[0] : end - 1]), *line[end:]]
    return line


def _line_ends(atom: Atom) -> int:
    return sum(part.text == r"\row" for part in atom.parts) if atom.kind in ("row", "bracketed") else 0


def _joined(lines: Sequence[list[Atom]], start: Piece) -> list[Atom]:
    return [atom for line in lines for atom in (*line, Atom("row", "", [start.saying(r"\row")]))]


def _starts_step(line: list[Atom]) -> bool:
    kinds = [atom.kind for atom in line if atom.kind not in ("gap", "space")]
    return kinds[:1] == ["relation"] or any({*pair} == {"tab", "relation"} for pair in pairwise(kinds))


def atoms(parts: Sequence[Piece]) -> list[Atom]:
    """What TeX groups is one atom. Brackets are not yet paired."""
    found: list[Atom] = []
    rest = iter(parts)
    for part in rest:
        text = part.text
        if text == " ":
            if found:
                found[-1].parts.append(part)
            continue
        taken = _unit(part, rest)
        if text in SIZES or text in ("_", "^"):
            following = next((x for x in rest if x.text != " "), None)
            taken += _unit(following, rest) if following else []
            text = taken[-1].text if text in SIZES else text
        kind = "relation" if text.startswith(r"\not") and text[4:] in RELATIONS else _KINDS.get(text, "operand")
        if kind == "script" and text != "'" and found and found[-1].kind == "relation":  # a note beside the sign
            sign = found[-1].parts[0]
            found[-1].parts[0] = sign.saying(sign.text, [*sign.inside, sign.saying(GAP), *taken[1:]])
            continue
        if kind == "operand" and part.inside:
            kind = "text"
        elif kind == "closing" and text == "]" and found and found[-1].symbol == r"\in":
            kind = "opening"  # as in ]0, 1[
        found.append(Atom(kind, text, taken))
    _mark_intervals(found)
    _mark_inner_products(found)
    return found


def _unit(first: Piece, rest: Iterator[Piece]) -> list[Piece]:
    taken, depth = [first], int(first.text == "{" or first.text.startswith(r"\begin{"))
    while depth and (part := next(rest, None)):
        taken.append(part)
        if (text := part.text) == "{" or text.startswith(r"\begin{"):
            depth += 1
        elif text == "}" or text.startswith(r"\end{"):
            depth -= 1
    return taken


def _mark_intervals(found: list[Atom]) -> None:
    """The last bracket of [0, 1[ closes it."""
    for index, atom in enumerate(found):
        is_last = index + 1 == len(found) or found[index + 1].kind in ("comma", "stop", "gap", "text")
        before = [x.kind for x in found[max(index - 8, 0) : index]] if atom.symbol == "[" and is_last else []
        if "comma" in before and "opening" in before and "closing" not in before and before[-1] == "operand":
            atom.kind = "closing"


def _mark_inner_products(found: list[Atom]) -> None:
    """Those typed as <a, b>, and not the two statements in 0 < a, b > 0."""
    signs = [index for index, atom in enumerate(found) if atom.kind == "relation"]
    for first, last in pairwise(signs):
        if (found[first].symbol, found[last].symbol) not in (("<", ">"), ("<", ">=")):
            continue
        before = next((x.kind for x in reversed(found[:first]) if x.kind not in BLANK), "row")
        after = next((x.kind for x in found[last + 1 :] if x.kind not in BLANK), "row")
        lacks_side = before in ("operator", "relation", "opening") or after not in ("operand", "opening", "bar")
        if (lacks_side or found[last].symbol == ">=") and any(x.kind == "comma" for x in found[first:last]):
            if after == "operator" and found[last + 1].symbol == "-" and before == "operand":
                found[first].fault = found[last].fault = "`<` and `>` here could be brackets or relations"
            if found[last].symbol == ">=":
                found[last].fault = "`>=` here could be a relation, or a bracket and an `=`"
            for atom, kind, name in ((found[first], "opening", r"\langle"), (found[last], "closing", r"\rangle")):
                atom.kind, atom.symbol, atom.parts[0] = kind, name, atom.parts[0].saying(name)  # type: ignore[assignment]


def _is_balanced(found: list[Atom]) -> bool:
    depth = 0
    for atom in found:
        depth += (atom.kind == "opening") - (atom.kind == "closing")
        if depth < 0:
            return False
    return depth == 0


def bracketed(found: list[Atom]) -> list[Atom]:
    """With each pair of brackets as one atom. All that an unpaired one could enclose has a fault."""
    result: list[Atom] = []
    starts: list[int] = []
    spoilt = 0
    for atom in found:
        if atom.kind == "opening" and len(starts) < MAX_BRACKETS:
            starts.append(len(result))
        result.append(atom)
        if atom.kind == "closing" and starts:
            group = result[(start := starts.pop()) :]
            fault = next((x.fault for x in group if x.fault), None) or _fault_at_seams(group)
            result[start:] = [_merged("bracketed", group, fault)]
        elif atom.kind == "closing":
            spoilt = len(result)
    for atom in (*result[:spoilt], *result[starts[0] if starts else len(result) :]):
        if atom.kind not in ("relation", *BLANK):
            atom.fault = UNBALANCED
    return result


def _merged(kind: Kind, group: list[Atom], fault: str | None) -> Atom:
    return Atom(kind, group[0].symbol, [part for x in group for part in x.parts], group[1:-1], fault)


def _fault_at_seams(group: list[Atom]) -> str | None:
    """Rows within brackets must join by an operator, and once."""
    if all(atom.kind != "row" for atom in group):
        return None
    shown = [atom for atom in group if atom.kind not in BLANK]
    joins = ("operator", "relation", "comma", "opening", "closing", "row", "colon", "bar")
    for before, atom, after in zip(shown, shown[1:], shown[2:], strict=False):
        if atom.kind != "row":
            continue
        is_joined = (
            before.kind in joins or after.kind in (*joins, "bracketed") or r"\mid" in (before.symbol, after.symbol)
        )
        if not is_joined or before.kind == "text" or before.symbol == after.symbol == "-":
            return UNCLEAR_ROW
        if before.kind == "operator" and before.symbol == after.symbol:
            after.parts = []
    return None


def _with_bars(row: list[Atom]) -> list[Atom]:
    """A relation or a comma between two bars cuts nothing."""
    result: list[Atom] = []
    opened: dict[str, int] = {}
    last: Kind = "row"
    for atom in row:
        result.append(atom)
        if atom.kind == "bar":
            size, start = atom.parts[0].text, opened.pop(BARS[atom.symbol], None)
            if size != r"\right" and (size == r"\left" or last in ("row", "operator", "relation", "comma")):
                opened[BARS[atom.symbol]] = len(result) - 1
            elif start is not None and start < len(result) - 2 and result[start + 1].kind not in ("script", "relation"):
                group = result[start:]
                if any(x.kind in ("relation", "comma", "colon") for x in group):
                    result[start:] = [_merged("bracketed", group, next((x.fault for x in group if x.fault), None))]
                    opened = {bar: at for bar, at in opened.items() if at < start}
        last = last if atom.kind in BLANK else atom.kind
    return result


def latex(found: Sequence[Atom]) -> str:
    return formula([part for atom in found for part in atom.parts])


def formula(parts: Sequence[Piece]) -> str:
    """Without the marks of alignment, and the spaces beside them or at its ends."""
    kept: list[Piece] = []
    is_at_seam = True
    for part in parts:
        if part.text in (TAB, COLUMN, r"\row"):
            while kept and kept[-1].text in BLANKS:
                kept.pop()
            kept += [part.saying(" ")] * bool(kept)
            is_at_seam = True
        elif not (is_at_seam and part.text in BLANKS):
            kept.append(part)
            is_at_seam = False
    while kept and kept[-1].text in BLANKS:
        kept.pop()
    return written(kept)


def spelling(found: Sequence[Atom]) -> str:
    """The letters of words that are typed as mathematics."""
    text = "".join(part.text for atom in found for part in atom.parts)
    fonts = "|".join(name[1:] for name in (*_WORD_FONTS, *TEXTS))
    text = re.sub(rf"\\(?:{fonts})(?=[{{ *])|\\(?:rm|it|bf|sf|em)\b|[{{}}]", "", text)
    return re.sub(r"\\[ ,;:]|~|\\q?quad|\\tab|\\column", " ", text)
