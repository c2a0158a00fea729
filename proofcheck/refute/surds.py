"""Numbers of the form a + b*sqrt(r), written that way however they were computed."""

import operator

from flint import fmpq, fmpq_poly

from ..kernel import exact
from ..kernel.exact import HALF, Expression, Number

_MAX_PARTS = 300


def times(multiple: fmpq, x: Number) -> Number:
    """The product as a person would write it, such as -3*pi/4."""
    size = exact.compute("div", exact.compute("mul", fmpq(abs(multiple.p)), x), fmpq(multiple.q))
    return size if multiple > 0 else exact.compute("neg", size)


def _surd(rational: fmpq, multiple: fmpq, radicand: fmpq) -> Number:
    for factor in (2, 2, 2, 3, 3, 5, 7):
        if (radicand / factor**2).q == 1:
            multiple, radicand = multiple * factor, radicand / factor**2
    return exact.compute("add", rational, times(multiple, exact.compute("sqrt", radicand)))


def tidy(x: Number) -> Number:
    """The same number. It is unchanged unless it is built from one square root of a rational."""
    budget = iter(range(_MAX_PARTS))
    parts = exact.parts([x], lambda _: next(budget, None) is not None)
    roots = [part for part in parts if not _is_arithmetic(part)]
    if len(parts) in (1, _MAX_PARTS) or len(roots) != 1 or roots[0].op != "pow":
        return x
    radicand, exponent = roots[0].args
    if not isinstance(radicand, fmpq) or exponent != HALF:
        return x
    modulus, forms = fmpq_poly([-radicand, 0, 1]), {roots[0]: fmpq_poly([0, 1])}

    def inverse(p: fmpq_poly) -> fmpq_poly:
        return fmpq_poly([p[0], -p[1]]) / (p[0] * p[0] - p[1] * p[1] * radicand)

    for part in (part for part in parts if part not in forms):
        args = [forms[arg] if isinstance(arg, Expression) else fmpq_poly([arg]) for arg in part.args]
        if part.op == "pow":
            power = int(args[1][0].p)
            form = (args[0] if power > 0 else inverse(args[0])) ** abs(power)
        elif part.op == "div":
            form = args[0] * inverse(args[1])
        else:
            form = getattr(operator, part.op)(*args)
        forms[part] = form % modulus
    return exact.compute("add", forms[parts[-1]][0], times(forms[parts[-1]][1], roots[0]))


def _is_arithmetic(x: Expression) -> bool:
    if x.op == "pow":
        return isinstance(x.args[1], fmpq) and x.args[1].q == 1 and abs(x.args[1]) <= 64
    return x.op in ("add", "neg", "mul", "div")


def _cardano(cubic: fmpq_poly, middle: fmpq) -> list[Number]:
    """The real root of an irreducible cubic whose roots have this mean, if it has only one."""
    centred = cubic(fmpq_poly([middle, 1])) / cubic[3]
    half, third = -centred[0] / 2, centred[1] / 3
    if (square := half**2 + third**3) <= 0:
        return []
    size = exact.compute("pow", exact.compute("add", abs(half), exact.compute("sqrt", square)), fmpq(1, 3))
    first = size if half > 0 else exact.compute("neg", size)
    return [exact.compute("add", exact.compute("add", middle, first), exact.compute("div", -third, first))]


def radical_roots(p: fmpq_poly) -> list[Number]:
    """Candidates that hold each real root of a factor that is linear or quadratic in a power of the variable,
    or cubic with one real root.
    """
    found: list[Number] = []
    for factor, _ in p.factor()[1]:
        q, power = factor.deflation()
        middle = -q[q.degree() - 1] / q[q.degree()] / q.degree()
        if q.degree() == 2 and (square := middle * middle - q[0] / q[2]) > 0:
            powers = [_surd(middle, fmpq(side, square.q), square * square.q**2) for side in (1, -1)]
        elif q.degree() == 3:
            powers = _cardano(q, middle)
        else:
            powers = [middle] if q.degree() == 1 else []
        for value in powers:
            size = exact.compute("pow", exact.compute("abs", value), fmpq(1, power))
            found += [size, exact.compute("neg", size)]
    return found
