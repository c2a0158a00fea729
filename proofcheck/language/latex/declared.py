"""The names in a claim's LaTeX, which are what its `let` and `define` say."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..plain import CALLED_KINDS
from ..syntax import Syntax, form, function, name, number
from .expressions import Factors
from .lexer import BARE
from .names import Names
from .ranges import unread_set
from .refusal import Refusal
from .statements import Statements
from .stock import FUNCTIONS, PROJECTIONS, PROXES, is_stock_word
from .symbols import MAKE_IT_A_NAME, ORDERS_OF_GROWTH, SYMBOLS
from .tree import Node, is_name, joined, listed, not_read, plain_text
from .usage import Usage

_COMMA = Node("LINK", ",", 0)
_CALLED = (*CALLED_KINDS, "map")  # a map is a definition with arguments
_FIXED_NORMS = {"1": "1", "2": "2", "oo": "oo", "op": "op", "F": "F", "Fro": "F"}
_OPERATORS = {"E": "E", "P": "P"}
_BLACKBOARD = _OPERATORS | {"V": "Var", "I": "indicator"}
_NAME_THE_FIELD = (
    r"name what is known, as in \mathbb{E}[X \mid \mathcal{F}_{t-1}], or say in `notation` that "
    r"\mathbb{E}_{#1} is \mathbb{E}_{\mathcal{F}_{#1-1}}"
)


def operator_of(node: Node) -> str | None:
    r"""What a letter such as \mathbb{E} stands for."""
    if node.kind != "NAME" or node.font not in ("bb", "bf", "rm", "sf"):
        return None
    return (_BLACKBOARD if node.font == "bb" else _OPERATORS).get(node.text)


def _is_index(superscript: Node, *, is_vector: bool, is_second: bool) -> bool:
    """A vector has no powers, so x^k and x_i^k are iterates. But g_t^2 is how papers square each coordinate."""
    if superscript.is_a("group", "(") and superscript.is_bare:
        return is_vector or not is_second
    is_counter = superscript.pieces("sum")[0].kind == "NAME" or superscript.is_a("number", "0", "1")
    return is_vector and not superscript.is_a("NAME", "T") and (is_counter or not is_second)


class Declared(Statements):
    def __init__(
        self, source: str, names: Names, usage: Usage, doubtful: dict[str, bool], parameters: Mapping[str, str]
    ) -> None:
        super().__init__(source)
        self._names, self._usage, self._doubtful, self.bound = names, usage, doubtful, dict(parameters)

    def whole(self, node: Node) -> Syntax:
        for part in node.walk():  # these explain more than the errors that they would lead to
            if part.kind in ("UNKNOWN", "flaw"):
                raise not_read(part.text, part.at) if part.kind == "UNKNOWN" else Refusal(part.at, part.text)
        return super().whole(node)

    def _new_index(self) -> str:
        return self._names.unused("i", self._source)

    def bound_name(self, node: Node) -> str:
        found, index = self._names.resolve(node, self.bound)
        if index is not None:
            raise Refusal(node.at, "only a name can be bound, not a term of a sequence; end the range with a colon")
        return found

    def _declared(self, name: str) -> str | None:
        return self.bound.get(name) or self._names.kinds.get(name)

    def _index_of(self, node: Node) -> Node | None:
        return node.sub or node.sup if self._names.names_sequence(node) else None

    def _is_field(self, node: Node) -> bool:
        return self._names.is_filtration(node)

    def _is_a(self, node: Node, *kinds: str) -> bool:
        """Whether it is a name of one of these kinds, or a term of such a sequence."""
        return is_name(node) and self._names.kind_of(node, self.bound).removesuffix("_seq") in kinds

    def _is_set(self, node: Node) -> bool:
        return self._is_a(node, "set")

    def _may_be_function(self, node: Node) -> bool:
        return self._is_a(node, "function", "convex_function")

    def _in_set(self, value: Syntax, node: Node) -> Syntax:
        if self._is_set(node):
            return function("member", value, self._function(node))
        is_simplex = node.text == "Delta" and (node.sub is None or node.sub.text == "d")
        if is_simplex and not self._names.kind_of(node, self.bound):
            return function("simplex", value)
        raise unread_set(node)

    def _norm(self, operand: Syntax, node: Node) -> Syntax:
        norms = [word for word, kind in self._names.kinds.items() if kind == "norm"]
        below, is_dual = node.sub, node.marks == ("s",)
        match below and listed(below):
            case [Node("NAME", marks=("s",)) as starred] if self._is_a(replace(starred, marks=()), "norm"):
                below, is_dual = replace(starred, marks=()), not node.marks
            case [first, Node("MARK", "s") | Node("TIMES", "*")] if not node.marks:
                below, is_dual = first, True
        if below is not None and self._is_a(below, "norm") and (is_dual or not node.marks):
            return function("dual_norm" if is_dual else "norm", operand, self._function(below))
        if is_dual or node.marks:
            if below is not None or len(norms) != 1 or not is_dual:
                raise Refusal(node.at, r'for a dual norm declare N = "norm" in `let`, and write \|u\|_{N,*}')
            return function("dual_norm", operand, name(norms[0]))
        if below is None:
            return form("norm", operand, *self._plain_norm(node, norms), at=node.at)
        if below.is_a("NAME", "ell") and not below.marks and not self._names.kind_of(below, self.bound):
            below = (None if below.sub and below.sup else below.sub or below.sup) or below  # \ell_p and \ell^p
        order = plain_text(below)
        if order in _FIXED_NORMS and not (order == "F" and self._is_a(below, "matrix")):
            return form("norm", operand, text=_FIXED_NORMS[order], at=below.at)
        if below.kind == "NAME" and below.text[0].isupper() and not self._names.kind_of(below, self.bound):
            raise Refusal(below.at, f"declare `{below.text}` in `let`, as a `norm`, a `matrix` or a `real` order")
        return form("norm", operand, self.expression(below), at=below.at)

    def _plain_norm(self, node: Node, norms: list[str]) -> list[Syntax]:
        """Beside a star, plain bars are the declared norm. Beside that norm by name, they are the Euclidean one."""
        if not norms or self._names.norm_scripts & {*norms}:
            return []
        if len(norms) > 1 or "*" not in self._names.norm_scripts:
            raise Refusal(node.at, rf"this could be the norm {norms[0]} or the Euclidean one; write _{norms[0]} or _2")
        return [name(norms[0])]

    def _stock_map(self, node: Node, count: int) -> Syntax | None:
        if node.text in ("D", "B") and count == 2 and node.sub and self._is_a(node.sub, "function") and is_name(node):
            return None if node.marks else function("bregman", self._function(node.sub))
        found = super()._stock_map(node, count) if node.text != "lambda" or self._names.has_matrices else None
        if found is None and node.is_a("WORD", *PROJECTIONS, *PROXES):
            raise Refusal(node.at, r"write \mathrm{proj}_K(u) for a `set`, or \mathrm{prox}_{\eta h}(u)")
        return found

    def _stock(self, node: Node, factors: Factors) -> Syntax | None:
        """What a name stands for that the claim gives no meaning, with its arguments."""
        if not factors.next_is_bracket():
            is_applied = is_stock_word(node) and bool(factors) and not factors.next_is("TIMES")
            return function(FUNCTIONS[node.text], self._argument(node, factors)[0]) if is_applied else None
        power = node.sup if node.text == "lambda" and node.sup and node.sup.kind == "number" else None
        points = listed(factors[0].parts[0], ";", "parallel")
        if (head := self._stock_map(replace(node, sup=None) if power else node, len(points))) is None:
            return None
        value = self._raised(function(head.text, *head.args, *map(self.expression, points)), replace(node, sup=power))
        return self._scripted(value, replace(factors.popleft(), kind="call"))

    def _field(self, operator: Node, condition: Sequence[Node]) -> list[Syntax]:
        if operator.sup is not None or (operator.sub and (condition or not self._is_field(operator.sub))):
            raise Refusal(operator.at, f"this operator takes no scripts; {_NAME_THE_FIELD}")
        known = joined("formula", tuple(condition)) if condition else operator.sub
        return [] if known is None else [self.expression(known)]

    def _gradient(self, operator: Node, factors: Factors) -> Syntax:
        if not operator.is_bare:
            fix = "only the whole gradient is read, so name this one in `notation`"
            raise Refusal(operator.at, f"this operator takes no scripts; {fix}")
        node = factors.popleft()
        if node.kind not in ("NAME", "WORD") or self._kind_of(node) not in ("function", "function_seq"):
            raise Refusal(operator.at, rf'write \nabla f(x) and declare f = "function" in `let`, {MAKE_IT_A_NAME}')
        points, bracket = self._arguments(node, factors)
        return self._scripted(function("grad", self._function(node), *points), replace(bracket, kind="call"))

    def _kind_of(self, node: Node) -> str | None:
        return self._declared(self._names.resolve(node, self.bound)[0])

    def _named(self, node: Node, factors: Factors) -> Syntax:
        if operator := operator_of(node):
            return self._operator(replace(node, kind="OPERATOR", text=operator), factors)
        if not self._names.is_taken(node, self.bound) and (stock := self._stock(node, factors)):
            return stock
        if node.font == BARE:
            fix = f"\\{node.text}" if f"\\{node.text}" in SYMBOLS else f"\\mathrm{{{node.text}}}"
            raise Refusal(
                node.at, f"`{node.text}` would be a product of letters; write {fix}, or put spaces between them"
            )
        if node.is_a("WORD", "Id") and "Id" not in self._names.written:
            return self._raised(function("identity"), node)
        word, index = self._names.resolve(node, self.bound)
        kind = self._declared(word)
        if self._is_a(node, "operator") and factors.next_is("NAME") and len(factors) == 1:
            return form("call", self._function(node), self._next(factors))
        if kind is None and node.marks == ("prime",) and self._is_a(replace(node, marks=()), "vector", "random_vector"):
            raise Refusal(node.at, rf"this prime could be a transpose; write ^\top, or declare `{word}` in `let`")
        if kind is None and self._is_identity(node, word):
            return self._raised(function("identity"), node)
        if (kind or "").removesuffix("_seq") in _CALLED:
            head, (points, bracket) = self._function(node), self._arguments(node, factors)
            return self._scripted(form("call", head, *points), bracket)
        if kind is None and factors.next_is_bracket():
            below = node.sub.text if node.sub else ""
            if node.text in PROJECTIONS and below[:1].isupper() and not self._is_number(node, word):
                raise Refusal(node.at, f'this could be a projection; declare {below} = "set" in `let`')
            if node.text in ("E", "P") and (word == node.text or node.sub is not None):
                return self._operator(replace(node, kind="OPERATOR"), factors)
            self._check_product(node, word, factors[0])
        if kind is None and word == "e":
            exponent = number(1) if node.sup is None else self.expression(node.sup)
            return self._raised(function("exp", exponent), replace(node, sup=None))
        if kind is None and word == "pi":
            return self._raised(function("pi"), node)
        if kind is None and (node.font == "bf" or word[0].isupper()) and not self._is_number(node, word):
            self._doubtful[word] = node.font == "bf"
        return self._variable(node, word, index, is_vector="vector" in (kind or ""))

    def _is_identity(self, node: Node, word: str) -> bool:
        is_sized = node.sub is None or (node.sub.is_a("NAME", "d", "n") and node.sub.is_bare)
        is_letter = node.is_a("NAME", "I") and is_sized and not node.marks
        if is_letter and self._names.has_matrices and self._is_number(node, word):
            raise Refusal(node.at, f"`{word}` could be the identity or a number; declare it in `let`, or rename it")
        return is_letter and self._names.has_matrices

    def _variable(self, node: Node, word: str, index: Node | None, *, is_vector: bool) -> Syntax:
        is_counter = node.sup is not None and node.sup.is_a("group", "(") and node.sup.is_bare
        value = name(word)
        if self._names.is_sequence(word) and word not in self.bound:
            if node.sup is not None and _is_index(node.sup, is_vector=is_vector, is_second=bool(index)):
                above = (node.sup.parts[0] if is_counter else node.sup).pieces("formula")
                index = joined("formula", (*index.pieces("formula"), _COMMA, *above) if index else above)
                node, is_counter = replace(node, sup=None), False
            value = self._cell(node, word, index)
        if is_counter:
            raise Refusal(node.at, "x^{(k)} could be a power or an index; drop the brackets, or use a subscript")
        raised = self._raised(value, node)
        return form("transpose", value, at=node.at) if is_vector and raised.op == "raised_T" else raised

    def _cell(self, node: Node, word: str, index: Node | None) -> Syntax:
        if index is None:
            raise Refusal(node.at, f"`{word}` is a sequence and needs a subscript")
        for item in listed(index):
            if item.kind == "term" and all(part.kind == "NAME" for part in item.parts):
                raise Refusal(item.at, r"this could be several indices or their product; write a comma or \cdot")
        return name(word, *map(self.expression, listed(index)))

    def _function(self, node: Node) -> Syntax:
        word, index = self._names.resolve(node, self.bound)
        return self._cell(node, word, index) if self._names.is_sequence(word) else name(word)

    def _is_number(self, node: Node, word: str) -> bool:
        return word in self._names.written or self._usage.numbers[node.text, node.font, node.marks, node.sub] > 0

    def _check_product(self, node: Node, word: str, bracket: Node) -> None:
        """An undeclared name times a bracket, if the rest of the claim shows that it is a number."""
        inside = bracket.parts[0]
        if node.text in ORDERS_OF_GROWTH and node.sub is None:
            fix = r"write a_T = O(1/T) \text{ as } T \to \infty, or \cdot for a product"
            raise Refusal(node.at, f"an order of growth ends a statement that says what grows; {fix}")
        if word == "Gamma" or self._names.kinds.get(node.text) in _CALLED:
            raise Refusal(node.at, rf"`{word}` is not a known function; declare it in `let`, or write \cdot")
        if len(items := listed(inside, ";")) > 1 and all(part.kind not in ("chain", "group") for part in items):
            raise Refusal(node.at, f"`{word}` is not a known function; put it in `define`, {MAKE_IT_A_NAME}")
        if bracket.text == "[" and inside.kind == "NAME" and inside.is_bare and inside.text in self.bound:
            raise Refusal(node.at, f"`{word}` has an index but is not a sequence; declare it and use a subscript")
        is_factor = self._usage.factors[node.text, node.font, node.marks, node.sub] > 0
        is_power = node.sup is not None and word == "e"
        if not (self._is_number(node, word) or is_factor or is_power or word == "pi"):
            other = f"or else declare it as an `operator` or a `function`, `define` it, {MAKE_IT_A_NAME}"
            fix = rf'write \cdot or declare {word} = "real" in `let`; {other}'
            raise Refusal(node.at, f"`{word}` could be a function or a factor; for a factor, {fix}")

    def _arguments(self, function: Node, factors: Factors) -> tuple[list[Syntax], Node]:
        if function.sup is not None or "top" in function.marks or not factors.next_is("group", "(", "["):
            raise Refusal(function.at, "a function is followed directly by its argument, as in f(x) or f(x)^2")
        bracket = factors.popleft()
        arguments = listed(bracket.parts[0], ";")
        if len(arguments) > 1 and (self._kind_of(function) or "").startswith("function"):
            raise Refusal(function.at, f"a `function` takes one vector; leave out the rest, {MAKE_IT_A_NAME}")
        return [*map(self.expression, arguments)], bracket
