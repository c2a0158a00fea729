"""Exact real numbers: rationals, and expressions over them whose signs are settled by balls or by algebra.

Equal expressions are one object, so a value that is computed twice equals itself however deep it is.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from flint import arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from . import balls
from .errors import KernelError

MAX_BITS = 8192  # a longer rational stays an expression
MAX_ROOT = 64
MAX_ALGEBRA = 300_000  # roughly products of machine words, in one attempt to prove a number zero
MAX_REWRITTEN = 80  # parts of an expression to which the laws of exp and log are applied
PRECISIONS = (128, 1024, 8192)

ZERO, ONE, HALF, TWO = fmpq(0), fmpq(1), fmpq(1, 2), fmpq(2)


class Undecided(KernelError):
    """Exact evaluation cannot tell."""


class OutOfDomain(KernelError):
    """An operation is certainly undefined at its arguments."""


class Expression:
    """An operation at arguments for which it is defined. Only this module makes one."""

    __slots__ = ("__weakref__", "args", "ball", "op", "precision", "serial")

    def __init__(self, op: str, args: tuple[Number, ...]) -> None:
        self.op, self.args, self.serial = op, args, next(_serial)
        self.ball, self.precision = balls.UNKNOWN, 0


Number: TypeAlias = fmpq | Expression

_serial = itertools.count()
_interned: WeakValueDictionary[tuple[Any, ...], Expression] = WeakValueDictionary()


def identity(x: Any) -> Any:
    """A key that is equal only for equal values, and is faster to hash than a rational."""
    return (x.p, x.q) if type(x) is fmpq else x


def _expression(op: str, *args: Number) -> Expression:
    key = (op, *map(identity, args))
    found = _interned.get(key)
    if found is None:
        found = _interned[key] = Expression(op, args)
    return found


def parts(roots: Iterable[Number], wanted: Callable[[Expression], bool] = lambda _: True) -> list[Expression]:
    """The expressions that can be reached through wanted ones, arguments first."""
    found: set[Expression] = set()
    pending = list(roots)
    while pending:
        x = pending.pop()
        if isinstance(x, Expression) and x not in found and wanted(x):
            found.add(x)
            pending += x.args
    return sorted(found, key=lambda x: x.serial)


def ball(x: Number, precision: int = PRECISIONS[0]) -> arb:
    if isinstance(x, Expression) and x.precision >= precision:
        return x.ball
    with balls.at_precision(precision):
        for part in parts([x], lambda part: part.precision < precision):
            arguments = (arg.ball if isinstance(arg, Expression) else arb(arg) for arg in part.args)
            part.ball, part.precision = balls.enclose(part.op, *arguments), precision
        return x.ball if isinstance(x, Expression) else arb(x)


def sign(x: Number) -> int:
    if isinstance(x, fmpq):
        return 1 if x > 0 else -1 if x < 0 else 0
    for precision in PRECISIONS:
        found = balls.sign(ball(x, precision))
        if found is not None:
            return found
        if precision == PRECISIONS[0] and _is_zero(x):
            return 0
        plain = _with_independent_parts(x) if precision == PRECISIONS[1] else x
        if _is(plain, 0) or (plain is not x and isinstance(plain, Expression) and _is_zero(plain)):
            return 0
    raise Undecided("the sign of a number cannot be settled")


def compare(x: Number, y: Number) -> int:
    """The sign of x - y."""
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return 1 if x > y else -1 if x < y else 0
    return 0 if x is y else sign(add(x, neg(y)))


def _is_zero(x: Expression) -> bool:
    """True only if `x` is certainly zero. Shallow attempts come first, and read what lies deeper as unknowns."""
    for size in (12, 60, 400):
        try:
            if _Algebra(x, size).proves_zero():
                return True
        except Undecided:
            break
    return False


def _with_independent_parts(x: Expression) -> Number:
    """The same number, with the laws of log, exp and the waves applied, since algebra does not know them."""
    budget, values = iter(range(MAX_REWRITTEN)), dict[Number, Number]()
    found = parts([x], lambda _: next(budget, None) is not None)
    for part in found if len(found) < MAX_REWRITTEN else ():
        if (same := _by_law(part)) is not None:
            values[part] = same
        elif part.op in ("add", "neg", "mul", "div", "pow") and any(arg in values for arg in part.args):
            values[part] = _expression(part.op, *(values.get(arg, arg) for arg in part.args))
    return values.get(x, x)


def _by_law(x: Expression) -> Number | None:
    match x.op, x.args:
        case "log", (fmpq() as ratio,):
            powers = [(p, side * n) for side, part in ((1, ratio.p), (-1, ratio.q)) for p, n in part.factor_smooth()]
            logs: list[Number] = [mul(fmpq(n), _expression("log", fmpq(p))) for p, n in powers]
            return reduce(add, logs) if logs else ZERO
        case "exp", (argument,):
            return _split_exp(argument)
        case "sinh" | "cosh" | "tanh", (argument,):
            up = _split_exp(argument)
            down = _expression("div", ONE, up)
            odd, even = add(up, neg(down)), add(up, down)
            return _expression("div", even if x.op == "cosh" else odd, even if x.op == "tanh" else TWO)
        case "cos", (angle,) if side := balls.sign(ball(x)):
            sine = _expression("sin", angle)
            return mul(fmpq(side), _expression("pow", add(ONE, neg(mul(sine, sine))), HALF))
    return None


def _split_exp(x: Number) -> Number:
    if isinstance(x, fmpq):
        return power(exp(ONE), x) if abs(x.p * x.q) <= MAX_ROOT else exp(x)
    if x.op == "neg":
        return _expression("div", ONE, _split_exp(x.args[0]))
    return mul(*map(_split_exp, x.args)) if x.op == "add" else exp(x)


class _Algebra:
    """The newest parts of an expression, as quotients of polynomials in its roots and its other parts."""

    def __init__(self, x: Expression, size: int) -> None:
        self.x, opened, seen, newest = x, set[Expression](), {x}, [(0, x)]
        while newest and len(opened) < size:
            _, part = heapq.heappop(newest)
            if part.op in ("add", "neg", "mul", "div") or self._exponent(part) != 0:
                opened.add(part)
                for arg in {arg for arg in part.args if isinstance(arg, Expression)} - seen:
                    seen.add(arg)
                    heapq.heappush(newest, (-arg.serial, arg))
        in_order = sorted(seen, key=lambda part: part.serial)
        self.atoms = [part for part in in_order if part not in opened or self._exponent(part).q > 1]
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.atoms) or 1), "lex")
        self.one, self.budget = self.ring.constant(1), MAX_ALGEBRA
        self.quotients = {atom: (self.ring.gen(i), self.one) for i, atom in enumerate(self.atoms)}
        self.roots = [i for i, atom in enumerate(self.atoms) if atom in opened]
        self.relations = [  # each has the value zero
            self.ring.gen(i) ** int(self._exponent(self.atoms[i]).q) - radicand
            for i in self.roots
            if isinstance(radicand := self.atoms[i].args[0], fmpq)
        ]
        for part in in_order:
            if part not in self.quotients:
                self.quotients[part] = self._expand(part)

    @staticmethod
    def _exponent(x: Expression) -> fmpq:
        """The exponent of a small whole power or root, else 0."""
        y = x.args[1] if x.op == "pow" else None
        return y if isinstance(y, fmpq) and abs(y.p * y.q) <= MAX_ROOT and 1 in (y.p, y.q) else ZERO

    def _quotient(self, x: Number) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """Top and bottom. The bottom's value is never zero."""
        return self.quotients[x] if isinstance(x, Expression) else (self.one * x, self.one)

    def _spend(self, products: int, *factors: fmpq_mpoly) -> None:
        self.budget -= products * (1 + sum(p.leading_coefficient().height_bits() for p in factors) // 64)
        if self.budget < 0:
            raise Undecided("an expression is too large to expand")

    def _times(self, *factors: fmpq_mpoly) -> fmpq_mpoly:
        result = self.one
        for factor in factors:
            self._spend(len(result) * len(factor), result, factor)
            result = result * factor
        return result

    def _expand(self, x: Expression) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        (a, b), (c, d) = self._quotient(x.args[0]), self._quotient(x.args[-1])
        if x.op == "neg":
            return -a, b
        if x.op == "add":
            top, bottom = self._times(a, d) + self._times(c, b), self._times(b, d)
        elif x.op == "pow":
            n = int(self._exponent(x).p)
            top, bottom = (self._times(*[side] * abs(n)) for side in ((a, b) if n > 0 else (b, a)))
        else:
            top, bottom = self._times(a, c if x.op == "mul" else d), self._times(b, d if x.op == "mul" else c)
        self._spend(len(top) * len(bottom), top, bottom)
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return self._reduced(top / common), self._reduced(bottom / common)

    def _reduced(self, p: fmpq_mpoly) -> fmpq_mpoly:
        for relation in self.relations:
            p = p % relation
        return p

    def _is_nonzero(self, p: fmpq_mpoly) -> bool:
        self._spend(10 * len(p) * len(self.atoms))
        values, total = [ball(atom) for atom in self.atoms], arb(0)
        with balls.at_precision(PRECISIONS[0]):
            for powers, coefficient in p.terms():
                factors = (balls.enclose("pow", x, arb(n)) for x, n in zip(values, powers, strict=False) if n)
                total += balls.enclose("mul", arb(coefficient), *factors)
        return bool(balls.sign(total))

    def proves_zero(self) -> bool:
        return self._vanishes(self.quotients[self.x][0])

    def _vanishes(self, p: fmpq_mpoly) -> bool:
        """Eliminates the newest root r, where r**degree = top/bottom."""
        degrees = p.degrees()
        i = max((i for i in self.roots if degrees[i] > 0), default=None)
        if i is None or self._is_nonzero(p):
            return p.is_zero()
        root, degree = self.ring.gen(i), int(self._exponent(self.atoms[i]).q)
        top, bottom = self._quotient(self.atoms[i].args[0])
        reduced, most = [self.one * 0] * degree, int(degrees[i]) // degree
        for n in range(int(degrees[i]) + 1):
            p, coefficient = divmod(p, root)
            reduced[n % degree] += self._times(coefficient, *[top] * (n // degree), *[bottom] * (most - n // degree))
        if degree == 2 and not reduced[1].is_zero() and self._is_nonzero(reduced[0] - reduced[1] * root):
            a, b = reduced  # a + b*r is zero if its product with the nonzero a - b*r is
            return self._vanishes(self._times(a, a, bottom) - self._times(b, b, top))
        return all(map(self._vanishes, reduced))


def _is(x: Number, value: int) -> bool:
    return isinstance(x, fmpq) and x == value


def _made_by(op: str, x: Number) -> tuple[Number, ...]:
    return x.args if isinstance(x, Expression) and x.op == op else ()


def _short(value: fmpq, op: str, *args: Number) -> Number:
    return value if value.height_bits() <= MAX_BITS else _expression(op, *args)


def neg(x: Number) -> Number:
    return -x if isinstance(x, fmpq) else x.args[0] if x.op == "neg" else _expression("neg", x)


def add(x: Number, y: Number) -> Number:
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return _short(x + y, "add", x, y)
    if any(part is x for part in _made_by("neg", y)) or any(part is y for part in _made_by("neg", x)):
        return ZERO
    return y if _is(x, 0) else x if _is(y, 0) else _expression("add", x, y)


def mul(x: Number, y: Number) -> Number:
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return _short(x * y, "mul", x, y)
    if _is(x, 0) or _is(y, 0):
        return ZERO
    if _is(x, -1) or _is(y, -1):
        return neg(y if _is(x, -1) else x)
    return y if _is(x, 1) else x if _is(y, 1) else power(x, TWO) if x is y else _expression("mul", x, y)


def div(x: Number, y: Number) -> Number:
    if sign(y) == 0:
        raise OutOfDomain
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return _short(x / y, "div", x, y)
    return x if _is(x, 0) or _is(y, 1) else ONE if x is y else _expression("div", x, y)


def _root(x: Number, degree: int) -> Number:
    """Of a positive number."""
    if isinstance(x, fmpq) and (guess := fmpq(x.p.root(degree), x.q.root(degree))) ** degree == x:
        return guess
    return _expression("pow", x, fmpq(1, degree))


def power(x: Number, y: Number) -> Number:
    if isinstance(y, fmpq) and y.q == 1 and (y >= 0 or sign(x)):
        if y == 0 or y == 1:
            return x if y == 1 else ONE
        if isinstance(x, fmpq):
            is_short = abs(y.p) * x.height_bits() <= MAX_BITS
            return x ** int(y.p) if is_short else x if x == 0 or x == 1 else _expression("pow", x, y)
        if x.op == "neg" and y.p % 2 == 0:
            return power(x.args[0], y)
        if x.op == "pow" and isinstance(inner := x.args[1], fmpq) and inner.q > 1 and (inner * y).q == 1:
            return power(x.args[0], inner * y)
        return _expression("pow", x, y)
    if sign(x) > 0:
        if isinstance(y, fmpq) and y.q <= MAX_ROOT:
            return power(_root(x, int(y.q)), fmpq(y.p))
        return ONE if _is(x, 1) else _expression("pow", x, y)
    if sign(x) == 0 and sign(y) >= 0:
        return ZERO if sign(y) else ONE
    if sign(x) < 0 and compare(whole := floor(y), y) == 0:
        return power(x, whole)
    raise OutOfDomain


def floor(x: Number) -> fmpq:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    for precision in PRECISIONS:
        around = ball(x, precision)
        if around.is_finite() and around.rad() < 0.25 and abs(around) < arb(2) ** MAX_BITS:
            nearest = ZERO if abs(around) < 0.5 else fmpq((balls.rational(around) + HALF).floor())
            return nearest if compare(x, nearest) >= 0 else nearest - 1
    raise Undecided("a floor cannot be settled")


def log(x: Number) -> Number:
    if sign(x) <= 0:
        raise OutOfDomain
    if isinstance(x, fmpq):
        # Through a common base, log(8)/log(2) is exactly 3.
        for n in range(min(x.height_bits(), MAX_ROOT), 1, -1) if x.p.is_perfect_power() else ():
            if isinstance(base := _root(x, n), fmpq):
                return mul(fmpq(n), log(base))
        return ZERO if x == 1 else neg(log(1 / x)) if x < 1 else _expression("log", x)
    return x.args[0] if x.op == "exp" else _expression("log", x)


def exp(x: Number) -> Number:
    return ONE if _is(x, 0) else _made_by("log", x)[0] if _made_by("log", x) else _expression("exp", x)


def wave(op: str, x: Number) -> Number:
    """Sine or cosine, by radicals at the multiples of pi/6 and pi/4."""
    value = _expression(op, x)
    with balls.at_precision(PRECISIONS[0]):
        if not (4 * ball(value) * ball(value)).contains_integer():
            return value
    twelfths = div(mul(fmpq(12), x), pi())
    nearest = floor(add(twelfths, HALF))
    gap, turn = add(twelfths, -nearest), int(nearest.p + 6 * (op == "cos")) % 24
    square = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}.get(min(turn % 12, -turn % 12))  # of twice the sine
    if square is None or not (_is_zero(gap) if isinstance(gap, Expression) else gap == 0):
        return value
    return div(power(fmpq(square), HALF), TWO if turn < 12 else -TWO)


def pi() -> Number:
    return _expression("pi")


def hyperbolic(op: str, x: Number) -> Number:
    """`sinh`, `cosh` or `tanh`."""
    return (ONE if op == "cosh" else ZERO) if _is(x, 0) else _expression(op, x)


_OPERATIONS: dict[str, Callable[..., Number]] = {}
OPERATIONS: set[str] = set()


def declare(op: str, operation: Callable[..., Number]) -> None:
    _OPERATIONS[op] = operation
    OPERATIONS.add(op)


def compute(op: str, *args: Number) -> Number:
    """One operation on one or two numbers. Raises `OutOfDomain` or `Undecided`."""
    return _OPERATIONS[op](*args)


def unevaluated(op: str, x: Number, y: Number) -> Expression:
    """A sum or a product that is left as it stands, because its value would be long to write."""
    if op not in ("add", "mul"):
        raise KernelError(f"{op} must be evaluated")
    return _expression(op, x, y)
