"""Statements about all large integers, dominated convergence, and events that almost surely happen."""

import pytest
from sympy import Abs, Eq, Sum, oo

from proofcheck import (
    Claim,
    E,
    P,
    all_of,
    almost_surely,
    check_all,
    eventually,
    exists,
    forall,
    integers,
    integrable,
    random_sequence,
    random_variable,
    real,
    sequences,
    tends_to,
)

D = real("D")
t, T = integers("t T")
u, v = sequences("u v")
X, R = random_sequence("X"), random_variable("R")
every_t = (t, 1, oo)
average = Sum(X[t], (t, 1, T)) / T


def claim(name, given, show):
    return Claim(name, given=given, show=show, assume_finite=False)


TRUE = [
    claim("both", [eventually(u[t] > 1, t), eventually(v[t] > u[t], t)], eventually(v[t] / t > 0, t)),
    claim("squeeze", [tends_to(u[t], t, 0), eventually(Abs(v[t]) <= u[t], t)], tends_to(v[t], t, 0)),
    claim("bounded", [tends_to(X[t], t, 0), forall(Abs(X[t]) <= D, every_t)], tends_to(E(X[t]), t, 0)),
    claim(
        "dominated",
        [tends_to(X[t] ** 2, t, 0), integrable(R), forall(X[t] ** 2 <= R, every_t)],
        tends_to(E(X[t] ** 2), t, 0),
    ),
    claim(
        "average",
        [tends_to(average**2, T, 0), forall(average**2 <= D, (T, 1, oo))],
        tends_to(E(average**2), T, 0),
    ),
    claim("happens", [tends_to(P(X[t] <= 0), t, 0)], almost_surely(exists(X[t] > 0, every_t))),
    claim(
        "falls",
        [tends_to(E(X[t]), t, 0), forall(all_of(X[t] >= 0, X[t] <= D), every_t)],
        almost_surely(exists(X[t] < 1, every_t)),
    ),
]
FALSE = [
    claim("not_from_the_start", [eventually(u[t] > 1, t)], forall(u[t] > 1, every_t)),
    claim("escaping_mass", [tends_to(X[t], t, 0), forall(integrable(X[t]), every_t)], tends_to(E(X[t]), t, 0)),
    claim(
        "never_zero", [tends_to(E(X[t]), t, 0), forall(X[t] >= 0, every_t)], almost_surely(exists(Eq(X[t], 0), every_t))
    ),
]


@pytest.fixture(scope="module")
def results():
    return {result.name: result for result in [*check_all(TRUE), *check_all(FALSE, timeout=1)]}


@pytest.mark.parametrize("name", [claim.name for claim in TRUE])
def test_proved(results, name):
    assert (results[name].verdict, results[name].trust) == ("proved", "certificate"), str(results[name])


@pytest.mark.parametrize("name", [claim.name for claim in FALSE])
def test_not_proved(results, name):
    assert results[name].verdict != "proved"
