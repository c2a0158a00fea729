"""Reasons, which are passed over, and other remarks, which are not."""

# ruff: noqa: E501

import pytest

from proofcheck import InputError, read_claim
from proofcheck.language.document.remarks import is_known_reason

REASONS = """by REFERENCE; since FORMULA; (Jensen); Young's inequality; Cauchy - Schwarz; Hölder 's; triangle inequality
FORMULA - smoothness of FORMULA; FORMULA is convex; definition of FORMULA; telescoping; Lemma 2.1; ( a ); ( ii ); REFERENCE"""
OTHERS = """with prob. FORMULA; on FORMULA; under REFERENCE; by Young if FORMULA; FORMULA; d; in mean; law; w.h.p.; mod 2
to first order; first order; for convex FORMULA; Jensen FORMULA; (informally); by REFERENCE with high probability; a.e.
by Markov , on FORMULA; in expectation; uniformly; the convex case; eventually; not; mean square"""


def listed(text):
    return text.replace("\n", "; ").split("; ")


def test_only_what_is_known_is_a_reason():
    assert [words for words in listed(REASONS) + listed(OTHERS) if is_known_reason(words)] == listed(REASONS)


@pytest.mark.parametrize(
    "row",
    [
        r"a &\le 1 \quad \text{(with chance $1-p$)}",
        r"a &\le 1 && \text{inside $B$}",
        r"a &\le 1 \tag{on the good set}",
        r"a &\le 1 \tag{$b > 0$}",
        r"a &\le 1 \quad \eqref{e} \text{ permitting}",
        r"a &\overset{\text{mostly}}{\le} 1",
        r"a &\overset{b > 0}{\le} 1",
    ],
)
def test_a_claim_refuses_any_other_remark(row):
    with pytest.raises(InputError, match=r"as \\text\{by \.\.\.\}"):
        read_claim("remark", given=[rf"\begin{{align}} {row} \end{{align}}"], show="a <= 1")
