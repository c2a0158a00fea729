"""Goals with abs, min or max in them, one value at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume
from ...kernel.terms import Term, make
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import by_cases, transported, under
from ..engine.rows import Lemma

PIECEWISE = ("abs", "min", "max")


class Piece(NamedTuple):
    """Where `gap` is nonnegative, the atom equals `value`."""

    gap: Term
    value: Term


_VALUES = {op: Lemma(f"{op}_piece") for op in PIECEWISE}


def renamed(term: Term, names: dict[Term, Term]) -> Term:
    """Replace numbers that lie outside all binders. Unlike `substitute`, this can put a real for an integer."""
    if term in names or not term.args or term.op == "lambda":
        return names.get(term, term)
    return make(term.op, *(renamed(arg, names) for arg in term.args))


def pieces_of(atom: Term) -> tuple[Piece, Piece]:
    x, y = (atom.args[0], normal(-atom.args[0])) if atom.op == "abs" else atom.args
    gap = normal(y - x if atom.op == "min" else x - y)
    return Piece(gap, x), Piece(normal(-gap), y)


def by_pieces(
    context: Context, goal: Term, atom: Term, chosen: Sequence[Piece], prove: Callable[[Term], Theorem | None]
) -> Theorem | None:
    """The goal, from its form with each value: of both pieces, or of one whose gap `prove` shows to be nonnegative."""
    gap = chosen[0].gap
    cover = prove(gap >= 0) if len(chosen) == 1 else under(combine(gap >= 0, assume(gap > 0)), gap > 0)
    if not cover:
        return None
    branches = []
    for gap, value in chosen:
        if not (proof := prove(renamed(goal, {atom: value}))):
            return None
        equation = _VALUES[atom.op].sure(context.assume(gap >= 0), value, gap)
        branches.append((gap >= 0, transported(goal, atom, value, equation, proof)))
    return by_cases(goal, branches, cover)
