"""A proof of one claim about a step, which the kernel replays."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ..kernel.certificate import replay_claim, replay_proof, untrusted_shape, write_claim, write_proof
from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.statement import Statement, holds
from ..kernel.terms import Term
from ..prove import Hints, Prover
from .abstraction import abstracted, has_wholes, lemmas
from .outcomes import at_one_outcome
from .recall import recalled
from .testing import is_false


def _search(statement: Statement, work: float) -> list[Any]:
    """The rows of a proof or None, and the work that was done."""
    prover, theorem = Prover(statement, Hints()), None
    with suppress(KernelError):  # a random function, say, which claim files do not have
        theorem = prover.search(work, up_to=1)
    return [theorem and write_proof(theorem), prover.work]


def prove(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    """The givens that a proof uses, if one is found; and the work that was done."""
    show, *read = at_one_outcome([goal, *given])
    statement = Statement(tuple(read), show)
    with untrusted_shape():
        rows, spent = recalled(partial(_search, statement, work), "proof", statement, work)
        if rows is None or replay_claim(write_claim("step", statement, rows), ()).trust != "certificate":
            return None, float(spent)
    assumed = replay_proof(rows)[0].hypotheses
    hypotheses = {normal(holds(formula)): original for formula, original in reversed([*zip(read, given, strict=True)])}
    return [original for formula, original in reversed(hypotheses.items()) if formula in assumed], float(spent)


def prove_by_algebra(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    """As `prove`, for the step with a letter for each sum and mean, and then for the lemmas that this needed."""
    show, guessed = abstracted(goal), lemmas([goal, *given])
    general = {found: formula for formula in (*guessed, *given) if (found := abstracted(formula)) is not None}
    if show is None or is_false(show, [*general]):
        return None, 0.0
    used, spent = prove(show, [*general], work)
    needed: list[Term] = []
    for formula in map(general.__getitem__, used or ()):
        support, more = ([formula], 0.0) if formula in given else prove(formula, _beside(formula, given), work)
        spent += more
        if support is None:
            return None, spent
        needed += support
    return None if used is None else [*dict.fromkeys(needed)], spent


def _beside(lemma: Term, given: Sequence[Term]) -> list[Term]:
    """The signs and the finite means."""
    return [x for x in given if not has_wholes(x) and x.free & lemma.free and (x.size < 15 or x.free <= lemma.free)]
