"""What is written is taken to be defined. But a series may diverge, and a matrix need not be symmetric."""

from ..kernel.normal import normal
from ..kernel.statement import defined
from ..kernel.terms import TRUE, ZERO, Term, all_of, equal, implies, is_natural, subterms
from .abstraction import may_keep_its_sign

_OPEN = ("summable", "has_integral_from", "symmetric", "psd")
_ENDLESS = ("series", "integral_from")


def _conjuncts(formula: Term) -> list[Term]:
    if formula.op == "and":
        return [x for part in formula.args for x in _conjuncts(part)]
    if formula.op == "not" and formula.args[0].op == "eq" and formula.args[0].args[1] is ZERO:
        nonzero = formula.args[0].args[0]
        if nonzero.op == "mul" or (nonzero.op == "pow" and is_natural(nonzero.args[1]) and nonzero.args[1] is not ZERO):
            factors = nonzero.args if nonzero.op == "mul" else nonzero.args[:1]
            return [x for factor in factors for x in _conjuncts(~equal(factor, 0))]
    return [] if normal(formula) is TRUE else [formula]


def domain(formula: Term) -> tuple[list[Term], list[Term]]:
    """The conditions for it to be defined: those that go without saying, and those that do not."""
    conditions = _conjuncts(defined(formula))
    is_open = {x: any(part.op in _OPEN for part in subterms(x)) for x in conditions}
    return [x for x in conditions if not is_open[x]], [x for x in conditions if is_open[x]]


def _shows_convergence(fact: Term) -> bool:
    """As a bound on a series does, unless its terms may cancel."""
    sides = fact.args if fact.op in ("le", "lt", "eq") else ()
    is_bound = bool(sides) and sides[0].op in _ENDLESS and not any(x.op in _ENDLESS for x in subterms(sides[1]))
    is_bound = is_bound and all(x.op != "log" for x in subterms(sides[0]))  # which may add up to minus infinity
    return is_bound and may_keep_its_sign(sides[0].args[0].args[0])


def guarded(fact: Term) -> Term:
    """A fact, which then does not also assert that its series converge."""
    is_plain = not any(part.op in (*_ENDLESS, "matrix_root", "lambda_min", "lambda_max") for part in subterms(fact))
    return fact if is_plain or _shows_convergence(fact) else implies(all_of(*domain(fact)[1]), fact)
