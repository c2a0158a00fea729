"""The plain-text notation, read into the syntax tree. Text is parsed, never run, and nothing in it is simplified."""

import ast
from collections.abc import Collection, Mapping
from types import UnionType

from .binders import BINDING
from .errors import InputError
from .operations import ASYMPTOTICS, BY_NAME, CONSTANTS, FUNCTIONS
from .syntax import Syntax, form, function, joined, name, number
from .tokens import syntax_tree

RESERVED = frozenset({*CONSTANTS, "oo", "and", "or", "not"})

_BINDERS = {"Sum": "sum", "Product": "product", "forall": "forall", "exists": "exists"}
_BINDERS |= {"Min": "minimum", "min": "minimum", "Max": "maximum", "max": "maximum"}
_SYNONYMS = {"Abs": "abs", "Min": "min", "Max": "max", "ln": "log", "ceil": "ceiling"}
_SIGNS = {ast.LtE: "<=", ast.Lt: "<", ast.GtE: ">=", ast.Gt: ">", ast.Eq: "==", ast.NotEq: "!="}
CALLED_KINDS = ("function", "convex_function", "operator", "real_function")
_MISSING_OPERATOR = "an operator such as * is missing before a bracket"

BUILT_IN = frozenset({*FUNCTIONS, *_SYNONYMS, *_BINDERS, *ASYMPTOTICS})


def read_plain(text: str, kinds: Mapping[str, str], defined: Collection[str]) -> Syntax:
    """A name that has a kind is the user's, even if a built-in function has it too."""
    tree, leaves = syntax_tree(text)
    return _Plain({key: str(leaf) for key, leaf in leaves.items()}, dict(kinds), defined).read(tree)


class _Plain:
    def __init__(self, leaves: dict[str, str], kinds: dict[str, str], defined: Collection[str]) -> None:
        self._leaves, self._kinds, self._defined = leaves, kinds, defined

    def _name(self, node: ast.expr) -> str | None:
        leaf = self._leaves[node.id] if isinstance(node, ast.Name) else "0"
        return None if leaf[0].isdigit() else leaf

    def read(self, node: ast.expr) -> Syntax:
        match node:
            case ast.Name(identifier):
                if (leaf := self._name(node)) == "oo":
                    raise InputError("`oo` can only end a range, or be the order of a norm")
                return number(self._leaves[identifier]) if not leaf else (function if leaf in CONSTANTS else name)(leaf)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                parts = [(isinstance(sign, ast.Sub), self.read(part)) for sign, part in _run(node, ast.Add | ast.Sub)]
                return form("add", *(form("neg", part) if minus else part for minus, part in parts))
            case ast.BinOp(op=ast.Mult()):
                return form("mul", *(self.read(part) for _, part in _run(node, ast.Mult)))
            case ast.BinOp(left, ast.Div() | ast.Pow() as sign, right):
                return form("div" if isinstance(sign, ast.Div) else "pow", self.read(left), self.read(right))
            case ast.BinOp(left, ast.MatMult(), right):
                return form("@", self.read(left), self.read(right))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return form("neg", self.read(operand)) if isinstance(sign, ast.USub) else self.read(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return form("not", self.read(operand))
            case ast.BoolOp(connective, parts):
                return form("and" if isinstance(connective, ast.And) else "or", *map(self.read, parts))
            case ast.Compare(first, signs, rest):
                sides = [self.read(side) for side in (first, *rest)]
                return joined("and", [form(_SIGNS[type(sign)], *sides[i : i + 2]) for i, sign in enumerate(signs)])
            case ast.Subscript(base, index):
                return self._indexed(base, [*map(self.read, index.elts if isinstance(index, ast.Tuple) else [index])])
            case ast.Call(ast.Subscript() as head, args, []):
                if (cell := self.read(head)).op != "name":
                    raise InputError(_MISSING_OPERATOR)
                return form("call", cell, *map(self.read, args))
            case ast.Call(head, args, keywords):
                return self._call(self._name(head), args, keywords)
            case ast.Tuple():
                raise InputError("a comma is out of place; join statements with `and`, and write decimals with a point")
        raise InputError("this is not in the notation; group with ( ), and use [ ] only to index a sequence")

    def _indexed(self, base: ast.expr, indices: list[Syntax]) -> Syntax:
        if (word := self._name(base)) is None:
            return function("coordinate", self.read(base), *indices)
        if not indices:
            raise InputError(f"`{word}` has no index in its brackets")
        is_built_in = word in ("uniform", "history") and word not in self._kinds and word not in self._defined
        return (function if is_built_in else name)(word, *indices)

    def _call(self, word: str | None, args: list[ast.expr], keywords: list[ast.keyword]) -> Syntax:
        if word is None:
            raise InputError(_MISSING_OPERATOR)
        if keywords and (word not in ("E", "P") or len(keywords) > 1 or keywords[0].arg is None):
            raise InputError("only E and P take `given=`, once")
        is_own = (word in self._defined and word not in FUNCTIONS) or self._kinds.get(word) in CALLED_KINDS
        if is_own and not keywords:
            return form("call", name(word), *map(self.read, args))
        if word == "norm" and len(args) == 2 and self._name(args[1]) == "oo":
            return function("norm_oo", self.read(args[0]))
        operator = word if word in self._kinds else _SYNONYMS.get(word, word)
        if operator in FUNCTIONS and not (word in _BINDERS and any(isinstance(arg, ast.Tuple) for arg in args)):
            if word in ("E", "P") and len(args) != 1:
                raise InputError(f"`{word}` cannot take {len(args) + len(keywords)} argument(s) in this form")
            return function(operator, *map(self.read, [*args, *(keyword.value for keyword in keywords)]))
        if word in BY_NAME and word not in self._kinds:
            return function(word, *map(self.read, args))
        if word in BINDING and word not in self._kinds:
            return self._over_a_scope(word, args)
        if word in _BINDERS:
            return self._binder(word, args)
        if word in ASYMPTOTICS and len(args) >= 2:
            return form("asymptotic", *self._binding(args[1], "int", [args[0], *args[2:]]), text=word)
        if word == "Piecewise":
            pairs = [arg.elts for arg in args if isinstance(arg, ast.Tuple) and len(arg.elts) == 2]
            if len(pairs) < len(args):
                raise InputError("write Piecewise((value, condition), ..., (value, True))")
            return form("piecewise", *(self.read(part) for pair in pairs for part in pair))
        return form("call", name(word), *(self.read(arg) for arg in args if not isinstance(arg, ast.Tuple)))

    def _binding(self, node: ast.expr, kind: str, scope: list[ast.expr]) -> list[Syntax]:
        """The name at `node`, and the parts in which it is bound."""
        if (word := self._name(node)) is None or word in RESERVED:
            raise InputError("a bound variable must be a plain name")
        inside = _Plain(self._leaves, self._kinds | {word: kind}, self._defined)
        return [name(word), *map(inside.read, scope)]

    def _over_a_scope(self, word: str, args: list[ast.expr]) -> Syntax:
        """After the body comes a name, or a tuple that starts with one. It is bound in any later argument too."""
        binding = BINDING[word]
        if len(args) < 2:
            raise InputError(f"write {binding.usage}")
        body, scope, *conditions = args
        index, *limits = scope.elts if isinstance(scope, ast.Tuple) and scope.elts else [scope]
        kind = binding.kind
        if binding.takes_kind and len(limits) == 1 and self._name(limits[0]) in ("int", "real", "vector"):
            kind = str(self._name(limits.pop()))
        if not limits and word.lower().endswith("derivative"):  # at the value that the name has outside
            limits = [index]
        ends = [name("oo") if self._name(limit) == "oo" else self.read(limit) for limit in limits]
        bound, *inside = self._binding(index, kind, [body, *conditions])
        return form("binder", bound, name(kind), form("all", *inside), *ends, text=word)

    def _binder(self, word: str, args: list[ast.expr]) -> Syntax:
        op = _BINDERS[word]
        match args:
            case [body, *inner, ast.Tuple([index, low, high])] if all(isinstance(x, ast.Tuple) for x in inner):
                self._leaves[word] = word
                scope = ast.Call(ast.Name(word), [body, *inner], []) if inner else body  # the first range is innermost
                ends = [low] if self._name(high) == "oo" else [low, high]
                return form("range", *self._binding(index, "int", [scope]), *map(self.read, ends), text=op)
            case [body, ast.Tuple([index, declared])] if op == word:
                kind = self._name(declared) or "None"
            case [body, ast.Name() as index] if op == word:
                if not (kind := self._kinds.get(self._name(index) or "", "")):
                    raise InputError(f"say what {word} ranges over: {word}(p, (t, 1, T)) or {word}(p, (x, real))")
            case _:
                raise InputError(f"write {word}(..., (t, 1, T)), with a name and both bounds")
        return form("quantifier", *self._binding(index, kind, [body]), name(kind), text=op)


def _run(node: ast.expr, signs: type | UnionType) -> list[tuple[ast.operator | None, ast.expr]]:
    """The operands of a + b - c + ..., each with the sign before it, without recursion down the left side."""
    links: list[tuple[ast.operator | None, ast.expr]] = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, signs):
        links.append((node.op, node.right))
        node = node.left
    return [(None, node), *reversed(links)]
