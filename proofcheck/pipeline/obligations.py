"""The prover as the counterexample search calls it, for what the kernel cannot evaluate at a point."""

from ..kernel.certificate import Json, write_proof
from ..kernel.statement import Statement
from ..prove import Hints, Prover

_SECONDS = 1.0  # nominal, for a point that is given and so is checked only once


def search_proof(statement: Statement, seconds: float) -> tuple[Json | None, float]:
    """A proof, if one is found in so many nominal seconds, and those that were used."""
    prover = Prover(statement, Hints())
    theorem = prover.search(seconds)
    return write_proof(theorem) if theorem else None, prover.work


def prove(statement: Statement) -> Json | None:
    return search_proof(statement, _SECONDS)[0]
