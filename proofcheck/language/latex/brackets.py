"""Matches brackets, and decides which bars open, which close and which condition."""

from collections.abc import Callable

from .lexer import ENDS_OPERAND, STARTS_OPERAND, Token
from .refusal import Refusal

MAX_NESTING = 30
_MAX_READINGS = 64  # of the bars so far

_CLOSED_BY = {"OPEN": "CLOSE", "_LBRACE": "_RBRACE", "CASES": "_END"}
_SIDES = r"mark their sides, as in \left| x \right| or \lVert x \rVert"
_SEPARATORS = {"abs": "given", "norm": "parallel"}

# For the bars left open, up to two ways to get there. A way has ( or ) for each bar, or | for one that separates.
_Readings = dict[tuple[tuple[str, str], ...], list[str]]


def resolve(tokens: list[Token], is_field: Callable[[Token], bool]) -> None:
    """Give each bar its role, in place."""
    for index, token in enumerate(tokens):
        if token.kind in ("BAR", "CLOSE") and token.text == "abs":
            name = next((later for later in tokens[index + 1 : index + 4] if later.kind != "_LBRACE"), None)
            if name and is_field(name):
                token.kind, token.text = "LINK", "given"
    _free_uneven_bars(tokens)
    levels: list[list[Token]] = [[]]  # in each, an inner bracket appears as its two ends
    for token in tokens:
        if token.kind in _CLOSED_BY.values():
            if len(levels) == 1 or _CLOSED_BY[levels[-2][-1].kind] != token.kind:
                raise Refusal(token.at, "this closes a bracket that is not open")
            _pair_bars(levels.pop(), may_separate=token.kind == "CLOSE")
        if token.kind in ("_ROW", "_COLUMN") and (len(levels) == 1 or levels[-2][-1].kind != "CASES"):
            raise Refusal(token.at, r"put several rows in `steps`, or between \begin{align} and \end{align}")
        levels[-1].append(token)
        if token.kind in _CLOSED_BY:
            levels.append([])
        if len(levels) > MAX_NESTING:
            raise Refusal(token.at, f"this is nested more than {MAX_NESTING} deep")
    if len(levels) > 1:
        raise Refusal(levels[-2][-1].at, "this bracket is never closed")
    _pair_bars(levels[0], may_separate=False)


def _free_uneven_bars(tokens: list[Token]) -> None:
    r"""\rVert x \rVert looks right on the page, so where the marked sides do not add up, they say nothing."""
    for shape in _SEPARATORS:
        sided = [token for token in tokens if token.text == shape and token.kind in ("OPEN", "CLOSE")]
        if 2 * sum(token.kind == "OPEN" for token in sided) != len(sided):
            for token in sided:
                token.kind = "BAR"


def _follows_operand(level: list[Token], index: int) -> bool:
    """Scripts are passed over, so the bar in \\sum_{t=1}^T |a_t| follows an operator."""
    while index > 0:
        start = index - (2 if level[index - 1].kind == "_RBRACE" else 1)
        if start < 1 or level[start - 1].kind not in ("SUB", "SUP"):
            is_placeholder = level[index - 1].text == "." and index > 1 and level[index - 2].kind == "BAR"
            return level[index - 1].kind in (*ENDS_OPERAND, "BAR") or is_placeholder
        index = start - 1
    return False


def _pair_bars(level: list[Token], *, may_separate: bool) -> None:
    """Try every pairing of the bars within one bracket, and accept only a unique one."""
    bars = [token for token in level if token.kind == "BAR"]
    if not bars:
        return
    ways = _pairings(level, may_separate=False) or (_pairings(level, may_separate=True) if may_separate else [])
    if len(ways) > 1:
        raise Refusal(bars[0].at, f"these bars can be paired in two ways; {_SIDES}")
    if not ways:
        raise Refusal(bars[0].at, f"these bars do not pair up; {_SIDES}, or to condition, declare a `filtration`")
    for bar, side in zip(bars, ways[0], strict=True):
        bar.kind = {"(": "OPEN", ")": "CLOSE", "|": "LINK"}[side]
        bar.text, bar.font = _SEPARATORS[bar.text] if side == "|" else bar.text, ""


def _pairings(level: list[Token], *, may_separate: bool) -> list[str]:
    readings: _Readings = {(): [""]}
    for index, token in enumerate(level):
        if token.kind in ("RELATION", "LINK"):
            readings = {(): readings.get((), [])}
        elif token.kind == "BAR":
            readings = _with_bar(readings, level, index, may_separate)
        if len(readings) > _MAX_READINGS:
            raise Refusal(token.at, f"there are too many bars here; {_SIDES}")
    return readings.get((), [])


def _with_bar(readings: _Readings, level: list[Token], index: int, may_separate: bool) -> _Readings:
    bar, after = (level[index].text, level[index].font), level[index + 1] if index + 1 < len(level) else None
    after_bar, after_operand = index > 0 and level[index - 1].kind == "BAR", _follows_operand(level, index)
    is_placeholder = after is not None and after.text == "." and not after_operand
    can_open = after is not None and (after.kind in STARTS_OPERAND or after.text == "-" or is_placeholder)
    # No one reads |a| - 2|b| or |a||b| as nested, and in \|u\| c \|v\| the kinds leave no choice.
    closes_if_it_can = bar[0] == "norm" or (after is not None and (after.text, after.font) in (("-", ""), bar))
    result: _Readings = {}
    for opened, ways in readings.items():
        for way in ways:
            can_close = opened[-1:] == (bar,) and after_operand and not (after_bar and way.endswith("("))
            if can_close:
                result.setdefault(opened[:-1], []).append(way + ")")
            if can_open and not (can_close and closes_if_it_can) and len(opened) < MAX_NESTING:
                result.setdefault((*opened, bar), []).append(way + "(")
            if may_separate and can_open and after_operand and not opened and "|" not in way:
                result.setdefault((), []).append(way + "|")
    return {opened: ways[:2] for opened, ways in result.items()}
