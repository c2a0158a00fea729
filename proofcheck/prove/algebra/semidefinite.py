"""Exact semidefinite feasibility: write a target as squares plus arbitrary multiples of given columns.

Everything is a `Cells`: rational coefficients under hashable keys, such as monomials. A block stands for a basis
b_0 .. b_n, and holds in `block[i][j]`, for j <= i, the cells of the product b_i * b_j (times whatever multiplies the
whole block). So `[[cells]]` is a column with a nonnegative weight. To ask for a strict inequality, add a key of your
own to the cells of the strict columns, and give it the value 1 in the target.

Clarabel finds an approximate solution of the greatest rank. Where that is singular, as it is for every tight
inequality, the bases are cut down to its range (facial reduction) until rounding cannot leave the cone.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from ..engine import budget
from .matrices import Cells, Combination, combined, weights_for

Block = Sequence[Sequence[Cells]]

MAX_SOLVES = 8
MAX_WORK = 1.5e10  # the sum of the cubes of the blocks' numbers of entries, which is what an iteration costs
WORK_PER_SECOND = 2e9


class Solution(NamedTuple):
    squares: list[list[tuple[fmpq, Combination]]]  # for each block: (positive weight, root of a square)
    multiples: list[fmpq]  # for each free column


@dataclass(frozen=True)
class _Face:
    """A block in a smaller basis."""

    block: Block
    basis: Sequence[Combination]

    def keeping(self, kept: Sequence[int]) -> _Face:
        block = [[self.block[i][j] for j in kept[: place + 1]] for place, i in enumerate(kept)]
        return _Face(block, [self.basis[i] for i in kept])

    def spanned_by(self, vectors: Sequence[Combination]) -> _Face:
        block = []
        for place, u in enumerate(vectors):
            budget.check(10 * len(self.block) * len(u))
            needed = {j for v in vectors[: place + 1] for j in v}
            row = {j: combined((c, self.block[max(i, j)][min(i, j)]) for i, c in u.items()) for j in needed}
            block.append([combined((c, row[j]) for j, c in v.items()) for v in vectors[: place + 1]])
        return _Face(block, [combined((c, self.basis[i]) for i, c in u.items()) for u in vectors])


def _pruned(
    faces: list[_Face], free: Mapping[int, Cells], target: Cells
) -> tuple[list[_Face], dict[int, Cells]] | None:
    """Drop, over and over, what has a key that nothing can cancel. None if the target has such a key."""
    while True:
        budget.check(sum(len(face.block) ** 2 for face in faces) + len(free))
        rising: set[Hashable] = set()
        falling: set[Hashable] = set()
        mixed: set[Hashable] = set()
        for face in faces:
            for *crossed, diagonal in face.block:
                mixed.update(*crossed)
                for key, value in diagonal.items():
                    (rising if value > 0 else falling).add(key)
        once: set[Hashable] = set()
        twice: set[Hashable] = set()
        for cells in free.values():
            twice |= once & cells.keys()
            once.update(cells)
        if any(k not in mixed and k not in once and k not in (rising if c > 0 else falling) for k, c in target.items()):
            return None
        stuck = (rising ^ falling) - mixed - once - target.keys()
        lonely = once - twice - mixed - rising - falling - target.keys()
        if not stuck and not lonely:
            return faces, dict(free)
        faces = [face.keeping([i for i, row in enumerate(face.block) if stuck.isdisjoint(row[i])]) for face in faces]
        free = {position: cells for position, cells in free.items() if lonely.isdisjoint(cells)}


def weighted_squares(lower: Sequence[Sequence[fmpq]]) -> list[tuple[fmpq, dict[int, fmpq]]] | None:
    """The quadratic form with this lower triangle as a sum of squares; None unless it is positive semidefinite."""
    size = len(lower)
    rest = fmpq_mat(size, size, [lower[max(i, j)][min(i, j)] for i in range(size) for j in range(size)])
    squares = []
    for i in range(size):
        budget.check(size**2)
        pivot, row = rest[i, i], [rest[i, j] for j in range(size)]
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot:
            squares.append((pivot, {j: value / pivot for j, value in enumerate(row) if value}))
            rest -= fmpq_mat(size, 1, row) * fmpq_mat(1, size, row) / pivot
    return squares


class _Search:
    def __init__(self, count: int, target: Cells) -> None:
        self.count, self.target, self.solves = count, target, 0

    def on(self, faces: list[_Face], free: Mapping[int, Cells]) -> Solution | None:
        if self.solves >= MAX_SOLVES or not (smaller := _pruned(faces, free, self.target)):
            return None
        faces, free = smaller
        work = sum((len(face.block) ** 2 / 2) ** 3 for face in faces)
        if work > MAX_WORK:
            return None
        if work > WORK_PER_SECOND * budget.remaining():  # one iteration cannot be interrupted
            raise budget.OutOfWork
        from . import numerics  # slow to load

        sizes = [len(face.block) for face in faces]
        columns = [*free.values(), *(cells for face in faces for row in face.block for cells in row)]
        approximation = numerics.approximate(columns, sizes, self.target)
        self.solves += 1
        if approximation is None:
            return None
        for values, adjustable in approximation.roundings():
            if found := self._exact(faces, free, columns, values, adjustable):
                return found
        for ranges in approximation.ranges():
            cut = [f if vectors is None else f.spanned_by(vectors) for f, vectors in zip(faces, ranges, strict=True)]
            if found := self.on(cut, free):
                return found
        return None

    def _exact(
        self,
        faces: list[_Face],
        free: Mapping[int, Cells],
        columns: Sequence[Cells],
        values: list[fmpq],
        adjustable: Sequence[int],
    ) -> Solution | None:
        """The solution that differs from these weights of the columns only in the adjustable ones."""
        used = [(-value, cells) for value, cells in zip(values, columns, strict=True) if value]
        changes = weights_for([columns[j] for j in adjustable], combined([(fmpq(1), self.target), *used]))
        if changes is None:
            return None
        for j, change in zip(adjustable, changes, strict=True):
            values[j] += change
        weights = iter(values)
        multiples = {position: next(weights) for position in free}
        squares: list[list[tuple[fmpq, Combination]]] = []
        for face in faces:
            gram = [[next(weights) / (1 if i == j else 2) for j in range(i + 1)] for i in range(len(face.block))]
            if (roots := weighted_squares(gram)) is None:
                return None
            squares.append([(w, combined((c, face.basis[i]) for i, c in root.items())) for w, root in roots])
        return Solution(squares, [multiples.get(position, fmpq(0)) for position in range(self.count)])


def solve(blocks: Sequence[Block], free: Sequence[Cells], target: Cells) -> Solution | None:
    """Squares over each block and a multiple of each free column that add up to the nonzero target exactly.

    No cell may be zero. None means only that nothing was found.
    """
    faces = [_Face(block, [{i: fmpq(1)} for i in range(len(block))]) for block in blocks]
    return _Search(len(free), target).on(faces, {position: cells for position, cells in enumerate(free) if cells})
