"""Convex, strongly convex and smooth functions: the inequalities between their values and gradients at two points."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from itertools import combinations, permutations, product
from typing import NamedTuple

from ...kernel.axioms import convex, every_vector, grad, value
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ORIGIN, Term, equal
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude
from ..engine.equations import definitions, unfold_theorem
from ..engine.instances import instances
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import fresh, memoised
from ..engine.shapes import atoms
from ..engine.spelled_out import as_class, is_about_all

_OPS = ("convex", "strongly_convex", "smooth", "minimizer")
MAX_POINTS = (3, 4, 5, 5)  # between which the polynomial provers are given inequalities, at each effort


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


def as_fact(theorem: Theorem) -> Fact:
    return Fact(theorem.conclusion, lambda: theorem)


@memoised(20_000)
def _by_row(name: str, grade: Grade | None, values: tuple[Term, ...], *premises: Theorem) -> Fact:
    row = LIBRARY.row(name)
    return Fact(row.put(row.conclusion, values), partial(row.applied, values, premises), grade)


@dataclass(frozen=True)
class FunctionClass:
    """What a context knows of one function."""

    f: Term
    curved: Sequence[Theorem]  # convex(f) or strongly_convex(f, mu)
    smooth: Sequence[Theorem]
    minimizers: Sequence[Theorem]
    bounded: Sequence[tuple[Term, Theorem]]  # f(v) >= low for all v

    def curvatures(self) -> Iterator[tuple[Term, Theorem]]:
        """Each mu for which strongly_convex(f, mu) is known, and its proof; mu = -L if only smoothness is."""
        for fact in self.curved or self.smooth:
            op, arguments = fact.conclusion.op, fact.conclusion.args
            strong = fact if op == "strongly_convex" else _by_row(f"{op}_curvature", None, arguments, fact).proof()
            yield strong.conclusion.args[1], strong

    @property
    def _simple_grade(self) -> Grade | None:
        return Grade.BASIC if self.smooth else None

    def between(self, u: Term, v: Term) -> Iterator[Fact]:
        """Bounds on f(v) from the tangent at u."""
        for mu, curved in self.curvatures():
            yield _by_row("above_parabola", self._simple_grade, (self.f, mu, u, v), curved)
            for smooth in self.smooth:
                values = self.f, mu, smooth.conclusion.args[1], u, v
                yield _by_row("interpolation", Grade.SHARP, values, curved, smooth)
        for smooth in self.smooth:
            yield _by_row("below_parabola", Grade.BASIC, (*smooth.conclusion.args, u, v), smooth)

    def above_bottom(self, u: Term) -> Iterator[Fact]:
        """Bounds on f(u) from its least value."""
        for low, bounded in self.bounded:
            yield Fact(value(self.f, u) >= low, partial(at, bounded, u), self._simple_grade)
            yield from (_by_row("self_bounding", None, (*x.conclusion.args, low, u), x, bounded) for x in self.smooth)

    def below_slope(self, context: Context, u: Term) -> Iterator[Fact]:
        """Bounds on f(u) from its gradient, by strong convexity."""
        for fact, v in product(self.curved, self.lowest_points):
            if fact.conclusion.op == "strongly_convex" and (signed := context.quick(fact.conclusion.args[1] >= 0)):
                yield _by_row("gradient_dominance", Grade.BASIC, (*fact.conclusion.args, u, v), fact, signed)

    @property
    def lowest_points(self) -> list[Term]:
        return [fact.conclusion.args[1] for fact in self.minimizers]

    def stationary(self) -> list[Theorem]:
        return [
            conclude(equal(grad(self.f, point), ORIGIN), axiom("stationary", self.f, point), fact)
            for point, fact in zip(self.lowest_points, self.minimizers, strict=True)
        ]

    def convexity(self, context: Context) -> Theorem | None:
        found = (Lemma("convexity")(context.extend(curved), self.f, mu) for mu, curved in self.curvatures())
        return context.lookup(convex(self.f)) or next(filter(None, found), None)

    def constants(self) -> list[Theorem]:
        meanings = ((axiom("descent", *smooth.conclusion.args, ORIGIN, ORIGIN), smooth) for smooth in self.smooth)
        return [conclude(smooth.conclusion.args[1] >= 0, meaning, smooth) for meaning, smooth in meanings]


def least_everywhere(minimizer: Theorem) -> Theorem:
    """f(v) >= f(u) for all v, from minimizer(f, u)."""
    f, u = minimizer.conclusion.args
    return conclude(every_vector(lambda v: value(f, v) >= value(f, u)), axiom("minimizer", f, u), minimizer)


def _lower_bounds(context: Context, f: Term, minimizers: Sequence[Theorem]) -> Iterator[tuple[Term, Theorem]]:
    yield from ((value(*fact.conclusion.args), least_everywhere(fact)) for fact in minimizers)
    for fact in context.facts("forall"):
        if is_about_all(fact.conclusion):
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
    stated = (fact for f in dict.fromkeys(used) for fact in instances(context, f))
    if indexed := [fact for fact in stated if fact.conclusion.op in _OPS or is_about_all(fact.conclusion)]:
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
        for (u, v), smooth in product(combinations([*sloped, *lowest], 2), known.smooth):
            yield _by_row("lipschitz_gradient", None, (*smooth.conclusion.args, u, v), smooth).proof()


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
