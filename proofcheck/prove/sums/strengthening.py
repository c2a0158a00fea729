"""Guesses at a stronger claim that induction can carry."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from flint import fmpq

from ...kernel.normal import components, normal
from ...kernel.polynomial import as_term
from ...kernel.sorts import INT
from ...kernel.terms import ONE, Operand, Term, make, rebuild, substitute, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.scope import function
from ..engine.shapes import atoms, is_vector_equation, occurrences, relation
from ..engine.signs import sign
from ..logic.ranges import INDEX, Body, Series, in_terms_of, series, within
from .polynomials import kind_and_gap, multiplied_out, tidied
from .recurrences import mentions_cells, recursive_cells

Guess = tuple[Body, Term]  # a number that is to be nonnegative at each n, and the first n


def rates(context: Context, term: Term) -> list[Term]:
    """The factors by which recurrences carry each cell of the term over from the one before."""
    found = []
    for cell, sequence, index, _ in recursive_cells(context, term):
        before = normal(sequence(index - 1))
        for fact in instances(context, cell):
            if is_vector_equation(fact.conclusion):
                parts = components(fact.conclusion.args[0])
                new, old = (as_term(parts[x]) if x in parts else None for x in (cell, before))
            else:
                new, old = (slope(kind_and_gap(fact.conclusion)[1], x) for x in (cell, before))
            if new and old:
                found.append(tidied(-old / new))
    return [rate for rate in dict.fromkeys(found) if rate is not ONE]


def _without_denominators(context: Context, p: Term, name: Term) -> Term:
    """`p` times the sizes of its denominators that grow with the horizon."""
    for atom in atoms(p):
        grows = atom.op == "inv" and name in atom.free and not occurrences(atom, "sum", "product", "apply")
        if grows and (known := sign(context, atom)):
            cleared, power = multiplied_out(p, atom)
            p = normal(known.direction**power * cleared)
    return p


def _less_potential(context: Context, p: Term, name: Term, initial: Term, first: Term, n: Term) -> Term:
    """`p` at n, less the initial potential with its recursive cells moved on from `first` to n."""
    later = {cell: normal(a(index + n - first)) for cell, a, index, _ in recursive_cells(context, initial)}
    return substitute(p, {name: n}) - substitute(initial, later)


def _from_initial_state(context: Context, p: Term, name: Term, start: Term) -> Iterator[Guess]:
    """What the bound allows at the start is a potential, of which the present state still holds some."""
    p = _without_denominators(context, p, name)
    for first in (normal(start - 1), start):
        initial = tidied(substitute(p, {name: first}))
        if any(recursive_cells(context, initial)):
            yield partial(_less_potential, context, p, name, initial, first), first


def _growing_sums(p: Term, name: Term) -> Iterator[tuple[Series, Term]]:
    """The sums that end at the horizon, with their coefficients."""
    for atom in atoms(p):
        if atom.op == "sum" and name in atom.args[2].free and (weight := slope(p, atom)):
            yield series(atom), weight


def _from_geometric_memory(context: Context, p: Term, name: Term) -> Iterator[Term]:
    """A term that decays at some rate still owes the sum of its geometric tail."""
    for whole, weight in _growing_sums(p, name):
        t, inside = within(context, whole.low + 1, whole.high)
        bases = [part.args[0] for part in subterms(whole.at(t)) if part.op == "pow" and t in part.args[1].free]
        simple = [r for r in dict.fromkeys([*rates(inside, whole.at(t)), *bases]) if t not in r.free and not r.loose]
        for rate in (*simple, *(x / y for x, y in permutations(simple, 2))):
            if context.quick(rate < 1) or len(simple) > 1:
                yield p + weight * whole.at(whole.high) * rate / (1 - rate)


def _from_last_term(p: Term, name: Term) -> Iterator[Term]:
    """As in Hardy's inequality, where the terms to come add up to about n times the last."""
    for whole, weight in _growing_sums(p, name):
        if occurrences(last := whole.at(whole.high), "sum"):
            yield from (p + factor * weight * name * last for factor in (fmpq(1, 2), 1, 2))


def _from_clipped_sum(p: Term, name: Term) -> Iterator[Term]:
    """A power of max(c, sum) stands still until the sum reaches c, so it is scaled by how far the sum has come."""
    for atom in atoms(p):
        if atom.op == "pow" and (clipped := atom.args[0]).op == "max":
            for running in (side for side in clipped.args if side.op == "sum" and name in side.free):
                yield substitute(p, {atom: tidied(running / clipped ** (1 - atom.args[1]))})


def _from_slack(p: Term, name: Term, start: Term) -> Iterator[Guess]:
    """The room at the start, used up like a power of n or like the terms; or the closed side taken a little later."""
    ranges = occurrences(p, "sum", "product")
    if not ranges or mentions_cells(p) or start.op != "number":
        return
    room, offset = normal(substitute(p, {name: start})), max(0, 1 - int(start.value))
    for power in (1, fmpq(1, 2), 2):
        tail = room * ((start + offset) / (name + offset)) ** power
        yield in_terms_of(p - tail, name), start
    for whole in (series(atom) for atom in ranges if atom.op == "sum" and name not in atom.args[0].free):
        last = whole.at(whole.high)
        yield in_terms_of(p - room * last / substitute(last, {name: start}), name), start
    for delay in (1, fmpq(1, 2), fmpq(1, 3), fmpq(1, 4)):
        yield partial(_delayed, p, name, delay), start


def _delayed(term: Term, name: Term, delay: Operand, n: Term) -> Term:
    """The term with n for the horizon in its ranges and cells, and a little more elsewhere."""
    if name not in term.free:
        return term
    if term.op in ("sum", "product", "apply"):
        return substitute(term, {name: n})
    return n + delay if term is name else rebuild(term, tuple(_delayed(arg, name, delay, n) for arg in term.args))


def _with_terms_fixed(term: Term, name: Term, n: Term) -> Term:
    if name not in term.free or term.op == "lambda":
        return term
    return n if term is name else rebuild(term, tuple(_with_terms_fixed(arg, name, n) for arg in term.args))


def _guesses(context: Context, kind: str, p: Term, name: Term, start: Term) -> Iterator[Guess]:
    if any(name in atom.args[0].free for atom in occurrences(p, "sum", "product")):
        yield partial(_with_terms_fixed, p, name), start
    if kind != "eq":
        yield from _from_initial_state(context, p, name, start)
        yield from ((in_terms_of(owed, name), start) for owed in _from_geometric_memory(context, p, name))
        yield from _from_slack(p, name, start)
        yield from ((in_terms_of(owed, name), start) for owed in _from_last_term(p, name))
        yield from ((in_terms_of(scaled, name), start) for scaled in _from_clipped_sum(p, name))


def _claim(kind: str, number: Body, n: Term) -> Term:
    return relation("eq" if kind == "eq" else "le", number(n))


def strengthened(context: Context, goal: Term, name: Term, start: Term) -> Iterator[tuple[Body, Term]]:
    """Claims about n, each with its first n, that are plausible and at the horizon imply the goal."""
    (kind, p), seen = kind_and_gap(goal), {goal}
    for number, first in _guesses(context, kind, p, name, start):
        budget.check(100)
        claim = partial(_claim, kind, number)
        final = normal(claim(name))
        if final not in seen or name in normal(claim(INDEX)).free:
            seen.add(final)
            if plausible(context, make("forall_in", function(INT, claim), first, name)):
                yield claim, first
