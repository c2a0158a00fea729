"""What follows from generators being integers: rounded bounds."""

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from ...kernel.polynomial import UNIT
from ...kernel.sorts import INT
from .simplify import content
from .system import Constraint, Product, System


def _half(system: System, equation: Constraint, sign: fmpq) -> Constraint:
    return system.sum_of("le", sign * equation.polynomial, [Product(sign, [equation])])


def _rounded(system: System, constraint: Constraint) -> Iterator[Constraint]:
    """The normal form rounds comparisons of integers in the same way, so their theorems stay as they are."""
    p, kind = constraint.polynomial, constraint.kind
    if kind == "ne" or p.is_constant() or any(system.generators[i].sort != INT for i in constraint.degrees):
        yield constraint
        return
    constant = p[(0,) * system.ring.nvars()]
    step = content(p - constant)
    offset = constant / step
    if kind != "lt" and offset.q == 1:
        yield constraint
    elif kind == "eq":
        yield from (new for sign in (UNIT, -UNIT) for new in _rounded(system, _half(system, constraint, sign)))
    else:
        if len(p) == 1:
            yield constraint  # so that a sign stays evident
        yield replace(
            constraint,
            kind="le",
            polynomial=(p - constant) / step + offset.ceil() - 1,
            is_goal=constraint.is_goal and len(p) > 1,
        )


def rounded(system: System) -> System:
    return system.having(new for constraint in system.constraints for new in _rounded(system, constraint))
