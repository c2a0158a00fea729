"""Bounds on a product by the exponential of a sum."""

from collections.abc import Iterator
from functools import partial

from ...kernel.axioms import exp, log
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..context import Context
from ..derive import conclude
from .estimates import Estimate
from .laws import product_above_exp, product_below_exp
from .plausibility import plausible
from .ranges import Attempt, Series, in_terms_of, throughout, within


def _bounded(context: Context, whole: Series, exponents: Series, direction: int, attempt: Attempt) -> Theorem | None:
    def each(t: Term) -> Term:
        factor, bound = whole.body(t), exp(exponents.body(t))
        return (factor >= 0) & (factor <= bound) if direction == 1 else factor >= bound

    known = throughout(context, each, whole.low, whole.high, attempt)
    proper = context.quick(whole.count >= 0)
    if not (known and proper):
        return None
    law = product_below_exp if direction == 1 else product_above_exp
    instance = law(whole.low, whole.high, whole.body, exponents.body)
    return conclude(direction * whole.term <= direction * exp(exponents.term), instance, known, proper)


def product_estimates(context: Context, whole: Series, direction: int) -> Iterator[Estimate]:
    """Upper bounds on the product times the direction."""
    t, inside = within(context, whole.low, whole.high)
    factor = whole.at(t)
    for exponent, loss in ((log(factor), 0.5), (factor - 1 if direction == 1 else 1 - 1 / factor, 1)):
        if plausible(inside, (factor >= 0) & (direction * factor <= direction * exp(exponent))):
            exponents = whole.of(in_terms_of(exponent, t))
            bound = normal(direction * exp(exponents.term))
            yield Estimate(bound, partial(_bounded, context, whole, exponents, direction), loss)
