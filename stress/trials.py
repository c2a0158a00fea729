"""One claim before the proof search and the counterexample search, each on its own, and before Z3 and numpy."""

from dataclasses import dataclass
from random import Random

from proofcheck.kernel.certificate import replay
from proofcheck.kernel.confirm import Confirmed
from proofcheck.kernel.rules import Theorem
from proofcheck.kernel.statement import Statement
from proofcheck.prove import Hints, Prover
from proofcheck.refute import Refuter

from .certifying import plain
from .claims import Claim
from .floats.opinions import at_counterexample, sampled
from .solver_oracle import counterexample_query, is_impossible
from .tally import CLAIMS, FLOATS, SOLVER, Tally

# Nominal seconds. A search that cannot succeed uses all of its time, so that is where a run's time goes.
TO_REFUTE, TO_PROVE, TO_PROVE_REFUTED = 0.003, 0.03, 0.005
PATIENCE = {1: 99, 10: 1}  # factors on these, with their weights, so that the later techniques get a turn too


@dataclass
class Trial:
    claim: Claim
    statement: Statement
    theorem: Theorem | None = None  # whose certificate has been replayed
    falsity: Confirmed | None = None

    @property
    def verdict(self) -> str:
        return self.falsity.verdict if self.falsity else "proved" if self.theorem else "undecided"


def _in_floats(trial: Trial, tally: Tally) -> dict[str, bool]:
    """Numpy's objection to the verdict, if it has one."""
    if trial.falsity:
        agrees = at_counterexample(trial.claim, trial.falsity.counterexample, trial.falsity.verdict)
        objection = {"does not fail so there according to numpy": True}
    else:
        agrees, values = sampled(trial.claim, Random(trial.claim.content))
        objection = {f"fails according to numpy at {values}": False}
    tally.count(FLOATS, trial.claim.family, f"both {str(not trial.falsity).lower()}" if agrees else "no answer")
    return objection if agrees is False else {}


def try_claim(claim: Claim, random: Random, tally: Tally) -> Trial:
    """Raises `InputError` if a slip has made the claim unreadable."""
    trial, reproduction = Trial(claim, claim.read()), claim.as_toml("generated", "proved")
    [patience] = random.choices(list(PATIENCE), list(PATIENCE.values()))
    with tally.surviving(reproduction):
        trial.falsity = Refuter(trial.statement).search(patience * TO_REFUTE)
    with tally.surviving(reproduction):
        theorem = Prover(trial.statement, Hints()).search(patience * (TO_PROVE_REFUTED if trial.falsity else TO_PROVE))
        if theorem and replay(plain(trial.statement, theorem))[-1].statement == trial.statement:
            trial.theorem = theorem
    tally.count(CLAIMS, claim.family, trial.verdict)

    opinions = {"is proved": True} if trial.theorem else {}
    if trial.falsity:
        opinions[f"is {trial.falsity.verdict} at {trial.falsity.counterexample}"] = False
    if opinions and (query := counterexample_query(claim)) is not None:
        is_true = is_impossible(query)
        tally.count(SOLVER, claim.family, {None: "no answer", True: "both true", False: "both false"}[is_true])
        if is_true is not None:
            opinions[f"is {str(is_true).lower()} according to Z3"] = is_true
    if opinions:
        opinions |= _in_floats(trial, tally)
    if claim.is_true is not None:
        opinions[f"is {str(claim.is_true).lower()} by construction"] = claim.is_true
    if len(set(opinions.values())) > 1:
        tally.faults.append((f"a claim {' and '.join(opinions)}", reproduction))
    return trial
