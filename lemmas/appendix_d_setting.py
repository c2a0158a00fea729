"""The objects of Appendix D: its noise, weights, oracles and runs."""

from sympy import Abs, Max, Min, Rational, sqrt

import proofcheck as pc
from proofcheck import E, Eq, Setting, all_of, forall, measurable

from .setting import Formula, L, T, every_t, g, sgd, sigma, t, x, y

G, V, a, alpha, c, drift, k, x1 = pc.reals("G V a alpha c drift k x1")
n = pc.integer("n")
u, v, w, size = pc.sequences("u v w size")
X, Y, Z = pc.random_variables("X Y Z")
M, xi = pc.random_sequences("M xi")  # xi is the noise
past, present = pc.history[t - 1], pc.history[t]

martingales = Setting(source="Appendix D, moments of the martingale", origin="reconstructed")


def noise_moments(noise: Formula) -> Formula:
    mean, second, fourth = (E(noise**power, given=past) for power in (1, 2, 4))
    return all_of(Eq(mean, 0), second >= 3 * G**2 / 4, second <= G**2, fourth <= 4 * G**4 / 3)


def coin(magnitude: Formula, mean: Formula) -> Formula:
    chance = Rational(1, 2) if mean == 0 else (1 + mean / magnitude) / 2  # a fair coin may have magnitude 0
    return pc.piecewise((magnitude, pc.uniform[t] < chance), (-magnitude, True))


martingale_noise = forall(all_of(measurable(xi[t], present), noise_moments(xi[t])), every_t)
bounded_noise = forall(Abs(xi[t]) <= sigma, every_t)
fair_signs = forall(Eq(xi[t], coin(sigma, 0)), every_t)

oracles = Setting(source="Appendix D, the oracle", origin="reconstructed")

increments = [Eq(M[0], 0), forall(Eq(M[t], M[t - 1] - w[t] * xi[t]), every_t)]

averaging = Setting(source="Appendix D, the weights of the average", origin="reconstructed")

weight = pc.define("weight", (1 - t / T) * alpha / sqrt(k + t), t, alpha, k)
weighted = forall(Eq(w[t], weight(t, alpha, k)), every_t)

slope = pc.define("slope", Min(Max(L * y, 0), a), y)

noisy_slope = forall(Eq(g[t], slope(x[t]) + xi[t]), every_t)

noisy_descent = [sgd(x1, alpha / sqrt(k + t)), noisy_slope]


def tossed(magnitude: Formula) -> Formula:
    return forall(Eq(g[t], coin(magnitude, slope(x[t]))), every_t)


biased = [measurable(X, past), X >= 0, X <= G, Eq(Y, coin(G, X))]

noise_named = forall(Eq(xi[t], g[t] - slope(x[t])), every_t)

objective, xs, start, F = pc.function("f"), pc.vector("xs"), pc.vector("x1"), pc.filtration("F")
point, gradient = pc.random_vector_sequences("x g")

exact = pc.grad(objective, point[t])

convex_problem = Setting(
    [pc.convex(objective), pc.minimizer(objective, xs)], source="Appendix D, constant-step SGD", origin="reconstructed"
)
stochastic_descent = [
    [Eq(point[1], start), forall(Eq(point[t + 1], point[t] - alpha * gradient[t]), every_t)],
    forall(measurable(point[t], F[t - 1]), every_t),
    forall(Eq(E(gradient[t], given=F[t - 1]), exact), every_t),
    forall(E(pc.norm(gradient[t] - exact) ** 2, given=F[t - 1]) <= sigma**2, every_t),
]
