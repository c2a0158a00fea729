"""General laws of sums and products, each proved once for arbitrary sequences."""

from collections.abc import Callable, Sequence

from ...kernel.errors import KernelError
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ONE, Term, equal, function, make
from ..context import Context
from ..derive import by_cases, lemma, under
from ..search import Search, Toolbox
from .induction import up_to
from .ranges import Body, Series, emptiness, split, summation

SEQUENCE = (INT, REAL)


def bare(*assumptions: Term) -> Context:
    """A context that knows nothing of sums, so that proving a law never needs that law."""
    return Context(Search(Toolbox())).assume(*assumptions)


def found(theorem: Theorem | None) -> Theorem:
    if theorem is None:
        raise KernelError("a step in a law of sums was not found")
    return theorem


def every(claim: Body, low: Term, high: Term) -> Term:
    return make("forall_in", function(INT, claim), low, high)


def by_last_terms(
    context: Context, claim: Body, parts: Callable[[Term], Sequence[Series]], m: Term, n: Term
) -> Theorem:
    """A claim about ranges from m to n >= m - 1, which is evident once their last terms are taken off."""

    def step(inner: Context, k: Term) -> Theorem | None:
        return inner.extend(*(found(split(inner, part, k)) for part in parts(k + 1))).quick(claim(k + 1))

    return found(up_to(context, claim, m - 1, n, Context.quick, step))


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
    empty = found(context.assume(n < m - 1).extend(*_if_empty(context.assume(n < m - 1), whole)).quick(goal))
    full = by_last_terms(
        context.assume(n >= m - 1), lambda k: holds(whole.over(m, k).term), lambda k: [whole.over(m, k)], m, n
    )
    return under(by_cases(goal, [(n < m - 1, empty), (n >= m - 1, full)]), premise)


def _if_empty(context: Context, whole: Series) -> list[Theorem]:
    return [emptiness(whole), found(context.quick(whole.high < whole.low))]


@lemma(SEQUENCE, INT, INT)
def positive_product(a: Term, m: Term, n: Term) -> Theorem:
    return _product_law(lambda x: x > 0, a, m, n)


@lemma(SEQUENCE, INT, INT)
def nonnegative_product(a: Term, m: Term, n: Term) -> Theorem:
    return _product_law(lambda x: x >= 0, a, m, n)
