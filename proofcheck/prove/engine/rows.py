"""A lemma as the search holds it, and the library of those that come with a stored certificate.

Nothing read here is trusted. A proof that uses a row contains the row's own proof, and is replayed whole.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

from ...kernel.certificate import Json, replay_proof
from ...kernel.encoding import TermWriter, read_terms
from ...kernel.errors import LimitError
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, deduce
from ...kernel.terms import Operand, Term, all_of, any_of, for_all_values, implies, substitute
from . import budget
from .context import Context
from .derive import as_terms, at, certainly, under
from .scope import memoised
from .shapes import mentions, operations, parts, whole_subterms

CERTIFICATES = Path(__file__).parents[2] / "library" / "certificates"


@dataclass(frozen=True, eq=False)
class Row:
    """For all values of the variables, the premises imply the conclusion. `theorem` says just that."""

    variables: tuple[Term, ...]
    premises: tuple[Term, ...]
    conclusion: Term
    triggers: tuple[Term, ...]  # the search tries the row by itself where all of these occur
    theorem: Theorem

    def put(self, formula: Term, values: Sequence[Operand]) -> Term:
        return normal(substitute(formula, dict(zip(self.variables, as_terms(values), strict=True))))

    def at(self, values: Sequence[Operand]) -> Theorem:
        """That the premises imply the conclusion, at these values."""
        body = normal(implies(all_of(*self.premises), self.conclusion))
        needed = [name in body.free for name in self.variables]  # the normal form drops an idle quantifier
        return at(self.theorem, *compress(values, needed)) if any(needed) else self.theorem

    def applied(self, values: Sequence[Operand], premises: Sequence[Theorem]) -> Theorem:
        conclusion, rule = self.put(self.conclusion, values), self.at(values)
        if mentions(rule.conclusion, "matrix_vector") and conclusion not in whole_subterms(rule.conclusion):
            # An outer product in a trace has two normal forms, which are adjoint, so the instance's own is taken.
            excluded = {negate(premise.conclusion) for premise in premises}
            conclusion = any_of(*(part for part in parts("or", rule.conclusion) if part not in excluded))
        return deduce(conclusion, [rule, *premises])


def closure(variables: Sequence[Term], premises: Sequence[Term], conclusion: Term) -> Term:
    return normal(for_all_values(variables, normal(implies(all_of(*premises), conclusion))))


def write_row(row: Row) -> Json:
    write = TermWriter()
    lists = {key: [*map(write, getattr(row, key))] for key in ("variables", "premises", "triggers")}
    head = [row.triggers[0].op, *sorted(operations(row.triggers[0]))] if row.triggers else []
    return lists | {"conclusion": write(row.conclusion), "head": head, "terms": write.rows}


def read_row(entry: Json) -> tuple[tuple[Term, ...], tuple[Term, ...], Term, tuple[Term, ...]]:
    """A row's fields, up to its theorem."""
    terms = read_terms(entry["terms"])
    variables, premises, triggers = (tuple(terms[i] for i in entry[k]) for k in ("variables", "premises", "triggers"))
    return variables, premises, terms[entry["conclusion"]], triggers


class _Stored(Theorem):
    """A theorem whose certificate is read and replayed only when a finished proof is written out."""

    __slots__ = ("name",)
    name: str

    def __init__(self, name: str, conclusion: Term) -> None:
        for field, value in (("name", name), ("hypotheses", frozenset()), ("conclusion", conclusion)):
            object.__setattr__(self, field, value)

    def __getattr__(self, field: str) -> Any:
        if field not in ("rule", "arguments"):
            raise AttributeError(field)
        stored = json.loads((CERTIFICATES / f"{self.name}.json").read_bytes())
        proof, used = replay_proof(stored["proof"])[0], [LIBRARY.row(name).theorem for name in stored["uses"]]
        if used:
            proof = deduce(proof.conclusion, [under(proof, *(theorem.conclusion for theorem in used)), *used])
        object.__setattr__(self, "rule", proof.rule)
        object.__setattr__(self, "arguments", proof.arguments)
        return getattr(proof, field)


class NotInLibrary(LimitError):
    """While the library is being built, a technique has asked for a row that comes later."""


class Library:
    """The rows by name. Each is decoded when it is first asked for."""

    def __init__(self) -> None:
        self._rows: dict[str, Row] = {}

    @cached_property
    def index(self) -> dict[str, Json]:
        entries: dict[str, Json] = json.loads((CERTIFICATES / "index.json").read_bytes())
        return entries

    @cached_property
    def by_head(self) -> Mapping[str, list[tuple[str, frozenset[str]]]]:
        """By the outermost operation of a row's first trigger: its name, and the operations that a match must have."""
        found: dict[str, list[tuple[str, frozenset[str]]]] = {}
        for name, entry in self.index.items():
            if entry["head"]:
                found.setdefault(entry["head"][0], []).append((name, frozenset(entry["head"][1:])))
        return found

    def row(self, name: str) -> Row:
        if name not in self._rows:
            if name not in self.index:
                raise NotInLibrary(f"the library has no row `{name}`")
            fields = read_row(self.index[name])
            self._rows[name] = Row(*fields, _Stored(name, closure(*fields[:3])))
        return self._rows[name]

    def restart(self) -> None:
        """Hold no rows, so that each can be proved again from those before it."""
        self.index, self._rows = {}, {}
        vars(self).pop("by_head", None)

    def add(self, name: str, row: Row) -> None:
        self.index[name], self._rows[name] = write_row(row), row
        vars(self).pop("by_head", None)


LIBRARY = Library()


@memoised(20_000)
def _premises(name: str, values: tuple[Operand, ...]) -> list[Term]:
    row = LIBRARY.row(name)
    return [row.put(premise, values) for premise in row.premises]


@memoised(20_000)
def _applied(name: str, values: tuple[Operand, ...], premises: tuple[Theorem, ...]) -> Theorem:
    return LIBRARY.row(name).applied(values, premises)


@memoised(20_000)
def _implication(name: str, values: tuple[Operand, ...]) -> Theorem:
    return LIBRARY.row(name).at(values)


@dataclass(frozen=True)
class Lemma:
    """A row of the library that a technique applies by name. Values come in the order of the row's heading."""

    name: str

    def __call__(self, context: Context, *values: Operand) -> Theorem | None:
        """The conclusion at these values, if the premises are evident."""
        budget.charge(5)
        if self.name not in LIBRARY.index:
            return None
        proofs = []
        for premise in _premises(self.name, values):
            if not (proof := context.quick(premise)):
                return None
            proofs.append(proof)
        return _applied(self.name, values, tuple(proofs))

    def sure(self, context: Context, *values: Operand) -> Theorem:
        """The same, where the premises are known to be evident."""
        LIBRARY.row(self.name)  # which raises `NotInLibrary` for a row that is not built yet
        return certainly(self(context, *values))

    def at(self, *values: Operand) -> Theorem:
        """That the premises imply the conclusion, at these values."""
        return _implication(self.name, values)
