"""A proof of one claim about a step, which the kernel replays."""

from collections.abc import Sequence
from functools import lru_cache

from ..kernel.certificate import replay_claim, write_claim, write_proof
from ..kernel.normal import normal
from ..kernel.sorts import OUTCOME, Sort, is_random
from ..kernel.statement import Statement, holds
from ..kernel.terms import OMEGA, Term, function, substitute, subterms, variable
from ..prove import Hints, Prover

_OVER_OUTCOMES = ("expectation", "conditional", "probability", "measurable", "almost_surely")


def _fixed_sort(sort: Sort) -> Sort:
    return sort[1] if sort[0] == OUTCOME else (sort[0], _fixed_sort(sort[1]))


@lru_cache(maxsize=5_000)
def _fixed(name: Term) -> Term:
    """A random variable that takes the same value at every outcome."""

    def lifted(value: Term, sort: Sort) -> Term:
        return function(sort[0], lambda x: value if sort[0] == OUTCOME else lifted(value(x), sort[1]))

    return lifted(variable(name.value[0], _fixed_sort(name.sort)), name.sort)


def at_one_outcome(formulas: Sequence[Term]) -> list[Term]:
    """Where nothing is averaged, a step holds outcome by outcome, and the search need not know what is random."""
    if any(part.op in _OVER_OUTCOMES for part in subterms(*formulas)):
        return list(formulas)
    fixed = {name: _fixed(name) for formula in formulas for name in formula.free if is_random(name.sort)}
    return [substitute(formula, fixed) if OMEGA in formula.free else formula for formula in formulas]


def prove(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    """The givens that a proof uses, if one is found; and the work that was done."""
    show, *read = at_one_outcome([goal, *given])
    statement = Statement(tuple(read), show)
    prover = Prover(statement, Hints())
    theorem = prover.search(work, up_to=1)
    if theorem is None or replay_claim(write_claim("step", statement, write_proof(theorem)), ()).trust != "certificate":
        return None, prover.work
    hypotheses = {normal(holds(formula)): original for formula, original in reversed([*zip(read, given, strict=True)])}
    return [
        original for formula, original in reversed(hypotheses.items()) if formula in theorem.hypotheses
    ], prover.work
