"""Try a guess in a few models of the context's assumptions, before any time is spent on proving it.

This only prunes the search. Where no model is found, every guess is plausible.
"""

from itertools import islice

from ...kernel.normal import normal
from ...kernel.rules import assume
from ...kernel.terms import FALSE, TRUE, Term, ordered
from ...numeric.sampling import MODELS, Samples
from . import budget
from .context import Context
from .scope import memoised
from .shapes import parts
from .spelled_out import as_class

ENOUGH = 6  # models, to rule out most wrong guesses


@memoised(1_000)
def _with_class_named(formula: Term) -> Term:
    """No model is found for a statement about all vectors, unless it defines a class of functions."""
    found = as_class(assume(formula)) if formula.op == "forall" else None
    return found.conclusion if found else formula


def _samples(context: Context) -> Samples:
    def extended() -> Samples:
        parent = _samples(context.parent) if context.parent else None
        new = ordered(context.hypotheses - (context.parent.hypotheses if context.parent else set()))
        formulas = [_with_class_named(part) for formula in new for part in parts("and", formula)]
        return parent if parent and not new else Samples(formulas, budget.check, parent)

    return context.remember("samples", extended)


def plausible(context: Context, formula: Term, models: int = MODELS) -> bool:
    """False if the formula fails in a model of the assumptions."""
    formula = normal(formula)
    if formula in (TRUE, FALSE):
        return formula is TRUE or not any(_samples(context))
    budget.check(24 + formula.size / 1.5)
    return context.remember(("plausible", formula, models), lambda: all(_samples(context).values(formula, models)))


def has_samples(context: Context) -> bool:
    return any(islice(_samples(context), ENOUGH - 1, None))
