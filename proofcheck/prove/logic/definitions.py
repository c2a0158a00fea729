"""Defined predicates that the normal form keeps as atoms, and what they mean."""

from ...kernel.definitions import DEFINITIONS
from ...kernel.normal import normal
from ...kernel.rules import Theorem, definition
from ...kernel.terms import Term
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.scope import memoised


def _meaning(predicate: Term) -> Term:
    return normal(DEFINITIONS[predicate.op].meaning(*predicate.args))


@memoised()
def opened(fact: Theorem) -> Theorem:
    """The meaning of a predicate that holds."""
    return conclude(_meaning(fact.conclusion), definition(fact.conclusion.op, *fact.conclusion.args), fact)


def by_definition(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A predicate, from its meaning. It fails if its meaning does."""
    predicate = goal.args[0] if goal.op == "not" else goal
    if predicate.op not in DEFINITIONS:
        return None
    proof = context.prove(_meaning(predicate) if predicate is goal else ~_meaning(predicate), effort)
    return proof and conclude(goal, definition(predicate.op, *predicate.args), proof)
