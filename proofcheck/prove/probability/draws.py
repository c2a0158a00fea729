"""The mean of a term at a drawn index is a weighted sum of its values."""

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import EVENTS, ONE, Term, bind, substitute
from ..engine.context import Context
from ..engine.derive import replace
from ..engine.equations import unfold, unfolding
from ..logic.outcomes import almost_surely, at_outcome, integrated, is_random, pointwise
from .citing import by_row, unless_open
from .distributions import Distribution, distribution
from .general_facts import over_range
from .independence import as_plain_mean
from .means import PLAIN, Linear, Mean
from .reading import kind_of, random_indices
from .spikes import without_spikes


def _law(context: Context, mean: Mean, index: Term) -> Distribution | None:
    """The plain distribution is also the conditional one, where the index is independent of the field."""
    if (law := distribution(context, mean, index)) or mean.field is None:
        return law
    law = distribution(context, PLAIN, index)
    if not (law and (same := as_plain_mean(law.inside(context), law.hit, mean.field))):
        return None
    return law._replace(theorem=integrated(replace(at_outcome(same), PLAIN.of(law.hit), law.chance, law.theorem), same))


def _weighted_sum(context: Context, mean: Mean, law: Distribution, term: Term) -> Linear | None:
    each = normal(substitute(term, {law.drawn: law.value}))
    facts: list[Theorem | None] = [law.theorem]
    if mean.field is not None:
        known = mean.known(law.inside(context), each)
        facts = [known, known and law.inside(context).quick(mean.finite(law.hit)), law.theorem]
    if not all(facts):
        return None
    informed = context.extend(over_range(law.value, law.low, law.high, *filter(None, facts)))
    row = f"{'' if mean.field is None else 'conditional_'}mean_of_draw_of_{kind_of(term)}"
    proof = by_row(informed, row, each, law.chance, law.drawn, law.low, law.high, mean.field or EVENTS, index=law.value)
    return proof and mean.stated(term, bind("sum", law.value, law.chance * each, law.low, law.high), proof)


def _averaged(context: Context, mean: Mean, term: Term, index: Term) -> Linear | None:
    if not (law := context.remember(("law", mean, index), lambda: _law(context, mean, index))):
        return None
    known = without_spikes(pointwise(context), term)
    simpler = unfold(term, known)
    if index in random_indices(simpler):
        part = _weighted_sum(context, mean, law, simpler)
    else:
        fixed = mean.known(context, simpler)
        part = fixed and mean.constant(simpler, fixed)
    return mean.version(term, almost_surely(context, unfolding(term, known)), part) if part and known else part


def mean_of_draw(context: Context, mean: Mean, term: Term) -> Linear | None:
    """Of a term in which nothing is unknown but one index, whose distribution is stated."""
    indices = [index for index in random_indices(term) if not mean.known(context, index)]
    if len(indices) != 1 or term.sort not in (INT, REAL, VECTOR):
        return None
    if mean.field is None and is_random(substitute(term, {indices[0]: ONE})):
        return None
    return unless_open("draw", lambda: _averaged(context, mean, term, indices[0]))
