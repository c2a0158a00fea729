"""Means that can be worked out exactly: over a drawn index, a coin, independent factors or uncorrelated terms."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import Term, equal
from ..engine.context import Context
from ..engine.derive import axiom, conclude
from ..engine.equations import Definition, refold, unfold, unfold_theorem, unfolding
from ..engine.shapes import mentions, occurrences
from ..logic.outcomes import W, almost_surely, as_function, at_outcome, integrated, outside, sure
from .coins import mean_over_coin
from .draws import mean_of_draw
from .independence import given_some_field, has_independence
from .integrability import factored_exponentials
from .means import PLAIN, Linear, Mean, mean_in
from .measurability import random_indices
from .products import mean_of_product
from .uncorrelated import mean_of_squared_sum
from .unfolding import unfoldings


def _through_a_field(context: Context, term: Term) -> Linear | None:
    """An index that is independent of all else in the term is averaged over first."""
    if not random_indices(term) or not (finite := context.quick(PLAIN.finite(term))):
        return None
    values = []

    def averaged(named: Context, field: Term) -> Theorem | None:
        if not (part := mean_of_draw(named, Mean(field), term)):
            return None
        values.append(value := PLAIN.of(part.value))
        given = as_function(Mean(field).of(term))
        rules = axiom("tower", as_function(term), field), axiom("mean_version", given, as_function(part.value))
        claim = PLAIN.finite(part.value) & equal(PLAIN.of(term), value)
        return conclude(claim & finite.conclusion, *rules, part.equation, finite)

    if not (proof := given_some_field(context, term, averaged)):
        return None
    context.keep(conclude(PLAIN.finite(mean_in(values[-1])[1]), proof))
    return PLAIN.stated(term, values[-1], proof)


def _of_exponential(context: Context, term: Term) -> Linear | None:
    """Of a sum of independent variables."""
    cells = [cell for cell in occurrences(term, "apply") if cell.args[1] is W]
    if term.op != "exp" or len(cells) < 2:
        return None
    known = factored_exponentials(term, lambda part: cells[0] in occurrences(part, "apply"))
    part = mean_of_product(context, unfold(term, known)) if known else None
    return part and PLAIN.version(term, almost_surely(context, unfolding(term, known)), part)


def _as_it_stands(context: Context, mean: Mean, term: Term) -> Linear | None:
    found = mean_of_draw(context, mean, term) or mean_of_squared_sum(context, mean, term)
    found = found or mean_over_coin(context, mean, term)
    if found or mean != PLAIN or not has_independence(context):
        return found
    return mean_of_product(context, term) or _through_a_field(context, term) or _of_exponential(context, term)


def _worked_out(context: Context, mean: Mean, term: Term) -> Linear | None:
    if term.sort not in (INT, REAL, VECTOR) or not _may_apply(context, term):
        return None
    if found := _as_it_stands(context, mean, term):
        return found
    for value, same in unfoldings(context, mean, term):
        if part := _as_it_stands(context, mean, value):
            return mean.version(term, almost_surely(context, same), part)
    return None


def _may_apply(context: Context, term: Term) -> bool:
    def is_telling(formula: Term) -> bool:
        return (
            mentions(formula, "if")
            or mentions(formula, "uniform_on")
            or (formula.op == "almost_surely" and mentions(formula, "or"))
        )

    stated = context.remember("has draws", lambda: any(map(is_telling, context.known)))
    return stated or mentions(term, "if") or mentions(term, "sum") or any(mentions(x, "sum") for x in context.known)


def worked_out(context: Context, mean: Mean, term: Term) -> Linear | None:
    return context.remember(("worked out", mean, term), partial(_worked_out, context, mean, term))


def exact_facts(context: Context, present: Sequence[Term], effort: int) -> Iterator[Theorem]:
    for atom in (atom for atom in present if atom.op == "expectation"):
        if part := worked_out(outside(context), PLAIN, mean_in(atom)[1]):
            yield part.equation


def _values(context: Context, formula: Term) -> tuple[list[Definition], list[Theorem]]:
    """The means that can be worked out, inner ones first, and the almost sure equations that say so."""
    known: list[Definition] = []
    sources: list[Theorem] = []
    tried: set[Term] = set()
    while means := [x for x in occurrences(unfold(formula, known), "expectation", "conditional") if x not in tried]:
        tried.add(atom := means[0])
        if (part := worked_out(context, *mean_in(atom))) and atom not in occurrences(part.value, atom.op):
            known.append(Definition(atom, part.value, at_outcome(part.equation)))
            sources.append(part.equation)
    return known, sources


def by_working_out(context: Context, goal: Term, effort: int) -> Theorem | None:
    formula = normal(goal.args[0](W)) if goal.op == "almost_surely" else goal
    if formula.op not in ("le", "lt", "eq") or W in goal.free or context is not outside(context):
        return None
    known, sources = _values(context, formula)
    if not known:
        return None
    givens = (fact for fact in context.facts("le", "lt", "eq") if mentions(fact.conclusion, "expectation"))
    restated = [unfold_theorem(fact, _values(context, fact.conclusion)[0]) for fact in givens]
    proof = context.extend(*restated).prove(sure(unfold(formula, known)), effort)
    return proof and conclude(goal, integrated(refold(formula, known, at_outcome(proof)), proof, *sources))
