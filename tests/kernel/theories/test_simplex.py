"""The simplex, the entropy and the divergence, against scipy's, inside the simplex, on its faces and outside it."""

from itertools import product
from random import Random

import numpy as np
import pytest
from flint import fmpq
from scipy.special import entr, rel_entr

from proofcheck.kernel import exact
from proofcheck.kernel.definitions import DEFINITIONS
from proofcheck.kernel.evaluation import Evaluator, Undefined
from proofcheck.kernel.point import Point
from proofcheck.kernel.statement import defined
from proofcheck.kernel.terms import make, variable

from ..finite_model import Model
from .models import axioms_of

P, Q = variable("p", "vector"), variable("q", "vector")
QUARTERS = [(1, 3), (2, 2), (0, 4), (4, 0), (0, 0), (1, 8), (-1, 5)]


def test_there_is_no_axiom():
    assert not axioms_of("simplex")


@pytest.mark.parametrize(
    ("term", "reference"),
    [
        (make("entropy", P), lambda p, _: entr(p).sum()),
        (make("kl", P, Q), lambda p, q: rel_entr(p, q).sum()),
        (make("simplex", P), lambda p, _: min(p) >= 0 and sum(p) == 1),
    ],
)
def test_meaning_domain_and_value(term, reference):
    for p, q in product(QUARTERS, repeat=2):
        expected, model = reference(np.array(p) / 4, np.array(q) / 4), Model(Random(0))
        model.size, model.values = 2, {P: complex(*p) / 4, Q: complex(*q) / 4}
        at = Evaluator(Point({(name, ()): tuple(fmpq(k, 4) for k in x) for name, x in ((P, p), (Q, q))}, 2))
        assert model(defined(term)) == np.isfinite(expected), (p, q)
        if np.isfinite(expected):
            found = at.value(term)
            assert np.isclose(found if term.sort == "bool" else float(exact.ball(found)), expected)
            assert np.isclose(model(DEFINITIONS[term.op].meaning(*term.args)), expected)
        else:
            with pytest.raises(Undefined):
                at.value(term)
