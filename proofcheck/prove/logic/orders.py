"""The constant that O(.) and Omega(.) hide, guessed from the coefficients of the terms that move."""

from collections.abc import Iterator
from functools import partial

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ONE, Term, make, total
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import with_witness
from ..engine.scope import fresh
from ..engine.shapes import atoms, comparison, gap_of, is_existential, is_universal, literals
from .eventually import late_part

FACTORS = (2, 16)  # by which a guess overshoots
MAX_SMALL = 3  # guesses at a lower bound's constant


def _about_index(formula: Term, t: Term) -> Iterator[Term]:
    """The comparisons that a formula makes of all integers, or of all large ones, at t."""
    for literal in literals(formula):
        if is_universal(literal, INT):
            yield from _about_index(normal(literal.args[0](t)), t)
        elif (late := late_part(literal, t)) is not None:
            yield from _about_index(late, t)
        elif comparison(literal) and t in literal.free and any(atom.sort != INT for atom in atoms(literal)):
            yield literal


def _coefficients(term: Term, t: Term) -> Iterator[Term]:
    """Without their signs: in each monomial, the factors that do not move with t."""
    for monomial, c in expand(term).items():
        yield normal(monomial_term(tuple(factor for factor in monomial if t not in factor[0].free), abs(c)))
        for atom, _ in monomial:
            if atom.op == "abs" and t in atom.free:
                yield from _coefficients(atom.args[0], t)


def _guesses(context: Context, bound: Term, constant: Term, t: Term) -> list[Term]:
    _, p = comparison(bound) or ("le", {})
    scaled = {monomial: c for monomial, c in p.items() if (constant, 1) in monomial}
    known = [literal for fact in context.facts("forall") for literal in _about_index(fact.conclusion, t)]
    sides = [gap_of(literal) for literal in (bound, *known) if literal.op != "not"]
    found = [part for side in sides for part in _coefficients(side, t) if constant not in part.free]
    sizes = [part if context.quick(part >= 0) else make("abs", part) for part in found]
    if all(c > 0 for c in scaled.values()):
        unit = min(scaled.values(), default=1)
        return [factor * total(ONE, *sizes) / unit for factor in FACTORS]
    positive = [size for size in dict.fromkeys(reversed(sizes)) if size.free and context.quick(size > 0)]
    unit = max(map(abs, scaled.values()))
    return [size / (factor * unit) for factor in FACTORS for size in (*positive[:MAX_SMALL], ONE)]


def by_hidden_constant(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not is_existential(goal, REAL) or context.search.witnesses:
        return None
    constant, t = fresh("c", REAL), fresh("t", INT)
    bounds = [bound for bound in _about_index(normal(goal.args[0](constant)), t) if constant in bound.free]
    guesses = _guesses(context, bounds[0], constant, t) if len(bounds) == 1 else []
    for guess in guesses:
        if proof := budget.within(budget.remaining() * 0.6, partial(context.prove, goal.args[0](guess), effort)):
            return with_witness(goal, guess, proof)
    return None
