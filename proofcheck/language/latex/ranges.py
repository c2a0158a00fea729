"""Sets of numbers, and the conditions under a sum or after a quantifier that say what a name ranges over."""

from dataclasses import dataclass, replace
from itertools import pairwise

from .refusal import Refusal
from .tree import Node, is_name, listed

_FORMS = r"write a range as t \in [T], 1 \le t \le T, t \ge 1 or t = 1, \dots, T"
_LAST_OF_A_COUNTDOWN = 2  # n, ..., 2 counts downwards, but k, ..., 10 need not
_SIGNED = {r"_\ge0": ("0", False), "_>0": ("0", True), "_++": ("0", True), r"_\ge1": ("1", False)}
_SETS = {
    **{
        letter + sign: (kind, low)
        for letter, kind in (("R", "real"), ("Z", "int"))
        for sign, low in {"": None, **_SIGNED}.items()
    },
    **dict.fromkeys(("N_0", r"N_\ge0"), ("int", ("0", False))),
    **dict.fromkeys(("N_+", "N^+", "N^*", "N_>0", r"N_\ge1"), ("int", ("1", False))),
    **dict.fromkeys(("R^d", "R^n"), ("vector", None)),
}


@dataclass(frozen=True)
class End:
    value: Node
    is_strict: bool = False


@dataclass(frozen=True)
class Range:
    low: End | None = None
    high: End | None = None
    kind: str | None = None  # if the notation tells
    is_interval: bool = False  # also if it starts at minus infinity, so that no first integer is implied
    among: Node | None = None  # the name of a set


def literal(digits: str, at: int) -> Node:
    return Node("number", digits, at)


def is_infinite(node: Node, sign: str) -> bool:
    written = [part.text for part in node.pieces("sum") if part.is_bare]
    return len(written) == len(node.pieces("sum")) and written in ([sign, "oo"], ["oo"] if sign == "+" else None)


def _between(low: End | None, high: End | None) -> Range:
    high = None if high and is_infinite(high.value, "+") else high
    return Range(None, high, is_interval=True) if low and is_infinite(low.value, "-") else Range(low, high)


def is_numeral(node: Node) -> bool:
    return node.kind == "number" and node.is_bare


def _offset(node: Node) -> tuple[tuple[Node, ...], int]:
    """T - 1 as the terms of T, and -1."""
    *rest, last = node.pieces("sum")
    if not (is_numeral(last) and last.text.isdigit() and len(last.text) < 10):
        return node.pieces("sum"), 0
    return tuple(rest[:-1]), -int(last.text) if rest and rest[-1].text == "-" else int(last.text)


def _has_capital(node: Node) -> bool:
    return any(part.kind == "NAME" and part.text.isupper() for part in node.walk())


def _goes_on(longer: tuple[Node, ...], terms: tuple[Node, ...], sign: str) -> bool:
    """Whether a sum is these terms, and then more after this sign."""
    return longer[: len(terms)] == terms and longer[len(terms)].text == sign


def _descends(first: Node, last: Node) -> bool:
    """Whether dots between these count downwards."""
    (start, a), (end, b) = _offset(first), _offset(last)
    if start == end:
        return a > b
    if not start or is_infinite(last, "+") or start[0].is_a("SIGN", "-"):
        return bool(end) and end[0].is_a("SIGN", "-") and not start
    if not end:
        if b <= _LAST_OF_A_COUNTDOWN and not is_numeral(start[0]):
            return True
    else:
        factor, *rest = start[0].pieces("term")
        is_multiple = len(start) == len(end) == 1 and is_numeral(factor) and tuple(rest) == end[0].pieces("term")
        if is_multiple or end[0].is_a("SIGN", "-") or _goes_on(end, start, "-") or _goes_on(start, end, "+"):
            return True
    if not end or (_has_capital(first) and not _has_capital(last)):  # a capital is a horizon
        raise Refusal(first.at, r"this could count upwards or downwards; write the range as in s \le t \le T")
    return False


def _counted(items: list[Node]) -> Range:
    """1, ..., T or 1, 2, ..., T or 0, 1, 2, ... or T - 1, ..., 0"""
    dots = next(index for index, item in enumerate(items) if item.kind == "DOTS")
    start, rest = items[:dots], items[dots + 1 :]
    steps = {_offset(b)[1] - _offset(a)[1] if _offset(a)[0] == _offset(b)[0] else 0 for a, b in pairwise(start)}
    if not start or len(rest) > 1 or steps not in (set(), {1}, {-1} if rest else {1}) or not items[dots].is_bare:
        raise Refusal(items[0].at, r"dots count upwards by one, or downwards; write 1, \dots, T")
    ends = [End(start[0]), End(rest[0]) if rest else None]
    is_reversed = steps == {-1} or (not steps and bool(rest) and _descends(start[0], rest[0]))
    return replace(_between(*(ends[::-1] if is_reversed else ends)), kind="int")


def has_dots(items: list[Node]) -> bool:
    return any(item.kind == "DOTS" for item in items)


def members(node: Node) -> Range:
    """The set after \\in."""
    if node.kind == "SET" and node.is_bare:
        if node.text not in _SETS:
            raise Refusal(
                node.at,
                r"authors differ on this set; write \mathbb{Z}_{\ge 0}, \mathbb{Z}_{\ge 1}, \mathbb{R}_{>0}, "
                r"\mathbb{R}^d or an inequality",
            )
        kind, start = _SETS[node.text]
        return Range(start and End(literal(start[0], node.at), start[1]), None, kind)
    if is_name(node):
        return Range(kind="vector", among=node)
    if node.kind == "group" and node.is_bare:
        match node.text, listed(node.parts[0]):
            case "[", [last] if last.kind != "formula":
                return Range(End(literal("1", node.at)), End(last), "int")
            case "{", items if has_dots(items):
                return _counted(items)
            case "(" | "[" | "(]" | "[)", [low, high]:
                ends = End(low, node.text in ("(", "(]")), End(high, node.text in ("(", "[)"))
                return replace(_between(*ends), is_interval=True)
    raise unread_set(node)


def unread_set(node: Node) -> Refusal:
    fix = r"write (0, 1], [T], \{1, \dots, T\} or a declared `set`, and a comma before what follows it"
    return Refusal(node.at, f"this set is not read; {fix}")


def _from_chain(chain: Node) -> list[tuple[Node, Range]]:
    sides, signs = list(chain.parts[::2]), [sign.text for sign in chain.parts[1::2]]
    if signs == ["in"]:
        return [(sides[0], members(sides[1]))]
    subject = 0 if len(sides) == 2 and is_name(sides[0]) else 1
    if set(signs) <= {">", ">="}:
        sides, signs, subject = sides[::-1], signs[::-1], len(sides) - 1 - subject
    elif not set(signs) <= {"<", "<="}:
        raise Refusal(chain.at, _FORMS)
    strict = [len(sign) == 1 for sign in signs]
    if len(sides) == 4:  # 1 <= s < t <= T
        outer = _between(End(sides[0], strict[0]), End(sides[3], strict[2]))
        return [(sides[2], outer), (sides[1], replace(outer, high=End(sides[2], strict[1])))]
    if len(sides) > 4:
        raise Refusal(chain.at, _FORMS)
    low = End(sides[subject - 1], strict[subject - 1]) if subject else None
    high = End(sides[subject + 1], strict[subject]) if subject + 1 < len(sides) else None
    return [(sides[subject], _between(low, high))]


def _is_rising(node: Node) -> bool:
    return node.kind == "chain" and len(node.parts) == 3 and node.parts[1].text in ("<", "<=")


def with_shared_ends(items: list[Node]) -> list[Node]:
    r"""A leading 1 \le i, j \le n as one chain for each name."""
    first, count = items[0], next((index for index, item in enumerate(items) if index and not is_name(item)), 0)
    last = items[count]
    if not (_is_rising(first) and _is_rising(last) and is_name(last.parts[0])) or is_name(first.parts[0]):
        return items
    names = first.parts[2], *items[1:count], last.parts[0]
    return [*(replace(first, parts=(*first.parts[:2], name, *last.parts[1:])) for name in names), *items[count + 1 :]]


def binders(items: list[Node], last: Node | None = None) -> list[list[tuple[Node, Range]]]:
    """For each condition in a list, the names that it binds, outermost first. `last` is written above a sum."""
    result: list[list[tuple[Node, Range]]] = []
    waiting: list[Node] = []  # the s of `s, t \in [T]`
    while items:
        item, *items = with_shared_ends(items)
        if item.kind != "chain":
            waiting.append(item)
            continue
        if [sign.text for sign in item.parts[1::2]] != ["=="]:
            found = _from_chain(item)
        elif last is not None:
            if not _offset(last)[0] and _offset(last)[1] <= 1 and _descends(item.parts[2], last):
                raise Refusal(item.at, "this could count downwards or be empty; put the smaller end below")
            found, last = [(item.parts[0], replace(_between(End(item.parts[2]), End(last)), kind="int"))], None
        else:
            count = next((index for index, later in enumerate(items) if later.kind == "chain"), len(items))
            if not has_dots(items[:count]):
                raise Refusal(item.at, f"this range has no end; {_FORMS}")
            found, items = [(item.parts[0], _counted([item.parts[2], *items[:count]]))], items[count:]
        if waiting and found[0][0] is not item.parts[0]:
            raise Refusal(waiting[0].at, _FORMS)
        result.append([*((name, found[0][1]) for name in waiting), *found])
        waiting = []
    if last is not None or (waiting and result):
        raise Refusal((last or waiting[0]).at, f"this does not fit the range before it; {_FORMS}")
    result = result or [[(name, Range()) for name in waiting]]
    for name in (name for condition in result for name, _ in condition if not is_name(name)):
        raise Refusal(name.at, f"only a name can be bound; {_FORMS}, and end it with a colon")
    return result


def bound_by(items: list[Node], last: Node | None = None) -> list[tuple[Node, Range]]:
    """As `binders`, in one list."""
    return [binder for condition in binders(items, last) for binder in condition]
