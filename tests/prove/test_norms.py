"""Matrices, other norms and coordinates. Each claim needs a part of the search that `wider` does not reach."""

import pytest
from proving import statement_of, trust

from proofcheck.prove.engine.rows import LIBRARY

KINDS = dict.fromkeys("uvwpq", "vector") | dict.fromkeys("xg", "vector_seq") | dict.fromkeys("Ti", "int")
KINDS |= {"A": "matrix", "M": "matrix_seq", "X": "random_vector", "N": "norm", "f": "function"}
ALL = "(i, 1, dimension())"

TRUE = {
    "inverse of a diagonal": (
        "c > 0",
        "inverse(diag(Vector(coordinate(u, i)**2 + c, i))) @ v"
        " == Vector(coordinate(v, i)/(coordinate(u, i)**2 + c), i)",
    ),
    "order spelled out": (
        "forall(inner(v, A @ v) >= mu*norm(v)**2, (v, vector))",
        "inner(u - w, A @ (u - w)) >= mu*norm(u - w)**2",
    ),
    "trace of a sum": ("T >= 1", "trace(A @ Sum(M[t], (t, 1, T))) == Sum(trace(A @ M[t]), (t, 1, T))"),
    "mean of a form": ("integrable(norm(X)**2)", "E(inner(X, A @ X)) == trace(A @ E(outer(X, X)))"),
    "mean of a projection": ("symmetric(A); A @ A == A", "E(norm(A @ X)**2) == E(inner(X, A @ X))"),
    "spectral norm from the order": (
        "0 < mu <= L; psd(A - mu*identity()); psd(L*identity() - A)",
        "norm(identity() - A/L) <= 1 - mu/L",
    ),
    "log-sum-exp": ("", f"log(Sum(exp(coordinate(u, i)), {ALL})) <= norm(u, oo) + log(dimension())"),
    "weighted Cauchy-Schwarz": (
        f"forall(coordinate(w, i) > 0, {ALL})",
        f"inner(u, v)**2 <= Sum(coordinate(w, i)*coordinate(u, i)**2, {ALL})"
        f"*Sum(coordinate(v, i)**2/coordinate(w, i), {ALL})",
    ),
    "roots of the coordinates": (
        "T >= 1; G >= 0; forall(norm(g[t]) <= G, (t, 1, T))",
        f"Sum(sqrt(Sum(coordinate(g[t], i)**2, (t, 1, T))), {ALL}) <= G*sqrt(dimension()*T)",
    ),
    "Lipschitz in a norm": (
        "G >= 0; convex(f); forall(forall(abs(f(v) - f(w)) <= G*norm(v - w, N), (v, vector)), (w, vector))",
        "dual_norm(grad(f, u), N) <= G",
    ),
    "mirror descent": (
        "T >= 1; eta > 0; forall(forall(bregman(f, v, w) >= norm(v - w, N)**2/2, (v, vector)), (w, vector));"
        "forall(grad(f, x[t + 1]) == grad(f, x[t]) - eta*g[t], (t, 1, T))",
        "Sum(inner(g[t], x[t] - u), (t, 1, T))"
        " <= bregman(f, u, x[1])/eta + eta/2*Sum(dual_norm(g[t], N)**2, (t, 1, T))",
    ),
    "be the leader": (
        "T >= 1;"
        "forall(forall(Sum(inner(g[s], x[t] - v), (s, 1, t - 1)) + f(x[t]) <= f(v), (v, vector)), (t, 1, T + 1))",
        "Sum(inner(g[t], x[t + 1] - u), (t, 1, T)) <= f(u) - f(x[1])",
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_claim_is_certified(name):
    assert trust(statement_of(*TRUE[name], **KINDS)) == "certificate"


def test_an_argmin_does_not_stop_the_search_before_its_row_is_proved(monkeypatch):
    monkeypatch.setattr(LIBRARY, "index", {k: v for k, v in LIBRARY.index.items() if k != "weights_from_argmin"})
    monkeypatch.setattr(LIBRARY, "_rows", {})
    givens = (
        f"simplex(p); simplex(q); forall(coordinate(p, i) > 0, {ALL});"
        "forall(implies(simplex(v), inner(u, q) + kl(q, p) <= inner(u, v) + kl(v, p)), (v, vector))"
    )
    show = f"forall(coordinate(Vector(coordinate(p, j)**2, j), i) == coordinate(p, i)**2, {ALL})"
    assert trust(statement_of(givens, show, **KINDS), 0.5) == "certificate"
