"""The small changes by which a slip differs from what was meant: a constant, a sign or an exponent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import fmpq

from ..kernel.sorts import OUTCOME, VECTOR
from ..kernel.terms import OMEGA, Term, bind, make, number, rebuild, variable

_THROUGH = ("add", "neg", "mul", "div", "pow", "sqrt", "norm", "inner", "abs", "exp", "log")
_LINEAR = ("sum", "expectation", "conditional")


@dataclass(frozen=True)
class Edit:
    kind: str  # "constant", "sign" or "exponent"
    old: Term
    new: Term
    whole: Term  # with the change made


def _other_numbers(value: fmpq) -> list[fmpq]:
    near = (value - 1, value + 1, 2 * value, value / 2, value * value, fmpq(1), 3 * value, 4 * value, value / 4)
    return [*dict.fromkeys(other for other in near if other > 0 and other != value)] if value > 0 else []


def _changes(term: Term, parent: str, position: int) -> Iterator[tuple[str, Term]]:
    is_exponent = parent == "pow" and position == 1
    if term.op == "number":
        others = [fmpq(1), term.value + 1] if is_exponent else _other_numbers(term.value)
        yield from (("exponent" if is_exponent else "constant", number(other)) for other in others)
    if parent in ("add", ""):
        yield "sign", term.args[0] if term.op == "neg" else -term
        if term.op != "number" and not any(part.op == "number" for part in term.args):
            yield from (("constant", other) for other in (2 * term, term / 2))
    if term.sort != VECTOR and term.op in ("variable", "apply", "norm") and parent in ("mul", "div", "add", "neg", ""):
        yield "exponent", term**2


def edits(side: Term, may_hold_slip: Callable[[Term], bool]) -> Iterator[Edit]:
    """Within those of its terms that may hold the slip."""

    def inside(term: Term, parent: str, position: int, put: Callable[[Term], Term]) -> Iterator[Edit]:
        if parent == "add" and is_outermost(put) and not may_hold_slip(term):
            return
        yield from (Edit(kind, term, new, put(new)) for kind, new in _changes(term, parent, position))
        if term.op in _LINEAR:
            body, *rest = term.args
            name = OMEGA if body.sort[0] == OUTCOME else variable(f"{body.value[0]}#{term.depth}", body.sort[0])
            yield from inside(body(name), term.op, 0, lambda new: put(bind(term.op, name, new, *rest)))
        for index, part in enumerate(term.args if term.op in _THROUGH else ()):

            def within(new: Term, index: int = index) -> Term:
                return put(rebuild(term, (*term.args[:index], new, *term.args[index + 1 :])))

            if term is side:
                outermost.append(within)
            yield from inside(part, term.op, index, within)

    outermost: list[Callable[[Term], Term]] = []
    is_outermost = outermost.__contains__
    return inside(side, "", 0, lambda new: new)


def turned(comparison: Term) -> Term:
    """The opposite inequality, never strict."""
    return make("le", *reversed(comparison.args))
