"""What typeset formulas do with matrices, and with vectors coordinate by coordinate."""

from collections.abc import Sequence
from functools import reduce

from ..kernel.normal import normal
from ..kernel.sorts import INT, VECTOR
from ..kernel.terms import Term, bind, fresh, make, number
from .errors import InputError
from .operations import operation


def _coordinate(value: Term, index: Term) -> Term:
    if value.op == "vector":
        return value.args[0](index)
    if value.sort == VECTOR and value.op in ("add", "neg", "mul", "div"):
        return make(value.op, *(_coordinate(part, index) for part in value.args))
    return make("coordinate", value, index) if value.sort == VECTOR else value


def by_coordinates(op: str, *args: Term) -> Term:
    """A number among the arguments is the same at each coordinate."""
    index = fresh("i", INT)
    return bind("vector", index, operation(op, *(_coordinate(arg, index) for arg in args)))


def matrix_power(matrix: Term, exponent: Term) -> Term:
    """A half is the positive semidefinite root, and a minus sign the inverse."""
    is_negative = exponent.op == "neg" or (exponent.op == "div" and exponent.args[0].op == "neg")
    size = normal(exponent)
    if is_negative or (size.op == "number" and size.value < 0):
        return operation("inverse", matrix_power(matrix, normal(-exponent)))
    if size.op == "number" and size.value.q == 2:
        matrix, size = operation("sqrt", matrix), number(size.value.p)
    if size.sort != INT:
        raise InputError("the power of a matrix is a whole number or a half")
    return matrix if size is number(1) else operation("pow", matrix, size if size.op == "number" else exponent)


def matrix_product(factors: Sequence[tuple[str, Term]]) -> Term:
    """Of matrices, and of vectors that each have a row after them or come last."""
    words: list[Term] = []
    for shape, value in factors:
        if shape != "row":
            words.append(value)
        elif words and words[-1].sort == VECTOR:
            words[-1] = operation("outer", words[-1], value)
        else:
            raise InputError(r"a transpose must be followed by a vector, as in u^\top v, or follow one, as in u v^\top")
    return reduce(lambda left, right: operation("@", left, right), words)
