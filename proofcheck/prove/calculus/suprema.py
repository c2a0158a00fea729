"""A supremum is at least each value, and at most each bound. Where a guessed point attains it, it is that value."""

from collections.abc import Iterator
from itertools import islice

from ...kernel.axioms import inner, norm
from ...kernel.normal import expand, normal
from ...kernel.operations import OPERATIONS
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT, REAL, VECTOR, fits
from ...kernel.terms import ONE, ORIGIN, ZERO, Term, bind, implies, make, total
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, under, with_witness
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.shapes import (
    atoms,
    bound_sort,
    comparison,
    gap_of,
    literals,
    mentions,
    occurrences,
    parts,
    whole_subterms,
)
from ..sums.polynomials import tidied
from .attempts import once, proved
from .primitives import rate, zero_of

MAX_POINTS = 8


def _name(context: Context, atom: Term) -> Term:
    sort = bound_sort(atom)
    return context.variable(("supremum", atom), sort, "t" if sort == INT else "z")


def _vertices(term: Term, where: Term, x: Term) -> Iterator[Term]:
    """Where a quadratic in a vector is greatest: freely, or on a ball around the origin."""
    square, crossed = normal(inner(x, x)), [y for y in atoms(term) if y.op == "inner" and y.args.count(x) == 1]
    pull = total(ORIGIN, *((slope(term, y) or ZERO) * y.args[y.args[0] is x] for y in crossed))
    if (curvature := slope(term, square)) is not None:
        yield -pull / (2 * curvature)
    for gap in (y.args[1] for y in literals(where) if y.op == "le"):
        for size, power in ((normal(norm(x)), ONE), (square, ONE / 2)):
            if (weight := slope(gap, size)) is not None and x not in (radius := normal(size - gap / weight)).free:
                yield radius**power * pull / norm(pull)


def _points(context: Context, atom: Term, goal: Term) -> list[Term]:
    """Guesses at where the supremum is attained, and then other points at hand."""
    x = _name(context, atom)
    term, where = (normal(part(x)) for part in atom.args)
    if x.sort == VECTOR:
        found = [*_vertices(term, where, x)]
    else:
        change = rate(term, x) if x.sort != INT else None
        gaps = [*filter(None, [change and tidied(change)]), *(y.args[1] for y in literals(where) if y.op == "le")]
        found = [y for gap in gaps if (y := zero_of(gap, x)) is not None]
    formulas = [goal, *context.known]
    found += [y for z in formulas for y in whole_subterms(z) if y.op in ("variable", "apply") and y.sort == x.sort]
    found += [ORIGIN] if x.sort == VECTOR else [ZERO, ONE]
    sets = [make("project", y.args[1], ORIGIN) for y in occurrences(where, "member") if y.args[0] is x]
    plain = (normal(y) if y.sort == VECTOR else tidied(normal(y)) for y in found)
    return [*islice((y for y in dict.fromkeys(plain) if fits(y.sort, x.sort) and x not in y.free), MAX_POINTS), *sets]


def _allowed(context: Context, atom: Term, point: Term, effort: int) -> Theorem | None:
    where = normal(atom.args[1](point))
    return context.quick(where) or (context.prove(where, effort) if plausible(context, where) else None)


@once
def _bound(context: Context, atom: Term, c: Term, effort: int) -> Theorem | None:
    """That no value exceeds c."""
    x = _name(context, atom)
    values, where = (part(x) for part in atom.args)
    general = (fact for fact in context.facts("forall") if mentions(fact.conclusion, "supremum"))
    at_x = (at(fact, x) for fact in general if bound_sort(fact.conclusion) == x.sort)
    inside = context.assume(where).extend(*at_x)
    proof = proved(inside, values <= c, effort) if plausible(inside, values <= c) else None
    return proof and generalise(conclude(implies(where, values <= c), under(proof, where)), x)


def _domain(atom: Term) -> Term:
    domain = OPERATIONS["supremum"].domain
    assert domain
    return normal(domain(*atom.args))


def _exists(atom: Term, point: Term, allowed: Theorem, c: Term, bound: Theorem) -> Theorem:
    proofs = []
    for part in parts("and", _domain(atom)):
        if part.op == "exists":
            is_bound = bound_sort(part) == REAL and normal(part.args[0](c)) is bound.conclusion
            proofs.append(with_witness(part, *((c, bound) if is_bound else (point, allowed))))
    return conclude(_domain(atom), *proofs, allowed, bound)


def _above_each_value(atom: Term, x: Term, domain: Theorem) -> Theorem:
    claim = bind("forall", x, implies(atom.args[1](x), atom.args[0](x) <= atom))
    return conclude(claim, axiom("supremum", *atom.args, ZERO), domain)


def _at_least(context: Context, atom: Term, domain: Theorem, point: Term, allowed: Theorem) -> Theorem:
    every = _above_each_value(atom, _name(context, atom), domain)
    there = at(every, point) if every.conclusion.op == "forall" else every
    return conclude(atom.args[0](point) <= atom, there, allowed)


def _ceilings(goal: Term, atom: Term) -> Iterator[Term]:
    """What the goal would have the supremum stay below."""
    for literal in (x for x in literals(goal) if x.op in ("le", "lt", "eq")):
        weight = slope(gap := gap_of(literal), atom)
        if weight is not None and (literal.op == "eq" or any(c < 0 for c in expand(weight).values())):
            yield tidied(normal(atom - gap / weight))


def _facts(context: Context, atom: Term, goal: Term, effort: int) -> Iterator[Theorem]:
    """That the supremum exists, and what it is or how it compares with values and with the goal's bounds."""
    points = {x: allowed for x in _points(context, atom, goal) if (allowed := _allowed(context, atom, x, effort))}
    domain = context.quick(_domain(atom))
    attained = [normal(atom.args[0](x)) for x in points][: 0 if domain and not comparison(goal) else 3]
    for c in dict.fromkeys([*_ceilings(goal, atom), *attained]) if points or domain else ():
        informed, name = context, _name(context, atom)
        for other in occurrences(c, "supremum"):  # to be taken at the very point at which this one is
            if other is not atom and bound_sort(other) == name.sort and (has := context.quick(_domain(other))):
                informed = informed.extend(_above_each_value(other, name, has))
        if bound := _bound(informed, atom, c, effort):
            domain = domain or _exists(atom, *next(iter(points.items())), c, bound)
            yield from (domain, conclude(atom <= c, axiom("supremum", *atom.args, c), domain, bound))
            break
    yield from (_at_least(context, atom, domain, x, allowed) for x, allowed in points.items()) if domain else ()


def by_bounds_and_values(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A whole conclusion comes here first, as its bounds also show that its suprema exist."""
    present = occurrences(goal, "supremum")
    if not present or not (goal.op == "and" or comparison(goal)):
        return None
    informed = context
    for atom in sorted(present, key=lambda atom: any(_ceilings(goal, atom))):
        informed = informed.extend(*_facts(informed, atom, goal, effort))
    return None if informed is context else informed.prove(goal, effort)
