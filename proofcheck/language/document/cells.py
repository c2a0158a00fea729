"""A row of a display, cut into formulas and the words between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from .atoms import BLANK, UNCLEAR_GAP, Atom, latex, spelling
from .pieces import pieces

# What follows these words is a condition, a range or a reason.
GOVERNING = re.compile(
    r"\b(?:for|forall|exists?|if|when|whenever|as|by|since|because|using|from|via|due|provided|given|unless|assuming"
    r"|suppose|on|under|in|over|at|prob\w*|w\.?p|whp|w\.h\.p|otherwise|else|until|of|to|some|all|any|every|each)\b"
)
# What follows these is a statement of its own.
INTRODUCING = re.compile(
    r"\b(?:where|with|and|or|land|lor|s\.\s?t|st|such|subject|so|hence|thus|then|therefore|i\.e|that|which|while|whereas"
    r"|but|implies|impliedby|iff|have|get|obtain|gives|yields|equivalently|also|let|here|minimi[sz]e|maximi[sz]e|find)\b"
)
_OTHER_WORDS = re.compile(r"(?:a\.s|a\.e|almost|i\.i\.d|resp|respectively|holds|is|are|see|cf|there|we)\b")
_BARE_WORDS = re.compile(r"s\.t\.?|a\.s\.?|i\.e\.?|w\.p\.?|where|for|and|with|when|otherwise|since|if|or|as|by")
_BIG = re.compile(r"\\(?:sum|prod|int|min|max|inf|sup|lim\w*|arg\w*|big(?:cup|cap)|operatorname)")
_TAG = re.compile(r"\((?:[a-zA-Z]|[ivxIVX]+|[A-Z]?[\d.]+[a-z]?|(?:\*|\\star|\\ast|\\dagger|\\[a-z]+suit)+)\)")
_NAME = r"(?:\\(?:bm|mathbf|boldsymbol|bf)\s*)?\{?\s*(?:[A-Za-z]|\\[a-zA-Z]+)\s*\}?'?"
_NAMES = re.compile(rf"\(?{_NAME}(?:\s*,\s*(?:\\[ ,;])?\s*{_NAME})*\)?")
_DOTS = re.compile(r"\\[lc]?dots|\.\.")
_SEPARATORS = ("words", "quantifier", "arrow", "note", "stop")
_ASSIGNING = ("=", ":=", r"\coloneqq", r"\triangleq", r"\gets", r"\leftarrow")
_JOINING = ("operator", "relation")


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
    return any(shown[index - 1].kind not in _JOINING for index in dots)


def _neighbour(row: Sequence[Atom], index: int, step: int) -> tuple[Atom, bool]:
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
        if atom.kind == "text":
            atom.kind = "words" if _is_prose(row, index) else "operand"
    for index, atom in enumerate(row):
        if atom.kind == "bracketed" and _is_note(row, index):
            atom.kind = "note"
        elif atom.kind == "stop":
            after, is_apart = _neighbour(row, index, 1)
            if not is_apart and after.kind not in (*_SEPARATORS, "row", "comma"):
                atom.kind = "operand"
    return row


def _with_typed_words(row: list[Atom]) -> list[Atom]:
    r"""Such as s.t., \mathrm{for} and {\rm and}."""
    result: list[Atom] = []
    index = 0
    while index < len(row):
        atom, end = row[index], index + 1
        if atom.symbol in (r"\mathrm", r"\operatorname", r"\mathit", r"\mathbf", r"\mathsf", r"\rm"):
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
        is_script = end < len(row) and row[end].kind == "script"
        if not is_script and (is_bare or (is_set and _is_connective(text) and text.strip().islower())):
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
    (before, is_after_gap), (after, is_before_gap) = _neighbour(row, index, -1), _neighbour(row, index, 1)
    word = text.strip()
    if after.kind == "script" or before.symbol in (
        r"\hat",
        r"\bar",
        r"\tilde",
        r"\widehat",
        r"\overline",
        r"\widetilde",
    ):
        return False
    if _is_connective(text) and not (word.isupper() and len(word) < 4):
        is_name = word.isalpha() and text == word and not is_before_gap and not is_after_gap
        return not (is_name and (before.kind in _JOINING or after.kind == "relation" or word.lower() == "prob"))
    if before.kind == "relation" or (before.kind == "operator" and not (is_after_gap and after.kind == "row")):
        return False
    if after.kind in _JOINING:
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
    (before, is_after_gap), (after, is_before_gap) = _neighbour(row, index, -1), _neighbour(row, index, 1)
    if atom.symbol not in ("(", "[") or after.kind == "script" or (before.kind in _JOINING and not is_after_gap):
        return False
    first, _ = _neighbour(atom.inner, -1, 1)
    is_remark = first.kind == "quantifier" or (first.kind == "text" and _is_connective(spelling([first])))
    is_apart = is_after_gap or before.kind in ("row", "comma", *_SEPARATORS) or row[index - 1].kind == "space"
    if is_remark and (is_apart or (first.symbol != r"\exists" and before.symbol not in ("P", r"\Pr", "{"))):
        return before.kind != "relation"
    is_tag = _TAG.fullmatch(re.sub(r"\\left|\\right| ", "", spelling([atom]))) is not None
    if before.kind == "row" and after.kind != "row":
        return is_tag and (is_before_gap or after.kind == "colon") and after.kind not in _JOINING
    if (
        not is_apart
        or before.kind in (*_JOINING, "quantifier")
        or after.kind not in ("row", "comma", "text", *_SEPARATORS)
    ):
        return False
    inner = with_words([Atom(x.kind, x.symbol, x.parts, x.inner) for x in atom.inner])
    has_words = any(x.kind == "words" for x in inner) or re.search(r"(?<![\\a-zA-Z{])[A-Za-z]{5}", latex(inner))
    has_relation = any(x.kind == "relation" for x in inner)
    is_far = is_after_gap or before.kind in ("comma", "note", "stop")
    return bool(has_words or (has_relation and (is_far or before.kind == "operand")) or (is_far and is_tag))


def cells(row: list[Atom]) -> list[Cell]:
    row = with_words(row)
    found = [Cell()]
    for index, atom in enumerate(row):
        cell = found[-1]
        if not cell.atoms and atom.kind in (*BLANK, *_SEPARATORS, "comma", "colon"):
            cell.between.append(atom)
        elif atom.kind in _SEPARATORS or (atom.kind in (*BLANK, "comma", "colon") and _separates(row, index, cell)):
            found.append(Cell([atom]))
        else:
            cell.atoms.append(atom)
    return found if not found[-1].atoms else [*found, Cell()]


def _stretch(row: list[Atom], index: int) -> list[Atom]:
    """What follows, up to the next words or the next gap between two formulas."""
    ahead: list[Atom] = []
    for atom in row[index + 1 : index + 200]:
        if atom.kind in _SEPARATORS:
            break
        if atom.kind not in BLANK:
            ahead.append(atom)
        elif atom.kind == "gap" and ahead and ahead[-1].kind == "comma":
            break
    return ahead


def _separates(row: list[Atom], index: int, cell: Cell) -> bool:
    atom = row[index]
    (before, _), (after, is_apart) = _neighbour(row, index, -1), _neighbour(row, index, 1)
    if after.kind in ("row", *_SEPARATORS):
        return True
    ahead = _stretch(row, index)
    sign = next((at for at, x in enumerate(ahead) if x.kind == "relation"), None)
    is_governed = bool(GOVERNING.search(cell.words))
    if atom.kind == "colon":
        return is_apart or is_governed
    if atom.kind == "comma":
        is_in_list = bool(_DOTS.match(after.symbol) or _DOTS.match(before.symbol))
        return not is_in_list and (is_apart or after.kind == "relation" or _ends_list(cell, ahead, sign, is_governed))
    if before.kind in (*_JOINING, "comma", "colon") or after.kind in ("relation", "script", "comma", "colon"):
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
    last, _ = _neighbour(found, len(found), -1)
    return last.kind in ("row", "operator") or last.symbol == r"\cdots" or _ends_in_big_operator(found)
