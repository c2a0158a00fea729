"""What a report says about how a claim was read."""

import re

from ..kernel.printing import text
from ..kernel.sorts import FOLDS, is_random
from ..kernel.statement import CONDITIONALLY, Statement
from ..kernel.terms import OMEGA, Term, fresh, subterms

_ON_INDICES = "is for integer"


def assumptions(statement: Statement) -> tuple[str, ...]:
    """The expectations that the claim takes to be finite."""

    def means(term: Term, op: str = "expectation") -> list[Term]:
        if not any(part.op == op for part in subterms(term)):
            return []
        inside = [term(fresh(*term.value))] if term.op == "lambda" and term.value[1] != "outcome" else term.args
        return [*(mean for part in inside for mean in means(part, op)), *([term] if term.op == op else [])]

    found = [mean for formula in statement.given for mean in means(formula)]
    for formula in statement.finite:
        for mean in means(formula, "conditional" if formula.op == CONDITIONALLY else "expectation"):
            if not any(is_random(name.sort) for name in mean.free - set(statement.variables)):
                found.append(mean)
    return tuple(dict.fromkeys(f"{text(mean)} is finite" for mean in found))


def _are_equated(statement: Statement, *names: str) -> bool:
    """Whether a given such as b[0] == b0 shows that the author knows the two apart."""
    equations = (part for part in subterms(*statement.given) if part.op == "eq")
    return any({name.value[0] for name in equation.free - {OMEGA}} == set(names) for equation in equations)


def is_routine(remark: str) -> bool:
    """Whether a short report of a proved claim can do without it."""
    return _ON_INDICES in remark


def remarks(statement: Statement) -> tuple[str, ...]:
    """Readings that may surprise the author."""
    sequences = {name.value[0] for name in statement.variables if name.sort[0] == "int"}
    found = []
    for name in sorted(name.value[0] for name in statement.variables if name.value[0] not in sequences):
        parts = re.fullmatch(r"(.+?)(?:_?(\d+)|_(\w))", name)
        if parts and parts[1] in sequences and not _are_equated(statement, name, parts[1]):
            found.append(f"{name} and {parts[1]}[{parts[2] or parts[3]}] are different variables")
    ranges = ("forall_in", "forall_from", *FOLDS)
    bound = {part.args[0].value[0] for part in subterms(*statement.formulas) if part.op in ranges}
    free = {name.value[0] for name in statement.variables if name.sort != "int"}
    found += [f"the range {_ON_INDICES} {name}, apart from the {name} outside it" for name in sorted(bound & free)]
    quantified = {part.args[0].value[0] for part in subterms(*statement.formulas) if part.op in ranges[:2]}
    if quantified - free:
        found.append(f"forall {_ON_INDICES} {', '.join(sorted(quantified - free))}")
    return tuple(found)
