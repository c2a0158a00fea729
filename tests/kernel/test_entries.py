"""The exact values of matrices agree with numpy's, and are undefined where the manual says."""

import numpy as np
import pytest
from flint import fmpq

from proofcheck.kernel import exact
from proofcheck.kernel.evaluation import Evaluator, Undefined
from proofcheck.kernel.point import Point
from proofcheck.kernel.terms import make, variable

M = variable("M", "matrix")


def value(op, rows, *rest):
    cell = tuple(tuple(fmpq(int(x)) for x in row) for row in rows)
    return floats(Evaluator(Point({(M, ()): cell}, len(rows))).value(make(op, M, *rest)))


def floats(x):
    return x if isinstance(x, bool) else np.array([*map(floats, x)]) if type(x) is tuple else float(exact.ball(x))


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_values_agree_with_numpy(size):
    for seed in range(12):
        A = np.random.default_rng(seed).integers(-2, 3, (size, size))
        S, G = A + A.T, A @ A.T
        assert value("det", A) == round(np.linalg.det(A))
        assert np.allclose(value("matrix_matrix", A, make("transpose", M)), G)
        assert np.allclose(value("matrix_power", A, seed % 6), np.linalg.matrix_power(A, seed % 6))
        assert np.isclose(value("frobenius", A), np.linalg.norm(A))
        assert not value("det", A) or np.allclose(value("matrix_inverse", A), np.linalg.inv(A))
        for B in (A, S, G):
            least = np.linalg.eigvalsh(B)[0] if (B == B.T).all() else -1
            assert (value("psd", B), value("pd", B)) == (least > -1e-9, least > 1e-9)
        if size <= 2:
            assert np.allclose([value("lambda_min", S), value("lambda_max", S)], np.linalg.eigvalsh(S)[[0, -1]])
            assert np.isclose(value("spectral_norm", A), np.linalg.norm(A, 2))
            root = value("matrix_root", G)
            assert np.allclose(root @ root, G) and np.linalg.eigvalsh(root)[0] > -1e-9


def test_leading_minors_do_not_show_a_matrix_semidefinite():
    assert not value("psd", [[0, 0], [0, -1]])


@pytest.mark.parametrize(
    ("op", "rows", "rest"),
    [
        ("matrix_inverse", [[1, 2], [2, 4]], []),
        ("matrix_root", [[1, 2], [2, 1]], []),
        ("matrix_root", [[1, 1], [0, 1]], []),
        ("lambda_min", [[1, 1], [0, 1]], []),
        ("lambda_max", [[1, 1, 0], [0, 1, 0], [0, 0, 1]], []),
        ("matrix_power", [[1]], [-1]),
    ],
)
def test_undefined(op, rows, rest):
    with pytest.raises(Undefined):
        value(op, rows, *rest)


def test_large_eigenvalues_are_left_open():
    with pytest.raises(exact.Undecided):
        value("lambda_max", np.eye(3))
