"""A model that stands in for an infinite space. What the axioms say of integrability is empty in a finite one."""

from random import Random

from ..finite_model import Model
from .models import instances

LAST = 61  # the outcome at which a series is judged to converge or not
RANDOM = ("outcome", "real")


class HeavyTails(Model):
    """Outcome w has weight 2**-w, so that 1.5**w has a mean, and its square has none."""

    GROWTH = (0, 1, 1, 0.5, 1.5, 1.5, 2, 3)

    def __init__(self, random):
        super().__init__(random)
        self.possible = self.domains["outcome"] = range(LAST + 1)
        self.weights, self.finest = [2.0**-w for w in self.possible], tuple(self.possible)

    def _new(self, sort):
        choice = self.random.choice
        match sort:
            case "field":
                block = choice([lambda w: 0, lambda w: w % 2, lambda w: w // 2, lambda w: min(w, 3), lambda w: w])
                return tuple(map(block, self.possible))
            case ("outcome", "real" | "vector" as image):
                unit, growth, turn = self.draw(image), choice(self.GROWTH), choice([1, 1, -1])
                return lambda w: unit * (turn * growth) ** w
        return super()._new(sort)

    def measurable(self, variable, field):
        return field is self.finest or all(variable(w) == variable(field.index(field[w])) for w in self.possible)

    def integrable(self, variable):
        return self.conditionally_integrable(variable, (0,) * (LAST + 1))

    def conditionally_integrable(self, variable, field):
        endless = [w for w in (LAST - 1, LAST) if field.count(field[w]) > 2]
        return all(abs(variable(w)) * self.weights[w] < 1e-4 for w in endless)

    def expectation(self, variable):
        return self._mean(variable, self.possible) if self.integrable(variable) else 0

    def conditional(self, variable, field, outcome):
        return (
            self._mean(variable, self._block(field, outcome)) if self.conditionally_integrable(variable, field) else 0
        )

    def almost_surely(self, event):
        return all(map(event, [0, 1, 2, 3, 10, 11, LAST - 1, LAST]))

    def _mean(self, variable, outcomes):
        return sum(self.weights[w] * variable(w) for w in outcomes) / sum(self.weights[w] for w in outcomes)


def check_with_heavy_tails(name):
    formula, applied = next(instances(name)), 0
    for seed in range(40):
        model = HeavyTails(Random(seed))
        assert model(formula), seed
        applied += model(formula.args[0])
    assert applied
