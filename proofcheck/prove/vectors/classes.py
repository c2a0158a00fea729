"""Convex, strongly convex and smooth functions: the inequalities between their values and gradients at two points."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from itertools import combinations, permutations, product
from typing import NamedTuple

from ...kernel.axioms import convex, every_vector, grad, inner, norm, value
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, ORIGIN, ZERO, Term, equal, make
from ..engine.context import Context
from ..engine.derive import at, axiom, by_identity, conclude
from ..engine.equations import definitions, unfold_theorem
from ..engine.instances import instances
from ..engine.rows import Lemma
from ..engine.scope import fresh, memoised
from ..engine.shapes import atoms
from ..engine.spelled_out import as_class

_convex_curvature = Lemma("convex_curvature").at
_smooth_curvature = Lemma("smooth_curvature").at
_convexity = Lemma("convexity").at
_interpolation = Lemma("interpolation").at
_self_bounding = Lemma("self_bounding").at

_OPS = ("convex", "strongly_convex", "smooth", "minimizer")
MAX_POINTS = (3, 4, 5, 5)  # between which the polynomial provers are given inequalities, at each effort


def _excess(f: Term, curvature: Term, u: Term, v: Term) -> Term:
    """Twice the height of f at v above the parabola of this curvature that touches it at u."""
    return 2 * (value(f, v) - value(f, u) - inner(grad(f, u), v - u)) - curvature * inner(v - u, v - u)


def _strongly_convex(f: Term, mu: Term) -> Term:
    return make("strongly_convex", f, mu)


def _above_parabolas(f: Term, mu: Term) -> Term:
    return every_vector(lambda u: every_vector(lambda v: _excess(f, mu, u, v) >= 0))


@memoised(1_000)
def _parabolas(curved: Theorem) -> Theorem:
    f, mu = curved.conclusion.args
    return conclude(_above_parabolas(f, mu), axiom("strongly_convex", f, mu), curved)


def _descent(smooth: Theorem, u: Term, v: Term) -> Theorem:
    f, L = smooth.conclusion.args
    return conclude(_excess(f, L, u, v) <= 0, axiom("descent", f, L, u, v), smooth)


def _constant_sign(smooth: Theorem) -> Theorem:
    f, L = smooth.conclusion.args
    return conclude(L >= 0, axiom("descent", f, L, ORIGIN, ORIGIN), smooth)


def _interpolation_formula(f: Term, mu: Term, L: Term, u: Term, v: Term) -> Term:
    slope = grad(f, v) - grad(f, u) - mu * (v - u)
    return inner(slope, slope) <= (L - mu) * _excess(f, mu, u, v)


def _lower_bound_formula(f: Term, low: Term) -> Term:
    return every_vector(lambda v: value(f, v) >= low)


def _self_bounding_formula(f: Term, L: Term, low: Term, u: Term) -> Term:
    return inner(grad(f, u), grad(f, u)) <= 2 * L * (value(f, u) - low)


class Grade(Enum):
    """The sharp inequalities have a higher degree. They imply the basic ones, unless mu = L."""

    BASIC = auto()
    SHARP = auto()


class Fact(NamedTuple):
    """A formula, with a way to prove it should it be needed."""

    formula: Term
    proof: Callable[[], Theorem]
    grade: Grade | None = None

    @property
    def is_basic(self) -> bool:
        return self.grade is Grade.BASIC


@dataclass(frozen=True)
class FunctionClass:
    """What a context knows of one function."""

    f: Term
    curved: Sequence[Theorem]  # convex(f) or strongly_convex(f, mu)
    smooth: Sequence[Theorem]
    minimizers: Sequence[Theorem]
    bounded: Sequence[tuple[Term, Theorem]]  # f(v) >= low for all v

    def curvatures(self) -> list[tuple[Term, Callable[[], Theorem]]]:
        """Each mu for which strongly_convex(f, mu) is known, and its proof; mu = -L if only smoothness is."""

        def known(fact: Theorem) -> tuple[Term, Callable[[], Theorem]]:
            op, (f, *constant) = fact.conclusion.op, fact.conclusion.args
            if op == "strongly_convex":
                return constant[0], lambda: fact
            mu, meaning = (ZERO, _convex_curvature) if op == "convex" else (-constant[0], _smooth_curvature)
            return mu, lambda: conclude(_strongly_convex(f, mu), meaning(f, *constant), fact)

        return [known(fact) for fact in self.curved or self.smooth]

    @property
    def _simple_grade(self) -> Grade | None:
        return Grade.BASIC if self.smooth else None

    def between(self, u: Term, v: Term) -> Iterator[Fact]:
        """Bounds on f(v) from the tangent at u."""
        f = self.f
        for mu, curved in self.curvatures():
            yield Fact(_excess(f, mu, u, v) >= 0, partial(_tangent, curved, u, v), self._simple_grade)
            for smooth in self.smooth:
                formula = _interpolation_formula(f, mu, smooth.conclusion.args[1], u, v)
                yield Fact(formula, partial(_interpolated, curved, smooth, u, v), Grade.SHARP)
        for smooth in self.smooth:
            yield Fact(_excess(f, smooth.conclusion.args[1], u, v) <= 0, partial(_descent, smooth, u, v), Grade.BASIC)

    def above_bottom(self, u: Term) -> Iterator[Fact]:
        """Bounds on f(u) from its least value."""
        for low, bounded in self.bounded:
            yield Fact(value(self.f, u) >= low, partial(at, bounded, u), self._simple_grade)
            for smooth in self.smooth:
                formula = _self_bounding_formula(self.f, smooth.conclusion.args[1], low, u)
                yield Fact(formula, partial(_self_bounded, smooth, bounded, low, u))

    def below_slope(self, context: Context, u: Term) -> Iterator[Fact]:
        """Bounds on f(u) from its gradient, by strong convexity."""
        for fact in self.curved:
            if fact.conclusion.op == "strongly_convex" and (signed := context.quick(fact.conclusion.args[1] >= 0)):
                for v in self.lowest_points:
                    formula = _dominance_formula(self.f, fact.conclusion.args[1], u, v)
                    yield Fact(formula, partial(_dominance, fact, signed, u, v), Grade.BASIC)

    def lipschitz(self, u: Term, v: Term) -> Iterator[Theorem]:
        for smooth in self.smooth:
            f, L = smooth.conclusion.args
            everywhere = _lipschitz_everywhere(f, L)
            yield at(conclude(everywhere, axiom("smooth", f, L), smooth), u, v)

    @property
    def lowest_points(self) -> list[Term]:
        return [fact.conclusion.args[1] for fact in self.minimizers]

    def stationary(self) -> list[Theorem]:
        return [
            conclude(equal(grad(self.f, point), ORIGIN), axiom("stationary", self.f, point), fact)
            for point, fact in zip(self.lowest_points, self.minimizers, strict=True)
        ]

    def convexity(self, context: Context) -> Theorem | None:
        for mu, curved in self.curvatures():
            if signed := context.quick(mu >= 0):
                return context.lookup(convex(self.f)) or conclude(
                    convex(self.f), _convexity(self.f, mu), curved(), signed
                )
        return None

    def constants(self) -> list[Theorem]:
        return [_constant_sign(smooth) for smooth in self.smooth]


def _lipschitz_everywhere(f: Term, L: Term) -> Term:
    return every_vector(lambda u: every_vector(lambda v: norm(grad(f, u) - grad(f, v)) <= L * norm(u - v)))


def _dominance_formula(f: Term, mu: Term, u: Term, v: Term) -> Term:
    return 2 * mu * (value(f, u) - value(f, v)) <= inner(grad(f, u), grad(f, u))


def _dominance(curved: Theorem, signed: Theorem, u: Term, v: Term) -> Theorem:
    f, mu = curved.conclusion.args
    formula = _dominance_formula(f, mu, u, v)
    relations = [formula.args[0] > formula.args[1], mu >= 0, _excess(f, mu, u, v) >= 0]
    summands = [(ONE, ONE, [0]), (ONE, ONE, [1, 2]), (ONE, grad(f, u) + mu * (v - u), [])]
    return by_identity(formula, relations, summands, [signed, at(_parabolas(curved), u, v)])


def _tangent(curved: Callable[[], Theorem], u: Term, v: Term) -> Theorem:
    return at(_parabolas(curved()), u, v)


def _interpolated(curved: Callable[[], Theorem], smooth: Theorem, u: Term, v: Term) -> Theorem:
    lower = curved()
    terms = (*lower.conclusion.args, smooth.conclusion.args[1], u, v)
    return conclude(_interpolation_formula(*terms), _interpolation(*terms), lower, smooth)


def _self_bounded(smooth: Theorem, bounded: Theorem, low: Term, u: Term) -> Theorem:
    terms = (*smooth.conclusion.args, low, u)
    return conclude(_self_bounding_formula(*terms), _self_bounding(*terms), smooth, bounded)


def _lower_bounds(context: Context, f: Term, minimizers: Sequence[Theorem]) -> Iterator[tuple[Term, Theorem]]:
    for fact in minimizers:
        low = value(*fact.conclusion.args)
        yield low, conclude(_lower_bound_formula(f, low), axiom("minimizer", *fact.conclusion.args), fact)
    for fact in context.facts("forall"):
        if fact.conclusion.args[0].value[1] == VECTOR:
            point = fresh("v", VECTOR)
            body = normal(fact.conclusion.args[0](point))
            if body.op == "le" and point not in (low := normal(value(f, point) - body.args[1])).free:
                yield low, fact


def _classes(context: Context) -> dict[Term, FunctionClass]:
    context = context.extend(*filter(None, map(as_class, context.facts("forall"))))

    def about(f: Term, *ops: str) -> list[Theorem]:
        return [fact for fact in context.facts(*ops) if fact.conclusion.args[0] is f]

    found = {}
    for fact in context.facts(*_OPS):
        if (f := fact.conclusion.args[0]) not in found:
            minimizers = about(f, "minimizer")
            bounded = list(_lower_bounds(context, f, minimizers))
            found[f] = FunctionClass(f, about(f, "strongly_convex", "convex"), about(f, "smooth"), minimizers, bounded)
    return found


def classes(context: Context, present: Iterable[Term] = ()) -> dict[Term, FunctionClass]:
    """Those that are given, and those of the cells of a sequence of functions that are used in the atoms present."""
    used = (atom.args[0] for atom in present if atom.op in ("value", "grad") and atom.args[0].op == "apply")
    if indexed := [fact for f in dict.fromkeys(used) for fact in instances(context, f) if fact.conclusion.op in _OPS]:
        context = context.extend(*indexed)
    while context.parent and context.parent.facts(*_OPS, "forall") == context.facts(*_OPS, "forall"):
        context = context.parent
    return context.remember("function classes", lambda: _classes(context))


def points_of(f: Term, present: Iterable[Term]) -> list[Term]:
    """The points at which the value or the gradient of f is among the terms."""
    return list(dict.fromkeys(term.args[1] for term in present if term.op in ("value", "grad") and term.args[0] is f))


def value_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    if known := classes(context, [atom]).get(atom.args[0]):
        yield from (at(bounded, atom.args[1]) for _, bounded in known.bounded)


def _two_point_facts(context: Context, known: FunctionClass, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    f, lowest = known.f, known.lowest_points
    points = [point for point in points_of(f, present) if point not in lowest][: MAX_POINTS[effort]]
    if not points:
        return
    sloped = [point for point in points if effort or grad(f, point) in present]
    yield from (inequality.proof() for point in sloped for inequality in known.above_bottom(point))
    yield from (inequality.proof() for point in sloped for inequality in known.below_slope(context, point))
    for u, v in permutations([*points, *lowest], 2):
        if u in sloped or u in lowest:
            yield from (i.proof() for i in known.between(u, v) if i.grade is not Grade.SHARP or effort)
    if any(atom.op == "norm" for atom in present):
        for u, v in combinations([*sloped, *lowest], 2):
            yield from known.lipschitz(u, v)


def class_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """What the classes of the functions say about the points present."""
    for known in classes(context, present).values():
        for curved, smooth in product(known.curved, known.smooth):
            f, *mu = curved.conclusion.args
            if mu and not set(atoms(mu[0])).isdisjoint(present):
                rule = Lemma("curvature_below_smoothness")
                yield from filter(None, [rule(context.extend(curved, smooth), f, *mu, smooth.conclusion.args[1])])
        if points_of(known.f, present):
            stationary = known.stationary()
            yield from (*known.constants(), *stationary)
            flat = definitions(stationary)
            yield from (unfold_theorem(fact, flat) for fact in _two_point_facts(context, known, present, effort))
