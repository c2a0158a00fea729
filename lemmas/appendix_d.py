"""Appendix D, for Theorem 3.10: the averaged iterate is no better than log(T)/sqrt(T) under bounded noise.

AdaGrad with gradients of one size G is SGD with steps alpha/sqrt(k + t), so one argument serves both algorithms.
"""

from sympy import Abs, Max, Min, Rational, Sum, exp, log, oo, sqrt

import proofcheck as pc
from proofcheck import (
    E,
    Eq,
    Example,
    P,
    Setting,
    all_of,
    at_least,
    at_most,
    equals,
    forall,
    has_solution,
    induction,
    integrable,
    measurable,
    step,
)

from . import setting
from .appendix_d_examples import (
    biased_coin,
    noise_of_signs,
    on_quadratic,
    quadratic,
    sgd_run,
    signs,
    tosses,
    tossing,
    two_tosses,
    values,
    weighted_signs,
    weights,
)
from .appendix_d_setting import (
    F,
    G,
    M,
    V,
    X,
    Y,
    Z,
    a,
    alpha,
    averaging,
    biased,
    bounded_noise,
    c,
    convex_problem,
    drift,
    exact,
    fair_signs,
    gradient,
    increments,
    k,
    martingale_noise,
    martingales,
    n,
    noise_moments,
    noise_named,
    noisy_descent,
    noisy_slope,
    objective,
    oracles,
    past,
    point,
    present,
    size,
    slope,
    start,
    stochastic_descent,
    tossed,
    u,
    v,
    w,
    weight,
    x1,
    xi,
    xs,
)
from .setting import Formula, L, T, adagrad, average, b, b0, eta, every_t, g, sgd, sigma, t, unbiased, x, y, z

# The noise in the averaged iterate is a martingale's end point, and its moments keep it away from 0.


def moments(value: Formula, scale: Formula) -> Formula:
    return all_of(Eq(E(value), 0), E(value**2) >= 3 * scale / 4, E(value**2) <= scale, E(value**4) <= 4 * scale**2)


# Young's inequality on the cubic term spares us the third moment of the noise.
quartic = X**4 + 4 * X**3 * c * Z + 8 * X**2 * c**2 * Z**2 + 3 * c**4 * Z**4
moments_after_increment = martingales.claim(
    "moments_after_increment",
    given=[Eq(Y, X + c * Z), measurable(X, past), moments(X, V), noise_moments(Z)],
    steps=[
        all_of(integrable(Z**4), integrable(Z**2), integrable(Z), integrable(Y**2)),
        Eq(E(Y), E(X)),
        Eq(E(Y**2, given=past), X**2 + c**2 * E(Z**2, given=past)),
        all_of(E(Y**2) >= E(X**2) + 3 * c**2 * G**2 / 4, E(Y**2) <= E(X**2) + c**2 * G**2),
        Y**4 <= quartic,
        E(Y**4, given=past) <= E(quartic, given=past),
        E(Y**4, given=past) <= X**4 + 8 * X**2 * c**2 * G**2 + 4 * c**4 * G**4,
        E(Y**4) <= E(X**4) + 8 * E(X**2) * c**2 * G**2 + 4 * c**4 * G**4,
    ],
    show=moments(Y, V + c**2 * G**2),
    example=two_tosses,
)

variance = pc.define("V", G**2 * Sum(w[t] ** 2, (t, 1, n)), n)
martingale = martingales.extend([martingale_noise, increments], example=signs)

martingale_adapted = martingale.claim(
    "martingale_adapted", given=[n >= 0], show=measurable(M[n], pc.history[n]), by=induction(n)
)
so_far = [t >= 1, Eq(V, variance[t - 1]), moments(M[t - 1], V)]
martingale.claim(
    "second_round_exists",
    steps=[
        moments(M[0], 0),
        step(
            moments(M[1], w[1] ** 2 * G**2),
            using=moments_after_increment.at(X=M[0], Y=M[1], Z=xi[1], c=-w[1], t=1, V=0),
        ),
    ],
    show=has_solution([so_far, t - 1 >= 1], V, t),
    by=pc.choose(2, w[1] ** 2 * G**2),
)
martingale_step = martingale.claim(
    "martingale_step",
    given=so_far,
    steps=[step(measurable(M[t - 1], past), using=martingale_adapted), Eq(variance[t], V + w[t] ** 2 * G**2)],
    show=step(moments(M[t], variance[t]), using=moments_after_increment.at(X=M[t - 1], Y=M[t], Z=xi[t], c=-w[t], t=t)),
)
martingale_moments = martingale.claim(
    "martingale_moments",
    given=[n >= 0],
    steps=moments(M[0], 0),
    show=moments(M[n], variance[n]),
    by=induction(n),
    using=martingale_step.at(t=t, V=variance[t - 1]),
)
mean_positive_part = martingales.derive(
    "mean_positive_part",
    E(Max(X, 0)),
    step(Max(X, 0) >= X / 2 + 3 * X**2 / (8 * c) - X**4 / (32 * c**3)),
    at_least(E(X) / 2 + 3 * E(X**2) / (8 * c) - E(X**4) / (32 * c**3)),
    at_least(5 * c / 32),
    given=[c > 0, Eq(c**2, V), moments(X, V)],
)

# The weight of each gradient in the averaged iterate.


average_unrolled = averaging.claim(
    "average_unrolled",
    given=[T >= 1, forall(Eq(v[t + 1], v[t] - u[t]), every_t)],
    steps=step(
        forall(Eq(Sum(v[t], (t, 1, n)) + (T - n) * v[n], T * v[1] - Sum((T - t) * u[t], (t, 1, n - 1))), (n, 1, oo)),
        by=induction(n),
    ),
    show=Eq(Sum(v[t], (t, 1, T)) / T, v[1] - Sum((1 - t / T) * u[t], (t, 1, T - 1))),
    example=Example({"T": 3, "v": {1: 3, 2: 1}, "u": {1: 2, 2: 1}}),
)

harmonic_accumulation = pc.Claim(
    "harmonic_accumulation",
    given=[k >= 0, T >= 1],
    steps=[
        Sum((1 - t / T) ** 2 / (k + t), (t, 1, T - 1)) >= Sum(1 / (k + t) - 2 / T, (t, 1, T - 1)),
        step(Sum(1 / (k + t), (t, 1, T - 1)) >= log(k + T) - log(k + 1), by=induction(T)),
    ],
    show=Sum((1 - t / T) ** 2 / (k + t), (t, 1, T - 1)) >= log((k + T) / (k + 1)) - 2,
    source="Appendix D, harmonic accumulation",
    origin="reconstructed",
    note="The left side is V/eta**2, where V bounds the variance of the noise in the averaged iterate.",
)

before_T = (t, 1, T - 1)

total_weight = weights.derive(
    "total_weight", Sum(w[t], before_T), at_most(alpha * Sum(1 / sqrt(t), before_T)), at_most(2 * alpha * sqrt(T))
)
total_squared_weight = weights.derive(
    "total_squared_weight",
    Sum(w[t] ** 2, before_T),
    equals(alpha**2 * Sum((1 - t / T) ** 2 / (k + t), before_T)),
    at_least(alpha**2 * (log((k + T) / (k + 1)) - 2), using=harmonic_accumulation),
    step(log(T) >= 4 + 2 * log(k + 1)),
    step(log((k + T) / (k + 1)) >= log(T) - log(k + 1)),
    at_least(alpha**2 * log(T) / 2),
    given=[T >= exp(4) * (k + 1) ** 2],
)

# The objective, whose slope `a` is too shallow to undo the noise.

f = pc.define("f", pc.piecewise((0, y <= 0), (L * y**2 / 2, y <= a / L), (a * y - a**2 / (2 * L), True)), y)


def shallow(magnitude: Formula) -> Formula:
    return Eq(a, Rational(5, 192) * magnitude * sqrt(log(T) / (2 * T)))


pull = 2 * a * alpha * sqrt(T)  # the most that the slope moves the average
ramp = Setting([L > 0], source="Appendix D, the objective", origin="reconstructed")

capping = ramp.claim("capping", given=[a > 0], show=Abs(Min(Max(z, 0), a) - Min(Max(y, 0), a)) <= Abs(z - y))
ramp_slope = ramp.claim(
    "ramp_slope", given=[a > 0], show=Abs(slope(z) - slope(y)) <= L * Abs(z - y), using=capping.at(y=L * y, z=L * z)
)
ramp_smooth_convex = ramp.claim(
    "ramp_smooth_convex",
    given=[a > 0],
    steps=step(forall(ramp_slope.show, y, z), using=ramp_slope.at(y=y, z=z)),
    show=setting.smooth_convex(f, slope),
    example=signs,
)
ramp_is_shallow = ramp.claim(
    "ramp_is_shallow",
    given=[G > 0, T >= 2, shallow(G)],
    steps=[log(T) / (2 * T) <= 1, sqrt(log(T) / (2 * T)) <= 1],
    show=all_of(a > 0, a <= G / 2),
)
mean_on_ramp = ramp.derive(
    "mean_on_ramp",
    E(f(X)),
    step(all_of(f(X) >= a * (Max(Z, 0) - drift - a / (2 * L)), f(X) >= 0, f(X) <= a * (x1 + Max(Z, 0)))),
    at_least(a * (E(Max(Z, 0)) - drift - a / (2 * L))),
    given=[a > 0, drift >= 0, x1 >= 0, integrable(Max(Z, 0)), X >= Z - drift, X <= Z + x1],
)
noise_outweighs_drift = ramp.derive(
    "noise_outweighs_drift",
    a * (c - pull - a / (2 * L)),
    step(a > 0, using=ramp_is_shallow),
    step(1 / (2 * L) <= alpha * sqrt(T)),
    step(Eq(a * sqrt(T), Rational(5, 192) * G * sqrt(log(T) / 2))),
    step(c >= 3 * pull),
    at_least(3 * alpha * a**2 * sqrt(T)),
    equals(3 * eta * G * Rational(5, 192) ** 2 * log(T) / (2 * sqrt(T))),
    at_least(eta * G * log(T) / (1000 * sqrt(T))),
    given=[
        [G > 0, alpha > 0, Eq(eta, alpha * G), T >= 2, T >= 1 / (2 * L * alpha) ** 2, shallow(G)],
        [V >= alpha**2 * G**2 * log(T) / 2, c >= 5 * sqrt(V) / 32],
    ],
)

# The lower bound for steps alpha/sqrt(k + t), and any noise with these moments.

fluctuation = pc.define("M", -Sum(w[t] * xi[t], (t, 1, n)), n)
descent = weights.extend([L > 0, a > 0, x1 >= 0, noisy_descent])

average_near_fluctuation = descent.claim(
    "average_near_fluctuation",
    steps=[
        step(
            Eq(average(T), x[1] - Sum(weight(t, alpha, k) * g[t], before_T)),
            using=average_unrolled.at(v=x, u=lambda t: alpha * g[t] / sqrt(k + t)),
        ),
        Eq(Sum(weight(t, alpha, k) * g[t], before_T), Sum(w[t] * slope(x[t]), before_T) - fluctuation[T - 1]),
        forall(w[t] >= 0, before_T),
        Sum(w[t] * slope(x[t]), before_T) >= 0,
        Sum(w[t] * slope(x[t]), before_T) <= a * Sum(w[t], before_T),
        step(a * Sum(w[t], before_T) <= pull, using=total_weight),
    ],
    show=all_of(average(T) >= fluctuation[T - 1] - pull, average(T) <= fluctuation[T - 1] + x1),
)
rise = E(Max(fluctuation[T - 1], 0))
fluctuation_rises = martingales.claim(
    "fluctuation_rises",
    given=[martingale_noise, T >= 1, variance[T - 1] > 0],
    steps=step(moments(fluctuation[T - 1], variance[T - 1]), using=martingale_moments.at(M=fluctuation, n=T - 1)),
    show=step(
        rise >= 5 * sqrt(variance[T - 1]) / 32,
        using=mean_positive_part.at(X=fluctuation[T - 1], V=variance[T - 1], c=sqrt(variance[T - 1])),
    ),
    example=signs,
)
logarithmic_error = descent.derive(
    "logarithmic_error",
    E(f(average(T))),
    step(variance[T - 1] >= alpha**2 * G**2 * log(T) / 2, using=total_squared_weight),
    step(variance[T - 1] > 0),
    step(rise >= 5 * sqrt(variance[T - 1]) / 32, using=fluctuation_rises),
    at_least(
        a * (rise - pull - a / (2 * L)),
        using=[average_near_fluctuation, mean_on_ramp.at(X=average(T), Z=fluctuation[T - 1], drift=pull)],
    ),
    at_least(eta * G * log(T) / (1000 * sqrt(T)), using=noise_outweighs_drift.at(c=rise, V=variance[T - 1])),
    given=[
        [G > 0, Eq(eta, alpha * G), shallow(G), martingale_noise],
        [T >= exp(4) * (k + 1) ** 2, T >= 1 / (2 * L * alpha) ** 2],
    ],
    source="Appendix D, the lower bound for both algorithms",
)


# What both oracles have in common.

bounded_is_sub_gaussian = oracles.claim(
    "bounded_is_sub_gaussian",
    given=[sigma > 0, Abs(Z) <= sigma],
    steps=[Z**2 / sigma**2 <= 1, exp(Z**2 / sigma**2) <= exp(1)],
    show=all_of(E(Z**2, given=past) <= sigma**2, E(exp(Z**2 / sigma**2), given=past) <= exp(1)),
)
tails = setting.bounded_variance(slope), setting.sub_gaussian(slope)
light_tails = oracles.claim(
    "light_tails",
    given=[sigma > 0, noisy_slope, bounded_noise],
    steps=[step(tail, using=bounded_is_sub_gaussian.at(Z=g[t] - slope(x[t]), t=t)) for tail in tails],
    show=all_of(*tails),
    example=weighted_signs,
)
assumptions = [ramp_smooth_convex.show, unbiased(slope), bounded_noise, *tails]


def some_run(facts: list[Formula], *sequences: Formula) -> Formula:
    return pc.exists(pc.almost_surely(all_of(*facts)), *sequences)


# Theorem 3.10: the oracle tosses a coin for the sign of the gradient.


toss = oracles.extend([G > 0, biased], example=Example(values, using=biased_coin))

coin_unbiased = toss.claim("coin_unbiased", show=all_of(measurable(Y, present), Eq(E(Y, given=past), X)))
coin_noise = toss.claim(
    "coin_noise",
    given=[X <= G / 2, Eq(Z, Y - X)],
    steps=[Eq(E(Z**2, given=past), G**2 - X**2), Eq(E(Z**4, given=past), (G**2 - X**2) * (G**2 + 3 * X**2))],
    show=all_of(measurable(Z, present), noise_moments(Z), Abs(Z) <= 3 * G / 2),
)


adapted = forall(measurable(x[t], past), every_t)
tosses_adapted = tossing.claim(
    "tosses_adapted",
    given=[adagrad(x1), tossed(size[t])],
    steps=step(forall(all_of(measurable(x[t], past), measurable(b[t - 1], past)), every_t), by=induction(t)),
    show=adapted,
)
tosses_unbiased = tossing.claim(
    "tosses_unbiased",
    given=[a > 0, forall(size[t] >= a, every_t), adapted, tossed(size[t])],
    show=unbiased(slope),
    using=coin_unbiased.at(G=size[t], X=slope(x[t]), Y=g[t], t=t),
)
noise_of_tosses = tossing.claim(
    "noise_of_tosses",
    given=[a > 0, a <= G / 2, G <= 2 * sigma / 3, adapted, tossed(G), noisy_slope],
    steps=[
        step(goal, using=coin_noise.at(X=slope(x[t]), Y=g[t], Z=xi[t], t=t))
        for goal in (martingale_noise, bounded_noise)
    ],
    show=all_of(martingale_noise, bounded_noise),
)

gradient_sizes = [Eq(b0**2 + g[1] ** 2, G**2 * (k + 1)), forall(Eq(g[t] ** 2, G**2), (t, 2, oo))]
accumulator = forall(Eq(b[t], G * sqrt(k + t)), every_t)
_, *accumulating, _ = adagrad(x1)

tosses_have_size = tossing.claim(
    "tosses_have_size",
    given=[tossed(size[t]), Eq(b0**2 + size[1] ** 2, G**2 * (k + 1)), forall(Eq(size[t], G), (t, 2, oo))],
    steps=forall(Eq(g[t] ** 2, size[t] ** 2), every_t),
    show=all_of(*gradient_sizes),
)
accumulator_positive = tossing.claim(
    "accumulator_positive", given=[b0 > 0, accumulating], show=forall(b[t] > 0, every_t), by=induction(t)
)
accumulator_not_random = tossing.claim(
    "accumulator_not_random",
    given=[G > 0, k >= 0, accumulating, gradient_sizes],
    steps=step(forall(all_of(b[t] >= 0, Eq(b[t] ** 2, G**2 * (k + t))), every_t), by=induction(t)),
    show=accumulator,
)
adagrad_is_sgd = tossing.claim(
    "adagrad_is_sgd",
    given=[G > 0, k >= 0, Eq(eta, alpha * G), adagrad(x1), gradient_sizes],
    steps=[
        step(accumulator, using=accumulator_not_random),
        forall(Eq(eta / b[t], alpha / sqrt(k + t)), every_t),
        forall(Eq(eta * g[t] / b[t], alpha * g[t] / sqrt(k + t)), every_t),
    ],
    show=all_of(*sgd(x1, alpha / sqrt(k + t))),
)

long_horizon = averaging.claim("long_horizon", given=[k >= 0, T >= exp(4) * (k + 1) ** 2], show=T >= 2)

as_sgd = {"alpha": eta / G, "k": b0**2 / G**2}
theorem_3_10 = ramp.claim(
    "theorem_3_10",
    given=[
        [eta > 0, b0 > 0, x1 >= 0, G > 0, G <= 2 * sigma / 3],
        [T >= exp(4) * (b0**2 / G**2 + 1) ** 2, T >= (G / (2 * L * eta)) ** 2, shallow(G)],
    ],
    steps=[
        step(T >= 2, using=long_horizon.at(k=as_sgd["k"])),
        step(ramp_is_shallow.show, using=ramp_is_shallow),
        T >= 1 / (2 * L * eta / G) ** 2,
    ],
    show=step(
        some_run([*adagrad(x1), tossed(G), noise_named, *assumptions, logarithmic_error.show], x, b, g, xi),
        using=[
            [ramp_smooth_convex, accumulator_positive],
            [tosses_adapted.at(size=lambda t: G), tosses_unbiased.at(size=lambda t: G), noise_of_tosses, light_tails],
            [tosses_have_size.at(size=lambda t: G, k=as_sgd["k"]), adagrad_is_sgd.at(**as_sgd)],
            logarithmic_error.at(**as_sgd, w=lambda t: weight(t, *as_sgd.values())),
        ],
    ),
    source="Theorem 3.10",
    note="The summary states the rate and the oracle of constant size. The constant and the conditions on T are ours.",
    example=tosses,
)

# SGD with steps alpha/sqrt(t), and noise that depends on neither the path nor the horizon.

halves = [Eq(P(Eq(xi[t], value)), Rational(1, 2)) for value in (sigma, -sigma)]
iid = forall(all_of(pc.independent(xi[t], past), *halves), every_t)
chance = (pc.indicator(sigma <= c) + pc.indicator(-sigma <= c)) / 2

law_of_signs = oracles.derive(
    "law_of_signs",
    P(xi[t] <= c, given=past),
    equals(chance),
    equals(P(xi[t] <= c)),
    given=[fair_signs, t >= 1],
    example=signs,
)
signs_are_iid = oracles.claim(
    "signs_are_iid",
    given=[sigma > 0, fair_signs],
    steps=step(forall(pc.almost_surely(law_of_signs.show), c, every_t), using=law_of_signs.at(t=t, c=c)),
    show=iid,
    example=signs,
)
sgd_unbiased = oracles.claim(
    "sgd_unbiased",
    given=[sgd(x1, alpha / sqrt(t)), noisy_slope, martingale_noise],
    steps=[
        step(adapted, by=induction(t)),
        forall(Eq(E(g[t], given=past), E(slope(x[t]) + xi[t], given=past)), every_t),
    ],
    show=unbiased(slope),
    example=sgd_run,
)
sgd_error = E(f(average(T))) >= alpha * sigma**2 * log(T) / (1000 * sqrt(T))
sgd_lower_bound = ramp.claim(
    "sgd_lower_bound",
    given=[alpha > 0, sigma > 0, x1 >= 0, T >= exp(4), T >= 1 / (2 * L * alpha) ** 2, shallow(sigma)],
    steps=[T >= 2, step(a > 0, using=ramp_is_shallow.at(G=sigma))],
    show=step(
        some_run([*sgd(x1, alpha / sqrt(t)), noisy_slope, fair_signs, iid, *assumptions, sgd_error], x, g, xi),
        using=[
            [ramp_smooth_convex, signs_are_iid, noise_of_signs.at(G=sigma), sgd_unbiased.at(G=sigma), light_tails],
            logarithmic_error.at(G=sigma, eta=alpha * sigma, k=0, w=lambda t: weight(t, alpha, 0)),
        ],
    ),
    source="Appendix D, SGD with steps alpha/sqrt(t)",
    example=signs,
)

first_smaller = pc.define("magnitude", pc.piecewise((sqrt(G**2 - b0**2), t <= 1), (G, True)), t)
sgd_follows_adagrad = ramp.claim(
    "sgd_follows_adagrad",
    given=[alpha > 0, b0 > 0, b0 < G, Eq(eta, alpha * G), a > 0, a <= sqrt(G**2 - b0**2)],
    steps=[
        forall(first_smaller[t] >= a, every_t),
        Eq(b0**2 + first_smaller[1] ** 2, G**2),
        forall(Eq(first_smaller[t], G), (t, 2, oo)),
    ],
    show=step(
        some_run([*adagrad(x1), tossed(first_smaller[t]), unbiased(slope), *sgd(x1, alpha / sqrt(t))], x, b, g),
        using=[
            [accumulator_positive, tosses_adapted.at(size=first_smaller), tosses_unbiased.at(size=first_smaller)],
            [tosses_have_size.at(size=first_smaller, k=0), adagrad_is_sgd.at(k=0)],
        ],
    ),
    source="Appendix D, a conditional oracle on which SGD and AdaGrad take the same path",
    example=Example({"L": 1, "alpha": 1, "b0": 3, "G": 5, "eta": 5, "a": 2}),
)

# With a constant step, SGD has no logarithm. Here the objective, the dimension and the oracle are arbitrary.

gap = pc.define("Delta", objective(point[t]) - objective(xs), t)
r = pc.define("r", pc.norm(point[t] - xs) ** 2, t)
mean_point = Sum(point[t], (t, 1, T)) / T


constant_step = on_quadratic.extend(
    [pc.smooth(objective, L), L > 0, alpha > 0, alpha <= 1 / (2 * L), stochastic_descent]
)

distance_recursion = constant_step.derive(
    "distance_recursion",
    E(r[t + 1], given=F[t - 1]),
    step(E(pc.norm(gradient[t]) ** 2, given=F[t - 1]) <= pc.norm(exact) ** 2 + sigma**2),
    equals(E(pc.norm(point[t] - alpha * gradient[t] - xs) ** 2, given=F[t - 1])),
    equals(r[t] - 2 * alpha * pc.inner(exact, point[t] - xs) + alpha**2 * E(pc.norm(gradient[t]) ** 2, given=F[t - 1])),
    step(all_of(pc.inner(exact, point[t] - xs) >= gap[t], pc.norm(exact) ** 2 <= 2 * L * gap[t])),
    at_most(r[t] - alpha * gap[t] + alpha**2 * sigma**2),
    given=[t >= 1],
)
progress = alpha * E(gap[t]) <= E(r[t]) - E(r[t + 1]) + alpha**2 * sigma**2
constant_step.claim(
    "first_round_exists",
    show=has_solution([t >= 1, integrable(r[t]), distance_recursion.show], t),
    by=pc.choose(1),
    using=distance_recursion.at(t=1),
)
expected_progress = convex_problem.claim(
    "expected_progress",
    given=[pc.smooth(objective, L), alpha > 0, t >= 1, integrable(r[t]), distance_recursion.show],
    steps=[
        all_of(gap[t] >= 0, gap[t] <= L * r[t] / 2),
        integrable(gap[t]),
        E(r[t + 1], given=F[t - 1]) <= r[t] + alpha**2 * sigma**2,
        integrable(r[t + 1]),
        pc.chain(
            E(r[t + 1]),
            equals(E(E(r[t + 1], given=F[t - 1]))),
            at_most(E(r[t] - alpha * gap[t] + alpha**2 * sigma**2)),
            equals(E(r[t]) - alpha * E(gap[t]) + alpha**2 * sigma**2),
        ),
    ],
    show=progress,
    example=quadratic,
)
second_moments_exist = constant_step.claim(
    "second_moments_exist",
    given=[n >= 1],
    show=integrable(r[n]),
    by=induction(n),
    using=[distance_recursion, expected_progress.at(t=t)],
)
gap_of_average = convex_problem.derive(
    "gap_of_average",
    E(objective(mean_point)) - objective(xs),
    step(objective(mean_point) - objective(xs) <= Sum(gap[t], (t, 1, T)) / T),
    at_most(E(Sum(gap[t], (t, 1, T))) / T),
    equals(Sum(E(gap[t]), (t, 1, T)) / T),
    given=[T >= 1, forall(integrable(gap[t]), every_t)],
)
telescoped_progress = convex_problem.claim(
    "telescoped_progress",
    given=[T >= 1, alpha > 0, v[T + 1] >= 0, forall(alpha * u[t] <= v[t] - v[t + 1] + alpha**2 * sigma**2, every_t)],
    show=Sum(u[t], (t, 1, T)) / T <= v[1] / (alpha * T) + alpha * sigma**2,
)
sgd_constant_step = constant_step.derive(
    "sgd_constant_step",
    E(objective(mean_point)) - objective(xs),
    step(forall(progress, every_t), using=[distance_recursion, second_moments_exist, expected_progress.at(t=t)]),
    at_most(Sum(E(gap[t]), (t, 1, T)) / T, using=gap_of_average),
    at_most(
        E(r[1]) / (alpha * T) + alpha * sigma**2,
        using=telescoped_progress.at(u=lambda t: E(gap[t]), v=lambda t: E(r[t])),
    ),
    equals(pc.norm(start - xs) ** 2 / (alpha * T) + alpha * sigma**2),
    given=[T >= 1],
    note="The summary states the condition on alpha, and that second moments exist by induction. The bound is ours.",
)
