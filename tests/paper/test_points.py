"""Sample points for a step."""

from proofcheck.kernel.sorts import REAL
from proofcheck.kernel.terms import variable
from proofcheck.paper.testing import Points


def test_a_point_with_opaque_terms_rules_out_further_goals_without_a_search():
    a, opaque = variable("a"), variable("frac⟦□; □⟧")
    value = variable("G", (REAL, (REAL, REAL)))(a, a)
    points = Points([value >= 1, opaque >= 1])
    assert points.break_(value + opaque <= 1)
    assert points.break_(value * opaque <= 0, is_searching=False)
    assert not points.break_(value * opaque >= 0, is_searching=False)
