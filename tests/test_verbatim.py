"""A claim typed in sympy means what its text means in a claim file. It is run from a string, as in a notebook."""

import copy
import pickle
import random
import subprocess
import sys
from itertools import product

import pytest
import sympy

import proofcheck as pc
from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.normal import normal
from proofcheck.refute.witness import read_witness

SYMPY = vars(sympy) | {"min": sympy.Min, "max": sympy.Max, "__name__": "notebook"}
LET = {"n": "int", "t": "int"}
OURS = {"x": pc.real("x"), "y": pc.real("y"), "n": pc.integer("n"), "t": pc.integer("t")}


def own_symbols(**about_x):
    return {
        "pc": pc,
        "x": sympy.Symbol("x", **about_x),
        "y": sympy.Symbol("y", real=True),
        **{name: sympy.Symbol(name, integer=True) for name in "nt"},
    }


# Each way to declare the names, with the values that it leaves to x.
WAYS = {
    "ours": (OURS | {"pc": pc}, ["-2", "0", "1/4", "1"]),
    "sympy's": (own_symbols(), ["-2", "0", "1/4", "1"]),
    "sympy's, positive": (own_symbols(positive=True), ["1/4", "1"]),
    "sympy's, nonpositive": (own_symbols(nonpositive=True), ["-2", "0"]),
}


def typed(source, names):
    return pc.Claim("c", show=eval(source, SYMPY | names)).problem.statement


def outcomes(statement, values_of_x):
    for x, (y, n) in product(values_of_x, [("0", "-3"), ("-1", "0"), ("1", "2")]):
        checked = check_point(statement, read_witness(statement, {"x": x, "y": y, "n": n}))
        yield checked.failure.verdict if checked.failure else "no failure"


def assert_same_meaning(source, text, way):
    names, values = WAYS[way]
    expected = list(outcomes(pc.read_claim("c", let=LET, show=text).statement, values))
    assert list(outcomes(typed(source, names), values)) == expected, source
    return expected


REWRITTEN = [
    "x/x >= 1",
    "x**2/x <= x",
    "x*y/y <= x",
    "1/x - 1/x <= 0",
    "1/(1/y) <= y",
    "0/y <= 0",
    "1/(y/0) <= 0",
    "2*(y/y) + x >= 2 + x",
    "sqrt(y)**2 <= abs(y)",
    "sqrt(y)*sqrt(y) <= abs(y)",
    "sqrt(y)/sqrt(y) >= 1",
    "(y**0.5)**2 <= y",
    "y**x*y**(-x) >= 1",
    "sqrt(-2)*sqrt(-2) < x**2",
    "exp(log(y)) <= y",
    "exp(2*log(y)) >= 0",
    "0*log(y) <= 0",
    "log(y) - log(y) <= 0",
    "log(y)**0 >= 1",
    "1**log(y) >= 1",
    "abs(sqrt(y)) >= 0",
    "abs(exp(1/y)) > 0",
    "max(1/y, 1/y + 1) >= 1/y",
    "max(sqrt(y)**2, -1) >= -1",
    "min(y**2, -1/y**2) < 0",
    "floor(n + 0/y) >= n",
    "cos(0*log(y)) >= 1",
    "y + 1e-17*y <= y",
    "1e17*y + y <= 1e17*y",
    "0.1*y + 0.2*y < 0.3*y",
    "y + exp(1e-17) <= y + 1",
    "y/0.3 < 10*y/3",
    "floor(log(2**41 - 1)/log(2)) + y >= 41 + y",
    "Sum(1, (t, 1, -3)) < 0",
    "Sum(y**2 + 1, (t, 1, n)) < 0",
    "Product(2, (t, 1, -3)) < 1",
    "Sum(t/t, (t, 0, n)) >= 0",
    "Sum(1/t, (t, 0, n)) - Sum(1/t, (t, 0, n)) >= 0",
    "floor(Sum(1, (t, 1, -3))) < 0",
    "0 > ceiling(Sum(1, (t, 1, -3)))",
    "abs(Sum(1, (t, 1, -3))) > 0",
    "factorial(n) - factorial(n) <= y**2",
    "Piecewise((y/y, y >= 0), (1, True)) >= 1",
    "Piecewise((1, 1/y > 0), (1, True)) >= 1",
]
SPELT_DIFFERENTLY = {
    "Eq(y/y, 1)": "y/y == 1",
    "Eq(1/y, 1/y)": "1/y == 1/y",
    "Ne(1/y, 0)": "1/y != 0",
    "Rel(1/y, 1/y, '<=')": "1/y <= 1/y",
    "(1/y > 0) | (1/y <= 0)": "1/y > 0 or 1/y <= 0",
    "Or(log(y) > 0, y <= 1)": "log(y) > 0 or y <= 1",
    "~((1/y > 0) & (1/y <= 0))": "not (1/y > 0 and 1/y <= 0)",
    "Nand(1/y > 0, 1/y <= 0)": "not (1/y > 0 and 1/y <= 0)",
    "(1/y > 0) >> (1/y > 0)": "implies(1/y > 0, 1/y > 0)",
    "Equivalent(1/y > 0, 1/y > 0)": "implies(1/y > 0, 1/y > 0)",
    "Mul(y, Pow(y, -1)) >= 1": "y/y >= 1",
    "sum([1/y, -1/y]) >= 0": "1/y - 1/y >= 0",
    "root(y, 3)**3 <= y": "(y**(1/3))**3 <= y",
    "log(y, y) >= 1": "log(y)/log(y) >= 1",
    "y % y <= 0": "y - y*floor(y/y) <= 0",
    "S(0) // y >= 0": "floor(0/y) >= 0",
    "y // y >= 1": "floor(y/y) >= 1",
    "Rational(1, 2)*(y/y) > 0": "(y/y)/2 > 0",
    "(x/y >= 1).subs(x, y)": "y/y >= 1",
    "(x/y >= 0).subs({x: 0, y: 0})": "0/0 >= 0",
    "(x/y >= y/x).subs({x: y, y: y}, simultaneous=True)": "y/y >= y/y",
    "(x*log(y) <= 0).subs(x, 0)": "0*log(y) <= 0",
    "(x**2 <= y).subs(x, sqrt(y))": "sqrt(y)**2 <= y",
    "(Sum(1, (t, 1, n)) < 0).subs(n, -3)": "Sum(1, (t, 1, -3)) < 0",
    "(x/y >= 1).xreplace({x: y})": "y/y >= 1",
    "(x/y >= 1).replace(x, y)": "y/y >= 1",
    "Lambda(x, x/y)(y) >= 1": "y/y >= 1",
}


@pytest.mark.parametrize("way", ["ours", "sympy's"])
@pytest.mark.parametrize("source", [*REWRITTEN, *SPELT_DIFFERENTLY])
def test_what_sympy_would_rewrite_fails_where_its_text_does(source, way):
    assert set(assert_same_meaning(source, SPELT_DIFFERENTLY.get(source, source), way)) != {"no failure"}


def random_formula(rng, depth, leaves=("x", "y", "n")):
    """Parts repeat, so that there is something to cancel. Python itself would compute with two numbers."""
    if depth == 0:
        return rng.choice(leaves)
    a = random_formula(rng, depth - 1, leaves)
    b = rng.choice([a, a, random_formula(rng, rng.randrange(depth), leaves), rng.choice(["0", "1", "-1", "2", "0.5"])])
    a, b = rng.sample([a, b], 2)
    unary = [
        "sqrt({})",
        "log({})",
        "abs({})",
        "floor({})",
        "ceiling({})",
        "(-{})",
        "{}**2",
        "{}**-1",
        "exp(log({}))",
        "sqrt({})**2",
    ]
    binary = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "max({}, {})", "min({}, {})", "(({})**({}))"]
    if rng.random() < 0.1 and "t" not in leaves:
        return (
            f"Sum({random_formula(rng, depth - 1, (*leaves, 't'))}, (t, {rng.choice('01')}, {rng.choice(['n', '-2'])}))"
        )
    if rng.random() < 0.4:
        return rng.choice(unary).format(f"({random_formula(rng, depth - 1, leaves)})")
    return rng.choice(binary).format(a, b)


@pytest.mark.parametrize("way", WAYS)
def test_random_formulas_fail_where_their_text_does(way, count=60):
    rng, seen = random.Random(way), set()
    for _ in range(count):
        source = f"{random_formula(rng, rng.choice([1, 2, 2, 3]))} {rng.choice(['<=', '>'])} {random_formula(rng, 1)}"
        try:
            seen.update(assert_same_meaning(source, source, way))
        except pc.InputError as error:  # sympy's own symbols can cancel down to 0/0 or 0 <= 0
            assert way != "ours" and ("already decided" in str(error) or "not a real number" in str(error))
    assert seen == {"no failure", "refuted", "undefined"}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("0*Integral(y, (y, 0, oo)) <= x", "0*Integral(y, (y, 0, oo)) <= x"),
        ("0*Derivative(Abs(y), y) <= x", "0*Derivative(abs(y), y) <= x"),
        ("Derivative(y*x/n, y).subs(n, x) > 0", "Derivative(y*x/x, y) > 0"),
        ("Integral(x*y, (y, 0, y)).subs(y, x) > 0", "Integral(x*y, (y, 0, x)) > 0"),
        ("pc.infimum(p := Symbol('p', positive=True), p) < x", "Inf(p, (p, real), p > 0) < x"),
    ],
)
def test_calculus_keeps_its_domains_and_its_bound_names(source, text):
    assert normal(typed(source, own_symbols()).goal) is normal(pc.read_claim("c", show=text).statement.goal)


def test_vectors_and_means_do_not_cancel():
    g, X = pc.vector("g"), pc.random_variable("X")
    assert pc.check(pc.Claim("c", show=pc.norm(g) ** 2 / pc.norm(g) <= pc.norm(g))).verdict == "undefined"
    text = pc.read_claim("c", let={"X": "random"}, show="E(X) - E(X) <= 0").statement
    assert normal(pc.Claim("c", show=pc.E(X) - pc.E(X) <= 0).problem.statement.goal) is normal(text.goal)
    with pytest.raises(pc.InputError, match="does not apply"):
        pc.Claim("c", show=g / g >= 1)


def test_our_symbols_are_kept_in_a_module_that_does_not_import_proofcheck():
    assert typed("0*log(y) + y/y <= 1", OURS) == typed("0*log(y) + y/y <= 1", OURS | {"pc": pc})
    assert "y/y" in str(typed("0*log(y) + y/y <= 1", OURS).show)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("(x == 0) | (1/x > 0)", "write Eq"),
        ("And(x > 0, x != 1)", "write Eq"),
        ("Implies(x == 1, x > 2)", "write Eq"),
        ("Piecewise((1, x == 0), (x, True)) > 0", "write Eq"),
        ("Sum(x*t, (t, 1, 3)).subs(x, t) > 0", "capture"),
        ("Sum(x*t, (t, 1, 3)).subs({x: t, y: x}, simultaneous=True) > 0", "capture"),
        ("pc.forall(x > t, (t, 1, 3)).subs({x: t, y: x}, simultaneous=True)", "capture"),
        ("Integral(x*y, (y, 0, 1)).subs(x, y) > 0", "capture"),
        ("pc.tends_to(cos(pi*(k := Symbol('k', even=True))), k, 1)", "range of `k`"),
        ("pc.summable(1/Max(k := Symbol('k', integer=True, positive=True), 1), (k, 0, oo))", "range of `k`"),
        ("pc.iterate(-1, Abs(p := Symbol('p', positive=True)), (t, p), 1) < 0", "state `p`"),
        ("(x*y*n/n).subs(x*y, 1) > 0", "rewrite"),
        ("simplify(x/x >= 1)", "already decided"),
        ("(Sum(1, (t, 1, -3)) < 0).doit()", "already decided"),
        ("sin(asin(x)) <= 1", "not in the vocabulary"),
        ("Sum(x, (Symbol('x'), 1, 3)) > 0", "two symbols with one name"),
        ("Sum(Max(k := Symbol('k', integer=True, positive=True), 1), (k, 0, 0)) < 1", "range of `k`"),
        ("Sum((-1)**(k := Symbol('k', even=True)), (k, 0, 1)) > 1", "range of `k`"),
    ],
)
def test_what_cannot_be_kept_is_refused(source, cause):
    with pytest.raises(pc.InputError, match=cause):
        typed(source, OURS | {"pc": pc})


@pytest.mark.parametrize("way", ["ours", "sympy's"])
@pytest.mark.parametrize("source", ["0 <= 1/y**2 < x", "Sum(1, (t, 1, -3)) < 0 <= y**2"])
def test_a_chain_does_not_lose_its_first_half(source, way):
    with pytest.raises(TypeError, match="truth value"):
        typed(source, WAYS[way][0])


def test_an_index_may_declare_what_its_range_ensures():
    k, m = sympy.symbols("k m", integer=True, positive=True)
    assert str(pc.Claim("c", show=sympy.Sum(1 / k, (k, 1, m)) > 0).problem.statement.show) == "Sum(1/k, (k, 1, m)) > 0"


def test_sympy_still_computes_with_our_symbols():
    x, y = pc.reals("x y")
    assert sympy.simplify(x / x) == 1
    assert sympy.expand((x + y) ** 2 - x * x - y * y) == sympy.expand(2 * x * y)
    assert sympy.diff(x * x * sympy.log(x), x).subs(x, 1) == 1
    assert sympy.solve(2 * x - x - 3, x) == [3]
    assert sympy.lambdify([x, y], sympy.Piecewise((x / y, (y > 0) & (x > 0)), (0, True)), "math")(1, 2) == 0.5
    assert (sympy.Piecewise((1 / x, x > 0), (7, True)).subs("x", 0), (x * y * 3).subs(x * y, 2)) == (7, 6)
    assert pickle.loads(pickle.dumps(x / x)) == copy.deepcopy(x / x) == x / x
    assert sympy.latex(sympy.sqrt(x) / y) == r"\frac{\sqrt{x}}{y}"


def test_sympy_evaluates_its_own_symbols_wherever_that_is_harmless():
    z, p = sympy.Symbol("z"), sympy.Symbol("p", positive=True)
    assert (z + z - 2 * z, p / p, sympy.sqrt(p) ** 2, sympy.log(1), str(0.5 * z * 3)) == (0, 1, p, 0, "1.5*z")
    assert p > 0 and sympy.sqrt(2) < 2 and not p < 0
    assert eval("z/z + sqrt(z)**2", SYMPY | {"z": z}) == z + 1  # in a module that does not import proofcheck


@pytest.mark.parametrize("imports", ["proofcheck as pc, sympy", "sympy, proofcheck as pc"])
def test_a_statement_may_be_typed_before_any_name_of_ours_is_used(imports):
    script = f"import {imports}; z = sympy.Symbol('z'); show = z/z >= 1; print(pc.Claim('c', show=show))"
    assert "z/z >= 1" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
