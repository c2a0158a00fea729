"""The axioms and definitions of norms, on weighted norms of order 1, 2 and oo in up to three dimensions."""

import numpy as np
import pytest

from proofcheck.kernel.definitions import DEFINITIONS, written_out
from proofcheck.kernel.normal import normal
from proofcheck.kernel.statement import defined
from proofcheck.language.notation import parse

from ..matrix_model import MatrixModel
from .models import axioms_of, instances

LET = {"N": "norm", "u": "vector", "v": "vector", "a": "seq", "k": "int"}
DUAL_ORDER = {1: np.inf, 2: 2, np.inf: 1}


class NormModel(MatrixModel):
    """It has one norm. Quantifiers run over its unit sphere, where the dual norm is attained."""

    def __init__(self, seed):
        super().__init__(seed)
        self.order = self.random.choice([*DUAL_ORDER])
        self.scales = np.array([self.random.choice([0.5, 1, 3]) for _ in range(self.size)])
        directions = [u / self.scales**k for u in self.vectors if u.any() for k in (1, 2)]
        self.domains["vector"] = [u / self.general_norm(u, None) for u in directions]

    def _new(self, sort):
        return None if sort == "norm" else super()._new(sort)

    def general_norm(self, u, _):
        return np.linalg.norm(u * self.scales, self.order)

    def dual_norm(self, u, _):
        return np.linalg.norm(u / self.scales, DUAL_ORDER[self.order])


@pytest.mark.parametrize("name", axioms_of("norms"))
def test_an_axiom_is_true(name):
    [formula] = instances(name)
    assert all(model(formula) and model(normal(formula)) for model in map(NormModel, range(60)))


@pytest.mark.parametrize(
    "formula",
    [
        "norm(u + v, N)**2 + norm(u - v, N)**2 == 2*norm(u, N)**2 + 2*norm(v, N)**2",
        "norm(c*u, N) == c*norm(u, N)",
        "norm(u, N) > 0",
        "implies(norm(v, N) <= 1, inner(u, v) <= norm(u, N))",
        "implies(norm(v) <= 1, inner(u, v) <= dual_norm(u, N))",
        "exists(norm(v, N) <= 1 and inner(u, v) == norm(u, N), (v, vector))",
        "coordinate(Vector(a[i], i), k) == a[k]",
    ],
)
def test_the_models_notice_a_near_miss(formula):
    assert not all(NormModel(seed)(parse(formula, LET)) for seed in range(60))


@pytest.mark.parametrize("order", ["1", "3", "oo"])
def test_a_norm_of_an_order_is_numpys(order):
    term = parse(f"norm(u - 2*v, {order})", LET)
    for model in map(NormModel, range(20)):
        expected = np.linalg.norm(model(term.args[0]), float(order.replace("oo", "inf")))
        assert np.isclose(model(written_out(term, DEFINITIONS.__contains__)), expected)


@pytest.mark.parametrize(
    ("term", "needed"),
    [
        ("norm(u, p)", "p >= 1"),
        ("Vector(log(a[i]), i)", "forall(implies(1 <= i <= dimension(), a[i] > 0), (i, int))"),
    ],
)
def test_what_it_takes_to_be_defined(term, needed):
    assert normal(defined(parse(term, LET))) is normal(parse(needed, LET))
