"""A sequence of integers exists if a suitable integer exists for each index."""

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT
from ...kernel.terms import ZERO, Term, abstract, any_of, bind, substitute
from ..engine.context import Context
from ..engine.derive import at, axiom, by_cases, conclude, with_witness, without_witness
from ..engine.scope import fresh
from ..engine.shapes import is_existential, is_universal, parts


def by_choice(context: Context, goal: Term, effort: int) -> Theorem | None:
    """That there is a sequence whose every cell has a property, in which the other cells play no part."""
    if not is_existential(goal, (INT, INT)):
        return None
    chosen, index, value = fresh("a", (INT, INT)), fresh("t", INT), fresh("n", INT)
    every = normal(goal.args[0](chosen))
    if not is_universal(every, INT):
        return None
    suitable = substitute(normal(every.args[0](index)), {chosen(index): value})
    if chosen in suitable.free:
        return None
    options = parts("or", normal(suitable))
    idle = any_of(*(option for option in options if value not in option.free))
    needed = normal(bind("exists", value, any_of(*(option for option in options if value in option.free))))
    if not (proof := context.prove(bind("forall", index, any_of(idle, needed)), effort)):
        return None
    some = normal(bind("exists", value, suitable))
    if_idle = with_witness(some, ZERO, conclude(substitute(suitable, {value: ZERO}), assume(idle)))
    if_needed = with_witness(some, value, conclude(suitable, assume(needed.args[0](value))))
    branches = [(idle, if_idle), (needed, without_witness(assume(needed), value, if_needed))]
    each = by_cases(some, branches, at(proof, index) if index in some.free else proof)
    return conclude(goal, axiom("choice", abstract(index, abstract(value, suitable))), generalise(each, index))
