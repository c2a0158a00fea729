"""Polynomials with rational coefficients whose indeterminates, the atoms, are terms.

A vector or a matrix is a polynomial in which each monomial has exactly one atom of its sort.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from math import prod
from typing import NoReturn

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from .errors import LimitError
from .sorts import MATRIX, VECTOR, Sort
from .terms import ORIGIN, ZERO_MATRIX, Term, number, ordered, times, total

MAX_PRODUCTS = 2_000_000  # of monomials, in one multiplication
MAX_SMALL = 2_000  # products of monomials, up to which FLINT is not worth the conversion
MAX_BITS = 1_000_000  # of a coefficient
MAX_DEGREE = 10_000

Monomial = tuple[tuple[Term, int], ...]  # (atom, exponent), by the atoms' order
Polynomial = dict[Monomial, fmpq]  # no zero coefficients; never changed once built

UNIT = fmpq(1)


class Frozen(Polynomial):
    """A polynomial that the kernel remembers and also hands to search, which must not change it."""

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a remembered polynomial cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def constant(value: fmpq | fmpz | int) -> Polynomial:
    return {(): fmpq(value)} if value else {}


def atom(term: Term) -> Polynomial:
    return {((term, 1),): UNIT}


def constant_value(p: Polynomial) -> fmpq | None:
    return None if any(p) else p.get((), fmpq(0))


def atoms(p: Polynomial) -> list[Term]:
    return ordered({base for monomial in p for base, _ in monomial})


def add(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for p in polynomials:
        for monomial, coefficient in p.items():
            result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
    return result if all(result.values()) else {monomial: c for monomial, c in result.items() if c}


def scale(p: Polynomial, factor: fmpq | int) -> Polynomial:
    if factor == 1:
        return p
    return {monomial: coefficient * factor for monomial, coefficient in p.items()} if factor else {}


@lru_cache(maxsize=1 << 16)
def _merge(left: Monomial, right: Monomial) -> Monomial:
    exponents = dict(left)
    for base, exponent in right:
        exponents[base] = exponents.get(base, 0) + exponent
        if exponents[base] > MAX_DEGREE:
            raise LimitError(f"a polynomial has degree above {MAX_DEGREE}")
    return tuple(sorted(exponents.items(), key=lambda factor: factor[0].order))


def multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > MAX_PRODUCTS:
        raise LimitError("a product is too large to expand")
    if len(p) == len(q) == 1:
        [(m, c)], [(n, d)] = p.items(), q.items()
        return {_merge(m, n) if m and n else m or n: c if d is UNIT else d if c is UNIT else c * d}
    return add([{_merge(m, n): c * d for n, d in q.items()} for m, c in p.items()])


def product(polynomials: Iterable[Polynomial]) -> Polynomial:
    factors = iter(polynomials)
    return reduce(multiply, factors, next(factors, {(): UNIT}))


def _to_flint(p: Polynomial, bases: Sequence[Term]) -> fmpq_mpoly:
    rows = {tuple(counts.get(base, 0) for base in bases): c for counts, c in zip(map(dict, p), p.values(), strict=True)}
    return fmpq_mpoly_ctx.get(("x", len(bases)), "lex").from_dict(rows)


def _from_flint(p: fmpq_mpoly, bases: Sequence[Term]) -> Polynomial:
    return {tuple((b, int(e)) for b, e in zip(bases, row, strict=True) if e): c for row, c in p.terms()}


def sum_of_products(rows: Sequence[Sequence[Polynomial]]) -> Polynomial:
    """The sum, over the rows, of the product of the polynomials in each."""
    if sum([prod(map(len, row)) - 1 for row in rows if len(row) > 1]) <= MAX_SMALL:
        return add([reduce(multiply, row) for row in rows])
    distinct = {id(p): p for row in rows for p in row}
    bases = ordered({base for p in distinct.values() for base in atoms(p)})
    converted = {key: _to_flint(p, bases) for key, p in distinct.items()}
    result = _to_flint({}, bases)
    for row in rows:
        partial = _to_flint(constant(1), bases)
        for factor in (converted[id(p)] for p in row):
            if len(partial) * len(factor) > MAX_PRODUCTS or partial.total_degree() + factor.total_degree() > MAX_DEGREE:
                raise LimitError("a product is too large to expand")
            partial *= factor
        result += partial
    return _from_flint(result, bases)


def is_huge_power(p: Polynomial, exponent: int) -> bool:
    if any(p) and exponent > MAX_DEGREE:
        return True
    return exponent.bit_length() > 64 or any(c.height_bits() * exponent > MAX_BITS for c in p.values())


def power(p: Polynomial, exponent: int) -> Polynomial:
    if exponent <= 1:
        return p if exponent else constant(1)
    if is_huge_power(p, exponent):
        raise LimitError("a power is too large to expand")
    half = power(p, exponent // 2)
    return sum_of_products([[half, half, p] if exponent % 2 else [half, half]])


@lru_cache(maxsize=1 << 16)
def _rank(monomial: Monomial) -> list[tuple[bytes, int]]:
    return [(base.order, exponent) for base, exponent in monomial]


def content(p: Polynomial) -> fmpq:
    """The positive number that leaves coprime integer coefficients when it is divided out; 1 for zero."""
    result = fmpq(0)
    for coefficient in p.values():
        result = result.gcd(coefficient)
    return result or UNIT


def primitive(p: Polynomial) -> tuple[fmpq, Polynomial]:
    """`p` as a number times a polynomial that is the same for all nonzero multiples of `p`."""
    factor = -content(p) if p and p[min(p, key=_rank)] < 0 else content(p)
    return factor, scale(p, 1 / factor)


def factors(p: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """`p` as a number times powers of primitive, irreducible polynomials."""
    bases = atoms(p)
    if not bases:
        return p.get((), fmpq(0)), []
    lead, parts = _to_flint(p, bases).factor()
    found = []
    for part, count in parts:
        unit, base = primitive(_from_flint(part, bases))
        lead *= unit**count
        found.append((base, int(count)))
    return lead, found


def monomial_term(monomial: Monomial, coefficient: fmpq = UNIT) -> Term:
    powers = [base if exponent == 1 else base**exponent for base, exponent in monomial]
    return times(*powers) if coefficient == UNIT else times(number(coefficient), *powers)


def in_order(p: Polynomial) -> Polynomial:
    return p if len(p) < 2 else {monomial: p[monomial] for monomial in sorted(p, key=_rank)}


def as_term(p: Polynomial, sort: Sort = "real") -> Term:
    if not p and sort in (VECTOR, MATRIX):
        return ORIGIN if sort == VECTOR else ZERO_MATRIX
    return total(*[monomial_term(monomial, p[monomial]) for monomial in sorted(p, key=_rank)])
