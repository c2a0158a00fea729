"""What holds of all late terms of a sequence, and whether it is summable, which only those decide."""

from functools import partial

from ...kernel.normal import normal
from ...kernel.rules import Theorem
from ...kernel.sorts import INT
from ...kernel.terms import ONE, ZERO, Term, bind, make, substitute
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import conclude
from ..engine.instances import range_ends
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.search import SECONDS
from ..logic.eventually import for_all_large
from .attempts import once
from .sequences import T, by_row, is_explicit, size

LATE_SHARE = 0.6  # of a technique's seconds, for each way to prove a claim about late terms, as most are guesses


def summability(term: Term) -> Term:
    """From 1, since the start makes no difference."""
    return normal(bind("summable", T, term, ONE))


def summable(context: Context, term: Term, effort: int) -> Theorem | None:
    return context.prove(summability(term), effort)


def divergent(context: Context, term: Term, effort: int) -> Theorem | None:
    if known := known_divergent(context).get(term):
        return known
    return None if term in known_summable(context) else _briefly(context, ~summability(term), effort)


def _briefly(context: Context, goal: Term, effort: int) -> Theorem | None:
    return budget.within(LATE_SHARE * SECONDS[effort], partial(context.prove, goal, effort))


def started_at(fact: Theorem, start: Term) -> Theorem:
    """That a sequence is summable, or that it is not, from another start."""
    is_denied = fact.conclusion.op == "not"
    body, old = (fact.conclusion.args[0] if is_denied else fact.conclusion).args
    moved, law = make("summable", body, start), Lemma("summable_from_elsewhere")
    if old is start:
        return fact
    if is_denied:
        return conclude(~moved, fact, law.at(body, old, start))
    return conclude(moved, fact, law.at(body, start, old))


def known_summable(context: Context) -> dict[Term, Theorem]:
    return {normal(fact.conclusion.args[0](T)): started_at(fact, ONE) for fact in context.facts("summable")}


def known_divergent(context: Context) -> dict[Term, Theorem]:
    denied = ((fact.conclusion.args[0], fact) for fact in context.facts("not"))
    return {normal(claim.args[0](T)): started_at(fact, ONE) for claim, fact in denied if claim.op == "summable"}


def eventually(claim: Term) -> Term:
    start = fresh("n", INT)
    return normal(bind("exists", start, bind("forall_from", T, claim, start)))


def _starts(context: Context) -> list[Term]:
    ends = (range_ends(fact.conclusion) for fact in context.facts("forall"))
    return list(dict.fromkeys(low for lows, highs in ends for low in lows if not highs and low not in (ZERO, ONE)))


def starts(context: Context) -> list[Theorem]:
    """That large integers lie past the start of each given about all later ones."""
    return [Lemma("archimedes").at(low + 1) for low in (ONE, *_starts(context))]


@once
def late(context: Context, claim: Term, effort: int) -> Theorem | None:
    """The claim, at all large values of `T`."""
    goal = eventually(claim)
    if is_explicit(normal(claim)) or context.lookup(goal):
        return context.prove(goal, effort)
    direct = partial(for_all_large, context, goal, starts(context), effort)
    return budget.within(LATE_SHARE * SECONDS[effort], direct) or _briefly(context, goal, effort)


def no_larger(context: Context, term: Term, other: Term, effort: int) -> Theorem | None:
    """That one sequence is in the end no larger in size than another. Known signs spare the cases of `abs`."""
    t = context.variable("far out", INT)  # what is evident there is a good guess at what holds in the end
    inside = context.assume(t >= 3, *(t > low for low in _starts(context)))
    for side in (1, -1):
        if inside.quick(side * substitute(term, {T: t}) >= 0):
            other = -other if inside.quick(substitute(other, {T: t}) < 0) else other
            x = side * term
            return by_row("below_in_size", [x, other], late(context, (x >= 0) & (x <= other), effort))
    return late(context, size(term) <= size(other), effort)
