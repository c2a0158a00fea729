"""Exact linear equations, with each column as a mapping from the keys of its rows to rational numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from flint import fmpq, fmpq_mat

from ..engine import budget

Cells = Mapping[Any, fmpq]
Combination = Mapping[int, fmpq]  # of the elements of a basis, by position


def combined(parts: Iterable[tuple[fmpq, Cells]]) -> dict[Any, fmpq]:
    """A linear combination of cells."""
    result: dict[Any, fmpq] = {}
    for factor, cells in parts:
        for key, value in cells.items():
            result[key] = result[key] + factor * value if key in result else factor * value
    return {key: value for key, value in result.items() if value}


def weights_for(columns: Sequence[Cells], target: Cells) -> list[fmpq] | None:
    """Weights under which the columns add up to the target, if there are any."""
    weights = [fmpq(0)] * len(columns)
    if not target:
        return weights
    rows = {key: i for i, key in enumerate(dict.fromkeys(key for cells in (*columns, target) for key in cells))}
    budget.check(len(rows) * len(columns) * (100 + min(len(rows), len(columns))) / 1000)
    matrix = fmpq_mat(len(rows), len(columns) + 1)
    for j, cells in enumerate((*columns, target)):
        for key, value in cells.items():
            matrix[rows[key], j] = value
    echelon, rank = matrix.rref()
    pivot = 0
    for i in range(rank):
        pivot = next(j for j in range(pivot, len(columns) + 1) if echelon[i, j])
        if pivot == len(columns):
            return None
        weights[pivot] = echelon[i, len(columns)]
    return weights
