"""AdaGrad-Norm and AdaGrad on norm(x)**2/2 in the plane: the runs that meet the givens of Appendix E.

On the line, from x = 5 with b0 = 12 and eta = 25, the first gradient is -9 or 16, and 5 on average. Either way the
accumulator then reaches eta, so the second step lands on the minimizer. Each run is that one, along a direction.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from proofcheck import Example

_CHANCES = ["11/25", "14/25"]
_POINTS = {1: (5, 5), 2: (20, -15), 3: (0, 0)}
_GRADIENTS = {1: (-9, 16), 2: (20, -15), 3: (0, 0)}
_ACCUMULATORS = {0: (12, 12), 1: (15, 20), 2: (25, 25)}


def _sequence(rounds: dict[int, tuple[int, int]], cell: Callable[[int], Any]) -> dict[str, Any]:
    return {str(t): [cell(value) for value in outcomes] for t, outcomes in rounds.items()} | {"...": "constant"}


def _run(direction: tuple[Fraction | int, ...], accumulator: Callable[[int], Any]) -> Example:
    def along(length: int) -> list[str]:
        return [str(length * part) for part in direction]

    # A table is read much faster than the formula, from which each claim would fill in its own.
    visited = sorted({length for outcomes in _POINTS.values() for length in outcomes})
    size = sum(Fraction(part) ** 2 for part in direction)
    f = [{"x": along(length), "value": str(size * length**2 / 2), "grad": along(length)} for length in visited]
    return Example(
        {"f": f, "xs": along(0), "L": 1, "D": 30, "eta": 25, "b0": accumulator(12), "T": 3}
        | {"probabilities": _CHANCES, "F": {"1": [1, 2], "...": "constant"}}
        | {"x": _sequence(_POINTS, along), "g": _sequence(_GRADIENTS, along)}
        | {"b": _sequence(_ACCUMULATORS, accumulator)}
        | {"A": 1, "B": 4, "C": 200, "convention": 1, "sigma": 18, "delta": "1/2"}
        | {"t": 1, "i": 2, "K": 43, "beta": 12}
    )


norm_run = _run((Fraction(3, 5), Fraction(4, 5)), str)
coordinate_run = _run((1, -1), lambda size: [size, size])
