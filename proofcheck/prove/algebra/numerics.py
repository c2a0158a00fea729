"""The floating-point half of `semidefinite`: an approximate solution, and rational guesses read off it.

The unknowns are the weights of the columns: first the free ones, then each block's lower triangle, row by row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

import clarabel
import numpy as np
from flint import fmpq, fmpz_mat
from numpy.typing import NDArray
from scipy import linalg, sparse

from ..engine import budget
from . import conic
from .matrices import Cells, Combination

Array = NDArray[Any]

DENOMINATORS = (1, 2, 12, 120, 5040, 5040 * 2**7, 5040 * 2**14, 5040 * 2**22)
MAX_EXACT_TRIES = 3
MAX_DENSE = 6_000_000  # cells of the constraint matrix
NEGLIGIBLE = 1e-3  # no larger eigenvalue, relative to the greatest, is taken for zero


def _independent(matrix: Array) -> Array:
    """Positions of well-conditioned columns that span all the others."""
    triangle, order = linalg.qr(matrix, mode="r", pivoting=True)
    pivots = np.abs(np.diag(triangle))
    return np.asarray(order[: np.count_nonzero(pivots > 1e-11 * pivots[0])])


def _rational(value: float, tolerance: float) -> fmpq | None:
    """A fraction so near, and so simple, that it is unlikely to be near by chance."""
    for limit in (1, 4, 16, 64, 256, 1024, 10_000):
        guess = Fraction(value).limit_denominator(limit)
        if abs(guess - value) <= tolerance * max(1.0, abs(value)):
            return fmpq(guess.numerator, guess.denominator) if guess.denominator**2 * tolerance < 0.2 else None
    return None


def _complement_by_elimination(kernel: Array, tolerance: float) -> list[Combination] | None:
    """A rational basis of what is orthogonal to the rows, if their echelon form looks rational."""
    pivots = [int(j) for j in _independent(kernel)]
    if len(pivots) < len(kernel):
        return None
    echelon = np.linalg.solve(kernel[:, pivots], kernel)
    basis: list[Combination] = []
    for j in range(kernel.shape[1]):
        if j not in pivots:
            vector = {j: fmpq(1)}
            for pivot, value in zip(pivots, echelon[:, j], strict=True):
                if abs(value) > tolerance:
                    if (guess := _rational(-float(value), tolerance)) is None:
                        return None
                    vector[pivot] = guess
            basis.append(vector)
    return basis


def _complement_by_lattice(kernel: Array, tolerance: float) -> list[Combination]:
    """Short integer vectors that are orthogonal to the rows, which may be irrational."""
    size = kernel.shape[1]
    kernel = np.linalg.qr(kernel.T)[0]
    lattice = np.hstack([16 * np.eye(size), np.rint(16 * kernel / tolerance)]).astype(np.int64)
    short = np.array(fmpz_mat(lattice.tolist()).lll().tolist(), dtype=float)[:, :size] / 16
    found = [v for v in short if np.abs(v @ kernel).max() < tolerance and np.abs(v).max() < tolerance**-0.5]
    return [{j: fmpq(int(value)) for j, value in enumerate(v) if value} for v in found[: size - kernel.shape[1]]]


@dataclass
class Approximation:
    matrix: Array  # with independent rows and scaled columns
    target: Array
    values: Array  # of the scaled unknowns
    column_scales: Array  # the powers of two that turn these into weights
    basis_scales: list[Array]  # the same for each block's basis

    def _grams(self, values: Array) -> Iterator[Array]:
        start = len(values) - sum(len(scales) * (len(scales) + 1) // 2 for scales in self.basis_scales)
        for scales in self.basis_scales:
            size = len(scales)
            lower = np.zeros((size, size))
            lower[np.tri(size, dtype=bool)] = values[start : start + size * (size + 1) // 2]
            start += size * (size + 1) // 2
            yield (lower + lower.T) / 2

    @cached_property
    def _spectra(self) -> list[tuple[Array, Array]]:
        return [np.linalg.eigh(gram) for gram in self._grams(self.values)]

    def _adjustable(self) -> Array:
        """Unknowns that can absorb any rounding error, chosen among those with the most room to move."""
        room = [np.sqrt(np.abs(np.diag(gram))) for gram in self._grams(self.values)]
        bounded = np.concatenate([np.zeros(0), *(np.outer(r, r)[np.tri(len(r), dtype=bool)] for r in room)])
        bounded = np.maximum(bounded / bounded.max(initial=1e-30), 1e-5)
        return _independent(self.matrix * np.concatenate([np.full(len(self.values) - len(bounded), 10.0), bounded]))

    def roundings(self) -> Iterator[tuple[list[fmpq], list[int]]]:
        """Rational weights, the coarsest first, and which of them to adjust so as to meet the target exactly."""
        adjustable, tries = self._adjustable(), 0
        inverse = np.linalg.pinv(self.matrix[:, adjustable])
        for denominator in DENOMINATORS:
            budget.check(50 + 20 * len(self.basis_scales))
            numerators = np.rint(self.values * denominator)
            values = numerators / denominator
            values[adjustable] += inverse @ (self.target - self.matrix @ values)
            if tries < MAX_EXACT_TRIES and all(
                not len(gram) or np.linalg.eigvalsh(gram)[0] > -1e-13 for gram in self._grams(values)
            ):
                tries += 1
                weights = zip(numerators, self.column_scales, strict=True)
                yield [fmpq(int(n), denominator) * fmpq(*s.as_integer_ratio()) for n, s in weights], adjustable.tolist()

    def _thresholds(self) -> list[tuple[float, float]]:
        """The widest gaps among the small eigenvalues, each as (a value inside it, the ratio of its ends)."""
        pooled = np.sort(np.concatenate([np.zeros(0), *(values for values, _ in self._spectra)]))
        top = pooled.max(initial=1.0)
        pooled = np.maximum(np.append(pooled, top), 1e-11 * top)
        gaps = [(np.sqrt(low * high), low / high) for low, high in pairwise(pooled)]
        return sorted((gap for gap in gaps if gap[0] < NEGLIGIBLE * top * 10 and gap[1] < 0.05), key=lambda g: g[1])[:2]

    def _range(self, position: int, threshold: float, ratio: float, lattice: bool) -> list[Combination] | None:
        values, vectors = self._spectra[position]
        null = values < threshold
        if null.all() or not null.any():
            return [] if null.any() else None
        kernel = vectors[:, null].T / self.basis_scales[position]
        error = max(ratio, 1e-12) ** 0.5
        for tolerance in (error / 30, error, error * 10):
            if (basis := _complement_by_elimination(kernel, min(tolerance, 0.02))) is not None:
                return basis
        if lattice:
            return _complement_by_lattice(kernel, error)
        alive = np.flatnonzero(vectors**2 @ values > threshold)
        return [{int(i): fmpq(1)} for i in alive] if len(alive) < len(values) else None

    def ranges(self) -> Iterator[list[list[Combination] | None]]:
        """Guesses at a rational basis of each block's range; None for a block that is to stay as it is."""
        seen: list[list[list[Combination] | None]] = [[None] * len(self._spectra)]
        for lattice in (False, True):
            for threshold, ratio in self._thresholds():
                budget.check(30 * len(self._spectra))
                guess = [self._range(position, threshold, ratio, lattice) for position in range(len(self._spectra))]
                if guess not in seen:
                    seen.append(guess)
                    yield guess


def _interior_point(matrix: Array, target: Array, sizes: Sequence[int]) -> Array | None:
    """Clarabel is given the dual program, whose linear systems are smaller, and its multipliers are the answer."""
    packing = np.concatenate([np.where(np.eye(n, dtype=bool), 1, 2**0.5)[np.tri(n, dtype=bool)] for n in (0, *sizes)])
    free = matrix.shape[1] - len(packing)
    packing = np.concatenate([np.ones(free), packing])
    cones = [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes if n]
    solution = conic.solve(
        sparse.csc_matrix((len(target), len(target))),
        -target,
        (matrix * packing).T,
        np.zeros(len(packing)),
        [clarabel.ZeroConeT(free), *cones],
        max_iter=50,
        static_regularization_constant=1e-6,  # with less, the solver stalls on large blocks
        **dict.fromkeys(("tol_feas", "tol_gap_abs", "tol_gap_rel"), 1e-11),
    )
    if solution is None:
        return None
    values = np.array(solution.z) * packing
    return values if np.abs(matrix @ values - target).max() < 1e-5 and np.abs(values).max() < 1e8 else None


def _power_of_two(values: Array) -> Array:
    return np.asarray(2.0 ** np.rint(np.log2(np.where(values > 0, values, 1))))


def approximate(columns: Sequence[Cells], sizes: Sequence[int], target: Cells) -> Approximation | None:
    rows = {key: i for i, key in enumerate(dict.fromkeys(key for cells in (target, *columns) for key in cells))}
    if len(rows) * len(columns) > MAX_DENSE:
        return None
    budget.check(1.5 * sum(map(len, columns)) + len(rows) * len(columns) * (100 + len(rows)) / 5000)
    whole = np.zeros((len(rows), len(columns) + 1))
    for j, cells in enumerate((*columns, target)):
        for key, value in cells.items():
            if value.height_bits() > 900:
                return None
            whole[rows[key], j] = float(value)
    largest = np.abs(whole).max(axis=0)
    start = len(columns) - sum(n * (n + 1) // 2 for n in sizes)
    parts, basis_scales = [1 / _power_of_two(largest[:start])], []
    for n in sizes:
        scales = 1 / _power_of_two(np.sqrt(largest[[start + i * (i + 3) // 2 for i in range(n)]]))
        basis_scales.append(scales)
        parts.append(np.outer(scales, scales)[np.tri(n, dtype=bool)])
        start += n * (n + 1) // 2
    unit = _power_of_two(largest[-1:])
    whole *= np.concatenate([*parts, 1 / unit])
    whole /= _power_of_two(np.abs(whole).max(axis=1))[:, None]
    # Dependent rows are found on a random projection, which is much smaller.
    sketch = whole @ np.random.default_rng(0).standard_normal((whole.shape[1], len(rows)))
    whole = whole[np.sort(_independent(sketch.T))]
    values = _interior_point(whole[:, :-1], whole[:, -1], sizes)
    if values is None:
        return None
    return Approximation(whole[:, :-1], whole[:, -1], values, np.concatenate(parts) * unit, basis_scales)
