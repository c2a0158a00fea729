"""The named lemmas, by mpmath at edge cases and by Hypothesis. test_paper.py has their certificates.

The numeric checks evaluate each lemma's own sympy statement, with an evaluator that shares nothing with the kernel.
"""

import itertools

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mpf
from reference_values import holds, meets_givens

from lemmas.appendix_a import contraction_after_pulses
from lemmas.appendix_d import harmonic_accumulation
from lemmas.appendix_e import regret_identity, self_bounding_quadratic, theorem_3_14_constants

TINY, HUGE = mpf(10) ** -12, mpf(10) ** 12

property_test = settings(max_examples=60, derandomize=True, deadline=None, database=None)
positive = st.floats(1e-6, 1e6).map(mpf)
nonnegative = st.just(mpf(0)) | positive
fraction = st.floats(0, 1).map(mpf)
horizon = st.integers(1, 10**9)


@pytest.fixture(autouse=True)
def high_precision():
    with mpmath.workdps(150):
        yield


def confirm(lemma, **point):
    assert meets_givens(lemma, point), point
    assert holds(lemma.show, point), point


def one_update(eta, b, rows):
    x, xs, g = (mpmath.matrix(column) for column in zip(*rows, strict=True))
    confirm(regret_identity, eta=eta, b=b, x=x, xs=xs, g=g, x_next=x - eta * g / b)


def largest_total_gap(Gamma, Q, C, b0, T):
    """Where S = Gamma*sqrt(b0**2 + Q*S + C*T)."""
    return (Gamma**2 * Q + mpmath.sqrt(Gamma**4 * Q**2 + 4 * Gamma**2 * (b0**2 + C * T))) / 2


def self_bounding(Gamma, Q, C, b0, T, share):
    S = share * largest_total_gap(Gamma, Q, C, b0, T)
    confirm(self_bounding_quadratic, S=S, Gamma=Gamma, Q=Q, C=C, b0=b0, T=T)


def both_bounds(A, B, C, L, D, eta, b0, beta0, T, d, share):
    Gamma, Q = D**2 / (2 * eta) + eta, A + 2 * L * B
    point = {"A": A, "B": B, "C": C, "L": L, "D": D, "eta": eta, "b0": b0, "beta0": beta0, "T": T, "n": d}
    S_norm = share * largest_total_gap(Gamma, Q, C, b0, T)
    S_coordinate = share * largest_total_gap(mpmath.sqrt(d) * Gamma, Q, C, beta0, T)
    confirm(theorem_3_14_constants, **point, convention=1, S_norm=S_norm, S_coordinate=S_coordinate)


def run_after_pulse(eta, lam, room, delta, k):
    b, x = {0: eta * lam + room}, {1: delta}
    for t in range(1, k + 20):
        b[t] = mpmath.hypot(b[t - 1], lam * x[t])
        x[t + 1] = x[t] * (1 - eta * lam / b[t])
    confirm(contraction_after_pulses, eta=eta, lam=lam, b=b, x=x, k=k, oo=k + 19)


def test_regret_identity_at_edge_cases():
    points = [[(0, 0, 0)], [(1, 1, HUGE)], [(HUGE, -HUGE, TINY), (0, 1, 0)], [(i, -1, i * i) for i in range(7)]]
    for eta, b, rows in itertools.product((TINY, 1, HUGE), (TINY, 3, HUGE), points):
        one_update(eta, b, rows)


@property_test
@given(positive, positive, st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 3), min_size=1, max_size=6))
def test_regret_identity_on_random_updates(eta, b, rows):
    one_update(eta, b, rows)


def test_self_bounding_quadratic_at_edge_cases():
    for case in itertools.product((TINY, HUGE), (0, 1, HUGE), (0, TINY, HUGE), (TINY, 1), (1, 10**15), (0, 1)):
        self_bounding(*case)


@property_test
@given(positive, nonnegative, nonnegative, nonnegative, positive, positive, horizon, fraction)
def test_self_bounding_quadratic_on_random_abc_constants(Gamma, A, B, C, L, b0, T, share):
    self_bounding(Gamma, A + 2 * L * B, C, b0, T, share)


def test_theorem_3_14_constants_at_edge_cases():
    noises = [(0, 0, 0), (0, 1, 4), (HUGE, 0, 0), (TINY, HUGE, HUGE)]
    for noise, eta, b0, T, d in itertools.product(noises, (TINY, mpf(2)), (TINY, HUGE), (1, 10**12), (1, 10**6)):
        both_bounds(*noise, L=3, D=mpf(5), eta=eta, b0=b0, beta0=2 * b0, T=T, d=d, share=1)


@property_test
@given(st.tuples(*[nonnegative] * 3), st.tuples(*[positive] * 5), horizon, horizon, fraction)
def test_theorem_3_14_constants_on_random_abc_constants(abc, scales, T, d, share):
    both_bounds(*abc, *scales, T, d, share)


def test_harmonic_accumulation_at_edge_cases():
    for k, T in [*itertools.product((0, TINY, 1, HUGE), (1, 2, 3, 55)), (0, 3000)]:
        confirm(harmonic_accumulation, k=k, T=T)


@property_test
@given(nonnegative, st.integers(1, 100))
def test_harmonic_accumulation_on_random_horizons(k, T):
    confirm(harmonic_accumulation, k=k, T=T)


def test_contraction_at_edge_cases():
    for eta, room, delta, k in itertools.product((TINY, mpf(1)), (0, HUGE), (0, TINY, -1, HUGE), (0, 1, 30)):
        run_after_pulse(eta, mpf(2), room, mpf(delta), k)


@property_test
@given(positive, positive, nonnegative, st.floats(-1e3, 1e3).map(mpf), st.integers(0, 15))
def test_contraction_on_random_runs(eta, lam, room, delta, k):
    run_after_pulse(eta, lam, room, delta, k)


def test_the_numeric_check_can_fail():
    lemma = self_bounding_quadratic
    point = {"S": largest_total_gap(1, 100, 0, 1, 1), "Gamma": 1, "Q": 100, "C": 0, "b0": 1, "T": 1}
    assert holds(lemma.show, point)
    assert not holds(lemma.show.lhs <= lemma.show.rhs * 99 / 100, point)
    assert not meets_givens(lemma, point | {"S": point["S"] + TINY**4})
