"""What the formulas of a text show about a name: that it is a number, that it is applied, or that it is a factor."""

from collections import Counter
from collections.abc import Callable, Hashable

from .ranges import is_numeral
from .symbols import ELEMENTARY
from .tree import Node, is_name, listed

_ORDERS = ("<", "<=", ">", ">=")


def _is_transposed(node: Node) -> bool:
    return "top" in node.marks or (node.sup is not None and node.sup.is_a("NAME", "T"))


def is_argument_list(bracket: Node) -> bool:
    """Whether no product would have this bracket: it holds a list, a single name or a placeholder."""
    inside = bracket.parts[0]
    return len(listed(inside, ";", "given", "parallel")) > 1 or inside.kind in ("NAME", "WORD", "TIMES", "number")


class Usage:
    def __init__(self, key: Callable[[Node], Hashable]) -> None:
        self._key = key
        self.numbers: Counter[Hashable] = Counter()  # in a place that only a number can take
        self.applied: Counter[Hashable] = Counter()
        self.factors: Counter[Hashable] = Counter()  # in a product or a sum, with no bracket after it

    def note(self, node: Node, is_number: bool = False, is_operand: bool = False) -> None:
        parts = node.parts
        match node.kind:
            case "chain":
                signs = [sign.text for sign in parts[1::2]]
                is_interval = signs[-1] == "in" and parts[-1].is_a("group", "(", "[", "(]", "[)")
                is_number = is_interval or any(sign in _ORDERS for sign in signs)
                for side in parts[::2]:
                    self.note(side, is_number, signs[0] == "==")
                if signs == ["to"] and is_name(parts[0]):
                    return
            case "sum":
                is_number = is_number or any(is_numeral(part) and not part.font for part in parts)
                for term in parts:
                    self.note(term, is_number, True)
            case "term":
                self._note_product(parts, is_number)
            case "FRAC":
                self.note(parts[0], is_number, True)
                self.note(parts[1], not parts[1].pieces("term")[0].is_a("OPERATOR", "partial"), True)
            case "NAME" | "WORD":
                self.factors[self._key(node)] += is_operand
                self.numbers[self._key(node)] += is_number and not _is_transposed(node)
            case _:
                keeps = node.kind == "braces" or node.is_a("group", "(", "[")
                for part in parts:
                    self.note(part, node.kind == "SQRT" or (keeps and is_number and node.sub is None))
        if node.sup is not None and (node.kind not in ("NAME", "WORD") or node.text == "e"):
            self.note(node.sup, node.kind != "OPERATOR" or node.text in ("sum", "prod"))

    def _note_product(self, factors: tuple[Node, ...], is_number: bool) -> None:
        is_number = is_number and not any(_is_transposed(part) or part.is_a("TIMES", ".") for part in factors)
        for before, factor, after in zip((None, *factors), factors, (*factors[1:], None), strict=False):
            follows_name = before is not None and before.kind in ("NAME", "WORD", "OPERATOR")
            if factor.kind not in ("NAME", "WORD"):
                is_elementary = before is not None and before.is_a("OPERATOR", *ELEMENTARY)
                is_argument = follows_name and factor.kind == "group" and is_argument_list(factor)
                is_sum_of_numbers = factor.kind == "FRAC" or not follows_name
                self.note(factor, is_elementary or (is_number and is_sum_of_numbers and not is_argument))
            elif before is not None and before.is_a("OPERATOR", "nabla", "partial"):
                self.applied[self._key(factor)] += 1
            elif after is not None and after.is_a("group", "(", "["):
                self.applied[self._key(factor)] += is_argument_list(after) and after.is_bare
            else:
                self.note(factor, is_number or (before is not None and before.is_a("TIMES", "/")), True)
