"""Expands macros as TeX would. What cannot be expanded leaves a fault in its place, and the rest is read on."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from ..errors import InputError
from ..latex.symbols import TEXT_FONTS
from .conditions import CHOICES, UNDECIDED, Conditions
from .definitions import CLEARED, DEFINERS, definitions
from .macros import ARGUMENTS, MAX_PIECES, Macro, Meaning, RunawayError, Unreadable, alias, too_long
from .macros import same as same_meaning
from .packages import FIXED, PACKAGES
from .pieces import Piece, Stream, first_fault, pieces, visible, written
from .signs import FONT_SWITCHES

MAX_WORK = 3_000_000  # pieces produced or searched, in a whole document
MAX_OPEN = 1000

GLOBAL = (r"\global", r"\gdef", r"\xdef")
WRAPPERS = (
    *(r"\ensuremath", r"\mathop", r"\mathrel", r"\mathbin", r"\mathord", r"\mathopen", r"\mathclose"),
    *(r"\mathinner", r"\mathpunct"),
)
TEXTS = frozenset(
    {*(f"\\{name}" for name in TEXT_FONTS - {"operatorname"}), r"\textsf", r"\texttt", r"\textsc", r"\textsl", r"\emph"}
)
_HOLD_TEXT = TEXTS | {r"\intertext", r"\shortintertext", r"\tag", r"\footnote"}
_ONE_ARGUMENT = (r"\sqrt", r"\Bar", r"\Tilde", r"\Hat", r"\dot", r"\ddot", r"\underbrace", r"\overbrace", *TEXTS)
_TAKES = dict.fromkeys(_ONE_ARGUMENT, 1) | ARGUMENTS
# Two dots, for :=
_DRAWN_COLON = re.compile(r"\\(?:vcenter|rlap)(?:(?:[^.c]|\.(?=\d)|(?<!\\)c)*+(?:\.|cdot)){2}[^.]{0,9}")
_LETTERS = re.compile(r"([A-Za-z]),(?:[A-Za-z],)?\.\.\.,([A-Za-z])")  # a span of them, in pgffor

Action = Callable[[Piece, Stream], None]


class TooLargeError(InputError):
    """Ends the reading of a document."""


@dataclass(slots=True)
class Group:
    name: str  # of an environment, or the piece that opened it
    is_math: bool
    may_be_argument: bool = False
    outer: dict[str, Meaning | None] = field(default_factory=dict)  # the meanings that it hides


class Expander:
    def __init__(self, macros: Mapping[str, Meaning], *, is_math: bool = False) -> None:
        self.macros = dict(macros)
        self.output: list[Piece] = []
        self.groups = [Group("", is_math)]
        self.conditions = Conditions(self.macros, self.expanded, self._expand_next)
        self._work = self._produced = self._floor = self._nesting = 0
        self._runaway: RunawayError | None = None
        self._expansions: dict[str, Action] = {
            r"\csname": self._csname,
            r"\expandafter": self._expandafter,
            r"\detokenize": lambda piece, stream: stream.push([piece.saying(x) for x in stream.name(piece)]),
            r"\@for": self._for,
            r"\@tfor": self._for,
            r"\unless": lambda piece, stream: stream.push([stream.token(piece).saying(UNDECIDED)]),
            **dict.fromkeys((r"\else", r"\fi"), self.conditions.end),
            **dict.fromkeys(CHOICES, self.conditions.choose),
            **dict.fromkeys((r"\MakeUppercase", r"\MakeLowercase", r"\uppercase", r"\lowercase"), self._change_case),
        }
        self.actions: dict[str, Action] = {
            **dict.fromkeys(("{", r"\begingroup", r"\bgroup"), self._open),
            **dict.fromkeys(("}", r"\endgroup", r"\egroup"), self._close),
            **dict.fromkeys((r"\begin", r"\end"), self._environment),
            **dict.fromkeys((*DEFINERS, r"\global"), self._definition),
            **dict.fromkeys(WRAPPERS, self._unwrap),
            **dict.fromkeys((r"\relax", r"\noexpand", r"\unexpanded", r"\ignorespaces"), lambda *_: None),
            **dict.fromkeys(_TAKES, self._brace_macros),
            r"\newif": self._newif,
        }

    def read(self, stream: Stream) -> None:
        actions, outer_floor = self.actions, self._floor
        self._floor = len(stream) + 1
        for piece in stream:
            text = piece.text
            if text[0] != "\\" and text not in actions:
                self.output.append(piece)
                continue
            try:
                if text[0] == "\\" and self._expand(piece, stream):
                    pass
                elif action := actions.get(text):
                    action(piece, stream)
                else:
                    self.output.append(
                        piece.fault(f"`{text}` is not read") if "@" in text and self.groups[-1].is_math else piece
                    )
            except TooLargeError:
                raise
            except InputError as error:
                self.output.append(piece.fault(error.cause))
            if self._work + stream.searched > MAX_WORK:
                raise TooLargeError(f"macros expand to more than {MAX_WORK} symbols", piece.location)
            if len(self.groups) + len(self.conditions.open) > MAX_OPEN:
                raise TooLargeError(f"a document is limited to {MAX_OPEN} nested groups and tests", piece.location)
        self._work, self._floor = self._work + stream.searched, outer_floor

    def expanded(self, parts: list[Piece]) -> list[Piece]:
        r"""As in \edef, where nothing is defined or typeset."""
        stream, result = Stream(parts), []
        floor, self._floor = self._floor, -1
        try:
            for piece in stream:
                if piece.text in (r"\noexpand", r"\unexpanded"):
                    result += stream.argument(piece)
                elif not self._expand_within(piece, stream):
                    result.append(piece)
        finally:
            self._floor, self._work = floor, self._work + stream.searched
        return result

    def _expand_next(self, command: Piece, stream: Stream) -> Piece:
        while self._expand_within(piece := stream.token(command), stream):
            pass
        return piece

    def _expand_within(self, piece: Piece, stream: Stream) -> bool:
        """On behalf of another command."""
        if self._nesting > 50:
            raise RunawayError(f"`{piece.text}` is nested too deeply", piece.location)
        self._nesting += 1
        try:
            return self._expand(piece, stream)
        finally:
            self._nesting -= 1

    def _expand(self, piece: Piece, stream: Stream) -> bool:
        """By one level, if it can be."""
        text = piece.text
        meaning = None if piece.is_original else self.macros.get(text)
        if isinstance(meaning, Macro):
            if self._is_left_alone(meaning, stream):
                return False
            self.call(meaning, piece, stream)
        elif text.startswith(r"\if") and self.conditions.is_test(text, stream.peek()):
            is_math = self.groups[-1].is_math
            if not self.conditions.begin(piece, stream, is_math) and (is_math or self._nesting):
                stream.push([piece.fault(f"the outcome of `{text}` is not known, so it is not read inside a display")])
        elif meaning:
            raise InputError(f"`{text}` {meaning.reason}", piece.location)
        elif expansion := self._expansions.get(text):
            expansion(piece, stream)
        else:
            return False
        return True

    def _is_left_alone(self, macro: Macro, stream: Stream) -> bool:
        if alias(macro) in CLEARED and macro.body[0].is_original:
            return True  # it was cleared for a package to define it again
        if self.groups[-1].is_math:
            return False
        if macro.parameters and macro.parameters[-1].kind == "plain" and stream.peek() == "}":
            return True  # it is named, as in \pretocmd{\todo}, and not used
        return self.is_internal(macro)

    def is_internal(self, macro: Macro) -> bool:
        """Whether it is one of the workings of a style, which only TeX can run."""
        if not macro.body or not macro.body[0].location.file.endswith(".sty"):
            return False
        names = (part.text for part in macro.body if "@" in part.text[1:])
        return any(name not in self.macros and name not in self._expansions for name in names)

    def call(self, macro: Macro, piece: Piece, stream: Stream) -> None:
        if len(stream) < self._floor:  # it stands in the source, and comes from no other macro
            self.start_afresh()
        if self._runaway:
            raise self._runaway.with_traceback(None)
        try:
            body = macro.applied(piece, stream)
            self._produced += len(body) + 1
            self._work += len(body) + 5
            if self._produced > MAX_PIECES:
                raise too_long(piece)
        except RunawayError as error:
            self._runaway, self._work = error, self._work + MAX_PIECES // 10
            raise
        finally:
            self._floor = min(self._floor, len(stream))
        stream.push(body)

    def start_afresh(self) -> None:
        """After a runaway, nothing is expanded until its call or its formula ends."""
        self._produced, self._runaway = 0, None

    def _csname(self, piece: Piece, stream: Stream) -> None:
        name = "\\"
        while (part := self._expand_next(piece, stream)).text != r"\endcsname":
            name += part.text
            if len(name) > 200 or part.text in ("}", r"\par"):
                stream.push([part])
                raise InputError(r"this `\csname` has no `\endcsname`", piece.location)
        stream.push([piece.saying(name)])

    def _expandafter(self, piece: Piece, stream: Stream) -> None:
        first, second = stream.token(piece), stream.token(piece)
        try:
            if not self._expand_within(second, stream):
                stream.push([second])
        finally:
            stream.push([first])

    def _change_case(self, piece: Piece, stream: Stream) -> None:
        parts, change = stream.argument(piece), str.upper if "upper" in piece.text.lower() else str.lower
        parts = self.expanded(parts) if piece.text.startswith(r"\Make") else parts
        stream.push([part.saying(change(part.text)) if part.text.isalpha() else part for part in parts])

    def _for(self, piece: Piece, stream: Stream) -> None:
        r"""\@for\x:=a,b\do{body}"""
        variable = stream.token(piece)
        stream.until("=", piece)
        listed = self.expanded(stream.until(r"\do", piece))
        if span := _LETTERS.fullmatch(written(listed).replace(" ", "")):
            listed = [piece.saying(x) for x in ",".join(map(chr, range(ord(span[1]), ord(span[2]) + 1)))]
        values = Stream(listed if piece.text == r"\@tfor" else [*listed, piece.saying(",")])
        body, result = stream.argument(piece), []
        while values.peek():
            value = values.argument(piece) if piece.text == r"\@tfor" else visible(values.until(",", piece))
            result += [piece.saying(r"\def"), variable, *piece.braced(value), *body]
            if len(result) > MAX_PIECES:
                raise too_long(piece)
        self._work += len(result)
        stream.push([part._replace(depth=piece.depth + 1) for part in result])

    def _newif(self, piece: Piece, stream: Stream) -> None:
        name = stream.token(piece).text
        self.macros[name] = Macro((piece.saying(r"\iffalse"),))
        for value in ("true", "false"):
            body = (piece.saying(r"\let"), piece.saying(name), Piece(rf"\if{value}", piece.location, 0, True))
            self.macros[rf"\{name[3:]}{value}"] = Macro(body, is_stock=True)

    def _definition(self, piece: Piece, stream: Stream) -> None:
        command = self._expand_next(piece, stream) if piece.text == r"\global" else piece
        if command.text not in DEFINERS:
            stream.push([command])
        elif stream.peek() not in ("}", ""):
            for name, meaning in definitions(command, stream, self.macros, self.expanded):
                if name not in FIXED:
                    self.define(name, meaning, piece)

    def define(self, name: str, meaning: Meaning, command: Piece) -> None:
        if not self.conditions.are_decided and not same_meaning(meaning, self.macros.get(name)):
            meaning = Unreadable(f"is defined at {command.location} under a condition that is not read")
        if command.text in GLOBAL:
            for group in self.groups:
                group.outer.pop(name, None)
        else:
            self.groups[-1].outer.setdefault(name, self.macros.get(name))
        self.macros[name] = meaning

    def _last(self) -> str:
        texts = (self.output[-back].text for back in range(1, min(len(self.output), 3) + 1))
        return next((text for text in texts if text not in (" ", "*")), "")

    def _open(self, piece: Piece, stream: Stream) -> None:
        is_math = self.groups[-1].is_math
        if piece.text == "{":
            last = self._last()
            may_be_argument = not is_math and last != r"\par" and last.startswith(("\\", "}", "]"))
            self.groups.append(Group("{", is_math and last not in _HOLD_TEXT, may_be_argument))
            self.output.append(piece)
        else:
            self.groups.append(Group(r"\begingroup", is_math))

    def _close(self, piece: Piece, stream: Stream) -> None:
        self.close("{" if piece.text == "}" else r"\begingroup", piece)
        if piece.text == "}":
            self.output.append(piece)

    def close(self, name: str, piece: Piece) -> None:
        """The innermost group of this name, with any that were left open in it."""
        for start in range(len(self.groups) - 1, max(len(self.groups) - 50, 0), -1):
            if self.groups[start].name == name:
                break
            if self.groups[start].is_math and not self.groups[start - 1].is_math:
                return  # a stray brace does not end a formula
        else:
            return
        while len(self.groups) > start:
            group = self.groups.pop()
            for macro, outer in group.outer.items():
                if group.may_be_argument:  # a group forgets it, but the argument of \IfFileExists does not
                    reason = f"is defined inside braces that end at {piece.location}, and may not apply here"
                    if not same_meaning(outer, self.macros.get(macro)):
                        self.define(macro, Unreadable(reason), piece)
                        self.groups[-1].outer[macro] = outer
                elif outer is None:
                    self.macros.pop(macro, None)
                else:
                    self.macros[macro] = outer

    def _environment(self, piece: Piece, stream: Stream) -> None:
        if stream.peek() == "{":
            name = written(self.expanded(stream.argument(piece))).strip()
            self.environment(piece.saying(f"{piece.text}{{{name}}}"), name, stream)

    def environment(self, end: Piece, name: str, stream: Stream) -> None:
        """At either end of an environment."""
        self.output.append(end)

    def _unwrap(self, piece: Piece, stream: Stream) -> None:
        if piece.text == r"\ensuremath" and not self.groups[-1].is_math:
            opening, closing = (piece.saying(text)._replace(is_original=True) for text in (r"\(", r"\)"))
            stream.push([opening, *stream.argument(piece), closing])
        elif stream.peek() == "{":
            inside = stream.argument(piece)
            if piece.text == r"\mathrel" and _DRAWN_COLON.fullmatch(written(inside)):
                inside = [piece.saying(":")]
            is_group = self._last() in ("_", "^") or any(part.text in FONT_SWITCHES for part in inside[:2])
            stream.push(piece.braced(inside) if is_group else inside)

    def _brace_macros(self, command: Piece, stream: Stream) -> None:
        self.output.append(command)
        if stream.peek() in ("*", "[") or (_TAKES[command.text] == 1 and stream.peek() == "{"):
            return
        arguments: list[Piece] = []
        try:
            for _ in range(_TAKES[command.text]):
                if stream.peek() == "{" or stream.peek() in self.macros:
                    arguments += command.braced(stream.argument(command))
                elif stream.peek():
                    arguments += [command.saying(" "), stream.token(command)]
        finally:
            self._work += len(arguments) // 4
            stream.push(arguments)


@cache
def stock_macros(package: str) -> dict[str, Meaning]:
    """Those of LaTeX itself, and of packages whose commands mean nothing else, are under the name `latex`."""
    expander = Expander({})
    stream = Stream(pieces(PACKAGES[package], package))
    return {
        name: replace(meaning, is_stock=package == "latex")
        for piece in stream
        if piece.text in DEFINERS
        for name, meaning in definitions(piece, stream, {}, expander.expanded)
        if isinstance(meaning, Macro)
    }


def expand(parts: Iterable[Piece], macros: Mapping[str, Meaning]) -> list[Piece]:
    """A formula that stands in a claim file."""
    expander = Expander({**stock_macros("latex"), **macros}, is_math=True)
    expander.read(Stream(part.saying(" ") if part.text == r"\par" else part for part in parts))
    if error := first_fault(expander.output):
        raise error
    return expander.output
