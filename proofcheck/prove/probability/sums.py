"""The mean of a finite sum is the sum of the means."""

from ...kernel.normal import normal
from ...kernel.sorts import INT
from ...kernel.terms import Term, equal, make
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.rows import Lemma
from ..engine.scope import function
from ..logic.connectives import evidently_all
from ..logic.outcomes import as_function, is_random, sure
from .means import Linear, Mean
from .reading import kind_of


def _all_finite(mean: Mean, cell: Term, low: Term, high: Term) -> Term:
    return normal(make("forall_in", function(INT, lambda t: mean.finite(cell(t))), low, high))


def mean_of_sum(context: Context, mean: Mean, term: Term) -> Linear | None:
    """A sum over a range that is not random, each of whose terms evidently has a finite mean."""
    cell, low, high = term.args
    if is_random(low) or is_random(high) or not (each := evidently_all(context, _all_finite(mean, cell, low, high))):
        return None
    name = f"mean_of_sum_of_{kind_of(term)}"
    family = function(INT, lambda t: as_function(cell(t)))
    rule = Lemma(f"{name}_given").at(family, low, high, mean.field) if mean.field else Lemma(name).at(family, low, high)
    value = normal(make("sum", function(INT, lambda t: mean.of(cell(t))), low, high))
    equation = conclude(sure(normal(equal(mean.of(term), value))), rule, each)
    return Linear(normal(term), value, conclude(mean.finite(term), rule, each), equation)
