"""Normal formulas written as a person would: positive terms on both sides, and implications for disjunctions."""

from flint import fmpq

from ..kernel.normal import expand, negate
from ..kernel.polynomial import Monomial, Polynomial, monomial_term
from ..kernel.sorts import INT, OUTCOME, REAL, VECTOR
from ..kernel.terms import OMEGA, ORIGIN, ZERO, Term, abstract, all_of, fresh, make, rebuild, substitute, total


def _quotient(monomial: Monomial, coefficient: fmpq) -> Term:
    above = [(readable(base), count) for base, count in monomial if base.op != "inv"]
    below = [(readable(base.args[0]), count) for base, count in monomial if base.op == "inv"]
    top = monomial_term(tuple(above), fmpq(coefficient.p))
    return top / monomial_term(tuple(below), fmpq(coefficient.q)) if below or coefficient.q > 1 else top


def _sum(p: Polynomial) -> Term:
    """With the positive terms first, and the constant after the others."""
    entries = sorted(p.items(), key=lambda entry: (entry[1] < 0, not entry[0]))
    return total(*(_quotient(m, c) if c > 0 else -_quotient(m, -c) for m, c in entries))


def _sides(term: Term) -> tuple[Term, Term]:
    """(small, large), whose difference is the term."""
    p, nothing = expand(term), ORIGIN if term.sort == VECTOR else ZERO
    halves = ({m: side * c for m, c in p.items() if side * c > 0} for side in (-1, 1))
    small, large = (_sum(half) if half else nothing for half in halves)
    return small, large


def readable(term: Term) -> Term:
    """A term of the same meaning, for printing only. The outcome at which it is read goes unnamed."""
    outcomes = [name for name in term.free if name.sort == OUTCOME and name is not OMEGA]
    if len(outcomes) == 1 and OMEGA not in term.free:
        return readable(substitute(term, {outcomes[0]: OMEGA}))
    match term.op, term.args:
        case "lambda", _:
            name = fresh(*term.value) if term.value[0] else fresh({INT: "t"}.get(term.value[1], ""), term.value[1])
            return abstract(name, readable(term(name)) if name.sort != OUTCOME else _at(term, name))
        case "le" | "lt", (low, high):
            return make(term.op, *_sides(high - low))
        case "eq", (left, right) if left.sort in (INT, REAL, VECTOR):
            return make("eq", *_sides(right - left))
        case "or", (*conditions, last) if all(part.op != "and" for part in conditions):
            return make("implies", all_of(*(readable(negate(part)) for part in conditions)), readable(last))
        case "add" | "mul" | "inv", _:
            return _sum(expand(term)) if expand(term) else term
        case "pow", (base, exponent) if exponent.op == "number" and 2 * exponent.value == 1:
            return make("sqrt", readable(base))
        case "inner", (u, v) if u is v:
            return make("norm", readable(u)) ** 2
    return rebuild(term, tuple(map(readable, term.args)))


def _at(variable: Term, outcome: Term) -> Term:
    return substitute(readable(variable(OMEGA)), {OMEGA: outcome}) if OMEGA not in variable.free else variable(outcome)
