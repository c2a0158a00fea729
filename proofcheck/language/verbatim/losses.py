"""Whether sympy's evaluation of an expression in its own symbols could mean something else than what was typed."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

import sympy
from sympy.core.relational import Relational

from .building import Builder, Expression, InOrder, parts

# On an irrational constant, sympy decides these in floating point.
_DECIDING = (sympy.floor, sympy.ceiling, sympy.Max, sympy.Min, sympy.Abs, sympy.sign, sympy.Mod)
_BINDERS = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Derivative)


def _nonzero(value: Expression) -> Iterator[object]:
    for factor in sympy.Mul.make_args(value):
        if factor.is_Mul or (factor.is_Pow and factor.exp.is_Rational):
            yield from _nonzero(factor.base if factor.is_Pow else factor)
        elif not _is_evidently(factor, "nonzero"):
            yield "nonzero", factor


def _is_evidently(value: Expression, fact: str) -> bool:
    """By the signs of its symbols. Sympy's knowledge of a reversed range is not ours."""
    return not value.has(sympy.Sum, sympy.Product) and bool(getattr(value, f"is_{fact}"))


def _own_risks(part: Expression) -> Iterator[object]:
    if part.is_Pow and not part.exp.is_Rational:
        if not _is_evidently(part.base, "positive"):
            yield "power", part.base, part.exp
    elif part.is_Pow:
        if part.exp.p < 0:
            yield from _nonzero(part.base)
        if part.exp.q > 1 and not _is_evidently(part.base, "nonnegative"):
            yield "nonnegative", part.base
    elif isinstance(part, sympy.log) and not _is_evidently(part.args[0], "positive"):
        yield "positive", part.args[0]
    elif isinstance(part, sympy.factorial | sympy.binomial) and not _is_evidently(part.args[0], "nonnegative"):
        yield "nonnegative", part.args[0]
    elif isinstance(part, sympy.Mod):
        yield from _nonzero(part.args[1])
    if isinstance(part, _DECIDING) and any(arg.is_number and not arg.is_Number for arg in part.args):
        yield type(part), frozenset(part.args)
    if part is sympy.zoo or part is sympy.nan:
        yield part


def risks(expression: Expression) -> set[object]:
    """What it needs in order to be defined, and what else in it sympy and the kernel may not agree on."""
    found: set[object] = set()
    pending, seen = [expression], set()
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        is_guarding = isinstance(part, sympy.Piecewise | sympy.Implies | sympy.ITE | InOrder)
        if isinstance(part, _BINDERS) or (is_guarding and any(map(risks, part.args))):
            found.add(part)  # as a whole, since it decides where its parts are evaluated
        elif not is_guarding:
            found.update(_own_risks(part))
            pending += [arg for arg in part.args if isinstance(arg, sympy.Basic)]
    return found


def _exact(value: Expression) -> Expression:
    """With each float as the decimal that it prints as."""
    floats = {part for part in parts(value) if part.is_Float and abs(part) < 1e300}
    return value.xreplace({x: sympy.Rational(*Decimal(repr(float(x))).as_integer_ratio()) for x in floats})


def evaluated_if_harmless(cls: Any, args: Sequence[Expression], build: Builder, evaluate: Callable[..., Any]) -> Any:
    """`evaluate` is sympy's own constructor."""
    typed = build(cls, args)
    if isinstance(typed, Relational) and not all(arg.is_Number for arg in args):
        return typed
    if isinstance(typed, _DECIDING) and any(arg.is_number and not arg.is_Number for arg in args):
        return typed
    try:
        value = evaluate(cls, *args)
    except (TypeError, ValueError):  # as from Max(log(0), 1), which is for the kernel to call undefined
        if risks(typed):
            return typed
        raise
    if risks(value) != risks(typed):
        return typed
    if any(part.is_Float for part in parts(*args)) and _exact(value) != evaluate(cls, *map(_exact, args)):
        return typed
    return value
