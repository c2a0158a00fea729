"""The mean of a product of independent variables is the product of their means."""

from ...kernel.axioms import dot, size
from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term
from ..engine.context import Context
from ..engine.monomials import cofactor
from ..logic.outcomes import is_random
from .citing import by_row
from .independence import as_plain_mean, given_some_field
from .means import PLAIN, Linear, Mean

_ROWS = {
    (False, False): "numbers",
    (True, True): "vectors",
    (False, True): "number_and_vector",
    (True, False): "vector_and_number",
}


def _factorised(context: Context, field: Term, first: Term, second: Term) -> Theorem | None:
    """Where the first is independent of the field, and the second is known."""
    if not Mean(field).known(context, second):
        return None
    same = as_plain_mean(context, first, field)
    sized = same and as_plain_mean(context, normal(size(first)), field)
    if not (same and sized):
        return None
    row = f"independent_{_ROWS[first.sort == VECTOR, second.sort == VECTOR]}"
    return by_row(context.extend(same, sized), row, first, second, field)


def _factors(context: Context, field: Term, monomial: Term) -> tuple[Term, Term] | None:
    """What is unknown in the monomial, and what is known."""
    [(key, coefficient)], mean = expand(monomial).items(), Mean(field)
    known = tuple(factor for factor in key if mean.known(context, factor[0]))
    unknown = tuple(factor for factor in key if factor not in known)
    first, second = monomial_term(unknown), monomial_term(known, coefficient)
    for base, count in unknown if monomial.sort != VECTOR else ():
        sides = (base.args, base.args[::-1]) if base.op == "inner" and count == 1 else ()
        for own, other in (pair for pair in sides if is_random(pair[1]) and mean.known(context, pair[1])):
            return normal(cofactor(unknown, base) * own), normal(second * other)
    return (normal(first), normal(second)) if is_random(first) and is_random(second) else None


def mean_of_factors(context: Context, one: Term, other: Term) -> Linear | None:
    def either_way(named: Context, field: Term) -> Theorem | None:
        return _factorised(named, field, one, other) or _factorised(named, field, other, one)

    proof = given_some_field(context, term := normal(dot(one, other)), either_way)
    return proof and PLAIN.stated(term, dot(PLAIN.of(one), PLAIN.of(other)), proof)


def mean_of_product(context: Context, term: Term) -> Linear | None:
    if term.op not in ("mul", "inner") or len(expand(term)) != 1:
        return None
    values = []

    def split(named: Context, field: Term) -> Theorem | None:
        factors = _factors(named, field, term)
        values.append(factors and dot(*map(PLAIN.of, factors)))
        return factors and _factorised(named, field, *factors)

    proof = given_some_field(context, term, split)
    return proof and values[-1] and PLAIN.stated(term, values[-1], proof)
