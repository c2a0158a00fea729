"""The constant in O(.) and Omega(.) is found."""

import pytest
from proving import statement_of, trust


@pytest.mark.parametrize(
    ("givens", "show"),
    [
        ("C > 0; forall(0 <= a[t] <= C/sqrt(t) + C/t, (t, 1, oo))", "big_o(a[T], T, 1/sqrt(T))"),
        ("", "big_o(Sum(1/t, (t, 1, T)), T, log(T))"),
        ("", "big_o(p*T**2 + q*T + 7, T, T**2)"),
        ("K > 0; forall(a[t] >= K*sqrt(t) - 5, (t, 1, oo))", "big_omega(a[T], T, sqrt(T))"),
    ],
)
def test_a_constant_is_found(givens, show):
    assert trust(statement_of(givens, show, a="seq")) == "certificate"


@pytest.mark.parametrize("show", ["big_o(T*log(T), T, T)", "big_omega(p*T, T, T)"])
def test_a_wrong_order_has_none(show):
    assert trust(statement_of("", show), seconds=0.2) is None
