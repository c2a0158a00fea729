"""The field's stock notation: determinants and traces, projections, proximal maps, subgradients and uniform draws."""

from abc import abstractmethod

from ..syntax import Syntax, form, function, number
from .calculus import Calculus
from .ranges import members
from .refusal import Refusal
from .tree import Node, is_name, joined, listed, plain_text

MATRIX_FUNCTIONS = {"det": "det", "diag": "diag", "Diag": "diag"}
MATRIX_FUNCTIONS |= dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace")
FUNCTIONS = MATRIX_FUNCTIONS | {"sign": "sign", "sgn": "sign"}
PROJECTIONS, PROXES = ("Pi", "P", "proj", "Proj"), ("prox", "Prox")
_UNIFORM = ("U", "Unif", "unif", "Uniform", "uniform")


def is_stock_word(node: Node) -> bool:
    """Whether it is a function that needs no bracket."""
    return node.is_a("WORD", *FUNCTIONS) and node.is_bare


class Stock(Calculus):
    @abstractmethod
    def _is_set(self, node: Node) -> bool: ...

    @abstractmethod
    def _function(self, node: Node) -> Syntax:
        """A function itself, and not its value."""

    def _may_be_function(self, node: Node) -> bool:
        return is_name(node)

    def _stock_map(self, node: Node, count: int) -> Syntax | None:
        """What a name stands for before so many arguments, with the parameters in its subscript."""
        if node.sup is not None or node.marks:
            return None
        label = plain_text(node.sub) if node.sub else None
        if count == 2 and (node.text, label) in (("KL", None), ("D", "KL")):
            return function("kl")
        if count != 1 or node.sub is None:
            return function(FUNCTIONS[node.text]) if count == 1 and is_stock_word(node) else None
        if node.text == "lambda" and label in ("min", "max"):
            return function(f"lambda_{label}")
        if node.text in PROJECTIONS and node.font != "bb" and self._is_set(node.sub):
            return function("project", self._function(node.sub))
        return function("prox", *self._scaled_function(node.sub)) if node.is_a("WORD", *PROXES) else None

    def _scaled_function(self, script: Node) -> list[Syntax]:
        r"""The h and the step of \eta h, h/L or \eta, h."""
        parts = (*script.parts[::2],) if len(listed(script)) == 2 else script.pieces("term")
        is_divided = len(parts) == 3 and parts[1].is_a("TIMES", "/")
        if is_divided and self._may_be_function(parts[0]):
            return [self._function(parts[0]), form("div", number(1), self.expression(parts[2]))]
        if script.kind == "formula" and not self._may_be_function(parts[-1]):
            parts = parts[::-1]
        *step, last = parts
        step = step[: -1 if step and step[-1].is_a("TIMES", ".") else None]
        if not self._may_be_function(last) or any(part.is_a("TIMES", "/") for part in step):
            raise Refusal(script.at, r'write \mathrm{prox}_{\eta h}(u), and declare h = "convex_function" in `let`')
        return [self._function(last), self.expression(joined("term", tuple(step))) if step else number(1)]

    def _subgradient(self, value: Syntax, node: Node) -> Syntax | None:
        r"""That the value is in u + c \partial h(x)."""
        terms = node.pieces("sum")
        places = [i for i, term in enumerate(terms) if any(x.is_a("OPERATOR", "partial") for x in term.pieces("term"))]
        if not places:
            return None
        place, factors = places[0], terms[places[0]].pieces("term")
        is_plain = len(places) == 1 and len(factors) > 2 and factors[-3].is_a("OPERATOR", "partial")
        if not (is_plain and factors[-3].is_bare and factors[-1].is_a("group", "(") and factors[-1].is_bare):
            raise Refusal(node.at, r"write g \in \partial h(x) or 0 \in u + c \partial h(x), with one subdifferential")
        if not self._may_be_function(factors[-2]) or (place and not terms[place - 1].is_a("SIGN", "+", "-")):
            raise Refusal(node.at, r'write g \in \partial h(x), and declare h = "convex_function" in `let`')
        if others := (*terms[: max(place - 1, 0)], *terms[place + 1 :]):
            rest = form("neg", self.expression(Node("sum", "", node.at, others)))
            value = rest if value == number(0) else form("add", value, rest)
        if factors[:-3]:
            value = form("div", value, self.expression(joined("term", factors[:-3])))
        value = form("neg", value) if place and terms[place - 1].text == "-" else value
        return function("subgradient", self._function(factors[-2]), self.expression(factors[-1].parts[0]), value)

    def uniform(self, value: Syntax, among: Node) -> Syntax:
        r"""That the value is drawn from [n] or \{0, \dots, n\}."""
        span = members(among)
        if span.kind != "int" or span.low is None or span.high is None:
            raise Refusal(among.at, r"only an integer is drawn, from [n] or \{1, \dots, n\}")
        return function("uniform_on", value, self.expression(span.low.value), self.expression(span.high.value))

    def _drawn(self, value: Syntax, law: Node) -> Syntax | None:
        match law.pieces("term"):
            case Node("NAME" | "WORD", word) as head, among if word in _UNIFORM and head.is_bare:
                is_wrapped = among.is_a("group", "(") and among.is_bare and among.parts[0].kind == "group"
                return self.uniform(value, among.parts[0] if is_wrapped else among)
        return None
