"""Goals about extrema: name the places at which they are attained, and let them bound all other terms."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from ...kernel.normal import negate, normal
from ...kernel.rules import Theorem
from ...kernel.sorts import EXTREMA, INT, VECTOR
from ...kernel.terms import FALSE, Term, substitute, subterms
from ..algebra.arithmetic import both_directions
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import with_witness
from ..engine.instances import instances, range_ends
from ..engine.plausibility import plausible
from ..engine.scope import function
from ..engine.shapes import (
    comparison,
    is_existential,
    is_index_comparison,
    mentions,
    occurrences,
    parts,
    relation,
)
from ..logic.connectives import settled
from ..logic.ranges import INDEX, Series, in_terms_of, series, within
from .averages import Bound, against_sums, bound_of, by_averaging
from .extrema import direction, encloses, from_each_term, split_extremum
from .polynomials import trend

MAX_EXTREMA = 6  # that are followed in one goal


def _has_extremum(term: Term) -> bool:
    return mentions(term, "minimum") or mentions(term, "maximum")


def _stated(context: Context, goal: Term) -> list[Theorem]:
    """The comparisons that are known, directly or at an index of the goal."""
    facts = (*context.facts("le", "lt", "eq"), *instances(context, goal))
    return [fact for fact in facts if comparison(fact.conclusion)]


def _given(context: Context, goal: Term) -> list[Term]:
    """Those that say more of an extremum than its definition does."""
    return [fact.conclusion for fact in _stated(context, goal) if any(map(_has_extremum, fact.hypotheses))]


def _extrema(*formulas: Term) -> list[Term]:
    """The outermost first."""
    found = (atom for formula in formulas for atom in reversed(occurrences(formula, *EXTREMA)))
    return list(dict.fromkeys(found))[:MAX_EXTREMA]


def _slope(context: Context, formula: Term, atom: Term) -> int:
    """1 if the inequality seems easier to meet as the extremum gets more extreme, -1 if harder, else 0."""
    return direction(series(atom)) * trend(context, formula.args[1], atom) if formula.op in ("le", "lt") else 0


def _relations(context: Context, extrema: Sequence[Term]) -> Iterator[Theorem | None]:
    """Between extrema of the same terms."""
    for whole, part in permutations(map(series, extrema), 2):
        if whole[:2] == part[:2]:
            yield encloses(context, whole, part)
            if whole.low is part.low or whole.high is part.high:
                yield split_extremum(context, whole, part.high if whole.low is part.low else part.low - 1)


def has_bounds(context: Context, goal: Term) -> bool:
    """Whether `with_bounds` has made this context for this goal."""
    return goal in context.remember("with bounds", set[Term])


def with_bounds(context: Context, goal: Term, bounds: Sequence[Bound], effort: int) -> Theorem | None:
    """The goal, knowing the bounds at each index and against each sum present, or else through a mean."""
    stated = (fact.conclusion for fact in _stated(context, goal))
    present = (atom for formula in (goal, *stated) for atom in occurrences(formula, "sum"))
    sums = [atom for atom in dict.fromkeys(present) if atom.sort != VECTOR]
    facts = [fact for bound in bounds for fact in (bound.theorem, *against_sums(context, bound, sums))]
    informed = context.extend(*facts)
    informed.remember("with bounds", set[Term]).add(goal)
    own = [bound for bound in bounds if bound.atom in occurrences(goal, bound.atom.op)]

    def through_a_mean() -> Theorem | None:
        return next(filter(None, (by_averaging(context, goal, bound, effort) for bound in own)), None)

    if own and len(facts) == len(bounds) and (proof := budget.within(budget.remaining() / 2, through_a_mean)):
        return proof
    return informed.prove(goal, effort) or through_a_mean()


def _attained(context: Context, goal: Term, named: tuple[Term, ...], effort: int) -> Theorem | None:
    """A goal needs an extremum's place where a more extreme one would hurt it, and a given where that would help."""
    context = settled(context)
    stated = _given(context, goal)
    helped = [atom for formula in stated for atom in _extrema(formula) if _slope(context, formula, atom) > -1]
    slopes = {atom: _slope(context, goal, atom) for atom in _extrema(goal)}
    wanted = [atom for atom in (*(atom for atom in slopes if slopes[atom] < 1), *helped) if atom not in named]
    if wanted and len(named) < MAX_EXTREMA:
        atom = wanted[0]
        return from_each_term(
            context,
            series(atom),
            lambda value: goal if slopes.get(atom) == 1 else substitute(goal, {atom: value}),
            lambda inside, rest: inside.quick(rest) or _attained(inside, rest, (*named, atom), effort),
            is_known_equal=not slopes.get(atom) or atom in subterms(*context.hypotheses),
        )
    extrema = _extrema(goal, *stated)
    related = context.extend(*filter(None, _relations(context, extrema)))
    return with_bounds(related, goal, [bound_of(series(atom)) for atom in extrema], effort)


def by_terms_of_extrema(context: Context, goal: Term, effort: int) -> Theorem | None:
    if not (comparison(goal) or goal is FALSE or goal.op == "exists") or has_bounds(context, goal):
        return None
    if not any(map(_has_extremum, (goal, *context.hypotheses))):
        return None
    if not _extrema(goal, *_given(context, goal)) or not plausible(context, goal):
        return None
    return both_directions(context, goal, effort) if goal.op == "eq" else _attained(context, goal, (), effort)


def at_the_best_index(context: Context, goal: Term, effort: int) -> Theorem | None:
    """That some index of a range meets an inequality, as the one does that leaves the most room."""
    if not is_existential(goal, INT):
        return None
    lows, highs = range_ends(negate(goal))
    claims = [part for part in parts("and", normal(goal.args[0](INDEX))) if not is_index_comparison(part)]
    if not len(lows) == len(highs) == len(claims) == 1 or claims[0].op not in ("le", "lt"):
        return None
    room = Series("maximum", function(INT, in_terms_of(claims[0].args[1], INDEX)), lows[0], highs[0])
    if not (enough := context.prove(relation(claims[0].op, room.term), effort)):
        return None

    def as_witness(inside: Context, _: Term) -> Theorem | None:
        t = within(context, room.low, room.high)[0]
        proof = inside.quick(goal.args[0](t))
        return proof and with_witness(goal, t, proof)

    context = context.extend(enough)
    return from_each_term(context, room, lambda _: goal, as_witness, is_known_equal=True)
