"""A model of matrices in numpy, in up to three dimensions. It shares no code with the kernel.

Entries are small integers, so that singular matrices and repeated eigenvalues are common.
"""

from itertools import product
from random import Random

import numpy as np

from .finite_model import OPERATIONS, Model

SMALL = 1e-7


def equal(x, y):
    return np.abs(x - y).max() <= SMALL * max(1, np.abs(x).max())


def spectrum(M):
    """Of the symmetric part, from the largest eigenvalue down. Its eigenvectors are rows."""
    values, vectors = np.linalg.eigh((M + M.T) / 2)
    return np.where(abs(values) < 1e-10, 0, values)[::-1], vectors.T[::-1]


def psd(M):
    return equal(M, M.T) and spectrum(M)[0][-1] >= 0


def root(M):
    values, vectors = spectrum(M)
    return vectors.T @ np.diag(np.sqrt(values)) @ vectors if psd(M) else 0 * M


MATRICES = OPERATIONS | {
    "eq": lambda x, y: equal(np.asarray(x, float), y),
    "le": lambda x, y: x <= y + SMALL,
    "lt": lambda x, y: x < y - SMALL,
    "div": lambda x, y: x / y if y else 0 * x,
    **dict.fromkeys(("inner", "matrix_inner"), lambda x, y: np.sum(x * y)),
    **dict.fromkeys(("norm", "frobenius"), np.linalg.norm),
    **dict.fromkeys(("matrix_vector", "matrix_matrix"), np.matmul),
    **{"transpose": np.transpose, "outer": np.outer, "diag": np.diag, "trace": np.trace, "det": np.linalg.det},
    **{"psd": psd, "matrix_root": root},
    "coordinate": lambda u, i: u[i - 1] if 1 <= i <= len(u) else 0,
    "symmetric": lambda M: equal(M, M.T),
    "pd": lambda M: psd(M) and spectrum(M)[0][-1] > 0,
    "matrix_power": lambda M, k: np.linalg.matrix_power(M, max(k, 0)),
    "matrix_inverse": lambda M: np.linalg.inv(M) if abs(np.linalg.det(M)) > SMALL else 0 * M,
    "spectral_norm": lambda M: np.linalg.norm(M, 2),
    "lambda_max": lambda M: spectrum(M)[0][0],
    "lambda_min": lambda M: spectrum(M)[0][-1],
    "eigenvalue": lambda M, k: spectrum(M)[0][k - 1] if 1 <= k <= len(M) else 7,
    "eigenvector": lambda M, k: spectrum(M)[1][k - 1] if 1 <= k <= len(M) else M[0] + 7,
}


class MatrixModel(Model):
    def __init__(self, seed):
        super().__init__(Random(seed))
        self.size = (1, 2, 2, 3, 3)[seed % 5]
        self.vectors = self.domains["vector"] = [np.array(u, float) for u in product((-1, 0, 1), repeat=self.size)]
        self.own = MATRICES | {
            "identity": lambda: np.eye(self.size),
            "origin": lambda: np.zeros(self.size),
            "zero_matrix": lambda: np.zeros((self.size, self.size)),
            "vector": lambda r: np.array([r(i + 1) for i in range(self.size)], float),
        }

    def _new(self, sort):
        if sort != "matrix":
            return super()._new(sort)
        M = np.array([[self.random.randint(-2, 2) for _ in range(self.size)] for _ in range(self.size)], float)
        flat = np.vstack([M[:-1], 0 * M[-1]])
        return self.random.choice([M, M, M + M.T, M - M.T, M.T @ M, flat, flat.T @ flat])

    def __call__(self, term, bound=()):
        if term.op not in self.own:
            value = super().__call__(term, bound)
        else:
            value = self.own[term.op](*(self(arg, bound) for arg in term.args))
        shape = {"vector": 1, "matrix": 2}.get(term.sort)
        return value + np.zeros([self.size] * shape) if shape else value  # an empty sum, or a missing mean, is 0

    def measurable(self, variable, field):
        values = {w: np.asarray(variable(w), float) for w in self.possible}
        return all(equal(values[v], values[w]) for v in self.possible for w in self._block(field, v))
