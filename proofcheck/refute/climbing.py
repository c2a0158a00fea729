"""Local optimisation of the violation: by mutation on many islands at once, and by SLSQP from one start."""

import warnings
from collections.abc import Iterator
from functools import lru_cache
from random import Random

import numpy as np

from .floats import Floats, Program, scale
from .genes import Breeder, Genes
from .plan import relations
from .sampler import Batch, Sampler

ISLANDS = 12
MAX_POLISHED = 70  # unknowns


def evolve(sampler: Sampler, breeder: Breeder, start: Batch, generations: int) -> Iterator[Batch]:
    """Each generation. Islands never mix, because a true limit of equality would draw them all away."""
    rng, width = breeder.rng, len(start.margin)
    islands = min(ISLANDS, max(width // 16, 1))
    brood, ranked = width // islands, np.argsort(start.fitness, kind="stable")
    spread = rng.random(islands) ** 2 * max(start.is_met.sum(), islands) * (np.arange(islands) % 2)
    chosen = ranked[np.minimum(np.arange(islands) + spread.astype(int), width - 1)]
    parents, fitness = start.genes.columns(chosen), start.fitness[chosen]
    home, earlier = np.repeat(np.arange(islands), brood), parents.numbers.copy()
    for generation in range(generations):
        with np.errstate(all="ignore"):
            children = breeder.mutate(parents.columns(home), start.genes.columns(rng.integers(width, size=len(home))))
            for child, reach in enumerate((0.5, 2.0)):  # onward along the recent path, which follows a valley
                ratio = parents.numbers / earlier
                children.numbers[:, child::brood] = parents.numbers * np.where(ratio > 0, ratio**reach, 1)
                children.is_relative[:, child::brood] = parents.is_relative
        batch = sampler.run(children)
        yield batch
        if generation % 4 == 3:
            earlier = parents.numbers.copy()
        scores = batch.fitness
        best = scores.reshape(islands, brood).argmin(axis=1) + np.arange(islands) * brood
        better = scores[best] <= fitness
        fitness[better] = scores[best[better]]
        parents.numbers[:, better] = children.numbers[:, best[better]]
        parents.is_relative[:, better] = children.is_relative[:, best[better]]
    yield sampler.run(parents)


def polish(sampler: Sampler, start: Floats, rng: Random) -> tuple[Floats, float]:
    """The values that SLSQP passes through, as columns, and the work done."""
    from scipy.optimize import minimize

    plan, instance = sampler.plan, sampler.plan.instance
    aims = list(relations(instance.graph, instance.goal, rng, wanted=False))
    nodes = [*plan.relations, *aims]
    program = Program(arg for node in nodes for arg in node.args)
    moving = np.flatnonzero([not unknown.value.is_integer for unknown in plan.order])
    if not len(moving) or not nodes:
        return start[:, None], 0
    typical = np.median(abs(start[moving])) or 1
    units = np.maximum(abs(start[moving]), typical * rng.choice([1e-3, 1]))
    at_start = program.run(zip(plan.order, start, strict=True))
    sizes = np.array([scale(at_start[term] for term in node.args[1:]) for node in nodes])
    sizes = np.where(sizes > 1e-200, sizes, 1)[:, None]
    is_equation = np.array([node.op == "eq" for node in plan.relations], dtype=bool)
    room = np.array([1e-7 if node.op == "lt" else 0 for node in plan.relations]) + rng.choice([0, 1e-6]) * ~is_equation
    count, step, is_scaled = len(plan.relations), 1e-6, rng.random() < 0.7
    offsets = step * np.hstack([np.zeros((len(moving), 1)), np.eye(len(moving)), -np.eye(len(moving))])
    path = [start]

    def place(u: Floats) -> Floats:
        values = np.repeat(start[:, None], u.shape[1], axis=1)
        values[moving] += units[:, None] * u
        return values

    @lru_cache(maxsize=2)
    def measure(key: bytes) -> tuple[Floats, Floats]:
        """The gaps of the givens and then the objective, with their derivatives."""
        values = program.run(zip(plan.order, place(np.frombuffer(key)[:, None] + offsets), strict=True))
        gaps = np.array([np.broadcast_to(values[node.args[0]], offsets.shape[1]) for node in nodes]) / sizes
        for row, aim in enumerate(aims if is_scaled else (), count):
            gaps[row] *= sizes[row] / scale(values[term] for term in aim.args[1:])
        gaps[count:] = np.where(
            np.array([aim.op == "eq" for aim in aims], dtype=bool)[:, None], -(gaps[count:] ** 2), gaps[count:]
        )
        rows = np.vstack(
            [gaps[:count] - room[:, None], -gaps[count:].min(axis=0, initial=1e9) if aims else 0 * gaps[0]]
        )
        ahead, here, behind = rows[:, 1 : len(moving) + 1], rows[:, :1], rows[:, len(moving) + 1 :]
        slopes = np.where(
            np.isnan(behind), ahead - here, np.where(np.isnan(ahead), here - behind, (ahead - behind) / 2)
        )
        return np.nan_to_num(here[:, 0], nan=-1.0) + np.isnan(here[:, 0]) * (
            np.arange(count + 1) == count
        ) * 1e3, np.nan_to_num(slopes / step)

    def constraint(kind: str, rows: Floats) -> dict[str, object]:
        return {
            "type": kind,
            "fun": lambda u: measure(u.tobytes())[0][rows],
            "jac": lambda u: measure(u.tobytes())[1][rows],
        }

    kinds = (("eq", np.flatnonzero(is_equation)), ("ineq", np.flatnonzero(~is_equation)))
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        result = minimize(
            lambda u: measure(u.tobytes())[0][-1],
            np.zeros(len(moving)),
            jac=lambda u: measure(u.tobytes())[1][-1].copy(),
            method="SLSQP",
            bounds=[(-100, 100)] * len(moving),
            constraints=[constraint(kind, rows) for kind, rows in kinds if len(rows)],
            callback=lambda u: path.append(place(u[:, None])[:, 0]),
            options={"maxiter": 50, "ftol": 1e-13},
        )
    path.append(place(result.x[:, None])[:, 0])
    work = (
        measure.cache_info().misses * (program.cost + 250 + 4 * len(nodes))
        + len(path) * len(moving) ** 2 * (count + len(moving)) / 400
    )
    return np.array(path).T, work
