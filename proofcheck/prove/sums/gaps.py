"""The best iterate of a method whose step is set by its gap, as Polyak's is. There the squared gaps add up."""

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..analysis.fractions import identity
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import instances
from ..engine.rows import LIBRARY
from ..engine.shapes import atoms, is_vector_equation, occurrences, root_degree
from ..logic.ranges import INDEX, Series, in_terms_of, series, within
from ..vectors.surroundings import VALUES
from .extrema import bounds_each_term
from .polynomials import constant_slope, tidied


def _sets_the_step(context: Context, terms: Series) -> bool:
    t, inside = within(context, terms.low, terms.high)
    moving = {atom for atom in atoms(terms.at(t)) if t in atom.free}
    updates = (fact.conclusion for fact in instances(inside, terms.at(t)) if is_vector_equation(fact.conclusion))
    return any(not moving.isdisjoint(occurrences(update, *VALUES)) for update in updates)


def by_squared_gaps(context: Context, goal: Term, effort: int) -> Theorem | None:
    for best in (atom for atom in atoms(goal) if atom.op == "minimum" and goal.op == "le"):
        weight, terms = constant_slope(goal.args[1], best), series(best)
        if weight >= 0 or not _sets_the_step(context, terms):
            continue
        limit = normal(best - goal.args[1] / weight)
        rooted = {m: c for m, c in expand(limit).items() if any(map(root_degree, occurrences(monomial_term(m), "pow")))}
        row, rate = LIBRARY.row("below_squared_gaps"), as_term(rooted)
        values = [terms.body, limit - rate, terms.low, terms.high, best, rate]
        squares, allowed = terms.of(in_terms_of((terms.at(INDEX) - values[1]) ** 2, INDEX)), terms.length * rate**2
        summed = context.prove(squares.term <= tidied(allowed), effort)
        same = summed and identity(context, allowed, tidied(allowed))
        if not (summed and same):
            return None
        total = combine(row.put(row.premises[-1], values), summed, same)
        informed, proofs = context.extend(bounds_each_term(terms), total), []
        for premise in (row.put(premise, values) for premise in row.premises):
            if not (proof := informed.lookup(premise) or context.prove(premise, effort)):
                return None
            proofs.append(proof)
        return conclude(goal, row.applied(values, proofs))
    return None
