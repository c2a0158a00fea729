"""That a process ever reaches a level: the maximal inequalities of Ville, Doob and Kolmogorov."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, ZERO, Term, bind, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.instances import range_ends
from ..engine.shapes import atoms, mentions, occurrences
from ..logic.outcomes import pointwise
from ..sums.polynomials import eliminating
from .citing import by_row
from .envelopes import without_losses
from .events import Event, chance, happens, implication, is_random_inequality, read
from .independence import independent_fields
from .means import PLAIN, Mean
from .reading import kind_of
from .slopes import cancelled
from .stated import bound_from, conditioning_fields, gaps, stated


class Inequality(NamedTuple):
    """A row that bounds level**power * P(event), where the event is that the process reaches the level."""

    row: str
    power: int
    first: Term  # the time at which the row's process starts
    values: tuple[Term, ...]


def reaching(context: Context, condition: Term) -> tuple[Term, Term]:
    """What is random in the inequality, and the level that it reaches."""
    groups = PLAIN.separate(context, condition.args[1])
    level = normal(-groups.pop(ONE, ZERO))
    if len(groups) > 1:
        return normal(condition.args[1] + level), level
    [(process, scale)] = groups.items()
    sign = 1 if context.quick(scale >= 0) else -1
    return normal(sign * process), cancelled(sign * level / scale)


def _latest_terms(process: Term, t: Term) -> Term:
    wholes = (whole for whole in occurrences(process, "sum", "product") if whole.args[2] is t)
    return normal(substitute(process, {whole: whole.args[0](t) for whole in wholes}))


def _as_sum(process: Term, t: Term) -> Iterator[tuple[Term, Term, int]]:
    """(first, term, power): the square of the sum of such terms up to t is this power of the process."""
    root, power = process.args[0] if process.op in ("abs", "norm") else process, 2
    if process.op in ("inner", "pow") and len(sums := occurrences(process, "sum")) == 1:
        root, power = sums[0], 1
    for whole in occurrences(root, "sum")[:1]:
        if normal(bind("sum", t, term := _latest_terms(root, t), whole.args[1], t)) is root:
            yield whole.args[1], term, power


def _starts(context: Context, process: Term, low: Term) -> list[Term]:
    """A process may start one step before the event looks at it."""
    steps = (fact.conclusion for fact in context.facts("forall") if mentions(fact.conclusion, "conditional"))
    sums = (whole.args[1] for whole in occurrences(process, "sum", "product"))
    lows = [*(x for formula in steps for x in range_ends(formula)[0]), *sums]
    return [normal(low - 1), low] if low in lows or normal(low - 1) in lows else [low]


def _drift(context: Context, mean: Mean, process: Term, t: Term) -> Term:
    """By how much the process is stated to grow at most, in the conditional mean."""
    for gap in gaps(stated(context, process)):
        if (bound := bound_from(gap, mean.of(process))) is not None:
            return without_losses(pointwise(context), normal(bound - substitute(process, {t: t - 1})))
    return ZERO


def _inequalities(
    context: Context, process: Term, level: Term, t: Term, low: Term, high: Term, allowance: Term
) -> Iterator[Inequality]:
    inside, step = context.assume(t > low, t <= high), _latest_terms(process, t)
    fields = dict.fromkeys([*conditioning_fields(inside, step), *independent_fields(inside, step)])
    for past in (field for field in fields if t in field.free):
        present = normal(substitute(past, {t: t + 1}))
        for first, term, power in _as_sum(process, t):
            row = f"kolmogorov_inequality_of_{kind_of(term)}"
            yield Inequality(row, power, normal(first - 1), (term, level**power, first, high, present))
            return
        for power in (1, 2):
            if PLAIN.of(substitute(process**power, {t: high})) in atoms(allowance):
                yield Inequality("doob_inequality", power, low, (process**power, level**power, low, high, present))
        drift = _drift(inside, Mean(past), process, t)
        for first in _starts(context, process, low) if pointwise(inside).quick(process >= 0) else ():
            yield Inequality("maximal_inequality", 1, first, (process, drift, level, first, high, present))


def _applied(
    context: Context, formula: Term, process: Term, level: Term, law: Inequality, effort: int
) -> Theorem | None:
    event = read(context, formula)
    reached = Event((normal(process**law.power >= level**law.power),), event.time, law.first, event.high)

    def then(inner: Context) -> Theorem | None:
        there = inner.prove(process >= level, effort)
        if there and law.power == 2:
            sign = inner.quick(level >= 0)
            there = sign and combine(reached.conditions[0], [there, there], [there, sign])
        return there and event.time and happens(inner, reached, event.time, there)

    covered = implication(context, formula, then)
    return covered and by_row(context.extend(covered), law.row, formula, *law.values, index=event.time, effort=effort)


def by_maximal_inequality(context: Context, formula: Term, allowance: Term, effort: int) -> Theorem | None:
    conditions, t, low, high = read(context, formula)
    if t is None or high is None or len(conditions) != 1 or not is_random_inequality(conditions[0]):
        return None
    (process, level), goal = reaching(context, conditions[0]), normal(chance(formula) <= allowance)
    for law in () if t in level.free else _inequalities(context, process, level, t, low, high, allowance):
        if known := _applied(context, formula, process, level, law, effort):
            reduction = eliminating(context, goal, known.conclusion, chance(formula))
            rest = reduction and context.prove(reduction.goal, max(effort, 1))
            if reduction and rest:
                return reduction.back(rest, known)
    return None
