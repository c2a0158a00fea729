"""A proof of one claim about a step, which the kernel replays."""

from collections.abc import Sequence

from ..kernel.certificate import replay_claim, write_claim, write_proof
from ..kernel.errors import KernelError
from ..kernel.normal import normal
from ..kernel.statement import Statement, holds
from ..kernel.terms import Term
from ..prove import Hints, Prover
from .abstraction import abstracted, has_wholes, lemmas
from .outcomes import at_one_outcome
from .testing import TESTING, counterexample


def prove(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    """The givens that a proof uses, if one is found; and the work that was done."""
    show, *read = at_one_outcome([goal, *given])
    statement = Statement(tuple(read), show)
    prover = Prover(statement, Hints())
    try:
        theorem = prover.search(work, up_to=1)
    except KernelError:  # a random function, say, which claim files do not have
        return None, prover.work
    if theorem is None or replay_claim(write_claim("step", statement, write_proof(theorem)), ()).trust != "certificate":
        return None, prover.work
    hypotheses = {normal(holds(formula)): original for formula, original in reversed([*zip(read, given, strict=True)])}
    return [
        original for formula, original in reversed(hypotheses.items()) if formula in theorem.hypotheses
    ], prover.work


def prove_by_algebra(goal: Term, given: Sequence[Term], work: float) -> tuple[list[Term] | None, float]:
    """As `prove`, for the step with a letter for each sum and mean, and then for the lemmas that this needed."""
    show, guessed = abstracted(goal), lemmas([goal, *given])
    general = {found: formula for formula in (*guessed, *given) if (found := abstracted(formula)) is not None}
    if show is None or counterexample(show, [*general], TESTING):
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
