"""Statements about every integer: finitely many cases are evaluated, and the rest are proved.

Beyond its listed cells a sequence is zero, or constant, or *defined* by a given recurrence. What is then left to
show of a tail either does not depend on the index, or follows from signs that the recurrences preserve.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any

from . import exact
from .evaluation import Bound, Evaluator, Undefined
from .exact import Undecided
from .normal import expand, normal
from .point import CONSTANT, RECURRENCE, Point, layout
from .polynomial import constant_value
from .sorts import FUNCTION, INT, OUTCOME, REAL, VECTOR
from .statement import Statement, defined
from .terms import OMEGA, Term, fresh, is_natural, number, substitute, subterms

MARGIN = 3  # cases evaluated past the last listed index, when there is no recurrence

Signs = frozenset[int]
_ANY, _NONNEGATIVE, _POSITIVE = Signs({-1, 0, 1}), Signs({0, 1}), Signs({1})
_T = fresh("t", INT)  # the index of a recurrence
_PAST = fresh("k", INT)  # how far a case lies past the first that is proved; it is not negative


@dataclass(frozen=True)
class Recurrence:
    """At each step t, `equation` gives the cell at t + `offset` the value `formula`."""

    equation: Term
    formula: Term
    offset: int


def _conjuncts(formula: Term) -> Iterator[Term]:
    return (x for part in formula.args for x in _conjuncts(part)) if formula.op == "and" else iter([formula])


def _cells(term: Term) -> list[Term]:
    """Not those of a sequence of functions, of which a point says nothing beyond its tables."""
    cells = (x for x in subterms(term) if x.op == "apply" and x.args[0].op == "variable")
    return [x for x in cells if x.args[0].sort[0] == INT and layout(x.args[0])[2] != FUNCTION]


def _whole(term: Term) -> int | None:
    value = None if term.loose else constant_value(expand(term))
    return None if value is None or value.q != 1 else int(value.p)


def recurrences(statement: Statement) -> dict[Term, Recurrence]:
    """The givens that define a sequence without end, each cell from ones that come before it in a common order."""
    found: dict[Term, Recurrence] = {}
    for given in (x for formula in statement.given for x in _conjuncts(formula) if x.op == "forall_from"):
        for equation in (x for x in _conjuncts(given.args[0](_T)) if x.op == "eq"):
            for side, formula in (equation.args, equation.args[::-1]):
                cell = side.args[0] if side.op == "apply" and side.args[1] is OMEGA else side
                if cell in _cells(cell) and cell.args[0] not in found and formula.sort in (side.sort, INT):
                    offset = _whole(cell.args[1] - _T)
                    is_as_random = OMEGA in side.free or OMEGA not in formula.free
                    if offset is not None and is_as_random and side.sort in (INT, REAL, VECTOR):
                        found[cell.args[0]] = Recurrence(equation, formula, offset)
                        break
    in_order: dict[Term, Recurrence] = {}

    def is_earlier(cell: Term) -> bool:
        sequence, index = cell.args
        offset = _whole(index - _T)
        return offset is not None and offset < found[sequence].offset + (sequence in in_order)

    def is_ready(formula: Term) -> bool:
        uses = [x for x in subterms(formula) if found.keys() & x.args]
        return all(x.op == "apply" and is_earlier(x) for x in uses)

    for _ in found:
        in_order |= {name: rule for name, rule in found.items() if is_ready(rule.formula)}
    return in_order if len(in_order) == len(found) else {}


class EndlessEvaluator(Evaluator):
    def __init__(self, statement: Statement, point: Point) -> None:
        super().__init__(point)
        recursive = [name for name, how in point.beyond.items() if how != CONSTANT]
        self.rules = recurrences(statement) if recursive else {}
        if point.beyond.keys() - self.listed.keys() or point.beyond.keys() & recursive != self.rules.keys():
            raise Undecided("a sequence cannot go on as the point says")
        horizons = {self.listed[name].stop - rule.offset for name, rule in self.rules.items()}
        ends = [abs(end) for listed in self.listed.values() for end in (listed.start, listed.stop)]
        self.horizon = min(horizons, default=max(ends, default=0) + MARGIN)
        if len(horizons) > 1 or any(point.beyond[name] != RECURRENCE for name in recursive):
            raise Undecided("the recurrences do not take over at one step")
        self.outcomes = [fresh("w", OUTCOME) for _ in point.probabilities]
        self.known |= {outcome: exact.ONE * i for i, outcome in enumerate(self.outcomes)}
        self.invariants: dict[Term, Signs] = {}
        self._define_tails()

    def _define_tails(self) -> None:
        """By induction on the step: each new cell is defined, and has one of the signs in `invariants`."""
        for name in self.rules:
            _, is_random, sort = layout(name)
            places = product(self.listed[name], *[range(len(self.outcomes))] * is_random)
            self.invariants[name] = Signs(exact.sign(self.cell(name, at)) for at in places) if sort == REAL else _ANY
        cases = [{_T: self.horizon + _PAST, OMEGA: outcome} for outcome in self.outcomes] if self.rules else []
        steps = [(name, substitute(rule.formula, case)) for name, rule in self.rules.items() for case in cases]
        before = None
        while before != self.invariants:
            before = dict(self.invariants)
            for name, formula in steps:
                if self.invariants[name] != _ANY:
                    self.invariants[name] |= self._signs(normal(self._settle(formula)))
        for rule, case in product(self.rules.values(), cases):
            self._prove(defined(substitute(rule.equation, case)))

    def endless(self, formula: Term, bound: Bound) -> Any:
        function = formula.args[0]
        first = self.integer(formula.args[1], bound) if formula.op == "forall_from" else -abs(self.horizon)
        stop = max(first, self.horizon)
        holds = self.connect("every", self.each(function, range(first, stop), bound))
        sorts = dict(function.loose)
        for index in range(max(sorts, default=-1) + 1):
            function = Term("lambda", (function,), ("", sorts.get(index, INT)))
        for index in range(max(sorts, default=-1), -1, -1):
            function = function(self.outcomes[bound[index]] if sorts.get(index) == OUTCOME else number(bound[index]))
        by_definition = {substitute(x.equation, {OMEGA: w}) for x in self.rules.values() for w in self.outcomes}
        for part in _conjuncts(function(_T)):
            tails = [] if part in by_definition else [stop + _PAST]
            for index_term in tails if formula.op == "forall_from" else [*tails, first - 1 - _PAST]:
                case = substitute(part, {_T: index_term})
                self._prove(defined(case) & case if holds else defined(case))
        return holds

    def _settle(self, term: Term) -> Term:
        """The term with each zero or constant tail replaced by its first cell."""
        fixed = {}
        for cell in _cells(term):
            name, index = cell.args
            is_listed = name not in self.rules and name not in self.point.formulas
            if _PAST in index.free and is_listed and (run := self._run(index)):
                listed = self.listed.get(name)
                after = listed and listed.stop - (name in self.point.beyond)
                if not listed or (run.start >= (after or 0) if run.step > 0 else run.start < listed.start):
                    fixed[cell] = name(run.start)
        return substitute(term, fixed)

    def _run(self, index: Term) -> range | None:
        """The start of the arithmetic progression that an index runs through."""
        start = None if index.loose else substitute(index, {_PAST: number(0)})
        if start is None or (first := _whole(start)) is None:
            return None
        return next((range(first, first + s, s) for s in (1, -1) if _whole(index - s * _PAST) == first), None)

    def _prove(self, formula: Term) -> None:
        if not self._is_sure(self._settle(formula)):
            raise Undecided("a statement without end cannot be proved of the tail")

    def _is_sure(self, formula: Term, is_normal: bool = False) -> bool:
        if _PAST not in formula.free:
            try:
                return bool(self.value(formula))
            except Undefined:
                return False
        match formula.op, formula.args:
            case "and" | "or", parts:
                return (all if formula.op == "and" else any)(self._is_sure(part, is_normal) for part in parts)
            case _ if not is_normal:
                return self._is_sure(normal(formula), True)
            case "le" | "lt", (x, y):
                return self._signs(normal(y - x)) <= (_POSITIVE if formula.op == "lt" else _NONNEGATIVE)
            case "not", (equation,) if equation.op == "eq" and equation.args[0].sort in (INT, REAL):
                return 0 not in self._signs(normal(equation.args[0] - equation.args[1]))
        return False

    def _signs(self, term: Term) -> Signs:
        """Those that a normal term can have anywhere on the tail."""
        if _PAST not in term.free:
            try:
                return Signs({exact.sign(self.value(term))})
            except Undefined:
                return _ANY
        match term.op, term.args:
            case "variable" | "norm", _:
                return _NONNEGATIVE
            case "inner", (u, v) if u is v:
                return _NONNEGATIVE
            case "exp", _:
                return _POSITIVE
            case "inv", (x,):
                return self._signs(x)
            case "abs", (x,):
                return Signs(map(abs, self._signs(x)))
            case "pow", (x, y) if is_natural(y):
                return Signs(sign ** int(y.value.p) for sign in self._signs(x))
            case "pow", (x, _) if (signs := self._signs(x)) <= _NONNEGATIVE:
                return signs | _POSITIVE
            case "add" | "mul" | "min" | "max", parts:
                return reduce(lambda a, b: _combine(term.op, a, b), map(self._signs, parts))
            case "apply", (head, argument):
                name, index = head.args if argument in self.outcomes and head.op == "apply" else (head, argument)
                if name in self.rules and (run := self._run(index)) and run.step > 0:
                    return self.invariants[name] if run.start >= self.listed[name].start else _ANY
        return _ANY


def _combine(op: str, left: Signs, right: Signs) -> Signs:
    pairs = list(product(left, right))
    if op == "add":
        return _ANY if any(a * b < 0 for a, b in pairs) else Signs(a or b for a, b in pairs)
    return Signs(a * b if op == "mul" else min(a, b) if op == "min" else max(a, b) for a, b in pairs)
