"""Each LaTeX spelling of sets, operators, norms, matrices, sampling and calculus, against its plain form."""

# ruff: noqa: E501

import re

import pytest
from test_latex import assert_same_meaning, rows

from proofcheck import InputError
from proofcheck.language.notation import Reader, parse

KINDS = {
    "int": "n k d",
    "vector": "u v w g xplus",
    "vector_seq": "x m",
    "seq": "a gamma",
    "set": "K",
    "set_seq": "C",
    "function": "f psi",
    "function_seq": "ell",
    "convex_function": "h",
    "operator": "F",
    "real_function": "phi",
    "matrix": "A B",
    "matrix_seq": "H",
    "random_matrix": "S",
    "random": "X Y",
    "random_vector": "xi zeta",
    "random_int": "i",
    "random_int_seq": "j",
}
LET = {name: kind for kind, names in KINDS.items() for name in names.split()}

READINGS = r"""
u \in K   ==>  member(u, K)
u, v \in \mathcal{K} \text{ and } w \notin C_n   ==>  member(u, K) and member(v, K) and not member(w, C[n])
\Pi_K(u) + \mathrm{proj}_K(v) + P_{K}\left[w\right]   ==>  project(K, u) + project(K, v) + project(K, w)
\operatorname{Proj}_{C_n}(u - \eta g) + \mathcal{P}_K(v)   ==>  project(C[n], u - eta*g) + project(K, v)
\Pi_K(u)^\top v   ==>  inner(project(K, u), v)
2 A u \cdot (B v) + A B u \cdot v   ==>  2*inner(A @ u, B @ v) + inner(A @ B @ u, v)
f(u) \le f(z) \quad \forall z \in K   ==>  forall(implies(member(z, K), f(u) <= f(z)), (z, vector))
\exists z \in K: h(z) = 0   ==>  exists(member(z, K) and h(z) == 0, (z, vector))
g \in \partial h(u)   ==>  subgradient(h, u, g)
0 \in \partial h(u)   ==>  subgradient(h, u, 0)
0 \in \nabla f(u) + \partial h(u)   ==>  subgradient(h, u, -grad(f, u))
u - v \in \eta \partial h(v)   ==>  subgradient(h, v, (u - v)/eta)
g \in u - 2 \partial h(v) - w   ==>  subgradient(h, v, (u - w - g)/2)
g \in \partial h(v) - w   ==>  subgradient(h, v, g + w)
\mathrm{prox}_{\eta h}(u) + \operatorname{prox}_h(v)   ==>  prox(h, eta, u) + prox(h, 1, v)
\mathrm{prox}_{h/L}(u) + \mathrm{prox}_{\frac1L h}(v)   ==>  prox(h, 1/L, u) + prox(h, 1/L, v)
prox_{\gamma_n, h}(u) + \mathrm{Prox}_{h, 2\eta}(v)   ==>  prox(h, gamma[n], u) + prox(h, 2*eta, v)
x^+ = \arg\min_{z \in K} \langle g, z \rangle + \|z - u\|^2   ==>  member(xplus, K) and forall(implies(member(z, K), inner(g, xplus) + norm(xplus - u)**2 <= inner(g, z) + norm(z - u)**2), (z, vector))
w \in \operatorname*{argmax}_{z} \{ \langle g, z \rangle - h(z) \}   ==>  forall(inner(g, z) - h(z) <= inner(g, w) - h(w), (z, vector))
w \in \arg\min_{\|z\| \le 1} \langle g, z \rangle   ==>  norm(w) <= 1 and forall(implies(norm(z) <= 1, inner(g, w) <= inner(g, z)), (z, vector))
u \in \arg\min_{u \in \mathbb{R}^d} f(u)   ==>  minimizer(f, u)
u = \arg\min_{z \in K} h(z)   ==>  minimizer(h, u, K)
y = \arg\min_{s \in [0, 1]} \phi(s)   ==>  0 <= y <= 1 and forall(implies(0 <= s <= 1, phi(y) <= phi(s)), (s, real))
\langle F(u) - Fv, u \rangle + \eta \|F(F(u))\|   ==>  inner(F(u) - F(v), u) + eta*norm(F(F(u)))
\|u\|_p + \|v\|_3 + \|w\|_{q/2}   ==>  norm(u, p) + norm(v, 3) + norm(w, q/2)
\|u\|_A + \|u\|_{A^{-1}}^2 + \|v\|^2_{H_n}   ==>  sqrt(inner(u, A @ u)) + inner(u, inverse(A) @ u) + inner(v, H[n] @ v)
D_\psi(u, v) + B_{f}(u \| w) + D_{\ell_n}(v; u)^2   ==>  bregman(psi, u, v) + bregman(f, u, w) + bregman(ell[n], v, u)**2
\mathrm{KL}(u \| v) + D_{KL}(v, w)   ==>  kl(u, v) + kl(v, w)
u \in \Delta_d   ==>  simplex(u)
\eta u \odot v + u \oslash w   ==>  Vector(eta*coordinate(u, r)*coordinate(v, r), r) + Vector(coordinate(u, r)/coordinate(w, r), r)
m_n^2 + \sqrt{v}   ==>  Vector(m[n][r]**2, r) + Vector(sqrt(coordinate(v, r)), r)
\frac{u}{\sqrt{v} + \epsilon}   ==>  Vector(coordinate(u, r)/(sqrt(coordinate(v, r)) + epsilon), r)
\eta u / \sqrt{v}   ==>  Vector(eta*coordinate(u, r)/sqrt(coordinate(v, r)), r)
\sqrt[4]{v}   ==>  Vector(coordinate(v, r)**(1/4), r)
\sup_{z \in K, \langle g, z \rangle \le y} f(z)   ==>  Sup(f(z), (z, K), inner(g, z) <= y)
\sqrt{v + \epsilon}   ==>  Vector(sqrt(coordinate(v, r) + epsilon), r)
\max(u, v)   ==>  Vector(max(coordinate(u, r), coordinate(v, r)), r)
\mathrm{sign}(y) \operatorname{sgn}(u)   ==>  sign(y)*sign(u)
A^\top B u + A(u + v) + 2 A^T \cdot w   ==>  transpose(A) @ B @ u + A @ (u + v) + 2*(transpose(A) @ w)
u^\top A^{-1} v + (Au)^\top B^2 v   ==>  inner(u, inverse(A) @ v) + inner(A @ u, B**2 @ v)
A^{1/2} + A^{-1/2} + \sqrt{B} + H_k^{\frac12} + H_n^{-\frac{1}{2}}   ==>  sqrt(A) + inverse(sqrt(A)) + sqrt(B) + sqrt(H[k]) + inverse(sqrt(H[n]))
A^k + B^{-2} + A^{-\top} + (AB)^\top   ==>  A**k + inverse(B**2) + transpose(inverse(A)) + transpose(A @ B)
I - \frac{u v^\top}{1 + u^\top v} + \epsilon I_d   ==>  identity() - outer(u, v)/(1 + inner(u, v)) + epsilon*identity()
A u u^\top B   ==>  A @ outer(u, u) @ B
u v^\top w   ==>  inner(v, w)*u
\sum_{t=1}^n x_t x_t^\top   ==>  Sum(outer(x[t], x[t]), (t, 1, n))
\mathrm{tr}(AB) + \operatorname{Tr} A + \log\det(I + A) + \det A \det B   ==>  trace(A @ B) + trace(A) + log(det(identity() + A)) + det(A)*det(B)
\mathrm{diag}(u) v   ==>  diag(u) @ v
\mu I \preceq A \preceq B   ==>  psd(A - mu*identity()) and psd(B - A)
A \succ 0 \text{ and } B \succeq A \text{ and } A \prec 0   ==>  pd(A) and psd(B - A) and pd(-A)
\|A\|_F + \|A\| + \|B\|_2 + \|B\|_{\mathrm{op}} + \langle A, B \rangle   ==>  frobenius(A) + norm(A) + 2*norm(B) + inner(A, B)
\lambda_{\min}(A) + \lambda_{\text{max}}^2(B)   ==>  lambda_min(A) + lambda_max(B)**2
\mathbb{E}[S] u + \mathbb{E}[\xi \xi^\top] v   ==>  E(S) @ u + E(outer(xi, xi)) @ v
i \sim \mathrm{Unif}[n]   ==>  uniform_on(i, 1, n)
j_k \sim \mathcal{U}(\{0, \dots, n - 1\})   ==>  uniform_on(j[k], 0, n - 1)
\mathbb{E}[\nabla \ell_i(u)] + \nabla \ell_{j_k}(v)   ==>  E(grad(ell[i], u)) + grad(ell[j[k]], v)
X \perp Y \text{ and } X \perp\!\!\!\perp \xi   ==>  independent(X, Y) and independent(X, xi)
u \perp v   ==>  inner(u, v) == 0
\int_0^1 \langle \nabla f(u + s v), v \rangle \, ds + 1   ==>  Integral(inner(grad(f, u + s*v), v), (s, 0, 1)) + 1
\int_1^{n} \frac{\mathrm{d}s}{s} - 2 \int_y^\infty e^{-t} dt   ==>  Integral(1/s, (s, 1, n)) - 2*Integral(exp(-t), (t, y, oo))
\int_0^1 \int_0^t s t \, ds \, dt   ==>  Integral(Integral(s*t, (s, 0, t)), (t, 0, 1))
\int_0^1 \phi(s) ds \int_0^2 1/s \, ds   ==>  Integral(phi(s), (s, 0, 1))*Integral(1/s, (s, 0, 2))
\sum_{t=0}^\infty q^t + \sum_{t \ge 1} a_t   ==>  Sum(q**t, (t, 0, oo)) + Sum(a[t], (t, 1, oo))
\sum_{t=1}^{\infty} \gamma_t^2 < \infty   ==>  summable(gamma[t]**2, t)
\sum_{t=1}^{\infty} a_t = +\infty   ==>  not summable(a[t], t) and forall(eventually(Sum(a[t], (t, 1, k)) >= c, k), (c, real))
\mathbb{E} \|\xi\|^2 < \infty   ==>  integrable(norm(xi)**2)
n! + 2 k!^2 + n (n - 1)! + \binom{n}{k}   ==>  factorial(n) + 2*factorial(k)**2 + n*factorial(n - 1) + binomial(n, k)
\sup_{z \in K} \langle g, z \rangle + \inf_{z \in \mathbb{R}^d} f(z)   ==>  Sup(inner(g, z), (z, K)) + Inf(f(z), (z, vector))
\sup_{\|z\| \le 1} \langle g, z \rangle   ==>  Sup(inner(g, z), (z, vector), norm(z) <= 1)
\sup_{s \in [0, 1)} s^2 + \sup_{t \ge 1} a_t   ==>  Sup(s**2, (s, real), 0 <= s < 1) + Sup(a[t], (t, int), t >= 1)
\sup_u \{ \langle g, u \rangle - f(u) \}   ==>  Sup(inner(g, u) - f(u), (u, vector))
"""

REFUSALS = r"""
u \in Q   ==>  declared `set`
\Pi_Q(u)   ==>  Q = "set"
\mathrm{proj}_Q(u)   ==>  for a `set`
\mathrm{prox}_{\eta q}(u)   ==>  convex_function
\mathrm{prox}_{\eta/2 h}(u)   ==>  convex_function
g \in \partial q(u)   ==>  convex_function
g \in \partial h(u) + \partial h(v)   ==>  one subdifferential
u = \arg\min_{z \in K} \{ f(z) \} + v   ==>  whole right side
u = v + \arg\min_{z \in K} f(z)   ==>  name the point
y = \arg\min_z z^2   ==>  declare both names
F u / 2   ==>  followed directly
(I - F) u   ==>  followed directly
\|u\|_*   ==>  N = "norm"
\|A\|_1   ==>  a matrix has
\|u\|_0   ==>  at least 1
\|u\|_Q   ==>  declare `Q`
|u|   ==>  length of a vector
u + 1   ==>  does not apply
A u \odot v   ==>  brackets around each
u^\top v \odot w   ==>  brackets around each
u \oslash 2 v   ==>  brackets around each
A^{1/3}   ==>  whole number or a half
\sqrt[3]{A}   ==>  only a number has this root
\sup_{u \in K, v \in K} \|u - v\|   ==>  one name below
k \in \arg\min_{t \le n} a_t   ==>  start at 1 or have no start
A + 1   ==>  does not apply
A \le B   ==>  psd
u \succeq 0   ==>  does not apply
u^\top A   ==>  followed by a vector
Q A   ==>  could be a matrix
\det A B   ==>  where the argument ends
A = I \text{ and } I > 0   ==>  identity or a number
X \sim \mathrm{Unif}[0, 1]   ==>  only an integer
X \sim \mathcal{N}(0, 1)   ==>  Unif
\xi \perp \zeta   ==>  orthogonal or independent
\int_0^1 s + 1 \, ds   ==>  brackets around a sum
\int_0^1 ds \, s   ==>  recurs
\int_0^1 d s \, ds   ==>  where this integral ends
\int_{-\infty}^0 e^s ds   ==>  starts at a number
\prod_{t=1}^\infty a_t   ==>  finite range
1 + \sum_{t=1}^\infty a_t < \infty   ==>  only a whole series
y = \infty   ==>  only a series
n != k   ==>  \ne
n!!   ==>  add brackets
2^n!   ==>  add brackets
\max_{z \in K} f(z)   ==>  write \sup
\sup_{z \in K} f(z) - h(z)   ==>  bracket its terms
"""


@pytest.mark.parametrize(("latex", "plain"), rows(READINGS))
def test_readings(latex, plain):
    assert_same_meaning(parse(f"${latex}$", LET), parse(plain, LET))


@pytest.mark.parametrize(("latex", "cause"), rows(REFUSALS))
def test_refusals(latex, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse(f"${latex}$", LET)


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\|u\| \|v\|_*", "norm(u, N)*dual_norm(v, N)"),
        (r"\|u\|_N + \|u\| + \|v\|_\star^2", "norm(u, N) + norm(u) + dual_norm(v, N)**2"),
        (r"\|u\|_{N,*} + \|v\|_{N^*} + \|w\|_N^*", "dual_norm(u, N) + dual_norm(v, N) + dual_norm(w, N)"),
    ],
)
def test_a_declared_norm(latex, plain):
    assert_same_meaning(parse(f"${latex}$", LET | {"N": "norm"}), parse(plain, LET | {"N": "norm"}))


def test_plain_bars_beside_a_declared_norm_need_a_sign_of_which_is_meant():
    texts, let = [r"$\|u\| \le 1$", r"$\|v\|_* \le 1$"], LET | {"N": "norm"}
    assert Reader(let, texts).term(texts[0]) is parse("norm(u, N) <= 1", let)
    with pytest.raises(InputError, match="write _N or _2"):
        parse(texts[0], let)


def test_a_horizon_makes_a_raised_t_unclear():
    with pytest.raises(InputError, match="transpose or a power"):
        parse("$A^T u$", LET | {"T": "int"})


def test_stock_names_stay_free():
    assert parse("$I + 1$") is parse("I + 1")
    assert parse(r"$\mathrm{tr} + \lambda_{\max}(1 + y)$", {"tr": "real", "lambdamax": "real", "A": "matrix"}) is parse(
        "tr + lambdamax*(1 + y)"
    )


def test_plain_notation_has_no_operations_by_coordinates():
    with pytest.raises(InputError, match="square of a vector"):
        parse("u**2", LET)
