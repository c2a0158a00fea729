"""Having the kernel confirm that a claim's example meets its givens, with its ranges not empty."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..kernel.confirm import check_point, with_finite_history
from ..kernel.errors import KernelError
from ..kernel.evaluation import Undefined
from ..kernel.obligations import ProvingEvaluator
from ..kernel.point import Point
from ..kernel.satisfiable import left_to_meet, openings, requirements
from ..kernel.sorts import INT, REAL
from ..kernel.statement import Statement, surely
from ..kernel.terms import Term, subterms
from ..language.errors import InputError, excerpt, located
from ..language.problem import Exhibit, Problem
from ..limits import READING_SECONDS
from ..refute.witness import read_witness
from ..watchdog import watched
from .obligations import prove
from .ranges import with_ranges_not_empty
from .tasks import Finding, Task

_MIN_SECONDS = 10.0
_MALFORMED = "malformed"
_MAX_FAULT = 240  # characters


@dataclass(frozen=True)
class _Meet:
    givens: Statement
    point: dict[str, Any]
    seconds: float

    def read(self) -> Point:
        return read_witness(with_finite_history(self.givens), self.point, key="example")

    def run(self) -> Iterator[Finding]:
        try:
            point = self.read()
        except InputError:
            yield Finding(troubles=[_MALFORMED])
            return
        is_met = check_point(self.givens, point, prove).meets_givens
        yield Finding(givens_satisfiable=is_met, troubles=[] if is_met else [_obstacle(self.givens, point)])


def _obstacle(givens: Statement, point: Point) -> str:
    givens, place = with_finite_history(givens), ""
    try:
        at = ProvingEvaluator(givens, point, prove)
        for given in givens.given:
            place = f", in `{given}`"
            if not at.value(surely(given)):
                return f"it does not meet `{given}`"
    except Undefined as error:
        return f"`{error.term}` is undefined there"
    except KernelError as error:
        return f"{error}{place}"
    return "no function of the class is known to pass through its table"


@lru_cache(maxsize=4096)
def _concluded(show: Term) -> frozenset[Term]:
    return frozenset(fact for _, facts in openings(show) for fact in facts)


@lru_cache(maxsize=4096)
def _is_arithmetic(formula: Term) -> bool:
    return all(name.sort in (INT, REAL) for name in formula.free) and all(x.op != "lambda" for x in subterms(formula))


def _suppliers(statement: Statement, example: Exhibit) -> list[Problem]:
    """The first claim to conclude each given, and so on for the givens of those. The point settles its own numbers."""
    first = {fact: lemma for lemma in reversed(example.lemmas) for fact in _concluded(lemma.statement.show)}

    def is_settled(given: Term) -> bool:
        return _is_arithmetic(given) and all(name.value[0] in example.point for name in given.free)

    def needed_by(statement: Statement) -> set[Problem]:
        return {first[given] for given in requirements(statement) if given in first and not is_settled(given)}

    needed, chosen = needed_by(statement), []
    for lemma in reversed(example.lemmas):
        if lemma in needed:
            chosen.append(lemma)
            needed |= needed_by(lemma.statement)
    return chosen[::-1]


def fault_of_example(problem: Problem, timeout: float) -> Generator[Task | Problem, Any, str | None]:
    """Why the claim's example is not confirmed. None if it is, or if there is none."""
    if (example := problem.example) is None:
        return None
    statement, proved = with_ranges_not_empty(problem.statement), []
    for lemma in _suppliers(statement, example):
        judgement = yield lemma
        if judgement.certified is None:
            return _remark(f"it needs the claim {lemma.name}, which is {judgement.result.verdict}")
        proved.append(judgement.certified.proved)
    try:
        task = _Meet(left_to_meet(statement, proved), example.point, max(_MIN_SECONDS, timeout))
    except KernelError as error:
        return _remark(str(error))
    found: Finding = yield task
    if _MALFORMED in found.troubles:  # read again here, where bad input ends the run
        with located(example.location), watched(READING_SECONDS):
            task.read()
    return None if found.givens_satisfiable else _remark("; ".join(found.troubles))


def _remark(fault: str) -> str:
    return f"the example is not confirmed: {excerpt(fault, _MAX_FAULT)}"
