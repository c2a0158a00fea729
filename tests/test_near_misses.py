"""A true claim and a false one that differ in one place. The searches and the kernel must tell them apart."""

import re

import pytest
from proving import replayed_trust, statement_of

from proofcheck.kernel.errors import KernelError
from proofcheck.prove import Hints, Prover
from proofcheck.refute import Refuter

DESCENT = "L > 0; convex(f); smooth(f, L); minimizer(f, u);"
NONNEGATIVE = "N >= 1; forall(a[j] >= 0, (j, 1, N));"
LET = {"N": "int", "k": "int", "f": "function", "a": "seq", "p": "vector_seq"} | dict.fromkeys("uvw", "vector")

# Givens and a conclusion, in which {this|that} is `this` for the true claim and `that` for the false one.
PAIRS = {
    "strict at the optimum": ("x**2 + y**2 == 2", "x + y {<=|<} 2"),
    "constant too large": ("", "(x**2 + y**2 + z**2)**2 >= {3|3.000000001}*(x**3*y + y**3*z + z**3*x)"),
    "factor may vanish": ("x {>|>=} 0; x*y >= 0", "y >= 0"),
    "squaring loses a sign": ("y >= 0; x**2 <= y", "-x >= -sqrt(y){|/2}"),
    "not an integer": ("", "(3*{k|x} - 1)*(5*{k|x} - 4) > 0"),
    "by a hair": ("0 <= x <= pi", "x*sin(x) <= {1.8198|1.8197}"),
    "at one point": ("x > 0", "x*log(x) {>=|>} -exp(-1)"),
    "on the other side": ("x {>=|<=} 0", "sin(x) <= x"),
    "between integers": ("{k|x} >= 1", "{k|x}**(1/{k|x}) <= 3**(1/3)"),
    "far away": ("x >= 10**6", "log(x) <= {9|2}*x**(1/9)"),
    "undefined at an end": ("x {>|>=} 0", "x*log(x) >= -1"),
    "weight too small": ("c > 0", "4*inner(u, v) <= c*norm(u)**2 + {4|3}*norm(v)**2/c"),
    "step too long": (DESCENT + "w == v - {2|2.1}*grad(f, v)/L", "norm(w - u) <= norm(v - u)"),
    "coordinate too large": ("1 <= k <= dimension()", "coordinate(u, k)**2 <= norm(u)**2{|/2}"),
    "rate too good": (
        DESCENT + "N >= 1; forall(p[j + 1] == p[j] - grad(f, p[j])/L, (j, 0, N - 1))",
        "f(p[N]) - f(u) <= L*norm(p[0] - u)**2/({2|7}*N)",
    ),
    "window wider than counted": (
        NONNEGATIVE + "k >= 0",
        "Sum(Sum(a[i], (i, max(1, j - k), j)), (j, 1, N)) <= (k + {1|0})*Sum(a[j], (j, 1, N))",
    ),
    "term outside the range": (NONNEGATIVE + "1 <= k <= N + {0|1}", "a[k] <= Sum(a[j], (j, 1, N))"),
    "reversed range": ("N >= {0|-1}", "Sum(1, (j, 1, N)) == N"),
    "only false far out": ("N >= 1", "Sum(1/j**2, (j, 1, N)) <= {pi**2/6|1.644}"),
    "falling weights": (
        "N >= 1; forall(0 <= a[j] <= 1, (j, 1, N + 1))",
        "Sum((a[j] - a[j + 1])/j, (j, 1, N)) <= 1{|/N}",
    ),
}


def twins(name):
    for side in (r"\1", r"\2"):
        yield statement_of(*(re.sub(r"\{(.*?)\|(.*?)\}", side, text) for text in PAIRS[name]), **LET)


@pytest.mark.parametrize("name", PAIRS)
def test_the_proof_of_a_true_claim_does_not_serve_its_false_twin(name):
    true, false = twins(name)
    prover = Prover(true, Hints())
    theorem = prover.search(20)
    assert replayed_trust(true, theorem) == "certificate"
    with pytest.raises(KernelError):
        replayed_trust(false, theorem)
    # The search gets as far as it did for the proof. Should it take the same step, the kernel's refusal raises.
    assert Prover(false, Hints()).search(1.5 * prover.work) is None


@pytest.mark.parametrize("name", PAIRS)
def test_the_false_twin_has_a_counterexample(name):
    _, false = twins(name)
    verdict = "undefined" if name.startswith("undefined") else "refuted"
    assert Refuter(false, simplify=False).search(20).verdict == verdict
