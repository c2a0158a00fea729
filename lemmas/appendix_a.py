"""Appendix A, for Theorem 3.1: the last iterate has no universal rate.

Each lemma is given only the equations and the earlier conclusions that it needs. The theorem discharges them all.
"""

from sympy import Abs, Eq, Max, Not, ceiling, exp, log, oo, sqrt

from proofcheck import (
    Claim,
    E,
    Setting,
    all_of,
    almost_surely,
    any_of,
    at_least,
    cases,
    choose,
    define,
    eventually,
    exists,
    forall,
    history,
    implies,
    indicator,
    induction,
    integer_sequences,
    integers,
    measurable,
    piecewise,
    random_sequences,
    reals,
    sequences,
    step,
    tends_to,
    uniform,
)

from . import setting
from .setting import D, Formula, L, T, b0, eta, every_t, sigma, t, y

a, c, lam, q, M, margin = reals("a c lam q M margin")
y_next, b_now, b_max = reals("y_next b_now b_max")
k, m, n, s = integers("k m n s")
p, r, u = sequences("p r u")
from_0, every_n, after_s = (t, 0, oo), (n, 1, oo), (t, s + 1, oo)
appendix = Setting(origin="reconstructed")

f = define("f", lam * y**2 / 2, y)
slope = define("slope", lam * y, y)

# One path, once the noise has stopped. Here x, b and g are not random.
x, b, g = sequences("x b g")
calm = appendix.extend(source="Appendix A, the steps after the pulse")

one_contraction = calm.claim(
    "one_contraction",
    given=[c > 0, c <= b_now, b_now <= b_max, Eq(y_next, y - c * y / b_now)],
    show=Abs(y_next) <= (1 - c / b_max) * Abs(y),
)
geometric_decay = calm.claim(
    "geometric_decay",
    given=[q >= 0, k >= 0, forall(Abs(x[t + 1]) <= q * Abs(x[t]), every_t)],
    show=Abs(x[k + 1]) <= Abs(x[1]) * q**k,
    by=induction(k),
)

# Time is counted from the pulse: b[0] is the accumulator that includes it, and x[1] = ±delta is where it leads.
# From then on the oracle returns the exact gradient lam*x of f = lam*x**2/2.
b_bar = define("b_bar", b[0] + lam * x[1] ** 2 / eta)
rate = define("rate", 1 - eta * lam / b_bar)

contraction_after_pulses = Claim(
    "contraction_after_pulses",
    given=[
        eta > 0,
        lam > 0,
        eta * lam <= b[0],
        forall(Eq(b[t], sqrt(b[t - 1] ** 2 + (lam * x[t]) ** 2)), (t, 1, oo)),
        forall(Eq(x[t + 1], x[t] - eta * lam * x[t] / b[t]), (t, 1, oo)),
        k >= 0,
    ],
    steps=[
        step(forall(b[t] >= eta * lam, (t, 0, oo)), by=induction(t)),
        step(forall(b[t] - b[t - 1] <= (lam * x[t]) ** 2 / b[t], (t, 1, oo))),
        step(forall((lam * x[t]) ** 2 / b[t] <= lam / eta * (x[t] ** 2 - x[t + 1] ** 2), (t, 1, oo))),
        step(forall(b[t] + lam * x[t + 1] ** 2 / eta <= b_bar, (t, 0, oo)), by=induction(t)),
        step(forall(b[t] <= b_bar, (t, 0, oo))),
        step(
            forall(Abs(x[t + 1]) <= rate * Abs(x[t]), (t, 1, oo)),
            using=one_contraction.at(y=x[t], y_next=x[t + 1], c=eta * lam, b_now=b[t], b_max=b_bar),
        ),
        step(rate >= 0),
    ],
    show=step(Abs(x[k + 1]) <= Abs(x[1]) * rate**k, using=geometric_decay.at(x=x, q=rate, k=k)),
    source="Appendix A, contraction after pulses",
    origin="reconstructed",
)

small_powers = calm.claim(
    "small_powers", given=[q >= 0, q < 1, k >= 0], show=q**k * (1 + k * (1 - q)) <= 1, by=induction(k)
)
geometric_limit = calm.claim(
    "geometric_limit",
    given=[q >= 0, q < 1, c >= 0, forall(Abs(u[s + k]) <= c * q**k, (k, 0, oo))],
    steps=[step(forall(Abs(u[t]) * (1 + (t - s) * (1 - q)) <= c, (t, s, oo)), using=small_powers.at(k=t - s))],
    show=forall(implies(margin > 0, eventually(Abs(u[t]) <= margin, t)), margin),
    by=choose(s + ceiling(c / (margin * (1 - q)))),
)
rate_from_s = 1 - eta * lam / (b[s] + lam * x[s + 1] ** 2 / eta)
exact_after_s = [
    forall(Eq(b[t], sqrt(b[t - 1] ** 2 + slope(x[t]) ** 2)), after_s),
    forall(Eq(x[t + 1], x[t] - eta * slope(x[t]) / b[t]), after_s),
]
exact_gradients = calm.claim(
    "exact_gradients_converge",
    given=[eta > 0, lam > 0, eta * lam <= b[s], exact_after_s],
    steps=[b[s] + lam * x[s + 1] ** 2 / eta >= eta * lam, all_of(rate_from_s >= 0, rate_from_s < 1)],
    show=step(
        tends_to(x[t], t, 0),
        using=[
            contraction_after_pulses.at(x=lambda t: x[s + t], b=lambda t: b[s + t]),
            geometric_limit.at(u=x, s=s + 1, c=Abs(x[s + 1]), q=rate_from_s),
        ],
    ),
)
last_noise = calm.claim(
    "last_noise",
    given=[eventually(Eq(g[t], slope(x[t])), t)],
    show=exists(forall(Eq(g[t], slope(x[t])), (t, n, oo)), n),
)
updates = [
    forall(Eq(b[t], sqrt(b[t - 1] ** 2 + g[t] ** 2)), every_t),
    forall(Eq(x[t + 1], x[t] - eta * g[t] / b[t]), every_t),
]
exact_updates = calm.claim(
    "exact_updates", given=[updates, s >= 0, forall(Eq(g[t], slope(x[t])), after_s)], show=all_of(*exact_after_s)
)
noise_stops = calm.claim(
    "noise_stops",
    given=[eta > 0, lam > 0, forall(b[t] >= eta * lam, from_0), updates, last_noise.given],
    show=tends_to(x[t], t, 0),
    using=[last_noise, exact_updates.at(s=Max(n, 0)), exact_gradients.at(s=Max(n, 0))],
)
within_a_margin = calm.claim(
    "within_a_margin", given=[tends_to(u[t], t, 0), c > 0], show=exists(forall(Abs(u[t]) <= c, (t, n, oo)), n)
)
squares_vanish = calm.claim(
    "squares_vanish",
    given=[lam > 0, tends_to(u[t], t, 0)],
    show=forall(implies(margin > 0, eventually(Abs(f(u[t])) <= margin, t)), margin),
    using=within_a_margin.at(c=sqrt(2 * margin / lam)),
)
