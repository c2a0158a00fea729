"""A term along a segment, at the step 1/t: its slope at the start, and a proof that what remains is o(1/t)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.axioms import grad, inner
from ...kernel.definitions import DEFINITIONS
from ...kernel.normal import expand, normal
from ...kernel.polynomial import Monomial
from ...kernel.rules import Theorem, definition, generalise
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ONE, ZERO, Term, abstract, implies, make, substitute, subterms, total
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import TRIVIAL, at, conclude, under
from ..engine.instances import instances
from ..engine.monomials import grouped
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import fresh
from ..logic.ranges import for_each_index, nonnegative_sum, series, within

KINKED = frozenset({"convex_value", "norm", "general_norm", "abs", "max"})  # convex, and perhaps with no derivative


class NoSlope(Exception):
    """The term is not known to have a derivative, or to lie below its chords."""


class Expansion(NamedTuple):
    """A term as start + slope/t + rest."""

    start: Term
    slope: Term
    rest: Term
    small: Theorem  # that the rest is o(1/t)


def _applied(name: str, values: list[Term], *premises: Theorem) -> Theorem:
    return LIBRARY.row(name).applied(values, premises)


def curvatures(context: Context, h: Term) -> list[Theorem]:
    """That the convex function is strongly so, as far as that is given."""
    stated = [*context.facts("convex_strongly"), *instances(context, h)]
    return [fact for fact in stated if fact.conclusion.op == "convex_strongly" and fact.conclusion.args[0] is h]


@dataclass(frozen=True)
class Segment:
    """From `start` towards the variable `end`. The terms that it takes are in that variable."""

    start: Term
    end: Term
    t: Term

    @property
    def step(self) -> Term:
        return normal(1 / self.t)

    @property
    def point(self) -> Term:
        return normal(self.start + self.step * (self.end - self.start))

    def first(self, term: Term) -> Term:
        return normal(substitute(term, {self.end: self.start}))

    def moved(self, term: Term) -> Term:
        return normal(substitute(term, {self.end: self.point}))

    def _ends(self, argument: Term) -> tuple[Term, Term]:
        """Of an argument that moves along a line too."""
        first = self.first(argument)
        if self.moved(argument) is not normal(first + self.step * (argument - first)):
            raise NoSlope
        return first, argument

    def _chord(self, context: Context, atom: Term) -> tuple[Term, Theorem]:
        first, step = self.first(atom), self.step
        chord, is_step = first + step * (atom - first), Lemma("unit_step").sure(context, self.t)
        match atom.op, atom.args:
            case "sum", _:
                t, inside = within(context, *atom.args[1:])
                whole = series(atom)
                bound, proof = self.above(inside, whole.at(t))
                gaps = whole.of(lambda i: substitute(bound - self.moved(whole.at(t)), {t: i}))
                summed = nonnegative_sum(context, gaps, lambda *_: proof) or TRIVIAL
                return normal(whole.of(lambda i: substitute(bound, {t: i})).term), summed
            case "convex_value", (h, x) if curved := curvatures(context, h):
                (u, v), mu = self._ends(x), curved[0].conclusion.args[1]
                meaning = definition("convex_strongly", h, mu)
                everywhere = conclude(DEFINITIONS["convex_strongly"].meaning(h, mu), meaning, curved[0])
                chord, rule = chord - mu * step * (1 - step) * inner(v - u, v - u) / 2, at(everywhere, u, v, step)
            case "convex_value", (h, x):
                rule = Lemma("chord_of_convex_value").at(h, *self._ends(x), step)
            case op, (x, *others) if op in KINKED:
                more = self._ends(others[0]) if op == "max" else others
                rule = Lemma(f"chord_of_{op}").at(*self._ends(x), step, *more)
            case _:
                raise NoSlope
        return normal(chord), conclude(self.moved(atom) <= chord, rule, is_step)

    def above(self, context: Context, term: Term) -> tuple[Term, Theorem]:
        """The term at the step, with the chords of its convex parts for those, and that this is no less."""
        parts, uses = [], list[Factors]()
        for key, coefficient in grouped(expand(term), lambda atom: self.end in atom.free).items():
            weight, part = poly.as_term(coefficient), poly.monomial_term(key)
            if not any(map(self._is_kinked, (atom for atom, _ in key))):
                parts.append(weight * self.moved(part))
            elif signed := context.quick(weight >= 0):
                bound, proof = self._chord(context, normal(part))
                parts.append(weight * bound)
                uses.append([signed, proof])
            else:
                raise NoSlope
        bound = normal(total(*parts))
        return bound, combine(self.moved(term) <= bound, *uses) if uses else TRIVIAL

    def _is_kinked(self, atom: Term) -> bool:
        return any(part.op in KINKED and self.end in part.free for part in subterms(atom))

    def _sequence(self, term: Term) -> Term:
        return abstract(self.t, normal(term))

    def _product(self, left: Expansion, right: Expansion) -> Expansion:
        values = [self._sequence(left.rest), left.slope, self._sequence(right.rest), right.slope]
        both = (left.rest + left.slope * self.step) * (right.rest + right.slope * self.step)
        found = Expansion(ZERO, ZERO, both, _applied("small_product", values, left.small, right.small))
        found = self._plus(self._plus(found, left.start, right), right.start, left)
        return found._replace(start=normal(left.start * right.start))

    def _plus(self, left: Expansion, weight: Term, right: Expansion) -> Expansion:
        start, slope, rest = (normal(x + weight * y) for x, y in zip(left[:3], right[:3], strict=True))
        if rest is left.rest:
            return Expansion(start, slope, rest, left.small)
        values = [self._sequence(left.rest), weight, self._sequence(right.rest)]
        return Expansion(start, slope, rest, _applied("small_sum", values, left.small, right.small))

    def _of_sum(self, atom: Term) -> Expansion:
        whole, i, x = series(atom), fresh("i", INT), fresh("x", REAL)
        *each, small = self.expansion(whole.at(i))
        start, slope, rest = (normal(make("sum", abstract(i, term), whole.low, whole.high)) for term in each)
        terms = abstract(i, abstract(x, substitute(each[2], {self.step: 1 / x})))
        smalls = for_each_index(i, whole.low, whole.high, small.conclusion, small)
        return Expansion(start, slope, rest, _applied("small_terms", [terms, whole.low, whole.high], smalls))

    def _factors(self, key: Monomial) -> Iterator[Expansion]:
        for atom, count in key:
            if atom is self.step:
                each = Expansion(ZERO, ONE, ZERO, Lemma("small_square").at(0))
            elif atom.op == "value" and self.t not in atom.args[0].free:
                f, point = atom.args
                u = normal(substitute(point, {self.step: ZERO}))
                w = normal(substitute(point, {self.step: ONE}) - u)
                if self.t in u.free | w.free or point is not normal(u + self.step * w):
                    raise NoSlope
                rest = normal(make("bregman", f, point, u))
                each = Expansion(make("value", f, u), inner(grad(f, u), w), rest, Lemma("small_bregman").at(f, u, w))
            elif atom.op == "sum":
                each = self._of_sum(atom)
            else:
                raise NoSlope
            yield from [each] * count

    def expansion(self, term: Term) -> Expansion:
        """Of a term at the step, that is a polynomial in it, in values of functions, and in sums of such terms."""
        powers = grouped(expand(term), lambda atom: self.t in atom.free)
        start, slope, curve = (poly.as_term(powers.pop(((self.step, k),) if k else (), {})) for k in range(3))
        found = Expansion(start, slope, normal(curve * self.step**2), Lemma("small_square").at(curve))
        for key, coefficient in powers.items():
            found = self._plus(found, poly.as_term(coefficient), reduce(self._product, self._factors(key)))
        return found

    def slope(self, context: Context, term: Term, nonnegative: Theorem) -> Theorem:
        """That the slope of a term that starts at zero is nonnegative, as the term is at the step.

        `nonnegative` may assume that t >= 1, and the context does.
        """
        bound, is_above = self.above(context, term)
        _, slope, rest, small = self.expansion(bound)
        each = under(combine(bound >= 0, nonnegative, is_above), self.t >= 1)
        every = generalise(conclude(implies(self.t >= 1, bound >= 0), each), self.t)
        return _applied("slope_at_least_point", [self._sequence(rest), slope], small, every)
