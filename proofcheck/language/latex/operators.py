"""Elementary functions, gradients, means and big operators. Here is decided how far each reaches."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..syntax import Syntax, form, function, number
from .expressions import Expressions, Factors, product
from .refusal import Refusal
from .symbols import BIG_OPERATORS, ELEMENTARY, OPTIMA, OTHER_BINDERS
from .tree import Node, is_name, joined, listed, not_read

MEANS = ("E", "P", "Var", "Cov")


class Operators(Expressions):
    @abstractmethod
    def _big_operator(
        self, operator: Node, factors: tuple[Node, ...], body: Callable[[], Syntax], *, is_linear: bool
    ) -> Syntax:
        """A sum, a product or an extremum of the factors over a range."""

    @abstractmethod
    def _integral(self, operator: Node, factors: Factors) -> Syntax: ...

    @abstractmethod
    def _gradient(self, operator: Node, factors: Factors) -> Syntax: ...

    @abstractmethod
    def _field(self, operator: Node, condition: Sequence[Node]) -> list[Syntax]:
        """What a mean takes as known, if anything, by its scripts and by what follows its bar."""

    def _operator(self, node: Node, factors: Factors) -> Syntax:
        if node.text == "nabla":
            factors.require_operand(node)
            return self._gradient(node, factors)
        if node.marks:
            raise Refusal(node.at, "a star, a prime or an accent can only be part of a name")
        if node.text == "lim":
            raise Refusal(node.at, r"a limit is a whole statement, as in \lim_{t \to \infty} a_t = 0")
        if node.text == "int":
            return self._integral(node, factors)
        if node.text in (*OPTIMA, *OTHER_BINDERS, "partial"):
            raise not_read(f"\\{node.text}", node.at)
        if node.text == "indicator" and node.sub is not None:
            event = node.sub.parts[0] if node.sub.is_a("group", "{") and node.sub.is_bare else node.sub
            return self._raised(function("indicator", self._event(event)), node)
        factors.require_operand(node)
        if node.text in BIG_OPERATORS and not (node.text in ("min", "max") and node.is_bare):
            is_linear = factors.is_linear and node.text == "sum"
            return self._big_operator(
                node, tuple(factors), lambda: product(self._factors(factors)), is_linear=is_linear
            )
        if node.text in ELEMENTARY:
            return self._elementary(node, factors)
        if node.text not in MEANS and not node.is_bare:
            raise Refusal(node.at, "this operator takes no scripts; remove them")
        if node.text == "E" and not factors.next_is("group", "[", "{"):
            return self._open_mean(node, factors)
        if not (factors.next_is_bracket() or (node.text in ("min", "max") and factors.next_is("braces"))):
            raise Refusal(node.at, "put what this applies to in brackets")
        bracket = factors.popleft()
        return self._scripted(self._applied(node, bracket.parts[0]), replace(bracket, kind="call"))

    def _event(self, node: Node) -> Syntax:
        return self.statement(node, is_event=True)

    def _applied(self, node: Node, inside: Node) -> Syntax:
        operator, parts = node.text, inside.pieces("formula")
        if operator in ("min", "max"):
            if len(items := listed(inside)) < 2 or any(item.kind == "DOTS" for item in items):
                raise Refusal(node.at, rf"write \{operator}(a, b), or give a range as in \{operator}_{{t \in [T]}}")
            return function(operator, *map(self.expression, items))
        if operator == "indicator":
            return function(operator, self._event(inside))
        bar = next((index for index, part in enumerate(parts) if index and part.is_a("LINK", "given")), len(parts))
        inside, given = joined("formula", parts[:bar]), self._field(node, parts[bar + 1 :])
        if operator in ("E", "P"):
            return function(operator, self._event(inside) if operator == "P" else self.expression(inside), *given)
        values = map(self.expression, listed(inside))
        centred = [form("add", value, form("neg", function("E", value, *given))) for value in values]
        if len(centred) != 1 + (operator == "Cov"):
            raise Refusal(node.at, r"write \operatorname{Var}(X) or \operatorname{Cov}(X, Y)")
        return function("E", form("mul", *centred) if operator == "Cov" else form("pow", *centred, number(2)), *given)

    def _open_mean(self, node: Node, factors: Factors) -> Syntax:
        """An expectation with no square bracket to end it."""
        given, bracket = self._field(node, ()), factors[0]
        if bracket.is_a("group", "("):
            is_conditional = any(part.is_a("LINK", "given") for part in bracket.parts[0].pieces("formula"))
            if is_conditional or (not bracket.is_bare and is_name(bracket.parts[0])):
                return self._scripted(self._applied(node, factors.popleft().parts[0]), replace(bracket, kind="call"))
            if not bracket.is_bare:
                fix = r"write \mathbb{E}[(X)^2] or \mathbb{E}[X]^2"
                raise Refusal(node.at, f"the script could be inside or outside; {fix}")
        covered = self._factors(factors) if factors.is_linear else [self._next(factors)]
        if factors:
            raise Refusal(node.at, r"it is unclear where this expectation ends; write \mathbb{E}[...]")
        return form("open_mean", form("product", *covered), *given, at=node.at)

    def _argument(self, node: Node, factors: Factors) -> tuple[Syntax, Node | None]:
        """That of a function which needs no bracket, and the bracket if there is one."""
        if factors.next_is_bracket():
            return self.expression(factors[0].parts[0]), factors.popleft()
        argument = self._operand(factors)
        is_ended = not factors or factors.next_is("OPERATOR") or factors.next_is("TIMES", ".", "*")
        is_ended |= factors.next_is("WORD", node.text) or (factors.next_is("NAME", "E", "P") and bool(factors[0].font))
        if not is_ended:
            raise Refusal(node.at, rf"it is unclear where the argument ends; write \{node.text}(...)")
        return argument, None

    def _elementary(self, node: Node, factors: Factors) -> Syntax:
        is_log, (argument, bracket) = node.text in ("log", "ln"), self._argument(node, factors)
        if bracket is not None and not bracket.is_bare and (is_log or node.sup is not None):
            raise Refusal(node.at, r"the power could be inside or outside; write \log^2(x) or \log((x)^2)")
        value = function("log" if is_log else node.text, argument)
        if node.sub is not None:
            if node.text != "log":
                raise Refusal(node.at, r"only \log takes a base")
            value = form("div", value, function("log", self.expression(node.sub)))
        if node.sup is not None:
            if node.sup.pieces("sum")[0].is_a("SIGN", "-") or node.sup.is_a("group", "("):
                fix = rf"write (\{node.text} x)^{{k}}"
                raise Refusal(node.at, f"this could be an inverse, an iterate or a power; {fix}")
            value = form("pow", value, self.expression(node.sup))
        return value if bracket is None else self._scripted(value, replace(bracket, kind="call"))
