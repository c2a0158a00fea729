"""What is proved of contradictory givens: `False`, from them and, only if the proof needs it, from a nonzero vector."""

from dataclasses import replace

from ..kernel.normal import normal
from ..kernel.rules import Theorem
from ..kernel.sorts import FUNCTION, VECTOR
from ..kernel.statement import Statement
from ..kernel.terms import FALSE, Term, subterms
from ..nonzero_vector import SOME_VECTOR_IS_NONZERO
from ..prove import Hints, Prover
from .proposal import proposal
from .tasks import Proof

ONLY_IN_ZERO_SPACE = "the givens can be met only where every vector is zero: the proof adds that some vector is not"


def absurdity(given: tuple[Term, ...], with_nonzero_vector: bool) -> Statement:
    return Statement((*given, SOME_VECTOR_IS_NONZERO) if with_nonzero_vector else given, FALSE)


def absurdity_prover(given: tuple[Term, ...]) -> Prover:
    has_vectors = any(part.sort in (VECTOR, FUNCTION) for formula in given for part in subterms(formula))
    return Prover(absurdity(given, has_vectors), Hints())


def absurdity_proposal(theorem: Theorem, given: tuple[Term, ...]) -> Proof:
    needs_more = not theorem.hypotheses <= set(map(normal, Statement(given, FALSE).hypotheses))
    return replace(proposal(theorem, absurdity(given, needs_more), Hints()), needs_nonzero_vector=needs_more)
