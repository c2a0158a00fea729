"""Smooth and convex functions."""

from sympy import Sum

from .. import (
    Claim,
    convex,
    function,
    grad,
    inner,
    integers,
    minimizer,
    norm,
    reals,
    smooth,
    strongly_convex,
    vector_sequence,
    vectors,
)

L, mu = reals("L mu")
f, (u, v, xs), x = function("f"), vectors("u v xs"), vector_sequence("x")
t, T = integers("t T")

descent_lemma = Claim(
    "descent_lemma", given=[smooth(f, L)], show=f(v) <= f(u) + inner(grad(f, u), v - u) + L * norm(v - u) ** 2 / 2
)
cocoercivity = Claim(
    "cocoercivity",
    given=[L > 0, convex(f), smooth(f, L)],
    show=norm(grad(f, u) - grad(f, v)) ** 2 <= L * inner(grad(f, u) - grad(f, v), u - v),
)
gradient_by_gap = Claim(
    "gradient_by_gap",
    given=[L > 0, smooth(f, L), minimizer(f, xs)],
    show=norm(grad(f, u)) ** 2 <= 2 * L * (f(u) - f(xs)),
)
polyak_lojasiewicz = Claim(
    "polyak_lojasiewicz", given=[mu > 0, strongly_convex(f, mu)], show=norm(grad(f, u)) ** 2 >= 2 * mu * (f(u) - f(v))
)
jensen_average = Claim(
    "jensen_average", given=[convex(f), T >= 1], show=f(Sum(x[t], (t, 1, T)) / T) <= Sum(f(x[t]), (t, 1, T)) / T
)
