"""An integral against a sum of its integrand's values, and a series against its partial sums."""

from collections.abc import Iterator

from ...kernel.normal import normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import INT
from ...kernel.terms import ONE, Term, abstract, bind, equal, make, number, ordered, substitute
from ..analysis.pieces import renamed
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import conclude, under
from ..engine.monomials import slope
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..engine.shapes import atoms, occurrences
from ..logic.ranges import throughout
from .attempts import arithmetic, attempt_at, proved
from .integrals import evaluated, existing
from .sequences import T, increment, is_explicit, later
from .series import shifted
from .totals import Total, Value, itself, negated

Bound = tuple[Term, list[Theorem]]  # on an integral, with its proof and then further facts


def _on_each_step(
    context: Context, whole: Total, t: Term, guards: list[Term], top: Term, effort: int
) -> Theorem | None:
    """That the integrand is at most `top` on this interval, for each t that meets the guards."""
    inside = context.assume(*guards)
    s, around = whole.name(inside), whole.inside(inside)
    each = proved(around, whole.at(s) <= top, effort) if plausible(around, whole.at(s) <= top) else None
    return each and generalise(under(generalise(under(each, *whole.sides(inside)[0]), s), *guards), t)


def _below_series(context: Context, known: Value, k: int, effort: int) -> Bound | None:
    """The series of the values at the left (0) or right (1) ends of the unit intervals."""
    whole, [low] = known.total, known.total.ends
    t = context.variable(("unit", whole.ends), INT)
    values = Total("series", normal(abstract(t, whole.at(t))), (normal(low + k),))
    every = low.sort == INT and _on_each_step(context, whole.over(t, t + 1), t, [t >= low], values.at(t + k), effort)
    if not every or not (small := proved(context, values.exists, effort)):
        return None
    steps = shifted(itself(values, small), number(k))
    law = Lemma("integral_from_below_sum").at(whole.body, steps.total.body, low)
    bound = conclude(whole.term <= steps.total.term, law, every, steps.theorem, known.theorem)
    return values.term, [combine(whole.term <= values.term, bound, steps.equation), small]


def _paths(whole: Total, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Points in `T` that cut the interval, and the range of the steps to them: as in a sum at hand, or the integers."""
    low, high = whole.ends
    for _, first, last in (x.args for x in atoms(goal) if x.op == "sum"):
        for n in (n for n in ordered(last.free & high.free) if slope(last, n) is ONE):
            path = normal(substitute(high, {n: T - (last - n)}))
            if normal(substitute(path, {T: first - 1})) is low:
                yield path, first, last
    if low.sort == high.sort == INT:
        yield from ((T, normal(low + 1), high), (normal(T + 1), low, normal(high - 1)))


def _below_sum(context: Context, known: Value, goal: Term, k: int, effort: int) -> Bound | None:
    """The sum of each step's width times the value at its left (0) or right (1) end."""
    whole = known.total
    if not (found := next(_paths(whole, goal), None)):
        return None
    (path, first, last), t = found, context.variable(("step", whole.ends), INT)
    x, h, top = (abstract(T, y) for y in (path, increment(path), whole.at(later(path, k - 1))))

    def is_width(i: Term) -> Term:
        return (h(i) >= 0) & equal(x(i), x(i - 1) + h(i))

    every = _on_each_step(context, whole.over(x(t - 1), x(t)), t, [t >= first, t <= last], top(t), effort)
    proper = every and proved(context, first - 1 <= last, effort)
    widths = proper and throughout(context, is_width, first, last, attempt_at(effort))
    if not (every and proper and widths):
        return None
    above = normal(bind("sum", T, h(T) * top(T), first, last))
    law = Lemma("integral_below_steps").at(whole.body, top, h, x, first, last)
    return above, [conclude(whole.term <= above, law, every, proper, widths, known.theorem)]


def _bounds(context: Context, known: Value, goal: Term, side: int, effort: int) -> Iterator[Bound]:
    signed = known if side > 0 else negated(known)
    for k in (0, 1)[::side]:
        if known.total.is_endless:
            found = _below_series(context, signed, k, effort)
        else:
            found = _below_sum(context, signed, goal, k, effort)
        if found:
            above, (bound, *others) = found
            yield side * above, [combine(side * known.total.term <= above, bound, signed.equation), *others]


def _in_place(context: Context, goal: Term, atom: Term, bound: Bound, effort: int) -> Theorem | None:
    value, (fact, *others) = bound
    proof = proved(context.extend(*others), substitute(goal, {atom: value}), effort)
    return proof and arithmetic(context.extend(proof, fact, *others), goal, effort)


def by_sums(context: Context, goal: Term, whole: Total, effort: int) -> Iterator[Theorem | None]:
    """With a sum in place of the integral."""
    weight = slope(goal.args[1], whole.term)
    if weight is not None and (known := existing(context, whole, effort)):
        for bound in _bounds(context, known, goal, 1 if context.quick(weight <= 0) else -1, effort):
            yield _in_place(context, goal, whole.term, bound, effort)


def by_integral(context: Context, goal: Term, whole: Total, effort: int) -> Theorem | None:
    """With the integral of its falling terms in place of the series, if that has a closed form."""
    weight = slope(goal.args[1], whole.term)
    if weight is None or not is_explicit(whole.at(T)) or occurrences(whole.at(T), "product", "sum", "floor"):
        return None
    k = 1 if context.quick(weight <= 0) else 0
    smooth = Total("integral_from", whole.body, (normal(whole.ends[0] - k),))
    smooth = smooth.with_body(s := smooth.name(context), renamed(whole.at(T), {T: s}))
    if not plausible(smooth.inside(context), smooth.at(s) >= smooth.at(s + 1)):
        return None
    known = evaluated(context, smooth, effort)
    if not known or not plausible(context, rest := substitute(goal, {whole.term: known.value})):
        return None
    proof = proved(context, rest, effort)
    found = proof and _below_series(context, signed := negated(known) if k else known, k, effort)
    return proof and found and arithmetic(context.extend(proof, signed.equation, *found[1]), goal, effort)


def by_partial_sum(context: Context, goal: Term, whole: Total, effort: int) -> Iterator[Theorem | None]:
    """With the sum up to the goal's horizon in place of a series of nonnegative terms."""
    horizon = next((n for n in ordered(goal.free - whole.term.free) if n.sort == INT), None)
    small = horizon and context.lookup(whole.exists)
    if not (horizon and small and (signs := whole.nonnegative_terms(context, Context.quick))):
        return
    for last in (horizon - 1, horizon):
        finite = normal(make("sum", whole.body, *whole.ends, last))
        law = Lemma("below_series").at(whole.body, *whole.ends, last)
        rest = normal(substitute(goal, {whole.term: finite}))
        if plausible(context, rest) and (proof := proved(context, rest, effort)):
            yield arithmetic(context.extend(proof, conclude(finite <= whole.term, law, small, signs)), goal, effort)
