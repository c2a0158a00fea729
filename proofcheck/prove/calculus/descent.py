"""Givens that make a sequence fall but for a summable error, or that bound partial sums. Both give summable series."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, ZERO, Term, all_of, bind, make
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import instance, range_ends
from ..engine.monomials import coefficients, slope
from ..engine.shapes import atoms, bound_sort, occurrences, whole_subterms
from ..logic.eventually import late_part
from .attempts import once, proved
from .late_terms import late, started_at, summability, summable
from .sequences import (
    T,
    bounds_on,
    by_row,
    divided,
    gaps,
    is_explicit,
    is_fixed_but_for_its_end,
    is_running,
    later,
    summands,
    those,
)


class Step(NamedTuple):
    """`level` seems to be nonnegative, and at t + 1 to be at most (1 + rate)*level + rest."""

    level: Term
    rate: Term
    rest: Term

    def holds(self, *others: Term) -> Term:
        return all_of(self.level >= 0, *others, later(self.level) <= (1 + self.rate) * self.level + self.rest)


def _stated(context: Context) -> Iterator[tuple[Term, Term]]:
    """Each number that seems to be nonnegative from some index on, with that index."""
    for fact in context.facts("forall"):
        lows, highs = range_ends(fact.conclusion)
        if bound_sort(fact.conclusion) == INT and not highs:
            yield from ((gap, (lows or [ONE])[0]) for gap in gaps(instance(fact, T).conclusion))
    for fact in context.facts("exists"):
        if (claim := late_part(fact.conclusion, T)) is not None:
            yield from ((gap, ONE) for gap in gaps(claim))


def _floors(context: Context, level: Term) -> Iterator[Term]:
    """Guesses at a constant below the level: a stated one, the vertex of a square, or 0."""
    yield from (x for side, x in bounds_on(context, level) if side < 0 and T not in x.free)
    for atom in atoms(level):
        if atom.op == "inner" and atom.args[0] is atom.args[1] and (weight := slope(level, atom)) is not None:
            pairs = [x for x in atoms(level) if x.op == "inner" and x is not atom and atom.args[0] in x.args]
            for pair in pairs[:1]:
                other = pair.args[pair.args[0] is atom.args[0]]
                yield -((slope(level, pair) or ZERO) ** 2) * make("inner", other, other) / weight / 4
        elif set(powers := coefficients(expand(level), atom)) == {1, 2}:
            yield -(as_term(powers[1]) ** 2) / as_term(powers[2]) / 4
    for fact in context.facts("minimizer"):
        f, point = fact.conclusion.args[:2]
        for x in (x for x in atoms(level) if x.args[:1] == (f,)):
            yield (slope(level, x) or ZERO) * make(x.op, f, point)
    yield ZERO


def _steps_from(context: Context, gap: Term) -> list[Step]:
    """The ways to read `gap >= 0` as a step from t to t + 1."""
    present = set(whole_subterms(gap))
    newest = {x for x in atoms(gap) if not is_explicit(x) and later(x, -1) in present and later(x) not in present}
    following = -those(gap, lambda part: not newest.isdisjoint(atoms(part)))
    if not newest or T not in (level := later(following, -1)).free:
        return []
    floors = [x for x in dict.fromkeys(map(normal, _floors(context, level))) if T not in x.free]
    return [Step(normal(level - x), *divided(normal(gap + following - level), normal(level - x))) for x in floors[:2]]


def stated_steps(context: Context) -> list[Step]:
    return context.remember("steps", lambda: [x for gap, _ in _stated(context) for x in _steps_from(context, gap)])


def own_steps(context: Context, atom: Term) -> list[Step]:
    """Those of a running product or extremum."""
    if atom.op not in ("product", "minimum", "maximum") or not is_fixed_but_for_its_end(atom):
        return []
    if atom.op == "product":
        return [Step(atom, normal(atom.args[0](atom.args[2] + 1) - 1), ZERO)]
    side = 1 if atom.op == "minimum" else -1
    bounds = [x for own, x in bounds_on(context, normal(atom.args[0](T))) if own == -side and T not in x.free]
    return [Step(normal(side * (atom - x)), ZERO, ZERO) for x in bounds[:1] or [ZERO]]


@once
def settling(context: Context, step: Step, effort: int) -> list[Theorem] | None:
    """By Robbins and Siegmund's lemma: that what the level loses is summable, and that the level converges."""

    def is_small(part: Term) -> Theorem | None:
        return summable(context, part, effort)

    level, growth, error = step.level, those(step.rate, is_small), those(step.rest, is_small)
    loss = normal((growth - step.rate) * level + error - step.rest)
    values = level, growth, loss, error, ONE
    premises = (summable(context, x, effort) for x in (growth, error))
    if not (both := by_row("robbins_siegmund", values, late(context, step.holds(loss >= 0), effort), *premises)):
        return None
    increments = conclude(summability(level - later(level)), both)
    limit = by_row("limit_by_increments", [level, ONE], increments)
    return [*filter(None, [conclude(summability(loss), both), limit])]


def _bounded_sums(context: Context, effort: int) -> Iterator[Theorem | None]:
    for gap, first_index in _stated(context):
        for whole in occurrences(gap, "sum"):
            body, low, high = whole.args
            if is_running(whole) and (weight := slope(gap, whole)) is not None and T not in weight.free:
                terms, fixed = normal(-weight * body(T)), summands(gap).get(ONE, ZERO)
                start = normal(first_index + high - T)
                n = context.variable("partial sums", INT)
                partial = bind("forall_from", n, bind("sum", T, terms, low, n) <= fixed, start)
                signs = proved(context, bind("forall_from", T, terms >= 0, low), effort)
                bounded = signs and proved(context, partial, effort)
                found = by_row("summable_by_partial_sums", [terms, low, fixed, start], signs, bounded)
                yield found and started_at(found, ONE)


@once
def _derived(context: Context, effort: int) -> list[Theorem]:
    found = [*filter(None, _bounded_sums(context, effort))]
    for step in stated_steps(context):
        found += settling(context, step, effort) or []
    return found


def with_descent(context: Context, effort: int) -> Context:
    """The context with all that such givens make summable or convergent."""
    own = context
    while own.parent and all(x.conclusion.op not in ("forall", "exists", "summable", "and") for x in own.added):
        own = own.parent
    if own.remember("has descent", list[bool]):
        return context
    informed = context.extend(*(_derived(own, effort) or []))
    if informed is not context:
        informed.remember("has descent", list[bool]).append(True)
    return informed
