"""The commands that define macros."""

from collections.abc import Mapping

from ..latex.symbols import SYMBOLS
from .macros import Macro, Meaning, Unreadable, same
from .pieces import Piece, Stream, pieces, visible, written

_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
_DOCUMENT_COMMANDS = tuple(
    rf"\{verb}{kind}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare") for kind in ("", "Expandable")
)
_DELIMITERS = (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX")
_NOT_READ = (
    *(r"\newcommandx", r"\renewcommandx", r"\newrobustcmd", r"\renewrobustcmd", r"\DeclarePairedDelimiterXPP"),
    *(r"\NewCommandCopy", r"\RenewCommandCopy", r"\DeclareCommandCopy", r"\LetLtxMacro"),
)
DEFINERS = frozenset(
    {*_COMMANDS, *_DEFS, *_DOCUMENT_COMMANDS, *_DELIMITERS, *_NOT_READ, r"\DeclareMathOperator", r"\let"}
)


def definition(command: Piece, stream: Stream, macros: Mapping[str, Meaning]) -> tuple[str, Meaning | None]:
    """The name that `command` defines and its new meaning, or None if nothing changes."""
    stream.take("*")
    name = stream.name(command)
    if name == r"\csname":
        name = "\\" + written(stream.until(r"\endcsname", command)).strip()
    meaning = _meaning(command, stream, macros) or Unreadable(
        f"is defined at {command.location} in a form that is not read; define it with \\newcommand"
    )
    earlier = macros.get(name)
    is_standard = name in SYMBOLS and SYMBOLS[name][0] != "FENCE"
    if command.text.lower().startswith(r"\provide") and (earlier or is_standard):
        return name, None
    was_cleared = isinstance(earlier, Macro) and written(earlier.body) in (r"\relax", r"\undefined", r"\@undefined")
    if command.text == r"\newcommand" and earlier and not was_cleared and not same(earlier, meaning):
        return name, Unreadable(f"is defined a second time at {command.location}; use \\renewcommand there")
    return name, meaning


def _meaning(command: Piece, stream: Stream, macros: Mapping[str, Meaning]) -> Meaning | None:
    if command.text in _COMMANDS:
        arity, default = _arity(command, stream, 0), stream.optional(command)
        body = tuple(stream.argument(command))
        return None if arity is None else Macro(body, arity, None if default is None else tuple(default))
    if command.text in _DEFS:
        parameters = written(stream.until("{", command)).lstrip()
        body, arity = tuple(stream.until("}", command)), parameters.count("#")
        is_simple = parameters == "".join(f"#{number + 1}" for number in range(arity))
        return Macro(body, arity) if is_simple and command.text in (r"\def", r"\gdef") else None
    if command.text in _DOCUMENT_COMMANDS:
        kinds, body = written(visible(stream.argument(command))), tuple(stream.argument(command))
        return Macro(body, len(kinds)) if set(kinds) <= {"m"} else None
    if command.text in _DELIMITERS:
        return _delimiter(command, stream)
    if command.text == r"\DeclareMathOperator":
        inside = stream.argument(command)
        is_word = not any(part.text.startswith("\\") and part.text[1:].isalpha() for part in inside)
        return Macro((command.saying(r"\operatorname"), *command.braced(inside)) if is_word else tuple(inside))
    if command.text == r"\let":
        stream.take("=")
        target = stream.token(command)
        return macros.get(target.text) or Macro((target._replace(is_original=True),))
    return None


def _arity(command: Piece, stream: Stream, default: int) -> int | None:
    count = stream.optional(command)
    return default if count is None else {str(number): number for number in range(10)}.get(written(visible(count)))


def _delimiter(command: Piece, stream: Stream) -> Macro | None:
    arity = _arity(command, stream, 1)
    left, right = stream.argument(command), stream.argument(command)
    inside = stream.argument(command) if command.text.endswith("X") else pieces("#1", command.location.file)
    body = (
        *(command.saying(r"\left"), *left),
        *(part for part in inside if part.text != r"\delimsize"),
        *(command.saying(r"\right"), *right),
    )
    return None if arity is None else Macro(body, arity, is_delimiter=True)
