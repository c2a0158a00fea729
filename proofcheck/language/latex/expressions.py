"""Sums, products and scripts, read into the syntax tree. Here is decided how far each reaches."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..syntax import TRUE, Syntax, form, function, number
from .dots import summed
from .letters import free_letters, open_letters
from .refusal import Refusal
from .symbols import BIG_OPERATORS, BY_COORDINATES, ELEMENTARY, OTHER_PRODUCTS, OTHER_SIGNS
from .tree import UNCLEAR_BASE, Node, joined, listed, not_read

_FENCES = {"abs": "abs", "floor": "floor", "ceil": "ceiling", "!": "factorial"}
_INVERSE_TRANSPOSE = [("SIGN", "-"), ("MARK", "top")]
_MISPLACED = {
    "braces": "braces are invisible, so readers would not see this group; use ( )",
    "DOTS": r"dots are read as in t = 1, \dots, T or a_1 + \dots + a_T or a_1, \dots, a_T > 0; else use \forall",
    "INFINITY": r"\infty can only end a range, or bound a series, an integral or a mean; every quantity is finite",
    "SET": r"a set can only follow \in",
    "MARK": "this can only be a superscript",
}


class Factors(deque[Node]):
    """What remains to be read of one product."""

    def __init__(self, node: Node) -> None:
        super().__init__(node.pieces("term"))
        self.is_linear = True  # not within a divisor or the argument of a function

    def next_is(self, kind: str, *texts: str) -> bool:
        return bool(self) and self[0].is_a(kind, *texts)

    def next_is_bracket(self) -> bool:
        return self.next_is("group", "(", "[", "{")

    def require_operand(self, operator: Node) -> None:
        if not self or self.next_is("TIMES"):
            raise Refusal(operator.at, "this has nothing to apply to; put its operand in brackets")


def product(factors: Sequence[Syntax]) -> Syntax:
    return factors[0] if len(factors) == 1 else form("product", *factors)


def _has_differential(term: Node) -> bool:
    factors = [part for part in term.walk() if part.kind == "NAME"]
    pairs = (
        pair
        for part in term.pieces("term")
        for pair in pairwise(part.parts[0].pieces("term") if part.kind == "FRAC" else ())
    )
    last = (*factors[-4:-1], *(left for left, _ in pairs))
    return any(part.text == "d" and part.is_bare for part in last)


class Expressions(ABC):
    _UNREAD_PRODUCTS = OTHER_PRODUCTS

    def __init__(self, source: str) -> None:
        self._source = source

    @abstractmethod
    def statement(self, node: Node, *, is_event: bool = False) -> Syntax: ...

    @abstractmethod
    def _operator(self, node: Node, factors: Factors) -> Syntax:
        """An operator, with the factors that it applies to."""

    @abstractmethod
    def _named(self, node: Node, factors: Factors) -> Syntax:
        """A name, with its scripts and any arguments."""

    @abstractmethod
    def _new_index(self) -> str:
        """A letter that nothing here mentions."""

    def _unknown(self, nodes: Sequence[Node], refusal: Refusal) -> Syntax:
        """What has no meaning here, or two. A paper takes it for an opaque term."""
        raise refusal

    def expression(self, node: Node) -> Syntax:
        try:
            return self.statement(node) if node.kind in ("formula", "chain") else self._sum(node)
        except Refusal as refusal:
            return self._unknown([node], refusal)

    def _sum(self, node: Node) -> Syntax:
        if node.kind == "sum" and any(part.kind == "DOTS" for part in node.parts):
            node = summed(node, self._new_index())
        parts, terms, start = node.pieces("sum"), [], 0
        for sign in (part for part in parts if part.is_a("SIGN", *OTHER_SIGNS)):
            raise not_read(sign.text, sign.at)
        while start < len(parts):
            first = start + (parts[start].kind == "SIGN")
            last, refusal = self._reach(parts, first)
            term = self._unknown(parts[start : last + 1], refusal) if refusal else self._term(parts[first])
            terms.append(form("neg", term) if parts[start].is_a("SIGN", "-") and not refusal else term)
            start = last + 1
        return terms[0] if len(terms) == 1 else form("add", *terms)

    def _reach(self, parts: Sequence[Node], first: int) -> tuple[int, Refusal | None]:
        """The last term that an operator in this one may cover, and why that is in doubt if it is a later one."""
        term, last, refusal = parts[first], first, None
        if any(part.is_a("OPERATOR", "int", "iint") for part in term.pieces("term")) and not _has_differential(term):
            return len(parts) - 1, not_read(r"\int", term.at)
        letters = open_letters(term)
        for index in range(first + 2, len(parts), 2) if letters else ():
            for letter in sorted(letters & free_letters([parts[index]])):
                cause = f"a sum or product ends at + or -, yet `{letter}` recurs here; bracket its terms"
                last, refusal = index, Refusal(parts[index].at, cause)
        return last, refusal

    def _term(self, node: Node) -> Syntax:
        factors = node.pieces("term")
        try:
            for left, right in pairwise(factors):
                self._check_neighbours(left, right)
            for part in factors:  # how tightly these bind is not known
                if part.kind == "UNKNOWN" or part.is_a("TIMES", *self._UNREAD_PRODUCTS):
                    raise not_read(part.text, part.at)
                if part.kind == "DOTS":
                    raise Refusal(part.at, _MISPLACED["DOTS"])
        except Refusal as refusal:
            return self._unknown(factors, refusal)
        return product(self._factors(Factors(node)))

    def _factors(self, factors: Factors) -> list[Syntax]:
        """All that remain."""
        found: list[Syntax] = []
        while factors:
            rest = tuple(factors)
            try:
                found += self._after_sign(factors) if found and factors.next_is("TIMES") else [self._next(factors)]
            except Refusal as refusal:
                factors.clear()
                return [*found, self._unknown(rest, refusal)]
            if factors.next_is("group", "(") and factors[0].parts[0].kind == "chain":
                raise Refusal(factors[0].at, r"a statement is no factor; put \quad before a range, or \mathbb{1}")
        return found

    def _after_sign(self, factors: Factors) -> list[Syntax]:
        sign = factors.popleft()
        factors.require_operand(sign)
        if sign.text in BY_COORDINATES:
            return [form("by_coordinates", text=BY_COORDINATES[sign.text], at=sign.at), self._next(factors)]
        if sign.text != "/":
            return [*[form("dot")] * (sign.text == "."), self._next(factors)]
        divisor = self._operand(factors)
        if factors and not factors.next_is("TIMES"):
            raise Refusal(sign.at, r"a/bc can be read in two ways; write a/(bc), (a/b)c or \frac")
        return [form("over", divisor)]

    def _next(self, factors: Factors) -> Syntax:
        """The next factor, with all that it applies to."""
        node = factors.popleft()
        if node.kind in ("NAME", "WORD"):
            return self._named(node, factors)
        if node.is_a("number", "1") and (node.sub is not None or node.font):
            return self._one(node, factors)
        if node.kind == "OPERATOR":
            return self._operator(node, factors)
        try:
            is_call = node.kind == "braces" and not node.is_bare
            return self._scripted(self._call_in_braces(node) if is_call else self._atom(node), node)
        except Refusal as refusal:
            if node.kind != "group":  # anything else may be an operator
                raise
            return self._unknown([node], refusal)

    def _one(self, node: Node, factors: Factors) -> Syntax:
        """A 1 with a font or a subscript."""
        return self._operator(replace(node, kind="OPERATOR", text="indicator"), factors)

    def _call_in_braces(self, node: Node) -> Syntax:
        """{f(x)}^2 is what it looks like, and {xy}^2 is not."""
        inside = Factors(node.parts[0])
        is_call = inside[-1].is_a("group", "(", "[") and inside[-1].is_bare
        is_call &= not inside.next_is("OPERATOR", *ELEMENTARY, *BIG_OPERATORS)
        found = self._next(inside)
        if inside or not is_call or (found.op == "open_mean" and len(node.parts[0].parts) > 2):
            raise Refusal(node.at, UNCLEAR_BASE)
        return found

    def _operand(self, factors: Factors) -> Syntax:
        was_linear, factors.is_linear = factors.is_linear, False
        found = [self._next(factors)]
        if found[0].op == "transpose" and factors and not factors.next_is("TIMES"):
            found.append(self._next(factors))
        factors.is_linear = was_linear
        return product(found)

    def _check_neighbours(self, left: Node, right: Node) -> None:
        before = self._source[right.at - 1]
        if right.kind == "number" and (before.isdigit() or (left.is_bare and left.is_a("NAME", before))):
            raise Refusal(right.at, r"this digit is attached to a symbol; write x_1, x^{10}, or \cdot for a product")
        if right.kind == "FRAC" and all(part.kind == "number" and part.is_bare for part in (left, *right.parts)):
            raise Refusal(left.at, r"this could be a mixed number or a product; write + or \cdot")

    def _scripted(self, base: Syntax, node: Node) -> Syntax:
        """`base` with the scripts of `node`, which is not a name."""
        if node.is_a("group", "norm"):
            return self._raised(base, replace(node, marks=()))
        if node.marks == ("plus",) and node.is_a("group", "(", "[", "{") and node.sub is None:
            return self._raised(function("max", base, number(0)), replace(node, marks=()))
        if node.marks == ("!",) and node.sub is None:
            return self._raised(function("factorial", base), replace(node, marks=()))
        if set(node.marks) - {"top"}:
            raise Refusal(node.at, "a star, a prime or an accent can only be part of a name")
        if node.sub is not None:
            if not node.is_a("group", "(", "["):
                raise Refusal(node.sub.at, "a subscript belongs on a name, or on a bracketed vector for a coordinate")
            base = self._coordinate(base, node.sub)
        return self._raised(base, node)

    def _coordinate(self, base: Syntax, index: Node) -> Syntax:
        return form("index", base, self.expression(index), at=index.at)

    @abstractmethod
    def _norm(self, operand: Syntax, node: Node) -> Syntax:
        """By the subscript and the marks of its bars."""

    def _raised(self, base: Syntax, node: Node) -> Syntax:
        power, transposes = node.sup, node.marks.count("top")
        if power is not None and power.is_a("NAME", "T") and power.is_bare and not transposes:
            return form("raised_T", base, self.expression(power), at=node.at)
        if power is not None and [(part.kind, part.text) for part in power.pieces("sum")] == _INVERSE_TRANSPOSE:
            power, transposes = replace(power, parts=(power.parts[0], Node("number", "1", power.at))), transposes + 1
        if power is not None:
            base = form("pow", base, self.expression(power))
        if transposes > 1:
            raise Refusal(node.at, "only a vector or a matrix can be transposed, once")
        return form("transpose", base, at=node.at) if transposes else base

    def _atom(self, node: Node) -> Syntax:
        match node.kind, node.parts:
            case "number", _:
                return number(node.text)
            case "FRAC", (top, bottom) if node.text == "frac":
                return self._fraction(node, top, bottom)
            case "FRAC", parts:
                return function("binomial", *map(self.expression, parts))
            case "SQRT", (radicand,):
                return function("sqrt", self.expression(radicand))
            case "SQRT", parts:
                return form("root", *map(self.expression, parts))
            case "CASES", rows if node.text == "cases":
                return self._cases(rows)
            case "group", (inside,):
                return self._group(node, inside)
            case "braces", (inside,) if inside.kind == "term":
                return self.expression(inside)  # the whole of a term: any other has been merged into its own
            case "flaw", _:
                raise Refusal(node.at, node.text)
            case "CASES", _:
                raise not_read(rf"\begin{{{node.text}}}", node.at)
            case "UNKNOWN", _:
                raise not_read(node.text, node.at)
        raise Refusal(node.at, _MISPLACED.get(node.kind, "this is out of place"))

    def _fraction(self, node: Node, top: Node, bottom: Node) -> Syntax:
        first, below = (part.pieces("term")[0] for part in (top, bottom))
        is_total = len(bottom.parts) == 2 and first.is_a("NAME", "d") and below.is_a("NAME", "d") and below.is_bare
        if is_total or below.is_a("OPERATOR", "partial"):
            raise Refusal(node.at, r"derivatives are not read; write \nabla f(x), or \cdot for a product")
        return form("div", self.expression(top), self.expression(bottom))

    def _group(self, node: Node, inside: Node) -> Syntax:
        if node.text == "inner":
            if len(pair := listed(inside, "given")) != 2:
                raise Refusal(node.at, r"an inner product has two arguments: \langle u, v \rangle")
            return function("inner", *map(self.expression, pair))
        if node.text == "other":
            raise Refusal(node.at, "these brackets are not read")
        if node.text in ("(]", "[)"):
            raise Refusal(node.at, r"these brackets do not match; an interval can only follow \in")
        value = self.expression(inside)
        if node.text == "norm":
            return self._norm(value, node)
        return function(_FENCES[node.text], value) if node.text in _FENCES else value

    def _cases(self, rows: tuple[Node, ...]) -> Syntax:
        if not rows or any(len(row.parts) != 2 for row in rows):
            raise Refusal(rows[0].at if rows else None, "each case is a value, an &, and a condition")
        pairs = [(self.expression(row.parts[0]), self._case_test(row.parts[1], row is rows[-1])) for row in rows]
        return form("cases", *(part for pair in pairs for part in pair))

    def _case_test(self, condition: Node, is_last: bool) -> Syntax:
        if condition.kind == "OTHERWISE":
            if not is_last:
                raise Refusal(condition.at, r"only the last case can be \text{otherwise}")
            return TRUE
        parts = condition.pieces("formula")
        parts = parts[1:] if len(parts) > 1 and parts[0].is_a("LINK", "if", "for") else parts
        return self.statement(joined("formula", parts), is_event=True)
