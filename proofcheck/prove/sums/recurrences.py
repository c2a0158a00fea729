"""Which sequences a context gives recursively, and over which indices."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import Term, rebuild
from ..engine.context import Context
from ..engine.equations import Definition, solutions
from ..engine.instances import range_ends, slots
from ..engine.scope import function, memoised
from ..engine.shapes import bound_sort, constant, mentions, occurrences
from ..logic.ranges import INDEX


class Recurrence(NamedTuple):
    """A universal fact that links the cells of a sequence from index `first` to `last`."""

    fact: Theorem
    first: Term
    last: Term | None
    defined_from: Term  # the first index whose cell has all the earlier ones that the fact mentions


class RecursiveCell(NamedTuple):
    term: Term
    sequence: Term
    position: Term  # its index there
    recurrence: Recurrence


@memoised(2_000)
def _offsets(universal: Term) -> dict[Hashable, list[Term]]:
    """For each place that the formula fills with its integer plus different offsets: those, the earliest first."""
    if bound_sort(universal) != INT:
        return {}
    found: dict[Hashable, dict[Term, None]] = {}
    for place, index in slots(normal(universal.args[0](INDEX))):
        if index.sort == INT and INDEX not in (offset := normal(index - INDEX)).free:
            found.setdefault(place, {})[offset] = None
    # An offset that is not a number is taken for a delay.
    return {
        place: sorted(offsets, key=lambda offset: (offset.op == "number", constant(offset) or 0))
        for place, offsets in found.items()
        if len(offsets) > 1
    }


def recurrences(context: Context) -> dict[Hashable, list[Recurrence]]:
    """By the place, in the sense of `slots`, of the index that advances."""
    while context.parent and context.parent.facts("forall") == context.facts("forall"):
        context = context.parent
    return context.remember("recurrences", lambda: _recurrences(context))


def _recurrences(context: Context) -> dict[Hashable, list[Recurrence]]:
    found: dict[Hashable, list[Recurrence]] = {}
    for fact in context.facts("forall"):
        for place, offsets in _offsets(fact.conclusion).items():
            lows, highs = range_ends(fact.conclusion)
            if lows:
                last = normal(highs[0] + offsets[-1]) if highs else None
                entry = Recurrence(fact, normal(lows[0] + offsets[0]), last, normal(lows[0] + offsets[-1]))
                found.setdefault(place, []).append(entry)
    return found


def _with_index(cell: Term, holder: Term, index: Term) -> Term:
    if cell is holder:
        return holder.args[0](index)
    return rebuild(cell, (_with_index(cell.args[0], holder, index), *cell.args[1:]))


@memoised(20_000)
def readings(cell: Term) -> list[tuple[Hashable, Term, Term]]:
    """The ways to read a cell as an entry of a sequence: the place of the index, the sequence, and the index."""
    chain = []
    part = cell
    while part.op in ("apply", "coordinate"):
        chain.append(part)
        part = part.args[0]
    return [
        ((part, depth), normal(function(INT, partial(_with_index, cell, holder))), holder.args[1])
        for depth, holder in enumerate(reversed(chain))
        if holder.op == "apply" and holder.args[1].sort == INT
    ]


def mentions_cells(term: Term) -> bool:
    """Whether the term depends on a sequence, and so is not in closed form."""
    return mentions(term, "apply")


def recursive_means(context: Context, term: Term) -> Iterator[Term]:
    """The index of each mean of a cell, where a given links the plain means at one index and the next."""
    known = recurrences(context)
    for mean in occurrences(term, "expectation") if known else ():
        for place, index in slots(mean):
            facts = (recurrence.fact.conclusion for recurrence in known.get(place, ()))
            if any(not mentions(fact, "almost_surely") for fact in facts):
                yield index


def recursive_cells(context: Context, term: Term) -> Iterator[RecursiveCell]:
    """Each cell of the term whose sequence is given recursively."""
    known = recurrences(context)
    for cell in occurrences(term, "apply") if known else ():
        if cell.sort in (INT, REAL, VECTOR):
            for place, sequence, index in readings(cell):
                if place in known:
                    yield RecursiveCell(cell, sequence, index, known[place][0])


def solved_equations(facts: Iterable[Theorem]) -> Iterator[Definition]:
    """Each way to solve each of the facts that is an equation."""
    for fact in facts:
        if fact.conclusion.op == "eq":
            yield from (Definition(atom, value, fact) for atom, value in solutions(fact.conclusion))
