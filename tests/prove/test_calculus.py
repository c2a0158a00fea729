"""Series and integrals. The claims that should be proved or refuted are in wider/calculus.toml."""

import pytest
from proving import statement_of, trust


@pytest.mark.parametrize("total", ["Integral(1/(1 + s**3), (s, 10**400, oo))", "Sum(1/(1 + t**3), (t, 10**400, oo))"])
def test_a_tail_that_starts_beyond_the_floats_is_not_estimated(total):
    assert trust(statement_of("", f"{total} <= 0", t="int"), seconds=0.15) is None
