"""An author's macros, and how one call is replaced. That is textual, so the result reads as the paper is typeset."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from ..errors import InputError
from ..latex.symbols import FONTS, SYMBOLS
from .pieces import Piece, Stream

MAX_DEPTH = 200  # macros within macros; a loop over the alphabet takes one for each letter
MAX_PIECES = 100_000  # produced by one call

# These take a macro as one argument before it is expanded: \frac\a\b is \frac{\a}{\b}.
ARGUMENTS = {
    **{name: 1 for name, (kind, _) in SYMBOLS.items() if kind in ("ACCENT", "FENCE")},
    **{f"\\{name}": 1 for name in FONTS - {"bf", "rm", "it", "cal", "sf", "tt"}},
    **{name: 2 for name, (kind, _) in SYMBOLS.items() if kind == "FRAC"},
    **dict.fromkeys((r"\overset", r"\underset", r"\stackrel", r"\binom"), 2),
}
NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class RunawayError(InputError):
    """An expansion that might never end."""


@dataclass(frozen=True)
class Parameter:
    """Optional and enclosed ones stand between two marks, a flag is one mark, and a script follows one."""

    kind: Literal["plain", "optional", "enclosed", "flag", "script", "delimited"] = "plain"
    marks: tuple[str, ...] = ()
    default: tuple[Piece, ...] | None = None

    def read(self, call: Piece, stream: Stream) -> list[Piece] | None:
        match self.kind:
            case "plain":
                return stream.argument(call)
            case "flag":
                return [call.saying(TRUE if stream.take(self.marks[0]) else FALSE)]
            case "script":
                return stream.argument(call) if stream.take(self.marks[0]) else None
            case "delimited":
                return _unbraced(self._delimited(call, stream))
        if stream.take(self.marks[0]):
            return _unbraced(stream.until(self.marks[1], call, self.marks[0] if self.kind == "enclosed" else "{"))
        return None

    def _delimited(self, call: Piece, stream: Stream) -> list[Piece]:
        first, *rest = self.marks
        if first == " " and stream.peek(past_spaces=False) == " ":  # TeX drops the space after a command
            stream.read(1)
        inside = stream.until(first, call)
        if first == "{":  # as in \def\m#1#{...}
            stream.push([call.saying("{")])
        marks = [mark for mark in rest if mark != " "]
        while marks != [part.text for part in islice((x for x in stream.ahead() if x.text != " "), len(marks))]:
            inside += [call.saying(first), *stream.until(first, call)]
        for mark in marks:
            stream.take(mark)
        return inside


def _unbraced(parts: list[Piece]) -> list[Piece]:
    """TeX strips the braces of an argument that is one group."""
    if parts and parts[0].text == "{" and parts[-1].text == "}":
        stream = Stream(parts)
        inside = stream.argument(parts[0])
        return parts if stream else inside
    return parts


@dataclass(frozen=True)
class Macro:
    body: tuple[Piece, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must follow its name, as the ( of \def\m(#1)
    is_stock: bool = False  # of a package that the paper may not load, so that the name may be free

    def arguments(self, call: Piece, stream: Stream) -> list[list[Piece]]:
        if not all(mark == " " or stream.take(mark) for mark in self.prefix):
            raise InputError(f"this use of `{call.text}` does not match its definition", call.location)
        values = []
        for parameter in self.parameters:
            if (value := parameter.read(call, stream)) is None:
                value = [call.saying(NO_VALUE)] if parameter.default is None else _placed(parameter.default, call)
            values.append(value)
        return values

    def applied(self, call: Piece, stream: Stream) -> list[Piece]:
        """The body, with the arguments that follow `call` in the stream."""
        if call.depth >= MAX_DEPTH:
            raise RunawayError(f"`{call.text}` is recursive, or more than {MAX_DEPTH} macros deep", call.location)
        if not (self.parameters or self.prefix or any(part.text == "#" for part in self.body)):
            return _placed(self.body, call)
        numbered = {str(number): argument for number, argument in enumerate(self.arguments(call, stream), 1)}
        result: list[Piece] = []
        body = iter(_placed(self.body, call))
        for part in body:
            if part.text == "#":
                after = next(body, part)
                result += numbered.get(after.text, [part] if after.text == "#" else [part, after])
                if len(result) > MAX_PIECES:
                    raise too_long(call)
            else:
                result.append(part)
        return result


def too_long(call: Piece) -> RunawayError:
    return RunawayError(f"macros expand to more than {MAX_PIECES} symbols here", call.location)


def _placed(parts: Iterable[Piece], call: Piece) -> list[Piece]:
    location, depth = call.location, call.depth + 1
    return [tuple.__new__(Piece, (part.text, location, depth, part.is_original, ())) for part in parts]


@dataclass(frozen=True)
class Unreadable:
    """A macro whose meaning is not certain. That is an error only where it is used."""

    reason: str


Meaning = Macro | Unreadable


def same(first: Meaning | None, second: Meaning | None) -> bool:
    def shape(macro: Macro) -> object:
        parameters = [(x.kind, x.marks, x.default and [part.text for part in x.default]) for x in macro.parameters]
        return [part.text for part in macro.body], parameters, macro.prefix

    return isinstance(first, Macro) and isinstance(second, Macro) and shape(first) == shape(second)


def alias(meaning: Meaning | None) -> str | None:
    """The one command or character that a macro stands for."""
    if isinstance(meaning, Macro) and len(meaning.body) == 1 and not meaning.parameters:
        return meaning.body[0].text
    return None
