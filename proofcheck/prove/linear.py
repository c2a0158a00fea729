"""Exact linear arithmetic in which each monomial is an unknown, by Fourier-Motzkin elimination."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from flint import fmpq

from ..kernel.normal import negate
from ..kernel.polynomial import as_term
from ..kernel.rules import Theorem
from ..kernel.terms import ONE, Term, number
from .derive import Summand, by_identity
from .shapes import comparison, relation

MAX_ROWS = 150


class _Row(NamedTuple):
    kind: str
    cells: Mapping[Any, fmpq]
    origin: Mapping[int, fmpq]  # the multiple of each input row in this one


def _plus(left: Mapping[Any, fmpq], factor: fmpq, right: Mapping[Any, fmpq]) -> dict[Any, fmpq]:
    result = dict(left)
    for key, value in right.items():
        if total := result.get(key, 0) + factor * value:
            result[key] = total
        else:
            del result[key]
    return result


def _cancel(row: _Row, other: _Row, unknown: Hashable) -> _Row:
    factor = -row.cells[unknown] / other.cells[unknown]
    kind = "lt" if "lt" in (row.kind, other.kind) else row.kind
    return _Row(kind, _plus(row.cells, factor, other.cells), _plus(row.origin, factor, other.origin))


def farkas(rows: Sequence[tuple[str, Mapping[Any, fmpq]]], one: Hashable = ()) -> dict[int, fmpq] | None:
    """Multipliers that add the rows ("le", "lt" or "eq") up to a contradiction. The key `one` holds the constant."""
    active = [_Row(kind, cells, {position: fmpq(1)}) for position, (kind, cells) in enumerate(rows)]
    while active:
        lower: dict[Hashable, list[_Row]] = {}
        upper: dict[Hashable, list[_Row]] = {}
        equations = []
        for row in active:
            if len(row.cells) == (one in row.cells):
                value = row.cells.get(one, 0)
                if value < 0 or (value == 0 and row.kind == "lt"):
                    return dict(row.origin)
                if value > 0 and row.kind == "eq":
                    return {position: -factor for position, factor in row.origin.items()}
            elif row.kind == "eq":
                equations.append(row)
            else:
                for unknown, value in row.cells.items():
                    (lower if value > 0 else upper).setdefault(unknown, []).append(row)
        if equations:
            pivot = equations[0]
            unknown = next(key for key in pivot.cells if key != one)
            active = [_cancel(r, pivot, unknown) if unknown in r.cells else r for r in active if r is not pivot]
            continue
        bounded = (lower.keys() & upper.keys()) - {one}
        if not bounded:
            return None
        useful = [row for row in active if all(key in bounded or key == one for key in row.cells)]
        if len(useful) < len(active):
            active = useful
            continue
        unknown = min((key for key in lower if key in bounded), key=lambda key: len(lower[key]) * len(upper[key]))
        if len(active) + len(lower[unknown]) * len(upper[unknown]) > MAX_ROWS:
            return None
        active = [row for row in active if unknown not in row.cells]
        active += [_cancel(low, high, unknown) for low in lower[unknown] for high in upper[unknown]]
    return None


def linear(goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """A normal inequality, disequation or False that follows linearly from those facts that are comparisons."""
    formulas = [negate(goal), *(fact.conclusion for fact in facts)]
    usable = [(i, shape) for i, formula in enumerate(formulas) if (shape := comparison(formula)) and shape[0] != "ne"]
    multipliers = farkas([shape for _, shape in usable])
    if multipliers is None:
        return None
    used = [usable[position] for position in multipliers]
    summands: list[Summand] = [(number(factor), ONE, [i]) for i, factor in enumerate(multipliers.values())]
    if slack := -sum((p.get((), 0) * c for (_, (_, p)), c in zip(used, multipliers.values(), strict=True)), fmpq(0)):
        summands.append((number(slack), ONE, []))
    relations = [relation(kind, as_term(p)) for _, (kind, p) in used]
    return by_identity(goal, relations, summands, [facts[i - 1] for i, _ in used if i])
