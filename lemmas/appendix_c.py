"""Appendix C, for Theorem 3.8: without a common radius, the worst expected error does not fall with T.

Each lemma is given only the equations and the earlier conclusions that it needs. The theorem discharges them all.
"""

from sympy import Abs, Max, Min, Rational, Sum, oo, sqrt

from proofcheck import (
    E,
    Eq,
    Example,
    P,
    Setting,
    all_of,
    almost_surely,
    at_least,
    cases,
    define,
    exists,
    forall,
    has_solution,
    history,
    implies,
    independent,
    indicator,
    induction,
    integer,
    integrable,
    measurable,
    piecewise,
    random_sequences,
    reals,
    sequence,
    step,
    uniform,
)

from . import setting
from .setting import Formula, L, T, average, b, b0, eta, every_t, g, sigma, t, x, y, z

R, a, c, stride, on = reals("R a c stride on")
xi, quiet = random_sequences("xi quiet")
s, u, past = integer("s"), sequence("u"), history[t - 1]
from_0, up_to_T = (t, 0, oo), (t, 1, T)
appendix = Setting(origin="reconstructed")
huber_run = Example(
    {"L": 1, "sigma": 4, "eta": 1, "b0": 1, "R": 2, "a": 1, "T": 4, "t": 2}
    | {"c": 1, "y": 3, "on": 1, "stride": 1, "u": {1: 2, 2: 3, 3: 4, 4: 5}}
)

f = define("f", piecewise((L * y**2 / 2, Abs(y) <= a / L), (a * Abs(y) - a**2 / (2 * L), True)), y)
slope = define("slope", Max(-a, Min(a, L * y)), y)
huber = appendix.extend([L > 0, a > 0], source="Appendix C, the Huber objective", example=huber_run)

huber_envelope = huber.claim("huber_envelope", given=[Abs(c) <= a], show=f(z) >= c * z - c**2 / (2 * L))
huber_tangents = huber.claim(
    "huber_tangents",
    steps=[
        Abs(slope(y)) <= a,
        step(
            Eq(f(y), slope(y) * y - slope(y) ** 2 / (2 * L)), by=cases(y >= 0, Abs(y) <= a / L, L * y <= a, L * y >= -a)
        ),
    ],
    show=step(f(z) >= f(y) + slope(y) * (z - y), using=huber_envelope.at(c=slope(y))),
)
clipping = huber.claim("clipping", show=Abs(Max(-a, Min(a, z)) - Max(-a, Min(a, y))) <= Abs(z - y))
huber_slope = huber.claim(
    "huber_slope", show=Abs(slope(z) - slope(y)) <= L * Abs(z - y), using=clipping.at(y=L * y, z=L * z)
)
huber_growth = huber.claim("huber_growth", show=all_of(f(y) >= 0, f(y) >= a * (y - a / L)))
huber_is_smooth_convex = huber.claim(
    "huber_is_smooth_convex",
    steps=[
        step(forall(huber_tangents.show, y, z), using=huber_tangents.at(y=y, z=z)),
        step(forall(huber_slope.show, y, z), using=huber_slope.at(y=y, z=z)),
    ],
    show=setting.smooth_convex(f, slope),
)

# quiet[t] is 1 until the noise first takes its rare value, and 0 from then on. It does not affect the run.
rare = uniform[t] < 1 / T
noise = forall(Eq(xi[t], piecewise((2 * a * (T - 1), rare), (-2 * a, True))), every_t)
oracle = forall(Eq(g[t], slope(x[t]) + xi[t]), every_t)
watch = [Eq(quiet[0], 1), forall(Eq(quiet[t], piecewise((0, rare), (quiet[t - 1], True))), every_t)]
algorithm = starts_at_R, starts_at_b0, accumulates, descends = setting.adagrad(R)
scaled = Eq(4 * a**2 * T, sigma**2)
noisy = appendix.extend([T >= 2], source="Appendix C, the noise", example=huber_run)
noisy.claim(
    "huber_run_exists", given=[b0 > 0], show=has_solution([noise, oracle, algorithm, watch], x, b, g, xi, quiet)
)

law = define("law", indicator(2 * a * (T - 1) <= c) / T + (1 - 1 / T) * indicator(-2 * a <= c))
noise_law = noisy.claim(
    "noise_law", given=[noise, t >= 1], show=all_of(Eq(P(xi[t] <= c, given=past), law), Eq(P(xi[t] <= c), law))
)
same_law = forall(Eq(P(xi[t] <= c), P(xi[1] <= c)), c, every_t)
noise_is_iid = noisy.claim(
    "noise_is_iid",
    given=[noise],
    steps=[forall(almost_surely(Eq(P(xi[t] <= c, given=past), P(xi[t] <= c))), c, every_t), same_law],
    show=all_of(forall(independent(xi[t], past), every_t), same_law),
    using=[noise_law.at(t=t, c=c), noise_law.at(t=1, c=c)],
)
noise_moments = noisy.claim(
    "noise_moments",
    given=[scaled, noise],
    steps=[forall(Eq(E(xi[t] ** 2, given=past), 4 * a**2 * (T - 1)), every_t)],
    show=forall(
        all_of(measurable(xi[t], history[t]), Eq(E(xi[t], given=past), 0), E(xi[t] ** 2, given=past) <= sigma**2),
        every_t,
    ),
)
adapted = noisy.claim(
    "huber_run_is_adapted",
    given=[noise_moments.show, oracle, algorithm],
    show=forall(all_of(measurable(x[t], past), measurable(b[t - 1], past)), every_t),
    by=induction(t),
)
huber_oracle = noisy.claim(
    "huber_oracle",
    given=[noise_moments.show, adapted.show, oracle],
    steps=[
        setting.unbiased(slope),
        forall(Eq(E((g[t] - slope(x[t])) ** 2, given=past), E(xi[t] ** 2, given=past)), every_t),
    ],
    show=all_of(setting.unbiased(slope), setting.bounded_variance(slope)),
)

a_quarter = noisy.claim("a_quarter", show=(1 - 1 / T) ** T >= Rational(1, 4))
quiet_is_adapted = noisy.claim(
    "quiet_is_adapted",
    given=watch,
    show=forall(all_of(measurable(quiet[t], history[t]), quiet[t] >= 0, quiet[t] <= 1), from_0),
    by=induction(t),
)
stays_quiet = noisy.claim(
    "stays_quiet",
    given=[quiet_is_adapted.show, watch],
    show=all_of(Eq(E(quiet[0]), 1), forall(Eq(E(quiet[t], given=past), (1 - 1 / T) * quiet[t - 1]), every_t)),
)
chance_of_quiet = noisy.claim(
    "chance_of_quiet",
    given=[quiet_is_adapted.show, stays_quiet.show],
    steps=[
        forall(Eq(E(quiet[t]), (1 - 1 / T) * E(quiet[t - 1])), every_t),
        step(forall(Eq(E(quiet[t]), (1 - 1 / T) ** t), from_0), by=induction(t)),
    ],
    show=step(E(quiet[T]) >= Rational(1, 4), using=a_quarter),
)

b_bar = define("b_bar", sqrt(b0**2 + sigma**2 / 4))
paths = appendix.extend([eta > 0, b0 > 0, a > 0, L > 0, T >= 2], source="Appendix C, the iterates", example=huber_run)

positive_b = paths.claim(
    "positive_accumulator", given=[starts_at_b0, accumulates], show=forall(b[t] > 0, from_0), by=induction(t)
)
share_of_step = appendix.claim(
    "share_of_step",
    given=[eta > 0, c > 0, Abs(y) <= c],
    show=Abs(eta * y / c) <= eta,
    source="Appendix C, the iterates",
)
move = eta * g[t] / b[t]
short_steps = paths.claim(
    "steps_within_eta",
    given=[positive_b.show, accumulates],
    steps=[forall(Abs(g[t]) <= b[t], every_t)],
    show=step(forall(Abs(move) <= eta, every_t), using=share_of_step.at(y=g[t], c=b[t])),
)
finite_error = paths.claim(
    "finite_error",
    given=[short_steps.show, starts_at_R, descends],
    steps=[
        forall(all_of(Abs(x[t + 1]) <= Abs(x[t]) + Abs(move), Abs(x[t + 1]) <= Abs(x[t]) + eta), every_t),
        step(forall(Abs(x[t]) <= Abs(R) + eta * t, every_t), by=induction(t)),
    ],
    show=integrable(f(average(T))),
)


def while_quiet(*statements: Formula, scope: Formula = every_t) -> Formula:
    return forall(implies(quiet[t] > 0, all_of(*statements)), scope)


common_values = paths.claim(
    "common_values", given=[noise, watch], show=while_quiet(quiet[t - 1] > 0, Eq(xi[t], -2 * a))
)
quiet_throughout = paths.claim(
    "quiet_throughout",
    given=[common_values.show],
    steps=step(forall(implies(quiet[s] > 0, quiet[t] > 0), (s, t, oo), every_t), by=induction(s)),
    show=forall(implies(quiet[T] > 0, quiet[t] > 0), up_to_T),
)
pushed_right = paths.claim(
    "pushed_right",
    given=[a <= L * R, common_values.show, oracle],
    steps=[forall(implies(x[t] >= R, Eq(slope(x[t]), a)), every_t)],
    show=while_quiet(implies(x[t] >= R, Eq(g[t], -a))),
)
stays_right = paths.claim(
    "stays_right",
    given=[common_values.show, pushed_right.show, positive_b.show, starts_at_R, descends],
    steps=[step(while_quiet(x[t + 1] >= R, scope=from_0), by=induction(t))],
    show=while_quiet(quiet[t - 1] > 0, Eq(g[t], -a)),
)
slow_accumulator = paths.claim(
    "slow_accumulator",
    given=[scaled, stays_right.show, starts_at_b0, accumulates],
    steps=[step(while_quiet(Eq(b[t] ** 2, b0**2 + t * a**2), scope=from_0), by=induction(t))],
    show=while_quiet(b[t] <= b_bar, scope=up_to_T),
)
ramp = paths.claim(
    "ramp",
    given=[stays_right.show, slow_accumulator.show, positive_b.show, starts_at_R, descends],
    steps=[while_quiet(x[t + 1] >= x[t] + eta * a / b_bar, scope=up_to_T)],
    show=while_quiet(x[t] >= R + (t - 1) * eta * a / b_bar, scope=up_to_T),
    by=induction(t),
)
mean_of_ramp = paths.claim(
    "mean_of_ramp",
    given=[stride >= 0, implies(on > 0, forall(u[t] >= R + (t - 1) * stride, up_to_T))],
    steps=[implies(on > 0, Sum(u[t], up_to_T) >= T * R + T * (T - 1) * stride / 2)],
    show=implies(on > 0, Sum(u[t], up_to_T) / T >= R + T * stride / 4),
)
far_out = paths.claim(
    "far_out",
    given=[a <= L * R, scaled, c > 0, on <= 1, implies(on > 0, y >= R + T * eta * a / (4 * c))],
    steps=[implies(on > 0, a * (y - a / L) >= eta * sigma**2 / (16 * c))],
    show=step(f(y) >= on * eta * sigma**2 / (16 * c), using=huber_growth),
)
large_error = paths.claim(
    "large_error_while_quiet",
    given=[a <= L * R, scaled, quiet_is_adapted.show, quiet_throughout.show, ramp.show],
    steps=[
        step(
            implies(quiet[T] > 0, average(T) >= R + T * eta * a / (4 * b_bar)),
            using=mean_of_ramp.at(u=x, on=quiet[T], stride=eta * a / b_bar),
        )
    ],
    show=step(
        f(average(T)) >= quiet[T] * eta * sigma**2 / (16 * b_bar),
        using=far_out.at(y=average(T), on=quiet[T], c=b_bar),
    ),
)
expected_error = paths.derive(
    "constant_expected_error",
    E(f(average(T))),
    at_least(E(quiet[T]) * eta * sigma**2 / (16 * b_bar)),
    at_least(eta * sigma**2 / (64 * b_bar)),
    given=[finite_error.show, large_error.show, chance_of_quiet.show],
)

horizon = appendix.extend(
    [L > 0, sigma > 0, eta > 0, b0 > 0, R > 0, T >= 2, T >= sigma**2 / (2 * L * R) ** 2],
    source="Theorem 3.8",
    example=huber_run,
).extend([Eq(a, sigma / (2 * sqrt(T)))])
starts_in_linear_region = horizon.claim("starts_in_linear_region", show=all_of(a > 0, a <= L * R, scaled))

conclusions = [huber_is_smooth_convex.show, noise_is_iid.show, huber_oracle.show, expected_error.show]
theorem_3_8 = horizon.claim(
    "theorem_3_8",
    show=exists(almost_surely(all_of(noise, oracle, *algorithm, *watch, *conclusions)), x, b, g, xi, quiet),
    using=[
        [starts_in_linear_region, huber_is_smooth_convex, positive_b],
        [noise_is_iid, noise_moments, adapted, huber_oracle],
        [quiet_is_adapted, stays_quiet, chance_of_quiet],
        [short_steps, finite_error],
        [common_values, quiet_throughout, pushed_right, stays_right, slow_accumulator, ramp, large_error],
        expected_error,
    ],
)
