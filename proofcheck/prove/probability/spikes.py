"""Sums and vectors whose terms are singled out at one index, as by `indicator(j == k)`."""

from collections.abc import Iterator
from functools import partial

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import DIMENSION, FALSE, ONE, Term, abstract, equal, implies, make, substitute
from ..engine.context import Context
from ..engine.derive import conclude, replace, under
from ..engine.equations import Definition, unfold
from ..engine.monomials import line
from ..engine.rows import Lemma
from ..engine.shapes import constant, mentions, occurrences
from ..logic.ranges import for_each_index, within
from .general_facts import together
from .reading import kind_of
from .unfolding import with_branches_taken


def _spike(context: Context, body: Term, low: Term, high: Term) -> tuple[Term, Term, Term, Theorem] | None:
    """(k, rest, spike, theorem): the body is rest + spike, and the theorem says that the spike is zero but at k."""
    t, inside = within(context, low, high)
    term = normal(body(t))
    for test in (atom.args[0] for atom in occurrences(term, "if")):
        equation = test.args[0] if test.op == "not" else test
        shape = line(equation.args[0], t) if equation.op == "eq" and equation.args[0].sort == INT else None
        if shape is None or constant(shape[0]) not in (1, -1):
            continue
        place, rest = normal(-shape[0] * shape[1]), normal(substitute(term, {equation: FALSE}))
        placed = context.quick((low <= place) & (place <= high))
        if placed and (zero := with_branches_taken(spike := normal(term - rest), inside.assume(~equation))):
            claim = implies(~equation, equal(spike, 0 * spike))
            each = for_each_index(t, low, high, claim, under(zero, ~equation))
            return place, abstract(t, rest), abstract(t, spike), together(each, placed)
    return None


def _of_sum(context: Context, atom: Term) -> Iterator[Definition]:
    body, low, high = atom.args
    if found := _spike(context, body, low, high):
        place, rest, spike, premises = found
        rule = Lemma(f"one_term_of_{kind_of(atom)}").at(spike, place, low, high)
        value = normal(make("sum", rest, low, high) + spike(place))
        yield Definition(atom, value, conclude(equal(atom, value), rule, premises))


def _of_inner(context: Context, atom: Term) -> Iterator[Definition]:
    for vector, other in (atom.args, atom.args[::-1]):
        found = _spike(context, vector.args[0], ONE, DIMENSION) if vector.op == "vector" else None
        if found and not expand(found[1](ONE)) and normal(found[2]) is vector.args[0]:
            place, _, spike, premises = found
            rule, entry = Lemma("inner_with_spike").at(other, spike, place), normal(make("coordinate", vector, place))
            value = normal(make("coordinate", other, place) * spike(place))
            known = conclude(equal(atom, value), rule, premises)
            if other is vector:
                height = normal(spike(place))
                known = replace(known, entry, height, conclude(equal(entry, height), rule, premises))
                value = normal(height**2)
            yield Definition(atom, value, known)
            return


def _collapsed(context: Context, atom: Term) -> list[Definition]:
    if not mentions(atom, "if") or not mentions(atom, "eq"):
        return []
    return context.remember(("spike", atom), partial(list, (_of_sum if atom.op == "sum" else _of_inner)(context, atom)))


def spike_facts(context: Context, atom: Term) -> list[Theorem]:
    return [known.theorem for known in _collapsed(context, atom)]


def without_spikes(context: Context, term: Term) -> list[Definition]:
    """Equations that take the spikes out of the term's sums and inner products."""
    known: list[Definition] = []
    while more := [x for atom in occurrences(unfold(term, known), "sum", "inner") for x in _collapsed(context, atom)]:
        known.append(more[0])
    return known
