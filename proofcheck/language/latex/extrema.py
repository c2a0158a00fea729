r"""a \wedge b and a \vee b, rewritten as \min(a, b) and \max(a, b)."""

from collections.abc import Sequence
from itertools import pairwise

from .refusal import Refusal
from .symbols import BIG_OPERATORS
from .tree import Node, joined


def _is_open(operand: Node) -> bool:
    r"""Whether it has an operator that could take in what follows, as in \log x or \sum_t (a_t)."""
    return any(
        _is_operator(factor) and (after.kind != "group" or _has_range(factor))
        for factor, after in pairwise(operand.pieces("term"))
    )


def _is_operator(factor: Node) -> bool:
    return (factor.kind == "OPERATOR" and factor.text != "nabla") or (factor.is_a("NAME", "E") and bool(factor.font))


def _has_range(operator: Node) -> bool:
    return operator.text in BIG_OPERATORS and operator.sub is not None


def _extremum(parts: Sequence[Node]) -> Node:
    operands, signs = parts[::2], parts[1::2]
    if not signs:
        return operands[0]
    is_mixed = len({sign.text for sign in signs}) > 1 or any(operand.kind == "sum" for operand in operands)
    if is_mixed or any(map(_is_open, operands[:-1])):
        raise Refusal(signs[0].at, r"it is unclear how far this reaches; write \min(a, b) or \max(a, b)")
    at = parts[0].at
    listed = tuple(Node("LINK", ",", part.at) if part.kind == "LINK" else part for part in parts)
    operator = Node("OPERATOR", "min" if signs[0].text == "wedge" else "max", at)
    return joined("term", (operator, Node("group", "(", at, (joined("formula", listed),))))


def with_extrema(parts: Sequence[Node]) -> Node:
    """Operands with a sign between each two. At most one is a chain, whose ends belong to its neighbours."""
    middle = next((index for index, part in enumerate(parts) if part.kind == "chain"), None)
    if middle is None:
        return _extremum(parts)
    first, *inner, last = parts[middle].parts
    return joined("chain", (_extremum([*parts[:middle], first]), *inner, _extremum([last, *parts[middle + 1 :]])))
