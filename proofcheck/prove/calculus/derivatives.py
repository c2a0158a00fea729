"""Derivatives of real functions: their values by the chain rule, and what their signs say of the function."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product

from ...kernel.axioms import log
from ...kernel.calculus import derivative, differentiated, increasing, near
from ...kernel.errors import KernelError
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import REAL, REAL_FUNCTION
from ...kernel.terms import ONE, ZERO, Term, abstract, all_of, any_of, equal, make, substitute, total
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, transported, under, with_witness
from ..engine.instances import instance
from ..engine.shapes import (
    atoms,
    bound_sort,
    comparison,
    is_existential,
    is_universal,
    literals,
    mentions,
    occurrences,
    parts,
)
from ..engine.splitting import both_ways, each_case
from ..logic.connectives import settled, unpacked
from .attempts import first, once, proved


def _is_plain(atom: Term, s: Term) -> bool:
    """Whether this is a derivative of an unknown function, of which the chain rule has nothing to say."""
    body = normal(atom.args[0](s))
    is_at = body.args[1:] == (s,) and s not in body.args[0].free
    return is_at and (body.op == "apply" or (body.op == "derivative" and _is_plain(body, s)))


def _at_point(context: Context, point: Term) -> Context:
    """With the givens about all reals at this one."""
    general = (fact for fact in context.facts("forall") if bound_sort(fact.conclusion) == REAL)
    return settled(
        context.extend(*(instance(fact, point) for fact in general if mentions(fact.conclusion, "has_derivative")))
    )


def _by_inner_slope(context: Context, atom: Term, inner: Term, s: Term, effort: int) -> tuple[Term, Theorem] | None:
    """A higher derivative: around the point, the inner one is what the chain rule makes of it."""
    (body, x), z = atom.args, context.variable(("inner derivative", atom), REAL, "s")
    inner_slope = substitute(derivative(inner.args[0](z), z).slope, {z: inner.args[1]})
    plain = abstract(s, substitute(normal(body(s)), {inner: inner_slope}))
    other = make("derivative", plain, x)
    found = _slope(context, normal(other), effort)
    if not found or not (same := context.prove(near(x, lambda y: equal(plain(y), body(y))), effort)):
        return None
    (slope, known), exists = found, make("has_derivative", body, x)
    step = conclude(exists & equal(atom, other), axiom("derivative_local", plain, body, x), known, same)
    equation = combine(equal(atom, slope), conclude(equal(atom, other), step), conclude(equal(other, slope), known))
    return slope, conclude(exists & equal(atom, slope), step, equation)


@once
def _slope(context: Context, atom: Term, effort: int) -> tuple[Term, Theorem] | None:
    """The value of a derivative, with a theorem that it exists and is that."""
    (body, x), s = atom.args, context.variable(("derivative", atom), REAL, "s")
    term = normal(body(s))
    with suppress(KernelError):
        for inner in occurrences(term, "derivative"):
            if s in inner.free and not _is_plain(inner, s):
                return _by_inner_slope(context, atom, inner, s, effort)
        slope, smooth = (normal(substitute(part, {s: x})) for part in derivative(term, s)[:2])
        if not _is_plain(atom, s) and (allowed := proved(context, smooth, effort)):
            law = at(generalise(differentiated(term, s), s), x)
            return slope, conclude(make("has_derivative", body, x) & equal(atom, slope), law, allowed)
    return None


def _open_conditions(claim: Term, s: Term) -> Iterator[Term]:
    """Terms that are differentiable only where the claim's conditions on signs hold."""
    for literal in literals(claim):
        if literal.op in ("lt", "le") and s in literal.free:
            yield log(literal.args[1])
        elif literal.op == "not" and literal.args[0].op == "eq" and s in literal.free:
            yield 1 / literal.args[0].args[0]
    yield from (x.args[0](x.args[1]) for x in occurrences(claim, "derivative", "has_derivative") if not _is_plain(x, s))


def _signs_nearby(context: Context, term: Term, s: Term, x: Term, effort: int) -> Theorem | None:
    """That the conditions on signs under which the term is differentiable hold around x."""
    with suppress(KernelError):
        smooth = derivative(term, s).smooth
        signs = all_of(*(part for part in parts("and", smooth) if part.op != "has_derivative"))
        if s in normal(signs).free and (allowed := proved(_at_point(context, x), substitute(smooth, {s: x}), effort)):
            return conclude(near(x, abstract(s, signs)), at(generalise(differentiated(term, s), s), x), allowed)
    return None


def _nearby(context: Context, goal: Term, effort: int) -> Theorem | None:
    """That a claim holds around a point: as it holds everywhere, or as its conditions on signs hold at the point."""
    radius, s = context.variable((goal, "radius"), REAL, "r"), context.variable(goal, REAL, "s")
    every = parts("and", normal(goal.args[0](radius)))[-1]
    if not is_universal(every, REAL):
        return None
    far, *rest = parts("or", normal(every.args[0](s)))
    distance = next((x for x in atoms(far) if x.op == "abs"), None)
    if distance is None or radius not in far.free or radius in (claim := any_of(*rest)).free:
        return None
    x = next((y for side in (1, -1) if s not in (y := normal(s + side * distance.args[0])).free), None)

    def within(inner: Context, r: Term, *facts: Theorem) -> Theorem | None:
        close = negate(normal(substitute(far, {radius: r})))
        proof = proved(_at_point(inner.assume(close).extend(*facts), s), claim, effort)
        whole = proof and generalise(conclude(~close | claim, under(proof, close)), s)
        positive = whole and inner.quick(r > 0)
        return whole and positive and with_witness(goal, r, conclude(goal.args[0](r), whole, positive))

    if x is None or (signs := _signs_nearby(context, total(*_open_conditions(claim, s)), s, x, effort)) is None:
        return within(context, ONE)

    def named(inner: Context) -> Theorem | None:
        there = assume(signs.conclusion.args[0](r := inner.witnesses[signs.conclusion]))
        return within(inner, r, at(conclude(parts("and", there.conclusion)[-1], there), s))

    return unpacked(context.extend(signs), named)


def by_chain_rule(context: Context, goal: Term, effort: int) -> Theorem | None:
    if is_existential(goal, REAL) and mentions(goal, "abs") and mentions(goal, "forall"):
        return _nearby(context, goal, effort)
    if goal.op == "has_derivative":
        if stated := _at_point(context, goal.args[1]).lookup(goal):
            return stated
        found = _slope(context, normal(make("derivative", *goal.args)), effort)
        return found and conclude(goal, found[1])
    for atom in occurrences(goal, "derivative") if comparison(goal) else ():
        if own := _slope(context, atom, effort):
            proof = proved(context, normal(substitute(goal, {atom: own[0]})), effort)
            return proof and transported(goal, atom, own[0], conclude(equal(atom, own[0]), own[1]), proof)
    return None


def _points(term: Term) -> list[Term]:
    """Those at which a real function or its derivative is taken."""
    found = (x for x in occurrences(term, "apply", "derivative") if x.args[0].sort == REAL_FUNCTION)
    return list(dict.fromkeys(x.args[1] for x in found))


def _away_from(context: Context, goal: Term, name: Term, anchor: Term, side: int, effort: int) -> Theorem | None:
    """The goal holds at the anchor, and only gets better from there to the variable."""
    s, gap = context.variable(("between", goal, side), REAL, "s"), goal.args[1]
    rising, (low, high) = normal(side * substitute(gap, {name: s})), (anchor, name)[::side]
    slope, smooth, closed = derivative(rising, s)
    start = normal(substitute(gap, {name: anchor}))
    op = "le" if goal.op == "le" or start is not ZERO else "lt"
    base = proved(context, make(goal.op if op == "le" else "le", 0, start), effort)
    premises = [make(op, low, high), *(substitute(closed, {s: end}) for end in (low, high))]
    ends = base and proved(_at_point(_at_point(context, low), high), all_of(*premises), effort)
    inside = ends and proved(_at_point(context.assume(low < s, s < high), s), smooth & make(op, 0, slope), effort)
    if not (base and ends and inside):
        return None
    between = generalise(under(inside, low < s, s < high), s)
    rises = conclude(make(op, start, gap), increasing(rising, s, low, high, op), ends, between)
    return combine(goal, base, rises)


def _by_sides(context: Context, goal: Term, name: Term, anchor: Term, effort: int) -> Theorem | None:
    for side in (1, -1):
        if context.quick(side * (name - anchor) >= 0):
            return _away_from(context, goal, name, anchor, side, effort)
    above = normal(name >= anchor)

    def on_one_side(case: Term) -> Theorem | None:
        return _away_from(context.assume(case), goal, name, anchor, 1 if case is above else -1, effort)

    return each_case(goal, (above, ~above), on_one_side)


def _with_intermediate_point(context: Context, goal: Term, effort: int) -> Theorem | None:
    """An existential goal, with the point that the mean value theorem gives between two of its own."""
    functions = dict.fromkeys(x.args[0] for x in occurrences(goal, "apply") if x.args[0].sort == REAL_FUNCTION)
    for phi, (x, y) in product(functions, permutations(_points(goal), 2)):
        if context.quick(x < y):
            law = axiom("mean_value", phi, x, y)
            premises = context.prove(all_of(*map(negate, law.conclusion.args[:-1])), effort)
            if proof := premises and unpacked(context.extend(law, premises), lambda named: named.prove(goal, effort)):
                return proof
    return None


def _without_abs(context: Context, goal: Term, atom: Term, effort: int) -> Theorem | None:
    [x] = atom.args
    nonnegative = normal(x >= 0)

    def in_case(case: Term) -> Theorem | None:
        inner, value = context.assume(case), x if case is nonnegative else -x
        proof = (context if _points(x) else inner).prove(substitute(goal, {atom: value}), effort)
        equation = proof and inner.quick(equal(atom, value))
        return proof and equation and transported(goal, atom, value, equation, proof)

    return each_case(goal, (nonnegative, x < 0), in_case)


def _by_monotonicity(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Move one point to another. A point at which the goal takes a derivative is better left where it is."""
    points, tangents = _points(goal), {x.args[1] for x in occurrences(goal, "derivative")}
    stated = [x for fact in context.facts("le", "lt", "eq") for x in _points(fact.conclusion)]
    names = [x for x in reversed(points) if x.op == "variable" and x.sort == REAL]
    for name in sorted(names, key=lambda x: x in tangents and x not in context.search.is_index)[:2]:
        for anchor in [x for x in dict.fromkeys([*points, *stated]) if name not in x.free][:2]:
            with suppress(KernelError):
                if proof := _by_sides(context, goal, name, anchor, effort):
                    return proof
    return None


def by_mean_value(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A claim about the values of a real function whose derivative is given to exist."""
    if not _points(goal) or not any(mentions(x.conclusion, "has_derivative") for x in context.facts("forall")):
        return None
    if goal.op == "exists":
        return _with_intermediate_point(context, goal, effort) if context.search.depth == 1 else None
    if goal.op == "eq":
        return both_ways(goal.args[0], lambda side: context.prove(side, effort))
    if goal.op not in ("le", "lt"):
        return None
    if size := first(x for x in atoms(goal) if x.op == "abs"):
        return _without_abs(context, goal, size, effort)
    return _by_monotonicity(context, goal, effort)
