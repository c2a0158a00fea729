"""The axioms of series, on sequences that converge fast, slowly, conditionally or not at all."""

import pytest

from proofcheck.kernel.definitions import DEFINITIONS
from proofcheck.kernel.normal import normal
from proofcheck.kernel.statement import defined
from proofcheck.language.notation import parse

from ..calculus_model import LATE, SEQUENCES, CalculusModel, check
from .models import axioms_of, instances

LET = {"a": "seq", "m": "int"}


def models(count=24):
    for model in map(CalculusModel, range(count)):
        model.witnesses = {"int": (LATE // 2,), "real": (3,)}
        model.domains = {"int": (-2, 0, 1, 5, LATE), "real": (-1, 0, 0.001)}
        yield model


@pytest.mark.parametrize("name", axioms_of("series"))
def test_an_axiom_is_true(name):
    check(next(instances(name)), models())


@pytest.mark.parametrize(
    "formula",
    [
        "tends_to(Sum(a[t], (t, m, n)), n, Sum(a[t], (t, m, oo)))",
        "implies(summable(a[t], t), tends_to(Sum(a[t], (t, m + 1, n)), n, Sum(a[t], (t, m, oo))))",
        "implies(summable(a[t], t), tends_to(Sum(abs(a[t]), (t, m, n)), n, Sum(a[t], (t, m, oo))))",
        "implies(summable(a[t]**4, t), summable(a[t], t))",
        "Sum(x**t/factorial(t), (t, 1, oo)) == exp(x)",
    ],
)
def test_the_models_notice_a_near_miss(formula):
    assert not all(model(parse(formula, LET)) for model in models())


def test_summable_is_absolute_convergence():
    term, [model] = parse("summable(a[t], t)", LET), models(1)
    answers = []
    for sequence in SEQUENCES:
        model.values = dict.fromkeys(term.free, sequence)
        answers.append(model(DEFINITIONS[term.op].meaning(*term.args)))
    assert answers == [True, True, True, False, False, False]


def test_a_series_needs_its_terms_from_its_start_on_and_their_convergence():
    needed = "forall(implies(m <= t, a[t] > 0), (t, int)) and summable(log(a[t]), (t, m, oo))"
    assert normal(defined(parse("Sum(log(a[t]), (t, m, oo))", LET))) is normal(parse(needed, LET))
