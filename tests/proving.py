"""Run the searches in this process, and replay what they find."""

import json

from proofcheck import Claim
from proofcheck.kernel.certificate import replay, write_certificate, write_claim, write_proof
from proofcheck.kernel.statement import Statement
from proofcheck.language.notation import parse
from proofcheck.language.problem import Problem, Step
from proofcheck.pipeline.certifying import Replay
from proofcheck.pipeline.judge import Judge
from proofcheck.prove import Hints, Prover
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.search import Search
from proofcheck.prove.strategy.toolbox import TOOLS


def statement_of(givens, show, finite=True, **let):
    """`givens` are separated by semicolons."""
    goal = parse(show, let)
    return Statement(tuple(parse(given, let) for given in givens.split(";") if given.strip()), goal, (goal,) * finite)


def context_of(statement):
    return Context(Search(TOOLS)).assume(*statement.hypotheses)


def trust(statement, seconds=20):
    """The trust of a replayed proof, or None if none is found within these nominal seconds."""
    theorem = Prover(statement, Hints()).search(seconds)
    return theorem and replayed_trust(statement, theorem)


def replayed_trust(statement, theorem):
    certificate = write_certificate([write_claim("claim", statement, write_proof(theorem))])
    return replay(json.loads(json.dumps(certificate)))[0].trust


def problem_of(givens, show, **let):
    statement = statement_of(givens, show, **let)
    return Problem("claim", statement, Step(statement.show))


def judged(claim, search, cache=None):
    """The judgement when `search(task)` stands in for the searches. Replay is the real one."""
    run, answer = Judge(claim.problem if isinstance(claim, Claim) else claim, 30, cache).run(), None
    try:
        while True:
            request = run.send(answer)
            if isinstance(request, Replay):
                [answer] = request.run()
            else:
                answer = search(request) if hasattr(request, "hints") else judged(request, search, cache)
    except StopIteration as end:
        return end.value


def really(task):
    return [*task.run()][-1]
