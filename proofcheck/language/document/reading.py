"""The outline of a paper, from its text with all macros expanded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ..errors import InputError, Location, located
from .algorithms import BRANCH, DECLARATIONS, END_BRANCH, LINE, Keywords
from .atoms import formula
from .comments import MAX_COMMENTS, check_limits, in_side_file, reached, typeset
from .displays import DOUBTFUL, read_display
from .environments import is_display, role_of
from .layout import Layout
from .numbering import COMMANDS, LEVELS, Numbering, Theorem
from .outline import Block, Break, Citation, Heading, Inline, Item, Label, Outline, Reference, Role, Word
from .pieces import FAULT, Piece, Stream, environment_name, first_fault, written
from .project import Project
from .scanner import Scanner
from .signs import BLANKS, REFERENCES, is_citation
from .words import ACCENTS, CHARACTERS, words

MAX_DISPLAYS = 10_000
MAX_ENVIRONMENTS = 100_000  # with all formulas
MAX_NESTING = 40  # of blocks, and of titles and notes

_HEADINGS = {rf"\{name}": level for level, name in enumerate(LEVELS)} | {r"\subparagraph": 4, r"\part": 0}
# Each with the number of its arguments that are not text.
_SETTINGS = {
    rf"\{name}": count
    for count, names in enumerate(
        (
            "includepdf linebreak pagebreak nopagebreak printbibliography allowdisplaybreaks",
            "vspace hspace color textcolor includegraphics bibliography bibliographystyle pagestyle thispagestyle "
            "title author date thanks affiliation address email institute keywords pagenumbering theoremstyle "
            "hyperlink hypertarget phantom vphantom hphantom documentclass newcounter setstretch "
            "linespread captionsetup icmltitle algsetup icmltitlerunning icmlkeywords setlist needspace",
            "setlength addtolength rule fontsize markboth addtocontents icmlauthor icmlaffiliation algrenewcommand",
            "addcontentsline definecolor crefname Crefname",
        )
    )
    for name in names.split()
}
_WITH_SETTINGS = {"minipage": 1, "multicols": 1, "tabular": 1, "subfigure": 1, "list": 2, "wrapfigure": 2}
_ENDS_OF_PROOFS = re.compile(r"\\(?:endproof|qed|qedsymbol|qedhere|(?:IEEE)?QED[AB]?|Halmos)")
_BOXES = re.compile(r"\\(?:blacksquare|square|Box|qedsymbol)")


def read_outline(source: Path | Project, *, with_comments: bool = True, side_file: Path | None = None) -> Outline:
    """A side file that is named is read even without the paper's own comments."""
    project = Project(source) if isinstance(source, Path) else source
    with located(place := Location(str(project.main))):
        scanner = Scanner(project)
        environments = sum(part.text.startswith(r"\begin{") for part in scanner.output)
        if len(scanner.displays) > MAX_DISPLAYS or environments > MAX_ENVIRONMENTS:
            raise InputError(f"a paper is limited to {MAX_DISPLAYS:,} displays and {MAX_ENVIRONMENTS:,} formulas")
        items = _Reader(_Paper(Numbering(scanner.macros)), 0).read(scanner.output)
        notices = [*project.notices, *((problem.location or place, problem.cause) for problem in scanner.problems)]
        comments = [*dict.fromkeys(scanner.comments)] if with_comments else []
        live = reached(scanner.output) if comments else set()
        idle = {x: None for x in comments if (x.file, x.line) not in live and not x.is_dismissal}
        notices += ((x, "this comment has no effect, as it stands where nothing is typeset") for x in idle)
        comments = [comment for comment in comments if comment not in idle]
        files = [file for file in project.side_files if with_comments and project.has_side_file(file)]
        for file in dict.fromkeys([*files, side_file] if side_file else files):
            found = in_side_file(project.read(file), file, scanner.files, scanner.lengths)
            comments += islice(found, MAX_COMMENTS + 1)
        check_limits(comments)
        said = [_Reader(_Paper(Numbering({})), 0).read(x) for x in typeset(comments, scanner.constant_macros)]
    return Outline(
        tuple(items),
        tuple(scanner.files),
        tuple(notices),
        dict(zip(comments, map(tuple, said), strict=True)),
        tuple((x.start.location, x.end or x.start.location) for x in scanner.displays),
        scanner.loaded_at,
        scanner.start,
    )


@dataclass
class _Paper:
    numbering: Numbering
    keywords: Keywords = field(default_factory=Keywords)
    restated: dict[str, Block] = field(default_factory=dict)  # by the macro that restates it


@dataclass
class _Open:
    """An environment. With no role, it only passes its items on."""

    environment: str
    location: Location
    items: list[Item]
    role: Role | None = None
    name: str = ""
    number: str = ""
    title: list[Item] = field(default_factory=list)
    macro: str = ""  # that restates it


class _Reader:
    def __init__(self, paper: _Paper, depth: int) -> None:
        self._paper, self._depth = paper, depth
        self._open = [_Open("", Location(""), [])]
        self._letters: list[str] = []
        self._at: Location | None = None  # of the last command
        self._algorithm = ""  # the innermost environment that sets one

    def read(self, parts: Sequence[Piece]) -> list[Item]:
        stream, letters = Stream(parts), self._letters
        for piece in stream:
            text = piece.text
            if len(text) == 1 and text != "$":
                letters.append(CHARACTERS.get(text, text))
            else:
                try:
                    self._command(piece, stream)
                except InputError:  # it lacks an argument, and what follows is read as text
                    if stream.searched > 20 * len(parts) + 10_000:
                        raise
        self._close_from(1)
        return self._items

    @property
    def _items(self) -> list[Item]:
        """Those of the innermost block, up to here."""
        items = self._open[-1].items
        if self._letters:
            items += words("".join(self._letters))
            self._letters.clear()
        return items

    def _prose(self, parts: Sequence[Piece]) -> list[Item]:
        if self._depth > MAX_NESTING:
            return [Inline("", parts[0].location, "this is nested too deeply")] if parts else []
        return _Reader(self._paper, self._depth + 1).read(parts)

    def _break(self, item: Break) -> None:
        items = self._items
        if items and isinstance(items[-1], Break):
            items[-1] = items[-1] if item.kind == "paragraph" else item
        elif items or item.kind != "paragraph":
            items.append(item)

    def _command(self, piece: Piece, stream: Stream) -> None:
        text, paper, self._at = piece.text, self._paper, piece.location
        if text == "$":
            self._inline(piece, stream.until("$", piece))
        elif text == r"\begin{math}":
            self._inline(piece, piece.inside)
        elif self._algorithm and self._pseudocode(piece, stream):
            pass
        elif text in CHARACTERS:
            self._letters.append(CHARACTERS[text])
            if text == "\\\\" and stream.peek(past_spaces=False) == "[":
                stream.optional(piece)
            elif text[-1].isalpha() and CHARACTERS[text].isalpha() and stream.peek(past_spaces=False) == " ":
                stream.read(1)
        elif text in ACCENTS:
            if stream.peek() == "{" or stream.peek().isalpha():
                self._letters.append(stream.name(piece).lstrip("\\") + ACCENTS[text])
        elif text == r"\par":
            self._break(Break("paragraph"))
        elif text == r"\item":
            self._break(Break("item"))
            stream.push([*(stream.optional(piece) or ()), piece.saying(" ")])
        elif text[0] == FAULT:
            self._items.append(Inline("", piece.location, text[1:]))
        elif text.startswith(r"\begin{"):
            self._begin(piece, environment_name(piece), stream)
        elif text.startswith(r"\end{"):
            self._end(environment_name(piece))
        elif text in _SETTINGS or text in COMMANDS or text in DECLARATIONS:
            self._setting(piece, stream)
        elif text in _HEADINGS:
            self._heading(piece, stream)
        elif text[1:] in paper.numbering.theorems and text != r"\proof":  # as an author's environment may call it
            self._begin(piece, text[1:], stream)
        elif text.startswith(r"\end") and text[4:] in paper.numbering.theorems:
            self._end(text[4:])
        elif text in paper.restated:
            stream.take("*")
            self._items.append(_restatement(paper.restated[text], piece.location))
        else:
            self._mark(piece, stream)

    def _setting(self, piece: Piece, stream: Stream) -> None:
        if piece.text in COMMANDS:
            self._paper.numbering.command(piece, stream)
        elif piece.text in DECLARATIONS:
            self._paper.keywords.declare(piece, stream)
        else:
            stream.take("*")
            stream.optional(piece)
            for _ in range(_SETTINGS[piece.text]):
                stream.argument(piece)

    def _mark(self, piece: Piece, stream: Stream) -> None:
        text = piece.text
        if text == r"\label":
            self._items.append(Label(stream.name(piece)))
        elif text in REFERENCES:
            stream.take("*")
            is_span = text.endswith("range")
            names = [stream.name(piece) for _ in range(1 + is_span)]
            lists = "cref" in text.lower() and not is_span
            self._items.append(Reference(tuple(map(str.strip, names[0].split(",") if lists else names)), is_span))
        elif text == r"\hyperref" and (label := stream.optional(piece)):
            self._items.append(Reference((written(label).strip(),)))
        elif is_citation(text):
            stream.take("*"), stream.optional(piece), stream.optional(piece), stream.argument(piece)
            self._items.append(Citation())
        elif text in (r"\footnote", r"\footnotetext"):
            stream.optional(piece)
            body = tuple(self._prose(stream.argument(piece)))
            self._items.append(Block("aside", "Footnote", "", (), body, piece.location))
        elif text == r"\caption":
            self._caption(piece, stream)
        elif text in (r"\appendix", r"\appendices"):
            self._paper.numbering.start_appendix()
        elif text == r"\proof":
            self._bare_proof(piece, stream)
        elif _ENDS_OF_PROOFS.fullmatch(text):
            self._end_bare_proof()
        elif text in (r"\vskip", r"\hskip", r"\kern") and re.match(r"[-\d.]", stream.peek()):
            length = re.match(r"[-\d. ]+[a-z]{2}", _upcoming(stream))
            stream.read(length.end() if length else 0)
        elif text in (r"\textbf", r"\textit", r"\emph", r"\textsc", r"\bf", r"\it", r"\em", r"\sc", r"\bfseries"):
            self._typed_proof(piece, stream)

    def _inline(self, start: Piece, parts: Sequence[Piece]) -> None:
        layout = Layout("", parts, start)
        shown = [part for line in layout.lines for part in (*line.parts, start.saying(r"\row"))]
        marks: list[str] = []
        while shown and (shown[-1].text in BLANKS or shown[-1].text in (".", ",", ";", r"\row")):
            if [part.text for part in shown[-3:]] == ["."] * 3:
                break
            marks.insert(0, shown.pop().text)
        error, text = first_fault(shown), formula(shown)
        fault = DOUBTFUL if layout.is_doubtful else error.cause if error else None
        if _BOXES.fullmatch(text):
            self._mark(start.saying(r"\qed"), Stream(()))
        elif len(shown) == 1 and shown[0].inside and not fault:  # only words, or a reference
            self._items.extend(self._prose(shown[0].inside))
        elif text or fault:
            self._items.append(Inline(text, start.location, fault))
        self._letters += [" ", *(mark for mark in marks if mark in ".,;")] if marks != [r"\row"] else []

    def _heading(self, piece: Piece, stream: Stream) -> None:
        is_starred, numbering = stream.take("*"), self._paper.numbering
        stream.optional(piece)
        title, level = self._prose(stream.argument(piece)), _HEADINGS[piece.text]
        if level < 4:
            self._end_bare_proof()
        if not is_starred:
            numbering.step(piece.text[1:])
        self._items.append(Heading(level, tuple(title), piece.location, numbering.is_in_appendix))

    def _caption(self, piece: Piece, stream: Stream) -> None:
        stream.take("*"), stream.optional(piece)
        words = self._prose(stream.argument(piece))
        block = next((block for block in reversed(self._open) if block.role not in (None, "branch")), None)
        if block and block.role == "algorithm":
            block.title, block.number = words, self._paper.numbering.step("algorithm")
            self._items.extend(item for item in words if isinstance(item, Label))
        else:
            self._items.extend(words)

    def _pseudocode(self, piece: Piece, stream: Stream) -> bool:
        if piece.text == LINE:
            self._break(Break("line"))
        elif piece.text == BRANCH:
            self._push("branch", piece, "branch", "If").title = self._prose(stream.argument(piece))
        elif piece.text == END_BRANCH:
            self._end("branch")
            self._break(Break("line"))
        else:
            if piece.text == "\\\\" and stream.peek(past_spaces=False) == "[":
                stream.optional(piece)
            has_ends = self._algorithm.startswith("algorithmic")
            parts = self._paper.keywords.rewritten(piece, stream, has_ends=has_ends)
            if parts is None or (has_ends and piece.text in (r"\;", r"\par", "\\\\")):
                return False
            stream.searched += len(parts)
            stream.push(parts)
        return True

    def _push(self, environment: str, piece: Piece, role: Role | None = None, name: str = "") -> _Open:
        items = self._items
        if len(self._open) > MAX_NESTING:
            self._close_from(MAX_NESTING)
            items = self._items
        self._open.append(_Open(environment, piece.location, [] if role else items, role, name))
        return self._open[-1]

    def _begin(self, piece: Piece, name: str, stream: Stream) -> None:
        numbering, plain = self._paper.numbering, name.removesuffix("*")
        if is_display(name):
            self._items.append(read_display(piece, self._prose))
            return
        if name == "document":
            self._close_from(1)
            self._items.clear()
            return
        if plain in ("appendix", "appendices", "APPENDICES", "APPENDIX"):
            numbering.start_appendix()
        title = stream.optional(piece) if stream.peek() == "[" else None
        inner, macro = (stream.name(piece), stream.name(piece)) if plain == "restatable" else (name, "")
        printed = written(piece.inside)
        role = role_of(printed) or role_of(inner)
        theorem = numbering.theorems.get(inner) or (role and Theorem(role, printed or _printed(inner, role)))
        if not theorem and macro:
            theorem = Theorem("remark", inner.capitalize())
        for _ in range(_WITH_SETTINGS.get(plain, 0)):
            stream.optional(piece), stream.argument(piece)
        if not theorem or (theorem.role in ("algorithm", "list") and self._algorithm):
            self._push(name, piece)
        else:
            if theorem.role not in ("list", "aside", "algorithm") and self._open[-1].environment == "Proof.":
                self._end_bare_proof()
            block = self._push(name, piece, theorem.role, theorem.name)
            block.number, block.macro = numbering.step(theorem.counter) if theorem.counter else "", macro
            if theorem.has_title_and_label:
                title = stream.argument(piece)
                block.items.append(Label(stream.name(piece)))
            elif title is None and theorem.role in ("proof", "result") and inner not in numbering.theorems:
                title = _title_in_braces(piece, stream)
            if title and (inner in numbering.theorems or theorem.role not in ("list", "aside", "algorithm")):
                block.title = self._prose(title)
                block.items += [item for item in block.title if isinstance(item, Label)]
            block.title[:0] = [Reference(theorem.restates)] if theorem.restates else []
        if theorem and theorem.role == "algorithm":
            self._algorithm = name

    def _bare_proof(self, piece: Piece, stream: Stream) -> None:
        self._end_bare_proof()
        title = stream.optional(piece) or _title_in_braces(piece, stream)
        self._push(r"\proof", piece, "proof", "Proof").title = self._prose(title or ())

    def _typed_proof(self, piece: Piece, stream: Stream) -> None:
        r"""One that starts with \textbf{Proof.} runs to its box, or else to the next heading or result."""
        start = _upcoming(stream)
        if not re.match(r"[ {]*Proof ?(?:[.:}(]|of\b)", start) or self._open[-1].role not in (None, "proof"):
            return
        if self._open[-1].role and self._open[-1].environment != "Proof.":
            return
        last = self._items[-1:]
        if last and isinstance(last[0], Word | Inline) and last[0] != Word("."):
            return
        self._end_bare_proof()
        title = stream.argument(piece) if stream.peek() == "{" else stream.until("}", piece)
        self._push("Proof.", piece, "proof", "Proof").title = self._prose(title)

    def _end_bare_proof(self) -> None:
        if self._open[-1].environment in ("Proof.", r"\proof"):
            self._close_from(len(self._open) - 1)

    def _end(self, name: str) -> None:
        names = [block.environment for block in self._open]
        if name in names[1:]:
            self._close_from(len(names) - 1 - names[::-1].index(name))

    def _close_from(self, position: int) -> None:
        while len(self._open) > position:
            items, opened = self._items, self._open.pop()
            if opened.environment == self._algorithm:
                outer = (x.environment for x in reversed(self._open) if x.role == "algorithm")
                self._algorithm = next(outer, "")
            if not opened.role:
                continue
            while items and isinstance(items[-1], Break):
                items.pop()
            if opened.macro and not any(isinstance(item, Label) for item in items):
                items.insert(0, Label(f"restatable:{opened.macro}"))
            title, body = tuple(opened.title), tuple(items)
            block = Block(opened.role, opened.name, opened.number, title, body, opened.location, self._at)
            self._items.append(block)
            if opened.macro:
                self._paper.restated[f"\\{opened.macro}"] = block


def _printed(name: str, role: Role) -> str:
    """The name of an environment that the class defines."""
    return role.capitalize() if role in ("proof", "algorithm") else name.removesuffix("*").capitalize()


def _upcoming(stream: Stream) -> str:
    return "".join(part.text for part in islice(stream.ahead(), 24))


def _title_in_braces(piece: Piece, stream: Stream) -> list[Piece] | None:
    start = _upcoming(stream)
    is_title = re.match(r" ?\{(?:\\\w+|[ {])*(?:Proof|of\b|Theorem|Lemma|Proposition|Corollary)|\{\\\w*ref", start)
    return stream.argument(piece) if is_title else None


def _restatement(original: Block, location: Location) -> Block:
    label = next(item.name for item in original.body if isinstance(item, Label))
    return Block(original.role, original.name, original.number, (), (Reference((label,)),), location)
