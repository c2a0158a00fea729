"""Bounds on a sum over time by a potential: what the goal says of the first iterate, or the lead of a leader."""

from collections.abc import Iterator
from itertools import chain, product, starmap

from ...kernel.normal import expand, normal
from ...kernel.polynomial import Polynomial, as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import DIMENSION, TRUE, Term, ordered, rebuild, substitute, subterms, total
from ..engine.combination import Factors, combine
from ..engine.context import Context
from ..engine.derive import at
from ..engine.instances import instances_of, range_ends
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.scope import function
from ..engine.shapes import atoms, constant, mentions
from ..engine.spelled_out import is_about_all
from ..logic.ranges import Body, Series, at_effort, in_terms_of, nonnegative_sum, within
from ..sums.polynomials import quotient, tidied
from ..sums.termwise import ranges_of, recombined
from .entries import is_about_vectors
from .gauges import sums_over_time
from .least import asserted


def _later(term: Term, start: Term, t: Term) -> Term:
    """The term with each cell near index `start` moved to be as near to t."""
    is_cell = term.op == "apply" and term.args[1].sort == INT and not term.args[1].loose
    if is_cell and constant(term.args[1] - start) is not None:
        return term.args[0](term.args[1] - start + t)
    return rebuild(term, tuple(_later(arg, start, t) for arg in term.args)) if mentions(term, "apply") else term


def _from_first_iterate(rest: Polynomial, low: Term) -> Iterator[Body]:
    first = [term for term in starmap(monomial_term, rest.items()) if _later(term, low, low + 1) is not term]
    if first:
        yield lambda t: _later(total(*first), low, t)


def _leaders(context: Context) -> Iterator[Theorem]:
    """The givens that have, at each time, an argmin whose objective has no proximal term."""
    for fact in context.facts("forall"):
        parts = subterms(fact.conclusion.args[0]) if range_ends(fact.conclusion)[0] else ()
        if any(is_about_all(part) and not mentions(part, "grad") for part in parts):
            yield fact


def _weight_of(term: Term, u: Term) -> Term | None:
    """The coefficient of the losses at the comparator, which unlike a regularizer depend on time."""
    moving = (atom for atom in atoms(term) if u in atom.free and mentions(atom, "apply"))
    return next(filter(None, (slope(term, atom) for atom in moving)), None)


def _from_leader(context: Context, whole: Series) -> Iterator[Body]:
    """By how much the comparator is worse than the leader, for the losses so far."""
    t, inside = within(context, whole.low, whole.high)
    for fact in _leaders(context):
        stated = instances_of(inside, fact, [t], TRUE)
        for least, u in product((x for x in stated if is_about_all(x.conclusion)), ordered(whole.term.free)):
            claim = asserted(at(least, u).conclusion) if u.sort == VECTOR else TRUE
            wanted, offered = _weight_of(whole.at(t), u), claim.op == "le" and _weight_of(claim.args[1], u)
            if wanted and offered and t not in (weight := normal(wanted / offered)).free:
                knows_the_loss = any(atom.op == "sum" and atom.args[2] is t for atom in atoms(claim))
                yield in_terms_of(substitute(tidied(weight * claim.args[1]), {t: t - int(knows_the_loss)}), t)


def _telescoped(
    context: Context, whole: Series, rest: Polynomial, potential: Body, share: Term, effort: int
) -> Theorem | None:
    low, high, attempt = whole.low, whole.high, at_effort(effort)
    left = as_term(rest) - potential(low) + potential(high + 1) - share * whole.length
    steps = whole.of(lambda t: whole.body(t) + potential(t) - potential(t + 1) + share)
    last = attempt(context, normal(left >= 0))
    summed = last and nonnegative_sum(context, steps, attempt)
    if not (summed and last):
        return None
    telescoped = Lemma("telescope").sure(context, function(INT, lambda t: potential(t + 1)), low, high)
    counted: Factors = [Lemma("count").sure(context, low, high), share]
    return combine(whole.term + as_term(rest) >= 0, summed, last, telescoped, counted)


def has_mirror_map(context: Context, goal: Term) -> bool:
    """Whether the goal is about the regret of a leader, or has a Bregman divergence from an iterate."""
    if not sums_over_time(goal) or not any(x.op == "value" and x.args[1].op == "variable" for x in atoms(goal)):
        return False
    if any(atom.op == "inner" and mentions(atom, "grad") for atom in atoms(goal)):
        return True
    return any(_leaders(context))


def by_telescoping(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Each step pays for its term with the fall of the potential, and an equal share of the goal's constants."""
    ranges = [ends for ends in ranges_of(expand(goal.args[1])) if ends[1] is not DIMENSION] if goal.op == "le" else []
    if len(ranges) != 1:
        return None
    whole, rest = recombined(expand(goal.args[1]), *ranges[0])
    if not context.quick(whole.length >= 0):
        return None
    constants = [monomial_term(monomial, c) for monomial, c in rest.items() if c > 0]
    shared = [term for term in constants if not is_about_vectors(term) and not mentions(term, "apply")]
    length = normal(whole.length)
    growing = [term for term in shared if not length.free.isdisjoint(term.free)]
    for potential in chain(_from_leader(context, whole), _from_first_iterate(rest, whole.low)):
        for terms in dict.fromkeys((tuple(shared), tuple(growing))):
            share = quotient(total(*terms), length) or normal(total(*terms) / length)
            if proof := _telescoped(context, whole, rest, potential, share, effort):
                return proof
    return None
