"""The numeric constants of a formula: the numbers that are written, and the unwritten 1 in front of each term."""

from collections.abc import Callable, Iterator
from functools import partial
from math import prod
from typing import NamedTuple

from flint import fmpq

from ..kernel.sorts import BOOL, REAL
from ..kernel.terms import ONE, Term, abstract, fresh, number, rebuild, times

# Numbers inside anything else are indices, exponents or the ends of ranges.
_TRANSPARENT = frozenset(
    {"add", "mul", "neg", "div", "sqrt", "exp", "log", "abs", "min", "max", "le", "lt", "eq", "and", "or", "implies"}
)
_BINDERS = frozenset(
    {"sum", "minimum", "maximum", "forall_in", "forall_from"}
    | {"expectation", "conditional", "probability", "almost_surely"}
)


class Place(NamedTuple):
    value: fmpq
    term: Term  # that it is the coefficient of, as written
    moved: Callable[[Term], Term]  # the whole formula, with another value in this place


def _split(term: Term) -> tuple[fmpq, Term]:
    """A product or a quotient as its number and the rest."""
    match term.op, term.args:
        case "number", _:
            return term.value, ONE
        case "mul", factors:
            parts = [_split(factor) for factor in factors]
            return prod((value for value, _ in parts), start=fmpq(1)), times(*(rest for _, rest in parts))
        case "div", (top, bottom) if (below := _split(bottom))[0]:
            above = _split(top)
            return above[0] / below[0], above[1] if below[1] is ONE else above[1] / below[1]
    return fmpq(1), term


def _searched(term: Term) -> tuple[Term, ...]:
    """The arguments that may hold constants: all, the body of a binder, or the base of a power."""
    if term.op in _TRANSPARENT:
        return term.args
    return term.args[:1] if term.op in _BINDERS or (term.op == "pow" and term.args[1].op == "number") else ()


def _binding(around: Callable[[Term], Term], name: Term, body: Term) -> Term:
    return around(abstract(name, body))


def places(formula: Term) -> Iterator[Place]:
    def within(term: Term, whole: Callable[[Term], Term], is_addend: bool) -> Iterator[Place]:
        """`whole` puts the formula back around a term. An addend, or the larger side, has an unwritten 1."""
        if term.op in ("number", "mul", "div") or (is_addend and term.op not in ("add", "neg")):
            coefficient, rest = _split(term)
            if coefficient and (is_addend or coefficient != 1):
                yield Place(coefficient, term, lambda value: whole(times(value, rest)))
            if rest is not term:
                yield from arguments(rest, lambda new: whole(times(number(coefficient), new)), False)
                return
        yield from arguments(term, whole, is_addend)

    def arguments(term: Term, whole: Callable[[Term], Term], is_addend: bool) -> Iterator[Place]:
        for position, argument in enumerate(_searched(term)):

            def around(new: Term, position: int = position) -> Term:
                return whole(rebuild(term, (*term.args[:position], new, *term.args[position + 1 :])))

            if argument.op == "lambda":
                name = fresh(*argument.value)
                yield from within(argument(name), partial(_binding, around, name), False)
            elif argument.sort in (BOOL, REAL) or argument.op in ("number", "mul", "add", "neg", "sum"):
                is_side = term.op in ("le", "lt") and position == 1
                yield from within(argument, around, term.op == "add" or is_side or (is_addend and term.op == "neg"))

    yield from within(formula, lambda new: new, False)
