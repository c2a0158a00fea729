"""Each closed form, against brute force on the one formula by which a counterexample describes its member."""

from itertools import islice, product
from random import Random

import numpy as np
import pytest
from flint import fmpq

from proofcheck.kernel import exact
from proofcheck.kernel.evaluation import Evaluator
from proofcheck.kernel.families import FAMILIES, FORMS, VALID, Simple
from proofcheck.kernel.point import Point

TURNS = [np.array([np.cos(angle), np.sin(angle)]) for angle in np.arange(24) * np.pi / 12]
GRID = [np.array(u) for u in product((-2, 0, 1), repeat=2)]
STEP, SLACK = 1e-4, 1e-9


def exactly(x):
    return tuple(map(exactly, x)) if np.ndim(x) else fmpq(round(float(x) * 2**40), 2**40)


def form(op, *arguments):
    simple = [x for x in arguments if isinstance(x, Simple)]
    others = [("vector" if np.ndim(x) else "real", exactly(x)) for x in arguments if not isinstance(x, Simple)]
    found = Evaluator(Point(dimension=2)).closed_form(op, simple, *others)
    return found if isinstance(found, bool) else np.vectorize(lambda x: float(exact.ball(x)))(np.array(found, object))


def members(family, count=4):
    random, shapes = Random(family), {"real": (), "vector": (2,), "matrix": (2, 2)}

    def draw(shape):
        return exactly(np.reshape(random.choices([-1, 0, 0, 0, 1, 2], k=np.prod(shape, dtype=int)), shape))

    drawn = (Simple(family, tuple(draw(shapes[sort]) for sort in FAMILIES[family][1])) for _ in range(2000))
    found = list(islice((simple for simple in drawn if form(VALID, simple)), count))
    assert len(found) == count
    return found


def families(sort):
    return [family for family, (own, _) in FAMILIES.items() if own == sort]


def is_least(height, u, nearest=lambda v: v):
    """For a convex function, a look around is enough."""
    least = height(u) - SLACK
    return all(least <= height(nearest(u + STEP * turn)) for turn in TURNS[::2])


def test_no_operation_is_left_out():
    of_functions = {"convex_value", "subgradient", "convex_minimizer", "convex_strongly", "convex_lipschitz"}
    others = {VALID, "member", "project", "prox", "prox_on", "general_norm", "dual_norm"}
    assert {key[0] for key in FORMS} == of_functions | others


@pytest.mark.parametrize("family", families("set"))
def test_a_projection_is_the_nearest_member(family):
    for K in members(family, 12):
        nearest = [form("project", K, u) for u in GRID]
        for u, p in zip(GRID, nearest, strict=True):
            assert form("member", K, u) == np.allclose(p, u)
            assert np.allclose(form("project", K, p), p)
            assert all((u - p) @ (q - p) <= SLACK for q in nearest)


@pytest.mark.parametrize("family", families("convex_function"))
def test_subgradients_and_proximal_points(family):
    random, answers = Random(0), set()
    for h in members(family):

        def height(v, h=h):
            return form("convex_value", h, v)

        for u, g in zip(random.sample(GRID, 3), random.choices(GRID, k=3), strict=True):
            assert 2 * height((u + g) / 2) <= height(u) + height(g) + SLACK
            p = form("prox", h, 0.5, u)
            assert is_least(lambda v, u=u: height(v) + (v - u) @ (v - u), p)
            for at, slope in ((u, g), (p.round(), 2 * (u - p.round()))):
                answers.add(answer := form("subgradient", h, at, slope))
                assert answer == is_least(lambda v, slope=slope: height(v) - slope @ v, at)
            assert form("convex_minimizer", h, u) == is_least(height, u)
    assert answers == {False, True}


@pytest.mark.parametrize("family", families("convex_function"))
def test_classes_are_decided_far_out(family):
    for h in members(family, 8):
        rays = np.array([[form("convex_value", h, r * turn) for r in (100, 101, 102)] for turn in TURNS[::3]])
        slope, bend = np.diff(rays).max(), np.diff(rays, 2).min()
        assert form("convex_strongly", h, bend - 0.01) and not form("convex_strongly", h, bend + 0.01)
        assert not form("convex_lipschitz", h, slope - 0.01)
        assert form("convex_lipschitz", h, 1.1 * slope + 0.01) == (slope < 20)


@pytest.mark.parametrize("key", [key for key in FORMS if key[0] == "prox_on"], ids=str)
def test_a_proximal_point_within_a_set(key):
    for h, K, u in zip(members(key[1]), members(key[2]), GRID[::2], strict=False):
        p = form("prox_on", h, K, 0.5, u)
        assert np.allclose(form("project", K, p), p)
        assert is_least(lambda v: form("convex_value", h, v) + (v - u) @ (v - u), p, lambda v: form("project", K, v))  # noqa: B023


@pytest.mark.parametrize("family", families("norm"))
def test_a_dual_norm_is_the_most_on_the_unit_sphere(family):
    for N in members(family):
        sphere = np.array([turn / form("general_norm", N, turn) for turn in TURNS])
        for u, v in zip(GRID, GRID[2:], strict=False):
            assert form("general_norm", N, u - v) <= form("general_norm", N, u) + form("general_norm", N, v) + SLACK
            assert max(sphere @ u) - SLACK <= form("dual_norm", N, u) <= 1.15 * max(sphere @ u)
