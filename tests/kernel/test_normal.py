"""The rules refuse what does not follow, the normal form keeps values, and replay trusts nothing."""

import copy
import json
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck.kernel import rules
from proofcheck.kernel.certificate import replay, write_certificate, write_claim, write_proof
from proofcheck.kernel.errors import KernelError, SortError
from proofcheck.kernel.normal import negate, normal
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import FALSE, OMEGA, ONE, bind, equal, make, number, substitute, subterms, variable
from proofcheck.language.notation import parse
from proofcheck.prove import Hints, Prover

x, y, n, t = variable("x"), variable("y"), variable("n", "int"), variable("t", "int")
X = variable("X", ("outcome", "real"))(OMEGA)


def value(term, point, bound=()):
    """Exact and total, with 1/0 = 0. It shares no code with the kernel."""
    if term.op in ("number", "variable", "bound"):
        leaves = {"variable": lambda: point[term], "bound": lambda: bound[term.value[0]]}
        return leaves.get(term.op, lambda: Fraction(str(term.value)))()
    if term.op in ("sum", "product", "forall_in"):
        low, high = (int(value(end, point, bound)) for end in term.args[1:])
        cells = [value(term.args[0].args[0], point, (Fraction(i), *bound)) for i in range(low, high + 1)]
        return OPERATIONS[{"sum": "add", "product": "mul", "forall_in": "and"}[term.op]](*cells)
    return OPERATIONS[term.op](*(value(arg, point, bound) for arg in term.args))


def product(*factors):
    return factors[0] * product(*factors[1:]) if factors else Fraction(1)


OPERATIONS = {
    "add": lambda *terms: sum(terms, Fraction(0)),
    "mul": product,
    "neg": lambda a: -a,
    "inv": lambda a: a and 1 / a,
    "div": lambda a, b: b and a / b,
    "pow": lambda a, k: a ** int(k) if a or k >= 0 else a,
    "floor": lambda a: Fraction(a // 1),
    "ceiling": lambda a: Fraction(-(-a // 1)),
    "if": lambda p, a, b: a if p else b,
    "le": lambda a, b: a <= b,
    "lt": lambda a, b: a < b,
    "eq": lambda a, b: a == b,
    "not": lambda p: not p,
    "and": lambda *ps: all(ps),
    "or": lambda *ps: any(ps),
    "implies": lambda p, q: not p or q,
    "true": lambda: True,
    "false": lambda: False,
    **{"abs": abs, "min": min, "max": max},
}

small = st.integers(-3, 3)
fractions = st.builds(Fraction, small, st.integers(1, 3))


def grow(terms):
    return st.one_of(
        st.builds(make, st.sampled_from(["add", "mul", "div", "min", "max"]), terms, terms),
        st.builds(make, st.sampled_from(["neg", "inv", "abs", "floor", "ceiling"]), terms),
        st.builds(make, st.just("pow"), terms, st.integers(-2, 3)),
        st.builds(bind, st.sampled_from(["sum", "product"]), st.just(t), terms, small, st.just(n) | small),
        st.builds(lambda a, b, c: make("if", a < b, b, c), terms, terms, terms),
    )


constants = fractions.map(lambda q: number(fmpq(q.numerator, q.denominator)))
numbers = st.recursive(st.sampled_from([x, y, n, t]) | constants, grow, max_leaves=6)
formulas = st.recursive(
    st.builds(make, st.sampled_from(["le", "lt", "eq"]), numbers, numbers),
    lambda ps: st.builds(make, st.sampled_from(["and", "or", "implies"]), ps, ps) | ps.map(lambda p: ~p),
    max_leaves=3,
)
points = st.fixed_dictionaries({x: fractions, y: fractions, n: small.map(Fraction), t: small.map(Fraction)})
seeded = settings(max_examples=250, derandomize=True, deadline=None, database=None)


def normal_afresh(term):
    """The kernel remembers a normal form as its own, so it must forget before this can be tested."""
    for part in subterms(term):
        part.normalised = part.expanded = part.negated = None
    return normal(term)


@seeded
@given(numbers, points)
def test_the_normal_form_keeps_the_value_and_is_final(term, point):
    assert value(normal(term), point) == value(term, point)
    final = normal(term)
    assert normal_afresh(final) is final


@seeded
@given(formulas, points)
def test_normal_formulas_and_their_negations_keep_their_truth(formula, point):
    assert value(normal(formula), point) == value(formula, point)
    assert value(negate(normal(formula)), point) != value(formula, point)


def test_substitution_does_not_capture():
    total = bind("sum", t, n * t, 1, 3)
    assert normal(substitute(total, {n: t})) is normal(6 * t)


def test_almost_surely_does_not_move_inside_a_disjunction():
    either = normal(bind("almost_surely", OMEGA, (X >= 0) | (X < 0) & (X > -1)))
    assert either.op == "almost_surely"


@pytest.mark.parametrize(
    "step",
    [
        lambda: rules.generalise(rules.assume(x > 0), x),
        lambda: rules.instantiate(rules.assume(bind("forall", n, n * n >= n)), number(fmpq(1, 2))),
        lambda: rules.instantiate(rules.assume(x > 0), y),
        lambda: rules.deduce(x > 0, [rules.assume((x > 0) | (y > 0))]),
        lambda: rules.assume(x),
        lambda: rules.axiom("no such axiom"),
        lambda: rules.axiom("power_step", x, y),
        lambda: rules.incompatible([x >= 0, x <= 0], [(ONE, ONE, [0]), (ONE, ONE, [1])]),
        lambda: rules.incompatible([x > 0, x >= 0], [(ONE, ONE, [0]), (-ONE, ONE, [1])]),
        lambda: rules.incompatible([x > 0], [(ONE, ONE, [0]), (-x, ONE, [])]),
        lambda: rules.incompatible([x > 0, equal(y, 0)], [(ONE, y, [0]), (-x * y, ONE, [1])]),
        lambda: rules.incompatible([x > 0], [(ONE, number(0), [0])]),
        lambda: rules.incompatible([x > 0, x < 0], [(ONE, ONE, [0]), (ONE, ONE, [-1])]),
        lambda: rules.incompatible([], []),
    ],
)
def test_an_unsound_step_is_refused(step):
    with pytest.raises(KernelError):
        step()


def test_a_vector_is_not_a_number():
    with pytest.raises(SortError):
        make("add", variable("u", "vector"), x)


@pytest.fixture(scope="module")
def certificate():
    statement = Statement((parse("c > 0", {}),), parse("2*x*y <= c*x**2 + y**2/c", {}))
    proof = write_proof(Prover(statement, Hints()).search(20))
    return json.loads(json.dumps(write_certificate([write_claim("young", statement, proof)])))


def test_a_certificate_replays(certificate):
    [proved] = replay(certificate)
    assert (proved.name, proved.trust, str(proved.statement.given[0])) == ("young", "certificate", "c > 0")


@pytest.mark.parametrize(
    "alter",
    [
        lambda claim: claim["statement"].update(given=[]),
        lambda claim: claim["statement"].update(show=claim["statement"]["given"][0]),
        lambda claim: claim.update(cites=[0]),
        lambda claim: claim["proof"]["inferences"].pop(),
        lambda claim: claim["proof"]["inferences"].reverse(),
        lambda claim: claim["proof"]["terms"].pop(0),
        lambda claim: claim["statement"]["terms"].__setitem__(
            claim["statement"]["terms"].index(["number", "2"]), ["number", "4"]
        ),
        lambda claim: claim.pop("proof"),
    ],
)
def test_an_altered_certificate_is_rejected(certificate, alter):
    altered = copy.deepcopy(certificate)
    alter(altered["claims"][0])
    with pytest.raises(KernelError):
        replay(altered)


def test_a_solvers_word_is_inherited():
    lemma, use = Statement((), x * x >= 0), Statement((), y * y >= 0)
    cited = rules.instantiate(rules.assume(lemma.closure), y)
    claims = [
        write_claim("lemma", lemma, write_proof(rules.solver(x * x >= 0, "z3"))),
        write_claim("use", use, write_proof(cited), cites=[0]),
    ]
    assert [proved.trust for proved in replay(write_certificate(claims))] == ["solver", "solver"]


@pytest.mark.parametrize("position", range(3))
def test_a_solvers_word_counts_in_any_step(position):
    reasons = [rules.solver(x <= x, "z3") if i == position else rules.deduce(x <= x, []) for i in range(3)]
    *steps, last = map(write_proof, reasons)
    claim = write_claim("steps", Statement((), x <= x), last, [(x <= x, step) for step in steps])
    assert replay(write_certificate([claim]))[0].trust == "solver"


def test_a_proof_may_not_assume_its_goal():
    absurd = Statement((), FALSE)
    with pytest.raises(KernelError, match="not given"):
        replay(write_certificate([write_claim("absurd", absurd, write_proof(rules.assume(FALSE)))]))
