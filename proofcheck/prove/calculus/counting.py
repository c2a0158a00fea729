"""Binomial coefficients as quotients of factorials."""

from collections.abc import Iterator

from ...kernel.normal import normal
from ...kernel.rules import Theorem, definition
from ...kernel.terms import Term, equal, make, substitute
from ..engine.context import Context
from ..engine.derive import conclude, transported
from ..engine.rows import Lemma
from ..engine.shapes import comparison, occurrences
from ..engine.splitting import each_case
from .steps import proved


def binomial_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    if not atom.free:
        yield definition("binomial", *atom.args)
    else:
        rows = ("binomial_outside", "binomial_at_an_end", "binomial_positive", "binomial_nonnegative")
        yield from filter(None, [next(filter(None, (Lemma(row)(context, *atom.args) for row in rows)), None)])


def by_factorials(context: Context, goal: Term, effort: int) -> Theorem | None:
    for atom in occurrences(goal, "binomial")[:1] if comparison(goal) else ():
        n, k = atom.args
        for case in (k >= 0, k <= n):
            if not context.quick(case) and not context.quick(~case):
                return each_case(goal, (case, ~case), lambda own: by_factorials(context.assume(own), goal, effort))
        inside = Lemma("binomial_inside")(context, n, k)
        value = make("factorial", n) / (make("factorial", k) * make("factorial", n - k)) if inside else n - n
        equation, rest = inside or Lemma("binomial_outside")(context, n, k), normal(substitute(goal, {atom: value}))
        proof = equation and (by_factorials if occurrences(rest, "binomial") else proved)(context, rest, effort)
        return equation and proof and transported(goal, atom, value, conclude(equal(atom, value), equation), proof)
    return None
