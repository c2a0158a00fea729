"""The norms that a term can be, and how to read one off an atom of the normal form."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.axioms import coordinate
from ...kernel.normal import components, expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import FOLDS
from ...kernel.terms import DIMENSION, ONE, ORIGIN, Operand, Term, make, total
from ..engine.rows import Lemma
from ..engine.scope import memoised
from ..engine.shapes import atoms, operations
from ..logic.ranges import INDEX, series

_OPERATIONS = {"general": "general_norm", "dual": "dual_norm", "l1": "norm_1", "l2": "norm", "loo": "norm_oo"}
_DUALS = {"general": "dual", "dual": "general", "l1": "loo", "l2": "l2", "loo": "l1"}
SIZES = {"general_norm": "general", "dual_norm": "dual", "norm": "l2", "sum": "l1", "maximum": "loo"}


class Gauge(NamedTuple):
    """A norm. Its rows end in its name, and take its parameters last."""

    name: str
    parameters: tuple[Term, ...] = ()

    def __call__(self, vector: Term) -> Term:
        return normal(make(_OPERATIONS[self.name], vector, *self.parameters))

    @property
    def dual(self) -> "Gauge":
        return Gauge(_DUALS[self.name], self.parameters)

    def row(self, stem: str, *values: Operand) -> Theorem:
        return Lemma(f"{stem}_{self.name}").at(*values, *self.parameters)


class Size(NamedTuple):
    gauge: Gauge
    vector: Term


def has_coordinates(formula: Term) -> bool:
    return not operations(formula).isdisjoint(("coordinate", "vector", "kl", "entropy"))


def is_about_norms(formula: Term) -> bool:
    """Whether it goes beyond the Euclidean geometry."""
    return has_coordinates(formula) or not operations(formula).isdisjoint(("general_norm", "dual_norm"))


def is_over_coordinates(atom: Term) -> bool:
    return atom.op in FOLDS and atom.args[1:] == (ONE, DIMENSION)


def sums_over_time(formula: Term) -> list[Term]:
    return [atom for atom in atoms(formula) if atom.op == "sum" and not is_over_coordinates(atom)]


def with_coordinates(entry: Term) -> Term | None:
    """The vector whose coordinate `INDEX` this is, if it is a combination of coordinates."""
    parts = []
    for monomial, coefficient in expand(entry).items():
        moving = [factor for factor in monomial if INDEX in factor[0].free]
        if len(moving) != 1 or moving[0][0].op != "coordinate" or moving[0][1] != 1:
            return None
        parts.append(monomial_term(tuple(x for x in monomial if x not in moving), coefficient) * moving[0][0].args[0])
    vector = normal(total(*parts)) if parts else ORIGIN
    return vector if INDEX not in vector.free and normal(coordinate(vector, INDEX)) is entry else None


@memoised(20_000)
def as_size(atom: Term) -> Size | None:
    if atom.op not in SIZES or atom.loose:
        return None
    if atom.op.endswith("norm"):
        return Size(Gauge(SIZES[atom.op], atom.args[1:]), atom.args[0])
    if not is_over_coordinates(atom):
        return None
    match list(expand(series(atom).at(INDEX)).items()):
        case [(((size, 1),), factor)] if size.op == "abs" and factor > 0:
            vector = with_coordinates(size.args[0])
            return None if vector is None else Size(Gauge(SIZES[atom.op]), normal(factor * vector))
    return None


def by_coefficient(vector: Term) -> Iterator[tuple[Term, Term]]:
    """The vector as multiples of parts, each of which gathers the atoms whose coefficients are proportional."""
    groups: dict[Term, list[tuple[fmpq, Term]]] = {}
    for base, coefficient in components(vector).items():
        factor, rest = poly.primitive(coefficient)
        groups.setdefault(poly.as_term(rest), []).append((factor, base))
    for shared, members in groups.items():
        lead = members[0][0]
        yield normal(lead * shared), normal(total(*(factor / lead * base for factor, base in members)))
