"""Simple types, and the table of signatures. An integer is also a real."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from .errors import KernelError, SortError

Sort: TypeAlias = str | tuple["Sort", "Sort"]  # a pair is a map from the first to the second

BOOL, INT, REAL, VECTOR, OUTCOME = "bool", "int", "real", "vector", "outcome"
FUNCTION = "function"  # a differentiable function from R^d to the reals
FIELD = "field"  # a sigma-algebra of events that holds the null sets
SET = "set"  # a nonempty closed convex subset of R^d
CONVEX = "convex_function"  # from R^d to the reals
NORM, MATRIX = "norm", "matrix"
BASE_SORTS = (BOOL, INT, REAL, VECTOR, OUTCOME, FUNCTION, FIELD, SET, CONVEX, NORM, MATRIX)
OPERATOR, REAL_FUNCTION = (VECTOR, VECTOR), (REAL, REAL)  # any map at all
CALLED = (FUNCTION, CONVEX, OPERATOR, REAL_FUNCTION)  # with round brackets

Signature = Callable[[tuple[Sort, ...]], Sort | None]  # from the sorts of arguments; None if they do not suit

SIGNATURES: dict[str, Signature] = {}
BINDERS: set[str] = set()  # the first argument of each is a lambda

# Each of these joins the values of a lambda over a range of integers, by the operation beside it.
EXTREMA = {"minimum": "min", "maximum": "max"}
FOLDS = {"sum": "add", "product": "mul"} | EXTREMA


def is_sort(sort: object) -> bool:
    return len(sort) == 2 and all(map(is_sort, sort)) if isinstance(sort, tuple) else sort in BASE_SORTS


def is_random(sort: Sort) -> bool:
    """Whether this is the sort of a random variable, or of a family of them."""
    return isinstance(sort, tuple) and (sort[0] == OUTCOME or is_random(sort[1]))


def fits(sort: Sort, wanted: Sort) -> bool:
    """Whether every value of `sort` is a value of `wanted`."""
    if isinstance(sort, tuple) and isinstance(wanted, tuple):
        return sort[0] == wanted[0] and fits(sort[1], wanted[1])
    return sort == wanted or (sort, wanted) == (INT, REAL)


def join(sorts: Sequence[Sort]) -> Sort | None:
    """The one among them that all fit."""
    return next((wide for wide in dict.fromkeys(sorts) if all(fits(sort, wide) for sort in sorts)), None)


def takes(*wanted: Sort, gives: Sort) -> Signature:
    return lambda sorts: gives if len(sorts) == len(wanted) and all(map(fits, sorts, wanted)) else None


def alike(*allowed: Sort, count: int | None = None) -> Signature:
    """So many arguments, or else two or more, that fit one of the allowed sorts. The result has that sort."""

    def signature(sorts: tuple[Sort, ...]) -> Sort | None:
        is_complete = len(sorts) >= 2 if count is None else len(sorts) == count
        return common if is_complete and (common := join(sorts)) in allowed else None

    return signature


def one_of(*signatures: Signature) -> Signature:
    """The first that suits."""
    return lambda sorts: next(filter(None, (signature(sorts) for signature in signatures)), None)


def declare(op: str, signature: Signature) -> None:
    if op in SIGNATURES or op in ("number", "variable", "bound", "lambda"):
        raise KernelError(f"{op} has a meaning already")
    SIGNATURES[op] = signature


@lru_cache(maxsize=4096)
def result_sort(op: str, sorts: tuple[Sort, ...]) -> Sort:
    """The sort of `op` applied to arguments of these sorts."""
    result = SIGNATURES[op](sorts) if op in SIGNATURES else None
    if result is None:
        raise SortError(f"{op} does not apply to ({', '.join(map(str, sorts))})")
    return result
