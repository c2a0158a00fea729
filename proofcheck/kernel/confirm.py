"""The check of a proposed point against a statement, which alone establishes `refuted` and `undefined`."""

from dataclasses import dataclass
from typing import Any

from . import exact
from .errors import KernelError
from .evaluation import Bound, Evaluator, Place, Undefined, name_bound
from .exact import Undecided
from .interpolation import require_functions
from .obligations import Prove, ProvingEvaluator
from .point import Point
from .printing import is_turned, text
from .sorts import FIELD, INT
from .statement import Statement, surely
from .terms import Term, function, make, rebuild, subterms, variable
from .writing import as_json, brief

_HISTORY = variable("history", (INT, FIELD))


@dataclass(frozen=True)
class Confirmed:
    verdict: str  # "refuted" or "undefined"
    counterexample: dict[str, Any]
    comparison: str | None = None  # the one that fails, unless no comparison is at fault
    sides: tuple[str, ...] = ()  # the values of its left and right side, as it is printed
    undefined: str | None = None  # the subterm that has no value
    where: str = ""  # such as "t = 3, outcome = 2"; outcomes count from 1


@dataclass(frozen=True)
class Checked:
    """False and None only say that nothing was established."""

    meets_givens: bool = False
    failure: Confirmed | None = None


def with_finite_history(statement: Statement) -> Statement:
    """The statement with `history` read as a filtration that a point can list, where that changes nothing.

    The uniform variable of each step can be made to choose the branch that a finite filtration takes at that step.
    The two then agree on conditional means and on what is measurable, though not on which field holds which.
    """
    parts = list(subterms(*statement.formulas))
    compares_fields = any(x.op in ("subfield", "eq") and x.args[0].sort == FIELD for x in parts)
    if compares_fields or _HISTORY in parts or not any(x.op == "history" for x in parts):
        return statement
    read: dict[Term, Term] = {}
    for part in parts:
        args = tuple(read[arg] for arg in part.args)
        read[part] = _HISTORY(*args) if part.op == "history" else rebuild(part, args)
    grows = make("forall", function(INT, lambda t: make("subfield", _HISTORY(t - 1), _HISTORY(t))))
    return Statement((grows, *map(read.__getitem__, statement.given)), read[statement.show])


def check_point(statement: Statement, point: Point, prove: Prove | None = None) -> Checked:
    """Without `prove`, nothing is established that needs a proof."""
    statement, meets_givens = with_finite_history(statement), False
    try:
        if not point.is_well_formed():
            return Checked()
        at = ProvingEvaluator(statement, point, prove)
        if not all(at.value(surely(given)) for given in statement.given):
            return Checked()
        require_functions(at)
        meets_givens, classes = True, len(at.classes)
        at.conclude()
        failure = _failure(statement, at)
        if len(at.classes) > classes:
            require_functions(at)
        return Checked(True, failure)
    except KernelError:
        return Checked(meets_givens)


def _failure(statement: Statement, at: Evaluator) -> Confirmed | None:
    show, place = surely(statement.show), Place()
    try:
        if at.value(show):
            return None
    except Undefined as error:
        counterexample = as_json(at.point, statement.variables)
        return Confirmed("undefined", counterexample, undefined=text(error.term), where=_where(error.place))
    try:
        culprit, values = false_comparison(at, show, (), place)
    except Undecided:  # a proof has shown it false, and its sides have no values
        culprit, values, place = show, [], Place()
    comparison, sides = (text(culprit), _told_apart(*values)) if values else (None, ())
    return Confirmed("refuted", as_json(at.point, statement.variables), comparison, sides, where=_where(place))


def _where(place: Place) -> str:
    return ", ".join(f"{name} = {index}" for name, index in place)


def _told_apart(x: Any, y: Any) -> tuple[str, str]:
    """With enough digits to show the difference."""
    if not isinstance(x, tuple) and exact.compare(x, y) == 0:
        x = y = min(x, y, key=lambda side: len(exact.parts([side])))
    for digits in (10, 20, 40, 80, 160) if not isinstance(x, tuple) and x is not y else ():
        if len({exact.ball(z, 8 * digits).str(digits - 1, radius=False) for z in (x, y)}) > 1:
            return brief(x, digits), brief(y, digits)
    return brief(x), brief(y)


def false_comparison(at: Evaluator, formula: Term, bound: Bound, place: Place) -> tuple[Term, list[Any]]:
    """In a false formula, a false comparison and the values of its sides."""
    match formula.op, formula.args:
        case ("le" | "lt" | "eq", (x, y)) | ("not", (Term(op="le" | "lt" | "eq", args=(x, y)),)) if x.sort != FIELD:
            return formula, [at.value(side, bound) for side in ((y, x) if is_turned(formula) else (x, y))]
        case "and", parts:
            return false_comparison(at, next(part for part in parts if not at.value(part, bound)), bound, place)
        case "or" | "implies", parts:
            return false_comparison(at, parts[-1], bound, place)
        case "forall_in" | "almost_surely" | "forall_from", (body, *limits):
            endless = formula.op == "forall_from"
            index = at.integer(limits[0], bound) if endless else at.domain(formula, bound).start
            while at.value(body.args[0], (index, *bound)):
                at.spend(100 * endless)
                index += 1
            culprit, values = false_comparison(at, body.args[0], (index, *bound), place)
            return name_bound(body, culprit, index, place), values
    return formula, []
