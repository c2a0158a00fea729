"""One conditional mean bounded through another."""

from collections.abc import Iterator

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import FALSE, ONE, Term, make, substitute
from ..engine.context import Context
from ..engine.shapes import atoms, occurrences
from ..logic.outcomes import W, is_random, outside, pointwise, sure, surely
from .envelopes import bounds, exponential_rate
from .integration import integrate
from .means import PLAIN, mean_in
from .measurability import nearby


def _tangents(context: Context, wanted: Term, given: Term) -> Iterator[Term]:
    """For a given mean of exp(c * X) and a wanted mean of X: the former less its tangent at its bound."""
    if rate := exponential_rate(context, mean_in(given)[1], mean_in(wanted)[1]):
        for bound in (bound for bound in bounds(context, given)[1] if not is_random(bound)):
            yield given - bound * (1 + rate * wanted - (bound.args[0] if bound.op == "exp" else make("log", bound)))


def _stated_gaps(context: Context, wanted: Term, given: Term) -> Iterator[Term]:
    """The inequalities stated between the two integrands, with the means in their place."""
    means = {mean_in(atom)[1]: atom for atom in (wanted, given)}
    for fact in nearby(pointwise(context), mean_in(wanted)[1], "le"):
        if set(PLAIN.separate(context, gap := fact.conclusion.args[1])) - {ONE} == set(means):
            yield substitute(gap, means)


def from_givens(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A bound on a conditional mean, from a given on another and a pointwise inequality between their integrands."""
    formula = normal(goal.args[0](W)) if goal.op == "almost_surely" and not occurrences(goal, "sum") else FALSE
    if formula.op != "le" or len(wanted := occurrences(formula, "conditional")) != 1:
        return None
    context, [atom] = outside(context), wanted
    stated = (given for fact in nearby(pointwise(context), formula, "le") for given in atoms(fact.conclusion))
    for given in dict.fromkeys(other for other in stated if other.op == "conditional" and other is not atom):
        is_comparable = given.args[1] is atom.args[1] and given.sort != VECTOR != atom.sort
        for gap in (*_tangents(context, atom, given), *_stated_gaps(context, atom, given)) if is_comparable else ():
            fact = integrate(context, sure(normal(gap >= 0)), effort)
            if fact and (proof := surely(context.extend(fact), formula, effort)):
                return proof
    return None
