"""The sympy classes behind the vocabulary. They only record what was written; `translate` gives the meaning.

They carry no sympy assumptions, and `verbatim` keeps sympy from evaluating what is built on them.
"""

from __future__ import annotations

from functools import cache
from typing import Any, ClassVar

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from ..kernel.sorts import CALLED, INT, Sort
from .errors import InputError
from .verbatim.building import Expression as Expression
from .verbatim.building import Ours, has_ours, parts
from .verbatim.hooks import PYTHON_TRUTH


def expression(value: object) -> Expression:
    """A sympy object. Text is refused, because sympy would run it."""
    if isinstance(value, bool):
        raise InputError(PYTHON_TRUTH.format(value) + ", or sympy.true or sympy.false if that is meant")
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise InputError(f"expected a sympy expression, not {value!r}") from None


class _Indexable:
    _iterable = False  # or sympy and Python would take indexing for iteration
    __iter__ = None

    def __getitem__(self, index: Any) -> Expression:
        cell = node("index", self, *(index if isinstance(index, tuple) else [index]))
        return _FunctionCell(*cell.args) if getattr(self, "sort", None) in [(INT, x) for x in CALLED] else cell


class Declared(Ours, _Indexable, sympy.Symbol):
    """A name of a declared sort. There is a subclass for each."""

    sort: ClassVar[Sort]

    def __call__(self, point: Expression) -> Expression:
        return node("value", self, point)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return declared, (self.sort, self.name)


def declared(sort: Sort, name: str) -> Expression:
    return variable_class(sort)(name)


@cache
def variable_class(sort: Sort) -> type[Declared]:
    return type(f"Declared {sort}", (Declared,), {"sort": sort})


class Node(Ours, sympy.Basic):
    """An operation of the vocabulary. One that binds names has the arguments (names, scope, the rest...)."""

    op: ClassVar[str]
    binds: ClassVar[bool]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        free = [arg.free_symbols for arg in self.args]
        return set().union(*([free[1] - free[0], *free[2:]] if self.binds else free))

    def _eval_subs(self, old: Expression, new: Expression) -> Expression:
        if not self.binds:
            return None
        names, scope, *rest = self.args
        if not old.free_symbols & set(names) and scope.has(old):
            if new.free_symbols & set(names):
                raise InputError(f"substituting {new} for {old} would capture a bound name; rename one of them")
            scope = scope._subs(old, new)
        return self.func(names, scope, *(arg._subs(old, new) for arg in rest))

    def _sympystr(self, printer: Any) -> str:
        shown = [printer._print(arg) for arg in self.args]
        match self.op, shown:
            case "index", [base, *indices]:
                return f"{base}[{', '.join(indices)}]"
            case ("value", [name, *arguments]) | ("definition", [_, _, name, *arguments]):
                return f"{name}({', '.join(arguments)})" if arguments else str(name)
            case "@", [left, right]:
                return f"({left}) @ ({right})"
        if self.binds:
            shown = [*map(printer._print, self.args[1]), *map(printer._print, self.args[0]), *shown[2:]]
        return f"{self.op}({', '.join(shown)})"


class Quantity(_Indexable, Node, sympy.Expr):
    is_commutative = True
    is_number = False


class _FunctionCell(Quantity):
    """Sympy takes whatever can be called for a function of its own, so other cells cannot be."""

    op, binds = "index", False

    def __call__(self, point: Expression) -> Expression:
        return node("value", self, point)


class Condition(Node, Boolean):
    def __bool__(self) -> bool:
        raise InputError("a statement has no Python truth value; join statements with & and |, not `and` and `or`")


@cache
def _node_class(op: str, condition: bool, binds: bool) -> type[Node]:
    return type(op, (Condition if condition else Quantity,), {"op": op, "binds": binds})


def _sealed(value: Expression) -> Expression:
    """Sympy's Sum lifts a Piecewise out of whatever holds it, even out of E(...). It leaves ours alone."""
    if not any(isinstance(part, sympy.Piecewise) for part in parts(value, within_ours=False)):
        return value
    return value.replace(sympy.Piecewise, lambda *pairs: node("piecewise", *(x for pair in pairs for x in pair)))


def node(op: str, *args: object, condition: bool = False, binds: bool = False) -> Expression:
    return _node_class(op, condition, binds)(*(_sealed(expression(arg)) for arg in args))


def _matrix_product(left: Expression, right: Expression) -> Expression:
    return node("@", left, right) if has_ours(left, right) else NotImplemented


sympy.Expr.__matmul__ = _matrix_product  # either side may be sympy's own sum or product of our symbols


def binder(op: str, names: tuple[object, ...], scope: tuple[object, ...], *rest: object, condition: bool) -> Expression:
    if not all(isinstance(name, sympy.Symbol | sympy.Idx) for name in names):
        raise InputError(f"{op} needs a variable to bind, and got {', '.join(map(str, names))}")
    return node(op, sympy.Tuple(*names), sympy.Tuple(*map(expression, scope)), *rest, condition=condition, binds=True)


class Family:
    """Something with parameters, given in round or square brackets: `gap(t)`, `uniform[t]`."""

    __iter__ = None

    def __init__(self, name: str, arity: int, build: Any) -> None:
        self.name, self.arity, self._build = name, arity, build

    def __call__(self, *arguments: Expression) -> Expression:
        if len(arguments) != self.arity:
            raise InputError(f"{self.name} takes {self.arity} argument(s), not {len(arguments)}")
        return self._build(*arguments)

    def __getitem__(self, index: Any) -> Expression:
        return self(*index) if isinstance(index, tuple) else self(index)

    def __repr__(self) -> str:
        return f"{self.name}(...)"


def definition(name: str, body: Expression, parameters: tuple[Expression, ...], *arguments: Expression) -> Expression:
    condition = not isinstance(body, sympy.Expr)
    return binder("definition", parameters, (body,), Str(name), *arguments, condition=condition)
