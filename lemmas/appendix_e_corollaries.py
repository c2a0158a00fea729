"""Appendix E.4: Theorem 3.14 under particular noise, and the remarks of Section 2 that connect the noise models."""

from sympy import Sum, exp, oo, sqrt

import proofcheck as pc
from proofcheck import E, Eq, P, Setting, all_of, forall, grad, norm, step

from . import appendix_e as e
from .appendix_e import C, D, F, Gamma, K, L, Lambda, Q, T, b0, d, error, eta, every_t, f, g, i, rate, start, t, x
from .quadratic_run import coordinate_run, norm_run

sigma, delta, level = pc.reals("sigma delta a")
X = pc.random_variable("X")

noise = pc.define("xi", g[t] - grad(f, x[t]), t)
bounded_variance = forall(E(norm(noise[t])**2, given=F[t - 1]) <= sigma**2, every_t)
section_2 = Setting([sigma > 0], source="Section 2", origin="stated", example=norm_run)
sub_gaussian_has_variance = section_2.claim(
    "sub_gaussian_has_variance", given=[forall(E(exp(norm(noise[t])**2/sigma**2), given=F[t - 1]) <= exp(1), every_t)],
    show=bounded_variance)
variance_is_abc = section_2.claim(
    "variance_is_abc",
    given=[bounded_variance, forall(pc.measurable(x[t], F[t - 1]), every_t),
           forall(Eq(E(g[t], given=F[t - 1]), grad(f, x[t])), every_t)],
    show=forall(E(norm(g[t])**2, given=F[t - 1]) <= norm(grad(f, x[t]))**2 + sigma**2, every_t))

u, b = pc.vector("u"), pc.random_sequence("b_norm")
one_square = pc.Claim(
    "one_square", given=[Eq(d, 1)], steps=[Eq(pc.inner(u, u), Sum(u[i]*u[i], e.coordinates))],
    show=Eq(norm(u)**2, u[1]**2), source="Section 2", origin="reconstructed")
methods_coincide = Setting([Eq(d, 1)], source="Section 2", origin="stated").claim(
    "methods_coincide", note="The two updates divide by these accumulators, and are otherwise the same.",
    given=[Eq(b[0], e.bs[0][1]), forall(Eq(b[t], sqrt(b[t - 1]**2 + norm(g[t])**2)), every_t),
           forall(Eq(e.bs[t][i], sqrt(e.bs[t - 1][i]**2 + g[t][i]**2)), every_t, e.coordinates)],
    steps=[step(forall(Eq(norm(g[t])**2, g[t][1]**2), every_t), using=one_square.at(u=g[t])),
           forall(Eq(e.bs[t][1], sqrt(e.bs[t - 1][1]**2 + norm(g[t])**2)), every_t)],
    show=forall(Eq(b[t], e.bs[t][1]), (t, 0, oo)), by=pc.induction(t))

e4 = Setting(source="Appendix E.4", origin="reconstructed")
best_step_size = e4.claim(
    "best_step_size", given=[D > 0, eta > 0],
    show=all_of(Gamma >= sqrt(2)*D, pc.implies(Eq(eta, D/sqrt(2)), Eq(Gamma, sqrt(2)*D))))
noise_term = e4.claim("noise_term", given=[sigma > 0, T >= 1], show=Eq(K*sqrt(sigma**2/T), K*sigma/sqrt(T)))
markov = e4.claim("markov", given=[X >= 0, level > 0, delta > 0, E(X) <= level], show=P(X > level/delta) <= delta)

for name, update, theorem, factor, first, run in (
    ("norm", e.adagrad_norm, e.theorem_3_14_norm, Gamma, b0, norm_run),
    ("coordinate", e.adagrad, e.theorem_3_14_coordinate, Lambda, norm(start), coordinate_run),
):
    running = {"given": update, "source": "Appendix E.4", "example": run}
    e.abc.extend([Eq(C, 0)]).claim(
        f"no_residual_noise_{name}", show=E(error) <= (factor**2*Q + factor*first)/T, using=theorem.at(C=0),
        note="The summary states this form, but does not define its constants.",
        **running | {"example": run.extend({"B": 7, "C": 0})})
    e.problem.extend([sigma > 0, bounded_variance]).claim(
        f"bounded_variance_{name}", show=E(error) <= (2*L*factor**2 + factor*first)/T + factor*sigma/sqrt(T),
        using=[variance_is_abc, theorem.at(A=0, B=1, C=sigma**2, convention=1), noise_term.at(K=factor)], **running)
    e.abc.extend([delta > 0]).claim(
        f"confidence_{name}", steps=[first > 0, rate(factor, first) > 0], **running,
        show=step(P(error > rate(factor, first)/delta) <= delta,
                  using=[theorem, e.averaging, markov.at(X=error, a=rate(factor, first))]))
