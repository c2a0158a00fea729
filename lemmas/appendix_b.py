"""Appendix B, for Theorem 3.5: under finite variance, no polynomial rate holds with polylogarithmic confidence.

Each lemma is given only the equations and the earlier conclusions that it needs. The theorem discharges them all.
"""

from sympy import Abs, Min, Rational, Sum, floor, log, oo, sqrt

from proofcheck import (
    E,
    Eq,
    Example,
    P,
    Setting,
    all_of,
    almost_surely,
    any_of,
    choose,
    define,
    eventually,
    exists,
    forall,
    has_solution,
    history,
    implies,
    indicator,
    induction,
    integers,
    integrable,
    measurable,
    piecewise,
    random_sequences,
    random_variables,
    reals,
    sequences,
    step,
    tends_to,
    uniform,
)

from . import setting
from .appendix_a import damped, noise_stops, squares_vanish
from .appendix_a_times import within_a_margin
from .setting import D, Formula, L, T, average, b, b0, eta, every_t, g, sigma, t, x, y

rho, r, kappa, lam, p, M, alpha, beta = reals("rho r kappa lam p M alpha beta")
A, B, B_next, C, G, H, S, V, X, X_next, c, ell, u = reals("A B B_next C G H S V X X_next c ell u")
K, m, n = integers("K m n")
active, sign, v = random_sequences("active sign v")
Y, Z = random_variables("Y Z")
a, q, w = sequences("a q w")
past, from_0, every_m, after_m = history[t - 1], (t, 0, oo), (m, 1, oo), (t, m + 1, oo)
appendix = Setting(origin="reconstructed")

# The parameters. A designated step has length rho, and makes the accumulator grow by the factor r.
growth = 1 / sqrt(1 - (rho / eta) ** 2)
largest_lam = Min(L, b0 / eta, kappa * b0 / (2 * rho))
largest_p = Min(Rational(1, 2), sigma**2 / (kappa * b0) ** 2)
problem = [L > 0, D > 0, sigma > 0, eta > 0, b0 > 0]
admissible = [
    all_of(rho > 0, rho <= Min(D, eta) / 2),
    all_of(Eq(r, growth), Eq(kappa, rho / eta * r)),
    all_of(lam > 0, lam <= largest_lam, Eq(p, largest_p)),
]

# What the proof needs of them.
geometry = [eta > 0, rho > 0, kappa > 0, r > 1, Eq(r**2, 1 + kappa**2), Eq(eta * kappa, rho * r)]
no_overshoot = [eta > 0, b0 > 0, lam > 0, eta * lam <= b0]
shallow = [rho > 0, kappa > 0, lam > 0, 2 * rho * lam <= kappa * b0]
odds = [r > 1, p > 0, p <= Rational(1, 2)]
rare_enough = p * (kappa * b0) ** 2 <= sigma**2

# The example of the whole appendix, with rho/eta = 5/13. Its run is the cascade itself.
values = {"L": 1, "D": 10, "sigma": 10, "eta": 13, "b0": 24, "rho": 5, "r": "13/12", "kappa": "5/12", "lam": "1/4"}
values |= {"p": "1/2", "m": 3, "n": 2, "K": 4, "u": "1/8", "y": "1/8", "M": 1, "alpha": "1/2", "beta": 1}
cascade = Example(values)
parameters = appendix.extend(problem, source="Appendix B, the parameters", example=cascade)
growth_factor = parameters.claim(
    "growth_factor", given=admissible[:2],
    steps=[all_of(r > 0, Eq(r**2 * (eta**2 - rho**2), eta**2)), kappa > 0],
    show=all_of(2 * rho <= D, *geometry),
)
small_enough = parameters.claim(
    "small_enough", given=[rho > 0, kappa > 0, r > 1, admissible[2]],
    show=all_of(lam <= L, *no_overshoot, *shallow, *odds, rare_enough),
)
some_rho = parameters.claim("some_rho", show=exists(admissible[0], rho), by=choose(Min(D, eta) / 2))
some_factors = parameters.claim(
    "some_factors", given=admissible[0], show=exists(admissible[1], kappa, r), by=choose(growth, rho / eta * growth)
)
cascade_parameters_exist = parameters.claim(
    "cascade_parameters_exist",
    show=exists(all_of(*admissible), p, lam, kappa, r, rho),
    by=choose(rho, r, kappa, largest_lam, largest_p), using=[some_rho, some_factors, growth_factor],
)

f = define("f", lam * y**2 / 2, y)
slope = define("slope", lam * y, y)
objective = parameters.claim("cascade_objective", given=[lam > 0, lam <= L], show=setting.smooth_convex(f, slope))


def designated(point: Formula, accumulator: Formula) -> Formula:
    """The gradient that leads from 0 to -rho, or back."""
    return piecewise((kappa * accumulator, Eq(point, 0)), (-kappa * accumulator, True))


def is_sign(value: Formula) -> Formula:
    return any_of(Eq(value, 1), Eq(value, -1), Eq(value, 0))


def if_active(time: Formula, *statements: Formula, scope: Formula = every_t) -> Formula:
    return forall(implies(Eq(active[time], 1), all_of(*statements)), scope)


# The oracle. While it is active the noise is sign[t]*v[t], and it stays active as long as the sign is +1.
chance = define("p", p * r ** (2 - 2 * t), t)
drawn = piecewise((1, uniform[t] < chance[t] / 2), (-1, uniform[t] < chance[t]), (0, True))
draws = forall(Eq(sign[t], drawn), every_t)
switch = [Eq(active[0], 1), forall(Eq(active[t], piecewise((active[t - 1], Eq(sign[t], 1)), (0, True))), every_t)]
noise = forall(Eq(v[t], designated(x[t], b[t - 1]) - slope(x[t])), every_t)
oracle = forall(Eq(g[t], slope(x[t]) + active[t - 1] * sign[t] * v[t]), every_t)
algorithm = starts_at_0, starts_at_b0, accumulates, descends = setting.adagrad(0)
process = [draws, *switch, noise, oracle, *algorithm]

appendix.claim(
    "cascade_exists", given=[b0 > 0, r > 1], show=has_solution(process, x, b, g, active, sign, v),
    source="Appendix B, the oracle", example=cascade,
)

# One round on numbers, to cite at round t.
one_round = appendix.extend(source="Appendix B, one round")
update = [B > 0, Eq(B_next, sqrt(B**2 + G**2)), Eq(X_next, X - eta * G / B_next)]
round_t = {"X": x[t], "X_next": x[t + 1], "B": b[t - 1], "B_next": b[t], "G": g[t]}
moderate = Abs(G) <= kappa * B

full_step = one_round.claim(
    "full_step", given=[geometry, update],
    show=all_of(
        implies(Eq(G, kappa * B), all_of(Eq(B_next, r * B), Eq(X_next, X - rho))),
        implies(Eq(G, -kappa * B), all_of(Eq(B_next, r * B), Eq(X_next, X + rho))),
    ),
)
short_step = one_round.claim(
    "short_step", given=[geometry, update],
    steps=[
        implies(moderate, G**2 <= (kappa * B) ** 2),
        implies(moderate, (eta * G) ** 2 <= (rho * B_next) ** 2),
        implies(moderate, Abs(eta * G) <= rho * B_next),
    ],
    show=implies(moderate, Abs(X_next - X) <= rho),
)
exact_step = one_round.claim(
    "exact_step", given=[eta > 0, lam > 0, eta * lam <= B, update],
    steps=[B_next >= B, implies(Eq(G, slope(X)), Eq(X_next, X - eta * slope(X) / B_next))],
    show=step(implies(Eq(G, slope(X)), Abs(X_next) <= Abs(X)),
              using=damped.at(c=eta * lam, b_now=B_next, y=X, y_next=X_next)),
)
slow_step = one_round.claim(
    "slow_step", given=[eta > 0, lam > 0, rho > 0, u > 0, eta * lam <= u * H, eta * lam <= B],
    steps=[implies(B >= H, eta * lam / B <= u)],
    show=implies(
        all_of(Eq(X_next, X - eta * G / B), Eq(G, slope(X)), B >= H, X >= -rho),
        all_of(X_next >= -rho, X_next <= X + rho * u),
    ),
)
noise_size = one_round.claim(
    "noise_size", given=[shallow, B >= b0, Eq(V, designated(X, B) - slope(X)), Eq(G, slope(X) + A * S * V)],
    steps=[kappa * B >= 2 * rho * lam, rho * lam > 0, implies(Eq(X, -rho), Eq(slope(X), -rho * lam))],
    show=implies(all_of(Eq(A, 1), any_of(Eq(X, 0), Eq(X, -rho)), is_sign(S)), all_of(Abs(V) <= kappa * B, moderate)),
)
weighted_square = one_round.claim(
    "weighted_square", given=[rare_enough, C > 0, Eq(C * H**2, p)],
    steps=[
        implies(Eq(B, b0 * H), Eq(kappa * B, kappa * b0 * H)),
        implies(Abs(V) <= kappa * b0 * H, V**2 <= (kappa * b0 * H) ** 2),
        implies(Abs(V) <= kappa * b0 * H, C * V**2 <= p * (kappa * b0) ** 2),
    ],
    show=implies(all_of(Abs(V) <= kappa * B, Eq(B, b0 * H)), C * V**2 <= sigma**2),
)

paths = appendix.extend(source="Appendix B, the cascade", example=cascade)
three_signs = paths.claim("three_signs", given=draws, show=forall(is_sign(sign[t]), every_t))
on_or_off = paths.claim(
    "on_or_off", given=switch, show=forall(any_of(Eq(active[t], 0), Eq(active[t], 1)), from_0), by=induction(t)
)
growing = paths.claim("growing_accumulator", given=accumulates, show=forall(b[t] >= b[t - 1], every_t))
above_b0 = paths.claim(
    "above_b0", given=[starts_at_b0, growing.show], show=forall(b[t] >= b0, from_0), by=induction(t)
)
designated_gradient = paths.claim(
    "designated_gradient", given=[switch, noise, oracle],
    show=if_active(t, Eq(active[t - 1], 1), Eq(g[t], designated(x[t], b[t - 1]))),
)
there_and_back = implies(Eq(x[t], 0), Eq(x[t + 1], -rho)), implies(Eq(x[t], -rho), Eq(x[t + 1], 0))
designated_step = paths.claim(
    "designated_step", given=[geometry, b0 > 0, above_b0.show, designated_gradient.show, accumulates, descends],
    show=if_active(t, Eq(active[t - 1], 1), Eq(b[t], r * b[t - 1]), *there_and_back), using=full_step.at(**round_t),
)
by_parity = any_of(all_of(Eq((-1) ** t, 1), Eq(x[t + 1], 0)), all_of(Eq((-1) ** t, -1), Eq(x[t + 1], -rho)))
alternates = paths.claim(
    "alternates", given=[starts_at_0, designated_step.show],
    steps=[forall(Eq((-1) ** t, -((-1) ** (t - 1))), every_t)],
    show=if_active(t, by_parity, scope=from_0), by=induction(t),
)
geometric = paths.claim(
    "geometric_accumulator", given=[r > 1, starts_at_b0, designated_step.show],
    show=if_active(t, Eq(b[t], b0 * r**t), scope=from_0), by=induction(t),
)
small_noise = paths.claim(
    "small_noise", given=[shallow, above_b0.show, three_signs.show, alternates.show, noise, oracle],
    show=if_active(t - 1, Abs(v[t]) <= kappa * b[t - 1], Abs(g[t]) <= kappa * b[t - 1]),
    using=noise_size.at(X=x[t], B=b[t - 1], G=g[t], V=v[t], A=active[t - 1], S=sign[t]),
)
shrinks = forall(implies(Eq(active[t - 1], 0), Abs(x[t + 1]) <= Abs(x[t])), every_t)
radius = paths.claim(
    "cascade_radius",
    given=[geometry, no_overshoot, 2 * rho <= D, oracle, algorithm,
           on_or_off.show, above_b0.show, alternates.show, small_noise.show],
    steps=[
        step(if_active(t - 1, Abs(x[t + 1]) <= 2 * rho), using=short_step.at(**round_t)),
        step(shrinks, using=exact_step.at(**round_t)),
    ],
    show=setting.bounded_iterates, by=induction(t),
)

laws = appendix.extend(odds, source="Appendix B, the oracle", example=cascade)
chances = laws.claim("chances", show=forall(all_of(chance[t] > 0, chance[t] <= Rational(1, 2)), every_t))
adapted = laws.claim(
    "cascade_is_adapted", given=[draws, switch, noise, oracle, algorithm],
    show=forall(all_of(*(measurable(known, past) for known in (x[t], b[t - 1], active[t - 1], v[t]))), every_t),
    by=induction(t),
)
random_signs = laws.extend([chances.show, adapted.show, draws])
variance = chance[t] * (active[t - 1] * v[t]) ** 2
unbiased = random_signs.claim("cascade_is_unbiased", given=oracle, show=setting.unbiased(slope))
exact_variance = random_signs.claim(
    "exact_variance", given=oracle, show=forall(Eq(E((g[t] - slope(x[t])) ** 2, given=past), variance), every_t)
)
small_variance = laws.claim(
    "small_variance", given=[rare_enough, chances.show, on_or_off.show, small_noise.show, geometric.show],
    steps=[sigma**2 >= 0, forall(Eq(chance[t] * (r ** (t - 1)) ** 2, p), every_t)],
    show=step(forall(variance <= sigma**2, every_t),
              using=weighted_square.at(V=v[t], B=b[t - 1], C=chance[t], H=r ** (t - 1))),
)
bounded_variance = laws.claim(
    "cascade_variance", given=[exact_variance.show, small_variance.show], show=setting.bounded_variance(slope)
)

# The bad event: an odd number m of designated steps, and then no noise.
delta = define("delta", (p / 2) ** m * r ** (-m * (m - 1)) / 4, m)
odd, cut_off = Eq((-1) ** m, -1), all_of(Eq(active[m], 1), Eq(sign[m + 1], 0))
bad = all_of(odd, cut_off)

tools = appendix.extend(source="Appendix B, elementary facts")
tower = tools.claim(
    "tower_rule", given=[integrable(Y), integrable(Z), Eq(E(Y, given=history[n]), c * Z)], show=Eq(E(Y), c * E(Z))
)
same_factors = tools.claim(
    "same_factors", given=[Eq(a[0], w[0]), *(forall(Eq(each[t], q[t] * each[t - 1]), every_t) for each in (a, w))],
    show=forall(Eq(a[t], w[t]), from_0), by=induction(t),
)
at_least_half = tools.claim("at_least_half", given=[C <= Rational(1, 2), y >= 0], show=(1 - C) * y >= y / 2)
one_more_term = tools.claim(
    "one_more_term", show=forall(Eq(Sum(a[t], (t, 1, n)), Sum(a[t], (t, 1, n - 1)) + a[n]), (n, 1, oo)),
)

finite_mean = laws.claim(
    "finite_mean", given=on_or_off.show,
    steps=[forall(Abs(active[t]) <= 1, from_0)], show=forall(integrable(active[t]), from_0),
)
stays_on = random_signs.claim(
    "stays_on", given=[switch, finite_mean.show],
    show=forall(Eq(E(active[t], given=past), chance[t] / 2 * active[t - 1]), every_t),
)
stops = random_signs.claim(
    "stops", given=on_or_off.show,
    show=forall(Eq(P(cut_off, given=history[m]), (1 - chance[m + 1]) * active[m]), every_m),
)
survives = laws.claim(
    "survives_a_round", given=[finite_mean.show, stays_on.show],
    show=forall(Eq(E(active[t]), chance[t] / 2 * E(active[t - 1])), every_t),
    using=tower.at(Y=active[t], Z=active[t - 1], n=t - 1, c=chance[t] / 2),
)
next_delta = laws.claim("next_delta", show=forall(Eq(delta[t], chance[t] / 2 * delta[t - 1]), every_t))
survival = laws.claim(
    "survival", given=[switch[0], finite_mean.show, survives.show],
    show=forall(Eq(E(active[t]), 4 * delta[t]), from_0),
    using=[next_delta, same_factors.at(a=lambda t: E(active[t]), w=lambda t: 4 * delta[t], q=lambda t: chance[t] / 2)],
)
chance_of_cutoff = laws.claim(
    "chance_of_cutoff", given=[chances.show, finite_mean.show, survival.show, stops.show, m >= 1],
    steps=[delta[m] > 0, step(Eq(P(cut_off), (1 - chance[m + 1]) * E(active[m])),
                              using=tower.at(Y=indicator(cut_off), Z=active[m], n=m, c=1 - chance[m + 1]))],
    show=step(P(cut_off) >= 2 * delta[m], using=at_least_half.at(C=chance[m + 1], y=E(active[m]))),
)

# On the bad event the iterate starts from -rho, and moves right by at most rho*u in each of the next K rounds.
aftermath = appendix.extend([m >= 1, rho > 0], source="Appendix B, after the cutoff", example=cascade)
left_of_0 = aftermath.claim(
    "left_of_0", given=[designated_step.show, alternates.show],
    steps=[step(if_active(n, Sum(x[t], (t, 1, n)) <= 0, scope=(n, 0, oo)),
                by=induction(n), using=one_more_term.at(a=x))],
    show=implies(bad, all_of(Sum(x[t], (t, 1, m)) <= 0, Eq(x[m + 1], -rho))),
)
silent = aftermath.claim(
    "silent", given=[switch, oracle, growing.show],
    show=forall(implies(cut_off, all_of(Eq(active[t], 0), Eq(g[t], slope(x[t])), b[t] >= b[m])), after_m),
    by=induction(t),
)
creeping = aftermath.claim(
    "creeping",
    given=[no_overshoot, u > 0, eta * lam <= u * b0 * r**m, above_b0.show, geometric.show, silent.show, descends],
    show=forall(implies(all_of(cut_off, x[t] >= -rho), all_of(x[t + 1] >= -rho, x[t + 1] <= x[t] + rho * u)), after_m),
    using=slow_step.at(X=x[t], X_next=x[t + 1], G=g[t], B=b[t], H=b0 * r**m),
)
far_left = aftermath.claim(
    "far_left", given=[lam > 0, K >= m],
    steps=[implies(y <= -K * rho / 2, y / (m + K) <= -rho / 4)],
    show=implies(y <= -K * rho / 2, f(y / (m + K)) >= lam * rho**2 / 32),
)
drift = (t - m - 1) * rho * u
lingers = aftermath.claim(
    "lingers", given=[lam > 0, u > 0, K >= m, 2 * K * u <= 1, creeping.show, left_of_0.show],
    steps=[
        forall(drift <= rho / 2, (t, m + 1, m + K)),
        step(forall(implies(bad, all_of(x[t] >= -rho, x[t] <= -rho + drift)), after_m), by=induction(t)),
        forall(implies(bad, x[t] <= -rho / 2), (t, m + 1, m + K)),
        step(forall(implies(bad, Sum(x[t], (t, 1, n)) <= -(n - m) * rho / 2), (n, m, m + K)),
             by=induction(n), using=one_more_term.at(a=x)),
    ],
    show=step(implies(bad, f(average(m + K)) >= lam * rho**2 / 32), using=far_left.at(y=Sum(x[t], (t, 1, m + K)))),
)

# T[m] grows like r**m, and log(1/delta[m]) only like m**2.
scales = appendix.extend(source="Appendix B, horizons and confidences")
speed = eta * lam / (b0 * r**m)
wait = define("K", floor(b0 * r**m / (2 * eta * lam)), m)
horizon = define("T", m + wait[m], m)
bound = define("bound", M * log(1 / delta[m]) ** beta / horizon[m] ** alpha, m)
exponents = [M > 0, alpha > 0, beta >= 0]
spread = log(8 * r / p)

confidences = scales.claim(
    "confidences", given=[odds, m >= 1],
    steps=[
        Eq(log(1 / delta[m]), log(4) + m * log(2 / p) + m * (m - 1) * log(r)),
        Eq(spread, log(4) + log(2 / p) + log(r)),
        all_of(log(1 / delta[m]) > 0, log(1 / delta[m]) <= spread * m**2),
    ],
    show=all_of(delta[m] > 0, delta[m] < 1, log(1 / delta[m]) > 0, log(1 / delta[m]) <= spread * m**2),
)
horizons = scales.claim(
    "horizons", given=[r > 1, no_overshoot, m >= 1],
    steps=[1 / (2 * speed) >= r**m / 2, 1 / (2 * speed) <= b0 * r ** (m + 1) / (2 * eta * lam), wait[m] <= wait[m + 1]],
    show=all_of(horizon[m] >= r**m / 2, horizon[m] < horizon[m + 1], implies(r**m >= 2 * m, wait[m] >= m)),
)
schedule = scales.claim(
    "cascade_schedule", given=[odds, no_overshoot], using=[horizons, confidences],
    show=forall(all_of(horizon[m] >= 1, horizon[m] < horizon[m + 1], delta[m] > 0, delta[m] < 1), every_m),
)
long_wait = scales.claim(
    "long_wait", given=[r > 1, no_overshoot],
    steps=[eventually(r**m >= 2 * m, m)], show=step(eventually(wait[m] >= m, m), using=horizons), example=cascade,
)
logs_lose = tools.claim(
    "logs_lose", given=[B >= 0, c > 0], show=eventually(A + B * log(m) < c * m, m), example=Example({"B": 1, "c": 1})
)
by_logarithms = scales.claim(
    "by_logarithms",
    given=[exponents, c > 0, r > 1, m >= 1, C > 0, ell > 0, ell <= C * m**2, H >= r**m / 2,
           log(M) + beta * (log(C) + 2 * log(m)) - alpha * (m * log(r) - log(2)) < log(c)],
    steps=[
        H > 0,
        log(ell) <= log(C) + 2 * log(m),
        log(H) >= m * log(r) - log(2),
        beta * log(ell) <= beta * (log(C) + 2 * log(m)),
        alpha * log(H) >= alpha * (m * log(r) - log(2)),
        log(M) + beta * log(ell) - alpha * log(H) < log(c),
        log(M * ell**beta / H**alpha) < log(c),
    ],
    show=M * ell**beta / H**alpha < c,
)
bound_vanishes = scales.claim(
    "bound_vanishes", given=[exponents, odds, no_overshoot, c > 0],
    steps=[spread > 0], example=cascade.extend({"c": 1}),
    show=step(eventually(bound[m] < c, m), using=[
        confidences, horizons,
        logs_lose.at(A=log(M) + beta * log(spread) + alpha * log(2) - log(c), B=2 * beta, c=alpha * log(r)),
        by_logarithms.at(C=spread, ell=log(1 / delta[m]), H=horizon[m], m=m),
    ]),
)

likelier = tools.claim(
    "error_is_likelier", given=[m >= 1, T >= 1, odd, y < c, implies(bad, f(average(T)) >= c)],
    show=P(f(average(T)) > y) >= P(cut_off),
)
so_far = [growing, above_b0, designated_step, alternates, geometric, chances, finite_mean, stops, survival]
failure = appendix.extend(
    [rho > 0, odds, no_overshoot, switch, oracle, descends, [claim.show for claim in so_far]],
    source="Appendix B, the failure of the bound", example=cascade,
)
fails_at_m = failure.claim(
    "fails_at_m", given=[m >= 1, odd, wait[m] >= m, y < lam * rho**2 / 32],
    steps=[2 * wait[m] * speed <= 1],
    show=step(P(f(average(horizon[m])) > y) > delta[m], using=[
        confidences, chance_of_cutoff, left_of_0, silent, creeping.at(u=speed), lingers.at(K=wait[m], u=speed),
        likelier.at(T=horizon[m], c=lam * rho**2 / 32),
    ]),
)
bound_fails = failure.claim(
    "bound_fails", given=exponents,
    show=eventually(implies(odd, P(f(average(horizon[m])) > bound[m]) > delta[m]), m),
    using=[long_wait, bound_vanishes.at(c=lam * rho**2 / 32), fails_at_m.at(m=m, y=bound[m])],
)
every_bound_fails = failure.claim(
    "every_bound_fails", show=forall(implies(all_of(*exponents), bound_fails.show), beta, alpha, M),
    using=bound_fails.at(M=M, alpha=alpha, beta=beta),
)

# Cesaro's lemma: the average of a sequence that tends to 0 does so too.
total, head, tail = Sum(a[t], (t, 1, T)), Sum(a[t], (t, 1, n)), Sum(a[t], (t, n + 1, T))
outweighed = tools.claim(
    "outweighed", given=[T >= 1, Eq(y, A + B), Abs(B) <= T * c / 2],
    steps=[Abs(y) <= Abs(A) + T * c / 2, Eq(Abs(y / T), Abs(y) / T), implies(Abs(y) <= c * T, Abs(y) / T <= c)],
    show=implies(c * T / 2 > Abs(A), Abs(y / T) <= c),
)
small_from_n = tools.extend([c > 0, n >= 1, forall(Abs(a[t]) <= c / 2, (t, n, oo))])
small_tail = small_from_n.claim(
    "small_tail", given=T >= n,
    steps=[Abs(tail) <= (T - n) * c / 2, Eq(total, head + tail)],
    show=step(implies(c * T / 2 > Abs(head), Abs(total / T) <= c), using=outweighed.at(y=total, A=head, B=tail)),
)
small_mean = small_from_n.claim(
    "small_mean", steps=[step(eventually(T >= n, T), by=choose(n))],
    show=step(eventually(Abs(total / T) <= c, T), using=[logs_lose.at(A=Abs(head), B=0, c=c / 2), small_tail]),
    example=Example({"c": 2, "n": 2, "T": 3, "a": {1: 5, 2: -1}}),
)
harmonic = tools.claim(
    "harmonic_terms", show=has_solution(tends_to(a[t], t, 0), a), by=choose(lambda t: 1 / t)
)
cesaro = tools.claim(
    "cesaro", given=tends_to(a[t], t, 0), show=tends_to(total / T, T, 0),
    using=[within_a_margin.at(u=a, c=c / 2), small_mean.at(n=Abs(n) + 1, c=c)], example=Example(using=harmonic),
)

remarks = appendix.extend(source="Appendix B, convergence", example=cascade)
exact_in_the_end = eventually(Eq(g[t], slope(x[t])), t)
vanishes = tools.claim(
    "falls_to_0",
    given=[Eq(a[0], 1), forall(Eq(a[t], q[t] / 2 * a[t - 1]), every_t),
           forall(all_of(q[t] > 0, q[t] <= Rational(1, 2)), every_t)],
    steps=[step(forall(all_of(a[t] >= 0, a[t] <= 1 / (t + 1)), from_0), by=induction(t))],
    show=tends_to(a[t], t, 0),
    example=Example({"a": {0: 1, 1: "1/4", "...": "recurrence"}, "q": {1: "1/2", "...": "constant"}}),
)
rarely_active = remarks.claim(
    "rarely_active", given=[odds, chances.show, switch[0], finite_mean.show, survives.show],
    show=tends_to(E(active[t]), t, 0), using=vanishes.at(a=lambda t: E(active[t]), q=chance),
)
stays_off = remarks.claim(
    "stays_off", given=[switch, oracle, n >= 0],
    steps=[step(forall(implies(Eq(active[n], 0), Eq(active[t], 0)), (t, n, oo)), by=induction(t))],
    show=implies(Eq(active[n], 0), exact_in_the_end), by=choose(n + 1),
)
remarks.claim(
    "always_stays_off", given=[switch, oracle], show=forall(stays_off.show, (n, 0, oo)), using=stays_off.at(n=n)
)
switches_off = remarks.claim(
    "switches_off", given=[on_or_off.show, rarely_active.show, forall(stays_off.show, (n, 0, oo))],
    show=exact_in_the_end,
)
settles = remarks.claim(
    "settles", given=[no_overshoot, above_b0.show, accumulates, descends, exact_in_the_end],
    show=tends_to(x[t], t, 0), using=noise_stops.at(x=x, b=b, g=g),
)
bounded_errors = remarks.claim(
    "bounded_errors", given=[lam > 0, setting.bounded_iterates],
    steps=[forall(all_of(Sum(x[t], (t, 1, T)) <= T * D, Sum(x[t], (t, 1, T)) >= -T * D), (T, 1, oo)),
           forall(Abs(average(T)) <= D, (T, 1, oo))],
    show=all_of(forall(Abs(f(x[t])) <= f(D), every_t), forall(Abs(f(average(T))) <= f(D), (T, 1, oo))),
)
converges = remarks.claim(
    "cascade_converges", given=[lam > 0, settles.show, bounded_errors.show],
    steps=[
        step(tends_to(average(T), T, 0), using=cesaro.at(a=x)),
        step(tends_to(f(x[t]), t, 0), using=squares_vanish.at(u=x)),
        step(tends_to(f(average(T)), T, 0), using=squares_vanish.at(u=average)),
    ],
    show=all_of(tends_to(average(T), T, 0), tends_to(E(f(x[t])), t, 0), tends_to(E(f(average(T))), T, 0)),
)

conclusions = [objective, unbiased, bounded_variance, radius, schedule, every_bound_fails, settles, converges]
theorem_3_5 = appendix.claim(
    "theorem_3_5", given=[problem, admissible],
    show=exists(almost_surely(all_of(*process, *(claim.show for claim in conclusions))), x, b, g, active, sign, v),
    using=[
        [growth_factor, small_enough, objective, three_signs, on_or_off, growing, above_b0],
        [designated_gradient, designated_step, alternates, geometric, small_noise, radius],
        [chances, adapted, unbiased, exact_variance, small_variance, bounded_variance],
        [finite_mean, stays_on, stops, survives, survival, schedule, every_bound_fails],
        [rarely_active, stays_off, switches_off, settles, bounded_errors, converges],
    ],
    source="Theorem 3.5", example=cascade,
)
