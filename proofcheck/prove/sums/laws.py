"""General laws of sums and products, each proved once for arbitrary sequences."""

from collections.abc import Callable, Sequence

from ...kernel.axioms import every_in, exp
from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, REAL
from ...kernel.terms import FALSE, ONE, ZERO, Term, all_of, equal, total
from ..analysis.exponential import exp_positive, exp_sum
from ..analysis.laws import evidently
from ..combination import Factors, combine
from ..context import Context
from ..derive import by_cases, by_contradiction, certainly, conclude, congruence, lemma, under
from ..equations import Definition, refold
from ..operations import inverse_facts
from ..scope import function
from ..search import Search, Toolbox
from ..shapes import parts
from .induction import up_to
from .ranges import INDEX, Attempt, Body, Series, emptiness, nonnegative_sum, split, summation, throughout

SEQUENCE = (INT, REAL)


def bare(*assumptions: Term) -> Context:
    """A context that knows nothing of sums, so that proving a law never needs that law."""
    return Context(Search(Toolbox(atom_facts={"inv": [inverse_facts]}))).assume(*assumptions)


def by_last_terms(
    context: Context, claim: Body, ranges: Callable[[Term], Sequence[Series]], m: Term, n: Term
) -> Theorem:
    """A claim about ranges from m to n >= m - 1, which is evident once their last terms are taken off."""

    def step(inner: Context, k: Term) -> Theorem | None:
        return inner.extend(*(certainly(split(inner, part, k)) for part in ranges(k + 1))).quick(claim(k + 1))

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
    whole, premise = Series("product", function(INT, a), m, n), every_in(lambda t: holds(a(t)), m, n)
    context, goal = bare(premise), holds(whole.term)
    empty = evidently(context.assume(n < m - 1).extend(*_if_empty(context.assume(n < m - 1), whole)), goal)
    full = by_last_terms(
        context.assume(n >= m - 1), lambda k: holds(whole.over(m, k).term), lambda k: [whole.over(m, k)], m, n
    )
    return under(by_cases(goal, [(n < m - 1, empty), (n >= m - 1, full)]), premise)


def _if_empty(context: Context, whole: Series) -> list[Theorem]:
    return [emptiness(whole), evidently(context, whole.high < whole.low)]


@lemma(SEQUENCE, INT, INT)
def positive_product(a: Term, m: Term, n: Term) -> Theorem:
    return _product_law(lambda x: x > 0, a, m, n)


@lemma(SEQUENCE, INT, INT)
def nonnegative_product(a: Term, m: Term, n: Term) -> Theorem:
    return _product_law(lambda x: x >= 0, a, m, n)


@lemma(SEQUENCE, INT, INT)
def product_of_fractions(a: Term, m: Term, n: Term) -> Theorem:
    """Factors between 0 and 1 have a product of at most 1."""
    premises = [every_in(lambda t: (a(t) >= 0) & (a(t) <= 1), m, n), n >= m - 1]

    def factors(k: Term) -> Series:
        return Series("product", function(INT, a), m, k)

    def step(inner: Context, k: Term) -> Theorem:
        weak, small, before = (evidently(inner, x >= 0) for x in (a(k + 1), 1 - a(k + 1), 1 - factors(k).term))
        return combine(factors(k + 1).term <= 1, certainly(split(inner, factors(k + 1), k)), [weak, before], small)

    proof = up_to(bare(*premises), lambda k: factors(k).term <= 1, m - 1, n, Context.quick, step)
    return under(certainly(proof), *premises)


def telescoped_bound(whole: Series, potential: Body, skipped: int) -> Term:
    """The first few terms, and what the potential gains over the others."""
    head = total(ZERO, *(whole.at(whole.low + k) for k in range(skipped)))
    return normal(head + potential(whole.high) - potential(normal(whole.low + skipped - 1)))


def telescoped(context: Context, whole: Series, potential: Body, skipped: int, attempt: Attempt) -> Theorem | None:
    """That the sum is at most `telescoped_bound`, as each later term is at most the potential's gain."""
    rest = whole.over(whole.low + skipped, whole.high)
    proper, head = context.quick(rest.length >= 0), split(context, whole, rest.low - 1)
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


def _against_exp(m: Term, n: Term, a: Term, b: Term, direction: int) -> Theorem:
    def factors(k: Term) -> Series:
        return Series("product", function(INT, a), m, k)

    def compared(x: Term, y: Term) -> Term:
        return (x >= 0) & (x <= exp(y)) if direction == 1 else x >= exp(y)

    def claim(k: Term) -> Term:
        return compared(factors(k).term, summation(b, m, k).term)

    def step(inner: Context, k: Term) -> Theorem:
        x, y, exponents = factors(k).term, summation(b, m, k).term, summation(b, m, k + 1)
        inner = inner.extend(exp_positive(y), exp_positive(b(k + 1)))
        same = congruence(exp, normal(exponents.term), normal(y + b(k + 1)), certainly(split(inner, exponents, k)))
        facts = [certainly(split(inner, factors(k + 1), k)), same, exp_sum(y, b(k + 1))]
        pairs = [
            (direction * (exp(y) - x), a(k + 1)),
            (exp(y), direction * (exp(b(k + 1)) - a(k + 1))),
            *([(x, a(k + 1))] if direction == 1 else []),
        ]
        products = [[evidently(inner, factor >= 0) for factor in pair] for pair in pairs]
        goal = normal(claim(k + 1))
        return conclude(goal, *(combine(part, *facts, *products) for part in parts("and", goal)))

    premises = [every_in(lambda t: compared(a(t), b(t)), m, n), n >= m - 1]
    return under(certainly(up_to(bare(*premises), claim, m - 1, n, Context.quick, step)), *premises)


@lemma(INT, INT, SEQUENCE, SEQUENCE)
def product_below_exp(m: Term, n: Term, a: Term, b: Term) -> Theorem:
    return _against_exp(m, n, a, b, 1)


@lemma(INT, INT, SEQUENCE, SEQUENCE)
def product_above_exp(m: Term, n: Term, a: Term, b: Term) -> Theorem:
    return _against_exp(m, n, a, b, -1)


@lemma(*[REAL] * 6)
def _cone(a: Term, b: Term, c: Term, x: Term, y: Term, z: Term) -> Theorem:
    """Positive semidefinite matrices [[a, b], [b, c]] are closed under addition."""
    premises = [a >= 0, c >= 0, b * b <= a * c, x >= 0, z >= 0, y * y <= x * z]
    a_sign, c_sign, first, x_sign, z_sign, second = map(assume, premises)
    mixed, excess = combine(a * z + c * x >= 0, [a_sign, z_sign], [c_sign, x_sign]), assume(2 * b * y > a * z + c * x)
    products: list[Factors] = [[excess, excess], [excess, mixed], [a * z - c * x], [first, x_sign, z_sign], [second, b]]
    cross = by_contradiction(normal(2 * b * y <= a * z + c * x), combine(FALSE, *products))
    return under(combine((b + y) ** 2 <= (a + x) * (c + z), first, second, cross), *premises)


def _semidefinite(a: Term, b: Term, c: Term) -> Term:
    return all_of(a >= 0, c >= 0, b * b <= a * c)


def summed_cone(
    holds: Callable[..., Term],
    added: Callable[..., Theorem],
    empty: Attempt,
    conditions: Sequence[Term],
    m: Term,
    n: Term,
    rows: Sequence[Term],
) -> Theorem:
    """What holds of the rows at each index holds of their sums, as it does of zeros and `added` keeps it.

    It includes that the first and the last row are nonnegative, which `added` need not show.
    """

    def claim(k: Term) -> Term:
        return holds(*(summation(row, m, k).term for row in rows))

    def step(inner: Context, k: Term) -> Theorem:
        old, new = [summation(row, m, k).term for row in rows], [row(k + 1) for row in rows]
        known = [evidently(inner, holds(*entries)) for entries in (old, new)]
        both = [x + y for x, y in zip(old, new, strict=True)]
        signs = [evidently(inner, entry >= 0) for entry in (both[0], both[-1])]
        proof = conclude(holds(*both), added(inner.extend(*known), *old, *new), *known, *signs)
        goal = normal(claim(k + 1))
        cuts = [
            Definition(normal(whole.term), normal(value), certainly(split(inner, whole, k)))
            for whole, value in zip((summation(row, m, k + 1) for row in rows), both, strict=True)
        ]
        return refold(goal, cuts, proof)

    premises = [every_in(lambda t: holds(*(row(t) for row in rows)), m, n), n >= m - 1, *conditions]
    return under(certainly(up_to(bare(*premises), claim, m - 1, n, empty, step)), *premises)


@lemma(INT, INT, SEQUENCE, SEQUENCE, SEQUENCE)
def _cauchy_schwarz(m: Term, n: Term, *rows: Term) -> Theorem:
    return summed_cone(_semidefinite, lambda _, *entries: _cone(*entries), Context.quick, [], m, n, rows)


def positive_with(a: Term, b: Term) -> Term:
    """Both are nonnegative, and the first is positive wherever the second is."""
    return all_of(a >= 0, b >= 0, (a > 0) | (b <= 0))


@lemma(INT, INT, SEQUENCE, SEQUENCE)
def positive_together(m: Term, n: Term, *rows: Term) -> Theorem:
    def added(known: Context, a: Term, b: Term, x: Term, y: Term) -> Theorem:
        goal = (a + x > 0) | (b + y <= 0)
        cases = [a > 0, x > 0, (b <= 0) & (y <= 0)]
        branches = [(case, evidently(known.assume(case), goal)) for case in cases]
        return by_cases(goal, branches, *(evidently(known, positive_with(*pair)) for pair in ((a, b), (x, y))))

    return summed_cone(positive_with, added, Context.quick, [], m, n, rows)


def cauchy_schwarz(context: Context, left: Series, middle: Series, right: Series, attempt: Attempt) -> Theorem | None:
    """That the square of the middle sum is at most the product of the others, as it is so for each term."""
    sums, low, high = (left, middle, right), middle.low, middle.high
    proper = context.quick(middle.length >= 0)
    each = proper and throughout(context, lambda t: _semidefinite(*(s.body(t) for s in sums)), low, high, attempt)
    if not (proper and each):
        return None
    instance = _cauchy_schwarz(low, high, *(whole.body for whole in sums))
    return conclude(middle.term**2 <= left.term * right.term, instance, each, proper)
