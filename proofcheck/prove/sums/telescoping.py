"""Sums whose terms hold a weight times the drop of some quantity from one index to the next."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from ...kernel.axioms import dot
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.terms import ZERO, Term
from ..engine.context import Context
from ..engine.equations import solutions
from ..engine.instances import instances
from ..engine.monomials import coefficients, slope
from ..engine.shapes import atoms, occurrences, whole_subterms
from ..logic.ranges import Series, in_terms_of, within
from ..vectors.surroundings import LINEAR
from .antidifferences import earlier
from .estimates import Estimate, by_potential, given_facts, loosened
from .polynomials import kind_and_gap, tidied
from .recurrences import recursive_cells

MAX_ANCHORS = 3


class Descent(NamedTuple):
    """A quantity at t, and what it is at t + 1 or a bound on that."""

    before: Term
    after: Term


def _square(x: Term) -> Term:
    return normal(dot(x, x))


def _after_update(cell: Term, following: Term, formula: Term, anchors: Sequence[Term], t: Term) -> Iterator[Descent]:
    """Squared distances of an iterate whose successor the formula gives, or bounds as a projection does."""
    if formula.op == "eq":
        for value in (value for atom, value in solutions(formula) if atom is following):
            moved = value.args[1] if value.op == "project" else value  # which is no nearer to a member
            yield from (Descent(_square(cell - anchor), _square(moved - anchor)) for anchor in anchors)
    elif formula.op == "le":
        for new, old in permutations((atom for atom in atoms(formula) if atom.op in ("norm", "abs")), 2):
            if following in whole_subterms(new):
                yield Descent(_square(earlier(new.args[0], t)), _square(old.args[0]))


def _descents(context: Context, term: Term, t: Term) -> Iterator[Descent]:
    present = atoms(term)
    for atom in present:
        before = earlier(atom, t)
        is_repeated = t in atom.free and len(expand(before)) == 1 and not set(atoms(before)).isdisjoint(present)
        if is_repeated and (atom.op != "inv" or len(present) == 2):
            yield from (Descent(before, atom), Descent(_square(before), _square(atom)))
    fixed = [part for part in occurrences(term, "variable", "apply", "coordinate") if t not in part.free]
    for cell, *_ in recursive_cells(context, term):
        following = earlier(cell, t, -1)
        anchors = [*[part for part in fixed if part.sort == cell.sort][:MAX_ANCHORS], normal(0 * cell)]
        for fact in instances(context, following) if t in cell.free else ():
            yield from _after_update(cell, following, fact.conclusion, anchors, t)


def _shifted_by_bounds(context: Context, descent: Descent, t: Term) -> Iterator[Descent]:
    """The quantity itself, and less each bound that is given for it."""
    yield descent
    is_next = descent.after is earlier(descent.before, t, -1)
    for side in descent if is_next else descent[:1]:
        for fact in given_facts(context, side):
            q = kind_and_gap(fact.formula)[1]
            for atom in atoms(side):
                if t in atom.free and (mine := slope(side, atom)) and (theirs := slope(q, atom)):
                    offset = normal(tidied(q * mine / theirs) - side)
                    if t not in offset.free:
                        yield Descent(normal(descent.before + offset), normal(descent.after + offset))
                    elif is_next and side is descent.before:
                        yield Descent(bounded := normal(side + offset), earlier(bounded, t, -1))


def _multiples(term: Term, part: Term, other: Term, t: Term) -> list[Term]:
    """The multiples of `part` that cancel, in the term, a monomial of it that is not in `other`."""
    found = []
    for atom in atoms(part):
        if t in atom.free and (atom.op in (*LINEAR, "apply", "coordinate", "sum") or len(atoms(part)) <= 2):
            mine, theirs = coefficients(expand(part), atom), coefficients(expand(term), atom)
            top = max(mine)
            if top in theirs and top not in coefficients(expand(other), atom):
                found.append(tidied(as_term(theirs[top]) / as_term(mine[top])))
    return list(dict.fromkeys(found))


def _regroupings(term: Term, descent: Descent, t: Term) -> Iterator[tuple[Term, Term]]:
    """Each weight of the descent in the term, with what is left of the term if that is not much longer."""
    before, after = descent
    for weight in _multiples(term, after, before, t):
        rest = tidied(term - weight * (after - before))
        for held in dict.fromkeys([*_multiples(rest, before, ZERO, t)[:1], ZERO]):
            if len(expand(left := tidied(rest - held * before))) <= len(expand(term)) + 1:
                yield weight, left


def telescopes(context: Context, whole: Series) -> Iterator[Estimate]:
    """For a sum with any terms."""
    t, inside = within(context, whole.low, whole.high - 1)
    term, seen = whole.at(t), set()
    for plain in _descents(inside, term, t):
        for descent in _shifted_by_bounds(inside, plain, t):
            for weight, left in _regroupings(term, descent, t):
                potential = normal(weight * descent.after)
                if (potential, left) not in seen:
                    seen.add((potential, left))
                    yield from in_two_parts(context, whole, t, left, potential, weight * plain.after)


def in_two_parts(
    context: Context, whole: Series, t: Term, left: Term, potential: Term, spare: Term = ZERO
) -> Iterator[Estimate]:
    """But for what is left, the terms telescope. The spare part of the last potential may be dropped."""
    staying = whole.of(in_terms_of(left, t))
    moving, body = whole.of(lambda s: whole.body(s) - staying.body(s)), in_terms_of(potential, t)
    for skipped, loss in ((1, 0.5), (0, 0.6)):
        for telescoped in by_potential(context, moving, body, skipped, loss):
            estimate = telescoped._replace(bound=normal(telescoped.bound + staying.term))
            yield from loosened(context, whole, estimate, normal(estimate.bound - in_terms_of(spare, t)(whole.high)))
            yield estimate
