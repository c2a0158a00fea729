"""Products of matrices, read as multiplied out. The kernel sees each product of two factors as an unknown vector."""

from collections.abc import Callable

from ..kernel.sorts import VECTOR
from ..kernel.terms import ORIGIN, Term, bind, fresh, make, variable

MAX_SIZE = 300  # of a product that is multiplied out

TIMES = variable("times", (VECTOR, (VECTOR, VECTOR)))
# A row is the transpose of a vector.
INVERSE, TRANSPOSE, ROW = (variable(name, (VECTOR, VECTOR)) for name in ("inverse", "transpose", "row"))
IDENTITY = variable("identity", VECTOR)


def _linear(term: Term, atom: Callable[[Term], Term]) -> Term:
    """A linear map, from what it does to the terms that are no sums or multiples."""
    match term.op, term.args:
        case "origin", _:
            return ORIGIN
        case "add" | "neg" | "mul" | "div", parts:
            return make(term.op, *(_linear(part, atom) if part.sort == VECTOR else part for part in parts))
        case "sum", (body, low, high):
            index = fresh(*body.value)
            return bind("sum", index, _linear(body(index), atom), low, high)
    return atom(term)


def factors(term: Term) -> tuple[Term, Term] | None:
    is_product = term.op == "apply" and term.args[0].op == "apply" and term.args[0].args[0] is TIMES
    return (term.args[0].args[1], term.args[1]) if is_product else None


def _operand(term: Term, operation: Term) -> Term | None:
    return term.args[1] if term.op == "apply" and term.args[0] is operation else None


def times(left: Term, right: Term) -> Term:
    if left.size * right.size > MAX_SIZE**2:
        return TIMES(left, right)
    return _linear(left, lambda first: _linear(right, lambda second: _times(first, second)))


def _times(left: Term, right: Term) -> Term:
    """Grouped from the right."""
    if IDENTITY in (left, right):
        return right if left is IDENTITY else left
    if pair := factors(left):
        return times(pair[0], _times(pair[1], right))
    first, rest = factors(right) or (right, IDENTITY)
    if _operand(left, INVERSE) is first or _operand(first, INVERSE) is left:  # what is written is defined
        return rest
    return TIMES(left, right)


def applied(matrix: Term, vector: Term) -> Term:
    """A matrix times what is known to be a vector, so that a row in it makes an inner product."""

    def last(word: Term, operand: Term) -> Term:
        if pair := factors(word):
            inner = last(pair[1], operand)
            return make("mul", inner, pair[0]) if inner.sort != VECTOR else applied(pair[0], inner)
        row = _operand(word, ROW)
        return times(word, operand) if row is None else make("inner", row, operand)

    def whole(word: Term) -> Term:
        result = last(word, vector)
        return result if result.sort == VECTOR else times(word, vector)

    return _linear(matrix, whole)


def transposed(matrix: Term) -> Term:
    def flipped(term: Term) -> Term:
        if pair := factors(term):
            is_outer = _operand(pair[1], ROW) is not None
            return times(flipped(pair[1]), ROW(pair[0]) if is_outer else flipped(pair[0]))
        return term if term is IDENTITY else _operand(term, TRANSPOSE) or _operand(term, ROW) or TRANSPOSE(term)

    has_rows = ROW in matrix.free and any(map(factors, (factors(matrix) or ())[1:]))
    return TRANSPOSE(matrix) if has_rows else _linear(matrix, flipped)


def row(vector: Term) -> Term:
    return _linear(vector, ROW)
