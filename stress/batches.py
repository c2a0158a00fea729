"""A run is cut into batches. Each has a process to itself, and a line in the log once it is done."""

import json
import os
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random

from proofcheck.language.errors import InputError
from proofcheck.limits import prepare_process

from .claims import Claim
from .forgeries import try_forgeries
from .generation import claims
from .tally import Tally
from .trials import try_claim

BATCH_SIZE = 2000


@dataclass(frozen=True)
class Batch:
    name: str  # which also seeds its alterations
    claims: Sequence[Claim]
    certificates: int


@dataclass(frozen=True)
class Done:
    name: str
    tally: Tally
    decided: str  # a claim file in which each claim expects the verdict that it got


def run_batch(batch: Batch) -> Done:
    random, tally = Random(batch.name), Tally()
    started = sum(os.times()[:4])
    trials = [try_claim(claim, random, tally) for claim in batch.claims]
    try_forgeries(trials, batch.certificates, random, tally)
    tally.seconds = sum(os.times()[:4]) - started
    tables = (
        trial.claim.as_toml(f"{batch.name}: {number}", trial.verdict)
        for number, trial in enumerate(trials)
        if trial.verdict != "undecided"
    )
    return Done(batch.name, tally, "\n".join(tables))


def _in_a_process(batch: Batch) -> Done:
    try:
        with ProcessPoolExecutor(1, get_context("spawn"), prepare_process) as executor:
            return executor.submit(run_batch, batch).result()
    except Exception:  # also if the process has crashed
        return Done(batch.name, Tally(faults=[(f"the batch of {batch.name} failed", traceback.format_exc())]), "")


def _readable(stream: Iterator[Claim]) -> Iterator[Claim]:
    """Without the few that a slip has made bad input."""
    for claim in stream:
        with suppress(InputError):
            claim.read()
            yield claim


def batches(seed: int, claim_count: int, certificate_count: int, only: str = "") -> Iterator[Batch]:
    stream = _readable(claims(seed, only))
    for start in range(0, claim_count, BATCH_SIZE):
        stop = min(start + BATCH_SIZE, claim_count)
        certificates = certificate_count * stop // claim_count - certificate_count * start // claim_count
        what = f"{only} claims" if only else "claims"
        name = f"seed {seed}, {what} {start} to {stop}, {certificates} certificates"
        yield Batch(name, list(islice(stream, stop - start)), certificates)


def _logged(log: Path) -> dict[str, Done]:
    rows = map(json.loads, log.read_text(encoding="utf-8").splitlines() if log.exists() else [])
    return {row["name"]: Done(row["name"], Tally(**row["tally"]), row["decided"]) for row in rows}


def run(work: Iterator[Batch], jobs: int, log: Path | None) -> Iterator[Done]:
    """Each batch as it ends. One that is in the log is not run again."""
    earlier = _logged(log) if log else {}
    running: set[Future[Done]] = set()

    def collect(most: int) -> Iterator[Done]:
        while len(running) > most:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                running.remove(future)
                if log:
                    with log.open("a", encoding="utf-8") as file:
                        file.write(json.dumps(asdict(future.result())) + "\n")
                yield future.result()

    with ThreadPoolExecutor(jobs) as threads:
        for batch in work:
            if batch.name in earlier:
                yield earlier[batch.name]
            else:
                running.add(threads.submit(_in_a_process, batch))
                yield from collect(jobs - 1)
        yield from collect(0)
