"""Linear programming with an exact answer: HiGHS finds which columns matter, and FLINT solves for their weights."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from flint import fmpq, fmpq_mat

from .. import budget
from ..linear import farkas

Column = tuple[str, Mapping[Any, fmpq]]  # kind "le", "lt" or "eq", and the coefficient of each monomial

MAX_EXACT = 40  # columns, up to which elimination beats the solver's start-up
_TOTAL = "total weight of the strict columns"


def _usable(columns: Sequence[Column]) -> list[int]:
    """Drop, over and over, the columns with a monomial that no other can cancel."""
    holders: dict[Hashable, tuple[set[int], set[int]]] = {}  # the columns that can lower it, and that can raise it
    for j, (kind, cells) in enumerate(columns):
        budget.check()
        for key, value in cells.items():
            sides = holders.get(key) or holders.setdefault(key, (set(), set()))
            for side in sides if kind == "eq" else (sides[value > 0],):
                side.add(j)
    active, stuck = set(range(len(columns))), [key for key, sides in holders.items() if not all(sides)]
    while stuck:
        for j in set().union(*holders[stuck.pop()]):
            active.remove(j)
            for key in columns[j][1]:
                for side in holders[key]:
                    if j in side:
                        side.remove(j)
                        stuck += [] if side else [key]
    return sorted(active)


def _support(columns: Sequence[Column]) -> list[int] | None:
    import highspy

    rows: dict[Hashable, int] = {_TOTAL: 0}
    starts, indices, values = [0], [], []
    for kind, cells in columns:
        largest = max(map(abs, cells.values()), default=fmpq(1))
        indices += [rows.setdefault(key, len(rows)) for key in cells] + [0] * (kind == "lt")
        values += [float(value / largest) for value in cells.values()] + [1.0] * (kind == "lt")
        starts.append(len(indices))
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = [0.0 if kind == "eq" else 1.0 for kind, _ in columns]
    program.col_lower_ = [-highspy.kHighsInf if kind == "eq" else 0.0 for kind, _ in columns]
    program.col_upper_ = [highspy.kHighsInf] * len(columns)
    program.row_lower_ = program.row_upper_ = [1.0] + [0.0] * (len(rows) - 1)
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, indices, values
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in {
        "output_flag": False,
        "threads": 1,
        "time_limit": min(max(budget.remaining(), 0.01), 60.0),
    }.items():
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [j for j, weight in enumerate(solver.getSolution().col_value) if abs(weight) > 1e-13]


def _exact_weights(columns: Sequence[Column]) -> list[fmpq] | None:
    keys = dict.fromkeys(key for _, cells in columns for key in cells)
    rows = [[*(cells.get(key, 0) for _, cells in columns), 0] for key in keys]
    echelon, rank = fmpq_mat([*rows, [*(int(kind == "lt") for kind, _ in columns), 1]]).rref()
    weights = [fmpq(0)] * len(columns)
    for row in echelon.tolist()[:rank]:
        pivot = next(j for j, value in enumerate(row) if value)
        if pivot == len(columns) or (row[-1] < 0 and columns[pivot][0] != "eq"):
            return None
        weights[pivot] = row[-1]
    return weights


def cancelling_weights(columns: Sequence[Column]) -> dict[int, fmpq] | None:
    """Weights under which the columns add up to zero: nonnegative but for equations, and positive on a strict one."""
    usable = _usable(columns)
    if not any(columns[j][0] == "lt" for j in usable):
        return None
    if len(usable) <= MAX_EXACT and (weights := farkas([columns[j] for j in usable], one=None)):
        return {usable[position]: weight for position, weight in weights.items()}
    support = [usable[position] for position in _support([columns[j] for j in usable]) or ()]
    exact = _exact_weights([columns[j] for j in support]) if support else None
    return {j: weight for j, weight in zip(support, exact, strict=True) if weight} if exact else None
