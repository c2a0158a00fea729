"""Hypothesis strategies for property tests of optimization claims."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from .kernel.confirm import with_finite_history
from .kernel.statement import Statement
from .kernel.terms import FALSE
from .refute.choices import Choices
from .refute.cross_check import drawn_samples
from .refute.evidence import Evidence
from .refute.sampler import Sampler
from .refute.search import Search

if TYPE_CHECKING:
    from .language.claim import Claim

__all__ = ["ABC", "NoisyProblem", "abc_constants", "abc_problems", "points"]

Floats = NDArray[np.float64]

_SHAPES, _TURNS = 6, 200  # of the search, for finding sizes at which the givens can be met


@dataclass(frozen=True)
class ABC:
    """E[|g|^2 | past] <= convention*A*(f(x) - f*) + B*|grad f(x)|^2 + C."""

    A: float
    B: float
    C: float
    convention: int = 1

    def Q(self, L: float) -> float:
        return self.convention * self.A + 2 * L * self.B

    def bound(self, gap: Floats, gradient: Floats) -> Floats:
        """The right side, at points given by their gaps and their gradients along the last axis."""
        return np.asarray(self.convention * self.A * gap + self.B * np.sum(gradient**2, axis=-1) + self.C)


def _scales(decades: float) -> st.SearchStrategy[float]:
    return st.floats(-decades, decades).map(lambda exponent: 10.0**exponent)


def abc_constants(decades: float = 9) -> st.SearchStrategy[ABC]:
    """Under both conventions. Each constant is 0, or lies between 10**-decades and 10**decades."""
    constant = st.just(0.0) | _scales(decades)
    return st.builds(ABC, constant, constant, constant, st.sampled_from([1, 2]))


@dataclass(frozen=True, eq=False)
class NoisyProblem:
    """A smooth convex function with minimum 0, and an unbiased oracle with finitely many outcomes that meets `abc`.

    The function is a sum of Huber functions along the rows of `directions`. Points lie along the last axis.
    """

    directions: Floats
    knee: float  # where each Huber function turns linear
    minimizer: Floats
    abc: ABC
    probabilities: Floats
    noise: Floats  # a row for each outcome, with mean 0 and mean squared norm at most 1

    @property
    def L(self) -> float:
        return float(np.linalg.norm(self.directions, 2) ** 2)

    def value(self, x: Floats) -> Floats:
        size = np.abs((x - self.minimizer) @ self.directions.T)
        return np.asarray(np.where(size <= self.knee, size**2 / 2, self.knee * (size - self.knee / 2)).sum(axis=-1))

    def gradient(self, x: Floats) -> Floats:
        return np.asarray(np.clip((x - self.minimizer) @ self.directions.T, -self.knee, self.knee) @ self.directions)

    def oracle(self, x: Floats) -> Floats:
        """The gradient in each outcome, along a new axis before the last. The noise is as large as ABC allows."""
        exact = self.gradient(x)
        room = np.maximum(self.abc.bound(self.value(x), exact) - np.sum(exact**2, axis=-1), 0)
        return np.asarray(exact[..., None, :] + np.sqrt(room)[..., None, None] * self.noise)


@st.composite
def abc_problems(draw: st.DrawFn, max_dimension: int = 3, max_outcomes: int = 3, decades: float = 3) -> NoisyProblem:
    """Problems whose oracles really satisfy ABC, often with equality."""
    dimension, outcomes = draw(st.integers(1, max_dimension)), draw(st.integers(1, max_outcomes))

    def matrix(rows: int) -> Floats:
        row = st.lists(st.integers(-8, 8), min_size=dimension, max_size=dimension)
        quarters = draw(st.lists(row, min_size=rows, max_size=rows))
        return np.array(quarters, dtype=np.float64).reshape(rows, dimension) / 4

    directions = np.vstack([np.eye(dimension)[:1], matrix(draw(st.integers(0, 2)))]) * draw(_scales(decades / 2))
    weights = np.array(draw(st.lists(st.integers(1, 100), min_size=outcomes, max_size=outcomes)))
    probabilities, noise = weights / weights.sum(), matrix(outcomes)
    noise = noise - noise[0]  # so that equal rows leave exactly no noise
    noise = noise - probabilities @ noise
    noise /= np.sqrt(probabilities @ np.sum(noise**2, axis=1)) or 1
    abc, L = draw(abc_constants(decades)), float(np.linalg.norm(directions, 2) ** 2)
    # An unbiased oracle has at least the exact gradient's second moment. Either B or A must leave room for that.
    missing = max(0.0, 1 - abc.B - abc.convention * abc.A / (2 * L))
    through_A = draw(st.booleans())
    A, B = (abc.A + 2 * L * missing / abc.convention, abc.B) if through_A else (abc.A, abc.B + missing)
    knee = draw(st.just(1e30) | _scales(1))
    return NoisyProblem(directions, knee, matrix(1)[0], ABC(A, B, abc.C, abc.convention), probabilities, noise)


def points(claim: Claim) -> st.SearchStrategy[dict[str, Any]]:
    """Exact points, written like counterexamples, at which the kernel has confirmed the claim's givens."""
    stated = claim.problem.statement
    statement = Statement(stated.given, FALSE, (stated.show,))
    search = Search(with_finite_history(statement), Evidence(statement), seed=0)
    with np.errstate(all="ignore"):
        for _ in islice(iter(search.advance, False), _TURNS):
            if len(search.samplers) >= _SHAPES:
                break

    def confirmed(case: tuple[Sampler, Choices]) -> dict[str, Any] | None:
        evidence = Evidence(statement)
        with np.errstate(all="ignore"):
            evidence.check_sample(*case)
        return evidence.found.counterexample if evidence.found else None

    found = drawn_samples(search.samplers).map(confirmed) if search.samplers else st.nothing()
    return found.filter(lambda point: point is not None).map(lambda point: point or {})
