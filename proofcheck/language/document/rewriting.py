"""A claim file's `notation`: forms of a paper that stand for others, matched as they are typeset."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..latex.symbols import LAYOUT, SIZE, SYMBOLS, TEXT_FONTS, WORD_FONTS
from .macros import ARGUMENTS

_MAX_ARGUMENT = 500  # symbols
_MAX_LENGTH = 100_000  # characters, once rewritten

_SYMBOL = re.compile(r"#[1-9]|\\[A-Za-z]+|\\.|.", re.DOTALL)
_TAKES = ARGUMENTS | dict.fromkeys(("_", "^", r"\sqrt", *(f"\\{font}" for font in TEXT_FONTS)), 1)
_HOLDS_WORDS = frozenset(f"\\{name}" for name in (*TEXT_FONTS, *WORD_FONTS, "begin", "end"))
_DEPTHS = {"OPEN": 1, "CLOSE": -1}


@dataclass(frozen=True)
class _Item:
    """A symbol, or what a pair of braces holds."""

    symbol: str
    inside: tuple[_Item, ...] = ()
    before: str = ""  # spacing and sizes, which take no part in matching
    is_argument: bool = False

    @property
    def content(self) -> tuple[_Item, ...]:
        if self.symbol != "{":
            return (self,)
        return self.inside[0].content if len(self.inside) == 1 else self.inside

    @property
    def shape(self) -> object:
        [first, *rest] = self.content or [None]
        return [item.shape for item in self.content] if rest or first is None else first.symbol

    @property
    def parameter(self) -> str | None:
        return self.shape if isinstance(self.shape, str) and self.shape[0] == "#" else None


_Items = Sequence[_Item]


def _items(symbols: Iterator[str]) -> tuple[_Item, ...]:
    found: list[_Item] = []
    before, awaited = "", 0
    for symbol in symbols:
        if symbol == "}":
            break
        if symbol[-1].isspace() or symbol in LAYOUT or SIZE.fullmatch(symbol):
            before += symbol
            continue
        inside = _items(symbols) if symbol == "{" else ()
        if not awaited and len(inside) > 1 and len(inside) == 1 + ARGUMENTS.get(inside[0].symbol, 0):
            found += [replace(inside[0], before=before), *inside[1:]]  # {\mathbf{x}} is \mathbf{x}
        else:
            found.append(_Item(symbol, inside, before, awaited > 0))
        before, awaited = "", _TAKES.get(symbol, max(awaited - 1, 0))
    return tuple(found)


def _read(text: str) -> tuple[_Item, ...] | None:
    """Nothing, if its braces do not match."""
    symbols = _SYMBOL.findall(text)
    rest = iter(symbols)
    items = _items(rest)
    return items if symbols.count("{") == symbols.count("}") and next(rest, None) is None else None


def _argument_end(items: _Items, start: int, delimiter: _Item | None) -> int | None:
    """As in TeX, an argument runs to the first delimiter, but here also outside brackets."""
    if delimiter is None:
        return len(items)
    depth = 0
    for index in range(start, min(len(items), start + _MAX_ARGUMENT)):
        if depth == 0 and index > start and items[index].shape == delimiter.shape:
            return index
        depth += _DEPTHS.get(SYMBOLS.get(items[index].symbol, ("",))[0], 0)
        if depth < 0:
            break
    return None


def _match(pattern: _Items, items: _Items, start: int, arguments: dict[str, _Items]) -> int | None:
    """Where the match that begins at `start` ends."""
    for wanted, following in zip(pattern, [*pattern[1:], None], strict=True):
        end: int | None = start + 1
        if start == len(items):
            return None
        if wanted.parameter:
            if not wanted.is_argument and (end := _argument_end(items, start, following)) is None:
                return None
            value = items[start].content if end == start + 1 else items[start:end]
            if [item.shape for item in arguments.setdefault(wanted.parameter, value)] != [item.shape for item in value]:
                return None
        elif len(wanted.content) > 1:
            if _match(wanted.content, items[start].content, 0, arguments) != len(items[start].content):
                return None
        elif wanted.shape != items[start].shape:
            return None
        start = end or 0
    return start


class Rule:
    def __init__(self, pattern: str, replacement: str) -> None:
        found, result = _read(pattern), _read(replacement)
        if not found or not result:
            raise InputError("each side must be some LaTeX whose braces match")
        if found[0].parameter or (found[-1].parameter and not found[-1].is_argument):
            raise InputError("it is unclear how far an argument at an end reaches; put it in brackets, as in W(#1)")
        for unknown in sorted(set(re.findall("#.?", replacement)) - set(re.findall("#[1-9]", pattern))):
            raise InputError(f"`{unknown}` does not occur on the left")
        self.pattern, self.replacement, self.is_used = found, result, False


def _written(items: _Items, rules: Sequence[Rule], arguments: dict[str, tuple[str, int]]) -> str:
    """The items as text, with the rules applied and the arguments filled in."""
    text, position = "", 0
    while position < len(items):
        item = items[position]
        holds_word = position > 0 and items[position - 1].symbol in _HOLDS_WORDS and len(item.content) > 1
        if applied := _applied(items, position, rules):
            part, position = f" {applied[0]} ", applied[1] - 1
        elif item.symbol in arguments:
            value, size = arguments[item.symbol]
            part = f"{{{value}}}" if size == 1 or item.is_argument or len(items) == 1 else f"({value})"
        elif item.symbol == "{":
            part = f"{item.before}{{{_written(item.inside, () if holds_word else rules, arguments)}}}"
        else:
            part = item.before + item.symbol
        text, position = text + part, position + 1
        if len(text) > _MAX_LENGTH:
            raise InputError(f"with its `notation` written out, this has more than {_MAX_LENGTH} characters")
    return text


def _applied(items: _Items, start: int, rules: Sequence[Rule]) -> tuple[str, int] | None:
    for rule in rules:
        arguments: dict[str, _Items] = {}
        if len(rule.pattern) > 1 and items[start].is_argument:  # the x_t of \hat{x}_t is no x_t
            continue
        if (end := _match(rule.pattern, items, start, arguments)) is not None:
            rule.is_used = True
            values = {name: (_written(value, rules, {}), len(value)) for name, value in arguments.items()}
            text = _written(rule.replacement, (), values)
            # Braces make the reader refuse a replacement that its neighbours would tear apart.
            return (f"{{{text}}}" if len(rule.replacement) > 1 or items[start].symbol == "{" else text), end
    return None


def rewritten(text: str, rules: Sequence[Rule]) -> str:
    """From left to right, by the longest pattern that fits. A replacement is not rewritten again."""
    items = _read(text)
    return text if items is None else _written(items, sorted(rules, key=lambda rule: -len(rule.pattern)), {})
