"""A function for each index, as in online learning and finite sums."""

from proving import trust
from sympy import Eq, Sum, oo

import proofcheck as pc
from proofcheck import convex, forall, grad, inner, norm, smooth, strongly_convex
from proofcheck.kernel.confirm import check_point
from proofcheck.refute import Refuter
from proofcheck.refute.witness import read_witness

f, x, (u, v) = pc.function_sequence("f"), pc.vector_sequence("x"), pc.vectors("u v")
(t, T), eta = pc.integers("t T"), pc.real("eta")


def statement(given, show):
    return pc.Claim("claim", given=given, show=show).problem.statement


def regret_bound(last_convex):
    steps = forall(Eq(x[t + 1], x[t] - eta * grad(f[t], x[t])), (t, 1, T))
    bound = norm(x[1] - u) ** 2 / (2 * eta) + eta / 2 * Sum(norm(grad(f[t], x[t])) ** 2, (t, 1, T))
    given = [T >= 1, eta > 0, forall(convex(f[t]), (t, 1, last_convex)), steps]
    return statement(given, Sum(f[t](x[t]) - f[t](u), (t, 1, T)) <= bound)


def test_the_regret_of_online_gradient_descent_is_proved():
    assert trust(regret_bound(T)) == "certificate"


def test_a_class_holds_only_in_its_range_and_the_counterexample_reads_back():
    false = regret_bound(T - 1)
    found = Refuter(false).search(20)
    assert found.verdict == "refuted"
    assert check_point(false, read_witness(false, found.counterexample)).failure == found


def test_each_cell_is_checked_against_its_own_class():
    below_tangent = f[2](u) >= f[2](v) + inner(grad(f[2], v), u - v)
    witness = {"u": ["1"], "v": ["0"], "f": {"1": "x**2", "2": "-x**2"}}
    for last, is_refuted in ((1, True), (2, False)):
        claim = statement([forall(convex(f[t]), (t, 1, last))], below_tangent)
        assert bool(check_point(claim, read_witness(claim, witness)).failure) == is_refuted


def test_classes_that_clash_only_far_out_are_not_taken_to_be_met():
    given = [forall(smooth(f[t], 1), (t, 1, oo)), forall(strongly_convex(f[t + 50], 2), (t, 1, oo))]
    claim = statement(given, eta > 0)
    assert not check_point(claim, read_witness(claim, {"eta": "0"})).meets_givens
