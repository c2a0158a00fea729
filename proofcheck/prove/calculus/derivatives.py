"""Derivatives of real functions: their values by the chain rule, and what their signs say of the function."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from ...kernel.axioms import absolute, log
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
from ..engine.shapes import atoms, comparison, literals, mentions, occurrences, parts
from ..engine.splitting import both_ways, each_case
from ..logic.connectives import settled, unpacked
from .steps import first, once, proved


def _is_plain(atom: Term, s: Term) -> bool:
    """Whether this is a derivative of an unknown function, of which the chain rule has nothing to say."""
    body = normal(atom.args[0](s))
    is_at = body.args[1:] == (s,) and s not in body.args[0].free
    return is_at and (body.op == "apply" or (body.op == "derivative" and _is_plain(body, s)))


def _at_point(context: Context, point: Term) -> Context:
    """With the givens about all reals at this one."""
    general = (fact for fact in context.facts("forall") if fact.conclusion.args[0].value[1] == REAL)
    return settled(
        context.extend(*(instance(fact, point) for fact in general if mentions(fact.conclusion, "has_derivative")))
    )


@once
def _slope(context: Context, atom: Term, effort: int) -> tuple[Term, Theorem] | None:
    """The value of a derivative, with a theorem that it exists and is that."""
    (body, x), s = atom.args, context.variable(("derivative", atom), REAL, "s")
    term, exists = normal(body(s)), make("has_derivative", *atom.args)
    for inner in (part for part in occurrences(term, "derivative") if s in part.free and not _is_plain(part, s)):
        z = context.variable(("inner derivative", atom), REAL, "s")
        with suppress(KernelError):
            plain = abstract(
                s, substitute(term, {inner: substitute(derivative(inner.args[0](z), z).slope, {z: inner.args[1]})})
            )
            found = _slope(context, normal(make("derivative", plain, x)), effort)
            if found and (same := context.prove(near(x, lambda y: equal(plain(y), body(y))), effort)):  # noqa: B023
                own, other = normal(make("derivative", body, x)), make("derivative", plain, x)
                step = conclude(exists & equal(own, other), axiom("derivative_local", plain, body, x), found[1], same)
                equations = conclude(equal(own, other), step), conclude(equal(other, found[0]), found[1])
                return found[0], conclude(
                    exists & equal(own, found[0]), step, combine(equal(own, found[0]), *equations)
                )
        return None
    with suppress(KernelError):
        slope, smooth = (normal(substitute(part, {s: x})) for part in derivative(term, s)[:2])
        if not _is_plain(atom, s) and (allowed := proved(context, smooth, effort)):
            law = at(generalise(differentiated(term, s), s), x)
            return slope, conclude(exists & equal(make("derivative", *atom.args), slope), law, allowed)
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
    if every.op != "forall" or every.args[0].value[1] != REAL:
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
    if goal.op == "exists" and goal.args[0].value[1] == REAL and mentions(goal, "abs") and mentions(goal, "forall"):
        return _nearby(context, goal, effort)
    if goal.op == "has_derivative":
        found = _at_point(context, goal.args[1]).lookup(goal) or _slope(
            context, normal(make("derivative", *goal.args)), effort
        )
        return found and conclude(goal, found if isinstance(found, Theorem) else found[1])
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
    rises = conclude(
        make(op, start, gap),
        increasing(rising, s, low, high, op),
        ends,
        generalise(under(inside, low < s, s < high), s),
    )
    return combine(goal, base, rises)


def _stated_points(context: Context) -> list[Term]:
    return [x for fact in context.facts("le", "lt", "eq") for x in _points(fact.conclusion)]


def _by_sides(context: Context, goal: Term, name: Term, anchor: Term, effort: int) -> Theorem | None:
    for side in (1, -1):
        if context.quick(side * (name - anchor) >= 0):
            return _away_from(context, goal, name, anchor, side, effort)
    above = normal(name >= anchor)
    return each_case(
        goal,
        (above, ~above),
        lambda case: _away_from(context.assume(case), goal, name, anchor, 1 if case is above else -1, effort),
    )


def by_mean_value(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A claim about the values of a real function whose derivative is given to exist."""
    if not (points := _points(goal)) or not any(
        mentions(x.conclusion, "has_derivative") for x in context.facts("forall")
    ):
        return None
    if goal.op == "exists":
        functions = {x.args[0]: None for x in occurrences(goal, "apply") if x.args[0].sort == REAL_FUNCTION}
        laws = (
            axiom("mean_value", phi, x, y)
            for phi in functions
            for x, y in permutations(points, 2)
            if context.quick(x < y)
        )
        found = (
            context.extend(law, proof)
            for law in laws
            if (proof := context.prove(all_of(*map(negate, law.conclusion.args[:-1])), effort))
        )
        return (
            first(unpacked(inner, lambda named: named.prove(goal, effort)) for inner in found)
            if context.search.depth == 1
            else None
        )
    if goal.op == "eq":
        return both_ways(goal.args[0], lambda side: context.prove(side, effort))
    if goal.op not in ("le", "lt"):
        return None
    for atom in [x for x in atoms(goal) if x.op == "abs"][:1]:
        x = atom.args[0]
        cases = [normal(x >= 0), normal(x < 0)]

        def without(case: Term) -> Theorem | None:
            inner, value = context.assume(case), x if case is cases[0] else -x  # noqa: B023
            proof = (context if _points(x) else inner).prove(substitute(goal, {atom: value}), effort)  # noqa: B023
            equation = proof and inner.quick(equal(absolute(x), value))  # noqa: B023
            return proof and equation and transported(goal, atom, value, equation, proof)  # noqa: B023

        return each_case(goal, cases, without)
    names = [x for x in points if x.op == "variable" and x.sort == REAL][::-1]
    names.sort(
        key=lambda x: any(y.args[1] is x for y in occurrences(goal, "derivative")) and x not in context.search.is_index
    )
    for name in names[:2]:
        for anchor in [x for x in dict.fromkeys([*points, *_stated_points(context)]) if name not in x.free][:2]:
            with suppress(KernelError):
                if found_proof := _by_sides(context, goal, name, anchor, effort):
                    return found_proof
    return None
