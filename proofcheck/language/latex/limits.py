"""The shapes in which a paper states a limit or an order of growth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..syntax import Syntax, form, function, number
from .ranges import is_infinite
from .refusal import Refusal
from .symbols import ORDERS_OF_GROWTH
from .tree import Node, is_name, joined

# The statement, from the name that grows, the value, and the limit or the rate.
_Form = Callable[[Syntax, Syntax, Syntax], Syntax]


def _built_in(word: str) -> _Form:
    return lambda *args: form("asymptotic", *args, text=word)


_TENDS_TO, _ABOVE, _BELOW = map(_built_in, ("tends_to", "big_o", "big_omega"))
_GROWTH: dict[tuple[str, str], _Form] = {
    ("==", "O"): _ABOVE,
    ("<=", "O"): lambda t, value, rate: _ABOVE(t, function("max", value, number(0)), rate),
    ("==", "o"): lambda t, value, rate: _TENDS_TO(t, form("div", value, rate), number(0)),
    ("==", "Omega"): _BELOW,
    (">=", "Omega"): _BELOW,
    ("==", "Theta"): lambda *args: form("and", _ABOVE(*args), _BELOW(*args)),
}


@dataclass(frozen=True)
class Limit:
    form: _Form
    value: Node
    target: Node  # the limit or the rate
    index: Node | None = None  # the name that grows, if it is stated


def _growing(node: Node | None) -> Node | None:
    r"""The t of t \to \infty."""
    if node is not None and node.is_a("group", "(") and node.is_bare:
        node = node.parts[0]
    match node and node.pieces("chain"):
        case name, Node("RELATION", "to"), end if is_name(name):
            return name if is_infinite(end, "+") else None
    return None


def _order_of_growth(left: Node, sign: Node, right: Node, index: Node) -> Limit | None:
    *rest, last = right.pieces("sum")
    match last.pieces("term"):
        case Node("NAME", order) as name, Node("group", "(" | "[") as rate if order in ORDERS_OF_GROWTH:
            if not (name.is_bare and rate.is_bare and (sign.text, order) in _GROWTH) or (rest and rest[-1].text != "+"):
                raise Refusal(name.at, r"write a = O(r), a \le O(r), a = b + O(r), a = o(r) or a = \Omega(r)")
            if known := tuple(rest[:-1]):
                subtracted = Node("group", "(", right.at, (Node("sum", "", right.at, known),))
                left = joined("sum", (*left.pieces("sum"), replace(rest[-1], text="-"), subtracted))
            return Limit(_GROWTH[sign.text, order], left, rate.parts[0], index)
    return None


def read_limit(parts: Sequence[Node]) -> Limit | None:
    """The clauses as one limit, if they are one."""
    first, *rest = [part for part in parts if not part.is_a("LINK", ",", "as")] or parts
    index = _growing(rest[0]) if len(rest) == 1 else None
    if first.kind != "chain" or len(first.parts) != 3 or (rest and index is None):
        return None
    left, sign, right = first.parts
    if sign.text == "to":
        return Limit(_TENDS_TO, left, right, index)
    if index is not None:
        return _order_of_growth(left, sign, right, index)
    term, *others = left.pieces("sum")
    operator, *factors = term.pieces("term")
    if not operator.is_a("OPERATOR", "lim"):
        return None
    index = _growing(operator.sub)
    if index is None or operator.sup is not None or sign.text != "==" or not factors:
        raise Refusal(operator.at, r"write \lim_{t \to \infty} a_t = c")
    return Limit(_TENDS_TO, joined("sum", (joined("term", tuple(factors)), *others)), right, index)
