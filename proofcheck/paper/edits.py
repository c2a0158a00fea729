"""The small changes by which a slip differs from what was meant."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import fmpq

from ..kernel.normal import normal
from ..kernel.sorts import INT, OUTCOME, REAL, VECTOR
from ..kernel.terms import OMEGA, Term, bind, make, number, rebuild, variable
from .parts import MEANS, NORMS, has_mean, offset

KINDS = ("expectation", "constant", "sign", "exponent", "factor", "index")  # from the likeliest

_ARITHMETIC = ("mul", "div", "add", "neg", "sum", *MEANS, "")


@dataclass(frozen=True)
class Edit:
    kind: str
    old: Term
    new: Term
    whole: Term  # with the change made

    @property
    def squares_a_norm(self) -> bool:
        return self.kind == "exponent" and self.old.op in NORMS


def _other_numbers(value: fmpq) -> list[fmpq]:
    top, bottom = value.p, value.q
    near = [fmpq(top + step, bottom) for step in (-1, 1)] + [fmpq(top, bottom + step) for step in (-1, 1) if bottom > 1]
    near += [2 * value, value / 2, value * value, fmpq(1), 3 * value, 4 * value, value / 4]
    return [*dict.fromkeys(other for other in near if other > 0 and other != value)]


def _of_a_number(value: fmpq) -> list[Term]:
    return [number(other if value > 0 else -other) for other in _other_numbers(abs(value))]


def _changes(term: Term, parent: str) -> Iterator[tuple[str, Term]]:
    if term.op == "number":
        yield from (("constant", other) for other in _of_a_number(term.value))
    if term.op == "pow" and (exponent := term.args[1]).op == "number" and exponent.sort == INT:
        powers = dict.fromkeys(power for power in (1, exponent.value - 1, exponent.value + 1) if power)
        yield from (("exponent", term.args[0] ** power if power != 1 else term.args[0]) for power in powers)
    elif term.sort in (INT, REAL) and term.op not in (*_ARITHMETIC, "number") and parent in _ARITHMETIC:
        yield "exponent", term**2
    if parent in ("add", "") and term.sort in (INT, REAL, VECTOR):
        yield "sign", term.args[0] if term.op == "neg" else -term
        if not any(part.op == "number" for part in (term.args if term.op in ("mul", "div") else [term])):
            yield from (("factor", other) for other in (2 * term, term / 2))


def _shifts(index: Term) -> Iterator[Term]:
    """By one, or from t - 1 to t + 1."""
    steps = [1, -1, -2 * offset(index)] if abs(offset(index)) == 1 else [1, -1]
    return (normal(index + step) for step in steps if index.free)


def _within(term: Term, parent: str) -> Iterator[Edit]:
    yield from (Edit(kind, term, new, new) for kind, new in _changes(term, parent))
    for position, part in enumerate(term.args):
        before, after = term.args[:position], term.args[position + 1 :]
        if part.op == "lambda":
            name = OMEGA if part.sort[0] == OUTCOME else variable(f"{part.value[0]}#{term.depth}", part.sort[0])
            for edit in _within(part(name), term.op) if not position else ():
                yield replace(edit, whole=bind(term.op, name, edit.whole, *after))
        elif part.sort == INT and (term.op == "apply" or term.args[0].op == "lambda"):
            for index in _shifts(part):
                whole = rebuild(term, (*before, index, *after))
                yield Edit("index", term, whole, whole)
        elif part is not OMEGA and not (term.op == "pow" and position and part.op == "number"):
            for edit in _within(part, term.op):
                if edit.whole.sort == part.sort or term.op != "apply":
                    whole = rebuild(term, (*before, edit.whole, *after))
                    is_unapplied = isinstance(edit.old.sort, tuple)  # a random cell, or one with further indices
                    yield Edit(edit.kind, term, whole, whole) if is_unapplied else replace(edit, whole=whole)


def edits(side: Term) -> Iterator[Edit]:
    yield from _within(side, "")
    if OMEGA in side.free and not has_mean(side):
        mean = bind("expectation", OMEGA, side)
        yield Edit("expectation", side, mean, mean)


def differences(term: Term, other: Term) -> Iterator[tuple[Term, Term]]:
    """The pairs of parts outside which the two are the same, from the smallest."""
    differing = [pair for pair in zip(term.args, other.args, strict=False) if pair[0] is not pair[1]]
    if (term.op, len(term.args)) == (other.op, len(other.args)) and len(differing) == 1 and term.op != "apply":
        old, new = differing[0]
        if old.op == new.op == "lambda":
            name = OMEGA if old.sort[0] == OUTCOME else variable(*old.value)
            old, new = old(name), new(name)
        yield from differences(old, new)
    yield term, other


def turned(comparison: Term) -> Term:
    """The opposite inequality, never strict."""
    return make("le", *reversed(comparison.args))
