"""Formulas that we can read, but whose kernel terms would say something else."""

import re

from ..language.errors import InputError
from ..language.syntax import Syntax, name
from .forms import is_mean
from .kinds import MATRIX, NUMBER, VECTOR, Kinds, occurrences, operands, symbols
from .roles import Roles

_LAW = re.compile(r"E ?_\W*[PQ](?:bb|cal)?\W*$")
_F = name("F")


class OutOfReach(InputError):
    pass


def _is_law(field: Syntax) -> bool:
    """As the subscript of E_Q is."""
    return _LAW.match(field.text) is not None or [x.text for x in field.args] in (["P"], ["Q"])


def _is_primed_vector(factor: Syntax, kinds: Kinds) -> bool:
    """As in x'y and (x - z)'y, which would be read as multiples of y."""
    if not factor.text.endswith("prime") or kinds.of(factor) != NUMBER:
        return False
    inside = factor.args if factor.op == "unknown" else [name(factor.text.removesuffix("prime"), *factor.args)]
    return any(kinds.of(x) in (VECTOR, MATRIX) for x in inside)


def obstacle(syntax: Syntax, kinds: Kinds, roles: Roles) -> str | None:
    nonlinear = {symbol[0] for symbol in roles.operators} - {symbol[0] for symbol in roles.linear | roles.matrices}
    factors = [factor for node in syntax.walk() if node.op == "product" for factor in node.args[:-1]]
    if any(x.text in nonlinear and kinds.of(x) == MATRIX for factor in factors for x in operands(factor)):
        return "it applies an operator that need not be linear"
    if any(_is_primed_vector(x, kinds) for x in factors):
        return "its prime may be a transpose"
    named = (x for x in occurrences(syntax) if x.op == "name" and (x.text, len(x.args), False) in roles.matrices)
    if any(kinds.of(x) not in (MATRIX, VECTOR) for x in named):
        return "it uses a matrix or a vector where a number would stand"
    frobenius = (node.args[0] for node in syntax.walk() if (node.op, node.text) == ("norm", "F"))
    has_matrix_f = ("F", 0, False) in roles.matrices or kinds.of(_F) == MATRIX
    if has_matrix_f and any(kinds.of(x) != MATRIX for x in frobenius):
        return "its norm may be weighted by the matrix F"
    if roles.has_complex_numbers and any(node.text == "inner" for node in syntax.walk()):
        return "its inner product may be complex"
    means = [node for node in syntax.walk() if is_mean(node)]
    fields = {mean.args[1] for mean in means if mean.args[1:]}
    has_other_law = any(symbols(x) & roles.events or _is_law(x.args[0]) for x in fields if x.args)
    if has_other_law and len({mean.args[1:] for mean in means}) > 1:
        return "it has means under several laws"
    return None
