"""Forms that are easily taken for another claim. Each is read as a mathematician would, or refused with its fix."""

import pytest

from proofcheck import InputError, read_claim
from proofcheck.kernel.normal import normal

LET = {"N": "int", "r": "seq", "W": "random", "p, q": "vector", "y": "real"}


def statement(show, *given):
    found = read_claim("any", let=LET, given=list(given), show=show).statement
    return [*map(normal, (found.show, *found.given))]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ([r"$r_j > 0, \quad j = N, \dots, 1$"], ["forall(r[j] > 0, (j, 1, N))"]),
        ([r"$\forall j \le 0: r_j = 1$"], ["forall(implies(j <= 0, r[j] == 1), (j, int))"]),
        ([r"$\mathbf{c} \ge 0$", r"$c \ge 1$", r"$\mathcal{c} \ge 2$"], ["cbf >= 0", "c >= 1", "ccal >= 2"]),
        ([r"$\forall n \in (0, 1): n^2 < n$"], ["forall(implies(0 < n < 1, n**2 < n), (n, real))"]),
        ([r"$\forall y \ge 0: y^3 \ge y$"], ["forall(implies(y >= 0, y**3 >= y), (y, real))"]),
        ([r"$\exists K \in \mathbb{R}: W^2 \le K$"], ["exists(almost_surely(W**2 <= K), (K, real))"]),
        ([r"\begin{align} W &< 3 && \text{(by Markov's inequality)} \end{align}"], ["W < 3"]),
    ],
)
def test_read_as_meant(written, meant):
    assert statement(*written) == statement(*meant)


@pytest.mark.parametrize(
    ("written", "fix"),
    [
        (r"\begin{align} W &< 3 \quad \text{(with prob. at least $1/2$)} \end{align}", "condition"),
        (r"\begin{align} W &< 3 && \text{on $B$} \end{align}", "condition|not read"),
        (r"\begin{align} W &< 3 \tag{w.h.p.} \end{align}", "condition"),
        (r"$W \overset{\text{w.h.p.}}{<} 3$", "what this relation means|condition"),
        (r"$\psi(2y) = 2\psi(y)$", "a function or a factor"),
        (r"$T(p - q) = T(p) - T(q)$", "could be a matrix|a function or a factor"),
        (r"$\langle Hp, q \rangle = \langle p, Hq \rangle$", "could be a matrix"),
        (r"$\forall n > 0: n \ge 1$", "integer or not"),
        ("forall(y >= 0, (y, 1, N))", "declared real"),
        ("exists(2*y == 1, (y, 0, 1))", "declared real"),
        (r"$W < 0 \Rightarrow \mathbb{E}[W] < 0$", "a.s."),
    ],
)
def test_refused_with_the_fix(written, fix):
    with pytest.raises(InputError, match=fix):
        statement(written)
