"""Rates over a horizon: find a potential that one step preserves, and prove the goal by induction on it."""

from collections.abc import Iterator
from itertools import product

from ...kernel.normal import expand, negate, normal
from ...kernel.rules import Theorem, assume
from ...kernel.sorts import INT, OUTCOME, VECTOR
from ...kernel.terms import ONE, ZERO, Term, equal, ordered, subterms
from ..engine import budget
from ..engine.context import Context
from ..engine.derive import by_identity
from ..engine.instances import range_ends, slots
from ..engine.search import MAX_EFFORT, SECONDS
from ..engine.shapes import comparison, occurrences, opposite, relation
from ..logic.connectives import settled
from ..logic.induction import from_some_start, up_to
from .ansatz import WORK, TooLarge
from .classes import Grade, as_fact, classes
from .estimation import by_estimation, by_sign, is_estimable
from .features import Feature, Method, Target, at, target_of
from .parameters import Undecided
from .surroundings import Moment, squared
from .synthesis import Program

MAX_COST = (2, 3, 5, 6)  # of a trial, at each effort
LEVEL_COSTS = (1, 1, 3)  # of the features up to each level
MAX_SPLITS = 2

_Trial = tuple[Method, tuple[Feature, ...], Grade, int]  # with the inequalities to do without, and the added degree


class _Candidates:
    """The programs for one goal, from the smallest up. Each is solved once."""

    def __init__(self, context: Context, target: Target, start: Term) -> None:
        earlier, own = (Method(context, target, normal(first), recalls=True) for first in (start - 1, start))
        afresh = [Method(context, target, start, recalls=False)] if own.looks_back else []
        self.methods = [earlier, *afresh, own] if earlier.takes_a_step else [*afresh, own]
        self.programs: dict[tuple[Method, tuple[Feature, ...], Grade], Program] = {}
        self.outcomes: dict[tuple[Program, int], Term | None] = {}

    def _trials(self, effort: int) -> list[_Trial]:
        """The cheapest first."""
        is_smooth = any(function.smooth for function in classes(self.methods[0].context).values())
        simple = Grade.SHARP if is_smooth else Grade.BASIC
        costs: dict[_Trial, int] = {}
        for place, method in enumerate(self.methods):
            for features in method.usual_features():
                costs |= {(method, features, simple, extra): place + 2 * extra for extra in (0, 1)}
            variants = [(0, method.features(0), simple)]
            variants += [(cost, method.features(level), Grade.BASIC) for level, cost in enumerate(LEVEL_COSTS)]
            for (cost, features, without), extra in product(variants, range(MAX_COST[effort] + 1)):
                costs.setdefault((method, features, without, extra), cost + extra + place)
        return sorted((trial for trial in costs if costs[trial] <= MAX_COST[effort]), key=costs.__getitem__)

    def potentials(self, effort: int) -> Iterator[tuple[Method, Term]]:
        too_large: set[Program] = set()
        for method, features, without, extra in self._trials(effort):
            key = method, features, without
            if key not in self.programs:
                self.programs[key] = Program(*key)
            program = self.programs[key]
            try:
                if (program, extra) not in self.outcomes and program not in too_large:
                    self.outcomes[program, extra] = program.solve(extra, WORK[effort])
            except TooLarge:
                too_large.add(program)
            if potential := self.outcomes.get((program, extra)):
                yield method, potential
                self.outcomes[program, extra] = None


def _estimated(context: Context, goal: Term, effort: int, moment: Moment | None = None) -> Theorem | None:
    context, goal = settled(context), normal(goal)
    found = context.lookup(goal) or by_estimation(context, goal, min(effort + 1, MAX_EFFORT), moment)
    return found or (None if is_estimable(goal) else context.quick(goal))


def _preserved(context: Context, method: Method, potential: Term, n: Term, effort: int) -> Theorem | None:
    """The potential is nonnegative at n + 1, in a context that assumes it to be at n."""
    target, before = method.target, context.parent or context
    now, following = (at(potential, method.t, index) for index in (n, n + 1))
    decay, decayed = (at(target.decay, target.horizon, index) for index in (n, n + 1))
    initial = split.initial if (split := target_of(expand(potential), method.t)) else ZERO
    slip = decayed - target.rate * decay
    gain = following - target.rate * now - initial * slip
    step = _estimated(before, gain >= 0, effort, Moment(n, method.recalls))
    signed = step and before.prove(target.rate >= 0, 1)
    grows = signed and before.prove(equal(slip, 0), 1)
    if not (signed and grows and step):
        return None
    relations = [opposite("le", following), gain >= 0, target.rate >= 0, now >= 0, relation("eq", slip)]
    summands = [(ONE, ONE, [0]), (ONE, ONE, [1]), (ONE, ONE, [2, 3]), (initial, ONE, [4])]
    return by_identity(following >= 0, relations, summands, [step, signed, assume(now >= 0), grows])


def _by_invariant(method: Method, goal: Term, potential: Term, effort: int, any_rate: bool = False) -> Theorem | None:
    def claim(n: Term) -> Term:
        return at(potential, method.t, n) >= 0

    def step(inside: Context, n: Term) -> Theorem | None:
        if any_rate:
            return _estimated(inside, claim(n + 1), effort)
        return _preserved(inside, method, potential, n, effort)

    context, horizon = method.context, method.target.horizon
    reached = up_to(context, claim, method.start, horizon, lambda inside, base: _estimated(inside, base, effort), step)
    return reached and _estimated(context.extend(reached), goal, effort)


def _from(context: Context, goal: Term, target: Target, start: Term, effort: int, splits: int) -> Theorem | None:
    candidates = context.remember(("potentials", goal, start), lambda: _Candidates(context, target, start))
    method = candidates.methods[-1]
    if is_estimable(goal):
        itself = at(target.whole, target.horizon, method.t)
        if proof := _by_invariant(method, goal, itself, effort, any_rate=target.decay is ONE):
            return proof
    try:
        proofs = (_by_invariant(method, goal, found, effort) for method, found in candidates.potentials(effort))
        return next(filter(None, proofs), None)
    except Undecided as undecided:
        if not splits or method.t in undecided.term.free:
            return None
        return by_sign(context, goal, undecided.term, lambda case: _from(case, goal, target, start, effort, splits - 1))


def _horizon(context: Context, goal: Term) -> Term | None:
    """The one integer in the goal that is an index, or up to which something is given about vectors."""
    universals = [fact.conclusion for fact in context.facts("forall")]
    methods = [u for u in universals if any(part.sort == (INT, VECTOR) for part in subterms(u))]
    indices = [index for _, index in slots(goal) if index.sort == INT and index.free]
    ends = indices or [end for universal in methods for end in range_ends(universal)[1]]
    names = ordered({name for end in ends for name in end.free & goal.free if name.sort == INT})
    return names[0] if methods and len(names) == 1 else None


def by_potential(context: Context, goal: Term, effort: int) -> Theorem | None:
    """For whole goals about fixed vectors only: the search is too long to repeat for what other techniques try out."""
    return by_some_potential(context, goal, effort) if context.search.depth <= 1 else None


def by_some_potential(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op != "le":
        return None
    if any(name.sort == OUTCOME for name in goal.free) or not (horizon := _horizon(context, goal)):
        return None
    if not any(part.sort == VECTOR for part in subterms(goal)) and (not effort or occurrences(goal, "apply")):
        return None  # a goal about numbers alone is most likely plain algebra
    if occurrences(goal, "product", "expectation", "conditional") or any(
        whole.sort == VECTOR or horizon in whole.args[0].free or occurrences(whole.args[0](horizon), "sum")
        for whole in occurrences(goal, "sum")
    ):
        return None
    square = squared(context, as_fact(assume(negate(goal))))
    plain = negate(square.formula) if square else goal
    if not (shape := comparison(plain)):
        return None
    target = target_of(shape[1], horizon) or Target(horizon, normal(plain).args[1])

    def onward(inside: Context, start: Term) -> Theorem | None:
        return _from(inside, goal, target, start, effort, MAX_SPLITS)

    # A goal with sums may well yield to the techniques for those, which need their share of the time.
    seconds = SECONDS[effort] * 1.5 if occurrences(goal, "sum") else budget.remaining()
    return budget.within(seconds, lambda: from_some_start(context, goal, horizon, effort, onward))
