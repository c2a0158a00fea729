"""A sum that a given equation names, as in `G == Sum(...)/n`, is put back where the goal has its name."""

from ...kernel.rules import Theorem
from ...kernel.terms import Term
from ..engine.context import Context
from ..engine.equations import Definition, refold, solutions, unfold
from ..engine.instances import instances
from ..engine.shapes import mentions, whole_subterms


def by_named_sums(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in ("le", "lt", "eq"):
        return None
    named: list[Definition] = []
    equations = (fact for fact in (*context.facts("eq"), *instances(context, goal)) if fact.conclusion.op == "eq")
    for fact in dict.fromkeys(equations):
        present = whole_subterms(unfold(goal, named))
        options = (x for x in solutions(fact.conclusion) if mentions(x[1], "sum") and not mentions(x[0], "sum"))
        named += [Definition(atom, value, fact) for atom, value in options if atom in present][:1]
    proof = context.prove(unfold(goal, named), effort) if named else None
    return proof and refold(goal, named, proof)
