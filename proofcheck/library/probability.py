"""Means and tails. Citing one of these means proving that its expectations are finite."""

from sympy import Abs, Eq, sqrt

from .. import Claim, E, P, convex, function, norm, random_variables, random_vector, real, vector

X, Y = random_variables("X Y")
g, u, f, c = random_vector("g"), vector("u"), function("f"), real("c")

markov = Claim("markov", given=[X >= 0, c > 0], show=P(X >= c) <= E(X) / c)
chebyshev = Claim("chebyshev", given=[c > 0], show=P(Abs(X - E(X)) >= c) <= E((X - E(X)) ** 2) / c**2)
bias_variance = Claim("bias_variance", show=Eq(E(norm(g - u) ** 2), norm(E(g) - u) ** 2 + E(norm(g - E(g)) ** 2)))
cauchy_schwarz_means = Claim("cauchy_schwarz_means", show=E(X * Y) ** 2 <= E(X**2) * E(Y**2))
jensen_mean = Claim("jensen_mean", given=[convex(f)], show=f(E(g)) <= E(f(g)))
jensen_root = Claim("jensen_root", given=[X >= 0], show=E(sqrt(X)) <= sqrt(E(X)))
