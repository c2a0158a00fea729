"""A row of a display, cut into formulas and the words between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from .atoms import BLANK, UNCLEAR_GAP, Atom, latex, spelling
from .prose import GOVERNING, JOINING, SEPARATORS, neighbour, with_words

_BIG = re.compile(r"\\(?:sum|prod|int|min|max|inf|sup|lim\w*|arg\w*|big(?:cup|cap)|operatorname)")
_NAME = r"(?>\{?(?:\\(?:bm|mathbf|boldsymbol|bf)\b\s*)?\{?\s*(?:[A-Za-z]|\\[a-zA-Z]+)\s*\}{0,2}'?)"
_NAMES = re.compile(rf"\(?{_NAME}(?>\s*,\s*(?:\\[ ,;])?\s*{_NAME})*+\)?")
_DOTS = re.compile(r"\\[lc]?dots|\.\.")
_ASSIGNING = ("=", ":=", r"\coloneqq", r"\triangleq", r"\gets", r"\leftarrow")


@dataclass
class Cell:
    between: list[Atom] = field(default_factory=list)  # it and the cell before
    atoms: list[Atom] = field(default_factory=list)  # none, in the last of a row

    @property
    def relations(self) -> list[Atom]:
        return [atom for atom in self.atoms if atom.kind == "relation"]

    @property
    def words(self) -> str:
        """Those that bear on the formula, and so none in brackets."""
        texts = (spelling([atom]) for atom in self.between if atom.kind in ("words", "quantifier", "arrow"))
        arrows = " implies" * any(atom.kind == "arrow" for atom in self.between)
        return re.sub(r"\([^()]*\)", " ", " ".join(texts)).replace("\\", " ").lower().strip() + arrows

    def follows(self, *kinds: str) -> bool:
        return any(atom.kind in kinds for atom in self.between)

    def ranged_names(self) -> list[str]:
        r"""The letters that it gives a range, if it looks like t \ge 1, x \in X or i = 1, \dots, n."""
        signs = [index for index, atom in enumerate(self.atoms) if atom.kind == "relation"]
        if not signs or len(signs) > 3:
            return []
        first, rest = self.atoms[: signs[0]], self.atoms[signs[0] + 1 :]
        if len(signs) > 1 and latex(first).lstrip("-").isdigit():
            first = self.atoms[signs[0] + 1 : signs[1]]
        elif self.atoms[signs[0]].symbol in _ASSIGNING and not (
            is_counted(rest) or any(x.kind == "comma" for x in rest)
        ):
            return []
        return re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", latex(first)) if _NAMES.fullmatch(latex(first)) else []


def is_counted(found: Sequence[Atom]) -> bool:
    r"""As 1, \dots, T is, and a + \dots + b is not."""
    shown = [atom for atom in found if atom.kind not in BLANK]
    dots = [index for index, atom in enumerate(shown) if _DOTS.match(atom.symbol) and index]
    return any(shown[index - 1].kind not in JOINING for index in dots)


def cells(row: list[Atom]) -> list[Cell]:
    row = with_words(row)
    found = [Cell()]
    for index, atom in enumerate(row):
        cell = found[-1]
        if not cell.atoms and atom.kind in (*BLANK, *SEPARATORS, "comma", "colon"):
            cell.between.append(atom)
        elif atom.kind in SEPARATORS or (atom.kind in (*BLANK, "comma", "colon") and _separates(row, index, cell)):
            found.append(Cell([atom]))
        else:
            cell.atoms.append(atom)
    return found if not found[-1].atoms else [*found, Cell()]


def _stretch(row: list[Atom], index: int) -> list[Atom]:
    """What follows, up to the next words or the next gap between two formulas."""
    ahead: list[Atom] = []
    for atom in row[index + 1 : index + 200]:
        if atom.kind in SEPARATORS:
            break
        if atom.kind not in BLANK:
            ahead.append(atom)
        elif atom.kind == "gap" and ahead and ahead[-1].kind == "comma":
            break
    return ahead


def _separates(row: list[Atom], index: int, cell: Cell) -> bool:
    atom = row[index]
    (before, _), (after, is_apart) = neighbour(row, index, -1), neighbour(row, index, 1)
    if after.kind in ("row", *SEPARATORS):
        return True
    ahead = _stretch(row, index)
    sign = next((at for at, x in enumerate(ahead) if x.kind == "relation"), None)
    is_governed = bool(GOVERNING.search(cell.words))
    if atom.kind == "colon":
        return is_apart or is_governed
    if atom.kind == "comma":
        is_in_list = bool(_DOTS.match(after.symbol) or _DOTS.match(before.symbol))
        return not is_in_list and (is_apart or after.kind == "relation" or _ends_list(cell, ahead, sign, is_governed))
    if before.kind in (*JOINING, "comma", "colon") or after.kind in ("relation", "script", "comma", "colon"):
        return False
    if _ends_in_big_operator(cell.atoms):
        return False
    if after.kind == "operator":
        if after.symbol == "-" and atom.kind == "gap" and cell.relations and sign is not None:
            after.fault = UNCLEAR_GAP
        return False
    if atom.kind == "gap":
        return True
    if sign is None or not (cell.relations or is_governed):
        return False
    if atom.kind == "tab" or (is_governed and (atom.symbol != r"\," or bool(cell.relations))):
        return True
    following = Cell([], ahead)
    if following.ranged_names() and (ahead[sign].symbol == r"\in" or is_counted(ahead)):
        return True
    if atom.symbol != r"\," and _NAMES.fullmatch(latex(ahead[:sign])):
        after.fault = UNCLEAR_GAP
    return False


def _ends_list(cell: Cell, ahead: list[Atom], sign: int | None, is_governed: bool) -> bool:
    """Whether a comma with no gap after it stands between two formulas."""
    if sign is None:
        return False
    left = ahead[:sign]
    if not cell.relations:
        is_long = any(atom.kind in ("operator", "bracketed") for atom in cell.atoms) and len(cell.atoms) > 8
        is_listed = ahead[sign].symbol == r"\in" or _NAMES.fullmatch(latex(left))
        return (is_governed and not is_listed) or (is_long and bool(Cell([], ahead).ranged_names()))
    if any(atom.kind == "comma" for atom in left):
        return not (left[0].symbol.isdigit() or _DOTS.search(latex(left)))
    [first, *others] = cell.relations
    start = cell.atoms.index(first)
    is_between = (
        not others
        and first.symbol in ("<", r"\le", r"\leq")
        and ahead[sign].symbol in ("<", r"\le", r"\leq")
        and latex(cell.atoms[:start]).isdigit()
    )
    return not (is_between and _NAMES.fullmatch(f"{latex(cell.atoms[start + 1 :])}, {latex(left)}"))  # 0 < a, b < 1


def _ends_in_big_operator(found: Sequence[Atom]) -> bool:
    shown = [atom for atom in found[-8:] if atom.kind not in BLANK]
    has_script = bool(shown) and shown[-1].kind == "script"
    while shown and shown[-1].kind == "script":
        shown.pop()
    if not shown:
        return False
    return bool(_BIG.fullmatch(shown[-1].symbol) or (has_script and re.search("min|max", latex(shown[-1:]))))


def awaits_operand(found: Sequence[Atom]) -> bool:
    last, _ = neighbour(found, len(found), -1)
    return last.kind in ("row", "operator") or last.symbol == r"\cdots" or _ends_in_big_operator(found)
