import multiprocessing
import os
import signal
import time
from dataclasses import dataclass

import pytest

from proofcheck.pipeline import workers
from proofcheck.pipeline.tasks import Finding


@dataclass
class Behave:
    how: str
    seconds: float = 20

    def run(self):
        yield Finding(samples=os.getpid(), remaining=os.environ["OPENBLAS_NUM_THREADS"])
        if self.how == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        ballast = b"x" * (80 << 20) if self.how == "grow" else b""
        if ballast or self.how == "hang":
            time.sleep(60)


def finish(pool, task):
    pool.submit(task, None)
    while not (ended := pool.collect()):
        pass
    return ended[0][1]


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
@pytest.mark.parametrize(
    ("task", "why"),
    [(Behave("hang", 0.1), "time limit"), (Behave("crash"), "crashed"), (Behave("grow"), "memory limit")],
    ids=["hang", "crash", "grow"],
)
def test_a_fault_costs_one_task_and_keeps_what_was_learnt(monkeypatch, method, task, why):
    monkeypatch.setenv("PROOFCHECK_START_METHOD", method)
    monkeypatch.setattr(workers, "MAX_MEMORY", 40 << 20)
    with workers.Pool(1) as pool:
        before, faulty, after = (finish(pool, each) for each in (Behave("well"), task, Behave("well")))
    assert why in faulty.troubles[0]
    assert before.samples == faulty.samples != after.samples  # the worker was reused, then replaced
    assert (after.troubles, after.remaining) == ([], "1")
    assert not multiprocessing.active_children()
