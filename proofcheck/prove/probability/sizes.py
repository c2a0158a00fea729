"""Inequalities between the sizes of numbers and vectors, from which bounds on a random variable are put together."""

from ...kernel.axioms import dot, size
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, make
from ..engine.combination import combine
from ..engine.derive import conclude
from ..engine.rows import Lemma
from ..vectors.norms import nonnegative_norm, scaled_norm, triangle


def _nonnegative(x: Term) -> Theorem:
    return nonnegative_norm(x) if x.sort == VECTOR else Lemma("abs_nonnegative").at(x)


def _submultiplicative(x: Term, y: Term) -> Theorem:
    if (x.sort == VECTOR) == (y.sort == VECTOR):
        return Lemma("abs_inner" if x.sort == VECTOR else "abs_product").at(x, y)
    same = scaled_norm(*((y, x) if x.sort == VECTOR else (x, y)))
    return combine(size(x * y) <= size(x) * size(y), same)


def subadditive(x: Term, y: Term) -> Theorem:
    return triangle(x, y) if x.sort == VECTOR else Lemma("abs_triangle").at(x, y)


class Majorant:
    """A bound on a power of the size of `term`, with the theorem that says so."""

    def __init__(self, term: Term, power: int, bound: Term, *premises: Theorem) -> None:
        self.term, self.power, self.bound = term, power, bound
        self.theorem = conclude(size(term) ** power <= bound, *premises)

    def plus(self, other: "Majorant") -> "Majorant":
        p, term = self.power, self.term + other.term
        rule = Lemma(f"majorant_sum_{p}").at(*self._sizes(term, other))
        facts = [subadditive(self.term, other.term), _nonnegative(term)]
        return Majorant(term, p, p * (self.bound + other.bound), rule, self.theorem, other.theorem, *facts)

    def times(self, other: "Majorant") -> "Majorant":
        """If this one's power is 1, the result has the other's. If both are 2, it has 1."""
        p, term = other.power, dot(self.term, other.term)
        facts = [_nonnegative(factor) for factor in (term, self.term, other.term)]
        facts += [_submultiplicative(self.term, other.term), self.theorem, other.theorem]
        if self.power == 2:
            rule = Lemma("majorant_squares").at(*self._sizes(term, other))
            return Majorant(term, 1, self.bound + other.bound, rule, *facts)
        rule = Lemma(f"majorant_product_{p}").at(*self._sizes(term, other))
        return Majorant(term, p, self.bound**p * other.bound, rule, *facts)

    def above(self, term: Term, smaller: Theorem) -> "Majorant":
        """The same bound, for a term whose size the theorem shows to be at most `self.term`."""
        rule = Lemma(f"majorant_above_{self.power}").at(size(term), self.term, self.bound)
        return Majorant(term, self.power, self.bound, rule, smaller, self.theorem, _nonnegative(term))

    def of_size(self) -> "Majorant":
        """The same bound for the size of the term, which is its own size."""
        return Majorant(size(self.term), self.power, self.bound, self.theorem)

    def _sizes(self, term: Term, other: "Majorant") -> list[Term]:
        return [size(term), size(self.term), size(other.term), self.bound, other.bound]


def sum_majorant(term: Term, bound: Term, each: Theorem) -> Majorant:
    """Of a sum, from a theorem that `bound` gives one for each of its terms."""
    cell, low, high = term.args
    rule = Lemma("norm_of_sum" if term.sort == VECTOR else "abs_of_sum").at
    return Majorant(term, 1, make("sum", bound, low, high), rule(cell, bound, low, high), each)
