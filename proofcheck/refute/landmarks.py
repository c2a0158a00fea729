"""Exact points that no float stands for: multiples of pi, and numbers too large or too small."""

from collections.abc import Iterator
from random import Random

import numpy as np
from flint import fmpq

from ..kernel import exact
from ..kernel.exact import Number
from .program import Floats
from .rounding import rational
from .surds import times

MAX_UNKNOWNS = 4  # of an instance in which each is sent to the extremes
_ANGLES = 240


def angles(samples: Floats, random: Random) -> Iterator[list[Number]]:
    """Simple multiples of pi around the samples, the smallest first, since sin and cos repeat their values."""
    columns = [column for column in samples.T.tolist() if all(abs(x) < 1e9 for x in column)]
    columns.sort(key=lambda column: max(map(abs, column)))
    for turn in range(_ANGLES if columns else 0):
        parts = random.choice((1, 2) if turn < _ANGLES / 4 else (1, 2, 3, 4, 6))
        column = random.choice(columns[: 1 + len(columns) * turn // _ANGLES])
        steps = [round(x * parts / np.pi) + random.randint(-2 * parts, 2 * parts) for x in column]
        yield [times(fmpq(step, parts), exact.compute("pi")) for step in steps]


def extremes(sample: Floats) -> Iterator[list[Number]]:
    """The sample with one value at a time made huge or tiny."""
    if not np.isfinite(sample).all():
        return
    values: list[Number] = [rational(float(f"{x:.3g}")) for x in sample]
    for exponent in (10**3, 10**4, 10**6, 10**18):
        for size in (exact.compute("exp", fmpq(side * exponent)) for side in (1, -1)):
            for value in (size, exact.compute("neg", size)):
                yield from ([*values[:i], value, *values[i + 1 :]] for i in range(len(values)))
