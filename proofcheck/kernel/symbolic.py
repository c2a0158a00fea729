"""What a formula says at a point, as a closed formula about numbers. It may have quantifiers, series and integrals.

The walk is the evaluator's, with terms for the numbers that are not known: a bound vector is a real variable for each
coordinate. Operations are total here, so the caller asks separately whether the formula is defined.
"""

from collections.abc import Callable, Iterable
from typing import Any

from flint import fmpq

from . import exact
from .definitions import DEFINITIONS
from .evaluation import Bound, Evaluator
from .exact import Expression, Undecided
from .point import Row
from .sorts import BINDERS, BOOL, FOLDS, FUNCTION, INT, OUTCOME, REAL, VECTOR
from .terms import FALSE, TRUE, Term, abstract, all_of, any_of, bind, fresh, make, number, total

_NUMBERS = (INT, REAL)


def as_term(x: Any) -> Term:
    """A truth or a number, known or not."""
    if isinstance(x, bool):
        return TRUE if x else FALSE
    if isinstance(x, fmpq):
        return number(x)
    if isinstance(x, Expression):
        terms: dict[Any, Term] = {}
        for part in exact.parts([x]):
            terms[part] = make(part.op, *(terms[arg] if isinstance(arg, Expression) else arg for arg in part.args))
        return terms[x]
    if not isinstance(x, Term):
        raise Undecided("only a truth or a number can be left open")
    return x


def _are_known(*values: Any) -> bool:
    return not any(isinstance(x, Term) for x in values)


def _joined(op: str, term: Term) -> tuple[Term, ...]:
    return term.args if term.op == op else (term,)


def _is(x: Any, value: int) -> bool:
    return isinstance(x, fmpq) and x == value


class Symbolic(Evaluator):
    def compute(self, op: str, *scalars: Any) -> Any:
        if _are_known(*scalars):
            return exact.compute(op, *scalars)
        x, y = scalars[0], scalars[-1]
        if op in ("add", "mul") and _are_known(x if op == "add" else y):
            x, y = y, x  # as a reader would have them: x + 1 and 2*x
        if op == "mul" and (_is(x, 0) or _is(x, 1) or _is(x, -1)):
            return x if _is(x, 0) else y if _is(x, 1) else -y
        if (op == "add" and _is(y, 0)) or (op in ("div", "pow") and _is(y, 1)):
            return x
        if op == "pow" and _is(y, 0):
            return exact.ONE
        if op == "add" and isinstance(y, fmpq) and y < 0:
            y = -number(-y)
        if op == "add":
            return total(*_joined(op, x), *_joined(op, as_term(y)))
        return x**2 if op == "mul" and x is y else make(op, *map(as_term, (x, y)[: len(scalars)]))

    def relation(self, op: str, x: Any, y: Any) -> Any:
        return super().relation(op, x, y) if _are_known(x, y) else make(op, as_term(x), as_term(y))

    def connect(self, op: str, truths: Iterable[Any]) -> Any:
        kept: list[Term] = []
        for truth in truths:
            if truth is (op == "or"):
                return truth
            kept += () if isinstance(truth, bool) else _joined("or" if op == "or" else "and", truth)
        return (any_of if op == "or" else all_of)(*kept) if kept else op != "or"

    def negate(self, truth: Any) -> Any:
        return not truth if isinstance(truth, bool) else ~truth

    def choose(self, truth: Any, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        def pick(x: Any, y: Any) -> Any:
            if isinstance(x, tuple):
                return tuple(pick(*pair) for pair in zip(x, y, strict=True))
            x, y = as_term(x), as_term(y)
            return (truth & x) | (~truth & y) if x.sort == BOOL else make("if", truth, x, y)

        return super().choose(truth, yes, no) if isinstance(truth, bool) else pick(yes(), no())

    def row(self, function: Term, x: tuple[Any, ...]) -> Row:
        if function not in self.point.formulas and not _are_known(*x):
            raise Undecided("a table does not give a function at all vectors")
        return super().row(function, x)

    def belongs(self, op: str, function: Term, parameter: Any) -> Any:
        raise Undecided("a class is shown by its definition here")

    def _compute(self, term: Term, bound: Bound) -> Any:
        op, args = term.op, term.args
        if op in BINDERS and args[0].sort[0] != OUTCOME and op != "vector":
            is_finite = op in FOLDS or op == "forall_in"
            if not is_finite or not _are_known(*(self.value(end, bound) for end in args[1:])):
                return self._rebound(term, bound)
        elif op in DEFINITIONS and any(arg.sort == FUNCTION for arg in args):
            return self.meaning(term, bound)
        elif op in DEFINITIONS and term.sort in _NUMBERS and all(arg.sort in _NUMBERS for arg in args):
            values = [self.value(arg, bound) for arg in args]
            if not _are_known(*values):
                return make(op, *map(as_term, values))
        return super()._compute(term, bound)

    def _rebound(self, term: Term, bound: Bound) -> Term:
        body, *rest = term.args
        if body.sort[0] == VECTOR and term.op in ("forall", "exists"):
            names = tuple(fresh(body.value[0], REAL) for _ in range(self.point.dimension))
            result = as_term(self.value(body.args[0], (names, *bound)))
            for name in reversed(names):
                result = bind(term.op, name, result)
            return result
        return make(term.op, *(self._argument(arg, bound) for arg in (body, *rest)))

    def _argument(self, term: Term, bound: Bound) -> Term:
        if term.op != "lambda":
            return as_term(self.value(term, bound))
        if term.sort[0] not in _NUMBERS:
            raise Undecided(f"a point cannot speak of every {term.sort[0]}")
        name = fresh(*term.value)
        return abstract(name, as_term(self.value(term.args[0], (name, *bound))))
