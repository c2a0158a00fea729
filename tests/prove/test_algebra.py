"""Polynomial and radical claims, and the exact solvers behind them."""

import random
from itertools import product

import clarabel
import numpy as np
import pytest
from flint import fmpq, fmpq_mpoly_ctx
from proving import context_of, replayed_trust, statement_of, trust
from scipy import sparse

from proofcheck.kernel.normal import negate, normal
from proofcheck.kernel.rules import assume
from proofcheck.prove.algebra import conic
from proofcheck.prove.algebra.programming import cancelling_weights
from proofcheck.prove.algebra.relevance import essential
from proofcheck.prove.algebra.sampling import has_solution
from proofcheck.prove.algebra.saturation import gather
from proofcheck.prove.algebra.semidefinite import solve, weighted_squares
from proofcheck.prove.algebra.solver import by_solver
from proofcheck.prove.algebra.system import system_of
from proofcheck.prove.engine import budget

POSITIVE = "a > 0; b > 0; c > 0"

# Givens are separated by semicolons, and n and m are integers.
TRUE = {
    "product of bounds": ("0 < x < y; 0 < u < v", "x*u + x**2 < y*v + y**2"),
    "factor that is nonnegative": ("x >= 0; x*w > 0; x*y <= 0", "y <= 0"),
    "tight on an edge": (POSITIVE, "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0"),
    "odd power": ("x < y", "x**5 < y**5"),
    "high degree": ("0 < x < 1; y > 0", "x**60*y**60 < x**60 + y**60"),
    "tight at an irrational point": ("", "(x**2 + y**2 + z**2)**2 >= 3*(x**3*y + y**3*z + z**3*x)"),
    "no sum of squares": ("", "x**4*y**2 + y**4*z**2 + z**4*x**2 >= 3*x**2*y**2*z**2"),
    "on a sphere": ("x**2 + y**2 + z**2 == 2", "x + y + z <= x*y*z + 2"),
    "irrational constant": ("x**2 + y**2 + z**2 == 1", "x*y*z <= sqrt(3)/9"),
    "two equations": ("x + y + z == 5; x**2 + y**2 + z**2 == 9", "1 <= z <= 7/3"),
    "equation from equations": ("a**2 + b**2 == 1; c**2 + d**2 == 1; a*c + b*d == 0", "a*b + c*d == 0"),
    "symmetric fractions": (POSITIVE, "(a*b + b*c + c*a)*(1/(a + b)**2 + 1/(b + c)**2 + 1/(c + a)**2) >= 9/4"),
    "symmetric with constraints": (
        f"{POSITIVE}; a*b >= 1; b*c >= 1; c*a >= 1",
        "(a**2 + 1)*(b**2 + 1)*(c**2 + 1) <= (((a + b + c)/3)**2 + 1)**3",
    ),
    "many double roots": ("abs(x) <= 1", "abs(32*x**6 - 48*x**4 + 18*x**2 - 1) <= 1"),
    "roots on both sides": ("", "sqrt(a**2 + b**2) + sqrt(c**2 + d**2) >= sqrt((a + c)**2 + (b + d)**2)"),
    "cube roots": ("a >= 0; b >= 0", "(a + b)**(1/3) <= a**(1/3) + b**(1/3)"),
    "self-bounding": ("x >= 0; a >= 0; b >= 0; x**3 <= a*x + b", "x <= sqrt(a) + b**(1/3)"),
    "step size": (
        "r > 0; c > 0; d > 0; s == min(1/d, (r/c)**(1/3))",
        "r/s + c*s**2 <= d*r + 2*c**(1/3)*r**(2/3)",
    ),
    "mixed fractional powers": ("a > 0; t >= 1; s == (a/t)**(1/3)", "s**2 <= a**(2/3)/t**(1/4)"),
    "huge bound": ("n >= 10**12", "floor(sqrt(n**2 + n)) == n"),
    "between integers": ("", "(3*n - 1)*(5*n - 4) > 0"),
    "parity": ("4*n == 2*m + 1", "False"),
    "rounded quotient": ("n >= 1; m >= 1", "ceiling(n/m) <= (n + m - 1)/m"),
}

IRRELEVANT = [
    "k > 0",
    "l >= k**2 + 1",
    "k*p <= 5",
    "q == l + p",
    "0 < h < 1",
    "j >= x**2",
    "o == x*h + 1",
    "sqrt(k) <= i",
]


def read(givens, show):
    return statement_of(givens, show, n="int", m="int")


def negated_system(statement):
    return system_of(gather(context_of(statement), [assume(negate(normal(statement.show)))], 1))


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_has_a_certificate(name):
    assert trust(read(*TRUE[name]), 30) == "certificate"


@pytest.mark.parametrize("name", ["product of bounds", "on a sphere", "two equations", "self-bounding"])
def test_irrelevant_givens_and_their_order_do_not_matter(name):
    given, show = TRUE[name]
    lines = [*given.split(";"), *IRRELEVANT]
    random.Random(0).shuffle(lines)
    assert trust(read(";".join(lines), show), 30) == "certificate"


def test_sampling_finds_solutions_only_where_there_are_some():
    assert has_solution(negated_system(read("x > 0; y > 0", "sqrt(x + y) >= sqrt(x) + sqrt(y)/100")), 10)
    assert not has_solution(negated_system(read("x > 0; y > 0", "sqrt(x + y) <= sqrt(x) + sqrt(y)")), 30)
    assert not has_solution(negated_system(read("0 < x < 1; sqrt(1 - x) < 1", "1/(1 - sqrt(1 - x)) <= 2/x")), 30)


def test_essential_constraints_leave_out_the_rest():
    system = negated_system(read("x**2 <= y; y**2 <= 16; x*z <= 7; z**2 + y <= 30", "x <= 3"))
    assert {system.generators[i].value[0] for i in essential(system, 10).used} == {"x", "y"}


def test_solver_steps_are_labelled():
    statement = read("x**2 + y**2 <= 1; z > 0", "x*y <= 1/2")
    theorem = by_solver(context_of(statement), normal(statement.show), 2)
    assert replayed_trust(statement, theorem) == "solver"
    assert normal(statement.given[1]) not in theorem.hypotheses
    wrong = read("x**2 + y**2 <= 1", "x*y < 1/2")
    assert by_solver(context_of(wrong), normal(wrong.show), 2) is None


def test_linear_program_needs_a_strict_column():
    up, down = {"x": fmpq(2)}, {"x": fmpq(-3)}
    weights = cancelling_weights([("lt", up), ("le", down), ("le", {"y": fmpq(1)})])
    assert weights.keys() == {0, 1} and 2 * weights[0] == 3 * weights[1] > 0
    assert cancelling_weights([("le", up), ("le", down)]) is None


def test_only_positive_semidefinite_forms_are_sums_of_squares():
    assert weighted_squares([[fmpq(1)], [fmpq(2), fmpq(4)]]) == [(1, {0: 1, 1: 2})]
    assert weighted_squares([[fmpq(1)], [fmpq(2), fmpq(3)]]) is None
    assert weighted_squares([[fmpq(0)], [fmpq(1), fmpq(5)]]) is None


RING = fmpq_mpoly_ctx.get(("x", 2), "lex")
X, Y = RING.gens()
MOTZKIN = X**4 * Y**2 + X**2 * Y**4 + 1 - 3 * X**2 * Y**2


def as_squares(p):
    half = p.total_degree() // 2
    basis = [X**i * Y**j for i, j in product(range(half + 1), repeat=2) if i + j <= half]
    block = [[(u * v).to_dict() for v in basis[: k + 1]] for k, u in enumerate(basis)]
    solution = solve([block], [], p.to_dict())
    return solution and [(weight, sum(c * basis[k] for k, c in root.items())) for weight, root in solution.squares[0]]


@pytest.mark.parametrize(
    "p",
    [
        X**4 + Y**4 + X * Y + 1,
        (X - Y) ** 2 + (3 * X - 7 * Y + 1) ** 2,
        (X**3 - 2) ** 2 * (1 + Y**2),
        (X - Y) ** 4 + (Y - 1) ** 6,
        MOTZKIN * (1 + X**2 + Y**2),
    ],
    ids=["interior", "one zero", "irrational zeros", "flat zero", "multiplier"],
)
def test_sums_of_squares_are_exact(p):
    squares = as_squares(p)
    assert all(weight > 0 for weight, _ in squares)
    assert sum(weight * root**2 for weight, root in squares) == p


@pytest.mark.parametrize(
    "p", [MOTZKIN, (X - Y) ** 2 + (X - 1) ** 2 - fmpq(1, 10**15)], ids=["motzkin", "just negative"]
)
def test_what_is_no_sum_of_squares_is_refused(p):
    assert as_squares(p) is None


@pytest.mark.parametrize("ratio", [fmpq(1, 10**9), fmpq(1, 10**30)])
def test_a_linear_certificate_may_need_tiny_coefficients(ratio):
    """x[0] > x[1] >= ... >= x[0], with a change of scale on the way and back."""
    factors = {10: ratio, 30: 1 / ratio}
    columns = [("le" if i else "lt", {i: fmpq(1), (i + 1) % 50: -factors.get(i, fmpq(1))}) for i in range(50)]
    weights = cancelling_weights(columns)
    assert len(weights) == 50 and weights[20] == ratio * weights[0] > 0


def test_a_conic_program_is_solved_only_if_it_is_feasible_and_within_the_budget():
    def least(low, high):
        bounds, cones = np.array([[-1.0], [1.0]]), [clarabel.NonnegativeConeT(2)]
        return conic.solve(sparse.csc_matrix((1, 1)), np.ones(1), bounds, np.array([-low, high]), cones)

    assert least(1.0, 2.0).x == pytest.approx([1])
    assert least(2.0, 1.0) is None
    assert budget.within(0.00065, lambda: least(1.0, 2.0)) is None
