"""What exp, log, powers, sin and cos say about the atoms present, for the provers that see only polynomials."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice, permutations

from ...kernel.axioms import exp, log
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, ZERO, Term, is_natural, number, total
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import congruence
from ..engine.instances import conjuncts
from ..engine.rows import Lemma
from ..engine.shapes import atoms, constant, root_degree
from ..engine.signs import sign
from . import laws, trigonometry
from .canonical import is_transcendental, log_step, rewriting
from .fractions import identity

MAX_RELATED = (5, 7, 9, 12)  # atoms of one kind that are compared in pairs, at each effort
MAX_SHIFT = 4  # x**(k + n) is related to x**k up to this n

Found = Iterator[Theorem | None]

# Laws that are tried in turn, until the premises of one are evident.
_EXP_ORDER = laws.exp_increasing, laws.exp_monotone
_LOG_ORDER = laws.log_increasing, laws.log_monotone
_BASE_ORDER = laws.base_increasing, laws.base_monotone, laws.base_antitone
_EXPONENT_ORDER = (
    laws.exponent_increasing,
    laws.exponent_monotone,
    laws.exponent_antitone,
    laws.exponent_antitone_from_zero,
)
_TANGENTS = laws.convex_tangent, laws.concave_tangent, laws.falling_tangent
_POWER_SUMS = laws.power_sum, laws.power_sum_from_zero


def _first(context: Context, lemmas: Sequence[Lemma], *values: Term) -> Theorem | None:
    return next(filter(None, (law(context, *values) for law in lemmas)), None)


def exp_facts(context: Context, atom: Term) -> Iterable[Theorem]:
    [x] = atom.args
    found: list[Theorem | None] = [laws.exp_positive(x)]
    if x.free:
        found.append(_first(context, _EXP_ORDER, x, ZERO) or _first(context, _EXP_ORDER, ZERO, x))
    return filter(None, found)


def log_facts(context: Context, atom: Term) -> Iterable[Theorem]:
    [x] = atom.args
    order = (_first(context, _LOG_ORDER, ONE, x) or _first(context, _LOG_ORDER, x, ONE)) if x.free else None
    return [order] if order else []


def power_facts(context: Context, atom: Term) -> Iterable[Theorem]:
    x, p = atom.args
    if root_degree(atom):
        return []
    size = _first(context, _BASE_ORDER, x, ONE, p), _first(context, _BASE_ORDER, ONE, x, p)
    return filter(None, [_first(context, (laws.power_positive, laws.power_nonnegative), x, p), *size])


def wave_facts(context: Context, atom: Term) -> Iterable[Theorem]:
    [x] = atom.args
    bounds = [fact for fact in conjuncts(trigonometry.within_unit.sure(context, x)) if atom in atoms(fact.conclusion)]
    if atom.op == "sin":
        return filter(None, [*bounds, trigonometry.sin_positive(context, x)])
    if shifted := trigonometry.sin_positive(context, x + trigonometry.RIGHT):
        bounds.append(combine(atom > 0, shifted, trigonometry.sin_quarter_turn.sure(context, x)))
    return bounds


def _ordered(context: Context, x: Term, y: Term, effort: int) -> Context | None:
    """The context, with x <= y evident in it."""
    if context.quick(x <= y):
        return context
    if not effort or context.quick(y <= x) or x.free.isdisjoint(y.free):
        return None
    order = budget.within(0.03 * effort, lambda: context.prove(x <= y, 0))
    return context.extend(order) if order else None


def _with_order(
    context: Context, lemmas: Sequence[Lemma], x: Term, y: Term, effort: int, *rest: Term
) -> Theorem | None:
    known = _ordered(context, x, y, effort)
    return _first(known, lemmas, x, y, *rest) if known else None


def _about_logs(context: Context, logs: Sequence[Term], marks: Sequence[Term], effort: int) -> Found:
    positive = [atom for atom in logs if context.quick(atom.args[0] > 0)]
    arguments = [atom.args[0] for atom in positive]
    marks = [mark for mark in dict.fromkeys(marks) if mark not in arguments and context.quick(mark > 0)]
    pending = [*positive, *(normal(log(mark)) for mark in marks)]
    for atom in pending:
        step = log_step(context, atom) if atom.op == "log" else None
        if step and step[1]:
            yield step[1]
            pending += [part for part in atoms(step[0]) if part.op == "log" and part not in pending]
    points = [*arguments, *marks, *(atom.args[0] for atom in pending if atom.op == "log" and atom.free)]
    points = [*islice(dict.fromkeys(points), MAX_RELATED[effort]), ONE]
    for x, y in permutations(dict.fromkeys(points), 2):
        if x.free or y.free:
            budget.check(150)
            if effort or ONE in (x, y) or not x.free.isdisjoint(y.free):
                yield laws.log_tangent(context, x, y)
            yield _with_order(context, _LOG_ORDER, x, y, effort)


def _about_exps(context: Context, arguments: Sequence[Term], effort: int) -> Found:
    points = [*islice(dict.fromkeys(arguments), MAX_RELATED[effort]), ZERO]
    for x in points:
        if any(atom.op == "log" for atom in atoms(x)):
            yield from (step.theorem for step in rewriting(context, exp(x))[1])
    for x, y in permutations(dict.fromkeys(points), 2):
        if x.free or y.free:
            budget.check(100)
            if effort or y is ZERO or x is ZERO:
                yield laws.exp_tangent(context, x, y)
            yield _with_order(context, _EXP_ORDER, x, y, effort)
    for x, y in combinations_with_replacement(points[:-1], 2):
        if normal(x + y) in points or (sign(context, x + y) and not context.quick(x * y >= 0)):
            yield laws.exp_sum(x, y)
    for x, y in combinations(points[:-1], 2):
        if not normal(x - y).free:
            yield laws.exp_sum(y, x - y)


def _shift(context: Context, x: Term, low: Term, steps: int) -> Found:
    """x**(low + steps) as a multiple of x**low."""
    whole = _first(context, _POWER_SUMS, x, low, ZERO + steps)
    if whole or low.sort != INT:
        yield whole
    else:
        yield from (laws.power_step(context, x, normal(low + step)) for step in range(steps))


def _about_one_base(context: Context, x: Term, exponents: Sequence[Term], effort: int) -> Found:
    for p, q in permutations(exponents, 2):
        gap = constant(q - p)
        if gap is None:
            yield _first(context, _EXPONENT_ORDER, x, p, q)
        elif 0 < gap <= MAX_SHIFT:
            yield from _shift(context, x, p, int(gap.p)) if gap.q == 1 else [_first(context, _POWER_SUMS, x, p, q - p)]
    for p, q in combinations_with_replacement(exponents, 2):
        for r in (ZERO, *exponents):
            gap = constant(p + q - r)
            if gap is not None and abs(gap) <= MAX_SHIFT:
                whole = [laws.whole_power_sum] if p.sort == q.sort == INT else []
                yield _first(context, [*_POWER_SUMS, *whole], x, p, q)
                if gap and r is not ZERO:
                    yield _first(context, _POWER_SUMS, x, *((r, p + q - r) if gap > 0 else (p + q, r - p - q)))
    for p in exponents:
        for mark in map(number, range(1, 1 + (MAX_SHIFT if is_natural(p) else 1))):  # a large power of a sum is an atom
            yield _first(context, _EXPONENT_ORDER, x, mark, p) or _first(context, _EXPONENT_ORDER, x, p, mark)
        if x.op == "pow":
            yield _first(context, (laws.power_of_power, laws.power_of_power_from_zero), *x.args, p)


def _about_one_exponent(context: Context, p: Term, bases: Sequence[Term], effort: int) -> Found:
    tangents = (*_TANGENTS, laws.whole_tangent) if p.sort == INT else _TANGENTS
    for x, y in permutations(dict.fromkeys([*bases, ONE]), 2):
        if y is ONE or x is not ONE or effort:
            yield _first(context, tangents, x, y, p)
        if ONE not in (x, y):
            yield _with_order(context, _BASE_ORDER, x, y, effort, p)
    for x, y in combinations_with_replacement(bases, 2):
        for z in (ONE, *bases):
            if z not in (x, y) and z.free <= x.free | y.free and (same := identity(context, x * y, z)):
                yield _first(context, (laws.power_product, laws.power_product_from_zero), x, y, p)
                yield congruence(lambda base: base**p, x * y, z, same)


def _about_powers(context: Context, present: Sequence[Term], effort: int) -> Found:
    by_base: dict[Term, list[Term]] = {}
    by_exponent: dict[Term, list[Term]] = {}
    for atom in present:
        by_base.setdefault(atom.args[0], []).append(atom.args[1])
        by_exponent.setdefault(atom.args[1], []).append(atom.args[0])
    for x, exponents in by_base.items():
        yield from _about_one_base(context, x, exponents, effort)
    for p, bases in by_exponent.items():
        yield from _about_one_exponent(context, p, bases, effort)
    # Powers of different bases whose exponents differ by a constant meet at a common exponent.
    for (x, p), (y, q) in permutations((atom.args for atom in present), 2):
        gap = constant(q - p)
        if x is not y and p is not q and context.quick(p <= q) and context.quick(y >= 1):
            yield _with_order(context, (laws.both_increasing, laws.both_monotone), x, y, effort, p, q)
        if x is not y and gap and gap.q == 1 and 0 < gap <= MAX_SHIFT and x not in by_exponent[q]:
            yield from _shift(context, x, p, int(gap.p))
            yield from _about_one_exponent(context, q, [x, y], effort)


def _joint(context: Context, present: Sequence[Term], effort: int) -> Found:
    exps, logs, raised = (
        [atom for atom in present if atom.op == op][: MAX_RELATED[effort]] for op in ("exp", "log", "pow")
    )
    yield from _about_powers(context, raised, effort)
    exponents = [atom.args[0] for atom in exps]
    for atom in raised if exps else ():
        x, p = atom.args
        yield laws.power_below_exp(context, x, p)
        exponents.append(normal(p * (x - 1)))
    if logs:
        yield from _about_logs(context, logs, [*exps, *raised] if effort else [], effort)
    if exponents:
        yield from _about_exps(context, exponents, effort)
    if waves := [atom for atom in present if atom.op in ("sin", "cos")]:
        yield from map(trigonometry.pythagoras, dict.fromkeys(atom.args[0] for atom in waves))
        yield from (step.theorem for step in rewriting(context, total(*waves))[1])


def joint_facts(context: Context, present: Sequence[Term], effort: int) -> Iterable[Theorem]:
    special = tuple(atom for atom in present if is_transcendental(atom))
    if not special:
        return []
    return context.remember(("analysis", special, effort), lambda: list(filter(None, _joint(context, special, effort))))
