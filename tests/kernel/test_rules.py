"""Whatever a rule accepts is true in small random models, with zeros, empty ranges, undefined terms and null outcomes.

`enclosure` is tested in test_calculus.py, and `axiom` and `definition` in theories/. `solver` checks nothing.
"""

from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from flint import fmpq
from proving import statement_of

from proofcheck.kernel import rules
from proofcheck.kernel.calculus import CALCULUS, increasing
from proofcheck.kernel.errors import KernelError
from proofcheck.kernel.integration import INTEGRATION
from proofcheck.kernel.normal import normal
from proofcheck.kernel.propositional import satisfiable
from proofcheck.kernel.terms import OMEGA, ONE, ZERO, equal, make, number, total, variable
from proofcheck.language.notation import parse

from .finite_model import OPERATIONS, REALS, Model

LET = {"n": "int", "m": "int", "a": "seq", "u": "vector", "X": "random", "F": "field_seq"}
x, y, n, m = variable("x"), variable("y"), variable("n", "int"), variable("m", "int")


def terms(text):
    return [parse(part, LET) for part in text.split("; ")]


NUMBERS = terms("x; y; n; X; x/y; log(x); abs(x); norm(u); E(X); Sum(a[t], (t, 1, n)); Max(a[t], (t, m, n))")
ATOMS = terms(
    "x > 0; x >= 0; x <= y; x/x == 1; sqrt(x) > 0; n >= 1; 2*n < m; X > 0; X <= x; E(X) > 0; almost_surely(X > 0); "
    "P(X > x) == 0; Product(a[t], (t, 1, n)) == 1; forall(a[t] > x, (t, m, n))"
)
RELATIONS = [lambda gap: gap >= 0, lambda gap: gap > 0] * 2 + [lambda gap: equal(0, gap), lambda gap: ~equal(0, gap)]


def models(count):
    """Every value of a variable is also one that a quantifier runs through, so the rules hold exactly."""
    for seed in range(count):
        model = Model(Random(seed))
        model.domains["real"] = sorted(set(REALS))
        model.values[OMEGA] = model.random.choice(model.domains["outcome"])
        yield model


def is_true(theorem, model):
    return model(theorem.conclusion) or not all(map(model, theorem.hypotheses))


def formula(random, atoms, depth=2):
    if depth == 0 or random.random() < 0.3:
        return random.choice(atoms) if random.random() < 0.6 else ~random.choice(atoms)
    return make(random.choice(["and", "or", "implies"]), *(formula(random, atoms, depth - 1) for _ in range(2)))


def test_every_rule_is_accounted_for():
    here = ["assume", "discharge", "deduce", "generalise", "instantiate", "incompatible", "increasing"]
    elsewhere = ["enclosure", "differentiated", "fundamental", "continuous", "dominated", "quadrature"]
    assert sorted(rules.RULES | CALCULUS | INTEGRATION) == sorted([*here, *elsewhere, "definition", "axiom", "solver"])


def logical_step(random, atoms, known):
    earlier = random.choice(known[-4:])
    match random.choice(["assume", "discharge", "deduce", "deduce", "generalise", "instantiate"]):
        case "assume":
            return rules.assume(formula(random, atoms))
        case "discharge":
            return rules.discharge(earlier, random.choice([*sorted(earlier.hypotheses, key=str), *atoms]))
        case "deduce":
            return rules.deduce(formula(random, atoms), random.choices(known, k=random.randint(0, 3)))
        case "generalise":
            return rules.generalise(earlier, random.choice([x, y, n, OMEGA]))
    universal = [theorem for theorem in known if theorem.conclusion.op == "forall"] or known
    return rules.instantiate(random.choice(universal), random.choice([x, y, m, OMEGA, ZERO, number(fmpq(1, 2))]))


def test_random_derivations_are_true():
    accepted, some_models = Counter(), list(models(8))
    for seed in range(60):
        random = Random(seed)
        atoms = random.sample(ATOMS, 3)
        known = [rules.assume(atoms[0]), rules.discharge(rules.assume(atoms[1]), atoms[1])]
        for _ in range(20):
            with suppress(KernelError):
                theorem = logical_step(random, atoms, known)
                assert all(is_true(theorem, model) for model in some_models), (theorem.rule, theorem.conclusion)
                accepted[theorem.rule] += 1
                known.append(theorem)
    assert len(accepted) == 5
    assert min(accepted.values()) > 15


def test_satisfiability_agrees_with_truth_tables():
    letters, random, answers = [variable(name, "bool") for name in "pqrs"], Random(0), Counter()
    model = Model(random)
    for _ in range(200):
        formulas, expected = [formula(random, letters) for _ in range(5)], False
        for row in product([False, True], repeat=len(letters)):
            model.values = dict(zip(letters, row, strict=True))
            expected = expected or all(map(model, formulas))
        assert satisfiable(map(normal, formulas)) == expected, formulas
        answers[expected] += 1
    assert min(answers[True], answers[False]) > 40


def identity(random):
    """Relations and summands that do add up to zero, with no regard for signs or strictness."""
    numbers = random.sample(NUMBERS, 2)
    gaps = [random.choice(numbers) * random.choice([1, -1]) + random.choice([0, 0, 1]) for _ in range(2)]
    relations = [random.choice(RELATIONS)(gap) for gap in gaps]
    factors = [gap * gap if relation.op == "not" else gap for gap, relation in zip(gaps, relations, strict=True)]
    summands, values = [], []
    for _ in range(random.randint(1, 2)):
        weight = random.choice([ONE, ONE, number(2), -ONE, ZERO, *numbers])
        root = random.choice([ONE, ONE, ZERO, variable("u", "vector"), *numbers])
        positions = random.choices(range(2), k=random.randint(0, 2))
        summands.append((weight, root, positions))
        square = make("inner" if root.sort == "vector" else "mul", root, root)
        values.append(make("mul", weight, square, *(factors[position] for position in positions)))
    return [*relations, random.choice(RELATIONS)(-total(*values))], [*summands, (ONE, ONE, [2])]


def test_relations_that_are_called_incompatible_never_hold_together():
    accepted, some_models = 0, list(models(20))
    for seed in range(500):
        relations, summands = identity(Random(seed))
        with suppress(KernelError):
            theorem = rules.incompatible(relations, summands)
            accepted += 1
            assert not any(all(map(model, relations)) for model in some_models), (relations, summands)
            assert all(is_true(theorem, model) for model in some_models[:3])
    assert 50 < accepted < 400


def test_what_the_monotonicity_rule_states_is_true():
    """The poles and jumps of these terms lie on the grid that stands for the reals, and so do the ends."""
    curves = terms("x**2; 1/x; 1/(x - 1)**2; log(x); sqrt(x); x**(-1/2); x**x; x**y; y**x; x*exp(-x); sin(2*x); cos(x)")
    model, applied = Model(Random(0)), 0
    model.domains["real"] = [k / 8 for k in range(-8, 17)]
    ends = [(-1, 0), (-1, 1), (0, 1), (0, 2), (1, 1), (1, 2), (2, 1)]
    for curve, sign, (low, high), op in product(curves, (1, -1), ends, ("le", "lt")):
        conclusion = increasing(sign * curve, x, number(low), number(high), op).conclusion
        for value in (-1, 0, 0.5, 2) if y in curve.free else (0,):
            model.values[y] = value
            assert model(conclusion), (sign * curve, low, high, op, model.values)
            applied += conclusion.op == "or" and sum(map(model, conclusion.args)) == 1
    assert applied > 30


def test_a_term_of_sort_int_has_a_whole_value():
    """The normal form rounds comparisons of such terms."""
    whole = terms("n; m; 2; -1; floor(X); indicator(X > 0)")
    binders = "E(#); E(#, given=F[1]); Sum(#*t, (t, m, n)); Product(#, (t, m, n)); Min(#, (t, m, n)); P(# > X)"
    found = terms("; ".join(binders.replace("#", body) for body in ("floor(X)", "(X + n)")))
    for op, operands in product(OPERATIONS, [*product(whole), *product([*whole, x], repeat=2)]):
        with suppress(KernelError):
            found.append(make(op, *operands))
    integers = [term for term in found if term.sort == "int"]
    assert len(integers) > 100
    for model in models(10):
        assert [term for term in integers if model(term) % 1] == []


@pytest.mark.parametrize(
    ("given", "show"),
    [("", "E(X + x) == E(X) + x"), ("", "P(X > 0) + P(X < 0) <= 1"), ("x > 0", "x/x == 1"), ("1/x > 0", "log(x) < x")],
)
def test_citing_a_true_claim_gives_a_true_formula(given, show):
    """Also of variables that are not measurable, or have no mean."""
    statement = statement_of(given, show, **LET)
    cited = rules.instantiate(rules.assume(statement.closure), *statement.variables).conclusion
    assert all(model(cited) for model in models(120))
    assert not all(model(statement.goal) for model in models(120))


@pytest.mark.parametrize("show", ["E(1/X) > 0", "x/y < E(X)", "x > 0 or E(log(X*x)) > 0", "E(X/E(X)) == 1"])
def test_assuming_finite_means_excludes_no_finite_space(show):
    """Or a claim could be proved where a point shows that it is undefined."""
    measurable, finite = statement_of("", show, **LET).hypotheses
    assert all(model(finite) for model in models(40) if model(measurable))
