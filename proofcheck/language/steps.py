"""The lines of a derivation, and the words that say how one follows: by induction, by cases, by choosing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import sympy

from .errors import InputError, Location, caller
from .nodes import Expression, expression
from .problem import Problem


@dataclass(frozen=True)
class Instance:
    """A claim to cite, with values for some of its variables."""

    problem: Problem
    values: Mapping[str, Expression]


@dataclass(frozen=True)
class Method:
    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Line:
    statement: Expression
    using: tuple[Any, ...] = ()
    by: tuple[Method, ...] = ()
    location: Location | None = None


@dataclass(frozen=True)
class Link:
    """A relation and its right side. The left side is the line above."""

    sign: str
    line: Line


By: TypeAlias = Method | Iterable[Method]


def listed(items: Any) -> tuple[Any, ...]:
    """One item or any nesting of lists, as a flat tuple."""
    if isinstance(items, Iterable) and not isinstance(items, str | sympy.Basic):
        return tuple(item for part in items for item in listed(part))
    return (items,)


def induction(index: Expression) -> Method:
    """By induction on this integer, which may be free or bound by a forall."""
    if not isinstance(index, sympy.Symbol):
        raise InputError(f"induction is on an integer variable, not on {index}")
    return Method("induction", (index,))


def cases(*conditions: Expression) -> Method:
    """Distinguish whether each of these holds."""
    return Method("cases", conditions)


def choose(*witnesses: Expression) -> Method:
    """Values for the statement's existential quantifiers, in order."""
    return Method("choose", witnesses)


def step(statement: Expression, *, using: Any = (), by: By = ()) -> Line:
    """A statement on the way to the conclusion. Later lines may assume it."""
    if not all(isinstance(method, Method) for method in listed(by)):
        raise InputError("`by` takes induction(...), cases(...) or choose(...); cite claims with `using`")
    return Line(expression(statement), listed(using), listed(by), caller())


def equals(value: Expression, *, using: Any = (), by: By = ()) -> Link:
    return Link("==", step(value, using=using, by=by))


def at_most(value: Expression, *, using: Any = (), by: By = ()) -> Link:
    return Link("<=", step(value, using=using, by=by))


def less_than(value: Expression, *, using: Any = (), by: By = ()) -> Link:
    return Link("<", step(value, using=using, by=by))


def at_least(value: Expression, *, using: Any = (), by: By = ()) -> Link:
    return Link(">=", step(value, using=using, by=by))


def greater_than(value: Expression, *, using: Any = (), by: By = ()) -> Link:
    return Link(">", step(value, using=using, by=by))


def chain(start: Expression, *links: Link | Line) -> list[Line]:
    """A line for each link, and last the relation between the two ends. A `step` among the links is a side remark."""
    start = left = expression(start)
    lines: list[Line] = []
    signs: list[str] = []
    for link in links:
        if isinstance(link, Link):
            right = link.line.statement
            lines.append(replace(link.line, statement=_relation(left, link.sign, right)))
            left, signs = right, [*signs, link.sign]
        elif isinstance(link, Line):
            lines.append(link)
        else:
            raise InputError(f"a chain goes on with equals(...), at_most(...) or the like, not with {link}")
    if not signs or ({"<", "<="} & set(signs) and {">", ">="} & set(signs)):
        raise InputError("a chain needs at least one link, and its inequalities must all point the same way")
    if len(signs) == 1 and isinstance(links[-1], Link):
        return lines
    overall = next(sign for sign in ("<", ">", "<=", ">=", "==") if sign in signs)
    return [*lines, step(_relation(start, overall, left))]


def _relation(left: Expression, sign: str, right: Expression) -> Expression:
    if not isinstance(left, sympy.Expr) or not isinstance(right, sympy.Expr):
        raise InputError("a chain relates expressions, not statements; a statement goes in step(...)")
    return sympy.Rel(left, right, sign, evaluate=False)
