"""Sums, products, minima and maxima over a finite range of integers."""

from collections.abc import Callable

from ..axioms import Max, Min, Product, Sum, every_in, some, zero_like
from ..sorts import INT, MATRIX, REAL, VECTOR, Signature, Sort, one_of, takes
from ..terms import Term, all_of, equal, implies
from ..theory import Row, Theory
from .logic import over_a_range

theory = Theory("ranges")


def _fold(word: str) -> Row:
    return over_a_range(word, lambda at, term, bound: at.accumulate(term, bound))


def _of(*images: Sort) -> Signature:
    return one_of(*(takes((INT, image), INT, INT, gives=image) for image in images))


_NOT_EMPTY = Row(domain=lambda _, low, high: low <= high)

theory.operation("sum", _of(INT, REAL, VECTOR, MATRIX), **_fold("Sum"))
theory.operation("product", _of(INT, REAL), **_fold("Product"))
theory.operation("minimum", _of(INT, REAL), **(_fold("Min") | _NOT_EMPTY))
theory.operation("maximum", _of(INT, REAL), **(_fold("Max") | _NOT_EMPTY))


def _is_among(x: Term, r: Term, m: Term, n: Term) -> Term:
    return implies(m <= n, some(lambda t: all_of(m <= t, t <= n, equal(x, r(t)))))


_AXIOMS: dict[str, Callable[..., Term]] = {
    "sum_empty": lambda a, m, n: implies(n < m, equal(Sum(a, m, n), zero_like(a(m)))),
    "sum_split": lambda a, m, k, n: implies(
        (m <= k + 1) & (k <= n), equal(Sum(a, m, n), Sum(a, m, k) + Sum(a, k + 1, n))
    ),
    "sum_shift": lambda a, m, n, k: equal(Sum(a, m, n), Sum(lambda t: a(t - k), m + k, n + k)),
    "sum_reflect": lambda a, m, n: equal(Sum(a, m, n), Sum(lambda t: a(-t), -n, -m)),
    "sum_nonnegative": lambda r, m, n: implies(every_in(lambda t: r(t) >= 0, m, n), Sum(r, m, n) >= 0),
    "product_empty": lambda r, m, n: implies(n < m, equal(Product(r, m, n), 1)),
    "product_split": lambda r, m, k, n: implies(
        (m <= k + 1) & (k <= n), equal(Product(r, m, n), Product(r, m, k) * Product(r, k + 1, n))
    ),
    "minimum": lambda r, m, n: every_in(lambda t: Min(r, m, n) <= r(t), m, n) & _is_among(Min(r, m, n), r, m, n),
    "maximum": lambda r, m, n: every_in(lambda t: r(t) <= Max(r, m, n), m, n) & _is_among(Max(r, m, n), r, m, n),
}
theory.axioms(_AXIOMS)
