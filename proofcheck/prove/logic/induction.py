"""Induction over a range whose end stays fixed, so that givens about the whole range remain usable."""

from collections.abc import Callable, Sequence

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT
from ...kernel.terms import FALSE, ZERO, Term, any_of, implies, make, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, axiom, by_cases, conclude, under
from ..engine.instances import range_ends
from ..engine.scope import function
from ..engine.shapes import is_index_comparison, occurrences
from .ranges import Attempt, Body, at_effort, for_each_index, within

Step = Callable[[Context, Term], Theorem | None]  # proves the claim at n + 1, given n and a context with the claim at n


def induct(context: Context, claim: Body, start: Term, end: Term | None, base: Attempt, step: Step) -> Theorem | None:
    """The claim for every integer from `start` up to `end`, or without end."""

    def beyond(index: Term) -> Term:
        return FALSE if end is None else index > end

    def guarded(index: Term) -> Term:
        return any_of(beyond(index), claim(index))

    n = context.variable(("induction", normal(start), end), INT, "n", is_index=False)
    inside = context.assume(n >= start, ~beyond(n + 1))
    following = step(inside.assume(claim(n)), n)
    if not following:
        return None
    # The base comes second, as a wrong guess mostly fails in the step.
    nonempty = context.quick(~beyond(start))
    first = base(context if nonempty else context.assume(~beyond(start)), normal(claim(start)))
    if not first:
        return None
    assumed = [n >= start, ~beyond(n + 1), claim(n)]
    earlier = inside.quick(~beyond(n))
    if not earlier:
        return None
    onward = conclude(
        any_of(n < start, implies(guarded(n), guarded(n + 1))),
        under(following, *assumed),
        under(earlier, *assumed[:2]),
    )
    rule = axiom("induction", function(INT, guarded), start)
    first = first if nonempty else under(first, ~beyond(start))
    return conclude(make("forall_from", function(INT, guarded), start), rule, first, generalise(onward, n))


def up_to(context: Context, claim: Body, start: Term, end: Term, base: Attempt, step: Step) -> Theorem | None:
    """The claim at `end`, which is evidently no less than `start`."""
    reached = context.quick(end >= start)
    always = reached and induct(context, claim, start, end, base, step)
    if not (reached and always):
        return None
    return conclude(claim(end), at(always, end) if always.conclusion.op == "forall" else always, reached)


def strongly_up_to(
    context: Context, claim: Body, start: Term, end: Term, case: Callable[[Context, Term, Term], Theorem | None]
) -> Theorem | None:
    """The claim at `end`, where each case may use all those before it."""

    def before(n: Term) -> Term:
        return make("forall_in", function(INT, claim), start, n - 1)

    def all_before(inner: Context, n: Term, each: Callable[[Context, Term], Theorem | None]) -> Theorem | None:
        k, inside = within(inner, start, n - 1)
        proof = each(inside, k)
        return proof and for_each_index(k, start, n - 1, claim(k), proof)

    def vacuous(_: Context, k: Term) -> Theorem:
        return combine(FALSE, assume(k >= start), assume(k <= start - 1))

    def step(inner: Context, n: Term) -> Theorem | None:
        def earlier(inside: Context, j: Term) -> Theorem | None:
            covered = inside.quick((j >= start) & (j <= n - 1))
            return covered and conclude(claim(j), at(assume(before(n)), j), covered)

        def one_case(inside: Context, k: Term) -> Theorem | None:
            known = all_before(inside, k, earlier)
            return known and case(inside.extend(known), k, normal(claim(k)))

        return all_before(inner, n + 1, one_case)

    every = up_to(context, before, start, normal(end + 1), lambda inner, _: all_before(inner, start, vacuous), step)
    reached = context.quick(end >= start)
    return every and reached and conclude(claim(end), at(every, end), reached)


def lower_bounds(context: Context, name: Term) -> list[Term]:
    """What the integer variable is given to be at least, the greatest number first."""
    found = []
    for fact in context.by_atom.get(name, ()):
        formula = fact.conclusion
        if formula.op == "le" and is_index_comparison(formula):
            low = normal(name - formula.args[1])
            if name not in low.free:
                found.append(low)
    numbers = sorted((low for low in found if low.op == "number"), key=lambda low: low.value)
    return numbers[-1:] + [low for low in found if low.op != "number"]


def _empty_at(goal: Term, name: Term) -> list[Term]:
    """The values of the variable at which a range of the goal has just become empty."""
    ranges = [(atom.args[1], atom.args[2]) for atom in occurrences(goal, "sum", "product")]
    for universal in occurrences(goal, "forall"):
        lows, highs = range_ends(universal)
        ranges += [(low, high) for low in lows for high in highs]
    values = (normal(name - (high - low + 1)) for low, high in ranges)
    return list(dict.fromkeys(value for value in values if name not in value.free))


def from_some_start(
    context: Context, goal: Term, name: Term, effort: int, onward: Callable[[Context, Term], Theorem | None]
) -> Theorem | None:
    """The goal, by `onward` from a value that the variable is given to reach, or else by cases on reaching one."""
    if starts := lower_bounds(context, name):
        return next(filter(None, (onward(context, start) for start in starts[:2])), None)
    start = next(iter(_empty_at(goal, name)), ZERO)
    if reached := context.quick(name >= start):
        return onward(context.extend(reached), start)
    below = at_effort(effort)(context.assume(name < start), goal)
    above = below and onward(context.assume(name >= start), start)
    return by_cases(goal, [(name < start, below), (name >= start, above)]) if below and above else None


def by_induction(
    context: Context, goal: Term, name: Term, effort: int, at_index: Sequence[Theorem] = ()
) -> Theorem | None:
    """Any goal, by induction on its free integer variable `name`. A step from n has these universal facts at n."""
    attempt = at_effort(effort)

    def claim(n: Term) -> Term:
        return substitute(goal, {name: n})

    def step(inner: Context, n: Term) -> Theorem | None:
        return attempt(inner.extend(*(at(fact, n) for fact in at_index)), claim(n + 1))

    def onward(inner: Context, start: Term) -> Theorem | None:
        return up_to(inner, claim, start, name, attempt, step)

    return from_some_start(context, goal, name, effort, onward)
