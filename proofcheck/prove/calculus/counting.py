"""Binomial coefficients as quotients of factorials."""

from collections.abc import Iterable
from itertools import islice

from ...kernel.normal import normal
from ...kernel.rules import Theorem, definition
from ...kernel.terms import ZERO, Term, equal, make, substitute
from ..engine.context import Context
from ..engine.derive import conclude, transported
from ..engine.rows import Lemma
from ..engine.shapes import comparison, occurrences
from ..engine.splitting import each_case
from .attempts import first, proved


def binomial_facts(context: Context, atom: Term) -> Iterable[Theorem]:
    if not atom.free:
        return [definition("binomial", *atom.args)]
    rows = ("binomial_outside", "binomial_at_an_end", "binomial_positive", "binomial_nonnegative")
    return islice(filter(None, (Lemma(row)(context, *atom.args) for row in rows)), 1)


def by_factorials(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not comparison(goal) or not (atom := first(occurrences(goal, "binomial"))):
        return None
    n, k = atom.args
    for case in (k >= 0, k <= n):
        if not context.quick(case) and not context.quick(~case):
            return each_case(goal, (case, ~case), lambda own: by_factorials(context.assume(own), goal, effort))
    inside = Lemma("binomial_inside")(context, n, k)
    if not (equation := inside or Lemma("binomial_outside")(context, n, k)):
        return None
    value = make("factorial", n) / (make("factorial", k) * make("factorial", n - k)) if inside else ZERO
    rest = normal(substitute(goal, {atom: value}))
    proof = (by_factorials if occurrences(rest, "binomial") else proved)(context, rest, effort)
    return proof and transported(goal, atom, value, conclude(equal(atom, value), equation), proof)
