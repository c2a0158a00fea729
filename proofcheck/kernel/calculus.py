"""The derivative of a term by the chain rule, and the mean value theorem."""

from collections.abc import Callable
from typing import NamedTuple

from .axioms import absolute, binder, grad, inner, zero_like
from .boxes import enclosure
from .errors import KernelError
from .normal import normal
from .rules import Theorem
from .sorts import INT, REAL, REAL_FUNCTION
from .terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    bind,
    equal,
    function,
    implies,
    is_natural,
    make,
    number,
    substitute,
    times,
    total,
)


class Derivative(NamedTuple):
    """Where `smooth` holds, a term has the derivative `slope`. `closed` is weaker, and keeps it continuous at an end.

    Each operation is continuous on the set of arguments that `closed` allows. So a term that is `smooth` inside an
    interval and `closed` at both ends is continuous on all of it, by induction on the term.
    """

    slope: Term
    smooth: Term
    closed: Term


def outer_function(part: Term, name: Term) -> Term | None:
    """If the term is a fixed real function, or its derivative, at some argument: that function, as a lambda."""
    if part.op in ("apply", "derivative") and part.args[0].sort == REAL_FUNCTION and name not in part.args[0].free:
        return function(REAL, lambda z: make(part.op, part.args[0], z), "s")
    return None


def derivative(term: Term, name: Term) -> Derivative:
    """Of a number with respect to a real variable."""
    slopes: dict[Term, Term] = {name: ONE}
    conditions: dict[Term, Term] = {}  # for smoothness, each with its form at an end

    def slope(part: Term) -> Term:
        if part not in slopes:
            slopes[part] = chain_rule(part) if name in part.free else zero_like(part)
        return slopes[part]

    def require(inside: Term, at_end: Term) -> None:
        conditions[inside] = all_of(conditions[inside], at_end) if inside in conditions else at_end

    def chain_rule(part: Term) -> Term:
        match part.op, part.args:
            case "add", args:
                return total(*map(slope, args))
            case "mul", args:
                return total(*(times(*args[:i], slope(arg), *args[i + 1 :]) for i, arg in enumerate(args)))
            case "inv", (x,):
                require(~equal(x, 0), ~equal(x, 0))
                return -slope(x) * part * part
            case "pow", (Term(op="max" | "min") as x, n) if ZERO in x.args and is_natural(n) and n.value >= 2:
                return times(n, x ** number(n.value - 1), slope(total(*x.args)))  # the power smooths the kink
            case "pow", (x, n) if is_natural(n) and n is not ZERO:
                return times(n, x ** number(n.value - 1), slope(x))
            case "pow", (x, y):
                require(x > 0, (x > 0) | ((x >= 0) & (y > 0)))
                return part * (slope(y) * make("log", x) + y * slope(x) / x)
            case "exp", (x,):
                return part * slope(x)
            case "log", (x,):
                require(x > 0, x > 0)
                return slope(x) / x
            case "sin", (x,):
                return make("cos", x) * slope(x)
            case "cos", (x,):
                return -make("sin", x) * slope(x)
            case "abs", (x,):
                require(~equal(x, 0), TRUE)
                return part * slope(x) / x
            case "inner", (u, v):
                return inner(slope(u), v) + inner(u, slope(v))
            case "value", (f, u) if name not in f.free:
                return inner(grad(f, u), slope(u))
            case _, (_, x) if (phi := outer_function(part, name)) is not None:
                require(make("has_derivative", phi, x), make("has_derivative", phi, x))
                return make("derivative", phi, x) * slope(x)
        raise KernelError(f"{part.op} is not known to be differentiable")

    if name.op != "variable" or name.sort != REAL or term.sort not in (INT, REAL) or term.loose:
        raise KernelError("only a whole term that is a number has a derivative, and only in a real variable")
    result = normal(slope(normal(term)))
    return Derivative(result, all_of(*conditions), all_of(*conditions.values()))


def increasing(term: Term, name: Term, low: Term, high: Term, op: str) -> Theorem:
    """If low <= high and 0 <= the derivative between them, then the term at low <= the term at high. Likewise for <."""
    if op not in ("le", "lt") or name in low.free | high.free:
        raise KernelError(
            "a term increases weakly (le) or strictly (lt), between ends that do not mention its variable"
        )
    slope, smooth, closed = derivative(term, name)
    ends = [substitute(closed, {name: end}) for end in (low, high)]
    inside = bind("forall", name, implies((low < name) & (name < high), smooth & make(op, 0, slope)))
    rises = make(op, substitute(term, {name: low}), substitute(term, {name: high}))
    formula = normal(implies(all_of(make(op, low, high), *ends, inside), rises))
    return Theorem(frozenset(), formula, "increasing", (term, name, low, high, op))


def near(x: Term, formula: Callable[[Term], Term]) -> Term:
    """That the formula holds on some open interval around x."""
    return binder("exists", REAL, "r")(
        lambda r: (r > 0) & binder("forall", REAL, "s")(lambda s: implies(absolute(s - x) < r, formula(s)))
    )


def differentiated(term: Term, name: Term) -> Theorem:
    """Where the chain rule applies, it gives the derivative. Its conditions on signs then hold nearby too."""
    slope, smooth, _ = derivative(term, name)
    signs = all_of(*(x for x in (smooth.args if smooth.op == "and" else [smooth]) if x.op != "has_derivative"))
    found = bind("has_derivative", name, term, name) & equal(bind("derivative", name, term, name), slope)
    formula = implies(smooth, found & near(name, lambda s: substitute(signs, {name: s})))
    return Theorem(frozenset(), normal(formula), "differentiated", (term, name))


CALCULUS: dict[str, Callable[..., Theorem]] = {rule.__name__: rule for rule in (enclosure, increasing, differentiated)}
