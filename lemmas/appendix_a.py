"""Appendix A, for Theorem 3.1: the last iterate has no universal rate."""

from sympy import Abs, Eq, oo, sqrt

from proofcheck import Claim, define, forall, induction, integers, reals, sequences, step

eta, lam = reals("eta lam")
k, t = integers("k t")
x, b = sequences("x b")
y, y_next, c, b_now, b_max, q = reals("y y_next c b_now b_max q")

one_contraction = Claim(
    "one_contraction",
    given=[c > 0, c <= b_now, b_now <= b_max, Eq(y_next, y - c * y / b_now)],
    show=Abs(y_next) <= (1 - c / b_max) * Abs(y),
    source="Appendix A, one step after the pulse",
    origin="reconstructed",
)

geometric_decay = Claim(
    "geometric_decay",
    given=[q >= 0, k >= 0, forall(Abs(x[t + 1]) <= q * Abs(x[t]), (t, 1, oo))],
    show=Abs(x[k + 1]) <= Abs(x[1]) * q**k,
    by=induction(k),
    source="Appendix A, the steps after the pulse",
    origin="reconstructed",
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
