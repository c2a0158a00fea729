"""Case distinctions on floors, which cuts on single integers would never finish."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import lcm

from ...kernel import polynomial as poly
from ...kernel.axioms import floor
from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT
from ...kernel.terms import Term, equal, substitute
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import axiom, conclude, transported, under
from ..engine.instances import conjuncts
from ..engine.monomials import total_degree
from ..engine.shapes import comparison, constant, occurrences

MAX_FLOORS = 4
MAX_CASES = 6


def _cut(whole: Term, level: int) -> Theorem:
    below = normal(whole <= level)
    return conclude(below | negate(below))


def related_floors(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    """If a*x - b*y is constant, then a*floor(x) - b*floor(y) has only a few values."""
    floors = [atom for atom in present if atom.op == "floor" and atom.free][:MAX_FLOORS] if effort else []
    for first, second in combinations(floors, 2):
        x, y = first.args[0], second.args[0]
        monomial, coefficient = next(entry for entry in expand(x).items() if entry[0])
        ratio = expand(y).get(monomial, 0) / coefficient
        a, b = int(ratio.p), int(ratio.q)
        if (gap := constant(a * x - b * y)) is not None and abs(a) + b <= MAX_CASES:
            lowest, highest = (gap - max(a, 0)).floor(), (gap + b - min(a, 0)).ceil()
            yield from (_cut(a * first - b * second, level) for level in range(int(lowest), int(highest)))


def _modulus(atom: Term) -> int:
    """The common denominator under a floor of a polynomial in integers, else 1."""
    p = expand(atom.args[0])
    return lcm(*(int(c.q) for c in p.values())) if all(base.sort == INT for base in poly.atoms(p)) else 1


def by_residues(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Under the floor of a polynomial over m, write an integer n as m*floor(n/m) + r, for each r."""
    if not comparison(goal):
        return None
    options = (
        (name, modulus)
        for atom in occurrences(goal, "floor")
        if 1 < (modulus := _modulus(atom)) <= MAX_CASES
        for monomial in expand(atom.args[0])
        for name, _ in monomial
        if name.op == "variable" and total_degree(monomial) > 1
    )
    if not (chosen := next(options, None)):
        return None
    n, modulus = chosen
    quotient = floor(n / modulus)
    rest, bounds, branches = n - modulus * quotient, conjuncts(axiom("floor", n / modulus)), []
    for r in range(modulus):
        value, ends = modulus * quotient + r, (rest >= r, rest <= r)
        equation = combine(equal(n, value), *map(assume, ends))
        if not (proof := context.extend(equation).prove(substitute(goal, {n: value}), effort)):
            return None
        branches.append(under(transported(goal, n, value, equation, proof), *ends))
    return conclude(goal, *branches, *bounds)
