"""For each theorem: parameters that meet its conditions, the run that they define, and the bound on its error."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .algorithms import SGD, AdaGrad, AdaGradNorm, Algorithm, Array, Problem, Round, run
from .instances import Cascade, CoinToss, FairSigns, NoisyQuadratic, Pulses, RareCorrection

NORMAL_95 = 1.96


@dataclass(frozen=True)
class Experiment:
    parameters: dict[str, float]  # under the theorem's names
    algorithm: Algorithm
    problem: Problem
    error: Callable[[Round], Array]  # on each path; the theorem bounds its mean
    bounds: dict[int, float]  # by T


@dataclass(frozen=True)
class Estimate:
    T: int
    mean: float
    margin: float  # half the width of the 95% confidence interval


def measure(experiment: Experiment, times: Sequence[int], paths: int, rng: np.random.Generator) -> Iterator[Estimate]:
    wanted = set(times)
    for now in run(experiment.algorithm, experiment.problem, (rng.random(paths) for _ in range(max(times)))):
        if now.t in wanted:
            errors = experiment.error(now)
            yield Estimate(now.t, float(errors.mean()), NORMAL_95 * float(errors.std(ddof=1)) / math.sqrt(paths))


def _of_average(problem: Problem) -> Callable[[Round], Array]:
    return lambda now: problem.f(now.average)


def pulses(tau: tuple[int, ...]) -> Experiment:
    """Theorem 3.1 on the active times tau."""
    eta, b0, a, lam = 1, 1, 1, 1 / 8
    problem = Pulses(lam, a, tau)
    delta = eta * a / math.hypot(b0, a)
    return Experiment(
        {"L": 1, "D": 1, "sigma": 1, "eta": eta, "b0": b0, "a": a, "lam": lam},
        AdaGradNorm(eta, b0),
        problem,
        lambda now: problem.f(now.x),
        {time + 1: lam * delta**2 / (2 * n * (n + 1)) for n, time in enumerate(tau, start=1)},
    )


def cascade(lengths: Sequence[int]) -> Experiment:
    """Theorem 3.5 for these odd lengths m. The error is 1 where f(average) exceeds the level y, and else 0."""
    eta, b0, sigma, rho = 1, 1, 1, 1 / 2
    lam = 3 / 16  # small enough that K[m] >= m for every m, and not only eventually
    r = 1 / math.sqrt(1 - (rho / eta) ** 2)
    kappa = rho / eta * r
    p = min(1 / 2, sigma**2 / (kappa * b0) ** 2)
    y = lam * rho**2 / 40  # `fails_at_m` holds for any level below lam*rho**2/32
    problem = Cascade(lam, rho, r, kappa, p)
    return Experiment(
        {"L": 1, "D": 1, "sigma": sigma, "eta": eta, "b0": b0, "y": y, **vars(problem)},
        AdaGradNorm(eta, b0),
        problem,
        lambda now: (problem.f(now.average) > y).astype(float),
        {m + math.floor(b0 * r**m / (2 * eta * lam)): (p / 2) ** m * r ** (-m * (m - 1)) / 4 for m in lengths},
    )


def rare_correction(T: int) -> Experiment:
    """Theorem 3.8, for T >= 2."""
    L, R, eta, b0, sigma = 1, 1 / 2, 1, 1, 1
    problem = RareCorrection(L, sigma / (2 * math.sqrt(T)), T, R)
    return Experiment(
        {"L": L, "R": R, "eta": eta, "b0": b0, "sigma": sigma, "a": problem.a},
        AdaGradNorm(eta, b0),
        problem,
        _of_average(problem),
        {T: eta * sigma**2 / (64 * math.sqrt(b0**2 + sigma**2 / 4))},
    )


def _shallow_slope(size: float, T: int) -> float:
    return 5 / 192 * size * math.sqrt(math.log(T) / (2 * T))


def _logarithmic_rate(T: int) -> float:
    return math.log(T) / (1000 * math.sqrt(T))


def coin_toss(T: int) -> Experiment:
    """Theorem 3.10, for T >= 86."""
    eta, b0, G = 1, 1, 2
    problem = CoinToss(L=1, a=_shallow_slope(G, T), x1=0, G=G)
    return Experiment(
        {"eta": eta, "b0": b0, "sigma": 3 * G / 2, **vars(problem)},
        AdaGradNorm(eta, b0),
        problem,
        _of_average(problem),
        {T: eta * G * _logarithmic_rate(T)},
    )


def fair_signs(T: int) -> Experiment:
    """The lower bound for SGD, for T >= 55."""
    alpha, sigma = 1 / 2, 2
    problem = FairSigns(L=1, a=_shallow_slope(sigma, T), x1=0, sigma=sigma)
    return Experiment(
        {"alpha": alpha, **vars(problem)},
        SGD(alpha, decay=1 / 2),
        problem,
        _of_average(problem),
        {T: alpha * sigma**2 * _logarithmic_rate(T)},
    )


def _quadratic(spread: float, sigma: float) -> NoisyQuadratic:
    return NoisyQuadratic(curvatures=(1, 3 / 4, 1 / 2), x1=(2, -2, 2), spread=spread, sigma=sigma)


def abc_noise(method: type[AdaGradNorm | AdaGrad], sigma: float, horizons: Sequence[int]) -> Experiment:
    """Theorem 3.14, with C = sigma**2."""
    eta, b0, problem = 2, 1 / 2, _quadratic(1 / 2, sigma)
    constants, D = problem.constants, problem.radius(eta)
    Q = constants["A"] + 2 * constants["L"] * constants["B"]
    root_d = math.sqrt(len(problem.x1)) if method is AdaGrad else 1
    K, beta = root_d * (D**2 / (2 * eta) + eta), root_d * b0
    return Experiment(
        {**constants, "convention": 1, "D": D, "eta": eta, "b0": b0},
        method(eta, b0),
        problem,
        _of_average(problem),
        {T: (K**2 * Q + K * beta) / T + K * math.sqrt(constants["C"] / T) for T in horizons},
    )


def constant_step(horizons: Sequence[int]) -> Experiment:
    """Constant-step SGD under bounded variance."""
    alpha, sigma = 1 / 8, 1
    problem = _quadratic(0, sigma)
    return Experiment(
        {"L": problem.constants["L"], "alpha": alpha, "sigma": sigma},
        SGD(alpha, decay=0),
        problem,
        _of_average(problem),
        {T: math.hypot(*problem.x1) ** 2 / (alpha * T) + alpha * sigma**2 for T in horizons},
    )
