"""The mean of a finite sum is the sum of the means."""

from collections.abc import Callable

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import FIELD, INT, OUTCOME, REAL, VECTOR, Sort
from ...kernel.terms import ORIGIN, ZERO, Term, equal, implies, make
from ..context import Context
from ..derive import at, axiom, by_cases, conclude, lemma, under
from ..lemmas import follows
from ..logic import evidently_all
from ..scope import fresh, function
from .means import PLAIN, Linear, Mean
from .outcomes import W, as_function, at_outcome, integrated, is_random, sure


def _all_finite(mean: Mean, cell: Term, low: Term, high: Term) -> Term:
    return normal(make("forall_in", function(INT, lambda t: mean.finite(cell(t))), low, high))


def _interchange(mean: Mean, family: Term, low: Term, high: Term) -> Theorem:
    cell, means = function(INT, lambda t: family(t, W)), function(INT, lambda t: mean.of(family(t, W)))
    zero = ORIGIN if cell(low).sort == VECTOR else ZERO
    each, n = assume(_all_finite(mean, cell, low, high)), fresh("n", INT)

    def claim(end: Term) -> Term:
        total = make("sum", cell, low, end)
        return mean.finite(total) & sure(normal(equal(mean.of(total), make("sum", means, low, end))))

    def from_part(end: Term, part: Linear, law: Callable[[Term], Theorem], *ranges: Theorem) -> Theorem:
        """The claim, as the law turns the sum of the cells into the part, and the sum of the means into its mean."""
        total, of_means = make("sum", cell, low, end), make("sum", means, low, end)
        whole = mean.version(total, integrated(conclude(equal(total, part.term), law(cell), *ranges)), part)
        regrouped = conclude(equal(of_means, whole.value), law(means), *ranges)
        hole = function(of_means.sort, lambda z: equal(mean.of(total), z))
        same = axiom("substitution", whole.value, of_means, hole)
        equation = conclude(hole(of_means), same, regrouped, at_outcome(whole.equation))
        return conclude(claim(end), whole.finite, integrated(equation, whole.equation))

    def empty(end: Term, order: Theorem) -> Theorem:
        known = axiom("measurable_borel", as_function(zero), mean.field) if mean.field else order
        return from_part(end, mean.constant(zero, known), lambda a: axiom("sum_empty", a, low, end), order)

    ranges = [assume(n >= low - 1), assume(n + 1 <= high)]
    before, total = assume(claim(n)), normal(make("sum", cell, low, n))
    finite, equation = (conclude(part, before) for part in claim(n).args)
    last = mean.itself(cell(n + 1), conclude(mean.finite(cell(n + 1)), at(each, n + 1), *ranges))
    longer = mean.added(Linear(total, normal(make("sum", means, low, n)), finite, equation), last)
    step = from_part(n + 1, longer, lambda a: axiom("sum_split", a, low, n, n + 1), *ranges)
    so_far = function(INT, lambda end: implies(end <= high, claim(end)))
    step = under(step, n >= low - 1, n + 1 <= high, claim(n))
    step = conclude(
        implies(n >= low - 1, implies(so_far(n), so_far(n + 1))), step, follows(implies(n + 1 <= high, n <= high))
    )
    base = empty(low - 1, follows(low - 1 < low))
    onward = conclude(
        make("forall_from", so_far, low - 1), axiom("induction", so_far, low - 1), base, generalise(step, n)
    )
    cases = [
        (high < low, empty(high, assume(high < low))),
        (high >= low - 1, conclude(claim(high), at(onward, high), assume(high >= low - 1))),
    ]
    return under(by_cases(claim(high), cases, follows((high < low) | (high >= low - 1))), each.conclusion)


def _lemmas(sort: Sort) -> tuple[Callable[..., Theorem], Callable[..., Theorem]]:
    family = (INT, (OUTCOME, sort))
    return (
        lemma(family, INT, INT)(lambda *terms: _interchange(PLAIN, *terms)),
        lemma(family, INT, INT, FIELD)(lambda cells, low, high, field: _interchange(Mean(field), cells, low, high)),
    )


_INTERCHANGE = {sort: _lemmas(sort) for sort in (REAL, VECTOR)}


def mean_of_sum(context: Context, mean: Mean, term: Term) -> Linear | None:
    """A sum over a range that is not random, each of whose terms evidently has a finite mean."""
    cell, low, high = term.args
    if is_random(low) or is_random(high) or not (each := evidently_all(context, _all_finite(mean, cell, low, high))):
        return None
    plain, conditional = _INTERCHANGE[VECTOR if term.sort == VECTOR else REAL]
    family = function(INT, lambda t: as_function(cell(t)))
    rule = plain(family, low, high) if mean.field is None else conditional(family, low, high, mean.field)
    value = normal(make("sum", function(INT, lambda t: mean.of(cell(t))), low, high))
    equation = conclude(sure(normal(equal(mean.of(term), value))), rule, each)
    return Linear(normal(term), value, conclude(mean.finite(term), rule, each), equation)
