"""Appendix A: the active times tau[1] < tau[2] < ... of the pulse oracle. Nothing here is random.

In the theorem, u[t] is the chance that no pulse has come by time t, and v[t] is the expected error.
"""

from sympy import Abs, Max, ceiling, exp, log, oo

from proofcheck import (
    Eq,
    Example,
    Setting,
    all_of,
    cases,
    choose,
    define,
    eventually,
    exists,
    forall,
    has_solution,
    implies,
    indicator,
    induction,
    integer_sequences,
    integers,
    reals,
    sequences,
    step,
    tends_to,
)

from .setting import Formula, T, every_t, t, y

c, M = reals("c M")
k, m, n = integers("k m n")
r, u, v = sequences("r u v")
tau, passed, N = integer_sequences("tau passed N")
from_0, every_n = (t, 0, oo), (n, 1, oo)
times = Setting(source="Appendix A, the active times", origin="reconstructed")

# passed[t] counts the active times up to t. So the chance of a pulse is 1/(n + 1) at tau[n], and 0 at other times.
schedule = all_of(tau[1] >= 1, forall(tau[n + 1] > tau[n], every_n))
counter = all_of(
    Eq(passed[0], 0),
    forall(Eq(passed[t], passed[t - 1] + indicator(tau[passed[t - 1] + 1] <= t)), every_t),
)
chance = define("chance", (passed[t] - passed[t - 1]) / (passed[t] + 1), t)
natural = forall(passed[t] >= 0, from_0)


def counts(number: Formula, time: Formula) -> Formula:
    return all_of(number >= 0, time < tau[number + 1], implies(number >= 1, tau[number] <= time))


even_times = Example({"tau": {1: 2, 2: 4, 3: 6, "...": "recurrence"}, "k": 1, "m": 2, "n": 2, "t": 3, "c": 1})
counted = times.extend(example=even_times)

counted.claim("evenly_spaced", given=[tau[1] >= 1, forall(Eq(tau[n + 1], tau[n] + 2), every_n)], show=schedule)
counter_exists = counted.claim("counter_exists", show=exists(counter, passed))
valid_chances = counted.claim(
    "valid_chances",
    given=[counter],
    steps=[step(natural, by=induction(t)), forall(passed[t] >= passed[t - 1], every_t)],
    show=all_of(natural, forall(all_of(chance[t] >= 0, chance[t] <= 1), every_t)),
)
in_order = counted.claim(
    "times_in_order", given=[schedule, m >= 1], show=forall(tau[n] >= tau[m] + n - m, (n, m, oo)), by=induction(n)
)
one_count = counted.claim(
    "one_count",
    given=[schedule, Eq(m, k + indicator(tau[k + 1] <= t))],
    steps=[implies(Eq(m, j), all_of(Eq(tau[m], tau[j]), Eq(tau[m + 1], tau[j + 1]))) for j in (k, k + 1)],
    show=implies(counts(k, t - 1), counts(m, t)),
    by=cases(tau[k + 1] <= t),
    example=even_times.extend({"t": 4}),
)
each_count = counted.claim(
    "each_count",
    given=[schedule, counter],
    show=forall(implies(counts(passed[t - 1], t - 1), counts(passed[t], t)), every_t),
    using=one_count.at(k=passed[t - 1], m=passed[t], t=t),
)
counting = counted.claim(
    "counting",
    given=[tau[1] >= 1, Eq(passed[0], 0), each_count.show],
    show=forall(counts(passed[t], t), from_0),
    by=induction(t),
)
reached = counted.claim(
    "count_reached",
    given=[schedule, n >= 1, counts(k, t)],
    steps=[
        step(implies(k >= n, tau[n] <= tau[k]), using=in_order.at(m=n)),
        step(implies(k < n, tau[k + 1] <= tau[n]), using=in_order.at(m=k + 1)),
    ],
    show=all_of(implies(k >= n, tau[n] <= t), implies(k < n, t < tau[n])),
)
count_at = counted.claim(
    "count_at_active_time",
    given=[schedule, counting.show, n >= 1],
    steps=[
        step(tau[n] >= n, using=in_order.at(m=1)),
        step(passed[tau[n]] >= n, using=reached.at(n=n, k=passed[tau[n]], t=tau[n])),
        step(passed[tau[n]] <= n, using=reached.at(n=n + 1, k=passed[tau[n]], t=tau[n])),
        step(passed[tau[n] - 1] < n, using=reached.at(n=n, k=passed[tau[n] - 1], t=tau[n] - 1)),
    ],
    show=all_of(tau[n] >= n, Eq(passed[tau[n]], n), passed[tau[n] - 1] < n),
)

survives = [Eq(u[0], 1), forall(Eq(u[t], (1 - chance[t]) * u[t - 1]), every_t)]
costs = forall(v[t + 1] >= (u[t - 1] - u[t]) * c, every_t)
counted.claim("survival_exists", given=[natural], show=has_solution(survives, u))
counted.claim("costs_exist", show=has_solution(costs, v), by=choose(lambda t: (u[t - 2] - u[t - 1]) * c))
survival = counted.claim(
    "chance_of_no_pulse",
    given=[Eq(passed[0], 0), natural, survives],
    show=forall(Eq(u[t], 1 / (passed[t] + 1)), from_0),
    by=induction(t),
)
first_pulse = counted.claim(
    "chance_of_first_pulse",
    given=[natural, survival.show, n >= 1, count_at.show],
    steps=[u[tau[n] - 1] >= 1 / n, Eq(u[tau[n]], 1 / (n + 1))],
    show=u[tau[n] - 1] - u[tau[n]] >= 1 / (n * (n + 1)),
)
cost_at = counted.claim(
    "cost_at_active_time",
    given=[c >= 0, costs, n >= 1, tau[n] >= n, first_pulse.show],
    steps=[v[tau[n] + 1] >= (u[tau[n] - 1] - u[tau[n]]) * c],
    show=v[tau[n] + 1] >= c / (n * (n + 1)),
)
after_active_times = counted.claim(
    "error_after_active_times",
    given=[schedule, counter, c >= 0, survives, costs, n >= 1],
    show=all_of(tau[n] >= 1, cost_at.show),
    using=[valid_chances, survival, each_count, counting, count_at, first_pulse, cost_at],
)

# A schedule so sparse that a given rate r has become small at each active time.
vanishing = [forall(r[T] > 0, (T, 1, oo)), tends_to(r[T], T, 0)]
small = 1 / (n**2 * (n + 1))
late = forall(r[T] <= small, (T, N[n], oo), every_n)
recurrence = all_of(Eq(tau[0], 0), forall(Eq(tau[n], Max(tau[n - 1] + 1, N[n])), every_n))
beyond = forall(all_of(tau[n] >= 1, tau[n] >= N[n]), every_n)
small_after = all_of(r[tau[n] + 1] > 0, r[tau[n] + 1] <= small)
sparse = forall(small_after, every_n)
slow = forall(v[tau[n] + 1] >= c / (n * (n + 1)), every_n)


def outgrows_rate(error: Formula, constant: Formula) -> Formula:
    """Along the times tau[n] + 1, error/r is at least n*constant, and passes every bound M."""
    ratio = error / r[tau[n] + 1]
    return all_of(forall(ratio >= n * constant, every_n), forall(eventually(ratio >= M, n), M))


harmonic = Example({"c": 1, "n": 2})
rated = times.extend(example=harmonic)

rated.claim(
    "harmonic_rate",
    show=has_solution([vanishing, tends_to(u[t], t, 0)], r, u),
    by=choose(lambda t: 1 / t, lambda t: 1 / t),
)
within_a_margin = rated.claim(
    "within_a_margin", given=[tends_to(u[t], t, 0), c > 0], show=exists(forall(Abs(u[t]) <= c, (t, n, oo)), n)
)
thresholds = rated.claim(
    "thresholds",
    given=vanishing,
    steps=[step(forall(eventually(r[T] <= small, T), every_n), using=within_a_margin.at(u=r, c=small))],
    show=exists(late, N),
)
increases = times.claim(
    "times_increase",
    given=[recurrence],
    steps=[
        forall(all_of(tau[n] > tau[n - 1], tau[n] >= N[n]), every_n),
        step(forall(tau[n] >= n, (n, 0, oo)), by=induction(n)),
    ],
    show=all_of(schedule, beyond),
    example=Example({"N": {1: 3}, "tau": {0: 0, 1: 3, 2: 4, "...": "recurrence"}}),
)
schedule_beyond = rated.claim(
    "schedule_beyond", show=exists(all_of(recurrence, schedule, beyond), tau), using=increases
)
is_sparse = rated.claim(
    "rate_is_small",
    given=[vanishing[0], late, beyond, n >= 1],
    steps=[forall(r[T] <= small, (T, N[n], oo))],
    show=small_after,
)
sparse_schedule = rated.claim(
    "sparse_schedule",
    given=vanishing,
    show=exists(all_of(schedule, sparse), tau),
    using=[thresholds, schedule_beyond, is_sparse],
    by=choose(tau),
)
rated.claim("linear_growth", show=has_solution(forall(u[n] >= n * c, every_n), u), by=choose(lambda n: n * c))
unbounded = rated.claim(
    "grows_without_bound",
    given=[c > 0, forall(u[n] >= n * c, every_n)],
    show=forall(eventually(u[n] >= M, n), M),
    by=choose(1 + ceiling(Abs(M) / c)),
)
constant_error = rated.claim("constant_error", given=[c >= 0], show=has_solution(slow, v), by=choose(lambda t: c))
no_rate = rated.claim(
    "error_outgrows_rate",
    given=[c > 0, sparse, slow],
    steps=[forall(v[tau[n] + 1] / r[tau[n] + 1] >= n * c, every_n)],
    show=step(outgrows_rate(v[tau[n] + 1], c), using=unbounded.at(u=lambda n: v[tau[n] + 1] / r[tau[n] + 1])),
)

# The explicit schedule.
explicit = forall(Eq(tau[n], ceiling(exp(exp(n)))), every_n)
explicit_times = times.claim("explicit_times", show=exists(explicit, tau))
on_explicit_times = Example({"c": 1}, using=[explicit_times, constant_error])
doubly_exponential = times.claim(
    "doubly_exponential",
    given=[n >= 1],
    steps=[exp(n + 1) >= exp(n) + 1],
    show=all_of(exp(exp(n)) >= 1, exp(exp(n + 1)) >= exp(exp(n)) + 1),
)
ceilings = [forall(Eq(tau[n], ceiling(u[n])), every_n), forall(all_of(u[n] >= 1, u[n + 1] >= u[n] + 1), every_n)]
some_ceilings = times.claim(
    "some_ceilings",
    show=has_solution(ceilings, tau, u),
    by=choose(lambda n: 3 * n / 2, lambda n: ceiling(3 * n / 2)),
)
rounded_up = times.claim("rounded_up", given=ceilings, show=schedule, example=Example(using=some_ceilings))
explicit_schedule = times.claim(
    "explicit_schedule",
    given=[explicit],
    show=schedule,
    using=[doubly_exponential, rounded_up.at(u=lambda n: exp(exp(n)))],
    example=on_explicit_times,
)
log_log = times.claim(
    "log_log",
    given=[n >= 1, c >= 0, y >= exp(exp(n))],
    steps=[log(log(y)) >= n],
    show=c / (n * (n + 1)) >= c / (2 * log(log(y)) ** 2),
)
log_log_error = times.claim(
    "log_log_error",
    given=[c >= 0, explicit, slow],
    show=forall(v[tau[n] + 1] >= c / (2 * log(log(tau[n])) ** 2), every_n),
    using=log_log.at(n=n, y=tau[n]),
    example=on_explicit_times,
)
