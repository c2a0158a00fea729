"""What is proved of contradictory givens: `False`."""

from ..kernel.rules import Theorem
from ..kernel.statement import Statement
from ..kernel.terms import FALSE, Term
from ..prove import Hints, Prover
from .proposal import proposal
from .tasks import Proof


def absurdity_prover(given: tuple[Term, ...]) -> Prover:
    return Prover(Statement(given, FALSE), Hints())


def absurdity_proposal(theorem: Theorem, given: tuple[Term, ...]) -> Proof:
    return proposal(theorem, Statement(given, FALSE), Hints())
