"""The stock lemmas as `Claim`s, whose givens and conclusion are sympy expressions like those of a user's own."""

import ast
from typing import Any

import sympy

from ..language import vocabulary
from ..language.claim import Claim
from .source import Source, sources

_DECLARE = {
    "real": vocabulary.real,
    "int": vocabulary.integer,
    "vector": vocabulary.vector,
    "function": vocabulary.function,
    "seq": vocabulary.sequence,
    "vector_seq": vocabulary.vector_sequence,
    "random": vocabulary.random_variable,
    "random_vector": vocabulary.random_vector,
}
_WORDS = vars(vocabulary) | {"Sum": sympy.Sum, "log": sympy.log, "sqrt": sympy.sqrt, "abs": sympy.Abs}


def _expression(node: ast.expr, names: dict[str, Any]) -> Any:
    """The notation is Python, but for `and` and `==`. Only the package's own text is run."""
    match node:
        case ast.BoolOp(ast.And(), parts):
            return vocabulary.all_of(*(_expression(part, names) for part in parts))
        case ast.Compare(left, [ast.Eq()], [right]):
            return sympy.Eq(_expression(left, names), _expression(right, names))
    return eval(ast.unparse(node), names)


def _claim(row: Source) -> Claim:
    """A claim takes the means in its conclusion to be finite, so it needs none of the row's givens that say so."""
    names = _WORDS | {name: _DECLARE[row.let.get(name, "real")](name) for name in (*row.variables, *row.let)}

    def read(text: str) -> Any:
        return _expression(ast.parse(text, mode="eval").body, names)

    for head, text in row.keys.get("define", {}).items():
        name, _, index = head.removesuffix("]").partition("[")
        names[name] = vocabulary.define(name, read(text), names[index])
    given = [read(text) for text in row.keys.get("given", ()) if not text.startswith("integrable(")]
    return Claim(row.name, given=given, show=read(row.keys["show"]))


STOCK = {row.name: _claim(row) for row in sources("*_stock.toml")}
