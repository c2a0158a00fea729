"""The values of the operations on matrices, each a tuple of rows. They use only an evaluator's own scalars."""

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from typing import Any

from .evaluation import Bound, Evaluator, Value
from .exact import HALF, ONE, TWO, ZERO, Undecided
from .terms import Term

Vector = tuple[Any, ...]
Matrix = tuple[Vector, ...]
Indices = tuple[int, ...]


def where(holds: Callable[[Evaluator, Matrix], Any], operation: Callable[[Evaluator, Matrix], Any]) -> Value:
    """The value of an operation on one matrix that is undefined unless the matrix passes a test."""

    def value(at: Evaluator, term: Term, bound: Bound) -> Any:
        M = at.value(term.args[0], bound)
        return at.choose(holds(at, M), lambda: operation(at, M), lambda: at.undefined(term))

    return value


def diagonal(_: Evaluator, u: Vector) -> Matrix:
    return tuple(tuple(x if i == j else ZERO for j in range(len(u))) for i, x in enumerate(u))


def scalar(at: Evaluator, x: Any) -> Matrix:
    return diagonal(at, (x,) * at.point.dimension)


def transpose(_: Evaluator, M: Matrix) -> Matrix:
    return tuple(zip(*M, strict=True))


def image(at: Evaluator, M: Matrix, u: Vector) -> Vector:
    return tuple(at.inner(row, u) for row in M)


def product(at: Evaluator, M: Matrix, N: Matrix) -> Matrix:
    at.spend(len(M) ** 3)
    return tuple(image(at, transpose(at, N), row) for row in M)


def power(at: Evaluator, term: Term, bound: Bound) -> Any:
    square, k, result = at.value(term.args[0], bound), at.integer(term.args[1], bound), scalar(at, ONE)
    if k < 0:
        return at.undefined(term)
    while k:
        result = product(at, result, square) if k % 2 else result
        k //= 2
        square = product(at, square, square) if k else square
    return result


def outer(at: Evaluator, u: Vector, v: Vector) -> Matrix:
    return tuple(at.arithmetic("mul", x, v) for x in u)


def trace(at: Evaluator, M: Matrix) -> Any:
    return at.total(row[i] for i, row in enumerate(M))


def _without(indices: Indices, position: int) -> Indices:
    return indices[:position] + indices[position + 1 :]


def _signed(at: Evaluator, position: int, x: Any) -> Any:
    return at.compute("neg", x) if position % 2 else x


def _minors(at: Evaluator, M: Matrix) -> Callable[[Indices, Indices], Any]:
    """The determinant of any rows and columns, by Laplace's expansion, which needs no division."""

    @cache
    def minor(rows: Indices, columns: Indices) -> Any:
        if len(rows) <= 1:
            return M[rows[0]][columns[0]] if rows else ONE
        at.spend(len(rows) ** 2)
        return at.total(
            _signed(at, j, at.compute("mul", M[rows[0]][column], minor(rows[1:], _without(columns, j))))
            for j, column in enumerate(columns)
        )

    return minor


def determinant(at: Evaluator, M: Matrix) -> Any:
    every = tuple(range(len(M)))
    return _minors(at, M)(every, every)


def is_regular(at: Evaluator, M: Matrix) -> Any:
    return at.negate(at.relation("eq", determinant(at, M), ZERO))


def inverse(at: Evaluator, M: Matrix) -> Matrix:
    """By Cramer's rule."""
    every, minor = tuple(range(len(M))), _minors(at, M)
    adjugate = [tuple(_signed(at, i + j, minor(_without(every, j), _without(every, i))) for j in every) for i in every]
    return tuple(at.arithmetic("div", row, minor(every, every)) for row in adjugate)


def is_symmetric(at: Evaluator, M: Matrix) -> Any:
    return at.connect("and", (at.relation("eq", M[i][j], M[j][i]) for i, j in combinations(range(len(M)), 2)))


def _has_minors(relation: str, at: Evaluator, M: Matrix) -> Any:
    """Sylvester's criterion. The leading minors show a matrix definite, but semidefinite takes all principal ones."""
    every, minor = tuple(range(len(M))), _minors(at, M)
    chosen = (rows for i in every for rows in ([every[: i + 1]] if relation == "lt" else combinations(every, i + 1)))

    def truths() -> Any:
        yield is_symmetric(at, M)
        yield from (at.relation(relation, ZERO, minor(rows, rows)) for rows in chosen)

    return at.connect("and", truths())


is_semidefinite, is_definite = partial(_has_minors, "le"), partial(_has_minors, "lt")


def _is_single(M: Matrix) -> bool:
    if len(M) > 2:
        raise Undecided("eigenvalues and roots have a closed form only up to 2 by 2")
    return len(M) == 1


def eigenvalue(side: int, at: Evaluator, M: Matrix) -> Any:
    """Of a symmetric matrix: the largest for side 0, the least for side 1."""
    if _is_single(M):
        return M[0][0]
    legs = (at.minus(M[0][0], M[1][1]), at.compute("mul", TWO, M[0][1]))
    spread = at.compute("sqrt", at.inner(legs, legs))
    return at.compute("mul", HALF, at.compute("add", trace(at, M), _signed(at, side, spread)))


def spectral_norm(at: Evaluator, M: Matrix) -> Any:
    """Half the sum of the sizes of the part that turns and the part that reflects."""
    if _is_single(M):
        return at.compute("abs", M[0][0])
    (a, b), (c, d) = M
    parts = (at.total((a, d)), at.minus(b, c)), (at.minus(a, d), at.total((b, c)))
    return at.compute("mul", HALF, at.total(at.compute("sqrt", at.inner(part, part)) for part in parts))


def root(at: Evaluator, M: Matrix) -> Any:
    """By Cayley and Hamilton, trace(R) R = M + det(R) I for the root R."""
    if _is_single(M):
        return ((at.compute("sqrt", M[0][0]),),)
    volume = at.compute("sqrt", determinant(at, M))
    size = at.compute("sqrt", at.total((trace(at, M), volume, volume)))
    rows = [at.total(pair) for pair in zip(M, scalar(at, volume), strict=True)]
    is_zero = at.relation("eq", trace(at, M), ZERO)
    return at.choose(is_zero, lambda: M, lambda: tuple(at.arithmetic("div", row, size) for row in rows))
