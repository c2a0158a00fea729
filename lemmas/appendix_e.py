"""Appendix E, Theorem 3.14: upper bounds for AdaGrad-Norm and AdaGrad under ABC noise and bounded iterates."""

from sympy import Expr, Sum, oo, sqrt

import proofcheck as pc
from proofcheck import E, Eq, Setting, all_of, at_most, chain, define, equals, forall, grad, inner, norm, step

from .quadratic_run import coordinate_run, norm_run

A, B, C, L, D, eta, b0, beta0, K, beta = pc.reals("A B C L D eta b0 beta0 K beta")
convention = pc.real("convention")  # 1 if ABC is written with A*Delta, 2 if with 2*A*Delta
T, t, i, n = pc.integers("T t i n")
f, xs, F, d = pc.function("f"), pc.vector("xs"), pc.filtration("F"), pc.dimension
x, g = pc.random_vector_sequences("x g")
every_t, rounds, coordinates = (t, 1, oo), (t, 1, T), (i, 1, d)

Q = define("Q", convention * A + 2 * L * B)
Gamma = define("Gamma", D**2 / (2 * eta) + eta)
Lambda = define("Lambda", sqrt(d) * Gamma)
Delta = define("Delta", f(x[t]) - f(xs), t)
S = define("S", Sum(E(Delta[t]), rounds))
regret = define("regret", Sum(inner(g[t], x[t] - xs), rounds))
energy = define("energy", Sum(norm(g[t]) ** 2, rounds))
error = define("error", f(Sum(x[t], rounds) / T) - f(xs))


def rate(K: Expr, beta: Expr, Q: Expr = Q, C: Expr = C) -> Expr:
    """(3.11) for Gamma and b0, and (3.12) for Lambda and beta0."""
    return (K**2 * Q + K * beta) / T + K * sqrt(C / T)


problem = Setting([
    pc.convex(f), pc.smooth(f, L), pc.minimizer(f, xs), L > 0, D > 0, T >= 1,
    forall(pc.measurable(x[t], F[t - 1]), every_t),
    forall(Eq(E(g[t], given=F[t - 1]), grad(f, x[t])), every_t),
    forall(norm(x[t] - xs) <= D, every_t),
], origin="reconstructed", example=norm_run)
abc = problem.extend([
    A >= 0, B >= 0, C >= 0, pc.any_of(Eq(convention, 1), Eq(convention, 2)),
    forall(E(norm(g[t])**2, given=F[t - 1]) <= convention*A*Delta[t] + B*norm(grad(f, x[t]))**2 + C, every_t),
])

# E.1. Each claim also proves that its expectations are finite.
e1 = abc.extend(source="Appendix E.1")
z, z_next, h = pc.vectors("x x_next g")
gap_bounds_noise = pc.Claim(
    "gap_bounds_noise", show=convention*A*(f(z) - f(xs)) + B*norm(grad(f, z))**2 <= Q*(f(z) - f(xs)),
    given=[pc.smooth(f, L), pc.minimizer(f, xs), L > 0, B >= 0], source="Appendix E.1", origin="reconstructed")
second_moment = e1.derive(
    "second_moment", E(norm(g[t])**2),
    step(E(norm(g[t])**2, given=F[t - 1]) <= Q*Delta[t] + C, using=gap_bounds_noise.at(x=x[t])),
    at_most(Q*E(Delta[t]) + C), given=[t >= 1])
expected_energy = e1.derive(
    "expected_energy", E(energy), equals(Sum(E(norm(g[t])**2), rounds)), at_most(Sum(Q*E(Delta[t]) + C, rounds)),
    equals(Q*S + C*T), using=second_moment)
noise_cancels = e1.derive(
    "noise_cancels", E(Delta[t]),
    at_most(E(inner(grad(f, x[t]), x[t] - xs))),
    equals(E(inner(g[t], x[t] - xs)), using=second_moment), given=[t >= 1])
gap_below_regret = e1.derive(
    "gap_below_regret", S,
    at_most(Sum(E(inner(g[t], x[t] - xs)), rounds), using=noise_cancels), equals(E(regret), using=second_moment))
averaging = problem.claim(
    "averaging", steps=[S >= 0, error <= Sum(Delta[t], rounds)/T], show=all_of(S >= 0, error >= 0, E(error) <= S/T),
    source="Appendix E.2, convexity")

# E.2, first on numbers and vectors.
e2 = Setting(source="Appendix E.2", origin="reconstructed")
c, S_, Gamma_, Q_ = pc.reals("b S Gamma Q")  # any numbers, under the names of those that they will stand for
regret_identity = e2.claim(
    "regret_identity", given=[eta > 0, c > 0, Eq(z_next, z - eta*h/c)],
    show=Eq(inner(h, z - xs), c*(norm(z - xs)**2 - norm(z_next - xs)**2)/(2*eta) + eta*norm(h)**2/(2*c)))
self_bounding_quadratic = e2.claim(
    "self_bounding_quadratic", show=S_ <= Gamma_**2*Q_ + Gamma_*b0 + Gamma_*sqrt(C*T),
    given=[S_ >= 0, Gamma_ > 0, Q_ >= 0, C >= 0, b0 > 0, T >= 1, S_ <= Gamma_*sqrt(b0**2 + Q_*S_ + C*T)])
self_bounding_rate = e2.claim(
    "self_bounding_rate", given=self_bounding_quadratic.given, show=S_/T <= rate(Gamma_, b0, Q_),
    steps=[step(self_bounding_quadratic.show, using=self_bounding_quadratic), Eq(sqrt(C*T)/T, sqrt(C/T))])

a, q, r = pc.sequences("b q r")  # an accumulator, squared gradients and squared distances
scalar_regret = e2.derive(
    "scalar_regret", Sum(a[t]*(r[t] - r[t + 1])/(2*eta) + eta*q[t]/(2*a[t]), rounds),
    step(Sum(a[t]*(r[t] - r[t + 1]), rounds) <= D**2*a[T]),
    step(Sum(q[t]/a[t], rounds) <= 2*(a[T] - a[0])),
    at_most(Gamma*a[T] - eta*a[0]),
    step(Eq(a[T]**2, a[0]**2 + Sum(q[t], rounds))),
    equals(Gamma*sqrt(a[0]**2 + Sum(q[t], rounds)) - eta*a[0]),
    given=[eta > 0, T >= 1, a[0] > 0, forall(all_of(r[t] >= 0, r[t] <= D**2), every_t),
           forall(all_of(q[t] >= 0, Eq(a[t], sqrt(a[t - 1]**2 + q[t]))), every_t)])

regret_to_rate = abc.claim(  # expectations are taken only now, since the accumulator depends on the gradient
    "regret_to_rate", given=[K > 0, beta > 0, regret <= K*sqrt(beta**2 + energy)], source="Appendix E.2",
    steps=chain(S, at_most(E(regret), using=gap_below_regret),
                at_most(K*E(sqrt(beta**2 + energy)), using=expected_energy),
                at_most(K*sqrt(beta**2 + E(energy)), using=expected_energy),
                at_most(K*sqrt(beta**2 + Q*S + C*T), using=expected_energy)),
    show=step(E(error) <= rate(K, beta), using=[averaging, self_bounding_rate.at(S=S, Gamma=K, Q=Q, b0=beta)]))

b = pc.random_sequence("b")
adagrad_norm = [
    eta > 0, b0 > 0, Eq(b[0], b0),
    forall(Eq(b[t], sqrt(b[t - 1]**2 + norm(g[t])**2)), every_t),
    forall(Eq(x[t + 1], x[t] - eta*g[t]/b[t]), every_t),
]
distance = define("r", norm(x[t] - xs)**2, t)
norm_regret = problem.derive(
    "norm_regret", regret,
    equals(Sum(b[t]*(distance[t] - distance[t + 1])/(2*eta) + eta*norm(g[t])**2/(2*b[t]), rounds)),
    at_most(Gamma*sqrt(b0**2 + energy) - eta*b0, using=scalar_regret.at(b=b, r=distance, q=lambda t: norm(g[t])**2)),
    given=adagrad_norm, source="Appendix E.2")
theorem_3_14_norm = abc.claim(
    "theorem_3_14_norm", given=adagrad_norm, show=E(error) <= rate(Gamma, b0),
    using=[norm_regret, regret_to_rate.at(K=Gamma, beta=b0)], source="Theorem 3.14, (3.11)")

# E.3. The accumulators form a vector, and beta0 is the norm of their starting values.
e3 = Setting([T >= 1], source="Appendix E.3", origin="reconstructed")
(u, v), bs, start = pc.vector_sequences("u v"), pc.random_vector_sequence("b"), pc.vector("b0")
adagrad = [
    eta > 0, forall(all_of(start[i] > 0, Eq(bs[0][i], start[i])), coordinates),
    forall(Eq(bs[t][i], sqrt(bs[t - 1][i]**2 + g[t][i]**2)), every_t, coordinates),
    forall(Eq(x[t + 1][i], x[t][i] - eta*g[t][i]/bs[t][i]), every_t, coordinates),
]
by_coordinates = e3.derive(
    "by_coordinates", Sum(inner(u[t], v[t]), rounds),
    step(forall(Eq(inner(u[t], v[t]), Sum(u[t][i]*v[t][i], coordinates)), rounds)),
    equals(Sum(u[t][i]*v[t][i], coordinates, rounds)), equals(Sum(u[t][i]*v[t][i], rounds, coordinates)))
sum_of_roots = e3.claim(
    "sum_of_roots", given=[n >= 1, forall(q[i] >= 0, (i, 1, n))],
    show=Sum(sqrt(q[i]), (i, 1, n)) <= sqrt(n)*sqrt(Sum(q[i], (i, 1, n))))
squares = define("squares", start[i]**2 + Sum(u[t][i]**2, rounds), i)
all_accumulators = e3.derive(
    "all_accumulators", Sum(sqrt(squares[i]), coordinates),
    at_most(sqrt(d)*sqrt(Sum(squares[i], coordinates)), using=sum_of_roots.at(n=d, q=squares)),
    equals(sqrt(d)*sqrt(norm(start)**2 + Sum(norm(u[t])**2, rounds)), using=by_coordinates.at(v=u)))
offset, final = define("r", (x[t][i] - xs[i])**2, t), define("b_T", sqrt(start[i]**2 + Sum(g[t][i]**2, rounds)), i)
one_coordinate = problem.derive(
    "one_coordinate", Sum(g[t][i]*(x[t][i] - xs[i]), rounds),
    step(forall(offset[t] <= D**2, every_t)),
    equals(Sum(bs[t][i]*(offset[t] - offset[t + 1])/(2*eta) + eta*g[t][i]**2/(2*bs[t][i]), rounds)),
    at_most(Gamma*final[i], using=scalar_regret.at(b=lambda t: bs[t][i], r=offset, q=lambda t: g[t][i]**2)),
    given=[adagrad, i >= 1, i <= d], source="Appendix E.3", example=coordinate_run)
coordinate_regret = problem.derive(
    "coordinate_regret", regret,
    equals(Sum(g[t][i]*(x[t][i] - xs[i]), rounds, coordinates), using=by_coordinates.at(u=g, v=lambda t: x[t] - xs)),
    at_most(Gamma*Sum(final[i], coordinates), using=one_coordinate),
    given=adagrad, source="Appendix E.3", example=coordinate_run)
theorem_3_14_coordinate = abc.claim(
    "theorem_3_14_coordinate", given=adagrad, steps=[norm(start) > 0], source="Theorem 3.14, (3.12)",
    show=step(E(error) <= rate(Lambda, norm(start)),
              using=[coordinate_regret, all_accumulators.at(u=g), regret_to_rate.at(K=Lambda, beta=norm(start))]),
    example=coordinate_run)

# (E.7) is the paper's own way to (3.12): expectations first, then Cauchy-Schwarz.
mean_squares = define("mean_squares", start[i]**2 + Sum(E(g[t][i]**2), rounds), i)
coordinate_jensen = abc.derive(
    "coordinate_jensen", E(final[i]), at_most(sqrt(start[i]**2 + E(Sum(g[t][i]**2, rounds)))),
    equals(sqrt(mean_squares[i])), given=[i >= 1, i <= d], using=second_moment, source="Appendix E.3",
    example=coordinate_run)
W = pc.random_vector("W")
mean_by_coordinates = e3.derive(
    "mean_by_coordinates", Sum(E(W[i]**2), coordinates), step(Eq(inner(W, W), Sum(W[i]*W[i], coordinates))),
    equals(E(Sum(W[i]**2, coordinates))), equals(E(norm(W)**2)), given=[pc.integrable(norm(W)**2)])
energy_by_coordinates = abc.derive(
    "energy_by_coordinates", Sum(E(g[t][i]**2), rounds, coordinates),
    equals(Sum(E(g[t][i]**2), coordinates, rounds)),
    step(forall(Eq(Sum(E(g[t][i]**2), coordinates), E(norm(g[t])**2)), rounds), using=mean_by_coordinates.at(W=g[t])),
    equals(Sum(E(norm(g[t])**2), rounds)), at_most(Sum(Q*E(Delta[t]) + C, rounds)), equals(Q*S + C*T),
    using=second_moment, source="Appendix E.3")
inequality_e_7 = abc.claim(
    "inequality_e_7", given=adagrad, source="(E.7)",
    steps=[*chain(S, at_most(E(regret), using=gap_below_regret),
                  at_most(Gamma*Sum(E(final[i]), coordinates), using=[coordinate_regret, coordinate_jensen]),
                  at_most(Gamma*Sum(sqrt(mean_squares[i]), coordinates), using=coordinate_jensen)),
           step(forall(mean_squares[i] >= 0, coordinates), using=second_moment),
           Eq(inner(start, start), Sum(start[i]*start[i], coordinates)),
           step(Sum(mean_squares[i], coordinates) <= norm(start)**2 + Q*S + C*T, using=energy_by_coordinates),
           *chain(Sum(sqrt(mean_squares[i]), coordinates),
                  at_most(sqrt(d)*sqrt(Sum(mean_squares[i], coordinates)), using=sum_of_roots.at(n=d, q=mean_squares)),
                  at_most(sqrt(d)*sqrt(norm(start)**2 + Q*S + C*T)))],
    show=all_of(S <= Gamma*Sum(sqrt(mean_squares[i]), coordinates),
                Gamma*Sum(sqrt(mean_squares[i]), coordinates) <= Lambda*sqrt(norm(start)**2 + Q*S + C*T)),
    example=coordinate_run)

S_norm, S_coordinate, Lambda_n = *pc.reals("S_norm S_coordinate"), define("Lambda", sqrt(n)*Gamma)  # n dimensions
theorem_3_14_constants = e2.claim(
    "theorem_3_14_constants", source="Appendix E.2 and E.3, from the self-bounding inequality to (3.11) and (3.12)",
    given=[A >= 0, B >= 0, C >= 0, pc.any_of(Eq(convention, 1), Eq(convention, 2)), L > 0, D > 0, eta > 0, T >= 1,
           b0 > 0, S_norm >= 0, S_norm <= Gamma*sqrt(b0**2 + Q*S_norm + C*T), n >= 1,
           beta0 > 0, S_coordinate >= 0, S_coordinate <= Lambda_n*sqrt(beta0**2 + Q*S_coordinate + C*T)],
    show=all_of(S_norm/T <= rate(Gamma, b0), S_coordinate/T <= rate(Lambda_n, beta0)),
    using=[self_bounding_rate.at(S=S_norm, Gamma=Gamma, Q=Q),
           self_bounding_rate.at(S=S_coordinate, Gamma=Lambda_n, Q=Q, b0=beta0)])
