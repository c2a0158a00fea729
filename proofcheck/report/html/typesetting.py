"""Printed formulas as MathML. It starts from the text of the other reports, and rearranges nothing."""

import ast
from collections.abc import Collection, Sequence

from markupsafe import Markup

from ..safe import printable
from . import mathml as m
from .mathml import Box, element, fenced, infix, leaf, listed, operator, row, words
from .names import Names
from .syntax import UnknownFormError, tree

_MINUS, _DOT = "\N{MINUS SIGN}", operator("\N{DOT OPERATOR}")
_THIN = '<mspace width="0.17em"></mspace>'
_CASE = "<mtr><mtd>{}</mtd><mtd>{}</mtd></mtr>"
_RELATIONS = {ast.LtE: "≤", ast.Lt: "<", ast.GtE: "≥", ast.Gt: ">", ast.Eq: "=", ast.NotEq: "≠"}
_FENCES = {"abs": "||", "norm": "‖‖", "floor": "⌊⌋", "ceiling": "⌈⌉"}
_BIG = {"Sum": "∑", "Product": "∏"}
_QUANTIFIERS = {"forall": "∀", "exists": "∃", "exists_at_this_outcome": "∃"}
_MEANS = {"E": "\N{MATHEMATICAL DOUBLE-STRUCK CAPITAL E}", "P": "\N{DOUBLE-STRUCK CAPITAL P}"}
_ORDERS = {"psd": "⪰", "pd": "≻"}
_UPRIGHT = ' mathvariant="normal"'
_SCRIPTS = {
    "transpose": leaf("mi", "\N{DOWN TACK}", _UPRIGHT),
    "inverse": row(operator(_MINUS, "prefix"), leaf("mn", "1")),
}
GRADIENT = leaf("mi", "∇", _UPRIGHT)
_SETS = {"real": "\N{DOUBLE-STRUCK CAPITAL R}", "int": "\N{DOUBLE-STRUCK CAPITAL Z}"}


class Typesetter:
    """For the texts of one claim. `functions` are the author's own, and get no special form whatever their name."""

    def __init__(self, texts: Sequence[str], functions: Collection[str] = ()) -> None:
        self.name, self._functions = Names(texts), functions

    def __call__(self, text: str) -> Markup:
        """A formula that has no typeset form stays as it is printed."""
        try:
            return self.box(text).markup()
        except (UnknownFormError, RecursionError):
            return Markup("<code>{}</code>").format(printable(text))

    def box(self, text: str) -> Box:
        return self._box(tree(printable(text)))

    def _box(self, node: ast.expr) -> Box:
        match node:
            case ast.Name(text):
                return _number(text) if text[0] in "0123456789" else self.name(text)
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                symbol = operator("+" if isinstance(sign, ast.Add) else _MINUS)
                return infix(self._box(left).at(m.SUM), symbol, self._box(right).at(m.OPEN), m.SUM)
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right):
                return self._product(left, right)
            case ast.BinOp(left, ast.Div(), right):
                return element("mfrac", self._storey(left), self._storey(right), level=m.FACTOR)
            case ast.BinOp(base, ast.Pow(), exponent):
                return self._power(base, self._box(exponent))
            case ast.UnaryOp(ast.USub(), operand):
                return row(operator(_MINUS, "prefix"), self._box(operand).at(m.PRODUCT), level=m.SIGNED)
            case ast.UnaryOp(ast.Not(), operand):
                return row(words("not "), self._box(operand).at(m.SUM), level=m.NEGATED)
            case ast.Compare(left, [sign], [right]) if type(sign) in _RELATIONS:
                low, high = (self._box(side).at(m.SUM) for side in (left, right))
                return infix(low, operator(_RELATIONS[type(sign)]), high, m.RELATION)
            case ast.BoolOp(connective, parts):
                return self._connected(words(" and " if isinstance(connective, ast.And) else " or "), parts)
            case ast.Subscript(base, index):
                return element("msub", self._indexed(base), self._indices(index))
            case ast.Call() if scripted := self._named_norm(node):
                return element("msub", *scripted, level=m.FACTOR)
            case ast.Call(ast.Name(name), args, keywords):
                special = None if name in self._functions else self._operation(name, args, keywords)
                return special or self._call(self.name(name), args, keywords)
            case ast.Call(ast.Attribute(value, "at"), args, []):
                return self._call(row(self._box(value).at(m.ATOM), words(".at")), args, [])
            case ast.Call(ast.Subscript() as function, args, []):
                return self._call(self._box(function), args, [])
            case ast.Lambda(ast.arguments(args=[ast.arg(name)], defaults=[ast.Name(kind)]), body):
                head = fenced("(", self._declared(name, kind), ")")
                return row(head, operator("↦"), self._box(body), level=m.QUANTIFIED)
        raise UnknownFormError(type(node).__name__)

    def _connected(self, sign: str, parts: Sequence[ast.expr]) -> Box:
        return m.connected([self._box(part).at(m.NEGATED) for part in parts], sign)

    def _product(self, left: ast.expr, right: ast.expr) -> Box:
        first, last = self._box(left), self._box(right)
        first = first if first.level == m.SIGNED else first.at(m.PRODUCT)
        last = last if last.level == m.OPEN else last.at(m.FACTOR)
        if first.level == m.SIGNED:
            last = last.at(m.FACTOR)  # so that nothing with a leading sign ends in a big operator
        level = min(first.level, last.level, m.PRODUCT)
        return row(first, _DOT if _is_quotient(right) or _needs_dot(first, last) else _THIN, last, level=level)

    def _storey(self, node: ast.expr) -> Box:
        """Above or below a fraction bar. Two bars of one length would not say which is the main one."""
        return self._box(node).at(m.ATOM) if _is_quotient(node) else self._box(node)

    def _power(self, base: ast.expr, exponent: Box) -> Box:
        if isinstance(base, ast.Subscript):
            return element("msubsup", self._indexed(base.value), self._indices(base.slice), exponent, level=m.FACTOR)
        if isinstance(base, ast.Name) and (parts := self.name.parts(base.id)):
            return element("msubsup", *parts, exponent, level=m.FACTOR)
        if parts := self._named_norm(base):
            return element("msubsup", *parts, exponent, level=m.FACTOR)
        return element("msup", self._box(base).at(m.ATOM), exponent, level=m.FACTOR)

    def _named_norm(self, node: ast.expr) -> list[Box]:
        """Its bars and its subscript."""
        match node:
            case ast.Call(ast.Name(name), _, _) if name in self._functions:
                return []
            case ast.Call(ast.Name("norm"), [x, kind], []):
                script = self._box(kind)
            case ast.Call(ast.Name("dual_norm"), [x, kind], []):
                script = row(self._box(kind), operator(","), leaf("mi", "\N{ASTERISK OPERATOR}", _UPRIGHT))
            case ast.Call(ast.Name("frobenius"), [x], []):
                script = leaf("mi", "F", _UPRIGHT)
            case _:
                return []
        return [fenced("‖", self._box(x), "‖"), script]

    def _indexed(self, base: ast.expr) -> Box:
        return self._box(base) if isinstance(base, ast.Name) else fenced("(", self._box(base), ")")

    def _indices(self, index: ast.expr) -> Box:
        return listed(map(self._box, index.elts if isinstance(index, ast.Tuple) else [index]))

    def _call(self, head: Box, args: list[ast.expr], keywords: list[ast.keyword]) -> Box:
        if keywords:
            raise UnknownFormError("keyword")
        return row(head, fenced("(", listed(map(self._box, args)), ")"), level=m.FACTOR)

    def _declared(self, name: str, kind: str) -> Box:
        if kind in _SETS:
            return row(self.name(name), operator("∈"), leaf("mi", _SETS[kind]))
        return row(words(f"{kind} "), self.name(name))

    def _operation(self, name: str, args: list[ast.expr], keywords: list[ast.keyword]) -> Box | None:
        match name, args, keywords:
            case "E" | "P", [x], [] | [ast.keyword("given")]:
                inside = self._box(x)
                for keyword in keywords:
                    inside = row(inside, operator("\N{DIVIDES}"), self._box(keyword.value))
                return row(leaf("mi", _MEANS[name]), fenced("[", inside, "]"), level=m.FACTOR)
            case _, _, [_, *_]:
                return None
            case _, [x], _ if name in _FENCES:
                return fenced(_FENCES[name][0], self._box(x), _FENCES[name][1])
            case "sqrt", [x], _:
                return element("msqrt", self._box(x), level=m.FACTOR)
            case "inner", [_, _], _:
                return fenced("⟨", listed(map(self._box, args)), "⟩")
            case "grad", [function, x], _:
                return self._call(row(GRADIENT, self._box(function).at(m.ATOM)), [x], [])
            case "implies", [_, _], _:
                return self._connected(operator("⟹"), args)
            case "Piecewise", _, _:
                return row(fenced("{", row(f'<mtable class="cases">{self._cases(args)}</mtable>'), "}"), level=m.FACTOR)
            case "min" | "max", [ast.Call(ast.Name(inner), first, []), *rest], _ if inner == name:
                return self._box(ast.Call(ast.Name(name), [*first, *rest], []))
            case _, [body, ast.Tuple([ast.Name(index), low, high])], _ if name in _BIG:
                start = row(self.name(index), operator("="), self._box(low))
                sign = element("munderover", leaf("mo", _BIG[name]), start, self._box(high))
                return row(sign, self._box(body).at(m.OPEN), level=m.OPEN)
            case "Min" | "Max", [body, ast.Tuple([ast.Name(index), low, high])], _:
                limits = row(self._box(low), operator("≤"), self.name(index), operator("≤"), self._box(high))
                sign = element("munder", leaf("mi", name.lower()), limits)
                return row(sign, _THIN, self._box(body).at(m.OPEN), level=m.OPEN)
            case _, [body, ast.Tuple([ast.Name(index), *scope])], _ if name in _QUANTIFIERS:
                colon = words(" at this outcome : " if name.endswith("outcome") else " : ")
                head = row(operator(_QUANTIFIERS[name], "prefix"), self._scope(index, scope), colon)
                return infix(head, "", self._box(body), m.QUANTIFIED)
        return self._of_matrices(name, args) or self._of_convex_analysis(name, args) or self._of_calculus(name, args)

    def _of_matrices(self, name: str, args: list[ast.expr]) -> Box | None:
        match name, args:
            case _, [x] if name in _SCRIPTS:
                return self._power(x, _SCRIPTS[name])
            case _, [x] if name in _ORDERS:
                return infix(self._box(x).at(m.SUM), operator(_ORDERS[name]), leaf("mn", "0"), m.RELATION)
            case "outer", [u, v]:
                return row(self._box(u).at(m.FACTOR), _THIN, self._power(v, _SCRIPTS["transpose"]), level=m.PRODUCT)
            case "identity", []:
                return leaf("mi", "\N{MATHEMATICAL BOLD CAPITAL I}")
            case "coordinate", [u, index]:
                return element("msub", fenced("[", self._box(u), "]"), self._box(index), level=m.FACTOR)
        return None

    def _of_convex_analysis(self, name: str, args: list[ast.expr]) -> Box | None:
        match name, args:
            case "member", [u, among]:
                return infix(self._box(u).at(m.SUM), operator("∈"), self._box(among).at(m.SUM), m.RELATION)
            case "subgradient", [function, u, g]:
                slopes = self._call(row(leaf("mi", "∂", _UPRIGHT), self._box(function).at(m.ATOM)), [u], [])
                return infix(self._box(g).at(m.SUM), operator("∈"), slopes, m.RELATION)
            case "project", [among, u]:
                return self._call(element("msub", leaf("mi", "Π", _UPRIGHT), self._box(among)), [u], [])
            case "prox", [function, step, u]:
                return self._call(element("msub", leaf("mi", "prox"), self._product(step, function)), [u], [])
            case "bregman", [function, *points]:
                return self._call(element("msub", leaf("mi", "D", _UPRIGHT), self._box(function)), points, [])
        return None

    def _of_calculus(self, name: str, args: list[ast.expr]) -> Box | None:
        differential = leaf("mi", "d", _UPRIGHT)
        match name, args:
            case "factorial", [n]:
                return row(self._box(n).at(m.ATOM), '<mo lspace="0" rspace="0">!</mo>', level=m.FACTOR)
            case "binomial", [n, k]:
                return fenced("(", row(f'<mfrac linethickness="0">{self._box(n)}{self._box(k)}</mfrac>'), ")")
            case "Integral", [body, ast.Tuple([ast.Name(index), low, high])]:
                sign = element("msubsup", leaf("mo", "∫"), self._box(low), self._box(high))
                return row(sign, self._box(body).at(m.PRODUCT), _THIN, differential, self.name(index), level=m.OPEN)
            case "Derivative", [body, ast.Tuple([ast.Name(index), at])]:
                sign = element("mfrac", differential, row(differential, self.name(index)))
                where = row(self.name(index), operator("="), self._box(at))
                return element("msub", fenced("[", row(sign, self._box(body).at(m.OPEN)), "]"), where, level=m.FACTOR)
            case "Sup", [body, ast.Tuple([ast.Name(index), ast.Name(kind)]), *conditions]:
                sign = element(
                    "munder", leaf("mi", "sup"), listed([self._declared(index, kind), *map(self._box, conditions)])
                )
                return row(sign, _THIN, self._box(body).at(m.OPEN), level=m.OPEN)
        return None

    def _scope(self, index: str, scope: list[ast.expr]) -> Box:
        match scope:
            case [ast.Name(kind)]:
                return self._declared(index, kind)
            case [low, ast.Name("oo")]:
                limits = row(self.name(index), operator("≥"), self._box(low))
            case [low, high]:
                limits = row(self._box(low), operator("≤"), self.name(index), operator("≤"), self._box(high))
            case _:
                raise UnknownFormError("range")
        return listed([self._declared(index, "int"), limits])

    def _cases(self, args: list[ast.expr], lead: str = "if ") -> str:
        """The rows of a table."""
        match args:
            case [ast.Tuple([yes, test]), ast.Tuple([no, ast.Name("True")])]:
                first = _CASE.format(self._box(yes), row(words(lead), self._box(test)))
                match no:
                    case ast.Call(ast.Name("Piecewise"), further, []):
                        return first + self._cases(further, "else if ")
                return first + _CASE.format(self._box(no), words("otherwise"))
        raise UnknownFormError("cases")


def _needs_dot(first: Box, last: Box) -> bool:
    """Without one, f (x + 1) and lam x would read as calls, 2 3 as one number, and |a| b |c| in two ways."""
    before, (start, tag) = first.leaves, last.leaves[0]
    has_word = any(len(text) > 1 and kind == "mi" for text, kind in (before[-1], (start, tag)))
    return has_word or tag == "mn" or start in "(|{" or ("|", "mo") in before


def _is_quotient(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)


def _number(text: str) -> Box:
    digits, _, places = text.partition("e")
    if not places:
        return leaf("mn", text)
    sign = operator(_MINUS, "prefix") if places.startswith("-") else ""
    scale = element("msup", leaf("mn", "10"), row(sign, leaf("mn", places.lstrip("-"))))
    return row(leaf("mn", digits), _DOT, scale, level=m.PRODUCT)
