"""An author's macros, and their expansion. It is textual, so the result reads as the paper is typeset."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..errors import InputError
from ..latex.symbols import FONTS, SYMBOLS
from .pieces import Piece, Stream

MAX_DEPTH = 50  # macros within macros
MAX_PIECES = 100_000  # produced for one display or statement

# These take a macro as one argument before it is expanded: \frac\a\b is \frac{\a}{\b}.
ARGUMENTS = {
    **{name: 1 for name, (kind, _) in SYMBOLS.items() if kind in ("ACCENT", "FENCE")},
    **{f"\\{name}": 1 for name in FONTS - {"bf", "rm", "it", "cal"}},
    **{name: 2 for name, (kind, _) in SYMBOLS.items() if kind == "FRAC"},
    **dict.fromkeys((r"\overset", r"\underset", r"\stackrel"), 2),
}
WRAPPERS = (r"\ensuremath", r"\mathop", r"\mathrel", r"\mathbin", r"\mathord", r"\mathopen", r"\mathclose")
_SYNONYMS = {r"\mleft": r"\left", r"\mright": r"\right"}


@dataclass(frozen=True)
class Macro:
    body: tuple[Piece, ...]
    arity: int = 0
    default: tuple[Piece, ...] | None = None  # of a first argument in square brackets
    is_delimiter: bool = False  # takes a star or a size, which change only its looks

    def applied(self, call: Piece, stream: Stream) -> list[Piece]:
        """The body, with the arguments that follow `call` in the stream."""
        if call.depth >= MAX_DEPTH:
            raise InputError(f"`{call.text}` is recursive, or more than {MAX_DEPTH} macros deep", call.location)

        def placed(parts: Iterable[Piece]) -> list[Piece]:
            return [Piece(part.text, call.location, call.depth + 1, part.is_original) for part in parts]

        if self.is_delimiter and not stream.take("*"):
            stream.optional(call)
        arguments: list[list[Piece]] = []
        if self.default is not None:
            given = stream.optional(call)
            arguments.append(placed(self.default) if given is None else given)
        arguments += [stream.argument(call) for _ in range(self.arity - len(arguments))]
        numbered = {str(number): argument for number, argument in enumerate(arguments, 1)}
        result: list[Piece] = []
        body = iter(placed(self.body))
        for part in body:
            if part.text == "#":
                after = next(body, part)
                result += numbered.get(after.text, [part] if after.text == "#" else [part, after])
                if len(result) > MAX_PIECES:
                    raise InputError(f"macros expand to more than {MAX_PIECES} symbols here", call.location)
            else:
                result.append(part)
        return result


@dataclass(frozen=True)
class Unreadable:
    """A macro whose meaning is not certain. That is an error only where it is used."""

    reason: str


Meaning = Macro | Unreadable


def same(first: Meaning | None, second: Meaning | None) -> bool:
    def shape(macro: Macro) -> object:
        texts = [parts and [part.text for part in parts] for parts in (macro.body, macro.default)]
        return texts, macro.arity, macro.is_delimiter

    return isinstance(first, Macro) and isinstance(second, Macro) and shape(first) == shape(second)


def expand(parts: Iterable[Piece], macros: Mapping[str, Meaning]) -> list[Piece]:
    stream, produced = Stream(parts), 0
    result: list[Piece] = []
    for part in stream:
        meaning = None if part.is_original else macros.get(part.text)
        if isinstance(meaning, Unreadable):
            raise InputError(f"`{part.text}` {meaning.reason}", part.location)
        if meaning is not None:
            stream.push(body := meaning.applied(part, stream))
            produced += len(body) + 1
            if produced > MAX_PIECES:
                raise InputError(f"macros expand to more than {MAX_PIECES} symbols here", part.location)
        elif part.text == r"\@ifstar":
            starred, plain = stream.argument(part), stream.argument(part)
            stream.push(starred if stream.take("*") else plain)
        elif part.text in WRAPPERS and stream.peek() == "{":
            inside = stream.argument(part)
            is_script = bool(result) and result[-1].text in ("_", "^")
            stream.push(part.braced(inside) if is_script else inside)
        elif part.text not in (r"\xspace", r"\protect", r"\relax", *WRAPPERS):
            result.append(part.saying(_SYNONYMS[part.text]) if part.text in _SYNONYMS else part)
            if part.text in ARGUMENTS and stream.peek() not in ("*", "["):
                _brace_macros(part, stream, macros)
    return result


def _brace_macros(command: Piece, stream: Stream, macros: Mapping[str, Meaning]) -> None:
    arguments: list[Piece] = []
    for _ in range(ARGUMENTS[command.text]):
        if stream.peek() == "{" or stream.peek() in macros:
            arguments += command.braced(stream.argument(command))
        elif stream.peek():
            arguments += [command.saying(" "), stream.token(command)]
    stream.push(arguments)
