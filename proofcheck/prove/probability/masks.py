"""The mean of a term about vectors with random coordinates, such as a sparsifier, one coordinate at a time."""

from collections.abc import Callable

from ...kernel.axioms import coordinate
from ...kernel.normal import normal
from ...kernel.sorts import VECTOR
from ...kernel.terms import DIMENSION, ONE, Term, bind, equal, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude
from ..engine.equations import Definition, unfold, unfolding
from ..engine.shapes import atoms, occurrences
from ..logic.outcomes import almost_surely, is_random, sure
from ..logic.ranges import summation, within, zero_sum
from .citing import by_row
from .general_facts import over_range
from .means import Linear, Mean
from .stated import evaluated

WorkOut = Callable[[Context, Mean, Term], Linear | None]


def _entries(inside: Context, term: Term, j: Term) -> list[Definition]:
    """Each coordinate at j of a vector that is given by its coordinates."""
    vectors = (atom.args[0] for atom in occurrences(term, "coordinate") if atom.args[0].op == "vector")
    inside_range = [inside.known[normal(guard)] for guard in (j >= 1, j <= DIMENSION)]
    found = []
    for vector in dict.fromkeys(vectors):
        atom, value = normal(coordinate(vector, j)), normal(vector.args[0](j))
        rule = at(axiom("vector", vector.args[0]), j)
        found.append(Definition(atom, value, conclude(equal(atom, value), rule, *inside_range)))
    return found


def mean_by_coordinates(context: Context, mean: Mean, term: Term, work_out: WorkOut) -> Linear | None:
    products = [atom for atom in atoms(term) if atom.op == "inner"] if term.sort != VECTOR else []
    if not any(x.op == "vector" and is_random(x) for atom in products for x in atom.args):
        return None
    j, inside = within(context, ONE, DIMENSION)

    def summed(each: Term) -> Term:
        return normal(bind("sum", j, each, ONE, DIMENSION))

    at_j = {x: coordinate(x.args[0], j) * coordinate(x.args[1], j) for x in products}
    entry = normal(substitute(term, at_j))
    known = _entries(inside, entry, j)
    each, same = unfold(entry, known), unfolding(entry, known)
    sums = [Definition(x, summed(at_j[x]), axiom("coordinates", *x.args)) for x in products]
    if unfold(term, sums) is not summed(entry) or not (part := work_out(inside, mean, each)):
        return None
    value = evaluated(inside, part.value)
    if not (stated := inside.extend(part.equation).prove(sure(normal(equal(mean.of(each), value))), 0)):
        return None
    informed = context.extend(over_range(j, ONE, DIMENSION, part.finite, stated))
    row = "sum_of_known_means" if mean.field is None else "sum_of_known_conditional_means"
    proof = by_row(informed, row, each, value, ONE, DIMENSION, *filter(None, [mean.field]), index=j)
    written = zero_sum(context, summation(lambda t: substitute(entry - each, {j: t}), ONE, DIMENSION), lambda *_: same)
    if not (proof and written):
        return None
    whole = mean.stated(summed(each), summed(value), proof)
    equation = combine(equal(term, whole.term), unfolding(term, sums), written)
    return mean.version(term, almost_surely(context, equation), whole)
