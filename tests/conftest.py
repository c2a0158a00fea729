import os

# A step that the kernel refuses is a bug in the search, which must not pass over it. This is read at import.
os.environ["PROOFCHECK_DEBUG"] = "1"

import pytest

from proofcheck.pipeline import judge
from proofcheck.prove.engine import scope


@pytest.fixture(autouse=True)
def own_scope(monkeypatch):
    """A test that calls a technique without a `Prover` still gets names and a memory of its own."""
    monkeypatch.setattr(scope, "_open", [scope.Scope("test")])


@pytest.fixture(autouse=True, scope="session")
def no_refused_step():
    """A worker survives a refusal and only reports it, which a test of a claim that is not proved would overlook."""
    unchecked = judge.finding

    def finding(task):
        found = yield from unchecked(task)
        assert not [text for text in found.troubles if "with KernelError" in text or "with SortError" in text]
        return found

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(judge, "finding", finding)
        yield
