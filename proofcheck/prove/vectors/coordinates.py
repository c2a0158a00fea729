"""Inner products as sums over coordinates."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import Sum, coordinate, inner, norm
from ...kernel.normal import expand
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import DIMENSION, ONE, ORIGIN, Term, equal
from ..combination import combine
from ..context import Context
from ..derive import axiom, by_identity, conclude, lemma, under
from ..scope import fresh, function
from ..shapes import atoms, occurrences
from .norms import nonnegative_norm, unsquare


def _is_index(i: Term) -> Term:
    return (i >= 1) & (i <= DIMENSION)


@lemma(VECTOR, INT)
def _coordinate_bound(v: Term, i: Term) -> Theorem:
    squares, inside = function(INT, lambda j: coordinate(v, j) ** 2), assume(_is_index(i))
    j = fresh("j", INT)
    each = by_identity(squares(j) >= 0, [squares(j) < 0], [(ONE, ONE, [0]), (ONE, coordinate(v, j), [])], [])
    facts = [conclude(equal(inner(v, v), Sum(squares, 1, DIMENSION)), axiom("coordinates", v, v))]
    for low, last in ((ONE, i - 1), (i, i)):
        parts = equal(Sum(squares, low, DIMENSION), Sum(squares, low, last) + Sum(squares, last + 1, DIMENSION))
        reaches = combine(last <= DIMENSION, conclude(i <= DIMENSION, inside))
        facts.append(conclude(parts, axiom("sum_split", squares, low, last, DIMENSION), inside, reaches))
    for low, high in ((ONE, i - 1), (i + 1, DIMENSION)):
        always = generalise(conclude((j < low) | (j > high) | (squares(j) >= 0), each), j)
        facts.append(conclude(Sum(squares, low, high) >= 0, axiom("sum_nonnegative", squares, low, high), always))
    return under(combine(squares(i) <= inner(v, v), *facts), _is_index(i))


def coordinate_bounds(context: Context, vector: Term, i: Term) -> Iterator[Theorem]:
    """The square of a coordinate is at most that of the norm, and then the coordinate at most the norm."""
    if inside := context.quick(_is_index(i)):
        entry = coordinate(vector, i)
        yield (square := conclude(entry**2 <= inner(vector, vector), _coordinate_bound(vector, i), inside))
        for side in (entry, -entry):
            yield conclude(side <= norm(vector), unsquare(side, norm(vector)), square, nonnegative_norm(vector))


def dimension_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    yield conclude(DIMENSION >= 1, axiom("coordinates", ORIGIN, ORIGIN))


def coordinate_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """Inner products as sums over the coordinates, and single coordinates against norms."""
    entries = [atom for atom in present if atom.op == "coordinate"]
    for whole in (atom for atom in present if atom.op == "sum" and atom.args[1:] == (ONE, DIMENSION)):
        i = fresh("i", INT)
        factors = [atom for monomial in expand(whole.args[0](i)) for atom, count in monomial for _ in range(count)]
        if len(factors) == 2 and all(atom.op == "coordinate" and atom.args[1] is i for atom in factors):
            if i not in (product := inner(*(atom.args[0] for atom in factors))).free:
                yield axiom("coordinates", *product.args)
        elif occurrences(whole.args[0](i), "coordinate"):
            yield from (axiom("coordinates", *atom.args) for atom in present if atom.op == "inner")
    for i in dict.fromkeys(entry.args[1] for entry in entries):
        for atom in present:
            if atom.op == "norm" and not set(entries).isdisjoint(atoms(coordinate(atom.args[0], i))):
                yield from coordinate_bounds(context, atom.args[0], i)
            elif atom.op == "inner" and all(coordinate(vector, i) in entries for vector in atom.args):
                u, v = atom.args
                for vector in (u,) if u is v else (u - v, u + v):
                    yield from list(coordinate_bounds(context, vector, i))[:1]
