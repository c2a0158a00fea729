"""Every inequality of Appendix E on real runs of both algorithms, with expectations exact over the tree of outcomes.

`PROOFCHECK_EXAMPLES=10000 pytest tests/test_appendix_e_runs.py` is the long profile.
"""

import os
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from lemmas.simulation.algorithms import AdaGrad, AdaGradNorm
from proofcheck.strategies import abc_problems

profile = settings(
    max_examples=int(os.environ.get("PROOFCHECK_EXAMPLES", 100)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
scale = st.floats(-2, 2).map(lambda exponent: 10.0**exponent)


@st.composite
def runs(draw):
    """All paths of a run. Arrays are indexed by round, path and coordinate."""
    problem, T = draw(abc_problems()), draw(st.integers(1, 4))
    algorithm = draw(st.sampled_from([AdaGradNorm, AdaGrad]))(draw(scale), draw(scale))
    d, outcomes = len(problem.minimizer), len(problem.probabilities)
    choices = np.indices([outcomes] * T).reshape(T, -1)
    offset = np.array(draw(st.lists(st.integers(-5, 5), min_size=d, max_size=d))) * draw(scale)
    x, g = [np.tile(problem.minimizer + offset, (choices.shape[1], 1))], []
    b = [np.full((choices.shape[1], d if isinstance(algorithm, AdaGrad) else 1), algorithm.b0)]
    for t, choice in enumerate(choices, start=1):
        g.append(problem.oracle(x[-1])[np.arange(len(choice)), choice])
        following, accumulator = algorithm.update(t, x[-1].T, b[-1].T, g[-1].T)
        x.append(following.T)
        b.append(accumulator.T.reshape(b[0].shape))
    x, weights = np.array(x), problem.probabilities[choices].prod(axis=0)
    D = np.linalg.norm(x - problem.minimizer, axis=-1).max()
    return SimpleNamespace(
        **vars(algorithm),
        **{"problem": problem, "T": T, "D": D, "x": x, "g": np.array(g), "b": np.array(b), "weights": weights},
        Gamma=D**2 / (2 * algorithm.eta) + algorithm.eta,
    )


def at_most(small, large, size=0):
    """Up to rounding, relative to both sides and to the size of any terms that cancel in them."""
    assert np.all(small <= large + 1e-9 * (np.abs(small) + np.abs(large) + size) + 1e-24)


def squared(vectors):
    return np.sum(vectors**2, axis=-1)


def check_e1(run, Q):
    problem, x = run.problem, run.x[:-1]
    gap, exact, outcomes = problem.value(x), problem.gradient(x), problem.oracle(x)
    second_moment = squared(outcomes) @ problem.probabilities
    at_most(squared(np.swapaxes(outcomes, -1, -2) @ problem.probabilities - exact), 1e-18 * second_moment)
    at_most(second_moment, problem.abc.bound(gap, exact))
    at_most(squared(exact), 2 * problem.L * gap)
    at_most(gap, problem.L * run.D**2 / 2)
    at_most(second_moment, Q * gap + problem.abc.C)


@profile
@given(runs())
def test_every_inequality(run):
    problem, eta, Gamma, T = run.problem, run.eta, run.Gamma, run.T
    Q, C = problem.abc.Q(problem.L), problem.abc.C
    check_e1(run, Q)

    def per_accumulator(values):
        return values if run.b.shape[-1] == values.shape[-1] else values.sum(axis=-1, keepdims=True)

    away, b = run.x - problem.minimizer, run.b[1:]
    r, q, terms = map(per_accumulator, (away**2, run.g**2, run.g * away[:-1]))
    size = b * (run.D**2 + squared(problem.minimizer) + eta**2) / eta
    at_most(np.abs(terms - b * (r[:-1] - r[1:]) / (2 * eta) - eta * q / (2 * b)), 0, size)
    at_most((b * (r[:-1] - r[1:])).sum(axis=0), run.D**2 * b[-1])
    at_most((q / b).sum(axis=0), 2 * (b[-1] - run.b0), b[-1])
    at_most(terms.sum(axis=0), Gamma * b[-1] - eta * run.b0, size[-1])

    count = run.b.shape[-1]
    K, beta = np.sqrt(count) * Gamma, np.sqrt(count) * run.b0  # Gamma and b0, or Lambda and beta0
    S, regret = problem.value(run.x[:-1]).sum(axis=0) @ run.weights, terms.sum(axis=(0, 2)) @ run.weights
    by_coordinates = Gamma * np.sqrt(run.b0**2 + run.weights @ q.sum(axis=0)).sum()
    at_most(S, regret, np.abs(terms).max())
    at_most(regret, Gamma * (run.weights @ b[-1]).sum())
    at_most(Gamma * (run.weights @ b[-1]).sum(), by_coordinates)
    at_most(by_coordinates, K * np.sqrt(beta**2 + Q * S + C * T))
    errors = problem.value(run.x[:-1].mean(axis=0))
    rate = (K**2 * Q + K * beta) / T + K * np.sqrt(C / T)
    at_most(errors @ run.weights, S / T, 1e-12)
    at_most(S / T, rate)
    at_most(run.weights[errors > 2 * rate].sum(), 1 / 2)
    at_most(np.sqrt(2) * run.D, Gamma)
    if count == 1:
        A = problem.abc.convention * problem.abc.A
        sharp = Gamma**2 * (max(A, Q / 2) if A else Q / 4) + Gamma * np.sqrt(run.b0**2 + C * T) - eta * run.b0
        at_most(S, sharp, eta * run.b0)


def test_half_of_q_is_not_enough():
    @settings(profile, phases=[Phase.generate], report_multiple_bugs=False)
    @given(runs())
    def with_half(run):
        check_e1(run, run.problem.abc.Q(run.problem.L) / 2)

    with pytest.raises(AssertionError):
        with_half()
