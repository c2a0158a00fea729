"""The axioms of `uniform`, on discrete draws: no finite space carries a uniform variable."""

from itertools import product
from random import Random

from proofcheck.kernel import axioms
from proofcheck.kernel.terms import number, variable

from ..finite_model import Model
from .heavy_tails import RANDOM
from .models import axioms_of


class Draws(Model):
    """Three independent draws from 0 and 1/2, which are as good as uniform against a level of 0, 1/2 or 1."""

    PATHS = tuple(product([0, 0.5], repeat=3))

    def __init__(self, random):
        super().__init__(random)
        self.possible = self.domains["outcome"] = range(len(self.PATHS))
        self.weights, self.finest = [1] * len(self.PATHS), tuple(self.possible)

    def uniform(self, index, outcome):
        return self.PATHS[outcome][index - 1]

    def history(self, index):
        return tuple(self.PATHS.index((*path[:index], 0, 0, 0)[:3]) for path in self.PATHS)


def test_the_axioms_of_uniform_draws():
    level, applied = variable("R", RANDOM), 0
    for seed, known, index in product(range(4), range(4), (1, 2, 3)):
        model = Draws(Random(seed))
        heights = model.random.choices([0, 0.5, 1, 1.5][: 3 + (seed == 0)], k=len(Draws.PATHS))
        model.values[level] = [heights[block] for block in model.history(known)].__getitem__
        law = axioms.instance("uniform", (number(index), level))
        assert model(law), (seed, known, index)
        assert model(axioms.instance("history", (number(known), number(index))))
        applied += model(law.args[0])
    assert applied > 15


def test_the_draws_notice_a_level_that_knows_its_own_draw():
    model, level = Draws(Random(0)), variable("R", RANDOM)
    model.values[level] = lambda outcome: 2 * model.uniform(2, outcome)
    assert not model(axioms.instance("uniform", (number(2), level)).args[1])


def test_no_axiom_is_left_out():
    assert axioms_of("sampling", but=["history", "uniform"]) == []
