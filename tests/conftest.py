import pytest

from proofcheck.prove import scope


@pytest.fixture(autouse=True)
def own_scope(monkeypatch):
    """A test that calls a technique without a `Prover` still gets names and a memory of its own."""
    monkeypatch.setattr(scope, "_open", [scope.Scope("test")])
