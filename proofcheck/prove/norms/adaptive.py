"""Steps of adaptive methods in one coordinate: a momentum, divided by the root of an average of squares."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from ...kernel.axioms import log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, Term, all_of, ordered, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.equations import solutions
from ..engine.instances import instances
from ..engine.monomials import grouped, slope
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.scope import function
from ..engine.shapes import atoms, is_index_comparison, mentions, occurrences, parts, root_degree
from ..logic.ranges import INDEX, at_effort, in_terms_of, series, within
from ..sums.laws import by_row
from ..sums.recurrences import recurrences, recursive_cells, solved_equations


class _Filter(NamedTuple):
    """cell[t] == decay*cell[t - 1] + gain*source[t], for `INDEX` from after `first` to `last`."""

    cell: Term
    decay: Term
    gain: Term
    source: Term
    first: Term
    last: Term | None


def _cells_at_index(recurrence: Term) -> Iterator[tuple[Term, Term]]:
    """Each cell at `INDEX` that the recurrence gives, with its value."""
    for shift in (0, -1):
        claims = [x for x in parts("or", normal(recurrence.args[0](INDEX + shift))) if not is_index_comparison(x)]
        if len(claims) == 1 and claims[0].op == "eq":
            yield from ((cell, x) for cell, x in solutions(claims[0]) if cell.op == "apply" and cell.args[1] is INDEX)


def _filters(context: Context) -> Iterator[_Filter]:
    for place, [(fact, first, last, _), *_] in recurrences(context).items():
        for cell, value in _cells_at_index(fact.conclusion):
            before = normal(substitute(cell, {INDEX: INDEX - 1}))
            if (cell.args[0], 0) == place and (decay := slope(value, before)) and INDEX not in decay.free:
                inflow = grouped(expand(value - decay * before), lambda atom: INDEX in atom.free)
                if len(inflow) == 1:
                    [(source, gain)] = inflow.items()
                    yield _Filter(cell, decay, as_term(gain), monomial_term(source), first, last)


def filter_bounds(context: Context, goal: Term) -> Iterator[Theorem]:
    """For each exponential average of which another averages the squares."""
    for m, v in permutations(_filters(context), 2):
        last = next(filter(None, (m.last, v.last, *(x for x in ordered(goal.free) if x.sort == INT))), None)
        if last and normal(m.source * m.source) is normal(v.source):
            sequences = (function(INT, in_terms_of(term, INDEX)) for term in (m.cell, v.cell, m.source))
            values = (*sequences, m.decay, v.decay, m.gain, v.gain, m.first, last)
            if found := by_row(context, "filter_by_squares", values, at_effort(0)):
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
    proof = by_row(context, "quotient_by_root", (x, y, e, bound), at_effort(effort))
    return proof and context.extend(proof, positive).prove(goal, effort)


def by_logarithm_of_total(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A sum of gains over their running total is first bounded by the logarithm of that, and then the total is."""
    sums = [atom for atom in atoms(goal) if atom.op == "sum"] if goal.op == "le" else []
    for logarithm in (atom for atom in atoms(goal) if sums and atom.op == "log" and not mentions(atom, "apply")):
        for total in (each for each in _filters(context) if mentions(sums[0], "inv")):
            first, last = (substitute(total.cell, {INDEX: end}) for end in (total.first, sums[0].args[2]))
            ratio = normal(last / first)
            claims = normal(substitute(goal, {logarithm: log(ratio)})), normal(ratio <= logarithm.args[0])
            if all(plausible(context, x) for x in claims) and (proof := context.prove(all_of(*claims), effort)):
                below = Lemma("log_monotone")(context.extend(proof), ratio, logarithm.args[0])
                return below and context.extend(proof, below).prove(goal, effort)
    return None


def by_bias_correction(context: Context, goal: Term, effort: int) -> Theorem | None:
    """An average that is divided by 1 - beta**t is compared with that factor, which an induction can follow."""
    for inverse in (x for x in atoms(goal) if x.op == "inv" and goal.op == "le" and not mentions(x, "apply")):
        weight = slope(goal.args[1], inverse)
        if weight and any(recursive_cells(context, weight)) and any(x.sort == INT for x in inverse.free):
            cleared = inverse.args[0] * (goal.args[1] - weight * inverse) + weight >= 0
            if proof := context.prove((inverse.args[0] > 0) & cleared, effort):
                return context.extend(proof).prove(goal, effort)
    return None


def _descent(step: Term, cell: Term) -> Iterator[tuple[Term, Term]]:
    """(g, v) for each way in which the right side of a step is cell - g/v, perhaps before it is clipped."""
    for term in (step, *(arg for atom in occurrences(step, "min", "max") for arg in atom.args)):
        move = normal(cell - term)
        if cell in atoms(term) and len(expand(move)) == 1:
            yield from ((g, normal(1 / rate)) for g in atoms(move) if g.op == "apply" and (rate := slope(move, g)))


def _regret_bounds(context: Context, goal: Term, effort: int) -> Iterator[tuple[Term, Theorem]]:
    """For a sum of g[t]*(x[t] - u), where x takes steps against g and stays near u: that sum's atom, and its bound."""
    for whole in (series(atom) for atom in atoms(goal) if atom.op == "sum"):
        t, inside = within(context, whole.low, whole.high)
        for x in (atom for atom in atoms(whole.at(t)) if atom.op == "apply" and any(recursive_cells(inside, atom))):
            ahead, stated = normal(substitute(x, {t: t + 1})), instances(inside, x)
            steps = (value for atom, value, _ in solved_equations(stated) if atom is ahead)
            bounds = [fact.conclusion.args[1] for fact in stated if fact.conclusion.op == "le"]
            radii = [(atom, room) for room in bounds for atom in atoms(room) if atom.op == "abs"]
            for (g, v), (distance, room) in product((pair for step in steps for pair in _descent(step, x)), radii):
                side, rate = slope(distance.args[0], x), slope(room, distance)
                if normal(g * x) is whole.at(t) and side and rate:
                    sequences = [function(INT, in_terms_of(term, t)) for term in (distance.args[0] / side, g, v)]
                    radius = normal(distance - room / rate)
                    values = (*sequences, radius, whole.low, whole.high)
                    if t not in radius.free and (found := by_row(context, "online_descent", values, at_effort(effort))):
                        yield whole.term, found


def by_online_descent(context: Context, goal: Term, effort: int) -> Theorem | None:
    for atom, fact in _regret_bounds(context, goal, effort) if goal.op == "le" else ():
        wanted, offered = slope(goal.args[1], atom), slope(fact.conclusion.args[1], atom)
        if wanted and offered and (signed := context.quick(wanted / offered >= 0)):
            proof = context.prove(goal.args[1] - wanted / offered * fact.conclusion.args[1] >= 0, effort)
            return proof and combine(goal, proof, [signed, fact])
    return None
