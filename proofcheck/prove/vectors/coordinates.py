"""Coordinates: their range, their bounds by norms, and inner products as sums over them."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...kernel.axioms import coordinate, inner, norm
from ...kernel.normal import expand
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import DIMENSION, ONE, ORIGIN, Term, equal
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.shapes import atoms, occurrences
from .norms import nonnegative_norm, unsquare


def is_coordinate(context: Context, i: Term) -> Theorem | None:
    return context.quick((i >= 1) & (i <= DIMENSION))


def has_a_coordinate() -> Theorem:
    return conclude(DIMENSION >= 1, axiom("coordinates", ORIGIN, ORIGIN))


def is_sum_over_coordinates(atom: Term) -> bool:
    return atom.op == "sum" and atom.args[1:] == (ONE, DIMENSION)


def coordinate_of_formula(context: Context, vector: Term, i: Term) -> Theorem | None:
    """That coordinate i of `Vector(a[j], j)` is a[i]."""
    [formula], inside = vector.args, is_coordinate(context, i)
    return inside and conclude(equal(coordinate(vector, i), formula(i)), at(axiom("vector", formula), i), inside)


def _coordinate_bounds(context: Context, vector: Term, i: Term) -> Iterator[Theorem]:
    """The square of a coordinate is at most that of the norm, and then the coordinate at most the norm."""
    if inside := is_coordinate(context, i):
        entry = coordinate(vector, i)
        yield (square := conclude(entry**2 <= inner(vector, vector), Lemma("coordinate_square").at(vector, i), inside))
        for side in (entry, -entry):
            yield conclude(side <= norm(vector), unsquare(side, norm(vector)), square, nonnegative_norm(vector))


def dimension_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    yield has_a_coordinate()


def coordinate_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """Inner products as sums over the coordinates, and single coordinates against norms."""
    entries = [atom for atom in present if atom.op == "coordinate"]
    for whole in filter(is_sum_over_coordinates, present):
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
                yield from _coordinate_bounds(context, atom.args[0], i)
            elif atom.op == "inner" and all(coordinate(vector, i) in entries for vector in atom.args):
                u, v = atom.args
                for vector in (u,) if u is v else (u - v, u + v):
                    yield from islice(_coordinate_bounds(context, vector, i), 1)
