"""Bounds on a sum from the inequalities of Cauchy-Schwarz and Chebyshev, and from tangents, which give Jensen's."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel import polynomial as poly
from ...kernel.axioms import exp, inner, log
from ...kernel.normal import components, expand, normal
from ...kernel.polynomial import as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, ZERO, Term, make, ordered, substitute, subterms, times
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.derive import by_cases
from ..engine.instances import instances
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, mentions, occurrences, root_degree, whole_subterms
from ..engine.signs import sign
from ..logic.ranges import INDEX, Attempt, Body, Series, in_terms_of, nonnegative_sum, series, within
from ..vectors.classes import classes, points_of
from ..vectors.squares import is_cross_product
from .antidifferences import has_potential
from .attempts import directly
from .estimates import Estimate, Fact, by_attempt, by_fact, by_larger_terms, lazily
from .laws import by_row
from .polynomials import constant_slope, power_in, tidied
from .recurrences import mentions_cells
from .termwise import ranges_of, recombined

MAX_POINTS = 3  # of the goal, at which tangents are taken


def sums_at_hand(context: Context, goal: Term) -> list[Term]:
    """The sums of numbers in the goal and in the givens."""
    given = (part for atom in context.by_atom for part in occurrences(atom, "sum"))
    return [atom for atom in dict.fromkeys([*occurrences(goal, "sum"), *given]) if atom.sort != VECTOR]


def _by_terms(context: Context, name: str, sums: Sequence[Series], attempt: Attempt) -> Theorem | None:
    """A row about the terms of these sums, which have one range."""
    return by_row(context, name, (*(whole.body for whole in sums), sums[0].low, sums[0].high), attempt)


def _factorings(context: Context, whole: Series, t: Term, at_hand: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Guesses at two factors of the square of a term, whose sums are at hand or may have a closed form."""
    term = whole.at(t)
    summed = [series(atom).at(t) for atom in at_hand if atom.args[1:] == (whole.low, whole.high)]
    rootless = [tidied(term / atom) for atom in atoms(term) if root_degree(atom) == 2 and t in atom.free]

    def is_useful(factor: Term) -> bool:
        monomials = (normal(times(*(a**n for a, n in monomial if t in a.free))) for monomial in expand(factor))
        return all(m in summed or not mentions_cells(m) or has_potential(context, m, t) for m in monomials)

    for first in dict.fromkeys([*summed, *rootless, *([ONE] if rootless or mentions_cells(term) else [])]):
        second = tidied(tidied(term * term) / first)
        if first not in (term, normal(-term)) and is_useful(first) and is_useful(second):
            yield first, second


def squared_bounds(context: Context, whole: Series, at_hand: Sequence[Term]) -> Iterator[tuple[Term, Term, Estimate]]:
    """Two sums whose product is at least the square of this one."""
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    for first, second in _factorings(inside, whole, t, at_hand):
        new = {atom for atom in atoms(second) if atom.op == "inv"} - set(subterms(term, first))
        premise = (first >= 0) & (second >= 0) & (term * term <= first * second)
        if all(inside.quick(atom > 0) for atom in ordered(new)) and plausible(inside, premise):
            left, right = whole.of(in_terms_of(first, t)), whole.of(in_terms_of(second, t))
            prove = partial(_by_terms, context, "cauchy_schwarz_of_sums", [left, right, whole])
            yield normal(left.term), normal(right.term), Estimate(normal(left.term * right.term), prove, 1.5)


def squared_norm_bounds(context: Context, total: Term) -> Iterator[Estimate]:
    """For inner(total, total), where `total` is a sum of weighted vectors."""
    whole = series(total)
    t, inside = within(context, whole.low, whole.high)
    [(vector, coefficient)] = components(whole.at(t)).items()
    weight = as_term(coefficient)
    for first in dict.fromkeys([weight, ONE, normal(weight * weight)]):
        if inside.quick(first >= 0):
            second = tidied(weight * weight / first * inner(vector, vector))
            left, right = whole.of(in_terms_of(first, t)), whole.of(in_terms_of(second, t))
            prove = partial(_by_terms, context, "squared_norm_of_sum", [whole, left, right])
            yield Estimate(normal(left.term * right.term), prove, 1.5)


def _size(context: Context, term: Term) -> Term:
    """The absolute value or the norm, with the factors of known sign taken out."""
    lead, factors = poly.factors(expand(term))
    sizes = []
    for factor, count in factors:
        base = as_term(factor)
        known = None if base.sort == VECTOR else sign(context, base)
        outer = "norm" if base.sort == VECTOR else "abs"
        sizes.append((known.direction * base if known and known.kind != "ne" else make(outer, base)) ** count)
    return abs(lead) * times(*sizes)


def size_bounds(context: Context, size: Term) -> Iterator[Estimate]:
    """The triangle inequality, for the absolute value or the norm of a sum."""
    [total] = size.args
    for low, high in ranges_of(expand(total))[:1]:
        whole, rest = recombined(expand(total), low, high)
        if not rest:
            t, inside = within(context, low, high)
            sizes = whole.of(in_terms_of(_size(inside, whole.at(t)), t))
            yield Estimate(normal(sizes.term), partial(_by_terms, context, f"{size.op}_of_sum", [whole, sizes]), 1)


def _by_young(context: Context, whole: Series, at_hand: Sequence[Term]) -> Iterator[Estimate]:
    """An inner product is at most the mean of two squares, whose sums are at hand."""
    t, _ = within(context, whole.low, whole.high)
    term = whole.at(t)
    summed = [series(atom).at(t) for atom in at_hand]
    for product in filter(is_cross_product, atoms(term)):
        squares = [normal(inner(side, side)) for side in product.args]
        if (weight := constant_slope(term, product)) and all(square in summed for square in squares):
            yield from by_larger_terms(context, whole, normal(abs(weight) * (squares[0] + squares[1]) / 2), 1)


def _by_chebyshev(context: Context, whole: Series) -> Iterator[Estimate]:
    """Of two factors, one rises as the other falls."""
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    varying = [atom for atom in atoms(term) if t in atom.free]
    if len(varying) < 2 or not context.quick(whole.length > 0):
        return
    s, both = within(inside, whole.low, whole.high)
    for atom in varying[: 1 if len(varying) == 2 else None]:
        count, rest = power_in(term, atom)
        a, b = in_terms_of(atom**count, t), in_terms_of(rest, t)
        for rising, falling in ((a, b), (b, a)):
            if plausible(both, (s > t) | ((rising(s) <= rising(t)) & (falling(s) >= falling(t)))):
                yield _chebyshev(context, whole, rising, falling)
                break


def _chebyshev(context: Context, whole: Series, rising: Body, falling: Body) -> Estimate:
    bound = normal(whole.of(rising).term * whole.of(falling).term / whole.length)

    def prove(attempt: Attempt) -> Theorem | None:
        t, inside = within(context, whole.low, whole.high)
        s, _ = within(inside, whole.low, whole.high)

        def pair(both: Context, goal: Term) -> Theorem | None:
            branches = []
            for case, early, late in ((s <= t, s, t), (s > t, t, s)):
                in_order = both.assume(case)
                up = attempt(in_order, rising(early) <= rising(late))
                down = up and attempt(in_order, falling(late) <= falling(early))
                if not (up and down):
                    return None
                branches.append((case, combine(goal, [up, down])))
            return by_cases(goal, branches)

        def row(index: Term) -> Series:
            return whole.of(lambda other: (rising(index) - rising(other)) * (falling(other) - falling(index)))

        known = nonnegative_sum(context, whole.of(lambda i: row(i).term), lambda c, _: nonnegative_sum(c, row(t), pair))
        return known and directly(0)(context.extend(known), whole.term <= bound)

    return Estimate(bound, prove, 1.5)


def _tangents(context: Context, atom: Term, y: Term, is_sharp: bool) -> Iterator[Fact]:
    """Bounds on an atom that are exact where its argument is y. Those that are sharp have a function's gradient too."""
    z = atom.args[-1 if atom.op == "value" else 0]
    formulas = []
    if atom.op == "log":
        formulas = [atom <= log(y) + z / y - 1, atom >= log(y) + 1 - y / z]
    elif atom.op == "exp":
        formulas = [atom >= exp(y) * (1 + z - y)]
    elif atom.op == "inv":
        formulas = [atom >= 2 / y - z / y / y]
    elif atom.op == "pow":
        line = y ** atom.args[1] * (1 + atom.args[1] * (z / y - 1))
        from_zero = y ** atom.args[1] + atom.args[1] * y ** (atom.args[1] - 1) * (z - y)
        formulas = [atom <= line, atom >= (line if context.quick(y > 0) else from_zero)]
    elif atom.op == "value" and (known := classes(context, [atom]).get(atom.args[0])):
        for u, v in ((y, z), (z, y)):
            for inequality in known.between(u, v):
                if is_sharp or inequality.is_basic or not known.smooth:
                    yield Fact(normal(inequality.formula), lazily(inequality.proof))
    for formula in formulas:
        if plausible(context, formula):
            yield Fact(normal(formula), partial(by_attempt, context, normal(formula)))


def _means(whole: Series, t: Term, weight: Term, z: Term, at_hand: Sequence[Term]) -> Iterator[Term]:
    """The weighted arithmetic and harmonic means of z, if they are made of sums at hand."""

    def total(term: Term) -> Term | None:
        found = normal(whole.of(in_terms_of(term, t)).term)
        ones = normal(whole.of(lambda _: ONE).term)
        known = all(atom in at_hand or atom is ones for atom in occurrences(found, "sum"))
        return normal(substitute(found, {ones: normal(whole.length)})) if known else None

    weights, arithmetic, harmonic = total(weight), total(tidied(weight * z)), total(tidied(weight / z))
    if weights and arithmetic:
        yield tidied(arithmetic / weights)
    if weights and harmonic:
        yield tidied(weights / harmonic)


def _points(goal: Term, atom: Term, t: Term) -> list[Term]:
    """Where the goal takes the same function as the atom does, and where that function is simplest."""
    if atom.op == "value":
        terms = [series(other).at(t) for other in occurrences(goal, "sum")] if t in atom.args[0].free else []
        present = (part for term in (goal, *terms) for part in whole_subterms(term) if part is not atom)
        return points_of(atom.args[0], present)[:MAX_POINTS]
    alike = [other.args[0] for other in occurrences(goal, atom.op) if other.args[1:] == atom.args[1:]]
    return [] if atom.op == "inv" else [*alike[:MAX_POINTS], *{"log": [ONE], "exp": [ZERO]}.get(atom.op, [])]


def _by_tangents(context: Context, goal: Term, whole: Series, at_hand: Sequence[Term]) -> Iterator[Estimate]:
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    for atom in (atom for atom in atoms(term) if t in atom.free and mentions_cells(atom)):
        count, weight = power_in(term, atom)
        if count > 1:
            for y in _means(whole, t, weight, atom, at_hand):
                line = y ** (count - 1) * (y + count * (atom - y))
                yield from by_larger_terms(context, whole, normal(weight * line), 1.5)
        elif atom.op in ("log", "exp", "inv", "pow", "value"):
            means = () if atom.op == "value" else _means(whole, t, weight, atom.args[0], at_hand)
            for y in dict.fromkeys([*_points(goal, atom, t), *means]):
                for fact in _tangents(inside, atom, y, mentions(goal, "grad")):
                    yield from by_fact(context, whole, fact, atom, 1)


def _of_inner_sums(context: Context, whole: Series) -> Iterator[Estimate]:
    """Bound the square or the size of a sum within each term, as in one round of gossip."""
    t, inside = within(context, whole.low, whole.high)
    term = whole.at(t)
    for atom in (atom for atom in atoms(term) if t in atom.free and occurrences(atom, "sum")):
        count, rest = power_in(term, atom)
        if atom.op == "sum" and count == 2:
            given = (part for fact in instances(inside, term) for part in occurrences(fact.conclusion, "sum"))
            weights = [part for part in dict.fromkeys(given) if part.sort != VECTOR and part.args[1:] == atom.args[1:]]
            row = series(atom)
            squares = (row.of(in_terms_of(tidied(row.at(INDEX) ** 2 / series(w).at(INDEX)), INDEX)) for w in weights)
            at_hand = [*weights, *(part for each in squares for part in occurrences(normal(each.term), "sum"))]
            found = [estimate for _, _, estimate in squared_bounds(inside, row, at_hand)]
        elif atom.op == "inner" and atom.args[0] is atom.args[1] and atom.args[0].op == "sum" and count == 1:
            found = list(squared_norm_bounds(inside, atom.args[0]))
        else:
            found = list(size_bounds(inside, atom)) if atom.op in ("abs", "norm") and count == 1 else []
        for estimate in found:
            fact = Fact(normal(atom**count <= estimate.bound), estimate.prove)
            larger = normal(rest * estimate.bound)
            yield from by_larger_terms(context, whole, larger, estimate.loss, fact, atom)


def convexity_estimates(context: Context, goal: Term, whole: Series) -> Iterator[Estimate]:
    at_hand = sums_at_hand(context, goal)
    yield from _by_tangents(context, goal, whole, at_hand)
    yield from _by_young(context, whole, at_hand)
    yield from _by_chebyshev(context, whole)
    yield from _of_inner_sums(context, whole)
