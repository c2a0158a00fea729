"""The lines of a display, joined to statements and cut at their relations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from ..errors import InputError, Location
from ..latex.symbols import PHRASES, SYMBOLS
from .grids import CASES
from .layout import STACKS, Layout, Line
from .pieces import Piece, environment_name, first_fault, visible, written
from .remarks import check_annotation, check_tag, is_reason
from .rows import Seam
from .signs import BLANKS, COLUMN, GAP, RELATIONS, TAB

_DEPTHS = {"OPEN": 1, "_LBRACE": 1, "CASES": 1, "CLOSE": -1, "_RBRACE": -1, "_END": -1}
_TEXTS = (r"\text", r"\mbox")
_ARROWS = ("implies", "iff")

_Parts = Sequence[Piece]


@dataclass(frozen=True)
class Row:
    text: str  # one statement between $ signs
    location: Location


def checked(name: str, body: _Parts, start: Piece) -> Layout:
    """The layout of a display, if a claim can rely on all of it."""
    layout = Layout(name, body, start)
    parts = [part for line in layout.lines for part in line.parts]
    if error := first_fault([*body, *parts]):
        raise error
    for part in (*layout.grids, *parts):
        if (inner := environment_name(part)) and (inner not in CASES[:2] or part in layout.grids):
            raise InputError(f"the environment `{inner}` is not read inside a display", part.location)
        if part.text in STACKS:
            raise InputError(f"`{part.text}` is read only on a relation", part.location)
        if part.inside and part.text in RELATIONS:
            check_annotation(part.inside, part)
    for line in layout.lines:
        for tag in line.tags:
            check_tag(tag)
    return layout


def _role(part: Piece) -> tuple[str, str]:
    if words := re.fullmatch(r"\\(?:text[a-z]*|mbox)\{([^$]*)(\$.*)?\}", part.text):
        phrase = " ".join(re.sub(r"~|\\.|,", " ", words[1]).lower().split())
        return PHRASES.get(phrase) or PHRASES.get(phrase.rstrip(".")) or ("LINK" if " " in words[1] else "WORD", "")
    return ("RELATION", SYMBOLS.get(part.text, ("", ""))[1]) if part.text in RELATIONS else _symbol(part.text)


def _symbol(text: str) -> tuple[str, str]:
    return ("LINK", ",") if text == ";" else SYMBOLS.get(text, ("", ""))


def _depth(parts: _Parts) -> int:
    return sum(_DEPTHS.get(_role(part)[0], 0) for part in parts)


def _outer(parts: _Parts, depth: int = 0) -> Iterator[int]:
    """The positions that are outside all brackets."""
    for index, part in enumerate(parts):
        if depth == 0:
            yield index
        depth += _DEPTHS.get(_role(part)[0], 0)


def _relations(parts: _Parts, depth: int = 0) -> list[int]:
    return [index for index in _outer(parts, depth) if parts[index].text in RELATIONS]


def _trimmed(parts: _Parts) -> list[Piece]:
    kept = [index for index, part in enumerate(parts) if part.text not in BLANKS]
    return list(parts[kept[0] : kept[-1] + 1]) if kept else []


def _unpunctuated(parts: _Parts) -> list[Piece]:
    parts = _trimmed(parts)
    while parts and (parts[-1].text in (".", ",", ";") or _role(parts[-1]) == ("LINK", "and")):
        parts = _trimmed(parts[:-1])
    return parts


def _is_operator(part: Piece) -> bool:
    return _role(part)[0] in ("RELATION", "SIGN", "TIMES")


def _breaks(parts: _Parts, depth: int = 0) -> Iterator[int]:
    """The positions at which a formula ends and something else begins."""
    for index in _outer(parts, depth):
        if _role(parts[index])[0] in ("LINK", "SURELY"):
            yield index
        elif parts[index].text in (GAP, COLUMN):
            before, after = _trimmed(parts[:index]), _trimmed(parts[index:])
            if (
                before
                and after
                and not _is_operator(before[-1])
                and (after[0].text == "-" or not _is_operator(after[0]))
            ):
                yield index


def text_of(parts: _Parts) -> str:
    return written(part.saying({TAB: " ", COLUMN: GAP}.get(part.text, part.text)) for part in _trimmed(parts))


def without_reason(parts: _Parts, depth: int) -> list[Piece]:
    for index in _outer(parts, depth):
        if parts[index].text not in (GAP, COLUMN, TAB) and not parts[index].text.startswith(_TEXTS):
            continue
        before, after = _trimmed(parts[:index]), _trimmed(parts[index:])
        follows = bool(before) and not _is_operator(before[-1]) and parts[index].text in (GAP, COLUMN)
        if is_reason(after, follows_formula=follows, has_own_column=parts[index].text == COLUMN):
            resumes = any(
                left.text.startswith(_TEXTS) and _is_operator(right) for left, right in pairwise(visible(after))
            )
            is_premise = re.search(r"\b(?:since|because|using)\b", written(after), re.I)
            if resumes or {GAP, COLUMN, TAB} & {part.text for part in after} or (_relations(after) and not is_premise):
                raise InputError("a reason must be the last thing on its row", after[0].location)
            return list(parts[:index])
    return list(parts)


def _split_range(parts: _Parts, depth: int) -> tuple[list[Piece], list[Piece]]:
    """A line's formula, and the range that follows it."""
    formula = _trimmed(parts)
    for index in _breaks(parts, depth):
        rest = _unpunctuated(parts[index + (parts[index].text in (",", ";")) :])
        if rest and _role(rest[0])[0] == "SURELY" and len(rest) == 1:  # as every statement holds
            return list(parts[:index]), []
        if rest and rest[0].text == "(" and list(_outer(rest)) == [0]:
            rest = _trimmed(rest[1:-1])
        is_counted = re.fullmatch(r"\w\s*=[^=<>]*,\s*(?:\\[lc]?dots|\.\.\.)[^=<>]*", text_of(rest)) is not None
        is_range = is_counted or (bool(rest) and _role(rest[0]) in (("LINK", "forall"), ("LINK", "for")))
        leads = bool(rest) and rest[0] is formula[0] and any(part.text in (":", r"\colon") for part in rest)
        if is_range and not leads and _unpunctuated(parts[:index]):
            return list(parts[:index]), rest
        if is_range and not leads and not any(part.text in (GAP, TAB, COLUMN) for part in rest):
            return [], rest
        if parts[index].text not in (",", GAP, COLUMN) and formula and parts[index] is formula[0]:
            break
    return list(parts), []


@dataclass
class Chain:
    """One statement of a display. Most are chains of relations."""

    parts: list[Piece] = field(default_factory=list)
    starts: list[tuple[int, int]] = field(default_factory=list)  # each line's row number and first position
    ranges: dict[int, list[Piece]] = field(default_factory=dict)  # by line
    has_left_side: bool = False  # to the left of the first &
    is_punctuated: bool = False

    @property
    def numbers(self) -> set[int]:
        return {number for number, _ in self.starts}

    def add(self, number: int, formula: _Parts) -> None:
        if not self.parts:
            self.has_left_side = _has_left_side(formula)
        self.starts.append((number, len(self.parts)))
        trimmed = _trimmed(formula)
        kept = trimmed if _depth([*self.parts, *trimmed]) else _unpunctuated(trimmed)
        self.is_punctuated = len(kept) < len(trimmed)
        self.parts += [*kept, trimmed[-1].saying(" ")]

    def is_continued_by(self, formula: _Parts, following: _Parts) -> bool:
        first, last = _trimmed(formula)[0], _trimmed(self.parts)[-1]
        if _role(first)[1] in _ARROWS or _role(last)[1] in _ARROWS:
            raise InputError(
                "an arrow between rows could mean `implies` or `therefore`; if it starts a row that is to be checked, "
                f'refer to the rows by line, as in "{Path(first.location.file).name}:{first.location.line}"',
                first.location,
            )
        if _depth(self.parts) or _is_operator(last) or (_is_operator(first) and first.text != "-"):
            return True
        seam = Seam(
            starts_with_minus=first.text == "-",
            is_punctuated=self.is_punctuated,
            is_indented=any(part.text == GAP for part in formula[: formula.index(first)]),
            has_relation=(bool(_relations(self.parts)), bool(_relations(formula))),
            has_left_side=(self.has_left_side, _has_left_side(formula)),
            precedes_relation=bool(following) and following[0].text in RELATIONS,
        )
        if (continues := seam.continues()) is not None:
            return continues
        raise InputError(
            r"this row could continue the one above or start a statement; "
            r"start it with +, \cdot or a relation, or end the one above with a comma",
            first.location,
        )

    def range_text(self) -> str:
        texts = {"".join(text_of(parts).split()) for parts in self.ranges.values()}
        if len(texts) > 1 or (texts and not {0, len(self.starts) - 1} & self.ranges.keys()):
            place = next(iter(self.ranges.values()))[0].location
            raise InputError("it is unclear which rows this range covers; state one range, after the last row", place)
        return "".join(rf" \quad {text_of(parts)}" for parts in list(self.ranges.values())[:1])

    def up_to_row(self, last_number: int) -> range:
        return range(next((position for number, position in self.starts if number > last_number), len(self.parts)))

    def on_lines(self, first: int, last: int) -> range:
        """From the first to the last relation on these lines of the file."""
        cuts = [cut for cut in _relations(self.parts) if first <= (self.parts[cut].location.line or 0) <= last]
        return range(cuts[0], cuts[-1] + 1) if cuts else range(0)

    def read(self, span: range) -> tuple[list[Row], Row]:
        """The links whose relations are at these positions, and what they say from end to end."""
        parts, start = self.parts, self.prefix_length()
        if _depth(parts):
            raise InputError("the brackets of this statement do not match", parts[0].location)
        before, after = text_of(parts[:start]) + " " * bool(start), self.range_text()
        cuts = [index for index in _relations(parts) if index >= start]
        if not cuts:
            raise InputError("there is no relation in this statement", parts[0].location)
        if breaks := [index for index in _breaks(parts) if index >= start]:
            if breaks[0] < self.starts[-1][1]:
                raise InputError(
                    "it is unclear what the next row continues; give each statement rows of its own",
                    parts[breaks[0]].location,
                )
            row = Row(f"${text_of(parts)}{after}$", parts[cuts[0]].location)
            return [row], row
        sides = [parts[left + 1 : right] for left, right in pairwise([start - 1, *cuts, len(parts)])]
        for cut, pair in zip(cuts, pairwise(sides), strict=True):
            if not all(map(_trimmed, pair)):
                raise InputError(f"a side of this `{parts[cut].text}` is missing", parts[cut].location)
        chosen = [cut for cut in cuts if cut in span] or cuts
        signs, sides = [parts[cut] for cut in chosen], sides[cuts.index(chosen[0]) :]

        def link(left: _Parts, sign: Piece, right: _Parts) -> Row:
            return Row(f"${before}{text_of(left)} {sign.text} {text_of(right)}{after}$", sign.location)

        links = [link(left, sign, right) for sign, (left, right) in zip(signs, pairwise(sides), strict=False)]
        overall = _overall(signs)
        if overall is None or len(links) == 1:
            return links, conjunction(links)
        return links, link(sides[0], overall._replace(location=_trimmed(sides[0])[0].location), sides[len(signs)])

    def prefix_length(self) -> int:
        """Of a leading \\forall and its range."""
        if _role(self.parts[0]) != ("LINK", "forall"):
            return 0
        first_line = self.starts[1][1] if len(self.starts) > 1 else len(self.parts)
        breaks = [index for index in _breaks(self.parts) if index < first_line]
        end = next((index for index in breaks if _role(self.parts[index])[1] == ":"), breaks[-1])
        links = {_role(self.parts[index])[1] for index in breaks if index <= end}
        if not end or not links <= {"forall", ",", ":", ""}:
            return 0
        return next((at for at in range(end + 1, len(self.parts)) if self.parts[at].text not in BLANKS), end + 1)


def _has_left_side(formula: _Parts) -> bool:
    tab = next((index for index, part in enumerate(formula) if part.text == TAB), 0)
    return bool(_trimmed(formula[:tab]))


def _overall(signs: _Parts) -> Piece | None:
    """The relation between the ends of a chain, if its links all point the same way."""
    by_meaning = {_role(sign)[1]: sign for sign in signs}
    for order in (("<", "<=", "=="), (">", ">=", "==")):
        if by_meaning.keys() <= set(order):
            meaning = next(meaning for meaning in order if meaning in by_meaning)
            return by_meaning[meaning].saying("=") if meaning == "==" else by_meaning[meaning]
    return None


def conjunction(rows: Sequence[Row]) -> Row:
    if len(rows) == 1:
        return rows[0]
    return Row("$" + r" \land ".join(f"({row.text[1:-1]})" for row in rows) + "$", rows[0].location)


def chains(lines: Sequence[Line], *, asserts_rows: bool = False) -> list[Chain]:
    """With `asserts_rows`, an arrow at the start of a row only says that the row follows."""
    found: list[Chain] = []
    for line, following in zip(lines, [*lines[1:], Line(0)], strict=True):
        depth = _depth(found[-1].parts) if found else 0
        formula, span = _split_range(without_reason(line.parts, depth), depth)
        if (trimmed := _trimmed(formula)) and _role(trimmed[0]) == ("LINK", "and") and found:
            formula, found[-1].is_punctuated = formula[formula.index(trimmed[0]) + 1 :], True
        if concludes := asserts_rows and not depth and bool(trimmed) and _role(trimmed[0])[1] in _ARROWS:
            formula = formula[formula.index(trimmed[0]) + 1 :]
        if _unpunctuated(formula):
            _check_columns(formula, depth)
            if concludes or not (found and found[-1].is_continued_by(formula, _trimmed(following.parts))):
                found.append(Chain())
            found[-1].add(line.number, formula)
        if span and not found:
            raise InputError(r"end a leading range with a colon, on the row of its statement", span[0].location)
        if span:
            chain = found[-1]
            earlier = chain.ranges.get(len(chain.starts) - 1)
            chain.ranges[len(chain.starts) - 1] = [*earlier, span[0].saying(","), *span] if earlier else span
            chain.is_punctuated = True
    return found


def _check_columns(formula: _Parts, depth: int) -> None:
    for index in (index for index, part in enumerate(formula) if part.text == COLUMN):
        after = _trimmed(formula[index:])
        if after and after[0].text in RELATIONS and _relations(formula[:index], depth):
            raise InputError("chains side by side are not read; put one below the other", after[0].location)


def check_ranges(chain: Chain, others: Sequence[Chain]) -> None:
    """Refuse a statement that uses the index of its neighbour's range and has no range of its own."""
    letters = {part.text for part in chain.parts}
    if chain.ranges or chain.prefix_length() or letters & {r"\sum", r"\prod", r"\forall"}:
        return
    for span in (span for other in others for span in (other.parts[: other.prefix_length()], *other.ranges.values())):
        index = next((part.text for part in span if _role(part)[0] == "NAME" or part.text.isalpha()), None)
        if index in letters:
            raise InputError(
                f"this range could also cover line {chain.parts[0].location.line}; repeat it on each row",
                span[0].location,
            )
