"""Sums and recurrences over a horizon T."""

from sympy import Eq, Sum, log, sqrt

from .. import Claim, all_of, define, forall, integers, reals, sequences

c, p, q, a0 = reals("c p q a0")
s, t, T = integers("s t T")
a, b = sequences("a b")
rounds = (t, 1, T)
prefix = define("prefix", Sum(a[s], (s, 1, t)), t)
accumulating = [T >= 0, a0 > 0, forall(a[t] >= 0, rounds)]

cauchy_schwarz_sums = Claim(
    "cauchy_schwarz_sums", show=Sum(a[t] * b[t], rounds) ** 2 <= Sum(a[t] ** 2, rounds) * Sum(b[t] ** 2, rounds)
)
abel_summation = Claim(
    "abel_summation",
    given=[T >= 1],
    show=Eq(Sum(a[t] * b[t], rounds), prefix[T] * b[T] - Sum(prefix[t] * (b[t + 1] - b[t]), (t, 1, T - 1))),
)
geometric_sum = Claim("geometric_sum", given=[T >= 0, q >= 0, q < 1], show=Sum(q**t, (t, 0, T)) <= 1 / (1 - q))
harmonic_bounds = Claim(
    "harmonic_bounds", given=[T >= 1], show=all_of(Sum(1 / t, rounds) >= log(T + 1), Sum(1 / t, rounds) <= 1 + log(T))
)
p_series = Claim("p_series", given=[T >= 1, p >= 0, p < 1], show=Sum(t**-p, rounds) <= T ** (1 - p) / (1 - p))
inverse_square_sum = Claim("inverse_square_sum", given=[T >= 1], show=Sum(1 / t**2, rounds) <= 2 - 1 / T)
adagrad_root_sum = Claim(
    "adagrad_root_sum",
    given=accumulating,
    show=Sum(a[t] / sqrt(a0 + prefix[t]), rounds) <= 2 * sqrt(a0 + prefix[T]) - 2 * sqrt(a0),
)
adagrad_log_sum = Claim(
    "adagrad_log_sum", given=accumulating, show=Sum(a[t] / (a0 + prefix[t]), rounds) <= log(1 + prefix[T] / a0)
)
linear_recurrence = Claim(
    "linear_recurrence",
    given=[T >= 0, q >= 0, forall(a[t] <= q * a[t - 1] + b[t], rounds)],
    show=a[T] <= q**T * a[0] + Sum(q ** (T - t) * b[t], rounds),
)
linear_recurrence_constant = Claim(
    "linear_recurrence_constant",
    given=[T >= 0, q >= 0, q < 1, c >= 0, forall(a[t] <= q * a[t - 1] + c, rounds)],
    show=a[T] <= q**T * a[0] + c / (1 - q),
)
