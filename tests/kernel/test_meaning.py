"""Claims that are easy to misread: what a proof may assume of them, and how they are shown."""

from random import Random

import pytest
from proving import statement_of, trust
from sympy import Symbol, log

import proofcheck as pc
from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.normal import expand, normal
from proofcheck.kernel.printing import text
from proofcheck.kernel.sorts import OUTCOME
from proofcheck.kernel.statement import Statement, defined, finiteness, surely
from proofcheck.kernel.terms import TRUE, ZERO, equal, function, make, subterms, variable
from proofcheck.language.errors import InputError
from proofcheck.language.notation import Reader, parse
from proofcheck.language.translate import Translator
from proofcheck.refute.witness import read_witness

from .finite_model import Model

LET = {"a": "seq", "u": "vector", "v": "vector", "f": "function", "Y": "random"}


def read(formula):
    return normal(parse(formula, LET))


def failure(givens, show, **witness):
    statement = statement_of(givens, show, **LET)
    return check_point(statement, read_witness(statement, witness)).failure


@pytest.mark.parametrize(
    ("formula", "domain"),
    [
        ("not eventually(log(a[t]) > 1, t)", "eventually(a[t] > 0, t)"),
        ("implies(eventually(a[t] <= 1/t, t), x > 0)", "eventually(t != 0, t)"),
        (
            "x > 0 or exists(1/c == x, (c, real))",
            "x > 0 or exists(c != 0 and 1/c == x, (c, real)) or forall(c != 0, (c, real))",
        ),
        ("exists(log(a[t]) > 0, (t, 1, 20))", "forall(a[t] > 0, (t, 1, 20))"),
    ],
)
def test_an_exists_over_a_kind_is_not_defined_everywhere(formula, domain):
    assert normal(defined(parse(formula, LET))) is read(domain)


# In these patterns # stands for a number and ? for a statement.
NUMBERS = "# + #; #*#; #/#; #**#; sqrt(#); log(#); -#; floor(#); E(X*#); P(X > 0 and ?); Sum(t*#, (t, 0, n))"
NUMBERS += "; Piecewise((#, ?), (#, True)); Min(t*#, (t, 0, n)); Max(# - t, (t, n, 1))"
GRAMMAR = {
    "#": [*NUMBERS.split("; "), *["x", "n", "t", "X", "0", "-1", "1/2"] * 3],
    "?": ["? and ?", "? or ?", "implies(?, ?)", "not ?", "forall(?, (t, n, 1))", *["# < #", "# == #", "# >= #"] * 2],
}


def grown(pattern, random):
    return "".join(f"({grown(random.choice(GRAMMAR[c]), random)})" if c in GRAMMAR else c for c in pattern)


def test_proofs_and_counterexamples_give_a_claim_one_meaning():
    """The goal of a proof, in a model where all is defined, against the kernel's evaluation of the claim as typed."""
    verdicts = []
    for seed in range(600):
        random = Random(seed)
        written = grown("?", random)
        if len(written) > 150:
            continue
        statement = Statement((), parse(written, {"n": "int", "X": "random"}))
        x, n, t, *values = (random.randint(-1, 2) for _ in range(5))
        model = Model(random)
        model.weights, model.possible, model.finest = [1, 3], [0, 1], (0, 1)
        model.values = {variable("x"): x, variable("t"): t, variable("n", "int"): n}
        model.values[variable("X", (OUTCOME, "real"))] = values.__getitem__
        witness = {"x": x, "n": n, "t": t, "X": values, "probabilities": ["1/4", "3/4"]}
        found = check_point(statement, read_witness(statement, witness)).failure
        is_defined = model(surely(defined(statement.show)))
        verdicts.append("undefined" if not is_defined else None if model(statement.goal) else "refuted")
        assert (found and found.verdict) == verdicts[-1], (written, witness)
        assert model(normal(statement.goal)) == (found is None), (written, witness)
    assert min(map(verdicts.count, ("undefined", "refuted", None))) > 30


def test_an_iteration_is_defined_along_its_own_path():
    k, state, a = pc.integer("k"), pc.real("state"), pc.sequence("a")
    assert normal(defined(Translator().term(pc.iterate(0, state + log(a[k]), (k, state), 20)))) is read(
        "forall(a[k] > 0, (k, 0, 19))"
    )
    domain = defined(Translator().term(pc.iterate(1, 1 / state, (k, state), 20)))
    assert [x.value[1] for x in subterms(domain.args[0].args[0]) if x.op == "lambda"] == ["real", "int"]
    assert domain.op == "forall_in"


@pytest.mark.parametrize("quantifier", ["forall", "exists"])
def test_not_every_random_variable_is_assumed_to_have_a_mean(quantifier):
    assert finiteness(parse(f"{quantifier}(E(X) >= 0, (X, random))")) is TRUE
    assert normal(finiteness(parse(f"{quantifier}(E(X) >= E(Y), (X, random))", LET))) is read("integrable(Y)")


def test_a_quantified_filtration_increases():
    assert read("exists(measurable(Y, F[0]), (F, filtration))") is read(
        "exists(forall(subfield(F[t - 1], F[t]), (t, int)) and measurable(Y, F[0]), (F, field_seq))"
    )


@pytest.mark.parametrize("formula", ["½*x <= x", "xⁿ >= 0", "Sum(aₜ, (t, 1, 3)) == 0"])
def test_a_fraction_a_power_or_an_index_is_not_part_of_a_name(formula):
    with pytest.raises(InputError, match="cannot read"):
        parse(formula)


def test_a_symbol_that_is_neither_positive_nor_negative_is_zero():
    [given] = pc.Claim("zero", show=Symbol("z", nonzero=False) <= pc.real("y")).problem.statement.given
    assert text(given) == "z == 0"


def test_two_definitions_of_one_name_are_told_apart():
    x, y = pc.reals("x y")
    lines = pc.Claim("twins", show=pc.define("g", x) <= pc.define("g", y)).problem.lines
    assert lines[1:] == ("where   g := x", "where   g_2 := y", "show    g <= g_2")


def test_search_cannot_change_what_the_kernel_remembers():
    with pytest.raises(TypeError):
        expand(parse("x + 1")).pop(())


def test_a_statement_that_doubles_with_each_bracket_is_refused():
    with pytest.raises(InputError, match="written out"):
        Reader({}).statement("0 < indicator(" * 30 + "x > 0" + ") < 2" * 30)


def test_a_function_is_not_printed_as_the_operation_beside_it():
    u, named = variable("u", "vector"), variable("norm", "function")
    assert text(make("value", named, u) >= make("norm", u)) == "norm(u) <= 'norm'(u)"
    assert text(make("value", named, u)) == "norm(u)"


def test_an_outcome_that_is_compared_gets_a_name():
    assert (
        text(make("almost_surely", function(OUTCOME, lambda w: equal(w, w)))) == "almost_surely(outcome() == outcome())"
    )


def test_the_index_that_a_recurrence_defines_must_be_defined_too():
    point = {"a": {"0": "1", "...": "recurrence"}}
    assert failure("forall(a[t + 1] == 2*a[t], (t, 0, oo))", "a[0] < 0", **point)
    assert not failure("forall(a[t + 1 + 0*floor(1/t)] == 2*a[t], (t, 0, oo))", "a[0] < 0", **point)


@pytest.mark.parametrize(
    ("show", "comparison", "sides"),
    [
        ("x >= 3", "x >= 3", ("2", "3")),
        ("x >= x + 1", "x + 1 <= x", ("3", "2")),
        ("not 1 < x", "not (x > 1)", ("2", "1")),
        ("x**0 > 2**x", "2**x < x**0", ("4", "1")),
    ],
)
def test_sides_come_in_the_order_in_which_they_are_printed(show, comparison, sides):
    found = failure("", show, x="2")
    assert (found.comparison, found.sides) == (comparison, sides)


@pytest.mark.parametrize(
    ("formula", "point", "row"),
    [
        ("norm(x)**2/2", ["1", "2"], ("5/2", ["1", "2"])),
        ("tanh(x) - sinh(-x)/2", ["0"], ("0", ["3/2"])),
        ("norm(x)**2/2", ["0", "0"], ("0", ["0", "0"])),
        ("c*x**4", ["-1"], ("2", ["-8"])),
        ("max(x - 1, 0)**2 + Piecewise((x, x > 5), (abs(x)**3, True))", ["2"], ("9", ["14"])),
        ("sqrt(norm(x)**2 + 16)/coordinate(x, 1)", ["3", "0"], ("5/3", ["-16/45", "0"])),
    ],
)
def test_a_function_may_be_a_formula_in_a_witness(formula, point, row):
    found = failure("c > 0", "f(u) < 0", f=formula, u=point, c="2")
    assert found.counterexample["f"] == [{"x": point, "value": row[0], "grad": row[1]}]


def test_a_formula_is_not_taken_on_trust():
    given, show = "convex(f); minimizer(f, v)", "f(u) <= f(v)"
    assert failure(given, show, f="x**2", u=["1"], v=["0"])
    assert not failure(given, show, f="x**2", u=["2"], v=["1"])
    assert not failure("convex(f)", "f(u) >= f(v) + inner(grad(f, v), u - v)", f="-x**2", u=["1"], v=["0"])


@pytest.mark.parametrize(("formula", "cause"), [("x**2", "at the vector x"), ("1/norm(x)", "no value"), ("y", "`y`")])
def test_a_bad_formula_is_refused(formula, cause):
    with pytest.raises(InputError, match=cause):
        failure("", "f(u) < 0", f=formula, u=["0", "0"])


@pytest.mark.parametrize("show", ["9**9**9 > 0", "(a + b + c + d)**1000 >= 0", "x**100000 < x**100000 + 1"])
def test_a_huge_power_is_not_expanded(show):
    assert trust(statement_of("", show)) == "certificate"


def test_a_huge_range_is_not_written_out():
    total = parse("Sum(sin(t), (t, 1, 10**9))")
    assert normal(total).op == "sum"
    statement = Statement((), total < ZERO)
    assert check_point(statement, read_witness(statement, {})).failure is None
