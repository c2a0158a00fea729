"""Exact values, such as 13/18 or 2/exp(1), that a narrow interval may be about."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from flint import fmpq

from ..kernel.printing import text
from ..kernel.terms import number

_IRRATIONALS = (
    {f"sqrt({n})": math.sqrt(n) for n in (2, 3, 5, 6, 7)}
    | {"exp(1)": math.e, "exp(-1)": 1 / math.e, "exp(2)": math.e**2, "exp(-2)": math.e**-2}
    | {"log(2)": math.log(2), "1/log(2)": 1 / math.log(2), "log(3)": math.log(3)}
    | {"pi": math.pi, "1/pi": 1 / math.pi, "pi**2": math.pi**2, "sqrt(pi)": math.sqrt(math.pi)}
)


class Value(NamedTuple):
    approximation: float
    text: str  # in the notation of claim files


def rational(value: Fraction) -> Value:
    return Value(float(value), text(number(fmpq(value.numerator, value.denominator))))


def simplest_between(low: float, high: float) -> Value:
    """A decimal with as few digits as possible, strictly between the two."""
    low, high = sorted((low, high))
    if low < 0 < high:
        return rational(Fraction(0))
    step = Fraction(10) ** math.ceil(math.log10(max(abs(low), abs(high))))
    while not low < (nearest := round(Fraction((low + high) / 2) / step) * step) < high:
        step /= 10
    return rational(nearest)


def _written(offset: int, factor: int, name: str, divisor: int) -> str:
    """(offset + factor*name)/divisor, as a person would write it."""
    multiple = name if abs(factor) == 1 else f"{abs(factor)}*{name}".replace("*1/", "/")
    if not offset:
        top = f"-{multiple}" if factor < 0 else multiple
    elif offset < 0 < factor:
        top = f"{multiple} - {-offset}"
    else:
        top = f"{offset} {'+' if factor > 0 else '-'} {multiple}"
    return top if divisor == 1 else f"({top})/{divisor}" if offset else f"{top}/{divisor}"


def _all_between(low: float, high: float) -> Iterator[tuple[float, Value]]:
    """Each after its rarity, which is about the denominator of a fraction that is as elaborate."""
    for divisor in range(1, 201):
        for top in range(math.ceil(low * divisor), math.floor(high * divisor) + 1)[:2]:
            if math.gcd(top, divisor) == 1:
                yield divisor, rational(Fraction(top, divisor))
    for (name, base), factor, divisor in product(_IRRATIONALS.items(), range(-8, 9), (*range(1, 10), 16, 27, 32)):
        offset = math.ceil(low * divisor - factor * base)
        value = (offset + factor * base) / divisor
        if factor and value <= high and abs(offset) <= 8 and math.gcd(offset, factor, divisor) == 1:
            rarity = 4 * (1 + abs(offset)) * abs(factor) * divisor**0.5
            yield rarity, Value(value, _written(offset, factor, name, divisor))


def exact_values(low: float, high: float) -> list[Value]:
    """The least surprising first. One so elaborate that it is likely to fall in the interval by chance is left out."""
    low, high = sorted((low, high))
    width = (high - low) / max(1.0, abs(high))
    return [value for rarity, value in sorted(_all_between(low, high)) if rarity <= 4 or rarity**2 * width < 2]
