"""Which of the moments present, and of their covariances, the inequalities of Cauchy-Schwarz and Hölder relate."""

from collections.abc import Iterator
from itertools import combinations, product

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.terms import ONE, ZERO, Term, all_of, make, times
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.rows import Lemma
from ..engine.search import QUICK
from ..engine.shapes import atoms, root_degree
from ..logic.outcomes import as_function, surely
from .means import PLAIN
from .ranges import two_values
from .reading import is_indicator, random_monomials

Exponents = dict[Term, fmpq]
NONE = fmpq(0)


def _exponents(term: Term) -> Exponents:
    """The size of a term as a product of rational powers of as few things as possible."""
    p, result = expand(term), Exponents()
    if len(p) != 1:
        return {term: fmpq(1)}
    for base, count in next(iter(p)):
        if degree := root_degree(base):
            parts = [(_exponents(base.args[0]), fmpq(1, degree))]
        elif base.op in ("inv", "abs"):
            parts = [(_exponents(base.args[0]), fmpq(-1 if base.op == "inv" else 1))]
        elif base.op == "exp":
            parts = [({make("exp", monomial_term(key)): c for key, c in expand(base.args[0]).items()}, fmpq(1))]
        elif base.op in ("inner", "norm"):
            parts = [({normal(make("norm", vector)): fmpq(1)}, fmpq(1)) for vector in base.args]
        else:
            parts = [({base: fmpq(1)}, fmpq(1))]
        for exponents, factor in parts:
            for key, value in exponents.items():
                result[key] = result.get(key, NONE) + value * factor * count
    return result


def power_means(context: Context, present: list[Term]) -> Iterator[Theorem]:
    """Hölder's inequality for each two moments that determine a third among those present."""
    available = random_monomials(ONE, *present)
    single = [x for x in (ONE, *present) if len(expand(x)) == 1]
    positive = [x for x in single if not is_indicator(x) and surely(context, x >= 0, QUICK)]
    for n, x, z in product((2, 3, 4), positive, single):
        budget.check(30)
        upper, lower = _exponents(z), _exponents(x)
        powers = {key: n * upper.get(key, NONE) - (n - 1) * lower.get(key, NONE) for key in {**upper, **lower}}
        powers = {key: power for key, power in powers.items() if power}
        y = next((y for y in positive if _exponents(y) == _with_switches_once(context, powers)), None)
        y = y or normal(times(*(key**power for key, power in powers.items() if not is_indicator(key))))
        is_jensen = ONE in (x, z) and any(atom.op == "inv" or root_degree(atom) for atom in atoms(x * z))
        is_root = root_degree(y) == 2 and y not in available and random_monomials(y.args[0]) <= available
        wanted = random_monomials(y) <= available or (is_jensen and set(powers.values()) == {1}) or is_root
        if x is z or y is x or not wanted or (n > 2 and z not in positive):
            continue
        yield from _instance(context, n, x, y, z)
        if is_root:
            yield from _instance(context, 2, ONE, y.args[0], y)


def _with_switches_once(context: Context, powers: Exponents) -> Exponents:
    """What is zero or one is its own power."""
    switches = [key for key in powers if is_indicator(key) or set(two_values(context, key)) == {ZERO, ONE}]
    return powers | {key: fmpq(1) for key in switches if powers[key] > 0}


def _instance(context: Context, n: int, x: Term, y: Term, z: Term) -> Iterator[Theorem]:
    """Hölder's inequality for the means of x, y and z, if it holds at every outcome."""
    premises = [context.quick(PLAIN.finite(cell)) for cell in (x, y, z)]
    signs = [cell >= 0 for cell in ((x, y) if n == 2 else (x, y, z))]
    if all(premises) and (bound := surely(context, all_of(*signs, z**n <= x ** (n - 1) * y), 0)):
        a, b, c = map(PLAIN.of, (x, y, z))
        variables = map(as_function, (x, y, z))
        if n == 2:
            rule = Lemma("cauchy_schwarz_of_means").at(*variables)
        else:
            rule = Lemma("hoelder_power_means").at(*variables, n)
        yield conclude(c**n <= a ** (n - 1) * b, rule, bound, *filter(None, premises))


def covariances(context: Context, present: list[Term]) -> Iterator[Theorem]:
    """Cauchy-Schwarz for two variables with second moments, or one and an event, about their means."""
    available = random_monomials(*present)
    variables = [x for x in present if is_indicator(x) or (atoms(x) == [x] and normal(x * x) in available)]
    for x, y in combinations(variables[:4], 2):
        if normal(x * y) in available or is_indicator(x) != is_indicator(y):
            u, v = x - PLAIN.of(x), y - PLAIN.of(y)
            yield from _instance(context, 2, normal(u * u), normal(v * v), normal(u * v))
