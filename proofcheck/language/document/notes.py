"""What stands among the formulas of a display, as words, references and inline formulas."""

import re
from collections.abc import Callable, Sequence

from .atoms import BLANK, Atom, atoms, bracketed, latex, spelling
from .cells import cells
from .outline import Inline, Item, Word
from .pieces import Piece, first_fault, pieces
from .signs import ARROWS

_WORDS = {**ARROWS, "∀": r"\forall", "∃": r"\exists", r"\because": "because", r"\land": "and", r"\lor": "or"}
Prose = Callable[[Sequence[Piece]], list[Item]]


def fault_in(found: Sequence[Atom]) -> str | None:
    error = first_fault(part for atom in found for part in atom.parts)
    return error.cause if error else next((atom.fault for atom in found if atom.fault), None)


def inline(found: Sequence[Atom]) -> Inline:
    return Inline(latex(found), found[0].parts[0].location, fault_in(found))


def in_brackets(items: list[Item]) -> list[Item]:
    is_enclosed = items[:1] == [Word("(")] and items[-1] == Word(")")
    return [Word("("), *items, Word(")")] if items and not is_enclosed else items


class Notes:
    def __init__(self, prose: Prose) -> None:
        self.prose = prose

    def between(self, separators: Sequence[Atom]) -> list[Item]:
        items: list[Item] = []
        for atom in separators:
            if atom.kind == "words":
                items += self.prose(atom.parts[0].inside)
            elif atom.kind == "note":
                items += in_brackets(self.remark(atom.inner))
            elif atom.kind not in BLANK:
                items.append(Word(_WORDS.get(atom.symbol, atom.symbol).replace(r"\colon", ":")))
                if atom.parts[0].inside:
                    items += in_brackets(self.remark(bracketed(atoms(atom.parts[0].inside))))
        return items

    def remark(self, found: list[Atom]) -> list[Item]:
        """A remark that is set as mathematics, in which every text is prose."""
        shown = [atom for atom in found if atom.kind not in (*BLANK, "row")]
        if len(shown) == 1 and shown[0].symbol == "(" and shown[0].kind == "bracketed":
            return in_brackets(self.remark(shown[0].inner))
        if len(shown) == 1 and shown[0].symbol == "{":
            return self.remark(bracketed(atoms([x for x in shown[0].parts if x.text != r"\row"][1:-1])))
        for index, atom in enumerate(found):
            is_name = index + 1 < len(found) and found[index + 1].kind == "script"
            if atom.kind == "text" and not is_name:
                atom.kind = "words"
            elif atom.kind == "bracketed" and atom.symbol == "(" and any(x.kind == "text" for x in atom.inner[:1]):
                atom.kind = "note"
        items: list[Item] = []
        found_cells = cells([atom for atom in found if atom.kind != "row"])
        for cell in found_cells:
            items += self.between(cell.between)
            text = spelling(cell.atoms)
            is_text = re.fullmatch(r"[\w\s.,'()*?!+&-]*", text) and "_" not in text
            is_alone = len(found_cells) == 2 and not any(x.follows("words", "quantifier") for x in found_cells)
            if is_text and (is_alone or re.search(r"[A-Za-z]{3}", text) or not re.search("[A-Za-z]", text)):
                items += self.prose(pieces(text, ""))
            elif cell.atoms:
                items.append(inline(cell.atoms))
        return items
