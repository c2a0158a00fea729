"""Hoeffding's lemma: the mean of the exponential of a bounded variable."""

from collections.abc import Iterator

from ...kernel.axioms import exp
from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import REAL
from ...kernel.terms import ONE, Term, all_of, equal, implies
from ..analysis.exponential import exp_positive, exp_sum, exp_tangent
from ..analysis.laws import evidently, law
from ..combination import combine
from ..context import Context
from ..derive import by_cases, conclude, congruence, lemma, under
from ..lemmas import follows
from .means import PLAIN
from .outcomes import pointwise
from .ranges import range_facts, stated_range


@law(lambda y, z, start, d, p, q: [p >= 0, p <= 1, q >= 0, q <= 1, equal(y, start + q * d), equal(z, start + p * d)])
def _below_line(known: Context, y: Term, z: Term, start: Term, d: Term, p: Term, q: Term) -> Theorem:
    """exp lies below its chord from `start` to `start + d`, and the chord at z below exp(z + d**2/8)."""
    at_y, at_z = evidently(known, equal(y, start + q * d)), evidently(known, equal(z, start + p * d))
    two_points = follows(1 - p + p * exp(d) <= exp(p * d + d**2 / 8), assume(normal(p >= 0)), assume(normal(p <= 1)))
    return combine(
        exp(y) <= exp(z + d**2 / 8) + (q - p) * (exp(start + d) - exp(start)),
        [exp_tangent.sure(known, start, y), evidently(known, q <= 1)],
        [exp_tangent.sure(known, start + d, y), evidently(known, q >= 0)],
        [at_y, exp(y)],
        [two_points, exp_positive(start)],
        [exp_sum(start, d), p],
        exp_sum(start, p * d + d**2 / 8),
        congruence(lambda point: exp(point + d**2 / 8), z, start + p * d, at_z),
    )


def _position(low: Term, x: Term, high: Term) -> Term:
    return (x - low) / (high - low)


def _is_placed(low: Term, x: Term, high: Term, s: Term) -> Term:
    p = _position(low, x, high)
    return all_of(p >= 0, p <= 1, equal(s * x, s * low + p * s * (high - low)))


@lemma(REAL, REAL, REAL, REAL)
def _on_segment(low: Term, x: Term, high: Term, s: Term) -> Theorem:
    claim, ends = _is_placed(low, x, high, s), [assume(normal(low <= x)), assume(normal(x <= high))]
    flat = combine(equal(x, low), *ends, assume(normal(high <= low)))
    cases = [(low < high, follows(claim, assume(normal(low < high)), *ends)), (high <= low, follows(claim, flat))]
    return conclude(implies((low <= x) & (x <= high), claim), under(by_cases(claim, cases), low <= x, x <= high))


def hoeffding(context: Context, integrand: Term) -> Iterator[Theorem]:
    """For exp(s*x + k) at the outcome: a line in x above it, whose mean is exp(s*E(x) + k + s**2*width**2/8)."""
    varying = set(PLAIN.separate(context, integrand.args[0])) - {ONE} if integrand.op == "exp" else set()
    if len(varying) != 1 or not (ends := stated_range(context, x := varying.pop())):
        return
    (low, high), y, mean = ends, integrand.args[0], PLAIN.of(x)
    s = PLAIN.separate(context, y)[x]
    k, inner = normal(y - s * x), pointwise(context).extend(*range_facts(context, mean))
    segments = []
    for point in (x, mean):
        if not (between := inner.prove((low <= point) & (point <= high), 0)):
            return
        segments.append(conclude(_is_placed(low, point, high, s), _on_segment(low, point, high, s), between))
    positions = _position(low, mean, high), _position(low, x, high)
    if bound := _below_line(inner.extend(*segments), y, s * mean + k, s * low + k, s * (high - low), *positions):
        yield bound
