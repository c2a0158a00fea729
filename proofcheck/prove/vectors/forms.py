"""Comparisons that are linear in inner products and other unknowns, with coefficients polynomial in parameters.

A form is one polynomial: the exponent of its last generator numbers the unknown. Unknown 0 is the constant.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel import polynomial as poly
from ...kernel.axioms import inner
from ...kernel.normal import expand
from ...kernel.polynomial import Polynomial, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, VECTOR
from ...kernel.terms import FALSE, ONE, Term, total
from ..algebra.system import Exponents, as_term, terms_of
from ..engine.context import Context
from ..engine.derive import TRIVIAL
from ..engine.shapes import atoms, comparison, root_degree
from .classes import Fact, as_fact
from .surroundings import LINEAR, VALUES, ingredients

Form = fmpq_mpoly
Vector = Mapping[Term, fmpq_mpoly]  # the coefficient of each vector atom


class Unknown(NamedTuple):
    """An inner product or a monomial. A problem may have several parts, whose unknowns are unrelated."""

    part: int
    term: Term

    @property
    def vectors(self) -> tuple[Term, ...]:
        return self.term.args if self.term.op == "inner" else ()


@dataclass(frozen=True, eq=False)
class Row:
    """0 <= form ("le"), 0 < form ("lt") or 0 == form ("eq")."""

    kind: str
    form: Form
    recipe: Callable[[], Theorem] = lambda: TRIVIAL  # for an identity, or a row whose proof is never needed
    is_basic: bool = False

    @cached_property
    def theorem(self) -> Theorem:
        return self.recipe()

    @cached_property
    def terms(self) -> list[tuple[Exponents, fmpq]]:
        return terms_of(self.form)

    @cached_property
    def unknowns(self) -> set[int]:
        return {row[-1] for row, _ in self.terms}

    @cached_property
    def parameters(self) -> set[int]:
        return parameters_in(self.form)


def parameters_in(form: Form) -> set[int]:
    return {i for i, degree in enumerate(form.degrees()[:-1]) if degree > 0}


def _is_linear_atom(atom: Term) -> bool:
    return atom.op in LINEAR


def _parameter_atoms(comparisons: Sequence[tuple[str, Polynomial]], also: Iterable[Term]) -> list[Term]:
    """The numbers that multiply inner products and values, and those that these are made of or equated to."""
    found = dict.fromkeys(also)
    for _, p in comparisons:
        for monomial in p:
            multiplies = any(_is_linear_atom(atom) or (atom.op == "norm" and atom in found) for atom, _ in monomial)
            found |= {a: None for a, _ in monomial if multiplies or a.op == "inv" or a.sort == INT or root_degree(a)}
    equations = [
        poly.atoms(p) for kind, p in comparisons if kind == "eq" and not any(map(_is_linear_atom, poly.atoms(p)))
    ]
    count = 0
    while count < len(found):
        count = len(found)
        found |= {part: None for atom in found if atom.op == "inv" for part in ingredients(atom) if part.sort != VECTOR}
        found |= {atom: None for linked in equations if not found.keys().isdisjoint(linked) for atom in linked}
    return [atom for atom in found if not _is_linear_atom(atom)]


class Space:
    """The ring of forms, and the table of unknowns."""

    def __init__(self, parameters: Sequence[Term]) -> None:
        self.parameters = tuple(parameters)
        self.positions = {atom: i for i, atom in enumerate(parameters)}
        self.ring = fmpq_mpoly_ctx.get(("x", len(parameters) + 1), "lex")
        self.zero, self.one = self.ring.constant(0), self.ring.constant(1)
        self.unknowns = [Unknown(0, ONE)]
        self._numbers = {self.unknowns[0]: 0}

    def number(self, unknown: Unknown) -> int:
        if unknown not in self._numbers:
            self._numbers[unknown] = len(self.unknowns)
            self.unknowns.append(unknown)
        return self._numbers[unknown]

    def product_number(self, part: int, u: Term, v: Term) -> int:
        return self.number(Unknown(part, inner(u, v) if u.order <= v.order else inner(v, u)))

    def marker(self, number: int) -> Form:
        return self.ring.gen(len(self.parameters)) ** number

    def form(self, p: Polynomial, part: int = 0) -> Form:
        rows = {}
        for monomial, coefficient in p.items():
            row, rest = [0] * len(self.parameters), []
            for atom, count in monomial:
                if atom in self.positions:
                    row[self.positions[atom]] = count
                else:
                    rest.append((atom, count))
            rows[(*row, self.number(Unknown(part, monomial_term(tuple(rest)))))] = coefficient
        return self.ring.from_dict(rows)

    def coefficients(self, form: Form) -> dict[int, fmpq_mpoly]:
        """Of each unknown."""
        rows: dict[int, dict[Exponents, fmpq]] = {}
        for row, coefficient in terms_of(form):
            rows.setdefault(row[-1], {})[(*row[:-1], 0)] = coefficient
        return {number: self.ring.from_dict(cells) for number, cells in rows.items()}

    def term(self, form: Form) -> Term:
        parts = self.coefficients(form).items()
        return total(*(as_term(p, self.parameters) * self.unknowns[number].term for number, p in parts))

    def vector_term(self, vector: Vector) -> Term:
        return total(*(as_term(p, self.parameters) * atom for atom, p in vector.items()))

    def square(self, vector: Vector, part: int = 0) -> Form:
        pairs = ((p * q, self.product_number(part, u, v)) for u, p in vector.items() for v, q in vector.items())
        return sum((p * self.marker(number) for p, number in pairs), self.zero)

    def basis(self, rows: Iterable[Row], part: int) -> dict[Term, dict[Term, fmpq]]:
        """Combinations of vectors, such as x - xs, of which all the forms are made, each under its leading vector."""
        lines: dict[object, dict[Term, fmpq]] = {}
        uses = Counter[Term]()
        for row in rows:
            for (*exponents, number), coefficient in row.terms:
                if self.unknowns[number].part == part and (pair := self.unknowns[number].vectors):
                    for u, v in (pair, pair[::-1]):
                        line = lines.setdefault((row, *exponents, u), {})
                        line[v] = line.get(v, 0) + coefficient
                        uses[u] += 1
        # The anchor that the others are measured from comes last: a plain vector that the forms say little about.
        vectors = sorted(uses, key=lambda vector: (-vector.depth, -uses[vector], vector.order))
        if not vectors:
            return {}
        echelon, rank = fmpq_mat([[line.get(vector, 0) for vector in vectors] for line in lines.values()]).rref()
        found = [{vector: echelon[i, j] for j, vector in enumerate(vectors) if echelon[i, j]} for i in range(rank)]
        return {next(iter(combination)): combination for combination in found}


def rows_of(context: Context, space: Space, facts: Iterable[Fact], part: int = 0) -> tuple[list[Row], list[Row]]:
    """The facts about parameters alone, and the others, among them what is evident about the unknowns."""
    plain, rows = [], []
    for fact in facts:
        shape = ("lt", {}) if fact.formula is FALSE else comparison(fact.formula)
        if shape and shape[0] != "ne":
            if all(atom in space.positions for atom in atoms(fact.formula)):
                plain.append(Row(shape[0], space.form(shape[1]), fact.proof))
            elif not any(atom.op == "norm" and atom not in space.positions for atom in atoms(fact.formula)):
                rows.append(Row(shape[0], space.form(shape[1], part), fact.proof, fact.is_basic))
    for size in (atom for atom in space.parameters if atom.op == "norm"):
        square = space.form(poly.atom(size), part) * space.form(poly.atom(size))
        rows.append(Row("eq", square - space.form(expand(inner(*size.args, *size.args)), part)))
    for unknown in list(space.unknowns):
        if unknown.part == part and not unknown.vectors and unknown.term.op not in VALUES:
            for kind, formula in (("lt", unknown.term > 0), ("le", unknown.term >= 0)):
                if signed := context.quick(formula):
                    rows.append(Row(kind, space.marker(space.number(unknown)), as_fact(signed).proof))
                    break
    return plain, rows


def space_for(formulas: Iterable[Term], terms: Iterable[Term] = (), factors: Iterable[Term] = ()) -> Space:
    """For these comparisons and numbers, with the atoms of the factors among the parameters."""
    shapes = [*filter(None, map(comparison, formulas)), *(("le", expand(term)) for term in terms)]
    return Space(_parameter_atoms(shapes, (atom for factor in factors for atom in atoms(factor))))


def needed(rows: Sequence[Row], space: Space) -> list[Row]:
    """Without the rows in which a number occurs that no other row could cancel."""
    while True:
        holders = Counter(number for row in rows for number in row.unknowns)
        kept = [r for r in rows if len(r.form) and all(holders[n] > 1 or space.unknowns[n].vectors for n in r.unknowns)]
        if len(kept) == len(rows):
            return kept
        rows = kept
