"""Inequalities between the sizes of numbers and vectors, from which bounds on a random variable are put together."""

from collections.abc import Callable
from functools import partial

from ...kernel.axioms import dot, size
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, REAL, VECTOR, Sort
from ...kernel.terms import Term, all_of, implies, make
from ..combination import combine
from ..derive import TRIVIAL, conclude, lemma, under
from ..lemmas import follows
from ..scope import function, memoised
from ..vectors.norms import nonnegative_norm, squared_cauchy_schwarz, triangle, unsquare


@memoised(None)
def _general(proof: Callable[..., Theorem], sorts: tuple[Sort, ...], *options: int) -> Callable[..., Theorem]:
    return lemma(*sorts)(partial(proof, *options))


def _instance(proof: Callable[..., Theorem], *terms: Term, options: tuple[int, ...] = ()) -> Theorem:
    sorts = tuple(REAL if term.sort == INT else term.sort for term in terms)
    return _general(proof, sorts, *options)(*terms)


def _by_products(goal: Term, premises: list[Term], *products: list[int | Term]) -> Theorem:
    """That the premises imply the goal, by a sum of products of premises (by position) and squares (by root)."""
    facts = [assume(premise) for premise in premises]
    factors = ([facts[factor] if isinstance(factor, int) else factor for factor in product] for product in products)
    return under(combine(goal, *facts, *factors), *premises)


def _nonnegative(x: Term) -> Theorem:
    return nonnegative_norm(x) if x.sort == VECTOR else follows(size(x) >= 0, effort=0)


def _triangle(x: Term, y: Term) -> Theorem:
    return follows(size(x + y) <= size(x) + size(y), effort=0)


def _submultiplicative(x: Term, y: Term) -> Theorem:
    whole, bound = size(dot(x, y)), size(x) * size(y)
    squares = squared_cauchy_schwarz(x, y) if x.sort == y.sort == VECTOR else TRIVIAL
    signed = combine(bound >= 0, [_nonnegative(x), _nonnegative(y)])
    return conclude(whole <= bound, unsquare(whole, bound), signed, squares)


def _of_sum(p: int, r: Term, s: Term, t: Term, a: Term, b: Term) -> Theorem:
    return _by_products(r**p <= p * (a + b), [r >= 0, r <= s + t, s**p <= a, t**p <= b], [1, 1], [0, 1], [s - t])


def _of_product(p: int, r: Term, s: Term, t: Term, a: Term, b: Term) -> Theorem:
    premises = [r >= 0, s >= 0, t >= 0, r <= s * t, s <= a, t**p <= b]
    if p == 1:
        return _by_products(r <= a * b, premises, [2, 4], [4, 5], [1, 5])
    return _by_products(r**2 <= a**2 * b, premises, [3, 3], [0, 3], [4, 4, t], [1, 4, t], [5, a])


def _of_two_squares(r: Term, s: Term, t: Term, a: Term, b: Term) -> Theorem:
    return _by_products(r <= a + b, [r <= s * t, s**2 <= a, t**2 <= b], [s - t], [s], [t])


def _of_larger(p: int, r: Term, y: Term, b: Term) -> Theorem:
    rule = _by_products(r**p <= b, [r >= 0, r <= size(y), size(y) ** p <= b], [1, 1], [0, 1])
    order = under(follows(r <= size(y), assume(r <= y), effort=0), r <= y)
    return conclude(implies(all_of(r >= 0, r <= y, size(y) ** p <= b), r**p <= b), rule, order)


def _termwise(cell: Term, bound: Term, low: Term, high: Term) -> Theorem:
    each = make("forall_in", function(INT, lambda t: size(cell(t)) <= bound(t)), low, high)
    whole, limit = (make("sum", function(INT, term), low, high) for term in (cell, bound))
    return follows(implies(each, size(whole) <= limit), effort=2)


def subadditive(x: Term, y: Term) -> Theorem:
    return triangle(x, y) if x.sort == VECTOR else _instance(_triangle, x, y)


class Majorant:
    """A bound on a power of the size of `term`, with the theorem that says so."""

    def __init__(self, term: Term, power: int, bound: Term, *premises: Theorem) -> None:
        self.term, self.power, self.bound = term, power, bound
        self.theorem = conclude(size(term) ** power <= bound, *premises)

    def plus(self, other: "Majorant") -> "Majorant":
        p, term = self.power, self.term + other.term
        rule = _instance(_of_sum, *self._sizes(term, other), options=(p,))
        facts = [subadditive(self.term, other.term), _instance(_nonnegative, term)]
        return Majorant(term, p, p * (self.bound + other.bound), rule, self.theorem, other.theorem, *facts)

    def times(self, other: "Majorant") -> "Majorant":
        """If this one's power is 1, the result has the other's. If both are 2, it has 1."""
        p, term = other.power, dot(self.term, other.term)
        facts = [_instance(_nonnegative, factor) for factor in (term, self.term, other.term)]
        facts += [_instance(_submultiplicative, self.term, other.term), self.theorem, other.theorem]
        if self.power == 2:
            return Majorant(
                term, 1, self.bound + other.bound, _instance(_of_two_squares, *self._sizes(term, other)), *facts
            )
        rule = _instance(_of_product, *self._sizes(term, other), options=(p,))
        return Majorant(term, p, self.bound**p * other.bound, rule, *facts)

    def above(self, term: Term, smaller: Theorem) -> "Majorant":
        """The same bound, for a term whose size the theorem shows to be at most `self.term`."""
        rule = _instance(_of_larger, size(term), self.term, self.bound, options=(self.power,))
        return Majorant(term, self.power, self.bound, rule, smaller, self.theorem, _instance(_nonnegative, term))

    def of_size(self) -> "Majorant":
        """The same bound for the size of the term, which is its own size."""
        return Majorant(size(self.term), self.power, self.bound, self.theorem)

    def _sizes(self, term: Term, other: "Majorant") -> list[Term]:
        return [size(term), size(self.term), size(other.term), self.bound, other.bound]


def sum_majorant(term: Term, bound: Term, each: Theorem) -> Majorant:
    """Of a sum, from a theorem that `bound` gives one for each of its terms."""
    cell, low, high = term.args
    rule = _general(_termwise, ((INT, VECTOR if term.sort == VECTOR else REAL), (INT, REAL), INT, INT))
    return Majorant(term, 1, make("sum", bound, low, high), rule(cell, bound, low, high), each)
