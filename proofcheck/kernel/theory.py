"""How a theory declares its operations, definitions and axioms. Nothing else writes to the kernel's tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from inspect import signature
from typing import TypedDict, Unpack

from flint import arb

from . import axioms, balls, exact, sorts
from .definitions import ABBREVIATIONS, DEFINITIONS, conservative
from .errors import KernelError
from .evaluation import Value
from .operations import NAMED, OPERATIONS, Operation, theories_in
from .printing import Form
from .sorts import FIELD, OUTCOME, Signature, Sort, takes
from .terms import Term, subterms


class Row(TypedDict, total=False):
    """All that the kernel knows of an operation, apart from its sort, its axioms and the laws in `normal`."""

    name: str  # by which claims call it; the sorts tell namesakes apart. A definition has its own by default
    domain: Callable[..., Term]  # where it is defined, from its arguments. By default, wherever they are
    reach: Callable[..., Term]  # where a binder evaluates its lambda, from the variable and the other arguments
    value: Value  # at a point. By default it has none, and no statement that reaches it is refuted
    exact: Callable[..., exact.Number]  # in place of `value`, for an operation on numbers
    ball: Callable[..., arb]  # with `exact`: a ball that holds its value at all points of some balls
    written: Form  # by default as a call, name(x, y)
    called: tuple[str, ...]  # the names that `written` calls, if not its own
    is_binder: bool  # its first argument is a lambda
    is_borel: bool  # it is measurable wherever its arguments are


def _is_about_chance(sort: Sort) -> bool:
    return any(map(_is_about_chance, sort)) if isinstance(sort, tuple) else sort in (OUTCOME, FIELD)


class Theory:
    def __init__(self, name: str) -> None:
        self.name = name

    def operation(self, op: str, sort: Signature, **row: Unpack[Row]) -> None:
        """A primitive operation, which only axioms and the normal form give a meaning."""
        sorts.declare(op, sort)
        self._enter(op, row)

    def constant(self, term: Term, **row: Unpack[Row]) -> None:
        """One of those that `terms` makes, and so gives a sort."""
        self._enter(term.op, row)

    def define(
        self, op: str, of: Sequence[Sort], meaning: Callable[..., Term], *, is_atom: bool = False, **row: Unpack[Row]
    ) -> None:
        """An operation whose sort is that of its meaning, as are its domain and its value unless the row has them.

        The normal form writes it out. If it is an atom there, only the rule `definition` does.
        """
        definition = conservative(op, of, meaning)
        parts = subterms(definition.body, *definition.parameters)
        if any(_is_about_chance(part.sort) for part in parts) and not row.keys() >= {"domain", "value"}:
            # `statement` and `confirm` look for means and sigma-algebras, and would not see them behind a name.
            raise KernelError(f"{op} speaks of outcomes or events, so it needs a domain and a value of its own")
        row.setdefault("name", op)
        self.operation(op, takes(*of, gives=definition.body.sort), **row)
        OPERATIONS[op] = replace(OPERATIONS[op], theories=theories_in(definition.body) | {self.name})
        DEFINITIONS[op] = definition
        if not is_atom:
            ABBREVIATIONS[op] = definition.meaning

    def axioms(self, rows: Mapping[str, Callable[..., Term]]) -> None:
        for name, row in rows.items():
            if name in axioms.AXIOMS:
                raise KernelError(f"there are two axioms {name}")
            axioms.AXIOMS[name], axioms.THEORY[name] = row, self.name
            axioms.PARAMETERS[name] = tuple(signature(row).parameters)

    def _enter(self, op: str, row: Row) -> None:
        if op in OPERATIONS:
            raise KernelError(f"{op} has a meaning already")
        called = row.get("called", (row.get("name", op),))
        OPERATIONS[op] = Operation(
            frozenset([self.name]), row.get("domain"), row.get("reach"), row.get("value"), row.get("written"), called
        )
        if "name" in row:
            NAMED.setdefault(row["name"], []).append(op)
        if "exact" in row:
            exact.declare(op, row["exact"])
            balls.declare(op, row["ball"])
        if row.get("is_binder"):
            sorts.BINDERS.add(op)
        if row.get("is_borel"):
            axioms.BOREL.add(op)
