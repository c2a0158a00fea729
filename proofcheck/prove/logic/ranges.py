"""Derived rules for one sum or product: cutting its range, and arguing term by term."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import FOLDS, INT, VECTOR
from ...kernel.terms import ONE, ORIGIN, ZERO, Operand, Term, any_of, equal, make, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import antisymmetry, axiom, conclude, congruence, under
from ..engine.scope import fresh, function
from .connectives import settled

Body = Callable[[Term], Term]  # a summand or a formula, as a function of the index
Attempt = Callable[[Context, Term], Theorem | None]  # a way to prove a subgoal, such as `Context.quick`

INDEX = fresh("t", INT)  # stands for the index when summands are compared; no theorem mentions it


def at_effort(effort: int) -> Attempt:
    return lambda context, goal: settled(context).prove(goal, effort)


class Series(NamedTuple):
    """A sum, a product or an extremum, whose body need not be normal."""

    op: str
    body: Term
    low: Term
    high: Term

    @property
    def term(self) -> Term:
        return make(self.op, self.body, self.low, self.high)

    @property
    def length(self) -> Term:
        return self.high - self.low + 1

    @property
    def unit(self) -> Term:
        return ONE if self.op == "product" else ORIGIN if self.term.sort == VECTOR else ZERO

    def at(self, index: Term) -> Term:
        return normal(self.body(index))

    def over(self, low: Term, high: Term) -> Series:
        return Series(self.op, self.body, normal(low), normal(high))

    def of(self, body: Body) -> Series:
        """The sum of other terms over this range."""
        return summation(body, self.low, self.high)

    def join(self, left: Term, right: Term) -> Term:
        return make(FOLDS[self.op], left, right)


def series(atom: Term) -> Series:
    return Series(atom.op, *atom.args)


def summation(body: Callable[[Term], Operand], low: Term, high: Term) -> Series:
    return Series("sum", function(INT, body), normal(low), normal(high))


def in_terms_of(term: Term, t: Term) -> Body:
    return lambda index: substitute(term, {t: index})


def emptiness(whole: Series) -> Theorem:
    """That a range without terms gives 0, or 1."""
    return axiom(f"{whole.op}_empty", whole.body, whole.low, whole.high)


def split(context: Context, whole: Series, last: Term) -> Theorem | None:
    """The whole from its part up to `last` and the rest, if that index is evidently a place to cut."""
    inside = context.quick((whole.low <= last + 1) & (last <= whole.high))
    if not inside:
        return None
    left, right = whole.over(whole.low, last), whole.over(last + 1, whole.high)
    rule = axiom(f"{whole.op}_split", whole.body, whole.low, normal(last), whole.high)
    return conclude(equal(whole.term, whole.join(left.term, right.term)), rule, inside)


def shifted(whole: Series, by: Term) -> tuple[Series, Theorem]:
    """The same sum with its range moved up, and that it is the same."""
    moved = summation(lambda t: whole.body(t - by), whole.low + by, whole.high + by)
    return moved, axiom("sum_shift", whole.body, whole.low, whole.high, normal(by))


def reflected(whole: Series) -> tuple[Series, Theorem]:
    """The same sum over the negatives of its indices, and that it is the same."""
    mirrored = summation(lambda t: whole.body(-t), -whole.high, -whole.low)
    return mirrored, axiom("sum_reflect", whole.body, whole.low, whole.high)


def within(context: Context, low: Term, high: Term) -> tuple[Term, Context]:
    """A new index, and the context in which it lies in the range."""
    t = context.variable(("index", normal(low), normal(high)), INT)
    return t, context.assume(t >= low, t <= high)


def for_each_index(t: Term, low: Term, high: Term, claim: Term, proof: Theorem) -> Theorem:
    """The claim throughout the range, from a proof that assumes `t` to lie there."""
    return generalise(conclude(any_of(t < low, t > high, claim), under(proof, t >= low, t <= high)), t)


def throughout(context: Context, claim: Body, low: Term, high: Term, attempt: Attempt) -> Theorem | None:
    """The claim at every index of the range."""
    t, inside = within(context, low, high)
    proof = attempt(inside, normal(claim(t)))
    return for_each_index(t, low, high, claim(t), proof) if proof else None


def _summed(whole: Series, each: Theorem) -> Theorem:
    return conclude(whole.term >= 0, axiom("sum_nonnegative", whole.body, whole.low, whole.high), each)


def nonnegative_sum(context: Context, whole: Series, attempt: Attempt) -> Theorem | None:
    """That a sum is nonnegative, as its terms are."""
    each = throughout(context, lambda t: whole.body(t) >= 0, whole.low, whole.high, attempt)
    return _summed(whole, each) if each else None


def zero_sum(context: Context, whole: Series, attempt: Attempt) -> Theorem | None:
    """That a sum of numbers or of vectors is zero, as its terms are."""
    t, inside = within(context, whole.low, whole.high)
    proof = attempt(inside, normal(equal(whole.body(t), whole.unit)))
    if not proof:
        return None
    if whole.unit is ZERO:
        return _zero_sum(whole, t, proof)
    total = normal(whole.term)
    along = whole.of(lambda s: make("inner", whole.body(s), total))
    each = congruence(lambda u: make("inner", u, total), whole.at(t), ORIGIN, proof)
    pulled_in = axiom("sum_inner", whole.body, whole.low, whole.high, total)
    flat = combine(make("inner", total, total) <= 0, pulled_in, _zero_sum(along, t, each))
    return conclude(equal(total, ORIGIN), axiom("inner_definite", total), flat)


def _zero_sum(whole: Series, t: Term, vanishes: Theorem) -> Theorem:
    bounds = []
    for side in (whole, whole.of(lambda s: -whole.body(s))):
        claim = side.body(t) >= 0
        bounds.append(_summed(side, for_each_index(t, whole.low, whole.high, claim, combine(claim, vanishes))))
    return antisymmetry(whole.term, *bounds)
