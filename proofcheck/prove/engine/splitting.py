"""A goal from its pieces: each conjunct, each case, or both directions. The first piece that fails ends the attempt."""

from collections.abc import Callable, Iterable

from ...kernel.normal import normal
from ...kernel.rules import Theorem, deduce
from ...kernel.terms import Term
from .derive import antisymmetry, by_cases, conclude

Prove = Callable[[Term], Theorem | None]


def each_part(conjunction: Term, prove: Prove) -> Theorem | None:
    proofs = []
    for part in conjunction.args:
        if not (proof := prove(part)):
            return None
        proofs.append(proof)
    return deduce(conjunction, proofs)


def each_case(goal: Term, cases: Iterable[Term], prove_assuming: Prove, *exhaustive: Theorem) -> Theorem | None:
    """The cases are exhaustive by logic or by the theorems. A proof that does not use its case serves for all."""
    branches = []
    for case in map(normal, cases):
        if not (proof := prove_assuming(case)):
            return None
        if case not in proof.hypotheses:
            return conclude(goal, proof)
        branches.append((case, proof))
    return by_cases(goal, branches, *exhaustive)


def both_ways(term: Term, prove: Prove) -> Theorem | None:
    """term == 0, from term >= 0 and term <= 0."""
    above = prove(term >= 0)
    below = above and prove(term <= 0)
    return antisymmetry(term, above, below) if above and below else None
