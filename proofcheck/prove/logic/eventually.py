"""Statements about all large integers. Finitely many of them hold together from the latest threshold on."""

from collections.abc import Sequence

from ...kernel.normal import normal
from ...kernel.rules import Theorem, assume, generalise
from ...kernel.sorts import INT, REAL
from ...kernel.terms import ONE, Term, any_of, implies, make, number, ordered
from ..engine.context import Context
from ..engine.derive import at, conclude, under, with_witness
from ..engine.rows import Lemma
from ..engine.scope import fresh
from ..engine.shapes import bound_sort, is_existential, is_universal, mentions, parts
from .connectives import unpacked


def late_part(formula: Term, t: Term) -> Term | None:
    """What a normal formula says of the integer t, if it says this of all large ones."""
    if not is_existential(formula, INT):
        return None
    threshold = fresh("n", INT)
    onward = normal(formula.args[0](threshold))
    if not is_universal(onward, INT):
        return None
    options, early = parts("or", normal(onward.args[0](t))), normal(t < threshold)
    claim = any_of(*(part for part in options if part is not early))
    return claim if early in options and threshold not in claim.free else None


def for_all_large(context: Context, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    """A goal about all large integers, at one that is positive and large enough for the context and for the facts."""
    t = context.variable(("large", goal), INT)
    if (claim := late_part(goal, t)) is None:
        return None
    informed = context.extend(*facts)

    def prove(named: Context) -> Theorem | None:
        thresholds = {existence: n for existence, n in named.witnesses.items() if late_part(existence, t) is not None}
        late = [at(assume(existence.args[0](n)), t) for existence, n in thresholds.items()]
        late += [at(fact, t) for fact in informed.facts("forall") if bound_sort(fact.conclusion) == INT]
        start = number(3) if mentions(claim, "log") else ONE  # from where the logarithm is at least 1
        bounds = [t >= start, *(t >= n for n in thresholds.values())]
        proof = unpacked(named.assume(*bounds).extend(*late), lambda inner: inner.prove(claim, effort))
        if not proof:
            return None
        latest, orders = start, []
        for n in thresholds.values():
            orders.append(Lemma("past_both").at(t, latest, n))
            latest = make("max", latest, n)
        body = conclude(implies(t >= latest, claim), under(proof, *bounds), *orders)
        onward = generalise(conclude(normal(goal.args[0](latest)).args[0](t), body), t)
        return with_witness(goal, latest, onward)

    return unpacked(informed, prove)


def eventually(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Known limits are taken at each real variable of the goal, which may be the margin that it allows."""
    if goal.op != "exists" or context.search.witnesses:
        return None
    margins = [name for name in ordered(goal.free) if name.sort == REAL and context.lookup(normal(name > 0))]
    limits = [fact for fact in context.facts("forall") if bound_sort(fact.conclusion) == REAL]
    return for_all_large(context, goal, [at(limit, margin) for limit in limits for margin in margins], effort)
