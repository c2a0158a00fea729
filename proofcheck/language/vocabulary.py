"""What sympy lacks for optimization: vectors, sequences, function classes, probability, quantifiers and limits."""

from collections.abc import Callable
from functools import partial

import sympy

from ..kernel.printing import KINDS
from .errors import InputError
from .nodes import Expression, Family, binder, declared, definition, expression, node


def _one(kind: str) -> Callable[[str], Expression]:
    def declare(name: str) -> Expression:
        if not name.isidentifier():
            raise InputError(f"{name!r} is not one name; the plural form, such as reals('x y'), declares several")
        return declared(KINDS[kind], name)

    return declare


def _several(kind: str) -> Callable[[str], tuple[Expression, ...]]:
    return lambda names: tuple(map(_one(kind), names.replace(",", " ").split()))


real, reals = _one("real"), _several("real")
integer, integers = _one("int"), _several("int")
vector, vectors = _one("vector"), _several("vector")
function, functions = _one("function"), _several("function")
sequence, sequences = _one("seq"), _several("seq")
integer_sequence, integer_sequences = _one("int_seq"), _several("int_seq")
vector_sequence, vector_sequences = _one("vector_seq"), _several("vector_seq")
function_sequence, function_sequences = _one("function_seq"), _several("function_seq")
random_variable, random_variables = _one("random"), _several("random")
random_vector, random_vectors = _one("random_vector"), _several("random_vector")
random_sequence, random_sequences = _one("random_seq"), _several("random_seq")
random_vector_sequence, random_vector_sequences = _one("random_vector_seq"), _several("random_vector_seq")
random_integer, random_integers = _one("random_int"), _several("random_int")
random_integer_sequence = _one("random_int_seq")
convex_set, convex_sets, convex_set_sequence = _one("set"), _several("set"), _one("set_seq")
convex_function, convex_functions = _one("convex_function"), _several("convex_function")
convex_function_sequence = _one("convex_function_seq")
operator, operators, operator_sequence = _one("operator"), _several("operator"), _one("operator_seq")
real_function, real_function_sequence = _one("real_function"), _one("real_function_seq")
matrix, matrices, matrix_sequence = _one("matrix"), _several("matrix"), _one("matrix_seq")
random_matrix, random_matrix_sequence = _one("random_matrix"), _one("random_matrix_seq")
general_norm = _one("norm")
filtration = _one("field_seq")

_condition = partial(node, condition=True)

dimension = node("dimension")
uniform = Family("uniform", 1, partial(node, "uniform"))  # independent, and uniform on [0, 1]
history = Family("history", 1, partial(node, "history"))  # the sigma-algebra of uniform[s] for s <= t


def Eq(left: Expression, right: Expression) -> Expression:
    """Sympy's equation, which is never decided."""
    return sympy.Eq(expression(left), expression(right), evaluate=False)


def inner(u: Expression, v: Expression) -> Expression:
    return node("inner", u, v)


def norm(u: Expression, which: Expression = None) -> Expression:
    """Euclidean for a vector and spectral for a matrix, unless `which` is a general norm, an order or oo."""
    if which is None:
        return node("norm", u)
    return node("norm_oo", u) if which is sympy.oo else node("norm", u, which)


def coordinate(u: Expression, i: Expression) -> Expression:
    """Coordinate i, from 1 to `dimension`. A name or a cell can also be indexed: u[i], x[t][i]."""
    return node("coordinate", u, i)


def grad(f: Expression, x: Expression) -> Expression:
    return node("grad", f, x)


def convex(f: Expression) -> Expression:
    return _condition("convex", f)


def strongly_convex(f: Expression, mu: Expression) -> Expression:
    return _condition("strongly_convex", f, mu)


def smooth(f: Expression, L: Expression) -> Expression:
    """The gradient of f is L-Lipschitz."""
    return _condition("smooth", f, L)


def lipschitz(f: Expression, G: Expression) -> Expression:
    """The values of f, a function or an operator, are G-Lipschitz."""
    return _condition("lipschitz", f, G)


def bregman(f: Expression, u: Expression, v: Expression) -> Expression:
    """f(u) - f(v) - inner(grad(f, v), u - v)."""
    return node("bregman", f, u, v)


def minimizer(f: Expression, x: Expression, within: Expression = None) -> Expression:
    """x is a minimizer of f over all vectors, or over the set `within`."""
    return _condition("minimizer", f, x, *([] if within is None else [within]))


def E(value: Expression, given: Expression = None) -> Expression:
    """The expectation, conditional on the sigma-algebra `given` if there is one."""
    return node("E", value) if given is None else node("E", value, given)


def P(event: Expression, given: Expression = None) -> Expression:
    return node("P", event) if given is None else node("P", event, given)


def indicator(event: Expression) -> Expression:
    return node("indicator", event)


def piecewise(*branches: tuple[Expression, Expression]) -> Expression:
    """Like sympy's Piecewise, but not even sympy's algorithms rewrite it. The last condition is True."""
    return node("piecewise", *(x for value, test in branches for x in (value, sympy.true if test is True else test)))


def measurable(value: Expression, field: Expression) -> Expression:
    return _condition("measurable", value, field)


def integrable(value: Expression) -> Expression:
    return _condition("integrable", value)


def independent(value: Expression, other: Expression) -> Expression:
    """Of another random variable, or of a sigma-algebra."""
    return _condition("independent", value, other)


def uniform_on(index: Expression, low: Expression, high: Expression) -> Expression:
    """The random integer takes each value from low to high equally often."""
    return _condition("uniform_on", index, low, high)


def almost_surely(event: Expression) -> Expression:
    return _condition("almost_surely", event)


def all_of(*statements: Expression) -> Expression:
    """Like And. An earlier one can guard a later one."""
    return _condition("and", *statements)


def any_of(*statements: Expression) -> Expression:
    """Like Or. A later one counts only where the earlier ones are false."""
    return _condition("or", *statements)


def implies(premise: Expression, conclusion: Expression) -> Expression:
    return _condition("implies", premise, conclusion)


def _quantified(op: str, statement: Expression, scopes: tuple[Expression, ...]) -> Expression:
    if not scopes:
        raise InputError(f"say what {op} ranges over: {op}(p, (t, 1, T)) or {op}(p, x)")
    for scope in scopes:
        name, *bounds = scope if isinstance(scope, tuple) else [scope]
        if len(bounds) not in (0, 2):
            raise InputError(f"a range is (name, low, high), as in (t, 1, T) or (t, 1, oo), not {scope}")
        statement = binder(op, (name,), (statement,), *bounds, condition=True)
    return statement


def _extremum(op: str, value: Expression, ranges: tuple[Expression, ...]) -> Expression:
    if not ranges or not all(isinstance(each, tuple) and len(each) == 3 for each in ranges):
        raise InputError(f"write {op}(a[t], (t, 1, T)), with a name and both bounds; of two numbers, use Min or Max")
    for name, low, high in ranges:
        value = binder(op, (name,), (value,), low, high, condition=False)
    return value


def minimum(value: Expression, *ranges: Expression) -> Expression:
    """Over each range (t, low, high) of integers; the first is innermost. Undefined if a range is empty."""
    return _extremum("minimum", value, ranges)


def maximum(value: Expression, *ranges: Expression) -> Expression:
    return _extremum("maximum", value, ranges)


def forall(statement: Expression, *scopes: Expression) -> Expression:
    """Each scope is a range (t, low, high) of integers, or a variable of any kind. The first is innermost."""
    return _quantified("forall", statement, scopes)


def exists(statement: Expression, *scopes: Expression) -> Expression:
    return _quantified("exists", statement, scopes)


def eventually(statement: Expression, t: Expression) -> Expression:
    """For all large enough integers t."""
    return binder("eventually", (t,), (statement,), condition=True)


def tends_to(value: Expression, t: Expression, limit: Expression) -> Expression:
    """As the integer t grows without bound."""
    return binder("tends_to", (t,), (value, limit), condition=True)


def big_o(value: Expression, t: Expression, rate: Expression) -> Expression:
    """For some c > 0, |value| <= c*rate for all large t. The constant may depend on the other variables."""
    return binder("big_o", (t,), (value, rate), condition=True)


def big_omega(value: Expression, t: Expression, rate: Expression) -> Expression:
    """For some c > 0, value >= c*rate for all large t."""
    return binder("big_omega", (t,), (value, rate), condition=True)


def iterate(
    start: Expression, following: Expression, names: tuple[Expression, Expression], n: Expression
) -> Expression:
    """The state after n steps. With names (k, state), `following` is the state after step k = 0, 1, ..."""
    return binder("iterate", names, (following,), start, n, condition=False)


def define(name: str, body: Expression, *parameters: Expression) -> Expression:
    """A name for an expression or a statement. It is printed by name, and means its body.

    With parameters, as in `gap = define("gap", f(x[t]) - f(xs), t)`, it is used as `gap(T)` or `gap[T]`.
    """
    use = partial(definition, name, expression(body), parameters)
    return Family(name, len(parameters), use) if parameters else use()
