"""The axioms of logic in small random models, and choice on every small relation."""

from itertools import product
from random import Random

import pytest

from proofcheck.kernel import axioms
from proofcheck.kernel.terms import variable

from ..finite_model import Model
from .models import axioms_of, check_axiom, is_broken, without_premise


@pytest.mark.parametrize("name", axioms_of("logic", but=["choice"]))
def test_an_axiom_is_true(name):
    check_axiom(name)


@pytest.mark.parametrize("name", ["substitution", "induction", "iterate_start", "iterate_step"])
def test_the_models_notice_a_dropped_premise(name):
    assert is_broken(without_premise(name))


def test_choice_on_every_relation_between_two_integers():
    model, relation = Model(Random(0)), variable("Q", ("int", ("int", "bool")))
    model.domains["int"] = range(2)
    model.domains["int", "int"] = [picks.__getitem__ for picks in product(range(2), repeat=2)]
    for table in product([False, True], repeat=4):
        model.values[relation] = [table[:2].__getitem__, table[2:].__getitem__].__getitem__
        assert model(axioms.instance("choice", (relation,))), table
