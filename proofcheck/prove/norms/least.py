"""What a given about all vectors says at the steepest direction, which a norm's dual measures."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from ...kernel.axioms import inner
from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import VECTOR
from ...kernel.terms import ORIGIN, ZERO, Term, substitute, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, conclude
from ..engine.instances import instances, resolve
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.shapes import atoms, mentions, operations, parts
from ..engine.spelled_out import is_about_all
from ..sums.polynomials import constant_slope, lowered
from ..vectors.classes import least_everywhere
from .gauges import SIZES, Gauge, Size, as_size

MAX_POINTS = 4


def asserted(formula: Term) -> Term:
    """What a given says after its guards, and after saying that it is defined."""
    return asserted(formula.args[-1]) if formula.op in ("and", "or") else formula


def linear_part(gap: Term, v: Term) -> Term:
    """The vector g of the terms inner(g, v)."""
    found = []
    for monomial, coefficient in expand(gap).items():
        for atom, count in monomial:
            if atom.op == "inner" and count == 1 and atom.args.count(v) == 1:
                weight = monomial_term(lowered(monomial, atom), coefficient)
                found.append(weight * atom.args[atom.args[0] is v])
    return normal(total(ORIGIN, *found))


def _centred(fact: Theorem, v: Term) -> tuple[Theorem, Gauge] | None:
    """The fact at the vector whose distance it measures by a norm of v."""
    for atom in atoms(at(fact, v).conclusion):
        if v in atom.free and (size := as_size(atom)):
            offset = normal(substitute(size.vector, {v: ORIGIN}))
            for side in (1, -1):
                if normal(size.vector - offset - side * v) is ORIGIN:
                    return at(fact, side * (v - offset)), size.gauge
    return None


def _on_a_ball(body: Theorem, gauge: Gauge, v: Term) -> Theorem | None:
    """From a bound on a linear function throughout a ball."""
    match parts("or", body.conclusion):
        case guard, claim if (
            guard.op == "lt" and claim.op == "le" and (rate := constant_slope(guard.args[1], gauge(v)))
        ):
            radius, g = normal(gauge(v) - guard.args[1] / rate), linear_part(claim.args[1], v)
            floor = normal(inner(g, v) - claim.args[1])
            if rate > 0 and v not in radius.free | g.free | floor.free:
                law = gauge.row("least_on_ball", g, radius, floor)
                return conclude((radius < 0) | (floor + radius * gauge.dual(g) <= 0), law, generalise(body, v))
    return None


def _with_a_penalty(body: Theorem, gauge: Gauge, v: Term) -> Iterator[Theorem]:
    """From a bound on a linear function plus a multiple of the norm, or of its square."""
    for power, name in ((1, "least_of_cone"), (2, "least_of_parabola")) if body.conclusion.op == "le" else ():
        if L := slope(gap := body.conclusion.args[1], gauge(v), power):
            g = linear_part(gap, v)
            floor = normal(inner(g, v) + L * gauge(v) ** power - gap)
            if v not in L.free | g.free | floor.free and g is not ORIGIN:
                cone, parabola = (L < 0) | (gauge.dual(g) <= L), (L <= 0) | (4 * L * floor + gauge.dual(g) ** 2 <= 0)
                yield conclude(cone if power == 1 else parabola, gauge.row(name, g, L, floor), generalise(body, v))


def _lower_bounds(context: Context, height: Term, points: Sequence[Term]) -> Iterator[Theorem]:
    """On the value of a function: by its minimum, by a given, or by a tangent."""
    f, u = height.args
    for fact in context.facts("minimizer"):
        if fact.conclusion.args[0] is f:
            yield at(least_everywhere(fact), u)
    yield from instances(context, height)
    if curved := Lemma("convex_curvature")(context, f):
        yield from (Lemma("above_parabola").sure(context.extend(curved), f, 0, point, u) for point in points)


def _without_values(context: Context, body: Theorem, v: Term, points: Sequence[Term]) -> Iterator[Theorem]:
    """The fact, with lower bounds in place of the value of a function at the free point."""
    heights = [atom for atom in atoms(body.conclusion) if atom.op == "value" and v in atom.free]
    sizes = [atom for atom in atoms(body.conclusion) if atom.op == "abs" and mentions(atom, "value")]
    gap = body.conclusion.args[1] if body.conclusion.op == "le" else ZERO
    if sizes and constant_slope(gap, sizes[0]) < 0:
        for side in (sizes[0].args[0], -sizes[0].args[0]):
            below = conclude(side <= sizes[0], Lemma("abs_cases").at(sizes[0].args[0]))
            plain = combine(substitute(body.conclusion, {sizes[0]: side}), body, below)
            yield from _without_values(context, plain, v, points)
    elif not heights:
        yield body
    elif (weight := -constant_slope(gap, heights[0])) > 0:
        for bound in _lower_bounds(context, heights[0], points):
            if bound.conclusion.op == "le" and (rate := constant_slope(bound.conclusion.args[1], heights[0])) > 0:
                yield combine(gap + weight / rate * bound.conclusion.args[1] >= 0, body, bound)


def _with_one_variable(fact: Theorem, points: Sequence[Term]) -> Iterator[Theorem]:
    """A fact about all pairs of vectors, with a point present for either."""
    v = fresh("v", VECTOR)
    if not is_about_all(at(fact, v).conclusion):
        yield fact
        return
    for point in points:
        yield from (at(fact, point), generalise(at(fact, v, point), v))


def _least(context: Context, fact: Theorem, points: Sequence[Term], gauges: Collection[Gauge]) -> Iterator[Theorem]:
    v = fresh("v", VECTOR)
    for general in _with_one_variable(fact, points):
        if is_about_all(general.conclusion) and (centred := _centred(general, v)):
            body, gauge = centred
            if gauge.name != "dual" and (found := _on_a_ball(body, gauge, v)):
                yield found
            elif gauge.name not in ("dual", "l2") and gauge.dual in gauges:
                plain = _without_values(context, body, v, points)
                yield from (found for each in plain for found in _with_a_penalty(each, gauge, v))


def least_values(context: Context, sizes: Sequence[Size], present: Sequence[Term]) -> Iterator[Theorem]:
    if not context.facts("forall"):
        return
    points = tuple(dict.fromkeys(atom.args[1] for atom in present if atom.op in ("value", "grad")))[:MAX_POINTS]
    gauges = frozenset(size.gauge for size in sizes)
    stated = [*context.facts("forall"), *(fact for atom in present for fact in instances(context, atom))]
    for fact in dict.fromkeys(stated):
        if is_about_all(fact.conclusion) and not operations(fact.conclusion).isdisjoint(SIZES):
            work: Callable[[], list[Theorem]] = partial(list, _least(context, fact, points, gauges))
            found = context.remember(("least", fact, points, gauges), work)
            yield from filter(None, (resolve(context, each) for each in found))
