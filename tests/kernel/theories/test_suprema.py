"""The axiom of suprema, on sets that may be empty or unbounded. A value beyond every `exists` stands for no bound."""

from random import Random

import pytest

from proofcheck.kernel import axioms
from proofcheck.kernel.normal import normal
from proofcheck.kernel.statement import defined
from proofcheck.kernel.terms import variable
from proofcheck.language.notation import parse

from ..finite_model import Model
from .models import axioms_of

UNBOUNDED = 1000
LET = {"a": "seq", "b": "seq"}


class Suprema(Model):
    def __init__(self, seed, sort="int"):
        super().__init__(Random(seed))
        self.domains = {"int": range(-1, 2), "real": (-1, 0, 3), "vector": (0j, 1, 1j)}
        self.points = self.domains[sort]

    def _new(self, sort):
        return self.random.choice([-2, -1, 0, 0.5, 3, UNBOUNDED]) if sort == "real" else super()._new(sort)

    def supremum(self, values, where):
        greatest = max((values(x) for x in self.points if where(x)), default=UNBOUNDED)
        return 2 if greatest == UNBOUNDED else greatest


@pytest.mark.parametrize("sort", ["int", "real", "vector"])
def test_the_axiom_is_true(sort):
    [name] = axioms_of("suprema")
    formula = axioms.instance(name, (variable("a", (sort, "real")), variable("p", (sort, "bool")), variable("c")))
    models = [Suprema(seed, sort) for seed in range(200)]
    assert all(model(formula) and model(normal(formula)) for model in models)
    assert {model(formula.args[0]) for model in models} == {False, True}
    for premise in formula.args[0].args:  # that it is not empty, and that it is bounded
        assert not all(model(formula.args[1]) for model in models if model(premise))


def test_a_supremum_needs_its_values_only_where_its_condition_holds():
    needed = (
        "forall(implies(x > 0, x > 1), (x, real)) and exists(x > 0, (x, real))"
        " and exists(forall(implies(x > 0, log(x - 1) <= c), (x, real)), (c, real))"
    )
    assert normal(defined(parse("Sup(log(x - 1), (x, real), x > 0)"))) is normal(parse(needed))


def test_an_infimum_is_the_greatest_lower_bound():
    assert Suprema(0, "real")(parse("Inf(x + 5, (x, real), x >= 0)")) == 5
