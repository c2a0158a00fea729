"""One pass over a .tex file and those that it loads, for its text and its displays with all macros expanded."""

import re
from pathlib import Path

from ..errors import InputError, Location
from .comments import in_source
from .environments import role_of
from .expander import GLOBAL, TooLargeError, stock_macros
from .macros import Meaning, Unreadable, same
from .packages import KNOWN_PACKAGES, PACKAGES
from .pieces import Comment, Piece, Stream, pieces, written
from .project import Project
from .typesetter import Typesetter

MAX_FILES = 500
MAX_NESTED_FILES = 30
MAX_MISSING_FILES = 2_000  # that are asked for, packages among them
MAX_CHARACTERS = 5_000_000  # in all files

_INPUTS = (r"\input", r"\include", r"\subfile", r"\InputIfFileExists")
_IMPORTS = tuple(rf"\{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom"))
_HOLDS_NO_MACROS = re.compile(r"(?:glyphtounicode|xy|epsf)(?:\.tex)?|.*\.(?:bbl|tikz|pgf|pdf_tex|pdf_t|eps_tex)")


class Scanner(Typesetter):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.files: list[Path] = []  # as the locations name them
        self.problems: list[InputError] = []  # files that were not read, and could define macros
        self.constant_macros: dict[str, Meaning] = {}  # with one meaning throughout the text
        self.comments: list[Comment] = []
        self.lengths: dict[str, int] = {}  # of each file, in lines
        self.loaded_at: dict[str, Location] = {}
        self.start: Location | None = None  # of the document
        self._project = project
        self._open_files: list[Path] = []
        self._imported: list[Path] = []
        self._deferred: list[Piece] = []
        self._documents = self._characters = self._missing = 0  # a subfile is a document within a document
        self._has_begun = self._has_ended = False
        self.actions |= {
            **dict.fromkeys((*_INPUTS, *_IMPORTS), self._input),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage"), self._use_packages),
            r"\endinput": self._end_input,
            r"\AtBeginDocument": self._defer,
            r"\ExplSyntaxOn": self._skip_programming,
        }
        self._read(project.main)
        self._abandon_formula()

    def _read(self, path: Path) -> None:
        text = self._project.read(path)
        self._characters += len(text)
        if len(self.files) >= MAX_FILES or len(self._open_files) >= MAX_NESTED_FILES:
            raise TooLargeError(
                f"a document is limited to {MAX_FILES} files, {MAX_NESTED_FILES} deep", Location(str(path))
            )
        if self._characters > MAX_CHARACTERS:
            raise TooLargeError(f"a document is limited to {MAX_CHARACTERS} characters", Location(str(path)))
        self.files.append(path)
        self._open_files.append(path)
        self.lengths[str(path)] = text.count("\n") + 1
        parts = pieces(text, str(path))
        self.comments += in_source(parts, text)
        self.read(Stream(parts))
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

    def environment(self, end: Piece, name: str, stream: Stream) -> None:
        if name == "document":
            self._document(end, end.text.startswith(r"\begin"), stream)
        else:
            super().environment(end, name, stream)

    def _document(self, piece: Piece, begins: bool, stream: Stream) -> None:
        if not begins and (self._open_files[-1].suffix == ".sty" or not self.conditions.are_decided):
            return
        self._abandon_formula()
        self._documents += 1 if begins else -1
        if begins and self._documents == 1 and not self._has_begun:
            self._has_begun, self.start = True, piece.location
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
        path = self._find([f"{name}.tex", name], folders, command)
        if path is None:
            if self._could_define_macros(command, name):
                self._note_missing(name, command)
            return
        outer, self._imported = self._imported, [*folders, path.parent] if command.text == r"\subfile" else folders
        self._load(path, command)
        self._imported = outer
        if self._has_ended:
            stream.read(len(stream))

    def _find(self, names: list[str], folders: list[Path], command: Piece) -> Path | None:
        path = self._project.find(names, folders, self._open_files[-1].parent)
        self._missing += path is None or path in self._open_files
        if self._missing > MAX_MISSING_FILES:
            raise TooLargeError(f"a document may ask for at most {MAX_MISSING_FILES} files in vain", command.location)
        return path

    def _note_missing(self, name: str, command: Piece) -> None:
        cause = f"`{name}` is not found among the TeX files of this project, and could define macros"
        self.problems.append(InputError(cause, command.location))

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
            path = self._find([f"{name}.sty"], self._imported, command)
            if path and path not in self.files and Path(name).name not in KNOWN_PACKAGES:
                # Styles play tricks with \if and with groups, which must not leak into the paper.
                conditions, groups = list(self.conditions.open), list(self.groups)
                self._load(path, command)
                self._abandon_formula()
                self.conditions.open[:], self.groups = conditions, groups
            elif not path and name.startswith(".."):
                self._note_missing(name, command)

    def _load(self, path: Path, command: Piece) -> None:
        if any(path.resolve() == file.resolve() for file in self._open_files):
            self.problems.append(InputError(f"{path} loads itself", command.location))
            return
        self.loaded_at.setdefault(str(path), command.location)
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
