"""Inequalities between the expectations present: Cauchy-Schwarz and Hölder, Jensen, Markov, and integrated givens."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, product

from flint import fmpq

from ...kernel.normal import expand, negate, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import OUTCOME, REAL, VECTOR
from ...kernel.terms import ONE, ZERO, Term, all_of, equal, fresh, implies, make, substitute, times
from .. import budget
from ..context import Context
from ..derive import TRIVIAL, at, by_cases, conclude, lemma, under
from ..lemmas import follows
from ..operations import linearly
from ..saturation import gather
from ..search import QUICK
from ..shapes import atoms, comparison, occurrences, root_degree
from .conditioning import evaluations
from .integrability import linearised
from .integration import of_value
from .means import PLAIN, mean_in
from .outcomes import W, almost_surely, as_function, at_outcome, integrated, is_random, outside, pointwise, sure, surely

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
        means = generalise(
            generalise(
                generalise(follows(implies(_hoelder_statement(n, u, v, w), n * w <= (n - 1) * u + v), effort=3), w), v
            ),
            u,
        )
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


def _is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def _monomials(term: Term) -> set[Term]:
    """The term's random monomials."""
    return {monomial_term(tuple(factor for factor in monomial if is_random(factor[0]))) for monomial in expand(term)}


def _power_means(context: Context, present: list[Term]) -> Iterator[Theorem]:
    """Hölder's inequality for each two moments that determine a third among those present."""
    available = {ONE}.union(*map(_monomials, present))
    positive = [x for x in (ONE, *present) if len(expand(x)) == 1 and surely(context, x >= 0, QUICK)]
    for n, x, z in product((2, 3, 4), positive, [z for z in (ONE, *present) if len(expand(z)) == 1]):
        budget.check()
        upper, lower = _exponents(z), _exponents(x)
        powers = {key: n * upper.get(key, 0) - (n - 1) * lower.get(key, 0) for key in {**upper, **lower}}
        y = normal(times(*(key**power for key, power in powers.items() if power and not _is_indicator(key))))
        is_jensen = ONE in (x, z) and any(atom.op == "inv" or root_degree(atom) for atom in atoms(x * z))
        wanted = _monomials(y) <= available or (is_jensen and set(powers.values()) == {1})
        if x is z or y is x or not wanted or (n > 2 and z not in positive):
            continue
        premises = [context.quick(PLAIN.finite(cell)) for cell in (x, y, z)]
        if all(premises) and (bound := surely(context, _hoelder_statement(n, x, y, z), 0)):
            a, b, c = map(PLAIN.of, (x, y, z))
            rule = _hoelder(n)(*map(as_function, (x, y, z)))
            yield conclude(c**n <= a ** (n - 1) * b, rule, bound, *filter(None, premises))


def _integral(context: Context, term: Term, sign: Theorem | None) -> Iterator[Theorem]:
    """That the mean of a term is nonnegative, written out by linearity, if the term is almost surely."""
    if sign and (linear := linearised(context, PLAIN, term)):
        yield of_value("le", linear, PLAIN.nonnegative(linear.term, sign))


def _tangents(integrand: Term) -> Iterator[Term]:
    """Differences between a convex function of a variable and its tangent at the mean."""
    if integrand.op in ("exp", "log"):
        x = integrand.args[0]
        centre = PLAIN.of(x)
        value = make(integrand.op, centre)
        yield integrand - value * (1 + x - centre) if integrand.op == "exp" else value + x / centre - 1 - integrand
    elif integrand.op == "value" and not is_random(integrand.args[0]):
        f, x = integrand.args
        centre = PLAIN.of(x)
        yield integrand - make("value", f, centre) - make("inner", make("grad", f, centre), x - centre)
    elif integrand.op == "norm":
        x = integrand.args[0]
        yield integrand * make("norm", PLAIN.of(x)) - make("inner", x, PLAIN.of(x))
    elif integrand.op == "inner" and integrand.args[0] is integrand.args[1]:
        deviation = integrand.args[0] - PLAIN.of(integrand.args[0])
        yield make("inner", deviation, deviation)


def _markov_bounds(indicator: Term, present: list[Term]) -> Iterator[Term]:
    """For the probability that random >= level: powers of each side, and the exponentials present."""
    for test, hit in ((indicator.args[0], indicator), (negate(indicator.args[0]), 1 - indicator)):
        if not (shape := comparison(test)) or shape[0] not in ("le", "lt"):
            continue
        level = -as_term({monomial: c for monomial, c in shape[1].items() if not is_random(monomial_term(monomial))})
        random = normal(as_term(shape[1]) + level)
        centre = PLAIN.of(random)
        for power in (1, 2, 4):
            yield random**power - level**power * hit
        yield (random - centre) ** 2 - (level - centre) ** 2 * hit
        for other in present:
            if other.op == "exp" and len(cells := atoms(random)) == 1:
                slope = expand(random).get(((cells[0], 1),))
                yield from [other - substitute(other, {cells[0]: level / slope}) * hit] if slope else []


def _stated(context: Context, present: list[Term], fixed: list[Term]) -> Iterator[tuple[Term, Theorem]]:
    """The inequalities at the outcome, and products of two linear ones, whose monomials are present or simple."""
    inner = pointwise(context)
    everything = [*(atom for term in present for atom in atoms(term)), *fixed]
    found = gather(inner, (), 0, also=everything)
    available = {ONE}.union(*map(_monomials, present))
    simple = []
    for formula, fact in found.comparisons.items():
        kind, p = comparison(formula) or ("ne", {})
        for term in (as_term(p), -as_term(p))[: 0 if kind == "ne" or not is_random(formula) else 1 + (kind == "eq")]:
            monomials = _monomials(term)
            if len(monomials - {ONE}) > 1 or len(p) > 1:
                if all(monomial in available or monomial.op in ("inner", "conditional") for monomial in monomials):
                    yield term, linearly(term >= 0, fact)
            simple += [term] * (len(monomials - {ONE}) == 1 and len(p) <= 3)
    for left, right in combinations(simple[:8], 2):
        if _monomials(left * right) <= available and (sign := inner.quick(left * right >= 0)):
            yield left * right, sign


def moment_facts(context: Context, present: Sequence[Term], effort: int) -> list[Theorem]:
    means = tuple(atom for atom in present if atom.op == "expectation")
    if not means:
        return []
    context = outside(context)
    fixed = [atom for atom in present if atom.op in ("value", "grad") and not is_random(atom)]

    def facts() -> Iterator[Theorem]:
        integrands = [mean_in(atom)[1] for atom in means if atom.sort != VECTOR]
        yield from _power_means(context, integrands)
        guesses = [guess for integrand in integrands for guess in _tangents(integrand)]
        for term in integrands:
            if _is_indicator(term):
                guesses += [1 - term, *_markov_bounds(term, integrands)]
            elif term.op in ("abs", "max", "min"):
                guesses += [side * (term - arg) for arg in (*term.args, -term.args[0]) for side in (1, -1)]
        for guess in map(normal, guesses):
            budget.check()
            centres = set(occurrences(guess, "expectation"))
            if (effort or centres <= set(means)) and context.quick(PLAIN.finite(guess)):
                yield from _integral(context, guess, surely(context, guess >= 0, 0))
        if effort:
            for term, sign in _stated(context, integrands, fixed):
                yield from _integral(context, term, almost_surely(context, sign))
            for atom in means:
                yield from evaluations(context, PLAIN, mean_in(atom)[1], effort)

    return context.remember(("moments", frozenset(means), bool(effort)), lambda: list(facts()))
