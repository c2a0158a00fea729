"""A sequence exists when each index has a witness."""

import pytest
from proving import statement_of, trust
from sympy import oo

from proofcheck import Claim, exists, forall, integer_sequence, integers, sequence, tends_to

m, n = integers("m n")
pick, u = integer_sequence("pick"), sequence("u")
every_n = (n, 1, oo)


def statement(given, cell):
    return Claim("chosen", given=given, show=exists(forall(cell, every_n), pick)).problem.statement


def test_a_witness_for_each_index_makes_a_sequence():
    each = forall(exists(u[m] >= n, m), every_n)
    assert trust(statement([each], u[pick[n]] >= n)) == "certificate"


@pytest.mark.parametrize(
    ("given", "cell"),
    [
        ([forall(exists(u[m] >= n, m), (n, 2, oo))], u[pick[n]] <= n),
        ([tends_to(u[n], n, 0)], (pick[n + 1] < pick[n]) & (pick[n] > 0)),
    ],
    ids=["no witness", "cells that depend on each other"],
)
def test_no_sequence_otherwise(given, cell):
    assert trust(statement(given, cell), seconds=0.3) is None


def test_a_sequence_of_vectors_is_built_from_its_recurrence():
    show = "exists(x[0] == u and forall(x[t + 1] == x[t] - h*grad(f, x[t]), (t, 0, oo)), (x, vector_seq))"
    assert trust(statement_of("", show, u="vector", f="function")) == "certificate"
