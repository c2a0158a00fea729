"""What a recurrence keeps true of a sequence of matrices, by induction."""

from collections.abc import Callable, Iterator

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, MATRIX
from ...kernel.terms import FALSE, Term, any_of, make
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import at, conclude
from ..engine.instances import range_ends
from ..engine.scope import function
from ..engine.shapes import constant, literals, occurrences
from ..logic.induction import induct
from ..logic.ranges import INDEX

STEP_SECONDS = 0.2

Property = Callable[[Term], Term]


def indexed(cell: Term) -> Term | None:
    """The index of a cell of a sequence, which may be random."""
    while cell.op == "apply" and cell.args[1].sort != INT:
        cell = cell.args[0]
    return cell.args[1] if cell.op == "apply" else None


def at_index(cell: Term, index: Term) -> Term:
    head, argument = cell.args
    return normal(head(index) if argument.sort == INT else at_index(head, index)(argument))


def spans(context: Context, cell: Term) -> Iterator[tuple[Term, Term | None]]:
    """The first and the last index of the cells that each recurrence for this sequence relates."""
    for fact in context.facts("forall") if indexed(cell) else ():
        lows, highs = range_ends(fact.conclusion)
        for formula in literals(normal(fact.conclusion.args[0](INDEX))) if lows else ():
            if formula.op in ("eq", "psd", "pd") and formula.args[0].sort == MATRIX:
                indices = (i for x in occurrences(formula, "apply") if (i := indexed(x)) and at_index(cell, i) is x)
                offsets = [gap for i in indices if (gap := constant(i - INDEX)) is not None]
                if offsets and max(offsets) == min(offsets) + 1:
                    yield normal(lows[0] + min(offsets)), normal(highs[0] + max(offsets)) if highs else None


def invariant(context: Context, cell: Term, holds: Property) -> Theorem | None:
    """The property of the cell, as the first cell has it and the recurrence keeps it."""
    index = indexed(cell)
    for first, last in spans(context, cell):
        if index is None or index is first or not (inside := context.quick(~_outside(index, first, last))):
            continue
        if always := _throughout(context, cell, holds, first, last):
            return conclude(holds(cell), at(always, index), inside)
    return None


def _outside(index: Term, first: Term, last: Term | None) -> Term:
    return any_of(index < first, FALSE if last is None else index > last)


def _throughout(context: Context, cell: Term, holds: Property, first: Term, last: Term | None) -> Theorem | None:
    def claim(t: Term) -> Term:
        return holds(at_index(cell, t))

    def attempt() -> Theorem | None:
        return context.quick(claim(first)) and induct(context, claim, first, last, Context.quick, step)

    def step(inner: Context, n: Term) -> Theorem | None:
        return inner.quick(claim(n + 1)) or budget.within(STEP_SECONDS, lambda: inner.prove(claim(n + 1), 0))

    whole = normal(make("forall", function(INT, lambda t: _outside(t, first, last) | claim(t))))
    busy = context.root.remember("inductions on matrices", set[Term])
    if (known := context.lookup(whole)) or (key := at_index(cell, first)) in busy:
        return known
    busy.add(key)
    try:
        found = context.remember(whole, attempt)
    finally:
        busy.remove(key)
    return found and context.keep(found)
