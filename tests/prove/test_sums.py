"""Sums, products and recurrences over a symbolic horizon."""

import re

import pytest
from proving import statement_of, trust

from proofcheck.kernel.normal import normal
from proofcheck.language.notation import parse
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.plausibility import has_samples, plausible
from proofcheck.prove.engine.search import Search, Toolbox
from proofcheck.prove.sums.antidifferences import potentials
from proofcheck.prove.sums.strengthening import strengthened

NONNEGATIVE = "N >= 1; forall(a[j] >= 0, (j, 1, N));"
RISING = "forall(b[j] <= b[j + 1], (j, 1, N - 1));"


def kinds(text):
    """N and k are integers, u, x and g vectors, and whatever has an index is a sequence."""
    sequences = {name: "vector_seq" if name in "xg" else "seq" for name in re.findall(r"(\w+)\[", text)}
    return {"N": "int", "k": "int", "u": "vector"} | sequences


def claim(givens, show):
    return statement_of(givens, show, **kinds(f"{givens} {show}"))


TRUE = {
    "empty ranges": ("N <= 1", "Sum(a[j], (j, 2, N)) + Product(a[j], (j, 3, N)) == 1"),
    "one term": (NONNEGATIVE + "1 <= k <= N", "a[k] <= Sum(a[j], (j, 1, N))"),
    "part of a range": (NONNEGATIVE + "1 <= k <= N", "Sum(a[j], (j, 2, k)) <= Sum(a[j], (j, 1, N))"),
    "shifted index": ("N >= 0", "Sum(a[j + 2] - a[j + 1], (j, 1, N)) == a[N + 2] - a[2]"),
    "term by term": ("", "Sum(2*a[j]*b[j], (j, 1, N)) <= Sum(a[j]**2 + b[j]**2, (j, 1, N))"),
    "odd numbers": ("N >= 0", "Sum(2*j - 1, (j, 1, N)) == N**2"),
    "multiple of either sign": ("N >= 1", "2*c*Sum(j, (j, 1, N))/(N*(N + 1)) - norm(u)**2 <= c"),
    "Young": ("N >= 1", "Sum(norm(g[j] - g[j - 1])**2, (j, 1, N)) <= 4*Sum(norm(g[j])**2, (j, 0, N))"),
    "geometric series": ("N >= 0; 0 <= q < 1", "Sum((j + 1)*q**j, (j, 0, N)) <= 1/(1 - q)**2"),
    "strictly below its limit": ("N >= 1", "Sum(1/3**j, (j, 1, N)) < 1/2"),
    "tail by an integral": ("N >= 1", "Sum(1/j**3, (j, 1, N)) <= 5/4"),
    "running sum": (NONNEGATIVE, "Sum(a[j]/(2 + Sum(a[i], (i, 1, j)))**2, (j, 1, N)) <= 1/2"),
    "horizon in the terms": (
        "N >= 0; m[0] == 0; forall(m[j] == m[j - 1]/3 + a[j], (j, 1, N))",
        "m[N] == Sum((1/3)**(N - j)*a[j], (j, 1, N))",
    ),
    "weighted telescope": (
        "N >= 1; forall(0 <= r[j] <= R, (j, 1, N + 1))",
        "Sum(j*(r[j] - r[j + 1]), (j, 1, N)) <= N*R",
    ),
    "regret": (
        "N >= 1; h > 0; forall(x[j + 1] == x[j] - h*g[j], (j, 1, N))",
        "2*h*Sum(inner(g[j], x[j] - u), (j, 1, N)) <= norm(x[1] - u)**2 + h**2*Sum(norm(g[j])**2, (j, 1, N))",
    ),
    "rectangle": (
        "N >= 1; k >= 1",
        "Sum(Sum(a[i, j], (i, 1, k)), (j, 1, N)) == Sum(Sum(a[i, j], (j, 1, N)), (i, 1, k))",
    ),
    "triangle": (NONNEGATIVE, "Sum(Sum(a[i]/2**(j - i), (i, 1, j)), (j, 1, N)) <= 2*Sum(a[j], (j, 1, N))"),
    "Cauchy-Schwarz": (
        "N >= 1",
        "Sum(a[j]/j, (j, 1, N))**2 <= 2*Sum(a[j]**2, (j, 1, N))",
    ),
    "Chebyshev": ("N >= 1;" + RISING, "(N + 1)*Sum(b[j], (j, 1, N)) <= 2*Sum(j*b[j], (j, 1, N))"),
    "Jensen": ("N >= 1", "N*exp(Sum(a[j], (j, 1, N))/N) <= Sum(exp(a[j]), (j, 1, N))"),
    "means": (NONNEGATIVE, "Product(a[j], (j, 1, N)) <= (Sum(a[j], (j, 1, N))/N)**N"),
    "product of ratios": ("N >= 1", "Product((j + 2)/(j + 1), (j, 1, N)) == (N + 2)/2"),
    "sum of products": ("N >= 1", "Sum(Product(i/(i + 2), (i, 1, j)), (j, 1, N)) <= 1"),
    "reversed": ("N >= 1", "Sum(a[N + 1 - j], (j, 1, N)) == Sum(a[j], (j, 1, N))"),
    "by parts": ("N >= 1; forall(0 <= Sum(a[i], (i, 1, j)) <= c, (j, 0, N))", "Sum(a[j]/j, (j, 1, N)) <= c"),
    "Gronwall": (
        "N >= 1; forall(v[j] <= 1 + Sum(v[i], (i, 1, j - 1)), (j, 1, N))",
        "v[N] <= 2**(N - 1)",
    ),
    "accumulator in a logarithm": (
        "N >= 1; b[0] > 0; forall(b[j] == b[j - 1] + a[j]**2, (j, 1, N))",
        "log(b[N]) == log(b[0] + Sum(a[j]**2, (j, 1, N)))",
    ),
    "product of fractions": ("N >= 1; forall(0 <= a[j] <= 1, (j, 1, N))", "Product(a[j], (j, 1, N))**2 <= 1"),
    "convolution of roots": ("N >= 1", "Sum(1/sqrt(j*(N + 1 - j)), (j, 1, N)) <= 4"),
    "coordinates": ("", "norm(u) <= Sum(abs(coordinate(u, j)), (j, 1, dimension()))"),
    "rate that depends on the horizon": (
        "N >= 1; v[0] == 0; forall(v[j + 1] <= (1 + 1/N)*v[j] + 1, (j, 0, N - 1))",
        "v[N] <= 2*N",
    ),
    "gossip": (
        "N >= 1; forall(w[i, j] >= 0, (i, 1, N), (j, 1, N));"
        "forall(Sum(w[i, j], (j, 1, N)) == 1 and Sum(w[j, i], (j, 1, N)) == 1, (i, 1, N))",
        "Sum(Sum(w[i, j]*a[j], (j, 1, N))**2, (i, 1, N)) <= Sum(a[j]**2, (j, 1, N))",
    ),
    "sign of a recurrence": ("N >= 0; b[0] > 0; forall(b[j] == b[j - 1] + a[j]**2, (j, 1, N))", "1/b[N] <= 1/b[0]"),
    "order of cells": (RISING + "1 <= k <= N", "b[k] <= b[N]"),
    "two steps back": (
        "N >= 0; v[0] <= 1; v[1] <= 1; forall(v[j + 2] <= (v[j] + 2*v[j + 1])/3, (j, 0, N))",
        "v[N] <= 1",
    ),
    "potential from the start": (
        "N >= 1; forall(v[j] >= 0, (j, 0, N)); forall(v[j] + a[j] <= v[j - 1] + c, (j, 1, N))",
        "Sum(a[j], (j, 1, N)) <= v[0] + c*N",
    ),
    "geometric over a root": ("N >= 1; 0 < q < 1", "Sum(q**j/sqrt(j), (j, 1, N)) <= 2*q*sqrt(1/(1 - q))"),
    "alternating": (NONNEGATIVE + "forall(a[j] <= a[j - 1], (j, 2, N))", "Sum((-1)**j*a[j], (j, 1, N)) <= 0"),
    "dying denominator": ("N >= 1; 0 < q < 1", "Sum(1/(1 - q**j), (j, 1, N)) <= N + Sum(q**j, (j, 1, N))/(1 - q)"),
    "power mean": (NONNEGATIVE + "p >= 0", "Sum(a[j], (j, 1, N))**(p + 1)/N**p <= Sum(a[j]**(p + 1), (j, 1, N))"),
    "Hoelder": (
        NONNEGATIVE + "0 < p < 1",
        "Sum(a[j]**p*j**(1 - p), (j, 1, N)) <= Sum(a[j], (j, 1, N))**p*Sum(j, (j, 1, N))**(1 - p)",
    ),
    "positive mixture": (NONNEGATIVE + "Sum(a[j], (j, 1, N)) == 1", "Sum(a[j]*exp(b[j]), (j, 1, N)) > 0"),
    "logarithm of a mixture": (
        NONNEGATIVE + "Sum(a[j], (j, 1, N)) == 1",
        "log(Sum(a[j]*exp(b[j]), (j, 1, N))) <= Sum(a[j]*(exp(b[j]) - 1), (j, 1, N))",
    ),
    "inverse squares": ("N >= 1", "Sum(1/j**2, (j, 2, N)) <= pi**2/6 - 1"),
    "root of a quotient": (
        "N >= 1; forall(abs(a[j]) <= c, (j, 1, N))",
        "Sum(sqrt(a[j]**2/(j + 1)), (j, 1, N)) <= 2*c*sqrt(N + 1)",
    ),
    "window cut off at the start": (
        NONNEGATIVE + "k >= 0",
        "Sum(Sum(a[i], (i, max(1, j - k), j)), (j, 1, N)) <= (k + 1)*Sum(a[j], (j, 1, N))",
    ),
    "fading memory under falling weights": (
        "N >= 1; 0 < r < 1; forall(0 <= a[j] <= 1, (j, 1, N))",
        "Sum(Sum(r**(j - i)*a[i], (i, 1, j))/j, (j, 1, N)) <= (1 + log(N))/(1 - r)",
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_is_certified(name):
    assert trust(claim(*TRUE[name])) == "certificate"


def test_every_guess_is_plausible_without_sample_points():
    context = Context(Search(Toolbox())).assume(parse("c**2 < 0", {}))
    assert not has_samples(context)
    assert plausible(context, parse("c > 1", {}))


def test_power_times_logarithm_is_integrated_by_parts():
    k, term, integral = (normal(parse(text, kinds(""))) for text in ("k", "log(k)/k**2", "-(1 + log(k))/k"))
    assert integral in map(normal, potentials(Context(Search(Toolbox())), term, k, []))


def test_root_of_a_clipped_sum_is_scaled_for_induction():
    def read(text):
        return normal(parse(text, kinds("a[j]")))

    ratios, total = "Sum(a[j]/sqrt(max(1, Sum(a[i], (i, 1, j - 1)))), (j, 1, N))", "Sum(a[j], (j, 1, N))"
    context = Context(Search(Toolbox())).assume(read("N >= 1"), read("forall(0 <= a[j] <= 1, (j, 1, N))"))
    guesses = strengthened(context, read(f"{ratios} <= 3*sqrt(max(1, {total}))"), read("N"), read("1"))
    assert read(f"{ratios} <= 3*{total}/sqrt(max(1, {total}))") in (normal(guess(read("N"))) for guess, _ in guesses)
