"""A search goes the same way whatever its process did before, and only the clock can cut it short."""

import json
import os
import subprocess
import sys
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest
from proving import statement_of

from proofcheck import clock
from proofcheck.kernel import terms
from proofcheck.kernel.certificate import write_proof
from proofcheck.pipeline.search import Search
from proofcheck.prove import Hints, Prover
from proofcheck.prove.engine import budget, scope
from proofcheck.refute import Refuter

STATEMENTS = [
    statement_of("x > 0; y > 0", "(x + y)*(1/x + 4/y) >= 9"),
    statement_of("x > 0", "log(1 + x) >= 2*x/(2 + x)"),
    statement_of("n >= 1; a[1] > 0; forall(a[t + 1] == a[t]/(1 + a[t]), (t, 1, oo))", "a[n] > 0", n="int", a="seq"),
    statement_of("n >= 1", "Sum(1/sqrt(t), (t, 1, n)) <= 2*sqrt(n)", n="int"),
    statement_of("E(X**2) <= 4", "E(abs(X)) <= 2", X="random"),
    statement_of("norm(u) <= 1", "inner(u, v) <= norm(v)", u="vector", v="vector"),
    statement_of("x > 0; y > 0", "(x + y)*(1/x + 4/y) >= 10"),
]


def course(statement):
    prover, refuter = Prover(statement, Hints()), Refuter(statement)
    theorem = prover.search(0.01) or prover.search(0.3)
    falsity = refuter.search(0.02)
    proof = theorem and sha256(json.dumps(write_proof(theorem)).encode()).hexdigest()
    return [prover.work, proof, refuter.work, refuter.samples, falsity and falsity.counterexample]


def test_a_search_does_the_same_work_in_a_new_process_and_in_a_used_one():
    script = "from test_repeatability import *; print(json.dumps([course(s) for s in STATEMENTS[::-1]]))"
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    surroundings = os.environ | {"PYTHONHASHSEED": "11", "PYTHONPATH": path}
    fresh = subprocess.run([sys.executable, "-c", script], env=surroundings, capture_output=True, check=True)
    first = [course(statement) for statement in STATEMENTS]
    assert first == [course(statement) for statement in STATEMENTS] == json.loads(fresh.stdout)[::-1]
    assert all(proof or counterexample for _, proof, _, _, counterexample in first)


def test_the_search_takes_names_and_caches_only_from_its_scope():
    for name, module in list(sys.modules.items()):
        if name.startswith("proofcheck.prove.") and module is not scope:
            own = vars(module)
            assert "lru_cache" not in own, name
            assert own.get("fresh") is not terms.fresh and own.get("function") is not terms.function, name


def test_a_kept_result_costs_nothing_and_has_names_of_its_own():
    @scope.memoised()
    def named(number):
        budget.check(budget.SECOND)
        return scope.fresh("t", "int")

    before = budget.spent()
    first = budget.within(0.001, lambda: named(1))
    named.cache_clear()
    assert named(2) is not first and named(1) is first and budget.spent() == before


@pytest.mark.parametrize("seconds", [0.02, 0.1])
def test_a_small_budget_is_kept(seconds):
    prover = Prover(statement_of("n >= 1", "Sum(sin(t**2)/t, (t, 1, n)) <= 5", n="int"), Hints())
    assert prover.search(seconds) is None and seconds < prover.work < seconds + 0.01


def test_only_the_clock_cuts_a_search_short(monkeypatch):
    task = Search(statement_of("", "Sum(sin(t**2)/t, (t, 1, n)) <= 5", n="int"), Hints(), 1000, share=0.0002)
    *_, found = task.run()
    assert not found.cut_short and found.work >= 0.099
    monkeypatch.setattr(clock, "monotonic", count(step=100).__next__)
    *_, found = task.run()
    assert found.cut_short and found.work < 0.05
