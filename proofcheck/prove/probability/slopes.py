"""Formal derivatives, in numbers and in vectors. They only suggest multipliers, so no proof rests on them."""

from collections.abc import Callable

from flint import fmpq

from ...kernel import polynomial as poly
from ...kernel.axioms import zero_like
from ...kernel.calculus import derivative
from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import ONE, ORIGIN, Term, make, number, substitute, times, total
from ..engine.monomials import cofactor, without_inverse_pairs
from ..engine.scope import fresh
from ..engine.shapes import whole_subterms


def _variation(term: Term, atom: Term, direction: Term, is_smooth: Callable[[Term], bool]) -> Term:
    if term is atom:
        return direction
    changes = []
    for i, arg in enumerate(term.args if is_smooth(term) else ()):
        if atom not in whole_subterms(arg) or arg.sort not in (INT, REAL, VECTOR):
            continue
        change, before, after = _variation(arg, atom, direction, is_smooth), term.args[:i], term.args[i + 1 :]
        match term.op:
            case "add":
                changes.append(change)
            case "min" | "max":  # the slope at the kink, which is where a tight bound touches
                changes.append(change / 2)
            case "mul" | "inner":
                changes.append(make(term.op, *before, change, *after))
            case "value":
                changes.append(make("inner", make("grad", *term.args), change))
            case "inv" | "pow" | "exp" | "log" | "sin" | "cos":
                z = fresh("z", REAL)
                changes.append(substitute(derivative(make(term.op, *before, z, *after), z).slope, {z: arg}) * change)
    return total(*changes) if changes else zero_like(term)


def gradient(term: Term, atom: Term, is_smooth: Callable[[Term], bool] = lambda _: True) -> Term:
    """Of a number, in a number or a vector. Binders, sizes, `if` and what is not smooth count as constant."""
    if atom.sort != VECTOR:
        return normal(_variation(normal(term), atom, ONE, is_smooth))
    direction, parts = fresh("d", VECTOR), []
    for monomial, coefficient in expand(_variation(normal(term), atom, direction, is_smooth)).items():
        [product] = [base for base, _ in monomial if direction in base.free]
        parts.append(cofactor(monomial, product, coefficient) * product.args[product.args[0] is direction])
    return normal(total(*parts)) if parts else ORIGIN


def cancelled(term: Term) -> Term:
    """With x * (1/x) struck out of each monomial, also within exponentials, whether or not x may be zero."""
    parts = []
    for monomial, coefficient in expand(term).items():
        counts = without_inverse_pairs(monomial)
        bases = {base: make("exp", cancelled(base.args[0])) if base.op == "exp" else base for base in counts}
        parts.append(monomial_term(tuple((new, counts[old]) for old, new in bases.items()), coefficient))
    return normal(total(*parts))


def square_root(term: Term) -> Term | None:
    lead, factors = poly.factors(expand(term))
    if lead <= 0 or any(count % 2 for _, count in factors) or not (lead.p * lead.q).is_square():
        return None
    halves = (poly.as_term(p) ** (count // 2) for p, count in factors)
    return normal(number(fmpq(lead.p.isqrt(), lead.q.isqrt())) * times(*halves))
