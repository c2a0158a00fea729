"""Inequalities between numbers and vectors."""

from sympy import Abs, Eq, log, sqrt

from .. import Claim, inner, integer, norm, reals, vectors

x, y, c, p, q, w = reals("x y c p q w")
u, v = vectors("u v")
n = integer("n")

young = Claim("young", given=[c > 0], show=Abs(x * y) <= c * x**2 / 2 + y**2 / (2 * c))
young_powers = Claim(
    "young_powers", given=[x >= 0, y >= 0, p > 1, Eq(q, p / (p - 1))], show=x * y <= x**p / p + y**q / q
)
young_vectors = Claim("young_vectors", given=[c > 0], show=inner(u, v) <= c * norm(u) ** 2 / 2 + norm(v) ** 2 / (2 * c))
relaxed_triangle = Claim(
    "relaxed_triangle", given=[c > 0], show=norm(u + v) ** 2 <= (1 + c) * norm(u) ** 2 + (1 + 1 / c) * norm(v) ** 2
)
cauchy_schwarz = Claim("cauchy_schwarz", show=Abs(inner(u, v)) <= norm(u) * norm(v))
am_gm = Claim("am_gm", given=[x >= 0, y >= 0], show=sqrt(x * y) <= (x + y) / 2)
am_gm_weighted = Claim(
    "am_gm_weighted", given=[x > 0, y > 0, w >= 0, w <= 1], show=x**w * y ** (1 - w) <= w * x + (1 - w) * y
)
bernoulli = Claim("bernoulli", given=[x >= -1, n >= 0], show=(1 + x) ** n >= 1 + n * x)
log_tangent = Claim("log_tangent", given=[x > 0, y > 0], show=log(y) <= log(x) + (y - x) / x)
