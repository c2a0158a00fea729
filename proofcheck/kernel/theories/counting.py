"""Factorials and binomial coefficients. Both are defined, so there is no axiom."""

from ..axioms import Product
from ..evaluation import where_defined
from ..sorts import INT
from ..terms import Term, make
from ..theory import Theory

theory = Theory("counting")


def _binomial(n: Term, k: Term) -> Term:
    ways = make("factorial", n) / (make("factorial", k) * make("factorial", n - k))
    return make("if", (k >= 0) & (k <= n), ways, 0)


def _factorial(n: Term) -> Term:
    return Product(lambda k: k, 1, n)


theory.define("factorial", [INT], _factorial, domain=lambda n: n >= 0, value=where_defined)
theory.define("binomial", [INT, INT], _binomial, is_atom=True, domain=lambda n, _: n >= 0, value=where_defined)
