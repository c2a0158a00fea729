"""A few hypotheses about real variables: their context, their bounds, and sample points."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice, product
from typing import NamedTuple

from flint import arb, fmpq

from ...kernel import polynomial as poly
from ...kernel.balls import sign as ball_sign
from ...kernel.boxes import Values
from ...kernel.normal import expand, negate, normal
from ...kernel.polynomial import Monomial, as_term
from ...kernel.rules import Theorem, assume, deduce
from ...kernel.sorts import REAL
from ...kernel.terms import TRUE, ZERO, Term, equal, ordered
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import under
from ..engine.equations import unfold_theorem
from ..engine.instances import conjuncts
from ..engine.monomials import line
from ..engine.scope import fresh
from ..engine.shapes import comparison
from ..engine.signs import sign
from ..engine.splitting import each_case
from .canonical import rewriting
from .enclosing import ball, holds_at
from .fractions import divided, fraction, without_denominators, without_signed_factors
from .points import interior_points

MAX_CORNERS = 8
EDGE_STRIDE = 16  # one in so many points is moved to the edges
GUESS_SHARE = 0.6  # of the work that is left

Attempt = Callable[[], Theorem | None]


class Bound(NamedTuple):
    """That side * (variable - end) is nonnegative, or positive if the theorem is strict."""

    side: int
    end: Term
    theorem: Theorem


@dataclass
class Workspace:
    """What the regions of one search share."""

    root: Context
    solve: Callable[[Region, Term], Theorem | None]
    effort: int = 0
    path: list[tuple[Region, Term]] = field(default_factory=list)  # the goals that are open
    tricks: list[str] = field(default_factory=list)  # the open moves that may not be used within themselves
    failed: dict[tuple[Region, Term], int] = field(default_factory=dict)  # at which effort
    _regions: dict[frozenset[Term], Region] = field(default_factory=dict)
    _names: list[Term] = field(default_factory=list)

    def region(self, hypotheses: Iterable[Term]) -> Region:
        key = frozenset(hypotheses) - {TRUE}
        if key not in self._regions:
            self._regions[key] = Region(self, ordered(key))
        return self._regions[key]

    def name(self, taken: Iterable[Term]) -> Term:
        """A variable that is not taken. The same few are used again, so that what was proved of them is found."""
        taken = set(taken)
        while all(name in taken for name in self._names):
            self._names.append(fresh("z", REAL))
        return next(name for name in self._names if name not in taken)

    def prove(self, facts: Iterable[Theorem], goal: Term) -> Theorem | None:
        """The goal from these facts alone, in the region that they describe."""
        kept = _simplified(self.root, [part for fact in facts for part in conjuncts(fact)])
        proof = self.region(fact.conclusion for fact in kept).prove(goal)
        return proof and using(proof, kept)

    def sparingly(self, attempt: Attempt) -> Theorem | None:
        """Leave time for the alternatives to the outermost guess."""
        if "guess" in self.tricks:
            return attempt()
        return self.once("guess", lambda: budget.within(budget.remaining() * GUESS_SHARE, attempt))

    def once(self, trick: str, attempt: Attempt, times: int = 1) -> Theorem | None:
        """The attempt, unless so many uses of the trick are open already."""
        if self.tricks.count(trick) >= times:
            return None
        self.tricks.append(trick)
        try:
            return attempt()
        finally:
            self.tricks.pop()


def using(proof: Theorem, facts: Sequence[Theorem]) -> Theorem:
    """The proof, with the facts in place of the hypotheses that they conclude."""
    used = [fact for fact in facts if fact.conclusion in proof.hypotheses and fact.rule != "assume"]
    return deduce(proof.conclusion, [under(proof, *(fact.conclusion for fact in used)), *used]) if used else proof


def _degree(monomial: Monomial) -> int:
    """A compound atom counts as nonlinear."""
    return sum(count * (2 if atom.args else 1) for atom, count in monomial if atom.free)


def is_linear(formula: Term) -> bool:
    """Whether a formula needs no simplifying: it is linear in the variables, or is no comparison at all."""
    shape = comparison(formula)
    return not shape or (shape[0] != "ne" and all(_degree(monomial) < 2 for monomial in shape[1]))


def _tightest(facts: Iterable[Theorem]) -> list[Theorem]:
    """Of the inequalities that differ only in their constant, the strongest."""
    best: dict[Term, tuple[tuple[fmpq, bool], Theorem]] = {}
    for fact in facts:
        key, slack = fact.conclusion, (poly.UNIT, False)
        if key.op in ("le", "lt") and key.free:
            p = dict(expand(key.args[1]))
            offset, scale = p.pop((), 0), poly.content(p)
            key, slack = as_term(poly.scale(p, 1 / scale)), (offset / scale, key.op == "le")
        if key not in best or slack < best[key][0]:
            best[key] = slack, fact
    return [fact for _, fact in best.values()]


def _simplified(root: Context, facts: Sequence[Theorem]) -> list[Theorem]:
    """The facts in canonical form and without factors of known sign, leaving out those that simpler ones imply."""
    kept = _tightest(fact for fact in facts if is_linear(fact.conclusion))
    for fact in sorted((fact for fact in facts if not is_linear(fact.conclusion)), key=lambda f: f.conclusion.depth):
        context = root.assume(*ordered({known.conclusion for known in kept}))
        stated = assume(fact.conclusion)
        simple = context.remember(("simplified", stated.conclusion), partial(_simpler, context, stated))
        kept = _tightest([*kept, *(using(part, [*kept, fact]) for part in simple)])
    return kept


def _simpler(context: Context, fact: Theorem) -> list[Theorem]:
    if context.quick(fact.conclusion):
        return []
    fact = unfold_theorem(fact, rewriting(context, fact.conclusion)[1])
    if fact.conclusion.op not in ("le", "lt"):
        return [without_denominators(context, fact) if fact.conclusion.op == "eq" else fact]
    return [without_signed_factors(context, fact)]


class Region:
    def __init__(self, workspace: Workspace, hypotheses: Sequence[Term]) -> None:
        self.workspace, self.hypotheses = workspace, hypotheses
        self.facts = [assume(formula) for formula in hypotheses]
        self.names = frozenset().union(*(formula.free for formula in hypotheses))
        self._assumed = workspace.root.assume(*hypotheses)
        self._points: dict[frozenset[Term], list[Values]] = {}

    @cached_property
    def context(self) -> Context:
        solved = (bound.theorem for name in ordered(self.names) for bound in self.bounds(name))
        return self._assumed.extend(*solved)

    def learn(self, theorem: Theorem) -> None:
        self.context = self.context.extend(theorem)

    def points(self, *terms: Term) -> list[Values]:
        """Points of the region at which these terms have values. There are none if it has no interior."""
        names = self.names.union(*(term.free for term in terms))
        if names not in self._points:
            self._points[names] = interior_points(self.hypotheses, ordered(names))
        return self._points[names]

    def values(self, term: Term, *others: Term) -> list[arb]:
        return [ball(term, point) for point in self.points(term, *others)]

    def plausible(self, formula: Term) -> bool:
        denial = negate(normal(formula))
        points = chain(self.points(denial), self._edges(denial) if denial.op in ("le", "eq") else ())
        return not any(holds_at(denial, point) for point in points)

    def _edges(self, formula: Term) -> Iterator[Values]:
        """Points at which one variable, or each, is zero or at a bound: where a strict inequality most often fails."""
        names = ordered(formula.free)
        weak = {name: [end for _, end, why in self.bounds(name) if why.conclusion.op == "le"] for name in names}
        moves = [{name: end} for name in names for end in (*weak[name], ZERO)]
        corners = islice(product(*([(name, end) for end in weak[name]] for name in names if weak[name])), MAX_CORNERS)
        for move in [*moves, dict.fromkeys(names, ZERO), *map(dict, corners)]:
            for point in self.points(formula)[::EDGE_STRIDE]:
                moved = {name: ball(move.get(name, name), point) for name in ordered(self.names | formula.free)}
                if all(holds_at(hypothesis, moved) for hypothesis in self.hypotheses):
                    yield moved

    def factors(self, term: Term) -> dict[Term, int]:
        """Those of the term's canonical form, each with its power, which is negative in a denominator."""
        return fraction(self.context, rewriting(self.context, term)[0]).powers

    def is_bounded(self, name: Term) -> bool:
        return len({bound.side for bound in self.bounds(name)}) == 2

    def edge(self, term: Term) -> Term | None:
        """A case that sets aside the points at which a linear factor of the term may be zero."""
        for factor in fraction(self.context, term).powers:
            if factor.free and is_linear(normal(factor > 0)) and not self.plausible(~equal(factor, 0)):
                return normal((self.direction(factor) or 1) * factor > 0)
        return None

    def direction(self, term: Term) -> int | None:
        """1 if the term seems to be nonnegative throughout, -1 if nonpositive."""
        signs = filter(None, (ball_sign(ball(term, point)) for point in self.points(term)))
        first = next(signs, 1)
        return None if -first in signs else first

    def is_defined(self, term: Term) -> bool:
        return all(value.is_finite() for value in self.values(term))

    def vanishes(self, term: Term) -> bool:
        values = (ball(term, point) for point in self.points(term)[::3])
        return bool(self.points(term)) and all(value.is_finite() and not ball_sign(value) for value in values)

    def bounds(self, name: Term) -> list[Bound]:
        """The hypotheses that are linear in the variable, solved for it."""

        def solve() -> list[Bound]:
            found = []
            for fact in self.facts:
                if fact.conclusion.op in ("le", "lt") and (parts := line(fact.conclusion.args[1], name)):
                    known = sign(self._assumed, parts[0])
                    if known and known.kind == "lt":
                        end, side = normal(-parts[1] / parts[0]), known.direction
                        if theorem := divided(self._assumed, fact, side * parts[0], side * (name - end)):
                            found.append(Bound(side, end, theorem))
            closed = [bound for bound in found if not bound.end.free]
            weaker = [a for a in closed for b in closed if a.side == b.side and ball(a.side * (b.end - a.end), {}) > 0]
            return [bound for bound in found if bound not in weaker]

        return self._assumed.remember(("bounds", name), solve)

    def name(self, *terms: Term) -> Term:
        return self.workspace.name(self.names.union(*(term.free for term in terms)))

    def prove(self, goal: Term) -> Theorem | None:
        return self.workspace.solve(self, normal(goal))

    def assuming(self, formulas: Sequence[Term], goal: Term) -> Theorem | None:
        return self.workspace.prove([*self.facts, *map(assume, formulas)], goal)

    def by_cases(self, goal: Term, case: Term) -> Theorem | None:
        return each_case(goal, (case, ~case), lambda side: self.assuming([side], goal))
