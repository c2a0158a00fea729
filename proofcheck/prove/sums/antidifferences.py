"""Guesses at a potential whose gain from t - 1 to t is about the term at t."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel import polynomial as poly
from ...kernel.normal import expand, normal
from ...kernel.polynomial import as_term
from ...kernel.terms import ONE, ZERO, Term, make, number, substitute, times
from ..engine.context import Context
from ..engine.equations import solutions
from ..engine.instances import instances
from ..engine.monomials import coefficients, slope
from ..engine.shapes import atoms, constant, occurrences, root_degree
from ..logic.ranges import series
from .polynomials import kind_and_gap, tidied
from .recurrences import recursive_cells

MAX_DEGREE = 8  # of a polynomial that is summed exactly


def earlier(term: Term, t: Term, by: int = 1) -> Term:
    return normal(substitute(term, {t: t - by}))


def _ratio(atom: Term, t: Term) -> tuple[Term, Term] | None:
    """Constants a and b with b * atom(t + 1) == a * atom(t)."""
    if t not in atom.free:
        return ONE, ONE
    if atom.op == "inv" or root_degree(atom):
        inside = geometric_ratio(atom.args[0], t)
        if inside is None:
            return None
        return inside[::-1] if atom.op == "inv" else (inside[0] ** atom.args[1], inside[1] ** atom.args[1])
    if atom.op == "exp" or (atom.op == "pow" and t not in atom.args[0].free):
        rise = normal(atom.args[-1] - earlier(atom.args[-1], t))
        if t not in rise.free:
            if atom.op == "exp":
                return make("exp", rise), ONE
            return (ONE, atom.args[0] ** -rise) if (constant(rise) or 0) < 0 else (atom.args[0] ** rise, ONE)
    return None


def geometric_ratio(term: Term, t: Term) -> tuple[Term, Term] | None:
    if len(p := expand(term)) != 1:
        return None
    above, below = ONE, ONE
    for atom, count in next(iter(p)):
        if not (ratio := _ratio(atom, t)):
            return None
        above, below = above * ratio[0] ** count, below * ratio[1] ** count
    return normal(above), normal(below)


def exact(term: Term, t: Term) -> Term | None:
    """For a polynomial in t times a geometric sequence."""
    parts = coefficients(expand(term), t)
    if len(parts) != 1 or max(parts) > MAX_DEGREE:
        return None
    [(degree, rest)] = parts.items()
    geometric = as_term(rest)
    if not (ratio := geometric_ratio(geometric, t)):
        return None
    (a, b), found, remaining = ratio, ZERO, {degree: expand(ONE)}
    while remaining:  # solve a * Q(t) - b * Q(t - 1) == t**degree, from the top
        top = max(remaining)
        lead = as_term(remaining[top])
        rest_of = sum((as_term(c) * t**k for k, c in remaining.items() if k < top), ZERO)
        if a is b:
            found += lead * t ** (top + 1) / (top + 1)
            rest_of -= lead * ((t ** (top + 1) - (t - 1) ** (top + 1)) / (top + 1) - t**top)
        else:
            found += lead * t**top / (a - b)
            rest_of -= lead * b * (t**top - (t - 1) ** top) / (a - b)
        remaining = coefficients(expand(rest_of), t)
    # The next term, not the ratio times this one: then no power is negative at the start, and the ratio may be 0.
    return normal(found * (earlier(geometric, t, -1) if b is ONE else geometric * (ONE if a is b else a)))


def _bases(term: Term, exponent: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """A power of the term as powers of its factors, with no regard to their signs."""
    if t in term.free and (term.op == "inv" or (term.op == "pow" and t not in term.args[1].free)):
        yield from _bases(term.args[0], -exponent if term.op == "inv" else exponent * term.args[1], t)
    elif t in term.free and term.op == "mul":
        for factor in term.args:
            yield from _bases(factor, exponent, t)
    else:
        yield term, exponent


def powers(term: Term, t: Term) -> tuple[Term, dict[Term, Term]]:
    """A number as a factor free of t, and the exponent of each base that mentions t."""
    lead, factors = poly.factors(expand(term))
    fixed, exponents = [number(lead)], dict[Term, Term]()
    for factor, count in factors:
        for base, exponent in _bases(as_term(factor), number(count), t):
            if t in base.free:
                exponents[base] = normal(exponents.get(base, ZERO) + exponent)
            else:
                fixed.append(base**exponent)
    return times(*fixed), exponents


class Integral(NamedTuple):
    """The term is about `weight * gain * level**exponent`, where the level rises by about `gain` at t."""

    weight: Term
    level: Term
    gain: Term
    exponent: Term

    def at(self, level: Term) -> Term:
        if constant(self.exponent) == -1:
            return self.weight * make("log", level)
        return self.weight * level ** (self.exponent + 1) / (self.exponent + 1)


def gain(level: Term, t: Term) -> Term:
    """level(t) - level(t - 1), where a running sum gains its newest term and a logarithm its derivative."""
    change = normal(level - earlier(level, t))
    for atom in atoms(level):
        if atom.op == "log" and t in atom.free:
            change = substitute(change, {atom: earlier(atom, t) + gain(atom.args[0], t) / atom.args[0]})
        if atom.op == "sum" and t not in atom.args[0].free:
            whole = series(atom)
            for moving, fixed, direction in ((whole.high, whole.low, 1), (whole.low, whole.high, -1)):
                if t not in fixed.free and t not in normal(moving - direction * t).free:
                    change = substitute(change, {atom: earlier(atom, t) + whole.at(moving)})
    return tidied(change)


def levels(context: Context, base: Term, t: Term) -> Iterator[tuple[Term, Term, int]]:
    """Each (level, gain, n) for which the level is the n-th power of the base."""
    yield base, gain(base, t), 1
    if not any(cell.term is base for cell in recursive_cells(context, base)):
        return
    before = earlier(base, t)
    for equation in (fact.conclusion for fact in instances(context, base)):
        if equation.op == "eq" and before in occurrences(equation, "apply"):
            values = [value for atom, value in solutions(equation) if atom is base]
            yield from ((base**n, tidied(value**n - before**n), n) for value in values for n in (1, 2))
            gap = kind_and_gap(equation)[1]
            if not values and (square := coefficients(expand(gap), base).get(2)):
                yield base**2, tidied(base**2 - before**2 - gap / as_term(square)), 2


def _integrals(context: Context, term: Term, t: Term) -> Iterator[tuple[Integral, int]]:
    """The ways to read a monomial as a step of an integral, each with how many indices its level lags behind."""
    fixed, exponents = powers(term, t)
    for base, exponent in exponents.items():
        others = fixed * times(*(other**power for other, power in exponents.items() if other is not base))
        for level, rise, n in levels(context, base, t):
            for lag in (0, 1):
                following = earlier(rise, t, -lag)
                weight = ZERO if following is ZERO else tidied(others / following)
                if weight is not ZERO and t not in weight.free:
                    yield Integral(weight, level, following, normal(exponent / n)), lag
                    break
                if following in exponents and occurrences(level, "sum"):  # the other factors may be about 1
                    yield Integral(fixed, level, following, normal(exponent / n)), lag
    slopes = {base: each for base in exponents if (each := slope(base, t)) and t not in each.free}
    if len(slopes) == len(exponents) > 1:  # a product of powers of lines is about a power of any of them
        degree = normal(sum(exponents.values(), ZERO))
        scale = times(*(rise ** exponents[base] for base, rise in slopes.items()))
        for base, rise in slopes.items():
            yield Integral(fixed * scale, normal(base / rise), ONE, degree), 0


def has_potential(context: Context, term: Term, t: Term) -> bool:
    """Whether the monomial is a gain of a running sum, over a power of that sum."""
    return any((constant(integral.exponent) or 0) < 0 for integral, _ in _integrals(context, term, t))


def _of_product(term: Term, ratio: Term, t: Term) -> Iterator[Term]:
    """Gosper's sum, where each term is (t + a) / (t + b) times the one before."""
    for atom in atoms(ratio):
        if atom.op == "inv" and (rise := slope(below := atom.args[0], t)):
            above = tidied(ratio * below)
            if t not in (difference := normal(above - below + rise)).free:
                yield term * (above + rise) / difference


def _by_parts(term: Term, t: Term) -> Iterator[Term]:
    """Integrals in t of a power times the logarithm of its base, and of the exponential of a root."""
    for atom in (atom for atom in atoms(term) if t in atom.free and atom.op in ("log", "exp")):
        if not (rest := slope(term, atom)):
            continue
        (fixed, exponents), [x] = powers(rest, t), atom.args
        if atom.op == "log" and set(exponents) == {x} and (rise := slope(x, t)) and t not in rise.free:
            if (q := normal(exponents[x] + 1)) is not ZERO:
                yield fixed * x**q * (atom - 1 / q) / q / rise
        elif atom.op == "exp" and not exponents:
            rate, inside = powers(x, t)
            if len(inside) == 1 and constant(2 * inside[base := next(iter(inside))]) == 1 and slope(base, t) is ONE:
                yield 2 * fixed * (x - 1) * atom / rate**2


def potentials(context: Context, term: Term, t: Term, ceilings: list[Term]) -> Iterator[Term]:
    """Terms in t whose gain may be at least this monomial. The ceilings may bound the gain of a lagging level."""
    for integral, lag in _integrals(context, term, t):
        level, following = integral.level, earlier(integral.level, t, -1)
        if lag:
            yield integral.at(following)
            for ceiling in ceilings:
                yield integral.at(following) - integral.weight * ceiling * following**integral.exponent
        elif t not in integral.gain.free:
            yield from (integral.at(point) for point in (level, following, (level + following) / 2))
            yield integral.at(level) + term / 2  # the trapezoid rule
        else:
            yield integral.at(level)
            if level.op == "log":
                yield integral.at(following)
    for integral_at_t in _by_parts(term, t):
        yield from (integral_at_t, earlier(integral_at_t, t, -1))
    fixed, exponents = powers(term, t)
    if len(exponents) == 1:
        [(base, exponent)] = exponents.items()
        if base.op == "product" and exponent is ONE and t not in base.args[0].free:
            yield from _of_product(term, series(base).at(base.args[2]), t)
        if base.op == "log" and exponent is ONE and t not in (rise := gain(x := base.args[0], t)).free:
            yield from (fixed * (y * make("log", y) - y) / rise for y in (x, x + rise))
