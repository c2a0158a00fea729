"""Inequalities between the expectations present, each the integral of one that holds at every outcome."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from ...kernel.normal import expand, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import VECTOR
from ...kernel.terms import ONE, Term
from ..algebra.saturation import gather
from ..engine import budget
from ..engine.combination import combine
from ..engine.context import Context
from ..engine.plausibility import plausible
from ..engine.shapes import atoms, occurrences
from ..logic.outcomes import almost_surely, is_random, outside, pointwise, surely
from .conditioning import evaluations
from .covariances import covariances, power_means
from .guesses import lines, lower_degrees, partial_means, supports, tails, unions
from .integrability import linearised
from .integration import integral_of
from .means import PLAIN, mean_in
from .plain import PlainClaim
from .reading import random_monomials
from .stated import gaps


def _integral(context: Context, term: Term, sign: Theorem | None) -> list[Theorem]:
    """That the mean of a term is nonnegative, written out by linearity, if the term is almost surely."""
    linear = sign and linearised(context, PLAIN, term)
    return [integral_of(linear, sign)] if sign and linear else []


def _integrals(context: Context, guesses: Iterable[Term], effort: int) -> Iterator[Theorem]:
    inner = pointwise(context)
    for guess in dict.fromkeys(map(normal, guesses)):
        budget.check(500)
        sign = normal(guess >= 0)
        if plausible(inner, sign) and (context.facts("forall") or PlainClaim(inner, sign).is_plausible()):
            yield from _integral(context, guess, surely(context, sign, max(effort - 1, 0)))


def _stated(context: Context, present: list[Term], fixed: list[Term]) -> Iterator[tuple[Term, Theorem]]:
    """The inequalities at the outcome, and products of two linear ones, whose monomials are present or simple."""
    inner = pointwise(context)
    everything = [*(atom for term in present for atom in atoms(term)), *fixed]
    found = gather(inner, (), 0, also=everything)
    available = random_monomials(ONE, *present)
    simple = []
    for formula, fact in found.comparisons.items():
        for term in gaps([formula]) if is_random(formula) else ():
            used, length = random_monomials(term), len(expand(term))
            if length > 1 and all(monomial.op in ("inner", "conditional") for monomial in used - available):
                yield term, combine(term >= 0, fact)
            if len(used - {ONE}) == 1 and length <= 3:
                simple.append(term)
    for left, right in combinations(simple[:8], 2):
        if random_monomials(left * right) <= available and (sign := inner.quick(left * right >= 0)):
            yield left * right, sign


def moment_facts(context: Context, present: Sequence[Term], effort: int) -> list[Theorem]:
    means = tuple(atom for atom in present if atom.op == "expectation")
    if not means or (effort < 2 and context is not outside(context)):
        return []
    context = outside(context)
    fixed = [atom for atom in present if atom.op in ("value", "grad") and not is_random(atom)]
    integrands = [mean_in(atom)[1] for atom in means if atom.sort != VECTOR]
    available = random_monomials(ONE, *(mean_in(atom)[1] for atom in means))

    def is_at_hand(guess: Term) -> bool:
        """Whether the guess brings in no new moment."""
        centres = (mean_in(atom)[1] for atom in occurrences(normal(guess), "expectation"))
        return all(monomial.op == "inner" for monomial in random_monomials(guess, *centres) - available)

    def facts() -> Iterator[Theorem]:
        yield from power_means(context, integrands)
        for term in integrands:
            guesses = [*lines(context, term), *lower_degrees(context, term), *supports(context, term, fixed)]
            yield from _integrals(context, guesses if effort else filter(is_at_hand, guesses), effort)
            yield from _integrals(context, filter(is_at_hand, tails(context, term, integrands)), effort)
        if effort:
            for term, sign in _stated(context, integrands, fixed):
                yield from _integral(context, term, almost_surely(context, sign))
            yield from _integrals(context, unions(integrands), effort)
            for atom in means:
                yield from evaluations(context, PLAIN, mean_in(atom)[1], effort)
        if effort > 1:
            yield from covariances(context, integrands)
            yield from _integrals(context, (guess for term in integrands for guess in partial_means(term)), 0)

    return context.remember(("moments", frozenset(means), min(effort, 2)), lambda: list(facts()))
