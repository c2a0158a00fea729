"""A claim whose parameters are numbers, as a user of PEPit would state it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from PEPit import PEP, Expression, Point, functions, operators
from PEPit.primitive_steps import proximal_step

from proofcheck.kernel.normal import components, expand, normal
from proofcheck.kernel.polynomial import Polynomial
from proofcheck.kernel.sorts import CONVEX, FUNCTION, OPERATOR, SET, VECTOR
from proofcheck.kernel.terms import FALSE, TRUE, Term, make

from .encoding import Unsupported, conjuncts, rational

# PEPit's name for the constant of each predicate.
_CONSTANTS = {
    **{"smooth": "L", "operator_lipschitz": "L", "convex_lipschitz": "M", "cocoercive": "beta"},
    **dict.fromkeys(("convex", "strongly_convex", "convex_strongly", "monotone", "strongly_monotone"), "mu"),
}
_CLASSES = {
    (SET, ""): functions.ConvexIndicatorFunction,
    (CONVEX, ""): functions.ConvexFunction,
    (CONVEX, "M"): functions.ConvexLipschitzFunction,
    (CONVEX, "mu"): functions.StronglyConvexFunction,
    (FUNCTION, "mu"): functions.StronglyConvexFunction,
    (FUNCTION, "L"): functions.SmoothFunction,
    (FUNCTION, "L mu"): functions.SmoothStronglyConvexFunction,
    (OPERATOR, "mu"): operators.StronglyMonotoneOperator,
    (OPERATOR, "L"): operators.LipschitzOperator,
    (OPERATOR, "beta"): operators.CocoerciveOperator,
    (OPERATOR, "L mu"): operators.LipschitzStronglyMonotoneOperatorCheap,
}
_RADIUS = 10  # of the ball of Gram matrices, which bounds a violation that is homogeneous


def _number(term: Term) -> float:
    if (value := rational(normal(term))) is not None:
        return float(value)
    raise Unsupported("a coefficient is not a number")


def unrolled(formulas: Iterable[Term]) -> Iterator[Term]:
    for formula in conjuncts(formulas):
        if formula.op == "forall_in":
            body, low, high = formula.args
            yield from unrolled(body(t) for t in range(round(_number(low)), round(_number(high)) + 1))
        elif formula.op == "eq" and formula.args[0].sort != VECTOR:
            yield from (make("le", *sides) for sides in (formula.args, formula.args[::-1]))
        else:
            yield formula


class Problem:
    def __init__(self, given: Sequence[Term]) -> None:
        self._pep, self._given = PEP(), given
        self._points: dict[Term, Any] = {}
        self._function = cache(self._declared)
        for formula in given:
            if formula.op not in _CONSTANTS:
                self._assume(formula)

    def _declared(self, name: Term) -> Any:
        stated = [x for x in self._given if x.op in _CONSTANTS and normal(x.args[0]) is name]
        constants = {_CONSTANTS[x.op]: _number(x.args[1]) if x.args[1:] else 0.0 for x in stated}
        if (key := (name.sort, " ".join(sorted(constants)))) not in _CLASSES:
            raise Unsupported(key)
        is_single_valued = name.sort in (FUNCTION, OPERATOR)
        return self._pep.declare_function(_CLASSES[key], reuse_gradient=is_single_valued, **constants)

    def _vector(self, term: Term) -> Any:
        parts = (self._scalar(coefficient) * self._atom(x) for x, coefficient in components(term).items())
        return sum(parts, Point(is_leaf=False, decomposition_dict={}))

    def _atom(self, term: Term) -> Any:
        if term not in self._points:
            self._points[term] = self._new(term)
        return self._points[term]

    def _new(self, term: Term) -> Any:
        match term.op, term.args:
            case "variable" | "apply", args if term.sort == VECTOR and not (args and args[0].sort == OPERATOR):
                return Point()
            case "grad" | "apply", (f, x) if term.sort == VECTOR:
                return self._function(f).gradient(self._vector(x))
            case "value" | "convex_value", (f, x):
                return self._function(f).value(self._vector(x))
            case "prox", (h, step, x):
                return proximal_step(self._vector(x), self._function(h), _number(step))[0]
            case "project", (K, x):
                return proximal_step(self._vector(x), self._function(K), 1)[0]
            case "inner", (u, v):
                return self._atom(u) * self._atom(v)
            case "log" | "exp", (x,):
                return getattr(math, term.op)(_number(x))
            case "pow", (x, y):
                return _number(x) ** _number(y)
        raise Unsupported(term.op)

    def _scalar(self, p: Polynomial) -> Any:
        """A number, or an expression that is linear in the Gram matrix and the values."""
        total: Any = 0.0
        for monomial, coefficient in p.items():
            factors = [self._atom(base) for base, count in monomial for _ in range(count)]
            if sum(isinstance(factor, Expression) for factor in factors) > 1:
                raise Unsupported("not linear")
            total += math.prod(factors, start=float(coefficient))
        return total

    def _excess(self, formula: Term) -> Any:
        """What is positive exactly where a comparison fails. Where its sides are lengths, their squares compare."""
        if formula.op not in ("le", "lt") and (formula.op, formula.args[0].sort) != ("eq", VECTOR):
            raise Unsupported(formula.op)
        if formula.op == "eq":
            return self._vector(formula.args[0] - formula.args[1]) ** 2
        sides = [expand(side) for side in formula.args]
        if any(base.op == "norm" for side in sides for monomial in side for base, _ in monomial):
            if any(len(side) > 1 or min(side.values(), default=0) < 0 for side in sides):
                raise Unsupported("a sum of lengths")
            sides = [expand(make("mul", side, side)) for side in formula.args]
        return self._scalar(sides[0]) - self._scalar(sides[1])

    def _assume(self, formula: Term) -> None:
        if normal(formula) in (TRUE, FALSE):
            return
        args = [*map(normal, formula.args)]
        match formula.op, args:
            case "eq", (x, y) if x.sort == VECTOR and x.op in ("variable", "apply") and x not in self._points:
                self._define(x, self._vector(y))
            case "member", (x, K):
                self._function(K).oracle(self._vector(x))
            case "subgradient", (h, x, g):
                self._has_slope(h, x, self._vector(g))
            case "minimizer" | "convex_minimizer", (f, x):
                self._has_slope(f, x, 0 * self._vector(x))
            case "minimizer_on" | "convex_minimizer_on", (f, x, K):
                self._has_slope(K, x, -self._function(f).subgradient(self._vector(x)))
            case _:
                self._pep.add_constraint(self._excess(formula) <= 0)

    def _define(self, name: Term, value: Any) -> None:
        if name.args and name.args[0].sort == OPERATOR:
            self._has_slope(name.args[0], name.args[1], value)
        self._points[name] = value

    def _has_slope(self, f: Term, x: Term, slope: Any) -> None:
        function, point = self._function(f), self._vector(x)
        known = function._is_already_evaluated_on_point(point)
        function.add_point((point, slope, known[1] if known else Expression()))

    def worst_violation(self, goal: Term) -> float:
        excess = self._excess(goal)
        if not isinstance(excess, Expression):
            return float(excess)
        self._pep.set_initial_condition(sum(point**2 for point in Point.list_of_leaf_points) <= _RADIUS)
        self._pep.set_performance_metric(excess)
        worst = self._pep.solve(verbose=0, return_primal_or_dual="primal", solver="CLARABEL")
        if worst is None:
            raise ArithmeticError("the program has no solution")
        return float(worst)
