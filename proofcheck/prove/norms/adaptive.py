"""Steps of adaptive methods in one coordinate: a momentum, divided by the root of an average of squares."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from ...kernel.axioms import log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, Term, all_of, substitute
from ..engine.context import Context
from ..engine.equations import solutions
from ..engine.monomials import grouped, slope
from ..engine.plausibility import plausible
from ..engine.rows import LIBRARY, Lemma
from ..engine.scope import function
from ..engine.shapes import atoms, is_index_comparison, mentions, parts, root_degree
from ..logic.ranges import INDEX, at_effort, in_terms_of
from ..matching.triggers import Instance
from ..sums.recurrences import recurrences, recursive_cells


class _Filter(NamedTuple):
    """cell[t] == decay*cell[t - 1] + gain*source[t], for `INDEX` from after `first` to `last`."""

    cell: Term
    decay: Term
    gain: Term
    source: Term
    first: Term
    last: Term | None


def _filters(context: Context) -> Iterator[_Filter]:
    for place, [recurrence, *_] in recurrences(context).items():
        body = recurrence.fact.conclusion.args[0]
        for shift in (0, -1):
            claims = [part for part in parts("or", normal(body(INDEX + shift))) if not is_index_comparison(part)]
            for cell, value in solutions(claims[0]) if len(claims) == 1 and claims[0].op == "eq" else ():
                if cell.op == "apply" and (cell.args[0], 0) == place and cell.args[1] is INDEX:
                    before = normal(substitute(cell, {INDEX: INDEX - 1}))
                    if (decay := slope(value, before)) and INDEX not in decay.free:
                        inflow = grouped(expand(value - decay * before), lambda atom: INDEX in atom.free)
                        for source, gain in inflow.items() if len(inflow) == 1 else ():
                            yield _Filter(cell, decay, as_term(gain), monomial_term(source), *recurrence[1:3])


def filter_bounds(context: Context, goal: Term) -> Iterator[Theorem]:
    """For each exponential average of which another averages the squares."""
    for m, v in permutations(_filters(context), 2):
        last = next(filter(None, (m.last, v.last, *(x for x in goal.free if x.sort == INDEX.sort))), None)
        if last and normal(m.source * m.source) is normal(v.source):
            sequences = (function(INDEX.sort, in_terms_of(term, INDEX)) for term in (m.cell, v.cell, m.source))
            values = (*sequences, m.decay, v.decay, m.gain, v.gain, m.first, last)
            if found := Instance(LIBRARY.row("filter_by_squares"), values).prove(context, at_effort(0)):
                yield found


def _quotient(term: Term) -> tuple[Term, Term, Term] | None:
    """(x, y, e), if the term is x/(sqrt(y) + e)."""
    for inverse in (atom for atom in atoms(term) if atom.op == "inv"):
        for root in (atom for atom in atoms(inverse.args[0]) if root_degree(atom) == 2):
            x = slope(term, inverse)
            if x and normal(x * inverse) is normal(term) and slope(inverse.args[0], root) is ONE:
                return x, root.args[0], normal(inverse.args[0] - root)
    return None


def by_squaring_a_quotient(context: Context, goal: Term, effort: int) -> Theorem | None:
    """abs(x/(sqrt(y) + e)) <= c from x**2 <= c**2*y, which unlike the goal may follow by induction."""
    moving = grouped(expand(goal.args[1]), lambda atom: any(recursive_cells(context, atom))) if goal.op == "le" else {}
    rest = as_term(moving.pop((), {}))
    if len(moving) != 1:
        return None
    [(monomial, weight)] = moving.items()
    term, scale = monomial_term(monomial), normal(-as_term(weight))
    term = term.args[0] if term.op == "abs" else term
    bound = normal(rest / scale)
    if not (found := _quotient(term)) or not (positive := context.quick(scale > 0)):
        return None
    x, y, e = found
    if not plausible(context, x * x <= bound * bound * y):
        return None
    proof = Instance(LIBRARY.row("quotient_by_root"), (x, y, e, bound)).prove(context, at_effort(effort))
    return proof and context.extend(proof, positive).prove(goal, effort)


def by_logarithm_of_total(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A sum of gains over their running total is first bounded by the logarithm of that, and then the total is."""
    sums = [atom for atom in atoms(goal) if atom.op == "sum"] if goal.op == "le" else []
    for logarithm in (atom for atom in atoms(goal) if sums and atom.op == "log" and not mentions(atom, "apply")):
        for total in (each for each in _filters(context) if mentions(sums[0], "inv")):
            first, last = (substitute(total.cell, {INDEX: end}) for end in (total.first, sums[0].args[2]))
            ratio = normal(last / first)
            parts = normal(substitute(goal, {logarithm: log(ratio)})), normal(ratio <= logarithm.args[0])
            if all(plausible(context, part) for part in parts) and (proof := context.prove(all_of(*parts), effort)):
                ordered = Lemma("log_monotone")(context.extend(proof), ratio, logarithm.args[0])
                return ordered and context.extend(proof, ordered).prove(goal, effort)
    return None
