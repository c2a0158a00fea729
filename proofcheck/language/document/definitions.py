"""The commands that define macros and environments."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from ..latex.symbols import SYMBOLS
from .macros import Macro, Meaning, Parameter, Unreadable, alias, same
from .pieces import Piece, Stream, pieces, visible, written

_VERBS = ("New", "Renew", "Provide", "Declare")
_COMMANDS = (
    *(r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"),
    *(r"\newrobustcmd", r"\renewrobustcmd", r"\providerobustcmd"),
    *(r"\newenvironment", r"\renewenvironment", r"\NewEnviron", r"\RenewEnviron"),
)
_KEYED_COMMANDS = (r"\newcommandx", r"\renewcommandx", r"\providecommandx")
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef", r"\protected@edef")
_DOCUMENT_COMMANDS = tuple(
    rf"\{verb}{kind}"
    for verb in _VERBS
    for kind in ("DocumentCommand", "ExpandableDocumentCommand", "DocumentEnvironment")
)
_DELIMITERS = (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX", r"\DeclarePairedDelimiterXPP")
_COPIES = (r"\let", r"\NewCommandCopy", r"\RenewCommandCopy", r"\DeclareCommandCopy", r"\LetLtxMacro")
DEFINERS = frozenset(
    {*_COMMANDS, *_KEYED_COMMANDS, *_DEFS, *_DOCUMENT_COMMANDS, *_DELIMITERS, *_COPIES, r"\DeclareMathOperator"}
)
CLEARED = (r"\relax", r"\undefined", r"\@undefined")
_BRACKETS = ("[", "]")

_Expansion = Callable[[list[Piece]], list[Piece]]


def definitions(
    command: Piece, stream: Stream, macros: Mapping[str, Meaning], expanded: _Expansion
) -> Iterator[tuple[str, Meaning]]:
    """The names that `command` defines, with their new meanings. Those of an environment are its two ends."""
    stream.take("*")
    name = stream.token(command).text if command.text in _DEFS else stream.name(command)
    if name == r"\csname":
        name = "\\" + written(expanded(stream.until(r"\endcsname", command))).strip()
    meaning = _meaning(command, stream, macros, expanded) or Unreadable(
        f"is defined at {command.location} in a form that is not read; define it with \\newcommand"
    )
    if command.text.endswith(("nvironment", "Environ")):
        yield rf"\begin{{{name}}}", meaning
        yield rf"\end{{{name}}}", Macro(() if command.text.endswith("Environ") else tuple(stream.argument(command)))
        if command.text.endswith("Environ"):
            yield rf"\BODY{{{name}}}", Macro(())
        return
    earlier = macros.get(name)
    if (isinstance(earlier, Macro) and earlier.is_stock) or alias(earlier) in CLEARED:
        earlier = None
    is_standard = name in SYMBOLS and SYMBOLS[name][0] != "FENCE"
    if command.text.lower().startswith(r"\provide") and (earlier or is_standard):
        return
    if command.text == r"\newcommand" and earlier and not same(earlier, meaning):
        meaning = Unreadable(f"is defined a second time at {command.location}; use \\renewcommand there")
    if name.startswith("\\"):
        yield name, meaning


def _meaning(command: Piece, stream: Stream, macros: Mapping[str, Meaning], expanded: _Expansion) -> Meaning | None:
    if command.text in _DEFS:
        macro = _def(command, stream)
        return replace(macro, body=tuple(expanded(list(macro.body)))) if command.text[-4] in "ex" else macro
    if command.text in _DELIMITERS:
        return _delimiter(command, stream)
    if command.text == r"\DeclareMathOperator":
        inside = stream.argument(command)
        is_word = not any(part.text.startswith("\\") and part.text[1:].isalpha() for part in inside)
        return Macro((command.saying(r"\operatorname" if is_word else r"\mathop"), *command.braced(inside)))
    if command.text in _COPIES:
        stream.take("=")
        [target, *_] = [stream.token(command)] if command.text == r"\let" else stream.argument(command) or [command]
        return (not target.is_original and macros.get(target.text)) or Macro((target._replace(is_original=True),))
    if command.text in _DOCUMENT_COMMANDS:
        parameters = _specified(command, Stream(visible(stream.argument(command))))
    else:
        parameters = _counted(command, stream, 0)
    body = tuple(stream.argument(command))
    return None if parameters is None else Macro(body, parameters)


def _counted(command: Piece, stream: Stream, usual: int) -> tuple[Parameter, ...] | None:
    """As in [2][default], or for \\newcommandx [2][1=default, 2]."""
    count, default = stream.optional(command), stream.optional(command)
    digit = str(usual) if count is None else written(visible(count))
    if digit not in tuple("0123456789"):
        return None
    parameters = [Parameter()] * int(digit)
    defaults = {} if default is None else {"1": default}
    if default is not None and command.text in _KEYED_COMMANDS:
        keys, defaults = Stream([*default, command.saying(",")]), {}
        while keys.peek():
            key, *value = visible(keys.until(",", command)) or [command]
            if key.text != "u":  # `usedefault` gives an empty argument a meaning that is not followed here
                defaults[key.text] = value[2:-1] if written(value[1:2]) == "{" else value[1:]
            else:
                return None
    for number in range(len(parameters)):
        if (given := defaults.get(str(number + 1))) is not None:
            parameters[number] = Parameter("optional", _BRACKETS, tuple(given))
    return tuple(parameters)


def _specified(command: Piece, letters: Stream) -> tuple[Parameter, ...] | None:
    """The argument specification of xparse."""
    parameters = []
    for letter in (part.text for part in letters):
        if letter == "m":
            parameters.append(Parameter())
        elif letter in ("s", "t"):
            parameters.append(Parameter("flag", ("*" if letter == "s" else letters.token(command).text,)))
        elif letter == "e":
            parameters += [Parameter("script", (mark.text,)) for mark in letters.argument(command)]
        elif letter in tuple("oOgGdDrR"):
            known = {"o": _BRACKETS, "g": ("{", "}")}.get(letter.lower())
            marks = known or (letters.token(command).text, letters.token(command).text)
            default = tuple(letters.argument(command)) if letter.isupper() else None
            parameters.append(Parameter("enclosed", marks, default))
        elif letter not in ("+", "!"):
            return None
    return tuple(parameters)


def _def(command: Piece, stream: Stream) -> Macro:
    template = [command, *stream.until("{", command)]
    texts = iter([b.text for a, b in pairwise(template) if b.text != " " or a.text[0] != "\\"])
    marks: list[list[str]] = [[]]
    for text in texts:
        if text != "#":
            marks[-1].append(text)
        elif next(texts, None):
            marks.append([])
        else:
            marks[-1].append("{")
    parameters = tuple(Parameter("delimited", tuple(ends)) if ends else Parameter() for ends in marks[1:])
    return Macro(tuple(stream.until("}", command)), parameters, tuple(marks[0]))


def _delimiter(command: Piece, stream: Stream) -> Macro | None:
    parameters, has_ends = _counted(command, stream, 1), command.text.endswith("PP")
    before = stream.argument(command) if has_ends else []
    left, right = (visible(stream.argument(command)) or [command.saying(".")] for _ in range(2))
    after = stream.argument(command) if has_ends else []
    inside = stream.argument(command) if "X" in command.text else pieces("#1", command.location.file)
    body = [
        *(command.saying(r"\begingroup"), *before, command.saying(r"\left"), *left, command.saying(" "), *inside),
        *(command.saying(r"\right"), *right, *after, command.saying(r"\endgroup")),
    ]
    for index in range(1, len(body)):  # a star and a size come first, and change only its looks
        if body[index - 1].text == "#" and body[index].text in tuple("1234567") and body[index - 2].text != "#":
            body[index] = command.saying(str(int(body[index].text) + 2))
    looks = (Parameter("flag", ("*",)), Parameter("optional", _BRACKETS))
    return None if parameters is None else Macro(tuple(body), (*looks, *parameters))
