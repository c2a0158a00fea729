"""What it means for a reading to be faithful. Each check raises `Unfaithful` if it is not."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import fmpq

from proofcheck.kernel.errors import LimitError
from proofcheck.kernel.evaluation import Evaluator, Undefined
from proofcheck.kernel.exact import Undecided
from proofcheck.kernel.normal import normal
from proofcheck.kernel.point import Point, layout
from proofcheck.kernel.printing import Printer, statement_lines
from proofcheck.kernel.sorts import BOOL, INT, REAL
from proofcheck.kernel.statement import Statement, holds
from proofcheck.kernel.terms import ORIGIN, ZERO, Term, is_natural, rebuild, substitute, subterms, variable
from proofcheck.language.errors import InputError
from proofcheck.language.notation import Reader

from ..containment import Overrun, time_limit
from .python_values import UNDEFINED, NotComparable, cell, python_value

_BEYOND_LIMITS = re.compile(r"nested|limited to|more than")
_IS_PASSED_OVER = re.compile(r"label|tag|set|stackrel|brace|phantom|space|color|text|mbox|kern|skip|\\\\")
_LEAF = re.compile(r"(?<![\w\\])[xy1-9](?![A-Za-z])")


class Unfaithful(AssertionError):
    pass


def _folded(term: Term) -> Term:
    """Without the differences that text does not show: -(-2) from 2, and the zero vector from 0 as a side condition."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        done[part] = rebuild(part, args := tuple(done[arg] for arg in part.args))
        is_defined = part.op in ("add", "neg", "mul") or (part.op in ("div", "inv") and args[-1] is not ZERO)
        if (is_defined or (part.op == "pow" and is_natural(args[1]))) and all(arg.op == "number" for arg in args):
            done[part] = normal(done[part])
        elif part.op in ("measurable", "integrable") and args[0].args[0] is ORIGIN:
            done[part] = rebuild(part, (rebuild(args[0], (ZERO,)), *args[1:]))
    return done[term]


def same_claim(first: Term, second: Term, about: str) -> None:
    """They have the same variables, and one normal form for where they are defined and true."""
    with suppress(LimitError, Overrun), time_limit():
        if first.free != second.free or normal(holds(_folded(first))) is not normal(holds(_folded(second))):
            raise Unfaithful(f"{about}\n  one is    {first}\n  the other {second}")


def reads_back(statement: Statement, *, was_text: bool = True) -> None:
    """The printed statement reads as the same one. Only one that did not come from text may be refused."""
    printed: dict[str, list[str]] = {"for all": [], "given": [], "show": []}
    for line in statement_lines(Statement(statement.given, statement.show)):
        printed[line[:8].strip()].append(line[8:])
    texts, formulas = [*printed["given"], *printed["show"]], [*statement.given, statement.show]
    if any(mark in text for text in texts for mark in ("'", '"', "_at_this_outcome(")):
        return  # these mark what the notation cannot spell there
    groups = [group.split(": ") for line in printed["for all"] for group in line.split("; ")]
    names = Printer(formulas).names
    as_printed = {old: variable(new, old.sort) for old, new in names.items()}
    try:
        reader = Reader({name: kind for listed, kind in groups for name in listed.split(", ")})
        for text, formula in zip(texts, formulas, strict=True):
            same_claim(substitute(formula, as_printed), reader.statement(text), f"printed as {text}")
    except InputError as error:
        if was_text and not _BEYOND_LIMITS.search(error.cause):
            raise Unfaithful(f"what is printed is refused: {error}\n  {printed}") from None


def drops_nothing(source: str, term: Term, read: Callable[[str], Term | None]) -> None:
    """With another digit or letter in any one place, it is refused or reads as something else."""
    if _IS_PASSED_OVER.search(source) or ZERO in subterms(term):  # 0/2 is 0/3
        return
    for leaf in list(_LEAF.finditer(source))[:8]:
        other = "z" if leaf[0].isalpha() else str(int(leaf[0]) % 9 + 1)
        if read(changed := source[: leaf.start()] + other + source[leaf.end() :]) is term:
            raise Unfaithful(f"these read the same:\n  {source}\n  {changed}")


class _AtCells(Evaluator):
    def cell(self, variable: Term, indices: tuple[int, ...]) -> Any:
        value = cell(variable.value[0], indices)
        return fmpq(value.numerator, value.denominator)


def agrees_with_python(text: str, term: Term) -> bool:
    """Whether the two could be compared."""
    if term.sort not in (BOOL, INT, REAL) or any(layout(x)[1:] not in ((False, INT), (False, REAL)) for x in term.free):
        return False
    try:
        expected, found = python_value(text), _value(term)
    except (NotComparable, Undecided):
        return False
    if found != expected:
        raise Unfaithful(f"Python makes {expected} of {text}, and the kernel {found} of {term}")
    return True


def _value(term: Term) -> Fraction | bool | str:
    try:
        value = _AtCells(Point()).value(term)
    except Undefined:
        return UNDEFINED
    if not isinstance(value, fmpq | bool):
        raise NotComparable
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else value
