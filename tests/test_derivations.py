"""Citations, induction, cases, witnesses and constructed processes, as an author writes them."""

import pytest
from sympy import Abs, Eq, Sum, oo, sqrt

from proofcheck import (
    Claim,
    E,
    Setting,
    all_of,
    big_o,
    cases,
    check_all,
    choose,
    exists,
    forall,
    history,
    induction,
    integers,
    measurable,
    piecewise,
    random_sequences,
    reals,
    sequences,
    uniform,
)

p, q, c, y, z = reals("p q c y z")
t, T = integers("t T")
a, w = sequences("a w")
X, G = random_sequences("X G")
every_t, rounds = (t, 1, oo), (t, 1, T)

root_of_sum = Claim("root_of_sum", given=[p >= 0, q >= 0], show=sqrt(p + q) <= sqrt(p) + sqrt(q))
halving = Claim("halving", given=[t >= 1, a[0] > 0, forall(Eq(a[t], a[t - 1] / 2), every_t)], show=a[t] < a[0])
averaging = Claim("averaging", given=[T >= 1, forall(a[t] <= c, every_t)], show=Sum(a[t], rounds) <= c * T)
walk = [
    Eq(X[1], 0),
    forall(Eq(G[t], piecewise((1, uniform[t] < p), (-1, True))), every_t),
    forall(Eq(X[t + 1], X[t] + G[t]), every_t),
]
coin = Setting([p >= 0, p <= 1])
drift = coin.claim("drift", given=[walk, t >= 1], show=Eq(E(G[t], given=history[t - 1]), 2 * p - 1))

# Each with the claims that its proof is meant to cite.
CLAIMS = {
    Claim(
        "values found by matching", given=[y > 0], show=sqrt(y**3 + z**2) <= sqrt(y**3) + sqrt(z**2), using=root_of_sum
    ): None,
    Claim(
        "an index found by matching", given=halving.given[1:], show=forall(a[t] < a[0], every_t), using=halving
    ): "halving",
    Claim(
        "a sequence found by matching",
        given=[T >= 1, forall(w[t] ** 3 <= c, every_t)],
        show=Sum(w[t] ** 3, rounds) <= c * T,
        using=averaging,
    ): "averaging",
    Claim(
        "a lemma used path by path",
        given=[T >= 1, forall(X[t] <= c, every_t)],
        show=Sum(X[t], rounds) <= c * T,
        using=averaging.at(a=X),
    ): "averaging",
    coin.claim("by induction", given=[walk, t >= 1], show=measurable(X[t], history[t - 1]), by=induction(t)): None,
    Claim("by cases", show=Abs(y) * y >= -(y**2), by=cases(y >= 0)): None,
    Claim("a witness", given=[y > 0], show=exists(all_of(z > 0, Eq(z**2, y)), z), by=choose(sqrt(y))): None,
    Claim("an order of growth", given=[c > 0], show=big_o(c / t + 1 / t**2, t, 1 / t), by=choose(c + 1, 1)): None,
    coin.claim("a process", show=exists(all_of(*walk, forall(drift.show, every_t)), X, G), using=drift): "drift",
}


@pytest.fixture(scope="module")
def results():
    return dict(zip(CLAIMS, check_all(CLAIMS, timeout=30), strict=True))


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_is_certified(results, claim):
    result = results[claim]
    assert (result.verdict, result.trust) == ("proved", "certificate"), str(result)
    assert CLAIMS[claim] is None or CLAIMS[claim] in result.cites


def test_a_lemma_is_not_used_without_its_hypotheses():
    misuse = Claim("misuse", show=Sum(w[t], rounds) <= c * T, given=[T >= 1], using=averaging.at(a=w))
    assert check_all([misuse])[0].verdict == "refuted"


def test_one_process_must_serve_every_outcome():
    """Outcome by outcome there is a constant that equals the draw, but no variable known beforehand does."""
    foresight = exists(all_of(measurable(X[1], history[0]), Eq(X[1], uniform[1])), X)
    assert check_all([Claim("foresight", show=foresight)], timeout=1)[0].verdict != "proved"
