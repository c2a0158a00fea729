"""One pass over a .tex file and those that it loads, for its displays and the macros in force at each."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from ..errors import InputError, Location
from ..files import read_text
from .definitions import DEFINERS, definition
from .macros import Macro, Meaning, Unreadable, same
from .pieces import Piece, Stream, pieces, written

MAX_FILES = 500
MAX_EXPANDED = 2_000_000  # pieces, from the macros that stand for environments, labels or definitions

DISPLAYS = ("equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath")
# Redefining these changes how a paper looks, and never what it says.
_FIXED = (r"\label", r"\tag", r"\ref", r"\eqref", r"\begin", r"\end", r"\left", r"\right", r"\nonumber", "\\\\")
_FONT_SIZES = (r"\small", r"\footnotesize", r"\scriptsize", r"\normalsize")
_STRUCTURE = frozenset(
    {r"\begin", r"\end", r"\label", r"\input", r"\[", r"\]", r"\iftrue", r"\iffalse", r"\else", r"\fi", *DEFINERS}
)
_PACKAGES = (r"\usepackage", r"\RequirePackage")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_SYSTEM_FILES = ("glyphtounicode", "xy", "epsf")


@dataclass
class Environment:
    """A display, as it is written."""

    name: str
    start: Piece
    macros: dict[str, Meaning]
    body: list[Piece] = field(default_factory=list)
    end: Location | None = None

    def overlaps(self, first: int, last: int) -> bool:
        return (self.start.location.line or 0) <= last and first <= ((self.end or self.start.location).line or 0)


@dataclass
class _Group:
    name: str  # of an environment, or "{"
    outer: dict[str, Meaning | None] = field(default_factory=dict)  # the meanings that it hides


class Scanner:
    def __init__(self, path: Path) -> None:
        self.labels: dict[str, list[tuple[Location, Environment | None]]] = {}
        self.displays: list[Environment] = []
        self.files: list[Path] = []  # as the locations name them
        self.constant_macros: dict[str, Meaning] = {}  # with one meaning throughout the text
        self._folder = path.parent
        self._macros: dict[str, Meaning] = {}
        self._environments: dict[str, tuple[Macro, Macro]] = {}  # the author's own, by their two ends
        self._excluded: set[str] = set()  # environments that are comments
        self._groups: list[_Group] = []
        self._flags = {r"\iftrue": True, r"\iffalse": False}
        self._conditions: list[bool] = []  # for each open \if, whether its outcome is known
        self._display: Environment | None = None
        self._loaded: list[Path] = []
        self._in_inline_math = self._in_double_dollars = False
        self._open_files: list[Path] = []
        self._expanded = 0
        self._in_text = False
        self._read(path)

    def _read(self, path: Path) -> None:
        self.files.append(path)
        self._loaded.append(path.resolve())
        self._open_files.append(path.resolve())
        stream = Stream(pieces(read_text(path), str(path)))
        for piece in stream:
            if piece.text == r"\endinput" and all(self._conditions):
                break
            if not (self._condition(piece, stream) or self._command(piece, stream)) and self._display:
                self._display.body.append(piece)
        self._open_files.pop()

    def _command(self, piece: Piece, stream: Stream) -> bool:
        """Act on `piece`. If it is no more than part of the text, return False."""
        text, macro = piece.text, self._macros.get(piece.text)
        if isinstance(macro, Macro) and not piece.is_original and self._is_structural(text, macro, stream):
            stream.push(body := macro.applied(piece, stream))
            self._expanded += len(body) + 1
            if self._expanded > MAX_EXPANDED:
                raise InputError(f"macros expand to more than {MAX_EXPANDED} symbols", piece.location)
        elif text in (r"\begin", r"\end") and stream.peek() == "{":
            self._environment(piece, stream.name(piece), stream)
        elif text in (r"\[", r"\]"):
            self._environment(piece.saying(r"\begin" if text == r"\[" else r"\end"), "displaymath", stream)
        elif text == r"\label" and stream.peek() == "{":
            label = stream.argument(piece)
            self.labels.setdefault(written(label).strip(), []).append((piece.location, self._display))
            if self._display:
                self._display.body += [piece, *piece.braced(part._replace(is_original=True) for part in label)]
        elif self._display:
            return False
        elif text == "$":
            self._dollar(piece, stream)
        elif text in DEFINERS or (text == r"\global" and stream.peek() in DEFINERS):
            command = stream.token(piece) if text == r"\global" else piece
            name, meaning = definition(command, stream, self._macros) if stream.peek() not in ("}", "") else ("", None)
            if meaning is not None and name.startswith("\\") and name not in (*_FIXED, *_FONT_SIZES):
                self._define(name, meaning, piece)
        elif text in (r"\newenvironment", r"\renewenvironment"):
            name, opening = definition(piece.saying(r"\renewcommand"), stream, {})
            if isinstance(opening, Macro):
                self._environments[name] = opening, Macro(tuple(stream.argument(piece)))
        elif text == r"\excludecomment":
            self._excluded.add(stream.name(piece))
        elif text in (*_INPUTS, *_PACKAGES):
            self._load(piece, stream)
        elif text in ("{", r"\begingroup", r"\bgroup"):
            self._groups.append(_Group("{" if text == "{" else "group"))
        elif text in ("}", r"\endgroup", r"\egroup"):
            self._close("{" if text == "}" else "group", piece)
        return True

    def _dollar(self, piece: Piece, stream: Stream) -> None:
        """What stands between $$ is noted and then read as text, so that a stray sign can hide no definition."""
        if self._in_inline_math or stream.peek(past_spaces=False) != "$":
            self._in_inline_math = not self._in_inline_math
            return
        stream.take("$")
        self._in_double_dollars = not self._in_double_dollars
        if self._in_double_dollars:
            self.displays.append(display := Environment("displaymath", piece, dict(self._macros)))
            for part, following in pairwise(stream.ahead()):
                if part.text == following.text == "$":
                    display.end = part.location
                    break
                display.body.append(part)

    def _is_structural(self, name: str, macro: Macro, stream: Stream) -> bool:
        """Whether it stands for something that this pass acts on, or hides its argument, as \\ignore{...} does."""
        if macro.body and macro.body[0].location.file.endswith(".sty") and any("@" in part.text for part in macro.body):
            return False  # the internals of a style, which only TeX can run
        if macro.arity > (macro.default is not None) and stream.peek() == "}":
            return False  # it is named, as in \ifdef{\todo}, and not used
        texts = {part.text for part in macro.body}
        acts = any(text in _STRUCTURE or self._switch(text) for text in texts)
        return name not in texts and (acts or (macro.arity > 0 and "#" not in texts))

    def _environment(self, piece: Piece, name: str, stream: Stream) -> None:
        begins = piece.text == r"\begin"
        if self._display and name == self._display.name and not begins:
            self._display.end, self._display = piece.location, None
        elif begins and name.removesuffix("*") in DISPLAYS:
            self._display = Environment(name, piece, dict(self._macros))
            self.displays.append(self._display)
        elif name == "document" and begins:
            self._in_inline_math = self._in_double_dollars = False
            if not self._in_text:
                self._in_text, self.constant_macros = True, dict(self._macros)
        elif name == "document":
            list(stream)  # TeX reads no further
        elif begins and name in self._excluded:
            for part in stream:
                if part.text == r"\end" and stream.peek() == "{" and stream.name(part) == name:
                    break
        elif self._display and (begins or not any(group.name == name for group in self._groups)):
            self._display.body += [piece, *piece.braced(map(piece.saying, name))]
        else:
            if begins:
                self._groups.append(_Group(name))
            else:
                self._close(name, piece)
            ends = self._environments.get(name)
            if ends and self._is_structural("", ends[not begins], stream):
                stream.push(ends[not begins].applied(piece, stream))

    def _define(self, name: str, meaning: Meaning, command: Piece) -> None:
        if not all(self._conditions) and not same(meaning, self._macros.get(name)):
            meaning = Unreadable(f"is defined at {command.location} under a condition that is not read")
        self._flags.pop(name, None)
        if self._groups and command.text not in (r"\global", r"\gdef", r"\xdef"):
            self._groups[-1].outer.setdefault(name, self._macros.get(name))
        self._macros[name] = meaning
        had_meaning = name in self.constant_macros or (self._in_text and command.text == r"\renewcommand")
        if had_meaning and not same(meaning, self.constant_macros.get(name)):
            meaning = Unreadable(f"changes its meaning at {command.location}; write out the one you mean")
        self.constant_macros[name] = meaning

    def _close(self, name: str, piece: Piece) -> None:
        if not any(group.name == name for group in self._groups):
            return
        group = None
        while group is None or group.name != name:
            group = self._groups.pop()
            for macro, outer in group.outer.items():
                if group.name == "{":  # a group forgets it, but the argument of \AtBeginDocument does not
                    reason = f"is defined inside braces that end at {piece.location}, and may not apply here"
                    self._define(macro, Unreadable(reason), piece)
                elif outer is None:
                    self._macros.pop(macro, None)
                else:
                    self._macros[macro] = outer

    def _switch(self, text: str) -> str | None:
        """The \\ifdraft that \\drafttrue or \\draftfalse sets."""
        found = re.fullmatch(r"\\(.+)(?:true|false)", text)
        return rf"\if{found[1]}" if found and rf"\if{found[1]}" in self._flags else None

    def _is_condition(self, text: str, stream: Stream) -> bool:
        """\\iff, and tests such as \\ifthenelse{...} that take arguments, have no \\fi."""
        is_test = text.startswith(r"\if") and text != r"\iff" and text not in self._macros and stream.peek() != "{"
        return is_test or text in self._flags

    def _condition(self, piece: Piece, stream: Stream) -> bool:
        """Follow \\iffalse and the switches of \\newif. Both branches of any other test are read."""
        text = piece.text
        if not text.startswith("\\"):
            return False
        if text == r"\newif":
            self._flags[stream.token(piece).text] = False
        elif flag := self._switch(text):
            self._flags[flag] = text.endswith("true")
            if not all(self._conditions) or any(group.name == "{" for group in self._groups):
                del self._flags[flag]
        elif self._is_condition(text, stream):
            is_zero = text == r"\if" and stream.peek() == "0"  # \if0 is a common way to comment out
            value = False if is_zero else self._flags.get(text)
            if value is not False or self._skip_branch(piece, stream) == r"\else":
                self._conditions.append(value is not None)
            if text in (r"\ifx", r"\ifdefined") and not self._display:
                for _ in range(1 + (text == r"\ifx")):
                    stream.token(piece)
            return value is not None
        elif text == r"\else" and self._conditions and self._conditions[-1]:
            self._skip_branch(piece, stream)
            self._conditions.pop()
        else:
            return text == r"\fi" and bool(self._conditions) and self._conditions.pop()
        return True

    def _skip_branch(self, start: Piece, stream: Stream) -> str:
        depth = 0
        for piece in stream:
            if depth == 0 and piece.text in (r"\else", r"\fi"):
                return piece.text
            if piece.text == r"\newif":
                stream.token(piece)
            alias = self._macros.get(piece.text)  # as after \let\ifdraft\iftrue
            is_alias = isinstance(alias, Macro) and len(alias.body) == 1 and alias.body[0].text in self._flags
            depth += (is_alias or self._is_condition(piece.text, stream)) - (piece.text == r"\fi")
        if start.location.file.endswith(".sty"):
            return r"\fi"
        raise InputError(f"this `{start.text}` has no `\\fi`", start.location)

    def _load(self, command: Piece, stream: Stream) -> None:
        stream.optional(command)
        if stream.peek() == "{":
            names = stream.name(command)
            if command.text.endswith("import"):
                names = str(Path(names, stream.name(command)))
        else:
            stream.take(" ")
            names = written([stream.token(command), *stream.until(" ", command)])
        if command.text in _PACKAGES:
            for path in (self._folder / f"{name.strip()}.sty" for name in names.split(",")):
                if path.is_file() and path.resolve() not in self._loaded:
                    self._load_style(path, command)
            return
        if found := [path for path in (self._folder / f"{names}.tex", self._folder / names) if path.is_file()]:
            self._check_file(found[0], command)
            self._read(found[0])
        elif self._is_required(command, names):
            raise InputError(f"`{names}` is not found in {self._folder}, and could define macros", command.location)

    def _is_required(self, command: Piece, name: str) -> bool:
        is_optional = not all(self._conditions) or any(group.name in ("{", "figure", "table") for group in self._groups)
        is_system = name.removesuffix(".tex") in _SYSTEM_FILES or command.location.file.endswith(".sty")
        return not name.endswith(".bbl") and command.text != r"\include" and not is_optional and not is_system

    def _load_style(self, path: Path, command: Piece) -> None:
        """Styles play tricks with \\if and with groups, which must not leak into the paper."""
        self._check_file(path, command)
        conditions, groups = list(self._conditions), list(self._groups)
        self._read(path)
        self._conditions, self._groups, self._display = conditions, groups, None

    def _check_file(self, path: Path, command: Piece) -> None:
        if not path.resolve().is_relative_to(self._folder.resolve()):
            raise InputError(f"{path} is outside the document's folder; copy it there", command.location)
        if path.resolve() in self._open_files:
            raise InputError(f"{path} loads itself", command.location)
        if len(self._loaded) >= MAX_FILES:
            raise InputError(f"a document is limited to {MAX_FILES} files", command.location)
