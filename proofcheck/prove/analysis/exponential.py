"""The laws of exp and log."""

from ...kernel.axioms import exp, log
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.terms import ZERO, Term, equal, make
from ..combination import Factors, combine
from ..context import Context
from ..derive import axiom, by_cases, conclude, congruence, under
from .laws import evidently, law, unit


def exp_sum(x: Term, y: Term) -> Theorem:
    return conclude(equal(exp(x + y), exp(x) * exp(y)), axiom("exp_sum", x, y))


def exp_positive(x: Term) -> Theorem:
    return conclude(exp(x) > 0, axiom("exp_sum", x, 0))


def log_of_exp(x: Term) -> Theorem:
    return conclude(equal(log(exp(x)), x), axiom("log", x))


@law(lambda x: [x > 0])
def exp_of_log(known: Context, x: Term) -> Theorem:
    return conclude(equal(exp(log(x)), x), axiom("log", x), evidently(known, x > 0))


@law(lambda x: [~equal(x, 0)])
def exp_above_line_strictly(known: Context, x: Term) -> Theorem:
    return conclude(exp(x) > 1 + x, axiom("exp_tangent", x), evidently(known, ~equal(x, 0)))


@law(lambda x: [])
def exp_above_line(known: Context, x: Term) -> Theorem:
    goal, zero = exp(x) >= 1 + x, assume(equal(x, 0))
    touching = combine(goal, zero, congruence(exp, x, ZERO, zero))
    elsewhere = combine(goal, exp_above_line_strictly.sure(known.assume(~equal(x, 0)), x))
    return by_cases(goal, [(equal(x, 0), touching), (~equal(x, 0), elsewhere)])


@law(lambda x, y: [])
def exp_tangent(known: Context, x: Term, y: Term) -> Theorem:
    line = exp_above_line.sure(known, x - y)
    return combine(exp(x) >= exp(y) * (1 + x - y), [line, exp_positive(y)], exp_sum(x - y, y))


@law(lambda x, y: [x <= y])
def exp_monotone(known: Context, x: Term, y: Term) -> Theorem:
    return combine(exp(x) <= exp(y), exp_tangent.sure(known, y, x), [exp_positive(x), evidently(known, x <= y)])


@law(lambda x, y: [x < y])
def exp_increasing(known: Context, x: Term, y: Term) -> Theorem:
    return combine(exp(x) < exp(y), exp_tangent.sure(known, y, x), [exp_positive(x), evidently(known, x < y)])


@law(lambda a, x, b: [a <= x, x <= b])
def exp_chord(known: Context, a: Term, x: Term, b: Term) -> Theorem:
    left = [exp_tangent.sure(known, a, x), evidently(known, x <= b)]
    right = [exp_tangent.sure(known, b, x), evidently(known, a <= x)]
    return combine((b - a) * exp(x) <= (b - x) * exp(a) + (x - a) * exp(b), left, right)


@law(lambda x, y: [x > 0, y > 0])
def log_tangent(known: Context, x: Term, y: Term) -> Theorem:
    gap, inverse = log(x) - log(y), unit(known, y)
    meanings: list[Factors] = [exp_of_log.sure(known, x), [exp_of_log.sure(known, y), 1 + gap]]
    cleared = combine(y * gap <= x - y, exp_tangent.sure(known, log(x), log(y)), *meanings)
    return combine(gap <= x / y - 1, [cleared, evidently(known, 1 / y > 0)], [inverse, 1 + gap])


@law(lambda x, y: [x > 0, x <= y])
def log_monotone(known: Context, x: Term, y: Term) -> Theorem:
    order = [evidently(known, x <= y), evidently(known, 1 / y > 0)]
    return combine(log(x) <= log(y), log_tangent.sure(known, x, y), order, unit(known, y))


@law(lambda x, y: [x > 0, x < y])
def log_increasing(known: Context, x: Term, y: Term) -> Theorem:
    order = [evidently(known, x < y), evidently(known, 1 / y > 0)]
    return combine(log(x) < log(y), log_tangent.sure(known, x, y), order, unit(known, y))


def below_by_logs(context: Context, x: Term, y: Term, order: Theorem, op: str = "lt") -> Theorem:
    """x < y from log(x) < log(y), or the same for <=. Both are evidently positive."""
    goal = normal(make(op, x, y))
    reverse = (log_increasing if op == "le" else log_monotone).sure(context.assume(negate(goal)), y, x)
    return conclude(goal, under(reverse, negate(goal)), order)


@law(lambda a, x, b: [a > 0, a <= x, x <= b])
def log_chord(known: Context, a: Term, x: Term, b: Term) -> Theorem:
    left = [log_tangent.sure(known, a, x), evidently(known, x <= b)]
    right = [log_tangent.sure(known, b, x), evidently(known, a <= x)]
    return combine((b - a) * log(x) >= (b - x) * log(a) + (x - a) * log(b), left, right, [unit(known, x), b - a])


@law(lambda x, y: [x > 0, y > 0])
def log_product(known: Context, x: Term, y: Term) -> Theorem:
    both = log(x) + log(y)
    meanings: list[Factors] = [[exp_of_log.sure(known, x), exp(log(y))], [exp_of_log.sure(known, y), x]]
    same = congruence(log, exp(both), x * y, combine(equal(exp(both), x * y), exp_sum(log(x), log(y)), *meanings))
    return combine(equal(log(x * y), both), same, log_of_exp(both))


@law(lambda x: [])
def exp_inverse(known: Context, x: Term) -> Theorem:
    return combine(equal(exp(-x), 1 / exp(x)), [exp_sum(x, -x), 1 / exp(x)], [unit(known, exp(x)), exp(-x)])
