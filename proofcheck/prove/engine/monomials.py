"""A polynomial as one in some of its atoms, with the others in the coefficients."""

from collections import Counter
from collections.abc import Callable

from flint import fmpq

from ...kernel.normal import expand
from ...kernel.polynomial import UNIT, Monomial, Polynomial, as_term, atoms, monomial_term
from ...kernel.terms import Term
from .shapes import whole_subterms


def total_degree(monomial: Monomial) -> int:
    return sum(count for _, count in monomial)


def cofactor(monomial: Monomial, base: Term, coefficient: fmpq = UNIT) -> Term:
    """The monomial without any power of the base."""
    return monomial_term(tuple(factor for factor in monomial if factor[0] is not base), coefficient)


def grouped(p: Polynomial, chosen: Callable[[Term], bool]) -> dict[Monomial, Polynomial]:
    """The coefficient of each product of the chosen atoms."""
    found: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in p.items():
        key = tuple(factor for factor in monomial if chosen(factor[0]))
        found.setdefault(key, {})[tuple(factor for factor in monomial if factor not in key)] = coefficient
    return found


def coefficients(p: Polynomial, atom: Term) -> dict[int, Polynomial]:
    """Of each power of the atom."""
    return {key[0][1] if key else 0: part for key, part in grouped(p, lambda other: other is atom).items()}


def without_inverse_pairs(monomial: Monomial) -> dict[Term, int]:
    """The exponents with x * (1/x) struck out, whether or not x may be zero."""
    counts = Counter(dict(monomial))
    for inverse in [base for base in counts if base.op == "inv"]:
        shared = min(counts[inverse], counts[inverse.args[0]])
        counts.subtract({inverse: shared, inverse.args[0]: shared})
    return +counts


def line(term: Term, name: Term) -> tuple[Term, Term] | None:
    """(a, b), if the term is a*name + b, where neither mentions the variable and a is not the number zero."""
    parts = grouped(expand(term), lambda atom: name in atom.free)
    slope, offset = parts.pop(((name, 1),), None), parts.pop((), {})
    return (as_term(slope), as_term(offset)) if slope and not parts else None


def slope(term: Term, atom: Term, power: int = 1) -> Term | None:
    """The coefficient of an atom that occurs in the number, only to this power, and in none of its other atoms."""
    parts = coefficients(expand(term), atom)
    if set(parts) - {0} != {power}:
        return None
    if any(atom in whole_subterms(other) for other in atoms(parts[power])):
        return None
    return as_term(parts[power])
