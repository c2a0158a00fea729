"""Runs that meet the givens of Appendix D, and the claims that they exist."""

from sympy import sqrt

import proofcheck as pc
from proofcheck import E, Eq, Example, all_of, forall, has_solution, induction, measurable, step

from .appendix_d_setting import (
    F,
    G,
    M,
    X,
    Y,
    Z,
    alpha,
    averaging,
    biased,
    bounded_noise,
    c,
    coin,
    convex_problem,
    fair_signs,
    gradient,
    increments,
    k,
    martingale_noise,
    martingales,
    noise_named,
    noisy_descent,
    noisy_slope,
    objective,
    oracles,
    past,
    point,
    size,
    start,
    stochastic_descent,
    tossed,
    w,
    weighted,
    x1,
    xi,
    xs,
)
from .setting import T, adagrad, b, b0, every_t, g, sgd, sigma, t, x

# Fair signs, with the values of SGD's lower bound, at a horizon that is long enough for it.
values = {"L": 1, "G": 1, "sigma": 1, "alpha": 1, "eta": 1, "k": 0, "x1": 1, "T": 64, "t": 2, "n": 2, "c": "1/2"}
values |= {"a": "5/192*sqrt(log(64)/128)", "w": {1: 1, 2: "1/2", "...": "constant"}}

signs_exist = oracles.claim("signs_exist", show=has_solution(fair_signs, xi))
signs = Example(values, using=signs_exist)
noise_of_signs = oracles.claim(
    "noise_of_signs",
    given=[sigma > 0, Eq(G, sigma), fair_signs],
    show=all_of(martingale_noise, bounded_noise),
    example=signs,
)

two_tosses = Example(
    {"probabilities": ["1/4"] * 4, "history": {1: [1, 1, 2, 2], "...": "constant"}, "t": 2, "G": 1, "V": 1, "c": 2}
    | {"X": [1, 1, -1, -1], "Z": [1, -1, 1, -1], "Y": [3, -1, 1, -3]}
)

martingales.claim("martingale_exists", show=has_solution(increments, M), example=signs)

weighted_signs = signs.extend()
averaging.claim("weights_exist", given=[k >= 0, T >= 2], show=has_solution(weighted, w), example=weighted_signs)
weights = averaging.extend([alpha > 0, k >= 0, T >= 2, weighted], example=weighted_signs)

weights.claim("descent_exists", show=has_solution(noisy_descent, x, g))

biased_coin = oracles.claim(
    "biased_coin",
    given=[G > 0],
    show=has_solution([biased, X <= G / 2, Eq(Z, Y - X)], Z, Y, X),
    by=pc.choose(G / 4, coin(G, G / 4), coin(G, G / 4) - G / 4),
    example=signs,
)

tosses_exist = oracles.claim(
    "tosses_exist",
    given=[b0 > 0, G > 0],
    show=has_solution([adagrad(x1), tossed(G), noise_named], x, b, g, xi),
    example=Example({"b0": 1, "G": 1}),
)
tosses = Example(
    values
    | {"b0": 1, "sigma": "3/2", "k": 1, "T": 256, "a": "5/192*sqrt(log(256)/512)", "size": {1: 1, "...": "constant"}},
    using=tosses_exist,
)
tossing = oracles.extend(example=tosses)
tossing.claim(
    "tosses_of_one_size",
    given=[G > 0, forall(Eq(size[t], G), every_t), tossed(G), noise_named],
    show=all_of(tossed(size[t]), noisy_slope),
)

sgd_run = signs.extend()
oracles.claim("sgd_run_exists", show=has_solution([sgd(x1, alpha / sqrt(t)), noisy_slope], x, g), example=sgd_run)

# Its example is a quadratic in the plane. The iterate is `share` of the way from the minimizer to the start.
share, way = pc.random_sequence("share"), start - xs
quadratic = Example(
    {"f": "norm(x)**2/2", "xs": [0, 0], "x1": [3, 4], "sigma": 5, "L": 1, "alpha": "1/4", "T": 3, "t": 2, "n": 2}
)
on_quadratic = convex_problem.extend(example=quadratic)
unit_curvature = [pc.smooth(objective, 1), pc.strongly_convex(objective, 1)]
linear_gradient = on_quadratic.claim(
    "linear_gradient",
    given=unit_curvature,
    show=Eq(pc.grad(objective, xs + c * way), c * way),
    steps=[pc.norm(pc.grad(objective, xs + c * way) - c * way) ** 2 <= 0],
)
shares = [Eq(share[1], 1), forall(Eq(share[t + 1], share[t] - alpha * (share[t] + coin(1, 0))), every_t)]
on_quadratic.claim("shares_exist", show=has_solution(shares, share))
shares_adapted = on_quadratic.claim(
    "shares_adapted", given=shares, show=forall(measurable(share[t], past), every_t), by=induction(t)
)
slope_on_way = on_quadratic.claim(
    "slope_on_the_way",
    given=unit_curvature,
    show=forall(Eq(pc.grad(objective, xs + share[t] * way), share[t] * way), every_t),
    using=linear_gradient.at(c=share[t]),
)
on_quadratic.claim(
    "noisy_descent_exists",
    given=[shares, shares_adapted.show, slope_on_way.show, Eq(pc.norm(way) ** 2, sigma**2)],
    steps=forall(Eq(E(coin(1, 0), given=past), 0), every_t),
    show=step(
        has_solution(stochastic_descent, gradient, point, F),
        by=pc.choose(pc.history, lambda s: xs + share[s] * way, lambda s: (share[s] + coin(1, 0).subs(t, s)) * way),
    ),
)
