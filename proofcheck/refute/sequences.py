"""Sequences with a formula in the index and unknown parameters, for claims about series and limits."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from flint import fmpq

from ..kernel.exact import HALF, ONE, TWO
from ..kernel.formulas import with_bound
from ..kernel.sorts import REAL, VECTOR, Sort
from ..kernel.terms import Term, fresh, make, number
from .candidates import Candidates
from .graph import Node
from .templates import Template, new_argument

Size = Callable[[str], Any]  # a number or a vector of unknowns, from its name


def _integer(made: Candidates, name: str, least: int, most: int) -> Node:
    found = made.parameter(name, is_integer=True)
    made.conditions += [made.at.relation("le", fmpq(least), found), made.at.relation("le", found, fmpq(most))]
    return found


def _power(made: Candidates, size: Size, t: Any, name: str = "size", unit: fmpq = HALF) -> Any:
    at, degree = made.at, _integer(made, f"degree {name}", -1, 4)
    return at.arithmetic("div", size(name), at.compute("pow", t, at.compute("mul", degree, unit)))


def _by_parity(made: Candidates, size: Size, t: Any) -> Any:
    at = made.at
    is_even = at.relation("eq", at.compute("mul", TWO, at.compute("floor", at.compute("div", t, TWO))), t)
    return at.choose(is_even, lambda: _power(made, size, t, "even", ONE), lambda: _power(made, size, t, "odd", ONE))


def _geometric(made: Candidates, size: Size, t: Any) -> Any:
    at, ratio = made.at, made.parameter("ratio")
    made.conditions += [at.relation("le", -ONE, ratio), at.relation("le", ratio, ONE)]
    return at.arithmetic("mul", size("size"), at.compute("pow", ratio, t))


@cache
def _formulas() -> list[Term]:
    t = fresh("t", REAL)
    log, root = make("log", t + 1), make("sqrt", t)
    vanishing = [1 / t, 1 / (t + 1), 1 / (t + 1) ** 2, 1 / root, 1 / log, 1 / ((t + 1) * log), 1 / (root * log)]
    return [with_bound([t], x) for x in (number(ONE), 1 + 1 / t, 1 - 1 / (t + 1), *vanishing, log)]


def _textbook(made: Candidates, size: Size, t: Any) -> Any:
    at, index = made.at, _integer(made, "kind", 0, len(_formulas()) - 1)

    def chosen(bodies: Sequence[Term]) -> Any:
        if len(bodies) == 1:
            return at.value(bodies[0], (t,))
        is_last = at.relation("le", fmpq(len(bodies) - 1), index)
        return at.choose(is_last, lambda: chosen(bodies[-1:]), lambda: chosen(bodies[:-1]))

    return at.arithmetic("mul", size("size"), chosen(_formulas()))


def sequence(made: Candidates, sort: Sort, shift: int, is_summed: bool) -> Template:
    """In the index plus `shift`. If the value of a series matters, geometric ones come first: theirs is known."""
    families: list[Callable[[Candidates, Size, Any], Any]] = [_power, _by_parity, _textbook, _geometric]
    t, size = new_argument(made.graph), made.vector if sort == VECTOR else made.parameter
    value = families[made.variant - is_summed](made, size, made.at.compute("add", t, fmpq(shift)))
    return Template(made.graph, (t,), value if sort == VECTOR else (value,))
