"""How many points that meet the givens the search evaluates, against a property test written by hand."""

import time
from collections.abc import Callable, Iterator
from importlib import import_module

from hypothesis import assume, given
from hypothesis import strategies as st
from mpmath import mp

from proofcheck import read_claim
from proofcheck.language.problem import Problem
from proofcheck.refute import Refuter
from proofcheck.refute.cross_check import run_property_test

from .bench import Bench, MeasurementError
from .figures import Figure, speed_ratio

_EXAMPLES, _SECONDS, _DIGITS = 2000, 2.0, 50
_NONNEGATIVE, _POSITIVE = st.floats(0, 1e6).map(mp.mpf), st.floats(1e-6, 1e6).map(mp.mpf)
_ROOM = 1 + 1e-12  # for rounding, where the sides are equal

Count = Callable[[], None]  # called for each point that meets the givens

SELF_BOUNDING = read_claim(
    "the self-bounding lemma",
    let={"T": "int"},
    given=["S >= 0", "Gamma > 0", "Q >= 0", "C >= 0", "b0 > 0", "T >= 1", "S <= Gamma*sqrt(b0**2 + Q*S + C*T)"],
    show="S <= Gamma**2*Q + Gamma*b0 + Gamma*sqrt(C*T)",
)
ADAGRAD_SUM = read_claim(
    "the AdaGrad sum",
    let={"T": "int", "a": "seq"},
    given=["T >= 1", "b0 > 0", "forall(a[t] >= 0, (t, 1, T))"],
    show="Sum(a[t]/sqrt(b0**2 + Sum(a[s], (s, 1, t))), (t, 1, T)) <= 2*sqrt(b0**2 + Sum(a[t], (t, 1, T)))",
)


def _self_bounding_test(count: Count) -> Callable[[], None]:
    @given(_NONNEGATIVE, _POSITIVE, _NONNEGATIVE, _NONNEGATIVE, _POSITIVE, st.integers(1, 10**6))
    def test(S: float, Gamma: float, Q: float, C: float, b0: float, T: int) -> None:
        assume(S <= Gamma * mp.sqrt(b0**2 + Q * S + C * T))
        count()
        assert S <= (Gamma**2 * Q + Gamma * b0 + Gamma * mp.sqrt(C * T)) * _ROOM

    return test


def _adagrad_sum_test(count: Count) -> Callable[[], None]:
    @given(_POSITIVE, st.lists(_NONNEGATIVE, min_size=1))
    def test(b0: float, a: list[float]) -> None:
        count()
        accumulated, total = b0**2, 0
        for square in a:
            accumulated += square
            total += square / mp.sqrt(accumulated)
        assert total <= 2 * mp.sqrt(accumulated) * _ROOM

    return test


def _rate_of_test(test: Callable[[Count], Callable[[], None]], examples: int) -> float:
    met: list[None] = []
    started = time.process_time()
    with mp.workdps(_DIGITS):
        run_property_test(test(lambda: met.append(None)), examples)
    return len(met) / (time.process_time() - started)


def _rate_of_search(claim: Problem, seconds: float, seed: int) -> float:
    started, refuter = time.process_time(), Refuter(claim.statement, seed=seed)
    if refuter.search(seconds):
        raise MeasurementError(f"{claim.name} is true, and was refuted")
    return refuter.samples / (time.process_time() - started)


def counterexamples(bench: Bench) -> Iterator[Figure]:
    """Points a second, against a plain Hypothesis and mpmath test."""
    for library in ("scipy.optimize", "z3"):  # which the search would load while it is timed
        import_module(library)
    for claim, test, least in ((SELF_BOUNDING, _self_bounding_test, 1000), (ADAGRAD_SUM, _adagrad_sum_test, 100)):
        ours = _rate_of_search(claim, _SECONDS * bench.scale, bench.seed)
        _rate_of_test(test, bench.scaled(_EXAMPLES // 20))  # Hypothesis reads the loaded modules on first use
        theirs = _rate_of_test(test, bench.scaled(_EXAMPLES))
        yield speed_ratio(f"points tried on {claim.name}, against Hypothesis", ours, theirs, least)
