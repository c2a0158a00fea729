"""From a sample in floats to an exact point, with equations solved and limits respected exactly."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from flint import fmpq

from ..kernel import exact
from ..kernel.exact import Number
from .graph import ExactValues
from .plan import Plan
from .program import Floats
from .solving import Limits
from .surds import tidy, times

ON_LIMIT = 1e-10  # relative distance
MAX_WRITTEN_BITS = 80  # a longer fraction is left as its formula, so that a recurrence prints step by step


def _fmpq(x: Fraction) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def rational(x: float) -> fmpq:
    """The fraction or the decimal that a float stands for."""
    if x.is_integer() and abs(x) < 1e15:
        return fmpq(int(x))
    decimal = Fraction(f"{x:.15g}")
    if decimal.denominator > 10**6 and abs((fraction := decimal.limit_denominator(2000)) - x) < 1e-14 * abs(x):
        return _fmpq(fraction)
    return _fmpq(decimal)


def recognised(x: float, tolerance: float) -> Number:
    """A simple number near `x`: a fraction, or one times pi, or its square root, exponential or logarithm."""
    if abs(x) <= tolerance or not abs(x) < 1e9:
        return exact.ZERO if abs(x) < 1 else rational(x)
    readings = {"": x, "sqrt": x * x, "pi": x / math.pi, "exp": math.log(abs(x)), "log": math.exp(min(abs(x), 50))}
    for denominator, (op, inside) in product((2, 6, 24, 200), readings.items()):
        near = Fraction(inside).limit_denominator(denominator)
        is_modest = not op or abs(inside) * denominator < 1000
        if near and is_modest and abs(near - inside) <= tolerance * min(abs(inside), 2):
            if op in ("", "pi"):
                return times(_fmpq(near), exact.compute("pi") if op else exact.ONE)
            size = exact.compute(op, _fmpq(near))
            return size if x > 0 else exact.compute("neg", size)
    return rational(float(f"{x:.{max(3, -round(math.log10(tolerance)))}g}"))


def approximately(x: Number) -> float:
    return float(exact.ball(x))


def _inward(limit: Number, side: int, digits: int) -> Number:
    """A short decimal on the given side of a limit, unless the limit is short itself."""
    near = approximately(limit)
    if not digits or (isinstance(limit, fmpq) and limit.height_bits() <= 40) or not 0 < abs(near) < math.inf:
        return limit
    unit = fmpq(10) ** (math.floor(math.log10(abs(near))) + 1 - digits)
    steps = exact.compute("floor" if side < 0 else "ceiling", exact.compute("div", limit, unit))
    return exact.compute("mul", steps, unit)


def _root(limits: Limits, wanted: Number, values: ExactValues, is_compact: bool) -> Number:
    roots = [root for root in map(values.of, limits.roots) if root is not None]
    if len(roots) != 1:
        return min(roots, key=lambda root: abs(approximately(root) - approximately(wanted)), default=wanted)
    formula, is_long = limits.roots[0], isinstance(roots[0], fmpq) and roots[0].height_bits() > MAX_WRITTEN_BITS
    if is_compact and is_long and formula.op in ("add", "mul") and len(limits.roots) == 1:
        return exact.unevaluated(formula.op, *(values[arg] or exact.ZERO for arg in formula.args))
    return roots[0]


def _settle(limits: Limits, wanted: Number, held: Sequence[bool], values: ExactValues, digits: int) -> Number:
    sides = [(1, is_open) for _, is_open in limits.lows] + [(-1, is_open) for _, is_open in limits.highs]
    sides += [(-1, True), (1, True)] * len(limits.holes)
    edges = [(values.of(node), *side) for node, side in zip(limits.nodes, sides, strict=True)]
    for (limit, side, _), is_held in zip(edges, held, strict=True):
        if is_held and limit is not None:
            wanted = _inward(limit, side, digits)
            break
    for limit, side, is_open in edges:
        if limit is not None and not is_open and exact.compare(wanted, limit) == -side:
            wanted = _inward(limit, side, digits)
    return wanted


def held_limits(limits: Limits, value: float, edges: Floats) -> list[bool]:
    """Which limits a value sits on."""
    is_open = [is_open for _, is_open in limits.lows + limits.highs] + [False] * 2 * len(limits.holes)
    return [not strict and bool(abs(value - x) <= ON_LIMIT * abs(x)) for strict, x in zip(is_open, edges, strict=False)]


def exact_values(plan: Plan, wanted: Sequence[Number], held: Sequence[Sequence[bool]], digits: int = 0) -> ExactValues:
    """As near to those wanted as the limits allow. With `digits`, a long limit gives way to a decimal."""
    values = ExactValues()
    is_compact = digits > 0 and not plan.instance.rows  # the kernel checks a table best in plain fractions
    for unknown, limits, value, on_limits in zip(plan.order, plan.limits, wanted, held, strict=True):
        if limits.roots:
            values[unknown] = tidy(_root(limits, value, values, is_compact))
        elif unknown.value.is_integer:
            values[unknown] = exact.compute("floor", exact.compute("add", value, exact.HALF))
        else:
            values[unknown] = tidy(_settle(limits, value, on_limits, values, digits))
    return values
