"""A series or an integral as a positive linear functional, with the derived rules that both obey."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT, REAL
from ...kernel.terms import FALSE, ONE, ZERO, Term, abstract, all_of, equal, implies, make, number
from ...kernel.theories.integrals import is_inside
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import axiom, conclude, under
from ..engine.instances import conjuncts
from ..engine.rows import Lemma
from ..engine.scope import function
from ..logic.ranges import Attempt, Body
from .sequences import is_explicit, summands

MINUS_ONE = number(-1)
EXISTS = {"series": "summable", "integral": "has_integral", "integral_from": "has_integral_from"}
_TOTAL = {exists: op for op, exists in EXISTS.items()}


class Total(NamedTuple):
    op: str
    body: Term
    ends: tuple[Term, ...]

    @property
    def term(self) -> Term:
        return normal(make(self.op, self.body, *self.ends))

    @property
    def exists(self) -> Term:
        return normal(make(EXISTS[self.op], self.body, *self.ends))

    @property
    def is_series(self) -> bool:
        return self.op == "series"

    @property
    def is_endless(self) -> bool:
        return len(self.ends) == 1

    def at(self, point: Term) -> Term:
        return normal(self.body(point))

    def of(self, body: Body) -> Total:
        return self._replace(body=normal(function(INT if self.is_series else REAL, body)))

    def with_body(self, name: Term, term: Term) -> Total:
        return self._replace(body=normal(abstract(name, term)))

    def over(self, *ends: Term) -> Total:
        op = self.op if self.is_series else "integral" if len(ends) == 2 else "integral_from"
        return Total(op, self.body, tuple(map(normal, ends)))

    def name(self, context: Context) -> Term:
        sort, stem = (INT, "t") if self.is_series else (REAL, "s")
        return context.variable(("total", sort, self.ends), sort, stem)

    def sides(self, context: Context) -> list[list[Term]]:
        """The ways in which the variable can lie in the range."""
        s, (low, *high) = self.name(context), self.ends
        if not high:
            return [[s >= low if self.is_series else s > low]]
        return [[low < s, s < high[0]], [high[0] < s, s < low]]

    def inside(self, context: Context) -> Context:
        """With the variable in the range, if its ends are in order."""
        return context.assume(*self.sides(context)[0])

    def throughout(self, context: Context, claim: Body, attempt: Attempt) -> Theorem | None:
        s, proofs = self.name(context), []
        if (goal := normal(claim(s))).op == "true":
            return conclude(goal)
        for way, bounds in enumerate(self.sides(context)):
            empty = context.quick(self.ends[1 - way] <= self.ends[way]) if len(bounds) == 2 else None
            proof = combine(FALSE, empty, *map(assume, bounds)) if empty else attempt(context.assume(*bounds), goal)
            if not proof:
                return None
            proofs.append(under(proof, *bounds))
        guard = s >= self.ends[0] if self.is_series else is_inside(s, *self.ends)
        return generalise(conclude(implies(guard, goal), *proofs), s)

    def nonnegative_terms(self, context: Context, attempt: Attempt) -> Theorem | None:
        return self.throughout(context, lambda s: self.body(s) >= 0, attempt)

    def has_explicit_terms(self, context: Context) -> bool:
        s = self.name(context)
        return is_explicit(self.at(s), s)

    def law(self, name: str, *values: Term) -> Theorem:
        if self.is_series:
            return Lemma(f"series_{name}").at(*values, *self.ends)
        return axiom(f"{self.op}_{name}", *values, *self.ends)

    def equals(self, value: Term) -> Term:
        return all_of(self.exists, equal(self.term, value))


def total_of(atom: Term) -> Total:
    """From a series or an integral, or from the statement that it exists."""
    return Total(_TOTAL.get(atom.op, atom.op), atom.args[0], atom.args[1:])


class Value(NamedTuple):
    """That a total exists, and what it equals."""

    total: Total
    value: Term
    theorem: Theorem

    @property
    def equation(self) -> Theorem:
        return conclude(equal(self.total.term, self.value), self.theorem)

    @property
    def existence(self) -> Theorem:
        return conclude(self.total.exists, self.theorem)


def valued(whole: Total, value: Term, *facts: Theorem) -> Value:
    """From facts whose conjuncts give the existence, and give the equation by linear arithmetic."""
    equation = combine(equal(whole.term, value), *(part for fact in facts for part in conjuncts(fact)))
    return Value(whole, normal(value), conclude(whole.equals(value), *facts, equation))


def itself(whole: Total, existence: Theorem) -> Value:
    return Value(whole, whole.term, existence)


def nothing(whole: Total) -> Value:
    """The total of 0 over this range."""
    zero = whole.of(lambda _: ZERO)
    return Value(zero, ZERO, Lemma(f"{whole.op}_of_zero").at(*whole.ends))


def added(weight: Term, one: Value, other: Value) -> Value:
    """weight*one + other, over their common range."""
    whole = one.total.of(lambda s: weight * one.total.body(s) + other.total.body(s))
    law = whole.law("linear", one.total.body, other.total.body, weight)
    parts, value = weight * one.total.term + other.total.term, normal(weight * one.value + other.value)
    both = conclude(whole.equals(parts), law, one.theorem, other.theorem)
    step = conclude(equal(whole.term, parts), both)
    scaled: list[Factors] = [[one.equation, weight]] if one.value is not one.total.term else []
    equation = combine(equal(whole.term, value), step, other.equation, *scaled)
    return Value(whole, value, conclude(whole.equals(value), both, equation))


def negated(known: Value) -> Value:
    return added(MINUS_ONE, known, nothing(known.total))


def combination(whole: Total, parts: Sequence[tuple[Term, Value]]) -> Value:
    found = parts[0][1] if parts and parts[0][0] is ONE else None
    for weight, part in parts[found is not None :]:
        found = added(weight, part, found or nothing(whole))
    return found or nothing(whole)


def by_summands(context: Context, whole: Total, each: Callable[[Context, Total], Value | None]) -> Value | None:
    """From the total of each product in the variable, unless the terms are one such product."""
    s, found = whole.name(context), []
    for part, weight in summands(whole.at(s), s).items():
        if (piece := whole.with_body(s, part)) == whole or not (own := each(context, piece)):
            return None
        found.append((weight, own))
    return combination(whole, found)


def version(
    context: Context, known: Value, whole: Total, prove: Callable[[Context, Term, Term], Theorem | None]
) -> Value | None:
    """The same value for a total whose terms `prove` shows to be the same."""
    if known.total == whole:
        return known
    s = whole.name(context)
    each = whole.throughout(
        context,
        lambda x: equal(known.total.body(x), whole.body(x)),
        lambda inner, _: prove(inner, known.total.at(s), whole.at(s)),
    )
    if not each:
        return None
    law = whole.law("version", known.total.body, whole.body)
    step = conclude(whole.equals(known.total.term), law, known.theorem, each)
    return valued(whole, known.value, step, known.theorem)


def nonnegative(context: Context, whole: Total, existence: Theorem, attempt: Attempt, op: str = "le") -> Theorem | None:
    """That the total is nonnegative ("le") or positive ("lt"), as its terms are."""
    goal = make(op, 0, whole.term)
    if whole.is_series:
        each = whole.nonnegative_terms(context, attempt)
        start = each and (attempt(context, whole.at(whole.ends[0]) > 0) if op == "lt" else each)
        if not (each and start):
            return None
        law = whole.law("nonnegative", whole.body)
        bound = conclude(whole.term >= (whole.at(whole.ends[0]) if op == "lt" else 0), law, existence, each)
        return combine(goal, bound, start) if op == "lt" else bound
    order = existence if whole.is_endless else attempt(context, make(op, *whole.ends))
    each = order and whole.throughout(context.extend(order), lambda s: make(op, 0, whole.body(s)), attempt)
    return conclude(goal, whole.law("sign", whole.body), existence, order, each) if order and each else None
