"""A definition adds a name and nothing else, and has the domain and the value of its meaning."""

import json

import pytest
from flint import fmpq

from proofcheck.kernel import definitions, operations, rules, sorts
from proofcheck.kernel.axioms import E, absolute, binder, every_in, log, subfield
from proofcheck.kernel.certificate import replay, write_certificate, write_claim, write_proof
from proofcheck.kernel.confirm import check_point
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.point import Point, Row
from proofcheck.kernel.rules import Theorem
from proofcheck.kernel.sorts import FIELD, FUNCTION, INT, OUTCOME, REAL, VECTOR
from proofcheck.kernel.specialising import special_case
from proofcheck.kernel.statement import Statement, defined
from proofcheck.kernel.terms import FALSE, OMEGA, TRUE, Term, equal, function, implies, make, variable
from proofcheck.kernel.theory import Theory

x, y, n, a = variable("x"), variable("y"), variable("n", INT), variable("a", (INT, REAL))
f, u, v = variable("f", FUNCTION), variable("u", VECTOR), variable("v", VECTOR)


@pytest.fixture
def define():
    """What a test defines is forgotten after it. Terms are not, so each test takes names of its own."""
    tables = [sorts.SIGNATURES, operations.OPERATIONS, definitions.DEFINITIONS, definitions.ABBREVIATIONS]
    before = set(sorts.SIGNATURES)
    yield Theory("test").define
    for table in tables:
        for name in table.keys() - before:
            del table[name]


def replayed(given, show, theorem):
    claim = write_claim("claim", Statement(tuple(given), show), write_proof(theorem))
    return replay(json.loads(json.dumps(write_certificate([claim]))))[0]


@pytest.mark.parametrize(
    ("name", "of", "meaning"),
    [
        ("convex", [FUNCTION], lambda _: TRUE),
        ("exp", [REAL], lambda z: z),
        ("true", [], lambda: FALSE),
        ("variable", [], lambda: FALSE),
        ("liar", [REAL], lambda z: ~make("liar", z)),
        ("below_x", [REAL], lambda z: z < x),
        ("lucky", [], lambda: variable("X", (OUTCOME, REAL))(OMEGA) > 0),
        ("dangling", [REAL], lambda z: z < Term("bound", (), (0, REAL))),
        ("itself", [FUNCTION], lambda g: g),
        ("hidden_mean", [(OUTCOME, REAL)], E),
        ("hidden_comparison", [FIELD, FIELD], subfield),
    ],
)
def test_what_is_not_conservative_is_refused(define, name, of, meaning):
    before = dict(sorts.SIGNATURES), dict(definitions.DEFINITIONS)
    with pytest.raises(KernelError):
        define(name, of, meaning)
    assert (sorts.SIGNATURES, definitions.DEFINITIONS) == before


def test_an_axiom_cannot_be_replaced():
    with pytest.raises(KernelError):
        Theory("test").axioms({"inverse": lambda x: FALSE})


def test_an_atom_is_opened_by_the_rule_alone(define):
    define("small", [REAL], lambda z: absolute(z) <= 1, is_atom=True)
    small, long = make("small", x), absolute(x) <= 1
    with pytest.raises(KernelError):
        rules.deduce(long, [rules.assume(small)])
    for given, show in ((small, long), (long, small)):
        proof = rules.deduce(show, [rules.assume(given), rules.definition("small", x)])
        assert replayed([given], show, proof).theories == {"numbers", "test"}


def test_a_defined_number_equals_its_meaning(define):
    define("twice", [REAL], lambda z: 2 * z, is_atom=True)
    assert rules.definition("twice", x).conclusion is normal(equal(make("twice", x), x + x)) is not TRUE


@pytest.mark.parametrize("rule", ["definition", "axiom"])
@pytest.mark.parametrize(
    "arguments",
    [
        ("new", x, FALSE),
        ("convex", f, FALSE),
        ("convex", x),
        ("smooth", f),
        ("smooth", f, Term("bound", (), (0, REAL))),
        ("exp", x),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_certificate_cannot_state_a_definition(rule, arguments):
    with pytest.raises(KernelError):
        replayed([], TRUE, rules.deduce(TRUE, [Theorem(frozenset(), TRUE, rule, arguments)]))


@pytest.mark.parametrize(
    ("name", "rest"), [("convex", ()), ("strongly_convex", (x,)), ("smooth", (x,)), ("minimizer", (u,))]
)
def test_the_first_format_cites_the_classes_as_axioms(name, rest):
    cited = rules.axiom(name, f, *rest)
    assert cited.conclusion is rules.definition(name, f, *rest).conclusion is not TRUE
    assert "functions" in replayed([], cited.conclusion, cited).theories


def test_a_meaning_captures_no_bound_variable(define):
    define("below", [(INT, REAL), REAL, INT], lambda r, c, m: every_in(lambda t: r(t) <= c, 1, m))
    short = every_in(lambda s: make("below", function(INT, lambda t: a(t + s)), a(s), s), 1, n)
    assert normal(short) is normal(every_in(lambda s: every_in(lambda t: a(t + s) <= a(s), 1, s), 1, n))


def verdict(show, **values):
    checked = check_point(Statement((), show), Point({(variable(k), ()): fmpq(z) for k, z in values.items()}))
    return checked.failure.verdict if checked.failure else "holds"


def test_it_is_defined_where_its_meaning_and_all_its_arguments_are(define):
    define("gain", [REAL, REAL], lambda p, q: implies(p < 5, log(p) < q))
    show = make("gain", x, 1 / y)
    assert normal(defined(show)) is normal(~equal(y, 0) & implies(x < 5, x > 0))
    points = [(1, 1), (4, 1), (0, 1), (6, 0)]
    assert [verdict(show, x=p, y=q) for p, q in points] == ["holds", "refuted", "undefined", "undefined"]


def test_the_index_of_a_function_must_be_defined_though_the_meaning_ignores_it(define):
    define("anything", [FUNCTION], lambda _: TRUE)
    assert verdict(make("anything", variable("f", (INT, FUNCTION))(make("floor", 1 / x))), x=0) == "undefined"


def test_an_opened_conclusion_is_still_undefined_where_an_argument_is(define):
    define("hopeless", [REAL], lambda _: binder("forall", REAL, "y")(lambda z: z > 0))
    show = special_case(Statement((), make("hopeless", 1 / x))).show
    assert [verdict(show, x=0), verdict(show, x=1)] == ["undefined", "refuted"]


def test_a_class_that_interpolation_does_not_know_is_never_met(define):
    define("impossible", [FUNCTION], lambda _: FALSE, value=operations.OPERATIONS["convex"].value)
    assert not check_point(Statement((make("impossible", f),), FALSE), Point()).meets_givens


def table(*rows):
    return {f: [Row((fmpq(at),), fmpq(height), (fmpq(slope),)) for at, height, slope in rows]}


def test_a_conclusion_about_all_vectors_is_refuted_at_two():
    case = special_case(Statement((), make("lipschitz", f, 1)))
    for height, is_refuted in ((1, False), (2, True)):
        point = Point({(u, ()): (fmpq(0),), (v, ()): (fmpq(1),)}, tables=table((0, 0, 0), (1, height, 0)))
        checked = check_point(case, point)
        assert (checked.meets_givens, checked.failure is not None) == (True, is_refuted)


@pytest.mark.parametrize(
    ("givens", "rows", "is_met"),
    [
        ([make("lipschitz", f, 2)], [(0, 0, 0), (1, 1, 2)], True),
        ([make("lipschitz", f, 2), make("smooth", f, 2)], [(0, 0, 0), (1, 1, 2)], True),
        ([make("lipschitz", f, 1)], [(0, 0, 0), (1, 1, 2)], False),  # a gradient is too long
        ([make("lipschitz", f, 1)], [(0, 0, 0), (1, 2, 0)], False),  # a chord is too steep
        ([make("lipschitz", f, 1)], [(0, 0, 0), (1, 1, 0)], False),  # it would need a kink
        ([make("lipschitz", f, -2)], [(0, 0, 1)], False),
        ([make("lipschitz", f, 9), make("strongly_convex", f, 1)], [(0, 0, 0)], False),
    ],
)
def test_a_table_is_lipschitz_only_if_a_whole_function_is(givens, rows, is_met):
    assert check_point(Statement(tuple(givens), TRUE), Point(tables=table(*rows))).meets_givens == is_met
