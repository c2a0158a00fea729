"""Guess the points at which an inequality is tight."""

from collections.abc import Iterator
from itertools import combinations

from flint import fmpq

from ...kernel.axioms import exp, log
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.sorts import INT
from ...kernel.terms import ONE, ZERO, Term, ordered
from ..engine.monomials import grouped, line
from ..engine.shapes import occurrences, root_degree
from .region import Region

MAX_INVERSIONS = 4


def _linear_root(term: Term, name: Term) -> Term | None:
    parts = line(term, name)
    return normal(-parts[1] / parts[0]) if parts else None


def _inverted(region: Region, atom: Term, value: Term, name: Term, depth: int) -> Iterator[Term]:
    if atom is name:
        yield normal(value)
    elif atom.op in ("exp", "log"):
        yield from roots(region, atom.args[0] - (log if atom.op == "exp" else exp)(value), name, depth - 1)
    elif degree := root_degree(atom):
        yield from roots(region, atom.args[0] - value**degree, name, depth - 1)


def roots(region: Region, term: Term, name: Term, depth: int = MAX_INVERSIONS) -> Iterator[Term]:
    """Values of the variable at which the term may vanish, found by undoing one operation after another."""
    if (zero := _linear_root(term, name)) is not None:
        yield zero
        return
    for factor, count in region.factors(term).items() if depth else ():
        if count < 0 or name not in factor.free:
            continue
        if (zero := _linear_root(factor, name)) is not None:
            yield zero
        elif len(groups := grouped(expand(factor), lambda atom: name in atom.free)) == 2:
            (first, a), (second, b) = sorted(groups.items(), key=lambda group: -len(group[0]))
            level = normal(-as_term(b) / as_term(a))
            if len(first) == 1 and not second:
                [(atom, power)] = first
                value = level ** fmpq(1, power)
                for signed in (value, -value) if power == 2 else (value,):
                    yield from _inverted(region, atom, signed, name, depth)
            else:
                ratio = monomial_term(first) / monomial_term(second)
                yield from roots(region, log(ratio) - log(level), name, depth - 1)


def landmarks(region: Region, term: Term, name: Term) -> list[Term]:
    """The variable's bounds, and the values that make an operation in the term trivial or two of them equal."""
    found = [bound.end for bound in region.bounds(name)] + [ZERO, ONE, *ordered(term.free - {name})]
    special = occurrences(term, "log", "exp", "sin", "cos", "pow")
    special = [atom for atom in special if atom.op != "pow" or atom.args[1].sort != INT]
    gaps = [atom.args[0] - (1 if atom.op in ("log", "pow") else 0) for atom in special]
    gaps += [x.args[0] - y.args[0] for x, y in combinations(special, 2) if x.op == y.op]
    gaps += [atom.args[1] - level for atom in special if atom.op == "pow" for level in (0, 1)]
    found += [zero for gap in gaps if (zero := _linear_root(gap, name)) is not None]
    for formula in region.hypotheses:
        if formula.op in ("le", "lt") and name in formula.free:
            found += roots(region, formula.args[1], name)
    return list(dict.fromkeys(found))
