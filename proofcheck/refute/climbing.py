"""Local optimisation of the violation: by mutation on many islands at once, and by SLSQP from one start."""

import warnings
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from .choices import Distribution
from .graph import Node
from .plan import relations
from .program import Floats, Program, scale
from .sampler import Batch, Sampler
from .solving import Limits

OFFSPRING = 16  # children on each island
MAX_POLISHED = 70  # unknowns
_DIFFERENCE = 1e-6


def evolve(sampler: Sampler, distribution: Distribution, start: Batch, generations: int) -> Iterator[Batch]:
    """Each generation. Islands never mix, because a true limit of equality would draw them all away."""
    rng, width = distribution.rng, len(start.margin)
    islands = max(width // OFFSPRING, 1)
    offspring, ranked = width // islands, np.argsort(start.fitness, kind="stable")
    spread = rng.random(islands) ** 2 * max(start.is_met.sum(), islands) * (np.arange(islands) % 2)
    chosen = ranked[np.minimum(np.arange(islands) + spread.astype(int), width - 1)]
    parents, fitness = start.choices.columns(chosen), start.fitness[chosen]
    earlier = parents.numbers.copy()
    for generation in range(generations):
        with np.errstate(all="ignore"):
            # Drawing mutations costs more than trying them, so each island tries those of all the others.
            if generation % islands == 0:
                mutations = distribution.mutations(start.choices.columns(rng.integers(width, size=islands * offspring)))
            children = mutations.rolled(generation * offspring).children(parents.repeated(offspring))
            for child, reach in enumerate((0.5, 2.0)):  # onward along the recent path, which follows a valley
                ratio = parents.numbers / earlier
                children.numbers[:, child::offspring] = parents.numbers * np.where(ratio > 0, ratio**reach, 1)
                children.is_relative[:, child::offspring] = parents.is_relative
        batch = sampler.run(children)
        yield batch
        if generation % 4 == 3:
            earlier = parents.numbers.copy()
        scores = batch.fitness
        best = scores.reshape(islands, offspring).argmin(axis=1) + np.arange(islands) * offspring
        better = scores[best] <= fitness
        fitness[better] = scores[best[better]]
        parents.numbers[:, better] = children.numbers[:, best[better]]
        parents.is_relative[:, better] = children.is_relative[:, best[better]]
    yield sampler.run(parents)


class _Smooth:
    """The violation and the gaps of the givens, as functions of a step from one sample, in units of its sizes."""

    def __init__(self, sampler: Sampler, start: Floats, rng: Random) -> None:
        plan, instance = sampler.plan, sampler.plan.instance
        self.unknowns, self.start, self.givens = plan.order, start, plan.relations
        self.aims = list(relations(instance.graph, instance.goal, rng, wanted=False))
        self.program = Program(arg for node in (*self.givens, *self.aims) for arg in node.args)
        # With its parameters held, a worst case over vectors is nearly a convex problem.
        holds_parameters = any(unknown.value.part != "" for unknown in plan.order) and rng.random() < 0.5

        def moves(unknown: Node, limits: Limits) -> bool:
            is_parameter = unknown.value.part == "" and not unknown.value.at and not limits.roots
            return not (unknown.value.is_integer or (holds_parameters and is_parameter))

        self.moving = np.flatnonzero(list(map(moves, plan.order, plan.limits)))
        typical = np.median(abs(start)) or 1
        self.units = np.maximum(abs(start[self.moving]), typical * rng.choice([1e-3, 1]))[:, None]
        at_start = self.program.run(zip(plan.order, start, strict=True))
        self.sizes = {x: size if (size := _size(x, at_start)) > 1e-200 else 1 for x in (*self.givens, *self.aims)}
        # Room inside the inequalities lets a solution survive rounding, but some givens leave none.
        self.room = {"eq": 0, "lt": 1e-6, "le": rng.choice([0, 1e-6])}
        self.is_relative, self.runs = rng.random() < 0.7, 0
        self._last: tuple[bytes, Floats, Floats] | None = None

    def values(self, steps: Floats) -> Floats:
        values = np.repeat(self.start[:, None], steps.shape[1], axis=1)
        values[self.moving] += self.units * steps
        return values

    def _rows(self, steps: Floats) -> Floats:
        values, zero = self.program.run(zip(self.unknowns, self.values(steps), strict=True)), 0 * steps[0]
        rows = [zero + values[x.args[0]] / self.sizes[x] - self.room[x.op] for x in self.givens]
        gains = []
        for aim in self.aims:
            gain = zero + values[aim.args[0]] / (_size(aim, values) if self.is_relative else self.sizes[aim])
            gains.append(-(gain**2) if aim.op == "eq" else gain)
        return np.array([*rows, np.min(gains or [zero], axis=0)])

    def measure(self, step: Floats) -> tuple[Floats, Floats]:
        """A row for each given and a last for the violation: values, and derivatives by central differences."""
        if self._last is None or self._last[0] != step.tobytes():
            offsets = _DIFFERENCE * np.eye(len(step))
            rows = self._rows(step[:, None] + np.hstack([0 * step[:, None], offsets, -offsets]))
            here, ahead, behind = np.split(rows, [1, len(step) + 1], axis=1)
            rise = np.select([np.isnan(behind), np.isnan(ahead)], [ahead - here, here - behind], (ahead - behind) / 2)
            level = np.nan_to_num(here[:, 0], nan=-1e3).clip(-1e12, 1e12)
            self._last = step.tobytes(), level, np.nan_to_num(rise / _DIFFERENCE).clip(-1e12, 1e12)
            self.runs += 1
        return self._last[1:]

    def constraint(self, kind: str) -> dict[str, Any]:
        rows = [row for row, given in enumerate(self.givens) if (given.op == "eq") == (kind == "eq")]
        if kind == "eq":
            # SLSQP needs independent equations, and scipy's corrupts memory if there are more of them than unknowns.
            slopes, independent = self.measure(np.zeros(len(self.moving)))[1], list[int]()
            for row in rows:
                rank = np.linalg.matrix_rank(slopes[[*independent, row]], 1e-7)
                if len(independent) < min(rank, len(self.moving) - 1):
                    independent.append(row)
            rows = independent
        return {"type": kind, "fun": lambda x: self.measure(x)[0][rows], "jac": lambda x: self.measure(x)[1][rows]}


def _size(relation: Node, values: dict[Node, Any]) -> Any:
    return scale(values[term] for term in relation.args[1:])


def polish(sampler: Sampler, start: Floats, rng: Random) -> tuple[Floats, float]:
    """The values that SLSQP passes through, as columns, and the work done."""
    from scipy.optimize import minimize

    problem = _Smooth(sampler, start, rng)
    size, path = len(problem.moving), [np.zeros(len(problem.moving))]
    if size:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = minimize(
                lambda x: -problem.measure(x)[0][-1],
                path[0],
                jac=lambda x: -problem.measure(x)[1][-1],
                method="SLSQP",
                bounds=[(-100, 100)] * size,
                constraints=[problem.constraint("eq"), problem.constraint("ineq")],
                callback=lambda x: path.append(x.copy()),
                options={"maxiter": 80, "ftol": 1e-13},
            )
        path.append(result.x)
    work = problem.runs * (problem.program.cost + 300 + 8 * len(problem.givens))
    return problem.values(np.array(path).T), work + len(path) * size**2 * (len(problem.givens) + size) / 200
