import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck import InputError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.statement import defined
from proofcheck.language.claim_file import read_claim_file
from proofcheck.language.notation import Reader, parse

LET = dict.fromkeys(("T", "K", "n", "d"), "int") | dict.fromkeys(("a", "b", "h", "alpha", "mhat"), "seq")
LET |= dict.fromkeys(("u", "v", "ws", "wbar"), "vector") | dict.fromkeys(("w", "g"), "vector_seq")
LET |= {
    "f": "function",
    "psi": "function_seq",
    "gap": "real",
    "X": "random",
    "Y": "random",
    "xi": "random_vector",
    "Z": "random_seq",
    "F": "filtration",
}

# Each row is LaTeX, then what it must mean.
READINGS = r"""
\frac12 x + \tfrac1{y} - \dfrac\eta2 + \frac L2   ==>  x/2 + 1/y - eta/2 + L/2
\frac{x}{y}\frac{1}{z} \cdot 0.5 \times 10^{-3}   ==>  x/y/z/2000
2xy/z + x/(2y) + x/\sqrt{T} + 1/2 \cdot x   ==>  2*x*y/z + x/(2*y) + x/sqrt(T) + x/2
\sqrt[3]{x}   ==>  Piecewise((x**(1/3), x >= 0), (-(-x)**(1/3), True))
\sqrt[4]{x} + \sqrt2 x + \sqrt{x}^3   ==>  x**(1/4) + sqrt(2)*x + sqrt(x)**3
-x^2 + x^{1/2} y^{-p} + 2^{T+1} + x^2y   ==>  -(x**2) + x**(1/2)*y**(-p) + 2**(T+1) + x**2*y
\eta(1 - \eta L)\left[x + y\right]\bigl\{z\bigr\}   ==>  eta*(1 - eta*L)*(x + y)*z
\displaystyle x\,y\;z\!\ p~q \le 1 \,.   ==>  x*y*z*p*q <= 1
x \stackrel{(a)}{\le} y \overset{\text{(ii)}}{=} z \label{eq:one} \nonumber   ==>  x <= y == z
{x}^2 + {(x+y)}^2 + {2x}y + {a_T}^2   ==>  x**2 + (x+y)**2 + 2*x*y + a[T]**2
η ≤ 1   ==>  eta <= 1
e^x + \mathrm{e}^{-\lambda x} + e + \pi + \exp\{x\} + \exp\left[y\right]   ==>  2*exp(x) + exp(-lambda*x) + exp(1) + pi + exp(y)
\log^2 T + \ln\ln T + \log x^2 + \log_2 T   ==>  log(T)**2 + log(log(T)) + log(x**2) + log(T)/log(2)
\log x \log y + \log(x) y + \log T \cdot x + \log{(1+x)}   ==>  log(x)*log(y) + log(x)*y + log(T)*x + log(1+x)
\log\frac{eT}{\delta} + x/\log T + \log|x|   ==>  log(exp(1)*T/delta) + x/log(T) + log(abs(x))
\sin^2 x + \cos^2(x) + \tanh x + \exp(x)^2   ==>  sin(x)**2 + cos(x)**2 + tanh(x) + exp(x)**2
\min(x, y) + \max\left\{x, y, 1\right\}^2 + \min{x, z}   ==>  min(x, y) + max(x, y, 1)**2 + min(x, z)
\lceil \log_2 T \rceil - \Big\lfloor \frac T2 \Big\rfloor   ==>  ceiling(log(T)/log(2)) - floor(T/2)
(x - y)_+ + [x]^+   ==>  max(x - y, 0) + max(x, 0)
||x| - |y|| \le |x - y|   ==>  abs(abs(x) - abs(y)) <= abs(x - y)
|x||y| - 2|z| + |x| \cdot |-y|   ==>  abs(x)*abs(y) - 2*abs(z) + abs(x)*abs(-y)
|x + 2|y|| + \big|2|x| - 1\big| + \lvert x \rvert + \abs{y}   ==>  abs(x + 2*abs(y)) + abs(2*abs(x) - 1) + abs(x) + abs(y)
|x| \sum_{t=1}^{T} |a_t|   ==>  abs(x)*Sum(abs(a[t]), (t, 1, T))
|\langle u, v \rangle| \le \|u\| \|v\|   ==>  abs(inner(u, v)) <= norm(u)*norm(v)
\big| \|u\| - \|v\| \big| \le \Vert u - v \Vert_{2}   ==>  abs(norm(u) - norm(v)) <= norm(u - v)
||u + v||^2 - 2||u||\,||v||   ==>  norm(u + v)**2 - 2*norm(u)*norm(v)
\norm{u}^2 + \norm*{v}_2 + \|u\| \eta \|v\| + \|u/\|u\|\|   ==>  norm(u)**2 + norm(v) + norm(u)*eta*norm(v) + norm(u/norm(u))
\Big\| \frac1T \sum_{t=1}^T g_t \Big\|^2   ==>  norm(Sum(g[t], (t, 1, T))*(1/T))**2
u^T v + u^{\mathsf{T}} v + (u - v)^{\top}(u + v) + \beta^T x   ==>  2*inner(u, v) + inner(u - v, u + v) + beta**T*x
2\eta g_T^\top (w_T - w^\star) + u \cdot v + \left< u, v \right>   ==>  2*eta*inner(g[T], w[T] - ws) + 2*inner(u, v)
\nabla f(w_T)^T u + \nabla f\left(\bar{w}\right)^\intercal \eta v   ==>  inner(grad(f, w[T]), u) + eta*inner(grad(f, wbar), v)
f(\boldsymbol{u})^2 - f\big(\mathbf{w}_{K+1}\big) + f({\bf v}) - f^\star + f_*   ==>  f(u)**2 - f(w[K+1]) + f(v)
w^{K+1} = w^K - \gamma \nabla f(w^{(K)})   ==>  w[K+1] == w[K] - gamma*grad(f, w[K])
\|g_n^{K+1}\| + \|w_n^{(K, 0)}\|   ==>  norm(g[n, K+1]) + norm(w[n, K, 0])
a_0^2 + a_1^2 + \cdots + a_{T-1}^2 \le i   ==>  Sum(a[t]**2, (t, 0, T-1)) <= i
\|g_1\|, \ldots, \|g_T\| \in (0, 1]   ==>  forall(0 < norm(g[t]) <= 1, (t, 1, T))
{\nabla f(u)}^\top v + {f(u)}^2 + \ln{2T} y   ==>  inner(grad(f, u), v) + f(u)**2 + log(2*T)*y
G_\infty^2 + f^{\inf} + f^{\text{low}} + x^\dagger + x^{\mathrm{gap}}   ==>  Ginfty**2 + finf + flow + xdagger + x**gap
\mathbb{E}\left[\left. X 1_{\{X > 0\}} \right| F_n\right] + \mathbf{Pr}(Y > 0)   ==>  E(X*indicator(X > 0), given=F[n]) + P(Y > 0)
a_{T{+}1} &\le y \quad \text{(by convexity)} \\   ==>  a[T+1] <= y
⟨u, v⟩ ⩽ ‖u‖ ⋅ ‖∇f(v)‖   ==>  inner(u, v) <= norm(u)*norm(grad(f, v))
[u]_n + (g_T)_1   ==>  coordinate(u, n) + g[T][1]
x' + x^{\prime 2} + \hat{x} + \tilde y_0 + \overline{z} + \hat{m}_T^2   ==>  xprime + xprime**2 + xhat + ytilde0 + zbar + mhat[T]**2
\beta_1^T + \eta_{\max} + L_\text{min} + \alpha_{\mathrm{ref}} + C_{1,2} + \ell   ==>  beta1**T + etamax + Lmin + alpharef + C1_2 + ell
p_i + m_u + \mathrm{gap} + \mathcal{L} + {x^*}^2   ==>  p_i + m_u + gap + L + xs**2
\alpha_0 + \alpha_{2K}(1 - b^2_{K-1}) + h_{K, n+1}   ==>  alpha[0] + alpha[2*K]*(1 - b[K-1]**2) + h[K, n+1]
\sum_{k=0}^{K-1} \alpha_k b_k + c   ==>  Sum(alpha[k]*b[k], (k, 0, K-1)) + c
\frac1T\sum\nolimits_{t=1}^T a_t/b_t - \sum^{T}_{t=2} t   ==>  (1/T)*Sum(a[t]/b[t], (t, 1, T)) - Sum(t, (t, 2, T))
\sum_{1 \le t \le T} \sum_{s < t} a_s   ==>  Sum(Sum(a[s], (s, 1, t-1)), (t, 1, T))
\sum_{1 \le i < j \le n} a_i a_j   ==>  Sum(Sum(a[i]*a[j], (i, 1, j-1)), (j, 1, n))
\sum_{i,j=1}^n h_{i,j}   ==>  Sum(Sum(h[i, j], (j, 1, n)), (i, 1, n))
\sum_{t \in \{0, 1, \ldots, T\}} a_t + \sum_{0 < t < T} b_t   ==>  Sum(a[t], (t, 0, T)) + Sum(b[t], (t, 1, T-1))
x_0 \prod\limits_{s=1}^{T} 2(1 - \alpha_s) + \sum_{t=1}^T2^t   ==>  x0*Product(2*(1 - alpha[s]), (s, 1, T)) + Sum(2**t, (t, 1, T))
\sum_{t=1}^T a_t \prod_{s=t+1}^T b_s   ==>  Sum(a[t]*Product(b[s], (s, t+1, T)), (t, 1, T))
\sum_{t=1}^T a_t \big/ \sum_{t=1}^T b_t   ==>  Sum(a[s]/Sum(b[t], (t, 1, T)), (s, 1, T))
\sum_{t=1}^T \frac{a_t}{\sqrt{c_0^2 + \sum_{s \le t} a_s}}   ==>  Sum(a[t]/sqrt(c0**2 + Sum(a[s], (s, 1, t))), (t, 1, T))
\sum_{t=1}^T {a_t b_t} + \sum_{t=1}^T \log a_t   ==>  Sum(a[t]*b[t], (t, 1, T)) + Sum(log(a[t]), (t, 1, T))
\mathbb{E}X^2 - (\mathbb{E}X)^2 + \mathbb{E}(Y)^2   ==>  E(X**2) - E(X)**2 + E(Y)**2
\mathbf{E}[XY] - \mathbb E X\,\mathbb E Y + E[X] + \operatorname{E}\{Y\}   ==>  E(X*Y) - E(X)*E(Y) + E(X) + E(Y)
\mathbb{E}\langle \xi, u\rangle + \mathbb{E}|X|^p/2 + \mathbb{E} f(\xi)   ==>  E(inner(xi, u)) + E(abs(X)**p)/2 + E(f(xi))
\log \mathbb{E} e^{\lambda X} + \mathbb{E} \frac1T \sum_{t=1}^T Z_t   ==>  log(E(exp(lambda*X))) + E((1/T)*Sum(Z[t], (t, 1, T)))
\mathbb{E}[\xi]^\top u + \operatorname{Var}(X)   ==>  inner(E(xi), u) + E((X - E(X))**2)
\mathbb{E}[Z_T \mid \mathcal{F}_{T-1}] = 0 \quad \text{a.s.}   ==>  E(Z[T], given=F[T-1]) == 0
\mathbb{E}[|Z_T| | \mathcal F_n] + \mathbb{E}\left[X \,\middle|\, F_n\right]   ==>  E(abs(Z[T]), given=F[n]) + E(X, given=F[n])
\Pr(X > c, X < 2 \,\big|\, \mathcal{F}_n) + P(|X| \ge 1)   ==>  P(X > c and X < 2, given=F[n]) + P(abs(X) >= 1)
\mathbb{P}\left[\exists t \in [T]: Z_t > 1\right]   ==>  P(exists(Z[t] > 1, (t, 1, T)))
\mathbb{1}\{x > 0\} y + \mathbf{1}_{\{x \le 1\}} + \mathbb{I}[y = 0]   ==>  indicator(x > 0)*y + indicator(x <= 1) + indicator(y == 0)
\begin{cases} x^2, & \text{if } |x| \le 1, \\ x & \text{otherwise.} \end{cases}   ==>  Piecewise((x**2, abs(x) <= 1), (x, True))
\begin{cases} x & x \ge 0 \\ -x & x < 0 \end{cases}   ==>  Piecewise((x, x >= 0), (-x, True))
\begin{cases} x & x > 1 \\ y & x < 0 \end{cases}   ==>  Piecewise((x, x > 1), (y/indicator(x < 0), True))
\min_{t \in [T]} \|g_t\|^2 + c   ==>  Min(norm(g[t])**2, (t, 1, T)) + c
\max_{1 \le s \le T} |a_s| - \min\limits_{t=0,\dots,T-1} b_t   ==>  Max(abs(a[s]), (s, 1, T)) - Min(b[t], (t, 0, T-1))
\sum_{t=1}^T \frac{a_t}{\max_{s \le t} \{a_s + 1\}}   ==>  Sum(a[t]/Max(a[s] + 1, (s, 1, t)), (t, 1, T))
\underset{k \in \{0, \dots, K\}}{\sup} \mathbb{E}[Z_k]   ==>  Max(E(Z[k]), (k, 0, K))
\max_{\substack{t \in [T] \\ i \in [d]}} h_{t,i}   ==>  Max(Max(h[t, i], (i, 1, d)), (t, 1, T))
x \wedge 2y \le (x \vee y \vee 1)^2 \le z \vee \frac1x   ==>  min(x, 2*y) <= max(x, y, 1)**2 <= max(z, 1/x)
(x > 0) \wedge (y > 0) \wedge z > 0   ==>  x > 0 and y > 0 and z > 0
\|u\|_\infty \le \|i u\|_1   ==>  norm(u, oo) <= norm(i*u, 1)
{x + 1 \over 2} y + \underbrace{z - 1}_{\ge 0} \overset{\text{Young}}{\le} \underline{L}   ==>  (x + 1)/2*y + z - 1 <= Lunderline
\mathbb{V}[X] + \mathrm{Cov}(X, Y)   ==>  E((X - E(X))**2) + E((X - E(X))*(Y - E(Y)))
\mathbb{E}_{\mathcal{F}_n} \|\xi\|^2 + \mathop{\mathbb{E}}_{F_{n-1}}[X]   ==>  E(norm(xi)**2, given=F[n]) + E(X, given=F[n-1])
X \in \mathcal{F}_n \text{ and } Y \perp\!\!\!\perp \mathcal{F}_n   ==>  measurable(X, F[n]) and independent(Y, F[n])
\sum_{t=1}^T \psi_t(w_t) + \nabla \psi_{T}(u)^\top v   ==>  Sum(psi[t](w[t]), (t, 1, T)) + inner(grad(psi[T], u), v)
\lim_{k \to \infty} \|g_k\| + 1 = c   ==>  tends_to(norm(g[k]) + 1, k, c)
Z_T \to 0 \quad \text{a.s.}   ==>  tends_to(Z[T], T, 0)
\frac1n \rightarrow 0 \text{ as } n \to +\infty   ==>  tends_to(1/n, n, 0)
a_T = \mathcal{O}(1/\sqrt{T}) \quad (T \to \infty)   ==>  big_o(a[T], T, 1/sqrt(T))
a_t \le x - y + O(t), \ t \to \infty   ==>  big_o(max(a[t] - x + y, 0), t, t)
a_t = o(b_t), \ t \to \infty   ==>  tends_to(a[t]/b[t], t, 0)
a_t = \Theta(t), \ t \to \infty   ==>  big_o(a[t], t, t) and big_omega(a[t], t, t)
x \in (0, 1]   ==>  0 < x <= 1
\beta_1, \beta_2 \in \left[0, 1\right)   ==>  0 <= beta1 < 1 and 0 <= beta2 < 1
x \in [1, \infty), \quad y \in \mathbb{R}_{>0}, \; u \in \mathbb{R}^d   ==>  x >= 1 and y > 0
n \in [T] \text{ and } x \in \{-1, 1\}   ==>  1 <= n <= T and (x == -1 or x == 1)
x > 0 \quad y > 0, \ G, D \geq 1   ==>  x > 0 and y > 0 and G >= 1 and D >= 1
0 < x, y   ==>  0 < x and 0 < y
\mu \le L, \eta > 0   ==>  mu <= L and eta > 0
x \neq 0 \land y > 0 \implies x^2 y > 0   ==>  implies(x != 0 and y > 0, x**2*y > 0)
x > 0 \iff \neg(x \le 0 \lor x < -1)   ==>  implies(x > 0, x > 0 and x >= -1) and implies(x > 0 and x >= -1, x > 0)
\forall t \in [T],\ a_t \ge 0   ==>  forall(a[t] >= 0, (t, 1, T))
\forall\, t \geq 0:\quad a_t, b_t > 0   ==>  forall(a[t] > 0 and b[t] > 0, (t, 0, oo))
\text{for all } 1 \le t < T, \; a_t > 0 \Rightarrow b_t > 0   ==>  forall(implies(a[t] > 0, b[t] > 0), (t, 1, T-1))
a_{k+1} \le a_k, \qquad k = 0, 1, 2, \dots   ==>  forall(a[k+1] <= a[k], (k, 0, oo))
0 \le a_t \le 1 \quad \text{for } t = 1, \ldots, T.   ==>  forall(0 <= a[t] <= 1, (t, 1, T))
a_t \in [0, 1], \ \forall t \in \mathbb{Z}_{\geq 0}   ==>  forall(0 <= a[t] <= 1, (t, 0, oo))
a_t \ge 0 \quad (\forall t \le T)   ==>  forall(a[t] >= 0, (t, 1, T))
a_t > 0 \text{ for all $t \ge 1$}\text{.}   ==>  forall(a[t] > 0, (t, 1, oo))
a_t \ge 0, \quad t \in [T]   ==>  forall(a[t] >= 0, (t, 1, T))
a_t \ge 0 \qquad (t \ge 1)   ==>  forall(a[t] >= 0, (t, 1, oo))
a_n \ge 0 \text{ for } n \ge 2   ==>  forall(a[n] >= 0, (n, 2, oo))
\forall t \in [T] \; \|g_t\| \le G   ==>  forall(norm(g[t]) <= G, (t, 1, T))
T \ge 1 \text{ and } a_t > 0 \ \forall t \in [T]   ==>  T >= 1 and forall(a[t] > 0, (t, 1, T))
\sqrt{n} \le n \ \forall n \ge 1   ==>  forall(sqrt(n) <= n, (n, 1, oo))
a_t > 0, \quad t = K - 1, \dots, 0   ==>  forall(a[t] > 0, (t, 0, K - 1))
a_t > 0, \quad t = K, K - 1, \dots, n   ==>  forall(a[t] > 0, (t, n, K))
a_t > 0, \quad t = n, \dots, n - K   ==>  forall(a[t] > 0, (t, n - K, n))
a_t > 0, \quad t = n, n + 1, \dots, K   ==>  forall(a[t] > 0, (t, n, K))
a_t > 0, \quad t = n + K, \dots, n   ==>  forall(a[t] > 0, (t, n, n + K))
a_t > 0, \quad t = 2n, \dots, n   ==>  forall(a[t] > 0, (t, n, 2*n))
\sum_{1 \le i, j \le n} h_{i,j}   ==>  Sum(Sum(h[i, j], (j, 1, n)), (i, 1, n))
h_{i,j} > 0 \ \forall 0 \le i, j < n   ==>  forall(forall(h[i, j] > 0, (j, 0, n - 1)), (i, 0, n - 1))
\forall i \le n, j \le K: h_{i,j} > 0   ==>  forall(forall(h[i, j] > 0, (j, 1, K)), (i, 1, n))
\|u\|_{2p^2} + \|v\|_{\ell_1} + \|u\|_{\ell^\infty}   ==>  norm(u, 2*p**2) + norm(v, 1) + norm(u, oo)
a_t > 0, \quad t = n, \dots, -n   ==>  forall(a[t] > 0, (t, -n, n))
w_n^1 = w_n^0   ==>  w[n, 1] == w[n, 0]
\sqrt{x} \in \mathbb{R} \text{ and } \mathbb{E}[X] \in \mathbb{R}   ==>  x >= 0 and integrable(X)
X > 0 \text{ a.s.} \iff Y > 0 \text{ a.s.}   ==>  implies(almost_surely(X > 0), almost_surely(Y > 0)) and implies(almost_surely(Y > 0), almost_surely(X > 0))
a_t = 0 \ \forall t < 1   ==>  forall(implies(t < 1, a[t] == 0), (t, int))
a_t = 0 \ \forall t \le -n   ==>  forall(implies(t <= -n, a[t] == 0), (t, int))
X \ge 1 \text{ a.s.} \implies \mathbb{E}[X] \ge 1   ==>  implies(almost_surely(X >= 1), E(X) >= 1)
\mathcal{M} + \mathsf{M} + {\bf M}_0 \le M   ==>  Mcal + Msf + Mbf0 <= M
\Bar{x} + \Tilde y + {\sf q} + \rVert u \rVert   ==>  xbar + ytilde + q + norm(u)
L(u - v) = \frac{1}{L} u   ==>  L*(u - v) == u/L
h_{t,i} > 0 \ \forall t \ge 1,\ \forall i \in [d]   ==>  forall(forall(h[t, i] > 0, (i, 1, d)), (t, 1, oo))
a_t > 0 \ \forall t   ==>  forall(a[t] > 0, (t, int))
|h_{t,i}| \le G \ \forall t \in [T], i \in [d]   ==>  forall(forall(abs(h[t, i]) <= G, (i, 1, d)), (t, 1, T))
\forall t \in [T], \forall s \le t, a_s \le a_t   ==>  forall(forall(a[s] <= a[t], (s, 1, t)), (t, 1, T))
a_t > 0 \ \forall t \in [T] \implies a_1 > 0   ==>  implies(forall(a[t] > 0, (t, 1, T)), a[1] > 0)
x^2 \le x \ \forall x \in [0, 1]   ==>  forall(implies(0 <= x <= 1, x**2 <= x), (x, real))
\forall x, y \in \mathbb{R}^d: f(x) \le f(y)   ==>  forall(forall(f(x) <= f(y), (y, vector)), (x, vector))
\exists C \in (0, \infty) \text{ such that } a_t \le C \ \forall t \ge 1   ==>  exists(C > 0 and forall(a[t] <= C, (t, 1, oo)), (C, real))
"""

# Each row is LaTeX, then words from the error.
REFUSALS = r"""
x/yz   ==>  two ways
1/2x   ==>  two ways
1/{2L}   ==>  two ways
x/y(1+y)   ==>  two ways
q(x + y)   ==>  a function or a factor
\Pi(u) = \Pi u   ==>  could be a matrix
u^\top \mathbf{Q} u > 0   ==>  could be a matrix
(A + B)u = 0   ==>  could be a matrix
\mathbf{A} \mathbf{B} = 0   ==>  could be a matrix
\forall k > 0: k^2 \ge k   ==>  integer or not
\sin(\pi t) \to 0, \ t \to \infty   ==>  integer or not
\sum_{gap=1}^T 1   ==>  only a name
a_t > 0 \ \forall t \le 3   ==>  needs a first one
a_t > 0, \ t = T, \dots, n   ==>  upwards or downwards
\sum_{t=T}^0 a_t   ==>  downwards or be empty
X > 0 \implies \mathbb{E}[X] > 0   ==>  at one outcome
X > 0 \implies \mathbb{E}[Y] < \infty   ==>  at one outcome
x = 0 \iff x X = 0 \text{ a.s.}   ==>  at one outcome
\max_{t \in [T]} a_t \le x \iff a_t \le x \ \forall t \in [T]   ==>  last statement alone or both
a_t > 0, \ t = n, \dots, 10   ==>  upwards or downwards
a_t > 0, \ t = 1 - n, \dots, 0   ==>  upwards or downwards
\sum_{t=-\infty}^T a_t   ==>  needs a first one
\sum_{t=1}^T \sum_{t > n} h_{t,n}   ==>  could bind `t` or `n`
0 \le f(u), f(v) \le 1   ==>  two ways
\Pr(0 < X, Y < 1)   ==>  two ways
\forall t \in [T]: \forall t < n: a_t \le a_n   ==>  could bind `t` or `n`
u' v = 0   ==>  could be a transpose
\log x y   ==>  where the argument ends
\log 2T   ==>  where the argument ends
\log 1/\delta   ==>  where the argument ends
\log(1+x)^2   ==>  inside or outside
\sin^{-1} x   ==>  inverse
\sum_t a_t + c   ==>  finite range
\sum a_t   ==>  give the range
\sum_{t=1} a_t   ==>  no end
\sum_{t=1}^T a_t + b_t   ==>  bracket its terms
\sum_{n=1}^T a_n - n   ==>  bracket its terms
\sum_{t=1}^T {a_t + b_t}   ==>  invisible
\sum_{t=0}^T \sum_{s<t} a_s   ==>  0 or 1
\sum_{T=1}^T a_T   ==>  its own range
\sum_{t=1}^T \sum_{s \ne t} a_s   ==>  write a range
\sum_{t \in \{1, 3, \dots, T\}} a_t   ==>  upwards by one
\sum_{t=1}^x a_t   ==>  not known to be an integer
\sum_{t=1}^T c_t   ==>  not a sequence
\sum_{t=1}^T c[t]   ==>  not a sequence
\sum_{i=1}^d u_i   ==>  coordinate
c_{T+1}   ==>  not a sequence
\tilde{a}_T   ==>  `atilde` has an index
a + 1   ==>  needs a subscript
a_x   ==>  not known to be an integer
h_{Kn}   ==>  several indices
x^{(2)}   ==>  power or an index
x_s + x^*   ==>  both be named
x^+   ==>  positive part
x^23   ==>  digit is attached
f(u)^23   ==>  digit is attached
c0   ==>  digit is attached
x^2^3   ==>  second script
x^-1   ==>  in braces
{xy}^2   ==>  how much
\frac{x}{y}^2   ==>  how much
\overline{x + y}   ==>  accent
2\frac12   ==>  mixed number
1e-9   ==>  power of ten
T \ge 1,000   ==>  without spaces or commas
0,5 < x   ==>  comma
log(x)   ==>  write \log
\frac{dy}{dx}   ==>  derivatives
f'(u)   ==>  not a known function
f^*(u)   ==>  not a known function
f^2(u)   ==>  followed directly
\nabla q(u)   ==>  declare f
\nabla^2 f(u)   ==>  no scripts
x \le \mathcal{O}(1/T)   ==>  order of growth
x \lesssim y   ==>  state an inequality
x \le \eps   ==>  macro
\lamda   ==>  did you mean `\lambda`
a_1 + a_3 + \dots + a_T   ==>  upwards by one
a_T + \dots + a_1   ==>  from a number on
a_1 - \dots - a_T   ==>  bracket the run
a_1 b_T + \dots + a_T b_1   ==>  differ in one subscript
1 + 2 + \dots + n   ==>  differ in one subscript
a_1 \ge \dots \ge a_T   ==>  dots are read
x \quad y \le 1   ==>  product or a comma
0 < x \hspace{1cm} y   ==>  product or a comma
a_t \ge 0 \ (1 \le t \le T)   ==>  no factor
{x(x + 1)}^2   ==>  how much
{\log(x)}^2   ==>  how much
x < \infty   ==>  finite
|x| y |z|   ==>  two ways
|2|x| - 1|   ==>  two ways
|x   ==>  do not pair up
(x   ==>  never closed
(x]   ==>  do not match
\|x\|   ==>  declare each vector
||x||   ==>  declare each vector
x^\top y   ==>  only a vector
\max_t a_t   ==>  finite range
\max_{x \in [0, 1]} x^2   ==>  finite range
\max_{0 \le x \le 1} x^2   ==>  integer or not
\min_{u \in \mathbb{R}^d} f(u)   ==>  `notation`
\inf f   ==>  give the range
\max_{t \in [T]} a_t c   ==>  inside the \max or after
\min_{t \in [T]} a_t + b_t   ==>  bracket its terms
x \vee y + 1   ==>  how far this reaches
x \vee y \wedge z   ==>  how far this reaches
\sum_{t=1}^T (a_t) \wedge 1   ==>  how far this reaches
\mathbb{E} X \vee 1   ==>  how far this reaches
\max_{n \in [0, 1]} n(1 - n)   ==>  finite range
a_2 + \dots + a_{2T}   ==>  its second term
x \le y & y \le z   ==>  parts two formulas
u v   ==>  multiplies two vectors
f(u, \xi)   ==>  takes one vector
q(x, y)   ==>  put it in `define`
a_T = O(1/T)   ==>  says what grows
a_t \ge O(t), \ t \to \infty   ==>  write a = O(r)
a_t = 1 - O(1/t), \ t \to \infty   ==>  write a = O(r)
a_t \le 1 \text{ as } t \to \infty   ==>  only end a limit
h_{t,i} \to 0   ==>  say what grows
\lim_{x \to \infty} 1/x = 0   ==>  integer or not
\lim_{t \to 0} a_t = 0   ==>  write \lim
2 \lim_{t \to \infty} a_t = 0   ==>  whole statement
x > 0 \to y > 0   ==>  \implies
\begin{cases} x & \text{otherwise} \\ y & x > 0 \end{cases}   ==>  only the last case
\mathbb{E} X Y   ==>  where this expectation ends
\mathbb{E}(X-1)(Y-1)   ==>  where this expectation ends
\mathbb{E}(X-1)^2   ==>  inside or outside
\mathbb{E}_T[X]   ==>  name what is known
\mathbb{E}[x]   ==>  not random
\Pr(X > 0 \mid Y > 0)   ==>  sigma-algebra
\mathbb{E}[X | Y]   ==>  filtration
0 < x, y < 1   ==>  two ways
0 < x \wedge y < 1   ==>  statements or numbers
\log x \le y, \quad x > 0   ==>  condition or a second statement
a_n \ge 0 \quad (n \ge 1)   ==>  condition or a second statement
a_n \ge 0, \ 1 \le n \le T   ==>  condition or a second statement
x > 0 \lor y > 0 \land z > 0   ==>  add brackets
x > 0 \implies y > 0 \implies z > 0   ==>  run of arrows
x \ne y \ne z   ==>  split this chain
x^2 \ge x \ \forall x > 0   ==>  integer or not
a_t \ge 0 \ \forall t \in \mathbb{N}   ==>  authors differ
a_t \le G \ \forall t \in [T], G \in (0, 1)   ==>  range or a statement
a_t \le a_T \ \forall t \in [T], T \ge 1   ==>  earlier range
\forall t \in [T], a_t \ge 0 \implies \sum_{t=1}^T a_t \ge 0   ==>  first statement alone
\forall t \in [T]: a_t \ge 0 \text{ and } T \ge 1   ==>  first statement alone
a_s \le a_t \ \forall s \le t, \forall t \ge 1   ==>  earlier range
\Pr(X > t) \le 1/t \ \forall t > 0   ==>  integer or not
a_{\lfloor x \rfloor} \le x \ \forall x \ge 1   ==>  integer or not
x \le 1 \text{ for } 2x \le 1   ==>  for a condition
\prod_{t=1}^T (1 - a_t) x_0   ==>  inside the \prod or after
\prod_{t=1}^T a_t \prod_{t=1}^T b_t   ==>  inside the \prod or after
\log \sum_{t=1}^T a_t / T   ==>  inside the \sum or after
\sum_{t=1}^T \sum_{n=1}^T a_n + b_n   ==>  bracket its terms
x \le 1 \quad\text{where}\quad y = 2   ==>  `define` or `given`
x \le y \ \text{(if 2 divides it)}   ==>  only words
Var(X)   ==>  product of letters
x \in \mathbb{Z}   ==>  declare the member
x \text{ is small}   ==>  are not read
x &\le y \\ &\le z   ==>  `steps`
x \overset{d}{=} y   ==>  what this relation means
x \le   ==>  incomplete
x > 0$ and $y > 0   ==>  one pair
"""


def rows(table):
    return [tuple(cell.strip() for cell in row.split("==>")) for row in table.strip().splitlines()]


def assert_same_meaning(latex, plain):
    assert normal(latex) is normal(plain)
    assert normal(defined(latex)) is normal(defined(plain))


@pytest.mark.parametrize(("latex", "plain"), rows(READINGS))
def test_readings(latex, plain):
    assert_same_meaning(parse(f"${latex}$", LET), parse(plain, LET))


@pytest.mark.parametrize(("latex", "cause"), rows(REFUSALS))
def test_refusals(latex, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse(f"${latex}$", LET)


def test_declarations_decide():
    assert parse("$x^+$", {"xplus": "vector"}) is parse("xplus", {"xplus": "vector"})
    assert parse("$e^x$", {"e": "real"}) is parse("e**x", {"e": "real"})
    assert parse("$f(x)$", {"f": "real"}) is parse("f*x")
    assert Reader({}, ["$f > 0$"]).term("$f(x)$") is parse("f*x")
    assert parse("$b_0$") is parse("b0")
    assert parse(r"$x > 0 \ \forall x$", {"x": "real"}) is parse("forall(x > 0, (x, real))")


def test_names_follow_the_spelling_in_the_rest_of_the_claim():
    assert parse(r"$\lambda b_0$") is parse("lambda*b0")
    assert Reader({}, ["lam > b_0"]).term(r"$\lambda b_0$") is parse("lam*b_0")
    assert parse(r"$\lambda_1$", {"lam": "seq"}) is parse("lam[1]", {"lam": "seq"})


def test_two_symbols_cannot_share_a_name_across_statements():
    reader = Reader({})
    reader.statement("$x^* > 0$")
    with pytest.raises(InputError, match="both be named"):
        reader.statement("$x_s > 0$")


def test_a_letter_in_two_fonts_is_two_names_across_statements():
    texts = [r"$\mathcal{K} > 0$", "$K > 0$"]
    assert [*map(Reader({}, texts).term, texts)] == [parse("Kcal > 0"), parse("K > 0")]
    reader = Reader({})
    reader.term(texts[0])
    with pytest.raises(InputError, match="both be named"):
        reader.term(texts[1])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"$\exists c \in \mathbb{R}: X \le c \text{ a.s.}$", "exists(almost_surely(X <= c), (c, real))"),
        ("exists(Z[t] > 0, (t, 1, T))", "exists(almost_surely(Z[t] > 0), (t, 1, T))"),
        ("implies(x > 0, exists(X <= c, (c, real)))", "implies(x > 0, exists(almost_surely(X <= c), (c, real)))"),
    ],
)
def test_a_witness_does_not_depend_on_the_outcome(written, meant):
    assert_same_meaning(Reader(LET).statement(written), parse(meant, LET))


@pytest.mark.parametrize("text", ["eventually(Z[t] > 0, t)", "big_o(Z[t], t, 1)", "P(exists(Z[t] > 0, (t, 1, T))) > 0"])
def test_limits_and_events_are_read_outcome_by_outcome(text):
    assert_same_meaning(Reader(LET).statement(text), parse(text, LET))


@pytest.mark.parametrize(
    "text",
    [
        "implies(Y > 0, exists(X <= c, (c, real)))",
        "implies(x > 0 and exists(X - c == 0, (c, real)), E(X**2) == E(X)**2)",
        "not exists(X <= c, (c, real))",
    ],
)
def test_a_witness_that_could_depend_on_the_outcome_is_refused(text):
    with pytest.raises(InputError, match="may depend on the outcome"):
        Reader(LET).statement(text)


def test_errors_name_the_line_and_the_place(tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text("[[claim]]\nname = 'c'\nshow = '$x \\le 1/2x$'\n")
    with pytest.raises(InputError, match=r"claims.toml:3: .*at character 9, `/2x`"):
        read_claim_file(path)
    path.write_text('[[claim]]\nname = "c"\nshow = "$x \\times y > 0$"\n')
    with pytest.raises(InputError, match="single quotes"):
        read_claim_file(path)


@pytest.mark.parametrize(
    "latex",
    [
        "x>0," * 2000 + "x>0",
        "x+" * 6000 + "x",
        "(" * 2000 + "x" + ")" * 2000,
        "|x" * 4000,
        r"\sqrt" * 1500 + " x",
        r"\log" * 2000 + " x",
        r"\sum_{t=1}^T" * 800 + " x",
        r"(x>0 \iff " * 25 + "x>0" + ")" * 25,
        r"\mathrm{Var}(X+" * 25 + "X" + ")" * 25,
        "(" * 25 + "x" + ", y < 1)" * 25,
    ],
    ids=lambda latex: latex[:12],
)
def test_limits(latex):
    with pytest.raises(InputError):
        parse(f"${latex}$", LET)


PIECES = sorted({piece for latex, _ in rows(READINGS) for piece in re.findall(r"\\[a-zA-Z]+ ?|\\.|.", latex)})


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(rows(READINGS)), st.integers(0, 60), st.integers(0, 6), st.sampled_from(["", *PIECES]))
def test_a_slip_of_the_keyboard_is_read_or_refused(row, start, length, piece):
    """Any other exception fails it."""
    try:
        assert not parse(f"${row[0][:start]}{piece}{row[0][start + length :]}$", LET).loose
    except InputError as error:
        assert error.cause


def test_the_parser_is_loaded_only_for_latex():
    code = "import sys; from proofcheck.language.notation import parse; parse('x'); sys.exit('proofcheck.language.latex.parser' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
