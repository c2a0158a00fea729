"""A formula holds on a box, by ball arithmetic on each part of a recorded bisection.

Any numeric terms may be the box's coordinates. They are treated as independent, which only enlarges the set checked.
"""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from flint import arb, arb_series, fmpq

from .balls import OPERATIONS, UNKNOWN, at_precision, between, enclose, rational, sign
from .errors import KernelError
from .normal import normal
from .rules import Theorem
from .sorts import BOOL, INT, REAL
from .terms import TRUE, Term, all_of, implies

MAX_PRECISION = 20_000  # bits
MAX_ORDER = 9
MAX_MULTIPLIED = 64  # a larger power of a series goes through exp and log
LEAF = -1

Box = Mapping[Term, tuple[fmpq, fmpq]]
Values = dict[Term, arb]  # of the coordinates, and of every term evaluated from them so far


def ball(term: Term, values: Values) -> arb:
    """A ball that holds the term's value whenever the coordinates lie in theirs."""
    found = values.get(term)
    if found is None:
        if term.op in OPERATIONS:
            found = enclose(term.op, *[ball(arg, values) for arg in term.args])
        else:
            found = arb(term.value) if term.op == "number" else UNKNOWN
        values[term] = found
    return found


class NotSmooth(Exception):
    """An operation may have a kink, a jump or a pole on the box."""


def _compose(op: str, arguments: list[arb | arb_series], length: int) -> arb_series:
    """The power series of an operation on power series. An argument that does not vary is a ball."""
    series = [x if isinstance(x, arb_series) else arb_series([x], prec=length) for x in arguments]
    x, y = series[0], series[-1]
    match op:
        case "add" | "mul":
            return reduce(operator.add if op == "add" else operator.mul, series)
        case "exp":
            return x.exp()
        case "sin" | "cos":
            return x.sin() if op == "sin" else x.cos()
        case "log" if x[0] > 0:
            return x.log()
        case "inv" if sign(x[0]):
            return x.inv()
        case "pow" if isinstance(n := arguments[1], arb) and n.is_integer() and 1 <= n <= MAX_MULTIPLIED:
            return reduce(operator.mul, [x] * int(rational(n).p))
        case "pow" if x[0] > 0:
            return (y * x.log()).exp()
        case "abs" if sign(x[0]):
            return x if x[0] > 0 else -x
        case "min" | "max" if gap := sign(x[0] - y[0]):
            return x if (gap > 0) == (op == "max") else y
    raise NotSmooth


def coefficients(term: Term, values: Values, moving: Term, length: int) -> list[arb]:
    """The first Taylor coefficients of `term` in one coordinate, at every point of the coordinates' balls."""
    done: dict[Term, arb | arb_series] = {**values, moving: arb_series([values[moving], 1], prec=length)}

    def visit(part: Term) -> arb | arb_series:
        if part not in done:
            arguments = [visit(arg) for arg in part.args] if part.op in OPERATIONS else []
            fixed = [argument for argument in arguments if isinstance(argument, arb)]
            if len(fixed) < len(arguments):
                done[part] = _compose(part.op, arguments, length)
            else:
                done[part] = enclose(part.op, *fixed) if arguments else ball(part, {})
        found = done[part]
        if not all(c.is_finite() for c in ([found] if isinstance(found, arb) else found.coeffs())):
            raise NotSmooth
        return found

    result = visit(term)
    if isinstance(result, arb):
        return [result, *[arb(0)] * (length - 1)]
    if result.prec < length:  # FLINT cuts series at a global limit
        raise NotSmooth
    return [result[k] for k in range(length)]


def balls_of(box: Box) -> Values:
    return {coordinate: between(low, high) for coordinate, (low, high) in box.items()}


def taylor(term: Term, box: Box, order: int) -> arb:
    """An enclosure that moves one coordinate after another to its midpoint, by Taylor's theorem with remainder."""
    values, change = balls_of(box), arb(0)
    for coordinate, (low, high) in box.items():
        try:
            remainder = coefficients(term, values, coordinate, order + 1)[order]
            values[coordinate] = arb((low + high) / 2)
            leading = coefficients(term, values, coordinate, order)[1:] if order > 1 else []
        except NotSmooth:
            return UNKNOWN
        step = between((low - high) / 2, (high - low) / 2)
        for k, coefficient in enumerate([*leading, remainder], start=1):
            change += coefficient * enclose("pow", step, arb(k))
    return enclose("add", ball(term, values), change)


def certain(formula: Term, box: Box, order: int = 0, values: Values | None = None) -> bool:
    """Whether a normal formula evidently holds on all of the box. Order 0 is plain ball arithmetic."""
    values = balls_of(box) if values is None else values
    match formula.op, formula.args:
        case "and" | "or", parts:
            return (all if formula.op == "and" else any)(certain(part, box, order, values) for part in parts)
        case "le" | "lt", (_, term):
            accepted = (1,) if formula.op == "lt" else (0, 1)
        case "not", (equation,) if equation.op == "eq" and equation.args[0].sort in (INT, REAL):
            term, accepted = equation.args[0], (-1, 1)
        case "eq", (term, _) if term.sort in (INT, REAL):
            accepted = (0,)
        case _:
            return formula is TRUE
    plain = ball(term, values)
    if formula.op == "le" and plain.is_finite() and plain >= 0:
        return True
    return sign(taylor(term, box, order) if order and sign(plain) is None else plain) in accepted


def halves(box: Box, coordinate: Term) -> tuple[Box, Box]:
    low, high = box[coordinate]
    return {**box, coordinate: (low, (low + high) / 2)}, {**box, coordinate: ((low + high) / 2, high)}


def _leaves(box: Box, cuts: Sequence[int]) -> Iterator[Box]:
    """Depth first, lower half first: each entry is the position of the coordinate to halve, or `LEAF`."""
    pending, coordinates = [box], list(box)
    for cut in cuts:
        if not pending or not LEAF <= cut < len(coordinates):
            raise KernelError("malformed bisection")
        if cut == LEAF:
            yield pending.pop()
        else:
            pending += reversed(halves(pending.pop(), coordinates[cut]))
    if pending:
        raise KernelError("the bisection does not cover the box")


def enclosure(
    formula: Term, sides: Sequence[tuple[Term, Term, Term]], cuts: Sequence[int], order: int, precision: int
) -> Theorem:
    """The formula holds if, for each side (coordinate, low, high), the coordinate lies between those two numbers."""
    if not (0 <= order <= MAX_ORDER and 30 <= precision <= MAX_PRECISION):
        raise KernelError("the order or the precision of an enclosure is out of range")
    if not all(low.op == high.op == "number" and low.value <= high.value for _, low, high in sides):
        raise KernelError("a side of a box must run from a number to one that is no smaller")
    inside = all_of(*((low <= coordinate) & (coordinate <= high) for coordinate, low, high in sides))
    if formula.sort != BOOL or formula.loose or inside.loose:
        raise KernelError("expected a whole formula")
    box = {coordinate: (low.value, high.value) for coordinate, low, high in sides}
    with at_precision(precision):
        if not all(certain(normal(formula), leaf, order) for leaf in _leaves(box, cuts)):
            raise KernelError("ball arithmetic does not show the formula on every part of the box")
    return Theorem(frozenset(), normal(implies(inside, formula)), "enclosure", (formula, sides, cuts, order, precision))
