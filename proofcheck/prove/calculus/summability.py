"""That a sequence is summable: by linearity, by comparison, and by the ratio test."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from ...kernel import polynomial as poly
from ...kernel.axioms import log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import REAL
from ...kernel.terms import ONE, ZERO, Term, bind, equal, number, substitute, times
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.instances import slots
from ..engine.search import REFUSAL, SECONDS
from ..engine.shapes import atoms, constant, occurrences
from ..sums.antidifferences import powers
from .asymptotics import branches, is_geometric, is_wave, leading, ratio
from .attempts import first, once, proved
from .descent import with_descent
from .late_terms import known_divergent, known_summable, late, no_larger, started_at, summability
from .limits import bounded, each_with_the_rest, factors, limit
from .primitives import NeedsCases, primitive
from .sequences import T, bounds_on, by_row, divided, fading, increment, is_explicit, is_running, later, size, summands

SHARE = 6  # of a technique's seconds


def _plus(context: Context, weight: Term, x: Term, small: Theorem | None, term: Term, effort: int) -> Theorem | None:
    """The term is a multiple of the summable x, and a rest."""
    if not small or x is term:
        return small
    rest = normal(term - weight * x)
    return by_row("summable_linear", [x, rest, weight, ONE], small, tested(context, rest, effort))


def by_comparison(context: Context, term: Term, bound: Term, small: Theorem | None, effort: int) -> Theorem | None:
    """The term is in the end no larger than the summable bound."""
    return small and by_row("summable_dominated", [term, bound, ONE], small, no_larger(context, term, bound, effort))


def _times(context: Context, term: Term, x: Term, small: Theorem | None, y: Term, effort: int) -> Theorem | None:
    """The term is the summable x times y, which may be bounded."""
    if not small or not (most := bounded(context, y, effort)):
        return None
    if normal(x * y) is term:
        return by_row("summable_times_bounded", [x, y, ONE, most.value], small, most.theorem)
    same = late(context, equal(term, x * y), effort)
    return by_row("summable_multiple", [term, x, y, most.value, ONE], small, most.theorem, same)


def _by_ratio(context: Context, term: Term, effort: int) -> Theorem | None:
    if (change := ratio(term)) is None or not (own := limit(context, change, effort)):
        return None
    shrinks = proved(context, size(own.value) < 1, effort)
    step = shrinks and late(context, equal(later(term), change * term), effort)
    return by_row("ratio_limit_test", [term, change, own.value, ONE], own.theorem, shrinks, step)


def _by_scale(context: Context, term: Term, effort: int) -> Iterator[Theorem | None]:
    """By comparison with 1/t**2, or with Bertrand's 1/(t*log(t)**(1 + p)) for some positive p."""
    order = leading(term)
    if order and order[0] is not ZERO and order[1] >= -1:
        return
    if order and order[1] <= -2:
        small = by_row("inverse_squares_converge", [ONE])
        yield _times(context, term, normal(1 / T**2), small, normal(term * T**2), effort)
    logs = [n for base, n in powers(term, T)[1].items() if base.op == "log"]
    for p in dict.fromkeys([*(normal((-n - 1) / 2) for n in logs), ONE]):
        small = by_row("bertrand_converges", [p, ONE], context.quick(p > 0))
        yield by_comparison(context, term, log(T) ** -p / (T * log(T)), small, effort)


def _of_explicit(context: Context, term: Term, effort: int) -> Iterator[Theorem | None]:
    """A product."""
    [monomial] = expand(term)
    wave, rest = (normal(monomial_term(tuple(x for x in monomial if is_wave(x[0]) == own))) for own in (True, False))
    if wave is not ONE:
        yield _times(context, term, rest, tested(context, rest, effort), wave, effort)
        return
    for x in [*(atom.args[0] for atom in occurrences(term, "pow")), ONE] if occurrences(term, "product") else ():
        law = axiom("exp_series", x)
        if law.conclusion.args[0].args[0] is summability(term).args[0]:
            yield started_at(conclude(law.conclusion.args[0], law), ONE)
    if is_geometric(term):
        yield _by_ratio(context, term, effort)
    yield from _by_scale(context, term, effort)


def _quotient(term: Term, other: Term) -> Term:
    """With their common factors struck out."""
    counts, weight = Counter[Term](), poly.UNIT
    for whole, side in ((term, 1), (other, -1)):
        lead, found = poly.factors(expand(whole))
        weight *= lead**side
        for factor, count in found:
            base = as_term(factor)
            counts[base.args[0] if base.op == "inv" else base] += side * count * (-1 if base.op == "inv" else 1)
    return normal(times(number(weight), *(base**count for base, count in counts.items() if count)))


def _is_tame(context: Context, atom: Term) -> bool:
    """Whether a factor may be bounded. The inverse of a cell is only if a given keeps the cell from 0."""
    inside = atom.args[0] if atom.op == "inv" else ZERO
    return atoms(inside) != [inside] or is_explicit(inside) or any(x is not ZERO for _, x in bounds_on(context, inside))


def _sequences(term: Term) -> set[Term]:
    return {name for name in term.free if isinstance(name.sort, tuple)}


def _known(context: Context, term: Term) -> Iterator[tuple[Term, Theorem | None]]:
    """The summable sequences, also shifted to where they share a cell with the term."""
    for stated, fact in known_summable(context).items():
        if T in stated.free:
            yield stated, fact
        offsets = (i - j for place, i in slots(term) for own, j in slots(stated) if place == own and T in i.free)
        for by in dict.fromkeys(filter(None, map(constant, offsets))):
            moved = by_row("summable_shifted", [stated, ONE, by], fact) if by.q == 1 else None
            yield later(stated, by), moved and started_at(moved, ONE)


def _from_known(context: Context, term: Term, effort: int) -> Iterator[Theorem | None]:
    for known, small in _known(context, term):
        weight, _ = divided(term, known)
        if weight is not ZERO and T not in weight.free:
            yield _plus(context, weight, known, small, term, effort)
        if _sequences(term) & _sequences(known) or is_explicit(term):
            quotient = _quotient(term, known)
            if all(_is_tame(context, atom) for atom in atoms(quotient)):
                yield _times(context, term, known, small, quotient, effort)


def _of_product(context: Context, term: Term, effort: int) -> Iterator[Theorem | None]:
    each = factors(term)
    if len(each) == 2 and each[0] is not each[1] and (one := tested(context, normal(each[0] ** 2), effort)):
        yield by_row("summable_product", [*each, ONE], one, tested(context, normal(each[1] ** 2), effort))
    for x, y in each_with_the_rest(each):
        yield _times(context, term, x, tested(context, x, effort), y, effort)
        yield _times(context, term, y, tested(context, y, effort), x, effort)
        for bound in _ceilings(context, x):
            larger = normal(bound * (bound if y is x else y))
            yield by_comparison(context, term, larger, tested(context, larger, effort), effort)


def _ceilings(context: Context, term: Term) -> list[Term]:
    stated = [bound for side, bound in bounds_on(context, term) if side > 0 and T in bound.free]
    return list(dict.fromkeys([*stated, *(term.args if term.op == "min" else ())]))


def _by_branches(context: Context, term: Term, effort: int) -> Iterator[Theorem | None]:
    if (both := branches(term)) and (one := tested(context, both[0], effort)):
        other = tested(context, both[1], effort)
        either = other and late(context, equal(term, both[0]) | equal(term, both[1]), effort)
        yield by_row("summable_either", [term, *both, ONE], one, other, either)


def _with_memory(context: Context, term: Term, effort: int) -> Iterator[Theorem | None]:
    """A fading sum, or an increment times a function of the running sum, whose primitive is then a potential."""
    if found := fading(term):
        b, q, _ = found
        yield by_row("fading_summable", found, context.quick(q >= 0), context.quick(q < 1), tested(context, b, effort))
    for whole in filter(is_running, occurrences(term, "sum")):
        z = context.variable("level", REAL, "s")
        density = _quotient(normal(substitute(term, {whole: z})), increment(whole))
        with suppress(NeedsCases):
            if T not in density.free and (gain := primitive(context.assume(z > 0), density, z)):
                level = normal(-substitute(gain, {z: later(whole, -1)}))
                start = normal(whole.args[1] + 1 + T - whole.args[2])
                falls = bind("forall_from", T, (size(term) <= level - later(level)) & (level >= 0), start)
                small = by_row("summable_by_potential", [term, level, start, ZERO], proved(context, falls, effort))
                yield small and started_at(small, ONE)


def _ways(context: Context, term: Term, effort: int) -> Iterator[Theorem | None]:
    pieces = summands(term)
    part, weight = next(iter(pieces.items()))
    may_cancel = is_explicit(term) and len(pieces) > 1
    yield from _by_branches(context, term, effort)
    if part is term and (is_explicit(term) or is_geometric(term)):
        yield from _of_explicit(context, term, effort)
    elif part is not term and not (may_cancel and any(x and x[1] >= -1 for x in map(leading, pieces))):
        yield _plus(context, weight, part, tested(context, part, effort), term, effort)
    yield from _by_scale(context, term, effort) if may_cancel else ()
    plain = term.args[0] if term.op == "abs" else term
    other = known_summable(context).get(size(term)) if plain is term else tested(context, plain, effort)
    if other:
        yield conclude(summability(term), other, *filter(None, [by_row("summable_abs", [plain, ONE])]))
    yield from _from_known(context, term, effort)
    if is_explicit(term):
        return
    yield from _with_memory(context, term, effort)
    for bound in _ceilings(context, term):
        yield by_comparison(context, term, bound, tested(context, bound, effort), effort)
    yield from _of_product(context, term, effort) if part is term else ()
    for known, small in _known(context, term):
        if _sequences(known) == _sequences(term):
            yield by_comparison(context, term, known, small, effort)


@once
def tested(context: Context, term: Term, effort: int, is_doubted: bool = False) -> Theorem | None:
    """That a normal term in `T` is summable from 1. One that is known not to be is tried only if that is doubted."""
    if T not in term.free:
        return by_row("summable_zero", [ONE]) if term is ZERO else None
    if term in known_summable(context) or (term in known_divergent(context) and not is_doubted):
        return known_summable(context).get(term)
    return first(_ways(context, term, effort))


def by_convergence_tests(context: Context, goal: Term, effort: int) -> Theorem | None:
    """No other technique helps with such a goal, so it has a place among the logical ones, and its own limit."""

    def attempt() -> Theorem | None:
        term = normal(goal.args[0](T))
        found = tested(context, term, effort) if is_explicit(term) else None
        found = found or tested(with_descent(context, effort), term, effort)
        return found and started_at(found, goal.args[1])

    with suppress(REFUSAL):
        return context.quick(goal) or (None if T in goal.free else budget.within(SHARE * SECONDS[effort], attempt))
    return None
