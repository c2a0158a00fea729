"""Run the proof search alone, in this process, and replay what it finds."""

import json

from proofcheck.kernel.certificate import replay, write_certificate, write_claim, write_proof
from proofcheck.kernel.statement import Statement
from proofcheck.language.notation import parse
from proofcheck.prove import Hints, Prover


def statement_of(givens, show, finite=True, **let):
    """`givens` are separated by semicolons."""
    goal = parse(show, let)
    return Statement(tuple(parse(given, let) for given in givens.split(";") if given.strip()), goal, (goal,) * finite)


def trust(statement, seconds=20):
    """The trust of a replayed proof, or None if none is found within these nominal seconds."""
    theorem = Prover(statement, Hints()).search(seconds)
    return theorem and replayed_trust(statement, theorem)


def replayed_trust(statement, theorem):
    certificate = write_certificate([write_claim("claim", statement, write_proof(theorem))])
    return replay(json.loads(json.dumps(certificate)))[0].trust
