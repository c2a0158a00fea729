"""Upper bounds on one sum: by a potential, or by bounding a factor of its terms."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term, monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import EXTREMA, fits
from ...kernel.terms import ONE, ZERO, Term, make, number, substitute, times
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.instances import instances
from ..engine.monomials import coefficients, slope
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, comparison, occurrences, root_degree, whole_subterms
from ..logic.ranges import Attempt, Body, Series, in_terms_of, nonnegative_sum, series, split, summation, within
from ..vectors.laws import subgradient_bounds
from ..vectors.norms import squares_in_order
from . import antidifferences
from .attempts import directly
from .extrema import extremum_facts
from .laws import telescoped, telescoped_bound
from .polynomials import constant_slope, eliminating, kind_and_gap, part_without, power_in, tidied
from .recurrences import mentions_cells, recursive_cells, solved_equations

MAX_MONOMIALS = 16  # of a term that is treated as a whole
HEAD = (3, 10)  # terms of a convergent series that are added up before its tail is bounded


class Estimate(NamedTuple):
    """That a sum is at most `bound`."""

    bound: Term
    prove: Callable[[Attempt], Theorem | None]
    loss: float  # roughly how much is given away: 0 for an equality


class Fact(NamedTuple):
    """A comparison at an index of a range, with a way to prove it there."""

    formula: Term
    prove: Callable[[Attempt], Theorem | None]


def ready(proof: Theorem | None) -> Callable[[Attempt], Theorem | None]:
    """The way to prove what needs no further attempt."""
    return lambda _: proof


def lazily(prove: Callable[[], Theorem | None]) -> Callable[[Attempt], Theorem | None]:
    """The same, where the proof is made only if it is used."""
    return lambda _: prove()


def by_attempt(context: Context, formula: Term, attempt: Attempt) -> Theorem | None:
    return attempt(context, formula)


def by_potential(context: Context, whole: Series, potential: Body, skipped: int, loss: float) -> Iterator[Estimate]:
    t, inside = within(context, whole.low + skipped, whole.high)
    if context.quick(whole.length >= skipped) and plausible(inside, whole.body(t) <= potential(t) - potential(t - 1)):
        bound = telescoped_bound(whole, potential, skipped)
        yield Estimate(bound, partial(telescoped, context, whole, potential, skipped), loss)


def by_larger_terms(
    context: Context, whole: Series, larger: Term, loss: float, fact: Fact | None = None, atom: Term = ONE
) -> Iterator[Estimate]:
    """`larger` mentions the range's own index. It may come from using the fact on the atom."""
    t, inside = within(context, whole.low, whole.high)
    if larger is whole.at(t) or not plausible(inside, whole.body(t) <= larger):
        return
    bound = whole.of(in_terms_of(larger, t))

    def prove(attempt: Attempt) -> Theorem | None:
        def one_term(inner: Context, goal: Term) -> Theorem | None:
            if fact is None:
                return attempt(inner, goal)
            if not (known := fact.prove(attempt)):
                return None
            reduction = eliminating(inner, goal, known.conclusion, atom)
            rest = reduction and directly(0)(inner, reduction.goal)
            return reduction.back(rest, known) if reduction and rest else attempt(inner.extend(known), goal)

        return nonnegative_sum(context, whole.of(lambda s: bound.body(s) - whole.body(s)), one_term)

    yield Estimate(normal(bound.term), prove, loss)


def _with_closed_forms(context: Context, term: Term) -> Term:
    """Put in the cells that are given by a formula, as step sizes often are."""
    values = {cell: value for cell, value, _ in solved_equations(instances(context, term)) if cell.op == "apply"}
    return substitute(term, {cell: value for cell, value in values.items() if not mentions_cells(value)})


def by_fact(context: Context, whole: Series, fact: Fact, atom: Term, loss: float) -> Iterator[Estimate]:
    """Put into the terms what the fact says of one of their atoms."""
    t, inside = within(context, whole.low, whole.high)
    kind, q = kind_and_gap(normal(fact.formula))
    if kind in ("le", "lt", "eq") and (coefficient := slope(q, atom)):
        value = tidied(-(q - coefficient * atom) / coefficient)
        if fits(value.sort, atom.sort):
            larger = tidied(_with_closed_forms(inside, normal(substitute(whole.at(t), {atom: value}))))
            yield from by_larger_terms(context, whole, larger, loss, fact, atom)


def _without_sizes(context: Context, theorem: Theorem) -> Iterator[Fact]:
    """A bound on a norm or an absolute value as one on its square, and for the latter on both signs of its argument."""
    kind, q = kind_and_gap(theorem.conclusion)
    for size in (atom for atom in atoms(q) if atom.op in ("norm", "abs")):
        if (weight := constant_slope(q, size)) and (weight < 0 or kind == "eq"):
            bound = normal(size - q / weight)
            signed = [normal(side * size.args[0] <= bound) for side in (1, -1) if size.op == "abs"]
            yield from (Fact(formula, partial(by_attempt, context, formula)) for formula in signed)
            yield Fact(
                normal(size * size <= bound**2), lazily(partial(squares_in_order, context, size, bound, theorem))
            )


def given_facts(context: Context, term: Term) -> list[Fact]:
    """What the context gives about the cells of the term."""
    found = []
    extreme = (fact for atom in occurrences(term, *EXTREMA) for fact in extremum_facts(context, atom))
    for theorem in (*instances(context, term), *extreme, *subgradient_bounds(context, term)):
        if (shape := comparison(theorem.conclusion)) and shape[0] != "ne":
            found += [Fact(theorem.conclusion, ready(theorem)), *_without_sizes(context, theorem)]
    return found


def _ceilings(facts: list[Fact], term: Term, t: Term) -> list[Term]:
    """What the facts allow a factor of the monomial to be at most, in absolute value."""
    found = []
    for (atom, count), fact in product(chain(*expand(term)), facts):
        parts = coefficients(expand(kind_and_gap(fact.formula)[1]), atom)
        if set(parts) in ({0, 1}, {0, count}):
            power = max(parts)
            if t not in (value := normal(-as_term(parts[0]) / as_term(parts[power]))).free:
                found.append(normal(value ** (count // power)))
    return list(dict.fromkeys(found))


def _integrals(context: Context, whole: Series) -> Iterator[Estimate]:
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    for potential in antidifferences.potentials(inside, term, t, _ceilings(given_facts(inside, term), term, t)):
        body = in_terms_of(potential, t)
        for skipped in (0, 1):
            yield from by_potential(context, whole, body, skipped, 1 + skipped / 4)
        for head in HEAD if whole.low.op == "number" and not mentions_cells(term) else ():
            yield from by_potential(context, whole, body, head, 1.2 + head / 10)


def _one_term(context: Context, whole: Series) -> Iterator[Estimate]:
    """Drop all the terms, or all but the first or the last, if they are nonpositive."""
    yield from by_larger_terms(context, whole, ZERO, 2)
    low, high = whole.low, whole.high
    for kept, cut, rest in ((high, high - 1, whole.over(low, high - 1)), (low, low, whole.over(low + 1, high))):
        for dropped in by_larger_terms(context, rest, ZERO, 2.5) if context.quick(low <= high) else ():
            yield Estimate(whole.at(kept), partial(_by_dropping, context, whole, kept, cut, dropped), dropped.loss)


def _by_dropping(
    context: Context, whole: Series, kept: Term, cut: Term, rest: Estimate, attempt: Attempt
) -> Theorem | None:
    parts, others = split(context, whole, cut), rest.prove(attempt)
    return combine(whole.term <= whole.at(kept), parts, others) if parts and others else None


def _frozen(context: Context, whole: Series) -> Iterator[Estimate]:
    """Take the whole term, or one factor, at an end of the range."""
    t, _ = within(context, whole.low, whole.high)
    term = whole.at(t)
    factors = [atom for atom in atoms(term) if t in atom.free]
    for end in (whole.high, whole.low):
        yield from by_larger_terms(context, whole, whole.at(end), 2)
        for atom in factors if len(factors) > 1 else ():
            (count, rest), value = power_in(term, atom), substitute(atom, {t: end})
            for frozen in (count, 2 * (count // 4)) if count >= 4 else (count,):
                yield from by_larger_terms(context, whole, normal(rest * value**frozen * atom ** (count - frozen)), 2)


def _with_factor(context: Context, whole: Series, atom: Term, other: Term, loss: float) -> Iterator[Estimate]:
    """With the other number in the atom's place in each term."""
    t, _ = within(context, whole.low, whole.high)
    return by_larger_terms(context, whole, normal(substitute(whole.at(t), {atom: other})), loss)


def _simpler_factors(context: Context, whole: Series) -> Iterator[Estimate]:
    t, _ = within(context, whole.low, whole.high)
    factors = [atom for atom in atoms(whole.at(t)) if t in atom.free]
    for atom in factors:
        replaced = partial(_with_factor, context, whole, atom)
        if root_degree(atom):
            yield from replaced(atom.args[0], 2.5)
        if atom.op == "inv" and any(not whole.high.free.isdisjoint(other.free) for other in factors):
            # In a convolution, as in 1/t <= (1 + T - t)/T.
            yield from replaced(substitute(atom, {t: whole.high}) * (1 + whole.high - t), 2)
        if atom.op == "inv" and (fixed := expand(atom.args[0]).get(())) and not mentions_cells(atom):
            # As in 1/(1 - x) == 1 + x/(1 - x), where x dies away.
            x = normal(fixed - atom.args[0])
            if antidifferences.geometric_ratio(x, t):
                yield from replaced((1 + x * substitute(atom, {t: whole.low})) / fixed, 1.5)
        if atom.op in ("min", "max"):
            for side in atom.args:
                yield from replaced(side, 1.5)
        if atom.op in EXTREMA:
            yield from replaced(series(atom)._replace(op="sum").term, 2)


def closed_form(context: Context, whole: Series) -> Iterator[Estimate]:
    t, _ = within(context, whole.low, whole.high)
    if potential := antidifferences.exact(whole.at(t), t):
        body = in_terms_of(potential, t)
        yield from islice(chain(*(by_potential(context, whole, body, skipped, 0) for skipped in (0, 1))), 1)


def _without_tail(context: Context, whole: Series, estimate: Estimate) -> Iterator[Estimate]:
    """A bound that does not depend on the end of the range, as the part that does is nonpositive."""
    limit = part_without(estimate.bound, whole.high.free - whole.low.free - whole.body.free)
    if limit is not ZERO:
        yield from loosened(context, whole, estimate, limit)


def loosened(context: Context, whole: Series, estimate: Estimate, limit: Term) -> Iterator[Estimate]:
    """The estimate with a larger and simpler bound."""
    if limit is not estimate.bound and plausible(context, estimate.bound <= limit):

        def prove(attempt: Attempt) -> Theorem | None:
            dropped = attempt(context, normal(estimate.bound <= limit))
            bounded = dropped and estimate.prove(attempt)
            return dropped and bounded and combine(whole.term <= limit, dropped, bounded)

        yield Estimate(limit, prove, estimate.loss - 0.1)  # a simpler goal goes first


def _partial_fractions(context: Context, whole: Series) -> Iterator[Estimate]:
    t, _ = within(context, whole.low, whole.high)
    term = whole.at(t)
    slopes = {atom: slope(atom.args[0], t) for atom in atoms(term) if atom.op == "inv"}
    linear = [(atom.args[0], rise) for atom, rise in slopes.items() if rise and t not in rise.free]
    for (u, du), (v, dv) in combinations(linear, 2):
        apart = (tidied(term * u) * dv - tidied(term * v) * du) / (u * dv - v * du)
        yield from by_larger_terms(context, whole, normal(apart), 1)


def _partial_roots(context: Context, whole: Series) -> Iterator[Estimate]:
    """In a convolution: a root of u + v is at most the sum of the roots, and u + v does not move with the index."""
    t, _ = within(context, whole.low, whole.high)
    term = whole.at(t)
    for atom in (atom for atom in atoms(term) if atom.op == "inv" and root_degree(atom.args[0])):
        radicand, exponent = atom.args[0].args
        factors = [as_term(factor) for factor, count in poly.factors(expand(radicand))[1] if count == 1]
        if len(factors) == 2 and t in factors[0].free:
            u = next((side for side in (factors[0], normal(-factors[0])) if slope(side, t) is ONE), ONE)
            if t not in normal(u + (v := tidied(radicand / u))).free:
                apart = (1 / u**exponent + 1 / v**exponent) / (u + v) ** exponent
                yield from _with_factor(context, whole, atom, apart, 0.5)


def _root_of_each_factor(context: Context, whole: Series) -> Iterator[Estimate]:
    """Take the root of a product apart, so that each factor can be bounded or summed."""
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    for atom in atoms(term):
        if t in atom.free and root_degree(atom) and len(radicand := expand(atom.args[0])) == 1:
            [(monomial, coefficient)] = radicand.items()
            if len(monomial) > 1 and coefficient > 0:
                roots = (_root_of_power(inside, base, count * atom.args[1]) for base, count in monomial)
                apart = times(number(coefficient) ** atom.args[1], *roots)
                yield from _with_factor(context, whole, atom, apart, 0.3)


def _root_of_power(context: Context, base: Term, exponent: Term) -> Term:
    if base.op == "inv":
        return 1 / _root_of_power(context, base.args[0], exponent)
    return (base if context.quick(base >= 0) else make("abs", base)) ** normal(exponent)


def _from_second_term(context: Context, whole: Series) -> Iterator[Estimate]:
    if whole.at(whole.low) is ZERO and not mentions_cells(whole.body) and (parts := split(context, whole, whole.low)):
        rest = normal(whole.over(whole.low + 1, whole.high).term)
        yield Estimate(rest, lambda _: combine(whole.term <= rest, parts), 0.3)


def _by_givens(context: Context, whole: Series, wanted: Callable[[Term], bool]) -> Iterator[Estimate]:
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    parts = [atom for atom in (*atoms(term), *occurrences(term, "apply", *EXTREMA)) if t in atom.free and atom is not t]
    recursive = {cell.term for cell in recursive_cells(inside, term)}
    for fact in given_facts(inside, term):
        for atom in dict.fromkeys(parts):
            is_endless = fact.formula.op == "eq" and atom in recursive
            if isinstance(atom.sort, str) and wanted(atom) and not is_endless:
                yield from by_fact(context, whole, fact, atom, 0.5 if fact.formula.op == "eq" else 1)


def joint_estimates(context: Context, whole: Series) -> Iterator[Estimate]:
    """For a sum of several monomials, which the normal form has taken apart."""
    t, _ = within(context, whole.low, whole.high)
    monomials = [monomial_term(monomial) for monomial in expand(whole.at(t))]
    if 1 < len(monomials) <= MAX_MONOMIALS:
        yield from _by_givens(context, whole, lambda atom: sum(atom in whole_subterms(m) for m in monomials) > 1)
        yield from _integrals(context, whole)


def _as_gains(context: Context, whole: Series) -> Iterator[Estimate]:
    """Write a factor as the gain of its running sum, where the givens bound that: the start of Abel's summation."""
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    for cell in (atom for atom in atoms(term) if atom.op == "apply" and len(atoms(term)) > 1):
        running = normal(summation(in_terms_of(cell, t), whole.low, t).term)
        if any(running in whole_subterms(fact.formula) for fact in given_facts(inside, running)):
            gain = running - antidifferences.earlier(running, t)
            for estimate in _with_factor(context, whole, cell, gain, 0):
                yield estimate._replace(loss=-2)  # the sums that it adds will telescope


def _by_ceilings(context: Context, whole: Series) -> Iterator[Estimate]:
    """Bound a power of a factor, or all but one of its copies."""
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    for atom in atoms(term):
        count, rest = power_in(term, atom)
        for taken, loss in ((count, 1.5), (count - 1, 2)) if count > 1 else ():
            for ceiling in _ceilings(given_facts(inside, term), atom**taken, t):
                yield from by_larger_terms(context, whole, normal(rest * atom ** (count - taken) * ceiling), loss)


def estimates(context: Context, whole: Series) -> Iterator[Estimate]:
    """For a sum whose term is a monomial."""
    for estimate in chain(closed_form(context, whole), _integrals(context, whole)):
        yield from _without_tail(context, whole, estimate)
        yield estimate
    yield from _partial_fractions(context, whole)
    yield from _partial_roots(context, whole)
    yield from _root_of_each_factor(context, whole)
    yield from _from_second_term(context, whole)
    yield from _as_gains(context, whole)
    yield from _by_givens(context, whole, lambda _: True)
    yield from _by_ceilings(context, whole)
    yield from _frozen(context, whole)
    yield from _simpler_factors(context, whole)
    yield from _one_term(context, whole)
