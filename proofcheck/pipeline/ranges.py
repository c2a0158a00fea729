"""Givens that hold only where a range is empty say as little as contradictory ones."""

from dataclasses import replace

from ..kernel.normal import normal
from ..kernel.sorts import FOLDS
from ..kernel.statement import Statement
from ..kernel.terms import Term, subterms


def not_empty(statement: Statement) -> tuple[Term, ...]:
    """That each range has an index, of those that may or may not have one."""
    ranges = (part for part in subterms(*statement.formulas) if part.op in (*FOLDS, "forall_in"))
    conditions = dict.fromkeys(part.args[1] <= part.args[2] for part in ranges)
    return tuple(condition for condition in conditions if not condition.loose and normal(condition).free)


def with_ranges_not_empty(statement: Statement) -> Statement:
    return replace(statement, given=(*statement.given, *not_empty(statement)))
