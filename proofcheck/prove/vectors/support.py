"""Solve a problem in floating point at a few values of the parameters, to see whether it holds and what it needs."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import clarabel
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...kernel.terms import Term, equal, variable
from ...numeric.sampling import Samples
from ..algebra import conic
from ..algebra.system import as_term
from ..engine import budget
from .forms import Row, Space
from .parameters import Domain

Array = NDArray[Any]

SLACK = 1e-7  # by which a quadratic form may fail to be semidefinite
NEGLIGIBLE = 1e-4  # a multiplier, relative to the largest


def _monomials(row: Row, point: Array) -> Array:
    """The value of each term of the row."""
    exponents = np.array([exponents[:-1] for exponents, _ in row.terms], dtype=float)
    return np.asarray(np.prod(point**exponents, axis=1) * [float(c) for _, c in row.terms])


def points_in(domain: Domain, parameters: set[int], count: int) -> list[Array]:
    """Up to `count` random points inside the domain."""
    names = [variable(f"#parameter{i}") for i in range(len(domain.space.parameters))]
    formulas = [as_term(bound.form, names) > 0 for bound in domain.bounds_on(parameters)]
    rules = (rule for rule in domain.rules if rule.degree > 1 and rule.parameter in parameters)
    formulas += [equal(as_term(rule.equation.form, names), 0) for rule in rules]
    models = islice(Samples(formulas, budget.check), count)
    return [np.array([model.read((name,), name.sort) for name in names]) for model in models]


def _multipliers(space: Space, rows: Sequence[Row], vectors: Sequence[Term], point: Array) -> Array | None:
    """Small weights under which the rows, at this point, add up to minus a sum of squares; None if there are none."""
    budget.check(16 * len(rows))
    products = [space.product_number(0, u, v) for i, u in enumerate(vectors) for v in vectors[: i + 1]]
    matrix = np.zeros((len(space.unknowns), len(rows)))
    for j, row in enumerate(rows):
        np.add.at(matrix[:, j], [exponents[-1] for exponents, _ in row.terms], _monomials(row, point))
    matrix /= np.maximum(np.abs(matrix).max(axis=0), 1e-30)
    numbers = [n for n, unknown in enumerate(space.unknowns) if not unknown.vectors and matrix[n].any()]
    diagonal = np.eye(len(vectors), dtype=bool)[np.tri(len(vectors), dtype=bool)]
    signed = np.array([row.kind != "eq" for row in rows])
    strict = [[float(row.kind == "lt") for row in rows]]
    gram = matrix[products] * np.where(diagonal, 1, 0.5**0.5)[:, None]
    system = np.vstack([strict, matrix[numbers], -np.eye(len(rows))[signed], gram])
    target = np.concatenate([[1], np.zeros(len(numbers) + signed.sum()), SLACK * diagonal])
    cones = [clarabel.ZeroConeT(1 + len(numbers)), clarabel.NonnegativeConeT(int(signed.sum()))]
    solution = conic.solve(
        sparse.diags(np.where(signed, 0, 1e-3), format="csc"),
        np.array([(0.8 if row.is_basic else 1.0) * (row.kind != "eq") for row in rows]),
        system,
        target,
        [*cones, clarabel.PSDTriangleConeT(len(vectors))] if vectors else cones,
        max_iter=60,
    )
    if solution is None:
        return None
    weights = np.array(solution.x)
    is_solved = np.abs(system @ weights + solution.s - target).max() < 2e-4 and np.abs(weights).max() < 1e5
    return weights if is_solved else None


def support(space: Space, rows: Sequence[Row], vectors: Sequence[Term], point: Array) -> set[Row] | None:
    """A few rows that contradict each other at the point."""
    weights = _multipliers(space, rows, vectors, point)
    if weights is None:
        return None
    return {row for row, weight in zip(rows, weights, strict=True) if abs(weight) > NEGLIGIBLE}
