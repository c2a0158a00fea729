"""The mean of a term at a drawn index is a weighted sum of its values."""

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT, REAL, VECTOR
from ...kernel.terms import EVENTS, ONE, Term, bind, equal, substitute
from ..engine.context import Context
from ..engine.derive import at, replace
from ..engine.equations import unfold, unfolding
from ..logic.connectives import settled
from ..logic.outcomes import almost_surely, at_outcome, integrated, is_random, pointwise
from ..logic.ranges import for_each_index
from .citing import by_row
from .distributions import Distribution, distribution
from .independence import as_plain_mean
from .means import PLAIN, Linear, Mean
from .measurability import nearby, random_indices
from .spikes import without_spikes


def _chances_given(context: Context, mean: Mean, law: Distribution) -> Theorem | None:
    """That the plain distribution is also the conditional one, where the index is independent of the field."""
    inside = context.assume(law.value >= law.low, law.value <= law.high)
    if mean.field is None or not (same := as_plain_mean(inside, law.hit, mean.field)):
        return None
    if not (plain := inside.quick(equal(PLAIN.of(law.hit), law.chance)) or _chance_at(context, inside, law)):
        return None
    each = integrated(replace(at_outcome(same), PLAIN.of(law.hit), law.chance, plain), same)
    return for_each_index(law.value, law.low, law.high, each.conclusion, each)


def _chance_at(context: Context, inside: Context, law: Distribution) -> Theorem | None:
    stated = [
        at(fact, law.value) for fact in nearby(context, law.index, "forall") if fact.conclusion.args[0].value[1] == INT
    ]
    return settled(inside.extend(*stated)).prove(equal(PLAIN.of(law.hit), law.chance), 0)


def _weighted_sum(context: Context, mean: Mean, law: Distribution, term: Term) -> Linear | None:
    each, kind = normal(substitute(term, {law.index: law.value})), "vectors" if term.sort == VECTOR else "numbers"
    values = each, law.chance, law.index, law.low, law.high
    if mean.field is None:
        proof = by_row(context, f"mean_of_draw_of_{kind}", *values, EVENTS, index=law.value)
    else:
        proof = by_row(context, f"conditional_mean_of_draw_of_{kind}", *values, mean.field, index=law.value)
    return proof and mean.stated(term, bind("sum", law.value, law.chance * each, law.low, law.high), proof)


def _law(context: Context, mean: Mean, index: Term) -> tuple[Distribution, Context] | None:
    if law := distribution(context, mean, index):
        return law, context
    law = distribution(context, PLAIN, index) if mean.field is not None else None
    chances = law and _chances_given(context, mean, law)
    return (law, context.extend(chances)) if law and chances else None


def mean_of_draw(context: Context, mean: Mean, term: Term) -> Linear | None:
    """Of a term in which nothing is unknown but one index, whose distribution is stated."""
    indices = [index for index in random_indices(term) if not mean.known(context, index)]
    if len(indices) != 1 or term.sort not in (INT, REAL, VECTOR):
        return None
    if mean.field is None and is_random(substitute(term, {indices[0]: ONE})):
        return None
    if not (found := context.remember(("law", mean, indices[0]), lambda: _law(context, mean, indices[0]))):
        return None
    known = without_spikes(pointwise(context), term)
    simpler = unfold(term, known)
    if found[0].index not in random_indices(simpler):
        fixed = mean.known(context, simpler)
        part = fixed and mean.constant(simpler, fixed)
    else:
        part = _weighted_sum(found[1], mean, found[0], simpler)
    return mean.version(term, almost_surely(context, unfolding(term, known)), part) if part and known else part
