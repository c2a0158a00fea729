"""A vector that always occurs with the same multiple of another, as in `x - eta*g`, is taken as one variable."""

from collections.abc import Iterator
from itertools import permutations

from ...kernel.normal import normal
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, all_of, implies, make, substitute
from ..engine.context import Context
from ..engine.derive import at, conclude
from ..engine.monomials import slope
from ..engine.shapes import atoms, whole_subterms
from .squares import is_cross_product


def _compounds(goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Guesses (x, g, c) that x occurs only in `x + c*g`, from the terms in the square of that."""
    gap = goal.args[1]
    for product in filter(is_cross_product, atoms(gap)):
        for x, g in permutations(product.args):
            square, mixed = slope(gap, normal(make("inner", x, x))), slope(gap, product)
            if square and mixed and square.op == "number" and mixed.free:
                yield x, g, normal(mixed / square / 2)


def by_generalising(context: Context, goal: Term, effort: int) -> Theorem | None:
    for x, g, c in _compounds(goal) if goal.op in ("le", "lt") else ():
        facts = [fact for fact in context.facts("le", "lt", "eq") if x in whole_subterms(fact.conclusion)]
        y = context.variable(("compound", x, g), VECTOR, "y")
        general = normal(substitute(implies(all_of(*(fact.conclusion for fact in facts)), goal), {x: y - c * g}))
        if g not in whole_subterms(general) and (proof := context.prove(general, effort)) and y in general.free:
            return conclude(goal, at(generalise(proof, y), x + c * g), *facts)
    return None
