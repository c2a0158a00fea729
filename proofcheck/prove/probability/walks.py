"""An event as that a sum of adapted terms reaches a fixed level, at its last time or at some time."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, ZERO, Term, abstract, bind, substitute, subterms, total
from ..engine.context import Context
from ..engine.instances import range_ends, slots
from ..engine.monomials import slope
from ..engine.rows import Lemma
from ..engine.shapes import atoms, constant, mentions, occurrences
from ..logic.outcomes import is_random
from .events import Event
from .independence import independent_fields
from .measurability import defining_equations
from .reading import addends, cells
from .stated import conditioning_fields


@dataclass(frozen=True)
class Walk:
    """On the event, the sum of `term` over `time` from `first` to `end` reaches `level`. `end` is at most `last`."""

    time: Term
    term: Term
    first: Term
    end: Term
    last: Term
    level: Term
    past: Term  # the field before the term
    position: Term = ZERO  # at `time`: what the term is partly the change of

    @property
    def present(self) -> Term:
        return normal(substitute(self.past, {self.time: self.time + 1}))

    def inside(self, context: Context) -> Context:
        return context.assume(self.time >= self.first, self.time <= self.last)

    def sum_of(self, term: Term, end: Term) -> Term:
        return normal(bind("sum", self.time, term, self.first, end))

    def closed(self, term: Term) -> Term:
        return normal(substitute(term, {self.sum_of(ONE, self.last): self.last - self.first + 1}))

    def laws(self, context: Context) -> Iterator[Theorem]:
        """What the level rests on."""
        yield from filter(None, (Lemma("count")(context, self.first, end) for end in (self.end, self.last)))
        if self.position is not ZERO:
            position = abstract(self.time, self.position)
            yield from filter(None, [Lemma("telescope")(context, position, self.first, self.end)])

    def summed_in(self, event: Event, *others: Term) -> list[Term]:
        """The atoms of the terms that are added up there."""
        sums = (x for formula in (*event.conditions, *others) for x in occurrences(formula, "sum"))
        return list(dict.fromkeys(atom for whole in sums for atom in atoms(normal(whole.args[0](self.time)))))

    def is_independent(self, inside: Context) -> bool:
        return self.past in independent_fields(inside, self.term)


def _ranges(context: Context, gap: Term) -> Iterator[tuple[Term, Term]]:
    """Of the random sums in the gap. If it has none, the range over which a given about its latest cell runs."""
    sums = [atom for atom in atoms(gap) if atom.op == "sum" and is_random(atom)]
    yield from dict.fromkeys((whole.args[1], whole.args[2]) for whole in sums)
    ends = [index for cell in cells(gap) for _, index in slots(cell) if index.sort == INT and index.free]
    for fact in context.facts("forall") if ends and not sums else ():
        formula = fact.conclusion
        if mentions(formula, "conditional") and any(name in formula.free for name in gap.free if name.sort[0] == INT):
            yield from ((normal(low + shift), ends[0]) for low in range_ends(formula)[0] for shift in (0, 1))
            return


def walks(context: Context, event: Event) -> Iterator[Walk]:
    if event.time is not None and event.high is None:
        return
    for condition in (each for each in event.conditions if each.op in ("le", "lt")):
        for first, end in _ranges(context, condition.args[1]):
            yield from _walks(context, event, condition.args[1], first, end)


def _walks(context: Context, event: Event, gap: Term, first: Term, end: Term) -> Iterator[Walk]:
    last, k = end, context.variable(("step", first), INT)
    if event.time is not None and event.high is not None:
        if constant(end - event.time) is None:
            return
        last = normal(end - event.time + event.high)
    moving: list[Term] = []
    terms, fixed = [], []
    for piece in addends(gap):
        whole = next((x for x in atoms(piece) if x.op == "sum" and x.args[1:] == (first, end)), None)
        if whole is not None and (weight := slope(piece, whole)) is not None and not is_random(weight):
            terms.append(weight * whole.args[0](k))
        elif event.time in piece.free and (pace := slope(piece, event.time)) is not None and not is_random(pace):
            terms.append(pace)
            fixed.append(piece - pace * (end - first + 1))
        else:
            (moving if is_random(piece) else fixed).append(piece)
    here = normal(total(*moving))
    position = normal(total(*(x for x in (_at_time(piece, end, k) for piece in moving) if k in x.free)))
    start, now = (substitute(position, {k: index}) for index in (first - 1, end))
    level = _with_values(context, normal(now - here - start - total(*fixed)))
    inside = context.assume(k >= first, k <= last)
    term = normal(total(*terms) + position - substitute(position, {k: k - 1}))
    if is_random(level) or event.time in level.free | term.free or not is_random(term):
        return
    for past in dict.fromkeys([*conditioning_fields(inside, term), *independent_fields(inside, term)]):
        if k in past.free:
            yield Walk(k, term, first, end, last, level, past, position)


def _at_time(piece: Term, end: Term, k: Term) -> Term:
    """The piece with k for each index that is the end."""
    late = [part for part in subterms(piece) if part.op == "apply" and part.args[1] is end]
    return normal(substitute(piece, {cell: cell.args[0](k) for cell in late}))


def _with_values(context: Context, term: Term) -> Term:
    """With the stated value of each random cell, such as the first of a process."""
    values = {cell: x for cell in cells(term) for x, _ in defining_equations(context, cell) if not is_random(x)}
    return normal(substitute(term, values))
