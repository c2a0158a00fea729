"""Claims with exp, log, real powers, sin and cos, and limits of explicit sequences."""

import pytest
from flint import fmpq
from proving import statement_of, trust

from proofcheck.kernel.axioms import exp, log
from proofcheck.kernel.normal import normal
from proofcheck.kernel.rules import assume
from proofcheck.kernel.terms import ONE, ZERO, equal, times, variable
from proofcheck.prove.analysis import laws
from proofcheck.prove.analysis.canonical import rewriting
from proofcheck.prove.analysis.fractions import cleared
from proofcheck.prove.analysis.region import Workspace
from proofcheck.prove.analysis.solver import solve
from proofcheck.prove.engine.context import Context
from proofcheck.prove.engine.search import Search
from proofcheck.prove.engine.signs import evident
from proofcheck.prove.strategy.toolbox import TOOLS

LET = {"n": "int", "t": "int", "u": "seq"}
x, y = variable("x"), variable("y")

TRUE = {
    "constants": ("", "exp(pi) > pi**exp(1)"),
    "large power against a small one": ("a > 0; b > 0; 0 < c < d", "(a + b + c)**2 < (a + b + d + 2)**45"),
    "no whole solution": ("n == log(10)", "False"),
    "floor of a constant": ("n == 3**30 - 1", "floor(log(n)/log(3)) == 29"),
    "ceiling at an exact tie": ("n == 49", "ceiling(log(n)/log(7)) == 2"),
    "large powers of sums": ("a > 0; b > 0; 0 < c < d", "(a + b + c)**40 < (a + b + d + 2)**45"),
    "square of a root that leaves a denominator": ("x >= 0; y >= 1", "sqrt(x/y) + sqrt(x) <= sqrt(4*x + log(y))"),
    "angle given as whole turns": ("x == 2*pi*n", "cos(x) == 1"),
    "exponent given as even": ("t >= 0; n == 2*t", "x**n >= 0"),
    "ranges that clash": ("n >= 1; forall(u[t] > 1, (t, 0, n)); forall(u[t] < 0, (t, n, 2*n))", "False"),
    "related floors": ("", "floor(2*x) <= floor(x) + floor(x + 1/2)"),
    "residues": ("", "2*floor((n**2 - n)/2) >= n**2 - n"),
    "odd power of a negative": ("x < 0", "x**(2*n - 1) < 0"),
    "alternating sign": ("", "(-1)**n <= 1"),
    "whole powers of either sign": ("x != 0", "x**(n - t)*x**t == x**n"),
    "whole turns": ("", "cos(x + 2*pi*n) == cos(x)"),
    "multiple angle": ("", "sin(3*x) == 3*sin(x) - 4*sin(x)**3"),
    "exact tie": ("", "log(4) + log(3) == log(12)"),
    "one more factor": ("n >= 0; 0 <= q <= 1; u[n] <= q**n; u[n + 1] <= q*u[n]", "u[n + 1] <= q**(n + 1)"),
    "one more reciprocal": ("n >= 1; u[n] <= 1 + log(n)", "u[n] + 1/(n + 1) <= 1 + log(n + 1)"),
    "one more power": ("n >= 1; 0 < p < 1; u[n] <= n**p/p", "u[n] + (n + 1)**(p - 1) <= (n + 1)**p/p"),
    "box": ("0 <= x <= pi", "x*sin(x) <= 1.82"),
    "approximation error": ("abs(x) <= 1", "abs(sin(x) - x + x**3/6 - x**5/120) <= 1/5040"),
    "disc": ("x**2 + y**2 <= 1", "exp(x) + exp(y) <= 4.1"),
    "system": ("a > 0; b > a; 0 <= x <= 1; 0 <= y <= 1; exp(x) + exp(y) == 3; sin(x) + sin(y) == 1", "False"),
    "touching point": ("x >= 0", "sin(x) <= x - x**3/6 + x**5/120"),
    "touching at both ends": ("0 <= x <= pi/2", "sin(x) >= 2*x/pi"),
    "touching at a known angle": ("0 <= x <= pi/4", "sin(x) <= cos(x)"),
    "irrational minimum": ("x > 0", "x*log(x) >= -exp(-1)"),
    "touching at infinity": ("x > 0", "log(1 + 1/x) > 1/(x + 1/2)"),
    "damped wave": ("x >= 0", "sin(x)*exp(-x) <= 0.33"),
    "periodic": ("", "cos(sin(x)) > sin(cos(x))"),
    "symbolic exponent": ("n >= 3", "(1 - 1/n)**n >= 8/27"),
    "integers only": ("n >= 1", "n**(1/n) <= 3**(1/3)"),
    "parameter": ("0 < b < 1; 0 <= x <= 1", "b**x <= 1 - (1 - b)*x"),
    "zero base": ("x >= 0; y >= 0; p >= 1", "x**p + y**p <= (x + y)**p"),
    "conjugate": ("y > 0", "x*y <= exp(x) + y*log(y) - y"),
    "product as a variable": ("x <= b; b > 0; 0 <= s <= 1/b", "exp(s*x) <= 1 + s*x + s**2*x**2"),
    "implicit bound": ("x >= 0; x <= 5 + 2*log(1 + x)", "x <= 10"),
    "defined by an equation": ("0 < d < 1; n >= 1; r == sqrt(log(2/d)/(2*n))", "2*exp(-2*n*r**2) <= d"),
    "floor": ("x > 0; n == floor(log(x)/log(2))", "2**n <= x"),
    "pieces": ("", "log(exp(x) + exp(y)) <= max(x, y) + log(2)"),
    "geometric decay": ("0 <= q < 1", "tends_to(q**t, t, 0)"),
    "polynomial over exponential": ("r > 1", "tends_to(t**3/r**t, t, 0)"),
    "logarithm over root": ("", "tends_to(log(t)/sqrt(t), t, 0)"),
    "rational limit": ("", "tends_to((2*t + a)/(t + 3), t, 2)"),
    "squeezed": ("0 < q < 1; forall(abs(u[n + t]) <= d*q**t, (t, 0, oo))", "tends_to(u[t], t, 0)"),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claims_are_certified(name):
    assert trust(statement_of(*TRUE[name], **LET)) == "certificate"


def test_a_squeezed_limit_does_not_wait_for_the_theory_of_limits():
    falling = "u[0] == 1; forall(u[t] == a[t]*u[t - 1]/2, (t, 1, oo)); forall(0 < a[t] <= 1/2, (t, 1, oo))"
    givens = f"{falling}; forall(0 <= u[t] <= 1/(t + 1), (t, 0, oo))"
    assert trust(statement_of(givens, "tends_to(u[t], t, 0)", a="seq", **LET), seconds=0.3) == "certificate"


def test_calculus_proves_a_disjunction_whose_parts_each_fail_somewhere():
    goal = normal((exp(x) > 3) | (log(x) < fmpq(1, 2)))
    theorem = Workspace(Context(Search(TOOLS)), solve).prove([assume(x > 0)], goal)
    assert (theorem.conclusion, theorem.hypotheses) == (goal, {normal(x > 0)})


def test_a_law_needs_its_premises():
    unknown = Context(Search(TOOLS))
    assert laws.log_tangent(unknown, x, ONE) is None
    assert laws.log_tangent(unknown.assume(x > 0), x, ONE).conclusion is normal(log(x) <= x - 1)


def test_a_law_survives_values_that_simplify_it():
    theorem = laws.power_product(Context(Search(TOOLS)).assume(x > 0), ONE, x, y)
    assert theorem.conclusion is normal(equal(x, x))


def test_signs_of_powers_that_the_normal_form_keeps_as_atoms():
    base = 1 + x + x**2 + x**3 + x**4
    context = Context(Search(TOOLS)).assume(base > 0)
    for goal in map(normal, (times(*[base] * 9) > 0, times(*[base - 2] * 18) >= 0)):
        assert evident(context, goal).conclusion is goal
    goal = normal(~equal(times(*[base - 2] * 5), 0))
    assert evident(context.assume(~equal(base, 2)), goal).conclusion is goal


def test_an_inverse_is_not_cleared_with_a_power_that_stays_an_atom():
    base = 1 + x + y + variable("z")
    context = Context(Search(TOOLS)).assume(base > 1)
    assert cleared(context, 1 - (1 / base) ** 3).denominators == {normal(base): 3}
    assert not cleared(context, 1 - (1 / base) ** 14).denominators


def test_rewriting_respects_signs():
    term, unknown = log(x * y) - log(x) - log(y), Context(Search(TOOLS))
    assert rewriting(unknown.assume(x > 0, y > 0), term)[0] is ZERO
    assert rewriting(unknown.assume(x * y > 0), term)[0] is normal(term)
    assert rewriting(unknown, exp(x + y) - exp(x) * exp(y))[0] is ZERO
