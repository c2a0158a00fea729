"""Sympy: `simplify`, `factor`, `ask`, and for one real variable its solver of inequalities."""

from contextlib import suppress

import sympy

from proofcheck.kernel.sorts import REAL
from proofcheck.kernel.statement import Statement

from .symbolic import translated


def decide(statement: Statement) -> bool | None:
    parts, show = translated(statement, signed=True)
    given = sympy.And(*parts)
    if (truth := sympy.simplify(show.doit())) is sympy.true:
        return True
    if truth is sympy.false and show.has(sympy.Integral, sympy.oo):
        return False
    if show.is_Relational and show.func(sympy.simplify((show.lhs - show.rhs).doit()).factor(), 0) is sympy.true:
        return True
    with suppress(Exception):  # `ask` raises on much that it does not handle
        if sympy.ask(show, given):
            return True
    if [name.sort for name in statement.variables] in ([], [REAL]) and not show.has(sympy.Sum, sympy.Integral):
        is_empty: bool | None = (given & ~show).as_set().is_empty
        return is_empty
    return None
