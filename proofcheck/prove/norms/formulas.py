"""Guess what a vector that is given by its coordinates satisfies, as signs and clipped gradients do, and prove it."""

from collections.abc import Iterator, Sequence

from ...kernel.axioms import inner
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import REAL
from ...kernel.terms import DIMENSION, ONE, Term, equal, ordered, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.plausibility import plausible
from ..engine.shapes import is_vector_equation, mentions, occurrences
from ..vectors.norms import squares_in_order
from .gauges import Gauge, Size
from .reducing import at_coordinates

SECONDS = 0.15  # for one guess
_L1, _LOO = Gauge("l1"), Gauge("loo")


def _proved(context: Context, guess: Term) -> Theorem | None:
    guess = normal(guess)
    if not plausible(context, guess):
        return None
    return budget.within(SECONDS, lambda: at_coordinates(context, guess, 0))


def _of_formula(context: Context, vector: Term) -> Iterator[Theorem]:
    levels = [ONE, *(name for name in ordered(vector.free) if name.sort == REAL)]
    for level in levels:
        if bounded := _proved(context, _LOO(vector) <= level):
            yield bounded
            yield from filter(None, [squares_in_order(context, _LOO(vector), level, bounded)])
            square, full = inner(vector, vector), DIMENSION * level**2
            is_two_valued = sum(part.op == "if" for part in subterms(vector)) == 1
            exact = _proved(context, equal(square, full)) if is_two_valued else None
            yield from filter(None, [exact or _proved(context, square <= full)])
            break
    if mentions(vector, "if"):
        sources = (x.args[0] for x in subterms(vector) if x.op == "coordinate" and not x.args[0].loose)
        for source in dict.fromkeys(sources):
            yield from filter(None, [_proved(context, equal(inner(source, vector), _L1(source)))])


def _remembered(context: Context, vector: Term) -> list[Theorem]:
    """In the earliest context that knows as much about the vector's variables."""
    while context.parent and all(vector.free.isdisjoint(fact.conclusion.free) for fact in context.added):
        context = context.parent
    return context.remember(("formula", vector), lambda: list(_of_formula(context, vector)))


def formula_facts(context: Context, sizes: Sequence[Size], present: Sequence[Term]) -> list[Theorem]:
    equations = [*context.facts("eq"), *(fact for size in sizes for fact in instances(context, size.vector))]
    stated = [fact.conclusion for fact in equations if is_vector_equation(fact.conclusion)]
    vectors = dict.fromkeys(x for term in (*present, *stated) for x in occurrences(term, "vector"))
    return [fact for vector in vectors for fact in _remembered(context, vector)]
