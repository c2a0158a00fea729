"""The first-order condition at a least point of any expression, and the gradient of a function that has a formula.

Both say that the slope along a segment is nonnegative (Nesterov, "Lectures on convex optimization", Theorem 3.1.23).
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.axioms import grad, inner, value
from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import ORIGIN, ZERO, Term, abstract, any_of, equal, make, substitute, subterms, total
from ..engine import budget
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, under
from ..engine.instances import instances
from ..engine.monomials import grouped
from ..engine.rows import Lemma
from ..engine.scope import fresh, memoised
from ..engine.shapes import atoms, gap_of, parts, whole_subterms
from ..engine.spelled_out import is_about_all
from .segments import NoSlope, Segment

GUARD_SECONDS = 0.3  # to show that a constraint holds at the least point, or along the segment


class Argmin(NamedTuple):
    """For all v that meet the guards, 0 <= gap; and the gap is zero at u."""

    v: Term
    guards: list[Term]
    gap: Term
    u: Term


@memoised()
def as_argmin(formula: Term) -> Argmin | None:
    if not is_about_all(formula):
        return None
    v = fresh("v", VECTOR)
    *outside, last = parts("or", normal(formula.args[0](v)))
    last = parts("and", last)[-1]  # after the conditions under which it is defined
    if last.op != "le" or v not in last.free:
        return None
    gap = gap_of(last)
    for u in (part for part in reversed(whole_subterms(gap)) if part.sort == VECTOR and v not in part.free):
        if normal(substitute(gap, {v: u})) is ZERO:
            return Argmin(v, [*map(negate, outside)], gap, u)
    return None


def _met(context: Context, guard: Term) -> Theorem | None:
    return context.quick(guard) or budget.within(GUARD_SECONDS, lambda: context.prove(guard, 1))


def _slope(context: Context, fact: Theorem, argmin: Argmin) -> Theorem | None:
    """That the slope from u towards v is nonnegative, if v meets the guards."""
    v, guards, gap, u = argmin
    segment = Segment(u, v, context.variable("step", INT))
    inside = context.assume(*guards, segment.t >= 1)
    is_step, along = Lemma("unit_step").sure(inside, segment.t), []
    for guard in guards:
        if not (start := _met(context, segment.first(guard))):
            return None
        if guard.op == "member" and guard.args[0] is v and v not in guard.args[1].free:
            rule = axiom("convex_set", guard.args[1], u, v, segment.step)
            along.append(conclude(segment.moved(guard), rule, start, is_step, assume(guard)))
        elif proof := _met(inside.extend(start, is_step), segment.moved(guard)):
            along.append(proof)
        else:
            return None
    with suppress(NoSlope):
        return segment.slope(inside, gap, conclude(segment.moved(gap) >= 0, at(fact, segment.point), *along))
    return None


def _direction(linear: Term, w: Term) -> tuple[Term, list[Factors]]:
    """The vector whose inner product with w is the term, and the multiples of laws that show it."""
    vectors, laws = [], list[Factors]()
    for key, coefficient in grouped(expand(linear), lambda atom: w in atom.free).items():
        atom, weight = normal(poly.monomial_term(key)), poly.as_term(coefficient)
        if atom.op == "sum":
            i = fresh("i", INT)
            each, inner_laws = _direction(normal(atom.args[0](i)), w)
            if inner_laws:
                raise NoSlope
            vector = make("sum", abstract(i, each), *atom.args[1:])
            laws.append([axiom("sum_inner", *vector.args, w), weight])
        elif atom.op == "inner" and sum(w in side.free for side in atom.args) == 1:
            vector, image = sorted(atom.args, key=lambda side: w in side.free)
            while image.op == "matrix_vector" and w not in image.args[0].free:
                M, image = image.args
                laws.append([axiom("adjoint", M, image, vector), weight])
                vector = normal(make("matrix_vector", make("transpose", M), vector))
            if image is not w:
                raise NoSlope
        else:
            raise NoSlope
        vectors.append(weight * vector)
    return normal(total(ORIGIN, *vectors)), laws


def _stationary(everywhere: Theorem, u: Term) -> Theorem | None:
    """A slope that is linear, and nonnegative in all directions from u, has the zero vector for its gradient."""
    w = fresh("w", VECTOR)
    with suppress(NoSlope):
        gradient, laws = _direction(gap_of((slope := at(everywhere, u + w)).conclusion), w)
        small = at(generalise(combine(inner(gradient, w) >= 0, slope, *laws), w), -gradient)
        return conclude(equal(gradient, ORIGIN), axiom("inner_definite", gradient), small)
    return None


def _condition(context: Context, fact: Theorem, argmin: Argmin) -> Theorem | None:
    if not (slope := _slope(context, fact, argmin)) or argmin.v not in slope.conclusion.free:
        return None
    body = conclude(any_of(*map(negate, argmin.guards), slope.conclusion), under(slope, *argmin.guards))
    everywhere = generalise(body, argmin.v)
    return everywhere if argmin.guards else _stationary(everywhere, argmin.u) or everywhere


def _shared_condition(context: Context, fact: Theorem, argmin: Argmin) -> Theorem | None:
    """A condition serves in each context that has its hypotheses."""
    kept: list[Theorem] = context.root.remember(("first order", fact.conclusion, argmin.u), list)
    found = next((theorem for theorem in kept if theorem.hypotheses <= context.hypotheses), None)
    if not found and (found := context.remember((fact, argmin.u), lambda: _condition(context, fact, argmin))):
        kept.append(found)
    return found


def first_order(context: Context, fact: Theorem) -> Theorem | None:
    """From `phi(u) <= phi(v)` for all v that meet some constraints: that the slope towards each is nonnegative.

    Convex terms with no derivative stay as they are. With none of those and no constraint, it is `gradient == 0`.
    """
    argmin = as_argmin(fact.conclusion)
    return _shared_condition(context, fact, argmin) if argmin else None


@memoised()
def _as_formula(formula: Term) -> tuple[Term, Term] | None:
    """The variable and the vanishing side of an equation between numbers that holds at all vectors."""
    if not is_about_all(formula):
        return None
    v = fresh("v", VECTOR)
    body = parts("and", normal(formula.args[0](v)))[-1]
    is_formula = body.op == "eq" and body.args[0].sort == REAL and any(x.op == "value" for x in subterms(body))
    return (v, body.args[0]) if is_formula else None


def gradient_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    """The gradient of a function that a given equates with an expression at all vectors."""
    f, u = atom.args
    stated = [*context.facts("forall"), *(instances(context, f) if f.op == "apply" else ())]
    for fact in stated:
        if (found := _as_formula(fact.conclusion)) and value(f, found[0]) in atoms(found[1]):
            v, side = found
            # The slope of the side from u is that of the gap, and the equation holds at u too.
            gap = normal(side - substitute(side, {v: u}))
            ends = (conclude(equal(substitute(side, {v: x}), 0), at(fact, x)) for x in (v, u))
            least = generalise(combine(gap >= 0, *ends), v)
            condition = _shared_condition(context, least, Argmin(v, [], gap, u))
            if condition and condition.conclusion.op == "eq" and grad(f, u) in whole_subterms(condition.conclusion):
                yield condition
