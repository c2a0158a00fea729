"""A paper's formulas, read into the syntax tree. What has no meaning for us, or two, becomes an opaque term."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ..language.latex.calculus import is_optimum
from ..language.latex.declared import operator_of
from ..language.latex.expressions import Factors, product
from ..language.latex.letters import free_letters, subjects
from ..language.latex.lexer import BARE
from ..language.latex.ranges import Range, is_infinite, is_numeral
from ..language.latex.refusal import Refusal
from ..language.latex.statements import Statements
from ..language.latex.stock import FUNCTIONS, is_stock_word
from ..language.latex.symbols import BY_COORDINATES, NAMED_OPERATORS, ORDERS_OF_GROWTH, OTHER_PRODUCTS
from ..language.latex.tree import Node, is_name, joined, listed
from ..language.syntax import TRUE, Syntax, form, function, name, number
from .forms import DRAWN, counters, is_mean
from .lexicon import Lexicon, is_whole_space, space
from .shapes import shape

_EUCLIDEAN = {"2": "2", "F": "F", "Fro": "F", "fro": "F"}
_SPECTRAL = ("op", "o p", "sp")


class Notation(Statements):
    _UNREAD_PRODUCTS = OTHER_PRODUCTS | {*BY_COORDINATES}

    def __init__(self, source: str, lexicon: Lexicon) -> None:
        super().__init__(source)
        self._lexicon = lexicon
        self.is_loose = False  # whether it has an order of growth, a sign left open, or an infinite value

    def _new_index(self) -> str:
        return "i_"

    def bound_name(self, node: Node) -> str:
        symbol = self._lexicon.symbol(node)
        if symbol.indices:
            raise Refusal(node.at, "only a name can be bound")
        return symbol.name

    def _declared(self, name: str) -> str | None:
        return self.bound.get(name)

    def _index_of(self, node: Node) -> Node | None:
        indices = self._lexicon.symbol(node).indices
        return joined("formula", indices) if indices else None

    def _is_field(self, node: Node) -> bool:
        return False

    def _is_set(self, node: Node) -> bool:
        return is_name(node) and node.text[0].isupper()

    def _function(self, node: Node) -> Syntax:
        return form("call", self.symbol(node)[0])

    def _in_set(self, value: Syntax, node: Node) -> Syntax:
        return form("in_set", value, self._function(node))

    def _is_finite(self, operator: Node, factors: Sequence[Node]) -> bool:
        return True  # or else opaque, since a paper's supremum may be infinite

    def _sum(self, node: Node) -> Syntax:
        if not is_optimum(node):
            return super()._sum(node)
        with suppress(Refusal):
            return replace(self._unknown([node]), meaning=self._optimum(node))
        return self._unknown([node])

    def _atom(self, node: Node) -> Syntax:
        found = super()._atom(node)
        return replace(self._unknown([node]), meaning=found) if node.is_a("FRAC", "binom") else found

    def _compared_with_infinity(self, value: Syntax, sign: Node) -> Syntax:
        meant = value.meaning or value
        if meant.op in ("range", "binder") and value.meaning and sign.text == "==":
            with suppress(Refusal):
                return super()._compared_with_infinity(meant, sign)
        self.is_loose |= sign.text != "<" or not (is_mean(value) or (value.meaning and meant.op in ("range", "binder")))
        return form("finite", value)

    def symbol(self, node: Node, *, is_iterate: bool = False) -> tuple[Syntax, Node]:
        """A name with its indices, and the scripts that are left."""
        if node.text == self._new_index():
            return name(node.text), node
        found = self._lexicon.symbol(node, is_iterate=is_iterate)
        indices = tuple(map(self.expression, found.indices))
        is_bold = "bf" in node.font or node.font == "vec"
        return Syntax("name", indices, found.name, node.at, found.hidden, is_bold), found.rest

    def _unknown(self, nodes: Sequence[Node], refusal: Refusal | None = None, *, op: str = "unknown") -> Syntax:
        names: list[Syntax] = []

        def letter(node: Node) -> tuple[str, Node]:
            found, rest = self.symbol(node)
            names.append(found)
            return "□", rest

        for part in (part for node in nodes for part in node.pieces("sum")):
            first = part.pieces("term")[0]
            self.is_loose |= (
                part.is_a("SIGN", r"\pm", r"\mp")
                or first.kind == "INFINITY"
                or nodes[0].kind == "DOTS"
                or first.text == "const"
            )
        text = " ".join(shape(node, letter) for node in nodes)
        return Syntax(op, tuple(names), text)

    def _operator(self, node: Node, factors: Factors) -> Syntax:
        r"""The braces of \max_t \{a_t\} b end what it covers."""
        if node.text == "int" or (node.text == "sum" and node.sup is not None and is_infinite(node.sup, "+")):
            covered, meaning = tuple(factors), super()._operator(node, factors)
            return replace(self._unknown([node, *covered[: len(covered) - len(factors)]]), meaning=meaning)
        is_extremum = node.text in ("max", "min", "sup", "inf") and node.sub is not None
        if not (is_extremum and factors.next_is("group", "{") and factors[0].is_bare):
            return super()._operator(node, factors)
        operand = factors.popleft()
        try:
            return super()._operator(node, Factors(operand))
        except Refusal:
            return self._unknown([node, operand])

    def _next(self, factors: Factors) -> Syntax:
        r"""A bracket may be applied to the next, as in (f + g)(x) and (I + \partial h)^{-1}(x)."""
        if not (factors.next_is("group", "(", "[") and len(factors) > 1 and self._holds_map(factors[0].parts[0])):
            return super()._next(factors)
        if not factors[1].is_a("group", "(", "["):
            raise Refusal(factors[0].at, "this could be an operator")
        head, bracket = self._unknown([factors.popleft()]), factors.popleft()
        return self._scripted(form("call", head, *self._arguments(bracket)), bracket)

    def _holds_map(self, inside: Node) -> bool:
        """Whether one of its terms ends in a function that has no argument."""
        for *before, last in (term.pieces("term") for term in inside.pieces("sum")):
            is_derived = bool(before) and before[-1].text in ("nabla", "partial", r"\circ")
            if last.kind == "NAME" and (is_derived or (last.is_bare and self._lexicon.is_function(last))):
                return True
        return False

    def _after_sign(self, factors: Factors) -> list[Syntax]:
        """No one writes 1/4L for a quarter of L."""
        sign, *rest = factors
        is_reciprocal = sign.text == "/" and re.search(r"(?<![\w.^}])1/$", self._source[: sign.at + 1]) is not None
        if is_reciprocal and len(rest) > 1 and all(map(self._is_plain_number, rest)):
            is_tight = not any(self._source[x.at - 1].isspace() for x in rest[1:] if rest[0].kind == "number")
            if is_tight and all(x.kind != "number" for x in rest[1:]):
                factors.popleft()
                return [form("over", product(self._factors(factors)))]
        return super()._after_sign(factors)

    def _is_plain_number(self, node: Node) -> bool:
        is_named = node.kind == "NAME" and node.sup is None and self._lexicon.is_number(node)
        return is_named or is_numeral(node) or node.kind == "SQRT"

    def _event(self, node: Node) -> Syntax:
        try:
            found = self.statement(node, is_event=True)
        except Refusal:
            return self._unknown([node], op="event")
        return found if found.is_statement else self._unknown([node], op="event")

    def _one(self, node: Node, factors: Factors) -> Syntax:
        operand = node.sub or (factors[0] if factors.next_is_bracket() else None)
        if operand is not None and any(part.kind == "chain" for part in operand.walk()):
            return super()._one(node, factors)
        ones = Node("NAME", "ones", node.at, sub=node.sub, sup=node.sup, marks=node.marks, font="bf")
        return self._named(ones, factors)

    def _named(self, node: Node, factors: Factors) -> Syntax:
        if operator := self._operator_named(node, factors):
            return self._operator(replace(node, kind="OPERATOR", text=operator), factors)
        if node.text in ("e", "pi") and node.text not in self.bound and self._lexicon.is_constant(node):
            if node.text == "pi":
                return function("pi")
            return function("exp", self.expression(node.sup) if node.sup else number(1))
        is_last = not factors or factors.next_is("TIMES")
        is_final = node.sup is not None and node.sup.is_a("NAME", "T") and self._lexicon.ends_sequence(node)
        head, rest = self.symbol(node, is_iterate=is_final and is_last)
        if factors.next_is_bracket() and "top" not in rest.marks and head.text not in self.bound:
            is_transposed = rest.sup is not None and rest.sup.is_a("NAME", "T")
            is_order = node.text in ("O", "o") and node.sub is None
            if not is_transposed and (node.kind == "WORD" or is_order or not self._lexicon.is_factor(node, factors[0])):
                self.is_loose |= node.text in ORDERS_OF_GROWTH or node.text.lower() in ("poly", "polylog")
                return self._call(node, head, rest, factors)
        if (
            self._lexicon.is_map(node)
            and node.is_bare
            and factors.next_is("NAME")
            and not self._lexicon.is_number(node)
        ):
            return form("call", head, self._next(factors))
        is_increment = node.text in ("Delta", "delta", "D") and node.is_bare and factors.next_is("NAME")
        if is_increment and not self._lexicon.is_number(node):
            raise Refusal(node.at, "this could be an increment or a derivative")
        if is_stock_word(node) and not is_last:
            argument = self._argument(node, factors)[0]
            return replace(form("call", head, argument), meaning=function(FUNCTIONS[node.text], argument))
        if node.kind == "WORD" and not is_last and node.sub is None:
            raise Refusal(node.at, "this could be an operator")
        return self._raised(head, rest)

    def _operator_named(self, node: Node, factors: Factors) -> str | None:
        if node.font == BARE:
            return NAMED_OPERATORS.get(node.text) or (node.text if node.text in ("sup", "inf", "lim") else None)
        if node.font == "bb" and node.text == "I" and node.sub and is_name(node.sub) and factors.next_is("group", "("):
            return None  # the indicator function of a set, which may be infinite
        if node.font == "bb":
            return operator_of(node) if node.text in "EP" or node.sub or factors.next_is_bracket() else None
        if node.text not in ("E", "P") or node.marks or not factors or node.font == "cal":
            return None
        if node.text == "P":
            has_relation = factors.next_is_bracket() and any(
                part.kind == "chain" for part in factors[0].parts[0].walk()
            )
            return "P" if has_relation else None
        if not self._lexicon.is_operator(node):
            return None
        if not self._lexicon.is_number(node) and (node.font or factors.next_is("group", "[")):
            return "E"
        if factors.next_is("group", "norm", "abs", "inner") or factors.next_is("OPERATOR"):
            raise Refusal(node.at, "this could be a mean or a factor")
        return None

    def _call(self, node: Node, head: Syntax, rest: Node, factors: Factors) -> Syntax:
        bracket = factors.popleft()
        if rest.sup is not None:  # f^2(x) may be a square or an iterate, and f^{-1}(x) is no power
            return self._unknown([node, bracket])
        call = form("call", head, *self._arguments(bracket))
        with suppress(Refusal):
            if stock := self._stock_map(node, len(call.args) - 1):
                call = replace(call, meaning=function(stock.text, *stock.args, *call.args[1:]))
        if bracket.sup is not None and self._lexicon.is_number(node):  # c(x)^2 as a product would square only x
            return self._unknown([node, bracket])
        return self._scripted(call, bracket)

    def _arguments(self, bracket: Node) -> list[Syntax]:
        items = listed(bracket.parts[0], ";", "given", "parallel")
        return [self._unknown([item]) if item.kind in ("chain", "formula") else self.expression(item) for item in items]

    def _gradient(self, operator: Node, factors: Factors) -> Syntax:
        node = factors.popleft()
        if node.kind not in ("NAME", "WORD") or operator_of(node) or not factors.next_is("group", "(", "["):
            if node.kind == "NAME" and not operator_of(node) and (not factors or factors.next_is("TIMES")):
                node, rest = replace(node, sup=None, marks=()), node
                if rest.sup is None and not rest.marks:
                    return self._unknown([operator, node], op="array")
            raise Refusal(operator.at, "it is unclear what this differentiates")
        (head, rest), bracket = self.symbol(node), factors.popleft()
        if not rest.is_bare:
            return self._unknown([operator, node, bracket], op="array")
        is_own = operator.sub is not None and is_name(operator.sub) and len(listed(bracket.parts[0], ";")) == 1
        is_own &= operator.sub is not None and operator.sub.sub is None and operator.sub.text == bracket.parts[0].text
        is_jacobian = self._lexicon.is_map(node)
        if not is_jacobian and (operator.is_bare or (is_own and operator.sup is None and not operator.marks)):
            return self._scripted(form("gradient", head, *self._arguments(bracket)), bracket)
        is_mixed = operator.sub is not None and operator.sub.kind == "term"
        is_matrix = is_jacobian or is_mixed or operator.sup == Node("number", "2", 0)
        variant = self._unknown([operator, node], op="matrix" if is_matrix else "array")
        return self._scripted(form("call", variant, *self._arguments(bracket)), bracket)

    def _field(self, operator: Node, condition: Sequence[Node]) -> list[Syntax]:
        if operator.sup is not None and operator.sup.kind == "number":
            raise Refusal(operator.at, "this could be a power of the mean")
        if operator.is_bare and not condition:
            return []
        if any(part.kind == "chain" for node in condition for part in node.pieces("formula")):
            raise Refusal(operator.at, "this conditions on an event")
        scripts = Node("OPERATOR", "E", operator.at, sub=operator.sub, sup=operator.sup)
        names = (node for node in condition if node.kind == "NAME" and not node.font.endswith(("cal", "scr")))
        known = [found for found, rest in map(self.symbol, names) if rest.sup is None]
        return [form("field", self._unknown([scripts, *condition]), *known)]

    def _coordinate(self, base: Syntax, index: Node) -> Syntax:
        return form("entry", base, self._unknown([index]))

    def _norm(self, operand: Syntax, node: Node) -> Syntax:
        if node.sub is None and not node.marks:
            return form("norm", operand)
        below = "" if node.sub is None else shape(node.sub, lambda letter: (letter.text, letter))
        below = re.sub(r"^ell(?:[_^]⟦(.*)⟧| (2))$", r"\1\2", below)
        if not node.marks and below in _EUCLIDEAN:
            return form("norm", operand, text=_EUCLIDEAN[below])
        order = self._unknown([replace(node, kind="MARK", text="norm", parts=(), sup=None)])
        if below in _SPECTRAL or (not below and node.marks == ("s",)):
            return form("norm", operand, order, text="op" if below else "dual")
        is_letter = node.sub is not None and not node.marks and node.sub.kind == "NAME" and node.sub.text[0].isupper()
        weight = [self.expression(node.sub)] if node.sub and is_letter else []
        return form("norm", operand, order, *weight, text="other" if node.marks else below)

    def _drawn(self, value: Syntax, law: Node) -> Syntax | None:
        """Of a law that we do not know, it is kept that the value is random."""
        with suppress(Refusal):
            if uniform := super()._drawn(value, law):
                return uniform
        head, *rest = law.pieces("term")
        is_law = is_name(head) and all(x.kind == "group" for x in rest) and head.text not in ORDERS_OF_GROWTH
        is_law = is_law and (bool(rest) or not self._lexicon.is_number(head))  # and not the rate of eta ~ 1/T
        return form("event", value, text=DRAWN) if is_law and value.op == "name" and not value.args else None

    def _member(self, value: Syntax, node: Node) -> Syntax:
        if node.kind == "SET" and node.text.startswith("R^") and node.text[2:] not in ("+", "*", "1"):
            bounds = TRUE if is_whole_space(node) else form("in_set", value, form("call", name(node.text)))
            found = form("member", value, bounds, text="matrix" if "times" in node.text else "vector")
            return replace(found, meaning=form("space", text=space(node)))
        if is_optimum(node):  # one of its members, which is known by the name that it is given
            chosen, letters = self._sum(node), sorted(counters(value))
            label = " ".join(part.text or part.op for part in value.walk())
            text = f"{chosen.text} as {label}{' □' * len(letters)}"
            return form("==", value, replace(chosen, text=text, args=(*chosen.args, *map(name, letters))))
        return super()._member(value, node)

    def _domain(self, operator: Node, body: Sequence[Node], usual: str | None = None) -> tuple[Node, str]:
        """The paper's use of the letter tells its kind."""
        return self._letter(operator), "vector"

    def _kind(self, letter: Node, span: Range, indices: set[str]) -> str:
        if span.among or (letter.text in indices and letter.text not in self._lexicon.index_letters):
            raise Refusal(letter.at, "this could be an integer or not")
        return super()._kind(letter, span, indices)

    def _big_operator(
        self, operator: Node, factors: tuple[Node, ...], body: Callable[[], Syntax], *, is_linear: bool
    ) -> Syntax:
        """A sum over a set that we do not know runs through an unknown list of its members."""
        letters = subjects(operator.sub) if operator.sub else []
        is_bare = operator.sub is not None and operator.sup is None and operator.sub.is_bare
        if is_bare and operator.sub and (span := self._lexicon.usual_range(operator.sub.text)):
            operator = replace(operator, sub=span[0], sup=span[1])
        is_filtered = operator.sub is not None and any(
            part.is_a("RELATION", "!=", "in") for part in operator.sub.walk()
        )
        partner = self._partner(operator.sub, letters[0], factors) if operator.sub and len(letters) == 1 else None
        if operator.sub is None or (not is_filtered if operator.sup else _is_counted(operator.sub) and not partner):
            return super()._big_operator(operator, factors, body, is_linear=is_linear)
        is_endless = any(part.kind in ("SET", "INFINITY") or part.text in (">=", ">") for part in operator.walk())
        if not is_linear or len(letters) != 1 or is_endless or letters[0].text not in free_letters(factors):
            raise Refusal(operator.at, "this range is not read")
        sides, letter = operator.sub.pieces("chain"), self.bound_name(letters[0])
        is_set = len(sides) == 3 and sides[1].text == "in" and operator.sup is None
        members = self._unknown(sides[2:] if is_set else [operator])
        if not is_set:
            members = replace(members, args=tuple(number(0) if x.text == letter else x for x in members.args))
        with self._binding(letter, "int"), self._binding(partner or letter, "int"):
            found = form("set_sum", name(letter), body(), members)
        if partner is None:
            return found
        # If the partner is free after all, its list has just one member.
        return form("set_sum", name(partner), found, replace(members, text=f"pairs {members.text}"))

    def _partner(self, condition: Node, letter: Node, factors: Sequence[Node]) -> str | None:
        r"""The j of \sum_{i<j} a_i a_j, which may be summed over too."""
        parts, indices = condition.pieces("chain"), self._indices(factors)
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            other = right if left is letter else left
            is_pair = sign.text == "<" or (len(parts) == 3 and sign.text not in ("in", "=="))
            is_index = is_name(other) and other.sub is None and other.text.islower() and other.text in indices
            if is_pair and is_index and (partner := self.bound_name(other)) not in self.bound:
                return partner
        return None


def _is_counted(condition: Node) -> bool:
    r"""Whether it gives both ends of a range, as t \in [T] and 1 \le t \le T do."""
    first, *rest = listed(condition)
    parts = first.pieces("chain") if first.kind == "chain" or not rest else rest[-1].pieces("chain")
    if len(parts) == 3 and parts[1].text == "in":
        return parts[2].kind == "group" and not any(is_infinite(part, "+") for part in parts[2].walk())
    return len(parts) > 3 or (len(parts) == 3 and bool(rest) and parts[1].text == "==")
