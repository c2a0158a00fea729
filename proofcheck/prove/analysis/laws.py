"""The laws of exp, log and powers that techniques apply by name."""

from ...kernel.axioms import exp, log
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.terms import Term, equal, make
from ..engine.context import Context
from ..engine.derive import axiom, conclude, under
from ..engine.rows import Lemma

exp_of_log = Lemma("exp_of_log")
exp_tangent = Lemma("exp_tangent")
exp_monotone = Lemma("exp_monotone")
exp_increasing = Lemma("exp_increasing")
exp_inverse = Lemma("exp_inverse")
log_tangent = Lemma("log_below_ratio")
log_monotone = Lemma("log_monotone")
log_increasing = Lemma("log_increasing")
log_product = Lemma("log_product")

as_exp = Lemma("as_exp")
power_positive = Lemma("power_positive")
power_of_zero = Lemma("power_of_zero")
power_nonnegative = Lemma("power_nonnegative")
log_power = Lemma("log_power")
power_step = Lemma("power_step")
power_sum = Lemma("power_sum")
power_sum_from_zero = Lemma("power_sum_from_zero")
whole_power_sum = Lemma("whole_power_sum")
power_product = Lemma("power_product")
power_product_from_zero = Lemma("power_product_from_zero")
power_of_power = Lemma("power_of_power")
power_of_power_from_zero = Lemma("power_of_power_from_zero")
base_monotone = Lemma("base_monotone")
base_increasing = Lemma("base_increasing")
base_antitone = Lemma("base_antitone")
exponent_monotone = Lemma("exponent_monotone")
exponent_increasing = Lemma("exponent_increasing")
exponent_antitone = Lemma("exponent_antitone")
exponent_antitone_from_zero = Lemma("exponent_antitone_from_zero")
both_monotone = Lemma("both_monotone")
both_increasing = Lemma("both_increasing")
power_below_exp = Lemma("power_below_exp")
concave_tangent = Lemma("concave_tangent")
convex_tangent = Lemma("convex_tangent")
falling_tangent = Lemma("falling_tangent")
whole_tangent = Lemma("whole_tangent")


def exp_sum(x: Term, y: Term) -> Theorem:
    return conclude(equal(exp(x + y), exp(x) * exp(y)), axiom("exp_sum", x, y))


def exp_positive(x: Term) -> Theorem:
    return conclude(exp(x) > 0, axiom("exp_sum", x, 0))


def log_of_exp(x: Term) -> Theorem:
    return conclude(equal(log(exp(x)), x), axiom("log", x))


def below_by_logs(context: Context, x: Term, y: Term, order: Theorem, op: str = "lt") -> Theorem:
    """x < y from log(x) < log(y), or the same for <=. Both are evidently positive."""
    goal = normal(make(op, x, y))
    reverse = (log_increasing if op == "le" else log_monotone).sure(context.assume(negate(goal)), y, x)
    return conclude(goal, under(reverse, negate(goal)), order)
