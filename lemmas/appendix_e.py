"""Appendix E, for Theorem 3.14: upper bounds for AdaGrad-Norm and AdaGrad under ABC noise."""

from sympy import Eq, sqrt

from proofcheck import Claim, all_of, define, inner, integers, norm, reals, vectors

A, B, C, L, D, eta, b, b0, beta0 = reals("A B C L D eta b b0 beta0")
S, Gamma, Q = reals("S Gamma Q")  # S is the expected total gap, Sum(E(f(x[t]) - f(xs)), (t, 1, T))
T, d = integers("T d")
x, x_next, xs, g = vectors("x x_next xs g")

regret_identity = Claim(
    "regret_identity",
    given=[eta > 0, b > 0, Eq(x_next, x - eta * g / b)],
    show=Eq(
        inner(g, x - xs),
        b * (norm(x - xs) ** 2 - norm(x_next - xs) ** 2) / (2 * eta) + eta * norm(g) ** 2 / (2 * b),
    ),
    source="Appendix E.2, regret identity",
    origin="reconstructed",
)

self_bounding_quadratic = Claim(
    "self_bounding_quadratic",
    given=[S >= 0, Gamma > 0, Q >= 0, C >= 0, b0 > 0, T >= 1, Gamma * sqrt(b0**2 + Q * S + C * T) >= S],
    show=Gamma**2 * Q + Gamma * b0 + Gamma * sqrt(C * T) >= S,
    source="Appendix E.2, self-bounding quadratic",
    origin="reconstructed",
)

self_bounding_rate = Claim(
    "self_bounding_rate",
    given=self_bounding_quadratic.given,
    show=(Gamma**2 * Q + Gamma * b0) / T + Gamma * sqrt(C / T) >= S / T,
    using=self_bounding_quadratic.at(S=S, Gamma=Gamma, Q=Q, C=C, b0=b0, T=T),
    source="Appendix E.2, the self-bounding quadratic divided by T",
    origin="reconstructed",
)

Q = define("Q", A + 2 * L * B)
Gamma = define("Gamma", D**2 / (2 * eta) + eta)
Lambda = define("Lambda", sqrt(d) * Gamma)

S_norm, S_coordinate = reals("S_norm S_coordinate")  # S for AdaGrad-Norm and for AdaGrad

theorem_3_14_constants = Claim(
    "theorem_3_14_constants",
    given=[
        [A >= 0, B >= 0, C >= 0, L > 0, D > 0, eta > 0, b0 > 0, beta0 > 0, T >= 1, d >= 1],
        [S_norm >= 0, S_norm <= Gamma * sqrt(b0**2 + Q * S_norm + C * T)],
        [S_coordinate >= 0, S_coordinate <= Lambda * sqrt(beta0**2 + Q * S_coordinate + C * T)],
    ],
    show=all_of(
        S_norm / T <= (Gamma**2 * Q + Gamma * b0) / T + Gamma * sqrt(C / T),  # (3.11)
        S_coordinate / T <= (Lambda**2 * Q + Lambda * beta0) / T + Lambda * sqrt(C / T),  # (3.12)
    ),
    using=[
        self_bounding_rate.at(S=S_norm, Gamma=Gamma, Q=Q, C=C, b0=b0, T=T),
        self_bounding_rate.at(S=S_coordinate, Gamma=Lambda, Q=Q, C=C, b0=beta0, T=T),
    ],
    source="Appendix E.2 and E.3, from the self-bounding inequality to (3.11) and (3.12)",
    origin="reconstructed",
    note="The summary states both bounds at C = 0. For the convention with 2*A in the ABC inequality, read 2*A for A.",
)
