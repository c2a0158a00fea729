"""Appendix D, for Theorem 3.10: the averaged iterate is no better than log(T)/sqrt(T) under bounded noise."""

from sympy import Sum, log

from proofcheck import Claim, integers, real

k = real("k")  # b0**2/G**2
t, T = integers("t T")

harmonic_accumulation = Claim(
    "harmonic_accumulation",
    given=[k >= 0, T >= 1],
    show=Sum((1 - t / T) ** 2 / (k + t), (t, 1, T - 1)) >= log((k + T) / (k + 1)) - 2,
    source="Appendix D, harmonic accumulation",
    origin="reconstructed",
    note="The left side is V/eta**2, where V bounds the variance of the noise in the averaged iterate.",
)
