"""That a series or an integral does not exist, or a sequence does not settle, and what follows from that."""

from collections.abc import Iterator

from ...kernel.axioms import absolute, log
from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT
from ...kernel.terms import FALSE, ONE, ZERO, Term, bind, equal, number, substitute, total
from ..engine.context import Context
from ..engine.derive import by_contradiction, conclude, with_witness
from ..engine.instances import range_ends
from ..engine.rows import Lemma
from ..engine.shapes import atoms, is_existential, mentions, occurrences
from ..logic.connectives import unpacked
from .asymptotics import branches, is_alternating, leading
from .attempts import attempt_at, first, proved
from .descent import with_descent
from .integrals import below
from .intervals import beyond, from_known, size_of
from .late_terms import divergent, known_divergent, known_summable, started_at, summability
from .limits import known_limits, limit, vanishing_term
from .primitives import zero_of
from .sequences import T, bounds_on, by_row, increment, is_explicit, is_running, later, size, summands
from .summability import by_comparison, tested
from .totals import Total

NEAR = 1000  # how closely a pole is looked at, and by how much it may be weaker than 1/s


def _absurd(context: Context, effort: int) -> Theorem | None:
    """False, as a sequence that is known not to be summable is."""
    for term, heavy in known_divergent(context).items():
        if any(later(term, by) in known_summable(context) for by in (1, -1)):
            small = tested(context, term, effort, is_doubted=True)
            return small and conclude(FALSE, small, heavy)
        informed = with_descent(context, effort)
        if small := known_summable(informed).get(term) or tested(informed, term, effort, is_doubted=True):
            return conclude(FALSE, small, heavy)
    return None


def _by_parity(context: Context, term: Term, small: Theorem, effort: int) -> Iterator[Theorem | None]:
    """False, from the terms at the even indices or at the odd ones."""
    signs = {atom: ONE for atom in occurrences(term, "pow") if is_alternating(atom)}
    for k, guess in enumerate(branches(term) or ([normal(substitute(term, signs))] if signs else [])):
        own, guess = (normal(substitute(x, {T: 2 * T + k})) for x in (term, guess))
        if guess is not ZERO and (absurdity := _not_summable(context, guess, effort)):
            part = by_row("summable_every_other", [term, k], small)
            if found := part if own is guess else by_comparison(context, guess, own, part, effort):
                yield conclude(FALSE, found, absurdity)


def _by_scale(context: Context, term: Term, small: Theorem, effort: int) -> Iterator[Theorem | None]:
    """False, as the terms are no smaller than 1/t, or than a multiple of 1/(t*log(t))."""
    order = leading(term)
    if order and order[0] is not ZERO and order[1] < -1:
        return
    if order and order[1] > -1 and (found := by_comparison(context, normal(1 / T), term, small, effort)):
        yield conclude(FALSE, found, *filter(None, [by_row("harmonic_diverges", [ONE])]))
    weight = normal(4 / total(*map(size, summands(term).values()))) if mentions(term, "log") else ONE
    larger = by_row("summable_linear", [term, ZERO, weight, ONE], small, by_row("summable_zero", [ONE]))
    if found := by_comparison(context, normal(1 / (T * log(T))), normal(weight * term), larger, effort):
        yield conclude(FALSE, found, *filter(None, [by_row("bertrand_diverges", [ONE])]))


def _by_shares(context: Context, term: Term, small: Theorem, effort: int) -> Iterator[Theorem | None]:
    """False, as the terms are no smaller than the shares that those of a divergent series have in its partial sums."""
    for whole in (x for x in occurrences(term, "sum") if is_running(x) and x.args[2] is T):
        terms, low = increment(whole), whole.args[1]
        offsets = (normal(x - whole) for x in occurrences(term, "add") if whole in x.args)
        c = next((x for x in offsets if T not in x.free), ZERO)
        heavy = divergent(context, terms, effort)
        signs = heavy and proved(context, bind("forall_from", T, terms >= 0, low), effort)
        start = signs and proved(context, c + substitute(terms, {T: low}) > 0, effort)
        if absurdity := by_row("abel_dini", [terms, c, low], heavy, signs, start):
            share = normal(terms / (c + whole))
            found = small if share is term else by_comparison(context, share, term, small, effort)
            yield found and conclude(FALSE, found, absurdity)


def _not_summable(context: Context, term: Term, effort: int) -> Theorem | None:
    def ways() -> Iterator[Theorem | None]:
        small = assume(summability(term))
        yield from _by_shares(context, term, small, effort)
        yield _absurd(context.extend(small), effort)
        yield from _by_parity(context, term, small, effort)
        is_bounded_below = any(side < 0 and x is not ZERO for side, x in bounds_on(context, term))
        if is_bounded_below or (is_explicit(term) and not any(map(is_alternating, atoms(term)))):
            yield from _by_scale(context, term, small, effort)

    if term in known_divergent(context) or term in known_summable(context):
        return known_divergent(context).get(term)
    if T not in term.free:
        return by_row("constant_diverges", [term, ONE], proved(context, ~equal(term, 0), effort))
    absurdity = first(ways())
    return absurdity and by_contradiction(normal(~summability(term)), absurdity)


def _other_limit(context: Context, goal: Term, term: Term, effort: int) -> Theorem | None:
    if not (own := limit(context, term, effort)) or not (apart := proved(context, ~equal(own.value, 0), effort)):
        return None
    null = known_limits(context.assume(negate(goal))).get(term)
    same = by_row("limit_unique", [term, own.value, ZERO], own.theorem, null)
    return same and by_contradiction(goal, conclude(FALSE, same, apart))


def _far_witness(context: Context, goal: Term, effort: int) -> Theorem | None:
    """An even or an odd index past a given one."""
    lows, highs = range_ends(negate(goal))
    far = 2 * total(ONE, *map(absolute, lows))
    for t in (far, far + 1) if lows and not highs else ():
        if proof := context.prove(goal.args[0](t), effort):
            return with_witness(goal, normal(t), proof)
    return None


def _is_explicit_bound(goal: Term) -> bool:
    return mentions(goal, "if") or mentions(goal, "pow") or all(name.sort == INT for name in goal.free)


def by_divergence(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op == "not" and (claim := goal.args[0]).op == "summable" and T not in goal.free:
        found = _not_summable(context, normal(claim.args[0](T)), effort)
        return found and started_at(found, claim.args[1])
    if goal.op == "exists" and (term := vanishing_term(negate(goal))) is not None:
        return _other_limit(context, goal, term, effort)
    if is_existential(goal, INT) and not mentions(goal, "forall"):
        if _is_explicit_bound(goal) and (found := _far_witness(context, goal, effort)):
            return found
    elif goal is not FALSE and (goal.op != "forall" or mentions(goal.args[0], "forall")):
        return None
    if context.search.depth > 1 or not known_divergent(context):
        return None
    absurdity = unpacked(context.assume(negate(goal)), lambda inner: _absurd(inner, effort))
    return absurdity and by_contradiction(goal, absurdity)


def _slow_tail(context: Context, whole: Total, effort: int) -> Theorem | None:
    s = whole.name(context)
    scale, larger = 1 / (s * log(s)), NEAR * absolute(whole.at(s))
    if not (found := beyond(context, whole, scale <= larger)):
        return None
    informed, point, at_each = found
    tail = whole.over(point)
    has, none = first(from_known(informed, tail)), Lemma("bertrand_has_no_integral")(informed, point)

    def attempt(inner: Context, goal: Term) -> Theorem | None:
        return proved(inner.extend(at_each(tail.name(informed))), goal, effort)

    bound = has and size_of(tail, has, number(NEAR))
    small = bound and below(informed, tail.with_body(s, scale), tail.with_body(s, larger), bound, attempt, effort)
    return small and none and conclude(FALSE, small, none)


def _poles(context: Context, whole: Total, effort: int) -> Iterator[Theorem | None]:
    s = whole.name(context)
    bases = (atom.args[0] for atom in occurrences(whole.at(s), "inv", "pow") if s in atom.args[0].free)
    for pole in dict.fromkeys(filter(None, (zero_of(base, s) for base in bases))):
        for other in (pole + ONE / NEAR, pole - ONE / NEAR, *whole.ends):
            is_left = bool(context.quick(pole < other))
            near = whole.over(pole, other) if is_left else whole.over(other, pole)
            none = Lemma("no_pole_on_the_left" if is_left else "no_pole_on_the_right")(context, *near.ends)
            if none and (has := first(from_known(context, near))):
                scale = near.with_body(s, 1 / (s - pole if is_left else pole - s))
                bound = near.with_body(s, NEAR * absolute(whole.at(s)))
                small = below(context, scale, bound, size_of(near, has, number(NEAR)), attempt_at(effort), effort)
                yield small and conclude(FALSE, small, none)


def absence(context: Context, whole: Total, effort: int) -> Theorem | None:
    """That there is no integral, as the integrand is at least as large as one that has none."""
    informed = context.assume(whole.exists)
    absurdity = first(_poles(informed, whole, effort))
    if not absurdity and whole.is_endless:
        absurdity = _slow_tail(informed, whole, effort)
    return absurdity and by_contradiction(negate(whole.exists), absurdity)
