"""Sums whose terms hold a weight times the drop of some quantity from one index to the next."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ZERO, Term, make
from ..analysis.laws import combine
from ..context import Context
from ..equations import solutions
from ..instances import instances
from ..shapes import atoms, whole_subterms
from .antidifferences import earlier
from .estimates import Estimate, by_larger_terms, by_potential, given_facts, loosened
from .polynomials import sides, slope, tidied
from .ranges import Attempt, Series, in_terms_of, within
from .recurrences import recursive_cells

MAX_ANCHORS = 3


class Descent(NamedTuple):
    """A quantity at t, and what it is at t + 1 or a bound on that."""

    before: Term
    after: Term


def _square(x: Term) -> Term:
    return normal(make("inner" if x.sort == VECTOR else "mul", x, x))


def _updates(context: Context, term: Term, t: Term) -> Iterator[Descent]:
    """Squared distances from the iterates to the fixed points of the term."""
    for cell, _, _ in recursive_cells(context, term):
        following = earlier(cell, t, -1)
        if following is cell:
            continue
        for fact in instances(context, following):
            formula = fact.conclusion
            values = [value for atom, value in solutions(formula) if atom is following] if formula.op == "eq" else []
            fixed = [
                part
                for part in whole_subterms(term)
                if part.op in ("variable", "apply", "coordinate") and part.sort == cell.sort and t not in part.free
            ]
            for value in values:
                for anchor in (*fixed[:MAX_ANCHORS], normal(0 * cell)):
                    yield Descent(_square(cell - anchor), _square(value - anchor))
            sizes = [atom for atom in atoms(formula) if atom.op in ("norm", "abs")] if formula.op == "le" else []
            if len(sizes) == 2:
                for new, old in (sizes, sizes[::-1]):
                    if following in whole_subterms(new):
                        yield Descent(
                            _square(earlier(new, t).args[0] if earlier(new, t).args else new), _square(old.args[0])
                        )


def _descents(context: Context, term: Term, t: Term) -> Iterator[Descent]:
    present = atoms(term)
    for atom in present:
        if (
            t in atom.free
            and atom is not t
            and len(expand(before := earlier(atom, t))) == 1
            and atoms(before)[0] in present
        ):
            if atom.op != "inv" or len(present) == 2:
                yield Descent(before, atom)
                yield Descent(normal(before**2), normal(atom**2))
    yield from _updates(context, term, t)


def _shifted_by_bounds(context: Context, descent: Descent, t: Term) -> Iterator[Descent]:
    """The quantity itself, and less each bound that is given for it."""
    yield descent
    for fact in given_facts(context, descent.before):
        q = sides(fact.formula)[1]
        for atom in atoms(descent.before):
            if t in atom.free and (mine := slope(descent.before, atom)) and (theirs := slope(q, atom)):
                bounded = tidied(q * mine / theirs)
                if t not in (offset := normal(bounded - descent.before)).free:
                    yield Descent(bounded, normal(descent.after + offset))
                elif descent.after is earlier(descent.before, t, -1):
                    yield Descent(bounded, earlier(bounded, t, -1))


def _coefficient(term: Term, part: Term, other: Term, t: Term) -> Iterator[Term]:
    """The multiples of `part` that cancel, in the term, a monomial of it that is not in `other`."""
    seen = set()
    for atom in atoms(part):
        if t in atom.free and (atom.op in ("inner", "apply", "value", "coordinate") or len(atoms(part)) <= 2):
            from ..analysis.fractions import coefficients

            mine, theirs = coefficients(expand(part), atom), coefficients(expand(term), atom)
            top = max(mine)
            if top in theirs and top not in coefficients(expand(other), atom):
                weight = tidied(as_term(theirs[top]) / as_term(mine[top]))
                if weight not in seen and not any(a in atoms(weight) for a in (atom,)):
                    seen.add(weight)
                    yield weight


def telescopes(context: Context, whole: Series) -> Iterator[Estimate]:
    """For a sum with any terms."""
    t, inside = within(context, whole.low, whole.high - 1)
    term, seen = whole.at(t), set()
    for plain in _descents(inside, term, t):
        for before, after in _shifted_by_bounds(inside, plain, t):
            for weight in _coefficient(term, after, before, t):
                rest = tidied(term - weight * (after - before))
                held = next(_coefficient(rest, before, ZERO, t), ZERO)
                for extra in dict.fromkeys([held, ZERO]):
                    left = tidied(rest - extra * before)
                    if (key := (normal(weight * after), left)) not in seen and len(expand(left)) < len(
                        expand(term)
                    ) + 2:
                        seen.add(key)
                        part = weight * (after - before) + extra * before
                        yield from in_two_parts(context, whole, t, part, left, weight * after, weight * plain.after)


def in_two_parts(
    context: Context, whole: Series, t: Term, part: Term, left: Term, potential: Term, spare: Term = ZERO
) -> Iterator[Estimate]:
    """The terms are at most a part that telescopes, and what is left. The spare part of the potential may be dropped."""
    index, _ = within(context, whole.low, whole.high)
    moving, staying = whole.of(in_terms_of(part, t)), whole.of(in_terms_of(left, t))
    both = normal(moving.body(index) + staying.body(index))
    regrouping = list(by_larger_terms(context, whole, both, 0))
    if not regrouping and both is not whole.at(index):
        return
    body = in_terms_of(potential, t)
    for estimate in (*by_potential(context, moving, body, 1, 0.5), *by_potential(context, moving, body, 0, 0.6)):
        bound = normal(estimate.bound + staying.term)

        def prove(attempt: Attempt, estimate: Estimate = estimate, bound: Term = bound) -> Theorem | None:
            proofs = []
            for each in (estimate, *regrouping):
                if not (proof := each.prove(attempt)):
                    return None
                proofs.append(proof)
            return combine(whole.term <= bound, *proofs)

        whole_estimate = Estimate(bound, prove, estimate.loss)
        yield from loosened(context, whole, whole_estimate, normal(bound - in_terms_of(spare, t)(whole.high)))
        yield whole_estimate
