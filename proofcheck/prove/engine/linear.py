"""Exact linear arithmetic in which each monomial is an unknown, by Fourier-Motzkin elimination."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from flint import fmpq

from ...kernel.normal import negate
from ...kernel.polynomial import Monomial, Polynomial
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, Term, number
from . import budget
from .derive import Summand, by_identity
from .scope import memoised
from .shapes import as_relation, comparison

MAX_ROWS = 150
_ZERO = fmpq(0)
_NOTHING: frozenset[Monomial] = frozenset()


class _Row(NamedTuple):
    kind: str
    cells: Mapping[Any, fmpq]
    origin: Mapping[int, fmpq]  # the multiple of each input row in this one


def _plus(left: Mapping[Any, fmpq], factor: fmpq, right: Mapping[Any, fmpq]) -> dict[Any, fmpq]:
    result = dict(left)
    for key, value in right.items():
        if total := (result[key] + factor * value if key in result else factor * value):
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
        budget.check(0.6 * sum(len(row.cells) for row in active))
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
                    (lower if value > _ZERO else upper).setdefault(unknown, []).append(row)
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


@memoised(50_000)
def _bounded(formula: Term) -> tuple[frozenset[Monomial], frozenset[Monomial]] | None:
    """The monomials that a comparison bounds from below, and from above."""
    kind, p = comparison(formula) or ("ne", {})
    if kind == "ne":
        return None
    below, above = (frozenset(m for m, c in p.items() if m and (kind == "eq" or c * side > 0)) for side in (1, -1))
    return below, above


def _able_to_cancel(formulas: Sequence[Term]) -> list[int]:
    """The positions of the comparisons in which each monomial is bounded on its other side too. Mostly, none."""
    rows = [(i, *sides) for i, formula in enumerate(formulas) if (sides := _bounded(formula))]
    while True:
        below, above = _NOTHING.union(*[row[1] for row in rows]), _NOTHING.union(*[row[2] for row in rows])
        kept = [row for row in rows if row[1] <= above and row[2] <= below]
        if len(kept) == len(rows):
            return [row[0] for row in rows]
        rows = kept


def adding_to_zero(rows: Sequence[tuple[str, Polynomial]]) -> tuple[dict[int, fmpq], list[Summand]] | None:
    """Multipliers for the rows, and the constant summand that makes a contradiction of them an identity."""
    numbers: dict[Monomial, int] = {(): 0}  # which are hashed much faster than monomials
    numbered = [(kind, {numbers.setdefault(m, len(numbers)): c for m, c in p.items()}) for kind, p in rows]
    multipliers = farkas(numbered, one=0)
    if multipliers is None:
        return None
    slack = -sum((rows[i][1].get((), 0) * factor for i, factor in multipliers.items()), fmpq(0))
    return multipliers, [(number(slack), ONE, [])] if slack else []


@memoised(30_000)
def _contradiction(formulas: tuple[Term, ...]) -> tuple[int, list[int], list[Summand]]:
    """The work, the positions of the comparisons that clash, if any do, and the summands that show it."""
    before = budget.spent()
    multipliers, slack = adding_to_zero([shape for formula in formulas if (shape := comparison(formula))]) or ({}, [])
    summands: list[Summand] = [(number(factor), ONE, [i]) for i, factor in enumerate(multipliers.values())]
    return budget.spent() - before, [*multipliers], [*summands, *slack]


def linear(goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """A normal inequality, disequation or False that follows linearly from those facts that are comparisons."""
    budget.charge(20 + 3.5 * len(facts))
    formulas = [negate(goal), *[fact.conclusion for fact in facts]]
    if not (usable := _able_to_cancel(formulas)):
        return None
    work, positions, summands = _contradiction(tuple([formulas[i] for i in usable]))
    budget.check(work)
    if not (used := [usable[position] for position in positions]):
        return None
    return by_identity(goal, [as_relation(formulas[i]) for i in used], summands, [facts[i - 1] for i in used if i])
