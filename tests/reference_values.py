"""Sympy statements evaluated by mpmath at a point, without the kernel or the translation to its terms.

A point maps names to numbers, mpmath matrices, or dictionaries for sequences. Its entry "oo" ends endless ranges,
unless there is one such as "last n" for that index. The entries for random variables come from `exact_paths`.
"""

import math

import mpmath
import sympy

DIGITS = 60  # to which the two sides of a relation must agree to count as equal
SOME_REALS = [mpmath.mpf(y) for y in (-3, -(2**-7), 0, 2**-7, 2)]  # stand for all of them


def cell(indexed, index):
    return indexed[int(index) - 1] if isinstance(indexed, mpmath.matrix) else indexed[int(index)]


OPERATIONS = {
    "Add": lambda first, *rest: sum(rest, first),
    "Mul": lambda *factors: math.prod(factors),
    "Pow": mpmath.power,
    "Abs": abs,
    "log": mpmath.log,
    "inner": mpmath.fdot,
    "norm": mpmath.norm,
    "index": cell,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "implies": lambda premise, conclusion: conclusion or not premise,
    "BooleanTrue": lambda: True,
    "almost_surely": lambda holds_here: holds_here,  # the caller tries every path
    "indicator": int,
    "exp": mpmath.exp,
    "Exp1": lambda: mpmath.exp(1),
    "floor": mpmath.floor,
    "Min": min,
    "Max": max,
    "history": int,  # a sigma-algebra is the number of draws that it knows
    "value": lambda f, x: f.value(x),
    "grad": lambda f, x: f.gradient(x),
    "convex": lambda f: min(f.curvatures) >= 0,
    "smooth": lambda f, L: max(map(abs, f.curvatures)) <= L,
    "minimizer": lambda f, x: mpmath.norm(f.gradient(x)) == 0,
}


def value(expression, point):
    kind, args = type(expression).__name__, expression.args
    if isinstance(expression, sympy.Rational):
        return mpmath.mpf(expression.p) / expression.q
    if isinstance(expression, sympy.Symbol):
        return point[expression.name]
    if isinstance(expression, sympy.Rel):
        return compare(value(args[0], point), expression.rel_op, value(args[1], point))
    if kind == "Sum":
        return sum(over_range(args[0], *args[1], point))
    if kind == "forall" and len(args) == 2:
        return all(value(args[1][0], point | {args[0][0].name: y}) for y in SOME_REALS)
    if kind == "forall":
        return all(over_range(args[1][0], args[0][0], *args[2:], point))
    if kind == "definition":
        names = {name.name: value(argument, point) for name, argument in zip(args[0], args[3:], strict=True)}
        return value(args[1][0], point | names)
    if kind == "piecewise":
        return next(value(case, point) for case, test in zip(args[::2], args[1::2], strict=True) if value(test, point))
    if kind == "dimension":
        return point["dimension"]
    if kind == "uniform":
        return cell(point["uniform"], value(args[0], point))
    if kind in ("E", "P", "measurable", "independent"):
        return getattr(point["space"], kind)(point, *args)
    return OPERATIONS[kind](*(value(arg, point) for arg in args))


def over_range(body, index, low, high, point):
    last = point.get(f"last {index}", point["oo"]) if high == sympy.oo else int(value(high, point))
    return (value(body, point | {index.name: at}) for at in range(int(value(low, point)), last + 1))


def compare(left, sign, right):
    if sign in ("<", ">"):
        return left < right if sign == "<" else left > right
    if mpmath.norm(left - right) <= mpmath.mpf(10) ** -DIGITS * max(mpmath.norm(left), mpmath.norm(right), 1e-20):
        return sign != "!="
    return sign == "!=" or (sign == "<=" and left < right) or (sign == ">=" and left > right)


def holds(statement, point):
    return value(statement, point) is True


def meets_givens(claim, point):
    return all(holds(given, point) for given in claim.given)
