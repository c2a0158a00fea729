"""Rigorous enclosures of the real operations, on Arb balls at the current precision (see `at_precision`).

`enclose` holds the value of the total operation (see `terms`) at every point of its arguments, so a finite result
says nothing about domains. A ball that is not finite means "no information", and it spreads to every result.
A comparison of balls is True only when certain: `not (x < 0)` proves nothing.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce

from flint import arb, ctx, fmpq

UNKNOWN = arb("nan")

_precision_lock = threading.RLock()


@contextmanager
def at_precision(bits: int) -> Iterator[None]:
    """Arb has one precision for the whole process, so threads take turns."""
    with _precision_lock, ctx.workprec(bits):
        yield


def between(low: arb | fmpq | int, high: arb | fmpq | int) -> arb:
    """A ball that holds both ends and all between them. Its own ends lie slightly further out."""
    first, second = arb(low), arb(high)
    return first.union(second) if first.is_finite() and second.is_finite() else UNKNOWN


def sign(x: arb) -> int | None:
    """The sign that every point of the ball has, if there is one."""
    if not x.is_finite():
        return None
    return 1 if x > 0 else -1 if x < 0 else 0 if x.is_zero() else None


def rational(x: arb) -> fmpq:
    """The midpoint of a finite ball, exactly. `x.lower()` and `x.upper()` are their own midpoints."""
    mantissa, exponent = x.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _from_zero(high: arb) -> arb:
    """From 0 to `high`, with no negative point."""
    return between(0, high).nonnegative_part()


def _is_wide(x: arb) -> bool:
    return bool(x.rel_accuracy_bits() < 20)


def monotone(operation: Callable[[arb], arb]) -> Callable[[arb], arb]:
    """On a wide ball, the values at the two ends give a much tighter enclosure than Arb's own."""
    return lambda x: between(operation(x.lower()), operation(x.upper())) if _is_wide(x) else operation(x)


def absolute(x: arb) -> arb:
    return abs(x) if sign(x) is not None else _from_zero(x.abs_upper())


def multiply(x: arb, y: arb) -> arb:
    if not (_is_wide(x) and _is_wide(y)):
        return x * y
    return reduce(between, [a * b for a in (x.lower(), x.upper()) for b in (y.lower(), y.upper())])


def inverse(x: arb) -> arb:
    return monotone(lambda end: 1 / end)(x) if sign(x) else UNKNOWN


def sqrt(x: arb) -> arb:
    return monotone(arb.sqrt)(x) if x > 0 else _from_zero(x.upper().max(arb(0)).sqrt())


def log(x: arb) -> arb:
    return monotone(arb.log)(x) if x > 0 else UNKNOWN


def _integer_power(x: arb, n: arb) -> arb:
    if n.is_zero():
        return arb(1)
    if n < 0:
        return enclose("inv", _integer_power(x, -n)) if sign(x) else UNKNOWN
    if sign(x):
        return monotone(lambda end: end**n)(x)
    # Arb answers NaN for any power of a ball that holds zero.
    low, high = (end if end.is_zero() else end**n for end in (x.lower(), x.upper()))
    if not (low.is_finite() and high.is_finite()):
        return UNKNOWN
    return _from_zero(low.max(high)) if (n / 2).is_integer() else between(low, high)


def power(x: arb, y: arb) -> arb:
    if y.is_integer():
        return _integer_power(x, y)
    if y == arb(0.5):
        return sqrt(x)
    if x > 0:
        return enclose("exp", enclose("mul", y, log(x))) if _is_wide(x) or _is_wide(y) else x**y
    if y > 0 and (x >= 0 or not y.contains_integer()):
        return arb(0) if x <= 0 else _from_zero(x.upper() ** y)
    return UNKNOWN


_OPERATIONS: dict[str, Callable[..., arb]] = {}
OPERATIONS: set[str] = set()


def declare(op: str, operation: Callable[..., arb]) -> None:
    _OPERATIONS[op] = operation
    OPERATIONS.add(op)


def enclose(op: str, *arguments: arb) -> arb:
    """A ball that holds `op` of every choice of points from the arguments, or `UNKNOWN`."""
    for argument in arguments:
        if not argument.is_finite():
            return UNKNOWN
    result = _OPERATIONS[op](*arguments)
    return result if result.is_finite() else UNKNOWN
