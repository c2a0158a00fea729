"""The condition on its parameters under which an inequality holds term by term, such as eta*L <= 1."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import product

from ..kernel import polynomial as poly
from ..kernel.normal import difference
from ..kernel.polynomial import Monomial, Polynomial
from ..kernel.sorts import FOLDS
from ..kernel.terms import OMEGA, Term, subterms
from .parts import is_parameter, pointwise

MAX_CONDITIONS, MAX_TERMS = 2, 4


def _is_constant(atom: Term) -> bool:
    return is_parameter(atom) and OMEGA not in atom.free and not any(part.op in FOLDS for part in subterms(atom))


def _reduced(coefficient: Polynomial) -> Polynomial:
    """Without the factors that all its terms share, and up to its sign."""
    shared = reduce(Counter.__and__, (Counter(dict(monomial)) for monomial in coefficient))
    divided = {
        tuple((atom, n - shared[atom]) for atom, n in monomial if n > shared[atom]): c
        for monomial, c in coefficient.items()
    }
    return poly.primitive(divided)[1]


def _at_least_zero(p: Polynomial) -> Term:
    negative = {monomial: -c for monomial, c in p.items() if c < 0}
    return poly.as_term(negative) <= poly.as_term({monomial: c for monomial, c in p.items() if c > 0})


def conditions(goal: Term) -> Iterator[list[Term]]:
    """Each way to give the coefficients of its vector terms a sign. A step with no such terms would need itself."""
    if goal.op not in ("le", "lt"):
        return
    groups: dict[Monomial, Polynomial] = {}
    for monomial, c in difference(*map(pointwise, reversed(goal.args))).items():
        constants = tuple(factor for factor in monomial if _is_constant(factor[0]))
        groups.setdefault(tuple(factor for factor in monomial if factor not in constants), {})[constants] = c
    reduced = (_reduced(coefficient) for coefficient in groups.values() if len(coefficient) > 1)
    mixed = [*{poly.as_term(p): p for p in reduced if min(p.values()) < 0 < max(p.values())}.values()]
    if any(groups) and 0 < len(mixed) <= MAX_CONDITIONS and all(len(p) <= MAX_TERMS for p in mixed):
        for signs in product((1, -1), repeat=len(mixed)):
            yield [_at_least_zero(poly.scale(p, sign)) for p, sign in zip(mixed, signs, strict=True)]
