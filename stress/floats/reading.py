"""A statement as a Python function of a `World`, whose methods are its operations."""

import ast
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .values import Unclear

_OVER_OUTCOMES = {"E": 1, "P": 1, "integrable": 1, "almost_surely": 1, "uniform_on": 1, "independent": 2}
_BY_A_NAME = ("Vector", "summable")
_PLAIN: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.MatMult: "@", ast.And: "and", ast.Or: "or"}
_WORDS = {"oo": "float('inf')", "pi": "3.141592653589793", "True": "True", "False": "False"}


def _python(node: ast.expr, bound: frozenset[str]) -> str:
    def read(*parts: ast.expr) -> str:
        return ", ".join(_python(part, bound) for part in parts)

    def binder(word: str, body: ast.expr, name: str, *rest: ast.expr) -> str:
        return f"_.call({word!r}, lambda {name}: {_python(body, bound | {name})}, {read(*rest)})"

    match node:
        case ast.Constant(value):
            return repr(value)
        case ast.Name(name):
            return name if name in bound else _WORDS.get(name, f"_.value({name!r})")
        case ast.Subscript(ast.Name(name), index):
            return f"_.value({name!r}, {read(index)})"
        case ast.Subscript(vector, index):
            return f"_.call('coordinate', {read(vector, index)})"
        case ast.BinOp(left, ast.Div() | ast.Pow() as sign, right):
            return f"_.call({type(sign).__name__!r}, {read(left, right)})"
        case ast.BinOp(left, sign, right):
            return f"({read(left)} {_PLAIN[type(sign)]} {read(right)})"
        case ast.UnaryOp(prefix, operand):
            return f"({'not ' if isinstance(prefix, ast.Not) else '-'}{read(operand)})"
        case ast.BoolOp(connective, parts):
            return f"({f' {_PLAIN[type(connective)]} '.join(map(read, parts))})"
        case ast.Compare(first, signs, rest):
            links = zip(signs, [first, *rest], rest, strict=False)
            return f"({' and '.join(f'_.compare({type(sign).__name__!r}, {read(x, y)})' for sign, x, y in links)})"
        case ast.Call(ast.Name("tends_to")):  # no finite sample says anything of a limit
            raise Unclear
        case ast.Call(ast.Name("implies"), [premise, conclusion]):
            return f"(not {read(premise)} or {read(conclusion)})"
        case ast.Call(ast.Name("Piecewise"), [ast.Tuple([yes, test]), ast.Tuple([no, _])]):
            return f"({read(yes)} if {read(test)} else {read(no)})"
        case ast.Call(ast.Name(word), [body, ast.Tuple([ast.Name(name), low, high])]):
            return binder(f"{word} over", body, name, low, high)
        case ast.Call(ast.Name(word), [body, ast.Name(name)]) if word in _BY_A_NAME:
            return binder(word, body, name)
        case ast.Call(ast.Name(word), arguments, []):
            count = _OVER_OUTCOMES.get(word, 0)
            return f"_.call({word!r}, {', '.join('lambda: ' * (i < count) + read(x) for i, x in enumerate(arguments))})"
        case ast.Call(head, [argument], []):
            return f"{read(head)}({read(argument)})"
    raise Unclear


@lru_cache(maxsize=1000)
def compiled(text: str, parameter: str = "_unused") -> Callable[..., Any]:
    """Only for text that the run itself has generated, or that proofcheck has written about it."""
    body = _python(ast.parse(text, mode="eval").body, frozenset([parameter]))
    function: Callable[..., Any] = eval(f"lambda _, {parameter}=None: {body}")
    return function
