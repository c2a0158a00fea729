"""Join the series or the integrals of an inequality into one, and bound its terms by some whose total is known."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...kernel.axioms import absolute, exp
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, ZERO, Term, bind, make, substitute
from ..analysis.pieces import renamed
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, constant, occurrences
from ..sums.polynomials import tidied
from .attempts import arithmetic, attempt_at, first, proved
from .integrals import by_primitive, evaluated, existing
from .primitives import rate
from .sequences import divided, is_explicit, later, stated_bounds, summands
from .series import restarted, summed
from .totals import (
    EXISTS,
    MINUS_ONE,
    Total,
    Value,
    added,
    by_summands,
    combination,
    itself,
    negated,
    nonnegative,
    total_of,
)

MAX_DEPTH = 3  # of bounds that replace a part of the terms

Guess = tuple[Term, Term | None]  # terms, and perhaps their primitive


def closed_form(context: Context, whole: Total, effort: int) -> Value | None:
    return (summed if whole.is_series else evaluated)(context, whole, effort)


def _aligned(context: Context, gap: Term, effort: int) -> list[tuple[Term, Value]] | None:
    """The totals in a number as multiples of totals over one range."""
    found = []
    for atom in (atom for atom in atoms(gap) if atom.op in EXISTS):
        weight = slope(gap, atom)
        if weight is None or occurrences(weight, *EXISTS) or not (own := existing(context, total_of(atom), effort)):
            return None
        found.append((weight, own))
    if len({own.total.op for _, own in found}) != 1:
        return None
    for start in (last.total.ends[0] for _, last in found if last.total.is_series):
        if all(context.quick(own.total.ends[0] <= start) for _, own in found):
            found = [(weight, restarted(context, own, start) or own) for weight, own in found]
            break
    return found if len({own.total.ends for _, own in found}) == 1 else None


def _spreads(whole: Total, s: Term, rest: Term) -> Iterator[Guess]:
    """Terms whose total is minus the rest: its change with an end, or a power."""
    low, *high = whole.ends
    for end, side in zip(whole.ends, (1, -1), strict=False):
        for name in [x for x in atoms(end) if x.op == "variable" and x in rest.free and slope(end, x) is ONE][:1]:
            moving = normal(side * renamed(rest, {name: s - (end - name)}))
            change = later(moving, 1, s) - moving if whole.is_series else rate(moving, s)
            if change is not None:
                yield tidied(normal(change)), moving
    for k in (0, 1, 2) if high else ():
        yield tidied(normal(-rest * (k + 1) * (s - low) ** k / (high[0] - low) ** (k + 1))), None


def _envelopes(whole: Total, s: Term) -> Iterator[Guess]:
    """A tail with a tangent for its exponent, or with that and its curvature."""
    term, start = whole.at(s), whole.ends[0]
    for atom in [x for x in atoms(term) if x.op == "exp" and s in x.free and whole.is_endless][:1]:
        [exponent] = atom.args
        if (speed := rate(exponent, s)) is not None and s in speed.free:
            level, curvature = substitute(atom, {s: start}), summands(exponent, s).get(normal(s * s))
            yield normal(substitute(term, {atom: level * exp(substitute(speed, {s: start}) * (s - start))})), None
            if curvature is not None:
                yield normal(substitute(term, {atom: level * exp(curvature * (s - start) ** 2)})), None


def _lines(whole: Total, s: Term) -> Iterator[Guess]:
    """The chord, for a concave integrand, and the tangent at the middle, for a convex one."""
    if not whole.is_endless and occurrences(whole.at(s), "value", "convex_value"):
        (low, high), change = whole.ends, rate(whole.at(s), s)
        yield normal((whole.at(low) * (high - s) + whole.at(high) * (s - low)) / (high - low)), None
        if change is not None:
            middle = (low + high) / 2
            yield normal(whole.at(middle) + substitute(change, {s: middle}) * (s - middle)), None


def _stated_floors(context: Context, term: Term, s: Term) -> Iterator[Guess]:
    """Simpler terms below these, from the givens about their cells."""
    for part in summands(term, s):
        for cell in (x for x in atoms(part) if not is_explicit(x, s)):
            for gap in dict.fromkeys(stated_bounds(context, cell, s)):
                for own in dict.fromkeys([part, cell]):
                    for plain in (gap, *(substitute(gap, {normal(absolute(own)): side * own}) for side in (1, -1))):
                        mine, theirs = (divided(x, own, s)[0] for x in (term, normal(plain)))
                        if constant(theirs) and cell not in atoms(lower := normal(term - mine / theirs * plain)):
                            yield lower, None


@dataclass
class _Goal:
    """That a total plus the rest is nonnegative ("le") or positive ("lt")."""

    context: Context
    known: Value
    rest: Term
    op: str
    effort: int
    depth: int = 0

    def _of(self, term: Term, op: str) -> Term:
        return normal(make(op, 0, term + self.rest))

    def _piece(self, context: Context, piece: Total) -> Value | None:
        if has := context.lookup(piece.exists):
            return itself(piece, has)
        return closed_form(context, piece, self.effort) if piece.has_explicit_terms(context) else None

    def _enough(self, own: Value, op: str) -> Theorem | None:
        """The goal for a smaller total."""
        context, left = self.context, self._of(own.value, op)
        if own.value is not own.total.term:
            return proved(context, left, self.effort) if plausible(context, left) else None
        apart = by_summands(context, own.total, self._piece)
        found = arithmetic(context.extend(apart.theorem) if apart else context, left, self.effort)
        if found or self.depth == MAX_DEPTH or own.total.has_explicit_terms(context):
            return found
        return _Goal(context, own, self.rest, op, self.effort, self.depth + 1).prove()

    def _above(self, lower: Term, primitive: Term | None) -> Iterator[Theorem | None]:
        context, whole, effort = self.context, self.known.total, self.effort
        s = whole.name(context)
        if not plausible(whole.inside(context), whole.at(s) >= lower):
            return
        smaller = whole.with_body(s, lower)
        own = None if whole.is_series else by_primitive(context, smaller, primitive, effort)
        if not (own := own or closed_form(context, smaller, effort) or existing(context, smaller, effort)):
            return
        excess = added(MINUS_ONE, own, self.known)
        for inner, outer in dict.fromkeys([("le", self.op), (self.op, "le")]):
            enough = self._enough(own, outer)
            if enough and (sign := nonnegative(context, excess.total, excess.existence, attempt_at(effort), inner)):
                yield combine(self._of(whole.term, self.op), sign, excess.equation, enough)

    def _by_partial_sums(self) -> Theorem | None:
        n, turned, [start] = self.context.variable("partial", INT), negated(self.known), self.known.total.ends
        claim = bind("forall_from", n, make("sum", turned.total.body, start, n) <= self.rest, start)
        if not (bounded := proved(self.context, claim, self.effort)):
            return None
        law = Lemma("series_by_partial_sums").at(turned.total.body, start, self.rest, start)
        bound = conclude(turned.total.term <= self.rest, law, bounded, turned.theorem)
        return combine(self._of(self.known.total.term, "le"), bound, turned.equation)

    def _ways(self) -> Iterator[Theorem | None]:
        whole = self.known.total
        s = whole.name(self.context)
        floors = [*_stated_floors(whole.inside(self.context), whole.at(s), s)]
        is_recursive = any(later(x, 1, s) in atoms(lower) for lower, _ in floors for x in atoms(lower) if s in x.free)
        guesses = [(ZERO, None), *([] if is_recursive else floors)]
        if self.rest is not ZERO and not (whole.is_series and is_recursive):
            guesses += [*_lines(whole, s), *_spreads(whole, s, self.rest), *_envelopes(whole, s)]
        for guess in dict.fromkeys(guesses):
            yield from self._above(*guess)
        if whole.is_series and self.op == "le":
            yield self._by_partial_sums()

    def prove(self) -> Theorem | None:
        return first(self._ways())


def termwise(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not (aligned := _aligned(context, goal.args[1], effort)):
        return None
    one = combination(aligned[0][1].total, aligned)
    rest = normal(goal.args[1] - one.value)
    proof = _Goal(context, itself(one.total, one.existence), rest, goal.op, effort).prove()
    return proof and combine(goal, proof, one.equation)
