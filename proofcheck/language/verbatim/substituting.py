"""`subs` as one would do it to the text: nothing cancels, and no bound name is captured."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from ..errors import InputError, caller
from .building import Expression, Ours, builder, has_ours, parts
from .losses import risks

Rebuild = Callable[[Any, Sequence[Expression]], Expression]


def _free_names(value: Expression) -> set[str]:
    return {name.name for name in value.free_symbols}


def _matches(part: Expression, old: Expression) -> bool:
    """`subs("x", 1)` and `subs(Symbol("x"), 1)` also mean our x."""
    is_bare_name = type(old) is sympy.Symbol and old == sympy.Symbol(old.name)
    return bool(part == old or (is_bare_name and part.is_Symbol and part.name == old.name and has_ours(part)))


def _replaced(whole: Expression, old: Expression, new: Expression, rebuild: Rebuild) -> Expression:
    done: dict[Expression, Expression] = {}

    def under(names: Sequence[Expression], scope: Expression) -> Expression:
        bound = {name.name for name in names}
        if bound & _free_names(old) or (changed := visit(scope)) == scope:
            return scope
        if bound & _free_names(new):
            raise InputError(f"substituting {new} for {old} would capture a bound name; rename one of them", caller())
        return changed

    def arguments(part: Expression) -> list[Expression]:
        if getattr(part, "binds", False):
            names, scope, *rest = part.args
            return [names, under(names, scope), *map(visit, rest)]
        if isinstance(part, sympy.Sum | sympy.Product | sympy.Integral):
            names = part.variables  # the innermost first
            ranges = [(name, *under(names[i + 1 :], sympy.Tuple(*ends))) for i, (name, *ends) in enumerate(part.limits)]
            return [under(names, part.function), *(sympy.Tuple(*each) for each in ranges)]
        return list(map(visit, part.args))

    def changed(part: Expression) -> Expression:
        if _matches(part, old):
            return new
        if isinstance(part, sympy.Derivative) and set(part.variables).isdisjoint(old.free_symbols | new.free_symbols):
            return sympy.Derivative(visit(part.expr), *part.variable_count)
        is_indefinite = isinstance(part, sympy.Integral) and any(len(limits) < 3 for limits in part.limits)
        if is_indefinite or not (builder(type(part)) or isinstance(part, Ours | sympy.Tuple | sympy.Indexed)):
            return part._subs(old, new)
        args = arguments(part)
        if tuple(args) == part.args:
            return part
        if isinstance(part, sympy.Tuple):
            return sympy.Tuple(*args)
        return rebuild(type(part), args) if builder(type(part)) else part.func(*args)

    def visit(part: Expression) -> Expression:
        if part not in done:
            done[part] = changed(part)
        return done[part]

    return visit(whole)


def substituted(whole: Expression, old: Expression, new: Expression, rebuild: Rebuild) -> Expression:
    if isinstance(old, sympy.Add | sympy.Mul | sympy.Pow | sympy.exp):
        # Sympy also finds x*y in x*y*z and x**2 in x**4, but evaluates all that it passes.
        hole = sympy.Dummy()
        literal = _replaced(whole, old, hole, rebuild)
        algebraic = literal._subs(old, hole)
        if algebraic != literal and (risks(literal) or any(part.is_Float for part in parts(literal))):
            raise InputError(f"sympy would have to rewrite this to find {old} in it; substitute for a name", caller())
        _replaced(whole, old, new, rebuild)  # for its refusal of a capture
        whole, old = algebraic, hole
    return _replaced(whole, old, new, rebuild)
