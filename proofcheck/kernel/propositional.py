"""Propositional satisfiability of normal formulas. Anything but `and` and `or` is a literal."""

from collections.abc import Iterable

from .errors import LimitError
from .normal import negate
from .terms import FALSE, TRUE, Term

MAX_BRANCHES = 20_000


def _value(formula: Term, true: set[Term]) -> bool | None:
    if formula in true:
        return True
    if formula is FALSE or negate(formula) in true:
        return False
    if formula.op not in ("and", "or"):
        return None
    values = {_value(part, true) for part in formula.args}
    decisive = formula.op == "or"
    return decisive if decisive in values else None if None in values else not decisive


def _propagate(pending: list[Term], true: set[Term], choices: list[Term]) -> list[Term] | None:
    """Add all that is forced to `true`. Returns the disjunctions still open, or None at a contradiction."""
    while pending:
        while pending:
            formula = pending.pop()
            if formula is FALSE or negate(formula) in true:
                return None
            if formula not in true:
                true.add(formula)
                if formula.op == "and":
                    pending.extend(formula.args)
                elif formula.op == "or":
                    choices.append(formula)
        undecided = []
        for choice in choices:
            values = [_value(part, true) for part in choice.args]
            if True in values:
                continue
            if None not in values:
                return None
            if values.count(None) == 1:
                pending.append(choice.args[values.index(None)])
            else:
                undecided.append(choice)
        choices = undecided
    return choices


def satisfiable(formulas: Iterable[Term]) -> bool:
    branches: list[tuple[list[Term], set[Term], list[Term]]] = [([*formulas], {TRUE}, [])]
    for _ in range(MAX_BRANCHES):
        if not branches:
            return False
        pending, true, choices = branches.pop()
        undecided = _propagate(pending, true, choices)
        if undecided == []:
            return True
        if undecided:
            part = next(part for part in undecided[0].args if _value(part, true) is None)
            branches += [([case], set(true), list(undecided)) for case in (part, negate(part))]
    raise LimitError("a propositional step has too many cases")
