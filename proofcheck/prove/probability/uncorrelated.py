"""The second moment of a sum whose terms are uncorrelated, as those of a minibatch are."""

from ...kernel.axioms import dot
from ...kernel.normal import expand, normal
from ...kernel.polynomial import monomial_term
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import Term, bind, equal, substitute, total
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import range_ends
from ..engine.shapes import mentions, occurrences
from ..logic.outcomes import is_random, sure
from ..logic.ranges import for_each_index, within
from .citing import by_variant, unless_open
from .draws import mean_of_draw
from .envelopes import root_of_square
from .independence import has_independence
from .means import PLAIN, Linear, Mean
from .products import mean_of_factors
from .slopes import cancelled, square_root
from .stated import evaluated


def _root(context: Context, mean: Mean, term: Term) -> tuple[Term, Term, Term] | None:
    """(c, R, S), if the term is the square of c * R, where R is the random sum S and more."""
    for whole in [x for x in occurrences(term, "sum") if not mean.known(context, x)][:1]:
        scale = mean.separate(context, term).get(normal(dot(whole, whole)))
        factor = square_root(scale) if scale is not None and not is_random(scale) else None
        root = root_of_square(whole, cancelled(term / scale)) if factor is not None and scale is not None else None
        if factor is not None and root is not None:
            return factor, root, whole
    return None


def _may_be_uncorrelated(context: Context) -> bool:
    """Whether something is stated of the pairs of a range."""
    facts = (fact.conclusion for fact in context.facts("forall"))
    about_pairs = (x for x in facts if mentions(x.args[0], "forall") and range_ends(x)[0])
    return has_independence(context) or any(
        mentions(x, "expectation") or mentions(x, "conditional") for x in about_pairs
    )


def _is_zero_on_average(context: Context, mean: Mean, term: Term, first: Theorem | None = None) -> Theorem | None:
    claim = mean.finite(term) & sure(normal(equal(mean.of(term), 0 * term)))
    return context.extend(*filter(None, [first])).prove(claim, 0)


def _cross_terms(context: Context, mean: Mean, t: Term, term: Term, low: Term) -> Theorem | None:
    """That the term is uncorrelated with each earlier one."""
    j, inside = within(context, low, t - 1)
    other = normal(substitute(term, {t: j}))
    product = mean_of_factors(inside, other, term) if mean == PLAIN else None
    both = (
        conclude(product.finite.conclusion & product.equation.conclusion, product.finite, product.equation)
        if product
        else None
    )
    proof = _is_zero_on_average(inside, mean, normal(dot(other, term)), both)
    return proof and for_each_index(j, low, t - 1, proof.conclusion, proof)


def mean_of_squared_sum(context: Context, mean: Mean, term: Term) -> Linear | None:
    if term.sort == VECTOR or not mentions(term, "sum") or not _may_be_uncorrelated(context):
        return None
    found = _root(context, mean, term)
    return found and unless_open("squared sum", lambda: _by_centring(context, mean, term, found))


def _by_centring(context: Context, mean: Mean, term: Term, found: tuple[Term, Term, Term]) -> Linear | None:
    factor, root, (_, low, high) = found[0], found[1], found[2].args
    t, inside = within(context, low, high)
    random = [monomial_term(*entry) for entry in expand(root).items() if not mean.known(context, monomial_term(*entry))]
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
    informed = context.extend(for_each_index(t, low, high, fair.conclusion, fair))
    inside = informed.assume(t >= low, t <= high)
    finite = inside.quick(mean.finite(square := normal(dot(centred, centred))))
    if not (finite and (crossed := _cross_terms(inside, mean, t, centred, low))):
        return None
    each = conclude(finite.conclusion & crossed.conclusion, finite, crossed)
    informed = informed.extend(for_each_index(t, low, high, each.conclusion, each))
    row = f"centred_sum_of_{'vectors' if root.sort == VECTOR else 'numbers'}"
    proof = by_variant(informed, row, mean, centred, rest, factor, low, high, index=t)
    value = factor**2 * bind("sum", t, mean.of(square), low, high) + dot(rest, rest)
    return proof and mean.stated(term, value, proof)
