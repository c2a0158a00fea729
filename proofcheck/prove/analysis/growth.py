"""That an explicit expression is positive for all large t, because its fastest-growing term is."""

from collections.abc import Iterator

from ...kernel.axioms import absolute, exp, log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem, assume
from ...kernel.terms import ONE, Term, total
from ..algebra.operations import unit
from ..engine import budget
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.equations import unfolding
from ..engine.linear import linear
from ..engine.monomials import grouped, line
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, mentions, occurrences
from ..engine.signs import sign
from .canonical import needing_signs, rewriting
from .fractions import cleared, from_signs
from .laws import below_by_logs, log_increasing, log_of_exp, log_tangent
from .pieces import PIECEWISE, by_pieces, pieces_of

MAX_DEPTH = 9
FLATNESS = 16  # of the tangent that bounds a logarithm, against the term that is to absorb it
WAVES = ("sin", "cos")

Summand = tuple[Term, Term]  # a coefficient that stays bounded, and a positive product of atoms that move with t


def _size(term: Term, moving: Term) -> Term:
    """More than the sum of the sizes of the coefficients of what depends on a variable."""
    return total(ONE, *(absolute(as_term(p)) for p in grouped(expand(term), lambda a: moving in a.free).values()))


def _speed(term: Term, t: Term) -> tuple[int, int]:
    """A rough order of growth, which decides only what is tried first."""
    return sum(t in atom.free for atom in atoms(term) if atom.op == "exp"), -len(occurrences(term, "log"))


def _is_comparable(monomial: Term, term: Term) -> bool:
    """Whether the term seems to grow no faster than the monomial, which can then absorb a tangent of its logarithm."""
    if monomial.op == "log":
        return all(atom.op == "log" for atom in atoms(term) if atom.free & monomial.free)
    [own] = expand(monomial)
    moving = [dict(key) for key in grouped(expand(term), lambda atom: bool(atom.free & monomial.free))]
    return all(count <= dict(own).get(atom, 0) for key in moving for atom, count in key.items())


class Growth:
    """Proofs about one variable. They may assume the `thresholds`, each of which says that it is large enough."""

    def __init__(self, context: Context, t: Term) -> None:
        self.context, self.t = context, t
        self.thresholds: list[Term] = []
        self._open: list[Term] = []
        self._beyond(ONE)

    def _beyond(self, start: Term) -> Theorem:
        self.thresholds.append(normal(start))
        self.context = self.context.assume(self.t >= start)
        return assume(self.t >= start)

    def prove(self, formula: Term) -> Theorem | None:
        """A comparison that holds with room to spare, or evidently."""
        formula = normal(formula)
        if (found := self.context.quick(formula)) or formula.op not in ("le", "lt", "not"):
            return found
        gap = formula.args[0].args[0] if formula.op == "not" else formula.args[1]
        proof = self.positive(gap) or (self.positive(-gap) if formula.op == "not" else None)
        return proof and linear(formula, [proof])

    def positive(self, term: Term) -> Theorem | None:
        term = normal(term)
        found = self.context.quick(term > 0)
        if found or term in self._open or len(self._open) > MAX_DEPTH:
            return found
        budget.check(300)
        self._open.append(term)
        try:
            found = self._moving(term) if self.t in term.free else self._fixed(term)
        finally:
            self._open.pop()
        if found:
            self.context = self.context.extend(found)
        return found

    def _fixed(self, term: Term) -> Theorem | None:
        """A term without t. Samples are seldom found for all that is known, so they meet only the plain facts."""
        facts = (fact for fact in self.context.facts("le", "lt", "eq", "not") if not mentions(fact.conclusion, "apply"))
        plain = self.context.root.extend(*(fact for fact in facts if self.t not in fact.conclusion.free))
        return self.context.prove(term > 0, 0) if mentions(term, "apply") or plausible(plain, term > 0) else None

    def _direction(self, term: Term) -> int | None:
        if (known := sign(self.context, term)) and known.kind == "lt":
            return known.direction
        return next((side for side in (1, -1) if self.positive(side * term)), None)

    def _moving(self, term: Term) -> Theorem | None:
        if piecewise := [atom for atom in occurrences(term, *PIECEWISE) if self.t in atom.free]:
            atom, both = piecewise[0], pieces_of(piecewise[0])
            attempts = (by_pieces(self.context, term > 0, atom, own, self.prove) for own in (both, both[:1], both[1:]))
            return next(filter(None, attempts), None)
        for atom in (atom for atom in needing_signs(term) if self.t in atom.free):
            if not self._direction(atom.args[0]) and atom.op == "pow":
                self.positive(atom.args[1])  # a power of zero is zero
        canonical, steps = rewriting(self.context, term)
        numerator, denominators, _ = cleared(self.context, canonical)
        top = as_term(numerator)
        for base, count in denominators.items():
            if not (direction := self._direction(base)):
                return None
            top = direction**count * top
        if not (found := self._by_dominance(normal(top))):
            return None
        proof = from_signs(self.context.extend(found), "lt", canonical)
        return proof and combine(term > 0, proof, unfolding(term, steps))

    def _summands(self, term: Term) -> list[Summand]:
        """There are none if the sign of some atom is not found."""
        found = []
        for key, p in grouped(expand(term), lambda atom: self.t in atom.free and atom.op not in WAVES).items():
            direction = 1
            for atom, count in key:
                if not (side := self._direction(atom)):
                    return []
                direction *= side**count
            found.append((normal(direction * as_term(p)), normal(direction * monomial_term(key))))
        return sorted(found, key=lambda summand: _speed(summand[1], self.t), reverse=True)

    def _by_dominance(self, term: Term) -> Theorem | None:
        if (found := self.context.quick(term > 0)) or self.t not in term.free:
            return found or self._fixed(term)
        if parts := line(term, self.t):
            if not (rising := self.positive(parts[0])):
                return None
            late = self._beyond((1 - parts[1]) / parts[0])
            return combine(term > 0, [late, rising], [unit(self.context, parts[0]), 1 - parts[1]])
        if len(expand(term)) == 1:
            for atom in atoms(term):
                self._direction(atom.args[0] - 1 if atom.op == "log" else atom)
            return self.context.quick(term > 0)
        return self._by_absorbing(term)

    def _by_absorbing(self, term: Term) -> Theorem | None:
        """Each summand that may be negative is outgrown by a share of a positive one."""
        summands = self._summands(term)
        steady = [(a, m) for a, m in summands if self.t not in a.free and not self.context.quick(a <= 0)]
        positive = [pair for pair in steady if self.context.quick(pair[0] > 0)]
        positive = positive or [pair for pair in steady if self.positive(pair[0])]
        doubtful = [(a, m) for a, m in summands if not self.context.quick(a >= 0)]
        reasons: list[Factors | None] = [self.context.quick(a * m >= 0) for a, m in summands if (a, m) not in doubtful]
        for a, m in doubtful:
            size = normal(-a if self.t not in a.free and self.context.quick(a < 0) else _size(a, self.t))
            enough, moving = self.context.prove(a + size >= 0, 0), self.context.quick(m > 0)
            options = (self._outgrows((normal(b / len(doubtful)), n), (size, m)) for b, n in positive)
            if not (enough and moving and (absorbed := next(filter(None, options), None))):
                return None
            reasons += [[enough, moving], absorbed]
        return combine(term > 0, *filter(None, reasons)) if doubtful and all(reasons) else None

    def _outgrows(self, large: Summand, small: Summand) -> Theorem | None:
        (a, m), (b, n) = large, small
        if not (self.t in m.free or occurrences(n, "exp")) or not (self.positive(a * m) and self.positive(b * n)):
            return None  # a constant can only outgrow an exponential, which may decay
        return next(filter(None, self._ways_to_outgrow(large, small)), None)

    def _ways_to_outgrow(self, large: Summand, small: Summand) -> Iterator[Theorem | None]:
        (a, m), (b, n) = large, small
        if m.op == "log" and n is ONE:
            level = b / a
            if self.positive(m.args[0] - exp(level)):
                order = log_increasing.sure(self.context, exp(level), m.args[0])
                scale = self.positive(a)
                yield scale and combine(a * m > b, [order, scale], [log_of_exp(level), a], [unit(self.context, a), b])
            return
        if n.op == "log" and _is_comparable(m, n.args[0]):
            touch = FLATNESS * _size(n.args[0], self.t) * b / a
            if self.positive(touch) and (tangent := log_tangent(self.context, n.args[0], touch)):
                rest, scale = self.positive(a * m - b * (log(touch) + n.args[0] / touch - 1)), self.positive(b)
                yield rest and scale and combine(a * m > b * n, rest, [tangent, scale])
        if logs := self.positive(log(a * m) - log(b * n)):
            yield below_by_logs(self.context, b * n, a * m, logs)
