"""The second moment of a sum whose terms are uncorrelated, as those of a minibatch are."""

from ...kernel.axioms import dot
from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, bind, equal, substitute, total
from ..engine.context import Context
from ..engine.instances import range_ends
from ..engine.shapes import mentions, occurrences
from ..logic.outcomes import is_random, sure
from ..logic.ranges import within
from .citing import by_variant, unless_open
from .draws import mean_of_draw
from .envelopes import root_of_square
from .general_facts import over_range
from .independence import has_independence
from .means import PLAIN, Linear, Mean
from .products import mean_of_factors
from .reading import addends, has_mean, kind_of
from .slopes import cancelled, square_root
from .stated import evaluated


def _root(context: Context, mean: Mean, term: Term) -> tuple[Term, Term, Term] | None:
    """(c, R, S), if the term is the square of c * R, where R is the random sum S and more."""
    for whole in [x for x in occurrences(term, "sum") if not mean.known(context, x)][:1]:
        scale = mean.separate(context, term).get(normal(dot(whole, whole)))
        if not scale or is_random(scale) or not (factor := square_root(scale)):
            return None
        if root := root_of_square(whole, cancelled(term / scale)):
            return factor, root, whole
    return None


def _may_be_uncorrelated(context: Context) -> bool:
    """Whether something is stated of the pairs of a range."""
    facts = (fact.conclusion for fact in context.facts("forall"))
    about_pairs = (x for x in facts if mentions(x.args[0], "forall") and range_ends(x)[0])
    return has_independence(context) or any(map(has_mean, about_pairs))


def _is_zero_on_average(context: Context, mean: Mean, term: Term) -> Theorem | None:
    return context.prove(mean.finite(term) & sure(normal(equal(mean.of(term), 0 * term))), 0)


def _cross_terms(context: Context, mean: Mean, t: Term, term: Term, low: Term) -> Theorem | None:
    """That the term is uncorrelated with each earlier one."""
    j, inside = within(context, low, t - 1)
    other = normal(substitute(term, {t: j}))
    if mean == PLAIN and (product := mean_of_factors(inside, other, term)):
        inside = inside.extend(product.finite, product.equation)
    proof = _is_zero_on_average(inside, mean, normal(dot(other, term)))
    return proof and over_range(j, low, t - 1, proof)


def mean_of_squared_sum(context: Context, mean: Mean, term: Term) -> Linear | None:
    if term.sort == VECTOR or not mentions(term, "sum") or not _may_be_uncorrelated(context):
        return None
    found = _root(context, mean, term)
    return found and unless_open("squared sum", lambda: _by_centring(context, mean, term, *found))


def _by_centring(context: Context, mean: Mean, term: Term, factor: Term, root: Term, whole: Term) -> Linear | None:
    _, low, high = whole.args
    t, inside = within(context, low, high)
    random = [part for part in addends(root) if not mean.known(context, part)]
    sums = {x: x.args[0](t) for x in occurrences(root, "sum") if x.args[1:] == (low, high)}
    summand = normal(substitute(total(*random), sums))
    drawn = mean_of_draw(inside, mean, summand)
    centred = normal(summand - (drawn.value if drawn else evaluated(inside, mean.of(summand))))
    scaled = cancelled(factor * root)
    rest = normal(scaled - factor * bind("sum", t, centred, low, high))
    if normal(dot(scaled, scaled)) is not term or not mean.known(context, rest):
        return None
    if not (fair := _is_zero_on_average(inside, mean, centred)):
        return None
    informed = context.extend(over_range(t, low, high, fair))
    inside = informed.assume(t >= low, t <= high)
    finite = inside.quick(mean.finite(square := normal(dot(centred, centred))))
    if not (finite and (crossed := _cross_terms(inside, mean, t, centred, low))):
        return None
    informed = informed.extend(over_range(t, low, high, finite, crossed))
    row = f"centred_sum_of_{kind_of(root)}"
    proof = by_variant(informed, row, mean, centred, rest, factor, low, high, index=t)
    value = factor**2 * bind("sum", t, mean.of(square), low, high) + dot(rest, rest)
    return proof and mean.stated(term, value, proof)
