"""A step of a derivation changes one part of a formula. Find that part, prove the change there, and use it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from operator import ge, gt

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

MAX_PARTS = 3  # that one step changes at once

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
    if kind == "ne" or not occurrences(goal, *_WHOLES):
        return None
    changes = [_RELATIONS[kind](*pair) for pair in _differing_parts(p)]
    informed = _informed(context, goal, changes or dict.fromkeys(_summed_equations(context, goal)), effort)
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
