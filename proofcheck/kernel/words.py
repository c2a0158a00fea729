"""The laws by which the normal form multiplies matrices. None has a side condition.

Products do not commute, so a word such as A @ (B @ C), or A @ (B @ u), is one atom. It is bracketed to the right, and
its letters are no products, no outer products and not the identity. `normal` expands the operations in `MULTILINEAR`
in each argument, and asks here for what each makes of atoms.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from .terms import DIMENSION, Term, make

MULTILINEAR = frozenset({"matrix_matrix", "matrix_vector", "transpose", "outer", "diag", "trace"})

image, compose, transpose, outer = (
    partial(make, op) for op in ("matrix_vector", "matrix_matrix", "transpose", "outer")
)


def letters(word: Term) -> list[Term]:
    """Of a matrix atom, from left to right."""
    if word.op == "matrix_matrix":
        return [word.args[0], *letters(word.args[1])]
    return [] if word.op == "identity" else [word]


def product(factors: Sequence[Term]) -> Term:
    return (
        reduce(lambda word, M: compose(M, word), reversed(factors[:-1]), factors[-1]) if factors else make("identity")
    )


def _least_rotation(word: Term, normal: Callable[[Term], Term]) -> Term:
    """Among the words that have the same trace, by turning and by transposing."""
    readings = letters(word), letters(normal(transpose(word)))
    turned = (product(each[i:] + each[:i]) for each in readings for i in range(len(each)))
    return min(turned, key=lambda other: (other.size, other.order))


def by_law(term: Term, normal: Callable[[Term], Term]) -> Term:
    """An equal term that is nearer to the normal form, or else the term itself. Its arguments are normal atoms."""
    M, last = term.args[0], term.args[-1]
    match term.op, M.op, M.args:
        case "matrix_matrix" | "matrix_vector", "identity", _:
            return last
        case "matrix_matrix" | "matrix_vector", "matrix_matrix", (first, rest):
            return make(term.op, first, make(term.op, rest, last))
        case "matrix_vector", "outer", (u, v):
            return make("inner", v, last) * u
        case "matrix_matrix", _, _ if last.op in ("identity", "outer"):
            return outer(image(M, last.args[0]), last.args[1]) if last.args else M
        case "matrix_matrix", "outer", (u, v):
            return outer(u, image(transpose(last), v))
        case "transpose", "identity" | "diag" | "matrix_root", _:
            return M
        case "transpose", "transpose", (inside,):
            return inside
        case "transpose", "outer", (u, v):
            return outer(v, u)
        case "transpose", "matrix_matrix", (first, rest):
            return compose(transpose(rest), transpose(first))
        case "transpose", "matrix_inverse" | "matrix_power", (inside, *exponent):
            return make(M.op, transpose(inside), *exponent)
        case "transpose" | "trace", "sum", (body, low, high):
            return make("sum", Term("lambda", (make(term.op, body.args[0]),), body.value), low, high)
        case "trace", "identity", _:
            return DIMENSION
        case "trace", "outer", (u, v):
            return make("inner", u, v)
        case "trace", _, _:
            return make("trace", _least_rotation(M, normal))
    return term
