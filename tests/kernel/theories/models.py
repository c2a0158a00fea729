"""What the tests of the theories share: the instances of an axiom, and the checks of it in small random models."""

from contextlib import suppress
from itertools import product
from random import Random

from proofcheck.kernel import axioms
from proofcheck.kernel.errors import SortError
from proofcheck.kernel.normal import normal
from proofcheck.kernel.terms import OMEGA, abstract, subterms, variable
from proofcheck.language.notation import parse

from ..finite_model import Model

TRIALS = 120

VALUES = ("int", "real", "vector", ("int", "real"))
ANY_SORT = {
    **dict.fromkeys(("left", "right", "yes", "no", "start", "fixed"), VALUES),
    "context": [(sort, "bool") for sort in VALUES],
    "step": [("int", (sort, sort)) for sort in VALUES],
    "middle": ["field"],
    "variable": [("outcome", sort) for sort in ("bool", "real", "vector")],
}
LET = {"X": "random", "Y": "random", "U": "random_vector", "f": "function", "a": "seq", "v": "vector"}
LET |= {"u": "vector", "m": "int", "n": "int", "F": "field_seq"}


def random_term(formula):
    return abstract(OMEGA, parse(formula, LET))


def instances(name, of_matrices=False):
    """Those at sequences of matrices, or at random ones, need the model of matrices."""
    if name == "measurable_borel":
        formulas = "X*Y; X/c; X < Y; c; indicator(X > 0); inner(U, v); grad(f, U); a[floor(X)]; X*U; X**Y"
        choices = [map(random_term, formulas.split(";")), [variable("F", "field")]]
    else:
        sorts = axioms.PARAMETER_SORTS | ANY_SORT
        choices = [[variable(parameter, sort) for sort in sorts[parameter]] for parameter in axioms.PARAMETERS[name]]
    for terms in product(*choices):
        if of_matrices != any("matrix" in str(term.sort) and term.sort != "matrix" for term in terms):
            continue
        with suppress(SortError):
            yield axioms.instance(name, terms)


def models(count):
    return (Model(Random(seed)) for seed in range(count))


def axioms_of(theory, *, but=()):
    """A new axiom is among them at once. Those that are left out have a test of their own."""
    names = [name for name, owner in axioms.THEORY.items() if owner == theory]
    assert set(but) <= set(names)
    return [name for name in names if name not in but]


def check_axiom(name):
    """It is true as stated and in normal form, at every sort that it takes, and some model meets its premise."""
    formulas = list(instances(name))
    assert formulas
    for formula in formulas:
        is_slow = name == "dominated_convergence" or sum(x.op == "forall" for x in subterms(formula)) > 1
        applied = 0
        for seed, model in enumerate(models(TRIALS // (4 if is_slow else min(len(formulas), 3)))):
            assert model(formula), (formula, seed)
            assert model(normal(formula)), (normal(formula), seed)
            applied += formula.op != "implies" or model(formula.args[0])
        assert applied, f"no model meets the premise of {formula}"
    if {"m", "n"} <= set(axioms.PARAMETERS[name]):
        _check_ends(formulas[0])


def _check_ends(formula):
    """Random ends of a range seldom hit the one case in which a bound is off by one."""
    ends = [end for end in formula.free if end.sort == "int"]
    for model, values in product(models(12 if len(ends) < 3 else 3), product(range(-1, 3), repeat=len(ends))):
        model.values |= zip(ends, values, strict=True)
        assert model(formula), model.values


def without_premise(name):
    formula = next(instances(name))
    assert formula.op == "implies"
    return formula.args[1]


def is_broken(formula):
    """Whether the models would notice this, if it were an axiom."""
    formula = parse(formula, LET) if isinstance(formula, str) else formula
    return not all(model(formula) for model in models(TRIALS))
