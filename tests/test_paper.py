"""Every claim of the paper is proved from givens that can be met, and its certificate replays to its statement."""

import json

import pytest

from lemmas.results import SECTIONS
from proofcheck import check_all
from proofcheck.certificates import Replayer

MAIN_RESULTS = [*SECTIONS["Theorems"], *SECTIONS["Named lemmas"], *SECTIONS["Beyond the paper"]]


@pytest.fixture(scope="module")
def results():
    return {result.name: result for result in check_all("lemmas", timeout=30)}


@pytest.fixture(scope="module")
def replay():
    return Replayer()


def test_every_claim_is_certified(results):
    assert len(results) > len(MAIN_RESULTS)
    assert [str(result) for result in results.values() if result.trust != "certificate" or not result] == []


def test_the_givens_can_be_met(results):
    unmet = [name for name, result in results.items() if not result.givens_satisfiable]
    assert [name for section in SECTIONS.values() for name in section if name in unmet] == []
    assert len(unmet) <= len(results) / 10, unmet


def test_every_example_is_confirmed(results):
    assert all(results[name].problem.example for name in SECTIONS["Theorems"])
    assert [str(result) for result in results.values() if "example is not confirmed" in str(result)] == []


@pytest.mark.parametrize("name", MAIN_RESULTS)
def test_a_main_result_replays(results, replay, name, tmp_path):
    result = results[name]
    (tmp_path / "proof.json").write_text(json.dumps(result.certificate))
    proved = replay(tmp_path / "proof.json")
    assert (proved.name, proved.trust, proved.statement) == (name, "certificate", result.problem.statement)
    assert result.source and result.origin in ("stated", "reconstructed")


@pytest.mark.parametrize("name", SECTIONS["Theorems"])
def test_a_theorem_assumes_no_more_than_its_givens(results, name):
    assert not results[name].problem.statement.finite
