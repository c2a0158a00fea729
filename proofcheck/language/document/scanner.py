"""One pass over a .tex file and those that it loads, for its text and its displays with all macros expanded."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, Location
from ..files import read_text
from .environments import PICTURES, is_display, role_of
from .expander import GLOBAL, Expander, Group, TooLargeError, stock_macros
from .layout import DOUBT
from .macros import NO_VALUE, Macro, Meaning, Unreadable, same
from .packages import KNOWN_PACKAGES, PACKAGES
from .pieces import Piece, Stream, pieces, written
from .project import Project

MAX_FILES = 500
MAX_NESTED_FILES = 30
MAX_CHARACTERS = 5_000_000  # in all files

_INPUTS = (r"\input", r"\include", r"\subfile", r"\InputIfFileExists")
_IMPORTS = tuple(rf"\{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom"))
_HOLDS_NO_MACROS = re.compile(r"(?:glyphtounicode|xy|epsf)(?:\.tex)?|.*\.(?:bbl|tikz|pgf|pdf_tex|pdf_t|eps_tex)")
_WITH_TEXT_COLUMN = ("cases*", "dcases*", "numcases", "subnumcases")
_ENDS = r"\end@"  # of an author's environment, after the macros in its second half


@dataclass
class Environment:
    """A display."""

    name: str
    start: Piece
    body: list[Piece] = field(default_factory=list)
    end: Location | None = None

    def overlaps(self, first: int, last: int) -> bool:
        return (self.start.location.line or 0) <= last and first <= ((self.end or self.start.location).line or 0)


class Scanner(Expander):
    r"""In its `output`, a display is one piece, \begin{name}, and so is an inline formula, \begin{math}.

    A formula within the text of another stands between two $.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(stock_macros("latex"))
        self.labels: dict[str, list[tuple[Location, Environment | None]]] = {}
        self.displays: list[Environment] = []
        self.files: list[Path] = []  # as the locations name them
        self.problems: list[InputError] = []  # files that were not read, and could define macros
        self.constant_macros: dict[str, Meaning] = {}  # with one meaning throughout the text
        self._project, self._text = Project(path), self.output
        self._excluded = set(PICTURES)
        self._display: Environment | None = None
        self._formula = 0  # the position of the open formula among the groups
        self._open_files: list[Path] = []
        self._imported: list[Path] = []
        self._deferred: list[Piece] = []
        self._documents = self._characters = 0  # a subfile is a document within a document
        self._has_begun = self._has_ended = False
        self.actions |= {
            **dict.fromkeys(("$", r"\(", r"\)"), self._dollar),
            **dict.fromkeys((r"\[", r"\]"), self._bracket),
            **dict.fromkeys((*_INPUTS, *_IMPORTS), self._input),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage"), self._use_packages),
            r"\par": self._paragraph,
            r"\label": self._label,
            r"\endinput": self._end_input,
            r"\excludecomment": lambda piece, stream: self._excluded.add(stream.name(piece)),
            r"\includecomment": lambda piece, stream: self._excluded.discard(stream.name(piece)),
            r"\AtBeginDocument": self._defer,
            r"\ExplSyntaxOn": self._skip_programming,
            _ENDS: lambda piece, stream: self.close(stream.name(piece), piece),
        }
        self._read(path)
        self._abandon_formula()

    def _read(self, path: Path) -> None:
        text = read_text(path, errors="replace")
        self._characters += len(text)
        if len(self.files) >= MAX_FILES or len(self._open_files) >= MAX_NESTED_FILES:
            raise TooLargeError(
                f"a document is limited to {MAX_FILES} files, {MAX_NESTED_FILES} deep", Location(str(path))
            )
        if self._characters > MAX_CHARACTERS:
            raise TooLargeError(f"a document is limited to {MAX_CHARACTERS} characters", Location(str(path)))
        self.files.append(path)
        self._open_files.append(path)
        self.read(Stream(pieces(text, str(path))))
        self._open_files.pop()

    def define(self, name: str, meaning: Meaning, command: Piece) -> None:
        super().define(name, meaning, command)
        if self._formula and command.text not in GLOBAL:
            return
        meaning = self.macros[name]
        had_meaning = name in self.constant_macros or (self._has_begun and command.text == r"\renewcommand")
        if (self._has_begun or self.displays) and had_meaning and not same(meaning, self.constant_macros.get(name)):
            meaning = Unreadable(f"changes its meaning at {command.location}; write out the one you mean")
        self.constant_macros[name] = meaning

    def _defer(self, piece: Piece, stream: Stream) -> None:
        self._deferred += stream.argument(piece)

    def _end_input(self, piece: Piece, stream: Stream) -> None:
        if self.conditions.are_decided:
            stream.read(len(stream))

    def _skip_programming(self, piece: Piece, stream: Stream) -> None:
        r"""What is defined in the syntax of LaTeX3 is not read."""
        previous = ""
        for part in stream:
            if part.text == r"\ExplSyntaxOff":
                break
            if previous.endswith(("DocumentCommand", "command")) and part.text.startswith("\\"):
                self.define(part.text, Unreadable(f"is defined at {part.location} in a form that is not read"), part)
            previous = previous if part.text in (" ", "{") else part.text

    def _label(self, piece: Piece, stream: Stream) -> None:
        stream.optional(piece)
        if stream.peek() == "{":
            name = written(self.expanded(stream.argument(piece))).strip()
            self.labels.setdefault(name, []).append((piece.location, self._display))
            self.output += [piece, *piece.braced(map(piece.saying, name))]

    def _open_formula(self, name: str, piece: Piece) -> None:
        self._formula = self._formula or len(self.groups)
        self.groups.append(Group(name, True))
        self.start_afresh()
        if not self.conditions.are_decided:
            self.output.append(piece.saying(DOUBT))

    def _close_formula(self, name: str, piece: Piece) -> None:
        while self.groups[-1].name != name:
            self.groups.pop()
        self.close(name, piece)
        self.start_afresh()
        if len(self.groups) <= self._formula:
            self._formula = 0

    def _abandon_formula(self) -> None:
        """One that was left open ends with its paragraph, or where the next display begins."""
        if self._display:
            self.output.append(self._display.start.fault(f"this `{self._display.name}` never ends"))
        elif self._formula:
            self.output.append(self._text[-1].fault("this formula never ends"))
        del self.groups[self._formula or len(self.groups) :]
        self._formula, self._display, self.output = 0, None, self._text

    def _paragraph(self, piece: Piece, stream: Stream) -> None:
        if self._display and self.groups[self._formula].name != "$$":
            self.output.append(piece.saying(" "))
        else:
            self._abandon_formula()
            self.output.append(piece)

    def _dollar(self, piece: Piece, stream: Stream) -> None:
        is_double = piece.text == "$" and stream.peek(past_spaces=False) == "$"
        opened = next((group.name for group in reversed(self.groups[self._formula :]) if group.name[:1] == "$"), "")
        if not self.groups[-1].is_math and piece.text != r"\)":
            if is_double and not self._formula:
                stream.take("$")
                self._begin_display("$$", piece)
            else:
                body: list[Piece] = []
                self.output.append(piece.saying("$") if self._formula else piece.saying(r"\begin{math}", body))
                self.output = self.output if self._formula else body
                self._open_formula("$", piece)
        elif self._formula and opened == "$":
            if self.groups[-1].name == "{":
                self.output.append(piece.fault("a brace is not closed in this formula"))
                while self.groups[-1].name == "{":
                    self._close(piece.saying("}"), stream)
            self._close_formula("$", piece)
            if self._formula:
                self.output.append(piece.saying("$"))
            else:
                self.output = self._text
        elif self._formula and opened == "$$" and stream.take("$"):
            self._end_display("$$", piece)
        else:
            raise InputError(f"this `{piece.text}` is out of place", piece.location)

    def _bracket(self, piece: Piece, stream: Stream) -> None:
        end = r"\begin" if piece.text == r"\[" else r"\end"
        self.environment(piece.saying(end + "{displaymath}"), "displaymath", stream)

    def _begin_display(self, name: str, piece: Piece) -> None:
        self._abandon_formula()
        self._display = Environment("displaymath" if name == "$$" else name, piece)
        self.displays.append(self._display)
        self.output.append(piece.saying(rf"\begin{{{self._display.name}}}", self._display.body))
        self.output = self._display.body
        self._open_formula(name, piece)

    def _end_display(self, name: str, piece: Piece) -> None:
        if self._display and self._display.name.removesuffix("*") in (
            name.removesuffix("*"),
            "displaymath",
            "equation",
        ):
            self._close_formula(self.groups[self._formula].name, piece)
            self._display.end, self._display, self.output = piece.location, None, self._text
        else:
            self._abandon_formula()

    def environment(self, end: Piece, name: str, stream: Stream) -> None:
        begins = end.text.startswith(r"\begin")
        if begins and name in _WITH_TEXT_COLUMN and self._formula + is_display(name):
            stream.push(
                [
                    *_with_text_column(self._body(name, end, stream)),
                    end.saying(r"\end"),
                    *end.braced([end.saying(name)]),
                ]
            )
        if is_display(name):
            (self._begin_display if begins else self._end_display)(name, end)
        elif name == "math":
            self._dollar(end.saying(r"\(" if begins else r"\)"), stream)
        elif name == "document":
            self._document(end, begins, stream)
        elif begins and name in self._excluded:
            self._body(name, end, stream)
            self.output += [end.fault("a picture is not read")] * bool(self._formula)
        elif begins:
            self._begin(end, name, stream)
        else:
            names = [group.name for group in self.groups]
            is_outer = name in names[: self._formula] and name not in names[self._formula :]
            if is_outer and not self._is_authors(name):
                self._abandon_formula()
            closing = self.macros.get(end.text)
            if self._is_authors(name) and isinstance(closing, Macro):
                stream.push([end.saying(_ENDS), *end.braced([end.saying(name)])])
                self.call(closing, end, stream)
            else:
                self.output.append(end)
                self.close(name, end)

    def _is_authors(self, name: str) -> bool:
        """Whether its definition says more than its name."""
        opening = self.macros.get(rf"\begin{{{name}}}")
        if not isinstance(opening, Macro) or self.is_internal(opening):
            return False
        if not (role_of(name) or _heading(opening)):
            return True
        inner = re.findall(r"\\begin ?\{([^{}]+)\}|\\(proof|inner\w+)", written(opening.body))
        roles = (role_of(first or second) for first, second in inner)
        return any(role not in (None, "list", "aside") for role in roles) or any(is_display(x) for x, _ in inner)

    def _begin(self, piece: Piece, name: str, stream: Stream) -> None:
        opening = self.macros.get(piece.text)
        if isinstance(opening, Macro) and written(opening.body).strip() == r"\comment":
            self._body(name, piece, stream)
            return
        self.groups.append(Group(name, self.groups[-1].is_math))
        if isinstance(opening, Macro) and rf"\BODY{{{name}}}" in self.macros:
            parts = opening.applied(piece, stream)
            self.define(r"\BODY", Macro(()), piece)
            body = self._body(name, piece, stream)
            parts = [x for part in parts for x in (body if part.text == r"\BODY" else [part])]
            stream.searched += len(parts)
            stream.push([*parts, piece.saying(_ENDS), *piece.braced([piece.saying(name)])])
        elif isinstance(opening, Macro) and self._is_authors(name):
            self.call(opening, piece, stream)
        else:
            self.output.append(piece)
            if isinstance(opening, Macro) and not self._formula and (role_of(name) or _heading(opening)):
                values = [value for value in opening.arguments(piece, stream) if written(value) != NO_VALUE]
                title = [part for value in values for part in (*value, piece.saying(" "))]
                self.output[-1] = piece._replace(inside=pieces(_heading(opening), ""))
                stream.push([piece.saying("["), *piece.braced(title), piece.saying("]")] if title else [])

    def _body(self, name: str, start: Piece, stream: Stream) -> list[Piece]:
        """Of an environment, as it is written."""
        body: list[Piece] = []
        for part in stream:
            if part.text == r"\end" and stream.peek() == "{":
                if written(inside := stream.argument(part)).strip() == name:
                    return body
                body += [part, *part.braced(inside)]
            else:
                body.append(part)
        stream.searched += len(body)
        stream.push(body)
        raise InputError(f"this `{name}` never ends", start.location)

    def _document(self, piece: Piece, begins: bool, stream: Stream) -> None:
        if not begins and (self._open_files[-1].suffix == ".sty" or not self.conditions.are_decided):
            return
        self._abandon_formula()
        self._documents += 1 if begins else -1
        if begins and self._documents == 1 and not self._has_begun:
            self._has_begun = True
            self.read(Stream(self._deferred))
            self._abandon_formula()
            del self.groups[1:]
            self.conditions.open[:] = [True] * len(self.conditions.open)
            self.constant_macros = {name: self.macros[name] for name in self.constant_macros if name in self.macros}
            self.output.append(piece)
        elif not begins:
            self._has_ended = self._documents <= 0
            stream.read(len(stream))  # TeX reads no further

    def _input(self, command: Piece, stream: Stream) -> None:
        stream.take("*")
        folders = list(self._imported)
        if command.text in _IMPORTS:
            base = folders[-1] if folders and command.text.startswith(r"\sub") else self._project.folder
            folders.append(base / written(self.expanded(stream.argument(command))).strip())
        parts = stream.argument(command) if stream.peek() == "{" else [stream.token(command)]
        if len(parts) == 1 and command.text == r"\input":
            while stream.peek(past_spaces=False) not in ("", " ", "}", r"\par", r"\relax"):
                parts += stream.read(1)
        name = written(self.expanded(parts)).strip(' "')
        path = self._project.find([f"{name}.tex", name], folders, self._open_files[-1].parent)
        if path is None:
            if self._could_define_macros(command, name):
                cause = f"`{name}` is not found among the TeX files of this project, and could define macros"
                self.problems.append(InputError(cause, command.location))
            return
        outer, self._imported = self._imported, [*folders, path.parent] if command.text == r"\subfile" else folders
        self._load(path, command)
        self._imported = outer
        if self._has_ended:
            stream.read(len(stream))

    def _could_define_macros(self, command: Piece, name: str) -> bool:
        is_optional = command.text in (r"\include", r"\InputIfFileExists") or not self.conditions.are_decided
        is_enclosed = any(group.name == "{" or role_of(group.name) == "aside" for group in self.groups[-50:])
        is_system = _HOLDS_NO_MACROS.fullmatch(name) or command.location.file.endswith(".sty")
        return not (is_optional or is_enclosed or is_system)

    def _use_packages(self, command: Piece, stream: Stream) -> None:
        stream.optional(command)
        for name in map(str.strip, written(self.expanded(stream.argument(command))).split(",")):
            if name in PACKAGES:
                self.macros |= stock_macros(name)
                self.constant_macros |= stock_macros(name)
            path = self._project.find([f"{name}.sty"], self._imported, self._open_files[-1].parent)
            if path and path not in self.files and Path(name).name not in KNOWN_PACKAGES:
                # Styles play tricks with \if and with groups, which must not leak into the paper.
                conditions, groups = list(self.conditions.open), list(self.groups)
                self._load(path, command)
                self._abandon_formula()
                self.conditions.open[:], self.groups = conditions, groups
            elif not path and name.startswith(".."):
                cause = f"`{name}` is not found among the TeX files of this project, and could define macros"
                self.problems.append(InputError(cause, command.location))

    def _load(self, path: Path, command: Piece) -> None:
        if any(path.resolve() == file.resolve() for file in self._open_files):
            self.problems.append(InputError(f"{path} loads itself", command.location))
            return
        is_foreign = not self._project.holds(path)  # then it lends its definitions, and none of its text
        length, displays, labels = len(self._text), len(self.displays), dict(self.labels) if is_foreign else {}
        try:
            self._read(path)
        except TooLargeError:
            raise
        except InputError as error:
            self.problems.append(error)
        if is_foreign:
            self._abandon_formula()
            if self.displays[displays:] or any(part.inside for part in self._text[length:]):
                cause = f"only the macros of {path} are read; run proofcheck from a folder that holds it"
                self.problems.append(InputError(cause, command.location))
            self._text[length:] = [] if self._has_begun else [x for x in self._text[length:] if not x.inside]
            self.labels, self.displays[displays:] = labels, []


def _with_text_column(body: list[Piece]) -> list[Piece]:
    r"""With what follows the & of each row in a \text."""
    result: list[Piece] = []
    depth, is_text = 0, False
    for part in body:
        depth += (part.text in ("{", r"\begin")) - (part.text in ("}", r"\end"))
        if is_text and depth == 0 and part.text in ("\\\\", r"\label", r"\nonumber"):
            result.append(part.saying("}"))
            is_text = False
        result.append(part)
        if not is_text and depth == 0 and part.text == "&":
            result += [part.saying(r"\text"), part.saying("{")]
            is_text = True
    return [*result, result[-1].saying("}")] if is_text else result


def _heading(opening: Macro) -> str:
    """The word, such as "Proof", with which an author's environment starts."""
    default = opening.parameters[0].default if opening.parameters else None
    words = re.findall(r"(?<![\\\w])[A-Z][a-z]+", written([*opening.body, *(default or ())]))
    return words[0] if words and role_of(words[0]) not in (None, "list") else ""
