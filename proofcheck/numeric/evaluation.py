"""Normal terms and formulas, compiled to functions of a model."""

import math
import operator
from collections.abc import Callable
from functools import wraps
from itertools import repeat
from typing import Any, TypeVar

from ..kernel.definitions import DEFINITIONS
from ..kernel.normal import expand, mentions_binder, normal
from ..kernel.sorts import CONVEX, FIELD, FUNCTION, INT, MATRIX, NORM, OUTCOME, REAL, SET, VECTOR
from ..kernel.terms import DIMENSION, Term, all_of, equal, make, subterms, variable
from .convex import on_the_line, projection
from .model import Model, NoValue, Value
from .operations import Table, operations

T = TypeVar("T")

TOLERANCE = 1e-9  # relative to the monomials compared
NOISE = 1e-14  # that a comparison may be off by where all its monomials should vanish
WINDOW = 14  # indices at which a statement about an endless range is looked at
NUMERIC = (INT, REAL, VECTOR, MATRIX)

# A differentiable function is a quadratic, with these parameters.
_CURVATURE, _HEIGHT = (variable(name, (FUNCTION, REAL)) for name in ("#curvature", "#height"))
_VERTEX = variable("#vertex", (FUNCTION, VECTOR))
_SCALE = variable("#scale", (NORM, REAL))  # on the diagonal, a norm is a multiple of the Euclidean one
_INDEX = Term("bound", (), (0, INT))


def _power(x: float, y: float) -> float:
    return math.pow(x, y) if x > 0 or (y == int(y) and (x or y >= 0)) else 0.0


_FUNCTIONS: Table = operations(  # total, as in the kernel's proofs
    math,
    inv=lambda x: 1 / x if x else 0.0,
    log=lambda x: math.log(x) if x > 0 else 0.0,
    floor=lambda x: math.floor(x + TOLERANCE),
    pow=_power,
) | {"if": lambda test, yes, no: yes if test else no, "norm": abs, "inner": operator.mul, "not": operator.not_}
_MATRICES: Table = {  # they have a value only on the line, where they are numbers
    **dict.fromkeys(("matrix_vector", "matrix_matrix", "outer"), operator.mul),
    **dict.fromkeys(("transpose", "diag", "trace", "det", "lambda_min", "lambda_max", "eigenvalue"), lambda x, *_: x),
    **dict.fromkeys(("identity", "eigenvector"), lambda *_: 1.0),
    **dict.fromkeys(("frobenius", "spectral_norm"), abs),
    "matrix_inverse": _FUNCTIONS["inv"],
    "matrix_root": lambda x: _power(x, 0.5),
    "matrix_power": lambda x, k: _power(x, max(k, 0)),
}
_FOLDS: Table = {"sum": sum, "product": math.prod, "minimum": min, "maximum": max}
_CONSTANTS = {
    **dict.fromkeys(("origin", "zero_matrix"), 0.0),
    **dict.fromkeys(("true", "events", "integrable", "conditionally_integrable"), 1),
    "false": 0,
}
_TESTS = {"le": operator.ge, "lt": operator.gt, "eq": operator.eq}


def kept_on_term(compute: Callable[[Term], T]) -> Callable[[Term], T]:
    @wraps(compute)
    def kept(term: Term) -> T:
        if name not in term.memo:
            term.memo[name] = compute(term)
        result: T = term.memo[name]
        return result

    name = f"numeric {compute.__name__}"
    return kept


def _no_value(_: Model) -> float:
    raise NoValue


def parts(op: str, term: Term) -> tuple[Term, ...]:
    return term.args if term.op == op else (term,)


@kept_on_term
def compares_integers(formula: Term) -> bool:
    """As the guard of a range does."""
    formula = formula.args[0] if formula.op == "not" else formula
    return formula.op in _TESTS and all(side.sort == INT for side in formula.args)


@kept_on_term
def index_range(universal: Term) -> Value:
    """The indices that the guards of a statement about all integers let through, or the first few."""
    ends: dict[int, list[Value]] = {1: [], -1: []}
    for guard in parts("or", universal.args[0].args[0]):
        slope = expand(guard.args[1]).get(((_INDEX, 1),)) if guard.op == "le" and compares_integers(guard) else None
        if slope in (1, -1) and not mentions_binder(end := normal(_INDEX - slope * (guard.args[1] + 1))):
            ends[int(slope.p)].append(compiled(end))

    def value(model: Model) -> range:
        highs, lows = ([round(model.at(end, 0)) for end in side] for side in ends.values())
        low = max(lows, default=-2)
        if not highs:
            model.last_visited = min(model.last_visited, low + WINDOW - 2)
        return range(low, min(highs, default=low + WINDOW) + 1)

    return value


def gap(comparison: Term, tolerance: float, noise: float = 0.0) -> Value:
    """How far a comparison is from its boundary; exactly 0 within rounding."""
    monomials = [*map(compiled, parts("add", comparison.args[0 if comparison.op == "eq" else 1]))]

    def value(model: Model) -> float:
        each = [monomial(model) for monomial in monomials]
        result: float = sum(each)
        if not math.isfinite(result):
            raise NoValue
        return 0.0 if abs(result) <= tolerance * sum(map(abs, each)) + noise else result

    return value


def _comparison(formula: Term) -> Value:
    distance, test = gap(formula, TOLERANCE, 0.0 if formula.op == "lt" else NOISE), _TESTS[formula.op]
    if formula.op == "lt" and formula.args[1].op == "add" and any(part.op == "sum" for part in subterms(formula)):
        test = operator.ge  # a series comes within rounding of its limit
    return lambda model: test(distance(model), 0)


@kept_on_term
def definition(term: Term) -> Term | None:
    """What an operation on a function says of a quadratic, and one on vectors of those on the diagonal."""
    match term.op, term.args:
        case "value", (f, x):
            return _CURVATURE(f) * make("norm", x - _VERTEX(f)) ** 2 / 2 + _HEIGHT(f)
        case "grad", (f, x):
            return _CURVATURE(f) * (x - _VERTEX(f))
        case "minimizer", (f, x):
            return normal(all_of(_CURVATURE(f) >= 0, equal(x, _VERTEX(f))))
        case "smooth", (f, bound):
            return normal(all_of(_CURVATURE(f) <= bound, -_CURVATURE(f) <= bound))
        case "convex" | "strongly_convex", (f, *bound):
            return normal(_CURVATURE(f) >= (bound[0] if bound else 0))
        case "general_norm" | "dual_norm", (x, N):
            scale = make("abs", _SCALE(N))
            return make("norm", x) * (scale if term.op == "general_norm" else 1 / scale)
        case "psd" | "pd", (M,):
            return normal(all_of(equal(DIMENSION, 1), make("le" if term.op == "psd" else "lt", 0, make("trace", M))))
        case "entropy" | "kl", vectors:
            return normal(DEFINITIONS[term.op].meaning(*vectors))
        case "minimizer_on", (f, x, K):
            return normal(all_of(_CURVATURE(f) >= 0, equal(x, projection(K, _VERTEX(f)))))
    return None if (meaning := on_the_line(term)) is None else normal(meaning)


def _argument(term: Term) -> Value:
    """A real argument is rounded, so that a map agrees at points that are equal but for rounding errors."""
    value = compiled(term)
    return (lambda model: float(f"{round(value(model), 11):.8g}") + 0.0) if term.sort in (REAL, VECTOR) else value


def _cell(term: Term) -> Value:
    """A variable at its arguments. Where that is still a map or a function, its value is the cell itself."""
    head, arguments, sort = term, list[Value](), term.sort
    while head.op == "apply":
        head, argument = head.args
        arguments.insert(0, _argument(argument))
    if head.op != "variable":
        return _no_value
    if sort in (FUNCTION, NORM, SET, CONVEX) or isinstance(sort, tuple):
        return lambda model: (head, *[argument(model) for argument in arguments])
    match arguments:  # the usual numbers of arguments are written out, as this is the innermost loop
        case []:
            return lambda model: model.read((head,), sort)
        case [index] if sort == FIELD:
            return lambda model: index(model) >= model.first_informed
        case [x]:
            return lambda model: model.read((head, x(model)), sort)
        case [x, y]:
            return lambda model: model.read((head, x(model), y(model)), sort)
    return lambda model: model.read((head, *[argument(model) for argument in arguments]), sort)


def _applied(function: Callable[..., float], args: list[Value]) -> Value:
    match args:
        case [x]:
            return lambda model: function(x(model))
        case [x, y]:
            return lambda model: function(x(model), y(model))
    return lambda model: function(*[arg(model) for arg in args])


def _fold(term: Term, body: Value, low: Value, high: Value) -> Value:
    def value(model: Model) -> float:
        totals = {} if term.reach or model.totals is None else model.totals
        if value not in totals:
            totals[value] = math.nan  # stays so if there are too many terms
            totals[value] = _FOLDS[term.op](model.each(body, range(round(low(model)), round(high(model)) + 1)))
        if math.isnan(totals[value]):
            raise NoValue
        return totals[value]

    return value


def spread(term: Term) -> Value:
    """Of `measurable`: by how much the random variable differs between outcomes that the field cannot tell apart."""
    body, field = compiled(term.args[0].args[0]), compiled(term.args[1])

    def value(model: Model) -> float:
        x, y = (0, 0) if len(model.probabilities) == 1 or field(model) else model.each(body, model.outcomes)
        return 0.0 if math.isclose(x, y, rel_tol=1e-12, abs_tol=NOISE) else x - y

    return value


def _binder(term: Term) -> Value:
    sort, body = term.args[0].value[1], compiled(term.args[0].args[0])
    rest = [*map(compiled, term.args[1:])]

    def mean(model: Model) -> Any:
        return sum(map(operator.mul, model.probabilities, map(model.at, repeat(body), model.outcomes)))

    def conditional(model: Model) -> Any:
        field, outcome = rest
        return model.at(body, outcome(model)) if len(model.probabilities) > 1 and field(model) else mean(model)

    def on_diagonal(model: Model) -> float:
        first, *others = model.each(body, range(1, model.dimension + 1))
        if any(other != first for other in others):
            raise NoValue
        return float(first) * math.sqrt(model.dimension)

    if term.op == "vector":
        return on_diagonal
    if term.op in _FOLDS:
        return _fold(term, body, *rest)
    if term.op in ("expectation", "conditional"):
        return mean if term.op == "expectation" else conditional
    if term.op == "measurable":
        return _applied(operator.not_, [spread(term)])
    if term.op in ("forall", "almost_surely") and sort in (INT, OUTCOME):
        arguments = index_range(term) if sort == INT else lambda model: model.outcomes
        return lambda model: all(model.each(body, arguments(model)))
    return _no_value


@kept_on_term
def compiled(term: Term) -> Value:
    op = term.op
    if op in _CONSTANTS or (op == "number" and term.value.height_bits() < 900):
        fixed = float(term.value) if op == "number" else _CONSTANTS[op]
        return lambda _: fixed
    if (meaning := definition(term)) is not None:
        return compiled(meaning)
    if op in ("variable", "apply"):
        return _cell(term)
    if op == "bound":
        place = -1 - term.value[0]
        return lambda model: model.bound[place]
    if op in _TESTS and term.args[0].sort in NUMERIC:
        return _comparison(term)
    if term.args and term.args[0].op == "lambda":
        return _binder(term)
    args = [*map(compiled, term.args)]
    if op in _MATRICES:
        as_numbers = _applied(_MATRICES[op], args)
        return lambda model: (as_numbers if model.dimension == 1 else _no_value)(model)
    match op:
        case "dimension":
            return lambda model: model.dimension
        case "coordinate":
            return lambda model: args[0](model) / math.sqrt(model.dimension)
        case "history":
            return lambda model: args[0](model) >= model.first_informed
        case "subfield":
            return lambda model: len(model.probabilities) == 1 or args[0](model) <= args[1](model)
        case "and" | "or":
            connective = all if op == "and" else any
            return lambda model: connective(arg(model) for arg in args)
        case "add" | "mul" if len(args) > 2:
            fold = sum if op == "add" else math.prod
            return lambda model: fold([arg(model) for arg in args])
    return _applied(_FUNCTIONS[op], args) if op in _FUNCTIONS else _no_value
