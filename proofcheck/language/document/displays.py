"""A display of a paper, cut into chains. What is unclear gives a fault to the sides that it touches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from .atoms import BLANK, UNCLEAR_GAP, UNCLEAR_ROW, Atom, Row, atoms, bracketed, formula, latex, rows, spelling
from .cells import Cell, awaits_operand, cells, is_counted
from .layout import Layout
from .notes import Notes, Prose, fault_in, in_brackets, inline
from .outline import Brace, Chain, Display, Inline, Item, Relation, Side, Word
from .pieces import Piece, environment_name, first_fault
from .prose import GOVERNING, INTRODUCING
from .rows import Seam

DOUBTFUL = "it stands under a test whose outcome is not known, or is not all here"
_SIGNS = {
    **dict.fromkeys((r"\coloneqq", r"\coloneq", r"\Coloneqq", r"\triangleq", r"\doteq", r"\defeq", r"\eqdef"), ":="),
    **{
        r"\eqqcolon": "=:",
        r"\eqcolon": "=:",
        r"\xlongequal": "=",
        r"\xleftarrow": r"\gets",
        "<=": r"\le",
        ">=": r"\ge",
    },
    **{r"\xrightarrow": r"\to", r"\xlongrightarrow": r"\to"},
}
_BY_DEFINITION = re.compile(r"\s*(?:[dD]efn?\.?|d[eé]?f|\\Delta|\\(?:var|big)?triangle(?:up)?|\\cdot|\.)\s*")
_CASES = tuple(map(Word, ("if", "when", "otherwise", "else")))
_PUNCTUATION = (Word(","), Word("."), Word(";"))


@dataclass
class _Side:
    sign: Atom | None  # before it
    atoms: list[Atom] = field(default_factory=list)
    after: list[Item] = field(default_factory=list)
    numbers: set[int] = field(default_factory=set)  # of its rows
    fault: str | None = None


@dataclass(eq=False)
class _Draft:
    lead: list[Item]
    starts_row: bool
    has_left_side: bool
    is_indented: bool = False
    sides: list[_Side] = field(default_factory=lambda: [_Side(None)])
    is_punctuated: bool = False

    def spoil(self, fault: str) -> None:
        self.sides[-1].fault = self.sides[-1].fault or fault


def read_display(piece: Piece, prose: Prose) -> Display:
    layout = Layout(environment_name(piece), piece.inside, piece)
    reader = _Reader(prose)
    found = [(row, cells(row.atoms)) for row in rows(layout.lines, piece)]
    shown = [row_cells for _, row_cells in found if row_cells[0].atoms]
    position = 0
    for row, row_cells in found:
        position += bool(row_cells[0].atoms)
        reader.add(row, row_cells, shown[position][0] if position < len(shown) else Cell())
    reader.finish()
    # A display that never ends may hold anything.
    error = None if not piece.inside or "never ends" not in piece.inside[-1].text else first_fault(piece.inside[-1:])
    fault = DOUBTFUL if layout.is_doubtful else error.cause if error else None
    return Display(
        tuple(reader.chain(draft, layout.labels, fault) for draft in reader.drafts),
        piece.location,
        tuple(layout.labels),
        tuple(Brace(formula(a), formula(b), at.location) for a, b, at in layout.braces if not first_fault([*a, *b])),
        reader.ends_sentence,
    )


def _has_left_side(cell: Cell) -> bool:
    tab = next((index for index, atom in enumerate(cell.atoms) if atom.kind == "tab"), 0)
    return not cell.follows("tab") and any(atom.kind != "operator" for atom in cell.atoms[:tab])


def _is_aligned(cell: Cell) -> bool:
    """Whether an & stands beside its relation, as in a statement."""
    return any({first.kind, second.kind} == {"tab", "relation"} for first, second in pairwise(cell.atoms))


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self.drafts: list[_Draft] = []
        self.ends_sentence = False
        self._notes = Notes(prose)
        self._pending: list[Item] = []  # for what comes next
        self._held: tuple[int, Cell] | None = None  # the last formula among them, and its position
        self._above: list[_Draft] = []  # the statements on the last row that had any
        self._on_row: list[_Draft] = []
        self._numbers: set[int] = set()
        self._by_line: list[list[_Draft]] = []
        self._shared_lead: list[Item] = []

    def add(self, row: Row, row_cells: list[Cell], below: Cell) -> None:
        self._pending += [item for line in row.lines if line.before for item in self._notes.prose(line.before)]
        self._on_row, self._numbers = [], {line.number for line in row.lines}
        *formulas, end = row_cells
        start = len(self._pending)
        first = self._lead(formulas)
        if first < len(formulas):
            self._first(formulas[first], below)
            self._trail(formulas[first + 1 :], end)
        else:
            self._remark(start, end, below)
        self._spread(row)
        tags = [item for line in row.lines for tag in line.tags for item in in_brackets(self._notes.prose(tag))]
        self._pending += [] if self.drafts else tags
        for draft in self._on_row or self.drafts[-1:]:
            draft.sides[-1].after += tags
            draft.sides[-1].numbers |= self._numbers
        self._above = self._on_row or self._above

    def _spread(self, row: Row) -> None:
        """Words beside an inner environment are about all of its rows."""
        if not row.lines[0].shares_lead:
            self._shared_lead = [item for draft in self._on_row for item in draft.lead] or list(self._pending)
        elif self._on_row and self._on_row[0] not in self._above:
            self._on_row[0].lead[:0] = self._shared_lead
        self._by_line += [self._on_row] * len(row.lines)
        if (count := row.lines[-1].covers) and self.drafts:
            covered = {draft for drafts in self._by_line[-count - 1 :] for draft in drafts} - {self.drafts[-1]}
            for draft in covered:
                draft.sides[-1].after += self.drafts[-1].sides[-1].after

    def _lead(self, formulas: list[Cell]) -> int:
        """Set aside the ranges and conditions that start a row. The position of its first statement."""
        governor = ""
        for index, cell in enumerate(formulas):
            if cell.atoms[0].kind == "relation" or (cell is formulas[-1] and _is_aligned(cell)):
                return index
            if _governs(cell):
                governor = cell.words
            elif governor and not cell.follows("colon", "arrow"):
                adds = re.fullmatch(r"and|or|with" + "|s\\.t\\.?|such that" * ("exist" not in governor), cell.words)
                is_last = all(not x.relations or _governs(x) for x in formulas[index + 1 :]) and not self.drafts
                if not adds and (cell.words or is_last or not cell.ranged_names()):
                    return index
            elif cell.words or not (self.drafts and cell.ranged_names() and is_counted(cell.atoms)):
                return index
            self._pending += self._notes.between(cell.between)
            self._held = len(self._pending), cell
            self._pending.append(inline(cell.atoms))
        return len(formulas)

    def _remark(self, start: int, end: Cell, below: Cell) -> None:
        """A row that holds no statement is about the one above, unless it leads to the one below."""
        self._pending += self._notes.between(end.between)
        items = self._pending[start:]
        if not items:
            return
        words = [item.text.lower() for item in items if isinstance(item, Word)]
        leads = words[-1:] == [":"] or below.words.startswith("then") or _introduces(" ".join(words[-2:]), items[-1])
        self.ends_sentence = items[-1] == Word(".")
        if self.drafts and not leads:
            self.drafts[-1].sides[-1].after += _unpunctuated(items)
            self.drafts[-1].is_punctuated = True
            del self._pending[start:]
            self._held = None

    def _first(self, cell: Cell, below: Cell) -> None:
        words = self._notes.between(cell.between)
        is_led = bool(cell.words) or any(isinstance(item, Inline) for item in self._pending if self._held)
        is_led = is_led or bool(self._pending and isinstance(item := self._pending[-1], Word) and item.text[0] == "\\")
        self._pending += words
        continues = self._continues(cell, below, is_led) if self.drafts else False
        if continues and len(self._above) > 1 and not (self._above[-1].has_left_side > self._above[0].has_left_side):
            continues = None
        if not continues:
            if continues is None and cell.atoms[0].kind != "relation":
                for draft in self._above:
                    draft.spoil(UNCLEAR_ROW)
            self._start(cell, starts_row=True)
            self.drafts[-1].sides[0].fault = UNCLEAR_ROW if continues is None else None
            return
        draft, found = self.drafts[-1], cell.atoms
        side = draft.sides[-1]
        last = next((atom for atom in reversed(side.atoms) if atom.kind not in BLANK), side.sign)
        if last and last.kind in ("operator", "relation") and last.symbol == found[0].symbol:  # repeated on both rows
            if last.kind == "relation" and not side.atoms:
                self._pending[:0] = draft.sides.pop().after
            else:
                found = found[1:]
                side.fault = UNCLEAR_ROW if last.symbol == "-" else side.fault
        if found and found[0].kind != "relation":
            side.atoms.append(Atom("tab", "", [found[0].parts[0].saying(r"\row")]))
        count = len(draft.sides)
        self._extend(draft, found)
        draft.sides[min(count - (cell.atoms[0].kind != "relation"), len(draft.sides) - 1)].after[:0] = self._pending
        self._pending, self._held, self._on_row = [], None, [draft]

    def _continues(self, cell: Cell, below: Cell, is_led: bool) -> bool | None:
        draft, first = self.drafts[-1], cell.atoms[0]
        if first.kind == "relation":
            return None if cell.follows("arrow") or (is_led and not cell.words) else True
        if is_led:
            return False
        if awaits_operand(draft.sides[-1].atoms) or (first.kind == "operator" and first.symbol != "-"):
            return True
        is_after_prose = bool(self._pending) and first.symbol != "-"
        seam = Seam(
            starts_with_minus=first.symbol == "-",
            is_punctuated=draft.is_punctuated or is_after_prose,
            is_indented=cell.follows("gap") and not (draft.is_indented and cell.relations),
            has_relation=(len(draft.sides) > 1, bool(cell.relations)),
            has_left_side=(draft.has_left_side, _has_left_side(cell)),
            precedes_relation=bool(below.atoms) and below.atoms[0].kind == "relation" and not below.words,
        )
        if seam.is_punctuated and first.symbol != "-":
            return False
        if seam.is_punctuated and not cell.relations and not seam.has_left_side[1]:
            return None
        if len(draft.sides) == 1 and cell.relations and re.match(r"\\(?:min|max)", latex(draft.sides[0].atoms[:1])):
            return None if first.symbol == "-" else False  # a constraint under its objective
        continues = seam.continues()
        is_factor = first.kind == "bracketed" and len(first.inner) > 1 and not seam.has_left_side[1]
        if is_factor and seam.is_indented and cell.relations and draft.has_left_side:
            return None
        is_aligned = cell.follows("tab") and not (seam.is_indented or draft.has_left_side)  # as a new statement is
        return True if continues is None and is_factor and not (cell.relations or is_aligned) else continues

    def _start(self, cell: Cell, *, starts_row: bool) -> None:
        draft = _Draft(self._pending, starts_row, _has_left_side(cell), cell.follows("gap"))
        self._pending, self._held = [], None
        self.drafts.append(draft)
        self._on_row.append(draft)
        self._extend(draft, cell.atoms)

    def _extend(self, draft: _Draft, found: Sequence[Atom]) -> None:
        for atom in found:
            if atom.kind == "relation":
                draft.sides.append(_Side(atom, numbers=set(self._numbers)))
            elif atom.kind not in BLANK or draft.sides[-1].atoms:
                draft.sides[-1].atoms.append(atom)
                draft.sides[-1].numbers |= self._numbers

    def _trail(self, formulas: list[Cell], end: Cell) -> None:
        governor = ""  # the words under which the last formula stood
        for index, cell in enumerate(formulas):
            draft, words, first = self.drafts[-1], self._notes.between(cell.between), cell.atoms[0]
            governor = cell.words if _governs(cell) else governor
            if (
                first.kind in ("relation", "operator")
                and not cell.words
                and (first.symbol != "-" or not cell.relations)
            ):
                if governor or first.kind == "operator" or cell.follows("comma"):
                    draft.spoil("it is unclear how the parts of this row belong together")
                draft.sides[-1].after += words
                self._extend(draft, cell.atoms)
            elif self._is_statement(cell, governor, formulas[index + 1 :]):
                cut = max((at + 1 for at, atom in enumerate(cell.between) if atom.kind == "note"), default=0)
                draft.sides[-1].after += self._notes.between(cell.between[:cut])
                self._pending, governor = self._notes.between(cell.between[cut:]), ""
                is_cut_off = len(draft.sides) == 1 and all(atom.kind in BLANK for atom in cell.between)
                self._start(cell, starts_row=False)
                self.drafts[-1].sides[0].fault = UNCLEAR_GAP if is_cut_off else None
            else:
                if not words and not governor and not cell.relations:
                    draft.spoil(UNCLEAR_GAP)
                draft.sides[-1].after += [*words, inline(cell.atoms)]
                governor = governor or "for"
        items = self._notes.between(end.between)
        self.ends_sentence = items[-1:] == [Word(".")]
        self.drafts[-1].is_punctuated = any(atom.kind in ("comma", "stop") for atom in end.between) or bool(governor)
        if items and _introduces(end.words, items[-1]):
            cut = max(at for at, atom in enumerate(end.between) if atom.kind in ("words", "arrow", "quantifier"))
            items, self._pending = self._notes.between(end.between[:cut]), self._notes.between(end.between[cut:])
        self.drafts[-1].sides[-1].after += _unpunctuated(items)

    def _is_statement(self, cell: Cell, governor: str, later: list[Cell]) -> bool:
        """Whether it is one of its own, and not about the one before."""
        words, before = cell.words, self.drafts[-1]
        if _governs(cell):
            return False
        if not cell.relations:
            return cell.follows("arrow") or (len(before.sides) == 1 and not governor and cell.follows("comma"))
        if governor:
            if re.search(r"\b(?:where|then|so|hence|thus|therefore|implies)\b", words):
                return not re.search(r"\b(?:since|because)\b", governor)
            is_parallel = bool(later) and _governs(later[0]) and later[0].words == governor
            is_definition = cell.relations[0].symbol in ("=", ":=", *_SIGNS) and bool(re.search("for", governor))
            is_apart = cell.follows("gap") and words in ("", "and") and not cell.ranged_names()
            return is_apart and (is_parallel or is_definition)
        if words:
            return bool(INTRODUCING.search(words)) or words.endswith(":") or cell.follows("colon")
        names = cell.ranged_names()
        own = [atom for side in before.sides for atom in (side.sign, *side.atoms) if atom]
        if not names or is_counted(cell.atoms):
            return not names
        letters = {part.text for atom in own for part in atom.parts}
        is_about = not letters.isdisjoint(names) or cell.relations[0].symbol == r"\in" or names[0] in "ijklmnst"
        is_alike = bool(Cell([], own).ranged_names()) and letters.isdisjoint(names)
        return is_alike or not is_about

    def finish(self) -> None:
        if not self.drafts and self._held:  # what was taken for a condition is all that the display states
            position, cell = self._held
            self._pending, rest = self._pending[:position], self._pending[position + 1 :]
            self._start(cell, starts_row=True)
            self._pending = rest
            if cell.follows("quantifier"):
                self.drafts[0].sides[0].fault = "it is unclear where the range of this quantifier ends"
        if self._pending and not self.drafts:
            self.drafts.append(_Draft([], True, False))
        if self._pending:
            self.drafts[-1].sides[-1].after += _unpunctuated(self._pending)

    def chain(self, draft: _Draft, labels: dict[str, int], fault: str | None) -> Chain:
        sides, relations = [], []
        for index, side in enumerate(draft.sides):
            text = latex(side.atoms)
            is_missing = index > 0 and not text
            own = side.fault or fault_in(side.atoms) or ("a side of this relation is missing" if is_missing else None)
            if index > 1 and _is_case(side) and _is_case(draft.sides[index - 1]):
                own = "this row could be another case of the first side"
            sides.append(Side(text, fault or own))
            if side.sign:
                piece = side.sign.parts[0]
                sign, above = _SIGNS.get(side.sign.symbol, side.sign.symbol), bracketed(atoms(piece.inside))
                if sign == "=" and above and _BY_DEFINITION.fullmatch(spelling(above)):
                    sign, above = ":=", []
                earlier = draft.sides[0] if index == 1 else _Side(None)
                names = tuple(name for name, number in labels.items() if number in side.numbers | earlier.numbers)
                notes = tuple(self._notes.remark(above)) if above else ()
                relations.append(Relation(sign, piece.location, notes, (*earlier.after, *side.after), names))
        after = () if relations else tuple(draft.sides[0].after)
        return Chain(tuple(sides), tuple(relations), tuple(draft.lead), draft.starts_row, after)


def _is_case(side: _Side) -> bool:
    return any(item in _CASES for item in side.after[:3] if isinstance(item, Word))


def _governs(cell: Cell) -> bool:
    """Whether its formula is what the words before it are about."""
    words = re.sub(r"subject to|if and only if|leads? to|equivalent to", "iff", cell.words)
    governing = [found.end() for found in GOVERNING.finditer(words)]
    if not governing or re.search(r"[$:]\W*$", words) or cell.between[-1].kind == "colon" or cell.follows("arrow"):
        return False
    rest = words[governing[-1] :]
    return not re.search(r"\b(?:then|have|get|obtain|where|so|hence|thus|s\.t|holds)\b", rest)


def _introduces(words: str, last: Item) -> bool:
    """Whether words at the end of a row are the start of what follows."""
    found = list(INTRODUCING.finditer(words.replace("\\", " ")))
    return isinstance(last, Word) and bool(found) and not re.search(r"\w{3}", words[found[-1].end() :])


def _unpunctuated(items: list[Item]) -> list[Item]:
    end = len(items)
    while end and items[end - 1] in _PUNCTUATION:
        end -= 1
    return items[:end]
