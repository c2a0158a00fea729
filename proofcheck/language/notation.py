"""The plain-text notation. Text is parsed, never run, and nothing in it is simplified."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from inspect import signature
from types import UnionType
from typing import TYPE_CHECKING

from flint import fmpq

from ..kernel.printing import KINDS, kind
from ..kernel.sorts import FUNCTION, INT, REAL, VECTOR, Sort
from ..kernel.terms import FALSE, PI, TRUE, Term, fresh, number, subterms, variable
from . import operations as ops
from .definitions import Definition, Head, read_head
from .errors import InputError, located, suggestion
from .operations import ASYMPTOTICS, FUNCTIONS, RELATIONS, operation
from .tokens import spelled, syntax_tree

MAX_STATEMENTS = 5_000  # definitions, givens and steps in one claim
MAX_WRITTEN = 5_000_000  # characters in all of them, with definitions written out

if TYPE_CHECKING:
    from .latex.translator import Translator

_CONSTANTS = {"pi": PI, "True": TRUE, "False": FALSE}
_BINDERS = {"Sum": "sum", "Product": "product", "forall": "forall", "exists": "exists"}
_BINDERS |= {"Min": "minimum", "min": "minimum", "Max": "maximum", "max": "maximum"}
_SYNONYMS = {"Abs": "abs", "Min": "min", "Max": "max", "ln": "log", "ceil": "ceiling"}
_SIGNS = {ast.LtE: "<=", ast.Lt: "<", ast.GtE: ">=", ast.Gt: ">", ast.Eq: "==", ast.NotEq: "!="}
_KINDS = KINDS | {"filtration": KINDS["field_seq"]}
_RESERVED = frozenset({*_CONSTANTS, "oo", "and", "or", "not"})


def _sort(name: object) -> Sort:
    if not isinstance(name, str) or name not in _KINDS:
        raise InputError(f"{name!r} is not a kind" + (suggestion(str(name), _KINDS) or f"; use {', '.join(_KINDS)}"))
    return _KINDS[name]


def _called(name: str, function: Callable[..., Term], *args: Term, **keywords: Term) -> Term:
    try:
        signature(function).bind(*args, **keywords)
    except TypeError:
        raise InputError(f"`{name}` cannot take {len(args) + len(keywords)} argument(s) in this form") from None
    return function(*args, **keywords)


class Reader:
    """Reads the statements of one claim, which share its declarations."""

    def __init__(self, let: Mapping[str, object], texts: Iterable[str] = ()) -> None:
        self._texts = tuple(texts)  # all that the claim says: its LaTeX follows the spelling of names in the rest
        self._kinds = {spelled(name): declared for name, declared in let.items()}
        self.declared = {name: _sort(declared) for name, declared in self._kinds.items()}
        if len(self.declared) < len(let):
            raise InputError("a name is declared twice, in two spellings")
        for name in self.declared:
            if name in _RESERVED or not name.isidentifier():
                raise InputError(f"{name!r} cannot be the name of a variable")
        self.implied = tuple(  # the givens that declarations make
            ops.is_filtration(variable(spelled(name), _sort(declared)))
            for name, declared in let.items()
            if declared == "filtration"
        )
        self._indices = {spelled(name): 1 for name, declared in let.items() if declared == "filtration"}
        self._bound: dict[str, Term] = {}
        self._leaves: dict[str, str | fmpq] = {}
        self._defined: dict[str, Definition] = {}
        self._translators: dict[tuple[object, ...], Translator] = {}  # one for each scope
        self._mentioned: dict[str, Head] = {}  # the variables in definitions, each with the first that has it
        self._count = self._length = 0  # of what has been read

    def _from_latex(self, text: str) -> str:
        from .latex.translator import Translator  # most claims never need its parser

        kinds = {name: str(declared) for name, declared in self._kinds.items()}
        kinds |= {name: definition.kind for name, definition in self._defined.items()}
        kinds |= {name: kind(parameter.sort) for name, parameter in self._bound.items()}
        if (key := (*self._defined, *self._bound.values())) not in self._translators:
            self._translators[key] = Translator(kinds, self._texts, self._bound, self._with_kinds)
        return self._translators[key].plain(text)

    @property
    def products(self) -> list[str]:
        """The names that look applied in LaTeX, as in W(x), and were read as factors."""
        return sorted({name for translator in self._translators.values() for name in translator.products})

    def _with_kinds(self, text: str, bound: Mapping[str, str]) -> Term:
        return self.scoped(text, {name: _sort(declared) for name, declared in bound.items()})[1]

    def scoped(self, text: str, sorts: Mapping[str, Sort]) -> tuple[tuple[Term, ...], Term]:
        """New variables for some names, and the term in which they are bound."""
        outer, bound = self._bound, {name: fresh(name, sort) for name, sort in sorts.items()}
        self._bound = outer | bound
        try:
            return tuple(bound.values()), self.term(text)
        finally:
            self._bound = outer

    def by_name(self) -> "Reader":
        """A reader that leaves definitions as their names, for printing."""
        reader = copy(self)
        reader._defined = {name: definition.unexpanded() for name, definition in self._defined.items()}
        reader._translators = {}
        return reader

    def define(self, left: str, right: str) -> Definition:
        """Let a name stand for an expression in all that is read later."""
        head = read_head(left)
        if {head.name, *head.parameters} & _RESERVED or head.name in self.declared or head.name in self._defined:
            raise InputError("this name is already taken; a defined name needs no entry in `let`")
        if head.arguments and head.name in (*FUNCTIONS, *_SYNONYMS, *_BINDERS, *ASYMPTOTICS):
            raise InputError(f"`{head.name}` is a built-in function")
        sorts = {name: INT if name in head.indices else self.declared.get(name, REAL) for name in head.parameters}
        if not set(sorts.values()) <= {INT, REAL, VECTOR}:
            raise InputError("a parameter is an integer, a real number or a vector")
        parameters, body = self.scoped(right, sorts)
        self._defined[head.name] = definition = Definition(head, parameters, self._counted(ops.within_limits(body)))
        for name in definition.names:
            self._mentioned.setdefault(name, head)
        if user := self._mentioned.get(head.name):
            raise InputError(f"{user} uses `{head.name}`, but a definition can only use earlier ones")
        return definition

    def _counted(self, term: Term) -> Term:
        self._count, self._length = self._count + 1, self._length + _length(term)
        if self._count > MAX_STATEMENTS:
            raise InputError(f"a claim is limited to {MAX_STATEMENTS:,} definitions, givens and steps")
        if self._length > MAX_WRITTEN:
            raise InputError(f"written out, this claim has more than {MAX_WRITTEN:,} characters")
        return term

    def _applied(self, name: str, indices: Sequence[Term] = (), arguments: Sequence[Term] = ()) -> Term:
        definition = self._defined[name]
        for captured in sorted(definition.names & self._bound.keys()):
            fix = f"make it a parameter, as in {name}[{captured}], or rename one"
            raise InputError(f"`{name}` mentions `{captured}`, which is bound here; {fix}")
        return definition.at(indices, arguments)

    def _is_defined(self, name: str) -> bool:
        return name in self._defined and name not in self._bound

    def term(self, text: str) -> Term:
        with located(None):
            tree, self._leaves = syntax_tree(self._from_latex(text) if text.lstrip().startswith("$") else text)
            return self._read(tree)

    def statement(self, text: str) -> Term:
        return self._counted(ops.whole_statement(self.term(text)))

    def _name(self, node: ast.expr) -> str | None:
        leaf = self._leaves[node.id] if isinstance(node, ast.Name) else None
        return leaf if isinstance(leaf, str) else None

    def _read(self, node: ast.expr) -> Term:
        match node:
            case ast.Name(identifier):
                leaf = self._leaves[identifier]
                return self._variable(leaf) if isinstance(leaf, str) else number(leaf)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                links = _chain(node, ast.Add | ast.Sub)
                parts = [(isinstance(sign, ast.Sub), self._read(part)) for sign, part in links]
                return operation("add", *(operation("neg", part) if minus else part for minus, part in parts))
            case ast.BinOp(op=ast.Mult()):
                return operation("mul", *(self._read(part) for _, part in _chain(node, ast.Mult)))
            case ast.BinOp(left, ast.Div(), right):
                top, bottom = self._read(left), self._read(right)
                fraction = all(part.op == "number" and part.sort == INT for part in (top, bottom)) and bottom.value != 0
                return number(top.value / bottom.value) if fraction else operation("div", top, bottom)
            case ast.BinOp(left, ast.Pow(), right):
                return operation("pow", self._read(left), self._read(right))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                value = self._read(operand)
                negative = number(-value.value) if value.op == "number" else operation("neg", value)
                return negative if isinstance(sign, ast.USub) else value
            case ast.UnaryOp(ast.Not(), operand):
                return operation("not", self._read(operand))
            case ast.BoolOp(connective, parts):
                return operation("and" if isinstance(connective, ast.And) else "or", *map(self._read, parts))
            case ast.Compare(first, signs, rest):
                sides = [self._read(side) for side in (first, *rest)]
                tests = [RELATIONS[_SIGNS[type(sign)]](*sides[i : i + 2]) for i, sign in enumerate(signs)]
                return operation("and", *tests) if len(tests) > 1 else tests[0]
            case ast.Subscript(base, index):
                return self._indexed(base, _listed(index))
            case ast.Call(ast.Subscript(base, index), args, []):
                return self._indexed_call(base, _listed(index), [self._read(arg) for arg in args])
            case ast.Call(function, args, keywords):
                return self._call(self._name(function), args, keywords)
            case ast.Tuple():
                raise InputError("a comma is out of place; join statements with `and`, and write decimals with a point")
        raise InputError("this is not in the notation; group with ( ), and use [ ] only to index a sequence")

    def _variable(self, name: str) -> Term:
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if self._is_defined(name):
            return self._applied(name)
        if name == "oo":
            raise InputError("`oo` can only end the range of a forall")
        if name == "e" and name not in self.declared and name not in self._bound:
            raise InputError("`e` is ambiguous: write exp(1) for Euler's number, or declare e in `let`")
        found = self._bound.get(name) or variable(name, self.declared.get(name, "real"))
        if ops.is_sequence(found.sort):
            raise InputError(f"`{name}` is a sequence and needs an index, as in {name}[t]")
        return ops.at_outcome(found)

    def _indexed(self, base: ast.expr, nodes: list[ast.expr]) -> Term:
        name, indices = self._name(base), [self._read(node) for node in nodes]
        if name is None:
            return _called("coordinate", FUNCTIONS["coordinate"], self._read(base), *indices)
        if self._is_defined(name):
            return self._applied(name, indices)
        sort = self._bound[name].sort if name in self._bound else self.declared.get(name)
        if sort is None and name in ("uniform", "history"):
            return _called(name, FUNCTIONS[name], *indices)
        if sort is None or not ops.is_sequence(sort):
            fix = f'declare it in `let`, as {name} = "seq" or "vector_seq"'
            if name in ("E", "P") or sort == "vector":
                fix = f"write coordinate({name}, i), or {fix}" if sort == "vector" else f"write {name}(...)"
            raise InputError(f"`{name}` has an index but is not a sequence; {fix}")
        expected = 1 if name in self._bound else self._indices.setdefault(name, len(indices) or 1)
        if len(indices) != expected:
            raise InputError(f"`{name}` has {len(indices)} indices here and {expected} elsewhere")
        return ops.cell(self._bound.get(name) or variable(name, ops.with_indices(sort, expected)), *indices)

    def _indexed_call(self, base: ast.expr, nodes: list[ast.expr], arguments: list[Term]) -> Term:
        if (name := self._name(base)) and self._is_defined(name):
            return self._applied(name, [self._read(node) for node in nodes], arguments)
        if (function := self._indexed(base, nodes)).sort != FUNCTION:
            raise InputError("an operator such as * is missing before a bracket")
        return operation("value", function, *arguments)

    def _call(self, name: str | None, args: list[ast.expr], keywords: list[ast.keyword]) -> Term:
        if name is None:
            raise InputError("an operator such as * is missing before a bracket")
        if keywords and (name not in ("E", "P") or len(keywords) > 1 or keywords[0].arg is None):
            raise InputError("only E and P take `given=`, once")
        if self._is_defined(name) and name not in FUNCTIONS:
            return self._applied(name, (), [self._read(arg) for arg in args])
        sort = self._bound[name].sort if name in self._bound else self.declared.get(name)
        if sort == FUNCTION and not keywords:
            return operation("value", self._variable(name), *map(self._read, args))
        operator = _SYNONYMS.get(name, name) if sort is None else name
        has_range = name in _BINDERS and any(isinstance(arg, ast.Tuple) for arg in args)
        if operator in FUNCTIONS and not has_range:
            given = {"given": self._read(keywords[0].value)} if keywords else {}
            return _called(name, FUNCTIONS[operator], *map(self._read, args), **given)
        if name in _BINDERS:
            return self._binder(name, args)
        if name in ASYMPTOTICS and len(args) >= 2:
            index, parts = self._binding(args[1], INT, [args[0], *args[2:]])
            return _called(name, ASYMPTOTICS[name], index, *parts)
        if name == "Piecewise":
            pairs = [arg.elts for arg in args if isinstance(arg, ast.Tuple) and len(arg.elts) == 2]
            if len(pairs) < len(args):
                raise InputError("write Piecewise((value, condition), ..., (value, True))")
            return ops.piecewise(*((self._read(value), self._read(condition)) for value, condition in pairs))
        if sort is not None:
            fix = f"index it as {name}[...]" if ops.is_sequence(sort) else f"write {name}*(...) for a product"
            raise InputError(f"`{name}` is declared {kind(sort)}, so it cannot be called; {fix}")
        close = suggestion(name, [*FUNCTIONS, *_BINDERS, *ASYMPTOTICS]) if len(name) > 2 else ""
        fix = close or f'; write {name}*(...) for a product, or declare it in `let`, as {name} = "function"'
        raise InputError(f"`{name}` is not a known function{fix}")

    def _binding(self, node: ast.expr, sort: Sort, scope: list[ast.expr]) -> tuple[Term, list[Term]]:
        """A new variable for the name at `node`, and the terms in which it is bound."""
        name = self._name(node)
        if name is None or name in _RESERVED:
            raise InputError("a bound variable must be a plain name")
        outer, bound = self._bound, fresh(name, sort)
        self._bound = outer | {name: bound}
        try:
            return bound, [self._read(part) for part in scope]
        finally:
            self._bound = outer

    def _binder(self, name: str, args: list[ast.expr]) -> Term:
        op = _BINDERS[name]
        match args:
            case [body, *inner, ast.Tuple([index, low, high])] if all(isinstance(x, ast.Tuple) for x in inner):
                self._leaves[name] = name
                scope = ast.Call(ast.Name(name), [body, *inner], []) if inner else body  # the first range is innermost
                bound, [inside] = self._binding(index, INT, [scope])
                end = None if self._name(high) == "oo" else self._read(high)
                return ops.over_range(op, bound, inside, self._read(low), end)
            case [body, ast.Tuple([index, declared])] if op == name:
                return self._quantified(op, index, self._name(declared), body)
            case [body, ast.Name() as index] if op == name:
                if (known := self._kinds.get(self._name(index) or "")) is None:
                    raise InputError(f"say what {name} ranges over: {name}(p, (t, 1, T)) or {name}(p, (x, real))")
                return self._quantified(op, index, known, body)
        raise InputError(f"write {name}(..., (t, 1, T)), with a name and both bounds")

    def _quantified(self, op: str, index: ast.expr, declared: object, body: ast.expr) -> Term:
        bound, [inside] = self._binding(index, _sort(declared), [body])
        return ops.quantified(op, bound, inside, [ops.is_filtration(bound)] if declared == "filtration" else [])


def _length(term: Term) -> int:
    """Roughly how many characters a term has when it is written out."""
    lengths: dict[Term, int] = {}
    for part in subterms(term):
        own = part.value.height_bits() // 3 if part.op == "number" else len(str(part.value[0])) if part.value else 0
        lengths[part] = 1 + own + sum(lengths[arg] for arg in part.args)
    return lengths[term]


def _listed(index: ast.expr) -> list[ast.expr]:
    return index.elts if isinstance(index, ast.Tuple) else [index]


def _chain(node: ast.expr, signs: type | UnionType) -> list[tuple[ast.operator | None, ast.expr]]:
    """The operands of a + b - c + ..., each with the sign before it, without recursion down the left side."""
    links: list[tuple[ast.operator | None, ast.expr]] = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, signs):
        links.append((node.op, node.right))
        node = node.left
    return [(None, node), *reversed(links)]


def parse(text: str, let: Mapping[str, str] | None = None) -> Term:
    """A statement or an expression. `let` gives the kind of each name that is not a real number."""
    return Reader(let or {}).term(text)
