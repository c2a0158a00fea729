"""Goals that are conjunctions, disjunctions or quantified, and facts that are existential."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, deduce, generalise
from ...kernel.sorts import INT, OUTCOME, REAL, fits
from ...kernel.terms import FALSE, ONE, ZERO, Term, implies, make, ordered
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import at, axiom, conclude, under, with_witness, without_witness
from ..engine.instances import candidates, instance, instances, range_ends, resolve, slots
from ..engine.scope import function
from ..engine.shapes import (
    bound_sort,
    comparison,
    is_existential,
    is_index_comparison,
    is_universal,
    literals,
    mentions,
    occurrences,
    parts,
)
from ..engine.splitting import each_case

MAX_WITNESSES = 8
QUICK_SECONDS = 0.25

Continuation = Callable[[Context], Theorem | None]


def conjunction(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Each part in turn, knowing those before it."""
    proofs = []
    for part in goal.args:
        if not (proof := context.prove(part, effort)):
            return None
        proofs.append(proof)
        context = context.extend(proof)
    return deduce(goal, proofs)


def assuming(context: Context, assumptions: Sequence[Term], then: Continuation) -> Theorem | None:
    """That the assumptions imply what `then` proves from them."""
    proof = unpacked(context.assume(*assumptions), then)
    return under(proof, *assumptions) if proof else None


def disjunction(context: Context, goal: Term, effort: int) -> Theorem | None:
    """One part, given that the others fail. The last goes first, since that is where an implication concludes."""
    if found := next(filter(None, map(context.lookup, goal.args)), None):
        return deduce(goal, [found])
    options = [part for part in reversed(goal.args) if not is_index_comparison(part)] or [goal.args[-1]]
    if len(options) > 1 and all(comparison(literal) for literal in literals(goal)):
        if found := budget.within(QUICK_SECONDS, lambda: context.quick(goal)):
            return found
        options = [part for part in options if not context.quick(negate(part))] or options
    for part in options[: 1 + effort]:
        others = [negate(other) for other in goal.args if other is not part]
        if proof := assuming(context, others, partial(Context.prove, goal=part, effort=effort)):
            return deduce(goal, [proof])
    return None


def _for_arbitrary(context: Context, goal: Term, then: Callable[[Term], Theorem | None]) -> Theorem | None:
    """A universal goal, from what `then` proves of its body at a new variable."""
    sort = bound_sort(goal)
    name = context.variable(goal, sort, "t" if sort == INT else "w" if sort == OUTCOME else "z")
    proof = then(normal(goal.args[0](name)))
    return conclude(goal, generalise(proof, name)) if proof else None


def evidently_all(context: Context, goal: Term) -> Theorem | None:
    """A side condition that may be universal."""
    return _for_arbitrary(context, goal, context.quick) if goal.op == "forall" else context.quick(goal)


def _at_arbitrary(context: Context, goal: Term, effort: int, body: Term) -> Theorem | None:
    """Facts about all tolerances or levels, which no sequence cell triggers, are taken at the new variable too."""
    tolerances = [fact for fact in context.facts("forall") if mentions(fact.conclusion, "exists")]
    at_index = instances(context, goal) if bound_sort(goal) == REAL else []
    alike = [
        instance(fact, name)
        for name in ordered(body.free - goal.free)
        for fact in (*tolerances, *at_index)
        if is_universal(fact.conclusion, name.sort)
    ]
    return unpacked(context.extend(*alike), lambda inner: inner.prove(body, effort))


def universal(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The body at an arbitrary value, else whatever technique takes the goal whole, such as induction."""
    for level in range(effort + 1):
        direct = _for_arbitrary(context, goal, partial(_at_arbitrary, context, goal, level))
        if found := direct or context.search.attempt(context, goal, level):
            return found
    return None


def induction(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A statement about all integers from some lowest one on, by ordinary induction."""
    if goal.op != "forall" or not (lows := range_ends(goal)[0]):
        return None
    start, claim = lows[0], goal.args[0]
    base = context.prove(claim(start), effort)
    if not base:
        return None
    following = normal(make("forall_from", function(INT, lambda t: implies(claim(t), claim(t + 1))), start))
    n = context.variable(("induction", goal), INT)
    # The guards of n + 1 come first, so that those of the hypothesis can be struck out.
    guards = [negate(part) for part in parts("or", normal(claim(n + 1))) if is_index_comparison(part)]
    assumptions = [n >= start, *guards, claim(n)]
    step = assuming(context, assumptions, lambda inner: settled(inner).prove(claim(n + 1), effort))
    if not step:
        return None
    steps = conclude(following, generalise(conclude(following.args[0](n), step), n))
    onward = conclude(make("forall_from", claim, start), axiom("induction", claim, start), base, steps)
    return conclude(goal, generalise(conclude(claim(n), at(onward, n)), n))


def settled(context: Context) -> Context:
    """The context with the parts of its disjunctions struck out that are evidently false."""
    while True:
        shorter = [found for fact in context.facts("or") if (found := resolve(context, fact)) and found is not fact]
        if (extended := context.extend(*shorter)) is context:
            return context
        context = extended


def distinguish(context: Context, goal: Term, cases: Sequence[Term], then: Continuation) -> Theorem | None:
    """The goal, by `then` in each combination of the cases and their negations that is not evidently impossible."""
    if not cases:
        return context.quick(FALSE) or then(settled(context))
    first, *rest = cases
    return each_case(goal, (first, ~first), lambda case: distinguish(context.assume(case), goal, rest, then))


def name_witnesses(context: Context, existence: Term, names: Sequence[Term]) -> None:
    """Have `unpacked` use these names for what a normal formula says exists, so that hints can mention them."""
    for name in names:
        if is_existential(existence, name.sort):
            context.search.names[existence] = name
            existence = normal(existence.args[0](name))


def unpacked(context: Context, then: Continuation) -> Theorem | None:
    """Run `then` with a name for each thing that is known to exist."""
    for fact in context.facts("exists"):
        if fact.conclusion not in context.witnesses:
            name, sort = context.search.names.get(fact.conclusion), bound_sort(fact.conclusion)
            if name is None or any(name in formula.free for formula in context.hypotheses):
                name = context.variable(fact.conclusion, sort, "n" if sort == INT else "c", is_index=False)
            proof = unpacked(context.naming(fact.conclusion, name), then)
            return without_witness(fact, name, proof) if proof else None
    return then(context)


def _with_chosen(context: Context, goal: Term, witness: Term, effort: int) -> Theorem | None:
    """The goal at a witness that the author chose, which is then not offered to the quantifiers inside."""
    search, all_chosen = context.search, context.search.witnesses
    search.witnesses = others = [*all_chosen]
    others.remove(witness)
    try:
        rest = normal(goal.args[0](witness))
        proof = existential(context, rest, effort) if rest.op == "exists" and others else context.prove(rest, effort)
    finally:
        search.witnesses = all_chosen
    return with_witness(goal, witness, proof) if proof else None


def existential(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Try the author's witness, or else the terms at hand."""
    if goal.op != "exists":
        return None
    sort, denial = bound_sort(goal), negate(goal)
    if chosen := [term for term in context.search.witnesses if fits(term.sort, sort)]:
        return _with_chosen(context, goal, chosen[0], effort)
    triggered = [value for fact in context.known for value in candidates(denial, slots(fact))]
    names = [name for fact in (goal, *reversed(context.known)) for name in occurrences(fact, "variable")]
    options = [*context.witnesses.values(), *range_ends(denial)[0], *triggered, *names, ONE, ZERO]
    for witness in islice((term for term in dict.fromkeys(options) if fits(term.sort, sort)), MAX_WITNESSES):
        if proof := context.prove(goal.args[0](witness), max(effort - 1, 0)):
            return with_witness(goal, witness, proof)
    return None
