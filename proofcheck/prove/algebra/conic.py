"""Clarabel on a budget of work."""

from collections.abc import Sequence
from typing import Any

import clarabel
from scipy import sparse

from ... import clock
from ..engine import budget

# Short of its tolerances the last iterate is often good enough, as callers check. After any other status the vectors
# are a certificate of infeasibility, or nothing.
_HAS_ITERATE = ("Solved", "AlmostSolved", "MaxIterations", "InsufficientProgress", "NumericalError")


def solve(quadratic: Any, cost: Any, matrix: Any, target: Any, cones: Sequence[Any], **options: float) -> Any | None:
    """The solver's last iterate, or None if the program is infeasible or unbounded."""
    settings = clarabel.DefaultSettings()
    settings.verbose = settings.chordal_decomposition_enable = False
    settings.max_threads = 1
    for name, value in options.items():
        setattr(settings, name, value)
    matrix = sparse.csc_matrix(matrix)
    entries = [cone.dim * (cone.dim + 1) // 2 for cone in cones if isinstance(cone, clarabel.PSDTriangleConeT)]
    iteration = 25 + matrix.nnz / 9 + matrix.shape[1] ** 2 * sum(matrix.shape) / 35_000
    iteration += sum(8 + count**2 / 25 + count**3 / 80_000 for count in entries)

    def is_over(_: object) -> bool:
        budget.charge(iteration)
        return budget.remaining() < 0 or clock.remaining() < 0

    budget.check(600)
    solver = clarabel.DefaultSolver(quadratic, cost, matrix, target, list(cones), settings)
    solver.set_termination_callback(is_over)
    solution = solver.solve()
    budget.check()
    return solution if str(solution.status) in _HAS_ITERATE else None
