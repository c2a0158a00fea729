"""A sharper form of (3.11), which is ours and not the paper's. Under bounded variance its leading term is a quarter.

It keeps the -eta*b0 of the regret bound, and the gradient term that smoothness adds to the convexity inequality.
"""

from sympy import Max, Sum, sqrt

import proofcheck as pc
from proofcheck import E, Eq, Setting, all_of, at_most, define, equals, grad, inner, norm, step

from . import appendix_e as e
from .appendix_e import (
    A,
    B,
    C,
    Delta,
    F,
    Gamma,
    L,
    Q,
    S,
    T,
    b0,
    convention,
    energy,
    eta,
    f,
    g,
    regret,
    rounds,
    t,
    x,
    xs,
)

ours = {"source": "Beyond the paper: a sharper Theorem 3.14", "origin": "reconstructed"}
abc = e.abc.extend(**ours)
steepness = define("h", norm(grad(f, x[t])) ** 2 / (2 * L), t)
H = define("H", Sum(E(steepness[t]), rounds))
# Q/4 if A is 0, and otherwise the larger of A and Q/2.
Q_sharp = define("Q_sharp", pc.piecewise((L * B / 2, Eq(convention * A, 0)), (Max(convention * A, Q / 2), True)))

one_round = abc.claim(
    "sharper_round",
    given=[t >= 1],
    steps=[
        steepness[t] <= Delta[t],
        all_of(E(steepness[t]) >= 0, E(steepness[t]) <= E(Delta[t])),
        Delta[t] + steepness[t] <= inner(grad(f, x[t]), x[t] - xs),
        E(Delta[t]) + E(steepness[t]) <= E(inner(grad(f, x[t]), x[t] - xs)),
        Eq(E(inner(grad(f, x[t]), x[t] - xs)), E(inner(g[t], x[t] - xs))),
        E(norm(g[t]) ** 2, given=F[t - 1]) <= convention * A * Delta[t] + 2 * L * B * steepness[t] + C,
        E(norm(g[t]) ** 2) <= convention * A * E(Delta[t]) + 2 * L * B * E(steepness[t]) + C,
    ],
    show=all_of(
        E(steepness[t]) >= 0,
        E(steepness[t]) <= E(Delta[t]),
        E(Delta[t]) + E(steepness[t]) <= E(inner(g[t], x[t] - xs)),
        E(norm(g[t]) ** 2) <= convention * A * E(Delta[t]) + 2 * L * B * E(steepness[t]) + C,
    ),
    using=e.second_moment,
)
gaps_below_regret = abc.derive(
    "sharper_gaps", S + H, at_most(Sum(E(inner(g[t], x[t] - xs)), rounds)), equals(E(regret)), using=one_round
)
expected_energy = abc.derive(
    "sharper_energy",
    E(energy),
    equals(Sum(E(norm(g[t]) ** 2), rounds)),
    at_most(Sum(convention * A * E(Delta[t]) + 2 * L * B * E(steepness[t]) + C, rounds)),
    equals(convention * A * S + 2 * L * B * H + C * T),
    using=one_round,
)
steepness_below_gaps = abc.claim("steepness_below_gaps", show=all_of(H >= 0, H <= S), using=one_round)

s, h, a, c, K, q, r, shift = pc.reals("S H a c K q r shift")
numbers = Setting([K > 0, r >= 0, shift >= 0, h >= 0, h <= s, a >= 0, c >= 0], **ours)
self_bounding = numbers.extend([s + h + shift <= K * sqrt(r + a * s + c * h)])
any_noise = self_bounding.claim(
    "sharper_self_bounding",
    given=[q >= a, q >= (a + c) / 2],
    steps=[a * s + c * h <= q * (s + h + shift), s + h + shift <= K * sqrt(r + q * (s + h + shift))],
    show=s <= K**2 * q + K * sqrt(r) - shift,
)
no_gap_noise = numbers.claim(
    "sharper_self_bounding_without_gap_noise",
    given=[s + h + shift <= K * sqrt(r + c * h)],
    steps=[sqrt(r + c * h) <= sqrt(r) + sqrt(c * h), K * sqrt(c * h) <= h + K**2 * c / 4],
    show=s <= K**2 * c / 4 + K * sqrt(r) - shift,
)
quarter = pc.piecewise((c / 4, Eq(a, 0)), (Max(a, (a + c) / 2), True))
either_noise = self_bounding.claim(
    "sharper_self_bounding_by_cases",
    steps=[
        step(pc.implies(Eq(a, 0), s + h + shift <= K * sqrt(r + c * h))),
        step(s <= K**2 * Max(a, (a + c) / 2) + K * sqrt(r) - shift, using=any_noise.at(q=Max(a, (a + c) / 2))),
        step(pc.implies(Eq(a, 0), s <= K**2 * c / 4 + K * sqrt(r) - shift), using=no_gap_noise),
    ],
    show=s <= K**2 * quarter + K * sqrt(r) - shift,
)

per_round = pc.Claim(
    "per_round", given=[T >= 1, s <= q], show=s / T <= q / T, source=ours["source"], origin="reconstructed"
)

sharp = Gamma**2 * Q_sharp + Gamma * sqrt(b0**2 + C * T) - eta * b0
moments = [expected_energy, e.second_moment]
theorem_3_14_sharpened = abc.claim(
    "theorem_3_14_sharpened",
    given=e.adagrad_norm,
    steps=[
        *pc.chain(
            S + H + eta * b0,
            at_most(E(regret) + eta * b0, using=gaps_below_regret),
            at_most(Gamma * E(sqrt(b0**2 + energy)), using=[e.norm_regret, moments]),
            at_most(Gamma * sqrt(b0**2 + E(energy)), using=moments),
            at_most(Gamma * sqrt(b0**2 + C * T + convention * A * S + 2 * L * B * H), using=moments),
        ),
        step(
            S <= sharp,
            using=[
                steepness_below_gaps,
                either_noise.at(S=S, H=H, a=convention * A, c=2 * L * B, K=Gamma, r=b0**2 + C * T, shift=eta * b0),
            ],
        ),
        step(S / T <= sharp / T, using=per_round.at(S=S, q=sharp)),
    ],
    show=step(E(e.error) <= sharp / T, using=e.averaging),
)
