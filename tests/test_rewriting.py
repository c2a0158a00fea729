"""The `notation` of a claim file."""

import pytest

from proofcheck import InputError, read_claim
from proofcheck.kernel.normal import normal

LET = {"t, T": "int", "a, ahat": "seq", "x, g": "random_vector_seq", "F": "filtration", "u": "vector"}

# A form | what it stands for | a statement | its meaning.
READINGS = r"""
W(y) | w | W\left( y \right)^2 > 1/W(y) | w**2 > 1/w
\nabla f(x_#1; \xi_#1) | g_#1 | \|\nabla f(x_{t+1}; \xi_{t + 1})\| > 0 | norm(g[t+1]) > 0
\mathbb{E}_#1 | \mathbb{E}_{\mathcal{F}_{#1 - 1}} | \mathbb E_{t+1} \|g_T\|^2 > 0 | E(norm(g[T])**2, given=F[t]) > 0
D(#1 \| #2) | (#1 - #2)^2 | D(p + (q - 1) \middle\| D(p \| 1)) > 0 | (p + q - 1 - (p - 1)**2)**2 > 0
\mathcal{L} | M | {\mathcal L} \le 2L | M <= 2*L
a_t | c | a_{t} > \hat{a}_t + a_{t+1} | c > ahat[t] + a[t+1]
r | y | r > 0 \text{ or } r \le 0 | y > 0 or y <= 0
\|u\|_* | c | 2 \|u\|_{*} > \|u\| | 2*c > norm(u)
\lesssim | \le | p \lesssim q | p <= q
"""

REFUSALS = r"""
W(y) | p + q | 2 W(y) > 0 | braces are invisible
W(y) | pq | W(y)^2 > 0 | how much this script covers
W(z) | w | W > 0 | occurs in no statement
W#1 | #1 | W y > 0 | how far an argument
W(#1) | #2 | W(y) > 0 | does not occur on the left
W{ | w | W > 0 | braces match
W(#1) | #1#1#1#1#1#1#1#1 | W(W(W(W(W(W(W(y))))))) > 0 | more than 100000
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("form", "replacement", "latex", "plain"), rows(READINGS))
def test_readings(form, replacement, latex, plain):
    found = read_claim("found", let=LET, notation={form: replacement}, show=f"${latex}$")
    assert normal(found.statement.show) is normal(read_claim("plain", let=LET, show=plain).statement.show)


@pytest.mark.parametrize(("form", "replacement", "latex", "cause"), rows(REFUSALS))
def test_refusals(form, replacement, latex, cause):
    with pytest.raises(InputError, match=cause):
        read_claim("refused", let=LET, notation={form: replacement}, show=f"${latex}$")
