"""Slips in the paper's arguments are refuted at the step where they occur, and the steps before them stand."""

import pytest
from sympy import Eq, Sum, sqrt

from lemmas.appendix_e import A, B, C, D, Gamma, L, T, b0, eta, f, i, rounds, t, xs
from proofcheck import (
    E,
    Setting,
    at_most,
    check_all,
    convex,
    equals,
    filtration,
    forall,
    grad,
    indicator,
    integers,
    minimizer,
    norm,
    piecewise,
    random_variable,
    reals,
    sequences,
    smooth,
    step,
    vector,
)

S, Q, K, sigma = reals("S Q K sigma")
b, q, r = sequences("b q r")
x, F, noise = vector("x"), filtration("F"), random_variable("g")
gap, n = f(x) - f(xs), *integers("n")
accumulating = Setting(
    [T >= 1, b[0] > 0, forall(q[t] >= 0, rounds), forall(Eq(b[t], sqrt(b[t - 1] ** 2 + q[t])), rounds)]
)
step_size = 1 / sqrt(b0**2 + noise**2)
correction = piecewise((2 * sigma * T, noise > 0), (-2 * sigma, True))

# Each with the number of its faulty step.
SLIPS = {
    Setting([b0 > 0, Eq(E(noise, given=F[0]), 0), noise**2 <= K]).derive(
        "1/b_t taken out of a conditional expectation",
        E(noise / sqrt(b0**2 + noise**2), given=F[0]),
        step(step_size <= 1 / b0),
        equals(E(step_size, given=F[0]) * E(noise, given=F[0])),
        equals(0),
    ): 2,
    accumulating.derive(
        "b_{t-1} for b_t",
        Sum(q[t] / b[t], rounds),
        at_most(Sum(q[t] / b[t - 1], rounds)),
        at_most(2 * (b[T] - b[0])),
        at_most(2 * b[T]),
    ): 2,
    Setting([b0 > 0, noise**2 <= K]).derive(
        "Jensen reversed",
        sqrt(E(noise**2)),
        at_most(sqrt(b0**2 + E(noise**2))),
        at_most(E(sqrt(b0**2 + noise**2))),
        at_most(sqrt(b0**2 + K)),
    ): 2,
    accumulating.extend([r[1] <= D**2, forall(r[t] >= 0, (t, 1, T + 1))]).derive(
        "no bounded iterates",
        Sum(b[t] * (r[t] - r[t + 1]), rounds),
        step(forall(b[t] >= b[t - 1], rounds)),
        at_most(D**2 * b[T]),
        at_most(D**2 * (b[T] + 1)),
    ): 2,
    Setting([L > 0, A >= 0, B >= 0, convex(f), smooth(f, L), minimizer(f, xs)]).derive(
        "Q = A + LB",
        A * gap + B * norm(grad(f, x)) ** 2 + C,
        step(gap >= 0),
        at_most(A * gap + L * B * gap + C),
        equals((A + L * B) * gap + C),
    ): 2,
    Setting([eta > 0, n >= 1, forall(q[i] >= 0, (i, 1, n))]).claim(
        "no sqrt(d) in Lambda",
        steps=[Gamma > 0, Gamma * Sum(sqrt(q[i]), (i, 1, n)) <= Gamma * sqrt(Sum(q[i], (i, 1, n)))],
        show=Gamma * Sum(sqrt(q[i]), (i, 1, n)) >= 0,
    ): 2,
    Setting([S >= 0, K > 0, Q >= 0, C >= 0, b0 > 0, T >= 1, S <= K * sqrt(b0**2 + Q * S + C * T)]).derive(
        "C/T for sqrt(C/T)",
        S / T,
        step(S <= K**2 * Q + K * b0 + K * sqrt(C * T)),
        at_most((K**2 * Q + K * b0 + K * sqrt(C * T)) / T),
        equals((K**2 * Q + K * b0) / T + K * C / T),
    ): 3,
    Setting([sigma > 0, T >= 2, Eq(E(indicator(noise > 0)), 1 / T)]).derive(
        "a biased oracle in a lower bound",
        E(correction),
        equals(2 * sigma * T / T - 2 * sigma * (1 - 1 / T)),
        equals(0),
    ): 2,
}


@pytest.fixture(scope="module")
def results():
    return dict(zip(SLIPS, check_all(SLIPS, timeout=20), strict=True))


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip.name)
def test_a_slip_is_refuted_at_its_step(results, slip):
    result, faulty = results[slip], SLIPS[slip]
    assert (result.verdict, result.failed_step) == ("refuted", faulty), str(result)
    assert [line.verdict for line in result.steps[: faulty - 1]] == ["proved"] * (faulty - 1)
    assert result.steps[faulty - 1].counterexample
    assert "test_slips.py" in str(result.steps[faulty - 1].location)
