"""What is known of the entropies and divergences in a goal, and of the steps of exponential weights around it."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import islice
from typing import TypeVar

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import DIMENSION, Term, make, ordered, subterms
from ..engine.context import Context
from ..engine.derive import certainly
from ..engine.rows import Lemma
from ..engine.shapes import mentions, occurrences, operations
from ..logic.ranges import at_effort, for_each_index
from ..sums.laws import by_row
from .gauges import sums_over_time
from .reducing import indices_in
from .weights import Run, Step, added_since, against, as_run, as_step, is_inside, loss_bound, taken

T = TypeVar("T")

_ROWS = {"kl": ("pinsker", "gibbs"), "entropy": ("entropy_bounds",)}


def by_row_once(context: Context, name: str, *values: Term) -> Theorem | None:
    return context.remember((name, values), lambda: by_row(context, name, values, at_effort(0)))


def _may_be_uniform(context: Context, vector: Term) -> bool:
    stated = [fact.conclusion for fact in context.facts("eq", "forall") if not mentions(fact.conclusion, "exp")]
    return vector.op == "vector" or any({vector, normal(1 / DIMENSION)} <= {*subterms(x)} for x in stated)


def _of_atom(context: Context, atom: Term) -> Iterator[Theorem]:
    yield from islice(filter(None, (by_row_once(context, name, *atom.args) for name in _ROWS[atom.op])), 1)
    if atom.op == "kl" and _may_be_uniform(context, atom.args[1]):
        yield from filter(None, [by_row_once(context, "kl_to_uniform", *atom.args)])


def _home(context: Context, fact: Theorem) -> Context:
    while context.parent and fact.conclusion in context.parent.known:
        context = context.parent
    return context


def _candidates(context: Context) -> list[Theorem]:
    facts = context.facts("eq", "forall")
    return [fact for fact in facts if not operations(fact.conclusion).isdisjoint(("exp", "kl"))]


def _once(context: Context, key: Hashable, work: Callable[[], T | None]) -> T | None:
    """The work may ask for proofs, in which its own answer is not to be sought again."""
    running = context.root.remember("seeking steps", set[Hashable])
    if running:
        return None
    running.add(key)
    try:
        return context.remember(key, work)
    finally:
        running.clear()


def runs(context: Context) -> list[Run]:
    universal = ((_home(context, x), x) for x in _candidates(context) if x.conclusion.op == "forall")
    found = (_once(home, ("run", fact), partial(as_run, home, fact)) for home, fact in universal)
    return list(filter(None, found))


def _single_step(context: Context, fact: Theorem) -> tuple[Step, list[Theorem]] | None:
    step = as_step(context, fact)
    onward = step and taken(context, fact, step)
    return (step, added_since(onward, context)) if step and onward else None


def comparators(context: Context, goal: Term) -> list[Term]:
    """The distributions and the coordinates that the goal may measure progress against."""
    names = [x for x in ordered(goal.free) if x.sort == VECTOR and context.quick(make("simplex", x))]
    return [*names, *indices_in(context, goal)]


def _achieved(context: Context, step: Step, goal: Term) -> Iterator[Theorem]:
    yield loss_bound(context, step, goal)
    yield Lemma("weights_divergence").sure(context, *step.values)
    yield from filter(None, (against(context, step, x) for x in comparators(context, goal)))


def _of_steps(context: Context, goal: Term) -> Iterator[Theorem]:
    is_about_one_step = (mentions(goal, "inner") or mentions(goal, "kl")) and not sums_over_time(goal)
    for run in runs(context):
        yield run.always
        each = _achieved(context.extend(*run.known), run.step, goal) if is_about_one_step else ()
        yield from (for_each_index(run.t, run.low, run.high, fact.conclusion, fact) for fact in each)
    for fact in () if runs(context) else _candidates(context):
        home = _home(context, fact)
        if found := _once(home, ("step", fact), partial(_single_step, home, fact)):
            step, onward = found[0], context.extend(*found[1])
            yield certainly(onward.quick(is_inside(step.q)))
            yield from _achieved(onward, step, goal) if is_about_one_step else ()


def with_entropy(context: Context, goal: Term) -> Context:
    if not any(mentions(formula, op) for formula in (goal, *context.hypotheses) for op in ("exp", "kl", "entropy")):
        return context
    context = context.extend(*_of_steps(context, goal))
    present = occurrences(goal, "kl", "entropy")
    return context.extend(*(fact for atom in present for fact in _of_atom(context, atom)))
