"""The mean of a term that takes one of two forms, as a coin decides which is independent of both."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.terms import FALSE, TRUE, Term, equal, substitute
from ..engine.context import Context
from ..engine.derive import by_cases
from ..engine.equations import Definition, unfolding
from ..engine.shapes import constant, occurrences
from ..logic.outcomes import almost_surely, pointwise
from .integrability import linearised
from .means import PLAIN, Linear, Mean
from .measurability import nearby
from .products import mean_of_factors
from .reading import cells, indicator, values_in
from .unfolding import with_branches_taken


class Toss(NamedTuple):
    """The term is tails + weight * (heads - tails), where the weight is 0 or 1."""

    weight: Term
    heads: Term
    tails: Term

    @property
    def mixture(self) -> Term:
        return normal(self.tails + self.weight * (self.heads - self.tails))


def _by_test(context: Context, term: Term, test: Term) -> tuple[Toss, Theorem] | None:
    heads, tails = (normal(substitute(term, {test: x, negate(test): ~x})) for x in (TRUE, FALSE))
    toss = Toss(indicator(test), heads, tails)
    branches = [(x, with_branches_taken(normal(term - toss.mixture), context.assume(x))) for x in (test, negate(test))]
    proofs = [(case, proof) for case, proof in branches if proof]
    return (toss, by_cases(equal(term, toss.mixture), proofs)) if len(proofs) == 2 else None


def _by_values(term: Term, cell: Term, fact: Theorem) -> tuple[Toss, Theorem] | None:
    values = values_in(fact.conclusion, cell)
    if len(values) != 2 or not constant(values[1] - values[0]):
        return None
    tails, heads = (normal(substitute(term, {cell: value})) for value in values)
    toss = Toss(normal((cell - values[0]) / (values[1] - values[0])), heads, tails)
    gap = normal(term - toss.mixture)
    cases = zip(fact.conclusion.args, values, strict=True)
    branches = [(case, unfolding(gap, [Definition(cell, value, assume(case))])) for case, value in cases]
    return toss, by_cases(equal(term, toss.mixture), branches, fact)


def _tosses(context: Context, mean: Mean, term: Term) -> Iterator[tuple[Toss, Theorem] | None]:
    inner = pointwise(context)
    unknown = [cell for cell in cells(term) if not mean.known(context, cell)]
    for atom in [x for x in occurrences(term, "if") if not mean.known(context, x.args[0])][:1]:
        yield _by_test(inner, term, atom.args[0])
    for cell in unknown:
        yield from (_by_values(term, cell, fact) for fact in nearby(inner, cell, "or"))


def mean_over_coin(context: Context, mean: Mean, term: Term) -> Linear | None:
    for toss, same in filter(None, _tosses(context, mean, term)):
        jump = normal(toss.heads - toss.tails)
        if len(expand(term)) == 1 and toss.mixture is term:
            continue
        fixed = mean.known(context, toss.tails)
        finite = None if fixed else context.quick(mean.finite(toss.tails))
        base = mean.constant(toss.tails, fixed) if fixed else finite and mean.itself(toss.tails, finite)
        if known := mean.known(context, jump):
            weight = linearised(context, mean, toss.weight)
            change = weight and mean.scaled(jump, known, weight)
        else:
            change = mean_of_factors(context, toss.weight, jump) if mean == PLAIN else None
        if base and change:
            return mean.version(term, almost_surely(context, same), mean.added(base, change))
    return None
