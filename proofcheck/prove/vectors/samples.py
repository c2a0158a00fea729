"""Solve a problem in floating point at a few values of the parameters, to see whether it holds and what it needs."""

from collections.abc import Sequence
from typing import Any

import clarabel
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...kernel.terms import Term
from .. import budget
from ..algebra import conic
from .forms import Row, Space
from .parameters import Domain

Array = NDArray[Any]

DRAWS = 400
SPREADS = (0.6, 1.5, 3.0, 6.0)  # of the logarithms of the parameters; moderate values are solved more accurately
SLACK = 1e-7  # by which a quadratic form may fail to be semidefinite
NEGLIGIBLE = 1e-4  # a multiplier, relative to the largest


def _monomials(row: Row, points: Array) -> Array:
    """The value of each term of the row at each point."""
    exponents = np.array([exponents[:-1] for exponents, _ in row.terms], dtype=float)
    return np.asarray(np.prod(points[:, None, :] ** exponents, axis=2) * [float(c) for _, c in row.terms])


def _roots(equation: Row, i: int, points: Array, generator: np.random.Generator) -> Array:
    """At each point a random root in parameter i of the monic equation; not a number if it is not real."""
    points[:, i] = 1
    powers = np.array([exponents[i] for exponents, _ in equation.terms])
    values, degree = np.nan_to_num(_monomials(equation, points)), powers.max()
    companions = np.tile(np.eye(degree, k=-1), (len(points), 1, 1))
    for power in range(degree):
        companions[:, power, -1] = -values[:, powers == power].sum(axis=1)
    roots = np.linalg.eigvals(companions)[np.arange(len(points)), generator.integers(degree, size=len(points))]
    return np.where(np.abs(roots.imag) < 1e-9, roots.real, np.nan)


def points_in(domain: Domain, parameters: set[int], count: int) -> Array:
    """Up to `count` random points of the domain."""
    generator, size = np.random.default_rng(0), len(domain.space.parameters)
    bounds = domain.bounds_on(parameters)
    signed = [i for bound in bounds if len(bound.form) == 1 and bound.terms[0][1] > 0 for i in bound.parameters]
    found = np.zeros((0, size))
    for spread in SPREADS:
        signs = generator.choice([1, 1, 1, -1], size=(DRAWS, size))
        signs[:, signed] = 1
        points = signs * np.exp(spread * generator.standard_normal((DRAWS, size)))
        for rule in sorted(domain.rules, key=lambda rule: len(rule.equation.parameters)):
            if rule.degree > 1 and rule.parameter in parameters:
                points[:, rule.parameter] = _roots(rule.equation, rule.parameter, points, generator)
        points = points[np.isfinite(points).all(axis=1)]
        for bound in bounds:
            points = points[_monomials(bound, points).sum(axis=1) > 0]
        found = np.vstack([found, points])
        if len(found) >= count:
            break
    return found[:count]


def multipliers(space: Space, rows: Sequence[Row], vectors: Sequence[Term], point: Array) -> Array | None:
    """Small weights under which the rows, at this point, add up to minus a sum of squares; None if there are none."""
    budget.check(16 * len(rows))
    products = [space.product_number(0, u, v) for i, u in enumerate(vectors) for v in vectors[: i + 1]]
    matrix = np.zeros((len(space.unknowns), len(rows)))
    for j, row in enumerate(rows):
        np.add.at(matrix[:, j], [exponents[-1] for exponents, _ in row.terms], _monomials(row, point[None])[0])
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
    is_solved = np.abs(system @ weights + solution.s - target).max() < 1e-5 and np.abs(weights).max() < 1e5
    return weights if is_solved else None


def support(space: Space, rows: Sequence[Row], vectors: Sequence[Term], point: Array) -> set[Row] | None:
    """A few rows that contradict each other at the point."""
    weights = multipliers(space, rows, vectors, point)
    if weights is None:
        return None
    return {row for row, weight in zip(rows, weights, strict=True) if abs(weight) > NEGLIGIBLE}
