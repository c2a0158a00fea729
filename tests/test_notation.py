import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck import InputError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.printing import statement_lines, text
from proofcheck.kernel.sorts import INT, OUTCOME, REAL, VECTOR
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import OMEGA, ORIGIN, bind, equal, make, number, variable
from proofcheck.language.notation import Reader, parse

LET = {"T": "int", "a": "seq", "u": "vector", "v": "vector", "w": "vector_seq", "f": "function", "X": "random"}
LET |= {"Z": "random_seq", "F": "filtration"}
x, y = variable("x"), variable("y")


def read(source):
    return parse(source, LET)


def test_nothing_is_simplified():
    assert read("x/x") is make("div", x, x)
    assert read("0*log(x)") is make("mul", 0, make("log", x))
    assert read("1/0") is make("div", 1, 0)
    assert read("9**9**9") is make("pow", 9, make("pow", 9, 9))


@pytest.mark.parametrize(
    ("source", "value"),
    [("0.1", fmpq(1, 10)), ("1e-400", fmpq(1, 10**400)), ("2.50E+2", 250), (".5", fmpq(1, 2)), ("007", 7)],
)
def test_decimals_are_exact(source, value):
    assert read(source) is number(value)


def test_precedence():
    assert read("-x**2") is -(x**2)
    assert read("x/y*x") is (x / y) * x
    assert read("x - y - 1") is make("add", x, -y, -number(1))
    assert read("0 < x <= y") is (number(0) < x) & (x <= y)


def test_encodings():
    t, chance = variable("t", INT), variable("X", (OUTCOME, REAL))(OMEGA)
    assert read("a[T, 1]") is variable("a", (INT, (INT, REAL)))(variable("T", INT), 1)
    assert read("Sum(t, (t, 1, 3))") is bind("sum", t, t, 1, 3)
    assert read("E(X)") is bind("expectation", OMEGA, chance)
    assert read("u != 0") is ~equal(variable("u", VECTOR), ORIGIN)


def test_a_bound_name_shadows_only_inside_its_range():
    term = read("Sum(T, (T, 1, T))")
    assert not term.args[0].free
    assert term.args[2] is variable("T", INT)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x^2 ≤ η·λ − 1", "x**2 <= eta*lambda - 1"),
        ("x² ≠ b₀×π", "x**2 != b0*pi"),
        ("x⁻¹ ≥ Γ\n + ϵ", "x**(-1) >= Gamma + epsilon"),
        ("Max(x, y, 1)", "max(max(x, y), 1)"),
        ("Sum(a[s, t], (s, 1, t), (t, 1, T))", "Sum(Sum(a[s, t], (s, 1, t)), (t, 1, T))"),
    ],
)
def test_typed_forms(typed, plain):
    assert read(typed) is read(plain)


@pytest.mark.parametrize("name", ["E", "P", "S", "N", "I", "lambda", "in", "None", "dimension", "gamma"])
def test_any_other_name_is_a_variable(name):
    assert read(name) is variable(name)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("e**x > 0", "exp\\(1\\)"),
        ("E(x) > 0", "not random"),
        ("P(x > 0) > 0", "not random"),
        ("y == 2*X", "`y` is not random"),
        ("forall(a[t] == X, (t, 1, T))", "not random"),
        ("x[1] > 0", "not a sequence"),
        ("u[1] > 0", "coordinate"),
        ("a[x] > 0", "index `x` is not known to be an integer"),
        ("Sum(t, (t, 1, n)) > 0", "range bound `n`"),
        ("Product(t, (t, 1, oo)) > 0", "only a sum of numbers can run to oo"),
        ("a[1] > a[1, 2]", "2 indices here and 1 elsewhere"),
        ("a > 0", "needs an index"),
        ("u*v > 0", "inner"),
        ("u > 0", "only numbers"),
        ("norm(x) > 0", "declare each vector"),
        ("g(u) > 0", "function"),
        ("sqr(x) > 0", "did you mean `sqrt`"),
        ("sqrt(x, y) > 0", "cannot take 2"),
        ("2x > 0", "missing between `2` and `x`"),
        ("x = 1", "write =="),
        ("|x| > 0", "abs"),
        ("x > 0,5", "comma"),
        ("x + 1", "not a statement"),
        ("(x > 1", "never closed"),
        ("x > * 1", "at `\\* 1`"),
        ("x > 0 # or x < 0", "cannot read '#'"),
        ("x \\le 1", "LaTeX"),
        ("__import__('os').getpid() > 0", "cannot read"),
        ("", "empty"),
        ("1e999999999 > 0", "digits"),
        pytest.param("(" * 30_000 + "x" + ")" * 30_000, "nested", id="brackets"),
        pytest.param("-" * 50_000 + "x > 0", "nested", id="signs"),
        pytest.param("x" + "/x" * 150 + " > 0", "nested", id="divisions"),
        pytest.param("x" * 200_000, "limited", id="length"),
    ],
)
def test_bad_input_names_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        Reader(LET).statement(source)


@pytest.mark.parametrize("source", ["X == x or X == y", "P(X == x) > 0", "Z[0] == x", "E(X, given=F[1]) == x"])
def test_a_random_quantity_may_be_said_to_take_a_fixed_value(source):
    assert text(Reader(LET).statement(source)) == source


def test_a_long_sum_is_not_deep():
    assert read(" + ".join(f"x{i}" for i in range(400))).depth == 2


@pytest.mark.parametrize(
    "source",
    [
        "x - (y - 1) <= -(x*y)/(2*x)**(1/3)",
        "(-2)**x*(x**y)**2 < 0.001 + 1e-30",
        "not (x > 0 and y > 0) or (x == 1 and y != 2)",
        "forall(f(w[t]) <= inner(grad(f, u), w[t] - v), (t, 1, oo))",
        "E(Z[T]*indicator(X > 0), given=F[T - 1]) <= P(X <= E(X))",
        "exists(forall(Piecewise((1, z < n), (z, True)) > 0, (z, real)), (n, int))",
        "measurable(uniform(T), history(T)) and w[1][2] <= coordinate(u, dimension())",
    ],
)
def test_printing_gives_back_what_was_read(source):
    assert text(read(source)) == source


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "T", "2", "-3", "1/2", "0.125", "a[T]", "X"]),
    lambda part: (
        st.builds(
            str.format,
            st.sampled_from(
                ["({}) + ({})", "{} - ({})", "({})*{}", "{}/({})", "({})/{}", "-({})", "-{}*{}", "max({}, {})"]
            ),
            part,
            part,
        )
        | part.map("({})**2".format)
    ),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(EXPRESSIONS)
def test_printed_text_means_the_same_term(source):
    term = read(source)
    assert normal(read(text(term))) is normal(term)
    assert normal(read(text(normal(term)))) is normal(term)


def test_printing_never_confuses_two_variables():
    s, t = variable("s", INT), variable("t", INT)
    captured = make("sum", bind("sum", t, t * s, 1, 2).args[0], 1, 2)
    assert text(make("sum", bind("sum", s, captured, 1, 2).args[0], 1, t)) == "Sum(Sum(t_1*s, (t_1, 1, 2)), (s, 1, t))"
    assert len(set(text(variable("t") + t).split(" + "))) == 2
    assert text(variable("x + 1") * variable("pi")) == "'x + 1'*'pi'"


def test_an_outer_outcome_under_an_expectation_is_not_hidden():
    chance, other = variable("X", (OUTCOME, REAL)), variable("w", OUTCOME)
    assert text(bind("expectation", other, chance(other) * chance(OMEGA))) == "E((w, outcome) -> X.at(w)*X)"


def test_the_outcome_is_not_printed_as_a_variable():
    assert text(equal(OMEGA, variable("omega", OUTCOME))) == "outcome() == omega"


def test_the_inside_of_a_binder_can_be_printed():
    assert text(read("Sum(a[t], (t, 1, T))").args[0].args[0]) == "a[bound0]"


def test_a_statement_shows_its_kinds_and_all_that_it_assumes():
    show = read("E(X) <= T")
    assert statement_lines(Statement((read("X <= T"),), show, (show,))) == [
        "for all T: int; X: random",
        "given   X <= T",
        "given   finite expectations in E(X) <= T",
        "show    E(X) <= T",
    ]


def test_a_sequence_with_two_indices_is_declared_as_it_was():
    assert statement_lines(Statement((), read("a[1, 2] > 0")))[0] == "for all a: seq"


def test_a_choice_for_each_outcome_is_not_printed_as_one_random_variable():
    other = variable("Y", (OUTCOME, REAL))
    for_each = bind("exists", other, equal(other(OMEGA), read("X")))
    assert text(for_each) == "exists_at_this_outcome(Y == X, (Y, random))"
    assert text(read("big_o(X, t, 1)")).startswith("exists_at_this_outcome(")
    assert text(read("exists(Y == X, (Y, random))")) == "exists(almost_surely(Y == X), (Y, random))"


def test_a_name_cannot_pass_for_a_power_or_a_number():
    assert text(variable("x²") < variable("½")) == r"'x\xb2' < '\xbd'"
    assert text(variable("η₀")) == "η₀"
    with pytest.raises(InputError, match="as a name"):
        read("x > ①")


def test_large_round_numbers_keep_their_exponent():
    assert text(read("x < 25e9998 + 1000000")) == "x < 25e9998 + 1000000"
