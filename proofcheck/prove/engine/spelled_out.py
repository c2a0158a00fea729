"""Givens that spell out the definition of a class of functions."""

from collections.abc import Iterator

from ...kernel.axioms import grad, inner, norm, value
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem, generalise
from ...kernel.sorts import VECTOR
from ...kernel.terms import ZERO, Term, make
from .derive import at, axiom, conclude
from .monomials import coefficients
from .scope import fresh, memoised
from .shapes import constant, is_universal, occurrences


def is_about_all(formula: Term) -> bool:
    """Whether it is a statement about all vectors."""
    return is_universal(formula, VECTOR)


def _coefficient(gap: Term, atom: Term) -> Term:
    return as_term(coefficients(expand(gap), normal(atom)).get(1, {}))


def _guesses(f: Term, gap: Term, u: Term, v: Term) -> Iterator[tuple[Term, Term]]:
    """Each class that `0 <= gap` may define, with what its definition says of the two points."""
    slopes, distance = norm(grad(f, u) - grad(f, v)), norm(u - v)
    if size := constant(_coefficient(gap, slopes)):
        L = normal(_coefficient(gap, distance) / -size)
        yield make("smooth", f, L), slopes <= L * distance
    if size := constant(_coefficient(gap, value(f, v))):
        excess = value(f, v) - value(f, u) - inner(grad(f, u), v - u)
        mu = normal(-2 * _coefficient(gap, inner(v, v)) / size)
        name = make("convex", f) if mu is ZERO else make("strongly_convex", f, mu)
        yield name, 2 * excess >= mu * inner(v - u, v - u)


@memoised(1_000)
def as_class(fact: Theorem) -> Theorem | None:
    """That a function is smooth, convex or strongly convex, if the fact is the definition of that."""
    u, v = fresh("u", VECTOR), fresh("v", VECTOR)
    if not (is_about_all(fact.conclusion) and is_about_all(at(fact, u).conclusion)):
        return None
    for here in (at(fact, u, v), at(fact, v, u)):
        formula = here.conclusion
        for slope in occurrences(formula, "grad")[:1] if formula.op == "le" else ():
            for name, meaning in _guesses(slope.args[0], formula.args[1], u, v):
                if normal(meaning) is formula and not {u, v} & name.free:
                    return conclude(name, axiom(name.op, *name.args), generalise(generalise(here, v), u))
    return None
