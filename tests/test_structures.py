"""Each form for sets, operators, norms, matrices and calculus means in Python what it means in a claim file."""

import pytest
from sympy import Derivative, Integral, Sum, Symbol, binomial, exp, factorial, oo, sign, sqrt

import proofcheck as pc
from proofcheck import Claim, Eq, InputError, inner, norm
from proofcheck.kernel.normal import normal
from proofcheck.language.notation import parse

(c, s), (i, k, t), (u, v), (A, B) = pc.reals("c s"), pc.integers("i k t"), pc.vectors("u v"), pc.matrices("A B")
K, h, G, N = pc.convex_set("K"), pc.convex_function("h"), pc.operator("G"), pc.general_norm("N")
f, phi, a, V = pc.function("f"), pc.real_function("phi"), pc.sequence("a"), pc.matrix_sequence("V")
Z, j, X = pc.random_matrix("Z"), pc.random_integer("j"), pc.random_variable("X")
Ks, hs, Gs = pc.convex_set_sequence("Ks"), pc.convex_function_sequence("hs"), pc.operator_sequence("Gs")
POSITIVE = Symbol("z", positive=True)
LET = {"k": "int", "u": "vector", "v": "vector", "A": "matrix", "B": "matrix", "K": "set", "h": "convex_function"}
LET |= {"G": "operator", "N": "norm", "f": "function", "phi": "real_function", "a": "seq", "V": "matrix_seq"}
LET |= {"Z": "random_matrix", "j": "random_int", "X": "random"}
LET |= {"Ks": "set_seq", "hs": "convex_function_seq", "Gs": "operator_seq"}

FORMS = {
    "member(project(Ks[k], u), K)": pc.member(pc.project(Ks[k], u), K),
    "minimizer(h, u, K) and normal_cone(K, u, v)": pc.minimizer(h, u, K) & pc.normal_cone(K, u, v),
    "subgradient(h, u, least_subgradient(h, v))": pc.subgradient(h, u, pc.least_subgradient(h, v)),
    "hs[k](prox(h, c, u)) <= h(prox(h, c, u, K))": hs[k](pc.prox(h, c, u)) <= h(pc.prox(h, c, u, K)),
    "lipschitz(h, c) and strongly_convex(h, c)": pc.lipschitz(h, c) & pc.strongly_convex(h, c),
    "monotone(G) and strongly_monotone(Gs[k], c)": pc.monotone(G) & pc.strongly_monotone(Gs[k], c),
    "cocoercive(G, c) and G(u) == Gs[k](v)": pc.cocoercive(G, c) & Eq(G(u), Gs[k](v)),
    "norm(u, N)*dual_norm(v, N) <= norm(u, 1) + norm(v, oo)": (
        norm(u, N) * pc.dual_norm(v, N) <= norm(u, 1) + norm(v, oo)
    ),
    "bregman(f, u, v) <= kl(u, v) - entropy(u)": pc.bregman(f, u, v) <= pc.kl(u, v) - pc.entropy(u),
    "simplex(Vector(sign(coordinate(u, i)), i))": pc.simplex(pc.Vector(sign(u[i]), i)),
    "(A - c*B) @ A**k @ (u + v) == 2*A @ u/c": Eq((A - c * B) @ A**k @ (u + v), 2 * A @ u / c),
    "A @ B - B @ A == (A + B)**2": Eq(A @ B - B @ A, (A + B) ** 2),
    "psd(inverse(sqrt(V[k])) - transpose(A))": pc.psd(pc.inverse(sqrt(V[k])) - pc.transpose(A)),
    "pd(identity() + outer(u, v)) or symmetric(diag(u))": (
        pc.pd(pc.identity() + pc.outer(u, v)) | pc.symmetric(pc.diag(u))
    ),
    "trace(E(Z))*det(A) <= norm(A) + frobenius(B)": pc.trace(pc.E(Z)) * pc.det(A) <= norm(A) + pc.frobenius(B),
    "lambda_min(A) <= lambda_max(B)": pc.lambda_min(A) <= pc.lambda_max(B),
    "A @ eigenvector(A, k) == eigenvalue(A, k)*u": Eq(A @ pc.eigenvector(A, k), pc.eigenvalue(A, k) * u),
    "Sum(V[t], (t, 1, k)) == A": Eq(Sum(V[t], (t, 1, k)), A),
    "uniform_on(j, 1, k) and independent(j, X)": pc.uniform_on(j, 1, k) & pc.independent(j, X),
    "Integral(exp(-s), (s, c, oo)) <= Sum(a[t], (t, k, oo))": Integral(exp(-s), (s, c, oo)) <= Sum(a[t], (t, k, oo)),
    "has_integral(phi(s), (s, 0, c))": pc.has_integral(phi(s), (s, 0, c)),
    "summable(a[t], t) and not summable(1/t, (t, k, oo))": pc.summable(a[t], t) & ~pc.summable(1 / t, (t, k, oo)),
    "binomial(k, 2) <= factorial(k)": binomial(k, 2) <= factorial(k),
    "has_derivative(phi(s), (s, c))": pc.has_derivative(phi(s), s, at=c),
    "derivative(phi(s), (s, 0)) <= Derivative(s**3, s)": pc.derivative(phi(s), s, at=0) <= pc.derivative(s**3, s),
    "Derivative(Derivative(phi(s), s), s) >= Derivative(c*s, s)": Derivative(phi(s), s, 2) >= Derivative(c * s, s),
    "Sup(inner(u, v), (v, K)) >= Inf(s**2, (s, real), s > c)": (
        pc.supremum(inner(u, v), (v, K)) >= pc.infimum(s**2, s, s > c)
    ),
}


@pytest.mark.parametrize("source", FORMS)
def test_python_and_text_mean_the_same(source):
    assert normal(Claim("c", show=FORMS[source]).problem.statement.show) is normal(parse(source, LET))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (pc.psd(A * B), "@"),
        (pc.psd(A * A), "@"),
        (Derivative(k**2, k) >= 0, "real variable"),
        (Derivative(c * POSITIVE, POSITIVE) >= 0, "real variable"),
        (pc.derivative(k**2, k) >= 0, "real variable"),
        (pc.has_integral(k**2, (k, 0, 1)), "real variable"),
    ],
    ids=str,
)
def test_what_could_be_misread_is_refused(statement, cause):
    with pytest.raises(InputError, match=cause):
        _ = Claim("c", show=statement).problem
