"""Inverse squares add up to at most pi**2 / 6, from a sum of squared cosecants that doubling leaves unchanged."""

from collections.abc import Iterator

from ...kernel.axioms import cos, sin
from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT
from ...kernel.terms import ONE, PI, ZERO, Term, equal, make, subterms
from ..analysis.laws import evidently, law, unit
from ..analysis.trigonometry import RIGHT, complement, pythagoras, sin_positive, sin_sum
from ..combination import Factors, combine
from ..context import Context
from ..derive import certainly, conclude, congruence, lemma, under, with_witness, without_witness
from ..lemmas import follows
from ..scope import function
from .estimates import Estimate
from .induction import up_to
from .laws import bare
from .ranges import INDEX, Attempt, Series, nonnegative_sum, reflected, shifted, split, summation, within, zero_sum


@law(lambda x: [x > 0, x < RIGHT])
def _halves(known: Context, x: Term) -> Theorem:
    """The squared cosecants of an angle and of its complement add up to four times that of the double angle."""
    known = known.extend(*(sin_positive.sure(known, angle) for angle in (x, RIGHT - x, 2 * x)))
    s, c, d = sin(x), sin(RIGHT - x), sin(2 * x)
    same = complement.sure(known, x)
    double = combine(equal(d, 2 * s * c), sin_sum(x, x), [same, s])
    units: list[Factors] = [[unit(known, d), 1 / s / c], [unit(known, s), c / c / d], [unit(known, c), 1 / d]]
    product = combine(equal(1 / s * (1 / c), 2 / d), [double, 1 / s / c / d], *units)
    a, b = 1 / s, 1 / c
    circle: Factors = [same, (c + cos(x)) * a**2 * b**2]
    facts: list[Factors] = [[unit(known, s), (s * a + 1) * b**2], [unit(known, c), (c * b + 1) * a**2], circle]
    return combine(equal(a**2 + b**2, 4 * (1 / d) ** 2), [product, a * b + 2 / d], [pythagoras(x), a**2 * b**2], *facts)


@law(lambda h, k: [h > 0, k > 0, k * h < PI])
def _below_cosecant(known: Context, h: Term, k: Term) -> Theorem:
    known = known.extend(sin_positive.sure(known, k * h))
    s, chord = sin(k * h), follows(sin(k * h) <= k * h, evidently(known, k * h > 0), effort=0)
    signs = [evidently(known, 1 / s > 0), evidently(known, 1 / k > 0)]
    smaller = combine(1 / k <= h / s, [chord, *signs], [unit(known, s), 1 / k], [unit(known, k), h / s])
    return combine((1 / k) ** 2 <= (h / s) ** 2, [smaller, smaller], [smaller, signs[1]])


def _cosecants(n: Term) -> Series:
    h = PI / 4 / n
    return summation(lambda t: (h / sin((2 * t - 1) * h)) ** 2, ONE, n)


@lemma()
def _pi_positive() -> Theorem:
    return follows(PI > 0, effort=0)


def _acute(context: Context, t: Term, n: Term) -> Context:
    """The context, and that the angle of the index t <= n in `_cosecants(n)` is acute."""
    step = combine(PI / n > 0, [_pi_positive(), positive := evidently(context, 1 / n > 0)])
    angle = (2 * t - 1) * PI / 4 / n
    above = combine(angle > 0, [evidently(context, t >= 1), step], step)
    below = combine(angle < RIGHT, [evidently(context, t <= n), step], step, [unit(context, n), PI])
    return context.extend(_pi_positive(), positive, step, above, below)


@lemma(INT)
def _doubling(n: Term) -> Theorem:
    context, fine, coarse, h = bare(n >= 1), _cosecants(2 * n), _cosecants(n), PI / 8 / n
    mirrored, turned = reflected(fine.over(n + 1, 2 * n))
    upper, moved = shifted(mirrored, 2 * n + 1)
    t, _ = within(context, ONE, n)

    def pair(inside: Context, goal: Term) -> Theorem:
        inside, x = _acute(inside, t, n), (2 * t - 1) * h
        inside = inside.extend(evidently(inside, x > 0))
        opposite = normal((4 * n + 1 - 2 * t) * h)
        angles = combine(equal(opposite, RIGHT - x), [unit(inside, n), PI])
        same = congruence(lambda z: (h / sin(z)) ** 2, opposite, normal(RIGHT - x), angles)
        return combine(goal, same, [_halves.sure(inside, x), h**2])

    paired = zero_sum(context, coarse.of(lambda k: fine.body(k) + upper.body(k) - coarse.body(k)), pair)
    facts = certainly(split(context, fine, n)), turned, moved, certainly(paired)
    return under(combine(equal(fine.term, coarse.term), *facts), n >= 1)


def _squares(n: Term) -> Series:
    return summation(lambda t: (1 / t) ** 2, ONE, n)


def _from_cosecants(context: Context, n: Term, count: Term) -> Theorem:
    """The bound for `count` terms, where n >= count has cosecants that add up to pi**2 / 8."""

    def odd(k: Term) -> Series:
        return summation(lambda t: (1 / (2 * t - 1)) ** 2, ONE, k)

    def halved(k: Term) -> Term:
        return equal(_squares(2 * k).term, odd(k).term + _squares(k).term / 4)

    def step(inner: Context, k: Term) -> Theorem:
        cuts = ((_squares(2 * k + 2), 2 * k), (odd(k + 1), k), (_squares(k + 1), k))
        return combine(halved(k + 1), assume(normal(halved(k))), *(certainly(split(inner, *cut)) for cut in cuts))

    t, _ = within(context, ONE, n)

    def compared(inside: Context, _: Term) -> Theorem:
        inside = _acute(inside, t, n)
        return _below_cosecant.sure(inside, PI / 4 / n, 2 * t - 1)

    facts = [
        up_to(context, halved, ZERO, n, Context.quick, step),
        nonnegative_sum(context, odd(n).of(lambda k: _cosecants(n).body(k) - odd(n).body(k)), compared),
        context.quick(8 * _cosecants(n).term <= PI**2),
    ]
    for short, long in ((count, n), (n, 2 * n)):
        added = _squares(long).over(short + 1, long)
        facts += [split(context, _squares(long), short), nonnegative_sum(context, added, Context.quick)]
    return combine(_squares(count).term <= PI**2 / 6, *map(certainly, facts))


@lemma(INT)
def _basel(count: Term) -> Theorem:
    def fits(n: Term, k: Term) -> Term:
        return (n >= 1) & (n >= k) & (8 * _cosecants(n).term <= PI**2)

    def reaches(k: Term) -> Term:
        return normal(make("exists", function(INT, lambda n: fits(n, k))))

    def base(_: Context, goal: Term) -> Theorem:
        eighth = follows(equal((1 / sin(PI / 4)) ** 2, 2), effort=0)
        return with_witness(goal, ONE, combine(fits(ONE, ZERO), [eighth, PI**2]))

    def step(inner: Context, k: Term) -> Theorem:
        n = inner.variable("terms", INT)
        inner = inner.assume(fits(n, k))
        same = conclude(equal(_cosecants(2 * n).term, _cosecants(n).term), _doubling(n), evidently(inner, n >= 1))
        doubled = with_witness(reaches(k + 1), normal(2 * n), evidently(inner.extend(same), fits(2 * n, k + 1)))
        return without_witness(assume(reaches(k)), n, doubled)

    context = bare(count >= 0)
    n, enough = context.variable("terms", INT), certainly(up_to(context, reaches, ZERO, count, base, step))
    return under(without_witness(enough, n, _from_cosecants(context.assume(fits(n, count)), n, count)), count >= 0)


def inverse_square_estimates(context: Context, goal: Term, whole: Series) -> Iterator[Estimate]:
    """Where the goal has pi, the limit of the series itself may be meant."""
    if PI in subterms(goal) and whole.low.op == "number" and whole.at(INDEX) is _squares(ONE).at(INDEX):
        every = _squares(whole.high)
        if (parts := split(context, every, whole.low - 1)) and (proper := context.quick(whole.high >= 0)):
            bound = normal(PI**2 / 6 - _squares(whole.low - 1).term)

            def prove(_: Attempt) -> Theorem:
                return combine(
                    whole.term <= bound, parts, conclude(every.term <= PI**2 / 6, _basel(whole.high), proper)
                )

            yield Estimate(bound, prove, 0)
