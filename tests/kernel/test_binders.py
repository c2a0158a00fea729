"""Moving terms under binders, and the normal form of nested ones, keep the value that a model gives them."""

import math
from itertools import product
from random import Random

import pytest

from proofcheck.kernel.errors import SortError
from proofcheck.kernel.normal import negate, normal
from proofcheck.kernel.sorts import BASE_SORTS, INT, REAL
from proofcheck.kernel.terms import OMEGA, Term, abstract, fresh, make, number, shift, specialise, variable
from proofcheck.language.notation import parse

from .finite_model import Model, equal


def bound(index, sort=INT):
    return Term("bound", (), (index, sort))


def under(body, sort=INT):
    return Term("lambda", (body,), ("", sort))


def open_term(random, binders, depth=3):
    """An integer that may mention this many binders outside it."""
    if depth == 0 or random.random() < 0.2:
        return bound(random.randrange(binders))
    if random.random() < 0.4:
        return make("sum", under(open_term(random, binders + 1, depth - 1)), 1, 2)
    return open_term(random, binders, depth - 1) + 3 * open_term(random, binders, depth - 1)


def test_shifting_and_applying_keep_values():
    model, outside = Model(Random(0)), (10**3, 10**6, 10**9)
    for random in map(Random, range(200)):
        body, argument = open_term(random, 3), open_term(random, 2, random.randrange(2))
        for by in (1, 2):
            assert model(shift(body, by), (0,) * by + outside) == model(body, outside)
        assert model(under(body)(argument), outside) == model(body, (model(argument, outside), *outside))
        universal = make("forall", under(make("forall", under(make("forall", under(body <= 0))))))
        instance = specialise(universal, [number(value) for value in reversed(outside)])
        assert model(instance.args[0]) == model(body, outside)


def test_a_fresh_variable_is_none_that_a_certificate_could_have_named():
    serial = int(fresh("t", INT).value[0].partition("#")[2])
    taken = [variable(f"t#{serial + ahead}", INT) for ahead in range(1, 50)]
    assert fresh("t", INT) not in taken


@pytest.mark.parametrize(("declared", "used"), [pair for pair in product(BASE_SORTS, repeat=2) if pair[0] != pair[1]])
def test_a_binder_and_a_state_keep_their_sort(declared, used):
    with pytest.raises(SortError):
        under(bound(0, used), declared)
    if (declared, used) != (REAL, INT):
        step = abstract(variable("k", INT), abstract(variable("state", declared), variable("next", used)))
        with pytest.raises(SortError):
            make("iterate", variable("start", declared), step, 3)


class Window(Model):
    """The integers end at 5, for a range without end too. No range in `GRAMMAR` can go further."""

    tanh, sinh, cosh, ceiling = map(staticmethod, (math.tanh, math.sinh, math.cosh, math.ceil))

    def __call__(self, term, bound=()):
        if term.op == "forall_from":
            return all(map(self(term.args[0], bound), range(self(term.args[1], bound), 6)))
        return super().__call__(term, bound)


# In these patterns # stands for a number, ? for a statement, and @ for an integer.
FOLDS = [f"{fold}(#, ({name}, @, @))" for fold in ("Sum", "Sum", "Product", "Min", "Max") for name in "tk"]
QUANTIFIERS = [
    f"{word}(?, ({name}, {over}))"
    for word in ("forall", "exists")
    for name in "tk"
    for over in ("@, @", "@, oo", "int")
]
NUMBERS = "# + #; # - #; #*#; #/#; #/(x - t)**2; #**(1/2); #**(-2/3); tanh(#); sinh(@) + cosh(@); E(X*#); P(X > 0 or ?)"
GRAMMAR = {
    "#": [*FOLDS, *NUMBERS.split("; "), *["x", "X", "a[t]", "a[t]*a[k]", "a[k] - t", "M[t]", "5", "-1/2"] * 4],
    "?": [*QUANTIFIERS, *["? and ?", "? or ?", "almost_surely(?)"] * 3, *["# < #", "# >= #", "M[t] > @"] * 8],
    "@": ["t", "k", "n", "1", "2", "-1"],
}
LET = {"t": "int", "k": "int", "n": "int", "a": "seq", "X": "random", "M": "random_seq"}


def grown(pattern, random):
    return "".join(f"({grown(random.choice(GRAMMAR[c]), random)})" if c in GRAMMAR else c for c in pattern)


@pytest.mark.parametrize("pattern", ["#", "?", "almost_surely(?)", "Sum(#, (t, 1, n))", "Max(#, (t, 1, n))"])
def test_the_normal_form_of_nested_binders_keeps_their_value(pattern):
    written = {text for seed in range(400) if len(text := grown(pattern, Random(seed))) < 110}
    assert len(written) > 80
    for text in sorted(written):
        term = parse(text, LET)
        for model in (Window(Random(f"{text} {trial}")) for trial in range(3)):
            model.values[OMEGA] = 0
            assert equal(model(normal(term)), model(term)), text
            assert term.sort != "bool" or model(negate(normal(term))) != model(term), text
