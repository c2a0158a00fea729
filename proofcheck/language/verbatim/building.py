"""Sympy's own classes, built without evaluation."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import sympy
from sympy.core.function import Application, DefinedFunction
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic import boolalg

Expression: TypeAlias = Any  # a sympy object, or a Python number
Builder = Callable[[Any, Sequence[Expression]], Expression]


class Ours:
    """Marks the symbols and operations of proofcheck's vocabulary."""

    __slots__ = ()


class InOrder:
    """Marks an `And` or `Or` whose arguments are as they were typed, so that the left can guard the right."""

    __slots__ = ()


def parts(*expressions: Expression, within_ours: bool = True) -> Iterator[Expression]:
    """Each distinct object in the expressions, outermost first."""
    pending, seen = [x for x in expressions if isinstance(x, sympy.Basic)], set()
    while pending:
        if id(part := pending.pop()) not in seen:
            seen.add(id(part))
            yield part
            if within_ours or not isinstance(part, Ours):
                pending += [arg for arg in part._args if isinstance(arg, sympy.Basic)]


def has_ours(*expressions: Expression) -> bool:
    return any(isinstance(part, Ours) for part in parts(*expressions))


def _unevaluated(cls: Any, args: Sequence[Expression]) -> Expression:
    return cls(*args, evaluate=False)


def _associative(cls: Any, args: Sequence[Expression]) -> Expression:
    """Python reads a + b + c as (a + b) + c, and a long sum would be nested too deeply."""
    return cls._from_args((*args[0].args, *args[1:]) if args and type(args[0]) is cls else tuple(args))


def _function(cls: Any, args: Sequence[Expression]) -> Expression:
    if cls is sympy.log and len(args) == 2:
        value, base = (_unevaluated(cls, [arg]) for arg in args)
        return _associative(sympy.Mul, [value, _unevaluated(sympy.Pow, [base, sympy.S.NegativeOne])])
    return _unevaluated(cls, args)


def _connective(cls: Any, args: Sequence[Expression]) -> Expression:
    built = sympy.Basic.__new__(cls, *args)
    built._argset = frozenset(args)
    return built


class And(InOrder, sympy.And):
    pass


class Or(InOrder, sympy.Or):
    pass


def _in_order(cls: Any, args: Sequence[Expression]) -> Expression:
    cls = And if issubclass(cls, sympy.And) else Or
    return _connective(cls, (*args[0].args, *args[1:]) if args and type(args[0]) is cls else args)


def _over_ranges(cls: Any, args: Sequence[Expression]) -> Expression:
    body, *ranges = args
    built = sympy.Expr.__new__(cls, body, *cls(sympy.S.One, *ranges).limits)
    built.is_commutative = body.is_commutative
    return built


def _piecewise(cls: Any, args: Sequence[Expression]) -> Expression:
    """Branches that are never taken go, so that putting in a number gives a number."""
    branches: list[Expression] = []
    for value, test in args:
        if test is sympy.true and not branches:
            return value
        if test is not sympy.false:
            branches.append(sympy.Basic.__new__(ExprCondPair, value, test))
        if test is sympy.true:
            break
    return sympy.Basic.__new__(cls, *branches) if branches else sympy.nan


_RELATIONS = (sympy.Eq, sympy.Ne, sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt)

BUILDERS: dict[type, Builder] = {
    **dict.fromkeys((sympy.Add, sympy.Mul), _associative),
    **dict.fromkeys((sympy.Pow, sympy.Max, sympy.Min, *_RELATIONS), _unevaluated),
    **dict.fromkeys((sympy.Sum, sympy.Product, sympy.Integral), _over_ranges),
    **dict.fromkeys((sympy.And, sympy.Or, And, Or), _in_order),
    **dict.fromkeys((sympy.Xor, sympy.Equivalent), _connective),
    **dict.fromkeys(
        (sympy.Not, sympy.Implies, sympy.ITE, sympy.Nand, sympy.Nor, boolalg.Xnor),
        lambda cls, args: Application.__new__(cls, *args, evaluate=False),
    ),
    sympy.Piecewise: _piecewise,
    DefinedFunction: _function,
}


def builder(cls: type) -> Builder | None:
    return BUILDERS.get(cls) or (_function if cls.__new__ is DefinedFunction.__new__ else None)
