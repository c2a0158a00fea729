"""General laws of sums and products, each proved once for arbitrary sequences."""

from collections.abc import Callable, Sequence

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ONE, ZERO, Term, equal, function, make, total
from ..analysis.laws import certainly, combine
from ..context import Context
from ..derive import by_cases, conclude, lemma, under
from ..search import Search, Toolbox
from .induction import up_to
from .ranges import INDEX, Attempt, Body, Series, emptiness, nonnegative_sum, split, summation

SEQUENCE = (INT, REAL)


def bare(*assumptions: Term) -> Context:
    """A context that knows nothing of sums, so that proving a law never needs that law."""
    return Context(Search(Toolbox())).assume(*assumptions)


def every(claim: Body, low: Term, high: Term) -> Term:
    return make("forall_in", function(INT, claim), low, high)


def by_last_terms(
    context: Context, claim: Body, parts: Callable[[Term], Sequence[Series]], m: Term, n: Term
) -> Theorem:
    """A claim about ranges from m to n >= m - 1, which is evident once their last terms are taken off."""

    def step(inner: Context, k: Term) -> Theorem | None:
        return inner.extend(*(certainly(split(inner, part, k)) for part in parts(k + 1))).quick(claim(k + 1))

    return certainly(up_to(context, claim, m - 1, n, Context.quick, step))


@lemma(INT, INT)
def count(m: Term, n: Term) -> Theorem:
    def ones(k: Term) -> Series:
        return summation(lambda _: ONE, m, k)

    proof = by_last_terms(bare(n >= m - 1), lambda k: equal(ones(k).term, k - m + 1), lambda k: [ones(k)], m, n)
    return under(proof, n >= m - 1)


@lemma(SEQUENCE, INT, INT)
def telescope(a: Term, m: Term, n: Term) -> Theorem:
    """The sum of a(t) - a(t - 1) from m to n is a(n) - a(m - 1)."""

    def steps(k: Term) -> Series:
        return summation(lambda t: a(t) - a(t - 1), m, k)

    def claim(k: Term) -> Term:
        return equal(steps(k).term, a(k) - a(m - 1))

    return under(by_last_terms(bare(n >= m - 1), claim, lambda k: [steps(k)], m, n), n >= m - 1)


def _product_law(holds: Body, a: Term, m: Term, n: Term) -> Theorem:
    """A sign that all factors have is the product's."""
    whole, premise = Series("product", function(INT, a), m, n), every(lambda t: holds(a(t)), m, n)
    context, goal = bare(premise), holds(whole.term)
    empty = certainly(context.assume(n < m - 1).extend(*_if_empty(context.assume(n < m - 1), whole)).quick(goal))
    full = by_last_terms(
        context.assume(n >= m - 1), lambda k: holds(whole.over(m, k).term), lambda k: [whole.over(m, k)], m, n
    )
    return under(by_cases(goal, [(n < m - 1, empty), (n >= m - 1, full)]), premise)


def _if_empty(context: Context, whole: Series) -> list[Theorem]:
    return [emptiness(whole), certainly(context.quick(whole.high < whole.low))]


@lemma(SEQUENCE, INT, INT)
def positive_product(a: Term, m: Term, n: Term) -> Theorem:
    return _product_law(lambda x: x > 0, a, m, n)


@lemma(SEQUENCE, INT, INT)
def nonnegative_product(a: Term, m: Term, n: Term) -> Theorem:
    return _product_law(lambda x: x >= 0, a, m, n)


def telescoped_bound(whole: Series, potential: Body, skipped: int) -> Term:
    """The first few terms, and what the potential gains over the others."""
    head = total(ZERO, *(whole.at(whole.low + k) for k in range(skipped)))
    return normal(head + potential(whole.high) - potential(normal(whole.low + skipped - 1)))


def telescoped(context: Context, whole: Series, potential: Body, skipped: int, attempt: Attempt) -> Theorem | None:
    """That the sum is at most `telescoped_bound`, as each later term is at most the potential's gain."""
    rest = whole.over(whole.low + skipped, whole.high)
    proper, head = context.quick(rest.count >= 0), split(context, whole, rest.low - 1)
    if not (proper and head):
        return None
    gains = rest.of(lambda t: potential(t) - potential(t - 1))
    slack = nonnegative_sum(context, rest.of(lambda t: gains.body(t) - rest.body(t)), attempt)
    if not slack:
        return None
    facts = [head, slack]
    if gains.at(INDEX) is not ZERO:
        gained = equal(gains.term, potential(rest.high) - potential(rest.low - 1))
        facts.append(conclude(gained, telescope(function(INT, potential), rest.low, rest.high), proper))
    return combine(whole.term <= telescoped_bound(whole, potential, skipped), *facts)
