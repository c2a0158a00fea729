"""A seeded slice of the fuzzing, and that its oracles notice a misreading."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from proofcheck.kernel.statement import Statement
from proofcheck.kernel.theories import numbers
from proofcheck.language.notation import parse
from stress.fuzzing.mutation import mutated
from stress.fuzzing.oracles import Unfaithful, agrees_with_python, reads_back, same_claim
from stress.fuzzing.seeds import seeds, words
from stress.fuzzing.targets import TARGETS

SEEDED = settings(max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
MUTATED = ["plain_text", "latex", "document", "claim_file", "certificate", "archive", "comment"]


@pytest.mark.parametrize("target", sorted(TARGETS.keys() - MUTATED))
def test_generated_input_is_read_faithfully(target):
    checked = []

    @settings(SEEDED, max_examples=60)
    @given(st.randoms(use_true_random=True))
    def run(random):
        checked.append(TARGETS[target](random.randbytes(300)))

    run()
    assert sum(checked) > len(checked) / 8  # so the readers do not pass by refusing


@pytest.mark.parametrize("target", MUTATED)
def test_damaged_input_is_refused_or_read_faithfully(target):
    originals, known = seeds(target), [b"\xff", *map(str.encode, words(target))]
    assert any(map(TARGETS[target], originals))

    @SEEDED
    @given(st.randoms(use_true_random=True))
    def run(random):
        TARGETS[target](mutated(random.choice(originals), random, known))

    run()


def test_the_oracles_notice_a_misreading(monkeypatch):
    with pytest.raises(Unfaithful):
        agrees_with_python("-x**2", parse("(-x)**2"))
    with pytest.raises(Unfaithful):
        same_claim(parse("x >= 0"), parse("x + 0*log(x) >= 0"), "defined in different places")
    monkeypatch.setattr(numbers, "PRODUCT", numbers.SUM)
    with pytest.raises(Unfaithful):
        reads_back(Statement((), parse("x - (y - 1) > 0")))
