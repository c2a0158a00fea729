"""Guesses at a stronger claim that induction can carry."""

from collections.abc import Iterator
from itertools import permutations

from flint import fmpq

from ...kernel.normal import components, normal
from ...kernel.polynomial import as_term
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import ONE, Term, make, rebuild, substitute, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.scope import function
from ..engine.shapes import atoms, occurrences, relation
from ..engine.signs import sign
from ..logic.ranges import INDEX, Body, in_terms_of, series, within
from .polynomials import multiplied_out, sides, tidied
from .recurrences import mentions_cells, readings, recursive_cells

Guess = tuple[Body, Term]  # a number that is to be nonnegative at each n, and the first n


def rates(context: Context, term: Term) -> list[Term]:
    """The factors by which recurrences carry each cell of the term over from the one before."""
    found = []
    for cell, index, _ in recursive_cells(context, term):
        before = normal(next(a for _, a, at in readings(cell) if at is index)(index - 1))
        for fact in instances(context, cell):
            if fact.conclusion.op == "eq" and fact.conclusion.args[0].sort == VECTOR:
                parts = components(fact.conclusion.args[0])
                new, old = (as_term(parts[x]) if x in parts else None for x in (cell, before))
            else:
                new, old = (slope(sides(fact.conclusion)[1], x) for x in (cell, before))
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


def _advanced(context: Context, term: Term, by: Term) -> Term:
    """The term with each recursive cell taken that many indices later."""
    later = {
        cell: normal(a(index + by))
        for cell, index, _ in recursive_cells(context, term)
        for _, a, at in readings(cell)
        if at is index
    }
    return substitute(term, later)


def _from_initial_state(context: Context, p: Term, name: Term, start: Term) -> Iterator[Guess]:
    """What the bound allows at the start is a potential, of which the present state still holds some."""
    p = _without_denominators(context, p, name)
    for first in (normal(start - 1), start):
        initial = tidied(substitute(p, {name: first}))
        if any(recursive_cells(context, initial)):
            yield (lambda n, f=first, i=initial: substitute(p, {name: n}) - _advanced(context, i, n - f)), first  # type: ignore[misc]


def _from_geometric_memory(context: Context, p: Term, name: Term, start: Term) -> Iterator[Guess]:
    """A term that decays at some rate still owes the sum of its geometric tail."""
    for atom in atoms(p):
        if atom.op == "sum" and name in atom.args[2].free and (weight := slope(p, atom)):
            whole = series(atom)
            t, inside = within(context, whole.low + 1, whole.high)
            bases = [part.args[0] for part in subterms(whole.at(t)) if part.op == "pow" and t in part.args[1].free]
            simple = [
                r for r in dict.fromkeys([*rates(inside, whole.at(t)), *bases]) if t not in r.free and not r.loose
            ]
            for rate in (*simple, *(x / y for x, y in permutations(simple, 2))):
                owed = p + weight * whole.at(whole.high) * rate / (1 - rate)
                if context.quick(rate < 1) or len(simple) > 1:
                    yield in_terms_of(owed, name), start


def _from_last_term(p: Term, name: Term) -> Iterator[Term]:
    """As in Hardy's inequality, where the terms to come add up to about n times the last."""
    for atom in atoms(p):
        if atom.op == "sum" and name in atom.args[2].free and (weight := slope(p, atom)):
            last = series(atom).at(atom.args[2])
            if occurrences(last, "sum"):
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
        yield (lambda n, delay=delay: _outside_ranges(p, name, n + delay, n)), start  # type: ignore[misc]


def _outside_ranges(term: Term, name: Term, outside: Term, inside: Term) -> Term:
    if name not in term.free:
        return term
    if term.op in ("sum", "product", "apply"):
        return substitute(term, {name: inside})
    if term is name:
        return outside
    return rebuild(term, tuple(_outside_ranges(arg, name, outside, inside) for arg in term.args))


def _with_terms_fixed(term: Term, name: Term, n: Term) -> Term:
    if name not in term.free or term.op == "lambda":
        return term
    return n if term is name else rebuild(term, tuple(_with_terms_fixed(arg, name, n) for arg in term.args))


def strengthened(context: Context, goal: Term, name: Term, start: Term) -> Iterator[tuple[Body, Term]]:
    """Claims about n, each with its first n, that are plausible and at the horizon imply the goal."""
    kind, p = sides(goal)
    guesses: list[Iterator[Guess]] = []
    if any(name in atom.args[0].free for atom in occurrences(p, "sum", "product")):
        guesses.append(iter([(lambda n: _with_terms_fixed(p, name, n), start)]))
    if kind != "eq":
        guesses += [
            _from_initial_state(context, p, name, start),
            _from_geometric_memory(context, p, name, start),
            _from_slack(p, name, start),
            ((in_terms_of(owed, name), start) for owed in _from_last_term(p, name)),
            ((in_terms_of(scaled, name), start) for scaled in _from_clipped_sum(p, name)),
        ]
    seen = {goal}
    for source in guesses:
        for number, first in source:
            budget.check(100)

            def claim(n: Term, number: Body = number) -> Term:
                return relation("eq" if kind == "eq" else "le", number(n))

            final = normal(claim(name))
            if final not in seen or name in normal(claim(INDEX)).free:
                seen.add(final)
                if plausible(context, make("forall_in", function(INT, claim), first, name)):
                    yield claim, first
