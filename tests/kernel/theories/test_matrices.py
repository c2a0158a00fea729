"""The axioms, the definitions and the normal form of matrices, among singular, unsymmetric and non-commuting ones."""

from random import Random

import pytest

from proofcheck.kernel import axioms
from proofcheck.kernel.definitions import defining_formula
from proofcheck.kernel.normal import normal
from proofcheck.kernel.terms import OMEGA, abstract, bind, equal, make, substitute, subterms, variable
from proofcheck.language.notation import parse

from ..matrix_model import MatrixModel
from .models import axioms_of, instances

TRIALS = 100
LET = {"A": "matrix", "B": "matrix", "C": "matrix", "u": "vector", "v": "vector", "k": "int"}
A, B, c, t = variable("A", "matrix"), variable("B", "matrix"), variable("c"), variable("t", "int")


def check(formula, trials=TRIALS):
    applied = 0
    for seed in range(trials):
        model = MatrixModel(seed)
        assert model(formula), seed
        assert model(normal(formula)), seed
        applied += formula.op != "implies" or model(formula.args[0])
    assert applied


@pytest.mark.parametrize("name", axioms_of("matrices"))
def test_an_axiom_is_true(name):
    formulas = list(instances(name))
    assert formulas
    for formula in formulas:
        check(formula)


@pytest.mark.parametrize("name", [name for name, taken in axioms.PARAMETERS.items() if {"a", "X", "Xs"} & {*taken}])
def test_an_axiom_of_sums_or_means_is_true_of_matrices(name):
    for formula in instances(name, of_matrices=True) if name != "independence" else ():
        check(formula, TRIALS // 5)


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("substitution", (A, B, abstract(A, make("matrix_inner", A, B) > 0))),
        ("if", (c > 0, A, B)),
        ("mean_constant", (A,)),
        ("mean_pull_out", (A, abstract(OMEGA, variable("X", ("outcome", "real"))(OMEGA)))),
    ],
)
def test_an_axiom_for_any_sort_is_true_of_matrices(name, terms):
    check(axioms.instance(name, terms))


@pytest.mark.parametrize("name", ["frobenius", "spectral_norm", "lambda_min", "lambda_max"])
def test_a_definition_is_the_usual_one(name):
    check(defining_formula(name, [A]))


@pytest.mark.parametrize(
    "formula",
    [
        "A @ B == B @ A",
        "inner(A @ u, v) == inner(u, A @ v)",
        "transpose(A @ B) == transpose(A) @ transpose(B)",
        "trace(A @ B @ C) == trace(A @ C @ B)",
        "outer(u, v) == outer(v, u)",
        "A @ inverse(A) == identity()",
        "implies(symmetric(A), sqrt(A) @ sqrt(A) == A)",
        "implies(psd(A), pd(sqrt(A)))",
        "A**(k + 1) == A @ A**k",
        "det(c*A) == c*det(A)",
        "det(identity() + outer(u, v)) == 1 + inner(u, u)",
        "det(A) == Product(eigenvalue(A, i), (i, 1, dimension()))",
        "A @ eigenvector(A, 1) == eigenvalue(A, 1)*eigenvector(A, 1)",
        "norm(eigenvector(A, k)) == 1",
        "eigenvalue(A, 1) <= eigenvalue(A, dimension())",
        "implies(symmetric(A), norm(A) == lambda_max(A))",
        "implies(forall(inner(u, A @ u) == 0, (u, vector)), A == 0)",
    ],
)
def test_the_models_notice_a_near_miss(formula):
    assert not all(MatrixModel(seed)(parse(formula, LET)) for seed in range(TRIALS))


M, V, R = "matrix", "vector", "real"
SHAPES = {
    M: "matrix_matrix M M; matrix_matrix M M; transpose M; transpose M; outer V V; diag V; add M M; mul R M; neg M;"
    "matrix_inverse M; matrix_root M; matrix_power M K; identity; sum M",
    V: "matrix_vector M V; matrix_vector M V; add V V; mul R V; sum V",
    R: "trace M; trace M; inner V V; det M; frobenius M; spectral_norm M; matrix_inner M M; mul R R",
}
LEAVES = {
    M: [A, B, variable("As", ("int", M))(t)],
    V: [variable("u", V), variable("us", ("int", V))(t)],
    R: [c, c - c - 2],
    "K": [t - t + 2, t - t, t, t - t - 1],
}


def random_term(random, sort, depth):
    if not depth or sort == "K" or random.random() < 0.1:
        return random.choice(LEAVES[sort])
    op, *kinds = random.choice(SHAPES[sort].split(";")).split()
    args = [random_term(random, {"M": M, "V": V, "R": R}.get(kind, kind), depth - 1) for kind in kinds]
    return bind(op, t, *args, 1, variable("n", "int")) if op == "sum" else make(op, *args)


@pytest.mark.parametrize("sort", SHAPES)
def test_the_normal_form_keeps_the_value_and_is_final(sort):
    for seed in range(150):
        term = random_term(Random(seed), sort, 3)
        final = normal(term)
        assert all(MatrixModel(seed + i)(equal(term, final)) for i in range(3)), term
        assert MatrixModel(seed)(equal(*(substitute(x, {A: B}) for x in (term, final))))
        for part in subterms(final):
            part.normalised = part.expanded = part.negated = None
        assert normal(final) is final


@pytest.mark.parametrize(
    "formula",
    [
        "(A + B)**2 == A @ A + A @ B + B @ A + B @ B",
        "trace(A @ B @ C) == trace(transpose(C @ A) @ transpose(B))",
        "outer(u, v) @ outer(v, u) @ u == norm(v)**2*norm(u)**2*u",
        "frobenius(outer(u, v))**2 == norm(u)**2*norm(v)**2",
        "symmetric(transpose(A) @ A + sqrt(B) + diag(u))",
    ],
)
def test_the_normal_form_decides_an_identity(formula):
    assert normal(parse(formula, LET)).op == "true"
