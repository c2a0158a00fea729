"""The check of a proposed point against a statement, which alone establishes `refuted` and `undefined`."""

from dataclasses import dataclass
from typing import Any

from . import exact
from .errors import LimitError
from .evaluation import Bound, Evaluator, Place, Undefined, name_bound
from .exact import Undecided
from .interpolation import require_functions
from .point import Point, brief
from .printing import text
from .sorts import FIELD
from .statement import Statement, surely
from .tails import EndlessEvaluator
from .terms import Term


@dataclass(frozen=True)
class Confirmed:
    verdict: str  # "refuted" or "undefined"
    counterexample: dict[str, Any]
    comparison: str | None = None  # the one that fails, unless no comparison is at fault
    sides: tuple[str, ...] = ()  # the values of its left and right side
    undefined: str | None = None  # the subterm that has no value
    where: str = ""  # such as "t = 3, outcome = 2"; outcomes count from 1


@dataclass(frozen=True)
class Checked:
    """False and None only say that nothing was established."""

    meets_givens: bool = False
    failure: Confirmed | None = None


def check_point(statement: Statement, point: Point) -> Checked:
    meets_givens = False
    try:
        if not point.is_well_formed():
            return Checked()
        at = EndlessEvaluator(statement, point)
        if not all(at.value(surely(given)) for given in statement.given):
            return Checked()
        require_functions(at)
        meets_givens, classes = True, len(at.classes)
        failure = _failure(statement, at)
        if len(at.classes) > classes:
            require_functions(at)
        return Checked(True, failure)
    except (Undecided, Undefined, LimitError):
        return Checked(meets_givens)


def _failure(statement: Statement, at: Evaluator) -> Confirmed | None:
    show, place = surely(statement.show), Place()
    try:
        if at.value(show):
            return None
    except Undefined as error:
        counterexample = at.point.as_json(statement.variables)
        return Confirmed("undefined", counterexample, undefined=text(error.term), where=_where(error.place))
    culprit, values = _culprit(at, show, (), place)
    comparison, sides = (text(culprit), _told_apart(*values)) if values else (None, ())
    return Confirmed("refuted", at.point.as_json(statement.variables), comparison, sides, where=_where(place))


def _where(place: Place) -> str:
    return ", ".join(f"{name} = {index}" for name, index in place)


def _told_apart(x: Any, y: Any) -> tuple[str, str]:
    """With enough digits to show the difference."""
    for digits in (10, 20, 40, 80, 160) if not isinstance(x, tuple) and exact.compare(x, y) else ():
        if len({exact.ball(z, 8 * digits).str(digits - 1, radius=False) for z in (x, y)}) > 1:
            return brief(x, digits), brief(y, digits)
    return brief(x), brief(y)


def _culprit(at: Evaluator, formula: Term, bound: Bound, place: Place) -> tuple[Term, list[Any]]:
    """In a false formula, a false comparison and the values of its sides."""
    match formula.op, formula.args:
        case ("le" | "lt" | "eq", (x, y)) | ("not", (Term(op="le" | "lt" | "eq", args=(x, y)),)) if x.sort != FIELD:
            return formula, [at.value(x, bound), at.value(y, bound)]
        case "and", parts:
            return _culprit(at, next(part for part in parts if not at.value(part, bound)), bound, place)
        case "or" | "implies", parts:
            return _culprit(at, parts[-1], bound, place)
        case "forall_in" | "almost_surely" | "forall_from", (function, *limits):
            endless = formula.op == "forall_from"
            index = at.integer(limits[0], bound) if endless else at.domain(formula, bound).start
            while at.value(function.args[0], (index, *bound)):
                index += 1
            culprit, values = _culprit(at, function.args[0], (index, *bound), place)
            return name_bound(function, culprit, index, place), values
    return formula, []
