"""Independence and uniform indices on four outcomes: the meaning that proofs use, and the value that points have."""

from itertools import product
from random import Random

import numpy as np
import pytest
from flint import fmpq

from proofcheck.kernel.definitions import DEFINITIONS
from proofcheck.kernel.evaluation import Evaluator
from proofcheck.kernel.point import Point
from proofcheck.kernel.terms import variable
from proofcheck.language.notation import parse

from ..finite_model import Model
from .models import axioms_of

LET = {"X": "random_int", "Y": "random_int"}
X, Y = (variable(name, ("outcome", "int")) for name in LET)
PAIRS = [
    ((0, 0, 1, 1), (0, 1, 0, 1)),
    ((0, 0, 1, 1), (1, 1, 1, 1)),
    ((0, 0, 1, 1), (0, 1, 1, 1)),
    ((-1, 0, 0, 1), (1, 0, 0, 1)),  # uncorrelated, if the ends weigh the same
    ((1, 2, 3, 4), (0, 1, 0, 1)),
]


def is_independent(chances, xs, ys):
    return all(chances @ ((xs == x) & (ys == y)) == chances @ (xs == x) * (chances @ (ys == y)) for x in xs for y in ys)


def test_there_is_no_axiom():
    assert not axioms_of("independence")


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("independent(X, Y)", is_independent),
        ("uniform_on(X, 0, 1)", lambda chances, xs, _: chances @ (xs == 0) == chances @ (xs == 1) == 0.5),
        ("uniform_on(X, 1, 4)", lambda chances, xs, _: all(chances @ (xs == k) == 0.25 for k in (1, 2, 3, 4))),
        ("uniform_on(X, 1, 0)", lambda *_: False),
    ],
)
def test_meaning_and_value(text, reference):
    term = parse(text, LET)
    for weights, (xs, ys) in product([(2, 2, 2, 2), (1, 3, 1, 3), (1, 2, 4, 1)], PAIRS):
        model = Model(Random(0))
        model.weights, model.finest, model.possible = weights, (0, 1, 2, 3), range(4)
        model.domains = {"real": range(-1, 4), "field": [xs, ys, model.finest, (0,) * 4]}
        model.values = {X: xs.__getitem__, Y: ys.__getitem__}
        cells = {(name, (w,)): fmpq(values[w]) for name, values in ((X, xs), (Y, ys)) for w in range(4)}
        at = Evaluator(Point(cells, probabilities=tuple(fmpq(weight, 8) for weight in weights)))
        expected = reference(np.array(weights) / 8, np.array(xs), np.array(ys))
        assert model(DEFINITIONS[term.op].meaning(*term.args)) == at.value(term) == expected, (weights, xs, ys)
