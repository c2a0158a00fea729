"""Sets, prox, operators, norms, matrices, sampling and calculus. The claims are model-written and model-labelled."""

from pathlib import Path

import pytest

from proofcheck import check_all


@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("wider/*.toml")), ids=lambda file: file.stem)
def test_claims_get_their_verdicts(file):
    results = check_all(file, timeout=20, jobs=1)
    assert [str(result) for result in results if not result] == []
    assert {result.trust for result in results if result.verdict == "proved"} == {"certificate"}
