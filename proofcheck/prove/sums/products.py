"""Bounds on a product by the exponential of a sum, and by the arithmetic mean."""

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms import exp, log
from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import REAL
from ...kernel.terms import ONE, Term, equal
from ..analysis.laws import exp_positive
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import at, by_cases, conclude, congruence, under
from ..engine.plausibility import plausible
from ..engine.rows import Lemma
from ..logic.ranges import Attempt, Series, in_terms_of, throughout, within
from .attempts import directly
from .estimates import Estimate
from .laws import product_above_exp, product_below_exp
from .polynomials import tidied
from .recurrences import mentions_cells

_below_mean = Lemma("below_arithmetic_mean")


def _bounded(context: Context, whole: Series, exponents: Series, direction: int, attempt: Attempt) -> Theorem | None:
    def each(t: Term) -> Term:
        factor, bound = whole.body(t), exp(exponents.body(t))
        return (factor >= 0) & (factor <= bound) if direction == 1 else factor >= bound

    proper = context.quick(whole.length >= 0)
    known = proper and throughout(context, each, whole.low, whole.high, attempt)
    if not (known and proper):
        return None
    rule = product_below_exp if direction == 1 else product_above_exp
    instance = rule(whole.low, whole.high, whole.body, exponents.body)
    return conclude(direction * whole.term <= direction * exp(exponents.term), instance, known, proper)


def product_estimates(context: Context, whole: Series, direction: int) -> Iterator[Estimate]:
    """Upper bounds on the product times the direction."""
    t, inside = within(context, whole.low, whole.high)
    factor = whole.at(t)
    logarithm = factor.args[1] * log(factor.args[0]) if factor.op == "pow" else log(factor)
    for exponent, loss in ((logarithm, 0.5), (factor - 1 if direction == 1 else 1 - 1 / factor, 1)):
        if plausible(inside, (factor >= 0) & (direction * factor <= direction * exp(exponent))):
            exponents = whole.of(in_terms_of(exponent, t))
            bound = normal(direction * exp(exponents.term))
            yield Estimate(bound, partial(_bounded, context, whole, exponents, direction), loss)
    if direction == 1:
        yield from _by_means(context, whole)


def _geometric_mean(product: Term, weights: Term) -> Term:
    return exp(log(product) / weights)


def _tangent_bound(weight: Term, weighted: Term, y: Term) -> Term:
    """Of weight * log(z), from weight * z and the tangent at y."""
    return weight * log(y) + weighted / y - weight


def _arithmetic_bound(
    context: Context, whole: Series, weights: Series, weighted: Series, attempt: Attempt
) -> Theorem | None:
    """product <= (weighted / weights)**weights, from the tangents to log at the geometric mean."""
    product, w, total = (normal(each.term) for each in (whole, weights, weighted))
    y, bound = context.variable("tangent point", REAL, "y"), (total / w) ** w
    exponents = whole.of(lambda t: _tangent_bound(weights.body(t), weighted.body(t), y))
    below = _bounded(context.assume(y > 0), whole, exponents, 1, attempt)
    signs = below and attempt(context, normal((w > 0) & (bound >= 0)))
    if not (below and signs):
        return None
    anywhere = at(generalise(under(below, y > 0), y), _geometric_mean(product, w))
    known = context.assume(product > 0).extend(signs, anywhere, exp_positive(log(product) / w))
    regular = _below_mean(known, product, w, total)
    trivial = combine(product <= bound, assume(product <= 0), conclude(bound >= 0, signs))
    return regular and by_cases(product <= bound, [(product > 0, regular), (product <= 0, trivial)])


def _by_means(context: Context, whole: Series) -> Iterator[Estimate]:
    """The weighted geometric mean is at most the arithmetic one."""
    t, inside = within(context, whole.low, whole.high)
    factor = whole.at(t)
    z, w = factor.args if factor.op == "pow" else (factor, ONE)
    if not (mentions_cells(z) and plausible(inside, (z >= 0) & (w >= 0))):
        return
    weights, weighted = (whole.of(in_terms_of(term, t)) for term in (w, w * z))
    for simple in dict.fromkeys([ONE, tidied(w * whole.length) if t not in w.free else normal(weights.term)]):
        if same := directly(0)(context, equal(weights.term, simple)):
            bound = normal((weighted.term / simple) ** simple)
            moved = congruence(lambda x: (weighted.term / x) ** x, normal(weights.term), simple, same)

            def prove(attempt: Attempt, bound: Term = bound, moved: Theorem = moved) -> Theorem | None:
                known = _arithmetic_bound(context, whole, weights, weighted, attempt)
                return known and combine(whole.term <= bound, known, moved)

            yield Estimate(bound, prove, 0.5)
            return
