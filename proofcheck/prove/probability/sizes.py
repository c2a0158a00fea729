"""Inequalities between the sizes of numbers and vectors, from which bounds on a random variable are put together."""

from collections.abc import Callable
from functools import cache

from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR, Sort
from ...kernel.terms import Term, all_of, function, implies, make
from ..derive import conclude, lemma
from ..lemmas import follows
from ..vectors.norms import triangle
from .means import dot, size


@cache
def _general(statement: Callable[..., Term], sorts: tuple[Sort, ...], *options: int) -> Callable[..., Theorem]:
    return lemma(*sorts)(lambda *terms: follows(statement(*options, *terms), effort=2))


def _instance(statement: Callable[..., Term], *terms: Term, options: tuple[int, ...] = ()) -> Theorem:
    sorts = tuple(REAL if term.sort == INT else term.sort for term in terms)
    return _general(statement, sorts, *options)(*terms)


def _nonnegative(x: Term) -> Term:
    return size(x) >= 0


def _triangle(x: Term, y: Term) -> Term:
    return size(x + y) <= size(x) + size(y)


def _submultiplicative(x: Term, y: Term) -> Term:
    return size(dot(x, y)) <= size(x) * size(y)


def _of_sum(p: int, r: Term, s: Term, t: Term, a: Term, b: Term) -> Term:
    return implies(all_of(r >= 0, r <= s + t, s**p <= a, t**p <= b), r**p <= p * (a + b))


def _of_product(p: int, r: Term, s: Term, t: Term, a: Term, b: Term) -> Term:
    return implies(all_of(r >= 0, s >= 0, t >= 0, r <= s * t, s <= a, t**p <= b), r**p <= a**p * b)


def _of_two_squares(r: Term, s: Term, t: Term, a: Term, b: Term) -> Term:
    return implies(all_of(r <= s * t, s**2 <= a, t**2 <= b), r <= a + b)


def _of_larger(p: int, r: Term, y: Term, b: Term) -> Term:
    return implies(all_of(r >= 0, r <= y, size(y) ** p <= b), r**p <= b)


def _of_own_size(p: int, r: Term, b: Term) -> Term:
    return implies(all_of(r >= 0, r**p <= b), size(r) ** p <= b)


def _termwise(cell: Term, bound: Term, low: Term, high: Term) -> Term:
    each = make("forall_in", function(INT, lambda t: size(cell(t)) <= bound(t)), low, high)
    return implies(
        each, size(make("sum", function(INT, cell), low, high)) <= make("sum", function(INT, bound), low, high)
    )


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
        rule = _instance(_of_own_size, size(self.term), self.bound, options=(self.power,))
        return Majorant(size(self.term), self.power, self.bound, rule, self.theorem, _instance(_nonnegative, self.term))

    def _sizes(self, term: Term, other: "Majorant") -> list[Term]:
        return [size(term), size(self.term), size(other.term), self.bound, other.bound]


def sum_majorant(term: Term, bound: Term, each: Theorem) -> Majorant:
    """Of a sum, from a theorem that `bound` gives one for each of its terms."""
    cell, low, high = term.args
    rule = _general(_termwise, ((INT, VECTOR if term.sort == VECTOR else REAL), (INT, REAL), INT, INT))
    return Majorant(term, 1, make("sum", bound, low, high), rule(cell, bound, low, high), each)
