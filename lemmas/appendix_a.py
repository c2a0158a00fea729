"""Appendix A, for Theorem 3.1: the last iterate has no universal rate.

Each lemma is given only the equations and the earlier conclusions that it needs. The theorem discharges them all.
"""

from sympy import Abs, Max, Not, exp, log, oo, sqrt

from proofcheck import (
    Claim,
    E,
    Eq,
    Example,
    Setting,
    all_of,
    almost_surely,
    any_of,
    cases,
    choose,
    define,
    eventually,
    exists,
    forall,
    has_solution,
    history,
    implies,
    induction,
    integers,
    integrable,
    measurable,
    piecewise,
    random_sequences,
    reals,
    sequences,
    step,
    tends_to,
    uniform,
)

from . import appendix_a_times as times
from . import setting
from .appendix_a_times import chance, counter, every_n, passed, schedule, tau, within_a_margin
from .setting import D, Formula, L, b0, eta, every_t, sigma, t, y

a, c, lam, q, margin = reals("a c lam q margin")
y_next, b_before, b_now, b_max = reals("y_next b_before b_now b_max")
k, n, s = integers("k n s")
p, u, v = sequences("p u v")
from_0, after_s = (t, 0, oo), (t, s + 1, oo)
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
damped = calm.claim(
    "damped",
    given=[c > 0, c <= b_now],
    steps=[all_of(c / b_now > 0, c / b_now <= 1)],
    show=implies(Eq(y_next, y - c * y / b_now), Abs(y_next) <= Abs(y)),
)
repeated_factor = calm.claim(
    "repeated_factor",
    given=[q >= 0, k >= 0, forall(u[t + 1] <= q * u[t], every_t)],
    show=u[k + 1] <= u[1] * q**k,
    by=induction(k),
)
geometric_decay = calm.claim(
    "geometric_decay",
    given=[q >= 0, k >= 0, forall(Abs(x[t + 1]) <= q * Abs(x[t]), every_t)],
    show=Abs(x[k + 1]) <= Abs(x[1]) * q**k,
    using=repeated_factor.at(u=lambda t: Abs(x[t])),
)

# Time is counted from the pulse: b[0] is the accumulator that includes it, and x[1] = ±delta is where it leads.
# From then on the oracle returns the exact gradient lam*x of f = lam*x**2/2.
b_bar = define("b_bar", b[0] + lam * x[1] ** 2 / eta)
rate = define("rate", 1 - eta * lam / b_bar)

shrinking = Example(
    {"eta": 3, "lam": 1, "k": 1, "x": {1: 4, 2: "8/5", "...": "recurrence"}, "b": {0: 3, 1: 5, "...": "recurrence"}}
)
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
    example=shrinking,
)

decays = forall(Abs(u[s + k]) <= c * q**k, (k, 0, oo))
halving = Example({"q": "1/2", "c": 1, "s": 1})
calm.claim(
    "decay_exists",
    given=[q > 0, c >= 0],
    show=has_solution(decays, u),
    by=choose(lambda t: c * q ** (t - s)),
    example=halving,
)
geometric_limit = calm.claim(
    "geometric_limit",
    given=[q >= 0, q < 1, c >= 0, decays],
    show=tends_to(u[t], t, 0),
    example=halving,
)
rate_from_s = 1 - eta * lam / (b[s] + lam * x[s + 1] ** 2 / eta)
exact_after_s = [
    forall(Eq(b[t], sqrt(b[t - 1] ** 2 + slope(x[t]) ** 2)), after_s),
    forall(Eq(x[t + 1], x[t] - eta * slope(x[t]) / b[t]), after_s),
]
exact_gradients = calm.claim(
    "exact_gradients_converge",
    given=[eta > 0, lam > 0, eta * lam <= b[s], exact_after_s],
    steps=[
        b[s] + lam * x[s + 1] ** 2 / eta >= eta * lam,
        all_of(rate_from_s >= 0, rate_from_s < 1),
    ],
    show=step(
        tends_to(x[t], t, 0),
        using=[
            contraction_after_pulses.at(x=lambda t: x[s + t], b=lambda t: b[s + t]),
            geometric_limit.at(u=x, s=s + 1, c=Abs(x[s + 1]), q=rate_from_s),
        ],
    ),
    example=shrinking.extend({"s": 0}),
)
one_kick = Example(
    {"lam": 1, "eta": 5, "n": 2, "x": {1: 4}, "g": {1: "20/3"}, "b": {0: 5, 1: "25/3", "...": "constant"}},
)
calm.claim(
    "exact_from_n",
    given=[forall(Eq(g[t], slope(x[t])), (t, n, oo))],
    show=eventually(Eq(g[t], slope(x[t])), t),
    by=choose(n),
    example=one_kick,
)
last_noise = calm.claim(
    "last_noise",
    given=[eventually(Eq(g[t], slope(x[t])), t)],
    show=exists(forall(Eq(g[t], slope(x[t])), (t, n, oo)), n),
    example=one_kick,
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
    example=one_kick,
)
squares_vanish = calm.claim(
    "squares_vanish",
    given=[lam > 0, tends_to(u[t], t, 0)],
    show=forall(implies(margin > 0, eventually(Abs(f(u[t])) <= margin, t)), margin),
    using=within_a_margin.at(c=sqrt(2 * margin / lam)),
    example=times.harmonic.extend({"lam": 1}),
)


def is_switch(value: Formula) -> Formula:
    """It is 0 or 1."""
    return all_of(value >= 0, value <= 1, Eq(value**2, value))


silent = eventually(Eq(v[t], 0), t)
switched_off = [a > 0, forall(is_switch(u[t]), from_0), forall(Eq(Abs(v[t]), a * (u[t - 1] - u[t])), every_t)]
one_switch = Example({"a": 1, "s": 2, "u": {0: 1, 1: 1}, "v": {2: -1}})
silent_after = calm.claim(
    "silent_once_off",
    given=[switched_off, s >= 0, Eq(u[s], 0)],
    steps=[
        step(forall(Eq(u[t], 0), (t, s, oo)), by=induction(t)),
        forall(all_of(Eq(u[t - 1], 0), Eq(u[t], 0), Eq(v[t], 0)), after_s),
    ],
    show=step(silent, by=choose(s + 1)),
    example=one_switch,
)
silent_in_the_end = calm.claim(
    "silent_in_the_end",
    given=switched_off,
    steps=[
        step(forall(implies(Eq(u[s], 0), silent), (s, 0, oo)), using=silent_after.at(s=s)),
        implies(Not(silent), forall(u[s] > 0, (s, 0, oo))),
        forall(implies(u[s] > 0, Eq(u[s], 1)), (s, 0, oo)),
        step(implies(forall(u[s] > 0, (s, 0, oo)), silent), by=choose(1)),
    ],
    show=silent,
    by=cases(silent),
    example=one_switch,
)

# One step of the run. w is 1 while the pulse is still to come, and c is the noise.
w, w_next, draw, g_now = reals("w w_next draw g_now")
delta = define("delta", eta * a / sqrt(b0**2 + a**2))
sizes = [eta > 0, b0 > 0, a > 0, lam > 0, eta * lam <= b0]
one_step = appendix.extend(sizes, source="Appendix A, one step")


def pulse(waits: Formula, draw: Formula, chance: Formula) -> Formula:
    return piecewise((a * waits, draw < chance / 2), (-a * waits, draw < chance), (0, True))


def still_waits(waits: Formula, draw: Formula, chance: Formula) -> Formula:
    return piecewise((0, draw < chance), (waits, True))


def state(waits: Formula, point: Formula, accumulator: Formula) -> Formula:
    """At rest before the pulse, and within delta after it."""
    return all_of(Abs(point) <= (1 - waits) * delta, Eq(waits * (accumulator - b0), 0))


switches = [is_switch(w), is_switch(w_next)]
spends_switch = Eq(Abs(c), a * (w - w_next))
one_draw = one_step.claim(
    "one_draw",
    given=[q >= 0, w >= 0, w <= 1, Eq(c, pulse(w, draw, q)), Eq(w_next, still_waits(w, draw, q))],
    steps=[spends_switch, w - w_next <= 1],
    show=all_of(spends_switch, Abs(c) <= a),
)
update = one_step.extend(
    [Eq(g_now, slope(y) + c), Eq(b_now, sqrt(b_before**2 + g_now**2)), Eq(y_next, y - eta * g_now / b_now)]
)
at_rest = all_of(Eq(y, 0), Eq(b_before, b0))
rests = update.claim("rests", show=implies(all_of(at_rest, Eq(c, 0)), all_of(Eq(y_next, 0), Eq(b_now, b0))))
jumps = update.claim(
    "jumps",
    steps=[implies(all_of(at_rest, Eq(Abs(c), a)), all_of(Eq(g_now**2, a**2), Eq(b_now, sqrt(b0**2 + a**2))))],
    show=implies(all_of(at_rest, Eq(Abs(c), a)), Eq(Abs(y_next), delta)),
)
shrinks = update.claim(
    "shrinks_without_noise",
    given=[b_now >= eta * lam],
    steps=[implies(Eq(c, 0), Eq(y_next, y - eta * slope(y) / b_now))],
    show=step(implies(Eq(c, 0), Abs(y_next) <= Abs(y)), using=damped.at(c=eta * lam)),
)
alternatives = one_step.claim(
    "pulse_or_silence",
    given=[switches, spends_switch],
    steps=[any_of(Eq(w, 0), Eq(w, 1)), any_of(Eq(w_next, 0), Eq(w_next, 1))],
    show=all_of(
        any_of(Eq(w, 0), Eq(w, 1)),
        any_of(all_of(Eq(c, 0), Eq(w_next, w)), all_of(Eq(Abs(c), a), Eq(w, 1), Eq(w_next, 0))),
    ),
    by=cases(Eq(w, 0), Eq(w_next, 0)),
)
moves = [rests.show, jumps.show, shrinks.show, alternatives.show]
keeps_state = one_step.claim(
    "keeps_state",
    given=moves,
    show=implies(state(w, y, b_before), state(w_next, y_next, b_now)),
    by=cases(Eq(c, 0), Eq(w, 0)),
)
pays = one_step.claim(
    "pulse_costs",
    given=moves,
    show=implies(state(w, y, b_before), f(y_next) >= (w - w_next) * f(delta)),
    by=cases(Eq(c, 0), Eq(w, 0)),
)
next_state = update.claim(
    "next_state",
    given=[b_now >= eta * lam, switches, spends_switch],
    show=all_of(keeps_state.show, pays.show),
    using=[rests, jumps, shrinks, alternatives, keeps_state, pays],
)
light_tail = one_step.claim(
    "light_tail", given=[a <= sigma, Abs(c) <= a], steps=[c**2 / sigma**2 <= 1], show=exp(c**2 / sigma**2) <= exp(1)
)

# The random run. The pulse comes at time t with chance p[t], if it has not come before.
x, b, g = setting.x, setting.b, setting.g
xi, waiting = random_sequences("xi waiting")
past = history[t - 1]


def pulse_equations(chance: Formula) -> list[Formula]:
    return [
        forall(Eq(xi[t], pulse(waiting[t - 1], uniform[t], chance)), every_t),
        Eq(waiting[0], 1),
        forall(Eq(waiting[t], still_waits(waiting[t - 1], uniform[t], chance)), every_t),
    ]


noise, *watch = pulse_equations(p[t])
oracle = forall(Eq(g[t], slope(x[t]) + xi[t]), every_t)
algorithm = starts_at_0, starts_at_b0, accumulates, descends = setting.adagrad(0)
chances = forall(all_of(p[t] >= 0, p[t] <= 1), every_t)
sequences_of_run = x, b, g, xi, waiting
values = {"L": 1, "D": 2, "sigma": 1, "eta": 1, "b0": 1, "a": 1, "lam": "1/2"}
pulse_run = Example(values | {"p": {1: "1/2", "...": "constant"}})
run = appendix.extend(sizes, source="Appendix A, the pulse process", example=pulse_run)

run.claim("pulse_run_exists", show=has_solution([noise, watch, oracle, algorithm], *sequences_of_run))
switch = run.claim(
    "waiting_is_a_switch",
    given=watch,
    show=forall(all_of(measurable(waiting[t], history[t]), is_switch(waiting[t])), from_0),
    by=induction(t),
)
one_pulse = run.claim(
    "one_pulse",
    given=[chances, switch.show, noise, watch],
    show=forall(all_of(Eq(Abs(xi[t]), a * (waiting[t - 1] - waiting[t])), Abs(xi[t]) <= a), every_t),
    using=one_draw.at(w=waiting[t - 1], w_next=waiting[t], c=xi[t], draw=uniform[t], q=p[t]),
)
centred = run.claim(
    "pulse_is_centred",
    given=[chances, switch.show, noise],
    show=forall(all_of(measurable(xi[t], history[t]), Eq(E(xi[t], given=past), 0)), every_t),
)
adapted = run.claim(
    "pulse_run_is_adapted",
    given=[centred.show, oracle, algorithm],
    show=forall(all_of(measurable(x[t], past), measurable(b[t - 1], past)), every_t),
    by=induction(t),
)
unbiased = run.claim("pulse_is_unbiased", given=[centred.show, adapted.show, oracle], show=setting.unbiased(slope))
small_noise = run.claim(
    "pulse_is_small",
    given=[forall(Abs(xi[t]) <= a, every_t), oracle],
    show=forall(Abs(g[t] - slope(x[t])) <= a, every_t),
)
sub_gaussian = run.claim(
    "pulse_is_sub_gaussian",
    given=[a <= sigma, small_noise.show],
    show=setting.sub_gaussian(slope),
    using=light_tail.at(c=g[t] - slope(x[t])),
)
no_overshoot = run.claim(
    "no_overshoot", given=[starts_at_b0, accumulates], show=forall(b[t] >= eta * lam, from_0), by=induction(t)
)
before, after = state(waiting[t - 1], x[t], b[t - 1]), state(waiting[t], x[t + 1], b[t])
cost = f(x[t + 1]) >= (waiting[t - 1] - waiting[t]) * f(delta)
transitions = run.claim(
    "transitions",
    given=[switch.show, one_pulse.show, no_overshoot.show, oracle, accumulates, descends],
    show=forall(all_of(implies(before, after), implies(before, cost)), every_t),
    using=next_state.at(
        w=waiting[t - 1], y=x[t], b_before=b[t - 1], c=xi[t], g_now=g[t], w_next=waiting[t], y_next=x[t + 1], b_now=b[t]
    ),
)
states = run.claim(
    "states",
    given=[transitions.show, starts_at_0, starts_at_b0, watch[0]],
    steps=[step(forall(before, every_t), by=induction(t))],
    show=forall(all_of(before, cost), every_t),
)
radius = run.claim(
    "pulse_radius",
    given=[a <= D * b0 / eta, switch.show, states.show],
    steps=[all_of(delta >= 0, delta <= D)],
    show=setting.bounded_iterates,
)
small_error = run.claim("small_error", given=[radius.show], show=forall(Abs(f(x[t])) <= f(D), every_t))
noise_ends = run.claim(
    "noise_ends",
    given=[switch.show, one_pulse.show, oracle],
    show=eventually(Eq(g[t], slope(x[t])), t),
    using=silent_in_the_end.at(u=waiting, v=lambda t: g[t] - slope(x[t])),
)
converges = run.claim(
    "pulse_run_converges",
    given=[noise_ends.show, no_overshoot.show, small_error.show, accumulates, descends],
    steps=[
        step(tends_to(x[t], t, 0), using=noise_stops.at(x=x, b=b, g=g)),
        step(tends_to(f(x[t]), t, 0), using=squares_vanish.at(u=x)),
    ],
    show=all_of(tends_to(x[t], t, 0), tends_to(E(f(x[t])), t, 0)),
)
waits_on = run.claim(
    "waits_on",
    given=[chances, switch.show, watch[1]],
    show=forall(Eq(E(waiting[t], given=past), (1 - p[t]) * waiting[t - 1]), every_t),
)
finite_wait = run.claim("waiting_is_integrable", given=[switch.show], show=forall(integrable(waiting[t]), from_0))
keeps_waiting = run.claim(
    "keeps_waiting",
    given=[switch.show, finite_wait.show, waits_on.show, watch[0]],
    show=all_of(Eq(E(waiting[0]), 1), forall(Eq(E(waiting[t]), (1 - p[t]) * E(waiting[t - 1])), every_t)),
)
expected_cost = run.claim(
    "expected_cost",
    given=[finite_wait.show, radius.show, forall(cost, every_t)],
    show=forall(E(f(x[t + 1])) >= (E(waiting[t - 1]) - E(waiting[t])) * f(delta), every_t),
)
parameters = [L > 0, D > 0, sigma > 0, *sizes, lam <= L, a <= sigma, a <= D * b0 / eta]
problem = appendix.extend(parameters, source="Theorem 3.1", example=pulse_run)
objective = problem.claim("quadratic_is_smooth_convex", show=setting.smooth_convex(f, slope))
guarantees = all_of(objective.show, unbiased.show, sub_gaussian.show, radius.show, converges.show)
pulse_process = problem.claim(
    "pulse_process",
    given=[chances],
    show=exists(
        almost_surely(all_of(noise, *watch, oracle, *algorithm, guarantees, keeps_waiting.show, expected_cost.show)),
        *sequences_of_run,
    ),
    using=[
        [objective, no_overshoot, switch, one_pulse, centred, adapted, unbiased, small_noise, sub_gaussian],
        [transitions, states, radius, small_error, noise_ends, converges],
        [waits_on, finite_wait, keeps_waiting, expected_cost],
    ],
)

# The pulses come at the active times of a schedule.
error = define("error", E(f(x[t])), t)
process = all_of(
    *pulse_equations(chance[t]),
    oracle,
    *algorithm,
    guarantees,
    forall(error[tau[n] + 1] >= f(delta) / (n * (n + 1)), every_n),
)
any_schedule = problem.claim(
    "pulses_on_any_schedule",
    given=[schedule, counter],
    show=exists(almost_surely(process), *sequences_of_run),
    using=[
        times.valid_chances,
        pulse_process.at(p=chance),
        times.after_active_times.at(u=lambda t: E(waiting[t]), v=error, c=f(delta)),
    ],
    by=choose(*reversed(sequences_of_run)),
    example=times.even_times.extend(values),
)


def some_run_has(*properties: Formula) -> Formula:
    return exists(almost_surely(all_of(schedule, counter, process, *properties)), *sequences_of_run, passed, tau)


as_constructed = choose(tau, passed, *reversed(sequences_of_run))
theorem_3_1 = problem.claim(
    "theorem_3_1",
    given=times.vanishing,
    show=some_run_has(times.outgrows_rate(error[tau[n] + 1], f(delta))),
    using=[times.sparse_schedule, times.counter_exists, any_schedule, times.no_rate.at(v=error, c=f(delta))],
    by=as_constructed,
    example=times.harmonic.extend(values),
)
theorem_3_1_explicit = problem.claim(
    "theorem_3_1_explicit",
    show=some_run_has(
        times.explicit, forall(error[tau[n] + 1] >= lam * delta**2 / (4 * log(log(tau[n])) ** 2), every_n)
    ),
    using=[
        [times.explicit_times, times.explicit_schedule, times.counter_exists],
        [any_schedule, times.log_log_error.at(v=error, c=f(delta))],
    ],
    by=as_constructed,
)
