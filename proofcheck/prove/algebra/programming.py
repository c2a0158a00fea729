"""Linear programming with an exact answer: HiGHS finds which columns matter, and FLINT solves for their weights."""

from collections.abc import Hashable, Sequence
from itertools import islice
from math import log2

from flint import fmpq

from ... import clock
from ..engine import budget
from ..engine.linear import farkas
from .matrices import Cells, weights_for

Column = tuple[str, Cells]  # kind "le", "lt" or "eq", and the coefficient of each monomial

MAX_EXACT = 40  # columns, up to which elimination beats the solver's start-up
TINY = 1e-6  # relative to the largest in its column: a coefficient that comes near HiGHS's tolerances
_TOTAL = "total weight of the strict columns"


def _usable(columns: Sequence[Column]) -> list[int]:
    """Drop, over and over, the columns with a monomial that no other can cancel."""
    holders: dict[Hashable, tuple[set[int], set[int]]] = {}  # the columns that can lower it, and that can raise it
    for j, (kind, cells) in enumerate(columns):
        budget.check(len(cells))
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
                        if not side:
                            stuck.append(key)
    return sorted(active)


def _balanced(columns: Sequence[Cells]) -> list[list[float]]:
    """The cells, with rows and columns scaled so that their logarithms are as near to zero as can be."""
    import numpy as np
    from scipy import sparse
    from scipy.sparse.linalg import lsqr

    rows: dict[Hashable, int] = {}
    places = [(j, len(columns) + rows.setdefault(key, len(rows))) for j, cells in enumerate(columns) for key in cells]
    values = [value for cells in columns for value in cells.values()]
    sizes = np.array([log2(abs(int(value.p))) - log2(int(value.q)) for value in values])
    budget.check(1000 + 10 * len(values))
    scaling = sparse.csr_array((np.ones(2 * len(values)), np.ravel(places), range(0, 2 * len(values) + 1, 2)))
    sizes = np.clip(sizes - scaling @ lsqr(scaling, sizes, iter_lim=200)[0], -39, 39)
    scaled = iter(np.where([value > 0 for value in values], 1, -1) * 2**sizes)
    return [list(islice(scaled, len(cells))) for cells in columns]


def _in_floats(columns: Sequence[Cells]) -> list[list[float]]:
    """HiGHS takes tiny coefficients for zero. Scaling rows and columns does not change which columns are needed."""
    found = []
    for cells in columns:
        largest = max(map(abs, cells.values()), default=fmpq(1))
        found.append([float(value / largest) for value in cells.values()])
    return _balanced(columns) if any(abs(value) < TINY for values in found for value in values) else found


def _support(columns: Sequence[Column]) -> list[int] | None:
    import highspy  # slow to load

    rows: dict[Hashable, int] = {_TOTAL: 0}
    starts, indices, values = [0], [], []
    for (kind, cells), floats in zip(columns, _in_floats([cells for _, cells in columns]), strict=True):
        indices += [rows.setdefault(key, len(rows)) for key in cells]
        values += floats
        if kind == "lt":
            indices.append(rows[_TOTAL])
            values.append(1.0)
        starts.append(len(indices))
    budget.check(1000 + 2.5 * len(values))
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = [0.0 if kind == "eq" else 1.0 for kind, _ in columns]
    program.col_lower_ = [-highspy.kHighsInf if kind == "eq" else 0.0 for kind, _ in columns]
    program.col_upper_ = [highspy.kHighsInf] * len(columns)
    program.row_lower_ = program.row_upper_ = [1.0] + [0.0] * (len(rows) - 1)
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, indices, values
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("small_matrix_value", 1e-12)  # the least that it allows
    pivot = 5 + len(values) / 200 + len(rows) / 40  # the work of one
    solver.setOptionValue("simplex_iteration_limit", 1 + int(min(budget.remaining(), 60) * budget.SECOND / pivot))
    solver.setOptionValue("time_limit", max(clock.remaining(), 0.01))
    solver.passModel(program)
    solver.run()
    budget.check(pivot * max(solver.getInfo().simplex_iteration_count, 0))
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [j for j, weight in enumerate(solver.getSolution().col_value) if abs(weight) > 1e-13]


def _exact_weights(columns: Sequence[Column]) -> list[fmpq] | None:
    totalled = [{**cells, _TOTAL: fmpq(int(kind == "lt"))} for kind, cells in columns]
    weights = weights_for(totalled, {_TOTAL: fmpq(1)})
    is_signed = weights and all(weight >= 0 or kind == "eq" for weight, (kind, _) in zip(weights, columns, strict=True))
    return weights if is_signed else None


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
