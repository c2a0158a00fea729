"""Sympy statements evaluated by mpmath at a point, without the kernel or the translation to its terms.

A point maps names to numbers, mpmath matrices, or dictionaries for sequences. Its entry "oo" ends endless ranges.
"""

import math

import mpmath
import sympy

DIGITS = 60  # to which the two sides of a relation must agree to count as equal

OPERATIONS = {
    "Add": lambda first, *rest: sum(rest, first),
    "Mul": lambda *factors: math.prod(factors),
    "Pow": mpmath.power,
    "Abs": abs,
    "log": mpmath.log,
    "inner": mpmath.fdot,
    "norm": mpmath.norm,
    "index": lambda sequence, index: sequence[int(index)],
    "and": lambda *parts: all(parts),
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
        return mpmath.fsum(over_range(args[0], *args[1], point))
    if kind == "forall":
        return all(over_range(args[1][0], args[0][0], *args[2:], point))
    if kind == "definition" and not args[0]:
        return value(args[1][0], point)
    return OPERATIONS[kind](*(value(arg, point) for arg in args))


def over_range(body, index, low, high, point):
    last = point["oo"] if high == sympy.oo else int(value(high, point))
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
