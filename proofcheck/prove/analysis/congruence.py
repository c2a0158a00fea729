"""A step of a derivation changes one part of a formula. Find that part, prove the change there, and use it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import accumulate, permutations
from math import lcm
from operator import ge, gt, mul

from ...kernel.normal import expand, normal
from ...kernel.polynomial import Polynomial, as_term
from ...kernel.rules import Theorem
from ...kernel.sorts import FOLDS, INT, fits
from ...kernel.terms import ORIGIN, ZERO, Term, bind, equal, substitute
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.instances import instances
from ..engine.shapes import atoms, comparison, occurrences, root_degree
from ..logic.outcomes import W, outside, sure
from .laws import log_increasing, log_monotone, log_product

MAX_PARTS = 3  # that one step changes at once
MAX_POWER = 4  # to which the argument of a logarithm is raised

_WHOLES = (*FOLDS, "expectation")  # which the polynomial provers cannot look into
_RELATIONS: dict[str, Callable[[Term, Term], Term]] = {"eq": equal, "le": ge, "lt": gt}
_RISING = ("log", "exp")


def _changed(larger: Term, smaller: Term) -> tuple[Term, Term] | None:
    """The parts on whose order that of two atoms of one form depends."""
    if larger.op != smaller.op:
        return None
    if larger.op in _RISING or (root_degree(larger) and larger.args[1] is smaller.args[1]):
        return larger.args[0], smaller.args[0]
    if larger.op == "inv":
        return smaller.args[0], larger.args[0]
    return (larger, smaller) if larger.op in _WHOLES else None


def _differing_parts(p: Polynomial) -> list[tuple[Term, Term]]:
    """Pairs of parts, larger first, such that p is zero if each pair is equal."""
    above, below = ({atom: None for m, c in p.items() if side * c > 0 for atom, _ in m} for side in (1, -1))
    larger, smaller = ([atom for atom in own if atom not in other] for own, other in ((above, below), (below, above)))
    for matched in permutations(smaller) if len(larger) == len(smaller) <= MAX_PARTS else ():
        pairs = [*filter(None, map(_changed, larger, matched))]
        renaming = dict(zip(larger, matched, strict=True))
        are_alike = len(pairs) == len(larger) and all(fits(new.sort, old.sort) for old, new in renaming.items())
        if are_alike and not expand(normal(substitute(as_term(p), renaming))):
            return pairs
    return []


def _factors(p: Polynomial) -> tuple[list[Term], list[Term]] | None:
    """If p is a multiple of log(x) - log(y) by the laws of logarithms, the factors of x and of y."""
    scale, cofactors = lcm(*(int(c.q) for c in p.values())), set()
    sides: tuple[list[Term], list[Term]] = [], []
    for monomial, coefficient in p.items():
        logarithms = [(atom, count) for atom, count in monomial if atom.op == "log"]
        if [count for _, count in logarithms] != [1] or abs(power := int(coefficient * scale)) > MAX_POWER:
            return None
        cofactors.add(tuple(factor for factor in monomial if factor not in logarithms))
        sides[power < 0].extend([logarithms[0][0].args[0]] * abs(power))
    return sides if len(cofactors) == 1 and all(sides) else None


def _laws_of_logarithms(context: Context, above: list[Term], below: list[Term]) -> Iterator[Theorem | None]:
    for factors in (above, below):
        yield from map(partial(log_product, context), accumulate(factors, mul), factors[1:])
    x, y = reduce(mul, above), reduce(mul, below)
    yield from (log_monotone(context, y, x), log_monotone(context, x, y), log_increasing(context, y, x))


def _summed_equations(context: Context, goal: Term) -> Iterator[Term]:
    """Known equations between terms, added up to equations between sums that the goal has inside other parts."""
    sums = occurrences(goal, "sum")
    for inner in (found for found in sums if found not in atoms(goal)):
        term, low, high = inner.args
        index = context.variable(("summed", low, high), INT)
        for fact in instances(context.assume(index >= low, index <= high), normal(term(index))):
            if fact.conclusion.op == "eq":
                side = fact.conclusion.args[0]
                total = normal(equal(bind("sum", index, side, low, high), ORIGIN if side.sort == ORIGIN.sort else ZERO))
                if inner in (related := occurrences(total, "sum")) and {*related} <= {*sums}:
                    yield total


def _informed(context: Context, goal: Term, formulas: Iterable[Term], effort: int) -> Context | None:
    """The context with the formulas proved, if they tell something new on the way to the goal."""
    informed = context
    for formula in map(normal, formulas):
        if formula is goal or not (fact := informed.prove(formula, effort)):
            return None
        informed = informed.extend(fact)
    return None if informed is context else informed


def by_changed_parts(context: Context, goal: Term, effort: int) -> Theorem | None:
    kind, p = comparison(goal) or ("ne", {})
    if kind == "ne":
        return None
    relate = _RELATIONS[kind]
    if sides := _factors(p):
        informed = _informed(context, goal, [relate(*(reduce(mul, side) for side in sides))], effort)
        informed = informed and informed.extend(*filter(None, _laws_of_logarithms(informed, *sides)))
    elif occurrences(goal, *_WHOLES):
        formulas = [relate(*pair) for pair in _differing_parts(p)] or dict.fromkeys(_summed_equations(context, goal))
        informed = _informed(context, goal, formulas, effort)
    else:
        return None
    return informed.prove(goal, effort) if informed else None


def by_equal_integrand(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A mean is finite if its integrand is one with a finite mean, written in another way."""
    if goal.op != "integrable":
        return None
    context, wanted = outside(context), goal.args[0]
    for fact in context.facts("integrable"):
        known = fact.conclusion.args[0]
        is_candidate = known.sort == wanted.sort and known.free <= wanted.free
        if is_candidate and (same := context.prove(sure(normal(equal(known(W), wanted(W)))), effort)):
            return conclude(goal, axiom("mean_version", known, wanted), fact, same)
    return None
