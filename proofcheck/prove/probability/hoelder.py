"""Cauchy-Schwarz and Hölder's inequality between the moments present."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, product

from flint import fmpq

from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import OUTCOME, REAL
from ...kernel.terms import ONE, ZERO, Term, all_of, equal, fresh, implies, make, times
from .. import budget
from ..context import Context
from ..derive import TRIVIAL, at, by_cases, conclude, for_all, lemma, under
from ..lemmas import follows
from ..search import QUICK
from ..shapes import atoms, root_degree
from .integration import of_value
from .means import PLAIN
from .outcomes import W, as_function, at_outcome, integrated, is_random, sure, surely

Exponents = dict[Term, fmpq]


def _hoelder_statement(n: int, x: Term, y: Term, z: Term) -> Term:
    return all_of(x >= 0, y >= 0, *[z >= 0] * (n > 2), z**n <= x ** (n - 1) * y)


@cache
def _hoelder(n: int) -> Callable[..., Theorem]:
    """If z**n <= x**(n - 1) * y almost surely, the same holds of the means."""

    @lemma(*[(OUTCOME, REAL)] * 3)
    def proof(*variables: Term) -> Theorem:
        x, y, z = cells = [variable(W) for variable in variables]
        a, b, c = map(PLAIN.of, cells)
        finite = [assume(PLAIN.finite(cell)) for cell in cells]
        bound = assume(sure(normal(_hoelder_statement(n, x, y, z))))
        s = fresh("s", REAL)
        weights = [(n - 1) * s**n, ONE, -n * s ** (n - 1)]
        linear = PLAIN.total(
            [PLAIN.scaled(w, TRIVIAL, PLAIN.itself(v, f)) for w, v, f in zip(weights, cells, finite, strict=True)]
        )
        allowed = [s >= 0] * (n > 2)
        u, v, w = (fresh("u", REAL) for _ in range(3))
        means = for_all(follows(implies(_hoelder_statement(n, u, v, w), n * w <= (n - 1) * u + v), effort=3), u, v, w)
        given = [at_outcome(bound), *map(assume, allowed)]
        pointwise_bound = follows(linear.term >= 0, at(means, s**n * x, y, s ** (n - 1) * z), *given, effort=2)
        family = generalise(
            under(
                of_value("le", linear, PLAIN.nonnegative(linear.term, integrated(pointwise_bound, bound))),
                *allowed,
            ),
            s,
        )
        signs = [PLAIN.nonnegative(cell, conclude(sure(normal(cell >= 0)), bound)) for cell in cells[: 2 + (n > 2)]]
        goal, nonzero = c**n <= a ** (n - 1) * b, ~equal(c, 0)
        large = (1 + b) / c if n == 2 else 1 + b / c
        cases = [
            (a > 0, follows(goal, assume(a > 0), at(family, c / a), *signs)),
            ((a <= 0) & nonzero, follows(goal, assume((a <= 0) & nonzero), at(family, large), *signs)),
            (equal(c, 0), follows(goal, assume(equal(c, 0)), *signs)),
        ]
        return under(by_cases(goal, cases), *(fact.conclusion for fact in (*finite, bound)))

    return proof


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
        elif base.op in ("inner", "norm"):
            parts = [({normal(make("norm", vector)): fmpq(1)}, fmpq(1)) for vector in base.args]
        else:
            parts = [({base: fmpq(1)}, fmpq(1))]
        for exponents, factor in parts:
            for key, value in exponents.items():
                result[key] = result.get(key, fmpq(0)) + value * factor * count
    return result


def is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def monomials(term: Term) -> set[Term]:
    """The term's random monomials."""
    return {monomial_term(tuple(factor for factor in monomial if is_random(factor[0]))) for monomial in expand(term)}


def power_means(context: Context, present: list[Term]) -> Iterator[Theorem]:
    """Hölder's inequality for each two moments that determine a third among those present."""
    available = {ONE}.union(*map(monomials, present))
    positive = [
        x for x in (ONE, *present) if len(expand(x)) == 1 and not is_indicator(x) and surely(context, x >= 0, QUICK)
    ]
    for n, x, z in product((2, 3, 4), positive, [z for z in (ONE, *present) if len(expand(z)) == 1]):
        budget.check()
        upper, lower = _exponents(z), _exponents(x)
        powers = {key: n * upper.get(key, 0) - (n - 1) * lower.get(key, 0) for key in {**upper, **lower}}
        y = normal(times(*(key**power for key, power in powers.items() if power and not is_indicator(key))))
        is_jensen = ONE in (x, z) and any(atom.op == "inv" or root_degree(atom) for atom in atoms(x * z))
        wanted = monomials(y) <= available or (is_jensen and set(powers.values()) == {1})
        if x is z or y is x or not wanted or (n > 2 and z not in positive):
            continue
        yield from _instance(context, n, x, y, z)


def _instance(context: Context, n: int, x: Term, y: Term, z: Term) -> Iterator[Theorem]:
    premises = [context.quick(PLAIN.finite(cell)) for cell in (x, y, z)]
    if all(premises) and (bound := surely(context, _hoelder_statement(n, x, y, z), 0)):
        a, b, c = map(PLAIN.of, (x, y, z))
        rule = _hoelder(n)(*map(as_function, (x, y, z)))
        yield conclude(c**n <= a ** (n - 1) * b, rule, bound, *filter(None, premises))


def covariances(context: Context, present: list[Term]) -> Iterator[Theorem]:
    """Cauchy-Schwarz for two variables with second moments, or one and an event, about their means."""
    available = set[Term]().union(*map(monomials, present))
    variables = [x for x in present if is_indicator(x) or (atoms(x) == [x] and normal(x * x) in available)]
    for x, y in combinations(variables[:4], 2):
        if normal(x * y) in available or is_indicator(x) != is_indicator(y):
            u, v = x - PLAIN.of(x), y - PLAIN.of(y)
            yield from _instance(context, 2, normal(u * u), normal(v * v), normal(u * v))
