"""The laws of powers with any real exponent."""

from collections.abc import Callable, Sequence

from ...kernel.axioms import exp, log
from ...kernel.rules import Theorem
from ...kernel.terms import FALSE, ZERO, Term, equal, substitute
from ..combination import Factors, combine
from ..context import Context
from ..derive import axiom, conclude, congruence, transported
from ..shapes import occurrences
from .exponential import (
    exp_above_line,
    exp_increasing,
    exp_monotone,
    exp_of_log,
    exp_positive,
    exp_sum,
    exp_tangent,
    log_increasing,
    log_monotone,
    log_of_exp,
    log_product,
    log_tangent,
)
from .laws import at_zero, by_sign, evidently, law


@law(lambda x, p: [x > 0])
def as_exp(known: Context, x: Term, p: Term) -> Theorem:
    return conclude(equal(x**p, exp(p * log(x))), axiom("power", x, p), evidently(known, x > 0))


@law(lambda x, p: [x > 0])
def power_positive(known: Context, x: Term, p: Term) -> Theorem:
    return combine(x**p > 0, as_exp.sure(known, x, p), exp_positive(p * log(x)))


@law(lambda x, p: [x <= 0, x >= 0, p > 0])
def power_of_zero(known: Context, x: Term, p: Term) -> Theorem:
    meaning = axiom("power_of_zero", p), evidently(known, p > 0)
    return at_zero(known, equal(x**p, 0), x, lambda goal: conclude(goal, *meaning))


def _with_zero_base(known: Context, goal: Term, exponents: Sequence[Term]) -> Theorem:
    """A goal that is evident once each power of zero is replaced by its value."""
    if exponents:
        first, *rest = exponents

        def case(inner: Context, positive: bool) -> Theorem:
            if positive:
                return _with_zero_base(inner, goal, rest)
            return at_zero(inner, goal, first, lambda simpler: _with_zero_base(inner, simpler, rest))

        return by_sign(known, goal, first, case)
    if absurdity := known.quick(FALSE):
        return conclude(goal, absurdity)
    for atom in occurrences(goal, "pow"):
        if atom.args[0] is ZERO:
            proof = _with_zero_base(known, conclusion := substitute(goal, {atom: ZERO}), [])
            return transported(goal, atom, ZERO, power_of_zero.sure(known, *atom.args), conclude(conclusion, proof))
    signs = (power_positive(known, *atom.args) for atom in occurrences(goal, "pow") if atom.args[1].op != "number")
    return evidently(known.extend(*filter(None, signs)), goal)


def _including_zero(
    known: Context, goal: Term, bases: Sequence[Term], exponents: Sequence[Term], proof: Callable[[Context], Theorem]
) -> Theorem:
    """Extend a proof for positive bases to nonnegative ones. The exponents are nonnegative."""
    if not bases:
        return proof(known)

    def case(inner: Context, positive: bool) -> Theorem:
        if positive:
            return _including_zero(inner, goal, bases[1:], exponents, proof)
        return at_zero(inner, goal, bases[0], lambda simpler: _with_zero_base(inner, simpler, exponents))

    return by_sign(known, goal, bases[0], case)


@law(lambda x, p: [x >= 0, p >= 0])
def power_nonnegative(known: Context, x: Term, p: Term) -> Theorem:
    goal = x**p >= 0
    return _including_zero(known, goal, [x], [p], lambda inner: combine(goal, power_positive.sure(inner, x, p)))


@law(lambda x, p: [x > 0])
def log_power(known: Context, x: Term, p: Term) -> Theorem:
    same = congruence(log, x**p, exp(p * log(x)), as_exp.sure(known, x, p))
    return combine(equal(log(x**p), p * log(x)), same, log_of_exp(p * log(x)))


@law(lambda x, n: [(n >= 0) | ~equal(x, 0)])
def power_step(known: Context, x: Term, n: Term) -> Theorem:
    allowed = evidently(known, (n >= 0) | ~equal(x, 0))
    return conclude(equal(x ** (n + 1), x**n * x), axiom("power_step", x, n), allowed)


def _as_product(known: Context, first: Term, second: Term) -> list[Factors]:
    """The facts that turn a product of two powers into one exp."""
    (x, p), (y, q) = first.args, second.args
    u, v = p * log(x), q * log(y)
    return [[as_exp.sure(known, x, p), second], [as_exp.sure(known, y, q), exp(u)], exp_sum(u, v)]


@law(lambda x, p, q: [x > 0])
def power_sum(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    return combine(equal(x ** (p + q), x**p * x**q), as_exp.sure(known, x, p + q), *_as_product(known, x**p, x**q))


@law(lambda x, p, q: [x >= 0, p >= 0, q >= 0])
def power_sum_from_zero(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    goal = equal(x ** (p + q), x**p * x**q)
    return _including_zero(known, goal, [x], [p, q], lambda inner: power_sum.sure(inner, x, p, q))


@law(lambda x, y, p: [x > 0, y > 0])
def power_product(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    split = congruence(lambda z: exp(p * z), log(x * y), log(x) + log(y), log_product.sure(known, x, y))
    facts = as_exp.sure(known, x * y, p), split, *_as_product(known, x**p, y**p)
    return combine(equal((x * y) ** p, x**p * y**p), *facts)


@law(lambda x, y, p: [x >= 0, y >= 0, p >= 0])
def power_product_from_zero(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    goal = equal((x * y) ** p, x**p * y**p)
    return _including_zero(known, goal, [x, y], [p], lambda inner: power_product.sure(inner, x, y, p))


@law(lambda x, p, q: [x > 0])
def power_of_power(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    inner = congruence(lambda z: exp(q * z), log(x**p), p * log(x), log_power.sure(known, x, p))
    outer = as_exp.sure(known.extend(power_positive.sure(known, x, p)), x**p, q)
    return combine(equal((x**p) ** q, x ** (p * q)), inner, outer, as_exp.sure(known, x, p * q))


@law(lambda x, p, q: [x >= 0, p > 0, q > 0])
def power_of_power_from_zero(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    goal = equal((x**p) ** q, x ** (p * q))
    return _including_zero(known, goal, [x], [], lambda inner: power_of_power.sure(inner, x, p, q))


def _ordered(known: Context, low: Term, high: Term, reason: Factors, strict: bool = False) -> Theorem:
    """That one power is below another, where `reason` compares their logarithms."""
    (x, p), (y, q) = low.args, high.args
    u, v = p * log(x), q * log(y)
    order = known.extend(combine(u < v if strict else u <= v, reason))
    meanings = as_exp.sure(known, x, p), as_exp.sure(known, y, q)
    if strict:
        return combine(low < high, exp_increasing.sure(order, u, v), *meanings)
    return combine(low <= high, exp_monotone.sure(order, u, v), *meanings)


@law(lambda x, y, p: [p >= 0, x >= 0, x <= y])
def base_monotone(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    def proof(inner: Context) -> Theorem:
        return _ordered(inner, x**p, y**p, [log_monotone.sure(inner, x, y), evidently(inner, p >= 0)])

    return _including_zero(known.extend(power_nonnegative.sure(known, y, p)), x**p <= y**p, [x], [p], proof)


@law(lambda x, y, p: [p > 0, x >= 0, x < y])
def base_increasing(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    def proof(inner: Context) -> Theorem:
        return _ordered(inner, x**p, y**p, [log_increasing.sure(inner, x, y), evidently(inner, p > 0)], strict=True)

    return _including_zero(known, x**p < y**p, [x], [], proof)


@law(lambda x, y, p: [p <= 0, x > 0, x <= y])
def base_antitone(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    return _ordered(known, y**p, x**p, [log_monotone.sure(known, x, y), evidently(known, p <= 0)])


@law(lambda x, p, q: [x >= 1, p <= q])
def exponent_monotone(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    return _ordered(known, x**p, x**q, [log_monotone.sure(known, 1, x), evidently(known, p <= q)])


@law(lambda x, p, q: [x > 1, p < q])
def exponent_increasing(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    return _ordered(known, x**p, x**q, [log_increasing.sure(known, 1, x), evidently(known, p < q)], strict=True)


@law(lambda x, y, p, q: [y >= 1, p >= 0, p <= q, x >= 0, x <= y])
def both_monotone(known: Context, x: Term, y: Term, p: Term, q: Term) -> Theorem:
    return combine(x**p <= y**q, base_monotone.sure(known, x, y, p), exponent_monotone.sure(known, y, p, q))


@law(lambda x, y, p, q: [y >= 1, p > 0, p <= q, x >= 0, x < y])
def both_increasing(known: Context, x: Term, y: Term, p: Term, q: Term) -> Theorem:
    return combine(x**p < y**q, base_increasing.sure(known, x, y, p), exponent_monotone.sure(known, y, p, q))


@law(lambda x, p, q: [x <= 1, x > 0, p <= q])
def exponent_antitone(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    return _ordered(known, x**q, x**p, [log_monotone.sure(known, x, 1), evidently(known, p <= q)])


@law(lambda x, p, q: [x <= 1, x >= 0, p >= 0, p <= q])
def exponent_antitone_from_zero(known: Context, x: Term, p: Term, q: Term) -> Theorem:
    return _including_zero(known, x**q <= x**p, [x], [p, q], lambda inner: exponent_antitone.sure(inner, x, p, q))


@law(lambda x, p: [x >= 0, p >= 0])
def power_below_exp(known: Context, x: Term, p: Term) -> Theorem:
    goal, u, v = x**p <= exp(p * (x - 1)), p * log(x), p * (x - 1)

    def proof(inner: Context) -> Theorem:
        order = inner.extend(combine(u <= v, [log_tangent.sure(inner, x, 1), evidently(inner, p >= 0)]))
        return combine(goal, exp_monotone.sure(order, u, v), as_exp.sure(inner, x, p))

    return _including_zero(known, goal, [x], [p], proof)


def _tangent(known: Context, goal: Term, x: Term, y: Term, p: Term, convexity: Theorem) -> Theorem:
    """Compare x**p with its tangent at y, given the same for exp(p*r) against exp(r), where r is log(x/y)."""
    r, height = log(x) - log(y), exp(p * log(y))
    return combine(
        goal,
        [convexity, exp_positive(p * log(y)), evidently(known, y > 0)],
        [as_exp.sure(known, x, p), y],
        [exp_sum(p * r, p * log(y)), y],
        [as_exp.sure(known, y, p), y + p * (x - y)],
        [exp_sum(r, log(y)), p * height],
        [exp_of_log.sure(known, x), p * height],
        [exp_of_log.sure(known, y), p * height * exp(r)],
    )


@law(lambda x, y, p: [p >= 0, p <= 1, x >= 0, y > 0])
def concave_tangent(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    goal, r = y * x**p <= y**p * (y + p * (x - y)), log(x) - log(y)
    ends = (
        [exp_tangent.sure(known, r, p * r), evidently(known, p >= 0)],
        [exp_tangent.sure(known, 0, p * r), evidently(known, p <= 1)],
    )
    convexity = combine(exp(p * r) <= 1 - p + p * exp(r), *ends)
    return _including_zero(known, goal, [x], [p], lambda inner: _tangent(inner, goal, x, y, p, convexity))


@law(lambda x, y, p: [p >= 1, x >= 0, y > 0])
def convex_tangent(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    goal, r = y * x**p >= y**p * (y + p * (x - y)), log(x) - log(y)
    ends = exp_tangent.sure(known, p * r, r), [exp_tangent.sure(known, 0, r), evidently(known, p >= 1)]
    convexity = combine(exp(p * r) >= 1 - p + p * exp(r), *ends)
    return _including_zero(known, goal, [x], [], lambda inner: _tangent(inner, goal, x, y, p, convexity))


@law(lambda x, y, p: [p <= 0, x > 0, y > 0])
def falling_tangent(known: Context, x: Term, y: Term, p: Term) -> Theorem:
    goal, r = y * x**p >= y**p * (y + p * (x - y)), log(x) - log(y)
    ends = exp_above_line.sure(known, p * r), [exp_above_line.sure(known, r), evidently(known, p <= 0)]
    return _tangent(known, goal, x, y, p, combine(exp(p * r) >= 1 - p + p * exp(r), *ends))


@law(lambda x, y, n: [n >= 0, x >= 0, y > 0])
def whole_tangent(known: Context, x: Term, y: Term, n: Term) -> Theorem:
    """No integer lies between 0 and 1, where powers are concave."""
    goal = y * x**n >= y**n * (y + n * (x - y))

    def case(inner: Context, positive: bool) -> Theorem:
        return convex_tangent.sure(inner, x, y, n) if positive else at_zero(inner, goal, n, conclude)

    return by_sign(known, goal, n, case)
