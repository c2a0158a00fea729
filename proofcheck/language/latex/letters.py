"""Which letters a formula mentions, and which of them its operators and quantifiers bind."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from .ranges import bound_by, is_numeral
from .symbols import BIG_OPERATORS, OPTIMA, OTHER_BINDERS
from .tree import Node, is_name, listed

QUANTIFIERS = ("forall", "exists")


def letters_of(*nodes: Node) -> set[str]:
    return {part.text for node in nodes for part in node.walk() if part.kind in ("NAME", "WORD")}


def bound_letters(conditions: list[Node]) -> set[str]:
    return letters_of(*(name for name, _ in bound_by(conditions)))


def subjects(condition: Node) -> list[Node]:
    r"""The names that t = 1, 1 \le t \le T, i, j \in S or a bare t speak of, even if their range is not read."""
    found: list[Node] = []
    items = iter(listed(condition, ":"))
    for item in items:
        sides = item.pieces("chain")[::2]
        found += filter(is_name, sides[1:-1] or [side for side in sides if is_name(side)][:1])
        if len(sides) > 1:
            break
    # A further range after a comma, as in u \in K, v \in K. What follows a colon is only a condition.
    colon = next((part.at for part in condition.pieces("formula") if part.is_a("LINK", ":")), inf)
    for sides in (item.parts[::2] for item in items if item.kind == "chain" and item.at < colon):
        names = sides[1:-1] or [sides[1] if is_numeral(sides[0]) else sides[0]]
        found += [name for name in names if is_name(name) and name not in found]
    return found


def _range_of(node: Node) -> Node | None:
    is_binder = node.is_a("OPERATOR", *BIG_OPERATORS, *OPTIMA, *OTHER_BINDERS) and "int" not in node.text
    return node.sub if is_binder else None


def open_letters(term: Node) -> set[str]:
    """Those of the operators that run to the end of the term."""
    return {name.text for part in term.pieces("term") if (below := _range_of(part)) for name in subjects(below)}


def free_letters(nodes: Sequence[Node], among: Sequence[Node] = ()) -> set[str]:
    """The letters that no sum or quantifier binds, in `nodes` or in `among`."""
    parts = [part for node in (*nodes, *among) for part in node.walk()]
    ranges = [below for part in parts if (below := _range_of(part))]
    for clauses in (nodes, *(part.parts for part in parts if part.kind == "formula")):
        ranges += [after for link, after in pairwise(clauses) if link.is_a("LINK", *QUANTIFIERS)]
    return letters_of(*nodes) - {name.text for node in ranges for name in subjects(node)}


def arithmetic_letters(node: Node | None) -> set[str]:
    """The letters that must be integers if `node` is one."""
    if node is None or node.kind == "NAME":
        return {node.text} if node else set()
    is_arithmetic = node.kind in ("formula", "chain", "sum", "term") or node.is_a("group", "(", "[")
    return set().union(*map(arithmetic_letters, node.parts)) if is_arithmetic else set()
