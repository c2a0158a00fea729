"""An instance that also has sets, norms, maps given by formulas, quantifiers, series, integrals and product spaces."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial, reduce
from typing import Any

from flint import fmpq

from ..kernel import exact, interpolation
from ..kernel.axioms import every_vector, grad, inner
from ..kernel.evaluation import Bound
from ..kernel.exact import ONE, ZERO
from ..kernel.families import SORTS, VALID, Simple
from ..kernel.formulas import with_bound
from ..kernel.normal import mentions_binder
from ..kernel.point import Cell, Point, Row, layout
from ..kernel.sorts import (
    BOOL,
    CONVEX,
    FIELD,
    FOLDS,
    FUNCTION,
    INT,
    OPERATOR,
    OUTCOME,
    REAL,
    REAL_FUNCTION,
    SET,
    VECTOR,
)
from ..kernel.terms import Term, fresh, implies, make, subterms
from ..kernel.theories.measure import at_outcomes
from . import fitting
from .calculus import Endless, Factorial
from .candidates import Candidates, class_conditions
from .graph import UNSOLVED, ExactValues, Node, Truth
from .instance import FUNCTIONS, WEIGHTS, Instance, name_of
from .needs import ENDLESS, OPERATOR_CLASSES, definition_in, is_independence, varies_continuously
from .probes import probed
from .sequences import sequence
from .spaces import Digits, are_independent
from .templates import Template, new_argument

_LATE, _LATE_IN_A_SUM = (10**6, 10**12), (6, 30)  # what has fallen between two indices is taken to tend to 0
_FALL = fmpq(7, 10)
_FACTORIAL = Factorial()
_BY_CURVATURE = ("convex", "strongly_convex", "smooth")


@cache
def _first_order_condition() -> Term:
    g, u, K = fresh("g", VECTOR), fresh("u", VECTOR), fresh("K", SET)
    no_descent = every_vector(lambda v: implies(make("member", v, K), inner(g, u) <= inner(g, v)))
    return with_bound([g, u, K], make("member", u, K) & no_descent)


class WiderInstance(Instance):
    def _prepare(self) -> None:
        self.candidates: dict[Template, Candidates] = {}
        self.templates: dict[Any, Any] = self.point.formulas
        self.digits = Digits(self.shape.outcomes, self.shape.variant % 2 if self.needs.has_uniform else 0)
        self.radix = 3 if self.needs.has_uniform and self.shape.outcomes % 3 == 0 else 2
        super()._prepare()
        needs = self.needs
        # Beside plain powers, the other sequences are tables that end constant.
        self.sequences = needs.sequences.union(needs.companions if self.shape.variant != needs.has_series else ())
        self.steady -= self.sequences
        self.vanishing -= self.sequences
        self.rules = {} if self.sequences & self.rules.keys() else self.rules
        for name in (name for name in self.statement.variables if name in self.sequences):
            family = partial(sequence, sort=name.sort[1], shift=needs.shift, is_summed=needs.has_series)
            self.templates[name] = self._made(name, family)

    def _weights(self) -> list[Any]:
        """On a product space the outcomes are equally likely, or each binary digit has odds of its own."""
        count = self.shape.outcomes
        if not self.needs.has_product:
            return super()._weights()
        if self.needs.has_uniform or self.shape.variant != 1 or count & (count - 1):
            return [ONE] * count
        odds = [self._unknown("", "weight", (i,), WEIGHTS) for i in range(count.bit_length() - 1)]
        self.givens += [self.relation("lt", ZERO, x) for x in odds]
        chosen = ([x for i, x in enumerate(odds) if outcome >> i & 1] for outcome in range(count))
        return [reduce(partial(self.compute, "mul"), factors, ONE) for factors in chosen]

    def _made(self, name: Term, make: Callable[[Candidates], Any]) -> Any:
        def parameter(part: str, coordinate: int = 0, is_integer: bool = False) -> Node:
            return self._unknown(name_of(name), (part, coordinate), (), FUNCTIONS, is_integer)

        candidates = Candidates(self, self.graph, self.shape.variant, parameter)
        made = make(candidates)
        if isinstance(made, Simple):
            candidates.conditions.append(self.closed_form(VALID, [made]))
        else:
            self.candidates[made] = candidates
        self.givens += candidates.conditions
        return made

    def _new_cell(self, variable: Term, indices: tuple[int, ...]) -> Any:
        _, is_random, sort = layout(variable)
        if sort in SORTS:
            may_curve = variable not in self.needs.lipschitz
            is_curved = may_curve and (self.shape.variant >= 2 or variable in self.needs.curved)
            return self._made(variable(*indices), lambda x: x.simple(sort, is_curved))
        if sort == OPERATOR:
            return self._made(variable(*indices), lambda x: x.operator(variable in self.needs.in_class))
        if sort == REAL_FUNCTION:
            return self._made(variable(*indices), Candidates.real_function)
        if is_random and variable in self.needs.indices:
            return fmpq(1 + self.digits.assign((variable, indices[:-1]), 2)[indices[-1]])
        if is_random and (digits := self.digits.of.get((variable, indices[:-1]))):
            first = digits.index(digits[indices[-1]])
            if first != indices[-1]:
                return self.cell(variable, (*indices[:-1], first))
        return super()._new_cell(variable, indices)

    def call(self, formula: Any, x: tuple[Any, ...]) -> tuple[Any, ...]:
        if not isinstance(formula, Template):
            return super().call(formula, x)
        self.spend(len(formula.moving))
        return formula(x)

    def _template(self, function: Term) -> Any:
        if function not in self.templates and not self.needs.functions.isdisjoint(function.free):
            self.templates[function] = self._made(function, Candidates.function)
        return self.templates.get(function)

    def row(self, function: Term, x: tuple[Any, ...]) -> Row:
        if (template := self._template(function)) is None:
            return super().row(function, x)
        return Row(x, self.call(template, x)[0], self.call(template.gradient, x))

    def _constrain(self, function: Term) -> None:
        if function in self.templates:
            self._limit_curvatures(function, self.candidates[self.templates[function]].curvatures)
        else:
            super()._constrain(function)

    @contextmanager
    def _without_hazards(self) -> Iterator[None]:
        """Those under a binder may mention its argument, which no sample has a value for."""
        count = len(self.hazards)
        try:
            yield
        finally:
            del self.hazards[count:]

    def _of_lambda(self, function: Term, bound: Bound, body: Term | None = None) -> Template:
        is_vector = function.sort[0] == VECTOR
        x = tuple(new_argument(self.graph) for _ in range(self.shape.dimension if is_vector else 1))
        with self._without_hazards():
            value = self.value(function.args[0] if body is None else body, (x if is_vector else x[0], *bound))
        return Template(self.graph, x, value if isinstance(value, tuple) else (value,))

    def _place(self, term: Term, bound: Bound) -> Cell | None:
        """Which cell of which variable the term is."""
        indices: list[int] = []
        while term.op == "apply" and term.args[0].sort[0] == INT:
            term, indices = term.args[0], [self.integer(term.args[1], bound), *indices]
        return (term, tuple(indices)) if term.op == "variable" else None

    def _defines(self, quantifier: Term, bound: Bound) -> bool:
        """Takes a formula for a map from a given that states one. False if it still has to be tried."""
        if (found := definition_in(quantifier)) is None or not (place := self._place(found[0], (None, *bound))):
            return False
        (head, value), name = found, place[0](*place[1])
        if name in self.templates or place in self.cells:
            return False
        template = self._of_lambda(quantifier.args[0], bound, value)
        if head.sort == CONVEX:
            knots = tuple(next(template.kinks(axis), ZERO) for axis in range(self.shape.dimension))
            fit = partial(fitting.kinked, knots=knots)
            is_radial = self.shape.dimension > 1 and any(node.op == "sqrt" for node in template.moving)
            self.cells[place] = (fitting.radial if is_radial else fit)(self, lambda x: template(x)[0])
            self.givens.append(self.closed_form(VALID, [self.cells[place]]))
            return False
        if head.sort == FUNCTION:
            self.templates[name] = template
        else:
            self.cells[place] = template
        return True

    def _quantified(self, term: Term, bound: Bound) -> Truth:
        if term.op == "forall" and self._defines(term, bound):
            return True
        with self._without_hazards():
            truth = probed(self, self.graph, term, bound)
        self.spend(20)
        is_fit = (found := definition_in(term)) and found[0].sort == CONVEX
        return self.graph.connect("every", [truth], UNSOLVED) if is_fit else truth

    def endless(self, formula: Term, bound: Bound) -> Truth:
        """The early indices as usual, and two late ones where a sequence has a formula or the range starts late."""
        first = self.integer(formula.args[1], bound) if formula.op == "forall_from" else 0
        early = super().endless(formula, bound) if first < self.last else True
        if first < self.last and (self.sequences.isdisjoint(formula.free) or _has_fold(formula)):
            return early
        start = first if first >= self.last else 1000
        late = self.each(formula.args[0], range(start, start + 2), bound)
        mark = None if early is True else UNSOLVED
        return self.connect("every", [early, self.graph.connect("every", late, mark)])

    def _eventually(self, start: Term, bound: Bound) -> Truth:
        """That a formula holds from some index on."""
        self.has_estimates, formula = True, start.args[0].args[0].args[0]
        indices = _LATE_IN_A_SUM if _has_fold(start) else _LATE
        if formula.op != "le" or formula.args[0].op not in ("abs", "norm") or mentions_binder(formula.args[1]):
            return self.value(start.args[0], (indices[1], *bound))  # type: ignore[no-any-return]
        distance, tolerance = formula.args
        early, late = (
            self.compute("max", *(self.value(distance, (t + i, t, *bound)) for i in (0, 1))) for t in indices
        )
        room = self.compute("mul", _FALL, early)
        if tolerance.op != "bound":  # or it is as small as one likes
            room = self.compute("max", room, self.value(tolerance, (indices[1], indices[1], *bound)))
        return self.relation("le", late, room)

    def _drawn(self, variable: Term, bound: Bound) -> Cell | None:
        """The cell of a random variable that a lambda of the outcome just reads."""
        body = variable.args[0] if variable.op == "lambda" else variable
        is_read = body.op == "apply" and body.args[0].sort[0] == OUTCOME and not mentions_binder(body.args[0])
        return self._place(body.args[0], (None, *bound)) if is_read else None

    def _draw_uniformly(self, term: Term, bound: Bound) -> None:
        low, high = (self.integer(end, bound) for end in term.args[1:])
        if (place := self._drawn(term.args[0], bound)) and low <= high and place not in self.digits.of:
            for outcome, digit in enumerate(self.digits.assign(place, high - low + 1)):
                self.cells.setdefault((place[0], (*place[1], outcome)), fmpq(low + digit))

    def _are_independent(self, term: Term, bound: Bound) -> bool:
        """By construction, whatever the values."""
        places = [place for arg in term.args if (place := self._drawn(arg, bound))]
        for place in sorted(places, key=lambda place: place[1]):
            self.digits.assign(place, 2)
        values = [self.value(x, bound) if x.sort == FIELD else at_outcomes(self, x, bound) for x in term.args]
        return are_independent(*[list(map(_label, column)) for column in values])

    def _in_class(self, term: Term, bound: Bound) -> Truth:
        operator, *constants = [self.value(arg, bound) for arg in term.args]
        if operator in self.candidates:
            jacobians = self.candidates[operator].jacobians
        elif isinstance(operator, Template) and not operator.gradient.moving:
            jacobians = [tuple(zip(*(operator.along(i).parts for i in range(self.shape.dimension)), strict=True))]
        else:
            return self.meaning(term, bound)  # type: ignore[no-any-return]
        constant = constants[0] if constants else ZERO
        return self.connect("and", (x for M in jacobians for x in class_conditions(self, term.op, M, constant)))

    def _compute(self, term: Term, bound: Bound) -> Any:
        match term.op, term.args:
            case "forall" | "exists", (body,) if body.sort[0] in (REAL, VECTOR):
                return self._quantified(term, bound)
            case "exists", (body,) if body.sort[0] == INT:
                if body.args[0].op == "forall_from":
                    return self._eventually(body, bound)
                return self.connect("or", self.each(body, range(-4, 13), bound))
            case "factorial", (n,) if isinstance(index := self.value(n, bound), Node):
                return self.graph.node("call", (index,), _FACTORIAL)
            case op, (body, *ends) if op in ENDLESS:
                node = Endless(op, self._of_lambda(body, bound), [self.value(x, bound) for x in ends]).node
                self.call_steps, self.has_estimates = self.call_steps + 20, True
                return self.relation("lt", ZERO, node) if term.sort == BOOL else node
            case "derivative", (phi, x):
                template = self._of_lambda(phi, bound) if phi.op == "lambda" else self.value(phi, bound)
                return self.call(template.gradient, (self.value(x, bound),))[0]
            case "has_derivative", _:
                return True
            case op, _ if op in OPERATOR_CLASSES:
                return self._in_class(term, bound)
            case "minimizer_on", (f, u, K) if self._template(self.function(f, bound)) is None:
                self.belongs("convex", self.function(f, bound), ZERO)
                return self.value(_first_order_condition(), tuple(self.value(x, bound) for x in (grad(f, u), u, K)))
            case op, (f, *_) if op in interpolation.CLASSES and (template := self._template(self.function(f, bound))):
                if op not in _BY_CURVATURE or template not in self.candidates or varies_continuously(term):
                    return self.meaning(term, bound)
            case "uniform_on", _:
                self._draw_uniformly(term, bound)
            case op, _ if is_independence(op) and self._are_independent(term, bound):
                return True
        return super()._compute(term, bound)

    def _exactly(self, x: Any, values: ExactValues) -> Any:
        if isinstance(x, Simple):
            return Simple(x.family, self._exactly(x.parameters, values))
        if isinstance(x, Template):
            return x.formula(REAL, lambda part: self._exactly(part, values))
        return super()._exactly(x, values)

    def as_point(self, values: ExactValues) -> Point:
        point = super().as_point(values)
        for name, template in self.templates.items():
            domain = REAL if name.sort == FUNCTION else INT
            point.formulas[name] = template.formula(domain, lambda part: self._exactly(part, values))
        return point


def _has_fold(term: Term) -> bool:
    return any(x.op in FOLDS and any(end.loose for end in x.args[1:]) for x in subterms(term))


def _label(value: Any) -> Any:
    return tuple(map(_label, value)) if isinstance(value, tuple) else exact.identity(value)
