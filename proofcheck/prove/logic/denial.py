"""A contradiction among the givens, by proving from the others that one fails. Most techniques need such a goal."""

from functools import partial

from ...kernel.normal import negate
from ...kernel.rules import Theorem, deduce
from ...kernel.terms import FALSE, Term, ordered
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import under
from ..engine.plausibility import plausible
from ..engine.search import SECONDS
from ..engine.shapes import atoms, comparison

MAX_DENIED = 6


def _denied(context: Context, fact: Theorem, effort: int) -> Theorem | None:
    others = [formula for formula in context.known if formula.op != "and" and formula is not fact.conclusion]
    rest = context.remember(("without", fact.conclusion), lambda: Context(context.search).assume(*others))
    denial = negate(fact.conclusion)
    if not plausible(rest, denial) or not (proof := rest.prove(denial, effort)):
        return None
    used = ordered(proof.hypotheses)
    return deduce(FALSE, [under(proof, *used), fact, *(context.known[formula] for formula in used)])


def by_denial(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal is not FALSE or context.search.depth > 1:
        return None
    facts = (fact for fact in context.facts("le", "lt", "eq", "not") if comparison(fact.conclusion))
    intricate = [fact for fact in facts if any(atom.args for atom in atoms(fact.conclusion))]
    for fact in sorted(intricate, key=lambda fact: -fact.conclusion.depth)[:MAX_DENIED]:
        if absurdity := budget.within(2 * SECONDS[effort], partial(_denied, context, fact, effort)):
            return absurdity
    return None
